"""The example raid. Its places, forces and points are invented."""

import shapely

from kit.games.flames_of_war.forces.teams import Force, ForceType, Platoon, Team
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Mobility, Motivation, Skill, Weapon
from kit.games.flames_of_war.terrain.stock import stock_table
from kit.table.geometry.outlines import blob, ribbon
from kit.table.table import Table

_JEEP = Team("Jeep", Mobility.JEEP)
_TRUCK = Team("Patrol truck", Mobility.HALF_TRACKED)  # sand tyres and channels
_SCOUT_CAR = Team("Scout car", Mobility.HALF_TRACKED, armour=1)
_RIFLES = Team("Rifle team", Mobility.INFANTRY)
_LORRY = Team("Lorry", Mobility.WHEELED, weapon=Weapon.RIFLE_MG)
_ARMOURED_CAR = Team("Armoured car", Mobility.WHEELED, armour=1)
_TANK = Team("Medium tank", Mobility.FULLY_TRACKED, armour=3, top_armour=1, weapon=Weapon.GUN)

RAIDERS = Force(
    "Desert Patrol",
    (
        Platoon("Red Patrol", (_TRUCK, _TRUCK, _JEEP), 135, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Green Patrol", (_TRUCK, _TRUCK, _JEEP), 135, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Scout Cars", (_SCOUT_CAR,) * 3, 200, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Navigator", (_JEEP,), 30, Skill.VETERAN, Motivation.FEARLESS, independent=True),
    ),
    ForceType.RAIDING,
)
GARRISON = Force(
    "Oasis Garrison",
    (
        Platoon("Rifle Platoon", (_RIFLES,) * 4, 150),
        Platoon("Lorry Patrol", (_LORRY,) * 3, 190),
        Platoon("Armoured Cars", (_ARMOURED_CAR,) * 2, 260),
        Platoon("Tank Platoon", (_TANK,) * 2, 350, motivation=Motivation.RELUCTANT),
        Platoon("Commandant", (Team("Staff car", Mobility.JEEP, weapon=Weapon.NONE),), 40, independent=True),
    ),
    ForceType.GARRISON,
)

_TRACK = [(0, 19), (9, 20), (19, 22.5), (28, 23.5), (37, 23), (46, 24), (55, 27), (63, 28.5), (72, 29)]
_ROAD = shapely.LineString(_TRACK).buffer(0.9, cap_style="square", quad_segs=2) & shapely.box(0, 0, 72, 48)

# name, kind, outline, centre, angle
_PIECES = (
    ("Wadi Hamra", "wadi", ribbon(18, 4.2, seed=3), (19, 33), 20),
    ("The Long Scarp", "escarpment", ribbon(19, 2, seed=8), (53, 13.5), 18),
    ("Bir Zerzura", "oasis", blob(6.5, 4.6, seed=2), (37.5, 33.5), -15),
    ("Burnt Convoy", "wreckage", blob(9.5, 6, seed=5), (33.5, 14.5), 10),
    ("White Pan", "uneven ground", blob(10, 6.5, seed=11), (15, 13), -12),
    ("El Qasr", "village", blob(8, 7.4, seed=4), (55, 35), 0),
    ("Gara Hill", "hill", blob(12, 7, seed=7), (6.8, 42.6), 20),
    ("Point 204", "hill", blob(11, 6.5, seed=1), (64.5, 6), 15),
    ("Palms", "palm grove", blob(7.5, 4, seed=6), (42, 39.8), -20),
    ("Drift", "soft sand", blob(11, 4.5, seed=9), (27, 4.5), -5),
    ("Barley", "crops", shapely.box(-3, -2, 3, 2), (64, 38.5), 12),
    ("Caravan Track", "road", _ROAD, (0, 0), 0),
)


def example_table(unit: str = "in") -> Table:
    """Six hazards and some scenery, on 72 × 48 in or 180 × 120 cm."""
    return stock_table(_PIECES, unit)


def example(seed: int = 1, *, unit: str = "in", rules: HouseRules | None = None) -> Raid:
    """A raid ready to set up: a desert table with its six hazards, a patrol and a garrison."""
    return Raid(example_table(unit), (RAIDERS, GARRISON), rules=rules, seed=seed)
