"""Spreadsheets, from cells to columns to rows and back. It may use `disk`, `problems` and `quantities`."""
