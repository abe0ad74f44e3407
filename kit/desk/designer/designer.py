"""The desk for designing a table: it turns gestures and buttons into edits."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, ClassVar

from kit.desk.designer.page import D, Page, PlanDesk
from kit.desk.designer.pages import CollectionPage, MirrorPage, NotesPage, SheetPage, SizePage
from kit.desk.designer.pen import Pen
from kit.desk.designer.photo_page import PiecePhotoPage, TablePhotoPage
from kit.desk.file_panel import Saver
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.marks import Mark
from kit.draw.plans import over_photo, plan_scene
from kit.draw.scene import Scene
from kit.draw.terrain import ANNOTATION, piece_and_part, piece_key, piece_marks
from kit.files.disk import saves_folder
from kit.play.names import counted
from kit.play.objections import Illegal
from kit.table.design.corners import AddCorner, FindBends, MoveCorner, RemoveCorner, runs_of
from kit.table.design.edits import (
    Duplicate,
    Edit,
    Lock,
    Move,
    Pull,
    Remove,
    Rename,
    Resize,
    SetSide,
    Shift,
    Snap,
)
from kit.table.design.plan import Placed, Plan
from kit.table.design.words import Relabel
from kit.table.geometry.shapes import carried
from kit.table.table import SIZES, Piece, Side, Table
from kit.table.units import Unit

MOST_FAULTS = 12


class Designer(PlanDesk[D]):
    """A game's designer sets `game_type` to its own `Design`, and may override the five things that follow."""

    opens = ("table",)
    noun = "table"

    def __init__(self, start: Table | D | None = None) -> None:
        self.pen = Pen()
        self.by_corners = False  # whether an outline's grips are its own corners, and not its box's
        self._notes, self._table_photo = NotesPage(self), TablePhotoPage(self)
        self._pages = {
            "Size": SizePage(self),
            "Mirror": MirrorPage(self),
            "My collection": CollectionPage(self),
            "Sheet": SheetPage(self),
            "Photo": self._table_photo,
            "Piece photo": PiecePhotoPage(self),
            "Notes": self._notes,
            **self.own_pages(),
        }
        self._open_page = "Size"
        self._foreseen: Plan | None = None
        self._saver = Saver(saves_folder(), lambda notice: self.tray.tell(notice))
        super().__init__(self.game_type(start) if isinstance(start, Table) else start)  # type: ignore[arg-type]
        self.add_class("zz-designer")
        self.map.reports_drags = True

    # What each game may supply.

    notebooks: ClassVar[Mapping[str, str]] = {}
    """The file names of the notebooks that can play on a designed table, by title."""

    def paint(self, piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        return piece_marks(piece, pen, label=label, movable=movable)

    def overlays(self) -> Iterable[Mark]:
        return ()

    def own_tabs(self) -> dict[str, Callable[[Form], None]]:
        return {}

    def own_pages(self) -> dict[str, Page]:
        """More pages for the Table tab."""
        return {}

    # What the panels use.

    @property
    def page(self) -> Page:
        """The page that is open."""
        return self._pages[self._open_page] if self.tab == "Table" else Page(self)

    @property
    def foreseen(self) -> Plan:
        """The plan as it will be if what is being dragged is dropped."""
        return self._foreseen or self.plan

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
            "Design": self._fill_design,
            "Table": self._fill_page,
            **self.own_tabs(),
            "Play": self.fill_play,
        }

    def _fill_design(self, form: Form) -> None:
        fill_design(form, self)
        self._notes.fill_chosen(form)

    def _fill_page(self, form: Form) -> None:
        form.toggles("page", self._pages, self._open_page, partial(setattr, self, "_open_page"))
        self.page.fill(form)

    def fill_play(self, form: Form) -> None:
        fill_hand_over(form, self.plan, self._saver, self.notebooks)

    def scene(self) -> Scene:
        scene = plan_scene(self.plan, self.paint, self._foreseen)
        scene = replace(scene, grips=self._grips()).plus([*self.overlays(), *self.pen.marks(self.plan)])
        if self.plan.photo and self._table_photo.showing:
            scene = over_photo(scene, self.plan.photo)
        return self.page.scene(scene)

    def _grips(self) -> dict[str, Any] | None:
        placed = self.chosen()
        if not placed or self.selected != piece_key(placed.name) or placed.locked:
            return None
        if self.plan.palette[placed.piece.kind].fixed:
            return None
        if self._reshapes(placed):
            return {"box": False, "runs": [list(map(list, run)) for run in runs_of(placed)]}
        return {"box": True, "points": list(map(list, placed.grips))}

    def _reshapes(self, placed: Placed) -> bool:
        return bool(placed.course) or self.by_corners or self.page is self._table_photo

    @property
    def sketching(self) -> bool:
        return bool(self.pen.kind) if self.tab == "Design" else self.page.sketching

    def on_click(self, click: Gesture) -> None:
        if not self.page.takes(click):
            self.selected = click.key
            if self.sketching and click.at:
                self.add(self.pen.clicked(self.plan, click.at))

    def on_sketch(self, sketch: Gesture) -> None:
        if not self.page.takes(sketch) and self.sketching:
            self.add(self.pen.sketched(self.plan, sketch.points))

    def attempt(self, task: Callable[[], object]) -> None:
        self._foreseen, self.files.terrain_kinds = None, [*self.plan.palette, *self.new_kinds]
        super().attempt(task)

    def on_drag(self, drag: Gesture) -> None:
        if not self.page.takes(drag):
            with suppress(Illegal):  # the drop will say why not
                self._foreseen = self._edit(drag).edited(self.plan)

    def on_drop(self, drop: Gesture) -> None:
        if not self.page.takes(drop):
            self.do(self._edit(drop))

    def on_delete(self, gesture: Gesture) -> None:
        if (number := self._notes.number_of(self.selected)) is not None:
            self._notes.erase(number)
        elif placed := self.chosen():
            self.do(RemoveCorner(placed.name, gesture.points[0]) if gesture.points else Remove(placed.name))

    def _edit(self, drop: Gesture) -> Edit:
        if (number := self._notes.number_of(drop.key)) is not None:
            return Relabel(
                number, points=tuple(carried(each, drop.by) for each in self.plan.annotations[number].points)
            )
        name, part = piece_and_part(drop.key)
        if drop.grip is None or not drop.at:
            return Shift(name, drop.by, turn=drop.turn or 0, part=part)
        if not (drop.points and self._reshapes(placed := self.plan[name])):
            return Pull(name, drop.grip, drop.at)
        return (MoveCorner if drop.grip < sum(map(len, runs_of(placed))) else AddCorner)(name, drop.points[0], drop.at)

    # A design throws no dice, so the tray has room for its cover and its objections.

    def _fill_tray(self, form: Form) -> None:
        if self.game.position or self.tray.objections or self.tray.notice:
            super()._fill_tray(form)
        whole, *quarters = self.foreseen.table.cover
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


