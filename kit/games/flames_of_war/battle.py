"""A battle's state: the table, the troops on it, and whose step it is."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import hypot
from operator import attrgetter
from typing import Annotated, Self, TypeVar

import shapely
from pydantic import Field
from shapely import Geometry

from kit.games.flames_of_war.core_rules import CoreRules, Footprint, key_for
from kit.games.flames_of_war.forces import Platoon, Team
from kit.games.flames_of_war.ground import KINDS, Findings, Ground, ground_of
from kit.games.flames_of_war.hazards import Finding, findings_of
from kit.games.flames_of_war.measures import inch
from kit.games.flames_of_war.ratings import Base, Side
from kit.games.flames_of_war.troops import FRESH, Command, Fate, Stand, base_shape
from kit.play.actions import changed
from kit.play.checked import Point, checked, instance
from kit.play.dice import Dice
from kit.play.names import Name, choose, listed
from kit.play.objections import Illegal, impossible
from kit.table.geometry import Oblong
from kit.table.markers import terrain_of
from kit.table.table import Edge, Table
from kit.table.units import Unit


class Phase(Name):
    SET_UP = "set-up"
    STARTING = "starting step"
    RESERVES = "reserves"  # the end of the Starting step, while arrivals are set down
    MOVEMENT = "movement step"
    SHOOTING = "shooting step"
    ASSAULT = "assault step"
    OVER = "end of the battle"


IN_PLAY = (Phase.STARTING, Phase.RESERVES, Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT)

B = TypeVar("B", bound="Battle")


@dataclass(frozen=True, kw_only=True)
class Battle:
    table: Table
    rules: CoreRules
    findings: Findings = ()
    commands: tuple[Command, ...] = ()
    stands: tuple[Stand, ...] = ()
    turn: Annotated[int, Field(ge=0, le=100_000)] = 0
    side: Side = Side.ATTACKER
    phase: Phase = Phase.SET_UP
    night: bool = False

    @property
    def moment(self) -> str:
        if self.phase in IN_PLAY:
            return f"Turn {self.turn}, {self.side}, {self.phase}"
        return self.phase.capitalize()

    @cached_property
    def inch(self) -> float:
        return inch(self.table.unit)

    def show(self, length: float, unlike: float | None = None) -> str:
        return self.table.unit.show(length, unlike)

    @cached_property
    def ground(self) -> Ground:
        return ground_of(self.table, self.findings, self.rules)

    def spot(self, point: Point) -> Point:
        """A function's argument as a point on the table."""
        x, y = Place(point.coords[0] if isinstance(point, shapely.Point) and point else point).point
        if overhangs := list(self.table.overhangs(f"({x:g}, {y:g})", shapely.Point(x, y))):
            raise Illegal(*overhangs)
        return x, y

    def way_out(self, side: Side) -> Edge | None:
        """The edge by which a side may leave the table, if the mission gives it one."""
        return None

    @cached_property
    def _commands(self) -> dict[str, Command]:
        return {command.name: command for command in self.commands}

    @cached_property
    def _stands(self) -> dict[str, Stand]:
        return {stand.name: stand for stand in self.stands}

    def command(self, name: str) -> Command:
        return self._commands[choose(name, self._commands, "platoon")]

    def stand(self, name: str) -> Stand:
        return self._stands[choose(name, self._stands, "team")]

    def platoon_of(self, stand: Stand) -> Platoon:
        return self._commands[stand.platoon].platoon

    def members(self, platoon: str, fate: Fate | None = Fate.ON_TABLE) -> list[Stand]:
        """A platoon's teams with one fate, or with None all of them."""
        return [stand for stand in self.stands if stand.platoon == platoon and fate in (None, stand.fate)]

    def on_table(self, side: Side | None = None) -> list[Stand]:
        present = Fate.ON_TABLE  # an enum's member is slow to look up
        return [stand for stand in self.stands if stand.fate is present and side in (None, stand.side)]

    def spelling(self, who: str) -> str:
        """A platoon's or a team's name as the game has it."""
        return who if self.members(who, None) else choose(who, self._commands | self._stands, "platoon or team")

    def teams(self, who: str) -> list[Stand]:
        """The teams on the table that a name stands for: one, or a whole platoon."""
        if present := self.members(who):
            return present
        name = self.spelling(who)
        named = self.members(name, None) if name in self._commands else [self._stands[name]]
        if present := [stand for stand in named if stand.on_table]:
            return present
        fates = listed(dict.fromkeys(stand.fate for stand in named))
        raise impossible("Not on the table", f"{name} is not on the table ({fates}).")

    def own_teams(self, who: str) -> list[Stand]:
        """The same, provided that it is their turn."""
        teams = self.teams(who)
        if teams[0].side is not self.side:
            whose = f"{self.spelling(who)} is the {teams[0].side}'s, and this is the {self.side}'s turn"
            raise impossible("Out of turn", f"{whose}. End the turn first.")
        return teams

    def require(self, deed: str, *phases: Phase) -> None:
        """Refuse a deed outside its steps of the turn."""
        if self.phase not in phases:
            when = "during the battle" if phases == IN_PLAY else f"in the {listed(phases, 'or')}"
            raise impossible("Out of turn", f"{deed} happens {when}. The game is at: {self.moment}.")

    def size(self, team: Team) -> tuple[float, float]:
        """A team's width and depth, in the table's unit."""
        return self._sizes[team.footprint]

    @cached_property
    def _sizes(self) -> dict[Base, tuple[float, float]]:
        return _sizes(_footprints(self.rules), self.table.unit)

    @cached_property
    def elbow_room(self) -> float:
        """No two bases overlap if their centres are this far apart."""
        return max(hypot(*size) for size in self._sizes.values())

    def oblong(self, stand: Stand) -> Oblong:
        """A team's base as plain numbers, for the tests that are quicker without a shape."""
        width, depth = self.size(stand.team)
        return stand.at, depth, width, stand.facing

    def base(self, stand: Stand) -> Geometry:
        return base_shape(stand.at, stand.facing, *self.size(stand.team))

    def skill_test(self, stand: Stand, purpose: str, dice: Dice) -> bool:
        return dice.roll(purpose, stand.name, self.rules.test("skill_test", self.platoon_of(stand).skill))

    def motivation_test(self, platoon: Platoon, actor: str, purpose: str, dice: Dice) -> bool:
        return dice.roll(purpose, actor, self.rules.test("motivation_test", platoon.motivation))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """The battle with some teams changed or added. A platoon that loses a team is shaken."""
        if not (newer := {stand.name: stand for stand in stands}):
            return self
        named = self._stands | newer
        battle = self._on_the_same_ground(stands=tuple(named.values()), _stands=named)
        lost = [self._commands[stand.platoon] for stand in newer.values() if stand.fate is Fate.DESTROYED]
        return battle.with_commands(changed(command, shaken=True) for command in lost) if lost else battle

    def with_commands(self, commands: Iterable[Command]) -> Self:
        named = self._commands | {command.name: command for command in commands}
        return self._on_the_same_ground(commands=tuple(named.values()), _commands=named)

    def in_phase(self, phase: Phase) -> Self:
        return self._on_the_same_ground(phase=phase)

    def _on_the_same_ground(self, **changes: object) -> Self:
        """A changed copy that keeps its cached values. Any that depends on a change must be given anew."""
        battle = object.__new__(type(self))
        vars(battle).update(vars(self), **changes)
        return battle

    def new_turn(self, turn: int, side: Side) -> Self:
        """The battle as a side takes up its turn, with what it did in its last one forgotten."""
        busy = {stand.name for stand in self.stands if stand.side is side and stand.progress is not FRESH}
        stands = tuple(changed(stand, progress=FRESH) if stand.name in busy else stand for stand in self.stands)
        commands = tuple(changed(c, hits=0, sighting=None) if c.hits or c.sighting else c for c in self.commands)
        return changed(self, turn=turn, side=side, stands=stands, commands=commands)

    def pinning(self, platoon: str) -> Self:
        return self.with_commands([replace(self.command(platoon), pinned=True)])


_footprints = attrgetter(*(key_for("base", base) for base in Base))


@lru_cache(maxsize=16)
def _sizes(footprints: tuple[Footprint, ...], unit: Unit) -> dict[Base, tuple[float, float]]:
    return {base: (width / unit.mm, depth / unit.mm) for base, (width, depth) in zip(Base, footprints, strict=True)}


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


_USUAL_RULES = CoreRules()
