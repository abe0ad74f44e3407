"""The values that the Day Cycle needs and its sheet doesn't print, or no longer shows."""

from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from kit.games.memoir.pieces import Figures, Unit
from kit.play.checked import Title
from kit.play.house_rules import Rules, Standing, assumed, published
from kit.play.names import Name, counted, require_unique
from kit.play.objections import impossible

MOST_STEPS = 24
MOST_TURNS = 20
FURTHEST = 12

Count = Annotated[int, Field(ge=0, le=8)]


class Symbol(Name):
    INFANTRY = "infantry"
    ARMOUR = "armour"
    GRENADE = "grenade"
    STAR = "star"
    FLAG = "flag"


class TimeOfDay(NamedTuple):
    """A step of the chart. The Random Cycle rolls to leave it, unless it is `timed`: then it lasts its turns."""

    name: Title
    visibility: int
    turns: int = 1
    timed: bool = False

    def __str__(self) -> str:
        lasts = f" for {counted(self.turns, 'turn')}" if self.timed or self.turns > 1 else ""
        return f"{self.name} {self.visibility}{lasts}"


# From the bottom of the chart up.
CHART = (
    TimeOfDay("Night", 1, turns=2, timed=True),
    TimeOfDay("Dawn", 2),
    TimeOfDay("Morning", 3),
    TimeOfDay("Mid-morning", 4),
    TimeOfDay("Midday", 5),
    TimeOfDay("Afternoon", 6, turns=2, timed=True),
    TimeOfDay("Late Afternoon", 5),
    TimeOfDay("Sunset", 4),
    TimeOfDay("Twilight", 3),
    TimeOfDay("Evening", 2),
)


def _playable(chart: tuple[TimeOfDay, ...]) -> tuple[TimeOfDay, ...]:
    if not 1 <= len(chart) <= MOST_STEPS:
        raise impossible("The chart", f"The chart has {len(chart)} steps; give it from 1 to {MOST_STEPS}.")
    require_unique((time.name for time in chart), "times of day")
    for name, visibility, turns, _ in chart:
        if not 1 <= visibility <= FURTHEST:
            mend = f"give it from 1, which is close assault only, to {FURTHEST}"
            raise impossible("The chart", f"{name} has a visibility of {visibility}; {mend}.")
        if not 1 <= turns <= MOST_TURNS:
            raise impossible("The chart", f"{name} lasts {turns} turns; give it from 1 to {MOST_TURNS}.")
    return chart


class Blockers(NamedTuple):
    units: bool = True
    woods: bool = True
    hedgerow: bool = True
    town: bool = True
    hill: bool = True
    bunker: bool = True
    planes: bool = False
    mountain: bool = True
    fortress: bool = True
    ruins: bool = True
    oasis: bool = True
    dam: bool = True


class Strengths(NamedTuple):
    infantry: Figures = 4
    armour: Figures = 3
    artillery: Figures = 2
    vehicle: Figures = 3


class SpecialStrengths(NamedTuple):
    elite_armour: Count = 4
    resistance: Count = 3
    ski_troops: Count = 3
    snipers: Count = 1


class Reductions(NamedTuple):
    """The dice that an attack loses for what its target is in."""

    woods: Count = 1
    hedgerow: Count = 1
    bunker: Count = 1
    fortress: Count = 1
    ruins: Count = 1
    town: Count = 1
    oasis: Count = 1
    hill: Count = 1
    mountain: Count = 2
    sandbags: Count = 1
    trenches: Count = 1
    roadblock: Count = 1


class Hits(NamedTuple):
    infantry: Symbol = Symbol.INFANTRY
    armour: Symbol = Symbol.ARMOUR
    artillery: Symbol = Symbol.GRENADE
    vehicle: Symbol = Symbol.ARMOUR


ByRange = Annotated[tuple[Count, ...], Field(min_length=1, max_length=FURTHEST)]
Visibility = Annotated[int, Field(ge=2, le=FURTHEST)]
TileNames = Annotated[str, Field(max_length=2000)]


