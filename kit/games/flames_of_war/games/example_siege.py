"""The example siege, and a game of it whose dice are chosen to step through the fort's rules. All of it is invented."""

from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Any

import shapely

from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.shooting import Shoot
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team
from kit.games.flames_of_war.games.siege import Siege
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.move import Move
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Base, Mobility, Motivation, Skill
from kit.games.flames_of_war.scenarios.fort_placing import ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.scenarios.objectives import PlaceObjective
from kit.games.flames_of_war.terrain.fort import Flank, Level
from kit.games.flames_of_war.terrain.stock import stock_table
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import EndStep, EndTurn
from kit.play.actions import Action
from kit.play.dice import NeedsRoll
from kit.table.geometry.outlines import blob, ribbon
from kit.table.table import DEPLOYMENT_AREA, Table

_RIFLES = Team("Rifle team", Mobility.INFANTRY)
_TANK = Team("Infantry tank", Mobility.FULLY_TRACKED, armour=6, top_armour=2, weapon="gun")

COLUMN = Force(
    "Desert Column",
    (
        Platoon("Highlanders", (_RIFLES,) * 3, skill=Skill.VETERAN),
        Platoon("Stormers", (_RIFLES,) * 4, skill=Skill.VETERAN, motivation=Motivation.FEARLESS),
        Platoon("Sappers", (_RIFLES,) * 2),
        Platoon("Tanks", (_TANK,) * 2),
        Platoon("Howitzer", (Team("Assault gun", Mobility.FULLY_TRACKED, armour=4, weapon="gun"),)),
    ),
)
GARRISON = Force(
    "Fort Garrison",
    (
        Platoon("Legion", (_RIFLES,) * 5),
        Platoon("Machine Guns", (Team("Heavy MG", Mobility.MAN_PACKED_GUN),) * 2),
        Platoon("Field Gun", (Team("Field gun", Mobility.LIGHT_GUN, base=Base.LARGE),)),
        Platoon("Relief Column", (Team("Armoured car", Mobility.WHEELED, armour=1),) * 3),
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
    return stock_table((*_PIECES, *_CLUTTER) if crowded else _PIECES, unit)


def example(seed: int = 1, *, unit: str = "in", crowded: bool = False, rules: HouseRules | None = None) -> Siege:
    """A siege ready for its fort to be placed."""
    return Siege(
        example_table(unit, crowded=crowded), (COLUMN, GARRISON), specialists=SPECIALISTS, rules=rules, seed=seed
    )


ABOVE, BELOW = Level.BATTLEMENTS, Level.GROUND

# An action, or an action and its dice.
STORY: tuple[Action[Any] | tuple[Action[Any], list[int]], ...] = (
    MarkOut((37, 24.5)),
    ClearSite(),
    PlaceFort("south", ruined=(Flank.RIGHT,)),
    PlaceObjective((37, 26.5)),
    PlaceObjective((58, 44)),
    EndStep(),
    Deploy("Machine Guns", "south-east tower", level=BELOW),
    Deploy("Field Gun", "south wall", level=BELOW, near=(40, 18)),
    Deploy("Legion 1", "south-west tower", level=ABOVE, near=(31, 18)),
    Deploy("Legion 2", "south-west tower", level=BELOW, near=(31, 18)),
    Deploy("Legion 3", "west wall", level=BELOW, near=(30, 21)),
    Deploy("Legion 4", "west wall", level=ABOVE, near=(30, 21)),
    Deploy("Legion 5", "south-west tower", level=ABOVE, near=(31, 20)),
    Deploy("Howitzer", (39, 2.5)),
    Deploy("Stormers", (24, 8)),
    Deploy("Sappers", (37, 7.5)),
    Deploy("Highlanders", (41, 11.3)),
    EndStep(),
    # Turn 1: the approach, and a Bunker Buster.
    Move("Highlanders 1", "south-east tower"),
    Move("Highlanders 2", (43.5, 14)),
    Move("Highlanders 3", (40.5, 14)),
    Move("Stormers", (28.5, 11.5)),
    Move("Sappers", (37.5, 12.5)),
    EndStep(),
    (Shoot("Howitzer", "Machine Guns 1"), [6, 1, 1, 6, 1, 6]),
    EndTurn(),
    Move("Legion 5", "south wall", near=(35, 18)),
    EndStep(),
    (Shoot("Legion 2", "Sappers"), [2]),
    EndTurn(),
    # Turn 2: the door holds, but the garrison bolts, and then creeps back through the ruined wall.
    Move("Tanks 1", "door"),
    Move("Tanks 2", (35, 10)),
    Move("Stormers 1", (31, 15)),
    Move("Sappers 1", "south wall", near=(39.5, 17)),
    EndStep(),
    (Shoot("Howitzer", "Field Gun"), [6, 1, 1, 6, 1, 6]),
    EndStep(),
    (BreakDoor("Tanks 1"), [2]),
    (Assault("Stormers", "Legion"), [5, 1, 2, 5]),
    (Strike(), [1]),
    BreakOff(leave=True),
    EndTurn(),
    (StartTurn(), [5]),
    Move("Legion 3", (31.5, 24.5)),
    Move("Legion 3", "west wall", level=BELOW, near=(30, 21)),
    Move("Legion 1", (32.7, 24.5)),
    Move("Legion 4", (31, 24.5)),
    Move("Legion 2", (28.5, 25)),
    EndTurn(),
    # Turn 3: over the wall, and down with the door.
    (StartTurn(), [4]),
    Move("Tanks 1", (33.8, 14.5)),
    Move("Sappers 2", "door"),
    Move("Tanks 2", (37, 13.5)),
    ScaleWall("Highlanders 1"),
    (ScaleWall("Sappers 1"), [3]),
    Move("Stormers 1", "west wall", near=(30, 21.5)),
    Move("Stormers 2", (30.5, 14.5)),
    EndStep(),
    (ShootDoor("Howitzer"), [1]),
    EndStep(),
    (BreakDoor("Sappers 2"), [2, 5]),
    (Assault("Stormers", "Legion"), [2, 6, 3]),
    (Strike(), [5]),
    (Counterattack(), [5, 2]),
    (Counterattack(), [4, 6]),
    BreakOff(),
    (EndTurn(), [4]),
    (StartTurn(), [6]),
    EndTurn(),
    # Turn 4: a tank in the gateway.
    Move("Sappers 2", (39, 14.8)),
    (Move("Tanks 2", (37, 19.2)), [5]),
    EndTurn(),
    (StartTurn(), [2]),
)


def example_siege() -> Siege:
    """A siege that no relief comes to, played through, to step back in with `undo` or `goto`."""
    siege = example(crowded=True).afresh(forces=(COLUMN, replace(GARRISON, platoons=GARRISON.platoons[:-1])))
    for line in STORY:
        action, script = line if isinstance(line, tuple) else (line, [])
        _play(siege, action, script)
    return siege


def _play(siege: Siege, action: Action[Any], script: list[int]) -> None:
    """Do an action with as many faces as it takes: those of the script, and then ones."""
    faces, given = chain(script, repeat(1)), list[int]()
    while True:
        try:
            siege.do(action, given)
        except NeedsRoll as request:
            given += islice(faces, request.roll.count)
        else:
            return
