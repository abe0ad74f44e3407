"""Boards, tiles and units, under the names that scenario files give them."""

import re
from dataclasses import field
from typing import Annotated, Self

from pydantic import Field

from kit.play.checked import checked
from kit.play.names import Name, fold
from kit.table.geometry.hexes import Grid, Hex

MOST_FIGURES = 12


class Side(Name):
    ALLIES = "allies"
    AXIS = "axis"

    @property
    def enemy(self) -> "Side":
        return Side.AXIS if self is Side.ALLIES else Side.ALLIES

    @property
    def adjective(self) -> str:
        return "Allied" if self is Side.ALLIES else "Axis"


class Arm(Name):
    INFANTRY = "infantry"
    ARMOUR = "armour"
    ARTILLERY = "artillery"
    VEHICLE = "vehicle"
    PLANE = "plane"


class Slot(Name):
    """A hex holds one of each, from the bottom up."""

    TERRAIN = "terrain"
    STRUCTURE = "structure"
    OBSTACLE = "obstacle"
    UNIT = "unit"


def _family(*stems: str) -> str:
    return " ".join(stem + form for stem in stems for form in ("", "curve", "FL", "FR", "X", "Y"))


# A prefix w, d or p usually means winter, desert or Pacific.
_NAMES = {
    Slot.TERRAIN: {
        "woods": "woods wforest pjungle palmtrees",
        "hedgerow": "hedgerow",
        "hill": "hills whill dhill dridge descarpment pcave hillroad hillcurve whillforest whillvillage",
        "mountain": "mountain pmcave",
        "high ground": "highground",
        "town": "buildings bled wvillage pvillage church factory wfactory wcastle barracks lighthouse station depot "
        "radar powerplant camp dcamp pheadquarter phospital",
        "fortress": "fortress",
        "ruins": "wruins",
        "cemetery": "cemetery",
        "river": "river curve riverFL riverFR riverY wriver wcurved wriverFL wriverFR wriverY pmouth",
        "water": "pond lakeA lakeB lakeC coast coastcurve",
        "dam": "dam",
        "marsh": "marshes wmarshes price",
        "oasis": "oasis",
        "wadi": "wadi wcurve wravine",
        "trenches": "ptrenches wtrenches",
        "beach": "pbeach",
        "road": _family("road", "wroad", "droad"),
        "railway": _family("rail", "wrail") + " railroad wrailroad",
        "airfield": " ".join(f"{land}airfield {land}airfieldX" for land in ("", "w", "d", "p")),
    },
    Slot.STRUCTURE: {
        "bridge": "bridge wbridge railbridge wrailbridge pontoon",
        "ford": "ford",
        "bunker": "bunker casemate dbunker pbunker wbunker",
        "roadblock": "roadblock wroadblock droadblock",
        "train": "loco wagon",
        "ship": "barge pdestroyer pcarrier",
    },
    Slot.OBSTACLE: {"sandbags": "sand", "wire": "wire", "hedgehog": "hedgehog"},
}
TILES = {kind: names.split() for kinds in _NAMES.values() for kind, names in kinds.items()}
"""The names of each kind of tile."""

SLOTS = {name: slot for slot, kinds in _NAMES.items() for kind in kinds for name in TILES[kind]}
_KINDS = {name.lower(): kind for kind, names in TILES.items() for name in names}

ARMS = {"inf": Arm.INFANTRY, "tank": Arm.ARMOUR, "gun": Arm.ARTILLERY, "veh": Arm.VEHICLE, "pln": Arm.PLANE}
NATIONS = {"us": Side.ALLIES, "brit": Side.ALLIES, "ru": Side.ALLIES, "ger": Side.AXIS, "jp": Side.AXIS}
UNITS = [arm + special + nation for arm in ARMS for special in ("", "2") for nation in NATIONS]

BADGES = {"badge3": "resistance", "badge26": "snipers", "badge27": "snipers", "badge30": "ski troops"}

