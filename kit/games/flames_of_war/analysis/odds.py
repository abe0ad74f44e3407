"""Exact odds, by branching the rules themselves; and after a game, how each side's dice compared with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import accumulate, islice, pairwise
from operator import add
from typing import Any, NamedTuple

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.forces.teams import MOST_PLATOONS, Platoon, Team
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import LIGHT_TURN, USUAL, HouseRules
from kit.games.flames_of_war.rules.ratings import Mobility, Skill, Topic
from kit.games.flames_of_war.scenarios.files import mission
from kit.games.flames_of_war.scenarios.markers import one_attempt
from kit.games.flames_of_war.scenarios.scoring import goals
from kit.games.flames_of_war.turn.light import MOST_ROLLS, light_changed
from kit.games.flames_of_war.turn.reserves import MOST_DICE, arrivals
from kit.play.actions import Action
from kit.play.checked import whole_number
from kit.play.dice import Dice, Roll, T, Throw, at_least
from kit.play.history import Step
from kit.play.objections import impossible
from kit.play.odds import Odds
from kit.table.table import Side

MOST_HAZARDS = 60


def survey_odds(
    kinds: Iterable[str], skill: str = "veteran", teams: int = 3, turns: int = 1, *, rules: HouseRules | None = None
) -> Odds[int]:
    """The odds of the count, 0 to 6, if so many teams try each hazard for so many turns and all escape.

    >>> survey_odds(["wadi", "oasis"], teams=1)[3]
    Fraction(2, 27)
    """
    if isinstance(kinds, str) or not isinstance(kinds, Iterable):
        raise impossible("Hazards", f"Give a list of kinds, such as ['wadi', 'oasis'], not {kinds!r:.40}.")
    hazards = [Hazard(kind) for kind in islice(kinds, MOST_HAZARDS + 1)]
    whole_number(len(hazards), "hazards", 0, MOST_HAZARDS)
    tries = whole_number(teams, "teams", 0, 100) * whole_number(turns, "turns", 0, 100)
    best = goals(mission("chart-the-unknown"), Side.ATTACKER)[-1]
    each = (_one_survey(kind, Skill(skill), rules or USUAL).retried(tries, otherwise=0) for kind in hazards)
    return reduce(add, each, Odds({0: 1})).map(lambda count: min(count, best))


@lru_cache(maxsize=256)
def _one_survey(kind: Hazard, skill: Skill, rules: HouseRules) -> Odds[int | None]:
    crew = Platoon("Crew", (Team("Team", Mobility.JEEP),), skill=skill)
    return one_attempt(rules, mission("chart-the-unknown").markers[0], kind, crew)


def light_odds(last_turn: int = 6) -> Odds[str]:
    """The odds of the turn in which dawn or dusk comes, such as "turn 4, attacker", up to "later"."""
    rolls = 2 * (whole_number(last_turn, "the last turn", LIGHT_TURN, MOST_ROLLS // 2) - LIGHT_TURN) + 1
    so_far = [light_changed(count) for count in range(rolls + 1)]
    turns = (f"turn {LIGHT_TURN + n // 2}, {Side.DEFENDER if n % 2 else Side.ATTACKER}" for n in range(1, rolls + 1))
    chances = {turn: after - before for turn, (before, after) in zip(turns, pairwise(so_far), strict=True)}
    return Odds(chances | {"later": 1 - so_far[-1]})


def reserve_odds(turn: int, platoons: int = 4, *, rules: HouseRules | None = None) -> Odds[int]:
    """The odds of how many of the defender's platoons have arrived by the end of a turn."""
    whole_number(platoons, "platoons", 0, MOST_PLATOONS)
    arrived: Odds[int] = Odds({0: 1})
    for count in range(1, whole_number(turn, "the turn", 0, MOST_DICE) + 1):
        more = Odds.of(partial(arrivals, rules or USUAL, count, "the defender"))
        arrived = (arrived + more).map(lambda total: min(total, platoons))
    return arrived


class _Sixes(Dice):
    """Dice that always fall well, and note what they were asked."""

    def __init__(self) -> None:
        self.rolls: list[Roll[Any]] = []

    def answer(self, roll: Roll[T]) -> Sequence[T]:
        self.rolls.append(roll)
        return roll.die.outcomes[-1:] * roll.count


def at_best(state: State, action: Action[Any]) -> tuple[State, list[Roll[Any]]]:
    """Where an action leads if every die is a six, and the rolls that it makes on the way."""
    dice = _Sixes()
    return action.resolved(state).apply(state, dice), dice.rolls


def roll_odds(roll: Roll[Any]) -> dict[Any, Fraction]:
    """The odds of one roll: for a test, of at least one pass; for a table, of each row on one die."""
    if roll.die.is_test:
        return {"pass": Odds.of(lambda dice: any(dice.answer(roll))).chance(bool)}
    return dict(Odds.of(lambda dice: dice.roll("", "", roll.die)))


TAIL = Fraction(1, 20)


class Luck(NamedTuple):
    """At least nine times in ten, so many fair dice would pass from `low` to `high` times."""

    side: str
    rolls: str
    dice: int
    passed: int
    expected: float
    low: int
    high: int

    @property
    def verdict(self) -> str:
        return "lucky" if self.passed > self.high else "unlucky" if self.passed < self.low else "ordinary"


def luck_report(steps: Iterable[Step], state: State) -> list[Luck]:
    """A line for each side's tests of each sort, and for them all. The roll for dawn or dusk favours neither."""
    sides = {name: each.side for each in state.commands for name in each.platoon.names}
    sides |= {state.force(side).name: side for side in Side}
    groups: dict[tuple[str, str], list[Throw]] = defaultdict(list)
    for throw in (throw for step in steps for throw in step.throws):
        if throw.score and throw.topic and throw.actor in sides:
            side, heading = sides[throw.actor], throw.topic
            if throw.topic == Topic.FIREPOWER:
                side, heading = side.enemy, Topic.HITTING
            groups[side, str(heading)].append(throw)
            groups[side, "all"].append(throw)
    return [_luck(*key, throws) for key, throws in sorted(groups.items())]


def _passes(score: int, dice: Dice) -> int:
    return int(dice.roll("", "", at_least(score)))


def _luck(side: str, heading: str, throws: list[Throw]) -> Luck:
    dice = [(throw.score or 0, face) for throw in throws for face in throw.faces]
    odds = reduce(add, (Odds.of(partial(_passes, score)) for score, _ in dice))
    so_far = dict(zip(odds, accumulate(odds.values()), strict=True))
    low, high = min(n for n in odds if so_far[n] > TAIL), min(n for n in odds if so_far[n] >= 1 - TAIL)
    passed = sum(face >= score for score, face in dice)
    return Luck(side, heading, len(dice), passed, round(float(odds.mean()), 1), low, high)
