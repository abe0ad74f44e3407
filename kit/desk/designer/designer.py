"""The desk for designing a table: it turns gestures into edits."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from kit.desk.designer.collection_page import CollectionPage
from kit.desk.designer.pen import Pen
from kit.desk.designer.piece_panel import fill_design
from kit.desk.designer.play_panel import fill_hand_over
from kit.desk.designer.table_panel import fill_table
from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.saver import Saver
from kit.draw.grips import grip_mark
from kit.draw.plans import plan_scene, usual_marks
from kit.draw.scene import Mark, Scene
from kit.draw.terrain import piece_and_part, piece_key
from kit.play.names import counted
from kit.play.objections import Illegal
from kit.table.cover import cover
from kit.table.design.design import Design
from kit.table.design.edits import Edit, Pull, Remove, Shift
from kit.table.design.placed import Placed
from kit.table.design.plan import Plan
from kit.table.design.sizes import SIZES
from kit.table.table import Piece, Table

D = TypeVar("D", bound=Design[Any])

MOST_FAULTS = 12


class Designer(Desk[D]):
    """A game's designer sets `game_type` to its own `Design`, and may override the four things that follow."""

    opens = ("table",)

    def __init__(self, start: Table | D | None = None) -> None:
        self.pen, self.collection_page = Pen(), CollectionPage(self)
        self._foreseen: Plan | None = None
        self._saver = Saver(Path("saves").absolute(), lambda notice: self.tray.tell(notice))
        super().__init__(self.game_type(start) if isinstance(start, Table) else start)  # type: ignore[arg-type]
        self._files.terrain_kinds = self.plan.palette
        self.add_class("zz-designer")
        self.map.reports_drags = True

    # What each game may supply.

    notebooks: ClassVar[Mapping[str, str]] = {}
    """The file names of the notebooks that can play on a designed table, by title."""

    def paint(self, piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        return usual_marks(piece, pen, label, movable)

    def overlays(self) -> Iterable[Mark]:
        return ()

    def own_tabs(self) -> dict[str, Callable[[Form], None]]:
        return {}

    # What the panels use.

    @property
    def plan(self) -> Plan:
        plan: Plan = self.game.state
        return plan

    @property
    def foreseen(self) -> Plan:
        """The plan as it will be if what is being dragged is dropped."""
        return self._foreseen or self.plan

    def chosen(self) -> Placed | None:
        """The selected piece, or the one whose part is selected."""
        name = piece_and_part(self.selected)[0]
        return self.plan[name] if name in self.plan.table else None

    def select(self, name: str) -> None:
        self.selected = piece_key(name)
        self.pen.take_up("")

    def add(self, edit: Edit | None) -> None:
        """Add a piece, and select it."""
        if edit and self.do(edit):
            self.select(self.plan.placed[-1].name)

    # What every desk supplies.

    def new_game(self, seed: int) -> D:
        return self.game_type(SIZES["6 × 4 ft"])  # type: ignore[return-value]

    def game_from(self, saved: Table) -> D:
        """The player still owns the same pieces, whatever the table."""
        record = type(self.game)(saved, rules=self.plan.rules).record()
        start = record.start.with_collection_of(self.plan)
        design: D = type(self.game).from_record(replace(record, start=start, state=start))
        return design

    def start(self, game: D) -> None:
        self.pen.take_up("")
        self._saver.forget()
        super().start(game)

    def fill_new_game(self, form: Form) -> None:
        size = form.choice("Table", SIZES)
        form.button("New bare table", lambda: self.start(self.game_from(SIZES[size])))

    def tabs(self) -> dict[str, Callable[[Form], None]]:
        return {
            "Design": partial(fill_design, desk=self),
            "Table": partial(fill_table, desk=self, files=self._files),
            **self.own_tabs(),
            "Play": self.fill_play,
        }

    def fill_play(self, form: Form) -> None:
        fill_hand_over(form, self.plan, self._saver, self.notebooks)

    def scene(self) -> Scene:
        scene = plan_scene(self.plan, self.paint, self._foreseen)
        scene = scene.plus([*self.overlays(), *self.pen.marks(self.plan)])
        placed = self.chosen()
        if not placed or self.selected != piece_key(placed.name):
            return scene
        rigid = placed.locked or self.plan.palette[placed.piece.kind].fixed
        return scene if rigid else scene.plus([grip_mark(placed.grips, box=not placed.course)])

    @property
    def sketching(self) -> bool:
        return bool(self.pen.kind) and self.tab == "Design"

    def on_click(self, click: Gesture) -> None:
        self.selected = click.key
        if self.sketching and click.at:
            self.add(self.pen.clicked(self.plan, click.at))

    def on_sketch(self, sketch: Gesture) -> None:
        if self.sketching:
            self.add(self.pen.sketched(self.plan, sketch.points))

    def attempt(self, deed: Callable[[], object]) -> None:
        self._foreseen = None
        super().attempt(deed)

    def on_drag(self, drag: Gesture) -> None:
        with suppress(Illegal):  # the drop will say why not
            self._foreseen = _edit(drag).edited(self.plan)

    def on_drop(self, drop: Gesture) -> None:
        self.do(_edit(drop))

    def on_delete(self, gesture: Gesture) -> None:
        if placed := self.chosen():
            self.do(Remove(placed.name))

    # A design throws no dice, so the tray has room for its cover and its objections.

    def _fill_tray(self, form: Form) -> None:
        if self.game.position or self.tray.objections or self.tray.notice:
            super()._fill_tray(form)
        whole, *quarters = cover(self.foreseen.table)
        shares = (f"{name} {share:.0f}%" for name, share in zip(("NW", "NE", "SW", "SE"), quarters, strict=True))
        faults = self.foreseen.faults
        form.say(
            f"{whole:.0f}% terrain cover · {counted(len(faults), 'objection') if faults else 'no objections'}", "strong"
        )
        form.say(" · ".join(shares), "faint")
        for objection, pieces in faults[:MOST_FAULTS]:
            form.button(objection.message, partial(self._show_fault, pieces), tip=f"{objection.rule}: select the piece")
        if len(faults) > MOST_FAULTS:
            form.say(f"And {len(faults) - MOST_FAULTS} more.", "faint")

    def _show_fault(self, pieces: tuple[str, ...]) -> None:
        """Select the pieces at fault, one at each press."""
        name = piece_and_part(self.selected)[0]
        self.select(pieces[(pieces.index(name) + 1) % len(pieces) if name in pieces else 0])
        self.tab = "Design"


def _edit(drop: Gesture) -> Edit:
    name, part = piece_and_part(drop.key)
    if drop.grip is not None and drop.at:
        return Pull(name, drop.grip, drop.at)
    return Shift(name, drop.by, turn=drop.turn or 0, part=part)
