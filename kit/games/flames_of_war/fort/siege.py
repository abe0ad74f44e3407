"""A game round the Desert Fort."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator
from shapely import Geometry

from kit.draw.scene import Scene
from kit.games.flames_of_war.casualties import Casualty, Pin
from kit.games.flames_of_war.forces import Force, Team, names_in
from kit.games.flames_of_war.fort import deploying, drawing, placing
from kit.games.flames_of_war.fort.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.fort.objectives import PlaceObjective, RemoveObjective
from kit.games.flames_of_war.fort.siting import deployment_areas, opponents_areas
from kit.games.flames_of_war.fort.state import Stage, State
from kit.games.flames_of_war.fort.turns import EndStep, EndTurn, StartTurn
from kit.games.flames_of_war.fortress import FORT
from kit.games.flames_of_war.mission import readied
from kit.games.flames_of_war.shelter import DigIn
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.walls import firing, garrison, storming, views
from kit.games.flames_of_war.walls.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.walls.moving import Move
from kit.games.flames_of_war.walls.plan import Level, plan_of
from kit.games.flames_of_war.walls.scaling import ScaleWall
from kit.games.flames_of_war.walls.specialists import Rate
from kit.games.flames_of_war.walls.state import Speciality
from kit.games.flames_of_war.wargame import Wargame
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.names import choose, listed, require_unique
from kit.play.objections import Illegal, impossible
from kit.table.markers import DEPLOYMENT_AREA
from kit.table.table import Table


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
        require_unique(names := names_in(self.forces), "platoons or teams")
        table = replace(self.table, pieces=tuple(readied(self.table, each, self.rules) for each in self.table))
        rated = {
            (choose(who, names, "platoon or team"), what) for who, given in self.specialists.items() for what in given
        }
        state = State(table=table, forces=self.forces, rules=self.rules, specialists=tuple(sorted(rated)))
        Siege.audit(state)
        return replace(
            state, attackers_areas=opponents_areas(table), stage=Stage.OBJECTIVES if state.fort else Stage.SITE
        )


class Siege(Wargame[State]):
    """Placing the fort on a table and fighting over it.

    `forces` are the attacker, then the fort's owner.
    `specialists` names the platoons or teams that are "mountaineers", "pioneers" or a "bunker buster".
    """

    kind = "flames_of_war.fort"
    state_type = State
    actions = (
        *(deploying.Muster, Rate, placing.AttackFrom, placing.MarkOut, placing.ClearSite, placing.PlaceFort),
        *(PlaceObjective, RemoveObjective, deploying.Deploy),
        *(StartTurn, Move, ScaleWall, DigIn, Shoot, ShootDoor, BreakDoor, Casualty, Pin, EndStep, EndTurn),
        *(storming.Assault, storming.Strike, storming.Counterattack, storming.BreakOff),
    )

    def __init__(
        self,
        table: Table,
        forces: tuple[Force, Force],
        *,
        rules: HouseRules | None = None,
        specialists: Mapping[str, str | Sequence[str]] | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(Briefing(table, forces, rules or USUAL, specialists or {}).start(), seed)  # type: ignore[arg-type]

    def suggestion(self) -> Action[State]:
        """The next action of the set-up: the best site, no objectives, and the troops as they formed up."""
        state = self.state
        if state.at(Stage.SITE):
            return placing.ClearSite() if state.site else placing.MarkOut()
        return placing.PlaceFort() if state.at(Stage.FACING) else EndStep()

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

    def stop_chance(self, platoon: str, target: str) -> Fraction:
        """The chance that defensive fire stops an assault that may be launched now."""
        if objections := self.objections(assault := storming.Assault(platoon, target)):
            raise Illegal(*objections)
        return storming.stop_chance(self.state, assault.resolved(self.state))

    def scene(self) -> Scene:
        """The table as it stands, to draw."""
        state = self.state
        return drawing.siege_scene(state).plus(drawing.choice_marks(state.plot, None) if state.at(Stage.SITE) else ())

    @classmethod
    def audit(cls, state: State) -> None:
        forts = [piece for piece in state.table if piece.kind == FORT]
        if forts[1:]:
            raise impossible("The fort", f"{listed(each.name for each in forts)} are all forts. Take off all but one.")
        super().audit(state)
        if not state.at(Stage.SITE, Stage.FACING):
            plan_of(state.plan.piece)
        for name in state.attackers_areas:
            choose(name, deployment_areas(state.table), DEPLOYMENT_AREA)
