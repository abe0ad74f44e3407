"""Strategic Objectives: one at most inside the fort, and the rest well clear of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, replace

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules, inch
from kit.games.flames_of_war.scenarios.fort_sites import Siting
from kit.games.flames_of_war.terrain.fort import Site
from kit.play.actions import Action
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import choose, listed, unused
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import centre_of, rectangle, sound
from kit.table.table import OBJECTIVE, Piece, Table
from kit.table.units import TOLERANCE

RULE = "Strategic Objectives"
CLEARANCE = 4  # inches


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


def objective_objections(state: State, table: Table) -> list[Objection]:
    return list(_objections(table, state.plan.square, [(piece.name, piece.shape) for piece in objectives_of(table)]))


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

    def _table(self, state: State) -> Table:
        width, depth = (side / state.table.unit.mm for side in state.rules.base_large)
        fresh = Piece(str(self.name), OBJECTIVE, rectangle(self.at, depth, width))
        piece = next((each for each in state.table if each.name == fresh.name), fresh)
        x, y = centre_of(piece.shape)
        return state.table.with_piece(piece.moved((self.at[0] - x, self.at[1] - y)))

    def objections(self, state: State) -> list[Objection]:
        table = self._table(state)
        mine = table[str(self.name)].shape
        return [
            each for each in objective_objections(state, table) if mine.intersection(each.where).area > 0.99 * mine.area
        ]

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, table=self._table(state))

    def describe(self, before: State, after: State) -> str:
        where = "inside the fort" if before.plan.holds(self.at) else f"at ({self.at[0]:.1f}, {self.at[1]:.1f})"
        return f"{self.name} goes {where}."


@checked
class RemoveObjective(Action[State]):
    """Take an objective off the table."""

    name: str

    def resolved(self, state: State) -> "RemoveObjective":
        state.require_stage("Removing an objective", Stage.OBJECTIVES)
        return RemoveObjective(choose(self.name, [piece.name for piece in objectives_of(state.table)], OBJECTIVE))

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, table=state.table.without(self.name))

    def describe(self, before: State, after: State) -> str:
        return f"{self.name} is taken off."
