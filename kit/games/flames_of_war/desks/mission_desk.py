"""The one desk for any mission, and what a raid's and a siege's add to it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self, cast

import shapely

from kit.desk.desk import Setting, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part
from kit.files.disk import FilePath
from kit.games.flames_of_war.battle.mission import Mission, Stage
from kit.games.flames_of_war.battle.state import Phase
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.desks import fort_panel, set_up_panel
from kit.games.flames_of_war.desks.battle_desk import BattleDesk, G
from kit.games.flames_of_war.desks.orders_panel import fill_forces
from kit.games.flames_of_war.desks.trials_panel import Question, TrialsPanel
from kit.games.flames_of_war.desks.turn_panel import ask_for_mission, fill_briefing, fill_score, fill_turn, own_missions
from kit.games.flames_of_war.drawing.overlays import sight_of
from kit.games.flames_of_war.drawing.scenes import SQUARE_KEY, battle_scene, fire_marks
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games import example_raid, example_siege, examples, siege
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.games.siege import Siege
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.scenarios.forces import may_muster
from kit.games.flames_of_war.scenarios.fort_placing import PlaceFort
from kit.games.flames_of_war.scenarios.markers import to_try
from kit.games.flames_of_war.scenarios.objectives import objective_objections
from kit.games.flames_of_war.turn.steps import EndTurn
from kit.table.table import Side, Table
from kit.table.units import Unit

Tables = Mapping[str, Callable[[], Table]]


class MissionDesk(BattleDesk[G]):
    game_type: ClassVar[type[Battle]] = Battle
    example: Any = staticmethod(partial(examples.example, "free-for-all"))  # it takes a seed
    questions: ClassVar[Mapping[str, Question]] = {}
    back: Callable[[], object] | None = None  # to the design that it was opened from

    @classmethod
    def of(cls, given: G | Table | Mission | FilePath | None) -> Self:
        """A desk for a game, for the example forces on a table, or for a mission."""
        if isinstance(given, Table):
            return cls(cls.example(1).afresh(table=given))
        is_mission = cls.game_type is Battle and not (given is None or isinstance(given, Battle))
        return cls(cast(G, examples.example(cast(Mission, given), fresh_seed()) if is_mission else given))

    @cached_property
    def trials(self) -> TrialsPanel:
        return TrialsPanel(self, self._take, self.questions)

    def _take(self, game: G) -> None:
        super().start(game)  # it comes from the study, so that stays
        self.tab = "Play"

    def start(self, game: G) -> None:
        super().start(game)
        self.trials.drop()
        self.pending = PlaceFort()

    def close(self) -> None:
        if "trials" in vars(self):
            self.trials.drop()
        super().close()

    def attempt(self, task: Callable[[], object]) -> None:
        """Also, when the player's action hands the turn to the automatic side, that side plays it."""

        def answered() -> None:
            before, start, latest = self.game.state, self.game.state_at(0), self.game.steps[-1:]
            task()
            played = self.game.state_at(0) is start and all(self.game.steps[-1] is not step for step in latest)
            if played and self.game.steps:
                self.double = self.double and not isinstance(self.game.steps[-1].action, Move | EndTurn)
                if (before.turn, before.side) != (self.game.turn, self.game.state.side):
                    self.selected = ""
                self.solo.reply()

        super().attempt(answered)

    def new_game(self, seed: int) -> G:
        return cast(G, self.example(seed))

    def game_from(self, saved: Table) -> G:
        return self.game.afresh(fresh_seed(), table=saved)

    def fill_new_game(self, form: Form) -> None:
        choices = {"This one": self.game.mission} | own_missions()
        chosen = choices[form.choice("Mission", choices)]
        ours = form.toggles("with", ["this table and forces", "the example's"]) != "the example's"

        def started(chosen: Mission, seed: int) -> G:
            return self.game.afresh(seed, mission=chosen) if ours else cast(G, examples.example(chosen, seed))

        ask_for_mission(form, "Upload a mission", lambda own: self.start(started(own, fresh_seed())))
        self.fill_restart(form, partial(started, chosen))

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        tabs: dict[str, Callable[[Form], None]] = {
            "Play": self.fill_play,
            "Score": partial(fill_score, desk=self),
            "Mission": partial(fill_briefing, state=self.game.state),
            "Trials": self.trials.fill,
        }
        if Stage.FORCES not in self.game.mission.stages:
            tabs["Forces"] = partial(fill_forces, desk=self, editable=may_muster(self.game.state))
        return tabs

    def fill_play(self, form: Form) -> None:
        if self.game.over:
            fill_score(form, self)
        elif self.game.state.phase is Phase.SET_UP:
            set_up_panel.fill_set_up(form, self)
        else:
            fill_turn(form, self)
            self.solo.fill(form, self.do)

    def fill_bar(self, form: Form) -> None:
        if self.back:
            form.button("Back to the design", self.back)

    def scene(self) -> Scene:
        if self.tab == "Trials" and (studied := self.trials.scene()):
            return studied
        state, teams = self.game.state, self.chosen_teams()
        scene = battle_scene(state, self.together, teams[0].platoon if teams else "", self.level)
        scene = scene.plus([*self.solo.marks(), *fort_panel.placing_marks(self), *self._sight(teams)])
        return scene.faulted(objective_objections(state)) if state.at(Stage.OBJECTIVES) else scene

    def _sight(self, teams: list[Stand]) -> list[Mark]:
        state = self.game.state
        if not (self.seeing and state.on_table()):
            return []
        return fire_marks(state, teams) if state.mission.fort else sight_of(state, teams[0]) if teams else []

    def on_click(self, click: Gesture) -> None:
        super().on_click(click)
        set_up_panel.clicked(self, click)

    def on_delete(self, gesture: Gesture) -> None:
        set_up_panel.deleted(self, gesture.key)

    def on_drop(self, drop: Gesture) -> None:
        """A drop on a marker that is to be tried brings each team up to its edge: by hand that takes a pixel's aim."""
        if drop.key == SQUARE_KEY or piece_and_part(drop.key)[0]:
            set_up_panel.dropped(self, drop)
            return
        state, order = self.game.state, self.order(drop)
        for name in (*state.uncharted, *(target.name for target in to_try(state, state.side))):
            if isinstance(order, Move) and drop.at and shapely.intersects_xy(state.table[name].shape, *drop.at):
                order = replace(order, to=name)
        self.do(order)


