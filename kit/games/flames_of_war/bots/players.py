"""The clever and the naive player, which take either side of any mission."""

from math import dist

import shapely

from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots.aims import SLACK, Aim, Verb, aims, to_do, turns_left, turns_to
from kit.games.flames_of_war.bots.marching import advance, march
from kit.games.flames_of_war.bots.raiding import (
    LAST_SURVEY,
    attempts,
    goal_of,
    has_enough,
    hunt,
    line_to,
    make_for,
    may_double,
    tag_along,
)
from kit.games.flames_of_war.bots.storming import climbs, shut_out, storm
from kit.games.flames_of_war.bots.tactics import (
    Now,
    Orders,
    cover_near,
    gap,
    pays_to_stand,
    platoons,
    unmoved,
)
from kit.games.flames_of_war.combat.contact import why_not_charge
from kit.games.flames_of_war.movement.move import DigIn, digging_objections
from kit.games.flames_of_war.rules.ratings import ON_FOOT
from kit.games.flames_of_war.scenarios.markers import holder_of, holders
from kit.table.geometry.shapes import centre_of

CLOSE = 0.6  # of the distance at which a marker is held: near enough to stop


def clever(now: Now) -> Orders:
    """Sends each platoon about its aim. It stops to shoot only where that pays, and doubles only where it is safe."""
    yield from attempts(now) if not has_enough(now()) else ()
    yield from climbs(now)
    for platoon, aim in aims(now()).items():
        if not now().over and (teams := unmoved(now(), platoon)):
            yield from pursue(now, platoon, teams, aim)
    yield from tag_along(now)


def pursue(now: Now, platoon: str, teams: list[Stand], aim: Aim) -> Orders:
    state = now()
    if aim.verb is Verb.HUNT:
        if state.holder is not state.side or not state.inside(teams[0]) or _breached(state):
            yield from hunt(now, platoon)
    elif aim.verb is Verb.LEAVE:
        yield from make_for(now, platoon, *goal_of(state, None))
    elif shut_out(state, teams, state.table[aim.place].centre) and not state.door_broken:
        yield from storm(now, platoon)
    elif aim.verb is Verb.TRY:
        yield from make_for(now, platoon, *goal_of(state, aim.place))
    else:
        yield from _hold(now, platoon, teams, aim)


def _breached(state: State) -> bool:
    return any(map(state.inside, state.on_table(state.side.enemy)))


def _hold(now: Now, platoon: str, teams: list[Stand], aim: Aim) -> Orders:
    """Get to a marker and stay, digging in; but go for any enemy who keeps it from being taken."""
    state = now()
    target, piece = state.target(aim.place), state.table[aim.place]
    near = CLOSE * state.mission.marker(target.marker).within * state.inch
    rivals = [stand for stand in holders(state, target) if stand.side is not state.side]
    if aim.verb is Verb.GUARD and state.inside(teams[0]) and state.plan.holds(piece.centre) and not _breached(state):
        return
    if min(piece.shape.distance(state.base(each)) for each in teams) > near:
        wants_cover = teams[0].team.arm in ON_FOOT and not rivals
        if wants_cover and (spots := cover_near(state, teams, piece.centre, near + state.inch)):
            yield from advance(now, platoon, shapely.Point(spots[0]))
        if aim.verb is Verb.TAKE:
            may_wait = bool(rivals) and turns_left(state) - turns_to(state, teams, piece.shape) > 2 * SLACK
        else:
            may_wait = holder_of(state, target) is not state.side.enemy and turns_to(state, teams, piece.shape) < 1
        if not (may_wait and pays_to_stand(state, platoon, rivals or state.on_table(state.side.enemy))):
            yield from advance(
                now, platoon, piece.shape, piece.name, may_double(state, teams, line_to(state, teams, piece.shape), 1)
            )
    elif aim.verb is Verb.TAKE and rivals:
        charges = (
            not why_not_charge(state, teams[0].team) and gap(teams, rivals) > state.rules.charge_range * state.inch
        )
        if charges or not pays_to_stand(state, platoon, rivals):
            yield from march(now, platoon, min(rivals, key=lambda each: dist(each.at, teams[0].at)).at)
    elif not all(each.dug_in for each in teams) and not pays_to_stand(state, platoon, state.on_table(state.side.enemy)):
        yield from [DigIn(platoon)] if any(not any(digging_objections(state, each)) for each in teams) else ()


def naive(now: Now) -> Orders:
    """Each platoon drives at its nearest marker until there are none, and then for its exit or the table's middle."""
    yield from attempts(now)
    yield from climbs(now)
    for platoon, teams in platoons(now()).items():
        state, base = now(), now().base(teams[0])
        ours, centre = to_do(state, state.side), centre_of(state.table.shape)
        left = ours.tries + ours.takes if not (ours.leaves and state.turn > LAST_SURVEY) else []
        nearest = min(left, key=lambda name: state.table[name].shape.distance(base), default=None)
        if state.over or not state.members(platoon):
            continue
        if nearest and shut_out(state, teams, state.table[nearest].centre) and not state.door_broken:
            yield from storm(now, platoon)
        elif nearest or ours.leaves:
            yield from advance(now, platoon, *goal_of(state, nearest))
        elif dist(teams[0].at, centre) > 6 * state.inch and not state.inside(teams[0]):
            yield from march(now, platoon, centre)
