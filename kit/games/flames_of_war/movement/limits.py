"""The movement rules for one team along one path: how far it may go, where it may stand, and what befalls it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist

from pydantic import with_config

from kit.games.flames_of_war.battle.casualties import harmed, mine_hit
from kit.games.flames_of_war.battle.sight import team_line
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate, Progress, Stand
from kit.games.flames_of_war.rules.house_rules import Speeds, key_for
from kit.games.flames_of_war.rules.ratings import Arm, Going, Mobility, Topic
from kit.games.flames_of_war.terrain.ground import Crossing, Passage
from kit.games.flames_of_war.terrain.zones import Zone
from kit.play.checked import STRICTURES, Number, Point
from kit.play.dice import Dice, Die
from kit.play.frozen import changed
from kit.play.objections import Objection
from kit.table.geometry import paths
from kit.table.geometry.paths import Path
from kit.table.geometry.shapes import Oblong, heading, overrun, rectangles_overlap
from kit.table.units import TOLERANCE


@with_config(STRICTURES)
@dataclass(frozen=True)
class Route:
    """One team's whole path, the way that it ends up facing, and whether it leaves the table."""

    team: str
    path: tuple[Point, ...]
    facing: Number
    leaves: bool = False


_COLUMNS = {Going.ROAD: 0, Going.CROSS_COUNTRY: 1, Going.DIFFICULT: 2, Going.VERY_DIFFICULT: 2, Going.IMPASSABLE: 1}
"""Which of a team's `Speeds` each going allows."""


OVERLAP = "Bases"  # the rule against standing on another team
ALLOWANCES = (Going.ROAD, Going.CROSS_COUNTRY, Going.VERY_DIFFICULT)


def allowance(state: State, mobility: Mobility, going: Going, double: bool = False) -> float:
    """The length of a whole move whose worst going is this."""
    speeds: Speeds = getattr(state.rules, key_for("move", mobility))
    inches = speeds[_COLUMNS[going]]
    if state.night:
        inches = min(inches, state.rules.night_move)
    return inches * state.inch * (state.rules.double_factor if double else 1)


def why_still(state: State, stand: Stand) -> str:
    """Why a team can't move at all, as the end of a sentence; empty if it can."""
    if stand.team.mobility is Mobility.IMMOBILE_GUN and not any(state.rules.move_immobile_gun):
        return "moves only when it is towed"
    return stand.hindrance or (stand.progress.halted and f"{stand.progress.halted} this turn")


def move_left(state: State, stand: Stand, going: Going, double: bool) -> float:
    """What is left of a team's move, if it goes on through this going."""
    so_far = stand.progress
    return (
        allowance(state, stand.team.mobility, going.or_worse(so_far.going), double or so_far.doubled) - so_far.distance
    )


def stride(state: State, teams: Iterable[Stand], double: bool) -> float:
    """How far the slowest of some teams can still go in the open."""
    return min([move_left(state, each, state.rules.open_ground, double) for each in teams])


def moves_open(state: State, stand: Stand, double: bool) -> dict[Going, float]:
    """What is left of each of a team's three allowances that it may still use, by the worst going that each allows."""
    goings = (each for each in ALLOWANCES if each.or_worse(stand.progress.going) is each)
    if double or stand.progress.doubled:
        goings = (each for each in goings if not any(why_no_double(state, stand, each)))
    return {going: left for going in goings if (left := move_left(state, stand, going, double)) > 0}


def worst_going(stand: Stand, passage: Passage) -> Going:
    """The worst going of the team's whole move, if it adds a passage."""
    going = stand.progress.going.or_worse(passage.going)
    for _, zone in passage.crossings:
        if not zone.bars(stand.team):
            going = going.or_worse(zone.going(stand.team))
    return going


def arrived(stand: Stand, route: Route, progress: Progress | None = None) -> Stand:
    """The team at the end of its route, and out of any foxhole, if nothing befalls it."""
    fate, progress = Fate.ESCAPED if route.leaves else stand.fate, progress or stand.progress
    return changed(stand, at=route.path[-1], facing=route.facing % 360, fate=fate, dug_in=False, progress=progress)


