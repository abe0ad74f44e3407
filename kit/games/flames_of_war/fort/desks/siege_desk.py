"""The desk for a siege: it turns gestures into the fort's actions."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from kit.desk.desk import fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Mark, Scene
from kit.draw.terrain import pen_for, piece_and_part
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.fort import drawing, placing
from kit.games.flames_of_war.fort.deploying import Deploy
from kit.games.flames_of_war.fort.desks.battle_panel import fill_battle
from kit.games.flames_of_war.fort.desks.set_up_panel import fill_forces, fill_set_up
from kit.games.flames_of_war.fort.objectives import PlaceObjective, RemoveObjective, objective_objections
from kit.games.flames_of_war.fort.sample import COLUMN, GARRISON, SPECIALISTS, example, example_table
from kit.games.flames_of_war.fort.siege import Siege
from kit.games.flames_of_war.fort.state import Stage
from kit.games.flames_of_war.fort.story import example_siege
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn
from kit.games.flames_of_war.fortress import fort_marks
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.storming import Assault
from kit.play.actions import Action
from kit.play.checked import Point
from kit.play.odds import per_cent
from kit.table.geometry import carried
from kit.table.markers import OBJECTIVE
from kit.table.table import Table

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "With no clear space": lambda: example_table(crowded=True),
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
}


class SiegeDesk(BattleDesk[Siege]):
    game_type = Siege
    deploy, assault, end_step, end_turn = Deploy, Assault, EndStep(), EndTurn()
    sight_label = "Fields of fire"

    # How the next gesture is meant, and what is shown, as set in the panel.
    together = False
    any_facing = True
    angle = 0.0
    pending = placing.PlaceFort()

    def __init__(self, siege: Siege | Table | None = None) -> None:
        super().__init__(
            Siege(siege, (COLUMN, GARRISON), specialists=SPECIALISTS) if isinstance(siege, Table) else siege
        )

    def new_game(self, seed: int) -> Siege:
        return example(seed)

    def game_from(self, saved: Table) -> Siege:
        state = self.game.state
        rated = {who: [what for name, what in state.specialists if name == who] for who, _ in state.specialists}
        return Siege(saved, state.forces, specialists=rated, rules=state.rules, seed=fresh_seed())

    def fill_new_game(self, form: Form) -> None:
        table = form.choice("Table", TABLES)
        form.button("New game", lambda: self.start(self.game_from(TABLES[table]())))
        form.say("It keeps the forces and house rules. For your own table, use Open or Upload above.", "faint")
        form.button("Step through an example siege", self.watch_example)

    def start(self, game: Siege) -> None:
        super().start(game)
        self.pending, self.together = placing.PlaceFort(), False

    def do(self, action: Action[Any]) -> bool:
        """Walls are manned a team at a time, but the siege opens with platoons, which must keep in command."""
        before, played = self.game.state, super().do(action)
        if (before.turn, before.side) != (self.game.state.turn, self.game.state.side):
            self.selected, self.together = "", self.together or not before.turn
        return played

    def watch_example(self) -> None:
        self.start(example_siege())
        self.game.goto(0)
        self.tray.tell("Press Redo to step through the siege. At any point you can take over and play on.")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Forces": lambda form: fill_forces(form, self)}

    def fill_play(self, form: Form) -> None:
        (fill_set_up if self.game.state.phase is Phase.SET_UP else fill_battle)(form, self)

    def scene(self) -> Scene:
        state = self.game.state
        scene = drawing.siege_scene(state, self.together, self.level).plus(self._overlays())
        return scene.faulted(objective_objections(state, state.table)) if state.at(Stage.OBJECTIVES) else scene

    def _overlays(self) -> Iterator[Mark]:
        state, teams = self.game.state, self.chosen_teams()
        if state.at(Stage.SITE):
            yield from drawing.choice_marks(state.plot, None if self.any_facing else self.facing)
        elif state.at(Stage.FACING):
            yield from fort_marks(placing.fort_for(state, self.preview()), pen_for(state.table), door="open")
        elif self.seeing and state.stands:
            yield from drawing.fire_marks(state, teams)

    @property
    def facing(self) -> float:
        """The turn of the marked square, or of the one about to be marked."""
        site = self.game.state.site
        return site.angle if site else self.angle

    def preview(self) -> placing.PlaceFort:
        """The placing that the panel describes."""
        state = self.game.state
        if self.pending.door in placing.door_facings(placing.marked(state)):
            return self.pending
        return replace(self.pending, door=placing.clearest_door(state))

    def is_deploying(self, stand: Stand) -> bool:
        return self.game.state.at(Stage.DEPLOYMENT)

    def fill_odds(self, form: Form, action: Action[Any]) -> None:
        if isinstance(action, Assault):
            chance = self.game.stop_chance(action.platoon, action.target)
            form.say(f"Chance that defensive fire stops it: {per_cent(chance)}.", "faint")

    def on_click(self, click: Gesture) -> None:
        state = self.game.state
        if state.at(Stage.SITE) and click.at and click.key != drawing.SQUARE_KEY:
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
        site = placing.site_near(self.game.state.plot, point, self.facing, self.any_facing)
        if self.do(placing.MarkOut(site.centre, site.angle)):
            self.selected = drawing.SQUARE_KEY

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if drop.key == drawing.SQUARE_KEY:
            site = placing.marked(state)
            if drop.turn is None:
                self._mark_out(carried(site.centre, drop.by))
            else:
                self.do(placing.MarkOut(carried(site.centre, drop.by), site.angle + drop.turn))
        elif name := self.objective(drop.key):
            self.do(PlaceObjective(carried(state.table[name].centre, drop.by), name=name))
        elif self.do(self.order(drop)):
            self.double = False
