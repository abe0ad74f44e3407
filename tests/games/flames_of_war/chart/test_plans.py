import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from multiprocessing import get_context

import icepool
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, binomtest

import kit
from kit.games.flames_of_war import Force, chart
from kit.games.flames_of_war.battle.state import Target
from kit.games.flames_of_war.simulator import raids, simulation
from tests.games.flames_of_war.raids import JEEP, RIFLES, piece, raid_with
from tests.outside import starting_at

pytestmark = pytest.mark.xdist_group("simulator")

WORTH = {"oasis": [0, 0, 1, 1, 1, 2], "village": [0, 0, 1, 1, 1, 1]}
KINDS = ["wadi", "escarpment", "oasis", "wreckage", "uneven ground", "village"]
SKILLS = {"conscript": 5, "trained": 4, "veteran": 3}


def by_icepool(kinds, skill, teams, turns):
    charted = (teams * turns) @ (icepool.d6 >= SKILLS[skill]) > 0
    total = sum((charted.if_else(icepool.Die(WORTH.get(kind, [1])), 0) for kind in kinds), icepool.Die([0])).clip(0, 6)
    return {count: Fraction(ways, total.denominator()) for count, ways in total.items() if ways}


@given(
    st.lists(st.sampled_from(KINDS), max_size=6), st.sampled_from(list(SKILLS)), st.integers(0, 5), st.integers(0, 3)
)
def test_survey_odds_equal_icepools(kinds, skill, teams, turns):
    assert dict(chart.survey_odds(kinds, skill, teams, turns)) == by_icepool(kinds, skill, teams, turns)


@pytest.mark.parametrize(
    ("kinds", "cause"), [("wadi", "Give a list"), (["waddy"], "'wadi'"), (["wadi"] * 61, "0 to 60")]
)
def test_bad_kinds(kinds, cause):
    with pytest.raises(kit.Illegal, match=cause):
        chart.survey_odds(kinds)


def test_the_odds_of_the_light_and_of_reserves():
    assert list(chart.light_odds(4).items())[:2] == [
        ("turn 3, defender", Fraction(1, 3)),
        ("turn 4, attacker", Fraction(10, 27)),
    ]
    assert chart.light_odds(4)["later"] == Fraction(2, 3) ** 6
    assert chart.reserve_odds(3, platoons=2) == {0: Fraction(64, 729), 1: Fraction(192, 729), 2: Fraction(473, 729)}


def frequency(raid, action, question, trials=400):
    def once(seed):
        game = starting_at(chart.Raid, raid.state, seed)
        game.do(action)
        return bool(question(game.state))

    return binomtest(sum(map(once, range(trials))), trials).proportion_ci(0.999)


def test_played_frequencies_agree_with_the_exact_odds():
    survey = raid_with(
        {"A": (JEEP, (19.3, 22), (19.3, 26))}, piece("oasis", 20, 20, 28, 28, name="It"), skill="conscript"
    )
    facts = {"turn": 3, "side": "defender", "phase": "starting step", "time_of_day": "dusk"}
    start = raid_with({"A": (JEEP, (9, 9)), "Z": (RIFLES, None)}, **facts)
    duel, shot = raid_with({"A": (JEEP, (9, 9)), "Z": (JEEP, (19, 9))}, phase="shooting step"), chart.Shoot("A", "Z")
    for raid, action, question, exact in [
        (
            survey,
            chart.Chart("It"),
            lambda state: state.target("It").worth == 1,
            chart.survey_odds(["oasis"], "conscript", 2)[1],
        ),
        (start, chart.StartTurn(), lambda state: state.night, chart.light_changed(1)),
        (start, chart.StartTurn(), lambda state: state.arrivals, chart.reserve_odds(2, 1)[1]),  # three dice, either way
        (duel, shot, lambda state: not state.members("Z"), duel.fire_odds("A", "Z").destroyed[1]),
    ]:
        low, high = frequency(raid, action, question)
        assert low < exact < high


