"""What a column of a sheet may hold, and how one cell of it is read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from pydantic import TypeAdapter

from kit.files.problems import Unclear
from kit.files.quantities import plain, quantity, ratio, unit_named
from kit.play.checked import Title
from kit.play.names import Name, choose, fold
from kit.table.geometry.shapes import FURTHEST
from kit.table.units import Unit

_TITLE = TypeAdapter(Title)
_YES = ("yes", "y", "true", "t", "1", "x", "on", "✓", "✔", "ja", "oui", "wahr", "vrai")
_NO = ("no", "n", "false", "f", "0", "off", "nein", "non", "falsch", "faux")
NOTHING = ("-", "—", "n/a", "na", "none", "null")


@dataclass(frozen=True)
class Context:
    """The unit that is `wanted`, the one `stated` for a cell by its header or its row, and the decimal mark."""

    wanted: Unit
    stated: str | None = None
    mark: str = "."
    met: set[str | None] = field(default_factory=set)  # the units of the lengths read so far; None for bare ones

    def scale(self, typed: str | None = None) -> float:
        """What to multiply a length by, given any unit typed with it."""
        self.met.add(typed or self.stated)
        return ratio(typed or self.stated or self.wanted, self.wanted)


Reading = Callable[[str | float, Context], Any]
"""A cell's value, or None for none. It raises `Unclear` or `Illegal`."""


@dataclass(frozen=True)
class Column:
    """A `needed` column must be there and be filled in. A `carried` one takes a blank to mean the same as above."""

    name: str
    read: Reading
    _: KW_ONLY
    also: tuple[str, ...] = ()  # other headers that mean the same
    like: tuple[str, ...] = ()  # words in a header that may mean the same, which is asked about and not read
    needed: bool = False
    carried: bool = False


def as_typed(cell: str | float) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def title(cell: str | float, _: Context) -> str:
    """A name, even if it looks like a number or a missing value."""
    return str(_TITLE.validate_python(as_typed(cell)))


def word(names: type[Name], also: Mapping[str, Name] | None = None) -> Reading:
    """One of a rulebook's words."""
    options = {**{name.value: name for name in names}, **(also or {})}
    what = re.sub(r"(?<=.)(?=[A-Z])", " ", names.__name__).lower()

    def read(cell: str | float, _: Context) -> Name | None:
        typed = as_typed(cell).removesuffix(".")
        return None if plain(typed) in NOTHING and fold(typed) not in options else options[choose(typed, options, what)]

    return read


def switch(cell: str | float, _: Context) -> bool:
    typed = plain(as_typed(cell))
    if typed not in (*_YES, *_NO, *NOTHING):
        raise Unclear("Type yes or no.")
    return typed in _YES


def _amount(cell: str | float, context: Context, whole: bool = False) -> tuple[float | None, str | None]:
    if not isinstance(cell, str):
        return cell, None
    return (None, None) if plain(cell) in NOTHING else quantity(cell, context.mark, whole)


def whole(least: int, most: int) -> Reading:
    def read(cell: str | float, context: Context) -> int | None:
        number, unit = _amount(cell, context, whole=True)
        if number is not None and (unit not in (None, "points") or number % 1 or not least <= number <= most):
            raise Unclear(f"Type a whole number from {least} to {most:,}.")
        return None if number is None else int(number)

    return read


def distance(cell: str | float, context: Context) -> float | None:
    """How far along the table, in the unit wanted."""
    number, unit = _amount(cell, context)
    if number is not None and abs(number) > FURTHEST:
        raise Unclear("It is far too large for a table. Check the number and its unit.")
    return None if number is None else number * context.scale(unit)


def size(cell: str | float, context: Context) -> float | None:
    """A length that is more than nothing."""
    length = distance(cell, context)
    if length is not None and length < 1e-4:
        raise Unclear("A size must be more than 0. Type the piece's real one.")
    return length


def angle(cell: str | float, context: Context) -> float | None:
    number, unit = _amount(cell, context)
    if (unit or context.stated) not in (None, "degrees"):
        raise Unclear("An angle is in degrees, anticlockwise. Type one such as 30.")
    return number


def length_unit(cell: str | float, _: Context) -> str:
    unit = unit_named(as_typed(cell)) or as_typed(cell)[:20]
    ratio(unit, "mm")
    return unit


def count(least: int, most: int, *also: str) -> Column:
    """The column that says how many of a thing a row stands for."""
    like = ("number", "amount", "copies", "quantity", "qty")
    return Column("count", whole(least, most), also=("quantity", "qty", "how many", *also), like=like)


UNIT = Column("unit", length_unit, also=("units",))
"""The unit of a row's bare numbers."""
