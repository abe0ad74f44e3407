"""The verdict's statistics on tossed coins, and its games on workers that die."""

import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from kit.games.flames_of_war.simulator import simulation
from kit.games.flames_of_war.simulator.deciders import Fact, deciders, facts_of
from kit.games.flames_of_war.simulator.studies import wilson
from kit.games.flames_of_war.simulator.verdicts import interval

pytestmark = pytest.mark.xdist_group("simulator")


@pytest.fixture
def judge(monkeypatch):
    """The verdict on coin tosses in place of games, given the attacker's chance at each level."""

    def verdict(clever, expert, *, by_night=None, draws=0, workers=1, **options):
        def toss(game, seed, terms):
            luck = random.Random(seed)
            facts = [Fact("marker", f"Well {n} is charted") for n in range(8) if luck.random() < 0.5]
            chance = clever if terms.attacker == "clever" else expert
            if by_night and luck.random() < 0.5:
                chance, facts = by_night, [*facts, Fact("time of day", "it is dark")]
            winner = "draw" if luck.random() < draws else "attacker" if luck.random() < chance else "defender"
            return simulation.Row(seed, "finished", winner=winner, facts=tuple(facts))

        monkeypatch.setattr(simulation, "row_of", toss)
        with ThreadPoolExecutor(workers) as threads:
            return chart.verdict(executor=threads, **options)

    return verdict


@pytest.mark.parametrize(("count", "of"), [(1, 2), (7, 30), (480, 1000)])
def test_the_interval_ends_where_the_evidence_is_twenty_to_one(count, of):
    assert (of + 1) * binom.pmf(count, of, interval(count, of)) == pytest.approx([0.05, 0.05], rel=0.03)


def test_the_interval_is_seldom_wrong_however_often_it_is_looked_at_as_wilsons_is_not():
    def ever_wrong(ends, chance, looks):
        heads = np.random.default_rng(1).binomial(1, chance, (400, 200)).cumsum(axis=1)
        return np.mean(
            [
                any(not ends(run[n - 1], n)[0] <= chance <= ends(run[n - 1], n)[1] for n in looks)
                for run in heads.tolist()
            ]
        )

    remembered = cache(interval)
    assert all(0 < ever_wrong(remembered, chance, range(1, 201)) < 0.05 for chance in (0.1, 0.5, 0.6))
    assert ever_wrong(cache(wilson), 0.5, range(20, 201, 20)) > 0.1


def test_a_lopsided_table_is_settled_by_the_fewest_games_that_could(judge):
    # 12 × 0.6 ** 11 and 9 × 0.5 ** 8 are the first of their kind under 5%.
    assert str(judge(1, 1)).splitlines() == [
        "Favours the raider: the raider wins 100% (61% to 100%) of 11 games.",
        "That is with clever players.",
        "It holds with expert players: the raider wins 100% (52% to 100%) of 8 games.",
        "No marker, edge, time of day or platoon stands out in these games.",
    ]


@pytest.mark.parametrize(
    ("clever", "expert", "draws", "verdict", "holds"),
    [
        (0.5, 0.5, 0, "fair", True),
        (0.5, 0.9, 0, "fair", False),
        (0.1, 0.9, 0, "favours the defender", False),
        (0.9, 0.5, 0, "favours the raider", False),
        (0.64, 0.7, 0, "leans to the raider", True),
        (0.5, 0.5, 0.9, "mostly drawn", None),
    ],
)
def test_a_verdict_stops_by_itself_and_says_whether_it_holds(judge, clever, expert, draws, verdict, holds):
    found = judge(clever, expert, draws=draws, games=2000)
    assert (found.rate.verdict, found.settled, found.holds) == (verdict, True, {"expert": holds})
    assert all(rate.games + rate.draws < 2000 for rate in found.rates.values())


def test_a_verdict_that_runs_out_of_games_says_so(judge):
    found = judge(0.5, 0.5, games=20, levels=["clever"])
    assert (found.settled, found.rate.games, found.holds) == (False, 20, {})
    assert "more games to settle" in str(found)


def test_a_verdict_is_the_same_on_any_number_of_workers(judge):
    assert judge(0.7, 0.7).rates == judge(0.7, 0.7, workers=5).rates


def test_only_what_matters_is_named(judge):
    (decider,) = judge(0.3, 0.3, by_night=0.7, levels="clever").deciders
    assert decider == ("time of day", "it is dark", pytest.approx(0.7, abs=0.1), pytest.approx(0.3, abs=0.1))


def test_looking_at_many_things_that_do_not_matter_seldom_names_one():
    luck = random.Random(1)

    def games():
        return [[Fact("marker", str(n)) for n in range(20) if luck.random() < 0.5] for _ in range(40)]

    assert sum(bool(deciders(games(), games())) for _ in range(30)) <= 3  # tested one by one, about half would


def test_a_games_facts_are_those_of_its_score_sheet():
    raid = chart.autoplay(2, escape_edge="east", time_of_day="dusk")
    said = {fact.words for fact in facts_of(simulation.as_set_up(raid).state, raid.state)}
    assert {"the escape edge is east", "the time of day is dusk"} < said
    assert {name for name, by in raid.markers.by.items() if by} == {
        n for n in raid.markers.index if f"{n} is charted" in said
    }
    gone = raid.teams.groupby("platoon").fate.agg(
        lambda fates: set(fates) - {"sent to the rear"} <= {"destroyed", "scattered"}
    )
    assert {f"{name} is lost" for name in gone.index[gone]} == {words for words in said if words.endswith("is lost")}


@pytest.mark.parametrize(
    ("options", "mend"),
    [({"levels": []}, "at least one"), ({"levels": ["clevr"]}, "clever"), ({"defender": "naive"}, "levels=")],
)
def test_bad_levels_are_refused(options, mend):
    with pytest.raises(kit.Illegal, match=mend):
        fow.verdict("free-for-all", **options)


def check_the_rows_after_a_death(executor, a_worker):
    """The rows are as they would have been, though a worker is killed with half of them still to play."""
    raid, terms, seeds = chart.example(), simulation.Terms(), range(1, 13)
    coming = simulation.run([(raid, terms)], seeds, executor)
    rows = [next(coming)[1] for _ in range(5)]
    os.kill(a_worker(), getattr(signal, "SIGKILL", signal.SIGTERM))
    assert rows + [row for _, row in coming] == [simulation.row_of(raid, seed, terms) for seed in seeds]


def test_no_game_is_lost_when_a_worker_dies():
    check_the_rows_after_a_death(None, lambda: min(simulation.workers()._processes))


def test_workers_play_a_part_that_only_the_caller_has_defined(monkeypatch):
    monkeypatch.setattr(fow.Task, "known", dict(fow.Task.known))

    class Looting(fow.Task):
        word, does, done = "loot", "loots", "looted"

    mission = fow.mission("airfield-raid").amended({"markers.Aircraft.action": "loot", "turn_limit": 3})
    assert fow.simulate(mission, 2, executor=simulation.workers()).equals(fow.simulate(mission, 2))


def test_no_game_is_lost_when_a_worker_of_a_dask_cluster_dies():
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as client:
        check_the_rows_after_a_death(client.get_executor(), lambda: min(client.run(os.getpid).values()))