SELECT = "select"
GRIDS = {Unit.INCH: (0.5, 1, 2, 3, 6), Unit.CM: (1, 2, 2.5, 5, 10)}
ANGLE_STEPS = (5, 15, 30, 45, 90)


def fill_design(form: Form, desk: Designer[Any]) -> None:
    plan, pen = desk.plan, desk.pen

    def take_up(kind: str) -> None:
        desk.selected = ""
        pen.take_up(*(("", False) if kind == SELECT else (kind, plan.palette[kind].line)))

    form.toggles("palette", [SELECT, *plan.palette], pen.kind or SELECT, take_up)
    _fill_snapping(form, desk)
    if pen.kind:
        _fill_pen(form, desk)
    elif placed := desk.chosen():
        _fill_piece(form, desk, placed)
    elif not desk.selected.startswith(ANNOTATION):
        form.say("Choose a kind above, then click the table.", "strong")
        form.say(
            "Or click a piece to change it. Drag it to move it, its round handle to turn it, and a square to resize it."
        )
        form.say("To start from a photograph of your table, go to Photo in the Table tab.", "faint")


def _fill_snapping(form: Form, desk: Designer[Any]) -> None:
    plan = desk.plan
    grids = {f"{step:g}{plan.unit.sign}" if step else "off": step for step in sorted({0, *GRIDS[plan.unit], plan.grid})}
    steps = {f"{step:g}°" if step else "off": step for step in sorted({0, *ANGLE_STEPS, plan.angle_step})}
    grid = next(name for name, step in grids.items() if step == plan.grid)
    angle = next(name for name, step in steps.items() if step == plan.angle_step)
    with form.row():
        form.choice("Grid", grids, grid, lambda name: desk.do(Snap(grids[name], plan.angle_step)))
        form.choice("Turns", steps, angle, lambda name: desk.do(Snap(plan.grid, steps[name])))


