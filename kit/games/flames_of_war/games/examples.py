"""A table and two forces for any mission. The forces and points are invented, and their stat lines unchecked."""

from dataclasses import replace

import shapely

from kit.files.disk import FilePath
from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.forces.weapons import STOCK_WEAPONS, Weapon
from kit.games.flames_of_war.games import example_raid, example_siege
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.rules.ratings import Mobility
from kit.games.flames_of_war.scenarios.files import found
from kit.games.flames_of_war.scenarios.vocabulary import Task
from kit.games.flames_of_war.terrain.stock import stock_table
from kit.table.geometry.outlines import blob
from kit.table.table import DEPLOYMENT_AREA, Side, Table
from kit.table.units import TOLERANCE

_RIFLES = Team("Rifle/MG team", Mobility.INFANTRY, weapon="rifle/mg")
_MG = Team("Heavy MG", Mobility.MAN_PACKED_GUN)
_TWO_POUNDER = Weapon("2 pdr", 24, 2, 7, 4)
_ELEFANTINO = Weapon("47/32", 24, 2, 6, 4)
_CRUSADER = Team(
    "Crusader",
    Mobility.FULLY_TRACKED,
    armour=3,
    side_armour=2,
    top_armour=1,
    weapons=(_TWO_POUNDER, STOCK_WEAPONS["mg"]),
)
_M14 = Team(
    "M14/41", Mobility.FULLY_TRACKED, armour=3, side_armour=2, top_armour=1, weapons=(_ELEFANTINO, STOCK_WEAPONS["mg"])
)

MOTOR_COMPANY = Force(
    "Motor Company",
    (
        Platoon("A Platoon", (_RIFLES,) * 5, 130),
        Platoon("Crusader Troop", (_CRUSADER,) * 3, 200),
        Platoon("Vickers Section", (_MG,) * 2, 70),
        Platoon("B Platoon", (_RIFLES,) * 5, 130),
        Platoon("Reserve Troop", (_CRUSADER,) * 2, 130),
    ),
)
BERSAGLIERI = Force(
    "Bersaglieri",
    (
        Platoon("First Platoon", (_RIFLES,) * 5, 130),
        Platoon("Carri", (_M14,) * 3, 190),
        Platoon("Breda Section", (_MG,) * 2, 70),
        Platoon("Second Platoon", (_RIFLES,) * 5, 130),
        Platoon("Reserve Carri", (_M14,) * 2, 125),
    ),
)
FORCES = (
    MOTOR_COMPANY,
    BERSAGLIERI,
    example_raid.RAIDERS,
    example_raid.GARRISON,
    example_siege.COLUMN,
    example_siege.GARRISON,
)

# name, kind, outline, centre, angle
_PIECES = (
    ("West Ridge", "hill", blob(13, 7, seed=7), (15, 28), 20),
    ("East Ridge", "hill", blob(13, 7, seed=1), (57, 20), 20),
    ("North Palms", "palm grove", blob(8, 5, seed=6), (45, 33), -20),
    ("South Palms", "palm grove", blob(8, 5, seed=3), (27, 15), -20),
    ("North Drift", "soft sand", blob(10, 4.5, seed=9), (27, 38), -5),
    ("South Drift", "soft sand", blob(10, 4.5, seed=5), (45, 10), -5),
    ("Rest House", "building", shapely.box(-1.6, -1.2, 1.6, 1.2), (36, 24), 15),
    ("Barley", "crops", shapely.box(-3.5, -2.2, 3.5, 2.2), (63, 35), 12),
    ("Millet", "crops", shapely.box(-3.5, -2.2, 3.5, 2.2), (9, 13), 12),
)


def table_for(mission: Mission) -> Table:
    """The example raid's if it has hazards, the siege's if it has a fort, or else an even one; cut to its size."""
    if mission.hazards:
        pieces = example_raid.example_table().pieces
    elif mission.fort:
        pieces = tuple(
            p for p in example_siege.example_table() if p.kind != DEPLOYMENT_AREA or not mission.attacker.deploy
        )
    else:
        pieces = stock_table(_PIECES, "in").pieces
    bare = Table(*mission.table_size)
    return replace(bare, pieces=tuple(piece for piece in pieces if bare.shape.buffer(TOLERANCE).covers(piece.shape)))


def forces_for(mission: Mission) -> tuple[Force, Force]:
    """The siege's for a fort, the raid's if the attacker must get in and out or do something, or else two companies."""
    tried = any(marker.open_to(Side.ATTACKER) and Task.named(marker.action).tried for marker in mission.markers)
    if mission.fort and not mission.hazards:
        return example_siege.COLUMN, example_siege.GARRISON
    return (
        (example_raid.RAIDERS, example_raid.GARRISON)
        if tried or mission.attacker.exit
        else (MOTOR_COMPANY, BERSAGLIERI)
    )


def example(
    mission: Mission | FilePath, seed: int = 1, *, table: Table | None = None, forces: tuple[Force, Force] | None = None
) -> Battle:
    """A mission ready to set up, on an example table and with example forces unless you give your own."""
    mission = found(mission)
    forces = forces or forces_for(mission)
    rated = example_siege.SPECIALISTS if forces[0] is example_siege.COLUMN else None
    return Battle(mission, table_for(mission) if table is None else table, forces, specialists=rated, seed=seed)
