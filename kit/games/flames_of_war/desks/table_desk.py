"""The table designer, with the Flames of War palette and its sight and reach."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from kit.desk.designer.designer import Designer
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Mark
from kit.games.flames_of_war.design.plan import Design, painter
from kit.games.flames_of_war.design.sample import example
from kit.games.flames_of_war.desks.sight_panel import TEAM_KEYS, SightPanel
from kit.games.flames_of_war.missions.hazards import MISSION_HAZARDS
from kit.play.actions import AmendRules
from kit.table.table import Piece, Table


class TableDesk(Designer[Design]):
    game_type = Design
    notebooks: ClassVar[Mapping[str, str]] = {
        "Chart the Unknown": "start.ipynb",
        "Plan the raid": "plan-the-raid.ipynb",
        "Desert Fort": "desert-fort.ipynb",
    }

    def __init__(self, start: Table | Design | None = None) -> None:
        self.sight = SightPanel()
        super().__init__(start)

    def new_game(self, seed: int) -> Design:
        return example()

    def fill_new_game(self, form: Form) -> None:
        super().fill_new_game(form)
        form.button("The example", lambda: self.start(example()))

    def paint(self, piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        return painter(self.game.state.rules)(piece, pen, label, movable)

    def overlays(self) -> Iterable[Mark]:
        return self.sight.marks(self.foreseen.table, self.game.state.rules)

    def own_tabs(self) -> dict[str, Callable[[Form], None]]:
        return {"Sight": lambda form: self.sight.fill(form, self.foreseen.table, self.game.state.rules)}

    def fill_play(self, form: Form) -> None:
        super().fill_play(form)
        plan = self.game.state
        form.tick(
            "Check it for Chart the Unknown", plan.rules.for_chart, lambda on: self.do(AmendRules({"for_chart": on}))
        )
        if plan.rules.for_chart:
            down = len(plan.mission_hazards(plan.table.pieces))
            rest = " The players place the rest in the game." if down < MISSION_HAZARDS else ""
            form.say(f"It has {down} of that mission's {MISSION_HAZARDS} hazards.{rest}", "faint")

    def attempt(self, deed: Callable[[], object]) -> None:
        self.sight.in_hand = None
        super().attempt(deed)

    def on_click(self, click: Gesture) -> None:
        super().on_click(click)
        question = self.sight.question
        if self.tab == "Sight" and click.at and click.key not in TEAM_KEYS and question.spots(self.plan.table):
            self.selected, self.sight.question = "", question.with_team_at(self.plan.table, 0, click.at)

    def on_drag(self, drag: Gesture) -> None:
        if drag.key in TEAM_KEYS:
            self.sight.in_hand = self.sight.question.with_team_slid(self.plan.table, drag.key, drag.by)
        else:
            super().on_drag(drag)

    def on_drop(self, drop: Gesture) -> None:
        if drop.key in TEAM_KEYS:
            self.sight.question = self.sight.question.with_team_slid(self.plan.table, drop.key, drop.by)
        else:
            super().on_drop(drop)
