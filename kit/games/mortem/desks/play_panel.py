"""The Play tab: the one next step of the procedure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.form import Form
from kit.games.mortem.allowance import small_print, summary
from kit.games.mortem.choosing import Choose, Pass, limits, wanted
from kit.games.mortem.house_rules import Density, Extent
from kit.games.mortem.pieces import slope_of
from kit.games.mortem.placing import Leave, Prospect, Remove
from kit.games.mortem.preparing import Agree, LayWater
from kit.games.mortem.scale import Format
from kit.games.mortem.sizing import outline, serves
from kit.games.mortem.state import Adjustment, Flank, Purpose, Stage, State, Waterway
from kit.games.mortem.terms import placing_terms
from kit.games.mortem.terrain import Terrain, Territory
from kit.play.names import listed
from kit.play.odds import per_cent

if TYPE_CHECKING:
    from kit.games.mortem.desks.layout_desk import LayoutDesk

WATERWAYS = {
    "none": (),
    "a river": (Waterway.RIVER,),
    "a stream": (Waterway.STREAM,),
    "a river and a stream": (Waterway.RIVER, Waterway.STREAM),
}


def fill_play(form: Form, desk: "LayoutDesk") -> None:
    state = desk.game.state
    if desk.preparing:
        return _battlefield(form, desk, state)
    if state.stage is Stage.DONE:
        form.heading("The table is finished")
        with form.row():
            form.button("Generate another", desk.generate)
            form.button("New battlefield", lambda: desk.start(desk.again()))
        return desk.lookout.fill(form, state)

    def do_for_me() -> bool:
        return desk.do(desk.game.suggestion(own=desk.from_collection))

    def finish() -> None:
        while not desk.game.finished and do_for_me():
            pass

    with form.row():
        form.button("Do this step for me", do_for_me)
        form.button("Finish for me", finish)
    STEPS[state.stage](form, desk, state)
    if not state.picks:
        form.button("Back to the battlefield", partial(setattr, desk, "by_hand", False))
    return None


def _battlefield(form: Form, desk: "LayoutDesk", state: State) -> None:
    field, scale, table = state.battlefield, state.scale, state.table

    def agree(key: str, value: Any) -> None:
        desk.do(Agree(replace(field, **{key: value})))

    def rescale(key: str, value: Any) -> None:
        agree("scale", replace(replace(scale, table=None), **{key: value}))

    form.heading("Agree the battlefield")
    form.choice("Territory", Territory, field.territory, partial(agree, "territory"))
    form.choice("Density", Density, field.density, partial(agree, "density"))
    quota, note = state.rules.quota(field.density), state.rules.note(field.density.key)
    form.say(f"Compulsory: {wanted(state) or 'none'}. Optional: up to {quota.optional} each{note}.", "faint")
    for edge, flank in field.flanks.items():
        form.choice(f"{edge.capitalize()} flank", Flank, flank, partial(agree, edge.value))
    waterways = WATERWAYS | (
        {} if field.waterways in WATERWAYS.values() else {listed(field.waterways): field.waterways}
    )
    present = next(name for name, each in waterways.items() if each == field.waterways)
    form.choice("Waterway", waterways, present, lambda name: agree("waterways", waterways[name]))
    form.choice("Game", Format, scale.format, partial(rescale, "format"))
    form.number("Bases, mm", float(scale.base_width), partial(rescale, "base_width"), step=5)
    with form.row():
        form.number("Table, cm", float(table.width), lambda width: rescale("table", Extent(width, table.depth)), 10)
        form.number("by", float(table.depth), lambda depth: rescale("table", Extent(table.width, depth)), 10)
    if state.collection:
        form.tick("Generate from my collection only", desk.own, partial(setattr, desk, "own"))
    with form.row():
        form.button("Generate a table", desk.generate, primary=True)
        form.button("Place by hand", partial(setattr, desk, "by_hand", True))


def _waterway(form: Form, desk: "LayoutDesk", state: State) -> None:
    form.heading(f"The scenario's {state.duty.waterway}")
    form.say("Draw its course across the map. Each end runs on to the nearest table edge.")


def _water(form: Form, desk: "LayoutDesk", state: State) -> None:
    form.heading(f"Defender: secure the {state.duty.flank} flank")
    most = state.rules.water_width
    form.say(f"Deep water runs the whole short edge, up to {most:g}{state.scale.sign} wide.")
    width = form.number(f"Width,{state.scale.sign}", most / 2, step=0.5)
    form.button("Lay the water", lambda: desk.do(LayWater(width)), primary=True)


def _choose(form: Form, desk: "LayoutDesk", state: State) -> None:
    duty, game = state.duty, desk.game
    form.heading(f"{duty.player.capitalize()}: {duty.purpose} piece")
    needs = {
        Purpose.FLANK: f"It goes in your half of the {duty.flank} flank, and is never moved.",
        Purpose.COMPULSORY: f"Still to be chosen: {wanted(state)}.",
        Purpose.OPTIONAL: f"You may pick {state.to_come.count(duty)} more, or pass.",
    }
    form.say(needs[duty.purpose])
    offers: dict[str, dict[Terrain | None, Choose]] = {}
    for each in game.choices():
        offers.setdefault(f"My {each.own}" if each.own else str(each.kind), {})[each.slope] = each
    # It opens on a piece of the player's own, or else on one that suits the territory.
    suited = getattr(game.suggestion(), "kind", None) if not state.collection else None
    slopes = offers[form.choice("Piece", offers, suited)]
    choice = slopes[form.choice("Slope", slopes) if None not in slopes else None]
    drawn = desk.bench.draft
    has_drawn = drawn and not choice.own and serves(drawn, limits(state), state.bw, state.rules)
    if has_drawn and form.tick("In my outline from the Size tab"):
        choice = replace(choice, outline=drawn)
    odds = game.prospects(choice)
    if not (has_drawn or choice.own) and Prospect.NO_ROOM in odds and form.tick("Square, to need less room"):
        side = limits(state).least * state.bw
        odds = game.prospects(choice := replace(choice, outline=outline(side, side)))
    kind = Terrain(str(choice.kind))
    form.say(summary(kind, choice.slope, state.scale.sign), "faint")
    if notes := small_print(kind, [state.battlefield.territory], state.rules):
        form.say(f"{notes[0].upper()}{notes[1:]}.", "faint")
    with form.row():
        desk.action_button(form, "Choose it", choice, primary=True)
        if duty.purpose is Purpose.OPTIONAL:
            desk.action_button(form, "Pass", Pass())
    if len(odds) > 1:
        form.say(f"Safe from loss and removal: {per_cent(odds.chance(lambda each: each.survives))}", "strong")
        form.table((each.capitalize(), per_cent(odds[each])) for each in Prospect if each in odds)


def _place(form: Form, desk: "LayoutDesk", state: State) -> None:
    piece, terms = state.latest, placing_terms(state)
    form.heading(f"{state.player.capitalize()}: place {piece.name}")
    demands = [f"lie in {terms.zone.name}"] if terms.zone else []
    form.say(f"It must {listed([*demands, *(f'touch {contact.name}' for contact in terms.contacts)])}.")
    form.say("Drag it or click, keeping its centre on the stronger green. Turn it by its handle.")
    desk.action_button(form, "Place it here", desk.hover, primary=True)
    form.say(summary(Terrain(piece.kind), slope_of(piece), state.scale.sign), "faint")


def _adjust(form: Form, desk: "LayoutDesk", state: State) -> None:
    form.heading(f"{state.player.capitalize()}: {listed(state.options, 'or')} {state.latest.name}?")
    if Adjustment.SHIFT in state.options:
        form.say(f"Drag it up to {state.rules.shift:g}{state.scale.sign}, keeping its centre in the green.")
    if Adjustment.PIVOT in state.options:
        form.say("Pivot it by its handle.")
    if len(state.options) > 1 and state.rules.one_adjustment:
        form.say(f"You may do just one of these{state.rules.note('one_adjustment')}.", "faint")
    with form.row():
        desk.action_button(form, "Leave it", Leave(), primary=True)
        if Adjustment.REMOVE in state.options:
            desk.action_button(form, "Remove it", Remove())


STEPS: dict[Stage, Callable[[Form, "LayoutDesk", State], None]] = {
    Stage.WATERWAY: _waterway,
    Stage.WATER: _water,
    Stage.CHOOSE: _choose,
    Stage.PLACE: _place,
    Stage.ADJUST: _adjust,
}
