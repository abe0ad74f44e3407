"""A mission, as the data that a player writes on one page and the engine reads. Distances are the rules' inches."""

from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, field, fields, is_dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError
from shapely import Geometry

from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS, Finding
from kit.games.flames_of_war.rules.house_rules import Inches, inch
from kit.play.changes import adapter
from kit.play.checked import NotASwitch, Notes, Title, checked, faults
from kit.play.names import Name, choose, fold, require_unique
from kit.play.objections import Illegal, impossible
from kit.table.table import Edge, Side, Table

MOST_MARKERS = 24  # of one sort
MOST_SORTS = 8
MOST_ROWS = 40  # of results, and of events
MOST_TURNS = 100

Word = Annotated[Title, AfterValidator(fold)]
Turn = Annotated[int, NotASwitch, Field(ge=1, le=MOST_TURNS)]
Whole = Annotated[int, NotASwitch, Field(ge=0, le=1000)]
TableSide = Annotated[Inches, Field(ge=12)]
Points = Annotated[int, NotASwitch, Field(ge=1, le=100_000)]

MARKERS, ROUT = "markers", "rout"  # two of the things that a result may count


class Stage(Name):
    """The steps that a set-up may have, in their usual order."""

    RAID = "who attacks"
    POINTS = "points"
    FORCES = "forces"
    HAZARDS = "hazards"
    SITE = "the site"
    FACING = "the facing"
    OBJECTIVES = "objectives"
    EDGE = "escape edge"
    DEPLOYMENT = "deployment"
    TIME = "time of day"


LAST_STAGES = (Stage.OBJECTIVES, Stage.EDGE, Stage.DEPLOYMENT, Stage.TIME)  # which a mission may put in any order


class TimeOfDay(Name):
    DAYLIGHT = "daylight"
    DAWN = "dawn"
    DUSK = "dusk"
    DARKNESS = "darkness"


class Time(Name):
    DAYLIGHT = "daylight"
    DAWN = "dawn"
    DUSK = "dusk"
    DARKNESS = "darkness"
    CHOSEN = "chosen"  # by the attacker


class Exit(Name):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"
    CHOSEN = "chosen"  # of the short edges, in the set-up


class ReserveEdge(Name):
    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"
    SCATTERED = "scattered"


class Test(Name):
    SKILL = "skill"
    MOTIVATION = "motivation"
    NONE = "none"


class Winner(Name):
    ATTACKER = "attacker"
    DEFENDER = "defender"
    DRAW = "draw"


@checked
class Region:
    """Part of any table: the strip along an `edge`, a `box`, the piece that is `drawn` there, or else all of it.

    A strip has a `depth`, or stops so far `from_centre`. A region keeps its `margin` from every edge but its own.
    """

    _: KW_ONLY
    edge: Edge | None = None
    depth: Inches | None = None
    from_centre: Inches | None = None
    box: tuple[Inches, Inches, Inches, Inches] | None = None  # west, south, east, north
    drawn: Title | None = None
    margin: Inches = 0
    random: bool = False  # a die picks a table quarter for each platoon

    def __post_init__(self) -> None:
        if sum(map(bool, (self.edge, self.box, self.drawn, self.random))) > 1:
            raise impossible("Areas", "An area is an edge's strip, a box or one that is drawn. Give only one.")
        if sum(each is not None for each in (self.depth, self.from_centre)) != bool(self.edge):
            example = '{ edge = "west", depth = 12 }'
            raise impossible("Areas", f"A strip needs its edge, and either depth or from_centre, as in {example}.")
        if self.box and not (self.box[0] < self.box[2] and self.box[1] < self.box[3]):
            raise impossible("Areas", "A box is west, south, east, north, so its last two numbers are the larger.")

    def fits(self, table: Table) -> bool:
        """Whether it is anywhere on a table."""
        return (not self.drawn or self.drawn in table) and self.on(table).intersection(table.shape).area > 0

    def on(self, table: Table) -> Geometry:
        """Its shape on a table, which a box or a strip may overhang."""
        scale = inch(table.unit)
        margins = {edge: 0 if edge is self.edge else self.margin * scale for edge in Edge}
        bounds = [margins[Edge.WEST], margins[Edge.SOUTH]]
        bounds += [table.width - margins[Edge.EAST], table.depth - margins[Edge.NORTH]]
        if self.edge:
            across = table.width if self.edge in (Edge.WEST, Edge.EAST) else table.depth
            depth = across / 2 - (self.from_centre or 0) * scale if self.depth is None else self.depth * scale
            far_side = {Edge.EAST: 0, Edge.NORTH: 1, Edge.WEST: 2, Edge.SOUTH: 3}[self.edge]
            bounds[far_side] = depth if far_side > 1 else across - depth
        within = shapely.box(*bounds) if bounds[0] < bounds[2] and bounds[1] < bounds[3] else shapely.Polygon()
        if not (self.box or self.drawn):
            return within
        shape = shapely.box(*(each * scale for each in self.box)) if self.box else table[str(self.drawn)].shape
        return shape.intersection(within) if self.margin else shape


