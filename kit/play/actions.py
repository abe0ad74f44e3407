"""What a game's state and its actions must offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Generic, Protocol, TypeVar

from pydantic_core import to_jsonable_python

from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.house_rules import Rules
from kit.play.names import listed
from kit.play.objections import Objection


class State(Protocol):
    """A frozen dataclass that holds everything about a game at one moment."""

    @property
    def rules(self) -> Rules: ...

    @property
    def turn(self) -> int: ...

    @property
    def moment(self) -> str:
        """Where the game stands, in a few words: "Turn 2, attacker, movement"."""


S = TypeVar("S", bound=State)


class Action(ABC, Generic[S]):
    """One thing that a player does, as `checked` data."""

    def resolved(self, state: S) -> "Action[S]":
        """The action with whatever it left to the kit, such as a path, filled in; history keeps this one."""
        return self

    def objections(self, state: S) -> Iterable[Objection]:
        """Every rule that the action breaks. A meaningless action raises `impossible` instead."""
        return ()

    @abstractmethod
    def apply(self, state: S, dice: Dice) -> S:
        """The next state. It must cope with any objection that an umpire can overrule."""

    @abstractmethod
    def describe(self, before: S, after: S) -> str:
        """The log's line."""


@checked
class AmendRules(Action[Any]):
    """Change some house rules, from now on."""

    changes: dict[str, Any]

    def resolved(self, state: Any) -> "AmendRules":
        amended = state.rules.amended(self.changes)
        changed = {key: value for key, value in amended if value != getattr(state.rules, key)}
        return AmendRules(to_jsonable_python(changed))

    def apply(self, state: Any, dice: Dice) -> Any:
        return replace(state, rules=state.rules.amended(self.changes))

    def describe(self, before: Any, after: Any) -> str:
        changes = [f"{key} is now {value}" for key, value, *_ in after.rules.rows() if key in self.changes]
        return f"House rules: {listed(changes) or 'nothing changes'}."
