"""The Table tab's page for the pieces that a player owns."""

from functools import partial
from typing import TYPE_CHECKING, Any

from kit.desk.form import Form
from kit.desk.sheet_buttons import fill_downloads, fill_upload
from kit.desk.strange_kinds import StrangeKinds
from kit.files.grids import File
from kit.files.terrain import survey_collection, terrain_bytes
from kit.play.names import counted
from kit.table.design.collection import Collect, Disown, LayOut, Own
from kit.table.design.placed import Placed
from kit.table.markers import MARKERS
from kit.table.table import Piece
from kit.table.units import Unit

if TYPE_CHECKING:
    from kit.desk.designer.designer import Designer


class CollectionPage:
    """An upload with bare numbers or strange kinds waits here until the player has said what they mean."""

    def __init__(self, desk: "Designer[Any]") -> None:
        self._desk = desk
        self._waiting: _Upload | None = None

    def fill(self, form: Form) -> None:
        if self._waiting:
            return self._fill_questions(form, self._waiting)
        desk, plan = self._desk, self._desk.plan
        played = (step.action for step in reversed(desk.game.steps[: desk.game.position]))
        seed = form.number("Layout", next((action.seed + 1 for action in played if isinstance(action, LayOut)), 1))
        label = "Lay out a table from my collection"
        form.button(label, lambda: desk.do(LayOut(seed)), primary=True, enabled=bool(plan.collection))
        form.say("Locked pieces, objectives and deployment areas stay. Press again for another layout.", "faint")
        fill_upload(form, "Upload a collection", self._take, "collection.csv")
        self._fill_adding(form)
        return self._fill_owned(form) if plan.collection else None

    @property
    def _kinds(self) -> list[str]:
        return [kind for kind in self._desk.plan.palette if kind not in MARKERS]

    def _fill_adding(self, form: Form) -> None:
        desk = self._desk
        with form.row():
            kind, count = form.choice("Kind", self._kinds), form.number("How many", 1)
        with form.row():
            width = form.number("Width", round(float(desk.plan.palette[kind].width), 2), step=0.5)
            depth = form.number("Depth", round(float(desk.plan.palette[kind].depth), 2), step=0.5)
        with form.row():
            form.button("I own these", lambda: desk.do(Own(kind, count, width, depth)))
            desk.action_button(form, "Just what's on the table", Collect(), tip="Replaces the collection")

    def _fill_owned(self, form: Form) -> None:
        plan = self._desk.plan
        with form.row():
            name = form.choice("Owned", [piece.name for piece in plan.collection])
            self._desk.action_button(form, "Remove", Disown(name), tip="Take it out of the collection")
        form.table((piece.name, " × ".join(map(plan.unit.show, Placed(piece).size))) for piece in plan.collection)
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, plan.collection, unit=plan.unit))

    def _fill_questions(self, form: Form, upload: "_Upload") -> None:
        form.say(f"{upload.file.name} has {counted(len(upload.survey.pieces), 'piece')}.")
        if upload.bare:
            form.choice("Its bare numbers are", Unit, upload.unit, upload.measure_in)
        upload.kinds.fill(form)
        with form.row():
            form.button("Use this collection", partial(self._collect, upload), primary=True)
            form.button("Cancel", partial(self._wait_on, None))

    def _take(self, file: File) -> None:
        upload = _Upload(file, self._desk.plan.unit, self._kinds)
        if upload.bare or upload.kinds.meanings:
            self._wait_on(upload)
        else:
            self._collect(upload)

    def _wait_on(self, upload: "_Upload | None") -> None:
        self._waiting = upload
        self._desk.tray.clear()

    def _collect(self, upload: "_Upload") -> None:
        desk, plan, survey = self._desk, self._desk.plan, upload.survey

        def meant(piece: Piece) -> Piece:
            return plan.converted(Placed(upload.kinds.meant(piece)), upload.unit).piece

        survey.vet(lambda piece: Collect((meant(piece),)).edited(plan))
        if desk.do(Collect(tuple(map(meant, survey.pieces)))):
            self._waiting = None
            pieces = counted(len(survey.pieces), "piece")
            desk.tray.tell(f"The collection is now the {pieces} in {upload.file.name}. {survey.remarks(upload.unit)}")


class _Upload:
    def __init__(self, file: File, unit: Unit, kinds: list[str]) -> None:
        self.file = file
        self.measure_in(unit)
        self.bare, self.kinds = None in self.survey.units, StrangeKinds(kinds, self.survey.pieces)

    def measure_in(self, unit: Unit) -> None:
        self.survey, self.unit = survey_collection(self.file, unit), unit
