"""Siting and placing a fort at the desk: the Play tab's steps, what is shown, and what a gesture means."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Mark
from kit.draw.terrain import pen_for
from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.drawing.scenes import SQUARE_KEY, choice_marks
from kit.games.flames_of_war.drawing.terrain import fort_marks
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.movement import garrison
from kit.games.flames_of_war.scenarios.fort_placing import (
    AttackFrom,
    ClearSite,
    MarkOut,
    PlaceFort,
    clearest_door,
    door_facings,
    fort_for,
    marked,
    nowhere,
    site_near,
)
from kit.games.flames_of_war.scenarios.fort_sites import Slide, area_names, siting_in
from kit.games.flames_of_war.terrain.fort import Door, Flank, Level, Site, bearing
from kit.play.checked import Point
from kit.play.names import listed
from kit.table.geometry.shapes import carried, heading
from kit.table.table import Edge, Side


def facing_of(desk: BattleDesk[Any]) -> float:
    """The turn of the marked square, or of the one about to be marked."""
    site: Site | None = desk.game.state.site
    return site.angle if site else desk.angle


def preview(desk: BattleDesk[Any]) -> PlaceFort:
    """The placing that the panel describes."""
    state, order = desk.game.state, desk.pending
    return order if order.door in door_facings(marked(state)) else replace(order, door=clearest_door(state))


def placing_marks(desk: BattleDesk[Any]) -> Iterable[Mark]:
    state = desk.game.state
    if state.at(Stage.SITE):
        return choice_marks(siting_in(state), None if desk.any_facing else facing_of(desk))
    if state.at(Stage.FACING):
        return fort_marks(fort_for(state, preview(desk)), pen_for(state.table), door=Door.OPEN)
    return ()


def mark_out(desk: BattleDesk[Any], point: Point) -> None:
    site = site_near(siting_in(desk.game.state), point, facing_of(desk), desk.any_facing)
    if desk.do(MarkOut(site.centre, site.angle)):
        desk.selected = SQUARE_KEY


def square_dropped(desk: BattleDesk[Any], drop: Gesture) -> None:
    site = marked(desk.game.state)
    if drop.turn is None:
        mark_out(desk, carried(site.centre, drop.by))
    else:
        desk.do(MarkOut(carried(site.centre, drop.by), site.angle + drop.turn))


def fill_attackers_area(form: Form, desk: BattleDesk[Any], state: State) -> None:
    if state.mission.attacker.deploy:
        return
    areas = {name: name for name in area_names(state.table)} | {f"the {edge} edge": edge for edge in Edge}
    present = listed(chosen := area_names(state.table, Side.ATTACKER)) or "not chosen"
    options = dict.fromkeys([present, *areas])
    form.choice("Attacker's area", options, present, lambda choice: desk.do(AttackFrom(areas[choice])))
    if not chosen:
        form.say("Until you choose, the attacker may deploy anywhere outside the fort.", "faint")


def fill_site(form: Form, desk: BattleDesk[Any], state: State) -> None:
    siting, site = siting_in(state), state.site
    fill_attackers_area(form, desk, state)
    if not siting.anywhere.is_empty:
        form.say("There is clear space, so the fort must use it. Click in the green to put its centre there.")
    elif ranked := siting.prospects:
        last = " Even hills or rivers must move." if ranked[0].disturbance[0] else ""
        form.say(f"No space is clear.{last} Take one of the sites that disturb least, or click your own.")
        for number, (spot, slides) in enumerate(ranked, 1):
            names, way = listed(each.piece for each in slides), state.show(sum(each.distance for each in slides))
            cost = f"{len(slides)} pieces slide {way} in all" if slides[1:] else f"{names} slides {way}"
            desk.action_button(form, f"Site {number}: {cost}", MarkOut(spot.centre, spot.angle), tip=names)
    else:
        form.say(nowhere(siting).objections[0].message, "strong")
    if site:
        slides = siting.slides(site)
        desk.action_button(form, "Slide the terrain out" if slides else "Use this site", ClearSite(), primary=True)
        if slides:
            form.table(map(partial(_slide_row, state), slides))
    else:
        desk.action_button(form, "Mark out the best site", MarkOut(), primary=True)

    def turned(angle: float) -> None:
        desk.angle, desk.any_facing = Site((0, 0), angle).angle, False
        if site:
            desk.do(MarkOut(site.centre, angle))

    with form.row():
        form.number("Facing °", round(float(facing_of(desk)), 2), turned, step=5)
        form.tick("Any facing", desk.any_facing, partial(setattr, desk, "any_facing"))


def _slide_row(state: State, slide: Slide) -> tuple[str, str]:
    way = bearing(heading((0, 0), slide.by))
    return slide.piece + (" (major)" if slide.major else ""), f"{state.show(slide.distance, 0)} {way}"


def fill_facing(form: Form, desk: BattleDesk[Any], state: State) -> None:
    order = preview(desk)

    def ruin(flank: Flank, ruined: bool) -> None:
        desk.pending = replace(order, ruined=tuple(f for f in Flank if (ruined if f is flank else f in order.ruined)))

    form.say("Which way does the door face?")
    facings = door_facings(marked(state))
    ask = form.toggles if "north" in facings else form.choice  # longer names don't fit in a row
    ask("Door", facings, order.door, lambda door: setattr(desk, "pending", replace(order, door=door)))
    form.say("Is any wall of your model ruined? Look out from the door.")
    with form.row():
        for flank in Flank:
            form.tick(flank.capitalize(), flank in order.ruined, partial(ruin, flank))
    desk.action_button(form, "Place the fort", order, primary=True)


def fill_room(form: Form, state: State, team: Team) -> None:
    rows = (
        (each.name, *(garrison.room(state, team, each, level) or "–" for level in Level))
        for each in state.plan.sections
    )
    form.table(rows, ["Room for more like it", "below", "above"])
