"""The desk for a raid: it turns gestures into the mission's actions."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import shapely

from kit.desk.desk import fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part, piece_key
from kit.games.flames_of_war.assault import Assault
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.chart import placing
from kit.games.flames_of_war.chart.deploying import ChooseEdge, Deploy
from kit.games.flames_of_war.chart.desks.battle_panel import fill_battle
from kit.games.flames_of_war.chart.desks.odds_lines import fill_odds
from kit.games.flames_of_war.chart.desks.score_panel import fill_score
from kit.games.flames_of_war.chart.desks.set_up_panel import fill_set_up
from kit.games.flames_of_war.chart.desks.solo import Solo
from kit.games.flames_of_war.chart.drawing import EDGE_KEY, raid_scene
from kit.games.flames_of_war.chart.raid import Raid
from kit.games.flames_of_war.chart.sample import GARRISON, RAIDERS, example, example_table
from kit.games.flames_of_war.chart.state import Stage
from kit.games.flames_of_war.chart.turns import EndStep, EndTurn
from kit.games.flames_of_war.desks import shading
from kit.games.flames_of_war.desks.battle_desk import BattleDesk
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.hazards import Hazard
from kit.games.flames_of_war.stock import stock_piece
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.moving import Move
from kit.play.actions import Action
from kit.table.table import Edge, Table
from kit.table.units import Unit

TABLES: dict[str, Callable[[], Table]] = {
    "The example, 6 × 4 ft": example_table,
    "The example, 180 × 120 cm": lambda: example_table("cm"),
    "Bare, 6 × 4 ft": lambda: Table(72, 48),
    "Bare, 180 × 120 cm": lambda: Table(180, 120, Unit.CM),
}


class RaidDesk(BattleDesk[Raid]):
    game_type = Raid
    deploy, assault, end_step, end_turn = Deploy, Assault, EndStep(), EndTurn()
    sight_label = "Show sight"

    # How the next gesture is meant, as set in the panel.
    kind: str = Hazard.WADI
    scale = 1.0
    adding = False

    @cached_property
    def solo(self) -> Solo:
        return Solo(self.game, self.tray, self._autosave.path.with_suffix(".opponent"))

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
        scene = raid_scene(state, self.together, teams[0].platoon if teams else "", self.level)
        sight = shading.sight_of(state, teams[0]) if teams and self.seeing else []
        return scene.plus([*self.solo.marks(), *sight])

    @property
    def shows_reach(self) -> bool:
        return not self.seeing

    def is_deploying(self, stand: Stand) -> bool:
        return bool(self.game.state.command(stand.platoon).area)

    def fill_odds(self, form: Form, action: Action[Any]) -> None:
        fill_odds(form, self.game, action)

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
        super().on_click(click)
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
        """A drop on an uncharted hazard brings each team up to its edge: by hand that would take a pixel's aim."""
        state, (piece, part) = self.game.state, piece_and_part(drop.key)
        order = placing.Shift(piece, drop.by, turn=drop.turn or 0, part=part) if piece else self.order(drop)
        for name in state.uncharted:
            if isinstance(order, Move) and drop.at and shapely.intersects_xy(state.table[name].shape, *drop.at):
                order = replace(order, to=name)
        self.do(order)
