"""Why a mission can't be played or won, with the place in it and the mend."""

from collections.abc import Callable, Iterator
from functools import partial
from math import inf

import numpy as np
import shapely

from kit.games.flames_of_war.battle.mission import LAST_STAGES, ROUT, Exit, Marker, Mission, Path, Region, Result, Stage
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.movement.areas import own_ground
from kit.games.flames_of_war.rules.house_rules import USUAL, inch
from kit.games.flames_of_war.scenarios.deployment import first_line
from kit.games.flames_of_war.scenarios.markers import EVERY_FACE
from kit.games.flames_of_war.scenarios.objectives import ELBOW_ROOM
from kit.games.flames_of_war.scenarios.vocabulary import Count, Effect, Task
from kit.games.flames_of_war.terrain.ground import scenery_of
from kit.play.names import listed
from kit.play.objections import Illegal, Objection, impossible
from kit.table.table import Side, Table
from kit.table.units import TOLERANCE

MOST_HAZARDS = 12
NARROWEST = 2.5  # inches, for a team to turn in

Fault = tuple[Path, str]
Forces = dict[Side, Force]


def mission_faults(mission: Mission, table: Table | None = None, forces: Forces | None = None) -> Iterator[Fault]:
    """With no table it is judged on a bare one of its own size, where an area that is drawn is taken on trust."""
    if unknown := list(_unknown_words(mission)):
        yield from unknown
        return
    yield from _order_faults(mission)
    for side in Side:
        yield from _side_faults(mission, side, table, forces)
    for number, marker in enumerate(mission.markers):
        yield from ((("markers", number, *path), why) for path, why in _marker_faults(mission, marker, table))
    yield from _time_faults(mission)
    yield from _result_faults(mission, forces)


def require_playable(mission: Mission, table: Table | None = None, forces: Forces | None = None) -> None:
    if found := list(mission_faults(mission, table, forces)):
        raise Illegal(*(Objection("The mission", why, firm=True) for _, why in found))


def require_known(mission: Mission) -> None:
    """Refuse a saved mission with a word that only its author's own code defines."""
    for _, why in _unknown_words(mission):
        raise impossible("The mission", f"{why} If it is a part of your own, run the code that defines it first.")


def _unknown_words(mission: Mission) -> Iterator[Fault]:
    lookups: list[tuple[Path, Callable[[], object]]] = [
        (("rules", key), partial(USUAL.amended, {key: value})) for key, value in mission.rules.items()
    ]
    for number, marker in enumerate(mission.markers):
        lookups.append((("markers", number, "action"), partial(Task.named, marker.action)))
    for number, event in enumerate(mission.events):
        lookups += [(("events", number, "effect"), partial(Effect.named, event.effect))] if event.effect else []
    for number, row in enumerate(mission.results):
        lookups.append((("results", number, "count"), partial(Count.named, row.count)))
        lookups += [(("results", number, "marker"), partial(mission.marker, row.marker))] if row.marker else []
    for path, lookup in lookups:
        try:
            lookup()
        except Illegal as refusal:
            yield path, refusal.objections[0].message


def _order_faults(mission: Mission) -> Iterator[Fault]:
    movable = [stage for stage in LAST_STAGES if not (mission.fort and stage is Stage.OBJECTIVES)]
    if len(set(mission.set_up) & set(movable)) < len(mission.set_up):
        yield ("set_up",), f"set_up may put {listed(movable)} in another order. Name only those, once each."
    if sum(marker.hazards for marker in mission.markers) > 1:
        yield ("markers",), "Only one sort of marker may be the Desert Hazards. Give it their whole count."


def _region_fault(mission: Mission, region: Region, table: Table | None, what: str) -> str:
    """Why a region has no room on the table; empty if it has."""
    if region.drawn and table is None:
        return ""
    if table is None:
        table = Table(*mission.table_size)
    if region.drawn and region.drawn not in table:
        return f"{what} is {region.drawn!r}, but the table has nothing of that name. Draw it, or give a box or a strip."
    scale, shape = inch(table.unit), region.on(table)
    size = f'the table of {table.width / scale:g}" × {table.depth / scale:g}"'
    if not table.shape.buffer(TOLERANCE).covers(shape) and not shape.is_empty:
        return f"{what} runs off {size}. Bring it in, or play on a larger table and give its table_size."
    if shape.buffer(-NARROWEST * scale / 2 + TOLERANCE).is_empty:
        return f'{what} is nowhere {NARROWEST}" across on {size}. Make it larger.'
    return ""


def _side_faults(mission: Mission, side: Side, table: Table | None, forces: Forces | None) -> Iterator[Fault]:
    orders, key = mission.orders(side), str(side)
    if orders.exit is Exit.CHOSEN and side is Side.DEFENDER:
        yield (key, "exit"), "Only the attacker may choose an exit. Name the defender's edge."
    if orders.ambush and (orders.all_in_reserve or (orders.deploy and orders.deploy.random)):
        yield (key, "ambush"), f"An ambush is sprung in the {side}'s own area. Give it one, and fewer reserves."
    if orders.deploy and (why := _region_fault(mission, orders.deploy, table, f"The {side}'s area")):
        yield (key, "deploy"), why
    elif table is not None and not (orders.all_in_reserve or mission.fort):
        if (ground := own_ground(mission, table, side)) is None:
            example = 'deploy = { edge = "west", depth = 12 }'
            yield (key,), f"The {side} has nowhere to deploy. Draw it an area on the table, or give {example}."
        elif forces and (short := _room_needed(mission, side, table, forces[side]) / ground.area) > 1:
            mend = f"Make it {short:.1f} times as large, or put more in reserve."
            yield (key, "deploy"), f"The {side}'s area is too small for {forces[side].name}. {mend}"


