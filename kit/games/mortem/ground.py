"""What the ground at one spot does to the troops on it."""

from dataclasses import dataclass

import shapely

from kit.games.mortem.pieces import is_hill, kinds_of
from kit.games.mortem.scale import Scale, scale_of
from kit.games.mortem.terrain import Cover, Going, Terrain, worst
from kit.play.checked import Point, checked
from kit.play.names import Name, listed
from kit.play.objections import impossible
from kit.table.table import Piece, Table


class Troop(Name):
    INFANTRY = "infantry"
    SKIRMISHERS = "skirmishers"  # on foot: the sheet's infantry SuGs
    CAVALRY = "cavalry"
    CAMELS = "camels"
    CHARIOTS = "chariots"
    ELEPHANTS = "elephants"

    @property
    def on_foot(self) -> bool:
        return self in (Troop.INFANTRY, Troop.SKIRMISHERS)


@checked
class Spot:
    """Troops at a point of a table."""

    table: Table
    at: Point
    troop: Troop

    def __post_init__(self) -> None:
        table = self.table
        if not shapely.intersects_xy(table.shape, *self.at):
            size = f"{table.width:g} × {table.depth:g} {table.unit}"
            raise impossible("On the table", f"({self.at[0]:g}, {self.at[1]:g}) is off the {size} table. Move it in.")

    def is_in(self, piece: Piece) -> bool:
        return bool(shapely.intersects_xy(piece.shape, *self.at))


@dataclass(frozen=True)
class Footing:
    """The effects at a spot, whose `speed_loss` is on top of the going, in BW, or in HBW for Pacto."""

    troop: Troop
    pieces: tuple[str, ...]
    going: Going
    speed_loss: float
    cover: bool
    on_slope: bool
    kill_a_base: bool
    may_shoot: bool
    barricades: bool
    scale: Scale

    @property
    def effects(self) -> list[str]:
        """The going, and then whatever else applies, in a few words each."""
        slower = f", and {self.speed_loss:g}{self.scale.sign} slower still" * bool(self.speed_loss)
        effects = {
            "may not enter" if self.going is Going.IMPASSABLE else f"{self.going} going{slower}": True,
            "in cover": self.cover,
            "on a slope, for an uphill claim": self.on_slope,
            "Kill-a-Base if any base moves": self.kill_a_base,
            "may not shoot": not self.may_shoot,
            "behind barricades": self.barricades,
        }
        return [words for words, applies in effects.items() if applies]

    def __repr__(self) -> str:
        where = listed(self.pieces) or "the open"
        return f"{self.troop.capitalize()} in {where}: {'; '.join(self.effects)}."


def footing(table: Table, point: Point, troop: str = "infantry", *, scale: Scale | str = "maximus") -> Footing:
    """The going, speed effect, cover and slope for some troops at a point.

    >>> footing(Table(180, 120, "cm", [Piece("Erg", "sand dunes", shapely.box(0, 0, 30, 30))]), (9, 9), "camels")
    Camels in Erg: rough going.
    """
    spot = Spot(table, point, Troop(troop))
    pieces = [piece for piece in table if spot.is_in(piece)]
    if bare := [piece.name for piece in pieces if kinds_of(piece) == (Terrain.TERRAINED_HILLS,)]:
        mend = "Give it one, such as parts=[kit.Part('brush', shape)]."
        raise impossible("Terrained Hills", f"{bare[0]} has no slope, so its going is unknown. {mend}")
    rows = [kind.row for piece in pieces for kind in kinds_of(piece)]
    camels, skirmishers = spot.troop is Troop.CAMELS, spot.troop is Troop.SKIRMISHERS
    return Footing(
        spot.troop,
        tuple(piece.name for piece in pieces),
        worst([row.camels if camels and row.camels else row.going for row in rows]),
        speed_loss=max((row.speed_loss for row in rows), default=0),
        cover=any(row.cover is Cover.ALL or (skirmishers and row.cover is Cover.SKIRMISHERS) for row in rows),
        on_slope=any(map(is_hill, pieces)),
        kill_a_base=any(row.kill_a_base for row in rows),
        may_shoot=skirmishers or not any(row.only_skirmishers_shoot for row in rows),
        barricades=any(row.barricades for row in rows),
        scale=scale_of(scale),
    )
