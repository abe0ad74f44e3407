"""Concealment, Bulletproof Cover and Gone to Ground."""

from typing import NamedTuple

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand


class Shelter(NamedTuple):
    concealed: bool
    bulletproof: bool


def shelter(state: State, stand: Stand) -> Shelter:
    """What a team gets from its foxhole, the night, and the ground under its centre, wherever the enemy is."""
    concealed, bulletproof = state.ground.shelter(stand.at, stand.team.arm, stationary=not stand.moved)
    return Shelter(concealed or stand.dug_in or state.night, bulletproof or stand.dug_in)


def lying_low(state: State, stand: Stand) -> bool:
    """Whether a team spent all of its latest turn in the walls and towers without shooting."""
    return state.post(stand).section is not None and not (stand.progress.fired or stand.name in state.stirred)


def cover(state: State, stand: Stand, from_inside: bool) -> Shelter:
    """A team's shelter from fire that comes from inside the fort, or from outside, as bombardments and aircraft do."""
    if state.fort is None:
        return shelter(state, stand)
    concealed, bulletproof = shelter(state, stand)
    walled = state.post(stand).section is not None and not from_inside
    hidden = lying_low(state, stand) and state.rules.lying_low_inside
    return Shelter(concealed or walled or hidden, bulletproof or walled)


def gone_to_ground(state: State, stand: Stand) -> bool:
    """Whether a team kept still and silent in its latest turn. In a wall or tower that never hides it."""
    return not (stand.moved or stand.progress.fired or stand.name in state.stirred or state.post(stand).section)
