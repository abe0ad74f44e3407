"""A game of Chart the Unknown."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kit.games.flames_of_war.analysis.odds import Luck, luck_report
from kit.games.flames_of_war.analysis.route import Plan, plan_route
from kit.games.flames_of_war.battle.mission import CHART_THE_UNKNOWN, Stage
from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State
from kit.games.flames_of_war.bots.players import PLAYERS, Wits
from kit.games.flames_of_war.bots.set_up import next_action
from kit.games.flames_of_war.bots.tactics import turn_orders
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games.wargame import BATTLE_ACTIONS, Wargame
from kit.games.flames_of_war.rules.hazards import HAZARDS
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.scenarios import scoring
from kit.games.flames_of_war.scenarios.charting import Chart, Enter, Escape
from kit.games.flames_of_war.scenarios.deployment import ChooseEdge, Garrison, RandomDeployment
from kit.games.flames_of_war.scenarios.forces import DeclarePoints, Muster, RollOff, require_distinct
from kit.games.flames_of_war.scenarios.hazards import (
    MISSION_HAZARDS,
    Define,
    PlaceHazard,
    PlaceTerrain,
    Remove,
    Shift,
    check_hazard,
)
from kit.games.flames_of_war.terrain.features import made_ready
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.steps import ChooseTime, EndTurn
from kit.play.actions import Action
from kit.play.checked import checked, whole_number
from kit.play.names import choose, require_unique
from kit.play.objections import Illegal, impossible
from kit.table.table import Table

if TYPE_CHECKING:
    import pandas as pd


@checked
class Briefing:
    """What a raid starts from, checked before anything is built on it."""

    table: Table
    forces: tuple[Force, Force]
    rules: HouseRules
    hazards: tuple[str, ...] | None

    def start(self) -> State:
        require_distinct(self.forces)
        table = replace(self.table, pieces=tuple(made_ready(self.table, each, self.rules) for each in self.table))
        present = [piece.name for piece in table if piece.kind in HAZARDS]
        hazards = tuple(choose(name, present, "hazard") for name in self.hazards or ())
        require_unique(hazards, "hazards")
        if len(hazards) > MISSION_HAZARDS:
            raise impossible("Placing hazards", f"The mission has six hazards, and {len(hazards)} are named.")
        if self.hazards is None:
            legal_first = sorted(present, key=lambda name: bool(check_hazard(table, table[name], rules=self.rules)))
            hazards = tuple(name for name in present if name in legal_first[:MISSION_HAZARDS])
        return State(
            table=table,
            rules=self.rules,
            mission=CHART_THE_UNKNOWN,
            forces=self.forces,
            stage=Stage.RAID,
            hazards=hazards,
        )


class Raid(Wargame):
    """The mission, from set-up to score, between two forces on a table.

    The table's first six legal hazards are the mission's, unless `hazards` names others; the rest are spares.
    """

    kind = "flames_of_war.chart"
    actions = (
        *(Muster, RollOff, DeclarePoints, PlaceHazard, PlaceTerrain, Shift, Remove, Define),
        *(ChooseEdge, RandomDeployment, Garrison, ChooseTime, CallUp, Chart, Enter, Escape),
        *BATTLE_ACTIONS,
    )

    def __init__(
        self,
        table: Table,
        forces: tuple[Force, Force],
        *,
        rules: HouseRules | None = None,
        hazards: Sequence[str] | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(Briefing(table, forces, rules or USUAL, hazards).start(), seed)  # type: ignore[arg-type]

    def suggestion(self) -> Action[State]:
        """What to do next: in the set-up, a choice at random from the seed; then what the automatic player would do."""
        if self.state.phase is Phase.SET_UP:
            return next_action(self.state, random.Random(f"{self.seed}/{self.position}"))
        orders = self.orders()
        return next((action for action in orders if not self.objections(action)), EndTurn())

    def orders(self, wits: str = "clever") -> Iterator[Action[Any]]:
        """The actions that an automatic player would try for the rest of this turn; play or skip each in turn."""
        self.state.require("Automatic play", *IN_PLAY)
        return turn_orders(lambda: self.state, PLAYERS[self.state.side, Wits(wits)])

    def play_turn(self, wits: str = "clever") -> None:
        """Let an automatic player, "clever" or "naive", finish the present side's turn."""
        side = self.state.side
        for action in self.orders(wits):
            with suppress(Illegal):
                self.do(action)
        if self.state.side is side and not self.state.over:
            raise Illegal(*self.objections(EndTurn()))

    def plan(self, wanted: int = 4, *, confidence: float = 0.9) -> Plan:
        """The quickest way from here to bring home `wanted` hazards with some confidence, or as surely as can be."""
        return plan_route(self.state, whole_number(wanted, "hazards wanted", 0, scoring.BEST), confidence)

    @property
    def luck(self) -> "pd.DataFrame":
        """Each side's tests passed, against the number expected and the range of nine games in ten."""
        import pandas as pd

        lines = luck_report(self.steps[: self.position], self.state)
        frame = pd.DataFrame(lines, columns=list(Luck._fields)).assign(verdict=[line.verdict for line in lines])
        return frame.set_index(["side", "rolls"])

    def charted(self, *, if_escaped: bool = False) -> int:
        """The count that scores, from 0 to 6; `if_escaped`, as if every raider on the table got away now."""
        return scoring.charted(self.state, if_escaped)

    def score(self, *, if_escaped: bool = False) -> scoring.Score:
        """The result and the victory points for the count that `charted` gives."""
        return scoring.score(self.charted(if_escaped=if_escaped))

    @property
    def hazards(self) -> "pd.DataFrame":
        """A row for each of the mission's hazards: what was found, by whom, and whether they got away."""
        import pandas as pd

        return pd.DataFrame(scoring.credits(self.state), columns=list(scoring.Credit._fields)).set_index("hazard")

    @classmethod
    def audit(cls, state: State) -> None:
        super().audit(state)
        hazards = {piece.name: piece.kind for piece in state.table if piece.kind in HAZARDS}
        named = [*state.hazards, *dict(state.findings), *(survey.hazard for survey in state.surveys)]
        if strays := set(named) - set(hazards):
            raise impossible("Saves", f"The hazard {min(strays)!r} is not on the table.")
