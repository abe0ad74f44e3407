"""Platoon and company morale, and the recoveries of the Starting step."""

from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.forces import Platoon
from kit.games.flames_of_war.ratings import Motivation, Side
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import changed
from kit.play.dice import Dice


def _below_half(battle: Battle, lost: list[bool]) -> bool:
    destroyed, remaining = lost.count(True), lost.count(False)
    return destroyed > remaining or (battle.rules.morale_at_half and destroyed == remaining > 0)


def _losses(battle: Battle, platoon: str) -> list[bool]:
    """For each team, whether it is destroyed. One that escaped still counts as there."""
    return [stand.fate is Fate.DESTROYED for stand in battle.members(platoon, None)]


def platoon_morale(battle: B, dice: Dice) -> B:
    """Test each platoon that lost a team in this step and is below half; one that fails is removed."""
    shaken = [command for command in battle.commands if command.shaken]
    for command in shaken:
        left = battle.members(command.name)
        due = left and not command.platoon.independent and _below_half(battle, _losses(battle, command.name))
        if due and not battle.motivation_test(command.platoon, command.name, "Platoon Morale Check", dice):
            battle = battle.with_stands(changed(stand, fate=Fate.DESTROYED) for stand in left)
    return battle.with_commands(changed(command, shaken=False) for command in shaken) if shaken else battle


def company_leader(battle: Battle, side: Side) -> Platoon | None:
    """If a company is below half and must test, the best-motivated platoon that it has on the table."""
    platoons = [each.platoon for each in battle.commands if each.side is side and not each.platoon.independent]
    if not _below_half(battle, [all(_losses(battle, platoon.name)) for platoon in platoons]):
        return None
    present = [platoon for platoon in platoons if battle.members(platoon.name)]
    return max(present, key=lambda platoon: list(Motivation).index(platoon.motivation), default=None)


def pinned_platoons(battle: Battle) -> list[Platoon]:
    mine = (command for command in battle.commands if command.side is battle.side)
    return [command.platoon for command in mine if command.pinned and battle.members(command.name)]


def stuck_teams(battle: Battle) -> list[Stand]:
    return [stand for stand in battle.on_table(battle.side) if stand.bogged or stand.bailed_out]


def recover(battle: B, dice: Dice) -> B:
    """Rally the side's pinned platoons, remount its bailed-out crews and free its bogged vehicles."""
    for platoon in pinned_platoons(battle):
        if battle.motivation_test(platoon, platoon.name, "rally", dice):
            battle = battle.with_commands([changed(battle.command(platoon.name), pinned=False)])
    for stand in stuck_teams(battle):
        if stand.bailed_out and battle.motivation_test(battle.platoon_of(stand), stand.name, "remount", dice):
            stand = changed(stand, bailed_out=False)
        if stand.bogged and not stand.bailed_out and battle.skill_test(stand, "free itself", dice):
            stand = changed(stand, bogged=False)
        battle = battle.with_stands([stand])
    return battle


def recoveries_due(battle: Battle) -> list[str]:
    due = [f"rallying {platoon.name}" for platoon in pinned_platoons(battle)]
    return due + [f"freeing {stand.name}" for stand in stuck_teams(battle)]


def recovery_news(before: Battle, after: Battle) -> list[str]:
    pinned, stuck = pinned_platoons(before), stuck_teams(before)
    news = [f"{each.name} {'stays pinned down' if after.command(each.name).pinned else 'rallies'}." for each in pinned]
    return news + [f"{stand.name} {after.stand(stand.name).hindrance or 'is free'}." for stand in stuck]


def rout_news(before: Battle, after: Battle) -> str:
    gone = [each.name for each in before.commands if before.members(each.name) and not after.members(each.name)]
    return "".join(f" {name} fails its morale and is removed." for name in gone)


def scattered(battle: B) -> B:
    """The battle once the side whose turn it is has failed its Company Morale Check."""
    return battle.with_stands(changed(stand, fate=Fate.SCATTERED) for stand in battle.on_table(battle.side))
