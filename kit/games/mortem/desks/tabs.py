"""The Size, Types and Odds tabs, and asking a finished table about one spot or two."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import shapely
from shapely import Geometry

from kit.desk.desk import Desk
from kit.desk.form import Fields, Form
from kit.desk.live_map import Gesture
from kit.desk.photos import PiecePhoto
from kit.desk.uploads import CollectionUpload, fill_downloads
from kit.draw.marks import Layer, Mark, Role
from kit.draw.scene import Scene
from kit.files.terrain import terrain_bytes
from kit.games.mortem.actions import Collect, Discard, Restock
from kit.games.mortem.collection import Collection, in_short
from kit.games.mortem.drawing import sectored_scene
from kit.games.mortem.house_rules import Density, Format, Scale
from kit.games.mortem.layout import GOINGS, Forecast, Layout, forecast
from kit.games.mortem.sight import Encounter, Footing, Spot, Troop, View, encounter, footing, hidden_from
from kit.games.mortem.sizing import (
    COMPULSORY,
    OPTIONAL,
    Figure,
    Measurements,
    Sizing,
    cutting_mat,
    in_cm,
    outline,
    polygon,
)
from kit.games.mortem.state import State
from kit.games.mortem.terrain import (
    OTHER_WORDS,
    WATERWAYS,
    Going,
    Player,
    Terrain,
    Territory,
    offered,
    small_print,
    summary,
)
from kit.play.checked import Point
from kit.play.names import listed
from kit.play.objections import impossible
from kit.table.geometry.shapes import carried
from kit.table.table import Piece, Table
from kit.table.units import Unit

DRAW, TYPE, PHOTO, COLLECTION = SOURCES = ("Draw it", "Type it", "Photo", "My collection")


class SizeTab:
    """What is being sized. None of it is part of the game until it joins the collection."""

    def __init__(self, desk: Desk[Layout], on_upload: Callable[[], None]) -> None:
        self.desk, self._on_upload, self.source, self.picked = desk, on_upload, DRAW, ""
        self.typed = Measurements(30, 22, Figure.OVAL)
        self.unit, self.drawn, self._photo = Unit.CM, None, PiecePhoto()
        self._scale: Scale | None = None
        self._upload = CollectionUpload(lambda piece: Collection((piece,)), self._collect)

    @property
    def drawing(self) -> bool:
        return self.source == DRAW

    @property
    def scale(self) -> Scale:
        return self._scale or self.desk.game.state.scale

    @property
    def draft(self) -> Geometry | None:
        """The drawn, typed or photographed outline, in centimetres."""
        if self.source == PHOTO:
            return self._photo.outline(Unit.CM)
        return {DRAW: self.drawn, TYPE: in_cm(outline(**vars(self.typed)), self.unit)}.get(self.source)

    @property
    def sizing(self) -> Sizing | None:
        state = self.desk.game.state
        owned = {piece.name: piece.shape for piece in state.collection} if self.source == COLLECTION else {}
        shape = self.draft or owned.get(self.picked) or next(iter(owned.values()), None)
        return Sizing(shape, self.scale, state.rules) if shape else None

    def scene(self) -> Scene:
        if self.source == PHOTO and (photo := self._photo.scene()):
            return photo
        sizing = self.sizing
        if sizing and not self.drawing:
            return sizing.scene()
        return cutting_mat(self.scale).plus(sizing.marks() if sizing else ())

    def pointed(self, gesture: Gesture) -> None:
        """A click or a drop puts right what was found in a photograph."""
        if self.source == PHOTO:
            self._photo.takes(gesture)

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
        fill_scale(Fields(form, self.scale, partial(setattr, self, "_scale")))
        fills: dict[str, Callable[[Form], None]] = {
            DRAW: self._fill_drawing,
            TYPE: self._fill_typing,
            PHOTO: partial(self._photo.fill, unit=Unit.CM),
            COLLECTION: self._fill_picking,
        }
        fills[self.source](form)
        if sizing := self.sizing:
            _fill_verdict(form, sizing)
        if draft := self.draft:
            self._fill_keeping(form, draft)
        elif self.source == COLLECTION and sizing:
            self._fill_supplies(form)

    def _fill_drawing(self, form: Form) -> None:
        if self.drawn:
            form.button("Rub it out", partial(setattr, self, "drawn", None))
            form.say("A loop inside it cuts a hole.", "faint")
        else:
            form.say(f"Is the hill you made legal? Draw round it on the mat, whose squares are {self.scale.bw:g} cm.")

    def _fill_typing(self, form: Form) -> None:
        def put(typed: Measurements) -> None:
            self.typed = typed
            self.desk.tray.clear()

        fields = Fields(form, self.typed, put)
        with form.row():
            fields.number("Width", "width")
            fields.number("Depth", "depth")
        with form.row():
            form.choice("Unit", Unit, self.unit, partial(setattr, self, "unit"))
            fields.choice("Shape", "figure", Figure)

    def _fill_picking(self, form: Form) -> None:
        collection = self.desk.game.state.collection
        self._upload.fill(form, "mortem-collection.csv", Unit.CM, [*Terrain, *OTHER_WORDS])
        if self._upload.waiting:
            return None
        if not collection:
            return form.say("Your collection is empty. Upload a sheet of it, or draw or type each piece and add it.")
        fill_downloads(form, "Collection", "My collection", partial(terrain_bytes, collection))
        names = [piece.name for piece in collection.pieces]
        name = form.choice("Piece", names, self.picked, partial(setattr, self, "picked"))
        return self.desk.action_button(form, "Take it out of my collection", Discard(name))

    def _collect(self, pieces: list[Piece], news: str) -> bool:
        if done := self.desk.do(Restock(Collection(tuple(pieces)))):
            self._on_upload()
            sizings = {
                each.name: Sizing(polygon(each.shape), self.scale, self.desk.game.state.rules) for each in pieces
            }
            misfits = listed(name for name, sizing in sizings.items() if not (sizing.compulsory or sizing.optional))
            self.desk.tray.tell(f"{news} Not a legal size: {misfits}." if misfits else news)
        return done

    def _fill_keeping(self, form: Form, draft: Geometry) -> None:
        kind = form.choice("Type", [kind for kind in Terrain if kind not in WATERWAYS], Terrain.HILLS)
        name = form.name("Name", self.desk.game.state.free_name(kind))
        form.button("Add to my collection", lambda: self.desk.do(Collect(Piece(name, kind.value, draft))))

    def _fill_supplies(self, form: Form) -> None:
        state = self.desk.game.state
        territory = form.choice("Supplies", Territory, state.battlefield.territory)
        rows = []
        for density in Density:
            short = state.collection.shortfall(territory, density, self.scale, state.rules)
            verdict = "Can't be played" if short[Going.DIFFICULT] else "Playable"
            rows.append((density.capitalize(), verdict + (f"\nmissing {in_short(short)}" if short else "")))
        form.table(rows)


def fill_scale(scale: Fields) -> None:
    scale.choice("Game", "format", Format)
    scale.form.number("Bases, mm", float(scale.part.base_width), scale.setter("base_width"), step=5)


def _fill_verdict(form: Form, sizing: Sizing) -> None:
    form.heading(sizing.verdict)
    covers, fits = (square.side for square in (sizing.covers, sizing.fits))
    both = [f"{sizing.show(side)} ({Unit.CM.show(side)})" for side in (covers, fits)]
    form.say(f"It covers a square of {both[0]} and fits one of {both[1]}.")
    form.table(
        (f"{each.name.capitalize()}\n{each.least:g} to {each.most:g}{sizing.scale.sign}", sizing.advice(each))
        for each in (COMPULSORY, OPTIONAL)
    )


ALL, EITHER = "any", "either"


def fill_types(form: Form, state: State) -> None:
    with form.row():
        territory = form.choice("In", [ALL, *Territory], state.battlefield.territory)
        role = form.choice("For", [EITHER, *Player])
    lands = list(Territory) if territory == ALL else [Territory(territory)]
    rows = []
    for kind in offered(None if territory == ALL else territory, None if role == EITHER else role, state.rules):
        facts = f"{summary(kind, sign=state.scale.sign)}\n{small_print(kind, lands, state.rules)}"
        rows.append((kind.title().replace(" ", "\N{NO-BREAK SPACE}"), facts))
    form.table(rows)


class OddsTab:
    """The latest forecast, which is shown for as long as it answers the desk's question."""

    def __init__(self) -> None:
        self.going = "rough or difficult"
        self._latest: tuple[dict[str, Any], Forecast] | None = None

    def _current(self, state: State, own: bool) -> Forecast | None:
        return self._latest[1] if self._latest and self._latest[0] == _question(state, own) else None

    def scene(self, state: State, own: bool) -> Scene:
        current = self._current(state, own)
        return current.scene(self.going) if current else sectored_scene(state)

    def fill(self, form: Form, state: State, own: bool) -> None:
        def lay() -> None:
            question = _question(state, own)
            self._latest = question, forecast(**question, tables=tables)

        form.heading(f"{state.battlefield.territory.capitalize()}, {state.battlefield.density}")
        tables = form.choice("Tables", (50, 200, 1000))
        form.button("Lay them all", lay, primary=True)
        if current := self._current(state, own):
            form.choice("Shade", GOINGS, self.going, partial(setattr, self, "going"))
            form.say(repr(current))
            form.chart(current.chart(), 150)
        else:
            form.say("Lay many tables to see where bad going tends to fall, and how much open frontage is left.")
            form.say("A hundred take a few seconds.", "faint")


