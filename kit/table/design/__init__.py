"""Designing a table for any game: a plan, and edits that can be undone. It may use the rest of `kit.table`."""