def _fill_pen(form: Form, desk: Designer[Any]) -> None:
    pen = desk.pen
    ready_made = desk.plan.palette[pen.kind]
    if ready_made.line:
        form.say(f"Drag along the {pen.kind}, or click each of its bends.", "strong")
        form.number("Width", round(float(pen.width or ready_made.depth), 3), partial(setattr, pen, "width"), step=0.1)
    elif ready_made.fixed:
        form.say(f"Click where the {pen.kind} goes.", "strong")
    else:
        either = f"Click where the {pen.kind} goes, or drag round an outline of your own."
        form.say("Click each corner in turn." if pen.by_corners else either, "strong")
        form.tick("Draw it corner by corner", pen.by_corners, partial(pen.take_up, pen.kind))
    if pen.corners:
        with form.row():
            enough = len(pen.corners) >= (2 if ready_made.line else 3)
            form.button("Finish", lambda: desk.add(pen.finished()), primary=True, enabled=enough)
            form.button("Take back a point", pen.corners.pop)


def _fill_piece(form: Form, desk: Designer[Any], placed: Placed) -> None:
    name, (x, y), (width, depth) = placed.name, placed.centre, placed.size
    usual = desk.plan.palette[placed.piece.kind]

    def number(label: str, value: float, edit: Callable[[float], Edit], step: float = 0.5) -> None:
        form.number(label, round(float(value), 2), lambda typed: desk.do(edit(typed)), step)

    def rename(typed: str) -> None:
        if desk.do(edit := Rename(name, typed)):
            desk.select(edit.name)

    form.entry("Name", name, rename)
    if placed.piece.side:
        form.choice("Side", Side, placed.piece.side, lambda side: desk.do(SetSide(name, side)))
    with form.row():
        number("x", x, lambda typed: Move(name, (typed, y)))
        number("y", y, lambda typed: Move(name, (x, typed)))
    if not usual.fixed:
        with form.row():
            number("Length" if placed.course else "Width", width, lambda typed: Resize(name, width=typed))
            number("Width" if placed.course else "Depth", depth, lambda typed: Resize(name, depth=typed))
    with form.row():
        number("Angle", placed.angle, lambda typed: Move(name, angle=typed), step=5)
        form.tick("Locked", placed.locked, lambda locked: desk.do(Lock(name, locked)))
    if not (placed.course or usual.fixed):
        with form.row():
            form.tick("Edit its corners", desk.by_corners, partial(setattr, desk, "by_corners"))
            if usual.line:
                desk.action_button(form, "Find its bends", FindBends(name))
    with form.row():
        form.button("Duplicate", lambda: desk.add(Duplicate(name)))
        desk.action_button(form, "Delete", Remove(name), enabled=not placed.locked)
    if (placed.course or desk.by_corners) and not (usual.fixed or placed.locked):
        form.say("Drag a square to move it, or click it to take it out. Drag a dot to add one.", "faint")


def fill_hand_over(form: Form, plan: Plan, saver: Saver, notebooks: Mapping[str, str]) -> None:
    form.heading("Play on this table")
    if plan.faults:
        form.say(f"It has {counted(len(plan.faults), 'objection')}, which the game may raise again.")
    form.say("1. Save the table.", "strong")
    path = saver.fill(form, plan.table, form.entry("Call it", "My table"), "Save the table")
    form.say("2. Go to the game's desk.", "strong")
    for title, notebook in notebooks.items():
        form.html(f'<p>{escape(title)}<span class="zz-notebook">: run <i>{escape(notebook)}</i></span></p>')
    form.say(f"3. In its File tab, choose {path.stem} and press Open.", "strong")
    form.say("The File tab here keeps the whole design, with its locks, collection and history.", "faint")
