"""The values that the Desert Fort needs, printed or not. Distances are inches."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from kit.games.flames_of_war import fortress
from kit.games.flames_of_war.core_rules import CoreRules, Inches
from kit.play.house_rules import assumed, printed


class Major(NamedTuple):
    """For each kind of terrain that might be, whether it is too big to move out of the fort's way."""

    hill: bool = True
    river: bool = True
    wadi: bool = True
    escarpment: bool = True
    oasis: bool = True
    uneven_ground: bool = True
    wreckage: bool = False
    village: bool = False


class HouseRules(CoreRules):
    """The fort's values and the core rules', of which you give the ones that differ.

    >>> HouseRules(fort_size=12)
    HouseRules(fort_size=12.0)
    """

    fort_size: Annotated[Inches, Field(le=100)] = printed(fortress.SIZE, "The side of the fort; give your model's")
    tower_size: Inches = assumed(fortress.TOWER, "The side of a tower")
    wall_thickness: Inches = assumed(fortress.WALL, "The thickness of a wall")
    door_width: Inches = assumed(fortress.DOOR, "The width of the door, and of the gap in a ruined wall")
    major_terrain: Major = assumed(
        Major(), "What moves for the fort only as a last resort; hills and rivers are printed"
    )
    edge_depth: Annotated[Inches, Field(ge=2)] = assumed(12, "The depth of a deployment area along a table edge")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        fortress.require_room(**measures(self))
        return self


def measures(rules: HouseRules) -> dict[str, Any]:
    """The fort's measures, as `fort_piece` takes them."""
    return {"size": rules.fort_size, "tower": rules.tower_size, "wall": rules.wall_thickness, "door": rules.door_width}


def is_major(rules: HouseRules, kind: str) -> bool:
    return kind == fortress.FORT or bool(rules.major_terrain._asdict().get(kind.replace(" ", "_")))


USUAL = HouseRules()
