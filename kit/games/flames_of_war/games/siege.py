"""A game round the Desert Fort."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator
from shapely import Geometry

from kit.draw.scene import Scene
from kit.games.flames_of_war.battle.mission import DESERT_FORT, Stage
from kit.games.flames_of_war.battle.sight import may_bombard
from kit.games.flames_of_war.battle.state import IN_PLAY, State, holding_news
from kit.games.flames_of_war.combat.gunnery import dead_ground, field_of_fire
from kit.games.flames_of_war.drawing.scenes import battle_scene, choice_marks
from kit.games.flames_of_war.forces.teams import Force, Team, names_in, told_apart
from kit.games.flames_of_war.games.wargame import BATTLE_ACTIONS, Wargame
from kit.games.flames_of_war.movement import garrison
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.ratings import Speciality
from kit.games.flames_of_war.scenarios.forces import remustered
from kit.games.flames_of_war.scenarios.fort_placing import AttackFrom, ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.scenarios.fort_sites import siting_in
from kit.games.flames_of_war.scenarios.objectives import PlaceObjective, RemoveObjective
from kit.games.flames_of_war.terrain.features import made_ready
from kit.games.flames_of_war.terrain.fort import FORT, Level, plan_of
from kit.games.flames_of_war.turn.morale import scattered
from kit.games.flames_of_war.turn.steps import EndStep
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import choose, counted, listed
from kit.play.objections import impossible
from kit.table.table import Side, Table

BEFORE_DEPLOYMENT = (Stage.SITE, Stage.FACING, Stage.OBJECTIVES)


@checked
class Muster(Action[State]):
    """Give a side a different force, in which a platoon that is only renamed keeps its ratings."""

    side: Side
    force: Force

    def _forces(self, state: State) -> tuple[Force, Force]:
        return (self.force, state.forces[1]) if self.side is Side.ATTACKER else (state.forces[0], self.force)

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Choosing forces", *BEFORE_DEPLOYMENT)
        told_apart(self._forces(state))
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return remustered(state, self._forces(state))

    def describe(self, before: State, after: State) -> str:
        return f"{self.force.name} musters {counted(len(self.force.platoons), 'platoon')} as the {self.side}."


@checked
class Concede(Action[State]):
    """A side gives up the siege, and its troops leave the table."""

    side: Side

    def objections(self, state: State) -> tuple[()]:
        state.require("Conceding", *IN_PLAY)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return scattered(changed(state, melee=None), self.side)

    def describe(self, before: State, after: State) -> str:
        return f"{before.force(self.side).name} concedes.{holding_news(before, after)}"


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
        names = names_in(told_apart(self.forces))
        table = replace(self.table, pieces=tuple(made_ready(self.table, each, self.rules) for each in self.table))
        rated = {
            (choose(who, names, "platoon or team"), what) for who, given in self.specialists.items() for what in given
        }
        state = State(
            table=table,
            rules=self.rules,
            mission=DESERT_FORT,
            forces=self.forces,
            stage=Stage.SITE,
            specialists=tuple(sorted(rated)),
        )
        Siege.audit(state)
        return state.after_stage(Stage.FACING) if state.fort else state


class Siege(Wargame):
    """Placing the fort on a table and fighting over it.

    `forces` are the attacker, then the fort's owner.
    `specialists` names the platoons or teams that are "mountaineers", "pioneers" or a "bunker buster".
    """

    kind = "flames_of_war.fort"
    actions = (
        Muster,
        AttackFrom,
        MarkOut,
        ClearSite,
        PlaceFort,
        PlaceObjective,
        RemoveObjective,
        Concede,
        *BATTLE_ACTIONS,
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
            return ClearSite() if state.site else MarkOut()
        return PlaceFort() if state.at(Stage.FACING) else EndStep()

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

    def scene(self) -> Scene:
        """The table as it stands, to draw."""
        state = self.state
        return battle_scene(state).plus(choice_marks(siting_in(state), None) if state.at(Stage.SITE) else ())

    @classmethod
    def audit(cls, state: State) -> None:
        forts = [piece for piece in state.table if piece.kind == FORT]
        if forts[1:]:
            raise impossible("The fort", f"{listed(each.name for each in forts)} are all forts. Take off all but one.")
        super().audit(state)
        if not state.at(Stage.SITE, Stage.FACING):
            plan_of(state.plan.piece)