def _region(given: Any) -> Any:
    if isinstance(given, str):
        return {"random": True} if fold(given) == "random" else {"drawn": given}
    return given


Where = Annotated[Region, BeforeValidator(_region)]


@checked
class Reserves:
    """The `share` of a side's platoons that start off the table; with `vehicles`, also any of only vehicles."""

    _: KW_ONLY
    share: Annotated[float, NotASwitch, Field(ge=0, le=1)] = 0.5
    vehicles: bool = False
    from_turn: Turn = 1
    edge: ReserveEdge = ReserveEdge.SCATTERED
    armour_last: bool = False


@checked
class SideOrders:
    """One side's part in a mission. With no `deploy`, it takes the areas that are drawn for it on the table."""

    _: KW_ONLY
    called: Title | None = None  # a plural, such as "raiders"
    briefing: Notes = ""
    deploy: Where | None = None
    reserves: Reserves | None = None
    ambush: Annotated[Whole, Field(le=10)] = 0  # platoons
    dug_in: bool = False
    exit: Exit | None = None
    company_morale: bool = True
    independents_fight_on: bool = True  # or else they don't keep the battle going by themselves

    @property
    def all_in_reserve(self) -> bool:
        return self.reserves is not None and self.reserves.share == 1


@checked
class Find:
    """A row of a marker's table. A hazard's row names the printed result whose `ground` it has."""

    name: Title
    on: Annotated[tuple[Annotated[int, NotASwitch, Field(ge=1, le=6)], ...], Field(min_length=1, max_length=6)]
    worth: Whole = 1
    ground: Finding | None = None

    def __str__(self) -> str:
        return self.name

    @property
    def hazard(self) -> str | None:
        """The kind of hazard on whose table it is."""
        return HAZARD_ROWS[self.ground].hazard if self.ground else None


@checked
class Marker:
    """A sort of marker: how many there are and where, what is done to one and `by` whom, and what that is worth."""

    name: Title
    _: KW_ONLY
    count: Annotated[Whole, Field(le=MOST_MARKERS)] = None  # type: ignore[assignment]  # as many as `at` places, or one
    area: Where = Region()
    at: Annotated[tuple[tuple[Inches, Inches], ...], Field(max_length=MOST_MARKERS)] = ()
    by_hand: bool = False  # the players put them down, and may put down more
    hazards: bool = False  # they are Desert Hazards, which the players lay in turn
    action: Word = "hold"
    by: Side | None = None  # either
    test: Test = Test.SKILL
    within: Annotated[Inches, Field(ge=0.5)] = 4  # for holding one
    worth: Whole = 1
    finds: Annotated[tuple[Find, ...], Field(max_length=36)] = ()
    must_escape: bool = False  # it scores only once a team of the platoon has left by its exit

    def __post_init__(self) -> None:
        if self.count is None:
            object.__setattr__(self, "count", len(self.at) or 1)

    def open_to(self, side: Side) -> bool:
        return self.by in (None, side)


@checked
class Event:
    """Something that happens as a `side` starts a turn, and again in each of its turns `until` a later one."""

    turn: Turn
    _: KW_ONLY
    side: Side = Side.ATTACKER
    until: Turn | None = None
    effect: Word | None = None
    text: Notes = ""

    def due(self, turn: int, side: Side) -> bool:
        return side is self.side and self.turn <= turn <= (self.until or self.turn)


@checked
class Result:
    """A row of the table of results, which applies if a side has `at_least` so many of what it will `count`.

    It counts for the winner, unless it is `of` the other side. One that applies `at_once` ends the battle as that
    side starts a turn.
    """

    name: Title
    winner: Winner
    _: KW_ONLY
    at_least: Whole = 0
    count: Word = MARKERS
    of: Side | None = None
    marker: Title | None = None  # the only sort that it counts
    at_once: bool = False
    points: tuple[Whole, Whole] | None = None  # the attacker's and the defender's

    def __post_init__(self) -> None:
        if self.count != MARKERS or self.at_once:
            object.__setattr__(self, "at_least", self.at_least or 1)

    @property
    def victor(self) -> Side | None:
        return None if self.winner is Winner.DRAW else Side(self.winner)

    @property
    def side(self) -> Side:
        """Whose deeds it counts."""
        return self.of or self.victor or Side.ATTACKER


@checked
class Budget:
    """The attacker declares up to so many points, and the defender may field a multiple of them."""

    most: Points
    defender: Annotated[float, NotASwitch, Field(gt=0, le=100)] = 1


