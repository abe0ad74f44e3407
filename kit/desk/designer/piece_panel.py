"""The Design tab: the palette, and the exact numbers of the selected piece."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.form import Form
from kit.table.design.adding import Duplicate
from kit.table.design.arranging import Snap
from kit.table.design.edits import Edit, Lock, Move, Remove, Rename, Resize
from kit.table.design.placed import Placed
from kit.table.units import Unit

if TYPE_CHECKING:
    from kit.desk.designer.designer import Designer

SELECT = "select"
GRIDS = {Unit.INCH: (0.5, 1, 2, 3, 6), Unit.CM: (1, 2, 2.5, 5, 10)}
ANGLE_STEPS = (5, 15, 30, 45, 90)


def fill_design(form: Form, desk: "Designer[Any]") -> None:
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
    else:
        form.say("Choose a kind above, then click the table.", "strong")
        form.say(
            "Or click a piece to change it. Drag it to move it, its round handle to turn it, and a square to resize it."
        )


def _fill_snapping(form: Form, desk: "Designer[Any]") -> None:
    plan = desk.plan
    grids = {f"{step:g}{plan.unit.sign}" if step else "off": step for step in sorted({0, *GRIDS[plan.unit], plan.grid})}
    steps = {f"{step:g}°" if step else "off": step for step in sorted({0, *ANGLE_STEPS, plan.angle_step})}
    grid = next(name for name, step in grids.items() if step == plan.grid)
    angle = next(name for name, step in steps.items() if step == plan.angle_step)
    with form.row():
        form.choice("Grid", grids, grid, lambda name: desk.do(Snap(grids[name], plan.angle_step)))
        form.choice("Turns", steps, angle, lambda name: desk.do(Snap(plan.grid, steps[name])))


def _fill_pen(form: Form, desk: "Designer[Any]") -> None:
    pen = desk.pen
    stock = desk.plan.palette[pen.kind]
    if stock.line:
        form.say(f"Drag along the {pen.kind}, or click each of its bends.", "strong")
        form.number("Width", round(float(pen.width or stock.depth), 3), partial(setattr, pen, "width"), step=0.1)
    elif stock.fixed:
        form.say(f"Click where the {pen.kind} goes.", "strong")
    else:
        ready_made = f"Click where the {pen.kind} goes, or drag round an outline of your own."
        form.say("Click each corner in turn." if pen.by_corners else ready_made, "strong")
        form.tick("Draw it corner by corner", pen.by_corners, partial(pen.take_up, pen.kind))
    if pen.corners:
        with form.row():
            enough = len(pen.corners) >= (2 if stock.line else 3)
            form.button("Finish", lambda: desk.add(pen.finished()), primary=True, enabled=enough)
            form.button("Take back a point", pen.corners.pop)


def _fill_piece(form: Form, desk: "Designer[Any]", placed: Placed) -> None:
    name, (x, y), (width, depth) = placed.name, placed.centre, placed.size

    def number(label: str, value: float, edit: Callable[[float], Edit], step: float = 0.5) -> None:
        form.number(label, round(float(value), 2), lambda typed: desk.do(edit(typed)), step)

    def rename(typed: str) -> None:
        if desk.do(edit := Rename(name, typed)):
            desk.select(edit.name)

    form.entry("Name", name, rename)
    with form.row():
        number("x", x, lambda typed: Move(name, (typed, y)))
        number("y", y, lambda typed: Move(name, (x, typed)))
    if not desk.plan.palette[placed.piece.kind].fixed:
        with form.row():
            number("Length" if placed.course else "Width", width, lambda typed: Resize(name, width=typed))
            number("Width" if placed.course else "Depth", depth, lambda typed: Resize(name, depth=typed))
    with form.row():
        number("Angle", placed.angle, lambda typed: Move(name, angle=typed), step=5)
        form.tick("Locked", placed.locked, lambda locked: desk.do(Lock(name, locked)))
    with form.row():
        form.button("Duplicate", lambda: desk.add(Duplicate(name)))
        desk.action_button(form, "Delete", Remove(name), enabled=not placed.locked)
