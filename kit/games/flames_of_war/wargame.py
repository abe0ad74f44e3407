"""What a raid and a siege have in common, as games."""

from dataclasses import replace
from typing import TYPE_CHECKING

from kit.draw.scene import Pictured
from kit.games.flames_of_war.bare_table import bare_battle
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.gunnery import FireOdds
from kit.games.flames_of_war.mission import M
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.seeing import SightLine
from kit.games.flames_of_war.shelter import Shelter
from kit.games.flames_of_war.shooting import Shoot
from kit.games.flames_of_war.status import conditions
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.garrison import post_in_words
from kit.games.flames_of_war.walls.going import Door
from kit.games.flames_of_war.walls.plan import plan_of
from kit.play.actions import Action
from kit.play.game import Game
from kit.play.names import Name
from kit.play.objections import Illegal, impossible

if TYPE_CHECKING:
    import pandas as pd


class Source(Name):
    """Where fire comes from."""

    OUTSIDE = "outside"
    INSIDE = "inside"
    BOMBARDMENT = "bombardment"
    AIRCRAFT = "aircraft"


class Wargame(Game[M], Pictured):
    def suggestion(self) -> Action[M]:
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

    def sees(self, team: str, target: str) -> SightLine:
        """Whether one team sees another, and whether that one is Concealed or in Bulletproof Cover."""
        return views.sight_line(self.state, self.state.lone_team(team), self.state.lone_team(target))

    def cover(self, team: str, *, against: str = "outside") -> Shelter:
        """A team's shelter from fire from "outside" or "inside" a fort, a "bombardment" or "aircraft"."""
        return views.cover(self.state, self.state.lone_team(team), Source(against) is Source.INSIDE)

    def gone_to_ground(self, team: str) -> bool:
        """Whether a team is Gone to Ground, which it never is in a wall or tower."""
        return views.gone_to_ground(self.state, self.state.lone_team(team))

    def fire_odds(self, who: str, target: str) -> FireOdds:
        """The exact odds of hits, teams destroyed and pinning, if one team or platoon fired on another now."""
        state = replace(self.state, phase=Phase.SHOOTING, side=self.state.teams(who)[0].side)
        shoot = Shoot(who, target).resolved(state)
        if objections := list(shoot.objections(state)):
            raise Illegal(*objections)
        return shoot.odds(state)

    @classmethod
    def audit(cls, state: M) -> None:
        bare_battle(state.table, dict(state.findings))
        if state.fort:
            plan_of(state.fort)
        if [(s.name, s.platoon) for s in state.stands] != [(s.name, c.name) for c in state.commands for s in c.stands]:
            raise impossible("Saves", "Its teams are not those of its platoons.")
        for name in (*state.aloft, *state.stirred):
            state.stand(name)
        for name in (state.melee.to_act, state.melee.against) if state.melee else ():
            state.command(name)
