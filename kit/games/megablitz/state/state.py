"""Everything about a battle at one moment, or as much of it as one viewer knows.

Plots, sorties and the other records name stands by their markers, which both sides know.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import dist
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, WrapValidator, with_config

from kit.games.megablitz.house_rules import HouseRules
from kit.games.megablitz.map.ground import Ground
from kit.games.megablitz.map.routes import Router, router_of
from kit.games.megablitz.ratings import Intention, Job, Mission, Order, Phase, Side, Viewer
from kit.games.megablitz.state.stands import MOST_STANDS, Stand
from kit.play.checked import STRICTURES, Point
from kit.play.names import choose, listed
from kit.play.objections import impossible
from kit.table.table import Table
from kit.table.units import TOLERANCE, Unit

Track = Annotated[tuple[Point, ...], Field(min_length=1, max_length=2_000)]
LogOrPol = Literal["log", "pol"]


@dataclass(frozen=True)
class Plot:
    """A move that is plotted and not yet made, on the stand's own legs or `aboard` a transport."""

    stand: str
    path: Track
    aboard: str = ""
    intention: Intention = Intention.ADVANCE


@dataclass(frozen=True)
class Sortie:
    """An air stand on a mission. A fighter flies `against` another sortie; a transport has a stand as `cargo`."""

    aircraft: str
    mission: Mission
    at: Point
    against: str = ""
    cargo: str = ""
    done: bool = False


@dataclass(frozen=True)
class UnsharedHits:
    """The hits that some stands took together in a combat, which their owner has yet to share out."""

    stands: tuple[str, ...]
    hits: Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Work:
    """An engineer's job, which is a secret until the orders of turn `since` are revealed."""

    engineer: str
    job: Job
    at: Point
    since: int
    done: bool = False


@dataclass(frozen=True)
class Attempt:
    """A recce attempt, with the stand that counters it, if any."""

    turn: int
    scout: str
    target: str
    aggressiveness: int
    counter: str = ""


@dataclass(frozen=True)
class Report:
    """What a side learnt of an enemy stand, and when."""

    side: Side
    target: str
    turn: int
    date: str
    unit_type: str
    order: Order | None = None
    sp: int | None = None
    exact: bool = False
    identity: str = ""

    def __str__(self) -> str:
        strength = "" if self.sp is None else f"{self.sp} SP" + (" ±1" if not self.exact else "")
        order = f"next order {self.order.title()}" if self.order else ""
        return ", ".join(filter(None, [self.identity, self.unit_type, strength, order]))


@dataclass(frozen=True)
class Ration:
    """What some stands of one formation draw from one logistic stand, or from none, each night."""

    formation: str
    depot: str
    stock: LogOrPol
    stands: tuple[str, ...]


class Signal(NamedTuple):
    """A line of the log, as each viewer reads it; empty for one who isn't told."""

    when: str
    umpire: str = ""
    blue: str = ""
    red: str = ""
    onlooker: str = ""


Tally = Annotated[int, Field(ge=0, le=1_000_000)]
Naming = Callable[..., str]
"""Lists some stands as one viewer knows them."""


