"""Where the fort fits, what must slide out of its way, and which sites disturb least."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from math import hypot
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Region
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.movement.areas import deployment_areas
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, inch
from kit.games.flames_of_war.terrain.fort import FORT, Site
from kit.play.checked import Point, checked, instance
from kit.play.frozen import cached_method
from kit.play.names import choose
from kit.play.objections import Illegal, impossible
from kit.table.geometry import clearance
from kit.table.geometry.shapes import moved, sound
from kit.table.table import DEPLOYMENT_AREA, Piece, Side, Table, terrain_of

PLACING = "Placing the fort"
ANGLES = (0, 15, 30, 45, 60, 75)
STEPS = 14  # of the lattice of centres, to a side of the fort
MOST_STEPS = 80  # along the table
APART = 0.3  # of a side: sites nearer than this to a better one are not worth offering
SHORTLIST = 10
MOST_TRIES = 40
OFFERED = 5


class Slide(NamedTuple):
    """A piece's shortest way out of the fort's square."""

    piece: str
    by: Point
    major: bool

    @property
    def distance(self) -> float:
        return hypot(*self.by)


class Prospect(NamedTuple):
    """A site, and the slides that would clear it."""

    site: Site
    slides: tuple[Slide, ...]

    @property
    def disturbance(self) -> tuple[int, int, float]:
        """The major pieces moved, all the pieces moved, and the distance that they go."""
        distance = sum(slide.distance for slide in self.slides)
        return sum(slide.major for slide in self.slides), len(self.slides), round(distance, 6)


@checked
class Siting:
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

    @cached_property
    def anywhere(self) -> Geometry:
        """The clear sites at any facing."""
        return shapely.union_all([shapely.Polygon(), *self.facings().values()])

    @cached_method(256)
    def slides(self, site: Site) -> tuple[Slide, ...]:
        """The slides that clear a site. The largest piece chooses first, unless that would leave another stuck."""
        leaving = sorted(self.in_the_way(site), key=lambda piece: (-round(piece.shape.area, 6), piece.name))
        for _ in leaving:
            found = _in_turn(self, site, leaving)
            if len(found) == len(leaving):
                return found
            leaving.insert(0, leaving.pop(len(found)))
            if not found:
                break
        if not leaving:
            return ()
        stuck = f"{leaving[0].name} has nowhere to slide that is on the table, outside the square and off other terrain"
        raise impossible(PLACING, f"{stuck}. Nothing has moved; choose another site.", leaving[0].shape)

    @cached_property
    def prospects(self) -> tuple[Prospect, ...]:
        """The best clear sites if there are any; or else those that move only minor terrain; or else any."""
        major = [piece for piece in self.terrain if is_major(self.rules, piece.kind)]
        for fixed in (self.terrain, major, []):
            tries = islice(_spread(self, _likeliest(self, fixed)), MOST_TRIES)
            if found := sorted(islice(_cleared(self, tries), SHORTLIST), key=lambda each: each.disturbance):
                least = bool(found[0].disturbance[0])
                return tuple(each for each in found if bool(each.disturbance[0]) == least)[:OFFERED]
        return ()


_facings = lru_cache(maxsize=16)(clearance.sites_by_facing)


def is_major(rules: HouseRules, kind: str) -> bool:
    return kind == FORT or bool(rules.major_terrain._asdict().get(kind.replace(" ", "_")))


def area_names(table: Table, side: Side | None = None) -> list[str]:
    return [piece.name for piece in deployment_areas(table, side)]


@lru_cache(maxsize=8)
def _siting(table: Table, rules: HouseRules, given: Region | None = None) -> Siting:
    """The attacker's area is the one that a mission has `given`, or else any that is drawn."""
    if given and not given.random:
        return Siting(table, rules, (Piece("the attacker's area", DEPLOYMENT_AREA, given.on(table)),))
    return Siting(table, rules, tuple(deployment_areas(table, Side.ATTACKER)))


def siting_in(state: State) -> Siting:
    return _siting(state.table, state.rules, state.mission.attacker.deploy)


def siting_of(table: Table, opponent: str | Geometry | None = None, rules: HouseRules | None = None) -> Siting:
    siting = _siting(instance(table, Table, "the table"), rules or USUAL)
    if opponent is None:
        return siting
    if isinstance(opponent, str):
        return replace(siting, barred=(table[choose(opponent, area_names(table), DEPLOYMENT_AREA)],))
    return replace(siting, barred=(Piece("The opponent's area", DEPLOYMENT_AREA, sound(opponent)),))


