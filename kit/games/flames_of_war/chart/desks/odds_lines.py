"""The odds of a roll, in a line of small print beside the button that makes it."""

from collections import defaultdict
from typing import Any

from kit.desk.form import Form
from kit.games.flames_of_war.chart.plans.chances import at_best, roll_odds
from kit.games.flames_of_war.chart.raid import Raid
from kit.play.actions import Action
from kit.play.dice import D6, Die, Roll
from kit.play.names import counted
from kit.play.odds import per_cent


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
