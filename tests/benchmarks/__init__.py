"""The figures in docs/speed.md. Each module yields its rows from `figures`, and its docstrings give the method."""

import time
from statistics import median
from typing import NamedTuple

from tests.games.flames_of_war.layouts import EVERY_KIND, layout


class Row(NamedTuple):
    what: str
    usual: str
    ten_times: str = ""
    baseline: str = ""
    target: str = ""


def times(job, cases, clock=time.process_time):
    """The seconds that a job takes on each case; by default, of CPU."""

    def once(case):
        start = clock()
        job(case)
        return clock() - start

    return [once(case) for case in cases]


def shown(seconds):
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{1000 * seconds:.0f} ms" if seconds >= 0.01 else f"{1000 * seconds:.2g} ms"


def typical(job, cases, clock=time.process_time):
    return shown(median(times(job, cases, clock)))


def typical_and_worst(job, cases):
    """After a first case, which pays for imports and indexes."""
    taken = times(job, cases)[1:]
    return f"{shown(median(taken))}; worst {shown(max(taken))}"


def compared(name, theirs, ours):
    """A baseline's seconds, as a multiple of ours."""
    return f"{name}: {shown(theirs)}, {theirs / ours:,.0f} times as long"


def crowded(count, kinds=EVERY_KIND):
    """Pieces of 24 corners: up to 60 on 72 × 48", and more on a table that is larger in proportion."""
    scale = max(1, count / 60) ** 0.5
    return layout(1, count, kinds, (72 * scale, 48 * scale), radius=2.8, corners=24, roughness=0.15)
