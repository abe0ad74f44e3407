"""Air Checks."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from fractions import Fraction
from functools import partial
from typing import Annotated

from pydantic import Field

from kit.games.memoir.board import unit_at
from kit.games.memoir.day import PLANES_STAY
from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.pieces import Unit, threatens
from kit.games.memoir.state import State, medal_won
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.hexes import Hex, neighbours

MOST_TERRAIN = 6


def is_downed(count: int, rules: HouseRules, dice: Dice, actor: str = "a plane") -> bool:
    return dice.tally("Air Check", actor, rules.die("faces", symbols=True), count)[rules.air_check_downs] > 0


def survival(count: int, rules: HouseRules) -> Fraction:
    """The chance of coming through an Air Check of so many dice."""
    return Odds.of(partial(is_downed, 1, rules)).get(False, Fraction(0)) ** count


@checked
class AirCheck(Action[State]):
    """Roll against the plane in a hex, or against one that is only on the players' own board.

    The player gives its hex's `terrain` value. Adjacent `enemies` are counted on the board unless they are given.
    """

    at: Hex | None = None
    _: KW_ONLY
    terrain: Annotated[int, Field(ge=0, le=MOST_TERRAIN)] = 0
    enemies: Annotated[int, Field(ge=0, le=6)] | None = None

    def _plane(self, state: State) -> Unit | None:
        unit = unit_at(state.board, self.at) if self.at else None
        if unit and not unit.flies:
            raise impossible("Air Check", f"The {unit} at {unit.at} is not a plane.")
        return unit

    def resolved(self, state: State) -> "AirCheck":
        plane, units = self._plane(state), state.board.units
        near = [units[at] for at in neighbours(plane.at) if at in units] if plane else []
        enemies = sum(plane is not None and threatens(unit, plane, state.rules.air_check_planes) for unit in near)
        return replace(self, enemies=enemies if self.enemies is None else self.enemies)

    def objections(self, state: State) -> Iterator[Objection]:
        if not state.light.planes_stay:
            message = f"Visibility is {state.light.visibility}; no plane may stay below {PLANES_STAY}."
            yield Objection("Air rules", message)

    def apply(self, state: State, dice: Dice) -> State:
        plane = self._plane(state)
        if not is_downed(air_dice(self, state).total(), state.rules, dice, f"the {plane or 'plane'}"):
            return state
        state = replace(state, downed=state.downed + 1)
        return state.without(plane, state.rules.medal_for_downing) if plane else state

    def describe(self, before: State, after: State) -> str:
        dice = counted(air_dice(self, before).total(), "die", "dice")
        fate = "is downed" if after.downed > before.downed else "flies on"
        note = before.rules.note("air_check_downs", "air_check_dice")
        return f"Air Check of {dice}{note}: the {self._plane(before) or 'plane'} {fate}.{medal_won(before, after)}"


def air_dice(check: AirCheck, state: State) -> Counter[str]:
    """A check's dice, by what they are for."""
    enemies = (check.resolved(state).enemies or 0) * state.rules.air_check_dice
    return +Counter(terrain=check.terrain, enemies=enemies, darkness=state.light.extra_air_dice)
