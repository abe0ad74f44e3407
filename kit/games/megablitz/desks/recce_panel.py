"""Announcing recce and counter-recce, with the odds."""

from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz import recce
from kit.games.megablitz.ratings import Role
from kit.games.megablitz.recce import CounterRecce, Recce
from kit.play.names import listed

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

COLUMNS = ("", "Type", "Order", "±1", "ID", "SP", "Loss")
COUNTERS = {"unopposed": None} | {f"against counter-recce at {value:+}": value for value in range(2, -4, -1)}


def fill_recce(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    able = (each for each in state.stands if each.fighting and (each.role is Role.RECCE or each.flies))
    scouts = {each.name: targets for each in able if (targets := recce.in_view(state, each))}
    if not scouts:
        form.say(f"No recce stand has an enemy within {state.rules.recce_range:g} km{state.rules.note('recce_range')}.")
        form.say("This step waits whenever enemies are near, so as not to betray which stands are recce.", "faint")
        return
    scout = form.choice("Recce", scouts)
    target = form.choice(
        "Target", [each.name for each in scouts[scout]], desk.selected, partial(setattr, desk, "selected")
    )
    attempt = Recce(scout, target, aggressiveness=0).attempt(state)
    modifiers = recce.modifiers(state, attempt, state.attempts)
    form.say("Announce it, with this aggressiveness:", "faint")
    with form.row():
        for level in recce.levels(state):
            desk.action_button(form, f"+{level}", Recce(scout, target, level))
    counter = None if state.stand(scout).flies else COUNTERS[form.choice("Odds", COUNTERS)]
    odds = {level: recce.chances(sum(modifiers.values()) + level, counter) for level in recce.levels(state)}
    form.table(([f"+{level}", *(f"{float(p):.0%}" for p in row.values())] for level, row in odds.items()), COLUMNS)
    form.say(f"Modifiers: {listed(f'{value:+} {cause}' for cause, value in modifiers.items()) or 'none'}.", "faint")


def fill_counter_recce(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    scouts = dict.fromkeys(state.stand(attempt.scout).name for attempt in recce.announced(state))
    offers = [
        CounterRecce(each.name, scout) for each in state.on_table() if each.role is Role.RECCE for scout in scouts
    ]
    legal = [offer for offer in offers if not desk.view.objections(offer)]
    form.say("A counter-recce's die comes off the scout's score." if legal else "No more counter-recce is possible.")
    for offer in legal:
        modifier = recce.counter_modifier(state, state.stand(offer.stand))
        desk.action_button(form, f"{offer.stand} counters {offer.scout}, at {modifier:+}", offer)
