"""Teams and platoons as they stand in a battle."""

from cmath import rect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import hypot, radians

from pydantic import with_config
from shapely import Geometry

from kit.games.flames_of_war.forces.teams import Platoon, Team
from kit.games.flames_of_war.rules.house_rules import Entry, Quarter
from kit.games.flames_of_war.rules.ratings import Going
from kit.play.checked import STRICTURES, Number, Point
from kit.play.frozen import changed
from kit.play.names import Name
from kit.table.geometry.shapes import Oblong, rectangle, rectangles_overlap
from kit.table.table import Edge, Side


class Fate(Name):
    WAITING = "waiting"  # in reserve, or not yet deployed
    ON_TABLE = "on the table"
    MOUNTED = "mounted"  # in or behind a vehicle
    SENT_BACK = "sent to the rear"
    ESCAPED = "escaped"
    DESTROYED = "destroyed"
    SCATTERED = "scattered"


@with_config(STRICTURES)
@dataclass(frozen=True)
class Progress:
    """What a team has done in its side's latest turn. A move may come in several legs, which add up."""

    origin: Point | None = None  # where it began, if it has moved
    distance: Number = 0
    going: Going = Going.ROAD  # the worst touched
    doubled: bool = False
    legs: tuple[tuple[Point, ...], ...] = ()
    tested: tuple[str, ...] = ()  # bog and minefield tests passed, which last the turn
    fired: bool = False
    halted: str = ""  # why it may move no further, though it may shoot: "took on passengers"
    spent: str = ""  # why it may do no more: "tried to chart Wadi Zem"


FRESH = Progress()


@with_config(STRICTURES)
@dataclass(frozen=True)
class Stand:
    """One team's model."""

    name: str
    platoon: str
    side: Side
    team: Team
    fate: Fate = Fate.WAITING
    at: Point = (0, 0)
    facing: Number = 0
    bogged: bool = False
    bailed_out: bool = False
    dug_in: bool = False
    aboard: str = ""  # the vehicle that it is mounted on
    progress: Progress = FRESH

    @property
    def on_table(self) -> bool:
        return self.fate is Fate.ON_TABLE

    @property
    def in_the_battle(self) -> bool:
        return self.fate in (Fate.ON_TABLE, Fate.MOUNTED)

    @property
    def moved(self) -> bool:
        return self.progress.origin is not None

    @property
    def stuck(self) -> bool:
        return self.bogged or self.bailed_out

    @property
    def hindrance(self) -> str:
        """Why it can't act, as the end of a sentence; empty if it can."""
        if self.bogged or self.bailed_out:
            return "is bogged down" if self.bogged else "is bailed out"
        return self.progress.spent and f"{self.progress.spent} this turn"

    def having_tested(self, test: str) -> "Stand":
        return changed(self, progress=changed(self.progress, tested=(*self.progress.tested, test)))

    def spending(self, reason: str) -> "Stand":
        """The team with the rest of its turn given up."""
        return changed(self, progress=changed(self.progress, spent=reason))


@dataclass(slots=True)
class Roster:
    """Every team by its name, those on the table by platoon, and what has become of each of a platoon's."""

    named: dict[str, Stand]
    platoons: dict[str, list[Stand]]
    places: dict[str, int]  # of those on the table, in their platoons' lists
    fates: dict[str, list[Fate]]

    @classmethod
    def of(cls, stands: Iterable[Stand]) -> "Roster":
        roster, on_table = cls({}, {}, {}, {}), Fate.ON_TABLE
        for stand in stands:
            roster.named[stand.name] = stand
            roster.fates.setdefault(stand.platoon, []).append(stand.fate)
            if stand.fate is on_table:
                teams = roster.platoons.setdefault(stand.platoon, [])
                roster.places[stand.name] = len(teams)
                teams.append(stand)
        return roster

    def with_stands(self, stands: Sequence[Stand]) -> "Roster":
        """The roster with some teams changed or added."""
        named, platoons = self.named.copy(), self.platoons.copy()
        for stand in stands:
            if (was := named.get(stand.name)) is None or was.fate is not stand.fate:
                return Roster.of((named | {each.name: each for each in stands}).values())
            named[stand.name] = stand
            if stand.name in self.places:
                teams = platoons[stand.platoon] = platoons[stand.platoon].copy()
                teams[self.places[stand.name]] = stand
        return Roster(named, platoons, self.places, self.fates)


@with_config(STRICTURES)
@dataclass(frozen=True)
class Around:
    """The area that goes with a piece: a village's doorsteps, or the inside of a fort."""

    piece: str


class Hiding(Name):
    AMBUSH = "ambush"


Placement = Around | Quarter | Entry | Edge | Hiding | Side
"""Where a platoon is set down. A side stands for its own deployment area."""


@with_config(STRICTURES)
@dataclass(frozen=True)
class Command:
    """A platoon in play. While it has an `area`, its teams are being set down there."""

    platoon: Platoon
    side: Side
    pinned: bool = False
    in_ambush: bool = False  # and so off the table, until it is sprung
    shaken: bool = False  # it has lost a team in this step
    area: Placement | None = None
    hits: int = 0  # taken in this turn
    sighting: Number | None = None  # how far it has rolled to see, in this turn of a night

    @property
    def name(self) -> str:
        return self.platoon.name

    @cached_property
    def stands(self) -> tuple[Stand, ...]:
        """Its teams as they start, off the table."""
        teams = zip(self.platoon.team_names, self.platoon.teams, strict=True)
        return tuple(Stand(name, self.name, self.side, team) for name, team in teams)


@lru_cache(maxsize=512)
def base_shape(at: Point, facing: float, size: tuple[float, float]) -> Geometry:
    width, depth = size
    return rectangle(at, depth, width, facing)


def gap_between(one: Oblong, other: Oblong) -> float:
    """The distance between two rectangles, without making shapes.

    >>> gap_between(((0, 0), 4, 2, 0), ((6, 6), 2, 2, 0))
    5.0
    """
    return 0.0 if rectangles_overlap(one, other) else min(_to_a_corner(one, other), _to_a_corner(other, one))


def _to_a_corner(one: Oblong, other: Oblong) -> float:
    """From one rectangle to the nearest corner of another, with all turned so that the first faces east."""
    (at, along, across, facing), (its_at, its_along, its_across, its_facing) = one, other
    centre = (complex(*its_at) - complex(*at)) * rect(1, -radians(facing))
    skew = rect(0.5, radians(its_facing - facing))
    arms = complex(its_along, its_across) * skew, complex(its_along, -its_across) * skew
    corners = centre + arms[0], centre - arms[0], centre + arms[1], centre - arms[1]
    return min([hypot(max(abs(c.real) - along / 2, 0), max(abs(c.imag) - across / 2, 0)) for c in corners])
