"""Everything about a raid at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, with_config

from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.chart.house_rules import HouseRules
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.hazards import EFFECTS, Finding
from kit.games.flames_of_war.mission import Mission
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import STRICTURES
from kit.play.names import Name
from kit.table.table import Edge


class Stage(Name):
    """The steps of the set-up, in the printed order."""

    RAID = "who attacks"
    POINTS = "points"
    FORCES = "forces"
    HAZARDS = "hazards"
    EDGE = "escape edge"
    DEPLOYMENT = "deployment"
    TIME = "time of day"


class TimeOfDay(Name):
    DAYLIGHT = "daylight"
    DAWN = "dawn"
    DUSK = "dusk"
    DARKNESS = "darkness"


@with_config(STRICTURES)
@dataclass(frozen=True)
class Survey:
    """A platoon's charting of a hazard, which scores if one of its teams escapes."""

    hazard: str
    platoon: str


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class State(Mission):
    rules: HouseRules
    stage: Stage = Stage.RAID
    attacker: Literal[0, 1] = 0  # which of the forces, once the Raid rule has decided
    points: Annotated[int, Field(ge=0)] = 0
    hazards: tuple[str, ...] = ()  # the six that can be charted
    escape_edge: Edge | None = None
    time_of_day: TimeOfDay = TimeOfDay.DAYLIGHT
    arrivals: Annotated[int, Field(ge=0)] = 0  # platoons still to come on in this turn
    surveys: tuple[Survey, ...] = ()

    @property
    def uncharted(self) -> list[str]:
        known = dict(self.findings)
        return [name for name in self.hazards if name not in known]

    def finding(self, hazard: str) -> Finding | None:
        """What a hazard has turned out to be."""
        return dict(self.findings).get(hazard)

    def worth(self, hazard: str) -> int:
        finding = self.finding(hazard)
        return EFFECTS[finding].worth if finding else 0

    def force(self, side: Side) -> Force:
        return self.forces[self.attacker if side == Side.ATTACKER else 1 - self.attacker]

    def way_out(self, side: Side) -> Edge | None:
        return self.escape_edge if side is Side.ATTACKER else None

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """Also, the last raider off the table ends the battle."""
        state = super().with_stands(stands := list(stands))
        if all(stand.on_table for stand in stands) or state.phase not in IN_PLAY:
            return state
        raiders = (stand for stand in state.on_table(Side.ATTACKER) if not state.platoon_of(stand).independent)
        return state if any(raiders) else state.in_phase(Phase.OVER)
