"""The Table tab: a layout from the player's collection, the table's size, and symmetry."""

from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.file_panel import FilePanel
from kit.desk.form import Form
from kit.desk.sheet_buttons import fill_downloads, fill_upload
from kit.files.grids import File
from kit.files.terrain import survey_collection, terrain_bytes
from kit.play.names import counted
from kit.table.design.arranging import Mirror, ResizeTable
from kit.table.design.collection import Collect, Disown, LayOut, Own
from kit.table.design.placed import Placed
from kit.table.design.sizes import CUSTOM, SIZES
from kit.table.markers import MARKERS
from kit.table.table import Edge, Table
from kit.table.units import Unit

if TYPE_CHECKING:
    from kit.desk.designer.designer import Designer


def fill_table(form: Form, desk: "Designer[Any]", files: FilePanel) -> None:
    pages = {
        "Size": partial(_fill_size, desk=desk),
        "Mirror": partial(_fill_mirror, desk=desk),
        "My collection": partial(_fill_collection, desk=desk),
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


def _fill_mirror(form: Form, desk: "Designer[Any]") -> None:
    form.say("Design one half, and the other is made to match.")
    keep = form.choice("Keep the", [f"{edge} half" for edge in Edge], "south half")
    turned = form.tick("Turn it half way round instead")
    desk.action_button(form, "Mirror the table", Mirror(Edge(keep.split()[0]), turned), primary=True)
    form.say("Unlocked pieces centred in the other half are taken off. Undo brings them back.", "faint")


def _fill_collection(form: Form, desk: "Designer[Any]") -> None:
    plan = desk.plan
    played = (step.action for step in reversed(desk.game.steps[: desk.game.position]))
    seed = form.number("Layout", next((action.seed + 1 for action in played if isinstance(action, LayOut)), 1))
    label = "Lay out a table from my collection"
    form.button(label, lambda: desk.do(LayOut(seed)), primary=True, enabled=bool(plan.collection))
    form.say("Locked pieces, objectives and deployment areas stay. Press again for another layout.", "faint")
    kind = form.choice("Kind", [kind for kind in plan.palette if kind not in MARKERS])
    count = form.number("How many", 1)
    with form.row():
        width = form.number("Width", round(float(plan.palette[kind].width), 2), step=0.5)
        depth = form.number("Depth", round(float(plan.palette[kind].depth), 2), step=0.5)
    with form.row():
        form.button("I own these", lambda: desk.do(Own(kind, count, width, depth)))
        desk.action_button(form, "Just what's on the table", Collect(), tip="Replaces the collection")
    fill_upload(form, "Upload a collection", partial(_collect, desk), "collection.csv")
    if plan.collection:
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, plan.collection, unit=plan.unit))
        with form.row():
            name = form.choice("Owned", [piece.name for piece in plan.collection])
            desk.action_button(form, "Remove", Disown(name), tip="Take it out of the collection")
        sizes = (" × ".join(map(plan.unit.show, Placed(piece).size)) for piece in plan.collection)
        form.table(zip((piece.name for piece in plan.collection), sizes, strict=True))


def _collect(desk: "Designer[Any]", file: File) -> None:
    plan = desk.plan
    survey = survey_collection(file, plan.unit)
    survey.vet(lambda piece: Collect((piece,)).edited(plan))
    if desk.do(Collect(tuple(survey.pieces))):
        pieces = counted(len(survey.pieces), "piece")
        desk.tray.tell(f"The collection is now the {pieces} in {file.name}. {survey.remarks(plan.unit)}")
