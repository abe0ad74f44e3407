"""The desk for a raid: it turns gestures into the mission's actions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import shapely

from kit.desk.desk import Desk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part, piece_key
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.chart import placing
from kit.games.flames_of_war.chart.deploying import ChooseEdge, Deploy
from kit.games.flames_of_war.chart.desks import shading
from kit.games.flames_of_war.chart.desks.battle_panel import fill_battle
from kit.games.flames_of_war.chart.desks.score_panel import fill_score
from kit.games.flames_of_war.chart.desks.set_up_panel import fill_set_up
from kit.games.flames_of_war.chart.desks.solo import Solo
from kit.games.flames_of_war.chart.drawing import EDGE_KEY, raid_scene
from kit.games.flames_of_war.chart.raid import Raid
from kit.games.flames_of_war.chart.sample import GARRISON, RAIDERS, example, example_table
from kit.games.flames_of_war.chart.state import Stage
from kit.games.flames_of_war.chart.turns import EndTurn
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.hazards import Hazard
from kit.games.flames_of_war.moves import Move, movers
from kit.games.flames_of_war.stock import stock_piece
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import Point
from kit.table.geometry import carried, middle
from kit.table.table import Edge, Table
from kit.table.units import Unit

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
    "Bare, 180 × 120 cm": lambda: Table(180, 120, Unit.CM),
}


class RaidDesk(Desk[Raid]):
    game_type = Raid
    opens = ("table",)

    # How the next gesture is meant, as set in the panel.
    together = True
    double = False
    seeing = False
    kind: str = Hazard.WADI
    scale = 1.0
    adding = False

    @cached_property
    def solo(self) -> Solo:
        return Solo(self.game, self.tray)

    def attempt(self, deed: Callable[[], object]) -> None:
        """Also, when the player's action hands the turn to the automatic side, that side plays it."""

        def answered() -> None:
            start, latest = self.game.state_at(0), self.game.steps[-1:]
            deed()
            played = self.game.state_at(0) is start and all(self.game.steps[-1] is not step for step in latest)
            if played and self.game.steps:
                self.double = self.double and not isinstance(self.game.steps[-1].action, Move | EndTurn)
                self.solo.reply()

        super().attempt(answered)

    def new_game(self, seed: int) -> Raid:
        return example(seed)

    def game_from(self, saved: Table, seed: int = 0, forces: tuple[Force, Force] | None = None) -> Raid:
        state = self.game.state
        return Raid(saved, forces or state.forces, rules=state.rules, seed=seed or fresh_seed())

    def fill_new_game(self, form: Form) -> None:
        tables = {"This one": lambda: self.game.state.table} | TABLES
        table = tables[form.choice("Table", tables)]
        forces = {"These": None, "The example's": (RAIDERS, GARRISON)}
        chosen, seed = forces[form.choice("Forces", forces)], form.number("Dice seed", 0)
        form.button("New game", lambda: self.start(self.game_from(table(), seed, chosen)))
        form.say(f"It keeps the house rules. Seed 0 is fresh dice; this game's is {self.game.seed}.", "faint")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Score": lambda form: fill_score(form, self.game)}

    def fill_play(self, form: Form) -> None:
        if self.game.state.over:
            fill_score(form, self.game)
        else:
            (fill_set_up if self.game.state.phase is Phase.SET_UP else fill_battle)(form, self)

    def scene(self) -> Scene:
        state, teams = self.game.state, self.chosen_teams()
        scene = raid_scene(state, self.together, teams[0].platoon if teams else "").plus(self.solo.marks())
        if not teams:
            return scene
        shade = shading.sight_of(state, teams[0]) if self.seeing else shading.reach_of(state, teams, self.double)
        aiming = self.seeing or (state.phase is Phase.SHOOTING and teams[0].side is state.side)
        return scene.plus([*shade, *(shading.lines_from(state, teams[0]) if aiming else ())])

    def chosen_teams(self) -> list[Stand]:
        """The selected team, or those of the selected platoon."""
        return [stand for stand in self.game.state.on_table() if self.selected in (stand.name, stand.platoon)]

    def chosen_piece(self) -> str:
        """The selected piece, or the one whose gap or building is selected."""
        name = piece_and_part(self.selected)[0]
        return name if name in self.game.state.table else ""

    @property
    def placing(self) -> bool:
        """Whether a click on the table places a piece."""
        state = self.game.state
        return state.at(Stage.HAZARDS) and (self.adding or len(state.hazards) < placing.MISSION_HAZARDS)

    def on_click(self, click: Gesture) -> None:
        state = self.game.state
        self.selected = click.key
        if state.at(Stage.EDGE) and click.key.startswith(EDGE_KEY):
            self.selected = ""
            self.do(ChooseEdge(Edge(click.key.removeprefix(EDGE_KEY))))
        elif self.placing and click.at and not click.key:
            piece = stock_piece(state.table, self.kind, click.at, scale=self.scale)
            place = placing.PlaceHazard if len(state.hazards) < placing.MISSION_HAZARDS else placing.PlaceTerrain
            if self.do(place(piece)):
                self.selected, self.adding = piece_key(piece.name), False

    def on_delete(self, gesture: Gesture) -> None:
        if self.game.state.at(Stage.HAZARDS) and self.chosen_piece():
            self.do(placing.Remove(self.chosen_piece()))

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        piece, part = piece_and_part(drop.key)
        if piece:
            self.do(placing.Shift(piece, drop.by, drop.turn or 0, part))
        elif state.command((teams := state.teams(drop.key))[0].platoon).area:
            self.do(Deploy(drop.key, carried(middle(stand.at for stand in teams), drop.by), drop.turn or 0))
        else:
            self.do(self._move(drop))

    def _move(self, drop: Gesture) -> Move:
        """A drop on an uncharted hazard brings each team up to its edge: by hand that would take a pixel's aim."""
        state = self.game.state
        centre = middle(stand.at for stand in movers(state, drop.key))
        via: tuple[Point, ...] = tuple(carried(centre, offset) for offset in drop.via)
        move = Move(drop.key, carried(centre, drop.by), via, drop.turn, self.double)
        for name in state.uncharted:
            if drop.at and state.table[name].shape.intersects(shapely.points(drop.at)):
                return replace(move, to=name)
        return move
