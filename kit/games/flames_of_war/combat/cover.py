"""Concealment, Bulletproof Cover, Gone to Ground and foxholes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import shapely

from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.rules.ratings import Arm, Topic
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection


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


def digging_objections(state: State, stand: Stand) -> Iterator[Objection]:
    base = state.base(stand)
    if stand.team.arm in (Arm.VEHICLE, Arm.CAVALRY):
        yield Objection("Digging in", f"Only infantry and guns dig in (assumed), and {stand.name} is neither.", base)
    elif reason := stand.hindrance or ("has moved" if stand.moved else "is dug in already" if stand.dug_in else ""):
        yield Objection("Digging in", f"{stand.name} {reason}, so it can't dig in.", base)
    for zone in state.ground.under(shapely.points(stand.at)):
        if not zone.effect.foxholes:
            yield Objection("Digging in", f"{stand.name} can't dig a foxhole in {zone.name}{zone.note}.", base)


@checked
class DigIn(Action[State]):
    """Instead of moving, a team, or each team of a platoon that can, tries to dig a foxhole."""

    who: str

    def _diggers(self, state: State) -> list[Stand]:
        teams = state.own_teams(self.who)
        return [stand for stand in teams if not any(digging_objections(state, stand))] or teams

    def objections(self, state: State) -> Iterator[Objection]:
        state.require("Digging in", Phase.MOVEMENT)
        for stand in self._diggers(state):
            yield from digging_objections(state, stand)

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_stands(
            replace(
                stand.spending("dug"), dug_in=state.skill_test(stand, "dig in", Topic.DIGGING, dice) or stand.dug_in
            )
            for stand in self._diggers(state)
        )

    def describe(self, before: State, after: State) -> str:
        dug = [stand.name for stand in self._diggers(before) if after.stand(stand.name).dug_in]
        who = before.spelling(self.who)
        return f"{who} digs. Now in foxholes: {listed(dug)}." if dug else f"{who} fails to dig in."
