"""A battle on a table that may have a fort: who holds it, and who is where in it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

from pydantic import with_config

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.fortress import FORT
from kit.games.flames_of_war.ground import Ground
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls.going import Door, fort_ground
from kit.games.flames_of_war.walls.plan import Level, Plan, Section, plan_of
from kit.play.checked import STRICTURES, Point
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.table import Piece

W = TypeVar("W", bound="Walled")


class Speciality(Name):
    MOUNTAINEERS = "mountaineers"
    PIONEERS = "pioneers"
    BUNKER_BUSTER = "bunker buster"


class Post(NamedTuple):
    """Where a team is: in a wall or tower, elsewhere inside the fort, or outside."""

    inside: bool
    section: Section | None = None
    level: Level = Level.GROUND

    def __str__(self) -> str:
        if self.section:
            return f"{self.section.name}, {self.level}"
        return "interior floor" if self.inside else "outside"


@with_config(STRICTURES)
@dataclass(frozen=True)
class Melee:
    """An assault under way between two platoons. Once a blow has been `struck`, the one `to_act` must answer it."""

    to_act: str
    against: str
    struck: bool = False


@dataclass(frozen=True, kw_only=True)
class Walled(Battle):
    specialists: tuple[tuple[str, Speciality], ...] = ()  # by platoon or team
    holder: Side | None = None
    door_broken: bool = False
    door_tried: bool = False  # in this turn's assaults
    aloft: tuple[str, ...] = ()  # the teams on the battlements
    stirred: tuple[str, ...] = ()  # the teams that fought or were off the walls in their latest turn
    melee: Melee | None = None

    @cached_property
    def fort(self) -> Piece | None:
        return next((piece for piece in self.table.pieces if piece.kind == FORT), None)

    @property
    def plan(self) -> Plan:
        if self.fort is None:
            raise impossible("The fort", "There is no fort on the table. Place one first.")
        return plan_of(self.fort)

    @property
    def door(self) -> Door:
        return Door.BROKEN if self.door_broken else Door.SHUT if self.holder else Door.OPEN

    @property
    def touch(self) -> float:
        """How near counts as adjacent."""
        return self.rules.adjacent * self.inch

    @cached_property
    def ground(self) -> Ground:
        if self.fort is None:
            return super().ground
        door = Door.OPEN if self.door is Door.SHUT and self.side is self.holder else self.door
        return fort_ground(self.table, self.findings, self.rules, self.plan, door)

    def met_by(self, stand: Stand) -> Self:
        """The battle with the door as it is to a team's side, whoever's turn it is."""
        return self if stand.side is self.side or self.fort is None else replace(self, side=stand.side)

    def level(self, stand: Stand) -> Level:
        return Level.BATTLEMENTS if stand.name in self.aloft else Level.GROUND

    def section_at(self, point: Point, level: Level) -> Section | None:
        return self.plan.section_at(point, level) if self.fort else None

    def post(self, stand: Stand) -> Post:
        level = self.level(stand)
        return Post(self.plan.holds(stand.at), self.section_at(stand.at, level), level) if self.fort else Post(False)

    def on_level(self, level: Level) -> list[Stand]:
        return [stand for stand in self.on_table() if self.level(stand) is level]

    def has(self, stand: Stand, speciality: Speciality) -> bool:
        return (stand.name, speciality) in self.specialists or (stand.platoon, speciality) in self.specialists

    def lone_team(self, name: str) -> Stand:
        first, *others = self.teams(name)
        if others:
            raise impossible("Teams", f"{first.platoon} is a platoon. Name one team, such as {first.name!r}.")
        return first

    def require_no_melee(self) -> None:
        if self.melee:
            raise impossible("Assault", f"{self.melee.to_act} is in the middle of an assault. Fight that out first.")

    def posting(self, stands: Iterable[Stand], level: Level) -> Self:
        """The battle with some teams put somewhere, on a level if that is in a wall or tower."""
        stands = list(stands)
        up = {stand.name for stand in stands if level is Level.BATTLEMENTS and self.section_at(stand.at, level)}
        aloft = set(self.aloft) - {stand.name for stand in stands} | up
        return replace(self.with_stands(stands), aloft=tuple(sorted(aloft)))

    def stirring(self, stands: Iterable[Stand]) -> Self:
        return replace(self, stirred=tuple(sorted({*self.stirred, *(stand.name for stand in stands)})))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """Also, the fort changes hands once its holder has no team inside."""
        state = super().with_stands(stands)
        if self.fort is None:
            return state
        inside = {stand.side for stand in state.on_table() if self.plan.holds(stand.at)}
        return state if state.holder in inside else replace(state, holder=max(inside, default=None))

    def new_turn(self, turn: int, side: Side) -> Self:
        state = super().new_turn(turn, side)
        if self.fort is None:
            return state
        stirred = tuple(name for name in self.stirred if self.stand(name).side is not side)
        return replace(state, stirred=stirred, door_tried=False)  # not `changed`: the door depends on whose turn it is


def holding_news(before: Walled, after: Walled) -> str:
    if after.holder is before.holder:
        return ""
    if after.holder is None:
        return f" The fort is abandoned, and its door is {after.door}."
    return f" The {after.holder} now holds the fort, and its door is {after.door}."
