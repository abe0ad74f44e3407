"""The table designer's desk, to which each game gives its own palette, looks and tabs."""
