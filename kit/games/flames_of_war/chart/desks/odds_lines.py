"""The odds of a roll, in a line of small print beside the button that makes it."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.chart.plans.chances import at_best, roll_odds
from kit.games.flames_of_war.chart.raid import Raid
from kit.games.flames_of_war.chart.state import State
from kit.games.flames_of_war.movement import bog_die, bogs
from kit.games.flames_of_war.ratings import Going
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.troops import Stand
from kit.play.actions import Action
from kit.play.dice import D6, Die, Roll
from kit.play.names import counted
from kit.play.objections import Illegal


def per_cent(chance: Fraction | float) -> str:
    """Never 0% or 100% unless it is so."""
    return f"{min(max(float(chance), 0.01), 0.99) if 0 < chance < 1 else float(chance):.0%}"


def fill_odds(form: Form, raid: Raid, action: Action[Any]) -> None:
    """Each roll that a legal action is about to make."""
    if not raid.objections(action):
        rolls = at_best(raid.state, action)[1]
        for line in dict.fromkeys(_roll_line(roll) for roll in rolls if roll.die != D6):
            form.say(line, "faint")


def _roll_line(roll: Roll[Any]) -> str:
    if not roll.die.is_test:
        return f"{roll.purpose[0].upper()}{roll.purpose[1:]}: {table_line(roll.die)}"
    dice = f" on any of {counted(roll.count, 'die', 'dice')}" * (roll.count > 1)
    return f"{roll.actor}, {roll.purpose}: {roll.die.legend}{dice}, {per_cent(roll_odds(roll)['pass'])}."


def table_line(die: Die[Any]) -> str:
    rows = defaultdict(list)
    for outcome, chance in roll_odds(Roll("", "", die)).items():
        rows[chance].append(outcome)
    spans = (f"{', '.join(names)}: {per_cent(chance)}{' each' * (len(names) > 1)}" for chance, names in rows.items())
    return f"{'; '.join(spans)}{die.note}."


def risks_line(state: State, stand: Stand) -> str:
    """What a drag may roll for."""
    risks = {
        f"bog in {going}": bog_die(state, stand, going) for going in Going if going.is_rough and bogs(state, stand)
    }
    if any(zone.mines for zone in state.ground.zones):
        risks["hit a mine"] = state.rules.test("skill_test", state.platoon_of(stand).skill)
    chances = [f"{risk} {per_cent(1 - roll_odds(Roll('', '', die))['pass'])}" for risk, die in risks.items()]
    return f"Chance to {', '.join(chances)}." if chances else ""


def fire_line(shot: Shoot, state: Battle) -> str:
    try:
        odds = shot.odds(state)
    except Illegal as too_many:
        return too_many.objections[0].message
    kill = per_cent(odds.destroyed.chance(bool))
    return f"{float(odds.hits.mean()):.1f} hits on average; {kill} to destroy a team, {per_cent(odds.pinned)} to pin."
