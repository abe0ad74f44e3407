"""The desk's own workings, tried on a raid."""

import gc
import json
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import ipywidgets
import pytest

import kit
from kit.draw import bridge
from kit.games import flames_of_war, megablitz, memoir, mortem
from kit.games.flames_of_war import chart
from kit.maker import Layer
from tests.games.flames_of_war.raids import JEEP, piece, raid_with
from tests.hands import enter, find, gesture, key_of, press, upload, widgets, words
from tests.outside import ROOT, rectangle, to_bytes


@pytest.fixture
def desk():
    desk = chart.desk(
        raid_with({"A": (JEEP, (19.3, 24)), "Z": (JEEP, (30, 10))}, piece("oasis", 20, 20, 28, 28, name="Bir"))
    )
    yield desk
    desk.close()


@pytest.fixture
def run_cell(monkeypatch):
    """Make a desk as a notebook's cell would."""
    runs = iter(range(1000))

    def run(make=chart.desk, cell="one", notebook="start.ipynb"):
        shell = SimpleNamespace(parent_header={"metadata": {"cellId": cell}, "msg_id": str(next(runs))})
        monkeypatch.setattr(bridge, "get_ipython", lambda: shell)
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)
        return make()

    yield run
    for _, desks in bridge._latest.values():
        while desks:
            desks.pop().close()


def test_a_refused_drop_is_explained_and_an_umpire_can_allow_it(desk):
    gesture(desk, "drop", key="A", by=[-14, 0], at=[5, 24])
    assert '2" too far' in words(desk)
    assert desk.game.position == 0
    press(desk, "Umpire: allow it")
    assert "The umpire overruled Movement" in words(desk)
    assert desk.game.state.stand("A").at == pytest.approx((5.3, 24))


def test_real_dice_are_asked_for_roll_by_roll(desk):
    press(desk, "Real dice", "Chart Bir, 67%")
    assert "Roll 1 die for A: Skill test to chart Bir" in words(desk)
    box = next(each for each in widgets(desk.forms["tray"]) if isinstance(each, ipywidgets.Text))
    box.value = "7"
    assert "from 1 to 6" in words(desk)
    press(desk, "5")
    assert desk.game.position == 0
    assert "6 fresh water (assumed)" in words(desk)
    press(desk, "Roll for me")
    assert [throw.real for throw in desk.game.steps[0].throws] == [True, False]


@pytest.fixture
def layout():
    desk = mortem.desk(mortem.Layout("standard", "open", seed=1))
    press(desk, "Place by hand")
    yield desk
    desk.close()


def test_a_click_on_a_button_that_has_gone_does_nothing(layout):
    for label in ("Choose it", "Finish for me"):
        button = find(layout, label)
        button.click()
        after_one = layout.game.record()
        button.click()
        assert layout.game.record() == after_one


def test_a_button_under_a_new_heading_is_a_new_button(layout):
    while "optional piece" not in words(layout):
        press(layout, "Do this step for me")
    button, before = find(layout, "Pass"), layout.game.position
    button.click()
    button.click()
    assert find(layout, "Pass") is not button
    assert layout.game.position == before + 1


def test_every_table_that_is_replaced_can_be_brought_back(layout):
    press(layout, "Finish for me")
    by_hand = layout.game.record()
    press(layout, "New battlefield", "Undo")
    assert layout.game.record() == by_hand
    press(layout, "Generate another")
    generated = layout.game.record()
    press(layout, "File")
    upload(layout, "Upload", "other.json", to_bytes(mortem.Layout(seed=5)))
    seen = []
    for _ in range(4):
        press(layout, "Previous table")
        seen.append(layout.game.record())
    assert (seen[0], seen[1], seen[3].seed) == (generated, by_hand, 5)


def test_finishing_goes_on_after_each_real_roll(layout):
    press(layout, "Real dice", "Finish for me")
    while "Roll 1 die" in words(layout):
        press(layout, "3")
    assert layout.game.finished
    assert {face for step in layout.game.steps for face in step.faces} == {3}


def test_choosing_again_calls_off_the_roll_but_reading_the_rules_does_not(desk):
    press(desk, "Real dice", "Chart Bir, 67%", "Rules")
    enter(desk, "Rule", "move jeep")
    assert "Roll 1 die for A" in words(desk)
    press(desk, "Play")
    gesture(desk, "pick", key="Z")
    assert "The roll for A is called off" in words(desk)
    gesture(desk, "pick", key="A")
    press(desk, "Chart Bir, 67%", "Single teams")
    assert "The roll for A is called off" in words(desk)


