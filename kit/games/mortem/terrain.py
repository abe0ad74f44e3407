"""The printed terrain table, how a piece is read by it, and who may pick what. Distances are base widths (BW)."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.house_rules import USUAL, HouseRules
from kit.play.house_rules import rules_or
from kit.play.names import Name, choose, fold, listed
from kit.play.objections import impossible
from kit.table.table import Part, Piece

if TYPE_CHECKING:
    import pandas as pd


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

    @classmethod
    def _missing_(cls, value: object) -> "Terrain":
        return OTHER_WORDS.get(fold(str(value))) or super()._missing_(value)

    @property
    def row(self) -> "Row":
        return TABLE[self]


# What the other games' desks and sheets call the same ground.
OTHER_WORDS = {
    **{kind.removesuffix("s"): kind for kind in Terrain if kind.endswith("s")},
    **dict.fromkeys(["village", "town", "building", "built up area"], Terrain.SETTLEMENTS),
    **dict.fromkeys(["water", "lake", "pond", "sea"], Terrain.DEEP_WATER),
    **dict.fromkeys(["uneven ground", "wreckage"], Terrain.ROUGH_GOING),
    **dict.fromkeys(["palm grove", "oasis"], Terrain.WOODS),
    "crops": Terrain.BRUSH,
    "soft sand": Terrain.SANDY_GROUND,
    "wadi": Terrain.GULLY,
}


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


RIDGE = "ridge"
RIDGE_SHARE = 0.6  # of the hill's length


def slope_of(piece: Piece) -> Terrain | None:
    """The terrain on a Terrained Hill, which is a part of that kind."""
    words = OTHER_WORDS if Terrain(piece.kind) is Terrain.TERRAINED_HILLS else {}  # a village has buildings as parts
    kinds = (words.get(fold(part.kind), part.kind) for part in piece.parts)
    return next((Terrain(kind) for kind in kinds if kind in SLOPES), None)


def kinds_of(piece: Piece) -> tuple[Terrain, ...]:
    """Every row of the terrain table that applies to a piece."""
    slope = slope_of(piece)
    return (Terrain(piece.kind), slope) if slope else (Terrain(piece.kind),)


def going_of(piece: Piece) -> Going:
    return kinds_of(piece)[-1].row.going


def is_hill(piece: Piece) -> bool:
    return any(kind.row.screen is Screen.RIDGE for kind in kinds_of(piece))


def ridge_of(piece: Piece) -> Geometry:
    """The piece's own ridge, or else a line along its length through its broadest part."""
    ridges = piece.shapes_of(RIDGE)
    return shapely.union_all(ridges) if ridges else _spine(piece.shape)


def _spine(shape: Geometry) -> Geometry:
    legs = np.diff(shapely.get_coordinates(shapely.oriented_envelope(shape))[:3], axis=0)
    along = max(legs, key=lambda leg: round(np.hypot(*leg), 6))
    summit = shapely.maximum_inscribed_circle(shape).coords[0]
    chords = shapely.get_parts(shapely.LineString([summit - along, summit + along]).intersection(shape))
    chord = min(chords, key=shapely.Point(summit).distance)
    return shapely.LineString([chord.interpolate(0.5 + way * RIDGE_SHARE / 2, normalized=True) for way in (-1, 1)])


def with_slope_and_ridge(piece: Piece, slope: Terrain | None = None) -> Piece:
    """A piece with its slope and ridge as parts, so that they move with it."""
    kind, slope = Terrain(piece.kind), slope or slope_of(piece)
    if (kind is Terrain.TERRAINED_HILLS) != bool(slope):
        raise impossible("Terrained Hills", "Terrained Hills, and nothing else, take a slope, such as slope='brush'.")
    parts = [Part(choose(slope.value, SLOPES, "slope"), piece.shape)] if slope else []
    parts += [Part(RIDGE, ridge_of(piece))] if kind.row.screen is Screen.RIDGE else []
    return replace(piece, kind=kind.value, parts=tuple(parts))


WOODED = (Territory.FOREST, Territory.JUNGLE)
SETTLED = (Territory.STANDARD, Territory.COASTAL)


def found_in(kind: Terrain, territory: Territory, rules: HouseRules) -> bool:
    if kind is Terrain.MOUNTAINS and territory in WOODED:
        return rules.wooded_mountains
    return territory.letter in kind.row.territories


def defenders_one(kind: Terrain, territory: Territory, rules: HouseRules) -> bool:
    """Whether only the defender may pick a type, and only once."""
    settled = territory in SETTLED or (territory is Territory.DESERT and rules.desert_settlements)
    return kind is Terrain.FORT or (kind is Terrain.SETTLEMENTS and not settled)


def slot_for(kind: Terrain, slope: Terrain | None, rules: HouseRules) -> Going | None:
    """The compulsory piece that a type can be: the Rough one, the Difficult one or neither."""
    going = Going.ROUGH if kind is Terrain.OPEN_AREA else (slope or kind).row.going
    barred = kind in WATERWAYS or (kind.row.special and not rules.special_compulsory)
    return going if going in (Going.ROUGH, Going.DIFFICULT) and not barred else None


