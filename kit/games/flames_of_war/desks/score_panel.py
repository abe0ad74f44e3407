"""A raid's Score tab."""

from collections import Counter

from kit.desk.form import Form
from kit.games.flames_of_war.analysis.luck import luck_report
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.missions.scoring import VICTORY_POINTS, charted, credits, score
from kit.table.table import Side


def fill_score(form: Form, raid: Raid) -> None:
    state = raid.state
    safe, hoped = charted(state), charted(state, if_escaped=True)
    if state.over:
        result = score(safe)
        form.heading(f"{result.result.capitalize()} for {state.force(Side.ATTACKER).name}")
        form.say(f"{safe} charted and brought home. Attacker {result.attacker}, defender {result.defender}.")
        form.say("Print has the battle report, and File a new game.", "faint")
    else:
        form.say(f"If they escaped now: {hoped} charted, {score(hoped)}.", "strong")
        form.say(f"Brought home so far: {safe}.")
    rows = (
        (
            f"{each.hazard}\n{each.found}",
            f"{each.charted_by or '–'}\n{each.status}",
            each.worth if each.charted_by else "",
        )
        for each in credits(state)
    )
    form.table(rows, ["Hazard", "Charted by", "Worth"])
    form.table(((each.name, _fates(state, each.name)) for each in state.commands), ["Platoon", "Teams"])
    victory = (
        (
            f"{'▶ ' if count == max(hoped, 1) else ''}{count if count > 1 else '0 or 1'}",
            row.result,
            f"{row.attacker}–{row.defender}",
        )
        for count, row in VICTORY_POINTS.items()
        if count
    )
    form.table(victory, ["Charted", "Result", "Points"])
    if lines := luck_report(raid.steps[: raid.position], state):
        luck = (
            (
                f"{each.side}, {each.rolls}",
                f"{each.passed} of {each.dice}\n{each.verdict}",
                f"{each.expected}\n{each.low} to {each.high}",
            )
            for each in lines
        )
        form.table(luck, ["Luck", "Passed", "Expected"])
        form.say("Fair dice fall in the range at least nine times in ten, so expect the odd line outside it.", "faint")


def _fates(state: State, platoon: str) -> str:
    fates = Counter(stand.fate for stand in state.members(platoon, None))
    return ", ".join(f"{count} {fate}" for fate, count in fates.items())
