"""Everything about a siege at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from pydantic import with_config

from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.fort.house_rules import HouseRules
from kit.games.flames_of_war.fort.siting import Plot, Site
from kit.games.flames_of_war.mission import Mission
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import STRICTURES
from kit.play.names import Name


class Stage(Name):
    """The steps of the set-up, in the printed order."""

    SITE = "the site"
    FACING = "the facing"
    OBJECTIVES = "objectives"
    DEPLOYMENT = "deployment"


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class State(Mission):
    rules: HouseRules
    stage: Stage = Stage.SITE
    attackers_areas: tuple[str, ...] = ()
    site: Site | None = None

    def force(self, side: Side) -> Force:
        """The attacker is the first, and the fort's owner the second."""
        return self.forces[side == Side.DEFENDER]

    @cached_property
    def plot(self) -> Plot:
        return Plot(self.table, self.rules, tuple(self.table[name] for name in self.attackers_areas))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """Also, the last team of a side ends the siege."""
        state = super().with_stands(stands)
        over = state.phase in IN_PLAY and not all(map(state.on_table, Side))
        return replace(state, phase=Phase.OVER) if over else state
