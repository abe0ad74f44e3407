"""Each side's firepower in each light, with the units where they stand."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from kit.draw.charts import Bar, Bars
from kit.games.memoir.board import Board
from kit.games.memoir.day import Day
from kit.games.memoir.fire import Firer
from kit.games.memoir.forecast import LONGEST, Forecast
from kit.games.memoir.pieces import Side
from kit.play.checked import whole_number
from kit.play.names import Name
from kit.table.geometry.hexes import Hex, distance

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


@dataclass(frozen=True, repr=False)
class Firepower:
    """Firepower before terrain, by three measures.

    For "dice" and "hits" every unit takes its best shot at an enemy. "cover" adds up its dice over every hex that
    it can fire on, so it tells even before the sides have closed.
    """

    _board: Board
    _day: Day

    @property
    def _visibilities(self) -> range:
        return range(1, max(time.visibility for time in self._day.chart) + 1)

    def of(self, side: str, visibility: int, measure: str = "dice") -> Fraction:
        """One side's firepower at one visibility."""
        whole_number(visibility, "the visibility", 1)
        measure = Measure(measure)
        add = sum if measure is Measure.COVER else max
        units = (
            [0, *(worth[measure] for hexes, worth in shots if hexes <= visibility)] for shots in self._shots[Side(side)]
        )
        return Fraction(sum(add(worths) for worths in units))

    def by_start(self, turns: int = 6, measure: str = "cover") -> "pd.DataFrame":
        """A row for each starting time: the first turns' average firepower, and whose share beats daylight's."""
        import pandas as pd

        whole_number(turns, "turns", 1, LONGEST)
        power = {side: {each: self.of(side, each, measure) for each in self._visibilities} for side in Side}
        by_day = _share(*(power[side][self._visibilities[-1]] for side in Side))
        rows = []
        for step, time in enumerate(self._day.chart):
            lights = list(Forecast(self._day, self._day.token(step), 1, turns).visibility.values())[:turns]
            allies, axis = (
                Fraction(sum(chance * power[side][each] for odds in lights for each, chance in odds.items()), turns)
                for side in Side
            )
            share = _share(allies, axis)
            swing = Fraction(0) if share is None or by_day is None else share - by_day
            gains = "neither" if abs(swing) < EVEN else Side.ALLIES if swing > 0 else Side.AXIS
            rows.append((time.name, float(allies), float(axis), str(gains), 100.0 * abs(swing)))
        return pd.DataFrame(rows, columns=["start", "allies", "axis", "gains", "swing"]).set_index("start").round(1)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each visibility, with each side's firepower by each measure."""
        import pandas as pd

        def column(side: Side, measure: Measure) -> list[float]:
            values = [self.of(side, each, measure) for each in self._visibilities]
            return [round(float(value), 1) if measure is Measure.HITS else int(value) for value in values]

        columns = {f"{side} {measure}": column(side, measure) for measure in Measure for side in Side}
        return pd.DataFrame(columns, index=pd.Index(self._visibilities, name="visibility"))

    def chart(self, measure: str = "dice") -> Bars:
        """A chart of one measure, for each side at each visibility."""
        bars = [
            Bar(str(n), float(self.of(side, n, measure)), side.capitalize())
            for side in Side
            for n in self._visibilities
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
        for unit in self._board.units.values():
            if unit.side:
                firer = Firer(unit, self._board, self._day.rules, self._visibilities[-1])
                shots[unit.side].append([(distance(unit.at, at), _worth(firer, at)) for at in firer.field().dice])
        return shots


def _worth(firer: Firer, at: Hex) -> dict[Measure, Fraction | int]:
    dice, aimed = firer.dice_at(at), firer.target(at) is not None
    return {Measure.DICE: dice * aimed, Measure.HITS: firer.hits(at).mean() if aimed else 0, Measure.COVER: dice}


def _share(allies: Fraction, axis: Fraction) -> Fraction | None:
    return allies / (allies + axis) if allies + axis else None
