"""What every action has in common: its phases, who may do it, and its lines in the log."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import dist
from typing import ClassVar

import shapely

from kit.games.megablitz.ratings import Fate, Phase, Viewer
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State, within
from kit.play.actions import Action
from kit.play.checked import Point
from kit.play.names import listed
from kit.play.objections import Objection, impossible


class PhaseAction(Action[State]):
    """An action that tells each viewer what it may know, as it is applied."""

    phases: ClassVar[tuple[Phase, ...]] = tuple(Phase)
    _umpire_only: ClassVar[bool] = False

    def objections(self, state: State) -> Iterable[Objection]:
        self._require_turn(state)
        self._check(state)
        return self._faults(state)

    def _check(self, state: State) -> None:
        """Raise `impossible` if it has no meaning."""

    def _faults(self, state: State) -> Iterable[Objection]:
        """The rules that it breaks, given that this is its phase."""
        return ()

    def _require_turn(self, state: State) -> None:
        what = type(self).__name__
        if self._umpire_only and state.viewer is not Viewer.UMPIRE and state.rules.umpire:
            raise impossible("Command", f"{what} is for the umpire to enter.")
        if state.phase not in self.phases:
            proper = listed((phase.caption for phase in self.phases), "or")
            raise impossible("Sequence of play", f"{what} belongs in {proper}, and this is {state.caption}.")

    def describe(self, before: State, after: State) -> str:
        return " ".join(signal.umpire for signal in after.signals[len(before.signals) :])


def too_far(state: State, rule: str, what: str, one: Point, other: Point, key: str) -> Iterator[Objection]:
    """The objection, if they are further. `what` has {} where the distance goes."""
    if not within(state, one, other, key):
        limit = getattr(state.rules, key)
        fact = state.show(dist(one, other), limit).join(what.rsplit("{}", 1))
        message = f"{fact}; the limit is {limit:g} km{state.rules.note(key)}."
        yield Objection(rule, message, shapely.LineString([one, other]))


def called(stands: list[Stand]) -> str:
    """The name of one stand, or of the formation of several."""
    return stands[0].formation if stands[1:] else stands[0].name


def with_losses(state: State, stand: Stand, losses: int) -> State:
    """The state after a stand's losses, which only its owner hears of unless it leaves the table."""
    stand = state.stand(stand.name)
    if not (losses := min(losses, stand.sp)):
        return state
    left = stand.sp - losses
    after = replace(stand, sp=left, lost=stand.lost + losses, fate=stand.fate if left else Fate.DESTROYED)
    state = state.with_stands([after]).told(f"{stand.name} loses {losses} SP, leaving {left}.", stand.side)
    if left:
        return state
    return state.told(lambda name: f"{name(stand)} is destroyed.", None if stand.marker else stand.side)
