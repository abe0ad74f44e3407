"""One simple round of assault. All of it is assumed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from typing import cast

import shapely

from kit.games.flames_of_war import movement, routes
from kit.games.flames_of_war.gunnery import fire, volleys
from kit.games.flames_of_war.movement import Route
from kit.games.flames_of_war.ratings import Arm, Weapon
from kit.games.flames_of_war.shooting import toll
from kit.games.flames_of_war.troops import Fate, Progress, Stand
from kit.games.flames_of_war.walls import storming
from kit.games.flames_of_war.walls.state import W, Walled
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.objections import Objection, impossible
from kit.table import paths
from kit.table.geometry import carried, heading, middle
from kit.table.units import TOLERANCE

SWERVES = (0, 30, -30, 60, -60, 90, -90)


def _gap(battle: Walled, stand: Stand, others: Sequence[Stand]) -> float:
    return min((battle.gap(stand, other) for other in others), default=float("inf"))


def _unbarred(battle: Walled, stand: Stand, path: paths.Path) -> bool:
    return not any(zone.bars(stand.team) for _, zone in movement.passage(battle, stand, path).crossings)


def _charge_route(battle: Walled, stand: Stand, targets: Sequence[Stand]) -> Route | None:
    """The way into contact with the nearest enemy that a team can charge, if there is one."""
    if stand.hindrance or stand.progress.doubled:
        return None
    for target in sorted(targets, key=lambda each: dist(each.at, stand.at)):
        if (gap := _gap(battle, stand, [target])) <= battle.touch:
            return movement.along(stand, (stand.at,))
        if gap <= battle.rules.charge_range * battle.inch + TOLERANCE:
            route = routes.up_to(battle, stand, target.at)
            touching = _gap(battle, movement.arrived(stand, route), [target]) <= battle.touch
            if touching and _unbarred(battle, stand, route.path):
                return route
    return None


def _strike(battle: W, strikers: Sequence[Stand], platoon: str, dice: Dice) -> W:
    """Each team in contact takes a Skill test, and a hit destroys an infantry or gun team that it touches."""
    for striker in strikers:
        soft = (each for each in battle.members(platoon) if each.team.arm is not Arm.VEHICLE)
        victim = next((each for each in soft if _gap(battle, striker, [each]) <= battle.touch), None)
        if victim and not striker.bailed_out and battle.skill_test(striker, "hit in assault", dice):
            battle = battle.with_stands([replace(victim, fate=Fate.DESTROYED)])
    return battle


def _break_off(battle: W, stand: Stand, enemies: Sequence[Stand], dice: Dice) -> W:
    """A team makes a full move away from the enemy, and is destroyed if that doesn't get it clear of them."""
    clear = battle.rules.charge_range * battle.inch
    away, fresh = heading(middle(each.at for each in enemies), stand.at), replace(stand, progress=Progress())
    for swerve in () if stand.bogged or stand.bailed_out else SWERVES:
        route = routes.fleeing(battle, fresh, carried((1, 0), turn=away + swerve))
        if _unbarred(battle, stand, route.path) and _gap(battle, movement.arrived(stand, route), enemies) > clear:
            battle = movement.travel(battle, fresh, route, False, dice)
            break
    stand = battle.stand(stand.name)
    return battle if _gap(battle, stand, enemies) > clear else battle.with_stands([replace(stand, fate=Fate.DESTROYED)])


@checked
class Assault(Action[Walled]):
    """A platoon charges another: defensive fire, a Skill test each, and then a blow back or a break-off."""

    platoon: str
    target: str

    def resolved(self, state: Walled) -> "Assault":
        resolved = storming.Assault(self.platoon, self.target).resolved(state)
        return Assault(resolved.platoon, resolved.target)

    def _storming(self, state: Walled) -> storming.Assault | None:
        """The assault under the fort's rules, if any of those in it are inside."""
        teams = (stand for name in (self.platoon, self.target) for stand in state.members(name))
        return storming.Assault(self.platoon, self.target) if any(state.post(each).inside for each in teams) else None

    def _charge(self, state: W, dice: Dice) -> tuple[W, list[str]]:
        """The battle after the charge, with its bogging and mines, and the teams that got to the enemy."""
        names = []
        for stand in state.members(self.platoon):
            if route := _charge_route(state, stand, state.members(self.target)):
                state = movement.travel(state, stand, route, False, dice)
                there = state.stand(stand.name)
                if there.on_table and not there.hindrance:
                    state = state.with_stands([there.spending("assaulted")])
                    names.append(stand.name)
        return state, names

    def objections(self, state: Walled) -> Iterator[Objection]:
        if storm := self._storming(state):
            yield from storm.objections(state)
            return
        if not any(_charge_route(state, each, state.members(self.target)) for each in state.members(self.platoon)):
            mine, theirs = (
                shapely.union_all([state.base(s) for s in state.members(n)]) for n in (self.platoon, self.target)
            )
            line, limit = shapely.shortest_line(mine, theirs), state.rules.charge_range * state.inch
            within = f"within {state.show(limit)}{state.rules.note('charge_range')}"
            needs = f"a team {within} that is free to act and has a clear run"
            raise impossible(
                "Assault", f"{self.platoon} is {state.show(line.length, limit)} off; a charge needs {needs}.", line
            )
        if state.command(self.platoon).pinned:
            yield Objection("Assault", f"{self.platoon} is pinned down, so it can't charge (assumed).")

    def apply(self, state: W, dice: Dice) -> W:
        if storm := self._storming(state):
            return cast(W, storming.one_round(state, storm, dice))
        start, (state, chargers) = state, self._charge(state, dice)
        armed = (each for each in state.members(self.target) if each.team.armament is not Weapon.NONE)
        firers = [each for each in armed if not (each.bogged or each.bailed_out)]
        state, hits = fire(
            state, volleys(state, firers, [state.stand(name) for name in chargers], full_rate=True), dice
        )
        left = [state.stand(name) for name in chargers if state.stand(name).on_table]
        if hits[self.platoon] >= state.rules.hits_to_pin:
            back = (replace(each, at=start.stand(each.name).at, facing=start.stand(each.name).facing) for each in left)
            return state.with_stands(back).pinning(self.platoon)
        state = _strike(state, left, self.target, dice)
        if not left or not (defenders := state.members(self.target)):
            return state
        if state.motivation_test(state.command(self.target).platoon, self.target, "strike back", dice):
            return _strike(state, defenders, self.platoon, dice)
        for stand in defenders:
            state = _break_off(state, stand, left, dice)
        return state

    def describe(self, before: Walled, after: Walled) -> str:
        if self._storming(before):
            return f"{self.platoon} assaults {self.target}.{storming.news(before, after)}"
        fled = any(after.stand(each.name).at != each.at for each in before.members(self.target))
        return f"{self.platoon} assaults {self.target}{', which breaks off' * fled}.{toll(before, after)}"
