"""The pieces that a player owns, laying out a table from them by a seed, and how open and even the result is."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from itertools import chain, combinations, zip_longest
from math import dist, isclose, sqrt
from typing import Annotated, Any, NamedTuple

import numpy as np
import shapely
from pydantic import Field
from shapely import Geometry

from kit.play.checked import LONGEST_NAME, Number, Point, Title, checked, whole_number
from kit.play.names import counted, listed, unused
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Size
from kit.table.design.plan import Placed, Plan, strip
from kit.table.geometry.outlines import winding
from kit.table.geometry.paths import length
from kit.table.geometry.shapes import centre_of, moved, straightened
from kit.table.table import DEPLOYMENT_AREA, MARKERS, MOST_OWNED, Edge, Piece, Table, owned, terrain_of
from kit.table.units import TOLERANCE


def numbered(name: str, taken: list[str]) -> str:
    """As `unused`, but with room for the number however long the name."""
    return name if unused(name, taken) == name else unused(name[: LONGEST_NAME - 5], taken)


def _owning(plan: Plan, pieces: Iterable[Piece]) -> Plan:
    kept = list(plan.collection)
    for piece in map(plan.readied, pieces):
        if piece.kind in MARKERS:
            raise impossible("Collection", f"{piece.name} is a marker, not terrain. Place it on the table instead.")
        if len(kept) == MOST_OWNED:
            raise impossible("Collection", f"A collection holds up to {MOST_OWNED} pieces. Leave some out.")
        kept.append(replace(piece, name=numbered(piece.name, [each.name for each in kept])))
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


USUAL_COVER = 30  # per cent
DEPLOYMENT_COVER = 0.25  # the most of a deployment area that a layout puts terrain on
TRIES = (24, 200, 1200)  # spots tried for a piece: more only while none is clear
COURSES = 120  # tried for a road
MOST_COURSES = 3  # of one kind
FRESH_STARTS = 4
EASINGS = 2

PerCent = Annotated[float, Field(gt=0, le=100)]


class Spot(NamedTuple):
    """Where a piece's centre goes and how far it is turned; or the course that it runs, with others of its kind."""

    at: Point
    angle: Number
    course: tuple[Point, ...] = ()


@checked
class LayOut(Edit):
    """Clear the table of unlocked terrain, and lay out pieces of the collection until they `cover` so many per cent.

    The kit fills in the `spots`.
    """

    seed: Annotated[int, Field(ge=0)] = 1
    spots: tuple[Spot | None, ...] | None = field(default=None, kw_only=True)
    cover: PerCent = field(default=USUAL_COVER, kw_only=True)

    def resolved(self, state: Plan) -> "LayOut":
        pieces = _unplaced(state)
        laid = _Search(cleared(state), random.Random(self.seed)).layout(pieces, self.cover)
        if pieces and not laid:
            mend = "Ask for more cover, unlock some pieces, or use a bigger table."
            raise impossible("Laying out", f"No room was found for any piece of the collection. {mend}")
        return replace(self, spots=tuple(laid[each.name].spot if each.name in laid else None for each in pieces))

    def edited(self, plan: Plan) -> Plan:
        pieces, spots = _unplaced(plan), self.spots or ()
        if len(pieces) != len(spots):
            raise impossible("Laying out", f"There are {len(spots)} spots for {len(pieces)} pieces.")
        laid = (_put(piece, spot, plan.table) for piece, spot in zip(pieces, spots, strict=True) if spot)
        return replace(plan, placed=(*cleared(plan).placed, *laid))

    def describe(self, before: Plan, after: Plan) -> str:
        locked, spots = [each.name for each in before.placed if each.locked], self.spots or ()
        around = f", around {listed(locked) if len(locked) < 4 else f'{len(locked)} locked pieces'}" if locked else ""
        laid = after.table.pieces[len(cleared(before).placed) :]
        joined = {piece.kind for piece in laid if before.palette[piece.kind].through}
        spare = [p.name for p, spot in zip(_unplaced(before), spots, strict=True) if not spot and p.kind not in joined]
        rest = f" Left in the box: {listed(spare) if len(spare) < 5 else f'{len(spare)} pieces'}." if spare else ""
        return f"Layout {self.seed} spreads {counted(len(laid), 'piece')} over the table{around}.{rest}"


