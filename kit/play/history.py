"""The record of a game: each action with its dice, its line in the log and its change to the state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple

from kit.play.actions import Action, S
from kit.play.changes import Change, change_between
from kit.play.dice import Occasion, Throw


class Entry(NamedTuple):
    """A step's words in the log."""

    moment: str
    line: str


@dataclass(eq=False)
class Step:
    """One action as it was played. Its `throws` are its rolls as they fell, and its `entry` is its words in the log."""

    action: Action[Any]
    turn: int
    overruled: tuple[str, ...]
    throws: tuple[Throw, ...]
    entry: Entry
    change: Change | None  # what it did to the state; None where an old save can't be replayed to find out

    @staticmethod
    def between(
        action: Action[S],
        before: S,
        after: S,
        find_throws: Callable[[], tuple[Throw, ...]] = tuple,
        overruled: tuple[str, ...] = (),
    ) -> "Step":
        return _Played(action, before, after, find_throws, overruled)

    @property
    def faces(self) -> list[int]:
        """Every die that it threw, in order."""
        return [face for throw in self.throws for face in throw.faces]

    def occasions(self) -> list[Occasion]:
        return [(self.turn, throw.actor, throw.purpose) for throw in self.throws]

    def __eq__(self, other: object) -> bool:
        facts = ("action", "turn", "throws", "overruled", "entry")
        return isinstance(other, Step) and all(getattr(self, fact) == getattr(other, fact) for fact in facts)

    def __repr__(self) -> str:
        overruled = [f"  Umpire overruled {objection}" for objection in self.overruled]
        return "\n".join([self.entry.line, *(f"  {throw}" for throw in self.throws), *overruled])


class _Played(Step):
    """A step whose dice, words and change are found only when read, as simulations read none."""

    def __init__(
        self,
        action: Action[S],
        before: S,
        after: S,
        find_throws: Callable[[], tuple[Throw, ...]],
        overruled: tuple[str, ...],
    ) -> None:
        self.action, self.turn, self.overruled = action, before.turn, overruled
        self._before, self._after, self._find_throws = before, after, find_throws

    @cached_property
    def throws(self) -> tuple[Throw, ...]:  # type: ignore[override]
        return self._find_throws()

    @cached_property
    def entry(self) -> Entry:  # type: ignore[override]
        return Entry(self._before.moment, self.action.describe(self._before, self._after))

    @cached_property
    def change(self) -> Change | None:  # type: ignore[override]
        return change_between(self._before, self._after)


@dataclass(frozen=True)
class Undone:
    """Dice that were seen and then taken back, when the game had so many steps. Nothing removes them from its log."""

    position: int
    when: str
    what: str
    throws: tuple[Throw, ...]

    def __str__(self) -> str:
        return f"{self.what} [{in_log(self.throws)}]"


def in_log(throws: Iterable[Throw]) -> str:
    return "; ".join(f"{throw}{throw.remark}" for throw in throws)


@dataclass(frozen=True)
class Record(Generic[S]):
    """A whole game, frozen: `state` is where the first `position` steps lead, and the rest are undone."""

    seed: int
    start: S
    steps: tuple[Step, ...]
    position: int
    state: S
    settings: dict[str, Any] = field(default_factory=dict, compare=False)  # its desk's, which no rule reads
    undone: tuple[Undone, ...] = field(default=(), compare=False)
