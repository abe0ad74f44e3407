"""The Play tab during the set-up, and the Forces tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.flames_of_war.desks.force_buttons import fill_force_downloads, fill_force_upload
from kit.games.flames_of_war.desks.orders_panel import fill_grip, fill_post
from kit.games.flames_of_war.desks.platoon_editor import RIFLES, edit_platoon, fill_ratings
from kit.games.flames_of_war.forces import Platoon, names_in
from kit.games.flames_of_war.fort import placing
from kit.games.flames_of_war.fort.deploying import BEFORE_DEPLOYMENT, Muster
from kit.games.flames_of_war.fort.objectives import CLEARANCE, RemoveObjective, objective_objections
from kit.games.flames_of_war.fort.ranking import prospects
from kit.games.flames_of_war.fort.siting import Site, Slide, anywhere, deployment_areas, slides_for
from kit.games.flames_of_war.fort.state import Stage, State
from kit.games.flames_of_war.fort.turns import EndStep
from kit.games.flames_of_war.fortress import Flank
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.walls import garrison
from kit.games.flames_of_war.walls.going import GARRISON_ARMS
from kit.games.flames_of_war.walls.plan import Level, bearing
from kit.play.names import listed, unused
from kit.table.geometry import heading
from kit.table.table import Edge

if TYPE_CHECKING:
    from kit.games.flames_of_war.fort.desks.siege_desk import SiegeDesk


def fill_set_up(form: Form, desk: "SiegeDesk") -> None:
    state = desk.game.state

    def set_up() -> None:
        while desk.game.state.at(*Stage) and desk.do(desk.game.suggestion()):
            pass

    form.heading(f"Set-up {list(Stage).index(state.stage) + 1} of {len(Stage)}: {state.stage}")
    STEPS[state.stage](form, desk, state)
    if not state.at(Stage.DEPLOYMENT):
        with form.row():
            form.button("Set up all for me", set_up, tip="Straight to turn 1")
            if not desk.game.steps:
                form.button("Watch an example", desk.watch_example, tip="A whole siege, to step through with Redo")


def _attackers_area(form: Form, desk: "SiegeDesk", state: State) -> None:
    areas = {name: name for name in deployment_areas(state.table)} | {f"the {edge} edge": edge for edge in Edge}
    present = listed(state.attackers_areas) or "not chosen"
    options = dict.fromkeys([present, *areas])
    form.choice("Attacker's area", options, present, lambda choice: desk.do(placing.AttackFrom(areas[choice])))
    if not state.attackers_areas:
        form.say("Until you choose, the attacker may deploy anywhere outside the fort.", "faint")


def _site(form: Form, desk: "SiegeDesk", state: State) -> None:
    plot, site = state.plot, state.site
    _attackers_area(form, desk, state)
    if not anywhere(plot).is_empty:
        form.say("There is clear space, so the fort must use it. Click in the green to put its centre there.")
    elif ranked := prospects(plot):
        last = " Even hills or rivers must move." * bool(ranked[0].disturbance[0])
        form.say(f"No space is clear.{last} Take one of the sites that disturb least, or click your own.")
        for number, (spot, slides) in enumerate(ranked, 1):
            names, way = listed(each.piece for each in slides), state.show(sum(each.distance for each in slides))
            cost = f"{len(slides)} pieces slide {way} in all" if slides[1:] else f"{names} slides {way}"
            desk.action_button(form, f"Site {number}: {cost}", placing.MarkOut(spot.centre, spot.angle), tip=names)
    else:
        form.say(placing.nowhere(plot).objections[0].message, "strong")
    if site:
        slides = slides_for(plot, site)
        desk.action_button(
            form, "Slide the terrain out" if slides else "Use this site", placing.ClearSite(), primary=True
        )
        if slides:
            form.table(map(partial(_slide_row, state), slides))
    else:
        desk.action_button(form, "Mark out the best site", placing.MarkOut(), primary=True)

    def turned(angle: float) -> None:
        desk.angle, desk.any_facing = Site((0, 0), angle).angle, False
        if site:
            desk.do(placing.MarkOut(site.centre, angle))

    with form.row():
        form.number("Facing °", round(float(desk.facing), 2), turned, step=5)
        form.tick("Any facing", desk.any_facing, partial(setattr, desk, "any_facing"))


def _slide_row(state: State, slide: Slide) -> tuple[str, str]:
    way = bearing(heading((0, 0), slide.by))
    return slide.piece + " (major)" * slide.major, f"{state.show(slide.distance, 0)} {way}"


def _facing(form: Form, desk: "SiegeDesk", state: State) -> None:
    order = desk.preview()

    def ruin(flank: Flank, ruined: bool) -> None:
        desk.pending = replace(order, ruined=tuple(f for f in Flank if (ruined if f is flank else f in order.ruined)))

    form.say("Which way does the door face?")
    facings = placing.door_facings(placing.marked(state))
    ask = form.toggles if "north" in facings else form.choice  # longer names don't fit in a row
    ask("Door", facings, order.door, lambda door: setattr(desk, "pending", replace(order, door=door)))
    form.say("Is any wall of your model ruined? Look out from the door.")
    with form.row():
        for flank in Flank:
            form.tick(flank.capitalize(), flank in order.ruined, partial(ruin, flank))
    desk.action_button(form, "Place the fort", order, primary=True)


def _objectives(form: Form, desk: "SiegeDesk", state: State) -> None:
    clearance = state.show(CLEARANCE * state.inch)
    form.say(f"Click to place an objective. One may go inside the fort; the rest go more than {clearance} from it.")
    for objection in objective_objections(state, state.table):
        form.say(f"{objection.message} Drag it clear.", "strong")
    if name := desk.objective(desk.selected):
        desk.action_button(form, f"Take {name} off", RemoveObjective(name))
    desk.action_button(form, "On to deployment", EndStep(), primary=True)
    if not state.attackers_areas or state.site is None:
        _attackers_area(form, desk, state)
    form.say("This is the last moment to change the troops, in the Forces tab.", "faint")


def _deployment(form: Form, desk: "SiegeDesk", state: State) -> None:
    form.say("Choose a level, then drag teams onto a wall, a tower or the floor. Click the map and scroll to zoom.")
    fill_grip(form, desk)
    desk.action_button(form, "Begin the siege", EndStep(), primary=True)
    if teams := desk.chosen_teams():
        fill_post(form, desk, teams)
    if teams and teams[0].side is Side.DEFENDER:
        rows = (
            (each.name, *(garrison.room(state, teams[0].team, each, level) or "–" for level in Level))
            for each in state.plan.sections
        )
        form.table(rows, ["Room for more like it", "below", "above"])


STEPS: dict[Stage, Callable[[Form, "SiegeDesk", State], None]] = {
    Stage.SITE: _site,
    Stage.FACING: _facing,
    Stage.OBJECTIVES: _objectives,
    Stage.DEPLOYMENT: _deployment,
}


def fill_forces(form: Form, desk: "SiegeDesk") -> None:
    state = desk.game.state
    side = form.toggles("side", Side)
    force, editable = state.force(side), state.at(*BEFORE_DEPLOYMENT)
    form.say(force.name + " (a Fortified Company: it owns the fort, so it defends)" * (side is Side.DEFENDER), "strong")

    if side is Side.DEFENDER and not any(team.arm in GARRISON_ARMS for each in force.platoons for team in each.teams):
        form.say("Only infantry and guns can man the walls, and this force has none.")

    def muster(*platoons: Platoon) -> object:
        return desk.do(Muster(side, replace(force, platoons=platoons)))

    if editable:
        fill_force_upload(form, force, lambda new: desk.do(Muster(side, new)))
    fill_force_downloads(form, force)
    if editable:
        fresh = Platoon(unused("New Platoon", names_in(state.forces)), (RIFLES,))
        form.button("Add a platoon", partial(muster, *force.platoons, fresh))
    if not force.platoons:
        return
    # By number, so that renaming a platoon doesn't lose it.
    index = form.toggles("platoon", range(1, len(force.platoons) + 1)) - 1
    before, platoon, after = force.platoons[:index], force.platoons[index], force.platoons[index + 1 :]
    fill_ratings(form, state, platoon, desk.do)
    if editable:
        edit_platoon(form, platoon, lambda **changes: muster(*before, replace(platoon, **changes), *after))
        form.button(f"Remove {platoon.name}", partial(muster, *before, *after))
