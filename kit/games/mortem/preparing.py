"""Before the picks: the battlefield, the collection, a scenario's waterways and deep-water flanks."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from typing import Annotated

import shapely
from pydantic import Field
from shapely import Geometry

from kit.games.mortem import stock
from kit.games.mortem.collection import Collection
from kit.games.mortem.scale import bare_table
from kit.games.mortem.state import Battlefield, Fate, Flank, Pick, Stage, State, Waterway
from kit.games.mortem.terrain import Terrain
from kit.play.actions import Action
from kit.play.checked import Point, checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.table.table import Edge, Piece
from kit.table.units import TOLERANCE

MOST_BENDS = 500


@checked
class Agree(Action[State]):
    """Settle the territory, density, secure flanks, waterways and scale."""

    battlefield: Battlefield

    def objections(self, state: State) -> tuple[Objection, ...]:
        if state.picks:
            raise impossible(
                "Order of play", "The battlefield is settled before the first piece. Undo, or start again."
            )
        bare_table(self.battlefield.scale, state.rules)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, battlefield=self.battlefield, table=bare_table(self.battlefield.scale, state.rules))

    def describe(self, before: State, after: State) -> str:
        field = self.battlefield
        flanks = [f"{flank} on the {edge} flank" for edge, flank in field.flanks.items() if flank is not Flank.OPEN]
        extras = listed([*flanks, *(f"a {waterway}" for waterway in field.waterways)])
        return f"{field.territory.capitalize()}, {field.density}{f', with {extras}' * bool(extras)}. {field.scale}."


@checked
class Collect(Action[State]):
    """Add a piece, measured in centimetres, to the collection."""

    piece: Piece

    def objections(self, state: State) -> tuple[Objection, ...]:
        state.collection.plus(self.piece)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=state.collection.plus(self.piece))

    def describe(self, before: State, after: State) -> str:
        return f"{self.piece.name} joins the collection."


@checked
class Discard(Action[State]):
    """Take a piece out of the collection."""

    name: str

    def resolved(self, state: State) -> "Discard":
        return Discard(state.collection[self.name].name)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=state.collection.without(self.name))

    def describe(self, before: State, after: State) -> str:
        return f"{self.name} leaves the collection."


@checked
class Restock(Action[State]):
    """Replace the whole collection with another."""

    collection: Collection

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=self.collection)

    def describe(self, before: State, after: State) -> str:
        return f"The collection now has {counted(len(self.collection), 'piece')}."


@checked
class LayWaterway(Action[State]):
    """Lay the scenario's river or stream along some points; each end runs on to the nearest table edge."""

    course: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_BENDS)]

    def objections(self, state: State) -> tuple[Objection, ...]:
        self._banks(state)
        return ()

    def _banks(self, state: State) -> Geometry:
        state.require(Stage.WATERWAY, "lay a river or stream")
        table, rules, line = state.table.shape, state.rules, shapely.LineString(self.course)
        width = state.bw * (rules.river_width if state.duty.waterway is Waterway.RIVER else rules.stream_width)
        # The ends run past the edge, so that the banks meet it squarely.
        source, mouth = (_out_of(table, end, width) for end in (self.course[0], self.course[-1]))
        banks = shapely.LineString([*source, *self.course, *mouth]).buffer(width / 2, quad_segs=3).intersection(table)
        if line.intersection(table).length < width:
            raise impossible("Waterways", f"That {state.duty.waterway} hardly touches the table. Run it across.")
        return shapely.union_all([part for part in shapely.get_parts(banks) if part.area])

    def apply(self, state: State, dice: Dice) -> State:
        waterway = state.duty.waterway or Waterway.RIVER
        return _laid(state, waterway, waterway.kind, self._banks(state))

    def describe(self, before: State, after: State) -> str:
        return f"The scenario's {before.duty.waterway} is laid."


def _out_of(table: Geometry, point: Point, by: float) -> list[Point]:
    """The nearest point that is some way off the table, unless this one already is."""
    beyond, here = table.buffer(by, join_style="mitre"), shapely.Point(point)
    return [shapely.shortest_line(beyond.exterior, here).coords[0]] if beyond.contains(here) else []


@checked
class LayWater(Action[State]):
    """The defender lays a deep-water secure flank, so many BW across at its widest; `shore` varies its bays."""

    width: Annotated[float, Field(ge=0.1, le=200)] = 3
    _: KW_ONLY
    shore: int = 0

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.WATER, "lay a deep-water flank")
        width, most, show = self.width * state.bw, state.rules.water_width * state.bw, state.scale.show
        if width > most + TOLERANCE:
            message = f"The water is {show(width, most)} wide; the limit is {show(most)}."
            yield Objection("Secure flank", message, self._water(state), firm=width >= state.table.width / 2)

    def _water(self, state: State) -> Geometry:
        return stock.coast(state.table, state.duty.flank or Edge.WEST, self.width * state.bw, self.shore)

    def apply(self, state: State, dice: Dice) -> State:
        return _laid(state, Terrain.DEEP_WATER, Terrain.DEEP_WATER, self._water(state))

    def describe(self, before: State, after: State) -> str:
        width = before.scale.show(self.width * before.bw)
        return f"The defender secures the {before.duty.flank} flank with deep water, {width} wide."


def _laid(state: State, name: str, kind: Terrain, shape: Geometry) -> State:
    piece = Piece(state.free_name(name), kind.value, shape)
    pick = Pick(state.duty, Fate.PLACED, piece.name, (kind,))
    return replace(state, table=state.table.with_piece(piece), picks=(*state.picks, pick))
