"""The arguments of a question about a table with no troops on it, checked."""

from collections.abc import Mapping

import shapely

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.core_rules import CoreRules
from kit.games.flames_of_war.ground import KINDS
from kit.games.flames_of_war.hazards import Finding, findings_of
from kit.play.checked import Point, checked, instance
from kit.play.names import choose
from kit.play.objections import Illegal
from kit.table.markers import terrain_of
from kit.table.table import Table

_USUAL_RULES = CoreRules()


@checked
class Place:
    point: Point


def bare_battle(table: Table, findings: Mapping[str, str] | None = None, rules: CoreRules | None = None) -> Battle:
    """A table with no troops, for questions about its ground. `findings` gives any hazards' results."""
    for piece in terrain_of(instance(table, Table, "the table")):
        choose(piece.kind, KINDS, "kind of terrain")
    pieces = [(table[name], result) for name, result in (findings or {}).items()]
    known = tuple((p.name, Finding(choose(result, findings_of(p.kind), f"{p.kind} result"))) for p, result in pieces)
    return Battle(table=table, rules=rules or _USUAL_RULES, findings=known)


def spot_on(table: Table, point: Point) -> Point:
    """A function's argument as a point on the table."""
    x, y = Place(point.coords[0] if isinstance(point, shapely.Point) and point else point).point
    if overhangs := list(table.overhangs(f"({x:g}, {y:g})", shapely.Point(x, y))):
        raise Illegal(*overhangs)
    return x, y