def cleared(plan: Plan) -> Plan:
    """The plan with only what a layout leaves alone."""
    return replace(plan, placed=tuple(each for each in plan.placed if each.locked or each.piece.kind in MARKERS))


def _put(piece: Piece, spot: Spot, table: Table) -> Placed:
    if spot.course:
        return Placed(piece, course=spot.course, breadth=_breadth(piece)).trimmed_to(table.shape)
    return Placed(piece).at(spot.at, spot.angle)


def _breadth(section: Piece) -> float:
    return round(straightened(section.shape)[1], 2) or 0.01


def _unplaced(plan: Plan) -> list[Piece]:
    """The collection under free names, less each piece that is locked on the table: one of its kind and area."""
    if not plan.collection:
        raise impossible("Laying out", "The collection is empty. Add the pieces that you own first.")
    unplaced, staying = list(plan.collection), cleared(plan).table
    for piece in staying:
        twins = [each for each in unplaced if each.kind == piece.kind and isclose(each.shape.area, piece.shape.area)]
        if twins:
            unplaced.remove(min(twins, key=lambda twin: twin.name != piece.name))
    names = [piece.name for piece in staying]
    for number, piece in enumerate(unplaced):
        if unused(piece.name, names) != piece.name:
            unplaced[number] = replace(piece, name=numbered(piece.name, [*names, *(each.name for each in unplaced)]))
    return unplaced


class _Trial(NamedTuple):
    spot: Spot
    outline: Geometry


Laid = dict[str, _Trial]


