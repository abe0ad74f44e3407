"""Hits, saves, and the losses that players enter by hand."""

from dataclasses import replace
from functools import cache

from kit.games.flames_of_war.battle.state import IN_PLAY, State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.rules.ratings import Arm, Topic
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice, Die
from kit.play.frozen import changed
from kit.play.names import Name, listed
from kit.play.objections import impossible


class Harm(Name):
    DESTROYED = "destroyed"
    BAILED_OUT = "bailed out"
    BOGGED_DOWN = "bogged down"


def harmed(stand: Stand, harm: Harm | None) -> Stand:
    match harm:
        case Harm.DESTROYED:
            return changed(stand, fate=Fate.DESTROYED)
        case Harm.BAILED_OUT:
            return changed(stand, bailed_out=True)
        case Harm.BOGGED_DOWN:
            return changed(stand, bogged=True)
    return stand


def soft_save(state: State, stand: Stand, dice: Dice) -> bool:
    """Whether an unarmoured team survives a hit."""
    key = "save_infantry" if stand.team.arm in (Arm.INFANTRY, Arm.CAVALRY) else "save_soft"
    return dice.roll("save", stand.name, state.rules.test(key), Topic.SAVES)


def armour_save(stand: Stand, armour: int, anti_tank: int, firepower: Die[bool], dice: Dice) -> Harm | None:
    """What a hit does to an armoured vehicle."""
    save = dice.roll("armour save", stand.name, _armour_die(armour - anti_tank))
    if save == "saved":
        return None
    telling = all(firepower.outcomes) or dice.roll("Firepower test", stand.name, firepower, Topic.FIREPOWER)
    if save == "pierced":
        return Harm.DESTROYED if telling else Harm.BAILED_OUT
    return Harm.BAILED_OUT if telling else None


@cache
def _armour_die(advantage: int) -> Die[str]:
    margins = (face + advantage for face in range(1, 7))
    return Die(tuple("saved" if by > 0 else "equalled" if by == 0 else "pierced" for by in margins), " (assumed)")


def mine_hit(state: State, stand: Stand, dice: Dice) -> Harm | None:
    if stand.team.armour is None:
        return None if soft_save(state, stand, dice) else Harm.DESTROYED
    rules = state.rules
    return armour_save(stand, stand.team.top_armour, rules.mine_anti_tank, rules.test("mine_firepower"), dice)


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
        return state.with_stands([harmed(state.stand(self.team), self.harm)])

    def describe(self, before: State, after: State) -> str:
        return f"{self.team} is {self.harm}."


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


def toll(before: State, after: State) -> str:
    """The losses and pinnings between two states, as sentences."""
    pairs = [(was, after.stand(was.name)) for was in before.on_table()]
    outcomes = {
        "Destroyed": [now.name for _, now in pairs if now.fate is Fate.DESTROYED],
        "Bailed out": [now.name for was, now in pairs if now.on_table and now.bailed_out > was.bailed_out],
        "Pinned down": [each.name for each in before.commands if after.command(each.name).pinned > each.pinned],
    }
    return "".join(f" {what}: {listed(names)}." for what, names in outcomes.items() if names)