def _as_it_is(signal: object, validate: Callable[[object], Signal]) -> Signal:
    """Each state of a loaded save shares the last one's signals, where pydantic would copy thousands of them."""
    return signal if type(signal) is Signal else validate(signal)


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class State:
    table: Table
    rules: HouseRules
    stands: Annotated[tuple[Stand, ...], Field(max_length=MOST_STANDS)]
    viewer: Viewer = Viewer.UMPIRE
    phase: Phase = Phase.SET_UP
    turn: Tally = 0
    day: Tally = 1
    turns_today: Tally = 0
    poor_weather: bool = False
    plots: tuple[Plot, ...] = ()
    disputes: tuple[tuple[str, str], ...] = ()
    sorties: tuple[Sortie, ...] = ()
    unshared_hits: tuple[UnsharedHits, ...] = ()
    works: tuple[Work, ...] = ()
    busy: tuple[str, ...] = ()  # the stands that have had their one go in this phase
    arrears: tuple[Ration, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    reports: tuple[Report, ...] = ()
    # Not compared, so that a save still replays after a line of the log has been reworded.
    signals: tuple[Annotated[Signal, WrapValidator(_as_it_is)], ...] = field(default=(), compare=False, repr=False)

    @property
    def night(self) -> bool:
        return bool(self.turns_today >= getattr(self.rules.daylight, self.rules.season))

    @property
    def clock(self) -> str:
        hour = (self.rules.dawn + self.turns_today * self.rules.turn_hours) % 24
        return f"night {self.day}" if self.phase.overnight else f"day {self.day}, {hour:02}:00"

    @property
    def date(self) -> str:
        return f"Turn {self.turn}, {self.clock}" if self.turn else "Before dawn"

    @property
    def caption(self) -> str:
        """The phase. Where the night pauses would betray who is short or hurt, so only the umpire is told."""
        return self.phase.heading if self.phase.overnight and self.viewer is not Viewer.UMPIRE else self.phase.caption

    @property
    def moment(self) -> str:
        return f"{self.date}: {self.caption}"

    @property
    def km(self) -> float:
        return self.rules.kilometre(self.table.unit)

    @cached_property
    def router(self) -> Router:
        return router_of(self.table, self.km)

    @property
    def ground(self) -> Ground:
        return self.router.ground

    def show(self, length: float, unlike: float | None = None) -> str:
        """A length of table in kilometres, with as many decimals as it takes to tell it from `unlike` km."""
        return Unit.CM.show(length / self.km, unlike).removesuffix(Unit.CM.sign) + " km"

    @cached_property
    def named(self) -> dict[str, Stand]:
        """Every stand, by its name and by its marker."""
        return {name: stand for stand in self.stands for name in (stand.name, stand.marker) if name}

    @cached_property
    def formations(self) -> dict[str, list[Stand]]:
        members: dict[str, list[Stand]] = {}
        for stand in self.stands:
            if stand.formation:
                members.setdefault(stand.formation, []).append(stand)
        return members

    def stand(self, name: str) -> Stand:
        return self.named[choose(name, self.named, "stand")]

    def own(self, name: str) -> Stand:
        """A stand that is still in the battle, and that the viewer may command."""
        stand = self.stand(name)
        if not self.viewer.knows(stand.side):
            raise impossible("Command", f"{stand.name} is not yours to command.")
        if not stand.fighting:
            raise impossible("Stands", f"{stand.name} is out of the battle: {stand.fate}.")
        return stand

    def present(self, name: str) -> Stand:
        """One of the viewer's stands, on the table."""
        return self.group(self.own(name).name)[0]

    def whole_name(self, who: str) -> str:
        """The name of a stand or a formation, however it was typed."""
        return choose(who, [*self.formations, *self.named], "stand or formation")

    def group(self, who: str) -> list[Stand]:
        """One of the viewer's stands, or those of a formation, on the table."""
        name = self.whole_name(who)
        stands = [each for each in self.formations.get(name) or [self.own(name)] if each.on_table]
        if not stands:
            raise impossible("Stands", f"{name} is not on the table.")
        return stands

    def on_table(self, side: Side | None = None) -> list[Stand]:
        return [stand for stand in self.stands if stand.on_table and side in (None, stand.side)]

    def spots(self, side: Side) -> tuple[Point, ...]:
        return tuple(sorted(stand.spot for stand in self.on_table(side)))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """The state with some stands added, or put in the place of their namesakes."""
        every = {stand.name: stand for stand in (*self.stands, *stands)}
        return replace(self, stands=tuple(every.values()))

    def told(self, line: Callable[[Naming], str] | str, only: Side | None = None) -> Self:
        """The state with a line in the log: for all, or as a secret that `only` one side shares with the umpire."""

        def read_by(viewer: Viewer) -> str:
            if only and not viewer.knows(only):
                return ""
            if isinstance(line, str):
                return line
            return line(
                lambda *stands: listed(each.name if viewer.knows(each.side) else each.marker for each in stands)
            )

        when = f"{self.date}: {self.phase.heading}"
        return replace(self, signals=(*self.signals, Signal(when, *map(read_by, Viewer))))


def within(state: State, one: Point, other: Point, key: str) -> bool:
    """Whether two points are no further apart than a house rule's distance."""
    return bool(dist(one, other) <= getattr(state.rules, key) * state.km + TOLERANCE)


def require_on_table(state: State, point: Point) -> None:
    if not (0 <= point[0] <= state.table.width and 0 <= point[1] <= state.table.depth):
        size = f"{state.table.width:g} × {state.table.depth:g} {state.table.unit}"
        raise impossible("On the table", f"{place(point)} is off the table, which is {size}.")


def place(point: Point) -> str:
    return f"({point[0]:.0f}, {point[1]:.0f})"
