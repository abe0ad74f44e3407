"""Everything about a battle at one moment, whatever its mission."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from math import dist, hypot
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, with_config
from shapely import Geometry

from kit.games.flames_of_war.battle.mission import Exit, Mission, Stage, TimeOfDay
from kit.games.flames_of_war.battle.troops import FRESH, Command, Fate, Roster, Stand, base_shape, gap_between
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team, names_in, told_apart
from kit.games.flames_of_war.rules.hazards import Finding
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Rank, Speciality, Topic
from kit.games.flames_of_war.terrain.fort import Door, FortPlan, Level, Section, Site
from kit.games.flames_of_war.terrain.ground import Footing, Ground, HazardResults, Scenery, scenery_of
from kit.play.checked import STRICTURES, Point
from kit.play.dice import Dice
from kit.play.frozen import changed
from kit.play.names import Name, choose, fold, listed
from kit.play.objections import impossible
from kit.table.geometry.shapes import Oblong, rectangle
from kit.table.table import OBJECTIVE, Edge, Piece, Side, Table
from kit.table.units import TOLERANCE


class Phase(Name):
    SET_UP = "set-up"
    STARTING = "starting step"
    RESERVES = "reserves"  # the end of the Starting step, while arrivals are set down
    MOVEMENT = "movement step"
    SHOOTING = "shooting step"
    ASSAULT = "assault step"
    OVER = "end of the battle"


IN_PLAY = (Phase.STARTING, Phase.RESERVES, Phase.MOVEMENT, Phase.SHOOTING, Phase.ASSAULT)


class Post(NamedTuple):
    """Where a team is: in a wall or tower, elsewhere inside the fort, or outside."""

    inside: bool
    section: Section | None = None
    level: Level = Level.GROUND

    def __str__(self) -> str:
        if self.section:
            return f"{self.section.name}, {self.level}"
        return "interior floor" if self.inside else "outside"


OUTSIDE = Post(False)
NO_MISSION = Mission("A battle")

FOLLOWS_FROM = {
    "stands": ("_roster",),
    "commands": ("_commands",),
    "targets": ("hazards", "uncharted_ground"),
    **dict.fromkeys(["findings", "side", "holder", "door_broken"], ("ground", "uncharted_ground")),
}
"""The cached properties that each field of a state bears on."""


@with_config(STRICTURES)
@dataclass(frozen=True)
class Melee:
    """An assault under way between two platoons. Once a blow has been `struck`, the one `to_act` must answer it."""

    to_act: str
    against: str
    struck: bool = False
    must_test: bool = True  # its Motivation, to counterattack


@with_config(STRICTURES)
@dataclass(frozen=True)
class Target:
    """One of the mission's markers, with the platoon that has charted or demolished it, and what that came to."""

    name: str  # of its piece
    marker: str  # its sort
    kind: str = OBJECTIVE  # of its piece
    platoon: str = ""
    found: str = ""
    worth: int = 0
    holder: Side | None = None  # as the players have said, in a game with no positions


