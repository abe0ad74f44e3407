"""A battle's state: the table, the troops on it, and whose step it is."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import dist, hypot
from operator import attrgetter
from typing import Annotated, Self, TypeVar

from pydantic import Field
from shapely import Geometry

from kit.games.flames_of_war.core_rules import CoreRules, Footprint, key_for
from kit.games.flames_of_war.forces import Platoon, Team
from kit.games.flames_of_war.ground import Findings, Ground, ground_of
from kit.games.flames_of_war.measures import inch
from kit.games.flames_of_war.passages import Footing, footing_of
from kit.games.flames_of_war.ratings import Base, Mobility, Side
from kit.games.flames_of_war.screens import Screen, screens_of
from kit.games.flames_of_war.troops import FRESH, Command, Fate, Stand, base_shape
from kit.play.actions import changed
from kit.play.dice import Dice
from kit.play.names import Name, choose, listed
from kit.play.objections import impossible
from kit.table.boxes import Boxes
from kit.table.geometry import Oblong
from kit.table.table import Edge, Table
from kit.table.units import TOLERANCE, Unit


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
        return ground_of(self.table, tuple(sorted(self.findings)), self.rules)

    @cached_property
    def screens(self) -> Boxes[Screen]:
        return screens_of(self.table, self.rules)

    @cached_property
    def _footings(self) -> dict[tuple[Mobility, Base, bool], Footing]:
        return {}

    def footing(self, team: Team) -> Footing:
        if not (found := self._footings.get(team._build)):
            found = self._footings[team._build] = footing_of(self.ground, team, self.size(team))
        return found

    def way_out(self, side: Side) -> Edge | None:
        """The edge by which a side may leave the table, if the mission gives it one."""
        return None

    @cached_property
    def _commands(self) -> dict[str, Command]:
        return {command.name: command for command in self.commands}

    @cached_property
    def _stands(self) -> dict[str, Stand]:
        return {stand.name: stand for stand in self.stands}

    @cached_property
    def _platoons(self) -> dict[str, dict[str, Stand]]:
        return _by_platoon({}, self.stands)

    def command(self, name: str) -> Command:
        return self._commands[choose(name, self._commands, "platoon")]

    def stand(self, name: str) -> Stand:
        return self._stands[choose(name, self._stands, "team")]

    def platoon_of(self, stand: Stand) -> Platoon:
        return self._commands[stand.platoon].platoon

    def members(self, platoon: str, fate: Fate | None = Fate.ON_TABLE) -> list[Stand]:
        """A platoon's teams with one fate, or with None all of them."""
        teams = self._platoons[platoon].values() if platoon in self._platoons else ()
        return [stand for stand in teams if fate is None or stand.fate == fate]

    def on_table(self, side: Side | None = None) -> list[Stand]:
        present = Fate.ON_TABLE  # an enum's member is slow to look up
        return [stand for stand in self.stands if stand.fate is present and (side is None or stand.side == side)]

    def spelling(self, who: str) -> str:
        """A platoon's or a team's name as the game has it."""
        return who if who in self._platoons else choose(who, self._commands | self._stands, "platoon or team")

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
        width, depth = self._sizes[stand.team.footprint]
        return stand.at, depth, width, stand.facing

    def base(self, stand: Stand) -> Geometry:
        return base_shape(stand.at, stand.facing, self._sizes[stand.team.footprint])

    def gap(self, stand: Stand, other: Stand) -> float:
        """Between two teams' bases."""
        return float(self.base(stand).distance(self.base(other)))

    def within(self, stand: Stand, other: Stand, limit: float) -> bool:
        """Whether the gap is no more than a limit. Most often the centres settle it."""
        over = dist(stand.at, other.at) - limit
        return over <= 0 or (over <= self.elbow_room and self.gap(stand, other) <= limit + TOLERANCE)

    def skill_test(self, stand: Stand, purpose: str, dice: Dice) -> bool:
        return dice.roll(purpose, stand.name, self.rules.test("skill_test", self.platoon_of(stand).skill))

    def motivation_test(self, platoon: Platoon, actor: str, purpose: str, dice: Dice) -> bool:
        return dice.roll(purpose, actor, self.rules.test("motivation_test", platoon.motivation))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """The battle with some teams changed or added. A platoon that loses a team is shaken."""
        if not (stands := list(stands)):
            return self
        battle, destroyed = self._with_stands(stands), Fate.DESTROYED
        lost = [self._commands[stand.platoon] for stand in stands if stand.fate is destroyed]
        return battle.with_commands(changed(command, shaken=True) for command in lost) if lost else battle

    def _with_stands(self, stands: list[Stand]) -> Self:
        named = self._stands | {stand.name: stand for stand in stands}
        return changed(self, stands=tuple(named.values()), _stands=named, _platoons=_by_platoon(self._platoons, stands))

    def with_commands(self, commands: Iterable[Command]) -> Self:
        named = self._commands | {command.name: command for command in commands}
        return changed(self, commands=tuple(named.values()), _commands=named)

    def in_phase(self, phase: Phase) -> Self:
        return changed(self, phase=phase)

    def new_turn(self, turn: int, side: Side) -> Self:
        """The battle as a side takes up its turn, with what it did in its last one forgotten."""
        rested = [changed(s, progress=FRESH) for s in self.stands if s.side is side and s.progress is not FRESH]
        unhit = [changed(c, hits=0, sighting=None) for c in self.commands if c.hits or c.sighting]
        return changed(self._with_stands(rested).with_commands(unhit), turn=turn, side=side)

    def pinning(self, platoon: str) -> Self:
        return self.with_commands([replace(self.command(platoon), pinned=True)])


def _by_platoon(known: dict[str, dict[str, Stand]], newer: Iterable[Stand]) -> dict[str, dict[str, Stand]]:
    platoons = known.copy()
    for stand in newer:
        platoons[stand.platoon] = {**platoons.get(stand.platoon, {}), stand.name: stand}
    return platoons


_footprints = attrgetter(*(key_for("base", base) for base in Base))


@lru_cache(maxsize=16)
def _sizes(footprints: tuple[Footprint, ...], unit: Unit) -> dict[Base, tuple[float, float]]:
    return {base: (width / unit.mm, depth / unit.mm) for base, (width, depth) in zip(Base, footprints, strict=True)}
