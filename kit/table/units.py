"""Inches and centimetres, and the one tolerance that every check shares."""

from dataclasses import dataclass
from typing import Self

from kit.play.names import Name, fold

TOLERANCE = 1e-6
"""Absorbs floating-point error, in the table's unit. Nothing is rounded before a check."""

_SPELLINGS = {
    "in": ("inch", "inches", '"'),
    "cm": ("centimetre", "centimetres", "centimeter", "centimeters"),
}


@dataclass(frozen=True)
class Measured:
    """Marks a house rule's number with its unit, so that a file may give that too: Annotated[float, Measured("in")]."""

    unit: str


class Unit(Name):
    INCH = "in"
    CM = "cm"

    @classmethod
    def _missing_(cls, value: object) -> Self:
        short = next((unit for unit, long in _SPELLINGS.items() if fold(str(value)) in long), value)
        return super()._missing_(short)

    @property
    def mm(self) -> float:
        """Millimetres in one of this unit."""
        return 25.4 if self is Unit.INCH else 10.0

    @property
    def sign(self) -> str:
        return '"' if self is Unit.INCH else " cm"

    @property
    def plural(self) -> str:
        return "inches" if self is Unit.INCH else "centimetres"

    def show(self, length: float, unlike: float | None = None) -> str:
        """A length for a sentence, with as many decimals as it takes to tell it from the limit `unlike`.

        >>> Unit.INCH.show(6.54), Unit.CM.show(19.996, unlike=20)
        ('6.5"', '19.996 cm')
        """
        places = next((n for n in range(1, 7) if unlike is None or round(length, n) != round(unlike, n)), 1)
        return f"{length:.{places}f}".rstrip("0").rstrip(".") + self.sign
