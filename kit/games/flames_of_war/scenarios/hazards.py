"""Laying the table: the six hazards, then any other terrain."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Stage
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.hazards import HAZARDS, Finding, Hazard, findings_of
from kit.games.flames_of_war.rules.house_rules import HouseRules, inch, key_for
from kit.games.flames_of_war.terrain.features import feature_objections, made_ready, with_features, with_part_moved
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked, instance
from kit.play.dice import Dice
from kit.play.names import choose, require_unique
from kit.play.objections import Illegal, Objection, impossible
from kit.table.geometry.shapes import overlap
from kit.table.table import MARKERS, Piece, Side, Table, terrain_of
from kit.table.units import TOLERANCE

MISSION_HAZARDS = 6
FROM_THE_EDGES = 8


def check_hazard(table: Table, piece: Piece, *, rules: HouseRules | None = None) -> list[Objection]:
    """The objections to placing a piece on a table as one of the mission's hazards.

    >>> check_hazard(Table(72, 48), Piece("Bir Hakim", "oasis", shapely.box(30, 36, 36, 41.5)))
    [Objection(rule='Placing hazards', message='Bir Hakim is 6.5" from the north edge; hazards need 8".')]
    """
    table, piece = instance(table, Table, "the first argument"), instance(piece, Piece, "the second argument")
    others = table.without(piece.name) if piece in table.pieces else table
    try:
        piece = replace(piece, kind=Hazard(piece.kind))
        return list(_objections(others, piece, rules or HouseRules(), mission=True))
    except Illegal as refusal:
        return list(refusal.objections)


def _objections(others: Table, piece: Piece, rules: HouseRules, mission: bool) -> Iterator[Objection]:
    """What is wrong with adding a piece to a table. Hazards overlap nothing, and other terrain no hazard."""
    require_unique([*(each.name for each in others), piece.name], "pieces")
    unit, needed = others.unit, FROM_THE_EDGES * inch(others.unit)
    yield from (replace(objection, firm=True) for objection in others.overhangs(piece.name, piece.shape))
    for edge, margin in others.margins(piece.shape).items():
        if mission and -TOLERANCE <= margin < needed - TOLERANCE:
            message = (
                f"{piece.name} is {unit.show(margin, needed)} from the {edge} edge; hazards need {unit.show(needed)}."
            )
            yield Objection("Placing hazards", message, piece.shape.intersection(others.strip(edge, needed)))
    for other in terrain_of(others) if piece.kind not in MARKERS else ():
        if HAZARDS & {piece.kind, other.kind} and (shared := overlap(piece.shape, other.shape)):
            depth = unit.show(2 * shapely.maximum_inscribed_circle(shared).length, 0)
            message = f"{piece.name} overlaps {other.name} by {depth}; a hazard may only touch (assumed)."
            yield Objection("Placing hazards", message, shared)
    yield from feature_objections(with_features(piece, unit, rules), unit, rules)


def hazard_area(table: Table) -> Geometry:
    """Where a hazard may lie."""
    inside = table.shape.buffer(-FROM_THE_EDGES * inch(table.unit))
    return inside.difference(shapely.union_all([piece.shape for piece in terrain_of(table)]))


def placer(state: State) -> Side:
    return Side.DEFENDER if len(state.hazards) % 2 else Side.ATTACKER


@checked
class PlaceHazard(Action[State]):
    """Place the next of the six hazards; the players take turns, the attacker first."""

    piece: Piece

    def resolved(self, state: State) -> "PlaceHazard":
        state.require_stage("Placing hazards", Stage.HAZARDS)
        return PlaceHazard(made_ready(state.table, replace(self.piece, kind=Hazard(self.piece.kind)), state.rules))

    def objections(self, state: State) -> Iterator[Objection]:
        if len(state.hazards) >= MISSION_HAZARDS:
            raise impossible("Placing hazards", "All six are down. Take one off, or add this as other terrain.")
        return _objections(state.table, self.piece, state.rules, mission=True)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, table=state.table.with_piece(self.piece), hazards=(*state.hazards, self.piece.name))

    def describe(self, before: State, after: State) -> str:
        return f"The {placer(before)} places {self.piece.name}, hazard {len(after.hazards)} of {MISSION_HAZARDS}."


@checked
class PlaceTerrain(Action[State]):
    """Add ordinary terrain, or a spare hazard that scores nothing."""

    piece: Piece

    def resolved(self, state: State) -> "PlaceTerrain":
        state.require_stage("Placing terrain", Stage.HAZARDS)
        return PlaceTerrain(made_ready(state.table, self.piece, state.rules))

    def objections(self, state: State) -> Iterator[Objection]:
        if len(state.hazards) < MISSION_HAZARDS:
            yield Objection("Placing hazards", f"The six hazards go down first, and {len(state.hazards)} are down.")
        yield from _objections(state.table, self.piece, state.rules, mission=False)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, table=state.table.with_piece(self.piece))

    def describe(self, before: State, after: State) -> str:
        return f"{self.piece.name} is added to the table."


@checked
class Shift(Action[State]):
    """Slide and turn a piece or, given its number in the piece's parts, one gap or building."""

    piece: str
    by: Point = (0, 0)
    _: KW_ONLY
    turn: Number = 0
    part: int | None = None

    def _shifted(self, state: State) -> Piece:
        state.require_stage("Moving terrain", Stage.HAZARDS)
        piece = state.table[self.piece]
        if self.part is None:
            return piece.moved(self.by, self.turn)
        return with_part_moved(piece, self.part, self.by, self.turn, state.table.unit)

    def objections(self, state: State) -> Iterator[Objection]:
        piece = self._shifted(state)
        return _objections(state.table.without(piece.name), piece, state.rules, piece.name in state.hazards)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, table=state.table.with_piece(self._shifted(state)))

    def describe(self, before: State, after: State) -> str:
        piece = before.table[self.piece]
        what = piece.name if self.part is None else f"A {piece.parts[self.part].kind} of {piece.name}"
        return f"{what} is {'moved' if any(self.by) else 'turned'}."


