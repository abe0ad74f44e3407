"""The record of a game: each action with its dice, its line in the log and its change to the state."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Generic, NamedTuple, Self

from kit.play.actions import Action, S
from kit.play.changes import Change, change_between
from kit.play.dice import Occasion, Throw


class Entry(NamedTuple):
    """A step's words in the log."""

    moment: str
    line: str


def _narrate(action: Action[S], before: S, after: S) -> Entry:
    return Entry(before.moment, action.describe(before, after))


@dataclass(eq=False)
class Step:
    """One action as it was played. Its dice, words and change are found only when read, as simulations read none."""

    action: Action[Any]
    turn: int
    overruled: tuple[str, ...]
    find_throws: Callable[[], tuple[Throw, ...]]
    find_entry: Callable[[], Entry]
    find_change: Callable[[], Change | None]

    @classmethod
    def between(
        cls,
        action: Action[S],
        before: S,
        after: S,
        find_throws: Callable[[], tuple[Throw, ...]] = tuple,
        overruled: tuple[str, ...] = (),
    ) -> Self:
        find_entry, find_change = partial(_narrate, action, before, after), partial(change_between, before, after)
        return cls(action, before.turn, overruled, find_throws, find_entry, find_change)

    @cached_property
    def throws(self) -> tuple[Throw, ...]:
        """Its rolls, as they fell."""
        return self.find_throws()

    @cached_property
    def entry(self) -> Entry:
        """Its words in the log."""
        return self.find_entry()

    @cached_property
    def change(self) -> Change | None:
        """What it did to the state; None where an old save can't be replayed to find out."""
        return self.find_change()

    @property
    def faces(self) -> list[int]:
        """Every die that it threw, in order."""
        return [face for throw in self.throws for face in throw.faces]

    def occasions(self) -> Iterator[Occasion]:
        return ((self.turn, throw.actor, throw.purpose) for throw in self.throws)

    def __eq__(self, other: object) -> bool:
        facts = ("action", "turn", "throws", "overruled", "entry")
        return isinstance(other, Step) and all(getattr(self, fact) == getattr(other, fact) for fact in facts)

    def __repr__(self) -> str:
        overruled = [f"  Umpire overruled {objection}" for objection in self.overruled]
        return "\n".join([self.entry.line, *(f"  {throw}" for throw in self.throws), *overruled])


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