@with_config(STRICTURES)
@dataclass(frozen=True, kw_only=True)
class State:
    """A battle at one moment. Given only a table and rules, it has no troops, for questions about the ground."""

    table: Table
    rules: HouseRules
    mission: Mission = NO_MISSION
    forces: tuple[Force, Force] = (Force("Attacker"), Force("Defender"))
    positions: bool = True  # or else the models are on a real table, and the players say what is near what
    # What the set-up decides.
    stage: Stage = Stage.DEPLOYMENT
    attacker: Literal[0, 1] = 0  # which of the forces
    points: Annotated[int, Field(ge=0)] = 0
    specialists: tuple[tuple[str, Speciality], ...] = ()  # by platoon or team
    site: Site | None = None  # marked out for the fort
    targets: tuple[Target, ...] = ()
    escape_edge: Edge | None = None  # if the attacker chooses one
    time_of_day: TimeOfDay = TimeOfDay.DAYLIGHT
    # The turn.
    turn: Annotated[int, Field(ge=0, le=100_000)] = 0
    side: Side = Side.ATTACKER
    phase: Phase = Phase.SET_UP
    night: bool = False
    arrivals: Annotated[int, Field(ge=0)] = 0  # platoons still to come on in this turn
    melee: Melee | None = None
    decided_by: int | None = None  # the row of the results that ended the battle at once
    conceded: Side | None = None
    # The troops, and what they have found.
    commands: tuple[Command, ...] = ()
    stands: tuple[Stand, ...] = ()
    stirred: tuple[str, ...] = ()  # the teams that fought, or were off a fort's walls, in their latest turn
    findings: HazardResults = ()
    # The fort, if the table has one.
    holder: Side | None = None
    door_broken: bool = False
    door_tried: bool = False  # in this turn's assaults
    aloft: tuple[str, ...] = ()  # the teams on the battlements

    def __getstate__(self) -> dict[str, Any]:
        """A copy works out its own cached properties."""
        return vars(changed(self))

    def __hash__(self) -> int:
        """Where the teams stand tells most states apart, and hashing all the rest would cost more than it saves."""
        return hash((self.turn, *[stand.at for stand in self.stands]))

    # Where the game stands

    @property
    def moment(self) -> str:
        if self.phase is Phase.SET_UP:
            return f"Set-up, {self.stage}"
        return self.phase.capitalize() if self.over else f"Turn {self.turn}, {self.side}, {self.phase}"

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The steps of the set-up. With no positions, the table is laid and the sides are chosen beforehand."""
        if self.positions:
            return self.mission.stages
        return Stage.FORCES, *(
            each for each in self.mission.stages if each in (Stage.EDGE, Stage.DEPLOYMENT, Stage.TIME)
        )

    def at(self, *stages: Stage) -> bool:
        return self.phase is Phase.SET_UP and self.stage in stages

    def require_stage(self, what: str, *stages: Stage) -> None:
        """Refuse something outside its steps of the set-up."""
        if not self.at(*stages):
            when = listed((f"'{stage}'" for stage in stages), "or")
            raise impossible("Out of turn", f"{what} happens in the set-up, at {when}. The game is at: {self.moment}.")

    def require(self, what: str, *phases: Phase) -> None:
        """Refuse something outside its steps of the turn."""
        if self.phase not in phases:
            when = "during the battle" if phases == IN_PLAY else f"in the {listed(phases, 'or')}"
            raise impossible("Out of turn", f"{what} happens {when}. The game is at: {self.moment}.")

    def require_no_melee(self) -> None:
        if self.melee:
            raise impossible("Assault", f"{self.melee.to_act} is in the middle of an assault. Fight that out first.")

    # The ground

    @cached_property
    def scenery(self) -> Scenery:
        return scenery_of(self.table, self.rules)

    @cached_property
    def ground(self) -> Ground:
        """As the side whose turn it is finds it."""
        return self.ground_for(self.side)

    def ground_for(self, side: Side) -> Ground:
        return self.scenery.ground(tuple(sorted(self.findings)), self._door_for(side))

    @cached_property
    def uncharted_ground(self) -> Ground:
        """The same, as it was before any of the mission's hazards was charted."""
        others = sorted([pair for pair in self.findings if pair[0] not in self.hazards])
        return self.scenery.ground(tuple(others), self._door_for(self.side))

    def _door_for(self, side: Side) -> Door:
        """To the side that holds a fort, its shut door is open."""
        return Door.OPEN if self.holder is side and not self.door_broken else self.door

    def footing(self, stand: Stand) -> Footing:
        return (self.ground if stand.side is self.side else self.ground_for(stand.side)).footing(stand.team)

    @cached_property
    def inch(self) -> float:
        return self.scenery.inch

    @cached_property
    def touch(self) -> float:
        """How near counts as adjacent."""
        return self.rules.adjacent * self.inch

    def show(self, length: float, unlike: float | None = None) -> str:
        return self.table.unit.show(length, unlike)

    def way_out(self, side: Side) -> Edge | None:
        """The edge by which a side may leave the table, if it has one."""
        way = self.mission.orders(side).exit
        return self.escape_edge if way is Exit.CHOSEN else Edge(way) if way else None

    @cached_property
    def hazards(self) -> tuple[str, ...]:
        """The names of the hazards that can be charted."""
        return tuple(target.name for target in self.targets if target.kind != OBJECTIVE)

    @property
    def uncharted(self) -> list[str]:
        known = dict(self.findings)
        return [name for name in self.hazards if name not in known]

    def target(self, name: str) -> Target:
        named = {target.name: target for target in self.targets}
        return named[choose(name, named, "marker of this mission")]

    def finding(self, hazard: str) -> Finding | None:
        """What a hazard has turned out to be."""
        return dict(self.findings).get(hazard)

    # The troops

    @cached_property
    def _commands(self) -> dict[str, Command]:
        return {command.name: command for command in self.commands}

    @cached_property
    def _roster(self) -> Roster:
        return Roster.of(self.stands)

    @cached_property
    def fielded(self) -> tuple[Force, Force]:
        """The forces under the names that their platoons go by in play."""
        return told_apart(self.forces)

    def player(self, side: Side) -> int:
        """Which of the two forces a side is, from 0."""
        return self.attacker if side == Side.ATTACKER else 1 - self.attacker

    def names(self, player: int) -> dict[str, str]:
        """What each of a force's platoons and teams is called in play."""
        return dict(zip(names_in([self.forces[player]]), names_in([self.fielded[player]]), strict=True))

    def force(self, side: Side) -> Force:
        return self.fielded[self.player(side)]

    def command(self, name: str) -> Command:
        return self._commands.get(name) or self._commands[choose(name, self._commands, "platoon")]

    def stand(self, name: str) -> Stand:
        named = self._roster.named
        return named.get(name) or named[choose(name, named, "team")]

    def platoon_of(self, stand: Stand) -> Platoon:
        return self._commands[stand.platoon].platoon

    def members(self, platoon: str) -> list[Stand]:
        """A platoon's teams on the table."""
        return [*self._roster.platoons.get(platoon, ())]

    def roll_call(self, platoon: str, *fates: Fate) -> list[Stand]:
        """A platoon's teams with any of some fates, or else all of them."""
        named, command = self._roster.named, self._commands.get(platoon)
        names = command.platoon.team_names if command else ()
        return [stand for name in names if (stand := named.get(name)) and (not fates or stand.fate in fates)]

    def fates(self, platoon: str) -> Sequence[Fate]:
        """What has become of each of a platoon's teams."""
        return self._roster.fates.get(platoon, ())

    def platoons(self, side: Side) -> dict[str, list[Stand]]:
        """A side's teams on the table, by platoon."""
        return {name: [*teams] for name, teams in self._roster.platoons.items() if teams[0].side is side}

    def on_table(self, side: Side | None = None) -> list[Stand]:
        platoons = self._roster.platoons.values()
        return [*chain(*(platoons if side is None else [teams for teams in platoons if teams[0].side == side]))]

    def spelling(self, who: str, side: Side | None = None) -> str:
        """A platoon's or a team's name as the game has it. One that both sides have is taken to be this `side`'s."""
        if who in self._commands or who in self._roster.named:
            return who
        meant = {
            each: name
            for each in Side
            for given, name in self.names(self.player(each)).items()
            if fold(given) == fold(str(who))
        }
        if side is None and len(meant) > 1:
            raise impossible("Names", f"Both sides have {who!r}. Say {listed(map(repr, meant.values()), 'or')}.")
        # A team that alone has the name that its player gave it answers to that too.
        called = [each.name for each in self.stands if fold(each.team.name) == fold(str(who))]
        name = (
            meant[side]
            if side and side in meant
            else next(iter(meant.values()), called[0] if len(called) == 1 else who)
        )
        return choose(name, self._commands | self._roster.named, "platoon or team")

    def teams(self, who: str, side: Side | None = None) -> list[Stand]:
        """The teams on the table that a name stands for: one, or a whole platoon."""
        if present := self.members(who):
            return present
        name = self.spelling(who, side)
        named = self.roll_call(name) if name in self._commands else [self.stand(name)]
        if present := [stand for stand in named if stand.on_table]:
            return present
        fates = listed(dict.fromkeys(stand.fate for stand in named))
        raise impossible("Not on the table", f"{name} is not on the table ({fates}).")

    def own_teams(self, who: str) -> list[Stand]:
        """The same, provided that it is their turn."""
        teams = self.teams(who, self.side)
        if teams[0].side is not self.side:
            whose = f"{self.spelling(who)} is the {teams[0].side}'s, and this is the {self.side}'s turn"
            raise impossible("Out of turn", f"{whose}. End the turn first.")
        return teams

    def lone_team(self, name: str, side: Side | None = None) -> Stand:
        first, *others = self.teams(name, side)
        if others:
            raise impossible("Teams", f"{first.platoon} is a platoon. Name one team, such as {first.name!r}.")
        return first

    def is_pinned(self, stand: Stand) -> bool:
        ignores = stand.team.armour is not None and self.rules.armour_ignores_pinning
        return not ignores and stand.platoon in self._commands and self._commands[stand.platoon].pinned

    def has(self, stand: Stand, speciality: Speciality) -> bool:
        return (stand.name, speciality) in self.specialists or (stand.platoon, speciality) in self.specialists

    def skill_test(self, stand: Stand, purpose: str, topic: Topic, dice: Dice) -> bool:
        return dice.roll(purpose, stand.name, self.rules.test("skill_test", self.platoon_of(stand).skill), topic)

    def motivation_test(self, platoon: Platoon, actor: str, purpose: str, dice: Dice) -> bool:
        """A company commander who is with the platoon gives it a second try."""
        die = self.rules.test("motivation_test", platoon.motivation)
        if (commander := self.commander_with(platoon.name)) is None:
            return dice.roll(purpose, actor, die, Topic.MORALE)
        tries = (f"{purpose}, first try", f"{purpose}, again for {commander.name}")
        return any(dice.roll(each, actor, die, Topic.MORALE) for each in tries)

    def command_distance(self, stand: Stand) -> float:
        as_a_tank = stand.team.is_tank or stand.team.portee
        distances = self.rules.command_tanks if as_a_tank else self.rules.command_others
        return float(getattr(distances, self.platoon_of(stand).skill)) * self.inch

    def in_reach(self, stand: Stand, other: Stand) -> bool:
        """Whether a team is within its own command distance of another."""
        return self.within(stand, other, self.command_distance(stand))

    def commander_with(self, platoon: str) -> Stand | None:
        """A company commander who is in command distance of a platoon, and so has joined it."""
        teams = self.members(platoon) if self.positions else []
        commanders = (each for each in self.stands if each.team.rank is Rank.COMPANY_COMMANDER and each.on_table)
        near = (each for each in commanders if any(each.side is s.side and self.in_reach(each, s) for s in teams))
        return next(near, None)

    def passengers(self, vehicle: str) -> list[Stand]:
        return [stand for stand in self.stands if stand.aboard == vehicle and stand.fate is Fate.MOUNTED]

    def survivors(self, platoon: str) -> list[Stand]:
        """A platoon's teams on the table, with those that are mounted."""
        return self.roll_call(platoon, Fate.ON_TABLE, Fate.MOUNTED)

    # Their bases

    def size(self, team: Team) -> tuple[float, float]:
        """A team's width and depth, in the table's unit."""
        return self.scenery.sizes[team.footprint]

    @cached_property
    def widest_base(self) -> float:
        """No two bases overlap if their centres are this far apart."""
        return self.scenery.widest_base

    def oblong(self, stand: Stand) -> Oblong:
        """A team's base as plain numbers, for the tests that are quicker without a shape."""
        width, depth = self.scenery.sizes[stand.team.footprint]
        return stand.at, depth, width, stand.facing

    def base(self, stand: Stand) -> Geometry:
        return base_shape(stand.at, stand.facing, self.scenery.sizes[stand.team.footprint])

    def gap(self, stand: Stand, other: Stand) -> float:
        """Between two teams' bases."""
        return gap_between(self.oblong(stand), self.oblong(other))

    def within(self, stand: Stand, other: Stand, limit: float) -> bool:
        """Whether the gap is no more than a limit. Most often the centres settle it."""
        if (over := dist(stand.at, other.at) - limit) <= 0 or over > self.widest_base:
            return over <= 0
        one, another = self.size(stand.team), self.size(other.team)
        if 2 * over <= min(one) + min(another):
            return True
        return 2 * over <= hypot(*one) + hypot(*another) and self.gap(stand, other) <= limit + TOLERANCE

    def near(self, teams: Iterable[Stand], piece: Piece, limit: float) -> list[Stand]:
        """Those of some teams whose bases are within a limit of a piece."""
        centre, most = piece.centre, piece.radius + limit + self.widest_base / 2
        return [s for s in teams if dist(s.at, centre) <= most and _gap(piece, self.oblong(s)) <= limit + TOLERANCE]

    # The fort

    @cached_property
    def fort(self) -> Piece | None:
        return self.scenery.fort

    @property
    def plan(self) -> FortPlan:
        return self.scenery.plan

    @property
    def door(self) -> Door:
        return Door.BROKEN if self.door_broken else Door.SHUT if self.holder else Door.OPEN

    def inside(self, stand: Stand) -> bool:
        return self.fort is not None and self.plan.holds(stand.at)

    def level(self, stand: Stand) -> Level:
        return Level.BATTLEMENTS if stand.name in self.aloft else Level.GROUND

    def section_at(self, point: Point, level: Level) -> Section | None:
        return self.plan.section_at(point, level) if self.fort else None

    def post(self, stand: Stand) -> Post:
        if self.fort is None:
            return OUTSIDE
        level = self.level(stand)
        return Post(self.plan.holds(stand.at), self.plan.section_at(stand.at, level), level)

    def on_level(self, level: Level) -> list[Stand]:
        up = level is Level.BATTLEMENTS
        if not (up or self.aloft):
            return self.on_table()
        return [stand for stand in self.on_table() if (stand.name in self.aloft) is up]

    # The next state

    def after_stage(self, stage: Stage) -> Self:
        """The set-up at the step that follows one. A fort that is on the table needs no placing."""
        later = self.stages[self.stages.index(stage) + 1 :]
        return self.but(stage=Stage.OBJECTIVES if later[0] is Stage.SITE and self.fort else later[0])

    def with_target(self, target: Target) -> Self:
        return self.but(targets=tuple(target if t.name == target.name else t for t in self.targets))

    def with_troops_listed(self) -> Self:
        """The state with both forces in play, every team still off the table."""
        commands = tuple(Command(platoon, side) for side in Side for platoon in self.force(side).platoons)
        return self.but(commands=commands, stands=tuple(stand for each in commands for stand in each.stands))

    def with_commands(self, commands: Iterable[Command]) -> Self:
        if not (new := {command.platoon.name: command for command in commands}):
            return self
        named = self._commands | new
        return self.but(commands=tuple(named.values()), _commands=named)

    def with_stands(self, stands: Iterable[Stand]) -> Self:
        """The state with some teams changed or added, and with all that follows at once.

        Passengers escape with their vehicle, a platoon that loses a team is shaken, a fort changes hands once its
        holder has no team inside, and the last of a side to leave the table may end the battle.
        """
        if not (stands := list(stands)):
            return self
        gone = [stand for stand in stands if not stand.on_table]
        for vehicle in gone:
            if vehicle.fate is Fate.ESCAPED and vehicle.team.is_transport:
                stands += [changed(each, fate=Fate.ESCAPED) for each in self.passengers(vehicle.name)]
        roster = self._roster.with_stands(stands)
        state = self.but(stands=tuple(roster.named.values()), _roster=roster)
        if self.fort and self.positions:
            inside = {stand.side for stand in state.on_table() if self.inside(stand)}
            state = state if self.holder in inside else state.but(holder=max(inside, default=None))
        if not gone:
            return state
        lost = (self._commands[stand.platoon] for stand in gone if stand.fate is Fate.DESTROYED)
        state = state.with_commands(changed(command, shaken=True) for command in lost)
        beaten = [side for side in Side if self.phase in IN_PLAY and not state.fights_on(side)]
        ended = beaten[1:] or any(side in self.mission.ends_without for side in beaten)
        return state.in_phase(Phase.OVER) if ended else state

    def posting(self, stands: Iterable[Stand], level: Level) -> Self:
        """The state with some teams put somewhere, on a level if that is in a wall or tower."""
        state = self.with_stands(stands := list(stands))
        if self.fort is None:
            return state
        up = {stand.name for stand in stands if level is Level.BATTLEMENTS and self.section_at(stand.at, level)}
        return state.but(aloft=tuple(sorted(set(self.aloft) - {stand.name for stand in stands} | up)))

    def stirring(self, stands: Iterable[Stand]) -> Self:
        return self.but(stirred=tuple(sorted({*self.stirred, *(stand.name for stand in stands)})))

    def pinning(self, platoon: str) -> Self:
        return self.with_commands([changed(self.command(platoon), pinned=True)])

    def in_phase(self, phase: Phase) -> Self:
        return self.but(phase=phase)

    def new_turn(self, turn: int, side: Side) -> Self:
        """The state as a side takes up its turn, with what it did in its last one forgotten."""
        rested = [changed(s, progress=FRESH) for s in self.stands if s.side is side and s.progress is not FRESH]
        roster = self._roster.with_stands(rested)
        calmed = [changed(c, hits=0, sighting=None) for c in self.commands if c.hits or c.sighting]
        return self.with_commands(calmed).but(
            turn=turn,
            side=side,
            stands=tuple(roster.named.values()),
            _roster=roster,
            stirred=tuple([name for name in self.stirred if self.stand(name).side is not side]),
            door_tried=False,
        )

    def fights_on(self, side: Side) -> bool:
        """Whether a side has anyone in the battle, or still to come."""
        anyone = self.mission.orders(side).independents_fight_on
        return any(
            anyone or not self.platoon_of(stand).independent
            for stand in self.stands
            if stand.side is side and (stand.in_the_battle or self._will_come(stand))
        )

    def _will_come(self, stand: Stand) -> bool:
        """Independent teams come from reserve only with a platoon."""
        return stand.fate is Fate.WAITING and not self.platoon_of(stand).independent

    def but(self, **changes: Any) -> Self:
        """A change to anything but the table, the rules and the forces. What is cached is kept, if it still holds."""
        values = self.__dict__.copy()
        for field in changes:
            for name in FOLLOWS_FROM.get(field, ()):
                values.pop(name, None)
        values |= changes
        state = object.__new__(type(self))
        object.__setattr__(state, "__dict__", values)
        return state


@lru_cache(maxsize=4096)
def _gap(piece: Piece, base: Oblong) -> float:
    """Kept, as teams stand at a marker for turn after turn, and in the same places in game after game."""
    return float(piece.shape.distance(rectangle(*base)))


def holding_news(before: State, after: State) -> str:
    if after.holder is before.holder:
        return ""
    if after.holder is None:
        return f" The fort is abandoned, and its door is {after.door}."
    return f" The {after.holder} now holds the fort, and its door is {after.door}."
