"""The two ways in: start.py in a checkout, and `zerzura lab` anywhere else."""

import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from kit import command

ROOT = Path(__file__).parents[1]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """A copy of start.py, whose commands are noted instead of run."""
    for name in ("start.py", "pyproject.toml"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    start = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(start)
    start.ran, start.pip_fails = [], False

    def call(arguments, cwd):
        start.ran.append(arguments[2] if arguments[2] == "venv" else arguments[-1])
        start.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        start.PYTHON.touch()
        return start.pip_fails and arguments[2] == "pip"

    monkeypatch.setattr(subprocess, "call", call)
    return start


def test_it_installs_once_and_adds_the_test_tools_when_asked(start):
    for target in (".", ".", ".[test]", ".", ".[test]"):
        start.install(target)
    assert start.ran == ["venv", ".", ".[test]"]


def test_an_interrupted_install_is_done_again_from_scratch(start):
    start.pip_fails = True
    with pytest.raises(SystemExit, match="run this again"):
        start.install(".")
    (start.HOME / "half a package").touch()
    start.pip_fails = False
    start.install(".")
    assert start.ran == ["venv", ".", "venv", "."]
    assert not (start.HOME / "half a package").exists()


def test_new_requirements_are_installed(start):
    start.install(".")
    (start.ROOT / "pyproject.toml").write_text("changed")
    start.install(".")
    assert start.ran.count(".") == 2


def test_lab_unpacks_the_notebooks_and_never_overwrites(tmp_path):
    mine = tmp_path / command.START
    mine.parent.mkdir()
    mine.write_text("mine")
    command.unpack(tmp_path)
    assert mine.read_text() == "mine"
    assert (tmp_path / "examples/raid.json").read_bytes() == (ROOT / "examples/raid.json").read_bytes()


def test_lab_stays_on_loopback_unless_told_otherwise():
    assert "--ServerApp.ip=127.0.0.1" in command.lab_arguments(["--port=9"])
    assert [each for each in command.lab_arguments(["--ip", "localhost"]) if "ip" in each.partition("=")[0]] == ["--ip"]


def test_lab_in_a_folder_that_it_cannot_write_says_so(capsys):
    Path("notebooks").touch()
    assert command.main(["lab"]) == 1
    assert "Run this in another folder" in capsys.readouterr().err


def test_binder_pins_satisfy_the_project():
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    pins = dict(line.lower().split("==") for line in lines if not line.startswith("#"))
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[needed.name] in needed.specifier


def test_the_rules_load_no_drawing_or_widget_library():
    games = ", ".join(
        f"kit.games.{g}" for g in ["flames_of_war.chart", "flames_of_war.fort", "megablitz", "memoir", "mortem"]
    )
    code = f"import sys, {games}; print(*{{'bokeh', 'ipywidgets', 'matplotlib', 'pandas'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
