"""Dice as an argument: a rule asks for a roll, and doesn't know who throws it."""

import struct
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import shake_128
from itertools import groupby
from typing import Any, Generic, Self, TypeVar

from kit.play.checked import whole_number
from kit.play.names import counted
from kit.play.objections import Illegal, Objection, impossible

T = TypeVar("T", bound=Hashable)

MOST_FACES = 1_000
Occasion = tuple[int, str, str]  # turn, actor, purpose


@dataclass(frozen=True)
class Die(Generic[T]):
    """What each face means, from 1 up to any number, with a `note` such as " (assumed)" if nothing confirms it."""

    outcomes: tuple[T, ...]
    note: str = ""
    symbols: bool = False  # its faces show their outcomes, not pips

    def __post_init__(self) -> None:
        whole_number(len(self.outcomes), "a die's faces", 1, MOST_FACES)

    @cached_property
    def is_test(self) -> bool:
        """Whether it passes on some score or more."""
        passes = self.outcomes.count(True)
        return isinstance(self.outcomes[0], bool) and all(self.outcomes[len(self.outcomes) - passes :])

    @cached_property
    def score(self) -> int | None:
        """The least face that passes, if it is a test."""
        return self.outcomes.count(False) + 1 if self.is_test else None

    @cached_property
    def legend(self) -> str:
        """The die as a rulebook prints it.

        >>> at_least(3).legend, Die(("wet", "wet", "dry", "dry", "dry", "dust")).legend
        ('3+', '1-2 wet, 3-5 dry, 6 dust')
        """
        if self.is_test:
            return f"{self.score}+{self.note}"
        if self.outcomes == tuple(range(1, len(self.outcomes) + 1)):
            return ""
        rows = dict(zip(self._spans, self.outcomes, strict=True))
        return ", ".join(f"{span} {outcome}" for span, outcome in rows.items()) + self.note

    @cached_property
    def _spans(self) -> list[str]:
        """For each face, the run of faces that mean the same."""
        runs = [
            list(run) for _, run in groupby(range(1, len(self.outcomes) + 1), key=lambda face: self.outcomes[face - 1])
        ]
        return [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs for _ in run]

    def needed(self, faces: Sequence[int]) -> str:
        """A test's score, or the row of a table that one die fell on."""
        if self.symbols:
            return self.note.strip()
        if self.is_test or len(faces) > 1 or not self.legend:
            return self.legend
        return self._spans[faces[0] - 1] + self.note

    def read(self, faces: Sequence[int]) -> str:
        """What some faces come to, in a word or two."""
        outcomes = [self.outcomes[face - 1] for face in faces]
        if not self.is_test:
            return ", ".join(map(str, outcomes))
        if len(faces) == 1:
            return "passed" if outcomes[0] else "failed"
        return f"{sum(map(bool, outcomes))} of {len(faces)}"


D6 = Die((1, 2, 3, 4, 5, 6))


@cache
def at_least(score: int, note: str = "", sides: int = 6) -> Die[bool]:
    """The test that passes on `score` or more."""
    return Die(tuple(face >= score for face in range(1, sides + 1)), note)


@dataclass(slots=True)
class Roll(Generic[T]):
    """A rule's request for dice."""

    purpose: str
    actor: str
    die: Die[T]
    count: int = 1
    topic: str = ""  # what it is counted under, when a game's luck is added up

    def __str__(self) -> str:
        legend = f" ({self.die.legend})" if self.die.legend else ""
        return f"{counted(self.count, 'die', 'dice')} for {self.actor}: {self.purpose}{legend}"


@dataclass(frozen=True)
class Throw:
    """A roll as it fell; `real` if a player gave the faces."""

    purpose: str
    actor: str
    faces: tuple[int, ...]
    needed: str
    outcome: str
    real: bool = False
    score: int | None = None  # what each die needed, if this was a test
    topic: str = ""
    sides: int = 6

    @classmethod
    def of(cls, roll: Roll[Any], faces: tuple[int, ...], real: bool) -> Self:
        die = roll.die
        needed, outcome = die.needed(faces), die.read(faces)
        return cls(roll.purpose, roll.actor, faces, needed, outcome, real, die.score, roll.topic, len(die.outcomes))

    def __str__(self) -> str:
        needed = f" [{self.needed}]" if self.needed else ""
        faces = " ".join(map(str, self.faces))
        return f"{self.actor}, {self.purpose}{needed}: {faces}" + (f", {self.outcome}" if self.outcome != faces else "")

    @property
    def remark(self) -> str:
        """What a log puts after it, so that nobody takes a player's word for the kit's dice."""
        return " (typed in)" if self.real else ""


