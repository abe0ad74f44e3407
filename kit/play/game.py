"""A game in progress: the one door through which actions reach a state."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar
from weakref import WeakMethod

from kit.play.actions import Action, AmendRules, S
from kit.play.checked import whole_number
from kit.play.dice import Cup, Occasion
from kit.play.history import Record, Step, narrate
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T", bound=Hashable)

GAMES: dict[str, type["Game[Any]"]] = {}
"""Every game defined so far, by the `kind` in its saves."""


class Game(Generic[S]):
    """A state, the steps that led to it, and seeded dice. Each game subclasses it and sets three facts."""

    kind: ClassVar[str]  # for a game of the kit's own, its package below kit.games
    state_type: ClassVar[type]
    actions: ClassVar[tuple[type[Action[Any]], ...]]

    _position: int

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "kind" in vars(cls):
            cls.actions = (*cls.actions, AmendRules)
            GAMES[cls.kind] = cls

    def __init__(self, start: S, seed: int = 1) -> None:
        self._watchers: list[WeakMethod[Callable[[], None]]] = []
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
        return self._states[self._position]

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
    def log(self) -> "pd.DataFrame":
        """A row for each step played."""
        import pandas as pd

        rows = [
            (s.turn, *s.entry, type(s.action).__name__, "; ".join(map(str, s.throws)), " ".join(s.overruled))
            for s in self._steps[: self._position]
        ]
        columns = ["turn", "when", "what", "action", "dice", "overruled"]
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
        before, action = self.state, self._resolve(action)
        objections = list(action.objections(before))
        if objections and (not override or any(objection.firm for objection in objections)):
            raise Illegal(*objections)
        if dice is not None and not hasattr(dice, "__iter__"):
            raise impossible("Dice", f"Give the faces as a list, such as dice=[{dice!r}].")
        cup = Cup(self._seed, before.turn, self._thrown, dice)
        after = action.apply(before, cup)
        cup.require_empty()
        tell = partial(narrate, action, before, after)
        step = Step(action, before.turn, tuple(cup.throws), tuple(map(str, objections)), tell)
        for undone in range(self._position + 1, len(self._steps) + 1):
            self._states.pop(undone, None)
        self._steps[self._position :] = [step]
        self._position += 1
        self._states[self._position] = after
        if step.throws:
            self._thrown.update(step.occasions())
        self._announce()
        return step

    def undo(self) -> None:
        """Take back the last step, dice and all."""
        if self._position == 0:
            raise impossible("History", "Nothing has been done yet, so there is nothing to undo.")
        self.goto(self._position - 1)

    def redo(self) -> None:
        """Play again the step that was last undone."""
        if self._position == len(self._steps):
            raise impossible("History", "Nothing has been undone, so there is nothing to redo.")
        self.goto(self._position + 1)

    def goto(self, position: int) -> None:
        """Go to the state after so many steps, keeping the later ones until something new is done."""
        self.state_at(position)
        for step in self._steps[self._position : position]:
            self._thrown.update(step.occasions())
        for step in self._steps[position : self._position]:
            self._thrown.subtract(step.occasions())
        self._position = int(position)
        self._announce()

    def state_at(self, position: int) -> S:
        """The state after so many steps."""
        if whole_number(position, "the step", 0, len(self._steps)) not in self._states:
            self._replay(position)
        return self._states[position]

    def record(self) -> Record[S]:
        """The game as it stands, frozen."""
        return Record(self._seed, self._states[0], tuple(self._steps), self._position, self.state)

    def restore(self, record: Record[S]) -> None:
        """Become the recorded game. Its other states are replayed only if they are asked for."""
        self._seed, self._steps, self._position = record.seed, list(record.steps), record.position
        self._states = {0: record.start, record.position: record.state}
        played = record.steps[: record.position]
        self._thrown: Counter[Occasion] = Counter(each for step in played for each in step.occasions())
        self._announce()

    def watch(self, method: Callable[[], None]) -> None:
        """Call a method after every change, for as long as its object lives."""
        self._watchers.append(WeakMethod(method))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.record() == other.record()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has the game's history and none of its watchers."""
        return self.from_record, (self.record(),)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at step {self._position}: {self.state.moment}>"

    def _resolve(self, action: Action[Any]) -> Action[S]:
        if type(action) not in self.actions:
            known = ", ".join(sorted(kind.__name__ for kind in self.actions))
            raise impossible("Unknown action", f"{action!r:.60} is no action of this game. Call one of {known}.")
        return action.resolved(self.state)

    def _announce(self) -> None:
        self._watchers = [watcher for watcher in self._watchers if watcher()]
        for watcher in self._watchers:
            if method := watcher():
                method()

    def _replay(self, position: int) -> None:
        """Fill the gap in a loaded game's states, provided that today's rules lead where the save did."""
        first = max(known for known in self._states if known < position)
        last = min((known for known in self._states if known > position), default=position)
        replayed = {first: self._states[first]}
        for number, step in enumerate(self._steps[first:last], first + 1):
            state, cup = replayed[number - 1], Cup(script=step.faces)
            try:
                if any(objection.firm for objection in step.action.objections(state)):
                    raise _differs(number)
                replayed[number] = step.action.apply(state, cup)
                cup.require_empty()
            except Illegal:
                raise _differs(number) from None
        if not alike(replayed[last], self._states.get(last, replayed[last])):
            raise _differs(last)
        self._states = replayed | self._states


def alike(one: Any, other: Any) -> bool:
    """Whether two states are equal but for floating-point dust, which differs between computers."""
    if one is other or one == other:
        return True
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) < 1e-6
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(alike, one, other))
    if type(one) is not type(other):
        return False
    if hasattr(one, "equals_exact"):
        return bool(one.equals_exact(other, 1e-6))
    fields = getattr(one, "__dataclass_fields__", ())
    return bool(fields) and all(alike(getattr(one, name), getattr(other, name)) for name in fields)


def _differs(number: int) -> Illegal:
    return impossible(
        "Replay",
        f"By step {number} this save plays differently under today's rules, so it can't be stepped through. "
        "Its log is whole, and you can play on from where it was saved.",
    )
