"""Geometry that knows no game: shapes, shadows, ways, clearance and hexes. It may use `kit.table.units`."""
