"""Run the benchmarks, all or those named, and print a Markdown table: python -m tests.benchmarks [NAME...]"""

import importlib
import sys
from pathlib import Path

if __name__ == "__main__":
    print("| What | Measured | Target |\n|---|---|---|")
    for name in sys.argv[1:] or sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py")):
        for row in importlib.import_module(f"tests.benchmarks.{name}").figures():
            print("|", " | ".join(row), "|", flush=True)
