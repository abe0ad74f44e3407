"""The Play tab: what holds now, the picked unit or plane, and the end of the turn."""

from functools import partial
from html import escape
from typing import TYPE_CHECKING

from kit.desk.form import Form
from kit.games.memoir.air import MOST_TERRAIN, AirCheck, air_dice
from kit.games.memoir.day import PLANES_ENTER
from kit.games.memoir.fire import Firer
from kit.games.memoir.pieces import Side, Unit
from kit.games.memoir.placing import Losses, Remove
from kit.games.memoir.tracker import provenance
from kit.games.memoir.turns import EndTurn
from kit.play.names import counted, listed
from kit.play.odds import per_cent
from kit.table.geometry.hexes import Hex

if TYPE_CHECKING:
    from kit.games.memoir.desks.battle_desk import BattleDesk


def fill_play(form: Form, desk: "BattleDesk") -> None:
    state, unit = desk.game.state, desk.firer
    form.html(
        '<p style="display: flex; gap: 10px; align-items: center">'
        f'<b style="font-size: 38px; line-height: 1">{state.light.visibility}</b>'
        f'<span><span class="zz-heading">{escape(state.moment)}</span><br>'
        f'<span class="zz-faint">Visibility {state.light.visibility}. {provenance(state.day)}.</span></span></p>'
    )
    fill_end_turn(form, desk)
    form.table(state.light.rulings().items())
    if state.planes and not state.light.planes_stay:
        form.say("It is too dark for the planes on the board. Click each, and fly it home.", "strong")
    if unit and unit.flies:
        form.heading(f"{unit} at {unit.at}")
        fill_air_check(form, desk, unit.at)
        desk.action_button(form, "Fly home", Remove(unit.at), tip="It leaves the board, for no medal")
    elif unit:
        _unit(form, desk, unit)
    elif not desk.entering:
        form.say("Click a unit to see where it can fire, or to enter its losses. Drag it to move it.")
    _planes(form, desk)
    form.say(f"Medals for units and planes: Allies {state.medals.allies}, Axis {state.medals.axis}.", "faint")


def fill_end_turn(form: Form, desk: "BattleDesk") -> None:
    state = desk.game.state
    count = state.day.dice_due(state.token)
    label = f"End turn: roll {counted(count, 'die', 'dice')}" if count else "End turn"
    desk.action_button(form, label, EndTurn(), primary=True, tip="Once both players have played")


def fill_air_check(form: Form, desk: "BattleDesk", at: Hex | None) -> None:
    """The odds and the roll for a plane in a hex, or for one that is only on the players' own board."""
    state = desk.game.state
    if not state.light.planes_stay:
        form.say("No plane may be up in this light.", "faint")
        return
    with form.row():
        terrain = form.choice("Terrain value", range(MOST_TERRAIN + 1))
        enemies = None if at else form.choice("Enemies", range(7))
    check = AirCheck(at, terrain=terrain, enemies=enemies)
    dice, risk = air_dice(check, state), per_cent(desk.game.air_risk(at, terrain=terrain, enemies=enemies))
    parts = listed(f"{count} for {what}" if len(dice) > 1 else f"for {what}" for what, count in dice.items())
    note = state.rules.note("air_check_downs", "air_check_dice")
    form.say(f"{counted(dice.total(), 'die', 'dice')}{f', {parts}' if parts else ''}: {risk} to be downed{note}.")
    desk.action_button(form, "Roll the Air Check", check)


def _planes(form: Form, desk: "BattleDesk") -> None:
    if desk.entering:
        form.say(f"Click the hex where the {desk.entering.adjective} plane enters.", "strong")
        form.button("Cancel", partial(setattr, desk, "entering", None))
        return
    tip = f"Then click its hex. It needs a visibility of {PLANES_ENTER}."
    with form.row():
        for side in Side:
            form.button(f"{side.adjective} plane enters", partial(setattr, desk, "entering", side), tip=tip)


def _unit(form: Form, desk: "BattleDesk", unit: Unit) -> None:
    rules, field = desk.game.state.rules, desk.game.field_of_fire(unit.at)
    form.say(f"{unit} at {unit.at}, {counted(rules.figures_of(unit), 'figure')}", "strong")
    with form.row():
        desk.action_button(form, "Lose a figure", Losses(unit.at))
        desk.action_button(form, "Add one", Losses(unit.at, -1))
        desk.action_button(form, "Take off", Remove(unit.at), tip="For no medal")
    if desk.target and desk.target != unit.at:
        _target(form, desk, unit, desk.target)
    elif any(rules.battle_dice(unit)):
        dark = f", and darkness denies it {len(field.dark)}" * bool(field.dark)
        form.say(
            f"It can fire on {counted(len(field.dice), 'hex', 'hexes')}{dark}. Click a hex to see why, or why not."
        )
    else:
        form.say(f"It has no battle dice{rules.note('dice_vehicle')}. Click a hex to see the line.")


def _target(form: Form, desk: "BattleDesk", unit: Unit, at: Hex) -> None:
    firer = Firer.at(desk.game.state, unit.at)
    objections, enemy = firer.objections(at), firer.target(at)
    for objection in objections:
        form.html(f'<p class="zz-objection"><b>{objection.rule}.</b> {escape(objection.message)}</p>')
    if not objections:
        shot = f"{counted(firer.dice_at(at), 'die', 'dice')} at {at} before terrain"
        odds = f": {per_cent(firer.hits(at).chance(bool))} to hit{firer.rules.note('hit_by')}" if enemy else ""
        form.say(f"{shot}{odds}." + ("" if firer.needs_sight else " It needs no line of sight."))
    if enemy:
        label = f"Target loses a figure ({firer.rules.figures_of(enemy)} left)"
        desk.action_button(form, label, Losses(at), tip=f"The {enemy}. Click it again to pick it.")
