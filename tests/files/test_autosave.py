"""The autosave on a disk that fails, and shared with another kernel."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import kit
from kit.files import autosave as autosaving
from kit.files.autosave import Autosave
from kit.games.flames_of_war import chart
from tests.outside import from_bytes


def armed(game):
    autosave = Autosave(game, Path("auto.json").absolute())
    autosave.armed = True
    return autosave


def test_two_kernels_on_one_autosave_each_keep_their_own():
    games = [chart.example(seed) for seed in (1, 2)]
    autosaves = [armed(game) for game in games]
    for _ in range(3):
        for game, autosave in zip(games, autosaves, strict=True):
            game.do(game.suggestion())
            autosave.flush()
    assert sorted(map(kit.load, Path().iterdir()), key=lambda game: game.seed) == games
    assert kit.load("auto.json") == games[0]


def test_a_full_disk_is_told_of_and_tried_again_with_no_further_change(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    game, written = chart.example(), threading.Event()
    autosave = armed(game)
    autosave.watchers.append(lambda: autosave.trouble or written.set())
    monkeypatch.setattr(autosaving, "RETRY", 0.01)
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        game.do(game.suggestion())
        autosave.flush()
        assert from_bytes(autosave.latest.content) == game
        assert "no space left on device" in autosave.trouble
    assert written.wait(20)
    assert kit.load("auto.json") == game


def test_python_writes_what_is_waiting_as_it_exits_and_exits_though_it_cannot():
    script = """
from pathlib import Path
from kit.files.autosave import Autosave
from kit.games.flames_of_war import chart

game = chart.example()
autosaves = [Autosave(game, Path(folder, "auto.json")) for folder in ("mended", "broken")]
for autosave in autosaves:
    autosave.path.parent.touch()
    autosave.armed = True
game.do(game.suggestion())
for autosave in autosaves:
    autosave.flush()
Path("mended").unlink()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).stderr == b""
    assert kit.load("mended/auto.json").position == 1


def test_an_action_serialises_nothing(monkeypatch):
    monkeypatch.setattr(autosaving, "DELAY", 60)
    game = chart.example()
    autosave = armed(game)
    game.do(game.suggestion())
    assert autosave.latest is None
    autosave.flush()
    assert kit.load("auto.json") == game
