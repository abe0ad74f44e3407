"""The table designer, with Megablitz's terrain."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from kit.desk.designer.designer import Designer
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.games.megablitz.design import Design
from kit.games.megablitz.example_battle import example_table
from kit.games.megablitz.views.drawing import in_kilometres, terrain_marks
from kit.table.table import Piece


class TableDesk(Designer[Design]):
    game_type = Design
    notebooks: ClassVar[Mapping[str, str]] = {"Megablitz": "megablitz.ipynb"}

    def new_game(self, seed: int) -> Design:
        return Design(example_table())

    def paint(self, piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        return terrain_marks(piece, pen, label, movable)

    def scene(self) -> Scene:
        return in_kilometres(super().scene(), self.plan.unit, self.game.state.km)
