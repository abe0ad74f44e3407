"""The laying of one table, from the territory to the last shift, and a forecast over many tables."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from shapely import Geometry

from kit.draw.charts import Bars
from kit.draw.scene import Pictured, Scene
from kit.draw.textures import heat_marks
from kit.games.mortem import generator
from kit.games.mortem.actions import (
    Agree,
    Choose,
    Collect,
    Discard,
    LayWater,
    LayWaterway,
    Leave,
    Pass,
    Pivot,
    Place,
    Prospect,
    Remove,
    Restock,
    RollSector,
    Shift,
    own_choices,
    prospects,
    ready_made_choices,
)
from kit.games.mortem.collection import Collection
from kit.games.mortem.drawing import layout_scene, sectored_scene
from kit.games.mortem.house_rules import USUAL, HouseRules, Scale, bare_table
from kit.games.mortem.positions import placing_constraints, room
from kit.games.mortem.sizing import polygon
from kit.games.mortem.state import ON_TABLE, Battlefield, Fate, Stage, State
from kit.games.mortem.terrain import Going, going_of, kinds_of
from kit.play.actions import Action
from kit.play.checked import instance, whole_number
from kit.play.game import Game
from kit.play.house_rules import rules_or
from kit.play.names import choose, counted
from kit.play.objections import Illegal, impossible
from kit.play.odds import Odds
from kit.table.table import Table

if TYPE_CHECKING:
    import pandas as pd


class Layout(Game[State], Pictured):
    """Two players lay a table, in centimetres, with the defender at its south edge.

    `west` and `east` may be secured by "deep water" or "terrain"; `waterways` lists any "river" and "stream".
    """

    kind = "mortem"
    state_type = State
    actions = (
        *(Agree, Collect, Discard, Restock, LayWaterway, LayWater),
        *(Choose, Pass, RollSector, Place, Shift, Pivot, Remove, Leave),
    )

    def __init__(
        self,
        territory: str = "standard",
        density: str = "normal",
        *,
        west: str = "open",
        east: str = "open",
        waterways: Sequence[str] = (),
        scale: Scale | str = "maximus",
        collection: Collection | None = None,
        rules: HouseRules | None = None,
        seed: int = 1,
    ) -> None:
        field = Battlefield(territory, density, west=west, east=east, waterways=waterways, scale=scale)  # type: ignore[arg-type]
        rules, owned = rules_or(rules, USUAL), Collection() if collection is None else collection
        super().__init__(
            State(field, rules, bare_table(field.scale, rules), instance(owned, Collection, "the collection")), seed
        )

    @property
    def table(self) -> Table:
        """The terrain so far, in centimetres."""
        return self.state.table

    @property
    def finished(self) -> bool:
        """Whether every pick has been made and answered."""
        return self.state.stage is Stage.DONE

    def choices(self) -> list[Choose]:
        """Every legal choice now: the collection's pieces, then the types in ready-made outlines."""
        self.state.require(Stage.CHOOSE, "choose a piece")
        return [*own_choices(self.state, self.state.duty), *ready_made_choices(self.state)]

    def prospects(self, choice: Choose) -> Odds[Prospect]:
        """The exact odds of what the sector die and the opponent's die would do to a choice on the table as it stands.

        Pieces that were chosen before it are placed first, and may take its room.
        """
        if not isinstance(choice, Choose):
            raise impossible("Choosing", f"{choice!r:.40} is not a choice. Ask about one such as Choose('woods').")
        if objections := self.objections(choice):
            raise Illegal(*objections)
        return prospects(choice.resolved(self.state).chosen(self.state), self.state.turn)

    def survival(self, choice: Choose) -> Fraction:
        """The chance that a choice is placed, and that the opponent can't then remove it."""
        return self.prospects(choice).chance(lambda prospect: prospect.survives)

    def positions(self, angle: float = 0) -> Geometry:
        """Where the centre of the piece in hand may go, when it is turned so many degrees."""
        self.state.require(Stage.PLACE, "place a piece")
        return room(placing_constraints(self.state), self.state.latest.moved(turn=Place((0, 0), angle).angle).shape)

    def suggestion(self, *, own: bool = False) -> Action[Any]:
        """A legal next action, chosen at random from the seed; with `own`, using only the collection."""
        state = self.state
        return generator.next_action(state, random.Random(f"{self.seed}/{state.turn}/{state.stage}"), own)

    def finish(self, *, own: bool = False) -> None:
        """Lay the rest of the table at random; with `own`, using only the collection."""
        while not self.finished:
            self.do(self.suggestion(own=own))

    @property
    def picks(self) -> "pd.DataFrame":
        """A row for each pick: whose it was, what the sector die said, and what became of it."""
        import pandas as pd

        rows = [(*map(str, p.duty[:2]), p.name or "", str(p.landing or ""), p.fate.value) for p in self.state.picks]
        columns = ["purpose", "player", "piece", "sector", "fate"]
        return pd.DataFrame(rows, columns=columns, index=pd.RangeIndex(1, len(rows) + 1, name="pick"))

    def scene(self) -> Scene:
        """A picture of the table, with the legal positions of any piece in play."""
        return layout_scene(self.state)

    @classmethod
    def audit(cls, state: State) -> None:
        """Refuse a saved state whose picks and pieces disagree."""
        for piece in (*state.table, *state.waiting, *filter(None, [state.hand])):
            kinds_of(piece)
        if {pick.name for pick in state.picks if pick.fate in ON_TABLE} != {piece.name for piece in state.table}:
            raise impossible("Saves", "The pieces on its table are not those that were placed.")
        held = [piece.name for piece in filter(None, (state.hand, *state.waiting))]
        if held != [pick.name for pick in state.picks if pick.fate in (Fate.IN_HAND, Fate.CHOSEN)]:
            raise impossible("Saves", "Its picks are not the pieces in play.")
        last = next((pick.fate for pick in state.picks[::-1] if pick.fate not in (Fate.CHOSEN, Fate.PASSED)), None)
        in_hand = sum(pick.fate is Fate.IN_HAND for pick in state.picks)
        if not in_hand == bool(state.hand) == (last is Fate.IN_HAND) or (state.options and last not in ON_TABLE):
            raise impossible("Saves", "Its last pick is not the piece in play.")
        for piece in filter(None, (state.hand, *state.waiting)):
            polygon(piece.shape)


