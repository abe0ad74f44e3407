import pytest

import kit
from kit.games import memoir
from kit.games.memoir import AmendRules, Battle, EndTurn, HouseRules, SetTime
from tests.games.memoir.boards import CHART, stars
from tests.hands import rules_file
from tests.outside import ROOT, read_by

DAY = [6, 6, 5, 4, 3, 2, 1, 1, 2, 3, 4, 5]


def times(battle, *rolls):
    """The time of day after each turn, given its stars or None where nothing is rolled."""
    seen = []
    for count in rolls:
        battle.do(EndTurn(), [] if count is None else stars(count))
        seen.append(battle.state.token.time.name)
    return seen


def test_the_fixed_cycle_starts_in_the_afternoon_and_wraps():
    assert [memoir.visibility(turn) for turn in range(1, 25)] == DAY * 2
    assert memoir.visibility(12 * 10**12 + 7) == 1
    battle = Battle()
    for expected in DAY * 2:
        assert battle.light.visibility == expected
        assert not battle.do(EndTurn()).throws


def test_any_start_and_chosen_lengths():
    lengths = {"NIGHT": 3, "afternoon": 1}
    assert [memoir.visibility(turn, start="evening", lengths=lengths) for turn in range(1, 12)] == [
        2,
        1,
        1,
        1,
        2,
        3,
        4,
        5,
        6,
        5,
        4,
    ]


def test_the_random_cycle_counts_the_afternoon_and_the_night_and_rolls_for_the_rest():
    battle = Battle(cycle="random", lengths={"night": 1})
    assert times(battle, None, None, 0, 2, 4, None, 1, 4) == [
        *("Afternoon", "Late Afternoon", "Late Afternoon", "Twilight"),
        *("Night", "Dawn", "Morning", "Afternoon"),
    ]


def test_the_readings_of_the_random_cycle_are_house_rules():
    def battle(start, **rules):
        return Battle(cycle="random", start=start, rules=HouseRules(**rules))

    assert times(battle("evening", stars_stop=False), 3) == ["Morning"]
    assert times(battle("night", steps_on=False), None, 0, 2) == ["Night", "Night", "Morning"]
    twice = battle("dawn", rolls_a_turn=2)
    twice.do(EndTurn(), stars(1) + stars(2))
    assert twice.light.visibility == 5
    assert times(battle("evening", rolls_a_turn=2), 1) == ["Night"]
    assert battle("midday", full_daylight=5).light.full_daylight


@pytest.mark.parametrize(("cycle", "lights"), [("night", [1, 1, 4, 6, 6]), ("reversed", [6, 6, 3, 1, 1])])
def test_the_official_night_rules_stop_rolling_at_the_end(cycle, lights):
    battle = Battle(cycle=cycle)
    times(battle, 0, 3, 4, None)
    assert [battle.state_at(step).light.visibility for step in range(5)] == lights


def test_house_rules_change_the_official_nights_dice_and_end():
    battle = Battle(cycle="night", rules=HouseRules(night_dice=3, night_ends=3))
    battle.do(EndTurn(), stars(3)[:3])
    assert battle.light.visibility == 3


@pytest.mark.parametrize(
    ("time", "close", "cards", "enter", "stay", "extra"),
    [
        ("night", True, False, False, False, 0),
        ("dawn", False, False, False, False, 0),
        ("morning", False, False, False, True, 2),
        ("mid-morning", False, False, False, True, 1),
        ("midday", False, False, True, True, 0),
        ("afternoon", False, True, True, True, 0),
    ],
)
def test_what_holds(time, close, cards, enter, stay, extra):
    light = Battle(start=time).light
    assert (light.close_assault_only, light.full_daylight) == (close, cards)
    assert (light.planes_enter, light.planes_stay, light.extra_air_dice) == (enter, stay, extra)


def test_changing_the_cycle_keeps_the_time_where_the_chart_is_the_same():
    battle = Battle(start="sunset")
    battle.do(SetTime(cycle="random"))
    assert battle.state.moment == "Turn 1, Sunset"
    battle.do(SetTime(cycle="night"))
    assert battle.state.moment == "Turn 1, Night"


@pytest.mark.parametrize(
    ("chart", "time"),
    [
        ([("Small hours", 1), *CHART], "Afternoon"),
        ([time._replace(name=f"Step {n}") for n, time in enumerate(CHART)], "Step 5"),
        ([("Fog", 2)], "Fog"),
    ],
)
def test_the_token_keeps_its_place_when_the_chart_is_edited(chart, time):
    battle = Battle()
    battle.do(EndTurn())
    battle.do(AmendRules({"chart": chart}))
    assert battle.state.token.time.name == time
    assert not battle.state.rules.chart_is_assumed


def test_a_chart_comes_from_toml_and_goes_back():
    rules = HouseRules.read(ROOT / "examples/memoir-short-day.toml")
    assert [memoir.visibility(turn, rules=rules) for turn in range(1, 10)] == [6, 6, 4, 2, 1, 1, 1, 3, 6]
    assert read_by(HouseRules.read, rules_file(memoir.desk(Battle(rules=rules))), "mine.toml") == rules


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: HouseRules(chart=[("Murk", 0)]), "Murk has a visibility of 0"),
        (lambda: HouseRules(chart=[]), "0 steps"),
        (lambda: HouseRules(chart=[("Dusk", 2), ("dusk", 3)]), "Two times of day"),
        (lambda: Battle(lengths={"night": 0}), "Night lasts 0 turns"),
        (lambda: Battle(cycle="night", lengths={"night": 3}), "Leave the lengths out"),
        (lambda: Battle(lengths=3), "by name"),
        (lambda: Battle(start="twighlight"), "Did you mean 'Twilight'"),
        (lambda: Battle(cycle="randm"), "Did you mean 'random'"),
        (lambda: Battle("beach.m44"), "read_scenario"),
        (lambda: memoir.visibility(0), "1 or more"),
        (lambda: Battle().forecast(10**6), "from 1 to 60"),
    ],
)
def test_bad_input_is_explained(call, cause):
    with pytest.raises(kit.Illegal, match=cause):
        call()
