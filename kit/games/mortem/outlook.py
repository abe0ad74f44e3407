"""Over many tables: where bad going tends to fall, and how much open frontage is left."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from kit.draw.charts import Bars
from kit.draw.scene import Pictured, Scene
from kit.games.mortem.drawing import sectored_scene
from kit.games.mortem.layout import Layout, generate
from kit.games.mortem.pieces import going_of
from kit.games.mortem.state import State
from kit.games.mortem.terrain import Going
from kit.play.checked import whole_number
from kit.play.names import choose, counted
from kit.table.table import Table

if TYPE_CHECKING:
    import pandas as pd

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
        from kit.draw.textures import heat_marks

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