def _room_needed(mission: Mission, side: Side, table: Table, force: Force) -> float:
    """For each team that starts on the table to have room to turn."""
    swings = scenery_of(table, USUAL.amended(mission.rules)).swings
    platoons = first_line(mission.orders(side), force)
    return sum(len(each.teams) * max(2 * swings[team.footprint] for team in each.teams) ** 2 for each in platoons)


def _marker_faults(mission: Mission, marker: Marker, table: Table | None) -> Iterator[Fault]:
    name, tried = marker.name, Task.named(marker.action).tried
    if why := _region_fault(mission, marker.area, table, f"The area for {name}"):
        yield ("area",), why
    elif table is not None or not marker.area.drawn:
        table = Table(*mission.table_size) if table is None else table
        area, scale = marker.area.on(table), inch(table.unit)
        for x, y in (spot for spot in marker.at if not shapely.intersects_xy(area, *np.multiply(spot, scale))):
            yield ("at",), f"{name} at ({x:g}, {y:g}) is off the table or outside its area. Move it in."
        if marker.count * (ELBOW_ROOM * scale) ** 2 > area.area:
            yield ("area",), f"The area for {name} has no room for {marker.count}. Make it larger, or have fewer."
    if len(marker.at) > marker.count:
        yield ("count",), f"{name} has {len(marker.at)} places in at, and a count of {marker.count}. Make them agree."
    if marker.hazards and (marker.at or marker.by_hand or not tried or marker.count > MOST_HAZARDS):
        yield (
            ("hazards",),
            f'The players lay up to {MOST_HAZARDS} hazards, to chart. Give action = "chart", and no places.',
        )
    if marker.must_escape and not (tried and all(mission.orders(s).exit for s in Side if marker.open_to(s))):
        yield ("must_escape",), f"{name} can't be brought home. It needs an action such as chart, and its side an exit."
    if marker.finds and not tried:
        yield ("finds",), f"Nothing is found by holding {name}. Take out finds, or chart it instead."
    if any((find.ground is None) == marker.hazards for find in marker.finds):
        yield (
            ("finds",),
            "Each of a hazard's finds names its ground, as in ground = \"soft sand\", and no other marker's does.",
        )
    for hazard in dict.fromkeys(find.hazard for find in marker.finds):
        if sorted(face for find in marker.finds if find.hazard == hazard for face in find.on) != [*EVERY_FACE]:
            yield ("finds",), f"The finds for {hazard or name} must cover the faces 1 to 6, once each."


def _time_faults(mission: Mission) -> Iterator[Fault]:
    last = mission.turn_limit or inf
    for side in Side:
        if (reserves := mission.orders(side).reserves) and reserves.from_turn > last:
            yield (str(side), "reserves"), f"The {side}'s reserves come after the last turn, {last}. Bring them sooner."
    for number, event in enumerate(mission.events):
        if event.turn > min(last, event.until or inf):
            yield ("events", number, "turn"), f"The event of turn {event.turn} never comes. Make it earlier."
        if not (event.effect or event.text):
            yield ("events", number), f"The event of turn {event.turn} does nothing. Give it an effect or a text."
    can_end = any(row.at_once or row.count == ROUT for row in mission.results)
    if not (mission.turn_limit or can_end or any(mission.orders(side).exit for side in mission.ends_without)):
        yield (), "Nothing ends this mission. Give a turn_limit, an exit, or a result with at_once = true."


def _result_faults(mission: Mission, forces: Forces | None) -> Iterator[Fault]:
    for side in Side:
        if not any(row.victor is side for row in mission.results):
            yield ("results",), f'The {side} can\'t win. Add a row of [[results]] with winner = "{side}".'
    for number, row in enumerate(mission.results):
        never, most = f"The result {row.name!r} never applies", Count.named(row.count).most(mission, row, forces)
        if before := next((each for each in mission.results[:number] if _hides(each, row)), None):
            yield ("results", number), f"{never}, as {before.name!r} comes first. Put the harder result above it."
        elif row.at_least > most:
            mend = "Lower at_least." if most else f'If it counts the other side\'s, add of = "{row.side.enemy}".'
            yield ("results", number, "at_least"), f"{never}: the {row.side} can have only {most} {row.count}. {mend}"


def _hides(earlier: Result, row: Result) -> bool:
    """Whether one row applies whenever a later one would."""
    if row.at_once and not earlier.at_once:
        return False
    same = (earlier.count, earlier.side) == (row.count, row.side) and earlier.marker in (None, row.marker)
    return not earlier.at_least or (same and earlier.at_least <= row.at_least)
