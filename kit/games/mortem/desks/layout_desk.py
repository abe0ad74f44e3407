"""The desk for laying a table, and its Play tab: the one next step of the procedure."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import hypot

import shapely
from shapely import Geometry

from kit.desk.desk import Desk, Setting, fresh_seed
from kit.desk.form import Fields, Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_key
from kit.games.mortem.actions import (
    MOST_BENDS,
    Agree,
    Choose,
    LayWater,
    LayWaterway,
    Leave,
    Pass,
    Pivot,
    Place,
    Prospect,
    Remove,
    RollSector,
    Shift,
    limits,
    pivoted,
    prospects,
    shifts,
    wanted,
)
from kit.games.mortem.desks.tabs import OddsTab, SizeTab, SpotQuery, fill_scale, fill_types
from kit.games.mortem.drawing import layout_scene
from kit.games.mortem.house_rules import Density, Extent
from kit.games.mortem.layout import Layout
from kit.games.mortem.positions import moving_constraints, placing_constraints
from kit.games.mortem.sizing import outline, within_limits
from kit.games.mortem.state import Adjustment, Flank, Purpose, Stage, State, Waterway
from kit.games.mortem.terrain import Terrain, Territory, slope_of, small_print, summary
from kit.play.checked import Point
from kit.play.names import counted, listed
from kit.play.odds import Odds, per_cent
from kit.table.geometry.shapes import carried, nearest_point


class LayoutDesk(Desk[Layout]):
    game_type = Layout
    noun = "table"

    # How the players mean to go on, as set in the panel.
    by_hand = Setting(False)
    own = Setting(False)

    def __init__(self, game: Layout | None = None) -> None:
        self.size_tab = SizeTab(self, partial(setattr, self, "own", True))
        self.spot_query, self.odds_tab = SpotQuery(), OddsTab()
        self._hovering: tuple[State, Place] | None = None
        self._trying: tuple[State, Shift | Pivot] | None = None
        self._ticked: dict[str, State | None] = {}
        super().__init__(game)

    def new_game(self, seed: int) -> Layout:
        return Layout(seed=seed)

    def again(self, seed: int | None = None) -> Layout:
        """A bare table with the same battlefield, collection and house rules."""
        state = self.game.state
        return Layout(
            **vars(state.battlefield), seed=seed or fresh_seed(), collection=state.collection, rules=state.rules
        )

    def generate(self) -> None:
        layout = self.again()
        layout.finish(own=self.from_collection)
        self.start(layout)
        source = " from your collection" if self.from_collection else ""
        self.tray.tell(f"Laid {counted(len(layout.table.pieces), 'piece')}{source}. The Log tab has every roll.")

    def start(self, game: Layout) -> None:
        super().start(game)
        self.by_hand, self.spot_query.spots = False, []

    def fill_new_game(self, form: Form) -> None:
        self.fill_restart(form, self.again, "the battlefield, collection and house rules")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        state = self.game.state
        return {
            "Play": partial(fill_play, desk=self),
            "Size": self.size_tab.fill,
            "Types": partial(fill_types, state=state),
            "Odds": lambda form: self.odds_tab.fill(form, state, self.from_collection),
        }

    @property
    def from_collection(self) -> bool:
        return self.own and bool(self.game.state.collection)

    @property
    def preparing(self) -> bool:
        """Whether the players are still settling the battlefield."""
        return not self.game.state.picks and not self.by_hand

    @property
    def sketching(self) -> bool:
        if self.tab == "Size":
            return self.size_tab.drawing
        return self.game.state.stage is Stage.WATERWAY and not self.preparing and self.tab != "Odds"

    @property
    def hover(self) -> Place:
        """Where the piece in hand is being held; at first, somewhere legal."""
        state = self.game.state
        if not self._hovering or self._hovering[0] is not state:
            suggested = self.game.suggestion()
            middle = Place((state.table.width / 2, state.table.depth / 2))
            self._hovering = state, suggested if isinstance(suggested, Place) else middle
        return self._hovering[1]

    @property
    def trial(self) -> Shift | Pivot | None:
        """The shift or pivot that the opponent is trying out, and has yet to confirm."""
        return self._trying[1] if self._trying and self._trying[0] is self.game.state else None

    def put_back(self) -> None:
        self._trying = None
        self.tray.clear()

    def tick_for_this_piece(self, form: Form, label: str) -> bool:
        """A tick box that is clear again for the next piece."""
        state = self.game.state
        return form.tick(
            label, self._ticked.get(label) is state, lambda on: self._ticked.update({label: state if on else None})
        )

    def scene(self) -> Scene:
        state = self.game.state
        # The piece in play is always the selected one, so that its handle shows.
        self.selected = piece_key(state.latest.name) if state.hand or state.options else ""
        if self.tab == "Size":
            return self.size_tab.scene()
        if self.tab == "Odds":
            return self.odds_tab.scene(state, self.from_collection)
        if state.hand:
            return layout_scene(state, state.hand.moved(self.hover.centre, self.hover.angle), self.hover.angle)
        if trial := self.trial:
            held = state.latest.moved(trial.by) if isinstance(trial, Shift) else pivoted(state, trial.angle)
            return layout_scene(state, held)
        return layout_scene(state).plus(self.spot_query.marks(state) if self.game.finished else ())

    def on_click(self, click: Gesture) -> None:
        if click.at is None or self.tab == "Odds":
            return
        if self.tab == "Size":
            self.size_tab.pointed(click)
        elif self.game.finished:
            self.spot_query.add(self.game.table, click.at)
        elif self.game.state.hand:
            self._hold(click.at, self.hover.angle)

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if self.tab == "Size":
            self.size_tab.pointed(drop)
        elif self.game.finished:
            self.spot_query.drag(state.table, drop.key, drop.by)
        elif state.hand:
            self._hold(carried(self.hover.centre, drop.by), self.hover.angle + (drop.turn or 0))
        elif drop.turn:
            angle = drop.turn + (self.trial.angle if isinstance(self.trial, Pivot) else 0)
            self._try_out(Pivot((angle + 180) % 360 - 180))
        elif any(drop.by):
            state.require(Stage.ADJUST, "shift a piece")
            by = carried(self.trial.by, drop.by) if isinstance(self.trial, Shift) else drop.by
            self._try_out(Shift(_snapped(shifts(state, moving_constraints(state)), by, state.bw) or by))

    def on_delete(self, gesture: Gesture) -> None:
        if self.game.state.options:
            self.do(Remove())

    def on_sketch(self, sketch: Gesture) -> None:
        if self.tab == "Size":
            self.size_tab.sketched(sketch.points)
        elif len(sketch.points) > 1:
            self.do(LayWaterway(sketch.points[:: 1 + len(sketch.points) // MOST_BENDS]))

    def _try_out(self, action: Shift | Pivot) -> None:
        """Show a legal adjustment, in place of any other; an illegal one is tried, to hear why not."""
        if self.game.objections(action):
            self.do(action)
        else:
            self._trying = self.game.state, action
            self.tray.clear()

    def _hold(self, centre: Point, angle: float) -> None:
        """Hold the piece at the nearest legal position; one that is nowhere near is tried, to hear why not."""
        state = self.game.state
        radius = shapely.minimum_bounding_radius(state.latest.shape)
        if snapped := _snapped(self.game.positions(angle), centre, radius):
            self._hovering = state, Place(snapped, angle % 360)
            self.tray.clear()
        else:
            self.do(Place(centre, angle))


def _snapped(region: Geometry, point: Point, within: float) -> Point | None:
    """No mouse can land exactly on an edge or a limit."""
    return nearest_point(region, point) if shapely.dwithin(region, shapely.Point(point), within) else None


WATERWAY_CHOICES = {
    "none": (),
    "a river": (Waterway.RIVER,),
    "a stream": (Waterway.STREAM,),
    "a river and a stream": (Waterway.RIVER, Waterway.STREAM),
}


def fill_play(form: Form, desk: LayoutDesk) -> None:
    state = desk.game.state
    if desk.preparing:
        return _battlefield(form, desk, state)
    if state.stage is Stage.DONE:
        form.heading("The table is finished")
        with form.row():
            form.button("Generate another", desk.generate)
            form.button("New battlefield", lambda: desk.start(desk.again()))
        return desk.spot_query.fill(form, state)

    suggestion = partial(desk.game.suggestion, own=desk.from_collection)
    with form.row():
        form.button("Do this step for me", lambda: desk.do(suggestion()))
        form.button("Finish for me", lambda: desk.do_while(lambda: not desk.game.finished, suggestion))
    STEPS[state.stage](form, desk, state)
    if not state.picks:
        form.button("Back to the battlefield", partial(setattr, desk, "by_hand", False))
    return None


def _battlefield(form: Form, desk: LayoutDesk, state: State) -> None:
    field, scale, table = state.battlefield, state.scale, state.table
    fields = Fields(form, field, lambda new: desk.do(Agree(new)))
    rescale = Fields(form, replace(scale, table=None), fields.setter("scale"))
    form.heading("Agree the battlefield")
    fields.choice("Territory", "territory", Territory)
    fields.choice("Density", "density", Density)
    quota, note = state.rules.quota(field.density), state.rules.note(field.density.key)
    form.say(f"Compulsory: {wanted(state) or 'none'}. Optional: up to {quota.optional} each{note}.", "faint")
    for edge in field.flanks:
        fields.choice(f"{edge.capitalize()} flank", edge.value, Flank)
    waterways = WATERWAY_CHOICES | (
        {} if field.waterways in WATERWAY_CHOICES.values() else {listed(field.waterways): field.waterways}
    )
    present = next(name for name, each in waterways.items() if each == field.waterways)
    form.choice("Waterway", waterways, present, lambda name: fields.change(waterways=waterways[name]))
    fill_scale(rescale)
    with form.row():
        form.number("Table, cm", float(table.width), lambda width: rescale.change(table=Extent(width, table.depth)), 10)
        form.number("by", float(table.depth), lambda depth: rescale.change(table=Extent(table.width, depth)), 10)
    if state.collection:
        form.tick("Generate from my collection only", desk.own, partial(setattr, desk, "own"))
    with form.row():
        form.button("Generate a table", desk.generate, primary=True)
        form.button("Place by hand", partial(setattr, desk, "by_hand", True))


def _waterway(form: Form, desk: LayoutDesk, state: State) -> None:
    form.heading(f"The scenario's {state.duty.waterway}")
    form.say("Draw its course across the map. Each end runs on to the nearest table edge.")


def _water(form: Form, desk: LayoutDesk, state: State) -> None:
    form.heading(f"Defender: secure the {state.duty.flank} flank")
    most = state.rules.water_width
    form.say(f"Deep water runs the whole short edge, up to {most:g}{state.scale.sign} wide.")
    width = form.number(f"Width,{state.scale.sign}", most / 2, step=0.5)
    form.button("Lay the water", lambda: desk.do(LayWater(width)), primary=True)


def _choose(form: Form, desk: LayoutDesk, state: State) -> None:
    duty, game = state.duty, desk.game
    form.heading(f"{duty.player.capitalize()}: {duty.purpose} piece")
    needs = {
        Purpose.FLANK: f"It goes in your half of the {duty.flank} flank, and is never moved.",
        Purpose.COMPULSORY: f"Still to be chosen: {wanted(state)}.",
        Purpose.OPTIONAL: f"You may pick {state.to_come.count(duty)} more, or pass.",
    }
    form.say(needs[duty.purpose])
    if state.waiting:
        form.say(f"Chosen so far: {listed(piece.name for piece in state.waiting)}.", "faint")
    offers: dict[str, dict[Terrain | None, Choose]] = {}
    for each in game.choices():
        offers.setdefault(f"My {each.own}" if each.own else str(each.kind), {})[each.slope] = each
    # It opens on a piece of the player's own, or else on one that suits the territory.
    suited = getattr(game.suggestion(), "kind", None) if not state.collection else None
    slopes = offers[form.choice("Piece", offers, suited)]
    choice = slopes[form.choice("Slope", slopes) if None not in slopes else None]
    drawn = desk.size_tab.draft
    has_drawn = drawn and not choice.own and within_limits(drawn, limits(state.duty), state.bw, state.rules)
    if has_drawn and desk.tick_for_this_piece(form, "In my outline from the Size tab"):
        choice = replace(choice, outline=drawn)
    odds = game.prospects(choice)
    cramped = Prospect.NO_ROOM in odds and not (has_drawn or choice.own)
    if cramped and desk.tick_for_this_piece(form, "Square, to need less room"):
        side = limits(state.duty).least * state.bw
        odds = game.prospects(choice := replace(choice, outline=outline(side, side)))
    kind = Terrain(str(choice.kind))
    form.say(summary(kind, choice.slope, state.scale.sign), "faint")
    if notes := small_print(kind, [state.battlefield.territory], state.rules):
        form.say(f"{notes[0].upper()}{notes[1:]}.", "faint")
    with form.row():
        desk.action_button(form, "Choose it", choice, primary=True)
        if duty.purpose is Purpose.OPTIONAL:
            desk.action_button(form, "Pass", Pass())
    _fill_odds(form, odds, " on the table as it stands" if state.waiting else "")
    if state.waiting:
        form.say("The pieces chosen before it go down first, and may take its room.", "faint")


def _fill_odds(form: Form, odds: Odds[Prospect], proviso: str = "") -> None:
    if len(odds) > 1:
        form.say(f"Safe from loss and removal{proviso}: {per_cent(odds.chance(lambda each: each.survives))}", "strong")
        form.table((each.capitalize(), per_cent(odds[each])) for each in Prospect if each in odds)


def _roll(form: Form, desk: LayoutDesk, state: State) -> None:
    piece, *later = state.waiting
    form.heading(f"{state.player.capitalize()}: {piece.name}")
    form.say(f"The {state.duty.purpose} pieces are chosen, and go down in that order.")
    label = "Take it up" if piece.kind == Terrain.COASTAL_DUNES else "Roll for its sector"
    desk.action_button(form, label, RollSector(), primary=True)
    _fill_odds(form, prospects(state, state.turn))
    if later:
        form.say(f"Then: {listed(each.name for each in later)}.", "faint")


def _place(form: Form, desk: LayoutDesk, state: State) -> None:
    piece, constraints = state.latest, placing_constraints(state)
    form.heading(f"{state.player.capitalize()}: place {piece.name}")
    demands = [f"lie in {constraints.zone.name}"] if constraints.zone else []
    form.say(f"It must {listed([*demands, *(f'touch {contact.name}' for contact in constraints.contacts)])}.")
    form.say("Drag it or click, keeping its centre on the stronger green. Turn it by its handle.")
    desk.action_button(form, "Place it here", desk.hover, primary=True)
    form.say(summary(Terrain(piece.kind), slope_of(piece), state.scale.sign), "faint")


def _adjust(form: Form, desk: LayoutDesk, state: State) -> None:
    form.heading(f"{state.player.capitalize()}: {listed(state.options, 'or')} {state.latest.name}?")
    if Adjustment.SHIFT in state.options:
        form.say(f"Drag it up to {state.rules.shift:g}{state.scale.sign}, keeping its centre in the green.")
    if Adjustment.PIVOT in state.options:
        form.say("Pivot it by its handle.")
    if len(state.options) > 1 and state.rules.one_adjustment:
        form.say(f"You may do just one of these{state.rules.note('one_adjustment')}.", "faint")
    elif len(state.options) > 1:
        form.say("To shift it and pivot it, confirm one before you try the other.", "faint")
    if trial := desk.trial:
        shifting = isinstance(trial, Shift)
        amount = state.scale.show(hypot(*trial.by)) if isinstance(trial, Shift) else f"{trial.angle:.0f}°"
        form.say(f"{'Shifted' if shifting else 'Pivoted'} by {amount} so far.", "strong")
        with form.row():
            desk.action_button(form, f"Confirm the {'shift' if shifting else 'pivot'}", trial, primary=True)
            form.button("Put it back", desk.put_back)
        return
    with form.row():
        desk.action_button(form, "Leave it", Leave(), primary=True)
        if Adjustment.REMOVE in state.options:
            desk.action_button(form, "Remove it", Remove())


STEPS: dict[Stage, Callable[[Form, LayoutDesk, State], None]] = {
    Stage.WATERWAY: _waterway,
    Stage.WATER: _water,
    Stage.CHOOSE: _choose,
    Stage.ROLL: _roll,
    Stage.PLACE: _place,
    Stage.ADJUST: _adjust,
}
