"""The printed terrain table, a row for each of its 22 types. Distances are base widths (BW)."""

from typing import NamedTuple

from kit.play.names import Name


class Territory(Name):
    STANDARD = "standard"
    COASTAL = "coastal"
    DESERT = "desert"
    FOREST = "forest"
    JUNGLE = "jungle"
    MOUNTAINS = "mountains"
    PLAINS = "plains"

    @classmethod
    def _missing_(cls, value: object) -> "Territory":
        # The sheet spells it both ways.
        return cls.MOUNTAINS if str(value).strip().casefold() == "mountain" else super()._missing_(value)

    @property
    def letter(self) -> str:
        return self[0].upper()


class Player(Name):
    DEFENDER = "defender"
    INVADER = "invader"

    @property
    def opponent(self) -> "Player":
        return Player.INVADER if self is Player.DEFENDER else Player.DEFENDER


class Going(Name):
    """From the best to the worst."""

    GOOD = "good"
    ROUGH = "rough"
    DIFFICULT = "difficult"
    IMPASSABLE = "impassable"


class Screen(Name):
    """How terrain hides troops that are beyond its visibility distance."""

    EDGE = "across its edge"
    RIDGE = "across a ridge"
    THICKET = "in or through it"
    WALLS = "unless on its edge"
    CROPS = "if infantry"
    CLIFFS = "blocks line of sight"


class Cover(Name):
    NONE = "none"
    SKIRMISHERS = "skirmishers"
    ALL = "all"  # within it, or shot at from or through it


class Terrain(Name):
    OPEN_AREA = "open area"
    DEAD_GROUND = "dead ground"
    HILLS = "hills"
    BRUSH = "brush"
    ROUGH_GOING = "rough going"
    GULLY = "gully"
    FORT = "fort"
    SETTLEMENTS = "settlements"
    WOODS = "woods"
    MARSH = "marsh"
    MOUNTAINS = "mountains"
    FOREST = "forest"
    GORGE = "gorge"
    SWAMP = "swamp"
    SANDY_GROUND = "sandy ground"
    SAND_DUNES = "sand dunes"
    TERRAINED_HILLS = "terrained hills"
    COASTAL_DUNES = "coastal dunes"
    IMPASSABLE_HILLS = "impassable hills"
    DEEP_WATER = "deep water"
    RIVER = "river"
    STREAMS = "streams"

    @property
    def row(self) -> "Row":
        return TABLE[self]


class Row(NamedTuple):
    territories: str  # by their initials
    going: Going
    screen: Screen | None = None
    visible: float = 0
    cover: Cover = Cover.NONE
    uphill: bool = False
    camels: Going | None = None  # where it differs
    special: bool = False
    centre: bool = True  # whether it may be placed there
    speed_loss: float = 0
    kill_a_base: bool = False
    only_skirmishers_shoot: bool = False
    barricades: bool = False


ANY, SCENARIOS = "SCDFJMP", ""
G, R, D, NO_ENTRY = Going

# fmt: off
TABLE = {
    Terrain.OPEN_AREA:        Row(ANY,       G),
    Terrain.DEAD_GROUND:      Row(ANY,       G, Screen.EDGE, 2),
    Terrain.HILLS:            Row(ANY,       G, Screen.RIDGE, 2, uphill=True),
    Terrain.BRUSH:            Row(ANY,       R, cover=Cover.SKIRMISHERS),
    Terrain.ROUGH_GOING:      Row(ANY,       R),
    Terrain.GULLY:            Row(ANY,       R, Screen.EDGE, 2),
    Terrain.FORT:             Row(ANY,       D, Screen.WALLS, 1, Cover.ALL, centre=False, barricades=True),
    Terrain.SETTLEMENTS:      Row(ANY,       D, Screen.CROPS, 5, Cover.ALL),
    Terrain.WOODS:            Row("SCMF",    R, Screen.THICKET, 2, Cover.ALL),
    Terrain.MARSH:            Row("CMFJP",   D),
    Terrain.MOUNTAINS:        Row("SCDMP",   D, Screen.RIDGE, 2, uphill=True),
    Terrain.FOREST:           Row("CFJM",    D, Screen.THICKET, 2, Cover.ALL, only_skirmishers_shoot=True),
    Terrain.GORGE:            Row("MJ",      D, Screen.EDGE, 2),
    Terrain.SWAMP:            Row("J",       D, kill_a_base=True),
    Terrain.SANDY_GROUND:     Row("D",       R, camels=G),
    Terrain.SAND_DUNES:       Row("D",       D, Screen.THICKET, 2, camels=R),
    # Its slope brings a row of its own, and with that the going.
    Terrain.TERRAINED_HILLS:  Row(ANY,       G, Screen.RIDGE, 2, uphill=True, special=True, centre=False),
    Terrain.COASTAL_DUNES:    Row("C",       D, Screen.THICKET, 2, special=True),
    Terrain.IMPASSABLE_HILLS: Row("MFJ",     NO_ENTRY, Screen.CLIFFS, special=True, centre=False),
    Terrain.DEEP_WATER:       Row("CMFJD",   NO_ENTRY, special=True, centre=False),
    Terrain.RIVER:            Row(SCENARIOS, D, speed_loss=1),
    Terrain.STREAMS:          Row(SCENARIOS, R, speed_loss=1),
}
# fmt: on

WATERWAYS = (Terrain.RIVER, Terrain.STREAMS)
SLOPES = tuple(kind for kind, row in TABLE.items() if row.territories and row.going in (R, D) and not row.special)


def worst(goings: list[Going]) -> Going:
    return max(goings, key=list(Going).index, default=Going.GOOD)
