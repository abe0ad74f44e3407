"""What Flames of War brings to a design: its palette, its hazards' parts, its objections and an example."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, Self

import shapely

from kit.draw.marks import Mark
from kit.draw.plans import Painter, plan_scene
from kit.draw.scene import Pictured, Scene
from kit.draw.terrain import piece_marks
from kit.games.flames_of_war.battle.mission import Marker, Mission
from kit.games.flames_of_war.drawing.terrain import fort_marks, kind_in_words, look_in
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.rules import house_rules
from kit.games.flames_of_war.rules.hazards import HAZARDS
from kit.games.flames_of_war.rules.house_rules import inch
from kit.games.flames_of_war.rules.kinds import TerrainKind
from kit.games.flames_of_war.scenarios.checks import require_known
from kit.games.flames_of_war.scenarios.files import mission
from kit.games.flames_of_war.scenarios.hazards import hazard_objections
from kit.games.flames_of_war.scenarios.objectives import check_objectives, objectives_of
from kit.games.flames_of_war.terrain.features import feature_objections, with_features, with_part_moved
from kit.games.flames_of_war.terrain.fort import FORT, Door
from kit.games.flames_of_war.terrain.ground import scenery_of
from kit.games.flames_of_war.terrain.kinds import terrain_kinds
from kit.games.flames_of_war.terrain.stock import STOCK, ready_made
from kit.play.checked import Point, checked
from kit.play.house_rules import assumed
from kit.play.names import fold, listed
from kit.play.objections import Illegal, Objection, impossible
from kit.table.design import design
from kit.table.design.edits import Draw, Edit, Lock, Place, Resize
from kit.table.design.layout import Own
from kit.table.design.plan import Cut, Fault, Plan, ReadyMade
from kit.table.geometry.shapes import overlap
from kit.table.table import DEPLOYMENT_AREA, OBJECTIVE, Kind, Piece, Side, Table, terrain_of

DEPLOYMENT_DEPTH = 12
STANDING = frozenset({"building", "wall"})


class HouseRules(house_rules.HouseRules):
    """The core rules' published and assumed values, which sight, reach and the objections go by."""

    for_chart: bool = assumed(True, "The first six hazards are for Chart the Unknown, and keep in from the edges")


