"""The pieces that a player owns, and spreading them evenly over a table, the same for the same seed."""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import isclose
from typing import Annotated, NamedTuple

import numpy as np
import shapely
from pydantic import Field
from shapely import Geometry

from kit.play.checked import LONGEST_NAME, Number, Point, Title, checked
from kit.play.names import counted, listed, unused
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Size
from kit.table.design.plan import Placed, Plan
from kit.table.geometry.shapes import moved
from kit.table.table import DEPLOYMENT_AREA, MARKERS, MOST_OWNED, Piece, Table, owned
from kit.table.units import TOLERANCE

TRIES = (24, 200, 1200)  # spots tried for a piece: more only while none is clear
FRESH_STARTS = 4
EASINGS = 2


class Spot(NamedTuple):
    """Where a piece's centre goes, and how far the piece is turned."""

    at: Point
    angle: Number


class _Trial(NamedTuple):
    room: float
    spot: Spot
    outline: Geometry


def spread(
    table: Table, pieces: Sequence[Piece], seed: int, margins: Mapping[str, float], angle_step: float = 0
) -> list[Spot]:
    """A spot for each piece, clear of the table's own and of the rest, and at least its margin from the edges.

    The most awkward piece goes first, in the roomiest of a few random spots; then each may move to a roomier one.
    """
    search = _Search(table, random.Random(seed), margins, max(angle_step, 1))
    order = sorted(pieces, key=lambda piece: (-margins.get(piece.name, 0), -piece.shape.convex_hull.area))
    for start in range(FRESH_STARTS):
        # Even spacing wastes room, so on a crowded table the later starts pack the pieces tightly.
        laid = search.first_fit(order, tight=start >= FRESH_STARTS // 2)
        if len(laid) == len(order):
            search.ease(order * EASINGS, laid)
            return [laid[piece.name].spot for piece in pieces]
    raise impossible(
        "Laying out",
        f"No room was found for {order[len(laid)].name}, with {len(laid)} of {len(order)} pieces down. "
        "Leave some out, unlock some, or use a bigger table.",
    )


class _Search:
    def __init__(self, table: Table, luck: random.Random, margins: Mapping[str, float], angle_step: float) -> None:
        self.table, self.luck, self.margins, self.angle_step = table, luck, margins, angle_step

    def first_fit(self, pieces: Sequence[Piece], tight: bool) -> dict[str, _Trial]:
        """The pieces in turn, as far as the first that finds no room."""
        laid: dict[str, _Trial] = {}
        for piece in pieces:
            batches = (self.trials(piece, laid, count) for count in TRIES[tight:])
            if not (trials := next(filter(None, batches), [])):
                break
            if tight:
                laid[piece.name] = min(trials, key=lambda trial: trial.spot.at[0] + trial.spot.at[1])
            else:
                laid[piece.name] = max(trials, key=lambda trial: trial.room)
        return laid

    def ease(self, pieces: Sequence[Piece], laid: dict[str, _Trial]) -> None:
        for piece in pieces:
            present = laid.pop(piece.name)
            present = present._replace(room=self.room(np.array([present.outline]), laid)[0])
            laid[piece.name] = max([present, *self.trials(piece, laid, TRIES[0])], key=lambda trial: trial.room)

    def trials(self, piece: Piece, laid: Mapping[str, _Trial], count: int) -> list[_Trial]:
        """Those of so many random spots where a piece is on the table and clear of all others."""
        whole = piece.shape if piece.shape.geom_type == "Polygon" else piece.shape.convex_hull
        x, y = shapely.get_coordinates(moved(whole.exterior, (-piece.centre[0], -piece.centre[1]))).T
        luck = np.reshape([self.luck.random() for _ in range(3 * count)], (count, 3))
        # Some spots are square to the table, which is the only way that a long piece may fit.
        steps = np.where(np.arange(count) % 8, self.angle_step, 90)
        angles = (luck[:, 2] * 360 // steps) * steps
        cos, sin = np.cos(np.radians(angles))[:, None], np.sin(np.radians(angles))[:, None]
        turned = np.stack([x * cos - y * sin, x * sin + y * cos], axis=-1)
        margin = self.margins.get(piece.name, 0)
        low = margin - turned.min(axis=1)
        high = (self.table.width - margin, self.table.depth - margin) - turned.max(axis=1)
        fits = (high - low > -TOLERANCE / 2).all(axis=1)
        centres = (low + luck[:, :2] * (high - low))[fits]
        outlines = shapely.polygons(turned[fits] + centres[:, None])
        found = zip(self.room(outlines, laid), centres.tolist(), angles[fits].tolist(), outlines, strict=True)
        return [_Trial(room, Spot(tuple(at), angle), outline) for room, at, angle, outline in found if room > 0]

    def room(self, outlines: np.ndarray, laid: Mapping[str, _Trial]) -> np.ndarray:
        """The gap from each outline to its nearest neighbour, counting its own reflection in an edge as one."""
        bounds = shapely.bounds(outlines)
        inside = np.hstack([bounds[:, :2], (self.table.width, self.table.depth) - bounds[:, 2:]])
        room = 2 * inside.min(axis=1) + 4 * TOLERANCE
        others = shapely.STRtree([piece.shape for piece in self.table] + [each.outline for each in laid.values()])
        room[others.query(outlines, "intersects")[0]] = 0
        clear = np.flatnonzero(room)
        (which, _), gaps = others.query_nearest(outlines[clear], return_distance=True, all_matches=False)
        room[clear[which]] = np.minimum(room[clear[which]], gaps)
        return np.asarray(room)


def _unused(name: str, taken: list[str]) -> str:
    """As `unused`, but with room for the number however long the name."""
    return name if unused(name, taken) == name else unused(name[: LONGEST_NAME - 5], taken)


def _owning(plan: Plan, pieces: Iterable[Piece]) -> Plan:
    kept = list(plan.collection)
    for piece in map(plan.readied, pieces):
        if piece.kind in MARKERS:
            raise impossible("Collection", f"{piece.name} is a marker, not terrain. Place it on the table instead.")
        if len(kept) == MOST_OWNED:
            raise impossible("Collection", f"A collection holds up to {MOST_OWNED} pieces. Leave some out.")
        kept.append(replace(piece, name=_unused(piece.name, [each.name for each in kept])))
    return replace(plan, collection=tuple(kept))


class CollectionEdit(Edit):
    def describe(self, before: Plan, after: Plan) -> str:
        return f"The collection now has {counted(len(after.collection), 'piece')}."


@checked
class Own(CollectionEdit):
    """Add some pieces of one kind to the collection; by default of the usual size."""

    kind: str
    count: Annotated[int, Field(ge=1, le=MOST_OWNED)] = 1
    width: Size | None = None
    depth: Size | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        ready_made, names = plan.palette[kind], [piece.name for piece in plan.collection]
        if not ready_made.fixed:
            ready_made = replace(ready_made, width=self.width or ready_made.width, depth=self.depth or ready_made.depth)
        for _ in range(self.count):
            names.append(unused(kind.capitalize(), names))
        return _owning(plan, (Piece(name, kind, ready_made.outline(name)) for name in names[-self.count :]))


@checked
class Collect(CollectionEdit):
    """Make the collection just these pieces, with their own outlines; by default, the terrain on the table."""

    pieces: tuple[Piece, ...] | None = None

    def edited(self, plan: Plan) -> Plan:
        on_table = (each.at((0, 0), 0).piece for each in plan.placed if each.piece.kind not in MARKERS)
        return _owning(replace(plan, collection=()), on_table if self.pieces is None else self.pieces)


@checked
class Disown(CollectionEdit):
    """Take one piece out of the collection."""

    piece: Title

    def edited(self, plan: Plan) -> Plan:
        gone = owned(self.piece, plan.collection)
        return replace(plan, collection=tuple(piece for piece in plan.collection if piece is not gone))


@checked
class LayOut(Edit):
    """Clear the table of unlocked terrain, and spread the collection over it. The kit fills in the `spots`."""

    seed: Annotated[int, Field(ge=0)] = 1
    spots: tuple[Spot, ...] | None = None

    def resolved(self, state: Plan) -> "LayOut":
        cleared, pieces = _cleared(state), _unplaced(state)
        in_the_way = tuple(piece for piece in cleared.table if piece.kind != DEPLOYMENT_AREA)
        margins = state.margins([*cleared.table, *pieces])
        spots = spread(replace(cleared.table, pieces=in_the_way), pieces, self.seed, margins, state.angle_step)
        return LayOut(self.seed, tuple(spots))

    def edited(self, plan: Plan) -> Plan:
        pieces, spots = _unplaced(plan), self.spots or ()
        if len(pieces) != len(spots):
            raise impossible("Laying out", f"There are {len(spots)} spots for {len(pieces)} pieces.")
        laid = (Placed(piece).at(*spot) for piece, spot in zip(pieces, spots, strict=True))
        return replace(plan, placed=(*_cleared(plan).placed, *laid))

    def describe(self, before: Plan, after: Plan) -> str:
        locked = [each.name for each in before.placed if each.locked]
        around = f", around {listed(locked) if len(locked) < 4 else f'{len(locked)} locked pieces'}" if locked else ""
        return f"Layout {self.seed} spreads {counted(len(self.spots or ()), 'piece')} over the table{around}."


def _cleared(plan: Plan) -> Plan:
    return replace(plan, placed=tuple(each for each in plan.placed if each.locked or each.piece.kind in MARKERS))


def _unplaced(plan: Plan) -> list[Piece]:
    """The collection under free names, less each piece that is locked on the table: one of its kind and area."""
    if not plan.collection:
        raise impossible("Laying out", "The collection is empty. Add the pieces that you own first.")
    unplaced, staying = list(plan.collection), _cleared(plan).table
    for piece in staying:
        twins = [each for each in unplaced if each.kind == piece.kind and isclose(each.shape.area, piece.shape.area)]
        if twins:
            unplaced.remove(min(twins, key=lambda twin: twin.name != piece.name))
    names = [piece.name for piece in staying]
    for number, piece in enumerate(unplaced):
        if unused(piece.name, names) != piece.name:
            unplaced[number] = replace(piece, name=_unused(piece.name, [*names, *(each.name for each in unplaced)]))
    return unplaced