def barriers_under(state: State, stand: Stand) -> list[Zone]:
    """The ground that a team's base overlaps and may not."""
    near = state.footing(stand).barriers_near((stand.at,))
    return near and [zone for zone in near if zone.lies_under(state.oblong(stand))]


def bases_under(state: State, stand: Stand, others: Iterable[Stand]) -> list[Stand]:
    """The teams whose bases a team's base overlaps."""
    at, name, reach = stand.at, stand.name, state.scenery.swings[stand.team.footprint] + state.widest_base / 2
    near = [each for each in others if dist(each.at, at) < reach and each.name != name]
    return near and [each for each in near if rectangles_overlap(state.oblong(stand), state.oblong(each))]


def other_bases(state: State, stand: Stand) -> list[Oblong]:
    return [state.oblong(each) for each in state.on_table() if each.name != stand.name]


def passed(stand: Stand, path: Path, others: Iterable[Stand], reach: float) -> list[Stand]:
    """The other teams that may be within reach of a path: those in an ellipse round its ends."""
    start, end, most = path[0], path[-1], paths.length(path) + 2 * reach
    return [each for each in others if dist(start, each.at) + dist(each.at, end) <= most and each.name != stand.name]


def barred(state: State, stand: Stand, zone: Zone) -> Objection:
    if zone.uncharted:
        mend = "Stop at its edge and chart it, or go round"
        return Objection("Uncharted", f"{stand.name} can't enter {zone.name} (assumed). {mend}.", zone.shape)
    message = f"{stand.name} can't cross {zone.name}, which is Impassable to {stand.team.arm}{zone.note}."
    return Objection("Impassable", message, zone.shape)


def standing_objections(state: State, stand: Stand, others: Iterable[Stand]) -> Iterator[Objection]:
    """Why a team may not end up where it is, among some others."""
    for zone in barriers_under(state, stand):
        yield barred(state, stand, zone)
    for other in bases_under(state, stand, others):
        yield Objection(OVERLAP, f"{stand.name} would stand on {other.name}.", state.base(other))


def route_objections(state: State, stand: Stand, route: Route, double: bool) -> Iterator[Objection]:
    """Why a team may not travel a route, wherever it ends."""
    if why := why_still(state, stand):
        yield Objection("Movement", f"{stand.name} {why}, so it can't move.", state.base(stand))
        return
    met = state.footing(stand).passage(route.path)
    for distance, zone in met.crossings:
        # A team that an umpire has put in a barrier may drive out of it.
        if zone.bars(stand.team) and distance > 0:
            yield barred(state, stand, zone)
    going, doubled = worst_going(stand, met), double or stand.progress.doubled
    if (length := paths.length(route.path)) and length > move_left(state, stand, going, double) + TOLERANCE:
        yield _too_far(state, stand, route.path, going, doubled)
    if enemy := pinned_by(state, stand, route.path[-1]):
        closer = state.show(dist(stand.at, enemy.at) - dist(route.path[-1], enemy.at), 0)
        message = f"{stand.name} is pinned down, and would go {closer} nearer to {enemy.name}, which it can see."
        yield Objection("Pinned down", message, paths.line_of((stand.at, enemy.at)))
    if doubled:
        yield from _double_objections(state, stand, route.path, going)
    if route.leaves or (doubled and Fate.ESCAPED in state.fates(stand.platoon)):
        platoon = state.roll_call(stand.platoon)
        leaving = route.leaves or any(each.fate is Fate.ESCAPED and each.moved for each in platoon)
        if leaving and (doubled or any(each.progress.doubled for each in platoon)):
            message = f"{stand.platoon} can't escape in a turn in which it moves At the Double."
            yield Objection("Escape", message, paths.line_of(route.path))


def kept_from(state: State, stand: Stand, enemies: Iterable[Stand]) -> Iterator[Stand]:
    """Those of some enemy teams that a team may not move towards: if it is pinned down, all that it can see."""
    if state.is_pinned(stand) and state.rules.pinned_hold_back:
        yield from (enemy for enemy in enemies if team_line(state, stand, enemy).seen)


