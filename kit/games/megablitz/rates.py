"""The movement rates, in kilometres a turn."""

from typing import NamedTuple

from kit.games.megablitz.ratings import Mobility, Order

# As printed. A pair is off road and on road; 0 is no move, and a dash is not allowed.
_PRINTED = {
    #               foot  horse tracks wheels recce  amphibian boat train
    Order.STATIC:  "0     0     0      0      0      -         -    -",
    Order.ATTACK:  "2     5     5/8    3/6    -      3         5    0",
    Order.MOBILE:  "3     5     5/10   5/10   8/16   -         5    20",
    Order.RETREAT: "5     10    10/15  15/20  20/40  3         5    40",
    Order.TRANSIT: "5     10    15/20  20/30  30/50  -         10   50",
}  # fmt: skip
_COLUMNS = {
    Mobility.FOOT: 0,
    Mobility.WAGONS: 0,
    Mobility.HORSE: 1,
    Mobility.TRACKS: 2,
    Mobility.HALF_TRACKS: 2,
    Mobility.WHEELS: 3,
    Mobility.LIGHT_RECCE: 4,
    Mobility.BOAT: 6,
    Mobility.TRAIN: 7,
}
_AMPHIBIANS = 5


class Rate(NamedTuple):
    """Kilometres a turn."""

    off_road: int
    on_road: int

    def __str__(self) -> str:
        if self.off_road == self.on_road:
            return f"{self.off_road} km"
        return f"{self.off_road} km, or {self.on_road} by road"


def movement_rate(mobility: str, order: str) -> Rate | None:
    """Kilometres a turn, off road and on; None where the table has a dash.

    >>> movement_rate("tracks", "attack")
    Rate(off_road=5, on_road=8)
    """
    return _cell(Order(order), _COLUMNS[Mobility(mobility)])


def swimming_rate(order: Order) -> Rate | None:
    """The rate of an amphibian in water."""
    return _cell(order, _AMPHIBIANS)


def _cell(order: Order, column: int) -> Rate | None:
    figures = _PRINTED[order].split()[column].split("/")
    return None if figures == ["-"] else Rate(int(figures[0]), int(figures[-1]))
