import json
from pathlib import Path

import pytest

from kit.games import memoir
from kit.games.memoir.drawing import numeral
from kit.table.geometry.hexes import hexagon
from tests.games.memoir.boards import MOTLEY, board_of
from tests.hands import enter, find, gesture, key_of, press, upload, words

GRID = memoir.Board().grid


@pytest.fixture
def desk():
    desk = memoir.desk(memoir.Battle(board_of(infus=[(4, 4)], woods=[(4, 6)], tankger=[(4, 8), (2, 4)])))
    yield desk
    desk.close()


def click(desk, at, key=""):
    gesture(desk, "click", at=GRID.centre(at), key=key)


def roles(desk):
    return [mark.role.name for mark in desk.map.scene.marks]


def labels(desk):
    return [mark.label for mark in desk.map.scene.marks]


def test_a_picked_unit_shows_its_fire_and_what_blocks_a_line(desk):
    press(desk, *["End turn"] * 6)
    click(desk, (4, 4))
    assert "close assault only" in words(desk)
    assert roles(desk).count("can fire: its dice") == 6
    assert f"darkness denies it {roles(desk).count('denied by darkness')}." in words(desk)
    click(desk, (4, 8))
    assert "blocked by the woods at (4, 6)" in words(desk)
    red = [mark.shape for mark in desk.map.scene.marks if mark.role.fill == "alert"]
    assert any(shape.within(GRID.outline((4, 6))) for shape in red)


def test_losses_are_entered_on_the_unit_or_its_target(desk):
    click(desk, (4, 4))
    click(desk, (2, 4))
    assert "2 dice at (2, 4): 56% to hit (assumed)" in words(desk)
    press(desk, "Lose a figure", *(f"Target loses a figure ({left} left)" for left in (3, 2, 1)))
    assert (desk.game.board.units[4, 4].figures, desk.game.state.medals) == (3, (1, 0))


def test_the_dice_are_shown_after_terrain(desk):
    click(desk, (4, 4))
    click(desk, (4, 6))
    assert "2 dice at (4, 6) (3, less 1 for the woods)." in words(desk)


def test_a_unit_is_dragged_but_not_off_the_board(desk):
    gesture(desk, "drop", key="unit 4 4", by=(-1.1, 0.1))
    gesture(desk, "drop", key="unit 4 2", by=(-9, 0))
    assert (4, 2) in desk.game.board.units
    assert "That is off the board" in words(desk)


def test_a_plane_flies_home_for_no_medal(desk):
    press(desk, "Allied plane enters")
    click(desk, (6, 6))
    assert [plane.at for plane in desk.game.state.planes] == [(6, 6)]
    press(desk, "Fly home")
    assert desk.game.state.planes == []
    assert "Allies 0, Axis 0" in words(desk)


def test_a_plane_enters_and_is_checked_with_real_dice(desk):
    press(desk, "Allied plane enters")
    click(desk, (3, 7))
    enter(desk, "Terrain value", "1")
    assert "2 dice, 1 for terrain and 1 for enemies: 31% to be downed" in words(desk)
    press(desk, "Real dice", "Roll the Air Check")
    assert "4 grenade, 5 star" in words(desk)
    press(desk, "infantry", "grenade")
    assert desk.game.state.planes == []


def test_the_board_is_edited_by_mouse(desk):
    press(desk, "Board", "Edit the board", "Terrain")
    enter(desk, "Kind", "river")
    click(desk, (0, 0))
    press(desk, "Turn", "Units", "Axis")
    click(desk, (8, 0))
    press(desk, "Move")
    gesture(desk, "drop", key="terrain 0 0", by=(1, 0))
    click(desk, (4, 6), "terrain 4 6")
    gesture(desk, "delete")
    board = desk.game.board
    assert [(at, tile.name, tile.orientation) for at, tile in board.terrain.items()] == [((0, 2), "river", 2)]
    assert board.units[8, 0].name == "infger"


@pytest.mark.parametrize(("turn", "orientation"), [(15, 2), (-15, 6), (130, 3)])
def test_a_tile_turns_by_its_handle_or_the_keys(desk, turn, orientation):
    press(desk, "Board", "Edit the board")
    assert [mark.key for mark in desk.map.scene.marks if mark.turnable] == ["terrain 4 6"]
    gesture(desk, "drop", key="terrain 4 6", turn=turn)
    assert desk.game.board.terrain[4, 6].orientation == orientation


