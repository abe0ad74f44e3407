"""Each level of play against the one below, on every mission of the kit's and on both sides. It takes ten minutes."""

import time
from itertools import pairwise
from math import dist
from statistics import fmean, stdev

from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from tests.benchmarks import Row, shown

LEVELS = ("naive", "clever", "expert")
SEEDS = 60


def margins(mission, better, worse):
    """For each seed, the better level's wins less the other's, over the two games in which they swap sides."""
    points = {"attacker": 1, "draw": 0, "defender": -1}
    pairs = ((better, worse), (worse, better))
    as_attacker, as_defender = (fow.simulate(mission, SEEDS, 7, attacker=a, defender=d).winner for a, d in pairs)
    return [
        (points.get(one, 0) - points.get(other, 0)) / 2 for one, other in zip(as_attacker, as_defender, strict=True)
    ]


def share(found):
    """The better level's share of the games, with its 95% interval over seeds."""
    mean, spread = fmean(found), 1.96 * stdev(found) / len(found) ** 0.5
    return f"{(1 + mean) / 2:.0%} ({(1 + mean - spread) / 2:.0%} to {(1 + mean + spread) / 2:.0%})"


def turns():
    """The expert's time for each turn of one game of each mission."""
    for mission in fow.missions():
        game = fow.example(mission)
        game.set_up()
        while not game.over and game.turn < 30:
            start = time.process_time()
            game.play_turn("expert")
            yield time.process_time() - start


def doublings_back(game):
    """Moves of over 3" that end within 2" of where the platoon began the turn before."""
    starts, count = {}, 0
    for step in (each for each in game.steps if isinstance(each.action, chart.Move)):
        route = step.action.routes[0]
        before = starts.get((route.team, step.turn - 1))
        count += bool(before) and dist(route.path[0], route.path[-1]) > 3 and dist(before, route.path[-1]) < 2
        starts.setdefault((route.team, step.turn), route.path[0])
    return count


def figures():
    for worse, better in pairwise(LEVELS):
        found = {mission: margins(mission, better, worse) for mission in fow.missions()}
        each = ", ".join(f"{name} {(1 + fmean(own)) / 2:.0%}" for name, own in found.items())
        everything = [margin for own in found.values() for margin in own]
        yield Row(
            f"{better.title()} against {worse}, {2 * len(everything)} games", share(everything), "", each, "over 50%"
        )
    seconds = sorted(turns())
    yield Row(
        "An expert's turn", f"{shown(seconds[len(seconds) // 2])}; worst {shown(seconds[-1])}", target="under 2 s"
    )
    back = fmean(doublings_back(chart.autoplay(seed)) for seed in range(100))
    yield Row("Doubling back, in a raid of clever players", f"{back:.2f} times")
