"""Putting a mission's markers on the table. With a fort, one at most goes inside, and the rest well clear of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, replace
from itertools import count

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import MOST_MARKERS, Marker, Stage
from kit.games.flames_of_war.battle.state import State, Target
from kit.games.flames_of_war.movement.areas import spread_over
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, inch
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.fort_sites import Siting
from kit.games.flames_of_war.terrain.fort import Site
from kit.play.actions import Action
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import choose, listed, unused
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import nearest_point, rectangle, sound
from kit.table.table import OBJECTIVE, Piece, Table
from kit.table.units import TOLERANCE

RULE = "Strategic Objectives"
CLEARANCE = 4  # inches
ELBOW_ROOM = 3  # inches between the centres of markers that the kit puts down


def check_objectives(
    table: Table,
    centre: Point,
    angle: float,
    objectives: Iterable[Point | Geometry | Piece],
    *,
    rules: HouseRules | None = None,
) -> list[Objection]:
    """The objections to some objectives, with the fort on a site; each is a point, a shape or a piece.

    >>> check_objectives(Table(72, 48), (30, 20), 0, [(30, 20), (41, 20)])[0].message
    'Objective 2 is 4" from the fort; it must be further than 4".'
    """
    square = Siting(table, rules or USUAL).square(Site(centre, angle))
    if isinstance(objectives, str) or not isinstance(objectives, Iterable):
        raise impossible(RULE, f"{objectives!r:.40} is not a list of objectives. Try [(30, 20), (50, 10)].")
    return list(_objections(table, square, [_named(each, number) for number, each in enumerate(objectives, 1)]))


def _named(objective: Point | Geometry | Piece, number: int) -> tuple[str, Geometry]:
    if isinstance(objective, Piece):
        return objective.name, objective.shape
    if isinstance(objective, Geometry | Mapping):
        return f"Objective {number}", sound(objective)
    return f"Objective {number}", shapely.Point(Site(objective).centre)


def _objections(table: Table, square: Geometry, objectives: list[tuple[str, Geometry]]) -> Iterator[Objection]:
    confines, limit, show = square.buffer(TOLERANCE), CLEARANCE * inch(table.unit), table.unit.show
    inside = [(name, shape) for name, shape in objectives if confines.covers(shape)]
    if len(inside) > 1:
        names, shapes = zip(*inside, strict=True)
        yield Objection(RULE, f"{listed(names)} are inside the fort; only one may be.", shapely.union_all(shapes))
    for name, shape in objectives:
        yield from table.overhangs(name, shape)
        if not confines.covers(shape) and (gap := shape.distance(square)) <= limit + TOLERANCE:
            measured = show(gap, limit) if gap < limit - TOLERANCE else show(limit)
            where = f"is {measured} from the fort" if gap else "lies across the fort's outer wall"
            yield Objection(RULE, f"{name} {where}; it must be further than {show(limit)}.", shape)


def objectives_of(table: Table) -> list[Piece]:
    return [piece for piece in table if piece.kind == OBJECTIVE]


def objective_objections(state: State) -> list[Objection]:
    """Why the markers may not stay where they are."""
    pieces = [(piece.name, piece.shape) for piece in objectives_of(state.table)]
    found = list(_objections(state.table, state.plan.square, pieces)) if state.mission.fort else []
    for target in (each for each in state.targets if each.kind == OBJECTIVE):
        piece, area = state.table[target.name], state.mission.marker(target.marker).area.on(state.table)
        if (gap := area.distance(shapely.Point(piece.centre))) > TOLERANCE:
            found.append(Objection("Markers", f"{piece.name} is {state.show(gap, 0)} outside its area.", piece.shape))
    return found


def _marker_piece(state: State, name: str, at: Point) -> Piece:
    """On a large base."""
    width, depth = (side / state.table.unit.mm for side in state.rules.base_large)
    return Piece(name, OBJECTIVE, rectangle(at, depth, width))


def _placed(state: State, marker: Marker) -> int:
    return sum(target.marker == marker.name for target in state.targets)


def _with_marker(state: State, marker: Marker, piece: Piece) -> State:
    return replace(
        state, table=state.table.with_piece(piece), targets=(*state.targets, Target(piece.name, marker.name))
    )


def objectives_adopted(state: State) -> State:
    """The state with each objective that is drawn on the table taken as a marker, if a sort has a place for it."""
    for piece in objectives_of(state.table):
        for marker in (each for each in state.mission.markers if not (each.hazards or each.at)):
            wanted = marker.by_hand or _placed(state, marker) < marker.count
            if wanted and shapely.intersects_xy(marker.area.on(state.table), *piece.centre):
                state = _with_marker(state, marker, piece)
                break
    return state


def markers_placed(state: State, by_hand_too: bool = False) -> State:
    """The state with every marker that is still wanted put down: where the mission says, or else evenly spread."""
    for marker in (each for each in state.mission.markers if not each.hazards and (by_hand_too or not each.by_hand)):
        given = [(x * state.inch, y * state.inch) for x, y in marker.at[_placed(state, marker) :]]
        for at in [*given, *_spots_for(state, marker, given)]:
            names = [piece.name for piece in state.table]
            numbered = (f"{marker.name[:74]} {number}" for number in count(1))
            name = next(each for each in numbered if unused(each, names) == each) if marker.count > 1 else marker.name
            state = _with_marker(state, marker, _marker_piece(state, unused(name, names), _kept_on(state, at)))
    return state


def _kept_on(state: State, at: Point) -> Point:
    """A point on the table's edge is brought in by half a base."""
    return nearest_point(state.table.shape.buffer(-max(state.rules.base_large) / state.table.unit.mm / 2), at)