@checked
class DesertPlan(Plan):
    rules: HouseRules = HouseRules()
    mission: Mission | None = None  # that is being written for it
    forces: tuple[Force, Force] | None = None  # the player's own, to try it with

    @property
    def hazard_sort(self) -> Marker | None:
        """What the table's hazards are held to: its own mission's, or else Chart the Unknown's."""
        if self.mission:
            return self.mission.hazards
        return mission("chart-the-unknown").hazards if self.rules.for_chart else None

    def __post_init__(self) -> None:
        used = {piece.kind for piece in (*self.table, *self.collection)}
        if lost := sorted(used - self.palette.keys()):
            mend = "Keep it among your kinds, or first take its pieces off the table and out of the collection."
            raise impossible("Kinds of terrain", f"There would be no kind of terrain called {lost[0]!r}. {mend}")

    @cached_property
    def palette(self) -> Mapping[str, ReadyMade]:
        scale, base, side = inch(self.unit), self.rules.base_large, self.rules.fort_size * inch(self.unit)
        own = {kind.name: ready_made(kind) for kind in self.rules.own_terrain}
        return {kind: stock.scaled(scale) for kind, stock in (STOCK | own).items()} | {
            FORT: ReadyMade(Cut.BLOCK, side, side, fixed=True),
            OBJECTIVE: ReadyMade(Cut.BLOCK, base.depth / self.unit.mm, base.width / self.unit.mm, fixed=True),
            DEPLOYMENT_AREA: ReadyMade(Cut.BLOCK, self.width, min(DEPLOYMENT_DEPTH * scale, self.depth / 3)),
        }

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(kind.stored for kind in self.rules.own_terrain)

    def with_kinds(self, kinds: Sequence[Kind]) -> Self:
        own = {fold(kind.name): kind for kind in (*self.rules.own_terrain, *map(TerrainKind.of, kinds))}
        return replace(self, rules=self.rules.amended({"own_terrain": list(own.values())})) if kinds else self

    def readied(self, piece: Piece) -> Piece:
        return with_features(super().readied(piece), self.unit, self.rules)

    def refitted(self, piece: Piece) -> Piece:
        """Gaps and buildings don't scale, so a hazard gets fresh legal ones."""
        return self.readied(replace(piece, parts=())) if piece.kind in HAZARDS else piece

    def with_part_moved(self, piece: Piece, number: int, by: Point, turn: float) -> Piece:
        return with_part_moved(piece, number, by, turn, self.unit)

    def mission_hazards(self, pieces: Sequence[Piece]) -> list[str]:
        """The hazards that its mission would score."""
        return [piece.name for piece in pieces if piece.kind in HAZARDS][
            : self.hazard_sort.count if self.hazard_sort else 0
        ]

    def margins(self, pieces: Sequence[Piece]) -> Mapping[str, float]:
        return (
            dict.fromkeys(self.mission_hazards(pieces), self.hazard_sort.area.margin * inch(self.unit))
            if self.hazard_sort
            else {}
        )

    def deployment_areas(self) -> list[shapely.Geometry]:
        regions = [self.mission.orders(side).deploy for side in Side] if self.mission else []
        fixed = [each.on(self.table) for each in regions if each and not each.random and each.fits(self.table)]
        return [*super().deployment_areas(), *fixed]

    def obstructions(self) -> list[shapely.Geometry]:
        return [screen.shape for screen in scenery_of(self.table, self.rules).screens(Door.SHUT)]

    def find_faults(self) -> Iterator[Fault]:
        terrain, bare = terrain_of(self.table), Table(self.width, self.depth, self.unit)
        scoring = dict.fromkeys(self.mission_hazards(terrain), self.hazard_sort)
        for piece in terrain:
            yield from (Fault(each, (piece.name,)) for each in _alone(bare, piece, self.rules, scoring.get(piece.name)))
        shapes = [piece.shape for piece in terrain]
        touching = shapely.STRtree(shapes).query(shapes, "intersects").T.tolist() if terrain else []
        for one, other in sorted(touching):
            if one < other:
                yield from self._overlaps(bare, terrain[other], terrain[one])
        yield from self._fort_faults()
        yield from super().find_faults()

    def _fort_faults(self) -> Iterator[Fault]:
        forts = [each for each in self.placed if each.piece.kind == FORT]
        for extra in forts[1:]:
            yield Fault(Objection("The fort", f"{extra.name} is a second fort; the rules have one."), (extra.name,))
        if forts and (objectives := objectives_of(self.table)):
            try:
                rules = house_rules.HouseRules(fort_size=round(min(forts[0].size) / inch(self.unit), 9))
                found = check_objectives(self.table, forts[0].centre, forts[0].angle, objectives, rules=rules)
            except Illegal as refusal:  # a model too small or too big for the rules
                found = list(refusal.objections)
            for each in found:
                named = tuple(piece.name for piece in objectives if piece.shape.intersects(each.where))
                yield Fault(each, named or (forts[0].name,))

    def _overlaps(self, bare: Table, one: Piece, other: Piece) -> Iterator[Fault]:
        """A wood may stand on a hill and a road cross a river, but hazards, forts and buildings need their room."""
        kinds = {one.kind, other.kind}
        if kinds & HAZARDS:
            hazard, beside = (one, other) if one.kind in HAZARDS else (other, one)
            yield from _beside(bare, hazard, beside, self.rules)
        elif (FORT in kinds or (kinds <= STANDING and kinds != {"wall"})) and (
            shared := overlap(one.shape, other.shape)
        ):
            yield self.clash("The fort" if FORT in kinds else "Buildings", one, other, shared)


@lru_cache(maxsize=1024)
def _alone(bare: Table, piece: Piece, rules: HouseRules, sort: Marker | None) -> Sequence[Objection]:
    """What is wrong with a piece, whatever else is on the table. It is kept, as an edit moves few pieces."""
    if sort and sort.area.fits(bare):
        return hazard_objections(bare, piece, rules, sort)
    return list(feature_objections(piece, bare.unit, rules))


@lru_cache(maxsize=1024)
def _beside(bare: Table, hazard: Piece, other: Piece, rules: HouseRules) -> Sequence[Fault]:
    """What is wrong with a hazard only because of another piece."""
    alone, found = (hazard_objections(table, hazard, rules, None) for table in (bare, bare.with_piece(other)))
    return [Fault(each, (hazard.name, other.name)) for each in found if each not in alone]


