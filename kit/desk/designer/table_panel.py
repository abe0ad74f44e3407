"""The Table tab: a layout from the player's collection, the table's size, and symmetry."""

from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.file_panel import FilePanel
from kit.desk.form import Form
from kit.table.design.arranging import Mirror, ResizeTable
from kit.table.design.sizes import CUSTOM, SIZES
from kit.table.table import Edge, Table
from kit.table.units import Unit

if TYPE_CHECKING:
    from kit.desk.designer.designer import Designer


def fill_table(form: Form, desk: "Designer[Any]", files: FilePanel) -> None:
    pages = {
        "Size": partial(_fill_size, desk=desk),
        "Mirror": partial(_fill_mirror, desk=desk),
        "My collection": desk.collection_page.fill,
        "Sheet": files.fill_terrain,
    }
    pages[form.toggles("page", pages)](form)  # type: ignore[operator]


def _fill_size(form: Form, desk: "Designer[Any]") -> None:
    plan = desk.plan

    def usual(name: str) -> None:
        if size := SIZES.get(name):
            desk.do(ResizeTable(size.width, size.depth, size.unit))

    def convert(unit: Unit) -> None:
        factor = plan.unit.mm / unit.mm
        desk.do(ResizeTable(round(plan.width * factor, 6), round(plan.depth * factor, 6), unit))

    present = next((name for name, size in SIZES.items() if size == Table(plan.width, plan.depth, plan.unit)), CUSTOM)
    form.choice("Usual", [*SIZES, *[CUSTOM] * (present == CUSTOM)], present, usual)
    form.say("Or type your own:")
    with form.row():
        form.number("Width", plan.width, lambda width: desk.do(ResizeTable(width, plan.depth)))
        form.number("Depth", plan.depth, lambda depth: desk.do(ResizeTable(plan.width, depth)))
    form.choice("Unit", Unit, plan.unit, convert)
    form.say(
        "Pieces keep their real size, and their places in proportion. "
        "Deployment areas stretch, as do roads and rivers that reach an edge.",
        "faint",
    )
    bare = Table(plan.width, plan.depth, plan.unit)
    form.button("Start a bare table of this size", lambda: desk.start(desk.game_from(bare)), tip="File keeps this one")


def _fill_mirror(form: Form, desk: "Designer[Any]") -> None:
    form.say("Design one half, and the other is made to match.")
    keep = form.choice("Keep the", [f"{edge} half" for edge in Edge], "south half")
    turned = form.tick("Turn it half way round instead")
    desk.action_button(form, "Mirror the table", Mirror(Edge(keep.split()[0]), turned=turned), primary=True)
    form.say("Unlocked pieces centred in the other half are taken off. Undo brings them back.", "faint")
