"""Sight and reach on a crowded table, from points that they haven't been asked about."""

import random
import time
from statistics import median

from kit.games import flames_of_war
from tests.games.flames_of_war.layouts import layout


def figures():
    table = layout(1, count=60, radius=2.8, corners=24, roughness=0.15)
    luck = random.Random(1)
    points = [(luck.uniform(5, 67), luck.uniform(5, 43)) for _ in range(41)]
    questions = {"Sight": flames_of_war.sight, "A jeep's reach": lambda *where: flames_of_war.reach(*where, "jeep")}
    for name, ask in questions.items():
        times = []
        for point in points:
            start = time.process_time()
            ask(table, point)
            times.append(1000 * (time.process_time() - start))
        yield (
            f"{name}, 60 pieces of 24 corners",
            f"{median(times):.0f} ms; slowest {max(times[1:]):.0f} ms",
            "under 50 ms",
        )
