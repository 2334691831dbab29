"""An officer's jobs. Each is one change in the ledger, and all but erasure can be undone."""