def generate(territory: str = "standard", density: str = "normal", seed: int = 1, **options: Any) -> Table:
    """A legal table, laid at random with any of `Layout`'s options, and from the `collection` alone if given one.

    >>> generate("desert", "dense", seed=1)
    <Table 180 × 120 cm, pieces: ...>
    """
    layout = Layout(territory, density, seed=seed, **options)
    layout.finish(own=options.get("collection") is not None)
    return layout.table


def example(seed: int = 1) -> Layout:
    """A standard battlefield, laid at random, to look through or undo."""
    layout = Layout(seed=seed)
    layout.finish()
    return layout


MOST_TABLES = 5_000
CELLS = (45, 30)
BAND = 5  # BW in each bar of the chart
GOINGS = {
    "rough": (Going.ROUGH,),
    "difficult": (Going.DIFFICULT, Going.IMPASSABLE),
    "rough or difficult": (Going.ROUGH, Going.DIFFICULT, Going.IMPASSABLE),
}
INKS = {"rough": "amber", "difficult": "violet", "rough or difficult": "red"}


def open_lanes(table: Table, rear: float) -> list[float]:
    """The widths of the lanes of good going that run from one army's rear zone to the other's."""
    rear = min(rear, 0.49 * table.depth)
    field = shapely.box(0, rear, table.width, table.depth - rear)
    bad = [piece.shape.intersection(field) for piece in table if going_of(piece) is not Going.GOOD]
    lanes, clear_from = [], 0.0
    for west, _, east, _ in sorted(part.bounds for part in shapely.get_parts(bad) if part.area):
        lanes.append(west - clear_from)
        clear_from = max(clear_from, east)
    return [lane for lane in (*lanes, table.width - clear_from) if lane > 0]


@dataclass(frozen=True, eq=False)
class Forecast(Pictured):
    """Many `tables` for one battlefield, by their seeds, which a notebook shows as a heat map."""

    _start: State
    tables: dict[int, Table]

    def to_frame(self) -> "pd.DataFrame":
        """A row a table: its pieces, its open frontage in all and the widest lane of it, in BW."""
        import pandas as pd

        bw, rear = self._start.bw, self._start.rules.rear_zone
        lanes = {seed: open_lanes(table, rear * bw) for seed, table in self.tables.items()}
        rows = [(s, len(self.tables[s].pieces), sum(each) / bw, max(each, default=0) / bw) for s, each in lanes.items()]
        return pd.DataFrame(rows, columns=["seed", "pieces", "open frontage", "widest lane"]).set_index("seed")

    def heat(self, going: str = "rough or difficult") -> np.ndarray:
        """The share of tables with that going in each cell of a grid, south row first; impassable is difficult."""
        table, goings = self._start.table, GOINGS[choose(going, GOINGS, "going")]
        sides = zip(CELLS, (table.width, table.depth), strict=True)
        xs, ys = np.meshgrid(*((np.arange(cells) + 0.5) * side / cells for cells, side in sides))
        count = np.zeros(xs.shape)
        for each in self.tables.values():
            count += shapely.contains_xy(shapely.union_all([p.shape for p in each if going_of(p) in goings]), xs, ys)
        return count / len(self.tables)

    def scene(self, going: str = "rough or difficult") -> Scene:
        """The heat map of "rough" going, "difficult" going or both."""
        table, heat, going = self._start.table, self.heat(going), choose(going, GOINGS, "going")
        top = max(np.ceil(heat.max() * 5) / 5, 0.2)
        return sectored_scene(self._start).plus(heat_marks(heat, table.width, table.depth, going, top, INKS[going]))

    def chart(self) -> Bars:
        """How often the widest open lane has each width."""
        bands = Counter(int(width // BAND) for width in self.to_frame()["widest lane"])
        shares = {f"{n * BAND}+": bands[n] / len(self.tables) for n in range(min(bands), max(bands) + 1)}
        return Bars.of(f"Widest open lane,{self._start.scale.sign}", shares)

    def __repr__(self) -> str:
        tables, sign = self.to_frame(), self._start.scale.sign
        frontage, widest = tables["open frontage"], tables["widest lane"]
        width = self._start.table.width / self._start.bw
        return (
            f"Over {counted(len(tables), 'table')}, open frontage averages {frontage.mean():.1f} of {width:.0f}{sign}. "
            f"The widest lane averages {widest.mean():.1f}{sign}, and is at least "
            f"{widest.quantile(0.1, 'lower'):.1f}{sign} on nine tables in ten."
        )


def forecast(
    territory: str = "standard", density: str = "normal", *, tables: int = 100, seed: int = 1, **options: Any
) -> Forecast:
    """What `generate` gives for so many seeds in a row, starting from `seed`."""
    start = Layout(territory, density, seed=seed, **options).state
    seeds = range(seed, seed + whole_number(tables, "the number of tables", 1, MOST_TABLES))
    return Forecast(start, {each: generate(territory, density, each, **options) for each in seeds})