def test_the_luck_report_counts_each_sides_tests():
    raid = raid_with({"A": (RIFLES, *((x, 10) for x in range(4, 64, 3)))})
    raid.do(chart.DigIn("A"), [1] * 12 + [6] * 8)
    line = raid.luck.loc["attacker", "digging"]
    assert list(line) == [20, 8, 13.3, *binom.interval(0.9, 20, 2 / 3), "unlucky"]


def strung_out(*kinds, troops=None, extra=()):
    hazards = [piece(kind, 14 + 8 * n, 22, 17 + 8 * n, 26, name=f"H{n}") for n, kind in enumerate(kinds)]
    return raid_with(troops or {"A": (JEEP, (10, 21)), "Z": (RIFLES, None)}, *hazards, *extra)


def test_a_plan_takes_four_sure_hazards_in_order_and_leaves_the_doubtful():
    plan = strung_out("wreckage", "oasis", "wreckage", "wreckage", "village", "wreckage").plan()
    assert (plan.orders, plan.chance) == ({"A": ("H0", "H2", "H3", "H5")}, 1)
    # Each of four surveys by one veteran team takes 1.5 turns on average, not 1.
    assert plan.expected_turns == pytest.approx(len(plan.legs) + 4 * 0.5)
    assert plan.to_frame()["A"].iloc[-1] == "escape"


def test_a_plan_allows_for_oases_being_worth_nothing():
    plan = strung_out("wreckage", "wreckage", "wreckage", "oasis", "village").plan()
    assert (len(plan.orders["A"]), plan.chance) == (5, 1 - Fraction(1, 3) ** 2)


def test_platoons_share_the_work_and_replan():
    raid = strung_out(*["wreckage"] * 6, troops={"A": (JEEP, (13.3, 24)), "B": (JEEP, (44, 20))})
    assert raid.plan().orders["A"][0] == "H0"
    assert len(raid.plan().orders["B"]) >= 2
    raid.do(chart.Chart("H0"), [6, 6])
    assert sum(map(len, raid.plan().orders.values())) == 3
    raid.do(chart.Casualty("A"))
    assert len(raid.plan().orders["B"]) == 4


def test_a_hazard_that_cannot_be_reached_is_reported_and_is_no_loss():
    keep = piece("building", 18, 16, 29, 32)
    raid = strung_out(
        "wreckage", "wreckage", extra=[replace(keep, shape=keep.shape.difference(keep.shape.buffer(-0.5)))]
    )
    assert raid.plan().unreachable == ("H1",)
    (row,) = chart.simulate(1, raid=raid).itertuples()
    assert (row.status, row.result) == ("can't reach H1", None)


@pytest.fixture(scope="module")
def games():
    return chart.simulate(6)


def test_any_row_opens_as_a_game_with_no_objection_overruled(games):
    row = games.iloc[4]
    raid = chart.autoplay(row.seed)
    assert (raid.state.over, raid.charted(), raid.state.turn) == (True, row.charted, row.turns)
    assert not any(raid.log.overruled)
    assert set(games.status) == {"finished"}


def test_the_rows_are_the_same_on_any_workers(games):
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, get_context("spawn")) as spawned:
        assert all(chart.simulate(6, executor=executor).equals(games) for executor in (threads, spawned))


def test_a_turn_cap_an_empty_force_and_a_dead_worker_are_no_losses():
    empty = chart.Raid(kit.Table(72, 48), (Force("Us", type="raiding"), Force("Them")))
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=os._exit, initargs=[1]) as dying:
        runs = [chart.simulate(2, turn_cap=1), chart.simulate(2, raid=empty), chart.simulate(2, executor=dying)]
    for games, status in zip(runs, ["turn cap", "no platoon to raid with", "worker died"], strict=True):
        assert games.status.str.contains(status).all()
        assert games.charted.isna().all()
        assert chart.fairness(games)[:2] == (0, 2)


def test_stopping_keeps_the_rows_so_far(monkeypatch):
    def third_is_interrupted(raid, seed, terms):
        if seed == 3:
            raise KeyboardInterrupt
        return simulation.Row(seed, "finished", 4)

    monkeypatch.setattr(simulation, "row_of", third_is_interrupted)
    assert list(chart.simulate(5).seed) == [1, 2]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_games_on_random_tables_finish(number):
    raid = raids.laid_out(chart.example(unit="cm" if number == 2 else "in"), number)
    assert chart.autoplay(number, raid=raid, raider="naive" if number == 3 else "clever").state.over


