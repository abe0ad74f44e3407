"""Any mission's set-up at the desk: what the Play tab says at each step, and what a gesture means there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.terrain import piece_and_part, piece_key
from kit.games.flames_of_war.battle.mission import Budget, Region, Stage, TimeOfDay
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.desks import fort_panel
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.desks.orders_panel import (
    fill_forces,
    fill_grip,
    fill_post,
    fill_ratings,
    fill_transports,
    table_line,
)
from kit.games.flames_of_war.drawing.scenes import EDGE_KEY, SQUARE_KEY
from kit.games.flames_of_war.forces.teams import Force, ForceType
from kit.games.flames_of_war.rules.hazards import Finding, Hazard, findings_of
from kit.games.flames_of_war.scenarios import words
from kit.games.flames_of_war.scenarios.deployment import (
    Assign,
    Garrison,
    RandomDeployment,
    Start,
    at_random,
    reserves_owed,
    start_of,
    usual_reserves,
)
from kit.games.flames_of_war.scenarios.forces import DeclarePoints, Muster, RollOff, may_muster, must_roll_off
from kit.games.flames_of_war.scenarios.fort_sites import area_names
from kit.games.flames_of_war.scenarios.hazards import (
    Define,
    PlaceHazard,
    PlaceTerrain,
    Remove,
    Shift,
    hazards_wanted,
    placer,
    spare_hazards,
)
from kit.games.flames_of_war.scenarios.objectives import (
    CLEARANCE,
    PlaceObjective,
    RemoveObjective,
    objective_objections,
    sort_to_place,
)
from kit.games.flames_of_war.terrain.stock import STOCK, stock_piece
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.steps import EndStep
from kit.play.actions import AmendRules
from kit.play.names import in_letters, listed
from kit.table.geometry.shapes import carried
from kit.table.table import OBJECTIVE, Edge, Side

SIZES = {"small": 0.7, "usual": 1.0, "large": 1.3}
TIMES = {
    TimeOfDay.DAYLIGHT: "Light all game.",
    TimeOfDay.DAWN: "Dark until morning breaks, from turn 3.",
    TimeOfDay.DUSK: "Light until night falls, from turn 3.",
    TimeOfDay.DARKNESS: "Dark all game.",
}


def fill_set_up(form: Form, desk: BattleDesk[Any]) -> None:
    state = desk.game.state

    def do_for_me(*stages: Stage) -> None:
        desk.do_while(lambda: desk.game.state.at(*stages), desk.game.suggestion)

    with form.row():
        form.button("Do this step for me", partial(do_for_me, state.stage))
        form.button("Set up all for me", partial(do_for_me, *Stage), tip="Straight to turn 1, choosing at random")
    form.heading(f"Set-up {state.stages.index(state.stage) + 1} of {len(state.stages)}: {state.stage}")
    for sentence in words.unused_on_table(state) if state.stage is state.stages[0] else ():
        form.say(sentence, "faint")
    STEPS[state.stage](form, desk, state)


def _raid(form: Form, desk: BattleDesk[Any], state: State) -> None:
    form.say("A raiding force attacks and a garrison defends. Two of a kind roll off.")
    _player(form, desk, 1)
    _player(form, desk, 2)
    label = "Roll off, at even odds" if must_roll_off(state) else "Decide who attacks"
    desk.action_button(form, label, RollOff(), primary=True)


def _player(form: Form, desk: BattleDesk[Any], player: Literal[1, 2]) -> None:
    force = desk.game.state.forces[player - 1]

    def muster(new: Force) -> object:
        return desk.do(Muster(player, new))

    form.entry(f"Player {player}", force.name, lambda name: muster(replace(force, name=name)))
    form.toggles("type", ForceType, force.type, lambda kind: muster(replace(force, type=kind)))
    desk.editor.fill_upload(form, force, muster)


def _points(form: Form, desk: BattleDesk[Any], state: State) -> None:
    raiders = state.force(Side.ATTACKER)
    budget = state.mission.points or Budget(raiders.points)
    form.say(
        f"{raiders.name} may take up to {budget.most} points, but the defender gets {budget.defender:g} times as many."
    )
    points = form.number("Points", min(raiders.points or budget.most, budget.most), step=10)
    form.button("Declare these points", lambda: desk.do(DeclarePoints(points)), primary=True)


def _forces(form: Form, desk: BattleDesk[Any], state: State) -> None:
    for paragraph in state.mission.briefing.splitlines() if state.stage is state.stages[0] else ():
        form.say(paragraph)
    desk.action_button(form, "Both forces are ready", EndStep(), primary=True)
    fill_forces(form, desk)


def _hazards(form: Form, desk: BattleDesk[Any], state: State) -> None:
    down, wanted = len(state.hazards), hazards_wanted(state)
    if wanted:
        form.say(
            f"The {placer(state)} places hazard {down + 1} of {down + wanted}. Choose one, and click in the green area."
        )
    else:
        form.say(f"All {in_letters(down)} hazards are down. Drag any piece, gap or building to adjust it.")
        desk.action_button(form, "The table is ready", EndStep(), primary=True)
        form.tick("Add more terrain with a click", desk.adding, partial(setattr, desk, "adding"))
    if _placing(desk):
        kinds = list(Hazard) if wanted else list(STOCK)
        desk.kind = form.choice("Kind", kinds, desk.kind, partial(setattr, desk, "kind"))
        desk.scale = SIZES[form.toggles("size", SIZES, "usual")]
    if piece := chosen_piece(desk):
        _chosen_piece(form, desk, state, piece)
    if down:
        form.button("Take the hazards off", lambda: all(desk.do(Remove(name)) for name in state.hazards))


def _chosen_piece(form: Form, desk: BattleDesk[Any], state: State, piece: str) -> None:
    if piece in spare_hazards(state):
        finding = state.finding(piece)
        options = [*([] if finding else ["not yet defined"]), *findings_of(state.table[piece].kind)]
        form.say(
            f"{piece} is a spare hazard and scores nothing. Choose what it is, or leave it to a roll.",
            "faint",
        )
        form.choice("Result", options, finding, lambda choice: desk.do(Define(piece, Finding(choice))))
    desk.action_button(form, f"Take {piece} off", Remove(piece))


def _edge(form: Form, desk: BattleDesk[Any], state: State) -> None:
    form.say(f"Which short edge will the {state.mission.troops(Side.ATTACKER)} leave by?")
    with form.row():
        for edge in state.table.short_edges:
            desk.action_button(form, edge.capitalize(), ChooseEdge(edge), primary=True)


def _objectives(form: Form, desk: BattleDesk[Any], state: State) -> None:
    if state.mission.fort:
        clearance = state.show(CLEARANCE * state.inch)
        form.say(f"Click to place an objective. One may go in the fort; the rest go more than {clearance} from it.")
    else:
        bounded = any(each.area != Region() for each in state.mission.markers if not each.hazards)
        drag = "Drag any marker within its green area." if bounded else "Drag any marker that you want elsewhere."
        form.say("Click to put down a marker, or drag one." if sort_to_place(state) else drag)
    for objection in objective_objections(state):
        form.say(f"{objection.message} Drag it clear.", "strong")
    if (name := objective(state, desk.selected)) and any(each.by_hand for each in state.mission.markers):
        desk.action_button(form, f"Take {name} off", RemoveObjective(name))
    next_step = (*state.stages, "the battle")[state.stages.index(state.stage) + 1]
    desk.action_button(
        form, f"On to {next_step}", EndStep(), primary=True, tip="Any that are wanted are put down for you"
    )
    for marker in (each for each in state.mission.markers if not each.hazards):
        form.say(words.marker_rule(state, marker), "faint")
    if state.mission.fort and (not area_names(state.table, Side.ATTACKER) or state.site is None):
        fort_panel.fill_attackers_area(form, desk, state)
    if may_muster(state):
        form.say("This is the last moment to change the troops, in the Forces tab.", "faint")


def _deployment(form: Form, desk: BattleDesk[Any], state: State) -> None:
    mission = state.mission
    if state.fort and mission.defender.all_in_reserve and not state.on_table(Side.DEFENDER):
        _garrison(form, desk, state)
    if at_random(state):
        _quarters(form, desk, state)
        return
    alone = mission.defender.all_in_reserve
    if mission.fort:
        form.say("Choose a level, then drag teams onto a wall, a tower or the floor. Click the map and scroll to zoom.")
    else:
        form.say("Drag each platoon where you want it in its area. Keep Independent teams near a platoon.")
    fill_grip(form, desk)
    ready = f"The {mission.troops(Side.ATTACKER)} are ready" if alone else "Both sides are ready"
    desk.action_button(form, _onward(state, ready), EndStep(), primary=True)
    if teams := desk.chosen_teams():
        fill_post(form, desk, teams)
        fill_transports(form, desk)
    if teams and mission.fort and teams[0].side is Side.DEFENDER:
        fort_panel.fill_room(form, state, teams[0].team)
    else:
        fill_held_back(form, state, desk.do)


def fill_held_back(form: Form, state: State, do: Callable[[Assign], object]) -> None:
    """Where each platoon starts, for a side that has a choice."""

    def assign(platoon: str, start: Start) -> object:
        return do(Assign(platoon, start))

    for side in Side:
        orders, force = state.mission.orders(side), state.force(side)
        owed = reserves_owed(orders, force)
        options = {Start.TABLE: True, Start.RESERVE: orders.reserves, Start.AMBUSH: orders.ambush}
        if orders.all_in_reserve or not (usual_reserves(orders, force) or orders.ambush):
            continue
        needs = {f"{owed} in reserve": owed, f"up to {orders.ambush} in ambush": orders.ambush}
        form.say(
            f"{force.name}: {listed(need for need in needs if needs[need]) or 'where each platoon starts'}", "strong"
        )
        for name in (each.name for each in force.platoons if not each.independent):
            form.choice(
                name,
                filter(options.get, options),
                start_of(state, name),
                partial(assign, name),
            )


def _garrison(form: Form, desk: BattleDesk[Any], state: State) -> None:
    label, allowed = "House rule: a platoon starts in the fort", state.rules.fort_garrison
    form.tick(label, allowed, lambda ticked: desk.do(AmendRules({"fort_garrison": ticked})))
    for garrison in (Garrison(platoon.name) for platoon in state.force(Side.DEFENDER).platoons):
        if not desk.game.objections(garrison):
            desk.action_button(form, f"Start {garrison.platoon} in the fort", garrison)


def _quarters(form: Form, desk: BattleDesk[Any], state: State) -> None:
    troops = listed(state.mission.troops(side) for side in at_random(state))
    form.say(f"A die picks a table quarter for each platoon of the {troops}; on 5 or 6 its owner chooses.")
    desk.action_button(form, "Roll for quarters", RandomDeployment(), primary=True)
    form.say(table_line(state.rules.die("faces_deployment")).capitalize(), "faint")
    if state.fort and form.tick("Some troops are fort specialists"):
        platoons = {each.name: each.platoon for each in state.commands}
        fill_ratings(form, state, platoons[form.choice("Platoon", platoons)], desk.do)


def _time(form: Form, desk: BattleDesk[Any], state: State) -> None:
    rules = state.rules
    time = form.toggles("time", TimeOfDay)
    form.say(TIMES[time])
    night = f"every team is Concealed, and no move is over {state.show(rules.night_move * state.inch)}"
    form.say(f"In the dark {night}{rules.note('night_move')}.", "faint")
    desk.action_button(form, _onward(state, "Choose this time"), ChooseTime(time), primary=True)


def _onward(state: State, usual: str) -> str:
    """The words on the button that ends a step."""
    return f"Begin the {state.mission.called}" if state.stage is state.stages[-1] else usual


STEPS: dict[Stage, Callable[[Form, BattleDesk[Any], State], None]] = {
    Stage.RAID: _raid,
    Stage.POINTS: _points,
    Stage.FORCES: _forces,
    Stage.HAZARDS: _hazards,
    Stage.SITE: fort_panel.fill_site,
    Stage.FACING: fort_panel.fill_facing,
    Stage.OBJECTIVES: _objectives,
    Stage.EDGE: _edge,
    Stage.DEPLOYMENT: _deployment,
    Stage.TIME: _time,
}


def chosen_piece(desk: BattleDesk[Any]) -> str:
    """The selected piece, or the one whose gap or building is selected."""
    name = piece_and_part(desk.selected)[0]
    return name if name in desk.game.table else ""


def objective(state: State, key: str) -> str:
    """The name of the objective that a key stands for, if it does."""
    name = piece_and_part(key)[0]
    return name if name in state.table and state.table[name].kind == OBJECTIVE else ""


def _placing(desk: BattleDesk[Any]) -> bool:
    """Whether a click on the table places a piece."""
    return bool(desk.game.state.at(Stage.HAZARDS) and (desk.adding or hazards_wanted(desk.game.state)))


def clicked(desk: BattleDesk[Any], click: Gesture) -> None:
    """What a click on the map does, besides selecting."""
    state = desk.game.state
    if state.at(Stage.EDGE) and click.key.startswith(EDGE_KEY):
        desk.selected = ""
        desk.do(ChooseEdge(Edge(click.key.removeprefix(EDGE_KEY))))
    elif click.at is None:
        return
    elif state.at(Stage.SITE) and click.key != SQUARE_KEY:
        fort_panel.mark_out(desk, click.at)
    elif state.at(Stage.OBJECTIVES) and sort_to_place(state) and not objective(state, click.key):
        desk.selected = ""
        desk.do(PlaceObjective(click.at))
    elif _placing(desk) and not click.key:
        piece = stock_piece(state.table, desk.kind, click.at, scale=desk.scale)
        if desk.do((PlaceHazard if hazards_wanted(state) else PlaceTerrain)(piece)):
            desk.selected, desk.adding = piece_key(piece.name), False


def dropped(desk: BattleDesk[Any], drop: Gesture) -> None:
    """Something other than troops has been dragged."""
    state, (piece, part) = desk.game.state, piece_and_part(drop.key)
    if drop.key == SQUARE_KEY:
        fort_panel.square_dropped(desk, drop)
    elif objective(state, drop.key) and not state.at(Stage.HAZARDS):
        desk.do(PlaceObjective(carried(state.table[piece].centre, drop.by), name=piece))
    else:
        desk.do(Shift(piece, drop.by, turn=drop.turn or 0, part=part))


def deleted(desk: BattleDesk[Any], key: str) -> None:
    state = desk.game.state
    if state.at(Stage.HAZARDS) and chosen_piece(desk):
        desk.do(Remove(chosen_piece(desk)))
    elif name := objective(state, key):
        desk.do(RemoveObjective(name))
