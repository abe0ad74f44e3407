"""Playing a recorded game again by today's rules, which stepping through it never does."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache, cached_property, partial
from typing import Any, Generic

from kit.play.actions import S
from kit.play.changes import Change, change_between, whole
from kit.play.dice import Cup, Throw
from kit.play.frozen import changed
from kit.play.history import Record, Step
from kit.play.objections import Illegal


def replayed(step: Step, before: S) -> tuple[S, tuple[Throw, ...]]:
    """The state that a step's action and faces lead to today, and the rolls that they are asked for."""
    if firm := [objection for objection in step.action.objections(before) if objection.firm]:
        raise Illegal(*firm)
    cup = Cup(script=step.faces)
    after: S = step.action.apply(before, cup)
    cup.require_empty()
    return after, cup.throws()


def difference(step: Step, before: S, after: S) -> str | None:
    """How a step would go differently today, if it would."""
    try:
        objections = list(step.action.objections(before))
        if len(objections) > len(step.overruled):
            raise Illegal(*objections)
        today, throws = replayed(step, before)
    except Illegal as refusal:
        return f"It is refused. {refusal}"
    if not _same_rolls(throws, step):
        return f"Its dice come to {'; '.join(map(str, throws))}."
    if not alike(today, after):
        return f"It leaves {', '.join(list(change_between(after, today))[:5])} otherwise."
    return None


def with_changes(record: Record[S], former_rules: Mapping[str, Any]) -> Record[S]:
    """A record whose steps were saved without their changes, which are worked out when one is first wanted.

    It is replayed with `former_rules` among its house rules, so that it goes as it did. No state keeps them.
    """
    recovery = _Recovery(record, former_rules)
    steps = (_Recovered(step, partial(recovery.change, n)) for n, step in enumerate(record.steps, 1))
    return replace(record, steps=tuple(steps))


class _Recovered(Step):
    def __init__(self, step: Step, find_change: Callable[[], Change | None]) -> None:
        self.action, self.turn, self.overruled = step.action, step.turn, step.overruled
        self.throws, self.entry, self._find_change = step.throws, step.entry, find_change

    @cached_property
    def change(self) -> Change | None:  # type: ignore[override]
        return self._find_change()


class _Recovery(Generic[S]):
    def __init__(self, record: Record[S], former_rules: Mapping[str, Any]) -> None:
        self._record, self._former_rules = record, former_rules

    def change(self, number: int) -> Change | None:
        states = self._states
        if number not in states:
            return None
        return change_between(states[number - 1], states[number]) if number - 1 in states else whole(states[number])

    @cached_property
    def _states(self) -> dict[int, S]:
        """Every state, if the replay ends where the save did; otherwise those that its log bears out."""
        record = self._record
        start, saved = _amended([record.start, record.state], self._former_rules)
        played, agreed = _replay(start, record.steps[: record.position])
        if len(played) <= record.position or not alike(played[-1], saved):
            del played[agreed + 1 :]
        undone, agreed = _replay(saved, record.steps[record.position :])
        states = dict(enumerate(played)) | dict(enumerate(undone[: agreed + 1], record.position))
        todays = {key: getattr(record.start.rules, key) for key in self._former_rules}
        return dict(zip(states, _amended(states.values(), todays), strict=True))


def _amended(states: Iterable[S], changes: Mapping[str, Any]) -> list[S]:
    amend = cache(lambda rules: rules.amended(changes))
    return [changed(state, rules=amend(state.rules)) if changes else state for state in states]


def _replay(start: S, steps: tuple[Step, ...]) -> tuple[list[S], int]:
    """The states as far as some steps can be played, and how many steps first give their old dice and words."""
    states, agreed = [start], 0
    for number, step in enumerate(steps):
        try:
            after, throws = replayed(step, states[-1])
        except Illegal:
            break
        if (
            agreed == number
            and _same_rolls(throws, step)
            and step.action.describe(states[-1], after) == step.entry.line
        ):
            agreed += 1
        states.append(after)
    return states, agreed


def _same_rolls(throws: tuple[Throw, ...], step: Step) -> bool:
    return [(t.faces, t.needed, t.outcome) for t in throws] == [(t.faces, t.needed, t.outcome) for t in step.throws]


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
    return is_dataclass(one) and all(
        alike(getattr(one, f.name), getattr(other, f.name)) for f in fields(one) if f.compare
    )
