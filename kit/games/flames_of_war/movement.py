"""The movement rules, for one team along one path."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pydantic import with_config

from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.casualties import harmed, mine_hit
from kit.games.flames_of_war.core_rules import Speeds, key_for
from kit.games.flames_of_war.ground import Zone
from kit.games.flames_of_war.passages import Passage
from kit.games.flames_of_war.ratings import Arm, Going, Mobility
from kit.games.flames_of_war.standing import barred, other_bases, passed
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import changed
from kit.play.checked import STRICTURES, Number, Point
from kit.play.dice import Dice, Die
from kit.play.objections import Objection
from kit.table import paths
from kit.table.geometry import Oblong, heading, overrun
from kit.table.paths import Path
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


def allowance(battle: Battle, mobility: Mobility, going: Going, double: bool = False) -> float:
    """The length of a whole move whose worst going is this."""
    speeds: Speeds = getattr(battle.rules, key_for("move", mobility))
    inches = speeds[_COLUMNS[going]]
    if battle.night:
        inches = min(inches, battle.rules.night_move)
    return inches * battle.inch * (battle.rules.double_factor if double else 1)


def radius(battle: Battle, stand: Stand) -> float:
    return battle.footing(stand.team).radius


def passage(battle: Battle, stand: Stand, path: Path) -> Passage:
    return battle.footing(stand.team).passage(path)


def worst_going(stand: Stand, passage: Passage) -> Going:
    """The worst going of the team's whole move, if it adds a passage."""
    going = stand.progress.going.or_worse(passage.going)
    for _, zone in passage.crossings:
        if not zone.bars(stand.team):
            going = going.or_worse(zone.going(stand.team))
    return going


def arrived(stand: Stand, route: Route) -> Stand:
    """The team at the end of its route, if nothing befalls it."""
    fate = Fate.ESCAPED if route.leaves else stand.fate
    return changed(stand, at=route.path[-1], facing=route.facing % 360, fate=fate)


def route_objections(battle: Battle, stand: Stand, route: Route, double: bool) -> Iterator[Objection]:
    """Why a team may not travel a route, wherever it ends."""
    if stand.hindrance:
        yield Objection("Movement", f"{stand.name} {stand.hindrance}, so it can't move.", battle.base(stand))
        return
    met = passage(battle, stand, route.path)
    for distance, zone in met.crossings:
        # A team that an umpire has put in a barrier may drive out of it.
        if zone.bars(stand.team) and distance > 0:
            yield barred(battle, stand, zone)
    going, doubled = worst_going(stand, met), double or stand.progress.doubled
    length, limit = paths.length(route.path), allowance(battle, stand.team.mobility, going, doubled)
    if length and stand.progress.distance + length > limit + TOLERANCE:
        yield _too_far(battle, stand, route.path, going, doubled)
    if doubled:
        yield from _double_objections(battle, stand, route.path, going)
    if doubled or route.leaves:
        platoon = battle.members(stand.platoon, None)
        leaving = route.leaves or any(each.fate is Fate.ESCAPED and each.moved for each in platoon)
        if leaving and (doubled or any(each.progress.doubled for each in platoon)):
            message = f"{stand.platoon} can't escape in a turn in which it moves At the Double."
            yield Objection("Escape", message, paths.line_of(route.path))


def _too_far(battle: Battle, stand: Stand, path: Path, going: Going, doubled: bool) -> Objection:
    total, limit = stand.progress.distance + paths.length(path), allowance(battle, stand.team.mobility, going, doubled)
    note = battle.rules.note(key_for("move", stand.team.mobility), *["night_move"] * battle.night)
    ground = {Going.ROAD: "by road", Going.CROSS_COUNTRY: going}.get(going, f"in {going} going")
    when = " at night" * battle.night + " At the Double" * doubled
    measured = f"{stand.name} would move {battle.show(total, limit)}, {battle.show(total - limit, 0)} too far"
    return Objection("Movement", f"{measured}; {ground}{when} it has {battle.show(limit)}{note}.", paths.line_of(path))


def double_bars(battle: Battle, stand: Stand, going: Going) -> Iterator[str]:
    """The circumstances that keep a team from moving At the Double."""
    bars = {
        "double_in_rough": going.is_rough and f"in {going} going",
        "double_at_night": battle.night and "at night",
        "double_when_pinned": any(c.pinned and c.name == stand.platoon for c in battle.commands)
        and "while pinned down",
    }
    return (f"{bar}{battle.rules.note(key)}" for key, bar in bars.items() if bar and not getattr(battle.rules, key))


