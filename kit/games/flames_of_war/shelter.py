"""Concealment, Bulletproof Cover and foxholes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import shapely

from kit.games.flames_of_war.battle import B, Battle, Phase
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.troops import Stand
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection


class Shelter(NamedTuple):
    concealed: bool
    bulletproof: bool


def shelter(battle: Battle, stand: Stand) -> Shelter:
    """What a team gets from its foxhole, the night, and the ground under its centre, wherever the enemy is."""
    concealed, bulletproof = battle.ground.shelter(stand.at, stand.team.arm, stationary=not stand.moved)
    return Shelter(concealed or stand.dug_in or battle.night, bulletproof or stand.dug_in)


def digging_objections(battle: Battle, stand: Stand) -> Iterator[Objection]:
    base = battle.base(stand)
    if stand.team.arm in (Arm.VEHICLE, Arm.CAVALRY):
        yield Objection("Digging in", f"Only infantry and guns dig in (assumed), and {stand.name} is neither.", base)
    elif reason := stand.hindrance or ("has moved" if stand.moved else "is dug in already" if stand.dug_in else ""):
        yield Objection("Digging in", f"{stand.name} {reason}, so it can't dig in.", base)
    for zone in battle.ground.under(shapely.points(stand.at)):
        if not zone.lie.foxholes:
            yield Objection("Digging in", f"{stand.name} can't dig a foxhole in {zone.name}{zone.note}.", base)


@checked
class DigIn(Action[Battle]):
    """Instead of moving, a team, or each team of a platoon that can, tries to dig a foxhole."""

    who: str

    def _diggers(self, state: Battle) -> list[Stand]:
        teams = state.own_teams(self.who)
        return [stand for stand in teams if not any(digging_objections(state, stand))] or teams

    def objections(self, state: Battle) -> Iterator[Objection]:
        state.require("Digging in", Phase.MOVEMENT)
        for stand in self._diggers(state):
            yield from digging_objections(state, stand)

    def apply(self, state: B, dice: Dice) -> B:
        return state.with_stands(
            replace(stand.spending("dug"), dug_in=state.skill_test(stand, "dig in", dice) or stand.dug_in)
            for stand in self._diggers(state)
        )

    def describe(self, before: Battle, after: Battle) -> str:
        dug = [stand.name for stand in self._diggers(before) if after.stand(stand.name).dug_in]
        who = before.spelling(self.who)
        return f"{who} digs. Now in foxholes: {listed(dug)}." if dug else f"{who} fails to dig in."
