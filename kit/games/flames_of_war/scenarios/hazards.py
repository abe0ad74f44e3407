"""Laying the table: the mission's hazards, then any other terrain."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Marker, Stage
from kit.games.flames_of_war.battle.state import State, Target
from kit.games.flames_of_war.rules.hazards import HAZARDS, Finding, Hazard, findings_of
from kit.games.flames_of_war.rules.house_rules import HouseRules, inch, key_for
from kit.games.flames_of_war.terrain.features import feature_objections, made_ready, with_features, with_part_moved
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice
from kit.play.names import choose, in_letters, require_unique
from kit.play.objections import Illegal, Objection, impossible
from kit.table.geometry.shapes import overlap
from kit.table.table import MARKERS, Piece, Side, Table, terrain_of
from kit.table.units import TOLERANCE


def hazard_objections(table: Table, piece: Piece, rules: HouseRules, marker: Marker | None) -> list[Objection]:
    """Why a piece, which may be on the table already, can't be one of a mission's hazards."""
    others = table.without(piece.name) if piece in table.pieces else table
    try:
        return list(_objections(others, replace(piece, kind=Hazard(piece.kind)), rules, marker))
    except Illegal as refusal:
        return list(refusal.objections)


def hazards_among(table: Table, rules: HouseRules, marker: Marker | None, named: Sequence[str] | None) -> list[Target]:
    """The table's hazards that are a mission's: those that are named, or else the first legal ones."""
    present, count = [piece.name for piece in table if piece.kind in HAZARDS], marker.count if marker else 0
    names = [choose(name, present, "hazard") for name in named or ()]
    require_unique(names, "hazards")
    if len(names) > count:
        raise impossible("Placing hazards", f"The mission has {in_letters(count)} hazards, and {len(names)} are named.")
    if marker is None:
        return []
    if named is None:
        legal_first = sorted(present, key=lambda name: bool(hazard_objections(table, table[name], rules, marker)))
        names = [name for name in present if name in legal_first[:count]]
    return [Target(name, marker.name, table[name].kind) for name in names]


def _sort(state: State) -> Marker:
    if state.mission.hazards is None:
        raise impossible("Placing hazards", f"{state.mission.name} has no hazards to chart.")
    return state.mission.hazards


def hazards_wanted(state: State) -> int:
    """How many more are to be placed."""
    return state.mission.hazards.count - len(state.hazards) if state.mission.hazards else 0


def _objections(others: Table, piece: Piece, rules: HouseRules, marker: Marker | None) -> Iterator[Objection]:
    """What is wrong with adding a piece to a table. Hazards overlap nothing, and other terrain no hazard."""
    require_unique([*(each.name for each in others), piece.name], "pieces")
    unit, needed = others.unit, marker.area.margin * inch(others.unit) if marker else 0
    yield from (replace(objection, firm=True) for objection in others.overhangs(piece.name, piece.shape))
    for edge, margin in others.margins(piece.shape).items():
        if marker and edge is not marker.area.edge and -TOLERANCE <= margin < needed - TOLERANCE:
            message = (
                f"{piece.name} is {unit.show(margin, needed)} from the {edge} edge; hazards need {unit.show(needed)}."
            )
            yield Objection("Placing hazards", message, piece.shape.intersection(others.strip(edge, needed)))
    if marker and not (area := replace(marker.area, margin=0).on(others)).buffer(TOLERANCE).covers(
        piece.shape & others.shape
    ):
        yield Objection("Placing hazards", f"{piece.name} is not wholly in the hazards' area.", piece.shape - area)
    for other in terrain_of(others) if piece.kind not in MARKERS else ():
        if HAZARDS & {piece.kind, other.kind} and (shared := overlap(piece.shape, other.shape)):
            depth = unit.show(2 * shapely.maximum_inscribed_circle(shared).length, 0)
            message = f"{piece.name} overlaps {other.name} by {depth}; a hazard may only touch (assumed)."
            yield Objection("Placing hazards", message, shared)
    yield from feature_objections(with_features(piece, unit, rules), unit, rules)


def hazard_area(state: State) -> Geometry:
    """Where a hazard may lie."""
    terrain = shapely.union_all([piece.shape for piece in terrain_of(state.table)])
    return _sort(state).area.on(state.table).difference(terrain)


def placer(state: State) -> Side:
    return Side.DEFENDER if len(state.hazards) % 2 else Side.ATTACKER


@checked
class PlaceHazard(Action[State]):
    """Place the next of the mission's hazards; the players take turns, the attacker first."""

    piece: Piece

    def resolved(self, state: State) -> "PlaceHazard":
        state.require_stage("Placing hazards", Stage.HAZARDS)
        return PlaceHazard(made_ready(state.table, replace(self.piece, kind=Hazard(self.piece.kind)), state.rules))

    def objections(self, state: State) -> Iterator[Objection]:
        if not hazards_wanted(state):
            all_down = f"All {in_letters(len(state.hazards))} are down"
            raise impossible("Placing hazards", f"{all_down}. Take one off, or add this as other terrain.")
        return _objections(state.table, self.piece, state.rules, _sort(state))

    def apply(self, state: State, dice: Dice) -> State:
        target = Target(self.piece.name, _sort(state).name, self.piece.kind)
        return replace(state, table=state.table.with_piece(self.piece), targets=(*state.targets, target))

    def describe(self, before: State, after: State) -> str:
        return f"The {placer(before)} places {self.piece.name}, hazard {len(after.hazards)} of {_sort(after).count}."


