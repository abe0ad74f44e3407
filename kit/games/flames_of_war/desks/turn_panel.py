"""Any mission's battle at the desk: what the Play tab says at each step, and the Score and Mission tabs."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.files.disk import file_name
from kit.games.flames_of_war.analysis.odds import luck_report
from kit.games.flames_of_war.battle.mission import Mission, ReserveEdge, Time
from kit.games.flames_of_war.battle.state import Phase, State, Target
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.desks.orders_panel import (
    fill_endings,
    fill_grip,
    fill_moves,
    fill_phase,
    fill_post,
    fill_transports,
    table_line,
)
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.deployment import Ambush, in_ambush
from kit.games.flames_of_war.scenarios.events import event_in_words, events_due
from kit.games.flames_of_war.scenarios.files import LARGEST, mission, mission_bytes, mission_from_bytes, missions
from kit.games.flames_of_war.scenarios.markers import (
    Attempt,
    Enter,
    chance_of,
    credited,
    crew,
    finds_at,
    task_of,
    to_try,
)
from kit.games.flames_of_war.scenarios.scoring import credit, result_of
from kit.games.flames_of_war.turn import reserves
from kit.games.flames_of_war.turn.steps import Concede, EndStep
from kit.play.names import counted
from kit.play.odds import per_cent
from kit.table.table import Side


def fill_turn(form: Form, desk: BattleDesk[Any]) -> None:
    state = desk.game.state
    last = f" of {state.mission.turn_limit}" if state.mission.turn_limit else ""
    form.heading(f"Turn {state.turn}{last}: {state.force(state.side).name}")
    light = ", night" if state.night else "" if state.mission.time is Time.DAYLIGHT else ", daylight"
    form.say(f"{state.phase.capitalize()}{light}. {_fort(state)}{words.standing(state)}", "faint")
    if state.phase is Phase.RESERVES:
        _reserves(form, desk, state)
    elif state.phase is Phase.MOVEMENT:
        _movement(form, desk, state, desk.chosen_teams())
    else:
        for event in events_due(state) if state.phase is Phase.STARTING else ():
            form.say(event_in_words(event), "strong")
        fill_phase(form, desk)


def _fort(state: State) -> str:
    held = f"{state.force(state.holder).name} holds the fort" if state.holder else "The fort is empty"
    return f"{held}; the door is {state.door}. " if state.fort else ""


def _reserves(form: Form, desk: BattleDesk[Any], state: State) -> None:
    if not state.arrivals:
        form.say("Drag the arrivals along their entry area, if you like. Then they move on from there.")
        fill_grip(form, desk)
        if desk.chosen_teams():
            fill_transports(form, desk)
        desk.action_button(form, "On to movement", EndStep(), primary=True)
        return
    terms = reserves.terms(state)
    order = " Unarmoured platoons come first and tanks last." if terms.armour_last else ""
    form.say(f"{counted(state.arrivals, 'platoon')} to arrive.{order}")
    waiting = [each.name for each in reserves.in_reserve(state, independent=True)]
    company = tuple(name for name in waiting if form.tick(f"With {name}", True))
    for platoon in reserves.next_up(state):
        desk.action_button(form, f"Call up {platoon.name}", reserves.CallUp(platoon.name, company), primary=True)
    if terms.edge is ReserveEdge.SCATTERED:
        form.say(f"Entry: {table_line(state.rules.die('faces_entry'))}", "faint")


def _attempts(form: Form, desk: BattleDesk[Any], state: State) -> bool:
    """A button for each platoon that can try each marker; whether there is any."""
    crews: dict[tuple[Target, str | None], list[Stand]] = {}
    for target in to_try(state, state.side):
        for stand in crew(state, target):
            crews.setdefault((target, credited(state, stand)), []).append(stand)
    for (target, platoon), teams in crews.items():
        label = f"{task_of(state, target).word.capitalize()} {target.name}"
        label += f" with {platoon}" if sum(each == target for each, _ in crews) > 1 else ""
        finds = finds_at(state.rules, state.mission.marker(target.marker), target.kind)
        table = table_line(finds) if finds.outcomes[1:] else ""
        chance = per_cent(chance_of(state, target, teams))
        desk.action_button(form, f"{label}, {chance}", Attempt(target.name, platoon), primary=True, tip=table)
        if table and len(crews) == 1:
            form.say(f"Then {table}", "faint")
    return bool(crews)


def _movement(form: Form, desk: BattleDesk[Any], state: State, teams: list[Stand]) -> None:
    ready = _attempts(form, desk, state)
    for platoon in in_ambush(state):
        desk.action_button(form, f"Spring {platoon} from ambush", Ambush(platoon))
    if teams and (teams[0].side is state.side or state.fort):
        fill_post(form, desk, teams)
    if teams and teams[0].side is state.side:
        _orders(form, desk, state, teams)
    else:
        form.say(_what_a_drag_does(state))
    fill_endings(
        form, desk, primary=not ready, stepwise=not state.way_out(Side.ATTACKER) and bool(state.on_table(state.side))
    )


def _what_a_drag_does(state: State) -> str:
    if not state.on_table(state.side):
        return f"The {state.side} has nothing on the table yet."
    if left := to_try(state, state.side):
        what, verb = "hazard" if left[0].name in state.hazards else "marker", task_of(state, left[0]).word
        return f"Drag a platoon to move it. Drop it on a {what} to pull up at the edge, and {verb} it next turn."
    if edge := state.way_out(state.side):
        return f"Drag a platoon to move it, and off the {edge} edge to escape."
    walls = " From outside, a drop on a wall or the door pulls up at its foot." if state.fort else ""
    return f"Drag a platoon to move it.{walls}"


def _orders(form: Form, desk: BattleDesk[Any], state: State, teams: list[Stand]) -> None:
    if state.command(teams[0].platoon).area:
        form.say("Drag them where you want them, in the green area.", "faint")
        return
    fill_moves(form, desk, teams)
    for name in state.uncharted if state.rules.enter_uncharted else ():
        if not desk.game.objections(Enter(name, desk.selected)):
            desk.action_button(form, f"Drive into {name} uncharted", Enter(name, desk.selected))


def fill_score(form: Form, desk: Desk[Any]) -> None:
    game, state = desk.game, desk.game.state
    if state.over:
        form.heading(words.standing(state))
        form.say(f"{_fort(state)}Print has the battle report, and File a new game.", "faint")
    else:
        form.say(words.standing(state), "strong")
    rows = [
        (f"{c.hazard}\n{c.found}", f"{c.charted_by}\n{c.status}" if c.charted_by else c.status, c.worth or "")
        for c in map(partial(credit, state), state.targets)
    ]
    if rows:
        form.table(rows, ["Marker", "Now", "Worth"])
    form.table(((each.name, _fates(state, each.name)) for each in state.commands), ["Platoon", "Teams"])
    now = result_of(state, hoped=not state.over)
    results = zip(state.mission.results, words.result_rows(state.mission), strict=True)
    form.table(
        ((f"{'▶ ' if row is now else ''}{name}\n{when}", who) for row, (name, when, who) in results),
        ["Result", "Winner"],
    )
    if lines := luck_report(game.steps[: game.position], state):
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
    for side in form.in_rows(Side if state.turn and not state.over else (), 2):
        desk.action_button(form, f"The {side} concedes", Concede(side))


def _fates(state: State, platoon: str) -> str:
    fates = Counter(stand.fate for stand in state.roll_call(platoon))
    return ", ".join(f"{count} {fate}" for fate, count in fates.items())


def fill_briefing(form: Form, state: State) -> None:
    side = form.toggles("briefing", Side)
    form.heading(state.mission.name)
    for sentence in (*words.aim(state, side), *words.deployment(state, side), *words.special_rules(state)):
        form.say(sentence)
    fill_own_rules(form, state.mission)
    form.say(state.mission.source, "faint")
    offer_mission(form, "Download this mission", state.mission)


def fill_own_rules(form: Form, written: Mission) -> None:
    if changed := words.house_rule_rows(written):
        form.table(changed, ["House rule", "Here", "Original"])


def offer_mission(form: Form, label: str, written: Mission) -> None:
    form.download(label, lambda: (f"{file_name(written.name)}.toml", mission_bytes(written)))


def ask_for_mission(form: Form, label: str, take: Callable[[Mission], object]) -> None:
    form.upload(label, lambda content, name: take(mission_from_bytes(content, name)), ".toml", LARGEST)


def own_missions() -> dict[str, Mission]:
    """The kit's own, by their titles."""
    return {each.name: each for each in map(mission, missions())}
