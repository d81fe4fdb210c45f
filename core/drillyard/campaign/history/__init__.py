"""The log, the ledger and the steps of undo."""
