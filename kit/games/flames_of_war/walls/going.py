"""The fort as ground: what its walls, ruins and door do to a moving team."""

from collections.abc import Iterator
from functools import lru_cache

from kit.games.flames_of_war.core_rules import CoreRules
from kit.games.flames_of_war.ground import Findings, Ground, Zone
from kit.games.flames_of_war.hazards import Lie
from kit.games.flames_of_war.ratings import Arm, Going
from kit.games.flames_of_war.walls.plan import Plan
from kit.play.names import Name
from kit.table.table import Table

GARRISON_ARMS = frozenset({Arm.INFANTRY, Arm.MAN_PACKED, Arm.GUN})


class Door(Name):
    OPEN = "open"
    SHUT = "shut"
    BROKEN = "broken"


class FortGround(Ground):
    """Troops walk into a wall from the floor, so only its outer face is a barrier. To its holder, the door is open."""

    def __init__(self, table: Table, findings: Findings, rules: CoreRules, plan: Plan, door: Door) -> None:
        super().__init__(table.without(plan.piece.name), findings, rules)
        self.zones = (*self.zones, *_zones(plan, door))


fort_ground = lru_cache(maxsize=64)(FortGround)


def _zones(plan: Plan, door: Door) -> Iterator[Zone]:
    piece, name = plan.piece, plan.piece.name
    yield Zone(piece, f"the stone floor of {name}", plan.square, Lie(foxholes=False))
    yield Zone(piece, f"the outer wall of {name}", plan.outside, Lie(Going.IMPASSABLE))
    inside = plan.masonry.buffer(-plan.square.length * 1e-7, join_style="mitre")
    yield Zone(piece, f"a wall or tower of {name}", inside, Lie(), GARRISON_ARMS)
    yield from (Zone(piece, f"the ruined wall of {name}", gap, Lie(Going.DIFFICULT)) for gap in plan.breaches)
    threshold = plan.threshold.line
    if door is Door.BROKEN:
        yield Zone(piece, f"the broken door of {name}", threshold, Lie(Going.VERY_DIFFICULT))
    elif door is Door.SHUT:
        rammed = Lie(Going.VERY_DIFFICULT)
        yield Zone(piece, f"the shut door of {name}", threshold, rammed, frozenset({Arm.VEHICLE}), tanks_only=True)
