"""Write the Flames of War example saves afresh from the code that builds them."""

from pathlib import Path

import kit
from kit.games.flames_of_war import chart, fort

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"

if __name__ == "__main__":
    kit.save(chart.example(), EXAMPLES / "raid.json")
    kit.save(chart.autoplay(seed=5, time_of_day="dusk"), EXAMPLES / "raid-played.json")
    kit.save(fort.example_siege(), EXAMPLES / "fort-siege.json")
