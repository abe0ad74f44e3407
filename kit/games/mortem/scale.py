"""How long a base width is on the table, which is always measured in centimetres."""

from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import BeforeValidator, Field

from kit.games.mortem.house_rules import Extent, HouseRules
from kit.play.checked import checked
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.table import Table
from kit.table.units import Unit

USUAL_BASE = 40
SMALLEST_TABLE, LARGEST_TABLE = (20, 12), 200  # BW


class Format(Name):
    MAXIMUS = "maximus"
    MAGNA = "magna"
    PACTO = "pacto"


@checked
class Scale:
    """A format, a base width in millimetres and, if it isn't the format's usual one, a table size in centimetres.

    >>> Scale("pacto", base_width=60).show(12)
    '4 HBW'
    """

    format: Format = Format.MAXIMUS
    _: KW_ONLY
    base_width: Annotated[float, Field(ge=10, le=200)] = USUAL_BASE
    table: Extent | None = None

    @property
    def bw(self) -> float:
        """Centimetres in each BW of the rules, which Pacto halves."""
        return self.base_width / (20 if self.format is Format.PACTO else 10)

    @property
    def sign(self) -> str:
        """What follows a number of base widths."""
        return " HBW" if self.format is Format.PACTO else " BW"

    def show(self, length: float, unlike: float | None = None) -> str:
        """Centimetres as base widths, with as many decimals as it takes to tell them from the limit `unlike`."""
        limit = None if unlike is None else unlike / self.bw
        return Unit.CM.show(length / self.bw, limit).replace(Unit.CM.sign, self.sign)

    def __str__(self) -> str:
        return f"{self.format.capitalize()}, {self.base_width:g} mm bases"


def bare_table(scale: Scale, rules: HouseRules) -> Table:
    usual, bw = getattr(rules, f"{scale.format}_table"), scale.bw
    width, depth = scale.table or (side * scale.base_width / USUAL_BASE for side in usual)
    across, deep = SMALLEST_TABLE
    if width < across * bw or depth < deep * bw or max(width, depth) > LARGEST_TABLE * bw:
        raise impossible(
            "The table",
            f"{width:g} × {depth:g} cm is {scale.show(width)} by {scale.show(depth)}. Use a table from "
            f"{across} × {deep} to {LARGEST_TABLE} × {LARGEST_TABLE}{scale.sign}, or other bases.",
        )
    return Table(width, depth, Unit.CM)


def scale_of(scale: Scale | str) -> Scale:
    """A scale, or the usual one for a format's name."""
    return scale if isinstance(scale, Scale) else Scale(Format(scale))


AnyScale = Annotated[Scale, BeforeValidator(lambda scale: scale if isinstance(scale, dict) else scale_of(scale))]
