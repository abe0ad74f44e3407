"""The entries in the umpire's books. Each names stands by their markers, which both sides know."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from kit.games.megablitz.ratings import Intention, Job, Mission, Order, Side
from kit.play.checked import Point

Track = Annotated[tuple[Point, ...], Field(min_length=1, max_length=2_000)]
Stock = Literal["log", "pol"]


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
class Toll:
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
        strength = "" if self.sp is None else f"{self.sp} SP" + " ±1" * (not self.exact)
        order = f"next order {self.order.title()}" if self.order else ""
        return ", ".join(filter(None, [self.identity, self.unit_type, strength, order]))


@dataclass(frozen=True)
class Ration:
    """What some stands of one formation draw from one logistic stand, or from none, each night."""

    formation: str
    depot: str
    stock: Stock
    stands: tuple[str, ...]


class Signal(NamedTuple):
    """A line of the log, as each viewer reads it; empty for one who isn't told."""

    when: str
    umpire: str = ""
    blue: str = ""
    red: str = ""
    onlooker: str = ""
