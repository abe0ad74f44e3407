import math

import pytest
import shapely

import kit
from kit.games import mortem
from tests.games.mortem import umpire
from tests.hands import enter, find, gesture, key_of, press, upload, words


@pytest.fixture
def desk():
    desk = mortem.desk(mortem.Layout("standard", "open", seed=1))
    yield desk
    desk.close()


def loop(x, y, radius):
    """A circle, drawn a little past its start."""
    return [(x + radius * math.cos(n / 5), y + radius * math.sin(n / 5)) for n in range(33)]


def test_one_click_generates_the_agreed_battlefield(desk):
    for label, value in {"Territory": "coastal", "West flank": "deep water", "Waterway": "a stream"}.items():
        enter(desk, label, value)
    press(desk, "Generate a table")
    assert "The table is finished" in words(desk)
    assert {"Deep Water", "Stream"} <= {piece.name for piece in desk.game.table}
    umpire.check(desk.game)


def test_a_square_outline_is_offered_where_the_ready_made_one_may_find_no_room():
    desk = mortem.desk(mortem.Layout("coastal", "dense", west="deep water"))
    desk.game.do(mortem.LayWater(3))
    enter(desk, "Piece", "woods")
    assert "Lost for want of room" in words(desk)
    press(desk, "Square, to need less room")
    assert "Lost for want of room" not in words(desk)
    press(desk, "Choose it")
    enter(desk, "Piece", "forest")
    assert not find(desk, "Square, to need less room").value
    desk.close()


def test_pacto_is_described_in_half_base_widths(desk):
    enter(desk, "Game", "pacto")
    press(desk, "Place by hand")
    enter(desk, "Piece", "open area")
    assert "Blocks the placing of other terrain" in words(desk)
    enter(desk, "Piece", "woods")
    assert "seen at 2 HBW" in words(desk)
    press(desk, "Choose it", "Roll for its sector")
    assert any("seen at 2 HBW" in mark.tip for mark in desk.map.scene.marks)
    press(desk, "Types")
    assert "2 HBW" in words(desk)
    assert " BW" not in words(desk)


def test_accepting_every_offer_lays_real_terrain(desk):
    press(desk, "Place by hand")
    offers = {"choose": "Choose it", "roll for a sector": "Roll for its sector", "place": "Place it here"}
    while not desk.game.finished:
        press(desk, offers.get(desk.game.state.stage, "Leave it"))
    assert len({piece.kind for piece in desk.game.table}) > 2


def test_a_table_too_small_is_refused(desk):
    enter(desk, "Table, cm", 50)
    assert "Use a table from 20 × 12" in words(desk)
    assert find(desk, "Table, cm").value == desk.game.table.width == 180


def test_a_piece_is_chosen_snapped_to_its_edge_placed_and_pivoted(desk):
    press(desk, "Place by hand", "Real dice")
    assert find(desk, "Piece").options == ("open area", "brush", "rough going", "gully", "woods")
    assert "Safe from loss and removal: 83%" in words(desk)
    enter(desk, "Piece", "woods")
    press(desk, "Choose it", "Roll for its sector", "3")
    assert "its centre may go here" in [role.name for role in desk.map.scene.legend]
    gesture(desk, "click", at=(20, 60))
    assert "out of the defender's centre sector" in words(desk)
    gesture(desk, "click", at=(90, 112))
    gesture(desk, "drop", key=key_of(desk, "Woods"), turn=40)
    press(desk, "Place it here", "5")
    assert desk.game.table["Woods"].shape.bounds[3] == pytest.approx(120)
    gesture(desk, "delete", key=key_of(desk, "Woods"))
    assert "may only shift or pivot it" in words(desk)
    gesture(desk, "drop", key=key_of(desk, "Woods"), turn=90)
    press(desk, "Confirm the pivot")
    assert desk.game.picks.fate.tolist() == ["pivoted"]


@pytest.mark.parametrize("roll", [4, 5])
def test_the_handle_shows_only_when_a_piece_may_be_pivoted(desk, roll):
    desk.game.do(mortem.Choose("woods"))
    desk.game.do(mortem.RollSector(), [4])
    desk.game.do(mortem.Place((90, 60)), [roll])
    assert any(mark.turnable for mark in desk.map.scene.marks) == (roll == 5)


def test_a_drawn_outline_with_a_hole_is_sized_and_kept(desk):
    press(desk, "Size")
    gesture(desk, "sketch", points=[(10, 10), (20, 20)])
    assert "encloses nothing" in words(desk)
    gesture(desk, "sketch", points=loop(40, 28, 19))
    assert "Legal as compulsory terrain" in words(desk)
    enter(desk, "Type", "woods")
    enter(desk, "Name", "<b>Big</b> wood")
    press(desk, "Add to my collection")
    gesture(desk, "sketch", points=loop(40, 28, 3))
    assert "Not a legal size" in words(desk)
    press(desk, "My collection")
    assert "Can't be played" in words(desk)
    press(desk, "Play", "Place by hand")
    assert find(desk, "Piece").value == "My <b>Big</b> wood"
    kit.save(desk.game, "mine.json")
    assert len(kit.load("mine.json").state.collection) == 1


