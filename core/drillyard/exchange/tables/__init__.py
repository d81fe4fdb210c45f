"""Spreadsheets: the roster in and out, and the log and the ledger out."""
