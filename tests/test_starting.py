"""The two ways in: start.py in a checkout, and `zerzura lab` anywhere else."""

import importlib.util
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from tests.outside import zerzura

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
        if arguments[2] == "venv":
            python = Path(arguments[-1], start.PYTHON)
            python.parent.mkdir(parents=True)
            python.touch()
        return start.pip_fails and "-e" in arguments

    monkeypatch.setattr(subprocess, "call", call)
    return start


def test_it_installs_once_and_adds_the_test_tools_when_asked(start):
    for target in (".[app]", ".[app]", ".[test]", ".[app]", ".[test]"):
        start.install(target)
    assert start.ran == ["venv", "pip", ".[app]", "pip", ".[test]"]


def test_an_interrupted_install_is_done_again_from_scratch(start):
    start.pip_fails = True
    with pytest.raises(SystemExit, match="run this again"):
        start.install(".[app]")
    Path(".venv/half a package").touch()
    start.pip_fails = False
    start.install(".[app]")
    assert start.ran == ["venv", "pip", ".[app]"] * 2
    assert not Path(".venv/half a package").exists()


def test_new_requirements_are_installed(start):
    start.install(".[app]")
    (start.ROOT / "pyproject.toml").write_text("changed")
    start.install(".[app]")
    assert start.ran.count(".[app]") == 2


def somebody_elses(folder):
    """An environment with no receipt, as a user makes it, or as the first release left one half made."""
    Path(folder, "bin").mkdir(parents=True)
    Path(folder, "bin/python").write_text("mine")


@pytest.mark.parametrize("linked", [False, True])
def test_an_environment_that_it_did_not_make_is_left_alone(start, linked):
    somebody_elses("elsewhere" if linked else ".venv")
    if linked:
        Path("elsewhere", start.RECEIPT).write_text("another checkout's")
        Path(".venv").symlink_to("elsewhere")
    before = sorted(Path(".venv").rglob("*"))
    for _ in range(2):
        assert start.install(".[app]") == start.ROOT / ".venv-zerzura" / start.PYTHON
    assert start.ran == ["venv", "pip", ".[app]"]
    assert (sorted(Path(".venv").rglob("*")), Path(".venv/bin/python").read_text()) == (before, "mine")


def test_with_no_free_place_it_says_so_and_deletes_nothing(start):
    Path(".venv").write_text("the name of my environment")
    somebody_elses(".venv-zerzura")
    with pytest.raises(SystemExit, match="Move or delete one"):
        start.install(".[app]")
    assert (start.ran, Path(".venv-zerzura/bin/python").read_text()) == ([], "mine")


def test_the_first_releases_environment_is_made_afresh_where_it_is(start):
    somebody_elses(".venv")
    Path(".venv/zerzura-installed.txt").write_text(f"{'0' * 64} .[app]")
    assert start.install(".[app]") == start.ROOT / ".venv" / start.PYTHON
    assert start.ran == ["venv", "pip", ".[app]"]


def test_an_install_that_stops_while_adding_the_test_tools_keeps_its_place(start):
    python = start.install(".[app]")
    start.pip_fails = True
    with pytest.raises(SystemExit):
        start.install(".[test]")
    start.pip_fails = False
    assert start.install(".[test]") == python


@pytest.fixture
def launches(monkeypatch):
    """The arguments of each launch of JupyterLab, which is noted instead of made."""
    launches = []
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", SimpleNamespace(main=lambda argv: launches.append(argv)))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")  # so that what the command adds to it is taken away again
    return launches


def test_lab_unpacks_the_notebooks_and_never_overwrites(launches):
    mine = Path("notebooks/start.ipynb")
    mine.parent.mkdir()
    mine.write_text("mine")
    assert zerzura("lab") == 0
    assert f"--LabApp.default_url=/lab/tree/{mine.as_posix()}" in launches[0]
    assert mine.read_text() == "mine"
    assert Path("examples/raid.json").read_bytes() == (ROOT / "examples/raid.json").read_bytes()


def test_lab_stays_on_loopback_unless_told_otherwise(launches):
    zerzura("lab", "--port=9")
    zerzura("lab", "--ip", "localhost")
    untold, told = launches
    assert "--ServerApp.ip=127.0.0.1" in untold
    assert [each for each in told if "ip" in each.partition("=")[0]] == ["--ip"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["lost.ipynb"], "lost.ipynb: there is no such notebook"), (["--port=1", "a.ipynb", "b"], "one too many")],
)
def test_the_app_says_what_it_cannot_serve(arguments, cause, capsys):
    Path("a.ipynb").touch()
    assert zerzura("app", *arguments) == 1
    assert cause in capsys.readouterr().err


def test_the_app_without_voila_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "voila", None)
    assert zerzura("app") == 1
    assert "pip install voila" in capsys.readouterr().err


def test_lab_in_a_folder_that_it_cannot_write_says_so(capsys):
    Path("notebooks").touch()
    assert zerzura("lab") == 1
    assert "Run this in another folder" in capsys.readouterr().err


def test_binder_pins_satisfy_the_project():
    lines = (ROOT / "binder/requirements.txt").read_text().splitlines()
    pins = dict(line.lower().split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["app"]):
        assert pins[needed.name] in needed.specifier


def test_the_rules_load_no_drawing_or_widget_library():
    games = ", ".join(
        f"kit.games.{g}" for g in ["flames_of_war.chart", "flames_of_war.fort", "megablitz", "memoir", "mortem"]
    )
    code = (
        f"import sys, {games}; print(*{{'bokeh', 'ipywidgets', 'matplotlib', 'openpyxl', 'pandas'}} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
