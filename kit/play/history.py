"""The record of a game: each action with its dice and its line in the log."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, NamedTuple

from kit.play.actions import Action, S
from kit.play.dice import Occasion, Throw


class Entry(NamedTuple):
    """A step's words in the log."""

    moment: str
    line: str


def narrate(action: Action[S], before: S, after: S) -> Entry:
    return Entry(before.moment, action.describe(before, after))


@dataclass(frozen=True, eq=False)
class Step:
    """One action as it was played. Its words are built only when read, since simulations never read them."""

    action: Action[Any]
    turn: int
    throws: tuple[Throw, ...]
    overruled: tuple[str, ...]
    tell: Callable[[], Entry]

    @cached_property
    def entry(self) -> Entry:
        """Its words in the log."""
        return self.tell()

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
class Record(Generic[S]):
    """A whole game, frozen: `state` is where the first `position` steps lead, and the rest are undone."""

    seed: int
    start: S
    steps: tuple[Step, ...]
    position: int
    state: S
