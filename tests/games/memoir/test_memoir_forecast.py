from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from kit.games import memoir
from kit.games.memoir import Battle
from tests.games.memoir.boards import CHART, board_of

TURNS = 5
STARS = [Fraction(comb(4, count) * 5 ** (4 - count), 6**4) for count in range(5)]
LIGHTS = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2]


def random_cycle(step, rolls, lengths):
    """The visibility on each turn, by the sheet; a turn that rolls nothing ignores its stars."""
    lights, spent = [LIGHTS[step]], 0
    for stars in rolls:
        if step in lengths:
            step, spent = (step, spent + 1) if spent + 1 < lengths[step] else (step + 1, 0)
        else:
            step = min(step + stars, 5 if step < 5 else 10) % 10
        lights.append(LIGHTS[step])
    return lights


def enumerated(lights_of):
    """Every way that the stars can fall, as the chance of each run of visibilities."""
    days = Counter()
    for rolls in product(range(5), repeat=TURNS):
        days[tuple(lights_of(rolls))] += prod(STARS[stars] for stars in rolls)
    return days


def gathered(days, question):
    answers = Counter()
    for lights, chance in days.items():
        answers[question(lights)] += chance
    return dict(answers)


def first(test):
    return lambda lights: next((turn for turn, light in enumerate(lights) if test(light)), "later")


def plane_odds(days, dice):
    odds = Counter()
    for lights, chance in days.items():
        for turn, light in enumerate(lights):
            stays = 0 if light < 3 else Fraction(5, 6) ** (dice + {4: 1, 3: 2}.get(light, 0)) if turn else 1
            odds[turn] += chance * (1 - stays)
            chance *= stays
        odds["later"] += chance
    return dict(+odds)


def assert_matches(forecast, days):
    for turn in range(TURNS + 1):
        assert dict(forecast.visibility[turn + 1]) == gathered(days, lambda lights, turn=turn: lights[turn])
    assert dict(forecast.until_dark) == gathered(days, first(lambda light: light == 1))
    assert dict(forecast.until_daylight) == gathered(days, first(lambda light: light == 6))
    assert dict(forecast.plane(checks=False)) == gathered(days, first(lambda light: light < 3))
    assert dict(forecast.plane(dice=2)) == plane_odds(days, 2)


@pytest.mark.parametrize("step", range(10))
def test_the_random_cycle_matches_enumeration(step):
    battle = Battle(cycle="random", start=CHART[step].name, lengths={"night": 1, "afternoon": 2})
    assert_matches(battle.forecast(TURNS), enumerated(lambda rolls: random_cycle(step, rolls, {0: 1, 5: 2})))


@pytest.mark.parametrize(
    ("cycle", "light"), [("night", lambda n: min(6, 1 + n)), ("reversed", lambda n: max(1, 6 - n))]
)
def test_the_official_rules_match_enumeration(cycle, light):
    days = enumerated(lambda rolls: [light(sum(rolls[:turn])) for turn in range(TURNS + 1)])
    assert_matches(Battle(cycle=cycle).forecast(TURNS), days)


def test_the_fixed_cycle_is_certain_and_counts_from_the_present_turn():
    assert_matches(Battle().forecast(TURNS), {(6, 6, 5, 4, 3, 2): Fraction(1)})
    battle = Battle()
    battle.do(memoir.EndTurn())
    assert dict(battle.forecast().until_dark) == {5: 1}
    assert battle.forecast(2).to_frame().idxmax(axis=1).to_dict() == {2: 6, 3: 5, 4: 4}


def test_the_planes_chart_shows_the_chance_of_being_up():
    bars = Battle(start="late afternoon").forecast(3).plane_chart().bars
    assert [bar.value for bar in bars] == pytest.approx([1, 1, 1, 0, 1, 5 / 6, (5 / 6) ** 3, 0])


def test_firepower_is_each_units_best_shot():
    # The gun is 5 from the infantry; the tank is 2 from it.
    firepower = Battle(board_of(gunger=[(4, 2)], tankger=[(4, 16)], infus=[(4, 12)])).firepower()
    frame = firepower.to_frame()
    assert list(frame["axis dice"]) == [0, 3, 3, 3, 4, 4]
    assert list(frame["allies dice"]) == [0, 2, 2, 2, 2, 2]
    assert firepower.of("axis", 6, "hits") == 4 * Fraction(3, 6)
    assert firepower.of("allies", 6, "hits") == 2 * Fraction(2, 6)
    # Rings of 6, 12 and 18 hexes, but for the one behind the tank.
    assert list(frame["allies cover"])[:3] == [18, 18 + 24, 18 + 24 + 17]


def test_the_side_without_the_guns_gains_from_a_dark_start():
    firepower = Battle(board_of(gunger=[(4, 2)], tankger=[(4, 16)], infus=[(4, 12)])).firepower()
    starts = firepower.by_start(turns=2, measure="dice")
    assert tuple(starts.loc["Afternoon"]) == (2, 4, "neither", 0)
    assert tuple(starts.loc["Sunset"]) == (2, 3, "allies", round(100 * (2 / 5 - 2 / 6), 1))
    assert tuple(starts.loc["Night"]) == (0, 0, "neither", 0)
