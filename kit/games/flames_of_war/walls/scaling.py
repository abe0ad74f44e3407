"""Scaling the fort's walls and towers."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from kit.games.flames_of_war import movement
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.ratings import Arm, Going
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import garrison
from kit.games.flames_of_war.walls.plan import Level, Section
from kit.games.flames_of_war.walls.state import Speciality, Walled, holding_news
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import listed
from kit.play.objections import Objection
from kit.table.units import TOLERANCE

SCALING = "Scaling walls"
WATCHED = 2  # inches: nobody climbs with an enemy this near


def walls_beside(state: Walled, stand: Stand) -> list[Section]:
    """The walls and towers that a team outside is adjacent to, the one most squarely in front of it first."""
    base, centre = state.base(stand), shapely.Point(stand.at)
    beside = [each for each in state.plan.sections if each.battlements.distance(base) <= state.touch + TOLERANCE]
    return [] if state.plan.holds(stand.at) else sorted(beside, key=lambda each: each.battlements.distance(centre))


def _summit(state: Walled, stand: Stand) -> Stand | None:
    """The team on the battlements above it, if there is room."""
    above = state.base(stand).buffer(2 * state.touch)
    found = (garrison.berth(state, stand, s, Level.BATTLEMENTS, stand.at, above) for s in walls_beside(state, stand))
    return next(filter(None, found), None)


def scaling_objections(state: Walled, stand: Stand) -> Iterator[Objection]:
    base, limit = state.base(stand), WATCHED * state.inch
    if stand.team.arm is not Arm.INFANTRY:
        yield Objection(SCALING, f"Only infantry may scale a wall, and {stand.name} is not infantry.", base)
    if not walls_beside(state, stand):
        gap = f"{state.show(base.distance(state.plan.square), state.touch)} from the nearest"
        where = "inside the fort" if state.plan.holds(stand.at) else gap
        yield Objection(
            SCALING, f"{stand.name} must start its turn at the foot of a wall, and is {where}.", base, firm=True
        )
        return
    if reason := stand.hindrance or ("has moved this turn" if stand.moved else ""):
        yield Objection(SCALING, f"{stand.name} {reason}; it may try next turn.", base)
    enemy = min(state.on_table(stand.side.enemy), key=lambda each: base.distance(state.base(each)), default=None)
    if enemy and (apart := base.distance(state.base(enemy))) <= limit + TOLERANCE:
        measured = f"{enemy.name} is {state.show(apart)} from {stand.name}"
        yield Objection(
            SCALING, f"{measured}; nobody climbs with an enemy within {state.show(limit)}.", state.base(enemy)
        )
    elif not _summit(state, stand):
        yield Objection(SCALING, f"The battlements above {stand.name} have no room for it.", base)


@checked
class ScaleWall(Action[Walled]):
    """Instead of moving, a team at the foot of a wall or tower tries to climb it; or each of a platoon that can."""

    who: str

    def _climbers(self, state: Walled) -> list[Stand]:
        teams = state.own_teams(self.who)
        able = [stand for stand in teams if not any(scaling_objections(state, stand))]
        return able or [stand for stand in teams if walls_beside(state, stand)] or teams

    def objections(self, state: Walled) -> Iterator[Objection]:
        state.require("Scaling a wall", Phase.MOVEMENT)
        for stand in self._climbers(state):
            yield from scaling_objections(state, stand)

    def apply(self, state: Walled, dice: Dice) -> Walled:
        for stand in self._climbers(state):
            top = _summit(state, stand)
            up = top and (state.has(stand, Speciality.MOUNTAINEERS) or state.skill_test(stand, "scale the wall", dice))
            # Either way the attempt is its whole move, but it may still shoot and assault.
            used = movement.allowance(state, stand.team.mobility, Going.ROAD)
            progress = replace(stand.progress, origin=stand.at, distance=used, going=Going.DIFFICULT)
            now = replace(top if top and up else stand, progress=progress, dug_in=False)
            state = state.posting([now], Level.BATTLEMENTS if up else Level.GROUND)
            state = state.stirring([stand])
        return state

    def describe(self, before: Walled, after: Walled) -> str:
        names = [stand.name for stand in self._climbers(before)]
        up, down = ([name for name in names if (name in after.aloft) == made_it] for made_it in (True, False))
        news = [f"On the battlements: {listed(up)}."] * bool(up) + [f"No foothold: {listed(down)}."] * bool(down)
        return f"{before.spelling(self.who)} climbs. {' '.join(news)}{holding_news(before, after)}"
