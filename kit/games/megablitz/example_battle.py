"""A made-up example: an armoured division attacks an infantry division that holds a river."""

import shapely

from kit.games.megablitz.battle import Battle
from kit.games.megablitz.map.ground import Terrain
from kit.games.megablitz.ratings import Mobility, Quality, Role, Side
from kit.games.megablitz.state.stands import Formation, Stand
from kit.play.checked import Point
from kit.table.geometry.outlines import blob
from kit.table.geometry.shapes import moved, rectangle
from kit.table.table import Piece, Table
from kit.table.units import Unit

WIDTH, DEPTH = 120, 80


def example_table() -> Table:
    """Thirty kilometres by twenty, at 4 cm to the kilometre."""

    def strip(name: str, kind: Terrain, width: float, *points: Point) -> Piece:
        shape = shapely.LineString(points).buffer(width / 2, cap_style="square", join_style="mitre")
        return Piece(name, kind, shape.intersection(shapely.box(0, 0, WIDTH, DEPTH)))

    def patch(name: str, kind: Terrain, at: Point, width: float, depth: float) -> Piece:
        return Piece(name, kind, moved(blob(width, depth, name), at))

    pieces = (
        strip("River Aune", Terrain.RIVER, 2.2, (74, 80), (72, 70), (76, 58), (75, 42), (71, 30), (74, 16), (72, 0)),
        patch("Mere", Terrain.WATER, (100, 9), 16, 9),
        strip("High road", Terrain.ROAD, 1.1, (0, 44), (24, 42), (56, 44), (75, 42), (98, 44), (120, 40)),
        strip("North road", Terrain.ROAD, 1.1, (24, 42), (40, 64), (60, 70), (84, 70), (98, 44)),
        strip("Mill lane", Terrain.ROAD, 1.1, (24, 42), (34, 22), (56, 24), (56, 44)),
        strip("Main line", Terrain.RAILWAY, 1, (0, 10), (40, 12), (74, 16), (96, 22), (120, 24)),
        Piece("Town bridge", Terrain.BRIDGE, rectangle((75, 42), 5, 2.2)),
        Piece("North bridge", Terrain.BRIDGE, rectangle((72, 70), 5, 2.2)),
        Piece("Viaduct", Terrain.BRIDGE, rectangle((74, 16), 5, 2.2, 10)),
        patch("Marchais", Terrain.BUILT_UP, (57, 44), 11, 10),
        patch("Orly", Terrain.BUILT_UP, (98, 45), 9, 8),
        patch("Long Wood", Terrain.WOOD, (46, 5.5), 22, 8),
        patch("King's Wood", Terrain.WOOD, (106, 68), 18, 14),
        patch("The Spinney", Terrain.WOOD, (16, 70), 16, 11),
    )
    return Table(WIDTH, DEPTH, Unit.CM, pieces)


def _blue() -> list[Formation]:
    tracks, half_tracks, wheels = Mobility.TRACKS, Mobility.HALF_TRACKS, Mobility.WHEELS
    armour = (
        Stand("Armoured HQ", Role.HQ, 1, wheels, (24, 60)),
        Stand("1st Tanks", Role.COMBAT, 5, tracks, (37, 64), quality=Quality.VETERAN),
        Stand("2nd Tanks", Role.COMBAT, 4, tracks, (36, 56)),
        Stand("Motor Rifles", Role.COMBAT, 3, half_tracks, (30, 69), amphibious=True),
        Stand("Hussars", Role.RECCE, 2, Mobility.LIGHT_RECCE, (44, 58), quality=Quality.VETERAN),
        Stand("Armoured Supply", Role.LOGISTIC, 1, wheels, (14, 56), log=3, pol=2),
    )
    lorried = (
        Stand("Lorried HQ", Role.HQ, 1, wheels, (27, 27)),
        Stand("1st Rifles", Role.COMBAT, 4, wheels, (42, 43)),
        Stand("2nd Rifles", Role.COMBAT, 3, wheels, (42, 35)),
        Stand("3rd Rifles", Role.COMBAT, 3, wheels, (40, 23), quality=Quality.TRAINED),
        Stand("Lorried Supply", Role.LOGISTIC, 1, wheels, (18, 32), log=3, pol=3),
    )
    troops = (
        Stand("Blue Division HQ", Role.HQ, 1, wheels, (10, 22), depot="Lorried Supply"),
        Stand("Sappers", Role.ENGINEER, 2, wheels, (31, 43), depot="Lorried Supply"),
        Stand("Ambulance", Role.MEDICAL, 1, wheels, (6, 36), depot="Lorried Supply"),
        Stand("Workshops", Role.REPAIR, 1, wheels, (14, 44), depot="Lorried Supply"),
        Stand("Paratroops", Role.COMBAT, 2, quality=Quality.VETERAN, depot="Lorried Supply"),
    )
    wing = (
        Stand("Dive Bombers", Role.GROUND_ATTACK, 2),
        Stand("Spotters", Role.RECCE_AIRCRAFT, 1),
        Stand("Troop Carriers", Role.TRANSPORT_AIRCRAFT, 1),
    )
    named = {"Armoured Brigade": armour, "Lorried Brigade": lorried, "Blue Division": troops, "Blue Wing": wing}
    return [Formation(name, Side.BLUE, stands) for name, stands in named.items()]


def _red() -> list[Formation]:
    foot, wagons, wheels = Mobility.FOOT, Mobility.WAGONS, Mobility.WHEELS
    garrison = (
        Stand("Garrison HQ", Role.HQ, 1, foot, (64, 37)),
        Stand("I Grenadiers", Role.COMBAT, 4, foot, (55, 44)),
        Stand("II Grenadiers", Role.COMBAT, 3, foot, (56, 35)),
        Stand("Militia", Role.COMBAT, 2, foot, (58, 52), quality=Quality.CONSCRIPT),
        Stand("Garrison Wagons", Role.LOGISTIC, 1, wagons, (65, 46), log=1),
    )
    reserve = (
        Stand("Reserve HQ", Role.HQ, 1, foot, (97, 30)),
        Stand("I Fusiliers", Role.COMBAT, 4, foot, (87, 34)),
        Stand("II Fusiliers", Role.COMBAT, 3, foot, (90, 45), quality=Quality.TRAINED),
        Stand("Assault Guns", Role.COMBAT, 3, Mobility.TRACKS, (92, 56)),
        Stand("Armoured Cars", Role.RECCE, 2, wheels, (86, 66), heavy=True),
        Stand("Lorries", Role.TRANSPORT, 1, wheels, (84, 27)),
        Stand("Reserve Supply", Role.LOGISTIC, 1, wheels, (106, 38), log=6, pol=4),
    )
    troops = (
        Stand("Red Division HQ", Role.HQ, 1, foot, (111, 54), depot="Reserve Supply"),
        Stand("Pioneers", Role.ENGINEER, 2, foot, (80, 19), depot="Reserve Supply"),
        Stand("Field Hospital", Role.MEDICAL, 1, wagons, (114, 32), depot="Reserve Supply"),
    )
    wing = (Stand("Fighters", Role.FIGHTER, 2), Stand("Bombers", Role.LEVEL_BOMBER, 2))
    named = {"Garrison": garrison, "Reserve Regiment": reserve, "Red Division": troops, "Red Wing": wing}
    return [Formation(name, Side.RED, stands) for name, stands in named.items()]


def example(seed: int = 1) -> Battle:
    """The crossing of the Aune, ready to set up: a division a side, with aircraft."""
    return Battle(example_table(), [*_blue(), *_red()], seed=seed)
