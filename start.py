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
HOMES = (ROOT / ".venv", ROOT / ".venv-zerzura")
RECEIPT = "zerzura-installed.txt"  # in every environment that this file makes, and empty until it is finished
PYTHON = "Scripts/python.exe" if os.name == "nt" else "bin/python"


def choose_home() -> Path:
    """The environment that this file made earlier, or else a place for one where nothing can be lost."""
    folders = [home for home in HOMES if not home.is_symlink() and not home.is_file()]
    ours = [home for home in folders if (home / RECEIPT).is_file()]
    free = [home for home in folders if not home.exists() or not any(home.iterdir())]
    if not ours and not free:
        sys.exit(f"{HOMES[0]} and {HOMES[1]} both hold something else. Move or delete one, and run this again.")
    return (ours + free)[0]


def order(target: str) -> str:
    """What an install depends on. An environment that has been moved, or has new needs, is out of date."""
    needs = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    return f"{needs} {target}"


def install(target: str) -> Path:
    """Install the project unless it is there, and return its Python. Half an install is redone."""
    home = choose_home()
    python, receipt = home / PYTHON, home / RECEIPT
    installed = receipt.read_text() if python.exists() else ""
    if installed in (order(target), order(".[test]")):
        return python
    print("Installing Zerzura. This needs the internet and a few minutes, the first time only.", flush=True)
    if home != HOMES[0]:
        print(f"It goes in {home.name}, and leaves any {HOMES[0].name} alone.", flush=True)
    if installed == order(".[app]"):
        receipt.write_text("")
    else:
        clear(home)
        # Where this very Python lives in the folder just cleared, its parent does the making.
        maker = getattr(sys, "_base_executable", sys.executable)
        step([maker, "-m", "venv", str(home)], "On Debian or Ubuntu, first run: sudo apt install python3-venv")
    # The pip that comes with an older Python takes twice as long as today's.
    for wanted in (["--upgrade", "pip"], ["-e", target]):
        step([str(python), "-m", "pip", "install", "--quiet", *wanted], "Check the connection, and run this again.")
    receipt.write_text(order(target))
    return python


def clear(home: Path) -> None:
    """Empty an environment, and leave it marked as ours even if that is interrupted."""
    try:
        shutil.rmtree(home, ignore_errors=True)
    finally:
        home.mkdir(exist_ok=True)
        (home / RECEIPT).write_text("")
        (home / ".gitignore").write_text("*\n")


def step(command: list[str], mend: str) -> None:
    if subprocess.call(command, cwd=ROOT) != 0:
        sys.exit(f"The install stopped, for the reason above. {mend}")


def run(python: Path, *arguments: str, folder: Path = ROOT) -> int:
    """Run a module in the environment. Ctrl+C is for it to answer, so this waits for it to finish."""
    path = {"PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])}
    process = subprocess.Popen([str(python), "-m", *arguments], cwd=folder, env={**os.environ, **path})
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
        python = install(".[test]" if testing else ".[app]")
    except KeyboardInterrupt:
        sys.exit("The install was interrupted. Run this again to finish it.")
    except OSError as error:
        sys.exit(f"The install stopped: {error}. Put this folder somewhere that you can write to.")
    if testing:
        return run(python, "pytest", "--numprocesses=2", *arguments[1:])
    if arguments[:1] in (["app"], ["print"], ["link"]):
        return run(python, "kit", *arguments, folder=ROOT if arguments == ["app"] else Path.cwd())
    return run(python, "kit", "lab", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