def test_a_typed_size_can_be_placed(desk):
    press(desk, "Size", "Type it")
    enter(desk, "Width", 0)
    assert "greater than 0" in words(desk)
    for label, value in {"Width": 10, "Depth": 12, "Unit": "in", "Shape": "rectangle"}.items():
        enter(desk, label, value)
    assert "Legal as compulsory and optional terrain" in words(desk)
    enter(desk, "Game", "pacto")
    assert "12.7 HBW (25.4 cm)" in words(desk)
    press(
        desk,
        "Play",
        "Place by hand",
        "In my outline from the Size tab",
        "Real dice",
        "Choose it",
        "Roll for its sector",
        "4",
    )
    assert desk.game.state.hand.shape.area == pytest.approx(25.4 * 30.48)


def test_the_finished_table_answers_for_one_spot_and_two(desk):
    desk.game.do(mortem.Choose("woods", shapely.box(0, 0, 30, 30)))
    desk.game.do(mortem.RollSector(), [4])
    desk.game.do(mortem.Place((90, 60)), [1])
    press(desk, *["Pass"] * 4)
    gesture(desk, "click", at=(90, 47))
    assert "A: infantry in Woods Rough going; in cover." in words(desk)
    gesture(desk, "click", at=(90, 10))
    assert "Sees B." in words(desk)
    assert "Can't see A: Woods limits sight to 2 BW" in words(desk)
    gesture(desk, "drop", key="B", by=(0, 30))
    assert "Sees A." in words(desk)


def test_the_catalogue_and_the_forecast(desk):
    press(desk, "Types")
    assert "Fort" in words(desk)
    enter(desk, "For", "invader")
    assert "Fort" not in words(desk)
    press(desk, "Odds", "Lay them all")
    assert "Over 50 tables" in words(desk)
    enter(desk, "Shade", "rough")
    assert any(role.name.startswith("rough 0") for role in desk.map.scene.legend)


def test_an_uploaded_collection_is_one_step_and_is_what_the_next_table_is_made_of(desk):
    press(desk, "Size", "My collection")
    sheet = b"name,kind,count,width,depth\nCrag,mountains,2,30,30\nCopse,woods,3,25,25\nPond,marsh,1,5,5"
    upload(desk, "Upload a collection", "mine.csv", sheet)
    press(desk, "Use this collection")
    assert "6 pieces in mine.csv." in words(desk)
    assert "Not a legal size: Pond." in words(desk)
    press(desk, "Undo")
    assert not desk.game.state.collection
    press(desk, "Redo", "Play", "Generate a table")
    assert "from your collection" in words(desk)
    assert {pick.name.split()[0] for pick in desk.game.state.picks if pick.name} <= {"Crag", "Copse", "Open"}


def test_an_uploaded_collection_may_use_the_other_desks_words(desk):
    press(desk, "Size", "My collection")
    kinds = {
        "hill": "hills",
        "Wood": "woods",
        "village": "settlements",
        "wadi": "gully",
        "built-up area": "settlements",
    }
    sheet = "name,kind,width (cm),depth (cm)\n" + "".join(f"My {kind},{kind},25,25\n" for kind in kinds)
    upload(desk, "Upload a collection", "mine.csv", sheet.encode())
    assert [piece.kind for piece in desk.game.state.collection] == list(kinds.values())


def test_the_odds_beside_a_later_choice_say_that_they_are_for_the_table_as_it_stands():
    desk = mortem.desk(mortem.Layout("standard", "normal"))
    press(desk, "Place by hand", "Choose it")
    assert "Safe from loss and removal on the table as it stands" in words(desk)
    press(desk, "Choose it")
    assert "Safe from loss and removal: " in words(desk)
    assert find(desk, "Roll for its sector")
    desk.close()


def test_nudges_add_up_and_spend_nothing_until_they_are_confirmed(desk):
    def drawn():
        return next(mark.shape.centroid.coords[0] for mark in desk.map.scene.marks if mark.key == key_of(desk, "Woods"))

    desk.game.do(mortem.Choose("woods", shapely.box(0, 0, 30, 30)))
    desk.game.do(mortem.RollSector(), [4])
    gesture(desk, "click", at=(90, 60))
    gesture(desk, "click", key=key_of(desk, "Woods"), at=(92, 62))
    assert drawn() == pytest.approx((92, 62))
    desk.game.do(desk.hover, [5])
    for _ in range(2):
        gesture(desk, "drop", key=key_of(desk, "Woods"), turn=15)
    assert "Pivoted by 30° so far" in words(desk)
    press(desk, "Put it back")
    for by in ((0.4, 0), (19.6, 0), (20, 0)):
        gesture(desk, "drop", key=key_of(desk, "Woods"), by=by, turn=0)
    assert "the limit is 6 BW" in words(desk)
    assert (drawn(), desk.game.position) == (pytest.approx((112, 62)), 3)
    press(desk, "Confirm the shift")
    assert desk.game.table["Woods"].centre == pytest.approx((112, 62))
