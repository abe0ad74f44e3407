"""Results that the players enter by hand, from the real table."""

from dataclasses import replace

from kit.games.flames_of_war.battle.casualties import Harm, harmed, passengers_news
from kit.games.flames_of_war.battle.state import IN_PLAY, State
from kit.games.flames_of_war.movement.transports import wrecks_left
from kit.games.flames_of_war.rules.ratings import Arm
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import impossible


@checked
class Casualty(Action[State]):
    """Enter what has happened to a team of either side on the real table."""

    team: str
    harm: Harm = Harm.DESTROYED

    def resolved(self, state: State) -> "Casualty":
        state.require("A casualty", *IN_PLAY)
        teams = state.teams(self.team)
        if len(teams) > 1:
            raise impossible("Casualties", f"{self.team} is a platoon. Name one team, such as {teams[0].name!r}.")
        if self.harm is not Harm.DESTROYED and teams[0].team.arm is not Arm.VEHICLE:
            raise impossible("Casualties", f"Only a vehicle can be {self.harm}, and {teams[0].name} is none.")
        return replace(self, team=teams[0].name)

    def apply(self, state: State, dice: Dice) -> State:
        return wrecks_left(state.with_stands([harmed(state.stand(self.team), self.harm)]), dice)

    def describe(self, before: State, after: State) -> str:
        return f"{self.team} is {self.harm}.{passengers_news(before, after)}"


@checked
class Pin(Action[State]):
    """Enter that a platoon of either side is pinned down."""

    platoon: str

    def resolved(self, state: State) -> "Pin":
        state.require("Pinning", *IN_PLAY)
        return Pin(state.teams(self.platoon)[0].platoon)

    def apply(self, state: State, dice: Dice) -> State:
        return state.pinning(self.platoon)

    def describe(self, before: State, after: State) -> str:
        return f"{self.platoon} is pinned down."
