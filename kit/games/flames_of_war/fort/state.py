"""Everything about a siege at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from pydantic import with_config

from kit.games.flames_of_war.battle import IN_PLAY, Phase
from kit.games.flames_of_war.forces import Force
from kit.games.flames_of_war.fort.going import Door, fort_ground
from kit.games.flames_of_war.fort.house_rules import HouseRules
from kit.games.flames_of_war.fort.plan import Level, Plan, Section, plan_of
from kit.games.flames_of_war.fort.siting import Plot, Site
from kit.games.flames_of_war.fortress import FORT
from kit.games.flames_of_war.ground import Ground, ground_of
from kit.games.flames_of_war.mission import Mission
from kit.games.flames_of_war.ratings import Side
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import STRICTURES
from kit.play.names import Name
from kit.play.objections import impossible
from kit.table.table import Piece


class Stage(Name):
    """The steps of the set-up, in the printed order."""

    SITE = "the site"
    FACING = "the facing"
    OBJECTIVES = "objectives"
    DEPLOYMENT = "deployment"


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


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class State(Mission):
    rules: HouseRules
    forces: tuple[Force, Force]  # the attacker, then the fort's owner
    specialists: tuple[tuple[str, Speciality], ...] = ()  # by platoon or team
    stage: Stage = Stage.SITE
    attackers_areas: tuple[str, ...] = ()
    site: Site | None = None
    holder: Side | None = None
    door_broken: bool = False
    door_tried: bool = False  # in this turn's assaults
    aloft: tuple[str, ...] = ()  # the teams on the battlements
    stirred: tuple[str, ...] = ()  # the teams that fought or were off the walls in their latest turn
    melee: Melee | None = None

    def force(self, side: Side) -> Force:
        return self.forces[side == Side.DEFENDER]

    def require_no_melee(self) -> None:
        if self.melee:
            raise impossible("Assault", f"{self.melee.to_act} is in the middle of an assault. Fight that out first.")

    @cached_property
    def plot(self) -> Plot:
        return Plot(self.table, self.rules, tuple(self.table[name] for name in self.attackers_areas))

    @cached_property
    def fort(self) -> Piece | None:
        return next((piece for piece in self.table if piece.kind == FORT), None)

    @property
    def plan(self) -> Plan:
        if self.fort is None:
            raise impossible("Out of turn", "The fort is not on the table yet. Place it first.")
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
            return ground_of(self.table, self.findings, self.rules)
        door = Door.OPEN if self.door is Door.SHUT and self.side is self.holder else self.door
        return fort_ground(self.table, self.findings, self.rules, self.plan, door)

    def met_by(self, stand: Stand) -> Self:
        """The siege with the door as it is to a team's side, whoever's turn it is."""
        return self if stand.side is self.side else replace(self, side=stand.side)

    def level(self, stand: Stand) -> Level:
        return Level.BATTLEMENTS if stand.name in self.aloft else Level.GROUND

    def post(self, stand: Stand) -> Post:
        level = self.level(stand)
        return Post(self.plan.holds(stand.at), self.plan.section_at(stand.at, level), level)

    def on_level(self, level: Level) -> list[Stand]:
        return [stand for stand in self.on_table() if self.level(stand) is level]

    def has(self, stand: Stand, speciality: Speciality) -> bool:
        return any((name, speciality) in self.specialists for name in (stand.name, stand.platoon))

    def lone_team(self, name: str) -> Stand:
        first, *others = self.teams(name)
        if others:
            raise impossible("Teams", f"{first.platoon} is a platoon. Name one team, such as {first.name!r}.")
        return first

    def posting(self, stands: Iterable[Stand], level: Level) -> Self:
        """The siege with some teams put somewhere, on a level if that is in a wall or tower."""
        stands = list(stands)
        up = {stand.name for stand in stands if level is Level.BATTLEMENTS and self.plan.section_at(stand.at)}
        aloft = set(self.aloft) - {stand.name for stand in stands} | up
        return replace(self.with_stands(stands), aloft=tuple(sorted(aloft)))

    def stirring(self, stands: Iterable[Stand]) -> Self:
        return replace(self, stirred=tuple(sorted({*self.stirred, *(stand.name for stand in stands)})))

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """Also, the fort changes hands once its holder has no team inside, and the last team of a side ends it."""
        state = super().with_stands(stands)
        inside = {stand.side for stand in state.on_table() if state.plan.holds(stand.at)}
        holder = state.holder if state.holder in inside else max(inside, default=None)
        over = state.phase in IN_PLAY and not all(map(state.on_table, Side))
        return replace(state, holder=holder, phase=Phase.OVER if over else state.phase)
