"""Small raids, already under way."""

from dataclasses import replace
from itertools import count

import shapely

import kit
from kit.games.flames_of_war import Force, Platoon, Team, chart
from kit.games.flames_of_war.battle.mission import TimeOfDay
from kit.games.flames_of_war.battle.state import Phase
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.rules.hazards import Finding
from kit.table.table import Edge, Side
from tests.outside import starting_at

JEEP = Team("Jeep", "jeep")
RIFLES = Team("Rifles", "infantry")
CAR = Team("Car", "wheeled", armour=1)
TANK = Team("Tank", "fully-tracked", armour=3, top_armour=1)

_numbers = count(1)
_WORDS = {"phase": Phase, "side": Side, "time_of_day": TimeOfDay}


def piece(kind, *box, name=None):
    return kit.Piece(name or f"{kind} {next(_numbers)}", kind, shapely.box(*box))


def raid_with(troops, *pieces, found=None, rules=None, unit="in", skill="veteran", **facts):
    """A raid in the attacker's first Movement step, with everyone facing east and escaping that way.

    `troops` maps a platoon's name to its sort of team and then a point for each team, or None to wait in reserve.
    Names from M onwards are the defender's, and those ending in "!" are Independent.
    """
    platoons = [
        Platoon(name, [team] * len(spots), skill=skill, independent=name.endswith("!"))
        for name, (team, *spots) in troops.items()
    ]
    forces = [Force(name, [p for p in platoons if (p.name < "M") == (name == "Us")]) for name in ("Us", "Them")]
    table = kit.Table(*((72, 48) if unit == "in" else (180, 120)), unit, pieces)
    state = chart.Raid(table, forces, rules=chart.HouseRules(**rules or {})).state.with_troops_listed()
    spots = {name: spot for p in platoons for name, spot in zip(p.team_names, troops[p.name][1:], strict=True)}
    state = state.with_stands(replace(s, fate=Fate.ON_TABLE, at=spots[s.name]) for s in state.stands if spots[s.name])
    findings = tuple((name, Finding(result)) for name, result in (found or {}).items())
    facts |= {name: kind(facts[name]) for name, kind in _WORDS.items() if name in facts}
    state = replace(
        state, **{"turn": 1, "phase": Phase.MOVEMENT, "escape_edge": Edge.EAST, "findings": findings} | facts
    )
    return starting_at(chart.Raid, state)


def causes(raid, action):
    return " ".join(map(str, raid.objections(action)))
