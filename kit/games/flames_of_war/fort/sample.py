"""The example siege. Its places and forces are invented."""

import shapely

from kit.games.flames_of_war.forces import Force, Platoon, Team
from kit.games.flames_of_war.fort.house_rules import HouseRules
from kit.games.flames_of_war.fort.siege import Siege
from kit.games.flames_of_war.ratings import Base, Mobility, Motivation, Skill, Weapon
from kit.games.flames_of_war.stock import stock_table
from kit.table.markers import DEPLOYMENT_AREA
from kit.table.outlines import blob, ribbon
from kit.table.table import Table

_RIFLES = Team("Rifle team", Mobility.INFANTRY)
_TANK = Team("Infantry tank", Mobility.FULLY_TRACKED, armour=6, top_armour=2, weapon=Weapon.GUN)

COLUMN = Force(
    "Desert Column",
    (
        Platoon("Highlanders", (_RIFLES,) * 3, skill=Skill.VETERAN),
        Platoon("Stormers", (_RIFLES,) * 4, skill=Skill.VETERAN, motivation=Motivation.FEARLESS),
        Platoon("Sappers", (_RIFLES,) * 2),
        Platoon("Tanks", (_TANK,) * 2),
        Platoon("Howitzer", (Team("Assault gun", Mobility.FULLY_TRACKED, armour=4, weapon=Weapon.GUN),)),
    ),
)
GARRISON = Force(
    "Fort Garrison",
    (
        Platoon("Legion", (_RIFLES,) * 5),
        Platoon("Machine Guns", (Team("Heavy MG", Mobility.MAN_PACKED_GUN),) * 2),
        Platoon("Field Gun", (Team("Field gun", Mobility.LIGHT_GUN, base=Base.LARGE),)),
    ),
)
SPECIALISTS = {"Highlanders": "mountaineers", "Sappers": "pioneers", "Howitzer": "bunker buster"}

# name, kind, outline, centre, angle
_PIECES = (
    ("Attacker", DEPLOYMENT_AREA, shapely.box(-36, -6, 36, 6), (36, 6), 0),
    ("Jebel Aswad", "hill", blob(16, 10, seed=7), (10, 39), 20),
    ("Point 171", "hill", blob(13, 8, seed=1), (61, 21), -25),
    ("Long Dune", "soft sand", ribbon(15, 3.4, seed=9), (14, 21), 25),
    ("Date Palms", "palm grove", blob(8, 5, seed=6), (27, 42), -20),
    ("Tamarisks", "wood", blob(7, 5, seed=3), (46.5, 17), 30),
    ("Barley", "crops", shapely.box(-3.5, -2.2, 3.5, 2.2), (52, 41), 12),
    ("Rest House", "building", shapely.box(-1.6, -1.2, 1.6, 1.2), (62, 35), -15),
    ("Sangar", "wall", shapely.box(-3.5, -0.2, 3.5, 0.2), (26, 15), 8),
)
_CLUTTER = (
    ("Old Well", "building", shapely.box(-1.1, -1, 1.1, 1), (41, 33), 20),
    ("Goat Pen", "building", shapely.box(-1.2, -0.9, 1.2, 0.9), (41.5, 23.5), -5),
    ("Millet", "crops", shapely.box(-3, -2, 3, 2), (29, 28), -10),
    ("Thorn Scrub", "wood", blob(6, 4, seed=2), (51, 29), 60),
)


def example_table(unit: str = "in", *, crowded: bool = False) -> Table:
    """A desert table of 72 × 48 in or 180 × 120 cm; a `crowded` one has no clear space for the fort."""
    return stock_table((*_PIECES, *_CLUTTER * crowded), unit)


def example(seed: int = 1, *, unit: str = "in", crowded: bool = False, rules: HouseRules | None = None) -> Siege:
    """A siege ready for its fort to be placed."""
    return Siege(
        example_table(unit, crowded=crowded), (COLUMN, GARRISON), specialists=SPECIALISTS, rules=rules, seed=seed
    )
