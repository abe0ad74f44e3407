"""Hits, saves, and the news of what they did."""

from functools import cache

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.rules.ratings import Arm, Topic
from kit.play.dice import Dice, Die
from kit.play.frozen import changed
from kit.play.names import Name, listed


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


def armour_save(state: State, stand: Stand, margin: int, firepower: Die[bool], dice: Dice) -> Harm | None:
    """What a hit does to an armoured vehicle, whose armour is so much more than the hit's Anti-tank."""
    save = dice.roll("armour save", stand.name, _armour_die(margin))
    if save == "saved":
        return None
    telling = all(firepower.outcomes) or dice.roll("Firepower test", stand.name, firepower, Topic.FIREPOWER)
    if save == "pierced" and telling:
        return Harm.DESTROYED
    if not (save == "pierced" or telling):
        return None
    again = stand.bailed_out and state.rules.bailed_out_again
    abandoned = again and not state.motivation_test(state.platoon_of(stand), stand.name, "bailed out again", dice)
    return Harm.DESTROYED if abandoned else Harm.BAILED_OUT


@cache
def _armour_die(advantage: int) -> Die[str]:
    margins = (face + advantage for face in range(1, 7))
    return Die(tuple("saved" if by > 0 else "equalled" if by == 0 else "pierced" for by in margins), " (assumed)")


def mine_hit(state: State, stand: Stand, dice: Dice) -> Harm | None:
    if stand.team.armour is None:
        return None if soft_save(state, stand, dice) else Harm.DESTROYED
    rules = state.rules
    return armour_save(state, stand, stand.team.top_armour - rules.mine_anti_tank, rules.test("mine_firepower"), dice)


def toll(before: State, after: State) -> str:
    """The losses and pinnings between two states, as sentences."""
    pairs = [(was, after.stand(was.name)) for was in before.on_table()]
    outcomes = {
        "Destroyed": [now.name for _, now in pairs if now.fate is Fate.DESTROYED],
        "Bailed out": [now.name for was, now in pairs if now.on_table and now.bailed_out > was.bailed_out],
        "Pinned down": [each.name for each in before.commands if after.command(each.name).pinned > each.pinned],
    }
    return _sentences(outcomes) + passengers_news(before, after)


def passengers_news(before: State, after: State) -> str:
    riders = [after.stand(stand.name) for stand in before.stands if stand.fate is Fate.MOUNTED]
    return _sentences(
        {
            "Passengers lost": [each.name for each in riders if each.fate is Fate.DESTROYED],
            "Out of the wreck": [each.name for each in riders if each.on_table],
        }
    )


def _sentences(outcomes: dict[str, list[str]]) -> str:
    return "".join(f" {what}: {listed(names)}." for what, names in outcomes.items() if names)
