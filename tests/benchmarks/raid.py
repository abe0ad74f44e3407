"""The raid's odds, plans, players and simulator. It takes some minutes."""

import io
import os
import random
import subprocess
import sys
import tarfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from kit.games.flames_of_war.simulator import raids, simulation, studies
from tests.benchmarks import Row, compared, shown, times, typical, typical_and_worst
from tests.games.flames_of_war.chart.test_plans import KINDS, SKILLS, by_icepool

RELEASE = "1c425f8"
HUNDREDS = """
import sys, time, kit, pandas
from kit.games.flames_of_war import chart
raid = kit.load(sys.argv[1])
print(kit.__file__, flush=True)
for seed in sys.stdin:
    start = time.perf_counter()
    chart.simulate(100, int(seed), raid=raid)
    print(time.perf_counter() - start, flush=True)
"""


def survey():
    """The mean of 200 questions that are new to both. One team's attempt at each kind of hazard is kept."""
    luck = random.Random(1)
    fow.mission("chart-the-unknown")  # which is read from its file once

    def questions(hazards):
        return [
            (luck.choices(KINDS, k=hazards), luck.choice(list(SKILLS)), luck.randint(1, 6), luck.randint(1, 4))
            for _ in range(200)
        ]

    def mean(ask, asked):
        return fmean(times(lambda question: ask(*question), asked))

    six = questions(6)
    ours, theirs, sixty = mean(chart.survey_odds, six), mean(by_icepool, six), mean(chart.survey_odds, questions(60))
    assert all(chart.survey_odds(*each) == by_icepool(*each) for each in six)
    yield Row(
        "`survey_odds`, six hazards", shown(ours), shown(sixty), compared("icepool", theirs, ours), "10 times quicker"
    )


def plans():
    """On tables not seen before: ten, and then a hundred."""

    def laid(numbers):
        for number in numbers:
            raid = raids.laid_out(chart.example(), number)
            raid.set_up()
            yield raid

    for first, name, ask in ((1, "A hint", chart.Raid.suggestion), (201, "A route plan", chart.Raid.plan)):
        few = list(laid(range(first, first + 11)))
        usual, again = typical_and_worst(ask, few), typical(ask, few[-2:])
        many = typical_and_worst(ask, laid(range(first + 11, first + 112)))
        yield Row(name, usual, f"100 tables: {many}", f"asked again: {again}", "under 1 s")


def peak_megabytes():
    """Of the largest worker, on Linux."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in simulation.workers()._processes)
    return f"{max(int(status.split('VmHWM:')[1].split()[0]) for status in statuses) / 1000:.0f} MB"


def replay(raid):
    """A game's actions through the rules again, with nobody to choose them."""
    again = chart.Raid.from_record(replace(raid.record(), steps=(), position=0, state=raid.state_at(0)))
    for step in raid.steps:
        again.do(step.action)


def beside_the_release():
    """By the clock, with the workers' start-up. The two take turns, 100 games at a time, so noise falls on both."""
    root, seconds = Path(kit.__file__).parent.parent, [0.0, 0.0]
    archive = subprocess.check_output(["git", "archive", RELEASE, "kit", "examples"], cwd=root)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(then := Path("release").resolve(), filter="data")
    command = [sys.executable, "-c", HUNDREDS, then / "examples/raid.json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen(command, cwd=root, env=os.environ | {"PYTHONPATH": str(root)}, **pipes) as ours,
        subprocess.Popen(command, cwd=then, env=os.environ | {"PYTHONPATH": str(then)}, **pipes) as theirs,
    ):
        assert [Path(each.stdout.readline().strip()).parent.parent for each in (ours, theirs)] == [root, then]
        for seed in range(1, 11):
            for number, each in sorted(enumerate([ours, theirs]), reverse=seed % 2 == 0):  # each goes first in turn
                print(seed, file=each.stdin, flush=True)
                seconds[number] += float(each.stdout.readline())
        ours.stdin.close(), theirs.stdin.close()
    ratio = f"{shown(seconds[0])}, {seconds[0] / seconds[1]:.2f} of the baseline"
    yield Row("1,000 raids of 0.1.0's example, on two cores", ratio, "", f"0.1.0: {shown(seconds[1])}", "0.5 of it")


def lopsided():
    """By the clock, with the workers' start-up and both levels of play."""
    simulation.workers().shutdown()
    start, verdict = time.perf_counter(), fow.verdict("airfield-raid")
    taken = shown(time.perf_counter() - start)
    yield Row(f"A verdict, where the attacker wins {verdict.rate.wins:.0%}", taken, target="under 10 s")


def games():
    """By the clock, with the workers' start-up."""
    simulation.workers().shutdown()
    coming = simulation.run([(chart.example(), simulation.Terms())], simulation.seeds_for(2000, 1), None)
    start, rows, seconds, peaks = time.perf_counter(), [], {}, {}
    for _, row in coming:
        rows.append(row)
        if len(rows) in (1, 100, 200, 1000, 2000):
            seconds[len(rows)], peaks[len(rows)] = shown(time.perf_counter() - start), peak_megabytes()
    rules_alone = shown(500 * fmean(times(replay, map(chart.autoplay, range(20)))))
    yield Row("The simulator's first result", seconds[1], target="under 3 s")
    replaying = f"replaying 1,000 with no players: {rules_alone}"
    yield Row("100 example raids, on two cores", seconds[100], seconds[1000], replaying)
    halfway = f"after 1,000: {peaks[1000]}"
    yield Row("A worker's peak memory, after 200", peaks[200], peaks[2000], halfway, "flat, under 500 MB")
    naive = (
        f"naive {side}: {wins(chart.fairness(chart.simulate(200, **{side: 'naive'})))}"
        for side in ("raider", "defender")
    )
    rates = (wins(studies.win_rate(each)) for each in (rows[:200], rows))
    yield Row("The raider's wins, of 200", *rates, "; ".join(naive), "30% to 70%")


def wins(rate):
    unfinished = f", {rate.unfinished} unfinished" if rate.unfinished else ""
    return f"{rate.wins:.0%} ({rate.low:.0%} to {rate.high:.0%}){unfinished}"


def random_tables():
    trials = [(raids.laid_out(chart.example(), number), simulation.Terms()) for number in range(1, 21)]
    statuses = Counter(row.status for rows in simulation.gathered(trials, range(10), None) for row in rows)
    ended = ", ".join(f"{n} {status}" for status, n in statuses.items())
    yield Row("200 games on 20 random layouts", ended, target="no exception")


def figures():
    for part in (survey, beside_the_release, games, lopsided, plans, random_tables):
        yield from part()
