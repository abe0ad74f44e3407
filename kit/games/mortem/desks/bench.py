"""The Size tab: an outline that is drawn, typed or picked from the collection, on a cutting mat."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import shapely
from shapely import Geometry

from kit.desk.form import Form
from kit.desk.uploads import fill_downloads, fill_upload
from kit.draw.scene import Scene
from kit.files.sheets.cells import File
from kit.files.terrain import parse_collection, terrain_bytes
from kit.games.mortem.collection import Collection, in_short
from kit.games.mortem.house_rules import Density
from kit.games.mortem.preparing import Collect, Discard, Restock
from kit.games.mortem.scale import Format, Scale
from kit.games.mortem.sizing import COMPULSORY, OPTIONAL, Figure, Sizing, cutting_mat, in_cm, outline
from kit.games.mortem.terrain import WATERWAYS, Going, Terrain, Territory
from kit.play.checked import Point
from kit.play.names import counted, listed
from kit.play.objections import impossible
from kit.table.table import Piece
from kit.table.units import Unit

if TYPE_CHECKING:
    from kit.games.mortem.desks.layout_desk import LayoutDesk

DRAW, TYPE, COLLECTION = SOURCES = ("Draw it", "Type it", "My collection")


class Bench:
    """What is being sized. None of it is part of the game until it joins the collection."""

    def __init__(self, desk: "LayoutDesk") -> None:
        self.desk, self.source, self.picked = desk, DRAW, ""
        self.typed: dict[str, Any] = {"width": 30.0, "depth": 22.0, "figure": Figure.OVAL}
        self.unit, self.drawn = Unit.CM, None
        self._scale: Scale | None = None

    @property
    def drawing(self) -> bool:
        return self.source == DRAW

    @property
    def scale(self) -> Scale:
        return self._scale or self.desk.game.state.scale

    @property
    def draft(self) -> Geometry | None:
        """The drawn or typed outline, in centimetres."""
        return {DRAW: self.drawn, TYPE: in_cm(outline(**self.typed), self.unit)}.get(self.source)

    @property
    def sizing(self) -> Sizing | None:
        state = self.desk.game.state
        owned = {piece.name: piece.shape for piece in state.collection} if self.source == COLLECTION else {}
        shape = self.draft or owned.get(self.picked) or next(iter(owned.values()), None)
        return Sizing(shape, self.scale, state.rules) if shape else None

    def scene(self) -> Scene:
        sizing = self.sizing
        if sizing and not self.drawing:
            return sizing.scene()
        return cutting_mat(self.scale).plus(sizing.marks() if sizing else ())

    def sketched(self, points: Sequence[Point]) -> None:
        """A loop is a new outline or, inside the old one, a hole. Where a hand overshoots, the largest loop counts."""
        ring = shapely.make_valid(shapely.Polygon(points if len(points) > 2 else None), method="structure")
        loop = max(shapely.get_parts(ring), key=lambda part: part.area, default=ring).simplify(self.scale.bw / 50)
        if loop.area < (self.scale.bw / 10) ** 2:
            raise impossible("Shapes", "That line encloses nothing. Draw right round the piece.")
        self.drawn = self.drawn.difference(loop) if self.drawn and self.drawn.contains_properly(loop) else loop
        self.desk.tray.clear()

    def fill(self, form: Form) -> None:
        form.toggles("source", SOURCES, self.source, partial(setattr, self, "source"))
        form.choice("Game", Format, self.scale.format, partial(self._rescale, "format"))
        form.number("Bases, mm", float(self.scale.base_width), partial(self._rescale, "base_width"), step=5)
        {DRAW: self._fill_drawing, TYPE: self._fill_typing, COLLECTION: self._fill_picking}[self.source](form)
        if sizing := self.sizing:
            _fill_verdict(form, sizing)
        if draft := self.draft:
            self._fill_keeping(form, draft)
        elif self.source == COLLECTION and sizing:
            self._fill_supplies(form)

    def _rescale(self, key: str, value: Any) -> None:
        self._scale = replace(self.scale, **{key: value})

    def _fill_drawing(self, form: Form) -> None:
        if self.drawn:
            form.button("Rub it out", partial(setattr, self, "drawn", None))
            form.say("A loop inside it cuts a hole.", "faint")
        else:
            form.say(f"Is the hill you made legal? Draw round it on the mat, whose squares are {self.scale.bw:g} cm.")

    def _fill_typing(self, form: Form) -> None:
        def typed(key: str, value: Any) -> None:
            outline(**self.typed | {key: value})
            self.typed[key] = value
            self.desk.tray.clear()

        with form.row():
            form.number("Width", self.typed["width"], partial(typed, "width"))
            form.number("Depth", self.typed["depth"], partial(typed, "depth"))
        with form.row():
            form.choice("Unit", Unit, self.unit, partial(setattr, self, "unit"))
            form.choice("Shape", Figure, self.typed["figure"], partial(typed, "figure"))

    def _fill_picking(self, form: Form) -> None:
        collection = self.desk.game.state.collection
        fill_upload(form, "Upload a collection", self._collect, "mortem-collection.csv")
        if not collection:
            return form.say("Your collection is empty. Upload a sheet of it, or draw or type each piece and add it.")
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, collection))
        names = [piece.name for piece in collection.pieces]
        name = form.choice("Piece", names, self.picked, partial(setattr, self, "picked"))
        return self.desk.action_button(form, "Take it out of my collection", Discard(name))

    def _collect(self, file: File) -> None:
        survey, rules = parse_collection(file, Unit.CM), self.desk.game.state.rules
        survey.check_each(lambda piece: Collection((piece,)))
        owned = Collection(tuple(survey.pieces))
        if self.desk.do(Restock(owned)):
            self.desk.own = True
            sizings = {piece.name: Sizing(piece.shape, self.scale, rules) for piece in owned}
            misfits = [name for name, sizing in sizings.items() if not (sizing.compulsory or sizing.optional)]
            news = f"The collection is now the {counted(len(owned), 'piece')} in {file.name}."
            self.desk.tray.tell(
                f"{news} {f'Not a legal size: {listed(misfits)}. ' * bool(misfits)}{survey.remarks(Unit.CM)}"
            )

    def _fill_keeping(self, form: Form, draft: Geometry) -> None:
        kind = form.choice("Type", [kind for kind in Terrain if kind not in WATERWAYS], Terrain.HILLS)
        name = form.entry("Name", self.desk.game.state.free_name(kind))
        form.button("Add to my collection", lambda: self.desk.do(Collect(Piece(name, kind.value, draft))))

    def _fill_supplies(self, form: Form) -> None:
        state = self.desk.game.state
        territory = form.choice("Supplies", Territory, state.battlefield.territory)
        rows = []
        for density in Density:
            short = state.collection.shortfall(territory, density, self.scale, state.rules)
            verdict = "Can't be played" if short[Going.DIFFICULT] else "Playable"
            rows.append((density.capitalize(), verdict + f"\nmissing {in_short(short)}" * bool(short)))
        form.table(rows)


def _fill_verdict(form: Form, sizing: Sizing) -> None:
    form.heading(sizing.verdict)
    covers, fits = (square.side for square in (sizing.covers, sizing.fits))
    both = [f"{sizing.show(side)} ({Unit.CM.show(side)})" for side in (covers, fits)]
    form.say(f"It covers a square of {both[0]} and fits one of {both[1]}.")
    form.table(
        (f"{each.name.capitalize()}\n{each.least:g} to {each.most:g}{sizing.scale.sign}", sizing.advice(each))
        for each in (COMPULSORY, OPTIONAL)
    )