class HouseRules(Rules):
    """Every published or assumed value in the Day Cycle and the game under it. Give the ones that differ.

    >>> HouseRules(full_daylight=5)
    HouseRules(full_daylight=5)
    """

    chart: Annotated[tuple[TimeOfDay, ...], AfterValidator(_playable)] = assumed(
        CHART, "The chart, from the bottom up; only five names, Night's 1, Afternoon's 6 and the lengths are printed"
    )
    full_daylight: Visibility = assumed(6, "The visibility at which Air Power and Barrage play as printed")
    rolls_a_turn: Annotated[int, Field(ge=1, le=2)] = assumed(1, "The Random Cycle's rolls, once both have played")
    stars_stop: bool = assumed(True, "Stars never carry the token past Afternoon or Night")
    steps_on: bool = assumed(True, "After Afternoon or Night the token moves one step, without a roll")
    night_dice: Annotated[Count, Field(ge=1)] = published(4, "Dice a turn under the official night rules")
    night_ends: Visibility = published(6, "The brightest visibility under the official night rules")
    faces: Annotated[tuple[Symbol, ...], Field(min_length=6, max_length=6)] = published(
        (Symbol.INFANTRY, *Symbol), "The battle die's faces, 1 to 6"
    )
    dice_infantry: ByRange = published((3, 2, 1, 0, 0, 0), "Infantry's battle dice at each range")
    dice_armour: ByRange = published((3, 3, 3, 0, 0, 0), "Armour's battle dice at each range")
    dice_artillery: ByRange = published((3, 3, 2, 2, 1, 1), "Artillery's battle dice at each range")
    dice_vehicle: ByRange = assumed((0, 0, 0, 0, 0, 0), "A vehicle's battle dice at each range")
    infantry_loses: Reductions = published(Reductions(), "Dice that infantry loses for its target's terrain")
    armour_loses: Reductions = published(
        Reductions(woods=2, hedgerow=2, bunker=2, fortress=2, ruins=2, town=2), "The same for armour, and for vehicles"
    )
    armour_in_town: Count = published(2, "Dice that armour loses for firing from a town")
    must_close_assault: bool = published(True, "A unit next to an enemy cannot fire further off")
    hit_by: Hits = assumed(Hits(), "The symbol that hits each arm, as a grenade does")
    figures: Strengths = published(Strengths(), "A unit's figures, unless its scenario says")
    special_figures: SpecialStrengths = published(SpecialStrengths(), "A special unit's figures; 0 is as its arm")
    blocks_sight: Blockers = published(Blockers(), "What blocks a line of sight")
    also_block: TileNames = assumed("", "Other tiles that block sight, by their names in the file, with commas between")
    never_block: TileNames = assumed("", "Tiles that never block sight, by their names in the file")
    edges_pair_up: bool = published(True, "A line along hex edges is blocked only from both sides of one edge")
    board_edge_blocks: bool = assumed(False, "The half hexes at the sides of the board block sight")
    see_across_hills: bool = assumed(True, "Two hexes of one group of hills, or of mountains, see across it")
    artillery_needs_sight: bool = assumed(False, "Artillery needs a line of sight")
    air_check_downs: Symbol = assumed(Symbol.GRENADE, "The symbol that downs a plane in an Air Check")
    air_check_dice: Annotated[Count, Field(le=3)] = assumed(1, "Air Check dice for each adjacent enemy unit")
    air_check_planes: bool = assumed(False, "An adjacent enemy plane counts as such a unit")
    medal_for_downing: bool = assumed(True, "A plane downed by an Air Check gives a medal")
    medal_for_darkness: bool = assumed(False, "A plane forced off by darkness gives a medal")

    def rows(self) -> list[tuple[str, str, Standing, str]]:
        """Each setting's key, value in words, standing and meaning."""
        chart = ", ".join(map(str, self.chart))
        return [(row[0], chart, *row[2:]) if row[0] == "chart" else row for row in super().rows()]

    @property
    def chart_is_assumed(self) -> bool:
        """Whether the chart is still our guess at the sheet's; choosing its lengths doesn't make it the player's."""
        return [time[:2] for time in self.chart] == [time[:2] for time in CHART]

    def battle_dice(self, unit: Unit) -> tuple[int, ...]:
        """A unit's dice at each range from 1; none for a plane or an unknown unit."""
        return () if unit.flies or not unit.known else tuple(getattr(self, f"dice_{unit.arm}"))

    def figures_of(self, unit: Unit) -> int:
        """A unit's figures; one for a plane or an unknown arm, unless its scenario says."""
        special = getattr(self.special_figures, unit.special.replace(" ", "_"), 0)
        return int(unit.figures or special or getattr(self.figures, str(unit.arm), 1))


USUAL = HouseRules()
