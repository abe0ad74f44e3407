"""Spreading pieces evenly over a table, at random but the same for the same seed."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.play.checked import Number, Point
from kit.play.objections import impossible
from kit.table.geometry import moved
from kit.table.table import Piece, Table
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
