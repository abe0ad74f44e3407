"""An example siege, with its dice chosen so that it steps through the fort's rules."""

from itertools import chain, islice, repeat
from typing import Any

from kit.games.flames_of_war.fort.deploying import Deploy
from kit.games.flames_of_war.fort.objectives import PlaceObjective
from kit.games.flames_of_war.fort.placing import ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.fort.sample import example
from kit.games.flames_of_war.fort.siege import Siege
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.fortress import Flank
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.walls.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.walls.moving import Move
from kit.games.flames_of_war.walls.plan import Level
from kit.games.flames_of_war.walls.scaling import ScaleWall
from kit.games.flames_of_war.walls.storming import Assault, BreakOff, Counterattack, Strike
from kit.play.actions import Action
from kit.play.dice import NeedsRoll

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
    """A siege played through, to step back in with `undo` or `goto`."""
    siege = example(crowded=True)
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
