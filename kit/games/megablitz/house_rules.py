"""The values that Megablitz needs and its sheet doesn't print. Distances are centre to centre."""

from typing import Annotated, NamedTuple

from pydantic import Field

from kit.games.megablitz.ratings import Order, Season, Side
from kit.play.checked import NotASwitch
from kit.play.house_rules import Rules, assumed, published
from kit.table.table import Edge
from kit.table.units import Measured, Unit

GroundScale = Annotated[float, NotASwitch, Field(ge=0.5, le=20), Measured("cm")]
Kilometres = Annotated[float, NotASwitch, Field(ge=0.1, le=100), Measured("km")]
Count = Annotated[int, NotASwitch, Field(ge=0, le=24)]
Some = Annotated[Count, Field(ge=1)]
Score = Annotated[Count, Field(ge=1, le=7)]
Error = Annotated[int, NotASwitch, Field(ge=-1, le=1)]
Modifier = Annotated[int, NotASwitch, Field(ge=-3, le=3)]

NEVER = 7


class Daylight(NamedTuple):
    spring: Some
    summer: Some
    autumn: Some
    winter: Some


class ToHit(NamedTuple):
    """The score needed by a stand under each order."""

    static: Score
    mobile: Score
    attack: Score
    retreat: Score = NEVER
    transit: Score = NEVER


def _row(order: str) -> str:
    return f"Score to hit a stand under {order}, by one under each order; 7 is no hit"


class HouseRules(Rules):
    """Every published or assumed value in Megablitz, made by giving the ones that differ.

    >>> HouseRules(ground_scale=2, season="winter")
    HouseRules(ground_scale=2.0, season='winter')
    """

    ground_scale: GroundScale = published(4, "Centimetres of table to the kilometre")
    umpire: bool = assumed(True, "An umpire runs the game; if not, each side enters its own results")
    season: Season = assumed(Season.SPRING, "The season of the battle")
    daylight: Daylight = published(Daylight(6, 7, 6, 5), "Turns in a day")
    turn_hours: Some = published(2, "Hours in a turn")
    dawn: Annotated[Count, Field(le=23)] = assumed(6, "The hour at which a day's first turn starts")
    blue_edge: Edge = assumed(Edge.WEST, "The table edge by which Blue's supplies come")
    red_edge: Edge = assumed(Edge.EAST, "The table edge by which Red's supplies come")

    hit_static: ToHit = published(ToHit(NEVER, NEVER, 5), _row("Static"))
    hit_mobile: ToHit = published(ToHit(6, 5, 5), _row("Mobile"))
    hit_attack: ToHit = published(ToHit(5, 6, 4), _row("Attack"))
    hit_retreat: ToHit = published(ToHit(5, 4, 4), _row("Retreat"))
    hit_transit: ToHit = published(ToHit(NEVER, 4, 4), _row("Transit"))
    rows_take_hits: bool = assumed(True, "Each row of the combat table is the side that takes the hits")
    halves_round_up: bool = assumed(True, "Halved SP are totalled and rounded up, not down")
    owner_takes_hits: bool = assumed(True, "A side shares hits among its stands; if not, each falls on the strongest")
    dice_are_told: bool = assumed(False, "A side is told how many dice are thrown at it, as it would throw them itself")
    contact: Kilometres = assumed(1, "Enemies halt this many km apart")
    fall_back: Kilometres = assumed(1, "A stand that falls back goes at least this many km")
    combat_range: Kilometres = assumed(1.5, "A stand within this many km of an enemy may join a combat")
    air_reach: Kilometres = assumed(3, "An air mission acts on stands within this many km of its marker")
    support_joins_nearest: bool = assumed(True, "Close support joins the nearest combat, not the first, and is logged")
    work_reach: Kilometres = assumed(1.5, "Engineers work on a site within this many km")
    longest_bridge: Kilometres = assumed(2, "Engineers bridge water up to this many km wide")
    bridge_width: Kilometres = assumed(0.4, "The bridge that they build is this many km wide")

    rally: bool = assumed(True, "A retreating stand whose supply bars Transit may go Static")
    supply_block: Kilometres = assumed(1, "No supply route passes within this many km of an enemy stand")
    handover: Kilometres = assumed(2, "Supplies go this many km further, to a stand afloat or off the rails")
    night_log: Count = assumed(1, "LOG that a formation uses each night")
    night_pol: Count = assumed(1, "POL that a motorised formation uses each night")
    pol_stops_all: bool = assumed(False, "Want of POL cuts off a whole formation, not only its motorised stands")
    street_log: Count = assumed(1, "LOG that a formation uses to fight under M or A in a built-up area")
    airlift_log: Count = assumed(1, "LOG that a transport aircraft brings to a logistic stand")
    recovery: Count = assumed(1, "SP that a medical or repair stand restores each night")
    recovery_needs_supply: bool = assumed(True, "No stand that is Isolated or worse tends or is tended")

    recce_range: Kilometres = assumed(3, "A recce stand may study, or counter, a stand within this many km")
    recce_attempts: Some = assumed(2, "Attempts that one stand may make in a turn")
    repeats_carry_over: bool = assumed(True, "Attempts on one target in unbroken turns count as repeated")
    recce_bluff: bool = assumed(True, "9.1 and 9.2 wait whenever enemies are near, to hide which stands are recce")
    regular_recce: Modifier = assumed(0, "The recce and counter-recce modifier for regular troops")
    cautious_recce: bool = assumed(True, "Aggressiveness may be 0, besides the printed +1 to +3")
    scout_pays_for_8: bool = assumed(True, "On 8 or more the recce stand loses the SP, not the counter-recce stand")
    sp_error: Annotated[tuple[Error, ...], Field(min_length=6, max_length=6)] = assumed(
        (-1, -1, 0, 0, 1, 1), "The error in a report of SP ±1, for each face of a die"
    )
    stale_after: Some = assumed(2, "Turns after which a report is stale")

    def to_hit(self, order: Order, target: Order) -> int:
        """The score that a stand under `order` needs against one under `target`."""
        row, column = (target, order) if self.rows_take_hits else (order, target)
        return int(getattr(getattr(self, f"hit_{row}"), column))

    def kilometre(self, unit: Unit) -> float:
        """A kilometre of ground, in a table's unit."""
        return self.ground_scale * Unit.CM.mm / unit.mm

    def edge(self, side: Side) -> Edge:
        """The table edge by which a side's supplies come."""
        return self.blue_edge if side is Side.BLUE else self.red_edge


USUAL = HouseRules()