def pinned_by(state: State, stand: Stand, end: Point) -> Stand | None:
    """An enemy team that keeps a team from ending its move at a point."""
    if not state.is_pinned(stand):
        return None
    nearer = (e for e in state.on_table(stand.side.enemy) if dist(end, e.at) < dist(stand.at, e.at) - TOLERANCE)
    return next(kept_from(state, stand, nearer), None)


def _too_far(state: State, stand: Stand, path: Path, going: Going, doubled: bool) -> Objection:
    total, limit = stand.progress.distance + paths.length(path), allowance(state, stand.team.mobility, going, doubled)
    note = state.rules.note(key_for("move", stand.team.mobility), *(["night_move"] if state.night else []))
    ground = {Going.ROAD: "by road", Going.CROSS_COUNTRY: going}.get(going, f"in {going} going")
    when = (" at night" if state.night else "") + (" At the Double" if doubled else "")
    measured = f"{stand.name} would move {state.show(total, limit)}, {state.show(total - limit, 0)} too far"
    return Objection("Movement", f"{measured}; {ground}{when} it has {state.show(limit)}{note}.", paths.line_of(path))


def why_no_double(state: State, stand: Stand, going: Going) -> Iterator[str]:
    """The circumstances that keep a team from moving At the Double."""
    rules = state.rules
    if going.is_rough and not rules.double_in_rough:
        yield f"in {going} going{rules.note('double_in_rough')}"
    if state.night and not rules.double_at_night:
        yield f"at night{rules.note('double_at_night')}"
    if state.is_pinned(stand) and not rules.double_when_pinned:
        yield f"while pinned down{rules.note('double_when_pinned')}"


def _double_objections(state: State, stand: Stand, path: Path, going: Going) -> Iterator[Objection]:
    for bar in why_no_double(state, stand, going):
        yield Objection("At the Double", f"{stand.name} can't move At the Double {bar}.", paths.line_of(path))
    nearest, limit = _nearest_enemy(state, stand, path), state.rules.double_clearance * state.inch
    if nearest is not None and limit and nearest <= limit + TOLERANCE:
        measured = f"{stand.name} would pass {state.show(nearest, limit)} from the enemy"
        needed = f"it must keep more than {state.show(limit)} away{state.rules.note('double_clearance')}"
        yield Objection("At the Double", f"{measured}; {needed}.", paths.line_of(path))


def _nearest_enemy(state: State, stand: Stand, path: Path) -> float | None:
    """The closest that a team comes to the enemy in its whole move; None if never near enough to matter."""
    enemies = state.on_table(stand.side.enemy)
    close = state.rules.double_clearance * state.inch + state.widest_base
    pairs = ((leg, enemy) for leg in (*stand.progress.legs, path) for enemy in passed(stand, leg, enemies, close))
    gaps = (paths.line_of(leg).distance(state.base(enemy)) - state.footing(stand).radius for leg, enemy in pairs)
    return min((max(0, gap) for gap in gaps), default=None)


def risks(state: State, stand: Stand, passage: Passage) -> list[Crossing]:
    """The crossings that a team must test for."""
    return [
        Crossing(distance, zone)
        for distance, zone in passage.crossings
        if zone.mines or zone.wire or (zone.going(stand.team).is_rough and bogs(state, stand))
    ]


