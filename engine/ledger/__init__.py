"""The ledger of what was offered to whom, and the staff who may write to it."""
