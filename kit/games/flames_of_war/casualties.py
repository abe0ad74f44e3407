"""Hits, saves, and the losses that players enter by hand."""

from dataclasses import replace
from functools import cache

from kit.games.flames_of_war.battle import IN_PLAY, B, Battle
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import Action, changed
from kit.play.checked import checked
from kit.play.dice import Dice, Die
from kit.play.names import Name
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


def soft_save(battle: Battle, stand: Stand, dice: Dice) -> bool:
    """Whether an unarmoured team survives a hit."""
    key = "save_infantry" if stand.team.arm in (Arm.INFANTRY, Arm.CAVALRY) else "save_soft"
    return dice.roll("save", stand.name, battle.rules.test(key))


def armour_save(stand: Stand, armour: int, anti_tank: int, firepower: Die[bool], dice: Dice) -> Harm | None:
    """What a hit does to an armoured vehicle."""
    save = dice.roll("armour save", stand.name, _armour_die(armour - anti_tank))
    if save == "saved":
        return None
    telling = all(firepower.outcomes) or dice.roll("Firepower test", stand.name, firepower)
    if save == "pierced":
        return Harm.DESTROYED if telling else Harm.BAILED_OUT
    return Harm.BAILED_OUT if telling else None


@cache
def _armour_die(advantage: int) -> Die[str]:
    margins = (face + advantage for face in range(1, 7))
    return Die(tuple("saved" if by > 0 else "equalled" if by == 0 else "pierced" for by in margins), " (assumed)")


def mine_hit(battle: Battle, stand: Stand, dice: Dice) -> Harm | None:
    if stand.team.armour is None:
        return None if soft_save(battle, stand, dice) else Harm.DESTROYED
    rules = battle.rules
    return armour_save(stand, stand.team.top_armour, rules.mine_anti_tank, rules.test("mine_firepower"), dice)


@checked
class Casualty(Action[Battle]):
    """Enter what has happened to a team of either side on the real table."""

    team: str
    harm: Harm = Harm.DESTROYED

    def resolved(self, state: Battle) -> "Casualty":
        state.require("A casualty", *IN_PLAY)
        teams = state.teams(self.team)
        if len(teams) > 1:
            raise impossible("Casualties", f"{self.team} is a platoon. Name one team, such as {teams[0].name!r}.")
        if self.harm is not Harm.DESTROYED and teams[0].team.arm is not Arm.VEHICLE:
            raise impossible("Casualties", f"Only a vehicle can be {self.harm}, and {teams[0].name} is none.")
        return replace(self, team=teams[0].name)

    def apply(self, state: B, dice: Dice) -> B:
        return state.with_stands([harmed(state.stand(self.team), self.harm)])

    def describe(self, before: Battle, after: Battle) -> str:
        return f"{self.team} is {self.harm}."


@checked
class Pin(Action[Battle]):
    """Enter that a platoon of either side is pinned down."""

    platoon: str

    def resolved(self, state: Battle) -> "Pin":
        state.require("Pinning", *IN_PLAY)
        return Pin(state.teams(self.platoon)[0].platoon)

    def apply(self, state: B, dice: Dice) -> B:
        return state.pinning(self.platoon)

    def describe(self, before: Battle, after: Battle) -> str:
        return f"{self.platoon} is pinned down."