def risking(state: State, stand: Stand, passage: Passage, dice: Dice) -> tuple[State, Stand, float | None]:
    """Test for mines, wire and bogging as a team meets them, and tell how far along it is stopped, if it is."""
    for distance, zone in risks(state, stand, passage):
        if zone.mines and (test := f"cross the minefield at {zone.piece.name}") not in stand.progress.tested:
            stand = stand.having_tested(test)
            if not state.skill_test(stand, test, Topic.GOING, dice):
                stand = harmed(stand, mine_hit(state, stand, dice)).spending("struck a mine")
                return state.pinning(stand.platoon), stand, distance
        if zone.wire and (test := f"cross the wire at {zone.piece.name}") not in stand.progress.tested:
            stand = stand.having_tested(test)
            if not state.skill_test(stand, test, Topic.GOING, dice):
                return state, stand.spending("was caught on the wire"), distance
        going = zone.going(stand.team)
        test = f"{going} going at {zone.piece.name}"
        if going.is_rough and bogs(state, stand) and test not in stand.progress.tested:
            stand = stand.having_tested(test)
            check = partial(dice.roll, f"Bogging Check, {test}", stand.name, bog_die(state, stand, going), Topic.GOING)
            if not all(check() for _ in range(bogging_checks(state))):
                return state, changed(stand, bogged=True), distance
    return state, stand, None


def travelled(stand: Stand, route: Route, met: Passage, double: bool) -> Stand:
    """The team at the end of a route, with the move counted against its turn."""
    so_far = stand.progress
    progress = changed(
        so_far,
        origin=so_far.origin or stand.at,
        distance=so_far.distance + paths.length(route.path),
        going=worst_going(stand, met),
        doubled=double or so_far.doubled,
        legs=(*so_far.legs, route.path),
    )
    return arrived(stand, route, progress)


def travel(state: State, stand: Stand, route: Route, double: bool, dice: Dice) -> State:
    """Move a team along a route, as far as its luck holds."""
    met = state.footing(stand).passage(route.path)
    state, stand, stopped = risking(state, stand, met, dice)
    if stopped is not None:
        route = cut_short(state, stand, route.path, stopped)
        reached = tuple(crossing for crossing in met.crossings if crossing.distance <= stopped)
        met = Passage(reached, state.footing(stand).passage(route.path).going)
    return state.with_stands([travelled(stand, route, met, double)])


def facing_after(stand: Stand, path: Path, facing: float | None = None) -> float:
    """A team ends facing the way that it went, unless told otherwise."""
    if facing is None:
        facing = heading(path[-2], path[-1]) if len(path) > 1 else stand.facing
    return facing % 360


def along(stand: Stand, path: Path, facing: float | None = None) -> Route:
    return Route(stand.name, path, facing_after(stand, path, facing))


def short_of(
    state: State,
    stand: Stand,
    path: Path,
    bases: Sequence[Oblong],
    barriers: Sequence[Zone] = (),
    facing: float | None = None,
) -> Route:
    """A route along as much of a path as leaves a team clear of some bases and barriers."""
    return along(stand, clear_part(path, state.size(stand.team), bases, barriers, facing), facing)


def clear_part(
    path: Path,
    size: tuple[float, float],
    bases: Sequence[Oblong],
    barriers: Sequence[Zone],
    facing: float | None = None,
) -> Path:
    width, depth = size

    def too_far(path: Path) -> float:
        course = heading(path[-2], path[-1])
        base = path[-1], depth, width, course if facing is None else facing % 360
        back = max([overrun(base, each, course) for each in bases], default=0)
        return back or max([zone.overrun(base, course) for zone in barriers], default=0)

    return paths.furthest_clear(path, too_far) if bases or barriers else path


def cut_short(state: State, stand: Stand, path: Path, distance: float) -> Route:
    """A route as far as just inside the trouble, so that the map shows why, or behind a team stuck there."""
    path = paths.cut(path, distance and distance + state.footing(stand).radius)
    return short_of(state, stand, path, other_bases(state, stand))


def bogs(state: State, stand: Stand) -> bool:
    arm = stand.team.arm
    return arm is Arm.VEHICLE or (state.rules.guns_bog if arm is Arm.GUN else state.rules.infantry_bog)


def bogging_checks(state: State) -> int:
    return 2 if state.night and state.rules.night_bogging_twice else 1


def bog_die(state: State, stand: Stand, going: Going) -> Die[bool]:
    if going is Going.VERY_DIFFICULT:
        return state.rules.test("skill_test", state.platoon_of(stand).skill)
    return state.rules.test("bog_check")
