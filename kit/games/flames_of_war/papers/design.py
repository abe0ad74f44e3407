"""A Flames of War design on paper."""

from kit.draw.scene import Scene
from kit.draw.terrain import bare_scene, pen_for
from kit.games.flames_of_war.design.plan import Design, painter
from kit.games.flames_of_war.papers.card import Card
from kit.paper.papers import DesignPapers, Marker, Section
from kit.table.table import DEPLOYMENT_AREA


class DesertPapers(DesignPapers[Design]):
    kind = Design.kind

    @property
    def title(self) -> str:
        return "A Flames of War table"

    def scene(self, side: str | None = None) -> Scene:
        table, paint = self.game.table, painter(self.game.state.rules)
        pieces = sorted(table, key=lambda piece: piece.kind != DEPLOYMENT_AREA)
        return bare_scene(table).plus(mark for each in pieces for mark in paint(each, pen_for(table), each.name, False))

    def reference(self) -> list[Section]:
        return Card(self.game.state.rules, self.game.table).sections()

    def markers(self) -> list[Marker]:
        table = self.game.table
        return [Marker("Uncharted", (name, table[name].kind)) for name in self.game.state.mission_hazards(table.pieces)]