class NeedsRoll(Illegal):
    """The faces given ran out before `roll`, once its action had made some `throws`."""

    roll: Roll[Any]
    throws: tuple[Throw, ...]


class Dice(ABC):
    """Whatever answers a rule's rolls."""

    @abstractmethod
    def answer(self, roll: Roll[T]) -> Sequence[T]:
        """An outcome for each die of the roll, in no particular order."""

    def roll(self, purpose: str, actor: str, die: Die[T], topic: str = "") -> T:
        """The outcome of one die."""
        return self.answer(Roll(purpose, actor, die, 1, topic))[0]

    def tally(self, purpose: str, actor: str, die: Die[T], count: int, topic: str = "") -> Counter[T]:
        """How many of `count` dice give each outcome."""
        return Counter(self.answer(Roll(purpose, actor, die, count, topic)) if count > 0 else ())


class Cup(Dice):
    """The dice for one action, which remembers its `throws`.

    With no `script` the faces derive from the seed, the turn, the actor, the purpose and how many such
    rolls came `earlier`, so neither undo nor reordering re-rolls them. A script gives the faces instead,
    with None for any die that the seed should throw.
    """

    def __init__(
        self,
        seed: int = 1,
        turn: int = 0,
        earlier: Mapping[Occasion, int] | None = None,
        script: Sequence[int | None] | None = None,
    ) -> None:
        self.counts: dict[Occasion, int] = {}  # of the rolls on each occasion that it has met, with the earlier ones
        self._seed, self._turn, self._earlier = seed, turn, earlier or {}
        self._fallen: list[tuple[Roll[Any], tuple[int, ...], bool]] = []
        self._script = None if script is None else list(script)

    def throws(self) -> tuple[Throw, ...]:
        """Its rolls so far, as a log shows them."""
        return tuple(Throw.of(*each) for each in self._fallen)

    def answer(self, roll: Roll[T]) -> Sequence[T]:
        faces, real = self._seeded(roll), False
        if self._script is not None:
            if len(self._script) < roll.count:
                error = NeedsRoll(Objection("Dice", f"The next roll is {roll}. Add its faces.", firm=True))
                error.roll, error.throws = roll, self.throws()
                raise error
            given, self._script = self._script[: roll.count], self._script[roll.count :]
            given = [_face(face, roll.die) for face in given]
            faces, real = tuple(mine or its for mine, its in zip(given, faces, strict=True)), any(given)
        self._fallen.append((roll, faces, real))
        return [roll.die.outcomes[face - 1] for face in faces]

    def require_empty(self) -> None:
        """Refuse a script with faces to spare, which were surely meant for something."""
        if self._script:
            used = counted(sum(len(throw.faces) for throw in self.throws()), "die", "dice")
            raise impossible("Dice", f"This took {used}, and {self._script} went unused. Leave them out.")

    def _seeded(self, roll: Roll[T]) -> tuple[int, ...]:
        occasion = (self._turn, roll.actor, roll.purpose)
        repeat = self.counts.get(occasion) or self._earlier.get(occasion, 0)
        self.counts[occasion] = repeat + 1
        key = f"{self._seed}|{self._turn}|{roll.actor}|{roll.purpose}|{repeat}"
        noise = shake_128(key.encode()).digest(8 * roll.count)
        sides = len(roll.die.outcomes)
        return tuple([number % sides + 1 for number in struct.unpack(f">{roll.count}Q", noise)])


def _face(face: object, die: Die[Any]) -> int | None:
    return None if face is None else whole_number(face, "a die's face", 1, len(die.outcomes))
