"""The desk for laying a table: it turns gestures into the procedure's actions."""

from collections.abc import Callable
from functools import partial

import shapely
from shapely import Geometry

from kit.desk.desk import Desk, fresh_seed
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_key
from kit.games.mortem.desks.bench import Bench
from kit.games.mortem.desks.lookout import Lookout
from kit.games.mortem.desks.play_panel import fill_play
from kit.games.mortem.desks.reference import Outlook, fill_types
from kit.games.mortem.drawing import layout_scene
from kit.games.mortem.layout import Layout
from kit.games.mortem.placing import Pivot, Place, Remove, Shift, nearest, shifts
from kit.games.mortem.preparing import MOST_BENDS, LayWaterway
from kit.games.mortem.state import Stage, State
from kit.games.mortem.terms import moving_terms
from kit.play.checked import Point
from kit.play.names import counted
from kit.table.geometry.shapes import carried


class LayoutDesk(Desk[Layout]):
    game_type = Layout

    # How the players mean to go on, as set in the panel.
    by_hand = False
    own = False

    def __init__(self, game: Layout | None = None) -> None:
        self.bench, self.lookout, self.outlook = Bench(self), Lookout(), Outlook()
        self._hovering: tuple[State, Place] | None = None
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
        source = " from your collection" * self.from_collection
        self.tray.tell(f"Laid {counted(len(layout.table.pieces), 'piece')}{source}. The Log tab has every roll.")

    def start(self, game: Layout) -> None:
        super().start(game)
        self.by_hand, self.lookout.spots = False, []

    def fill_new_game(self, form: Form) -> None:
        seed = form.number("Dice seed", 0)
        form.button("New game", lambda: self.start(self.again(seed)))
        kept = "It keeps the battlefield, collection and house rules."
        form.say(f"{kept} Seed 0 is fresh dice; this game's is {self.game.seed}.", "faint")

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        state = self.game.state
        return {
            "Play": self.fill_play,
            "Size": self.bench.fill,
            "Types": partial(fill_types, state=state),
            "Odds": lambda form: self.outlook.fill(form, state, self.from_collection),
        }

    def fill_play(self, form: Form) -> None:
        fill_play(form, self)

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
            return self.bench.drawing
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

    def scene(self) -> Scene:
        state = self.game.state
        # The piece in play is always the selected one, so that its handle shows.
        self.selected = piece_key(state.latest.name) if state.hand or state.options else ""
        if self.tab == "Size":
            return self.bench.scene()
        if self.tab == "Odds":
            return self.outlook.scene(state, self.from_collection)
        if state.hand:
            return layout_scene(state, state.hand.moved(self.hover.centre, self.hover.angle), self.hover.angle)
        return layout_scene(state).plus(self.lookout.marks(state) if self.game.finished else ())

    def on_click(self, click: Gesture) -> None:
        if click.at is None or self.tab in ("Size", "Odds"):
            return
        if self.game.finished:
            self.lookout.add(self.game.table, click.at)
        elif self.game.state.hand and click.key != self.selected:
            self._hold(click.at, self.hover.angle)

    def on_drop(self, drop: Gesture) -> None:
        state = self.game.state
        if self.game.finished:
            self.lookout.drag(state.table, drop.key, drop.by)
        elif state.hand:
            self._hold(carried(self.hover.centre, drop.by), self.hover.angle + (drop.turn or 0))
        elif drop.turn:
            self.do(Pivot(drop.turn))
        elif any(drop.by):
            state.require(Stage.ADJUST, "shift a piece")
            self.do(Shift(_snapped(shifts(state, moving_terms(state)), drop.by, state.bw) or drop.by))

    def on_delete(self, gesture: Gesture) -> None:
        if self.game.state.options:
            self.do(Remove())

    def on_sketch(self, sketch: Gesture) -> None:
        if self.tab == "Size":
            self.bench.sketched(sketch.points)
        elif len(sketch.points) > 1:
            self.do(LayWaterway(sketch.points[:: 1 + len(sketch.points) // MOST_BENDS]))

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
    return nearest(region, point) if shapely.dwithin(region, shapely.Point(point), within) else None