def test_a_typed_name_outlasts_a_change_of_type_and_an_error_goes_once_mended(layout):
    press(layout, "Size", "Type it")
    enter(layout, "Name", "Old Baldy")
    enter(layout, "Type", "woods")
    enter(layout, "Bases, mm", -4)
    assert layout.tray.objections
    enter(layout, "Bases, mm", 60)
    assert not layout.tray.objections
    press(layout, "Add to my collection")
    assert [piece.name for piece in layout.game.state.collection] == ["Old Baldy"]


def test_the_desk_follows_python_and_the_slider(desk):
    desk.game.do(chart.Move("A", (15, 24)))
    assert 'A moves 4.3"' in words(desk)
    enter(desk, "Step", 0)
    assert (desk.game.position, find(desk, "Undo").disabled, find(desk, "Redo").disabled) == (0, True, False)


def test_house_rules_are_edited_and_a_bad_value_springs_back(desk):
    press(desk, "Rules")
    enter(desk, "Rule", "move jeep")
    enter(desk, "road", 20)
    enter(desk, "rough", -1)
    assert (desk.game.state.rules.move_jeep, find(desk, "rough").value) == ((20, 12, 4), 4)
    upload(desk, "Upload TOML", "club.toml", b"adjacent = 0.5")
    assert desk.game.state.rules == chart.HouseRules(adjacent=0.5)


def test_every_house_rule_has_an_editor(desk):
    press(desk, "Rules")
    for key, _, _, meaning in desk.game.state.rules.rows():
        enter(desk, "Rule", key.replace("_", " "))
        assert meaning in words(desk)


def test_saving_and_opening_lose_nothing(desk):
    gesture(desk, "drop", key="A", by=[-3, 0])
    press(desk, "File")
    enter(desk, "Name", "../x")
    press(desk, "Save")
    played = kit.load("saves/x.json")
    assert played == desk.game
    upload(desk, "Upload", "cut.json", to_bytes(chart.example())[:900])
    assert "cut.json: this save is cut off" in words(desk)
    assert desk.game == played
    press(desk, "New game", "File")
    assert [kit.load(path) for path in Path("saves/autosave").glob("* before *")] == [played]
    assert find(desk, "Save over it")
    enter(desk, "Saves", "x")
    press(desk, "Open")
    assert desk.game == played


def test_a_visitor_on_binder_is_told_to_download(monkeypatch):
    monkeypatch.setenv("BINDER_REPO_URL", "https://example.org/club/desert")
    desk = chart.desk()
    assert "Binder forgets everything" in words(desk)
    desk.close()


def test_a_drop_is_answered_before_the_reach_is_shaded_again(desk):
    def shaded():
        return any(mark.role.layer == Layer.OVERLAY and mark.shape.area > 200 for mark in desk.map.scene.marks)

    gesture(desk, "pick", key="A")
    when_answered = []
    desk.map.observe(lambda _: when_answered.append(shaded()), "revision")
    gesture(desk, "drop", key="A", by=[-1, 0])
    assert (when_answered, shaded()) == ([False], True)


def test_names_stay_text():
    desk = chart.desk(raid_with({"<b>x</b>": (JEEP, (10, 10))}))
    gesture(desk, "drop", key="<b>x</b>", by=[1, 0])
    assert '<b>x</b> moves 1"' in words(desk)
    desk.close()


def test_running_a_cell_again_carries_on_and_other_cells_and_notebooks_keep_their_own(run_cell):
    first = run_cell()
    press(first, "Set up all for me")
    second = run_cell()
    assert second.game == first.game
    assert "Carrying on from the autosave" in words(second)
    assert run_cell(cell="two").game.position == run_cell(notebook="other.ipynb").game.position == 0


def test_settings_outlast_a_restart_and_a_new_game(run_cell):
    first = run_cell(mortem.desk)
    press(first, "Size", "My collection")
    upload(first, "Upload a collection", "mine.csv", (ROOT / "examples/mortem-collection.csv").read_bytes())
    press(first, "Play", "Generate a table")
    first._autosave.flush()
    press(first, "Real dice")
    second = run_cell(mortem.desk)
    press(second, "Generate another")
    assert "from your collection" in words(second)
    assert find(second, "Real dice").value