@checked
class Remove(Action[State]):
    """Take a piece off the table."""

    piece: str

    def resolved(self, state: State) -> "Remove":
        state.require_stage("Removing terrain", Stage.HAZARDS)
        return Remove(state.table[self.piece].name)

    def apply(self, state: State, dice: Dice) -> State:
        hazards = tuple(name for name in state.hazards if name != self.piece)
        findings = tuple(pair for pair in state.findings if pair[0] != self.piece)
        return replace(state, table=state.table.without(self.piece), hazards=hazards, findings=findings)

    def describe(self, before: State, after: State) -> str:
        return f"{self.piece} is taken off the table."


def spare_hazards(state: State) -> list[str]:
    return [piece.name for piece in state.table if piece.kind in HAZARDS and piece.name not in state.hazards]


def roll_finding(rules: HouseRules, hazard: str, kind: str, dice: Dice) -> Finding:
    finding: Finding = dice.roll(f"{kind} table", hazard, rules.die(key_for("faces", kind)))
    return finding


def revealed(state: State, hazard: str, dice: Dice, finding: Finding | None = None) -> State:
    """The state with a hazard's result known: the one given, or else rolled on its table."""
    finding = finding or roll_finding(state.rules, hazard, state.table[hazard].kind, dice)
    return state.but(findings=tuple((dict(state.findings) | {hazard: finding}).items()))


@checked
class Define(Action[State]):
    """Choose what a spare hazard is, or roll for it."""

    hazard: str
    finding: Finding | None = None

    def resolved(self, state: State) -> "Define":
        state.require_stage("Defining a spare hazard", Stage.HAZARDS)
        piece = state.table[choose(self.hazard, spare_hazards(state), "spare hazard")]
        if self.finding:
            choose(self.finding.value, findings_of(piece.kind), f"{piece.kind} result")
        return Define(piece.name, self.finding)

    def apply(self, state: State, dice: Dice) -> State:
        return revealed(state, self.hazard, dice, self.finding)

    def describe(self, before: State, after: State) -> str:
        return f"{self.hazard}, a spare hazard, is: {after.finding(self.hazard)}."


def table_objections(state: State) -> Iterator[Objection]:
    """Why the table is not ready. One that was designed beforehand may have faults that no action made."""
    if missing := MISSION_HAZARDS - len(state.hazards):
        yield Objection("Placing hazards", f"The mission needs six hazards: place {missing} more.")
    yield from _faults(state.table, state.hazards, state.rules)


@lru_cache(maxsize=16)
def _faults(table: Table, mission: tuple[str, ...], rules: HouseRules) -> list[Objection]:
    """Kept, as the simulator asks in every game."""
    hazards = (piece for piece in table if piece.kind in HAZARDS)
    return [each for p in hazards for each in _objections(table.without(p.name), p, rules, p.name in mission)]


def spares_defined(state: State, dice: Dice) -> State:
    """The state with every spare hazard defined."""
    for name in spare_hazards(state):
        state = state if state.finding(name) else revealed(state, name, dice)
    return state
