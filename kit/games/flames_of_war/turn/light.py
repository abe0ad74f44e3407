"""Dawn and dusk."""

from fractions import Fraction
from functools import partial
from math import prod

from kit.games.flames_of_war.battle.mission import TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.house_rules import LIGHT_DIE, LIGHT_TURN
from kit.play.checked import whole_number
from kit.play.dice import Dice
from kit.play.odds import Odds
from kit.table.table import Side

MOST_ROLLS = 100


def light_dice(state: State) -> int:
    """The dice due at the start of this turn: one more for each side's turn, until the light changes."""
    if state.time_of_day is not (TimeOfDay.DAWN if state.night else TimeOfDay.DUSK):
        return 0
    first = state.mission.first_turn
    return max(0, 2 * (state.turn - LIGHT_TURN) + (state.side is not first) + (first is Side.DEFENDER))


def light_changes(count: int, dice: Dice, actor: str = "the players", time: str = "the light") -> bool:
    return count > 0 and dice.tally(f"roll for {time}", actor, LIGHT_DIE, count)[True] > 0


def light_changed(rolls: int) -> Fraction:
    """The chance that dawn or dusk has come within so many rolls, the first in the defender's third turn.

    >>> light_changed(2)
    Fraction(19, 27)
    """
    counts = range(1, whole_number(rolls, "rolls", 0, MOST_ROLLS) + 1)
    return 1 - prod((Odds.of(partial(light_changes, count))[False] for count in counts), start=Fraction(1))
