"""Exact odds of the light to come, from the very rule that moves the token, and each side's firepower in it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from kit.draw.charts import Bar, Bars
from kit.draw.scene import Pictured, Scene
from kit.games.memoir.board import Board
from kit.games.memoir.day import Day, Light, Token, survival
from kit.games.memoir.drawing import forecast_scene
from kit.games.memoir.fire import Firer
from kit.games.memoir.pieces import Side
from kit.play.checked import whole_number
from kit.play.names import Name
from kit.play.odds import Odds
from kit.table.geometry.hexes import Hex, distance

if TYPE_CHECKING:
    import pandas as pd


LONGEST = 60
MOST_DICE = 24
LATER = "later"

Wait = Odds[int | str]
"""The odds of a number of turns, or of "later" than the forecast reaches."""


@dataclass(frozen=True, repr=False)
class Forecast(Pictured):
    """The light on this `turn` and on so many `turns` after it."""

    _day: Day
    _token: Token
    turn: int
    turns: int

    def __post_init__(self) -> None:
        whole_number(self.turns, "turns", 1, LONGEST)

    @cached_property
    def visibility(self) -> dict[int, Odds[int]]:
        """For each turn, the odds of each visibility."""
        tokens = [Odds({self._token: 1})]
        for _ in range(self.turns):
            tokens.append(tokens[-1].then(self._day.next_turn))
        return {turn: odds.map(lambda token: token.time.visibility) for turn, odds in enumerate(tokens, self.turn)}

    @property
    def until_dark(self) -> Wait:
        """The odds of the turns until it is close assault only: 0 if it is now."""
        return self._wait(lambda light, _: Fraction(not light.close_assault_only))

    @property
    def until_daylight(self) -> Wait:
        """The odds of the turns until full daylight: 0 if it is now."""
        return self._wait(lambda light, _: Fraction(not light.full_daylight))

    def plane(self, dice: int = 0, *, checks: bool = True) -> Wait:
        """The odds of the turns that a plane which is up now stays up, counting this one.

        On each later turn it takes an Air Check of so many `dice` and those for darkness. Without `checks`, only
        the light sends it home.
        """
        whole_number(dice, "dice", 0, MOST_DICE)

        def stays(light: Light, waited: int) -> Fraction:
            count = dice + light.extra_air_dice if checks and waited else 0
            return survival(count, self._day.rules) if light.planes_stay else Fraction(0)

        return self._wait(stays)

    def plane_chart(self, dice: int = 0) -> Bars:
        """A chart of the chance that a plane is still up on each turn, with Air Checks and without."""
        waits = {"light alone": self.plane(checks=False), "with Air Checks": self.plane(dice)}
        bars = [
            Bar(str(self.turn + waited), float(1 - sum(odds.get(n, 0) for n in range(waited + 1))), series)
            for series, odds in waits.items()
            for waited in range(self.turns + 1)
        ]
        return Bars("Chance that a plane is still up, by turn", tuple(bars))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each turn, with the chance of each visibility in per cent."""
        import pandas as pd

        levels = sorted({time.visibility for time in self._day.chart})
        rows = {turn: [round(100.0 * odds.get(n, 0), 1) for n in levels] for turn, odds in self.visibility.items()}
        return pd.DataFrame.from_dict(rows, orient="index", columns=levels).rename_axis(
            index="turn", columns="visibility"
        )

    def scene(self) -> Scene:
        """A picture of the odds of each visibility on each turn."""
        return forecast_scene(self.visibility, self._day)

    def __repr__(self) -> str:
        return f"<Forecast: {self._day.cycle} cycle, turns {self.turn} to {self.turn + self.turns}>"

    def _wait(self, goes_on: Callable[[Light, int], Fraction]) -> Wait:
        """The odds of how long something lasts, from its chance of lasting through a turn's light after a wait."""
        running, lasting = {self._token: Fraction(1)}, [Fraction(1)]
        for waited in range(self.turns + 1):
            lights = {token: Light.at(token.time.visibility, self._day.rules) for token in running}
            running = {token: chance * goes_on(lights[token], waited) for token, chance in running.items()}
            lasting.append(sum(running.values(), start=Fraction(0)))
            if not lasting[-1]:
                break
            onward = Odds(running).then(self._day.next_turn)
            running = {token: chance * lasting[-1] for token, chance in onward.items()}
        ended: dict[int | str, Fraction] = dict(enumerate(before - after for before, after in pairwise(lasting)))
        return Odds(ended | {LATER: lasting[-1]})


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
    """Firepower after terrain, by three measures.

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
    return {
        Measure.DICE: dice if aimed else 0,
        Measure.HITS: firer.hits(at).mean() if aimed else 0,
        Measure.COVER: dice,
    }


def _share(allies: Fraction, axis: Fraction) -> Fraction | None:
    return allies / (allies + axis) if allies + axis else None