@checked
class Mission:
    """Everything that makes one battle differ from another. The manual's page on missions explains each part."""

    name: Title
    _: KW_ONLY
    copy_of: Word | None = None  # the kit's own mission, from which any difference is a house rule
    called: Title = "battle"
    briefing: Notes = ""
    source: Notes = ""  # how far its values can be trusted
    table_size: tuple[TableSide, TableSide] = (72, 48)
    roll_off: bool = False  # to decide who attacks
    points: Budget | None = None
    fort: bool = False  # the defender places one, if the table has none
    set_up: Annotated[tuple[Stage, ...], Field(max_length=len(Stage))] = ()  # the last steps, if in another order
    time: Time = Time.DAYLIGHT
    first_turn: Side = Side.ATTACKER
    turn_limit: Annotated[Whole, Field(le=MOST_TURNS)] = 0  # none
    blow_by_blow: bool = True  # an assault waits for the players after each blow
    points_by_losses: Annotated[tuple[tuple[Whole, Whole], ...], Field(max_length=MOST_ROWS)] = ()
    rules: dict[str, Any] = field(default_factory=dict)  # house rules
    attacker: SideOrders = SideOrders()
    defender: SideOrders = SideOrders()
    markers: Annotated[tuple[Marker, ...], Field(max_length=MOST_SORTS)] = ()
    events: Annotated[tuple[Event, ...], Field(max_length=MOST_ROWS)] = ()
    results: Annotated[tuple[Result, ...], Field(max_length=MOST_ROWS)] = ()

    def __post_init__(self) -> None:
        require_unique((marker.name for marker in self.markers), "sorts of marker")

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Mission {self.name!r}>"

    def orders(self, side: Side) -> SideOrders:
        return self.attacker if side is Side.ATTACKER else self.defender

    def troops(self, side: Side) -> str:
        """What a side's troops are called: "raiders", or "attackers"."""
        return self.orders(side).called or f"{side}s"

    @property
    def first_light(self) -> TimeOfDay:
        """The time of day, until any is chosen."""
        return TimeOfDay.DAYLIGHT if self.time is Time.CHOSEN else TimeOfDay(self.time)

    def marker(self, name: str) -> Marker:
        return self._markers.get(name) or self._markers[choose(name, self._markers, "sort of marker")]

    @cached_property
    def _markers(self) -> dict[str, Marker]:
        return {marker.name: marker for marker in self.markers}

    @cached_property
    def hazards(self) -> Marker | None:
        """The sort of marker that is the Desert Hazards, if any is."""
        return next((marker for marker in self.markers if marker.hazards), None)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """The steps of its set-up, in order."""
        needed = {
            Stage.RAID: self.roll_off,
            Stage.POINTS: self.points,
            Stage.FORCES: self.roll_off or self.points or self.set_up or not self.fort,
            Stage.HAZARDS: self.hazards,
            Stage.SITE: self.fort,
            Stage.FACING: self.fort,
            Stage.OBJECTIVES: self.fort or any(not marker.hazards for marker in self.markers),
            Stage.EDGE: self.attacker.exit is Exit.CHOSEN,
            Stage.DEPLOYMENT: True,
            Stage.TIME: self.time is Time.CHOSEN,
        }
        reordered = iter(stage for stage in self.set_up if needed[stage])
        return tuple(next(reordered) if stage in self.set_up else stage for stage in Stage if needed[stage])

    @cached_property
    def ends_without(self) -> tuple[Side, ...]:
        """The sides whose last team ends the battle by leaving. It goes on if the other still has deeds to do."""

        def counted(side: Side) -> set[str]:
            return {row.count for row in self.results if row.side is side and row.at_least}

        return tuple(side for side in Side if ROUT in counted(side.enemy) or not counted(side.enemy))

    def values(self) -> dict[str, Any]:
        """Every value by its key, such as "turn_limit", "defender.reserves.share" or "markers.Aircraft.count"."""
        return {key: value for key, _, value in _parts(self, "", ()) if not _has_parts(value)}

    def amended(self, changes: Mapping[str, Any]) -> Self:
        """The mission with some of its `values` changed, or any larger part of it."""
        paths, plain = (
            {key: path for key, path, _ in _parts(self, "", ())},
            adapter(Mission).dump_python(self, mode="json"),
        )
        for key, value in changes.items():
            *outer, last = paths[choose(key, paths, "value of this mission")]
            holder = plain
            for step in outer:
                holder = holder[step]
            holder[last] = value
        try:
            amended: Self = adapter(Mission).validate_python(plain)
        except ValidationError as error:
            raise Illegal(*faults(error)) from None
        return amended


Path = tuple[str | int, ...]
"""The way to a value of a mission, by the names of fields and the numbers of rows from 0."""


def _has_parts(value: Any) -> bool:
    return is_dataclass(value) or (isinstance(value, tuple) and any(map(is_dataclass, value)))


def _parts(holder: Any, prefix: str, path: Path) -> Iterator[tuple[str, Path, Any]]:
    """Each part at any depth, with its key and its path. A marker goes by its name, and any other row by its number."""
    if is_dataclass(holder):
        parts = [(each.name, each.name, getattr(holder, each.name)) for each in fields(holder)]
    else:
        parts = [(row.name if isinstance(row, Marker) else n + 1, n, row) for n, row in enumerate(holder)]  # type: ignore[misc]
    for name, step, value in parts:
        yield f"{prefix}{name}", (*path, step), value
        if _has_parts(value):
            yield from _parts(value, f"{prefix}{name}.", (*path, step))
