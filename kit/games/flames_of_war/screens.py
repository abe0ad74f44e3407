"""The shapes on a table that affect sight."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import shapely
from shapely import Geometry

from kit.games.flames_of_war.core_rules import TERRAIN, CoreRules, key_for
from kit.games.flames_of_war.features import furnished, steeps
from kit.games.flames_of_war.hazards import Hazard
from kit.games.flames_of_war.ratings import Screening
from kit.play.checked import Point
from kit.table.boxes import Boxes
from kit.table.table import Piece, Table


@dataclass(frozen=True, eq=False)
class Screen:
    name: str
    shape: Geometry
    effect: Screening

    def holds(self, point: Point) -> bool:
        return bool(shapely.intersects_xy(self.shape, *point))

    @cached_property
    def is_convex(self) -> bool:
        return bool(self.shape.convex_hull.area <= self.shape.area * (1 + 1e-9))

    @cached_property
    def span(self) -> float:
        """No line within it is longer than this."""
        return 2 * float(shapely.minimum_bounding_radius(self.shape))


@lru_cache(maxsize=32)
def screens_of(table: Table, rules: CoreRules) -> Boxes[Screen]:
    """A table's screens. A hazard's form is plain to see, so charting changes none."""
    found = (screen for piece in table for screen in _screens(furnished(piece, table.unit, rules), table, rules))
    return Boxes(screen for screen in found if screen.effect is not Screening.CLEAR)


def _screens(piece: Piece, table: Table, rules: CoreRules) -> Iterator[Screen]:
    if piece.kind in TERRAIN:
        yield Screen(piece.name, piece.shape, getattr(rules, key_for("terrain", piece.kind)).sight)
    elif piece.kind == Hazard.WADI:
        yield Screen(piece.name, piece.shape, Screening.HOLLOW)
    elif piece.kind == Hazard.ESCARPMENT:
        cliffs = (steep for bank in piece.shapes_of("bank") for steep in steeps(piece, bank, table.unit))
        yield from (Screen(piece.name, cliff, Screening.CLIFF) for cliff in cliffs)
    elif piece.kind == Hazard.VILLAGE:
        yield from (Screen(piece.name, house, rules.terrain_building.sight) for house in piece.shapes_of("building"))
    elif solid := piece.shapes_of("wall") + piece.shapes_of("tower") + piece.shapes_of("door"):
        yield Screen(piece.name, shapely.union_all(solid), Screening.SOLID)
