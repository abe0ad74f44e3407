"""The wheel and a git URL each give a Zerzura that runs away from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]  # what it needs is here already

USE = """
import pathlib, kit
from kit import command
from kit.command import serving
from kit.games import memoir
from kit.games.flames_of_war import chart

serving.unpack(pathlib.Path.cwd())
memoir.desk().close()
kit.write_report(chart.autoplay(turn_cap=1), "report.html")
assert command.main(["print", "examples/raid.json", "-o", "raid.pdf"]) == 0
print(kit.__file__)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def project(tmp_path):
    """The working copy, with nothing that has been made in it."""
    copy = tmp_path / "project"
    for folder in ("kit", "notebooks", "examples"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__", "saves", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


def wheel(project):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", "dist", project)
    return next(Path("dist").glob("zerzura-*.whl"))


def git_url(project):
    git = ["git", "-C", project, "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=no"]
    for verb in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Everything"]):
        run(*git, *verb)
    return f"git+{project.as_uri()}"


def installed(source, site):
    """The content of each file of the package and its command, by name."""
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", site, source)
    paths = [*site.glob("kit/**/*"), *site.glob("bin/*")]
    return {path.relative_to(site): path.read_bytes() for path in paths if path.is_file()}


def test_both_install_the_same_files_and_they_run(project, tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    assert installed(wheel(project), site) == installed(git_url(project), tmp_path / "from git")
    home.mkdir()
    away = {"cwd": home, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert Path(run(sys.executable, "-c", USE, **away).splitlines()[-1]).is_relative_to(site)
    assert "urlpath=lab" in run(shutil.which("zerzura", path=site / "bin"), "link", "github.com/club/desert", **away)
    assert (home / "raid.pdf").read_bytes().startswith(b"%PDF")
    assert (home / "notebooks/app.ipynb").is_file()
    assert (site / "kit/jupyter/voila/templates/zerzura/index.html.j2").is_file()
