"""How much of a table is under terrain."""

from functools import lru_cache
from typing import NamedTuple

import shapely

from kit.table.markers import terrain_of
from kit.table.table import Table


class Cover(NamedTuple):
    """Per cent of the whole table, and of each quarter."""

    table: float
    north_west: float
    north_east: float
    south_west: float
    south_east: float

    def __repr__(self) -> str:
        shares = (f"{name.replace('_', '-')} {share:.1f}%" for name, share in self._asdict().items())
        return f"<Cover: {', '.join(shares)}>"


@lru_cache(maxsize=8)
def cover(table: Table) -> Cover:
    """The share of the ground under any terrain. Overlaps count once, and markers not at all."""
    terrain = shapely.union_all([piece.shape for piece in terrain_of(table)])
    across, up = table.width / 2, table.depth / 2
    quarters = [shapely.box(x, y, x + across, y + up) for y in (up, 0) for x in (0, across)]
    return Cover(*(100 * terrain.intersection(part).area / part.area for part in (table.shape, *quarters)))