PieceName = Annotated[str, Field(max_length=200)]
Orientation = Annotated[int, Field(ge=1, le=6)]
Figures = Annotated[int, Field(ge=1, le=MOST_FIGURES)]


@checked
class Tile:
    """Terrain, a structure or an obstacle, whose `origin` is its hex in the file, which may say more about it."""

    name: PieceName
    at: Hex
    slot: Slot
    orientation: Orientation = 1
    origin: Hex | None = field(default=None, repr=False, compare=False)

    @property
    def kind(self) -> str | None:
        """What the rules take it for, such as "woods" or "town"; None if its name is unknown."""
        return _KINDS.get(self.name.strip().lower())

    @property
    def kinds(self) -> list[str]:
        """Its kind, and that of any wood or village on top of it."""
        return list(filter(None, (self.kind, CROWNED.get(self.name.strip().lower()))))

    @property
    def known(self) -> bool:
        """Whether the kit knows its name."""
        return self.kind is not None

    def __str__(self) -> str:
        return self.kind or f"unknown tile {self.name!r}"


@checked
class Unit:
    """A unit or a plane, with the usual `figures` for its arm or its `badge` unless they are given."""

    name: PieceName
    at: Hex
    figures: Figures | None = None
    origin: Hex | None = field(default=None, repr=False, compare=False)
    badge: PieceName = ""

    @property
    def slot(self) -> Slot:
        """Its place in its hex, above the tiles."""
        return Slot.UNIT

    @property
    def arm(self) -> Arm | None:
        """Infantry, armour, artillery, vehicle or plane; None if its name is unknown."""
        found = re.match("|".join(ARMS), self.name.strip().lower())
        return ARMS[found[0]] if found else None

    @property
    def nation(self) -> str | None:
        """Whose figures it uses, such as "brit"."""
        return next((nation for nation in NATIONS if self.name.strip().lower().endswith(nation)), None)

    @property
    def side(self) -> Side | None:
        """Allies or Axis, by its nation."""
        return NATIONS.get(self.nation or "")

    @property
    def known(self) -> bool:
        """Whether the kit knows its name."""
        return bool(self.arm and self.side)

    @property
    def flies(self) -> bool:
        """Whether it is a plane."""
        return self.arm is Arm.PLANE

    @property
    def special(self) -> str:
        """Which special forces it is, such as "snipers" or "elite armour"; empty if it is none."""
        elite = re.match(f"({'|'.join(ARMS)})2", self.name.strip().lower())
        if self.flies or not (elite or self.badge):
            return ""
        usual = "elite armour" if elite and self.arm is Arm.ARMOUR else "special forces"
        return BADGES.get(self.badge.strip().lower(), usual)

    @property
    def title(self) -> str:
        return f"{self} ({self.special})" if self.special else str(self)

    def __str__(self) -> str:
        return f"{self.side.adjective} {self.arm}" if self.side and self.arm else f"unknown unit {self.name!r}"


Piece = Tile | Unit


def threatens(unit: Unit, other: Unit, even_aloft: bool = False) -> bool:
    """Whether a unit is the other's enemy, and on the ground."""
    return other.side is not None and unit.side is other.side.enemy and (even_aloft or not unit.flies)


class BoardType(Name):
    STANDARD = "standard"
    BREAKTHROUGH = "breakthrough"
    OVERLORD = "overlord"

    @classmethod
    def _missing_(cls, value: object) -> Self:
        return super()._missing_("breakthrough" if fold(str(value)) == "brkthru" else value)


class BoardFace(Name):
    COUNTRY = "country"
    BEACH = "beach"
    WINTER = "winter"
    DESERT = "desert"


GRIDS = {BoardType.STANDARD: Grid(9, 13), BoardType.BREAKTHROUGH: Grid(17, 13), BoardType.OVERLORD: Grid(9, 26)}


# What stands on these hills is in the way even of those who share the hill.
CROWNED = {"whillforest": "woods", "whillvillage": "town"}
