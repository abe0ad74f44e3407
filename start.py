"""Set Zerzura up in a virtual environment beside this file, then open JupyterLab or run the tests.

python3 start.py [arguments for Jupyter]
python3 start.py app | print | link [arguments for that zerzura command]
python3 start.py test [arguments for pytest]
"""

# Standard library only, in syntax that an older Python can read far enough to be told that it is too old.
from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
RECEIPT = HOME / "zerzura-installed.txt"


def order(target: str) -> str:
    """What an install depends on. An environment that has been moved, or has new needs, is out of date."""
    needs = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    return f"{needs} {target}"


def install(target: str) -> None:
    """Install the project unless it is there. The receipt is written last, so half an install is redone."""
    receipt = RECEIPT.read_text() if RECEIPT.exists() and PYTHON.exists() else ""
    if receipt in (order(target), order(".[test]")):
        return
    print("Installing Zerzura. This needs the internet and a few minutes, the first time only.", flush=True)
    if receipt == order(".[app]"):
        RECEIPT.unlink()
    else:
        shutil.rmtree(HOME, ignore_errors=True)
        # Where this very Python lives in the folder just removed, its parent does the making.
        maker = getattr(sys, "_base_executable", sys.executable)
        step([maker, "-m", "venv", str(HOME)], "On Debian or Ubuntu, first run: sudo apt install python3-venv")
    step(
        [str(PYTHON), "-m", "pip", "install", "--quiet", "-e", target],
        "Check the connection, and run this again.",
    )
    RECEIPT.write_text(order(target))


def step(command: list[str], mend: str) -> None:
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(f"The install stopped, for the reason above. {mend}")


def run(*arguments: str, folder: Path = ROOT) -> int:
    """Run a module in the environment. Ctrl+C is for it to answer, so this waits for it to finish."""
    path = {"PATH": os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])}
    process = subprocess.Popen([str(PYTHON), "-m", *arguments], cwd=folder, env={**os.environ, **path})
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:
            pass


def main(arguments: list[str]) -> int:
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit(f"Zerzura needs Python 3.11 or newer, and this is {sys.version.split()[0]}. See python.org.")
    testing = arguments[:1] == ["test"]
    try:
        install(".[test]" if testing else ".[app]")
    except KeyboardInterrupt:
        sys.exit("The install was interrupted. Run this again to finish it.")
    except OSError as error:
        sys.exit(f"The install stopped: {error}. Put this folder somewhere that you can write to.")
    if testing:
        return run("pytest", "--numprocesses=2", *arguments[1:])
    if arguments[:1] in (["app"], ["print"], ["link"]):
        return run("kit", *arguments, folder=ROOT if arguments == ["app"] else Path.cwd())
    return run("kit", "lab", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