class _Search:
    """Roads and rivers go first. Then the most awkward piece goes in the roomiest of a few random spots, and so on."""

    def __init__(self, plan: Plan, luck: random.Random) -> None:
        self.plan, self.table, self.luck, self.angle_step = plan, plan.table, luck, max(plan.angle_step, 1)
        self.areas = plan.deployment_areas()
        self.staying = [piece.shape for piece in plan.table if piece.kind != DEPLOYMENT_AREA]
        _, north_west, north_east, south_west, south_east = plan.table.cover
        self.locked_cover = np.array([south_west, south_east, north_west, north_east]) * plan.table.shape.area / 400
        self.margins: Mapping[str, float] = {}

    def layout(self, pieces: Sequence[Piece], cover: float) -> Laid:
        sections = [piece for piece in pieces if self.plan.palette[piece.kind].through]
        loose = [piece for piece in pieces if not self.plan.palette[piece.kind].through]
        self.margins = self.plan.margins([*self.table, *loose])
        wanted = (cover - self.table.cover.table) / 100 * self.table.shape.area
        loose = [piece for piece in loose if self.has_room(piece)]
        for start in range(FRESH_STARTS):
            laid = self.lines(sections, wanted / 3)
            order = self.chosen(loose, wanted - sum(each.outline.area for each in laid.values()))
            # Even spacing wastes room, so on a crowded table the later starts pack the pieces tightly.
            if self.fit(order, laid, tight=start >= FRESH_STARTS // 2, last=start == FRESH_STARTS - 1):
                break
        self.ease([piece for piece in order if piece.name in laid] * EASINGS, laid)
        return laid

    def has_room(self, piece: Piece) -> bool:
        """Whether a piece can be laid at all, with no other down."""
        return any(self.is_clear(self.spots(piece, count)[2], {}).any() for count in (TRIES[0], TRIES[-1]))

    def chosen(self, pieces: Sequence[Piece], area: float) -> list[Piece]:
        """Those that the game wants, and then one of each kind in turn while they fit an area; the awkward first."""
        chosen, kinds = [piece for piece in pieces if piece.name in self.margins], defaultdict(list)
        area -= sum(piece.shape.area for piece in chosen)
        for piece in self.luck.sample(pieces, len(pieces)):
            if piece.name not in self.margins:
                kinds[piece.kind].append(piece)
        for piece in filter(None, chain.from_iterable(zip_longest(*kinds.values()))):
            if piece.shape.area <= area + TOLERANCE:
                chosen.append(piece)
                area -= piece.shape.area
        return sorted(chosen, key=lambda piece: (-self.margins.get(piece.name, 0), -piece.shape.convex_hull.area))

    def lines(self, sections: Sequence[Piece], area: float) -> Laid:
        """Each kind's sections, joined into as many courses from edge to edge as their length and an area allow."""
        laid: Laid = {}
        kinds = {piece.kind: [each for each in sections if each.kind == piece.kind] for piece in sections}
        spare = {kind: sum(each.shape.area / _breadth(each) for each in own) for kind, own in kinds.items()}
        for each in self.plan.placed:
            if each.course and each.piece.kind in spare:
                spare[each.piece.kind] -= length(each.course)
        turns = zip_longest(*(own[:MOST_COURSES] for own in kinds.values()))
        for section in filter(None, chain.from_iterable(turns)):
            if (not laid or area > 0) and (trial := self.course(section, spare[section.kind], laid)):
                laid[section.name] = trial
                spare[section.kind] -= length(trial.spot.course)
                area -= trial.outline.area
        return laid

    def course(self, section: Piece, longest: float, laid: Laid) -> _Trial | None:
        """A winding course between two edges that crosses other lines squarely, and touches nothing else."""
        breadth, size = _breadth(section), min(self.table.width, self.table.depth)
        lines = [each.piece.shape for each in self.plan.placed if self.plan.palette[each.piece.kind].through]
        blocked = shapely.union_all([shape for shape in self.staying if shape not in lines])
        lines += [each.outline for each in laid.values()]
        found = []
        for _ in range(COURSES):
            one, other = (self.table.edge(edge) for edge in self.luck.sample(list(Edge), 2))
            ends = [edge.interpolate(self.luck.uniform(0.15, 0.85), normalized=True).coords[0] for edge in (one, other)]
            course = winding(ends[0], ends[1], self.luck.randrange(10**6))
            if not size / 3 < length(course) <= longest or min(map(self.table.inset, course[1:-1])) < breadth / 2:
                continue
            if shapely.dwithin(np.array(lines, object), shapely.multipoints(ends), 3 * breadth).any():
                continue
            outline = strip(course, breadth, self.table.shape)
            alongside = (
                shapely.intersection(outline.buffer(2 * breadth), each).length > 16 * breadth for each in lines
            )
            if not (outline.intersects(blocked) or any(alongside)) and self.leaves_room(np.array([outline]), laid)[0]:
                found.append(_Trial(Spot(centre_of(outline), 0, course), outline))
                if one.disjoint(other):  # right across the table is better than across a corner
                    return found[-1]
        return max(found, key=lambda trial: trial.outline.area, default=None)

    def fit(self, pieces: Sequence[Piece], laid: Laid, tight: bool, last: bool) -> bool:
        """Lay the pieces in turn, and tell whether all found room. Only the `last` try goes on after one that fails."""
        for piece in pieces:
            if trial := next(filter(None, (self.best(piece, laid, count, tight) for count in TRIES[tight:])), None):
                laid[piece.name] = trial
            elif not last:
                return False
        return True

    def ease(self, pieces: Sequence[Piece], laid: Laid) -> None:
        for piece in pieces:
            present = laid.pop(piece.name)
            laid[piece.name] = self.best(piece, laid, TRIES[0], present=present) or present

    def best(
        self, piece: Piece, laid: Laid, count: int, tight: bool = False, present: _Trial | None = None
    ) -> _Trial | None:
        """The roomiest clear spot of so many and any `present` one; or if `tight`, the nearest to the south-west."""
        centres, angles, outlines = self.spots(piece, count)
        clear = self.is_clear(outlines, laid)
        trials = [present] if present else []
        for at, angle, outline in zip(centres[clear].tolist(), angles[clear].tolist(), outlines[clear], strict=True):
            trials.append(_Trial(Spot(tuple(at), angle), outline))
        if tight or not trials:
            return min(trials, key=lambda trial: sum(trial.spot.at), default=None)
        return trials[self.roomiest(np.array([trial.outline for trial in trials]), laid)]

    def spots(self, piece: Piece, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The centres, angles and outlines of those of so many random spots where a piece is on the table."""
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
        return centres, angles[fits], shapely.polygons(turned[fits] + centres[:, None])

    def crowding(self, outlines: np.ndarray, laid: Laid) -> np.ndarray:
        """How much less each outline's room is worth for the terrain that is already in its quarter of the table."""
        middle = centre_of(self.table.shape)

        def quarters(shapes: Any) -> np.ndarray:
            return np.asarray((shapely.get_coordinates(shapely.centroid(shapes)) > middle) @ np.array([1, 2]))

        down = [each.outline for each in laid.values() if not each.spot.course]
        areas = self.locked_cover + np.bincount(quarters(down), shapely.area(down), minlength=4)
        return np.asarray(areas[quarters(outlines)] * 3 / sqrt(self.table.shape.area))

    def roomiest(self, outlines: np.ndarray, laid: Laid) -> int:
        """Which outline is furthest from its neighbours, less its crowding. Its image in an edge is a neighbour."""
        bounds, others = shapely.bounds(outlines), shapely.STRtree(self.down(laid))
        inside = np.hstack([bounds[:, :2], (self.table.width, self.table.depth) - bounds[:, 2:]])
        rooms, crowding = 2 * inside.min(axis=1) + 4 * TOLERANCE, self.crowding(outlines, laid)
        # A gap is slow to measure and no wider than between any two corners, so only the hopeful ones are measured.
        ours, theirs = (shapely.get_coordinates(each) @ [1, 1j] for each in (outlines, others.geometries))
        ours = ours.reshape(len(outlines), -1, 1)
        apart = abs(ours[:, :: 1 + ours.shape[1] // 8] - theirs[:: 1 + len(theirs) // 400])
        rooms = np.minimum(rooms, apart.min(axis=(1, 2), initial=np.inf) + TOLERANCE)
        measured = set()
        while (best := int((rooms - crowding).argmax())) not in measured:
            _, gaps = others.query_nearest(outlines[best], return_distance=True, all_matches=False)
            rooms[best] = gaps.min(initial=rooms[best])
            measured.add(best)
        return best

    def down(self, laid: Laid) -> list[Geometry]:
        return [*self.staying, *(each.outline for each in laid.values())]

    def is_clear(self, outlines: np.ndarray, laid: Laid) -> np.ndarray:
        """Which outlines touch nothing, and leave room to deploy."""
        clear = np.ones(len(outlines), bool)
        clear[shapely.STRtree(self.down(laid)).query(outlines, "intersects")[0]] = False
        clear[clear] = self.leaves_room(outlines[clear], laid)
        return clear

    def leaves_room(self, outlines: np.ndarray, laid: Laid) -> np.ndarray:
        """Which outlines would leave enough of every deployment area clear."""
        allowed = np.ones(len(outlines), bool)
        for area in self.areas:
            spare = DEPLOYMENT_COVER * area.area - shapely.area(shapely.intersection(self.down(laid), area)).sum()
            allowed &= shapely.area(shapely.intersection(outlines, area)) <= max(spare, 0)
        return allowed


def openness(table: Table, obstructions: Sequence[Geometry]) -> float:
    """The per cent of long lines across a table, between evenly spread points, that meet no obstruction."""
    points = [((x + 0.5) * table.width / 9, (y + 0.5) * table.depth / 6) for x in range(9) for y in range(6)]
    lines = shapely.linestrings(
        [pair for pair in combinations(points, 2) if dist(*pair) >= min(table.width, table.depth) / 2]
    )
    blocked = shapely.STRtree(obstructions).query(lines, "intersects")[0]
    return 100 * (1 - len(set(blocked)) / len(lines))


def evenness(table: Table) -> float:
    """The terrain in a table's emptier half as a per cent of the other's, whichever way of halving it is the worse."""
    _, north_west, north_east, south_west, south_east = table.cover
    halves = (north_west + north_east, south_west + south_east), (north_west + south_west, north_east + south_east)
    return min(100 * min(pair) / max(pair) if max(pair) else 100 for pair in halves)


class Offer(NamedTuple):
    """A layout to choose, with its figures in per cent."""

    seed: int
    pieces: int
    cover: float
    open: float
    even: float


def offers(plan: Plan, count: int, seed: int, cover: float) -> dict[LayOut, Offer]:
    """Some layouts, from one seed upwards."""
    found = {}
    for number in range(whole_number(count, "the count", 1, 100)):
        edit = LayOut(whole_number(seed, "the seed") + number, cover=cover).resolved(plan)
        table = (after := edit.edited(plan)).table
        figures = table.cover.table, openness(table, after.obstructions()), evenness(table)
        found[edit] = Offer(edit.seed, len(terrain_of(table)), *figures)
    return found
