"""Exact odds of the light to come, from the very rule that moves the token."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from kit.draw.charts import Bar, Bars
from kit.draw.scene import Pictured, Scene
from kit.games.memoir.air import survival
from kit.games.memoir.day import Day, Light, Token
from kit.games.memoir.odds_grid import forecast_scene
from kit.play.checked import whole_number
from kit.play.odds import Odds

if TYPE_CHECKING:
    import pandas as pd

LONGEST = 60
MOST_DICE = 24
LATER = "later"

Wait = Odds[int | str]
"""The odds of a number of turns, or of "later" than the forecast reaches."""


@lru_cache(maxsize=1024)
def _next_turn(day: Day, token: Token) -> Odds[Token]:
    return Odds.of(partial(day.advance, token))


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
            tokens.append(tokens[-1].then(partial(_next_turn, self._day)))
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
            return light.planes_stay * survival(count, self._day.rules)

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
            onward = Odds(running).then(partial(_next_turn, self._day))
            running = {token: chance * lasting[-1] for token, chance in onward.items()}
        ended: dict[int | str, Fraction] = dict(enumerate(before - after for before, after in pairwise(lasting)))
        return Odds(ended | {LATER: lasting[-1]})
