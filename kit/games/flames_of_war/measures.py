"""The game's own conversion: a rule's inch is 2.5 cm on a metric table, though a model's is 2.54."""

from kit.table.units import Unit


def inch(unit: Unit) -> float:
    """One inch of rule distance, in a table's unit."""
    return 1.0 if unit is Unit.INCH else 2.5
