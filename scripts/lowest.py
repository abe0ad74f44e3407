"""Run the tests with the oldest Python and the lowest version of each library that pyproject.toml allows."""

import argparse
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent

# Between them these use every library but the servers, which only the tests in a browser reach.
QUICK = [
    "README.md",
    "docs/printing.md",
    "docs/spreadsheets.md",
    "tests/desk/test_desk.py",
    "tests/games/megablitz/test_megablitz_movement.py",
]


def pins(settings: dict) -> list[str]:
    """Each lower bound as an exact version, so that one which can't be installed is an error."""
    project = settings["project"]
    lists = [settings["build-system"]["requires"], project["dependencies"], *project["optional-dependencies"].values()]
    needs = [Requirement(line) for lines in lists for line in lines]
    return [f"{need.name}=={bound.version}" for need in needs for bound in need.specifier if bound.operator == ">="]


def install(home: str) -> Path:
    """Make the environment, and return its Python."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    oldest = settings["project"]["requires-python"].removeprefix(">=")
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.check_call([*uv, "venv", "--seed", "--python", oldest, home])
    subprocess.check_call([*uv, "pip", "install", "--python", home, "-e", ".[test]", *pins(settings)], cwd=ROOT)
    return Path(home, "Scripts" if os.name == "nt" else "bin", "python")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.", allow_abbrev=False)
    parser.add_argument("--quick", action="store_true", help="run only the few tests that CI does")
    given, others = parser.parse_known_args()
    with TemporaryDirectory() as home:
        python = install(home)
        path = os.pathsep.join([str(python.parent), os.environ["PATH"]])
        tests = [python, "-m", "pytest", "--numprocesses=2", *others, *(QUICK if given.quick else [])]
        sys.exit(subprocess.call(tests, cwd=ROOT, env=os.environ | {"PATH": path}))
