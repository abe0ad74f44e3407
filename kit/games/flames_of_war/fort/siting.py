"""Where the fort fits, and what must slide out of its way where it doesn't."""

from dataclasses import replace
from functools import cached_property, lru_cache
from math import hypot
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.fort.house_rules import USUAL, HouseRules, is_major
from kit.games.flames_of_war.measures import inch
from kit.play.checked import Number, Point, checked
from kit.play.names import choose, fold
from kit.play.objections import impossible
from kit.table import clearance
from kit.table.geometry import moved, sound
from kit.table.markers import DEPLOYMENT_AREA, terrain_of
from kit.table.table import Piece, Table

PLACING = "Placing the fort"
_OPPONENTS = ("attack", "opponent", "enemy")


@checked
class Site:
    """A square marked out for the fort."""

    centre: Point
    angle: Number = 0

    def __repr__(self) -> str:
        return f"Site(({self.centre[0]:g}, {self.centre[1]:g}), {self.angle:g})"

    def __str__(self) -> str:
        return f"({self.centre[0]:.1f}, {self.centre[1]:.1f})" + f", turned {self.angle:.3g}°" * bool(self.angle)


class Slide(NamedTuple):
    """A piece's shortest way out of the fort's square."""

    piece: str
    by: Point
    major: bool

    @property
    def distance(self) -> float:
        return hypot(*self.by)


@checked
class Plot:
    """A table as the fort's owner finds it, with the ground that is `barred` to the fort."""

    table: Table
    rules: HouseRules = USUAL
    barred: tuple[Piece, ...] = ()

    @property
    def side(self) -> float:
        return self.rules.fort_size * inch(self.table.unit)

    @cached_property
    def terrain(self) -> list[Piece]:
        return terrain_of(self.table)

    def square(self, site: Site) -> Geometry:
        return clearance.square(site.centre, self.side, site.angle)

    def in_the_way(self, site: Site) -> list[Piece]:
        inside = clearance.core(self.square(site))
        return [piece for piece in self.terrain if inside.intersects(piece.shape)]

    def sites(self, angle: float) -> Geometry:
        shapes = [piece.shape for piece in (*self.terrain, *self.barred)]
        return clearance.sites(self.table.width, self.table.depth, shapes, self.side, angle)

    def facings(self, fixed: list[Piece] | None = None) -> dict[float, Geometry]:
        """The sites at each facing that has any, if only the `fixed` terrain stays; by default all of it."""
        shapes = tuple(piece.shape for piece in (*(self.terrain if fixed is None else fixed), *self.barred))
        return _facings(self.table.width, self.table.depth, shapes, self.side)


_facings = lru_cache(maxsize=16)(clearance.sites_by_facing)


@lru_cache(maxsize=8)
def anywhere(plot: Plot) -> Geometry:
    """The clear sites at any facing."""
    return shapely.union_all([shapely.Polygon(), *plot.facings().values()])


def deployment_areas(table: Table) -> list[str]:
    return [piece.name for piece in table if piece.kind == DEPLOYMENT_AREA]


def opponents_areas(table: Table) -> tuple[str, ...]:
    """The deployment areas whose names say that they are the attacker's."""
    return tuple(name for name in deployment_areas(table) if any(word in fold(name) for word in _OPPONENTS))


def plot_of(table: Table, opponent: str | Geometry | None = None, rules: HouseRules | None = None) -> Plot:
    plot = Plot(table, rules or USUAL)
    if opponent is None:
        barred = [table[name] for name in opponents_areas(table)]
    elif isinstance(opponent, str):
        barred = [table[choose(opponent, deployment_areas(table), DEPLOYMENT_AREA)]]
    else:
        barred = [Piece("The opponent's area", DEPLOYMENT_AREA, sound(opponent))]
    return replace(plot, barred=tuple(barred))


def sites(
    table: Table, angle: float | None = 0, *, opponent: str | Geometry | None = None, rules: HouseRules | None = None
) -> Geometry:
    """The centres where the fort fits with nothing moved, at a facing or, with None, at any.

    It keeps out of the `opponent`'s deployment area: a name or a shape, and by default any named for the attacker.

    >>> [round(edge, 3) for edge in sites(Table(72, 48), opponent=shapely.box(0, 0, 72, 12)).bounds]
    [7.0, 19.0, 65.0, 41.0]
    """
    plot = plot_of(table, opponent, rules)
    return anywhere(plot) if angle is None else plot.sites(Site((0, 0), angle).angle)


@lru_cache(maxsize=256)
def slides_for(plot: Plot, site: Site) -> tuple[Slide, ...]:
    """The slides that clear a site. The largest piece chooses first, unless that would leave another stuck."""
    leaving = sorted(plot.in_the_way(site), key=lambda piece: (-round(piece.shape.area, 6), piece.name))
    for _ in leaving:
        found = _in_turn(plot, site, leaving)
        if len(found) == len(leaving):
            return found
        leaving.insert(0, leaving.pop(len(found)))
        if not found:
            break
    if not leaving:
        return ()
    stuck = f"{leaving[0].name} has nowhere to slide that is on the table, outside the square and off other terrain"
    raise impossible(PLACING, f"{stuck}. Nothing has moved; choose another site.", leaving[0].shape)


def _in_turn(plot: Plot, site: Site, leaving: list[Piece]) -> tuple[Slide, ...]:
    """Each piece's slide, among those that stay and those that have slid, as far as the first that is stuck."""
    lying = [(piece, piece.shape) for piece in plot.terrain if piece not in leaving]
    found: list[Slide] = []
    for piece in leaving:
        inside = clearance.core(piece.shape)
        others = [now for other, now in lying if not inside.intersects(other.shape)]
        by = clearance.slide(piece.shape, [plot.square(site), *others], plot.table.width, plot.table.depth)
        if by is None:
            break
        lying.append((piece, moved(piece.shape, by)))
        found.append(Slide(piece.name, by, is_major(plot.rules, piece.kind)))
    return tuple(found)


def slid(table: Table, moves: tuple[Slide, ...]) -> Table:
    offsets = {slide.piece: slide.by for slide in moves}
    return replace(table, pieces=tuple(p.moved(offsets[p.name]) if p.name in offsets else p for p in table))


def slides(table: Table, centre: Point, angle: float = 0, *, rules: HouseRules | None = None) -> tuple[Slide, ...]:
    """The shortest slide of each piece that lies in the fort's square.

    >>> (only,) = slides(Table(72, 48, pieces=[Piece("Hut", "building", shapely.box(34, 20, 38, 22))]), (30, 20))
    >>> only.piece, only.by
    ('Hut', (3.0, 0.0))
    """
    return slides_for(Plot(table, rules or USUAL), Site(centre, angle))


def clear(table: Table, centre: Point, angle: float = 0, *, rules: HouseRules | None = None) -> Table:
    """The table with its terrain slid out of the fort's square, without judging the site as `MarkOut` does."""
    return slid(table, slides(table, centre, angle, rules=rules))
