"""The values that the terrain sheet doesn't print, in base widths (BW), and how long a base width is."""

from dataclasses import KW_ONLY
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from kit.play.checked import checked
from kit.play.house_rules import Rules, assumed, published
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.table import Table
from kit.table.units import Measured, Unit

Widths = Annotated[float, Field(ge=0, le=20), Measured("BW")]
Score = Annotated[int, Field(ge=1, le=7)]
Count = Annotated[int, Field(ge=0, le=8)]
Centimetres = Annotated[float, Field(ge=10, le=2000), Measured("cm")]


class Density(Name):
    VERY_DENSE = "very dense"
    DENSE = "dense"
    NORMAL = "normal"
    OPEN = "open"
    VERY_OPEN = "very open"

    @property
    def key(self) -> str:
        """The house rule that holds its quota."""
        return self.name.lower()


class Sector(Name):
    """As the placer sees it."""

    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"


class Quota(NamedTuple):
    """Compulsory pieces in all, and optional ones for each player."""

    rough: Count
    difficult: Count
    optional: Count


class Extent(NamedTuple):
    width: Centimetres
    depth: Centimetres


_QUOTA = "compulsory pieces in all, and optional ones each"
_TABLE = "table in cm with 40 mm bases, from the next table on"


class HouseRules(Rules):
    """Every published or assumed value in the terrain procedure. Give the ones that differ.

    >>> HouseRules(spacing=3)
    HouseRules(spacing=3.0)
    """

    very_dense: Quota = published(Quota(2, 2, 3), f"Very Dense: {_QUOTA}")
    dense: Quota = published(Quota(1, 2, 2), f"Dense: {_QUOTA}")
    normal: Quota = assumed(Quota(1, 1, 2), f"Normal: {_QUOTA}")
    open: Quota = assumed(Quota(1, 0, 2), f"Open: {_QUOTA}")
    very_open: Quota = assumed(Quota(0, 0, 1), f"Very Open: {_QUOTA}")

    maximus_table: Extent = published(Extent(180, 120), f"The Maximus {_TABLE}")
    magna_table: Extent = published(Extent(121.92, 91.44), f"The Magna {_TABLE}")
    pacto_table: Extent = assumed(Extent(91.44, 60.96), f"The Pacto {_TABLE}")

    any_angle: bool = assumed(True, "The size squares may lie at any angle, not just square to the outline")
    limit_is_legal: bool = assumed(True, "A piece exactly on a size limit is legal")
    wooded_mountains: bool = assumed(True, "Forest and Jungle allow Mountains, as the sheet's summary says")
    desert_settlements: bool = assumed(False, "Desert allows any number of Settlements, not just the defender's one")
    special_compulsory: bool = assumed(False, "Special terrain may be a compulsory piece, by its going")
    lost_counts: bool = assumed(True, "A lost or removed Fort or Settlements was still the defender's one")
    choose_all_first: bool = published(True, "All compulsory pieces are chosen before any is placed; so are optional")
    defender_restarts: bool = assumed(True, "The defender has the first optional pick, whoever had the last compulsory")

    water_width: Annotated[Widths, Field(ge=1)] = published(6, "A deep-water flank is at most this wide, in BW")
    river_width: Annotated[Widths, Field(ge=0.2)] = assumed(2, "A scenario's river is this wide, in BW")
    stream_width: Annotated[Widths, Field(ge=0.2)] = assumed(1, "A scenario's stream is this wide, in BW")

    flank_sector: Annotated[Widths, Field(ge=1)] = published(10, "Each flank sector is this wide, in BW")
    faces_sector: Annotated[tuple[Sector, ...], Field(min_length=6, max_length=6)] = published(
        tuple(sector for sector in Sector for _ in range(2)), "The sector die's faces, from the placer's side"
    )
    odd_touches_edge: bool = published(True, "On an odd sector roll the piece must touch a table edge")
    shore_is_edge: bool = assumed(True, "The shore of a deep-water flank counts as a table edge")
    wholly_in_sector: bool = assumed(True, "All of a piece lies in its sector, not just its centre")
    spacing: Widths = published(2, "Pieces start at least this far apart, in BW")
    touch_deep_water: bool = published(True, "Pieces may touch deep water")
    touch_waterways: bool = assumed(False, "Pieces may touch a river or stream")
    room_rerolls: Annotated[int, Field(ge=0, le=2)] = assumed(
        0, "Re-rolls of the sector die before a piece with no room is lost"
    )

    shift_roll: Score = published(4, "The opponent may shift a piece on this or more")
    pivot_roll: Score = published(5, "The opponent may pivot a piece on this or more")
    remove_roll: Score = published(6, "The opponent may remove a piece on this or more")
    shift: Widths = published(6, "The longest shift, in BW")
    one_adjustment: bool = assumed(True, "The opponent shifts or pivots, but not both")
    moved_keeps_spacing: bool = assumed(False, "A shifted or pivoted piece must keep its spacing")
    moved_into_centre: bool = assumed(True, "A piece that is barred from the centre may be shifted or pivoted into it")

    edge_depth: Annotated[Widths, Field(gt=0)] = assumed(
        1, "Troops this near the edge of woods or a fort are on it, and see out, in BW"
    )
    hills_mask: bool = assumed(True, "A line right over a hill, between troops that are off it, is across its ridge")
    rear_zone: Widths = assumed(5, "Terrain this near a long edge doesn't narrow the open frontage, in BW")

    def quota(self, density: str) -> Quota:
        """The compulsory and optional picks at a density."""
        quota: Quota = getattr(self, Density(density).key)
        return quota


