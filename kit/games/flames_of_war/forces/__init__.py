"""Armies as they are listed before a game, and their spreadsheet. It uses `rules`."""