def _spots_for(state: State, marker: Marker, taken: list[Point]) -> list[Point]:
    """Places on ground that a vehicle can reach, the first of them in any fort that has none yet."""
    if (wanted := marker.count - _placed(state, marker) - len(taken)) <= 0:
        return []
    area, room, spots = marker.area.on(state.table), ELBOW_ROOM * state.inch, []
    taken = taken + [piece.centre for piece in objectives_of(state.table)]
    shunned = [z.shape.buffer(room / 2) for z in state.ground.zones if z.effect.going is Going.IMPASSABLE or z.mines]
    if state.mission.fort:
        if area.contains(state.plan.square.centroid) and not any(map(state.plan.holds, taken)):
            spots.append(state.plan.centre)
        shunned.append(state.plan.square.buffer(CLEARANCE * state.inch + room))
    free = area.difference(shapely.union_all([*shunned, shapely.MultiPoint(taken).buffer(room)]))
    spots += spread_over(area, free, wanted - len(spots), room)
    if len(spots) < wanted:
        raise impossible("Markers", f"The terrain leaves no room for every {marker.name}. Clear some, or have fewer.")
    return spots


@checked
class PlaceObjective(Action[State]):
    """Put a new objective, on a large base, at a point; or move the one with this `name` there."""

    at: Point
    _: KW_ONLY
    name: Title | None = None

    def resolved(self, state: State) -> "PlaceObjective":
        state.require_stage("Placing an objective", Stage.OBJECTIVES)
        if self.name is None:
            return PlaceObjective(self.at, name=unused("Objective", (piece.name for piece in state.table)))
        if self.name in state.table and state.table[self.name].kind != OBJECTIVE:
            raise impossible(RULE, f"{self.name} is not an objective. Choose another name.")
        return self

    def _placed(self, state: State) -> State:
        if (name := str(self.name)) in state.table:
            piece = state.table[name]
            by = self.at[0] - piece.centre[0], self.at[1] - piece.centre[1]
            return replace(state, table=state.table.with_piece(piece.moved(by)))
        if (marker := sort_to_place(state)) is None:
            raise impossible(RULE, "Every marker is down. To move one, give its name.")
        return _with_marker(state, marker, _marker_piece(state, name, self.at))

    def objections(self, state: State) -> list[Objection]:
        after = self._placed(state)
        mine = after.table[str(self.name)].shape
        return [each for each in objective_objections(after) if mine.intersection(each.where).area > 0.99 * mine.area]

    def apply(self, state: State, dice: Dice) -> State:
        return self._placed(state)

    def describe(self, before: State, after: State) -> str:
        inside = before.fort and before.plan.holds(self.at)
        return f"{self.name} goes {'inside the fort' if inside else f'at ({self.at[0]:.1f}, {self.at[1]:.1f})'}."


def sort_to_place(state: State) -> Marker | None:
    """The sort of marker that the next one to be put down is, if any more may be."""
    sorts = [marker for marker in state.mission.markers if not marker.hazards]
    wanted = (marker for marker in sorts if _placed(state, marker) < marker.count)
    return next(wanted, None) or next((m for m in sorts if m.by_hand and _placed(state, m) < MOST_MARKERS), None)


@checked
class RemoveObjective(Action[State]):
    """Take an objective off the table."""

    name: str

    def resolved(self, state: State) -> "RemoveObjective":
        state.require_stage("Removing an objective", Stage.OBJECTIVES)
        return RemoveObjective(choose(self.name, [piece.name for piece in objectives_of(state.table)], OBJECTIVE))

    def apply(self, state: State, dice: Dice) -> State:
        targets = tuple(target for target in state.targets if target.name != self.name)
        return replace(state, table=state.table.without(self.name), targets=targets)

    def describe(self, before: State, after: State) -> str:
        return f"{self.name} is taken off."
