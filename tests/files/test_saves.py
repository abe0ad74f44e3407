import importlib
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.files import saves
from kit.games.flames_of_war import chart
from kit.play.game import GAMES
from tests.outside import to_bytes

ROOT = Path(__file__).parents[2]
NEW_IN_FORMAT_2 = {"flames_of_war.keeper", "flames_of_war.battle", "megablitz.keeper", "memoir.dial"}


@pytest.fixture(scope="module")
def raid():
    return chart.autoplay(turn_cap=2)


@pytest.fixture(scope="module")
def text(raid):
    return to_bytes(raid).decode()


def loaded(content):
    Path("game.json").write_bytes(content if isinstance(content, bytes) else content.encode())
    return kit.load("game.json")


def test_a_table_loads_equal():
    table = chart.example(unit="cm").state.table
    kit.save(table, "a/b/Côte 112.json")
    assert kit.load("a/b/Côte 112.json") == table


def test_a_save_keeps_what_can_be_redone_and_the_dice_to_come(raid, text):
    game = loaded(text)
    game.goto(10)
    again = loaded(to_bytes(game))
    again.goto(raid.position)
    assert again == raid
    game.goto(raid.position)
    game.play_turn()
    again.play_turn()
    assert again == game


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("tests/saves/*.json"), *ROOT.glob("examples/*.json")]), ids=lambda p: p.name
)
def test_every_kept_save_opens_whole(path):
    kept, saved = kit.load(path), json.loads(path.read_text(encoding="utf-8"))
    if saved["kind"] == "table":
        assert [piece.name for piece in kept] == [piece["name"] for piece in saved["pieces"]]
    else:
        assert [step.entry.line for step in kept.steps] == [step["what"] for step in saved["steps"]]
        assert kept.history()[kept.position] is kept.state


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_an_editor_may_have_saved_it_again(raid, text, encoding):
    assert loaded(json.dumps(json.loads(text), indent=2).replace("\n", "\r\n").encode(encoding)) == raid


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: text[:7], "cut off"),
        (lambda text: "", "empty"),
        (lambda text: '{"cells": []}', "not a Zerzura save"),
        (lambda text: b"\x89PNG\r\n\x00\xff", "not a Zerzura save"),
        (lambda text: "[" * 100_000, "not a Zerzura save"),
        (lambda text: text.replace('"zerzura": 2', '"zerzura": 3'), "format 3, from a newer Zerzura"),
        (lambda text: text.replace("flames_of_war.chart", "os.path"), "a game unknown here"),
        (lambda text: text.replace('"action": "RollOff"', '"action": "Rolloffs"'), "no action called"),
        (lambda text: text.replace('"faces": [', '"faces": [7, ', 1), "isn't from 1 to 6"),
        (lambda text: text.replace('"width": 72.0', '"width": NaN'), "width is nan"),
        (lambda text: text.replace('"targets": [{"name": "Wadi', '"targets": [{"name": "Waddi'), "not on the table"),
        (lambda text: text.replace('"seed": 1', '"seed": 1, "seed": 2'), "'seed' twice"),
    ],
)
def test_a_bad_save_names_its_cause(text, spoil, cause):
    with pytest.raises(kit.BadFile, match=f"game.json: .*{cause}"):
        loaded(spoil(text))


@settings(max_examples=60)
@given(st.data(), st.sampled_from([None, -1, 1e308, "x", [], {}, True, [[0]]]))
def test_any_damage_is_a_bad_file_or_a_game_that_works(text, data, junk):
    node = fields = json.loads(text)
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 7))):
            break
        node = node[key]
    node[key] = junk
    try:
        game = loaded(json.dumps(fields))
    except kit.BadFile:
        return
    assert len(game.log) == game.position
    assert game.scene().marks
    with suppress(kit.Illegal):
        assert game.state_at(max(game.position - 1, 0)).moment


def test_missing_and_oversized_files(monkeypatch):
    with pytest.raises(kit.BadFile, match="no such file"):
        kit.load("~nowhere.json")
    with pytest.raises(kit.BadFile, match="not a file's name"):
        kit.load(None)
    monkeypatch.setattr(saves, "LARGEST", 10)
    with pytest.raises(kit.BadFile, match="over the limit"):
        loaded(" " * 11)


def test_a_failed_write_leaves_the_last_good_file(raid, monkeypatch):
    kit.save(raid, "game.json")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(kit.BadFile, match="no space left"):
        kit.save(chart.example(), "game.json")
    assert kit.load("game.json") == raid
    assert [path.name for path in Path().iterdir()] == ["game.json"]


def test_an_interrupted_write_leaves_the_last_good_file(raid, monkeypatch):
    kit.save(raid, "game.json")

    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupted)
    with pytest.raises(KeyboardInterrupt):
        kit.save(chart.example(), "game.json")
    assert kit.load("game.json") == raid
    assert [path.name for path in Path().iterdir()] == ["game.json"]


def test_a_process_that_dies_while_saving_leaves_the_last_good_file(raid):
    kit.save(raid, "game.json")
    dying = "import os, kit; os.fsync = lambda _: os._exit(9); kit.save(kit.Table(72, 48), 'game.json')"
    assert subprocess.call([sys.executable, "-c", dying]) == 9
    assert kit.load("game.json") == raid


def test_every_kind_of_save_is_kept():
    for module in ("flames_of_war.design", "flames_of_war.fort", "megablitz", "memoir", "mortem"):
        importlib.import_module(f"kit.games.{module}")
    kinds = {kind for kind, game in GAMES.items() if game.__module__.startswith("kit.")}
    for version in range(1, saves.FORMAT + 1):
        kept = {saves.kind_of(path) for path in ROOT.glob(f"tests/saves/*-{version}.json")}
        assert kept == {"table", *kinds} - (NEW_IN_FORMAT_2 if version == 1 else set())


def test_a_list_past_its_limit_is_refused_before_its_items_are_looked_at():
    Path("t.json").write_text(json.dumps({"zerzura": 1, "kind": "table", "pieces": [{}] * 2001}))
    with pytest.raises(kit.BadFile, match="it has 2,001 pieces; the limit is 2,000"):
        kit.load("t.json")


def test_saving_over_a_file_keeps_its_links_and_its_privacy():
    kit.save(kit.Table(72, 48), "real.json")
    Path("real.json").chmod(0o600)
    Path("link.json").symlink_to("real.json")
    kit.save(kit.Table(48, 48), "link.json")
    assert kit.load("real.json") == kit.Table(48, 48)
    assert Path("real.json").stat().st_mode & 0o777 == 0o600


def test_a_read_only_file_is_not_saved_over(monkeypatch):
    kit.save(kit.Table(72, 48), "kept.json")
    monkeypatch.setattr("os.access", lambda *_: False)  # as chmod would not stop root
    with pytest.raises(kit.BadFile, match="read-only"):
        kit.save(kit.Table(48, 48), "kept.json")
    assert kit.load("kept.json") == kit.Table(72, 48)