def sites(
    table: Table, angle: float | None = 0, *, opponent: str | Geometry | None = None, rules: HouseRules | None = None
) -> Geometry:
    """The centres where the fort fits with nothing moved, at a facing or, with None, at any.

    It keeps out of the `opponent`'s deployment area: a name or a shape, and by default any that is the attacker's.

    >>> [round(edge, 3) for edge in sites(Table(72, 48), opponent=shapely.box(0, 0, 72, 12)).bounds]
    [7.0, 19.0, 65.0, 41.0]
    """
    siting = siting_of(table, opponent, rules)
    return siting.anywhere if angle is None else siting.sites(Site((0, 0), angle).angle)


def _in_turn(siting: Siting, site: Site, leaving: list[Piece]) -> tuple[Slide, ...]:
    """Each piece's slide, among those that stay and those that have slid, as far as the first that is stuck."""
    lying = [(piece, piece.shape) for piece in siting.terrain if piece not in leaving]
    found: list[Slide] = []
    for piece in leaving:
        inside = clearance.core(piece.shape)
        others = [now for other, now in lying if not inside.intersects(other.shape)]
        by = clearance.slide(piece.shape, [siting.square(site), *others], siting.table.width, siting.table.depth)
        if by is None:
            break
        lying.append((piece, moved(piece.shape, by)))
        found.append(Slide(piece.name, by, is_major(siting.rules, piece.kind)))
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
    return Siting(table, rules or USUAL).slides(Site(centre, angle))


def clear(table: Table, centre: Point, angle: float = 0, *, rules: HouseRules | None = None) -> Table:
    """The table with its terrain slid out of the fort's square, without judging the site as `MarkOut` does."""
    return slid(table, slides(table, centre, angle, rules=rules))


def best_sites(
    table: Table, *, opponent: str | Geometry | None = None, rules: HouseRules | None = None
) -> list[Prospect]:
    """A few sites that the printed procedure allows, the least disturbing first; none if the fort can go nowhere."""
    return list(siting_of(table, opponent, rules).prospects)


def _cleared(siting: Siting, tries: Iterator[Site]) -> Iterator[Prospect]:
    for site in tries:
        try:
            yield Prospect(site, siting.slides(site))
        except Illegal:
            continue


def _spread(siting: Siting, candidates: np.ndarray) -> Iterator[Site]:
    while len(candidates):
        x, y, angle = candidates[0].tolist()
        yield Site((x, y), angle)
        candidates = candidates[np.hypot(*(candidates[:, :2] - (x, y)).T) > APART * siting.side]


def _likeliest(siting: Siting, fixed: list[Piece]) -> np.ndarray:
    """Rows of x, y and angle that leave the `fixed` terrain alone, in order of a quick estimate of the rest."""
    table, rows = siting.table, [np.empty((0, 6))]
    step = max(siting.side / STEPS, max(table.width, table.depth) / MOST_STEPS)
    lattice = np.mgrid[0 : table.width : step, 0 : table.depth : step].reshape(2, -1).T
    for angle, region in siting.facings(fixed).items():
        # A tight site may lie between the lattice's points, or at an odd facing.
        spots = shapely.get_coordinates(shapely.point_on_surface(shapely.get_parts(region)))
        if angle in ANGLES:
            spots = np.vstack([spots, lattice[shapely.contains_xy(region, *lattice.T)]])
        rows.append(np.column_stack([spots, np.full(len(spots), angle), _estimates(siting, spots, angle)]))
    x, y, angles, majors, pieces, distance = np.vstack(rows).T
    return np.column_stack([x, y, angles])[np.lexsort([angles, distance.round(6), pieces, majors])]


def _estimates(siting: Siting, centres: np.ndarray, angle: float) -> np.ndarray:
    """Each site's disturbance, if every piece could go straight out through the nearest side."""
    corners = shapely.get_coordinates(siting.square(Site((0, 0), angle))) * (1 - 1e-7)
    tree = shapely.STRtree([piece.shape for piece in siting.terrain])
    site, met = tree.query(shapely.polygons(centres[:, None] + corners), "intersects")
    turns = np.radians(angle + np.arange(0, 360, 90))
    ways = np.array([np.cos(turns), np.sin(turns)])
    estimates = np.zeros((len(centres), 3))
    for number in np.unique(met):
        piece, here = siting.terrain[number], site[met == number]
        tails = (shapely.get_coordinates(piece.shape) @ ways).min(axis=0)
        estimates[here] += (is_major(siting.rules, piece.kind), 1, 0)
        estimates[here, 2] += (centres[here] @ ways + siting.side / 2 - tails).min(axis=1)
    return estimates
