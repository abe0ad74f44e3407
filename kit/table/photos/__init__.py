"""Photographs: undoing their perspective, and finding outlines in them. It may use `kit.table.table` and `geometry`."""