def test_a_notebook_that_only_runs_code_starts_afresh(run_cell):
    run_cell().game.set_up()
    assert run_cell().game.position == 0


def test_the_apps_desks_each_have_an_autosave_of_their_own(run_cell, monkeypatch):
    monkeypatch.setenv("VOILA_REQUEST_URL", "http://127.0.0.1/")
    makers = [flames_of_war.designer, megablitz.designer, megablitz.desk, memoir.desk, chart.desk, chart.desk]

    def load_the_page():
        monkeypatch.setattr("kit.desk.notebook._made", Counter())
        return [run_cell(make, cell="") for make in makers]

    played = load_the_page()
    for number, desk in enumerate(played):
        desk.attempt(lambda desk=desk, seed=number: desk.game.restore(seeded(desk.game, seed)))
        desk.close()
    again = load_the_page()
    assert [desk.game.seed for desk in again] == [0, 1, 2, 3, 4, 5]
    for desk in again:
        desk.close()


def seeded(game, seed):
    return replace(game.record(), seed=seed)


def test_an_autosave_of_the_last_release_is_carried_on(run_cell):
    old = Path(__file__).parents[1] / "saves/flames_of_war.chart-1.json"
    Path("saves/autosave").mkdir(parents=True)
    Path("saves/autosave/start 2f009774.json").write_bytes(old.read_bytes())
    assert run_cell().game == kit.load(old)


def test_a_failing_autosave_is_shown_with_no_further_click_and_closing_writes_it(desk):
    Path("saves").write_text("a file where the folder should be")
    shown = threading.Event()
    desk.safety_copy.observe(lambda _: shown.set(), "trouble")
    gesture(desk, "drop", key="A", by=[-3, 0])
    assert shown.wait(20)
    assert "Autosave has failed" in desk.safety_copy.trouble
    Path("saves").unlink()
    desk.close()
    assert [kit.load(path) for path in Path("saves/autosave").iterdir()] == [desk.game]


def test_a_damaged_autosave_is_kept_and_explained(run_cell):
    first = run_cell()
    press(first, "Set up all for me")
    first.close()
    (path,) = Path("saves/autosave").iterdir()
    path.write_bytes(path.read_bytes()[:500])
    assert "cut off" in words(run_cell())
    assert [each.stat().st_size for each in path.parent.iterdir()] == [500]


def test_running_a_cell_again_leaks_no_widgets(run_cell):
    def alive():
        gc.collect()
        return len(ipywidgets.widgets.widget._instances)

    press(run_cell(), "Rules", "File")
    before = alive()
    for _ in range(3):
        press(run_cell(), "Rules", "File")
    assert alive() == before


def test_a_strange_kind_is_guessed_from_any_of_its_words_but_only_when_asked():
    kinds = ("Woods", "sand dunes", "big hill", "Well", "tea room")
    rows = "".join(f"\n{kind},{kind},{10 * n},9,4,4" for n, kind in enumerate(kinds, 1))
    desk = flames_of_war.designer()
    press(desk, "File")
    upload(desk, "Upload", "t.csv", f"name,kind,x,y,width,depth{rows}".encode())
    assert [find(desk, f"“{kind.lower()}”").value for kind in kinds] == ["wood", *["choose…"] * 4]
    press(desk, "Take these guesses")
    assert [find(desk, f"“{kind.lower()}”").value for kind in kinds] == ["wood", "soft sand", "hill", "wall", "choose…"]


def test_moving_a_piece_sends_one_part_of_the_terrain_and_the_parts_hold_it_all_in_order():
    pieces = [kit.Piece(f"Wood {n}", "wood", rectangle((5 * n + 5, 10), 4, 4)) for n in range(12)]
    desk, parts = flames_of_war.designer(kit.Table(72, 48, pieces=pieces)), [f"layer_1{part}" for part in "abcdef"]
    sent = []
    desk.map.observe(lambda change: sent.append(change.name), parts)
    gesture(desk, "drop", key=key_of(desk, "Wood 5"), by=[0, 10])
    assert sent == ["layer_1c"]
    rows = [row for part in parts for row in json.loads(getattr(desk.map, part))]
    assert [row["key"] for row in rows if "key" in row] == [key_of(desk, each.name) for each in pieces]
