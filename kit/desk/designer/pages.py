"""The Table tab's pages: the table's size, mirroring it, its sheet, the player's collection, and notes and labels."""

from functools import partial
from typing import Any

import shapely

from kit.desk.designer.page import Page, PlanDesk
from kit.desk.designer.pen import NEAR, TREMOR
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.desk.tabs import fill_map_downloads
from kit.desk.uploads import CollectionUpload, fill_downloads
from kit.draw.terrain import annotation_key, pen_for
from kit.files.terrain import terrain_bytes
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Mirror, ResizeTable
from kit.table.design.layout import USUAL_COVER, Collect, Disown, LayOut, Offer, Own, cleared, offers
from kit.table.design.plan import Placed, Plan
from kit.table.design.words import Arrow, Describe, Erase, Label, Relabel
from kit.table.geometry.paths import length
from kit.table.table import CUSTOM, MARKERS, SIZES, Edge, Piece, Table
from kit.table.units import Unit


class SizePage(Page):
    def fill(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan

        def usual(name: str) -> None:
            if size := SIZES.get(name):
                desk.do(ResizeTable(size.width, size.depth, size.unit))

        def convert(unit: Unit) -> None:
            factor = plan.unit.mm / unit.mm
            desk.do(ResizeTable(round(plan.width * factor, 6), round(plan.depth * factor, 6), unit))

        present = next(
            (name for name, size in SIZES.items() if size == Table(plan.width, plan.depth, plan.unit)), CUSTOM
        )
        form.choice("Usual", [*SIZES, *([CUSTOM] if present == CUSTOM else [])], present, usual)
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
        form.button(
            "Start a bare table of this size", lambda: desk.start(desk.game_from(bare)), tip="Undo brings this one back"
        )


class MirrorPage(Page):
    def fill(self, form: Form) -> None:
        desk = self.desk
        form.say("Design one half, and the other is made to match.")
        keep = form.choice("Keep the", [f"{edge} half" for edge in Edge], "south half")
        turned = form.tick("Turn it half way round instead")
        desk.action_button(form, "Mirror the table", Mirror(Edge(keep.split()[0]), turned=turned), primary=True)
        form.say("Unlocked pieces centred in the other half are taken off. Undo brings them back.", "faint")


class SheetPage(Page):
    def fill(self, form: Form) -> None:
        self.desk.files.fill_terrain(form)


OFFERS = 4
DENSITIES = {f"{cover}% cover": cover for cover in (10, 15, 20, USUAL_COVER, 40)} | {"every piece": 100}


class CollectionPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._upload = CollectionUpload(lambda piece: Collect((piece,)).edited(desk.plan), self._collect, desk.adopt)
        self._offers: dict[LayOut, Offer] = {}
        self._offered_for: Plan | None = None

    def fill(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        kinds = [kind for kind in plan.palette if kind not in MARKERS]
        if not self._upload.waiting:
            self._fill_layouts(form)
        self._upload.fill(form, "collection.csv", plan.unit, [*kinds, *desk.new_kinds])
        if self._upload.waiting:
            return
        with form.row():
            kind, count = form.choice("Kind", kinds), form.number("How many", 1)
        with form.row():
            width = form.number("Width", round(float(plan.palette[kind].width), 2), step=0.5)
            depth = form.number("Depth", round(float(plan.palette[kind].depth), 2), step=0.5)
        with form.row():
            form.button("I own these", lambda: desk.do(Own(kind, count, width, depth)))
            desk.action_button(form, "Just what's on the table", Collect(), tip="Replaces the collection")
        if plan.collection:
            self._fill_owned(form)

    def _fill_layouts(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        played = [step.action for step in desk.game.steps[: desk.game.position] if isinstance(step.action, LayOut)]
        with form.row():
            cover = DENSITIES[form.choice("Up to", DENSITIES, f"{USUAL_COVER}% cover")]
            seed = form.number("Layout", max([0, *(each.seed for each in (*self._offers, *played[-1:]))]) + 1)
        lay_out = partial(self._lay_out, seed, cover)
        form.button("Lay out a table from my collection", lay_out, primary=True, enabled=bool(plan.collection))
        if self._offered_for != cleared(plan):
            return form.say(
                "Locked pieces, objectives and deployment areas stay. You get four to choose from.", "faint"
            )
        named = {
            f"No. {offer.seed}: {offer.cover:.0f}% cover, {offer.open:.0f}% open, {offer.even:.0f}% even": edit
            for edit, offer in self._offers.items()
        }
        showing = next((name for name, edit in named.items() if [edit] == played[-1:]), None)
        form.toggles("offers", named, showing, lambda name: desk.do(named[name]))
        return form.say("Open is the long sight lines that are clear. Even compares the table's halves.", "faint")

    def _lay_out(self, seed: int, cover: float) -> None:
        self._offers, self._offered_for = offers(self.desk.plan, OFFERS, seed, cover), cleared(self.desk.plan)
        self.desk.do(next(iter(self._offers)))

    def _fill_owned(self, form: Form) -> None:
        plan = self.desk.plan
        with form.row():
            name = form.choice("Owned", [piece.name for piece in plan.collection])
            self.desk.action_button(form, "Remove", Disown(name), tip="Take it out of the collection")
        form.table((piece.name, " × ".join(map(plan.unit.show, Placed(piece).size))) for piece in plan.collection)
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, plan.collection, unit=plan.unit))

    def _collect(self, pieces: list[Piece], news: str) -> bool:
        if done := self.desk.do(Collect(tuple(pieces))):
            self.desk.tray.tell(news)
        return done


SELECT, LABEL, ARROW = TOOLS = ("select", "add a label", "add an arrow")


class NotesPage(Page):
    def __init__(self, desk: PlanDesk[Any]) -> None:
        super().__init__(desk)
        self._tool = SELECT

    @property
    def sketching(self) -> bool:
        return self._tool != SELECT

    def number_of(self, key: str) -> int | None:
        """The label or arrow that a key stands for."""
        return next((n for n in range(len(self.desk.plan.annotations)) if annotation_key(n) == key), None)

    def takes(self, gesture: Gesture) -> bool:
        if not self.sketching or gesture.type not in ("click", "sketch"):
            return False
        points, pen = gesture.points or (gesture.at or (0, 0),), pen_for(self.desk.plan.table)
        if self._tool == LABEL:
            edit: Edit = Label("Label", points[0])
        elif length(points) > 2 * NEAR * pen:
            edit = Arrow(tuple(shapely.linestrings(points).simplify(2 * TREMOR * pen).coords))
        else:
            raise impossible("Arrows", "An arrow is drawn by dragging. Drag from its tail to its head.")
        if self.desk.do(edit):
            self._tool, self.desk.selected = SELECT, annotation_key(len(self.desk.plan.annotations) - 1)
        return True

    def fill(self, form: Form) -> None:
        desk, plan = self.desk, self.desk.plan
        form.entry("Title", plan.title, lambda title: desk.do(Describe(title=title)))
        form.paragraphs("Notes", plan.notes, lambda notes: desk.do(Describe(notes=notes)))
        form.toggles("tool", TOOLS, self._tool, partial(setattr, self, "_tool"))
        if self.sketching:
            form.say("Click where it goes." if self._tool == LABEL else "Drag from its tail to its head.", "strong")
        else:
            self.fill_chosen(form)
        fill_map_downloads(form, desk.game)
        form.say("All of these reach both sides' briefings and the battle report.", "faint")

    def fill_chosen(self, form: Form) -> None:
        desk = self.desk
        if (number := self.number_of(desk.selected)) is not None:
            with form.row():
                form.entry("Words", desk.plan.annotations[number].text, lambda text: desk.do(Relabel(number, text)))
                form.button("Erase", partial(self.erase, number))

    def erase(self, number: int) -> None:
        if self.desk.do(Erase(number)):
            self.desk.selected = ""  # or the next would have its number
