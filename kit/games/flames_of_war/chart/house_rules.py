"""The values that Chart the Unknown needs and its sheet doesn't print. Distances are inches."""

from typing import Annotated

from pydantic import Field

from kit.games.flames_of_war.core_rules import CoreRules, Inches, Score
from kit.play.house_rules import assumed, published
from kit.play.names import Name


class Quarter(Name):
    NORTH_WEST = "north-west quarter"
    NORTH_EAST = "north-east quarter"
    SOUTH_EAST = "south-east quarter"
    SOUTH_WEST = "south-west quarter"
    ANY = "any quarter"


class Entry(Name):
    """Where a reserve comes on. The long edges are named by the side of the origin that they lie on."""

    NORTH_WEST = "north-west corner"
    NORTH_EAST = "north-east corner"
    SOUTH_EAST = "south-east corner"
    SOUTH_WEST = "south-west corner"
    FAR_EDGE = "far long edge"
    NEAR_EDGE = "near long edge"


Six = Field(min_length=6, max_length=6)


class HouseRules(CoreRules):
    """The mission's values and the core rules', of which you give the ones that differ.

    >>> HouseRules(adjacent=0.25)
    HouseRules(adjacent=0.25)
    """

    chart_in_turn: bool = assumed(True, "Teams at a hazard try one by one, and those not needed keep their turn")
    chart_when_bogged: bool = assumed(False, "A bogged vehicle may try to chart")
    enter_uncharted: bool = assumed(False, "Teams may drive into an uncharted hazard, which then scores nothing")
    fort_garrison: bool = assumed(False, "The defender may start one platoon inside a fort on the table")
    faces_deployment: Annotated[tuple[Quarter, ...], Six] = assumed(
        (*Quarter, Quarter.ANY),
        "Random Deployment's faces; which of 1 to 4 is which quarter is the assumed part",
    )
    reserve_roll: Score = published(5, "Score on a reserve die to bring a platoon")
    sure_reserves: bool = published(False, "Three or more reserve dice always bring a platoon (third edition)")
    faces_entry: Annotated[tuple[Entry, ...], Six] = assumed(tuple(Entry), "Scattered Reserves' faces, 1 to 6")
    corner_reach: Annotated[Inches, Field(ge=4)] = assumed(16, "A reserve enters within this of its corner")
    entry_depth: Annotated[Inches, Field(ge=2)] = assumed(
        4, "Reserves form up this near the edge, as part of their move"
    )
