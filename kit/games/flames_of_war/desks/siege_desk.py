"""The desk for a siege: what its gestures mean, and what its Play tab says at each step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from kit.desk.desk import fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.setting import Setting
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import pen_for, piece_and_part
from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.desks.orders_panel import (
    fill_endings,
    fill_forces,
    fill_grip,
    fill_moves,
    fill_phase,
    fill_post,
    fill_transports,
)
from kit.games.flames_of_war.drawing.scenes import SQUARE_KEY, battle_scene, choice_marks, fire_marks
from kit.games.flames_of_war.drawing.terrain import fort_marks
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games.example_siege import (
    COLUMN,
    GARRISON,
    SPECIALISTS,
    example,
    example_siege,
    example_table,
)
from kit.games.flames_of_war.games.siege import BEFORE_DEPLOYMENT, Concede, Muster, Siege
from kit.games.flames_of_war.movement import garrison
from kit.games.flames_of_war.rules.ratings import GARRISON_ARMS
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
from kit.games.flames_of_war.scenarios.fort_sites import Slide, anywhere, area_names, prospects, siting_in, slides_for
from kit.games.flames_of_war.scenarios.objectives import (
    CLEARANCE,
    PlaceObjective,
    RemoveObjective,
    objective_objections,
)
from kit.games.flames_of_war.terrain.fort import Door, Flank, Level, Site, bearing
from kit.games.flames_of_war.turn.steps import EndStep
from kit.play.actions import Action
from kit.play.checked import Point
from kit.play.names import listed
from kit.table.geometry.shapes import carried, heading
from kit.table.table import OBJECTIVE, Edge, Side, Table

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "With no clear space": lambda: example_table(crowded=True),
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
}


class SiegeDesk(BattleDesk[Siege]):
    game_type = Siege
    sight_label = "Fields of fire"

    # How the next gesture is meant, and what is shown, as set in the panel.
    together_in_set_up = Setting(False)  # walls are manned a team at a time
    any_facing = True
    angle = 0.0
    pending = PlaceFort()

    def __init__(self, siege: Siege | Table | None = None) -> None:
        super().__init__(
            Siege(siege, (COLUMN, GARRISON), specialists=SPECIALISTS) if isinstance(siege, Table) else siege
        )

    def new_game(self, seed: int) -> Siege:
        return example(seed)

    def game_from(self, saved: Table, seed: int = 0) -> Siege:
        state = self.game.state
        rated = {who: [what for name, what in state.specialists if name == who] for who, _ in state.specialists}
        return Siege(saved, state.forces, specialists=rated, rules=state.rules, seed=seed or fresh_seed())

    def fill_new_game(self, form: Form) -> None:
        table = form.choice("Table", TABLES)
        self.fill_restart(form, lambda seed: self.game_from(TABLES[table](), seed), "the forces and house rules")
        form.say("For your own table, use Open or Upload above.", "faint")
        form.button("Step through an example siege", self.watch_example)

    def start(self, game: Siege) -> None:
        super().start(game)
        self.pending = PlaceFort()

    def do(self, action: Action[Any]) -> bool:
        before, played = self.game.state, super().do(action)
        if (before.turn, before.side) != (self.game.state.turn, self.game.state.side):
            self.selected = ""
        return played

    def watch_example(self) -> None:
        self.start(example_siege())
        self.game.goto(0)
        self.tray.tell("Press Redo to step through the siege. At any point you can take over and play on.")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {
            "Play": self.fill_play,
            "Forces": self._fill_forces,
        }

    def _fill_forces(self, form: Form) -> None:
        side = fill_forces(form, self, self.game.state.at(*BEFORE_DEPLOYMENT))
        if not self.game.objections(Concede(side)):
            self.action_button(form, f"The {side} concedes", Concede(side))

    def fill_play(self, form: Form) -> None:
        (_set_up if self.game.state.phase is Phase.SET_UP else _battle)(form, self)

    def scene(self) -> Scene:
        state = self.game.state
        scene = battle_scene(state, self.together, top=self.level).plus(self._overlays())
        return scene.faulted(objective_objections(state, state.table)) if state.at(Stage.OBJECTIVES) else scene

    def _overlays(self) -> Iterator[Mark]:
        state, teams = self.game.state, self.chosen_teams()
        if state.at(Stage.SITE):
            yield from choice_marks(siting_in(state), None if self.any_facing else self.facing)
        elif state.at(Stage.FACING):
            yield from fort_marks(fort_for(state, self.preview()), pen_for(state.table), door=Door.OPEN)
        elif self.seeing and state.stands:
            yield from fire_marks(state, teams)

    @property
    def facing(self) -> float:
        """The turn of the marked square, or of the one about to be marked."""
        site = self.game.state.site
        return site.angle if site else self.angle

    def preview(self) -> PlaceFort:
        """The placing that the panel describes."""
        state = self.game.state
        if self.pending.door in door_facings(marked(state)):
            return self.pending
        return replace(self.pending, door=clearest_door(state))

    def muster(self, side: Side, force: Force) -> object:
        return self.do(Muster(side, force))

    def force_heading(self, side: Side) -> str:
        force = self.game.state.force(side)
        if side is Side.ATTACKER:
            return force.name
        if any(team.arm in GARRISON_ARMS for each in force.platoons for team in each.teams):
            return f"{force.name} (a Fortified Company: it owns the fort, so it defends)"
        return f"{force.name}. Only infantry and guns can man the walls, and this force has none."

    def on_click(self, click: Gesture) -> None:
        state = self.game.state
        if state.at(Stage.SITE) and click.at and click.key != SQUARE_KEY:
            self._mark_out(click.at)
        elif state.at(Stage.OBJECTIVES) and click.at and not self.objective(click.key):
            self.do(PlaceObjective(click.at))
        else:
            super().on_click(click)

    def objective(self, key: str) -> str:
        """The name of the objective that a key stands for, if it does."""
        name, table = piece_and_part(key)[0], self.game.state.table
        return name if name in table and table[name].kind == OBJECTIVE else ""

    def on_delete(self, gesture: Gesture) -> None:
        if name := self.objective(gesture.key):
            self.do(RemoveObjective(name))

    def _mark_out(self, point: Point) -> None:
        site = site_near(siting_in(self.game.state), point, self.facing, self.any_facing)
        if self.do(MarkOut(site.centre, site.angle)):
            self.selected = SQUARE_KEY

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if drop.key == SQUARE_KEY:
            site = marked(state)
            if drop.turn is None:
                self._mark_out(carried(site.centre, drop.by))
            else:
                self.do(MarkOut(carried(site.centre, drop.by), site.angle + drop.turn))
        elif name := self.objective(drop.key):
            self.do(PlaceObjective(carried(state.table[name].centre, drop.by), name=name))
        elif self.do(self.order(drop)):
            self.double = False


def _set_up(form: Form, desk: SiegeDesk) -> None:
    state = desk.game.state

    def set_up() -> None:
        desk.do_while(lambda: desk.game.state.at(*Stage), desk.game.suggestion)

    form.heading(f"Set-up {state.mission.stages.index(state.stage) + 1} of {len(state.mission.stages)}: {state.stage}")
    STEPS[state.stage](form, desk, state)
    if not state.at(Stage.DEPLOYMENT):
        with form.row():
            form.button("Set up all for me", set_up, tip="Straight to turn 1")
            if not desk.game.steps:
                form.button("Watch an example", desk.watch_example, tip="A whole siege, to step through with Redo")


def _attackers_area(form: Form, desk: SiegeDesk, state: State) -> None:
    areas = {name: name for name in area_names(state.table)} | {f"the {edge} edge": edge for edge in Edge}
    present = listed(chosen := area_names(state.table, Side.ATTACKER)) or "not chosen"
    options = dict.fromkeys([present, *areas])
    form.choice("Attacker's area", options, present, lambda choice: desk.do(AttackFrom(areas[choice])))
    if not chosen:
        form.say("Until you choose, the attacker may deploy anywhere outside the fort.", "faint")


def _site(form: Form, desk: SiegeDesk, state: State) -> None:
    siting, site = siting_in(state), state.site
    _attackers_area(form, desk, state)
    if not anywhere(siting).is_empty:
        form.say("There is clear space, so the fort must use it. Click in the green to put its centre there.")
    elif ranked := prospects(siting):
        last = " Even hills or rivers must move." if ranked[0].disturbance[0] else ""
        form.say(f"No space is clear.{last} Take one of the sites that disturb least, or click your own.")
        for number, (spot, slides) in enumerate(ranked, 1):
            names, way = listed(each.piece for each in slides), state.show(sum(each.distance for each in slides))
            cost = f"{len(slides)} pieces slide {way} in all" if slides[1:] else f"{names} slides {way}"
            desk.action_button(form, f"Site {number}: {cost}", MarkOut(spot.centre, spot.angle), tip=names)
    else:
        form.say(nowhere(siting).objections[0].message, "strong")
    if site:
        slides = slides_for(siting, site)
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
        form.number("Facing °", round(float(desk.facing), 2), turned, step=5)
        form.tick("Any facing", desk.any_facing, partial(setattr, desk, "any_facing"))


def _slide_row(state: State, slide: Slide) -> tuple[str, str]:
    way = bearing(heading((0, 0), slide.by))
    return slide.piece + (" (major)" if slide.major else ""), f"{state.show(slide.distance, 0)} {way}"


def _facing(form: Form, desk: SiegeDesk, state: State) -> None:
    order = desk.preview()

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


def _objectives(form: Form, desk: SiegeDesk, state: State) -> None:
    clearance = state.show(CLEARANCE * state.inch)
    form.say(f"Click to place an objective. One may go inside the fort; the rest go more than {clearance} from it.")
    for objection in objective_objections(state, state.table):
        form.say(f"{objection.message} Drag it clear.", "strong")
    if name := desk.objective(desk.selected):
        desk.action_button(form, f"Take {name} off", RemoveObjective(name))
    desk.action_button(form, "On to deployment", EndStep(), primary=True)
    if not area_names(state.table, Side.ATTACKER) or state.site is None:
        _attackers_area(form, desk, state)
    form.say("This is the last moment to change the troops, in the Forces tab.", "faint")


def _deployment(form: Form, desk: SiegeDesk, state: State) -> None:
    form.say("Choose a level, then drag teams onto a wall, a tower or the floor. Click the map and scroll to zoom.")
    fill_grip(form, desk)
    desk.action_button(form, "Begin the siege", EndStep(), primary=True)
    if teams := desk.chosen_teams():
        fill_post(form, desk, teams)
        fill_transports(form, desk)
    if teams and teams[0].side is Side.DEFENDER:
        rows = (
            (each.name, *(garrison.room(state, teams[0].team, each, level) or "–" for level in Level))
            for each in state.plan.sections
        )
        form.table(rows, ["Room for more like it", "below", "above"])


STEPS: dict[Stage, Callable[[Form, SiegeDesk, State], None]] = {
    Stage.SITE: _site,
    Stage.FACING: _facing,
    Stage.OBJECTIVES: _objectives,
    Stage.DEPLOYMENT: _deployment,
}


def _battle(form: Form, desk: SiegeDesk) -> None:
    state, teams = desk.game.state, desk.chosen_teams()
    held = f"{state.force(state.holder).name} holds the fort" if state.holder else "The fort is empty"
    if state.over:
        left = [state.force(side).name for side in Side if state.on_table(side)]
        form.heading(f"{listed(left) or 'Nobody'} is left in the field")
        form.say(f"{held}.")
        return
    form.heading(f"Turn {state.turn}: {state.force(state.side).name}")
    form.say(f"{state.phase.capitalize()}. {held}; the door is {state.door}.", "faint")
    if state.phase is not Phase.MOVEMENT:
        fill_phase(form, desk)
    else:
        if teams:
            fill_post(form, desk, teams)
        if teams and teams[0].side is state.side:
            fill_moves(form, desk, teams)
        else:
            form.say("Drag teams to move them. From outside, a drop on a wall or the door pulls up at its foot.")
        fill_endings(form, desk, primary=True, stepwise=True)