@checked
class AddKind(Edit):
    """Add a kind of terrain of your own to the palette, or change what one of that name does."""

    kind: TerrainKind

    def edited(self, plan: Plan) -> Plan:
        return plan.with_kinds([self.kind.stored])

    def describe(self, before: Plan, after: Plan) -> str:
        how = "now" if self.kind.name in before.palette else "a new kind"
        return f"{self.kind.name.capitalize()} is {how}: {self.kind.in_words}."


@checked
class SetMission(Edit):
    """Give the design a mission, or change the one that it has. It need not be playable yet."""

    mission: Mission | None

    def edited(self, plan: Plan) -> Plan:
        if self.mission:
            require_known(self.mission)
        return replace(plan, mission=self.mission)  # type: ignore[call-arg]

    def describe(self, before: Any, after: Any) -> str:
        if not (before.mission and after.mission):
            return f"The mission is {after.mission.name}." if after.mission else "The mission is put away."
        old, new = before.mission.values(), after.mission.values()
        parts = dict.fromkeys(
            key.partition(".")[0].replace("_", " ") for key in old | new if old.get(key) != new.get(key)
        )
        named = [f"orders for the {part}" if part in ("attacker", "defender") else part for part in parts]
        return f"The mission changes in its {listed(named)}." if 0 < len(parts) < 4 else "The mission changes."


@checked
class SetForces(Edit):
    """Give the design the two forces that its mission is played with at the desk; None for the examples."""

    forces: tuple[Force, Force] | None

    def edited(self, plan: Plan) -> Plan:
        return replace(plan, forces=self.forces)  # type: ignore[call-arg]

    def describe(self, before: Plan, after: Plan) -> str:
        return f"The forces are {listed(each.name for each in self.forces) if self.forces else 'the examples'}."


class Design(design.Design[DesertPlan], Pictured):
    """A Flames of War table being designed; by default a bare one of 72 × 48 inches."""

    kind = "flames_of_war.design"
    state_type = DesertPlan
    actions = (*design.Design.actions, AddKind, SetMission, SetForces)

    def scene(self) -> Scene:
        return plan_scene(self.state, painter(self.state.rules))


def painter(rules: house_rules.HouseRules) -> Painter:
    def paint(piece: Piece, pen: float, label: str, movable: bool) -> Iterable[Mark]:
        tip = f"{piece.name}\n{piece.kind}\n{kind_in_words(piece.kind, rules)}".strip()
        if piece.kind == FORT:
            return fort_marks(piece, pen, label, tip, movable)
        return piece_marks(piece, pen, look_in(terrain_kinds(rules), piece.kind), label, tip, movable)

    return paint


_EDITS = (
    Draw("road", ((0, 21), (14, 22), (27, 25.5), (44, 24), (58, 27), (72, 27.5)), name="Coast Road"),
    Lock("Coast Road"),
    Place("wadi", (20, 32.5), 10, name="Wadi Zemla"),
    Place("village", (51, 34), name="Sidi Omar"),
    Place("oasis", (39.5, 32), 340, name="Bir Hamed"),
    Place("hill", (35, 16), 15, name="Point 175"),
    Place("palm grove", (62, 33), 25, name="Palms"),
    Place("soft sand", (12, 13), 350, name="Drift"),
    Place("building", (54, 21.5), 12, name="Rest House"),
    Draw("wall", ((49.5, 22), (50.5, 17), (58.5, 18.7)), name="Yard"),
    Place("objective", (57, 41.5), name="Fuel Dump"),
    Place("deployment area", (36, 0), name="Attacker"),
    Resize("Attacker", depth=8),
    *(Own(kind) for kind in ("wadi", "escarpment", "oasis", "wreckage", "uneven ground", "village")),
    *(Own("hill", 2), Own("palm grove", 2), Own("soft sand"), Own("building", 2)),
)


def example() -> Design:
    """A desert table begun, with a collection to lay out."""
    design = Design()
    for edit in _EDITS:
        design.do(edit)
    return Design.from_record(replace(design.record(), start=design.state, steps=(), position=0))
