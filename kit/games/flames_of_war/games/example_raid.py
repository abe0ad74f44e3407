"""The example raid, in the desert of 1942. Its places, forces and points are invented, and its stat lines unchecked."""

from dataclasses import replace

import shapely

from kit.games.flames_of_war.forces.teams import Force, ForceType, Platoon, Team
from kit.games.flames_of_war.forces.weapons import STOCK_WEAPONS, Weapon
from kit.games.flames_of_war.games.raid import Raid
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Mobility, Motivation, Rank, Skill
from kit.games.flames_of_war.terrain.stock import stock_table
from kit.table.geometry.outlines import blob, ribbon
from kit.table.table import Table

_VICKERS = Weapon("Vickers K", 16, 3, 2, 6)
_BOYS = Weapon("Boys rifle", 20, 1, 4, 5)
_BREDA = Weapon("Breda 20 mm", 20, 3, 5, 5)
_ELEFANTINO = Weapon("47/32", 24, 2, 6, 4)

# Sand tyres and channels let a patrol's trucks go as half-tracks do.
_TRUCK = Team("Chevrolet 30 cwt", Mobility.HALF_TRACKED, weapons=(_VICKERS, _BOYS), recce=True)
_GUN_TRUCK = Team("Breda truck", Mobility.HALF_TRACKED, weapon=_BREDA, portee=True)
_JEEP = Team("Jeep", Mobility.JEEP, weapons=(_VICKERS, _VICKERS), recce=True)
_SCOUT_CAR = Team(  # with a captured gun
    "Marmon-Herrington", Mobility.HALF_TRACKED, armour=1, side_armour=0, weapons=(_BREDA, _VICKERS), recce=True
)
_FUCILIERI = Team("Fucilieri", Mobility.INFANTRY, weapon="rifle/mg")
_MORTAR = Team("81 mm mortar", Mobility.MAN_PACKED_GUN, weapon=Weapon("81 mm mortar", 40, 0, 2, 6))
_GUN = Team("47/32 gun", Mobility.LIGHT_GUN, weapon=_ELEFANTINO)
_LORRY = Team("Dovunque lorry", Mobility.WHEELED, carries=2, tows=True)
_SAHARIANA = Team("AS37 truck", Mobility.WHEELED, weapon="rifle/mg")
_AB41 = Team("AB41", Mobility.WHEELED, armour=1, weapons=(Weapon("20/65", 20, 2, 5, 5), STOCK_WEAPONS["mg"]))
_M13 = Team(
    "M13/40", Mobility.SLOW_TANK, armour=3, side_armour=2, top_armour=1, weapons=(_ELEFANTINO, STOCK_WEAPONS["mg"])
)
_STAFF_CAR = Team("Staff car", Mobility.JEEP, weapons=(), rank=Rank.COMPANY_COMMANDER)

RAIDERS = Force(
    "Desert Patrol",
    (
        Platoon("Red Patrol", (_TRUCK, _TRUCK, _TRUCK, _JEEP), 135, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Green Patrol", (_TRUCK, _TRUCK, _GUN_TRUCK, _JEEP), 135, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Scout Cars", (_SCOUT_CAR,) * 3, 200, Skill.VETERAN, Motivation.FEARLESS),
        Platoon("Navigator", (_JEEP,), 30, Skill.VETERAN, Motivation.FEARLESS, independent=True),
    ),
    ForceType.RAIDING,
)
GARRISON = Force(
    "Oasis Garrison",
    (
        Platoon(
            "Rifle Platoon",
            (replace(_FUCILIERI, name="Command team", rank=Rank.COMMAND), _FUCILIERI, _FUCILIERI, _MORTAR),
            150,
        ),
        Platoon("Lorry Patrol", (_SAHARIANA, _LORRY, _GUN), 190),
        Platoon("Armoured Cars", (_AB41,) * 2, 260),
        Platoon("Tank Platoon", (_M13,) * 2, 350, motivation=Motivation.RELUCTANT),
        Platoon("Commandant", (_STAFF_CAR,), 40, independent=True),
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
