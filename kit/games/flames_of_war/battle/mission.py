"""What makes one battle differ from another, as data that the engine reads."""

from kit.play.checked import Title, checked
from kit.play.names import Name
from kit.table.table import Side


class Stage(Name):
    """The steps that a set-up may have."""

    RAID = "who attacks"
    POINTS = "points"
    FORCES = "forces"
    HAZARDS = "hazards"
    EDGE = "escape edge"
    SITE = "the site"
    FACING = "the facing"
    OBJECTIVES = "objectives"
    DEPLOYMENT = "deployment"
    TIME = "time of day"


class TimeOfDay(Name):
    DAYLIGHT = "daylight"
    DAWN = "dawn"
    DUSK = "dusk"
    DARKNESS = "darkness"


@checked
class Mission:
    name: Title
    stages: tuple[Stage, ...]  # of the set-up, in order
    in_reserve: Side | None = None  # whose platoons come on as Scattered Reserves
    never_breaks: Side | None = None  # who takes no Company Morale Checks
    ends_without: tuple[Side, ...] = tuple(Side)  # it is over once one of these has left the table
    independents_fight_on: bool = True  # or else they don't keep the battle going by themselves
    blow_by_blow: bool = True  # an assault waits for the players after each blow


CHART_THE_UNKNOWN = Mission(
    "Chart the Unknown",
    (Stage.RAID, Stage.POINTS, Stage.FORCES, Stage.HAZARDS, Stage.EDGE, Stage.DEPLOYMENT, Stage.TIME),
    in_reserve=Side.DEFENDER,
    never_breaks=Side.DEFENDER,
    ends_without=(Side.ATTACKER,),
    independents_fight_on=False,
    blow_by_blow=False,
)
DESERT_FORT = Mission("The Desert Fort", (Stage.SITE, Stage.FACING, Stage.OBJECTIVES, Stage.DEPLOYMENT))