def test_a_defender_goes_round_a_long_barrier_rather_than_to_and_fro():
    raid = raid_with({"A": (RIFLES, (36, 2)), "Z": (JEEP, (36, 44))}, piece("building", 10, 30, 62, 32))
    for _ in range(3):
        raid.do(chart.EndTurn())
        raid.play_turn()
    assert raid.state.stand("Z").at[1] < 30


def test_a_raider_with_a_full_score_charts_no_more():
    hazards = [piece("wreckage", 10 + 8 * n, 10, 14 + 8 * n, 14, name=f"H{n}") for n in range(6)]
    hazards[0] = piece("oasis", 10, 10, 14, 14, name="H0")
    found = {"H0": "fresh water"} | {f"H{n}": "scattered wreckage" for n in range(1, 5)}
    for carried, charts in ((5, False), (4, True)):
        targets = tuple(
            Target(f"H{n}", "Hazards", hazards[n].kind, *("A", found[f"H{n}"], 1 + (n == 0)) if n < carried else ())
            for n in range(6)
        )
        raid = raid_with({"A": (JEEP, (52, 14.4))}, *hazards, found=found, targets=targets)
        assert isinstance(raid.suggestion(), chart.Chart) == charts


def test_a_player_does_not_know_the_dice_to_come():
    raid = chart.autoplay(turn_cap=1)
    other = chart.Raid.from_record(replace(raid.record(), seed=99))
    assert list(raid.orders()) == list(other.orders())


@pytest.mark.parametrize(
    ("wins", "of", "verdict"),
    [
        (100, 200, "fair"),
        (10, 20, "too close to call"),
        (150, 200, "favours the raider"),
        (80, 200, "leans to the defender"),
    ],
)
def test_a_verdict_rests_on_the_wilson_interval(wins, of, verdict):
    winners = ["attacker"] * wins + ["defender"] * (of - wins)
    rate = chart.fairness(pd.DataFrame({"status": "finished", "charted": 0, "winner": winners}))
    assert (rate.low, rate.high) == pytest.approx(binomtest(wins, of).proportion_ci(method="wilson"))
    assert rate.verdict == verdict


def test_each_question_varies_just_its_own_thing():
    raid = chart.example()
    trials = {what: ask(raid, simulation.Terms()) for what, ask in raids.QUESTIONS.items()}
    assert [terms.escape_edge for _, terms in trials["escape edge"].values()] == ["west", "east"]
    assert [each.state.points for each, _ in trials["points"].values()] == [135, 270, 470, 500]
    assert len({each.state.table for each, _ in trials["hazard layout"].values()}) == 6
    assert trials["hazard faces"]["kinder"][0].state.rules.faces_oasis.count("fresh water") == 4
    assert list(chart.compare("Time of Day", games=1, turn_cap=1).unfinished) == [1] * 4


def test_the_search_picks_the_layout_nearest_even(monkeypatch):
    wanted = raids.laid_out(chart.example(), 2).state.table
    monkeypatch.setattr(
        simulation,
        "row_of",
        lambda raid, seed, _: simulation.Row(
            seed, "finished", winner="attacker" if raid.table == wanted and seed == 1 else "defender"
        ),
    )
    assert chart.fair_layout(layouts=3, games=2).state.table == wanted


def test_a_finished_raid_is_judged_from_its_set_up_and_one_under_way_says_from_where():
    raid = chart.autoplay(3)
    games = chart.simulate(4, raid=raid)
    assert games["losses"].nunique() > 1
    assert "playing on" not in str(chart.fairness(games))
    raid.goto(30)
    assert str(chart.fairness(chart.simulate(2, raid=raid))).endswith(f"playing on from {raid.state.moment}.")


def test_a_plan_gives_the_chance_of_what_was_wanted():
    raid = chart.example()
    raid.set_up()
    plan = raid.plan(6)
    assert repr(plan).endswith(f"{float(plan.count[6]):.0%} for six or more")
