"""The ledger replayed, kept in memory. No rating is ever stored."""