def _double_objections(battle: Battle, stand: Stand, path: Path, going: Going) -> Iterator[Objection]:
    for bar in double_bars(battle, stand, going):
        yield Objection("At the Double", f"{stand.name} can't move At the Double {bar}.", paths.line_of(path))
    nearest, limit = _nearest_enemy(battle, stand, path), battle.rules.double_clearance * battle.inch
    if nearest is not None and limit and nearest <= limit + TOLERANCE:
        measured = f"{stand.name} would pass {battle.show(nearest, limit)} from the enemy"
        needed = f"it must keep more than {battle.show(limit)} away{battle.rules.note('double_clearance')}"
        yield Objection("At the Double", f"{measured}; {needed}.", paths.line_of(path))


def _nearest_enemy(battle: Battle, stand: Stand, path: Path) -> float | None:
    """The closest that a team comes to the enemy in its whole move; None if never near enough to matter."""
    enemies = battle.on_table(stand.side.enemy)
    close = battle.rules.double_clearance * battle.inch + battle.elbow_room
    pairs = ((leg, enemy) for leg in (*stand.progress.legs, path) for enemy in passed(stand, leg, enemies, close))
    gaps = (paths.line_of(leg).distance(battle.base(enemy)) - radius(battle, stand) for leg, enemy in pairs)
    return min((max(0, gap) for gap in gaps), default=None)


def travel(battle: B, stand: Stand, route: Route, double: bool, dice: Dice) -> B:
    """Move a team, testing for mines and bogging as it meets them."""
    met, tested, stopped = passage(battle, stand, route.path), stand.progress.tested, None
    for distance, zone in met.crossings:
        if zone.mines and (test := f"cross the minefield at {zone.piece.name}") not in tested:
            tested = (*tested, test)
            if not battle.skill_test(stand, test, dice):
                stand = harmed(stand, mine_hit(battle, stand, dice)).spending("struck a mine")
                battle, stopped = battle.pinning(stand.platoon), distance
                break
        going = zone.going(stand.team)
        if going.is_rough and bogs(battle, stand) and (test := f"{going} going at {zone.piece.name}") not in tested:
            tested = (*tested, test)
            if not dice.roll(f"Bogging Check, {test}", stand.name, bog_die(battle, stand, going)):
                stand, stopped = replace(stand, bogged=True), distance
                break
    if stopped is not None:
        route = _cut_short(battle, stand, route, stopped)
        reached = tuple(crossing for crossing in met.crossings if crossing.distance <= stopped)
        met = Passage(reached, passage(battle, stand, route.path).going)
    progress = changed(
        stand.progress,
        origin=stand.progress.origin or stand.at,
        distance=stand.progress.distance + paths.length(route.path),
        going=worst_going(stand, met),
        doubled=double or stand.progress.doubled,
        legs=(*stand.progress.legs, route.path),
        tested=tested,
    )
    return battle.with_stands([changed(arrived(stand, route), dug_in=False, progress=progress)])


def facing_after(stand: Stand, path: Path, facing: float | None = None) -> float:
    """A team ends facing the way that it went, unless told otherwise."""
    if facing is None:
        facing = heading(path[-2], path[-1]) if len(path) > 1 else stand.facing
    return facing % 360


def along(stand: Stand, path: Path, facing: float | None = None) -> Route:
    return Route(stand.name, path, facing_after(stand, path, facing))


def short_of(
    battle: Battle,
    stand: Stand,
    path: Path,
    bases: Sequence[Oblong],
    barriers: Sequence[Zone] = (),
    facing: float | None = None,
) -> Route:
    """A route along as much of a path as leaves a team clear of some bases and barriers."""
    width, depth = battle.size(stand.team)

    def too_far(path: Path) -> float:
        course = heading(path[-2], path[-1])
        base = path[-1], depth, width, course if facing is None else facing % 360
        back = max([overrun(base, each, course) for each in bases], default=0)
        return back or max([zone.overrun(base, course) for zone in barriers], default=0)

    return along(stand, paths.furthest_clear(path, too_far) if bases or barriers else path, facing)


def _cut_short(battle: Battle, stand: Stand, route: Route, distance: float) -> Route:
    """The route as far as just inside the trouble, so that the map shows why, or behind a team stuck there."""
    path = paths.cut(route.path, distance and distance + radius(battle, stand))
    return short_of(battle, stand, path, other_bases(battle, stand))


def bogs(battle: Battle, stand: Stand) -> bool:
    arm = stand.team.arm
    return arm is Arm.VEHICLE or (battle.rules.guns_bog if arm is Arm.GUN else battle.rules.infantry_bog)


def bog_die(battle: Battle, stand: Stand, going: Going) -> Die[bool]:
    if going is Going.VERY_DIFFICULT:
        return battle.rules.test("skill_test", battle.platoon_of(stand).skill)
    return battle.rules.test("bog_check")
