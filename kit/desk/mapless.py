"""A desk for a game on a real table: one column of big controls that fits a phone, and no map to keep up."""

from collections.abc import Callable

from kit.desk.desk import Desk, G
from kit.desk.form import Form
from kit.draw.scene import Scene


class MaplessDesk(Desk[G]):
    """A scorekeeper's desk supplies `game_type`, `new_game` and `fill_play`, and gets all the rest that a desk has."""

    def __init__(self, game: G | None = None) -> None:
        super().__init__(game)
        self.add_class("zz-mapless")

    def planned_map(self) -> Scene | None:
        """A map to look at, on a tab of its own, if the game was planned on one."""
        return None

    def _all_tabs(self) -> dict[str, Callable[[Form], None]]:
        own = self.tabs() | ({"Map": lambda form: None} if self.planned_map() else {})
        return own | super()._all_tabs()

    def _draw(self) -> None:
        *_, history, side = self.children
        if scene := self.planned_map() if self.tab == "Map" else None:
            self.map.show(scene)
        self.children = [self.map, history, side] if scene else [history, side]

    def _fill_history(self, form: Form) -> None:
        with form.row():
            self._fill_undo(form)
            form.tick("Real dice", self.real_dice, lambda real: setattr(self, "real_dice", real))
            self.fill_bar(form)
