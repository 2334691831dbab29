"""The rules for changing the ledger, whatever page or API the change came by."""
