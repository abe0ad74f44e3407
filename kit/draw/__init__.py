"""Scenes and charts as data, and the two renderers that draw them. It may use `kit.table` and `kit.play`."""
