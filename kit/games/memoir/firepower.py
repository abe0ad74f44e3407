"""Each side's firepower in each light, with the units where they stand."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from kit.draw.charts import Bar, Bars
from kit.games.memoir.board import Board
from kit.games.memoir.day import Day
from kit.games.memoir.fire import Firer
from kit.games.memoir.forecast import LONGEST, Forecast
from kit.games.memoir.pieces import Side
from kit.play.checked import whole_number
from kit.play.names import Name
from kit.table.hexes import distance

if TYPE_CHECKING:
    import pandas as pd

EVEN = Fraction(1, 200)  # a smaller swing is nobody's gain


class Measure(Name):
    DICE = "dice"
    HITS = "hits"
    COVER = "cover"


TITLES = {
    Measure.DICE: "Battle dice on target",
    Measure.HITS: "Average hits",
    Measure.COVER: "Dice over all hexes covered",
}


class Opening(NamedTuple):
    """Each side's average firepower a turn after one starting time, and whose share is greater than by day."""

    start: str
    allies: float
    axis: float
    gains: str
    swing: float  # in points of its share of both sides' firepower


@dataclass(frozen=True, repr=False)
class Firepower:
    """Firepower before terrain, by three measures.

    For "dice" and "hits" every unit takes its best shot at an enemy. "cover" adds up its dice over every hex that
    it can fire on, so it tells even before the sides have closed.
    """

    board: Board
    day: Day

    @property
    def visibilities(self) -> range:
        return range(1, max(time.visibility for time in self.day.chart) + 1)

    def of(self, side: Side | str, visibility: int, measure: Measure | str = Measure.DICE) -> Fraction:
        """One side's firepower at one visibility."""
        whole_number(visibility, "the visibility", 1)
        measure = Measure(measure)
        add = sum if measure is Measure.COVER else max
        units = (
            [0, *(worth[measure] for hexes, worth in shots if hexes <= visibility)] for shots in self._shots[Side(side)]
        )
        return Fraction(sum(add(worths) for worths in units))

    def openings(self, turns: int = 6, measure: Measure | str = Measure.COVER) -> list[Opening]:
        whole_number(turns, "turns", 1, LONGEST)
        power = {side: {each: self.of(side, each, measure) for each in self.visibilities} for side in Side}
        by_day = _share(*(power[side][self.visibilities[-1]] for side in Side))
        openings = []
        for step, time in enumerate(self.day.chart):
            lights = list(Forecast(self.day, self.day.token(step), 1, turns).visibility.values())[:turns]
            allies, axis = (
                Fraction(sum(chance * power[side][each] for odds in lights for each, chance in odds.items()), turns)
                for side in Side
            )
            share = _share(allies, axis)
            swing = Fraction(0) if share is None or by_day is None else share - by_day
            gains = "neither" if abs(swing) < EVEN else Side.ALLIES if swing > 0 else Side.AXIS
            openings.append(
                Opening(
                    time.name, round(float(allies), 1), round(float(axis), 1), str(gains), round(100.0 * abs(swing), 1)
                )
            )
        return openings

    def by_start(self, turns: int = 6, measure: Measure | str = Measure.COVER) -> "pd.DataFrame":
        """A row for each starting time: the average firepower over the first turns, and who gains over daylight."""
        import pandas as pd

        return pd.DataFrame(self.openings(turns, measure)).set_index("start")

    def to_frame(self) -> "pd.DataFrame":
        """A row for each visibility, with each side's firepower by each measure."""
        import pandas as pd

        def column(side: Side, measure: Measure) -> list[float]:
            values = [self.of(side, each, measure) for each in self.visibilities]
            return [round(float(value), 1) if measure is Measure.HITS else int(value) for value in values]

        columns = {f"{side} {measure}": column(side, measure) for measure in Measure for side in Side}
        return pd.DataFrame(columns, index=pd.Index(self.visibilities, name="visibility"))

    def chart(self, measure: Measure | str = Measure.DICE) -> Bars:
        bars = [
            Bar(str(n), float(self.of(side, n, measure)), side.capitalize()) for side in Side for n in self.visibilities
        ]
        return Bars(f"{TITLES[Measure(measure)]}, by visibility", tuple(bars), per_cent=False)

    def __repr__(self) -> str:
        return self.to_frame().to_string()

    def _repr_html_(self) -> str:
        return self.to_frame().to_html()

    @cached_property
    def _shots(self) -> dict[Side, list[list[tuple[int, dict[Measure, Fraction | int]]]]]:
        """For each unit of each side, the range and worth of every shot that it has in the brightest light."""
        shots: dict[Side, list[list[tuple[int, dict[Measure, Fraction | int]]]]] = {side: [] for side in Side}
        for unit in self.board.units.values():
            if unit.side:
                firer = Firer(unit, self.board, self.day.rules, self.visibilities[-1])
                shots[unit.side].append([(distance(unit.at, at), _worth(firer, at)) for at in firer.field().dice])
        return shots


def _worth(firer: Firer, at: tuple[int, int]) -> dict[Measure, Fraction | int]:
    dice, aimed = firer.dice_at(at), firer.target(at) is not None
    return {Measure.DICE: dice * aimed, Measure.HITS: firer.hits(at).mean() if aimed else 0, Measure.COVER: dice}


def _share(allies: Fraction, axis: Fraction) -> Fraction | None:
    return allies / (allies + axis) if allies + axis else None
