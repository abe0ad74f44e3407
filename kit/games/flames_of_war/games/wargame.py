"""What a raid and a siege have in common, as games."""

from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from typing import TYPE_CHECKING

from kit.draw.scene import Pictured, Scene
from kit.games.flames_of_war.battle.sight import Shelter, cover, gone_to_ground, team_line
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike, stop_chance
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.fire_odds import FireOdds
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.drawing.scenes import battle_scene
from kit.games.flames_of_war.drawing.troops import conditions
from kit.games.flames_of_war.forces.teams import told_apart
from kit.games.flames_of_war.movement.areas import area_of
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.garrison import post_in_words
from kit.games.flames_of_war.movement.move import DigIn, Move, PutBack
from kit.games.flames_of_war.movement.transports import Dismount, Mount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.scenarios.forces import Rate
from kit.games.flames_of_war.terrain.fort import Door, plan_of
from kit.games.flames_of_war.terrain.ground import checked_findings
from kit.games.flames_of_war.terrain.sight import SightLine
from kit.games.flames_of_war.turn.steps import EndStep, EndTurn, StartTurn
from kit.play.actions import Action
from kit.play.game import Game
from kit.play.names import Name, choose
from kit.play.objections import Illegal, impossible
from kit.table.table import Side

if TYPE_CHECKING:
    import pandas as pd


class Source(Name):
    """Where fire comes from."""

    OUTSIDE = "outside"
    INSIDE = "inside"
    BOMBARDMENT = "bombardment"
    AIRCRAFT = "aircraft"


BATTLE_ACTIONS = (
    *(Rate, Deploy, StartTurn, Move, PutBack, Mount, Dismount, SendToRear, ScaleWall, DigIn, Shoot, Bombard),
    *(ShootDoor, BreakDoor, Assault, Strike, Counterattack, BreakOff, Casualty, Pin, EndStep, EndTurn),
)
"""What the players of any mission may do."""


class Wargame(Game[State], Pictured):
    state_type = State

    def suggestion(self) -> Action[State]:
        raise NotImplementedError

    def set_up(self) -> None:
        """Do the rest of the set-up as `suggestion` would, up to turn 1."""
        while self.state.phase is Phase.SET_UP:
            self.do(self.suggestion())

    @property
    def teams(self) -> "pd.DataFrame":
        """A row for each team: whose it is, where, at what post in a fort, and in what condition."""
        import pandas as pd

        state = self.state
        rows = [
            (
                *(each.name, each.platoon, each.side, each.fate),
                *(each.at if each.on_table else (None, None)),
                post_in_words(state, each) if each.on_table and state.fort else "",
                ", ".join(conditions(state, each)),
            )
            for each in state.stands
        ]
        columns = ["team", "platoon", "side", "fate", "x", "y", "post", "condition"]
        return pd.DataFrame(rows, columns=columns).set_index("team")

    @property
    def door(self) -> Door | None:
        """Whether the fort's door is "open", "shut" or "broken"; None with no fort."""
        return self.state.door if self.state.fort else None

    @property
    def holder(self) -> Side | None:
        """The side that occupies the fort, if either does."""
        return self.state.holder

    def put_back(self, platoon: str) -> PutBack:
        """The action that returns a platoon to where it began this Movement step, and leaves the others as they are."""
        first, when = self.position, attrgetter("turn", "side", "phase")
        while first and when(self.state_at(first - 1)) == when(self.state):
            first -= 1
        return PutBack.to(self.state_at(first), self.state, platoon)

    def sees(self, team: str, target: str) -> SightLine:
        """Whether one team sees another, and whether that one is Concealed or in Bulletproof Cover."""
        return team_line(self.state, self.state.lone_team(team), self.state.lone_team(target))

    def cover(self, team: str, *, against: str = "outside") -> Shelter:
        """A team's shelter from fire from "outside" or "inside" a fort, a "bombardment" or "aircraft"."""
        return cover(self.state, self.state.lone_team(team), Source(against) is Source.INSIDE)

    def gone_to_ground(self, team: str) -> bool:
        """Whether a team is Gone to Ground, which it never is in a wall or tower."""
        return gone_to_ground(self.state, self.state.lone_team(team))

    def fire_odds(self, who: str, target: str, *, bombard: bool = False) -> FireOdds:
        """The exact odds of hits, teams destroyed and pinning, if one team or platoon fired on another now.

        With `bombard`, or if it has no other weapons, they are those of its bombardment.
        """
        state = replace(self.state, phase=Phase.SHOOTING, side=self.state.teams(who)[0].side)
        teams = state.teams(who)
        only_bombards = any(each.team.weapons for each in teams) and not any(each.team.direct_weapons for each in teams)
        shoot = (Bombard if bombard or only_bombards else Shoot)(who, target).resolved(state)
        if objections := list(shoot.objections(state)):
            raise Illegal(*objections)
        return shoot.odds(state)

    def stop_chance(self, platoon: str, target: str) -> Fraction:
        """The chance that an assault that may be launched now is stopped before it strikes a blow."""
        if objections := self.objections(assault := Assault(platoon, target)):
            raise Illegal(*objections)
        return stop_chance(self.state, assault.resolved(self.state))

    def scene(self) -> Scene:
        """The table as it stands, to draw."""
        return battle_scene(self.state)

    @classmethod
    def audit(cls, state: State) -> None:
        checked_findings(state.table, dict(state.findings))
        told_apart(state.forces)
        choose(state.stage, state.mission.stages, "step of the set-up")
        if state.fort:
            plan_of(state.fort)
        if [(s.name, s.platoon) for s in state.stands] != [(s.name, c.name) for c in state.commands for s in c.stands]:
            raise impossible("Saves", "Its teams are not those of its platoons.")
        for name in (
            *state.aloft,
            *state.stirred,
            *(each.aboard for each in state.stands if each.fate is Fate.MOUNTED),
        ):
            state.stand(name)
        for name in (state.melee.to_act, state.melee.against) if state.melee else ():
            state.command(name)
        for command in state.commands:
            if command.area:
                area_of(state, command.area)
