"""With no clear space, the search for the sites that disturb least."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.flames_of_war.fort.house_rules import HouseRules, is_major
from kit.games.flames_of_war.fort.siting import Plot, Site, Slide, plot_of, slides_for
from kit.play.objections import Illegal
from kit.table.table import Piece, Table

ANGLES = (0, 15, 30, 45, 60, 75)
STEPS = 14  # of the lattice of centres, to a side of the fort
MOST_STEPS = 80  # along the table
APART = 0.3  # of a side: sites nearer than this to a better one are not worth offering
SHORTLIST = 10
MOST_TRIES = 40
OFFERED = 5


class Prospect(NamedTuple):
    """A site, and the slides that would clear it."""

    site: Site
    slides: tuple[Slide, ...]

    @property
    def disturbance(self) -> tuple[int, int, float]:
        """The major pieces moved, all the pieces moved, and the distance that they go."""
        distance = sum(slide.distance for slide in self.slides)
        return sum(slide.major for slide in self.slides), len(self.slides), round(distance, 6)


def best_sites(
    table: Table, *, opponent: str | Geometry | None = None, rules: HouseRules | None = None
) -> list[Prospect]:
    """A few sites that the printed procedure allows, the least disturbing first; none if the fort can go nowhere."""
    return list(prospects(plot_of(table, opponent, rules)))


@lru_cache(maxsize=8)
def prospects(plot: Plot) -> tuple[Prospect, ...]:
    """The best clear sites if there are any; or else those that move only minor terrain; or else any."""
    major = [piece for piece in plot.terrain if is_major(plot.rules, piece.kind)]
    for fixed in (plot.terrain, major, []):
        tries = islice(_spread(plot, _likeliest(plot, fixed)), MOST_TRIES)
        if found := sorted(islice(_cleared(plot, tries), SHORTLIST), key=lambda each: each.disturbance):
            least = bool(found[0].disturbance[0])
            return tuple(each for each in found if bool(each.disturbance[0]) == least)[:OFFERED]
    return ()


def _cleared(plot: Plot, tries: Iterator[Site]) -> Iterator[Prospect]:
    for site in tries:
        try:
            yield Prospect(site, slides_for(plot, site))
        except Illegal:
            continue


def _spread(plot: Plot, candidates: np.ndarray) -> Iterator[Site]:
    while len(candidates):
        x, y, angle = candidates[0].tolist()
        yield Site((x, y), angle)
        candidates = candidates[np.hypot(*(candidates[:, :2] - (x, y)).T) > APART * plot.side]


def _likeliest(plot: Plot, fixed: list[Piece]) -> np.ndarray:
    """Rows of x, y and angle that leave the `fixed` terrain alone, in order of a quick estimate of the rest."""
    table, rows = plot.table, [np.empty((0, 6))]
    step = max(plot.side / STEPS, max(table.width, table.depth) / MOST_STEPS)
    lattice = np.mgrid[0 : table.width : step, 0 : table.depth : step].reshape(2, -1).T
    for angle, region in plot.facings(fixed).items():
        # A tight site may lie between the lattice's points, or at an odd facing.
        spots = shapely.get_coordinates(shapely.point_on_surface(shapely.get_parts(region)))
        if angle in ANGLES:
            spots = np.vstack([spots, lattice[shapely.contains_xy(region, *lattice.T)]])
        rows.append(np.column_stack([spots, np.full(len(spots), angle), _estimates(plot, spots, angle)]))
    x, y, angles, majors, pieces, distance = np.vstack(rows).T
    return np.column_stack([x, y, angles])[np.lexsort([angles, distance.round(6), pieces, majors])]


def _estimates(plot: Plot, centres: np.ndarray, angle: float) -> np.ndarray:
    """Each site's disturbance, if every piece could go straight out through the nearest side."""
    corners = shapely.get_coordinates(plot.square(Site((0, 0), angle))) * (1 - 1e-7)
    tree = shapely.STRtree([piece.shape for piece in plot.terrain])
    site, met = tree.query(shapely.polygons(centres[:, None] + corners), "intersects")
    turns = np.radians(angle + np.arange(0, 360, 90))
    ways = np.array([np.cos(turns), np.sin(turns)])
    estimates = np.zeros((len(centres), 3))
    for number in np.unique(met):
        piece, here = plot.terrain[number], site[met == number]
        tails = (shapely.get_coordinates(piece.shape) @ ways).min(axis=0)
        estimates[here] += (is_major(plot.rules, piece.kind), 1, 0)
        estimates[here, 2] += (centres[here] @ ways + plot.side / 2 - tails).min(axis=1)
    return estimates