@checked
class PlaceTerrain(Action[State]):
    """Add ordinary terrain, or a spare hazard that scores nothing."""

    piece: Piece

    def resolved(self, state: State) -> "PlaceTerrain":
        state.require_stage("Placing terrain", Stage.HAZARDS)
        return PlaceTerrain(made_ready(state.table, self.piece, state.rules))

    def objections(self, state: State) -> Iterator[Objection]:
        if hazards_wanted(state):
            first = f"The {in_letters(_sort(state).count)} hazards go down first"
            yield Objection("Placing hazards", f"{first}, and {len(state.hazards)} are down.")
        yield from _objections(state.table, self.piece, state.rules, None)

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
        marker = _sort(state) if piece.name in state.hazards else None
        return _objections(state.table.without(piece.name), piece, state.rules, marker)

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
        targets = tuple(target for target in state.targets if target.name != self.piece)
        findings = tuple(pair for pair in state.findings if pair[0] != self.piece)
        return replace(state, table=state.table.without(self.piece), targets=targets, findings=findings)

    def describe(self, before: State, after: State) -> str:
        return f"{self.piece} is taken off the table."


def spare_hazards(state: State) -> list[str]:
    return [piece.name for piece in state.table if piece.kind in HAZARDS and piece.name not in state.hazards]


def revealed(state: State, hazard: str, dice: Dice, finding: Finding | None = None) -> State:
    """The state with a hazard's result known: the one given, or else rolled on its table."""
    if finding is None:
        kind = state.table[hazard].kind
        finding = dice.roll(f"{kind} table", hazard, state.rules.die(key_for("faces", kind)))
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
    if missing := hazards_wanted(state):
        yield Objection(
            "Placing hazards", f"The mission needs {in_letters(_sort(state).count)} hazards: place {missing} more."
        )
    yield from _faults(state.table, state.hazards, state.rules, _sort(state))


@lru_cache(maxsize=16)
def _faults(table: Table, ours: tuple[str, ...], rules: HouseRules, marker: Marker) -> list[Objection]:
    """Kept, as the simulator asks in every game."""
    hazards = ((piece, marker if piece.name in ours else None) for piece in table if piece.kind in HAZARDS)
    return [each for piece, sort in hazards for each in _objections(table.without(piece.name), piece, rules, sort)]


def spares_defined(state: State, dice: Dice) -> State:
    """The state with every spare hazard defined."""
    for name in spare_hazards(state):
        state = state if state.finding(name) else revealed(state, name, dice)
    return state
