"""A game round the Desert Fort."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator
from shapely import Geometry

from kit.draw.scene import Pictured, Scene
from kit.games.flames_of_war.battle import Phase, bare_battle
from kit.games.flames_of_war.casualties import Casualty, Pin
from kit.games.flames_of_war.features import furnished
from kit.games.flames_of_war.forces import Force, Team
from kit.games.flames_of_war.fort import deploying, drawing, firing, garrison, placing, storming, views
from kit.games.flames_of_war.fort.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.fort.going import Door
from kit.games.flames_of_war.fort.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.fort.moving import Move, ScaleWall
from kit.games.flames_of_war.fort.objectives import PlaceObjective, RemoveObjective
from kit.games.flames_of_war.fort.plan import Level, plan_of
from kit.games.flames_of_war.fort.siting import deployment_areas, opponents_areas
from kit.games.flames_of_war.fort.state import Speciality, Stage, State
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.fortress import FORT, built
from kit.games.flames_of_war.ground import KINDS
from kit.games.flames_of_war.gunnery import FireOdds
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.seeing import SightLine
from kit.games.flames_of_war.shelter import DigIn, Shelter
from kit.games.flames_of_war.status import conditions
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.game import Game
from kit.play.names import Name, choose, listed, require_unique
from kit.play.objections import Illegal, impossible
from kit.table.markers import DEPLOYMENT_AREA, MARKERS
from kit.table.table import Piece, Table

if TYPE_CHECKING:
    import pandas as pd


class Source(Name):
    """Where fire comes from."""

    OUTSIDE = "outside"
    INSIDE = "inside"
    BOMBARDMENT = "bombardment"
    AIRCRAFT = "aircraft"


@checked
class Briefing:
    """What a siege starts from, checked before anything is built on it."""

    table: Table
    forces: tuple[Force, Force]
    rules: HouseRules
    specialists: dict[
        str,
        Annotated[tuple[Speciality, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)],
    ]

    def start(self) -> State:
        require_unique(names := deploying.names_in(self.forces), "platoons or teams")
        table = replace(self.table, pieces=tuple(map(self._readied, self.table)))
        rated = {
            (choose(who, names, "platoon or team"), what) for who, given in self.specialists.items() for what in given
        }
        state = State(table=table, forces=self.forces, rules=self.rules, specialists=tuple(sorted(rated)))
        Siege.audit(state)
        return replace(
            state, attackers_areas=opponents_areas(table), stage=Stage.OBJECTIVES if state.fort else Stage.SITE
        )

    def _readied(self, piece: Piece) -> Piece:
        piece = replace(piece, kind=choose(piece.kind, [*KINDS, *sorted(MARKERS)], "kind of terrain"))
        return built(furnished(piece, self.table.unit, self.rules), self.table.unit)


class Siege(Game[State], Pictured):
    """Placing the fort on a table and fighting over it. `forces` are the attacker, then the fort's owner.

    `specialists` names the platoons or teams that are "mountaineers", "pioneers" or a "bunker buster".
    """

    kind = "flames_of_war.fort"
    state_type = State
    actions = (
        *(deploying.Muster, deploying.Rate, placing.AttackFrom, placing.MarkOut, placing.ClearSite, placing.PlaceFort),
        *(PlaceObjective, RemoveObjective, deploying.Deploy),
        *(StartTurn, Move, ScaleWall, DigIn, firing.Shoot, ShootDoor, BreakDoor, Casualty, Pin, EndStep, EndTurn),
        *(storming.Assault, storming.Strike, storming.Counterattack, storming.BreakOff),
    )

    def __init__(
        self,
        table: Table,
        forces: tuple[Force, Force],
        *,
        specialists: Mapping[str, str | Sequence[str]] | None = None,
        rules: HouseRules | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(Briefing(table, forces, rules or USUAL, specialists or {}).start(), seed)  # type: ignore[arg-type]

    def suggestion(self) -> Action[State]:
        """The next action of the set-up: the best site, no objectives, and the troops as they formed up."""
        state = self.state
        if state.at(Stage.SITE):
            return placing.ClearSite() if state.site else placing.MarkOut()
        return placing.PlaceFort() if state.at(Stage.FACING) else EndStep()

    def set_up(self) -> None:
        """Do the rest of the set-up, up to turn 1."""
        while self.state.phase is Phase.SET_UP:
            self.do(self.suggestion())

    @property
    def door(self) -> Door:
        """Whether the door is "open", "shut" or "broken"."""
        return self.state.door

    @property
    def holder(self) -> Side | None:
        """The side that occupies the fort, if either does."""
        return self.state.holder

    def sees(self, viewer: str, target: str) -> SightLine:
        """Whether one team sees another, and whether that one is Concealed or in Bulletproof Cover."""
        return views.sight_line(self.state, self.state.lone_team(viewer), self.state.lone_team(target))

    def cover(self, team: str, against: str = "outside") -> Shelter:
        """A team's shelter from fire from "outside" or "inside" the fort, a "bombardment" or "aircraft"."""
        return views.cover(self.state, self.state.lone_team(team), Source(against) is Source.INSIDE)

    def gone_to_ground(self, team: str) -> bool:
        return views.gone_to_ground(self.state, self.state.lone_team(team))

    def may_bombard(self, team: str) -> bool:
        """Whether the fort lets a team fire a bombardment from where it is."""
        return views.may_bombard(self.state, self.state.lone_team(team))

    def room(self, section: str, level: str, team: Team) -> int:
        """How many more teams of a sort one level of a wall or tower will take."""
        if not isinstance(team, Team):
            raise impossible("Room", f'{team!r:.40} is not a sort of team. Try Team("Rifles", "infantry").')
        return garrison.room(self.state, team, self.state.plan.section(section), Level(level))

    def field_of_fire(self, who: str | None = None) -> Geometry:
        """The ground outside that a team or platoon can shoot at; by default, the whole garrison."""
        state = self.state
        return firing.field_of_fire(state, firing.garrison_of(state) if who is None else state.teams(who))

    def dead_ground(self) -> Geometry:
        """The ground within rifle range of the walls that none of the garrison can shoot at."""
        return firing.dead_ground(self.state)

    def fire_odds(self, who: str, target: str) -> FireOdds:
        """The exact odds of hits, teams destroyed and pinning, if one team or platoon fired on another now."""
        state = replace(self.state, phase=Phase.SHOOTING, side=self.state.teams(who)[0].side)
        shoot = firing.Shoot(who, target).resolved(state)
        if objections := list(shoot.objections(state)):
            raise Illegal(*objections)
        return shoot.odds(state)

    @property
    def teams(self) -> "pd.DataFrame":
        """A row for each team on the table: whose it is, its post, and its condition."""
        import pandas as pd

        state = self.state
        rows = [
            (each.name, each.side, drawing.post_in_words(state, each), ", ".join(conditions(state, each)))
            for each in state.on_table()
        ]
        return pd.DataFrame(rows, columns=["team", "side", "post", "condition"]).set_index("team")

    def scene(self) -> Scene:
        state = self.state
        return drawing.siege_scene(state).plus(drawing.choice_marks(state.plot, None) if state.at(Stage.SITE) else ())

    @classmethod
    def audit(cls, state: State) -> None:
        bare_battle(state.table, dict(state.findings))
        forts = [piece for piece in state.table if piece.kind == FORT]
        if forts[1:]:
            raise impossible("The fort", f"{listed(each.name for each in forts)} are all forts. Take off all but one.")
        if forts or not state.at(Stage.SITE, Stage.FACING):
            plan_of(state.plan.piece)
        for name in state.attackers_areas:
            choose(name, deployment_areas(state.table), DEPLOYMENT_AREA)
        if {(s.name, s.platoon) for s in state.stands} != {(s.name, c.name) for c in state.commands for s in c.stands}:
            raise impossible("Saves", "Its platoons don't have the teams that it lists.")
        for name in (*state.aloft, *state.stirred):
            state.stand(name)
        for name in (state.melee.to_act, state.melee.against) if state.melee else ():
            state.command(name)
