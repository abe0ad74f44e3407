"""The photograph pages: straightening a photograph of the table and tracing its pieces, or measuring one piece."""

from contextlib import suppress
from functools import partial
from typing import Any

from shapely import Geometry

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.photos import FOUND, Framing, PiecePhoto, fill_photo_upload
from kit.draw.marks import Mark
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part
from kit.play.checked import Point
from kit.play.names import unused
from kit.play.objections import Illegal
from kit.table.design.layout import Collect
from kit.table.design.plan import Plan
from kit.table.design.tracing import Trace, Underlay, traced
from kit.table.photos.photo import NEAR_EDGES, Photo
from kit.table.photos.tracing import Match
from kit.table.table import DEPLOYMENT_AREA, MARKERS, SIZES, Edge, Piece, Table

UNSAID = "choose…"
SAME = 0.7  # the overlap at which an outline is that of a piece already traced


class TablePhotoPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._match, self.showing = Match.COLOUR, True
        self._framing: Framing | None = None
        self._draft: tuple[Plan, Point, Geometry] | None = None

    @property
    def _found(self) -> Geometry | None:
        """The outline that waits to be named, until the plan changes."""
        return self._draft[2] if self._draft and self._draft[0] is self.desk.plan else None

    def scene(self, usual: Scene) -> Scene:
        if self._framing:
            return self._framing.scene()
        return usual.plus([Mark(self._found, FOUND)]) if self._found else usual

    def takes(self, gesture: Gesture) -> bool:
        if self._framing:
            self._framing.takes(gesture)
        elif gesture.type == "click" and gesture.at and self.desk.plan.photo and self.showing:
            self._trace(gesture.at, gesture.key)
        else:
            return False
        return True

    def fill(self, form: Form) -> None:
        desk = self.desk
        if self._framing:
            return self._fill_framing(form, self._framing)
        if not desk.plan.photo:
            form.say("Photograph the whole table from as high as you can. A scenario's map from a book works too.")
            fill_photo_upload(form, "Upload a photo", self._take)
            return form.say("The design keeps a reduced copy of the table alone, with no location or date.", "faint")
        if self._draft and self._found:
            self._fill_naming(form, self._draft[1])
        else:
            form.say("Click a piece in the photograph to find its outline.", "strong")
            if placed := desk.chosen():
                form.say(f"Put {placed.name} right by its grips: drag one to move it, or click it to take it out.")
            form.say("You can also draw round a piece by hand, in the Design tab.", "faint")
        form.tick("Show the photograph", self.showing, partial(setattr, self, "showing"))
        with form.row():
            fill_photo_upload(form, "New photo", self._take)
            return desk.action_button(form, "Take it away", Underlay(None))

    def _fill_naming(self, form: Form, at: Point) -> None:
        def add(kind: str) -> None:
            self.desk.add(Trace(kind, at, match=self._match))

        def rematch(match: Match) -> None:
            self._match = match
            self._trace(at)

        form.say("What is it?", "strong")
        kinds = [kind for kind in self.desk.plan.palette if kind != DEPLOYMENT_AREA]
        form.toggles("what", [UNSAID, *kinds], UNSAID, add)
        form.choice("Take in", Match, self._match, rematch)

    def _fill_framing(self, form: Form, framing: Framing) -> None:
        plan, (width, depth) = self.desk.plan, framing.photo.size
        present = Table(plan.width, plan.depth, plan.unit)
        sizes = (
            SIZES if present in SIZES.values() else {f"{plan.width:g} × {plan.depth:g} {plan.unit}": present} | SIZES
        )
        if framing.complete:
            form.say("Drag any corner that is out. Zoom in to be exact.", "strong")
        else:
            form.say(f"Click the table's four corners: {len(framing.corners)} so far.", "strong")
            whole = [(0, 0), (width, 0), (width, depth), (0, depth)]
            form.button("The table fills the picture", partial(setattr, framing, "corners", whole))
        table = sizes[form.choice("Table", sizes, next(name for name in sizes if sizes[name] == present))]
        form.say("For another size, set it on the Size page first.", "faint")
        guess = Edge.SOUTH
        with suppress(Illegal):  # too few corners as yet, or ones that Straighten will refuse
            guess = framing.photo.near_edge(framing.corners, table)
        near = form.choice("Nearest edge", NEAR_EDGES, guess)
        keep = bool(plan.placed) and table == present and form.tick("Keep the pieces that are on the map")
        with form.row():
            straighten = partial(self._straighten, framing, table, near, keep)
            form.button("Straighten", straighten, primary=True, enabled=framing.complete)
            form.button("Cancel", partial(setattr, self, "_framing", None))

    def _take(self, photo: Photo) -> None:
        self._framing = Framing(photo)

    def _straighten(self, framing: Framing, table: Table, near: Edge, keep: bool) -> None:
        desk, photo = self.desk, framing.photo.straightened(framing.corners, table, near)
        plan, tab = desk.plan, desk.tab
        if not keep and (plan.placed or (plan.width, plan.depth, plan.unit) != (table.width, table.depth, table.unit)):
            desk.start(desk.game_from(table))
        desk.do(Underlay(photo))
        desk.tab, self._framing, self.showing = tab, None, True

    def _trace(self, at: Point, key: str = "") -> None:
        """Find an outline; but a click on what is traced already selects that."""
        plan, name = self.desk.plan, piece_and_part(key)[0]
        self._draft, self.desk.selected = None, key
        with suppress(*[Illegal] if name else []):
            found = traced(plan, at, self._match)
            if not name or (found & plan.table[name].shape).area < SAME * (found | plan.table[name].shape).area:
                self._draft, self.desk.selected = (plan, at, found), ""


class PiecePhotoPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._photo = PiecePhoto()

    def scene(self, usual: Scene) -> Scene:
        return self._photo.scene() or usual

    def takes(self, gesture: Gesture) -> bool:
        return self._photo.takes(gesture)

    def fill(self, form: Form) -> None:
        plan = self.desk.plan
        self._photo.fill(form, plan.unit)
        if outline := self._photo.outline(plan.unit):
            kinds = [kind for kind, usual in plan.palette.items() if kind not in MARKERS and not usual.fixed]
            kind = form.choice("Kind", kinds, "hill")
            name = form.name("Name", unused(kind.capitalize(), [piece.name for piece in plan.collection]))
            form.button(
                "Add to my collection",
                lambda: self.desk.do(Collect((*plan.collection, Piece(name, kind, outline)))),
                primary=True,
            )
