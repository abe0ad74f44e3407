"""A game of Chart the Unknown."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kit.games.flames_of_war.analysis.route import Plan, plan_route
from kit.games.flames_of_war.battle.mission import Mission
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.games import keeper
from kit.games.flames_of_war.games.battle import SET_UP_ACTIONS, TURN_ACTIONS, Battle
from kit.games.flames_of_war.games.keeper import ATTACKERS, DEFENDERS, Keeper, NameHazards, Troops
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.scenarios import scoring
from kit.games.flames_of_war.scenarios.files import mission
from kit.games.flames_of_war.scenarios.forces import Muster
from kit.games.flames_of_war.scenarios.hazards import hazard_objections
from kit.games.flames_of_war.scenarios.scoring import Score
from kit.play.checked import instance, whole_number
from kit.play.objections import Objection
from kit.table.table import Piece, Table

if TYPE_CHECKING:
    import pandas as pd


def chart_the_unknown() -> Mission:
    return mission("chart-the-unknown")


def check_hazard(table: Table, piece: Piece, *, rules: HouseRules | None = None) -> list[Objection]:
    """The objections to placing a piece on a table as one of the mission's hazards.

    >>> import shapely
    >>> check_hazard(Table(72, 48), Piece("Bir Hakim", "oasis", shapely.box(30, 36, 36, 41.5)))
    [Objection(rule='Placing hazards', message='Bir Hakim is 6.5" from the north edge; hazards need 8".')]
    """
    table, piece = instance(table, Table, "the first argument"), instance(piece, Piece, "the second argument")
    return hazard_objections(table, piece, rules or USUAL, chart_the_unknown().markers[0])


def score(charted: int) -> Score:
    """The victory table's row for so many hazards charted by platoons that escaped.

    >>> score(4)
    Score(result='minor victory', attacker=4, defender=3)
    """
    count = whole_number(charted, "hazards charted")
    row = next(row for row in chart_the_unknown().results if count >= row.at_least)
    return Score(row.name, *row.points or (None, None))


class Raid(Battle):
    """The mission, from set-up to score, between two forces on a table.

    The table's first six legal hazards are the mission's, unless `hazards` names others; the rest are spares.
    """

    kind = "flames_of_war.chart"
    actions = (Muster, *SET_UP_ACTIONS, *TURN_ACTIONS)

    def __init__(
        self,
        table: Table,
        forces: tuple[Force, Force],
        *,
        rules: HouseRules | None = None,
        hazards: Sequence[str] | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(chart_the_unknown(), table, forces, rules=rules, hazards=hazards, seed=seed)

    def plan(self, wanted: int = 4, *, confidence: float = 0.9) -> Plan:
        """The quickest way from here to bring home `wanted` hazards with some confidence, or as surely as can be."""
        return plan_route(self.state, wanted, confidence)

    def charted(self, *, if_escaped: bool = False) -> int:
        """The count that scores, from 0 to 6; `if_escaped`, as if every raider on the table got away now."""
        return scoring.charted(self.state, if_escaped)

    @property
    def hazards(self) -> "pd.DataFrame":
        """A row for each of the mission's hazards: what was found, by whom, and whether they got away."""
        return self.markers.rename(columns={"by": "charted_by"}).rename_axis("hazard")


def scorekeeper(
    hazards: Raid | Sequence[str] | None = None,
    raiders: Troops = ATTACKERS,
    *,
    defenders: Troops = DEFENDERS,
    rules: HouseRules | None = None,
    seed: int = 1,
) -> Keeper:
    """A raid with no map, from the kinds of its six hazards and each side's platoons, or from a planned raid."""
    if isinstance(hazards, Battle):
        return keeper.scorekeeper(hazards, seed=seed)
    game = keeper.scorekeeper(chart_the_unknown(), raiders, defenders, rules=rules, seed=seed)
    if hazards is not None:
        game.do(NameHazards(hazards))  # type: ignore[arg-type]
    return Keeper(game.state, seed)
