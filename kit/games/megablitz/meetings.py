"""Simultaneous movement: every stand goes at its own pace, until it meets an enemy."""

from itertools import pairwise
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
import shapely

from kit.play.checked import Point
from kit.table.units import TOLERANCE


class March(NamedTuple):
    """The points that a stand passes and when, in turns. It waits at the last."""

    points: np.ndarray
    times: np.ndarray

    def at(self, time: float) -> Point:
        x, y = (float(np.interp(time, self.times, axis)) for axis in self.points.T)
        return x, y

    def until(self, time: float) -> "March":
        before = self.times < time
        return March(np.vstack([self.points[before], self.at(time)]), np.r_[self.times[before], time])


def march(
    blue: dict[str, March], red: dict[str, March], contact: float
) -> tuple[dict[str, Point], list[tuple[str, str]]]:
    """Where each stand ends, and the pairs that met and halted, in the order that they did.

    >>> east = March(np.array([(0, 0), (6, 0)]), np.array([0, 1]))
    >>> west = March(np.array([(7, 0), (4, 0)]), np.array([0, 1]))
    >>> march({"tanks": east}, {"foot": west}, contact=1)
    ({'tanks': (4.0, 0.0), 'foot': (5.0, 0.0)}, [('tanks', 'foot')])
    """
    marches, met = blue | red, []
    due = {pair: _meeting(blue[pair[0]], red[pair[1]], contact) for pair in _neighbours(blue, red, contact)}
    while due and due[first := min(due, key=due.__getitem__)] < inf:
        time = due.pop(first)
        met.append(first)
        marches |= {name: marches[name].until(time) for name in first}
        for one, other in (pair for pair in due if pair[0] == first[0] or pair[1] == first[1]):
            due[one, other] = _meeting(marches[one], marches[other], contact)
    return {name: each.at(1) for name, each in marches.items()}, met


def _neighbours(blue: dict[str, March], red: dict[str, March], contact: float) -> list[tuple[str, str]]:
    """The pairs whose paths come near enough to matter."""
    if not blue or not red:
        return []
    ones, others = ([shapely.multipoints(each.points).convex_hull for each in side.values()] for side in (blue, red))
    near = shapely.STRtree(others).query(ones, "dwithin", contact).T
    blues, reds = list(blue), list(red)
    return sorted((blues[one], reds[other]) for one, other in near)


def _meeting(one: March, other: March, contact: float) -> float:
    """When two stands are first in contact and still closing, if ever."""
    times = np.union1d(one.times, other.times)
    gaps = [np.subtract(other.at(time), one.at(time)) for time in times]
    for (start, gap), (end, next_gap) in pairwise(zip(times, gaps, strict=True)):
        change = next_gap - gap
        speed, closing, spare = change @ change, -(gap @ change), gap @ gap - contact**2
        if closing <= TOLERANCE:
            continue
        nearest = gap + change * min(closing / speed, 1)
        if sqrt(nearest @ nearest) < contact - TOLERANCE / 2:
            return float(start + (end - start) * max(closing - sqrt(closing**2 - speed * spare), 0) / speed)
    return inf
