"""A game round the Desert Fort."""

from collections.abc import Mapping, Sequence

from shapely import Geometry

from kit.games.flames_of_war.battle.sight import may_bombard
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.combat.gunnery import dead_ground, field_of_fire
from kit.games.flames_of_war.forces.teams import Force, Team, told_apart
from kit.games.flames_of_war.games.battle import SET_UP_ACTIONS, TURN_ACTIONS, Battle
from kit.games.flames_of_war.movement import garrison
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.scenarios.files import mission
from kit.games.flames_of_war.scenarios.forces import remustered, require_unlisted
from kit.games.flames_of_war.terrain.fort import Level
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted
from kit.play.objections import impossible
from kit.table.table import Side, Table


@checked
class Muster(Action[State]):
    """Give a side a different force, in which a platoon that is only renamed keeps its ratings."""

    side: Side
    force: Force

    def _forces(self, state: State) -> tuple[Force, Force]:
        return (self.force, state.forces[1]) if self.side is Side.ATTACKER else (state.forces[0], self.force)

    def objections(self, state: State) -> tuple[()]:
        require_unlisted(state)
        told_apart(self._forces(state))
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return remustered(state, self._forces(state))

    def describe(self, before: State, after: State) -> str:
        return f"{self.force.name} musters {counted(len(self.force.platoons), 'platoon')} as the {self.side}."


class Siege(Battle):
    """Placing the fort on a table and fighting over it.

    `forces` are the attacker, then the fort's owner.
    `specialists` names the platoons or teams that are "mountaineers", "pioneers" or a "bunker buster".
    """

    kind = "flames_of_war.fort"
    actions = (Muster, *SET_UP_ACTIONS, *TURN_ACTIONS)

    def __init__(
        self,
        table: Table,
        forces: tuple[Force, Force],
        *,
        rules: HouseRules | None = None,
        specialists: Mapping[str, str | Sequence[str]] | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(mission("desert-fort"), table, forces, rules=rules, specialists=specialists, seed=seed)

    def may_bombard(self, team: str) -> bool:
        """Whether the fort lets a team fire a bombardment from where it is."""
        return may_bombard(self.state, self.state.lone_team(team))

    def room(self, section: str, level: str, team: Team) -> int:
        """How many more teams of a sort one level of a wall or tower will take."""
        if not isinstance(team, Team):
            raise impossible("Room", f'{team!r:.40} is not a sort of team. Try Team("Rifles", "infantry").')
        return garrison.room(self.state, team, self.state.plan.section(section), Level(level))

    def field_of_fire(self, who: str | None = None) -> Geometry:
        """The ground outside that a team or platoon can shoot at; by default, the whole garrison."""
        state = self.state
        return field_of_fire(state, garrison_of(state) if who is None else state.teams(who))

    def dead_ground(self) -> Geometry:
        """The ground within rifle range of the walls that none of the garrison can shoot at."""
        return dead_ground(self.state)
