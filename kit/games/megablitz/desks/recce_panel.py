"""Announcing recce and counter-recce, with the odds."""

from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.megablitz import recce
from kit.games.megablitz.recce import Recce
from kit.play.names import listed
from kit.play.odds import per_cent

if TYPE_CHECKING:
    from kit.games.megablitz.desks.battle_desk import BattleDesk

COLUMNS = ("", "Type", "Order", "±1", "ID", "SP", "Loss")
COUNTERS = {"unopposed": None} | {f"against counter-recce at {value:+}": value for value in range(2, -4, -1)}


def fill_recce(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    if not (scouts := [each.name for each in recce.scouts(state)]):
        form.say(f"No recce stand has an enemy within {state.rules.recce_range:g} km{state.rules.note('recce_range')}.")
        if state.rules.recce_bluff:
            form.say("The step waits so as not to betray that. Recce bluff, in Rules, turns this off.", "faint")
        return
    scout = form.choice("Recce", scouts)
    target = desk.choose_stand(form, "Target", [each.name for each in recce.in_view(state, state.stand(scout))])
    attempt = Recce(scout, target, aggressiveness=0).attempt(state)
    modifiers = recce.modifiers(state, attempt, state.attempts)
    form.say("Announce it, with this aggressiveness:", "faint")
    with form.row():
        for level in recce.levels(state):
            desk.action_button(form, f"+{level}", Recce(scout, target, aggressiveness=level))
    counter = None if state.stand(scout).flies else COUNTERS[form.choice("Odds", COUNTERS)]
    odds = {level: recce.chances(sum(modifiers.values()) + level, counter) for level in recce.levels(state)}
    form.table(([f"+{level}", *(per_cent(p) for p in row.values())] for level, row in odds.items()), COLUMNS)
    form.say(f"Modifiers: {listed(f'{value:+} {cause}' for cause, value in modifiers.items()) or 'none'}.", "faint")


def fill_counter_recce(form: Form, desk: "BattleDesk") -> None:
    state = desk.known
    legal = recce.counters(state)
    form.say("A counter-recce's die comes off the scout's score." if legal else "No more counter-recce is possible.")
    for offer in legal:
        modifier = recce.counter_modifier(state, state.stand(offer.stand))
        desk.action_button(form, f"{offer.stand} counters {offer.scout}, at {modifier:+}", offer)
