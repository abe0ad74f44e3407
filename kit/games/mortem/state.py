"""Everything about a table that is being laid. The defender sits at the south edge."""

from collections import Counter
from dataclasses import KW_ONLY, replace
from functools import cached_property
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field

from kit.games.mortem.collection import Collection
from kit.games.mortem.house_rules import AnyScale, Density, HouseRules, Scale, Sector
from kit.games.mortem.terrain import Going, Player, Terrain, Territory
from kit.play.checked import Title, checked
from kit.play.names import Name, unused
from kit.play.objections import impossible
from kit.table.table import Edge, Piece, Table


class Flank(Name):
    OPEN = "open"
    DEEP_WATER = "deep water"
    TERRAIN = "terrain"


class Waterway(Name):
    RIVER = "river"
    STREAM = "stream"

    @property
    def kind(self) -> Terrain:
        return Terrain.RIVER if self is Waterway.RIVER else Terrain.STREAMS


Waterways = Annotated[
    tuple[Waterway, ...], Field(max_length=4), BeforeValidator(lambda some: [some] if isinstance(some, str) else some)
]


@checked
class Battlefield:
    """What the players settle before any terrain goes down."""

    territory: Territory = Territory.STANDARD
    density: Density = Density.NORMAL
    _: KW_ONLY
    west: Flank = Flank.OPEN
    east: Flank = Flank.OPEN
    waterways: Waterways = ()
    scale: AnyScale = Scale()

    @property
    def flanks(self) -> dict[Edge, Flank]:
        return {Edge.WEST: self.west, Edge.EAST: self.east}


class Purpose(Name):
    """Why a piece goes down, in the order of play."""

    SCENARIO = "scenario"
    WATER = "deep-water flank"
    FLANK = "secure flank"
    COMPULSORY = "compulsory"
    OPTIONAL = "optional"


class Duty(NamedTuple):
    """One player's turn to put a piece down."""

    purpose: Purpose
    player: Player
    flank: Edge | None = None
    waterway: Waterway | None = None


class Landing(NamedTuple):
    """What the sector die says."""

    sector: Sector
    on_edge: bool

    def __str__(self) -> str:
        return f"{self.sector} edge" if self.on_edge else self.sector.value


class Fate(Name):
    CHOSEN = "chosen"
    IN_HAND = "in hand"
    PLACED = "placed"
    SHIFTED = "shifted"
    PIVOTED = "pivoted"
    REMOVED = "removed"
    CENTRE = "lost in the centre"
    NO_ROOM = "lost for want of room"
    PASSED = "passed"


ON_TABLE = (Fate.PLACED, Fate.SHIFTED, Fate.PIVOTED)
IN_USE = (Fate.CHOSEN, Fate.IN_HAND, *ON_TABLE)


class Adjustment(Name):
    SHIFT = "shift"
    PIVOT = "pivot"
    REMOVE = "remove"


class Stage(Name):
    WATERWAY = "lay a waterway"
    WATER = "lay deep water"
    CHOOSE = "choose"
    ROLL = "roll for a sector"
    PLACE = "place"
    ADJUST = "adjust"
    DONE = "finished"


@checked
class Pick:
    """What became of one duty. `slot` is the compulsory piece that it stood for."""

    duty: Duty
    fate: Fate
    name: Title | None = None
    kinds: tuple[Terrain, ...] = ()
    slot: Going | None = None
    landing: Landing | None = None


