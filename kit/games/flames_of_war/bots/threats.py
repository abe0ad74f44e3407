"""What fire is worth to the automatic players, in average teams, from the exact odds of each hit."""

from functools import lru_cache
from itertools import groupby
from math import dist, exp
from operator import attrgetter

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.gunnery import promise, volleys
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.scenarios.markers import task_of

PINNING = 0.12  # of a platoon's worth
CARRYING = 1.0  # of a platoon's worth, for each point that it has yet to bring home
IN_THE_WAY = 0.6  # of a platoon's worth, if it holds or contests a marker
NIGHT_ROLL = 4  # the die that a platoon counts on for seeing in the dark


def worth(state: State, stand: Stand) -> float:
    """A team's share of its platoon's points, against the battle's average; with no points, armour counts double."""
    platoon = state.platoon_of(stand)
    if not (platoon.points and (average := _average_points(state.fielded))):
        return 1 if stand.team.armour is None else 2
    return platoon.points / len(platoon.teams) / average


@lru_cache(maxsize=16)
def _average_points(forces: tuple[Force, Force]) -> float:
    return sum(force.points for force in forces) / sum(len(each.teams) for force in forces for each in force.platoons)


def carried_by(state: State, platoon: str) -> int:
    """The worth of what a platoon has done and has yet to bring home."""
    return sum(t.worth for t in state.targets if t.platoon == platoon and state.mission.marker(t.marker).must_escape)


def importance(state: State, teams: list[Stand]) -> float:
    """How much more than its teams a platoon matters: for what it carries, or for the marker that it is at."""
    held = (each for each in state.targets if not task_of(state, each).tried)
    near = (
        1.5 * state.mission.marker(each.marker).within * state.inch - dist(state.table[each.name].centre, stand.at)
        for each in held
        for stand in teams
    )
    return (
        1
        + CARRYING * carried_by(state, teams[0].platoon) * 2 / (1 + len(teams))
        + IN_THE_WAY * any(each > 0 for each in near)
    )


def fire_worth(state: State, shooters: list[Stand], targets: list[Stand]) -> float:
    """What some teams' fire should cost a platoon, going by one team of each sort and its nearest target."""
    sighting = NIGHT_ROLL * state.rules.night_sight * state.inch if state.night else None
    harm = hits = 0.0
    for _, sort in groupby(shooters, attrgetter("team")):
        alike = list(sort)
        shooter = alike[len(alike) // 2]
        target = min(targets, key=lambda each: dist(each.at, shooter.at))
        for volley in volleys(state, [shooter], [target], sighting):
            harm += len(alike) * promise(state, volley) * worth(state, target)
            hits += len(alike) * volley.dice * (7 - volley.score) / 6
    if not hits:
        return 0
    whole, command = sum(worth(state, each) for each in targets), state.command(targets[0].platoon)
    pins = targets[0].team.armour is None and not command.pinned and state.rules.pins(round(hits) + command.hits)
    return whole * (1 - exp(-harm / whole) + PINNING * pins)  # some hits fall on teams that are lost already