def test_the_trackers_numeral_is_a_shape_that_keeps_within_its_hex():
    shapes = [numeral(number, 2) for number in range(1, 13)]
    assert all(shape.within(hexagon(scale=3.3)) and shape.bounds[3] > 0.95 for shape in shapes)
    assert [len(shapes[number - 1].interiors) for number in range(1, 10)] == [0, 0, 0, 1, 0, 1, 0, 2, 1]


def test_the_tracker_sets_the_cycle_the_time_and_the_lengths(desk):
    press(desk, "Day")
    enter(desk, "Cycle", "Random Cycle")
    enter(desk, "Night lasts", 4)
    gesture(desk, "drop", key=key_of(desk, "The token"), by=(0, 2))
    assert desk.game.state.token.time.name == "Sunset"
    assert desk.game.state.rules.chart[0].turns == 4
    assert {"This chart is mostly assumed", "up to 4 hexes", "1 extra die", "order one unit only"} <= set(labels(desk))
    assert len(find(desk, "Time").options) == 10
    press(desk, "End turn: roll 4 dice")
    assert len(desk.game.steps[-1].faces) == 4


def test_the_chart_is_replaced_step_by_step(desk):
    press(desk, "Day", "Edit the chart", "Add above")
    enter(desk, "Name", "<i>False dawn</i>")
    enter(desk, "Visibility", 0)
    assert "<i>False dawn</i> has a visibility of 0" in words(desk)
    enter(desk, "Visibility", 2)
    press(desk, "Up")
    enter(desk, "Editing", "Morning")
    press(desk, "Remove")
    chart = desk.game.state.rules.chart
    assert [time[:2] for time in chart[:4]] == [("Night", 1), ("Dawn", 2), ("<i>False dawn</i>", 2), ("Mid-morning", 4)]
    assert "This chart is a house rule" in labels(desk)
    press(desk, "Back to the usual chart")
    assert desk.game.state.rules == memoir.HouseRules()


def test_a_scenario_opens_by_upload_or_path_and_downloads_whole(desk):
    press(desk, "Board")
    upload(desk, "Upload .m44", "notes.m44", b"Attack at dawn")
    assert "notes.m44: this is not a Memoir '44 scenario" in words(desk)
    upload(desk, "Upload .m44", "motley.m44", json.dumps(MOTLEY).encode())
    for shown in "La Côte <gelée>", "<b>lava</b>", "cavpol", "Deux & trois.", "Official night rules":
        assert shown in words(desk)
    name, content = find(desk, "Download .m44").give()
    assert (name, json.loads(content)) == ("La Côte gelée.m44", MOTLEY)
    memoir.write_scenario(memoir.Board("overlord"), "wide.m44")
    enter(desk, "Path", f'"{Path("wide.m44").absolute()}"')
    press(desk, "Open that path")
    assert desk.game.board.type == "overlord"


def test_a_new_game_has_any_board_and_face(desk):
    press(desk, "File")
    enter(desk, "Start on", "Empty breakthrough")
    enter(desk, "Face", "desert")
    press(desk, "New game")
    assert desk.game.board == memoir.Board("breakthrough", "desert")


def test_the_odds_tab_forecasts(desk):
    press(desk, "Odds")
    assert "It will be dark in 6 turns. It is full daylight now." in words(desk)
    assert labels(desk).count("100%") == 13
    press(desk, "Planes")
    assert "one Air Check on each later turn (assumed)" in words(desk)
    press(desk, "Firepower")
    enter(desk, "Measure", "Dice on target")
    assert "Afternoon 2.0 3.0" in words(desk)


def test_a_scenario_reads_in_the_usual_order_and_says_if_it_has_no_units():
    text = {"rules": "None.", "victory": "Five.", "name": "Bare", "historical": "Long ago."}
    file = {"board": {"type": "STANDARD", "face": "COUNTRY", "hexagons": []}, "text": {"en": text}}
    desk = memoir.desk()
    press(desk, "Board")
    assert "no units" not in words(desk)
    upload(desk, "Upload .m44", "bare.m44", json.dumps(file).encode())
    assert "places them. Background Long ago. Victory Five. Special rules None." in words(desk)


def test_no_plane_is_offered_when_it_is_too_dark_to_enter(desk):
    press(desk, "Allied plane enters")
    desk.game.do(memoir.SetTime("Night"))
    assert "Click a unit" in words(desk)
    with pytest.raises(LookupError):
        find(desk, "Allied plane enters")