@checked
class State:
    """Chosen pieces are `waiting` for their sector rolls, in the order of their picks.

    A pick is unfinished while its piece is in `hand`, at the origin, or the opponent has `options`.
    """

    battlefield: Battlefield
    rules: HouseRules
    table: Table
    collection: Collection = Collection()
    picks: tuple[Pick, ...] = ()
    hand: Piece | None = None
    options: tuple[Adjustment, ...] = ()
    waiting: tuple[Piece, ...] = ()

    @property
    def scale(self) -> Scale:
        return self.battlefield.scale

    @property
    def bw(self) -> float:
        return self.scale.bw

    @cached_property
    def duties(self) -> list[Duty]:
        """Every turn to put a piece down, from first to last."""
        quota, flanks = self.rules.quota(self.battlefield.density), self.battlefield.flanks
        players, first, compulsory = list(Player), Player.DEFENDER, quota.rough + quota.difficult
        lead = 0 if self.rules.defender_restarts else compulsory
        return [
            *(Duty(Purpose.SCENARIO, first, waterway=each) for each in self.battlefield.waterways),
            *(Duty(Purpose.WATER, first, edge) for edge in flanks if flanks[edge] is Flank.DEEP_WATER),
            *(Duty(Purpose.FLANK, who, edge) for edge in flanks if flanks[edge] is Flank.TERRAIN for who in players),
            *(Duty(Purpose.COMPULSORY, players[n % 2]) for n in range(compulsory)),
            *(Duty(Purpose.OPTIONAL, players[(lead + n) % 2]) for n in range(2 * quota.optional)),
        ]

    @cached_property
    def to_come(self) -> list[Duty]:
        done, left = Counter(pick.duty for pick in self.picks), []
        for duty in self.duties:
            done[duty] -= 1
            if done[duty] < 0:
                left.append(duty)
        return left

    @property
    def over(self) -> bool:
        return self.stage is Stage.DONE

    @cached_property
    def turn(self) -> int:
        """The number of the pick that is being chosen, rolled for, placed or answered."""
        fates = dict(enumerate((pick.fate for pick in self.picks), 1))
        if self.hand or self.options:
            return max(number for number, fate in fates.items() if fate not in (Fate.CHOSEN, Fate.PASSED))
        if self.waiting:
            first = min(number for number, fate in fates.items() if fate is Fate.CHOSEN)
            more = any(duty.purpose is self.picks[first - 1].duty.purpose for duty in self.to_come[:1])
            if not (more and self.rules.choose_all_first):
                return first
        return len(self.picks) + 1

    @property
    def pick(self) -> Pick:
        """The one that is being rolled for, placed or answered."""
        return self.picks[self.turn - 1]

    @property
    def duty(self) -> Duty:
        """The one in progress, or else the next."""
        return self.pick.duty if self.turn <= len(self.picks) else self.to_come[0]

    @property
    def stage(self) -> Stage:
        if self.turn <= len(self.picks):
            return Stage.PLACE if self.hand else Stage.ADJUST if self.options else Stage.ROLL
        if not self.to_come:
            return Stage.DONE
        return {Purpose.SCENARIO: Stage.WATERWAY, Purpose.WATER: Stage.WATER}.get(self.duty.purpose, Stage.CHOOSE)

    @property
    def player(self) -> Player:
        """Who acts next."""
        return self.duty.player.opponent if self.options else self.duty.player

    @property
    def slots(self) -> Counter[Going]:
        """The compulsory pieces that are still to be chosen."""
        quota = self.rules.quota(self.battlefield.density)
        wanted = Counter({Going.ROUGH: quota.rough, Going.DIFFICULT: quota.difficult})
        return wanted - Counter(pick.slot for pick in self.picks if pick.slot)

    @property
    def seas(self) -> list[Piece]:
        """The deep-water flanks."""
        return [self.table[pick.name] for pick in self.picks if pick.name and pick.duty.purpose is Purpose.WATER]

    @property
    def latest(self) -> Piece:
        """The piece being placed or adjusted."""
        return self.hand or self.table[self.pick.name or ""]

    @property
    def moment(self) -> str:
        if self.stage is Stage.DONE:
            return "The table is finished"
        return f"Pick {self.turn}, {self.duty.purpose}, {self.player} to {self.stage}"

    @property
    def in_use(self) -> set[str]:
        """The names of the pieces that are on the table, or chosen and yet to go there."""
        return {pick.name for pick in self.picks if pick.name and pick.fate in IN_USE}

    def with_pick(self, turn: int, pick: Pick) -> Self:
        return replace(self, picks=(*self.picks[: turn - 1], pick, *self.picks[turn:]))

    def free_name(self, kind: str) -> str:
        return unused(kind.title(), [piece.name for piece in (*self.table, *self.waiting, *self.collection.pieces)])

    def require(self, stage: Stage, doing: str) -> None:
        if self.stage is not stage:
            now = "the table is finished" if self.stage is Stage.DONE else f"the {self.player} is to {self.stage}"
            raise impossible("Order of play", f"This is no time to {doing}: {now}.")