USUAL = HouseRules()


USUAL_BASE = 40
SMALLEST_TABLE, LARGEST_TABLE = (20, 12), 200  # BW


class Format(Name):
    MAXIMUS = "maximus"
    MAGNA = "magna"
    PACTO = "pacto"


@checked
class Scale:
    """A format, a base width in millimetres and, if it isn't the format's usual one, a table size in centimetres.

    >>> Scale("pacto", base_width=60).show(12)
    '4 HBW'
    """

    format: Format = Format.MAXIMUS
    _: KW_ONLY
    base_width: Annotated[float, Field(ge=10, le=200)] = USUAL_BASE
    table: Extent | None = None

    @property
    def bw(self) -> float:
        """Centimetres in each BW of the rules, which Pacto halves."""
        return self.base_width / (20 if self.format is Format.PACTO else 10)

    @property
    def sign(self) -> str:
        """What follows a number of base widths."""
        return " HBW" if self.format is Format.PACTO else " BW"

    def show(self, length: float, unlike: float | None = None) -> str:
        """Centimetres as base widths, with as many decimals as it takes to tell them from the limit `unlike`."""
        limit = None if unlike is None else unlike / self.bw
        return Unit.CM.show(length / self.bw, limit).replace(Unit.CM.sign, self.sign)

    def __str__(self) -> str:
        return f"{self.format.capitalize()}, {self.base_width:g} mm bases"


def bare_table(scale: Scale, rules: HouseRules) -> Table:
    usual, bw = getattr(rules, f"{scale.format}_table"), scale.bw
    width, depth = scale.table or (side * scale.base_width / USUAL_BASE for side in usual)
    across, deep = SMALLEST_TABLE
    if width < across * bw or depth < deep * bw or max(width, depth) > LARGEST_TABLE * bw:
        raise impossible(
            "The table",
            f"{width:g} × {depth:g} cm is {scale.show(width)} by {scale.show(depth)}. Use a table from "
            f"{across} × {deep} to {LARGEST_TABLE} × {LARGEST_TABLE}{scale.sign}, or other bases.",
        )
    return Table(width, depth, Unit.CM)


def scale_of(scale: Scale | str) -> Scale:
    """A scale, or the usual one for a format's name."""
    return scale if isinstance(scale, Scale) else Scale(Format(scale))


AnyScale = Annotated[Scale, BeforeValidator(lambda scale: scale if isinstance(scale, dict) else scale_of(scale))]