class RaidDesk(MissionDesk[Raid]):
    game_type = Raid
    example = staticmethod(example_raid.example)
    tables: ClassVar[Tables] = {
        "The example, 6 × 4 ft": example_raid.example_table,
        "The example, 180 × 120 cm": lambda: example_raid.example_table("cm"),
        "Bare, 6 × 4 ft": lambda: Table(72, 48),
        "Bare, 180 × 120 cm": lambda: Table(180, 120, Unit.CM),
    }

    def fill_new_game(self, form: Form) -> None:
        tables = {"This one": lambda: self.game.table, **self.tables}
        table = tables[form.choice("Table", tables)]
        forces = {"These": self.game.state.forces, "The example's": (example_raid.RAIDERS, example_raid.GARRISON)}
        chosen = forces[form.choice("Forces", forces)]
        self.fill_restart(form, lambda seed: self.game.afresh(seed, table=table(), forces=chosen), "the house rules")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Play": self.fill_play, "Score": partial(fill_score, desk=self), "Trials": self.trials.fill}


class SiegeDesk(MissionDesk[Siege]):
    game_type = Siege
    example = staticmethod(example_siege.example)
    tables: ClassVar[Tables] = {
        "The example, 6 × 4 ft": example_siege.example_table,
        "With no clear space": lambda: example_siege.example_table(crowded=True),
        "The example, 180 × 120 cm": lambda: example_siege.example_table("cm"),
        "Bare, 6 × 4 ft": lambda: Table(72, 48),
    }
    together_in_set_up = Setting(False)  # walls are manned a team at a time

    def fill_new_game(self, form: Form) -> None:
        table = self.tables[form.choice("Table", self.tables)]
        self.fill_restart(form, lambda seed: self.game.afresh(seed, table=table()), "the forces and house rules")
        form.say("For your own table, use Open or Upload above.", "faint")
        form.button("Step through an example siege", self.watch_example)

    def fill_play(self, form: Form) -> None:
        super().fill_play(form)
        if not self.game.steps:
            form.button("Watch an example", self.watch_example, tip="A whole siege, to step through with Redo")

    def watch_example(self) -> None:
        self.start(example_siege.example_siege())
        self.game.goto(0)
        self.tray.tell("Press Redo to step through the siege. At any point you can take over and play on.")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {name: fill for name, fill in super().tabs().items() if name != "Mission"}

    def muster(self, side: Side, force: Force) -> object:
        return self.do(siege.Muster(side, force))
