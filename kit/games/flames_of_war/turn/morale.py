"""Platoon and company morale, and the recoveries of the Starting step."""

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.movement.transports import wrecks_left
from kit.games.flames_of_war.rules.ratings import Motivation, Topic
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.table.table import Side


def below_half(state: State, destroyed: int, remaining: int) -> bool:
    return destroyed > remaining or (state.rules.morale_at_half and destroyed == remaining > 0)


def _losses(state: State, platoon: str) -> tuple[int, int]:
    """Its teams destroyed and remaining. One that escaped still counts as there, and one sent back not at all."""
    fates = state.fates(platoon)
    destroyed = fates.count(Fate.DESTROYED)
    return destroyed, len(fates) - destroyed - fates.count(Fate.SENT_BACK)


def checks_due(state: State) -> list[Platoon]:
    """The platoons that lost a team in this step, and are below half."""
    shaken = (each.platoon for each in state.commands if each.shaken and state.survivors(each.name))
    return [each for each in shaken if not each.independent and below_half(state, *_losses(state, each.name))]


def platoon_morale(state: State, dice: Dice) -> State:
    """Take the Platoon Morale Checks that are due. A platoon that fails is removed."""
    shaken = [command for command in state.commands if command.shaken]
    for platoon in checks_due(state) if shaken else ():
        if not state.motivation_test(platoon, platoon.name, "Platoon Morale Check", dice):
            state = state.with_stands(changed(stand, fate=Fate.DESTROYED) for stand in state.survivors(platoon.name))
    if not shaken:
        return state
    return wrecks_left(state.with_commands(changed(command, shaken=False) for command in shaken), dice)


def company_leader(state: State) -> Platoon | None:
    """If the company whose turn it is must test, the best-motivated platoon that it has on the table."""
    if not state.mission.orders(side := state.side).company_morale:
        return None
    platoons = [each.platoon for each in state.commands if each.side is side and not each.platoon.independent]
    lost = [
        not remaining for destroyed, remaining in (_losses(state, p.name) for p in platoons) if destroyed or remaining
    ]
    if not below_half(state, lost.count(True), lost.count(False)):
        return None
    present = [platoon for platoon in platoons if state.survivors(platoon.name)]
    return max(present, key=lambda platoon: list(Motivation).index(platoon.motivation), default=None)


def pinned_platoons(state: State) -> list[Platoon]:
    mine = (command for command in state.commands if command.side is state.side)
    return [command.platoon for command in mine if command.pinned and state.survivors(command.name)]


def stuck_teams(state: State) -> list[Stand]:
    return [stand for stand in state.on_table(state.side) if stand.bogged or stand.bailed_out]


def recover(state: State, dice: Dice) -> State:
    """Rally the side's pinned platoons, remount its bailed-out crews and free its bogged vehicles."""
    for platoon in pinned_platoons(state):
        if state.motivation_test(platoon, platoon.name, "rally", dice):
            state = state.with_commands([changed(state.command(platoon.name), pinned=False)])
    for stand in stuck_teams(state):
        if stand.bailed_out and state.motivation_test(state.platoon_of(stand), stand.name, "remount", dice):
            stand = changed(stand, bailed_out=False)
        if stand.bogged and not stand.bailed_out and state.skill_test(stand, "free itself", Topic.GOING, dice):
            stand = changed(stand, bogged=False)
        state = state.with_stands([stand])
    return state


def recoveries_due(state: State) -> list[str]:
    due = [f"rallying {platoon.name}" for platoon in pinned_platoons(state)]
    return due + [f"freeing {stand.name}" for stand in stuck_teams(state)]


def recovery_news(before: State, after: State) -> list[str]:
    pinned, stuck = pinned_platoons(before), stuck_teams(before)
    news = [f"{each.name} {'stays pinned down' if after.command(each.name).pinned else 'rallies'}." for each in pinned]
    return news + [f"{stand.name} {after.stand(stand.name).hindrance or 'is free'}." for stand in stuck]


def rout_news(before: State, after: State) -> str:
    gone = [each.name for each in before.commands if before.survivors(each.name) and not after.survivors(each.name)]
    return "".join(f" {name} fails its morale and is removed." for name in gone)


def scattered(state: State, side: Side) -> State:
    """The battle once a side has failed its Company Morale Check. What it had yet to bring on never comes."""
    left = (stand for stand in state.stands if stand.in_the_battle or stand.fate is Fate.WAITING)
    state = state.with_stands(changed(stand, fate=Fate.SCATTERED) for stand in left if stand.side is side)
    return state.with_commands(changed(c, in_ambush=False) for c in state.commands if c.side is side and c.in_ambush)
