"""The table designer's desk, to which each game gives its palette, looks and tabs. It may use `kit.desk`."""
