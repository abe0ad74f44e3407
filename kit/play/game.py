"""A game in progress: the one door through which actions reach a state."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields, replace
from inspect import ismethod
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar
from weakref import WeakMethod

from kit.play.actions import Action, AmendRules, S
from kit.play.changes import with_change
from kit.play.checked import whole_number, without_types
from kit.play.dice import Cup, Occasion, Throw
from kit.play.history import Record, Step, Undone, in_log
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds
from kit.play.replay import difference

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T", bound=Hashable)

GAMES: dict[str, type["Game[Any]"]] = {}
"""Every game defined so far, by the `kind` in its saves."""


def _summary(state: Any) -> str:
    """A state's repr, since a dataclass's own would run to pages."""
    return f"<{type(state).__name__}: {state.moment}; with {', '.join(field.name for field in fields(state))}>"


class Game(Generic[S]):
    """A state, the steps that led to it, and seeded dice. Each game subclasses it and sets three facts."""

    kind: ClassVar[str]  # its name in a save, which never changes
    state_type: ClassVar[type]
    actions: ClassVar[tuple[type[Action[Any]], ...]]

    _known: ClassVar[frozenset[type]]
    _state: S
    _position: int
    _undone: tuple[Undone, ...]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            cls.actions = (*cls.actions, AmendRules)
            GAMES[cls.kind] = cls
            without_types(cls.state_type).__repr__ = _summary  # type: ignore[method-assign, assignment]
        cls._known = frozenset(getattr(cls, "actions", ()))

    def __init__(self, start: S, seed: int = 1) -> None:
        self._watchers: list[Callable[[], Callable[[], object] | None]] = []
        self.restore(Record(whole_number(seed, "the seed"), start, (), 0, start))

    @classmethod
    def from_record(cls, record: Record[S]) -> Self:
        game = cls.__new__(cls)
        game._watchers = []
        game.restore(record)
        return game

    @classmethod
    def audit(cls, state: S) -> None:
        """Raise `impossible` if a state read from a file contradicts itself, as by naming a missing piece."""

    @property
    def state(self) -> S:
        """Everything about the game now, as frozen data."""
        return self._state

    @property
    def turn(self) -> int:
        """The turn that is being played."""
        return self.state.turn

    @property
    def over(self) -> bool:
        """Whether it has ended. A game whose rules name no end never has."""
        return bool(getattr(self.state, "over", False))

    @property
    def table(self) -> Any:
        """Its `Table`; None in a game that is played on something else."""
        return getattr(self.state, "table", None)

    @property
    def seed(self) -> int:
        """The number that its dice derive from."""
        return self._seed

    @property
    def position(self) -> int:
        """How many steps have been played and not undone."""
        return self._position

    @property
    def steps(self) -> Sequence[Step]:
        """Every step, with those that can be redone."""
        return self._steps

    @property
    def undone(self) -> Sequence[Undone]:
        """The rolls that were seen, taken back and not redone before play went on."""
        return [each for each in self._undone if each.position <= self._position]

    @property
    def log(self) -> "pd.DataFrame":
        """A row for each step played, with any rolls that were undone just before it."""
        import pandas as pd

        undone: dict[int, list[str]] = {}
        for each in self._undone:
            undone.setdefault(each.position, []).append(str(each))
        rows = [
            (
                s.turn,
                *s.entry,
                type(s.action).__name__,
                in_log(s.throws),
                " ".join(s.overruled),
                " ".join(undone.get(n, ())),
            )
            for n, s in enumerate(self._steps[: self._position])
        ]
        columns = ["turn", "when", "what", "action", "dice", "overruled", "undone"]
        return pd.DataFrame(rows, columns=columns, index=pd.RangeIndex(1, len(rows) + 1, name="step"))

    def objections(self, action: Action[Any]) -> list[Objection]:
        """Why the action may not be done now; empty if it may."""
        try:
            return list(self._resolve(action).objections(self.state))
        except Illegal as refusal:
            return list(refusal.objections)

    def odds(self, action: Action[Any], question: Callable[[S], T]) -> Odds[T]:
        """The exact odds of each answer to a question about the state after a legal action."""
        if objections := self.objections(action):
            raise Illegal(*objections)
        resolved = self._resolve(action)
        return Odds.of(lambda dice: question(resolved.apply(self.state, dice)))

    def do(self, action: Action[Any], dice: Sequence[int | None] | None = None, *, override: bool = False) -> Step:
        """Play an action, or raise `Illegal` and change nothing.

        `dice` gives the faces of real dice, with None for any that the seed should throw.
        With `override` an umpire waives the objections, and the log says so.
        """
        before, action = self._state, self._resolve(action)
        objections = list(action.objections(before))
        if objections and (not override or any(objection.firm for objection in objections)):
            raise Illegal(*objections)
        if dice is not None and not hasattr(dice, "__iter__"):
            raise impossible("Dice", f"Give the faces as a list, such as dice=[{dice!r}].")
        cup = Cup(self._seed, before.turn, self._thrown, dice)
        after = action.apply(before, cup)
        cup.require_empty()
        step = Step.between(action, before, after, cup.throws, tuple(map(str, objections)))
        if self._position < len(self._steps):
            self._drop_later_steps()
        self._steps.append(step)
        self._position += 1
        self._state = self._states[self._position] = after
        dict.update(self._thrown, cup.counts)  # which replaces, where a Counter would add
        self._announce()
        return step

    def call_off(self, throws: Sequence[Throw]) -> None:
        """Put in the log the dice of an action that was given up part of the way through."""
        self._undone += (Undone(self._position, self.state.moment, "An action was called off.", tuple(throws)),)
        self._announce()

    def undo(self) -> None:
        """Take back the last step. If play then goes on without it, the log keeps its dice as undone."""
        if self._position == 0:
            raise impossible("History", "Nothing has been done yet, so there is nothing to undo.")
        self.goto(next(filter(self._reachable, range(self._position - 1, -1, -1))))

    def redo(self) -> None:
        """Play again the step that was last undone."""
        if self._position == len(self._steps):
            raise impossible("History", "Nothing has been undone, so there is nothing to redo.")
        later = range(self._position + 1, len(self._steps) + 1)
        self.goto(next(filter(self._reachable, later), later[0]))

    def goto(self, position: int) -> None:
        """Go to the state after so many steps, keeping the later ones until something new is done."""
        self._state = self.state_at(position)
        for step in self._steps[self._position : position]:
            self._thrown.update(step.occasions())
        for step in self._steps[position : self._position]:
            self._thrown.subtract(step.occasions())
        self._position = int(position)
        self._announce()

    def state_at(self, position: int) -> S:
        """The state after so many steps."""
        if not self._reachable(whole_number(position, "the step", 0, len(self._steps))):
            raise impossible(
                "History",
                f"This game was saved before a rule was corrected, and the save doesn't tell how it stood at step "
                f"{position}. Its log is whole; Undo and Redo pass over the steps that are missing.",
            )
        return self._states[position] if position in self._states else self._rebuilt(position)

    def history(self) -> dict[int, S]:
        """The state at the start and after each step played, but for any that an old save can't tell."""
        return {
            position: self.state_at(position) for position in range(self._position + 1) if self._reachable(position)
        }

    def check_replay(self) -> None:
        """Play every step again by today's rules, and raise `Illegal` at the first that would go differently."""
        for number, step in enumerate(self._steps, 1):
            how: str | None = "It no longer leads where the save did."
            if self._reachable(number) and number - 1 in self._states:
                how = difference(step, self.state_at(number - 1), self.state_at(number))
            if how:
                raise impossible(
                    "Replay", f"Step {number} differs under today's rules. {how} It was: {step.entry.line}"
                )

    def known_to(self, side: str) -> Self:
        """The game as far as one side knows it, which is all of it unless the game has secrets."""
        return self

    def record(self) -> Record[S]:
        """The game as it stands, frozen."""
        steps, settings = tuple(self._steps), dict(self.settings)
        return Record(self._seed, self._states[0], steps, self._position, self.state, settings, self._undone)

    def restore(self, record: Record[S]) -> None:
        """Become the recorded game. Its other states are rebuilt from its changes only if they are asked for."""
        self._seed, self._steps, self._position = record.seed, list(record.steps), record.position
        self.settings, self._undone = dict(record.settings), record.undone
        self._state, self._states = record.state, {0: record.start, record.position: record.state}
        played = record.steps[: record.position]
        self._thrown: Counter[Occasion] = Counter(each for step in played for each in step.occasions())
        self._announce()

    def watch(self, follower: Callable[[], object]) -> None:
        """Call a function, with no arguments, after every change. A method is called only while its object lives."""
        if not callable(follower):
            raise impossible("Watching", f"{follower!r:.60} can't be called. Give a function, without its brackets.")
        self._watchers.append(WeakMethod(follower) if ismethod(follower) else lambda: follower)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.record() == other.record()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the game's history and none of its watchers."""
        return self.from_record, (self.record(),)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at step {self._position}: {self.state.moment}>"

    def _resolve(self, action: Action[Any]) -> Action[S]:
        if type(action) not in self._known:
            known = ", ".join(sorted(kind.__name__ for kind in self.actions))
            raise impossible("Unknown action", f"{action!r:.60} is no action of this game. Call one of {known}.")
        return action.resolved(self._state)

    def _drop_later_steps(self) -> None:
        now = self._position
        self._undone = (
            *(replace(each, position=min(each.position, now)) for each in self._undone),
            *(Undone(now, *step.entry, step.throws) for step in self._steps[now:] if step.throws),
        )
        for later in range(now + 1, len(self._steps) + 1):
            self._states.pop(later, None)
        del self._steps[now:]

    def _announce(self) -> None:
        for watcher in self._watchers[:]:
            if method := watcher():
                method()
            elif watcher in self._watchers:
                self._watchers.remove(watcher)

    def _reachable(self, position: int) -> bool:
        return position in self._states or self._steps[position - 1].change is not None

    def _rebuilt(self, position: int) -> S:
        """Fill in a loaded game's states as far as one, from the nearest before it."""
        known = next(earlier for earlier in range(position, -1, -1) if earlier in self._states)
        state = self._states[known]
        for number, step in enumerate(self._steps[known:position], known + 1):
            if step.change is not None:
                try:
                    state = with_change(state, step.change)
                    self.audit(state)
                except (LookupError, TypeError, ValueError, zlib.error):
                    mend = "Play on from where it was saved, or open an earlier copy."
                    raise impossible("Saves", f"This save is damaged at step {number}. {mend}") from None
                self._states[number] = state
        return state