def catalogue(
    territory: str | None = None, player: str | None = None, *, rules: HouseRules | None = None
) -> "pd.DataFrame":
    """The terrain table: all of it, or what may be picked in a territory, by the "defender" or the "invader".

    >>> catalogue("plains", "invader").query("going == 'difficult'").index.tolist()
    ['marsh', 'mountains']
    """
    import pandas as pd

    rules, lands = rules_or(rules, USUAL), list(Territory) if territory is None else [Territory(territory)]
    rows = {kind.value: entry(kind, lands, rules) for kind in offered(territory, player, rules)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("terrain")


def offered(territory: str | None, player: str | None, rules: HouseRules) -> list[Terrain]:
    """The types that a player may pick in a territory; with neither given, those for scenarios too."""
    if territory is None and player is None:
        return list(Terrain)
    lands = list(Territory) if territory is None else [Territory(territory)]
    invading = player is not None and Player(player) is Player.INVADER

    def allowed(kind: Terrain, land: Territory) -> bool:
        return found_in(kind, land, rules) and not (invading and defenders_one(kind, land, rules))

    return [kind for kind in Terrain if any(allowed(kind, land) for land in lands)]


def entry(kind: Terrain, lands: list[Territory], rules: HouseRules) -> dict[str, object]:
    """A type's line in the catalogue."""
    row = kind.row
    going = "as its slope" if kind is Terrain.TERRAINED_HILLS else row.going.value
    shooting = {"cover": row.cover is not Cover.NONE, "only they shoot from it": row.only_skirmishers_shoot}
    return {
        "going": going,
        "special": row.special,
        "territories": ", ".join(land for land in Territory if found_in(kind, land, rules)) or "scenarios only",
        "visibility": _visibility(row),
        "cover": row.cover.value,
        "uphill": row.uphill,
        "camels": row.camels.value if row.camels else going,
        "skirmishers": "; ".join(words for words, holds in shooting.items() if holds),
        "speed loss": row.speed_loss,
        "kill-a-base": row.kill_a_base,
        "centre": row.centre,
        "limits": _limits(kind, lands, rules),
        "note": _note(kind, lands, rules),
    }


def summary(kind: Terrain, slope: Terrain | None = None, sign: str = " BW") -> str:
    """What a type does, in a line, with distances in a scale's `sign`.

    >>> summary(Terrain.TERRAINED_HILLS, Terrain.SANDY_GROUND)
    'Rough going (good for camels); seen at 2 BW across a ridge; uphill claim.'
    """
    ground = (slope or kind).row
    going = "going as its slope" if kind is Terrain.TERRAINED_HILLS and not slope else f"{ground.going} going"
    going = "no troops may enter" if ground.going is Going.IMPASSABLE else going
    effects = [going.capitalize() + (f" ({ground.camels} for camels)" if ground.camels else "")]
    for row in (kind.row, ground):
        effects += [
            _visibility(row, sign),
            {Cover.ALL: "cover", Cover.SKIRMISHERS: "cover for skirmishers"}.get(row.cover, ""),
            "uphill claim" if row.uphill else "",
            "only skirmishers shoot from it" if row.only_skirmishers_shoot else "",
            "barricades" if row.barricades else "",
            "Kill-a-Base on moving" if row.kill_a_base else "",
            f"{row.speed_loss:g}{sign} slower" if row.speed_loss else "",
        ]
    return "; ".join(dict.fromkeys(filter(None, effects))) + "."


def small_print(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    """A type's limits and notes in some territories, in a line."""
    return "; ".join(filter(None, (_limits(kind, lands, rules), _note(kind, lands, rules))))


def _visibility(row: Row, sign: str = " BW") -> str:
    if row.screen in (None, Screen.CLIFFS):
        return str(row.screen or "")
    return f"seen at {row.visible:g}{sign} {row.screen}"


def _limits(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    rationed = [land for land in lands if defenders_one(kind, land, rules)]
    where = "" if rationed == lands else f" in {listed(rationed)}"
    slopes = [slope for slope in SLOPES if any(found_in(slope, land, rules) for land in lands)]
    limits = {
        Terrain.FORT: "touches the defender's rear edge",
        Terrain.COASTAL_DUNES: "touches a deep-water flank, with no sector roll",
        Terrain.TERRAINED_HILLS: f"one slope, of {listed(slopes, 'or')}",
        Terrain.DEEP_WATER: "a secure flank in any territory",
    }
    centre = "lost in the centre" if not kind.row.centre else ""
    return "; ".join(filter(None, [f"one, for the defender{where}" if rationed else "", limits.get(kind), centre]))


def _note(kind: Terrain, lands: list[Territory], rules: HouseRules) -> str:
    """What else the row says, and where the sheet's two tables disagree."""
    if kind is Terrain.MOUNTAINS and set(lands) & set(WOODED):
        ruling = "allowed" if rules.wooded_mountains else "barred"
        return f"the sheet's tables differ on forest and jungle: {ruling}{rules.note('wooded_mountains')}"
    if kind is Terrain.SETTLEMENTS and Territory.DESERT in lands:
        ruling = "any number" if rules.desert_settlements else "one"
        return f"the sheet's tables differ on desert: {ruling}{rules.note('desert_settlements')}"
    notes = {
        Terrain.FORT: "those inside are behind barricades",
        Terrain.OPEN_AREA: "blocks the placing of other terrain",
    }
    return notes.get(kind, "")
