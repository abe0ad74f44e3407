"""Run the benchmarks, all or those named, and print a Markdown table of each: python -m tests.benchmarks [NAME...]"""

import contextlib
import importlib
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import typical

HEADER = "| What | Usual size | Ten times | Baseline | Target |\n|---|---|---|---|---|"


def yardstick():
    """A fixed loop of plain Python, which tells how quick the computer is just now."""
    return typical(lambda count: sum(number * number for number in range(count)), [1_000_000] * 7)


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    names = sys.argv[1:] or sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in names:
            print(f"\n{name}, with the yardstick at {yardstick()}\n\n{HEADER}")
            for row in importlib.import_module(f"tests.benchmarks.{name}").figures():
                print("|", " | ".join(row), "|", flush=True)
