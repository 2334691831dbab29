"""Results by email, and receipts."""
