"""Designing a table, whatever the game: a plan, and the edits that can be done to it and undone."""