def _question(state: State, own: bool) -> dict[str, Any]:
    collection = state.collection if own else None
    return vars(state.battlefield) | {"collection": collection, "rules": state.rules}


NAMES = ("A", "B")
TOKENS = [
    Role(fill=ink, line="paper", width=1.5, layer=Layer.TOKENS, text="paper", inline=True) for ink in ("blue", "red")
]
HIDDEN = Role("hidden from A", fill="violet", opacity=0.3, layer=Layer.OVERLAY)
CLEAR = Role("in sight", line="green", width=2.5, layer=Layer.OVERLAY)
HINDERED = Role("out of sight for one or both", line="alert", width=2, dashed=True, layer=Layer.OVERLAY)


class SpotQuery:
    """Up to two spots, and the troops on them."""

    def __init__(self) -> None:
        self.spots: list[Point] = []
        self.troops = [Troop.INFANTRY, Troop.INFANTRY]
        self.shading = True

    def add(self, table: Table, at: Point) -> None:
        """The first click is A, and each later one is B."""
        self.spots = [*self.spots[:1], Spot(table, at, Troop.INFANTRY).at]

    def drag(self, table: Table, key: str, by: Point) -> None:
        if key in NAMES[: len(self.spots)]:
            self.spots[NAMES.index(key)] = Spot(table, carried(self.spots[NAMES.index(key)], by), Troop.INFANTRY).at

    def marks(self, state: State) -> Iterator[Mark]:
        # Undo may have led to a smaller table.
        self.spots = [at for at in self.spots if shapely.intersects_xy(state.table.shape, *at)]
        if self.spots and self.shading:
            yield Mark(
                hidden_from(state.table, self.spots[0], self.troops[1], scale=state.scale, rules=state.rules), HIDDEN
            )
        if met := self._encounter(state):
            yield Mark(shapely.LineString(self.spots), CLEAR if met.first.sees and met.second.sees else HINDERED)
        for name, role, at in zip(NAMES, TOKENS, self.spots, strict=False):
            yield Mark(shapely.Point(at).buffer(state.table.width / 75), role, name, key=name, movable=True)

    def _encounter(self, state: State) -> Encounter | None:
        if len(self.spots) < 2:
            return None
        (here, there), (ours, theirs) = self.spots, self.troops
        return encounter(state.table, here, there, troops=(ours, theirs), scale=state.scale, rules=state.rules)

    def fill(self, form: Form, state: State) -> None:
        if not self.spots:
            form.say("Click a spot for its going and cover, then another to find who sees whom.")
            picks = (pick for pick in state.picks if pick.name)
            return form.table((pick.name, pick.duty.player, pick.fate) for pick in picks)
        with form.row():
            for number, name in enumerate(NAMES):
                form.choice(name, Troop, self.troops[number], partial(self.troops.__setitem__, number))
        if met := self._encounter(state):
            form.say(f"{met.distance:.1f}{state.scale.sign} apart. Drag either spot.", "faint")
            _fill_view(form, met.first, *NAMES)
            _fill_view(form, met.second, *NAMES[::-1])
        else:
            _fill_footing(form, footing(state.table, self.spots[0], self.troops[0], scale=state.scale), NAMES[0])
            form.say("Click a second spot to find who sees whom.", "faint")
        with form.row():
            form.tick("Shade what A can't see", self.shading, partial(setattr, self, "shading"))
            return form.button("Clear", self.spots.clear)


def _fill_footing(form: Form, ground: Footing, name: str) -> None:
    form.say(f"{name}: {ground.troop} in {listed(ground.pieces) or 'the open'}", "strong")
    effects = "; ".join(ground.effects)
    form.say(f"{effects[0].upper()}{effects[1:]}.")


def _fill_view(form: Form, view: View, name: str, other: str) -> None:
    _fill_footing(form, view.footing, name)
    claims = (f" Has cover from {other}." if view.cover else "") + (f" Is uphill of {other}." if view.uphill else "")
    form.say((f"Sees {other}." if view.sees else f"Can't see {other}: {view.hindrance}.") + claims)
