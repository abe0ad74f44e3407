"""What every mission shares: two forces, and a set-up in stages."""

from dataclasses import dataclass, replace
from typing import Self, TypeVar

from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.core_rules import CoreRules
from kit.games.flames_of_war.features import furnished
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.ground import KINDS
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Command
from kit.games.flames_of_war.walls.state import Walled
from kit.play.names import Name, choose, listed
from kit.play.objections import impossible
from kit.table.markers import MARKERS
from kit.table.table import Piece, Table

M = TypeVar("M", bound="Mission")


@dataclass(frozen=True, kw_only=True)
class Mission(Walled):
    forces: tuple[Force, Force]
    stage: Name  # of the set-up; each mission has its own

    @property
    def moment(self) -> str:
        return f"Set-up, {self.stage}" if self.phase is Phase.SET_UP else super().moment

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    def force(self, side: Side) -> Force:
        raise NotImplementedError

    def mustering(self) -> Self:
        """The state with both forces in play, every team still off the table."""
        commands = tuple(Command(platoon, side) for side in Side for platoon in self.force(side).platoons)
        return replace(self, commands=commands, stands=tuple(stand for each in commands for stand in each.stands))

    def at(self, *stages: Name) -> bool:
        return self.phase is Phase.SET_UP and self.stage in stages

    def require_stage(self, deed: str, *stages: Name) -> None:
        if not self.at(*stages):
            when = listed((f"'{stage}'" for stage in stages), "or")
            raise impossible("Out of turn", f"{deed} happens in the set-up, at {when}. The game is at: {self.moment}.")


def readied(table: Table, piece: Piece, rules: CoreRules) -> Piece:
    """A piece with its kind spelt as the rules spell it, and any banks, gaps or buildings that it lacks."""
    return furnished(
        replace(piece, kind=choose(piece.kind, [*KINDS, *sorted(MARKERS)], "kind of terrain")), table.unit, rules
    )
