"""The raid's odds, plans, players and simulator. It takes some minutes."""

import random
import time
from collections import Counter
from pathlib import Path
from statistics import median

from loky import get_reusable_executor

from kit.games.flames_of_war import chart
from kit.games.flames_of_war.chart.plans import simulation, studies
from tests.games.flames_of_war.chart.test_plans import KINDS, SKILLS, by_icepool


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), time.perf_counter() - start


def survey():
    """Every question is new to both. One team's attempt at each kind of hazard is branched once, and kept."""
    luck = random.Random(1)
    questions = [
        (luck.choices(KINDS, k=6), luck.choice(list(SKILLS)), luck.randint(1, 6), luck.randint(1, 4))
        for _ in range(200)
    ]
    (ours, quick), (theirs, slow) = (
        timed(lambda ask=ask: [ask(*each) for each in questions]) for ask in (chart.survey_odds, by_icepool)
    )
    assert ours == theirs
    measured = f"{quick * 5:.2f} ms, icepool {slow * 5:.1f} ms: {slow / quick:.0f} times quicker"
    yield "`survey_odds`, six mixed hazards", measured, "10 times quicker"


def plans():
    for first, name, ask in ((1, "A hint", chart.Raid.suggestion), (11, "A route plan", chart.Raid.plan)):
        raids = [studies.laid_out(chart.example(), number) for number in range(first, first + 10)]
        for raid in raids:
            raid.set_up()
        times = [timed(ask, raid)[1] for raid in raids]
        yield (
            f"{name}, on ten tables not seen before",
            f"{median(times):.2f} s; slowest {max(times):.2f} s",
            "under 1 s",
        )


def peak_megabytes():
    """Of the largest worker, on Linux."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in get_reusable_executor(timeout=60)._processes)
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1000


def games():
    coming = simulation.run([(chart.example(), simulation.Terms())], simulation.seeds_for(3000, 1), None)
    start, rows, peaks = time.perf_counter(), [], []
    for _, row in coming:
        rows.append(row)
        if len(rows) == 1:
            yield "The simulator's first result", f"{time.perf_counter() - start:.1f} s", "under 3 s"
        if len(rows) == 1000:
            yield "1,000 example raids on 2 cores", f"{time.perf_counter() - start:.0f} s", "30 s"
        if len(rows) % 1000 == 0:
            peaks.append(f"{peak_megabytes():.0f}")
    yield "A worker's peak memory after 1,000, 2,000 and 3,000", f"{', '.join(peaks)} MB", "flat, under 500 MB"
    yield "The example raid", str(studies.win_rate(rows)), "the raider wins 30% to 70%"
    for side, aim in {"raider": "lower", "defender": "higher"}.items():
        yield (
            f"The same with a naive {side}",
            str(chart.fairness(chart.simulate(200, **{side: "naive"}))),
            f"clearly {aim}",
        )


def random_tables():
    trials = [(studies.laid_out(chart.example(), number), simulation.Terms()) for number in range(1, 21)]
    statuses = Counter(row.status for rows in simulation.gathered(trials, range(10), None) for row in rows)
    yield "200 games on 20 random layouts", ", ".join(f"{n} {status}" for status, n in statuses.items()), "no exception"


def figures():
    for part in (survey, games, plans, random_tables):
        yield from part()
