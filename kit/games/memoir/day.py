"""The token's way round the chart, and what holds in each light."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import NamedTuple

from kit.games.memoir.house_rules import USUAL, HouseRules, Symbol, TimeOfDay
from kit.play.checked import checked, whole_number
from kit.play.dice import Cup, Dice
from kit.play.frozen import cached_method
from kit.play.house_rules import rules_or
from kit.play.names import Name, choose, counted, fold
from kit.play.objections import impossible
from kit.play.odds import Odds

USUAL_START = "afternoon"
STAR_DICE = 4
CLOSE_ASSAULT = 1
PLANES_ENTER = 5
PLANES_STAY = 3
EXTRA_AIR_DICE = {4: 1, 3: 2}


class Cycle(Name):
    FIXED = "fixed"
    RANDOM = "random"
    NIGHT = "night"  # the official night rules
    REVERSED = "reversed"  # the same, from daylight down

    @property
    def official(self) -> bool:
        return self in (Cycle.NIGHT, Cycle.REVERSED)


class Token(NamedTuple):
    """The token's step of the chart, counted from 0, and the turns that it has already `spent` there."""

    step: int
    time: TimeOfDay
    spent: int = 0


@checked
class Day:
    """One way of moving the token."""

    cycle: Cycle
    rules: HouseRules

    @cached_property
    def chart(self) -> tuple[TimeOfDay, ...]:
        if not self.cycle.official:
            return self.rules.chart
        between = (TimeOfDay(f"Visibility {hexes}", hexes) for hexes in range(2, self.rules.night_ends))
        rising = (TimeOfDay("Night", 1), *between, TimeOfDay("Daylight", self.rules.night_ends))
        return rising if self.cycle is Cycle.NIGHT else rising[::-1]

    def token(self, step: int) -> Token:
        return Token(step, self.chart[step])

    def start(self, time: str | None = None) -> Token:
        """The token on a time of day; by default on the Afternoon, or the brightest step of a chart without one."""
        names = [each.name for each in self.chart]
        if time is not None:
            return self.token(names.index(choose(time, names, "time of day")))
        if self.cycle.official:
            return self.token(0)
        usual = max(self.chart, key=lambda each: (fold(each.name) == USUAL_START, each.visibility))
        return self.token(self.chart.index(usual))

    def seated(self, token: Token) -> Token:
        """A token on this chart, which may have been edited under it: on its time of day, or else at its height."""
        names = [time.name for time in self.chart]
        step = names.index(token.time.name) if token.time.name in names else min(max(token.step, 0), len(names) - 1)
        return Token(step, self.chart[step], min(max(token.spent, 0), self.chart[step].turns - 1))

    def counts_turns(self, time: TimeOfDay) -> bool:
        return self.cycle is Cycle.FIXED or time.timed

    def dice_due(self, token: Token) -> int:
        """The dice of the roll that ends this turn, if one does."""
        if self.cycle.official:
            return self.rules.night_dice if token.step < len(self.chart) - 1 else 0
        waiting = token.time.timed and (token.spent + 1 < token.time.turns or self.rules.steps_on)
        return 0 if self.cycle is Cycle.FIXED or waiting else STAR_DICE

    def advance(self, token: Token, dice: Dice) -> Token:
        """Where the token stands once both players have played."""
        if count := self.dice_due(token):
            for _ in range(1 if self.cycle.official else self.rules.rolls_a_turn):
                stars = dice.tally("stars", "the light", self.rules.die("faces", symbols=True), count)[Symbol.STAR]
                token = self._climb(token, stars)
                if stars and token.time.timed:
                    break
            return token
        if self.cycle.official:
            return token
        return token._replace(spent=token.spent + 1) if token.spent + 1 < token.time.turns else self._climb(token, 1)

    @cached_method(None)
    def next_turn(self, token: Token) -> Odds[Token]:
        return Odds.of(partial(self.advance, token))

    def _climb(self, token: Token, steps: int) -> Token:
        for _ in range(steps):
            above, top = token.step + 1, len(self.chart)
            token = self.token(min(above, top - 1) if self.cycle.official else above % top)
            if token.time.timed and self.rules.stars_stop:
                break
        return token


