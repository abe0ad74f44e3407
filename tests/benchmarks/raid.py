"""The raid's odds, plans, players and simulator. It takes some minutes."""

import random
import time
from collections import Counter
from pathlib import Path
from statistics import fmean

from kit.games.flames_of_war import chart
from kit.games.flames_of_war.simulator import raids, simulation, studies
from tests.benchmarks import Row, compared, shown, times, typical, typical_and_worst
from tests.games.flames_of_war.chart.test_plans import KINDS, SKILLS, by_icepool


def survey():
    """The mean of 200 questions that are new to both. One team's attempt at each kind of hazard is kept."""
    luck = random.Random(1)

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
        usual, many = typical_and_worst(ask, few), typical_and_worst(ask, laid(range(first + 11, first + 112)))
        yield Row(name, usual, f"100 tables: {many}", f"asked again: {typical(ask, few[-2:])}", "under 1 s")


def peak_megabytes():
    """Of the largest worker, on Linux."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in simulation.workers()._processes)
    return f"{max(int(status.split('VmHWM:')[1].split()[0]) for status in statuses) / 1000:.0f} MB"


def replay(raid):
    chart.Raid.from_record(raid.record()).state_at(raid.position - 1)


def games():
    """By the clock, with the workers' start-up."""
    coming = simulation.run([(chart.example(), simulation.Terms())], simulation.seeds_for(2000, 1), None)
    start, rows, seconds, peaks = time.perf_counter(), [], {}, {}
    for _, row in coming:
        rows.append(row)
        if len(rows) in (1, 100, 200, 1000, 2000):
            seconds[len(rows)], peaks[len(rows)] = shown(time.perf_counter() - start), peak_megabytes()
    rules_alone = shown(500 * fmean(times(replay, map(chart.autoplay, range(20)))))
    yield Row("The simulator's first result", seconds[1], target="under 3 s")
    replaying = f"replaying 1,000 with no players: {rules_alone}"
    yield Row("100 example raids, on two cores", seconds[100], seconds[1000], replaying, "1,000 in 30 s")
    halfway = f"after 1,000: {peaks[1000]}"
    yield Row("A worker's peak memory, after 200", peaks[200], peaks[2000], halfway, "flat, under 500 MB")
    naive = (
        f"naive {side}: {wins(chart.fairness(chart.simulate(200, **{side: 'naive'})))}"
        for side in ("raider", "defender")
    )
    rates = (wins(studies.win_rate(each)) for each in (rows[:200], rows))
    yield Row("The raider's wins, of 200", *rates, "; ".join(naive), "30% to 70%")


def wins(rate):
    return f"{rate.wins:.0%} ({rate.low:.0%} to {rate.high:.0%})" + f", {rate.unfinished} unfinished" * bool(
        rate.unfinished
    )


def random_tables():
    trials = [(raids.laid_out(chart.example(), number), simulation.Terms()) for number in range(1, 21)]
    statuses = Counter(row.status for rows in simulation.gathered(trials, range(10), None) for row in rows)
    ended = ", ".join(f"{n} {status}" for status, n in statuses.items())
    yield Row("200 games on 20 random layouts", ended, target="no exception")


def figures():
    for part in (survey, games, plans, random_tables):
        yield from part()
