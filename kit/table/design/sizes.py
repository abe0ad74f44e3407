"""The tables that clubs have."""

from kit.table.table import Table
from kit.table.units import Unit

CUSTOM = "custom"

SIZES = {
    "6 × 4 ft": Table(72, 48),
    "4 × 4 ft": Table(48, 48),
    "4 × 3 ft": Table(48, 36),
    "8 × 4 ft": Table(96, 48),
    "8 × 6 ft": Table(96, 72),
    "180 × 120 cm": Table(180, 120, Unit.CM),
    "120 × 120 cm": Table(120, 120, Unit.CM),
    "120 × 90 cm": Table(120, 90, Unit.CM),
    "240 × 120 cm": Table(240, 120, Unit.CM),
    "240 × 180 cm": Table(240, 180, Unit.CM),
}
