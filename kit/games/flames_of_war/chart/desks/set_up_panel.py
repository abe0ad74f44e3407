"""The Play tab during the set-up."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.flames_of_war.chart import placing, planning
from kit.games.flames_of_war.chart.areas import short_edges
from kit.games.flames_of_war.chart.deploying import ChooseEdge, Garrison, RandomDeployment
from kit.games.flames_of_war.chart.desks.forces_panel import fill_forces, fill_types
from kit.games.flames_of_war.chart.desks.odds_lines import table_line
from kit.games.flames_of_war.chart.state import Stage, State, TimeOfDay
from kit.games.flames_of_war.chart.turns import ChooseTime, EndStep
from kit.games.flames_of_war.desks.orders_panel import fill_grip, fill_post
from kit.games.flames_of_war.desks.platoon_editor import fill_ratings
from kit.games.flames_of_war.hazards import Finding, Hazard, findings_of
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.stock import STOCK
from kit.play.actions import AmendRules

if TYPE_CHECKING:
    from kit.games.flames_of_war.chart.desks.raid_desk import RaidDesk

SIZES = {"small": 0.7, "usual": 1.0, "large": 1.3}
TIMES = {
    TimeOfDay.DAYLIGHT: "Light all game.",
    TimeOfDay.DAWN: "Dark until morning breaks, from turn 3.",
    TimeOfDay.DUSK: "Light until night falls, from turn 3.",
    TimeOfDay.DARKNESS: "Dark all game.",
}


def fill_set_up(form: Form, desk: "RaidDesk") -> None:
    state = desk.game.state

    def do_for_me(*stages: Stage) -> None:
        while desk.game.state.at(*stages) and desk.do(desk.game.suggestion()):
            pass

    with form.row():
        form.button("Do this step for me", partial(do_for_me, state.stage))
        form.button("Set up all for me", partial(do_for_me, *Stage), tip="Straight to turn 1, choosing at random")
    form.heading(f"Set-up {list(Stage).index(state.stage) + 1} of {len(Stage)}: {state.stage}")
    STEPS[state.stage](form, desk, state)


def _raid(form: Form, desk: "RaidDesk", state: State) -> None:
    form.say("A raiding force attacks and a garrison defends. Two of a kind roll off.")
    fill_types(form, state, desk.do)
    label = "Roll off, at even odds" if planning.must_roll_off(state) else "Decide who attacks"
    desk.action_button(form, label, planning.RollOff(), primary=True)


def _points(form: Form, desk: "RaidDesk", state: State) -> None:
    raiders = state.force(Side.ATTACKER)
    form.say(f"{raiders.name} may take up to {planning.MOST_POINTS} points, but the defender gets twice as many.")
    points = form.number("Points", min(raiders.points, planning.MOST_POINTS) or 500, step=10)
    form.button("Declare these points", lambda: desk.do(planning.DeclarePoints(points)), primary=True)


def _forces(form: Form, desk: "RaidDesk", state: State) -> None:
    desk.action_button(form, "Both forces are ready", EndStep(), primary=True)
    fill_forces(form, state, desk.do)


def _hazards(form: Form, desk: "RaidDesk", state: State) -> None:
    down = len(state.hazards)
    if down < placing.MISSION_HAZARDS:
        form.say(
            f"The {placing.placer(state)} places hazard {down + 1} of 6. Choose one, then click in the green area."
        )
    else:
        form.say("All six hazards are down. Drag any piece, gap or building to adjust it.")
        desk.action_button(form, "The table is ready", EndStep(), primary=True)
        form.tick("Add more terrain with a click", desk.adding, partial(setattr, desk, "adding"))
    if desk.placing:
        kinds = list(Hazard) if down < placing.MISSION_HAZARDS else list(STOCK)
        desk.kind = form.choice("Kind", kinds, desk.kind, partial(setattr, desk, "kind"))
        desk.scale = SIZES[form.toggles("size", SIZES, "usual")]
    if piece := desk.chosen_piece():
        _chosen_piece(form, desk, state, piece)
    if down:
        form.button("Take the hazards off", lambda: all(desk.do(placing.Remove(name)) for name in state.hazards))


def _chosen_piece(form: Form, desk: "RaidDesk", state: State, piece: str) -> None:
    if piece in placing.spare_hazards(state):
        finding = state.finding(piece)
        options = [*["not yet defined"] * (not finding), *findings_of(state.table[piece].kind)]
        form.say(
            f"{piece} is a spare hazard and scores nothing. Choose what it is, or leave it to a roll.",
            "faint",
        )
        form.choice("Result", options, finding, lambda choice: desk.do(placing.Define(piece, Finding(choice))))
    desk.action_button(form, f"Take {piece} off", placing.Remove(piece))


def _edge(form: Form, desk: "RaidDesk", state: State) -> None:
    form.say("Only platoons that get away score. Which short edge will the raiders leave by?")
    with form.row():
        for edge in short_edges(state.table):
            desk.action_button(form, edge.capitalize(), ChooseEdge(edge), primary=True)


def _deployment(form: Form, desk: "RaidDesk", state: State) -> None:
    if state.fort and not state.on_table(Side.DEFENDER):
        label, allowed = "House rule: a platoon starts in the fort", state.rules.fort_garrison
        form.tick(label, allowed, lambda ticked: desk.do(AmendRules({"fort_garrison": ticked})))
        for garrison in (Garrison(platoon.name) for platoon in state.force(Side.DEFENDER).platoons):
            if not desk.game.objections(garrison):
                desk.action_button(form, f"Start {garrison.platoon} in the fort", garrison)
    if not state.on_table(Side.ATTACKER):
        form.say("A die picks a table quarter for each raiding platoon; on 5 or 6 its owner chooses.")
        desk.action_button(form, "Roll for quarters", RandomDeployment(), primary=True)
        form.say(table_line(state.rules.die("faces_deployment")).capitalize(), "faint")
        if state.fort and form.tick("Some troops are fort specialists"):
            platoons = {each.name: each.platoon for each in state.commands}
            fill_ratings(form, state, platoons[form.choice("Platoon", platoons)], desk.do)
        return
    form.say("Drag each platoon where you want it in its quarter. Keep Independent teams near a platoon.")
    fill_grip(form, desk)
    desk.action_button(form, "The raiders are ready", EndStep(), primary=True)
    if state.fort and (teams := desk.chosen_teams()):
        fill_post(form, desk, teams)


def _time(form: Form, desk: "RaidDesk", state: State) -> None:
    rules = state.rules
    time = form.toggles("time", TimeOfDay)
    form.say(TIMES[time])
    night = f"every team is Concealed, and no move is over {state.show(rules.night_move * state.inch)}"
    form.say(f"In the dark {night}{rules.note('night_move')}.", "faint")
    desk.action_button(form, "Begin the raid", ChooseTime(time), primary=True)


STEPS: dict[Stage, Callable[[Form, "RaidDesk", State], None]] = {
    Stage.RAID: _raid,
    Stage.POINTS: _points,
    Stage.FORCES: _forces,
    Stage.HAZARDS: _hazards,
    Stage.EDGE: _edge,
    Stage.DEPLOYMENT: _deployment,
    Stage.TIME: _time,
}