@dataclass(frozen=True)
class Light:
    """What holds at one visibility."""

    visibility: int
    full_daylight: bool  # or else Air Power and Barrage only order one unit

    @classmethod
    def at(cls, visibility: int, rules: HouseRules) -> "Light":
        """What holds at a visibility, under some house rules."""
        return cls(visibility, visibility >= rules.full_daylight)

    @property
    def close_assault_only(self) -> bool:
        """Whether units fight only those next to them."""
        return self.visibility <= CLOSE_ASSAULT

    @property
    def planes_enter(self) -> bool:
        """Whether a plane may come on."""
        return self.visibility >= PLANES_ENTER

    @property
    def planes_stay(self) -> bool:
        """Whether a plane may be up."""
        return self.visibility >= PLANES_STAY

    @property
    def extra_air_dice(self) -> int:
        """The dice that the gloom adds to an Air Check."""
        return EXTRA_AIR_DICE.get(self.visibility, 0)

    def rulings(self) -> dict[str, str]:
        """What holds, in a few words for each thing that the light touches."""
        planes = "enter or stay" if self.planes_enter else "stay, but none enter"
        extra = counted(self.extra_air_dice, "extra die", "extra dice") if self.extra_air_dice else "no extra dice"
        return {
            "Range": "close assault only" if self.close_assault_only else f"up to {self.visibility} hexes",
            "Air Power, Barrage": "as printed" if self.full_daylight else "order one unit only",
            "Planes": f"may {planes}" if self.planes_stay else "none may enter or stay",
            "Air Checks": extra if self.planes_stay else "none",
        }

    def __repr__(self) -> str:
        return "\n".join(f"{what}: {ruling}" for what, ruling in self.rulings().items())


def visibility(
    turn: int,
    *,
    start: str | None = None,
    lengths: Mapping[str, int] | None = None,
    rules: HouseRules | None = None,
) -> int:
    """The visibility in hexes on a turn of the fixed cycle, where turn 1 is the first.

    >>> [visibility(turn) for turn in range(1, 14)]
    [6, 6, 5, 4, 3, 2, 1, 1, 2, 3, 4, 5, 6]
    """
    day = day_of(Cycle.FIXED, lengths, rules)
    token = day.start(start)
    for _ in range((whole_number(turn, "the turn", 1) - 1) % sum(time.turns for time in day.chart)):
        token = day.advance(token, Cup())
    return token.time.visibility


def day_of(cycle: Cycle | str, lengths: Mapping[str, int] | None, rules: HouseRules | None) -> Day:
    """A day from a player's arguments."""
    day = Day(Cycle(cycle), rules_or(rules, USUAL))
    if not isinstance(lengths, Mapping | None):
        raise impossible("Lengths", 'Give the turns by name, such as lengths={"afternoon": 3, "night": 1}.')
    if not lengths:
        return day
    if day.cycle.official:
        raise impossible("Lengths", "The official night rules roll every turn. Leave the lengths out.")
    turns = {day.start(name).time.name: length for name, length in lengths.items()}
    chart = [time._replace(turns=turns.get(time.name, time.turns)) for time in day.chart]
    return Day(day.cycle, day.rules.amended({"chart": chart}))


CYCLES = {
    Cycle.FIXED: "Day Cycle",
    Cycle.RANDOM: "Random Cycle",
    Cycle.NIGHT: "Official night rules",
    Cycle.REVERSED: "Official night rules, reversed",
}


def is_downed(count: int, rules: HouseRules, dice: Dice, actor: str = "a plane") -> bool:
    return dice.tally("Air Check", actor, rules.die("faces", symbols=True), count)[rules.air_check_downs] > 0


def survival(count: int, rules: HouseRules) -> Fraction:
    """The chance of coming through an Air Check of so many dice."""
    return Odds.of(partial(is_downed, 1, rules))[False] ** count
