"""How a battle looks when its table may have a fort."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache

import shapely

from kit.draw.scene import Layer, Mark, Role
from kit.draw.terrain import pen_for
from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.drawing import INSIGNIA, terrain_marks, troop_marks
from kit.games.flames_of_war.fortress import fort_marks
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.garrison import post_in_words
from kit.games.flames_of_war.walls.plan import Level, Plan
from kit.games.flames_of_war.walls.state import Walled
from kit.games.flames_of_war.walls.views import surroundings

ALOFT = Role("on the battlements", line="amber", width=2.2, layer=Layer.TOKENS)
UNSEEN = Role(layer=Layer.TOKENS)


def table_marks(state: Walled) -> Iterable[Mark]:
    """The terrain, and any fort with its door as it stands."""
    if state.fort is None:
        return terrain_marks(state)
    manned = bool(state.on_table())
    fort = fort_marks(state.fort, pen_for(state.table), "" if manned else None, door=state.door)
    return [*terrain_marks(surroundings(state)), *fort, *_tips(state.plan)]


@lru_cache(maxsize=8)
def _tips(plan: Plan) -> tuple[Mark, ...]:
    """A wall or tower counts as a token, so that no label is laid over it."""
    tip = "The {}\nImpassable from outside, but infantry may scale it"
    return tuple(Mark(s.battlements, UNSEEN, tip=tip.format(s.name), key=f"\n{s.name}") for s in plan.sections)


def garrison_marks(state: Walled, deploying: Callable[[Stand], object], together: bool, top: Level) -> Iterable[Mark]:
    """Every team on the table. Where a fort's two levels overlap, the `top` one is drawn over the other."""

    def movable(stand: Stand) -> bool:
        moving = state.phase is Phase.MOVEMENT and stand.side is state.side and not stand.hindrance
        return moving or bool(deploying(stand))

    if state.fort is None:
        return troop_marks(state, movable, together)
    upper = shapely.union_all([state.base(stand) for stand in state.on_level(top)])
    layers: dict[bool, list[Mark]] = {False: [], True: []}
    above = False
    for mark in troop_marks(state, movable, together):
        if mark.key:
            stand = state.stand(mark.key)
            above, tip = state.level(stand) is top, f"{mark.tip}\n{post_in_words(state, stand)}"
            marks = [replace(mark, tip=tip) if state.post(stand).inside else mark]
            marks += [Mark(mark.shape.exterior, ALOFT)] * (stand.name in state.aloft)
        elif mark.role is INSIGNIA and not above and mark.shape.intersects(upper):
            marks = [replace(mark, shape=mark.shape - upper)]  # lines are drawn over all areas
        else:
            marks = [mark]
        layers[above] += marks
    return [*layers[False], *layers[True]]
