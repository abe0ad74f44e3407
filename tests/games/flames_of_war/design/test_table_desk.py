import math
from pathlib import Path

import ipywidgets
import pytest
import shapely

import kit
from kit.games import flames_of_war
from kit.games.flames_of_war import chart, design
from tests.hands import enter, find, gesture, key_of, press, upload, widgets, words


@pytest.fixture
def desk():
    desk = flames_of_war.designer(kit.Table(72, 48))
    yield desk
    desk.close()


def place(desk, kind, at):
    press(desk, kind)
    gesture(desk, "click", at=at)


def drawn(desk, role):
    return shapely.union_all([mark.shape for mark in desk.map.scene.marks if mark.role.name == role])


def test_placing_and_typing_exact_numbers(desk):
    place(desk, "crops", (20, 20))
    for label, value in {"x": 30.0, "y": 12.5, "Width": 10.0, "Depth": 2.0, "Angle": 90.0, "Name": "<b>x</b>"}.items():
        enter(desk, label, value)
    assert desk.game.table["<b>x</b>"].shape.bounds == pytest.approx((29, 7.5, 31, 17.5))
    assert "Crops is now called <b>x</b>" in words(desk)
    enter(desk, "x", 200.0)
    assert "past the east edge" in words(desk)
    assert find(desk, "x").value == 30
    press(desk, "Duplicate", "Locked")
    assert find(desk, "Delete").disabled
    assert desk.map.grips is None
    gesture(desk, "delete")
    assert "is locked" in words(desk)
    press(desk, "Locked", "Delete", *["Undo"] * 10)
    assert desk.game.table["Crops"].centre == pytest.approx((20, 20))


def test_dragging_snaps_and_grips_resize(desk):
    place(desk, "crops", (20, 20))
    enter(desk, "Grid", '3"')
    enter(desk, "Turns", "90°")
    gesture(desk, "drop", key=key_of(desk, "Crops"), by=(3.2, 0.3))
    assert desk.map.grips == {
        "box": True,
        "points": [pytest.approx(p) for p in [[20, 18], [28, 18], [28, 24], [20, 24]]],
    }
    gesture(desk, "drop", key=key_of(desk, "Crops"), grip=2, at=(33.4, 29))
    gesture(desk, "drop", key=key_of(desk, "Crops"), turn=80)
    assert desk.game.table["Crops"].shape.bounds == pytest.approx((20.5, 17.5, 32.5, 30.5))
    assert desk.map.sheet["nudge"] == 3


def test_a_stroke_that_overshoots_its_start_still_makes_a_piece(desk):
    press(desk, "wood")
    assert desk.map.sketching
    gesture(desk, "sketch", points=[(20, 20), (30, 20), (40, 20)])
    assert "rings no ground" in words(desk)
    spiral = [(30 + (6 + n / 200) * math.cos(n / 8), 20 + 6 * math.sin(n / 8)) for n in range(58)]
    gesture(desk, "sketch", points=spiral)
    assert desk.game.table["Wood"].shape.area == pytest.approx(math.pi * 36, rel=0.06)
    assert not desk.map.sketching


def test_drawing_corner_by_corner(desk):
    press(desk, "hill", "Draw it corner by corner")
    for corner in (10, 10), (20, 10), (40, 40):
        gesture(desk, "click", at=corner)
    press(desk, "Take back a point")
    for corner in (20, 20), (10.1, 10.1):
        gesture(desk, "click", at=corner)
    assert desk.game.table["Hill"].shape.equals(shapely.Polygon([(10, 10), (20, 10), (20, 20)]))


def test_a_line_by_stroke_or_by_clicks(desk):
    press(desk, "river")
    enter(desk, "Width", 4.0)
    gesture(desk, "sketch", points=[(-1, 20), (30, 20.05), (73, 20)])
    assert desk.game.table["River"].shape.equals(shapely.box(0, 18, 72, 22))
    press(desk, "road")
    for bend in (30, -1), (30, 47.9):
        gesture(desk, "click", at=bend)
    press(desk, "Finish")
    assert desk.game.table["Road"].shape.equals(shapely.box(29, 0, 31, 48))
    assert desk.map.grips == {"box": False, "runs": [[[30, 0], [30, 48]]]}


def test_an_objection_comes_and_goes_and_selects_its_pieces(desk):
    place(desk, "hill", (20, 20))
    place(desk, "oasis", (22, 20))
    assert "1 objection" in words(desk)
    (button,) = [each for each in widgets(desk.forms["tray"]) if isinstance(each, ipywidgets.Button)]
    for name in "Hill", "Oasis":
        button.click()
        assert find(desk, "Name").value == name
    gesture(desk, "drop", key=key_of(desk, "Oasis"), by=(20, 0))
    assert "no objections" in words(desk)
    assert drawn(desk, "objection").is_empty


def test_a_drag_is_answered_before_the_drop_and_changes_nothing(desk):
    place(desk, "oasis", (30, 24))
    before = desk.game.record()
    gesture(desk, "drag", key=key_of(desk, "Oasis"), by=(0, 18))
    assert "1 objection" in words(desk)
    assert drawn(desk, "objection").centroid.y > 40
    assert drawn(desk, "oasis").centroid.y == pytest.approx(24)
    gesture(desk, "drag", key="")
    assert "no objections" in words(desk)
    press(desk, "Sight", "line")
    range_before = words(desk)
    gesture(desk, "drag", key="\nteam B", by=(-0.3 * 72, 0.35 * 48 - 10))
    assert 'The range is 10"' in words(desk)
    gesture(desk, "drag", key="")
    assert words(desk) == range_before
    assert desk.game.record() == before


def test_table_sizes_and_mirroring(desk):
    place(desk, "crops", (18, 12))
    assert "1% terrain cover" in words(desk)
    assert "NW 0% · NE 0% · SW 6% · SE 0%" in words(desk)
    press(desk, "Table")
    enter(desk, "Usual", "180 × 120 cm")
    enter(desk, "Width", 200.0)
    assert find(desk, "Usual").value == "custom"
    press(desk, "Mirror", "Turn it half way round instead", "Mirror the table")
    assert [piece.centre for piece in desk.game.table] == [pytest.approx((50, 30)), pytest.approx((150, 90))]


def test_each_press_gives_another_layout(desk):
    press(desk, "Table", "My collection")
    assert find(desk, "Lay out a table from my collection").disabled
    enter(desk, "Kind", "wood")
    enter(desk, "How many", 4)
    enter(desk, "Width", 5.0)
    press(desk, "I own these", "Remove", "Lay out a table from my collection")
    first = desk.game.table
    assert [each.size for each in desk.game.state.placed] == [pytest.approx((5, 6))] * 3
    press(desk, "Lay out a table from my collection")
    assert desk.game.table != first
    enter(desk, "Layout", 1)
    press(desk, "Lay out a table from my collection")
    assert desk.game.table == first


def test_the_overlays_follow_the_teams_and_the_edits(desk):
    place(desk, "building", (30, 20))
    press(desk, "Sight", "sight")
    gesture(desk, "click", at=(20, 20))
    assert drawn(desk, "out of sight").contains(shapely.Point(60, 20))
    press(desk, "line")
    gesture(desk, "drop", key="\nteam B", by=(60 - 0.7 * 72, 20 - 0.2 * 48))
    assert 'blocked by Building. The range is 40"' in words(desk)
    gesture(desk, "drop", key=key_of(desk, "Building"), by=(0, 20))
    assert "A sees B in the open" in words(desk)
    press(desk, "reach", "At night", "Design")
    assert drawn(desk, "in reach").bounds == pytest.approx((12, 12, 28, 28), abs=0.01)


def test_reach_takes_the_hazards_as_asked(desk):
    place(desk, "uneven ground", (30, 20))
    press(desk, "Sight", "reach")
    gesture(desk, "click", key=key_of(desk, "Uneven ground"), at=(30, 20))
    assert "can't move" in words(desk)
    enter(desk, "Hazards", "at their worst")
    assert 'up to 4" away' in words(desk)
    enter(desk, "Hazards", "at their best")
    assert 'up to 12" away' in words(desk)


def test_exposure_needs_a_deployment_area(desk):
    press(desk, "Sight", "exposure")
    assert "Add a deployment area" in words(desk)
    press(desk, "Design")
    place(desk, "deployment area", (36, 2))
    desk.game.do(design.Draw("hill", ((0, 30), (72, 30), (72, 36), (0, 36))))
    press(desk, "Sight")
    assert "25% of the table is dead ground" in words(desk)


def test_the_table_is_handed_over_to_the_raid_and_back(desk):
    place(desk, "wadi", (30, 24))
    place(desk, "objective", (50, 24))
    press(desk, "Play", "Save the table")
    assert "1 of that mission's 6 hazards" in words(desk)
    assert kit.load("saves/My table.json") == desk.game.table
    assert find(desk, "Download").give() == ("My table.json", Path("saves/My table.json").read_bytes())
    raid, other = chart.desk(), flames_of_war.designer()
    for each in raid, other:
        press(each, "File")
        enter(each, "Saves", "My table")
        press(each, "Open")
        assert each.game.state.table == desk.game.table
    press(other, "Play")
    assert find(other, "Save over it")
    raid.close()
    other.close()


def test_a_collection_is_asked_its_unit_and_its_kinds_and_outlives_the_table():
    desk = flames_of_war.designer()
    press(desk, "Table", "My collection")
    upload(desk, "Upload a collection", "box.csv", b"Type;Qty;Width;Depth\nPalms;2;25,4;12,7")
    enter(desk, "Its bare numbers are", "cm")
    press(desk, "Take these guesses", "Use this collection")
    assert [(each.kind, each.shape.area) for each in desk.plan.collection] == [("palm grove", pytest.approx(50))] * 2
    press(desk, "Sheet")
    upload(desk, "Upload terrain", "t.csv", b"name,kind,x,y,width,depth\nHill,hill,150,60,30,20")
    press(desk, "Open this table", "Table", "Size", "Start a bare table of this size")
    assert desk.game.table == kit.Table(180, 120, "cm")
    press(desk, "Table", "My collection", "Lay out a table from my collection")
    assert [each.shape.area for each in desk.game.table] == pytest.approx([25.4 * 12.7] * 2)
    desk.close()


def test_grips_move_add_and_take_out_corners(desk):
    place(desk, "crops", (20, 20))
    press(desk, "Edit its corners")
    ((first, *_, last),) = desk.map.grips["runs"]
    assert first == last
    gesture(desk, "drop", key=key_of(desk, "Crops"), grip=5, points=[(20, 23)], at=(20, 28))
    gesture(desk, "drop", key=key_of(desk, "Crops"), grip=1, points=[(24, 17)], at=(24, 15))
    gesture(desk, "delete", key=key_of(desk, "Crops"), points=[(16, 17)])
    assert desk.game.table["Crops"].shape.equals(shapely.Polygon([(24, 15), (24, 23), (20, 28), (16, 23)]))


def test_a_kind_is_made_on_the_desk_or_from_an_upload(desk):
    press(desk, "Table", "Kinds")
    enter(desk, "Name", "Hedge")
    enter(desk, "Start from", "wall")
    press(desk, "Add this kind")
    enter(desk, "Going", "difficult")
    upload(desk, "Upload kinds", *find(desk, "Template").give())
    press(desk, "My collection")
    upload(desk, "Upload a collection", "box.csv", b"kind,width (in),depth (in)\nslag heap,5,5")
    enter(desk, "“slag heap”", "a new kind")
    press(desk, "Use this collection", "Sheet")
    upload(desk, "Upload terrain", "t.csv", b"name,kind,x,y,width,depth\nA,hedge,9,9,8,1\nB,lava,30,9,8,8")
    enter(desk, "“lava”", "a new kind")
    press(desk, "Open this table")
    assert [kind.name for kind in desk.game.table.kinds] == [
        "hedge",
        "bocage",
        "vineyard",
        "lake",
        "sangar",
        "slag heap",
        "lava",
    ]
    assert str(desk.plan.rules.own_terrain[0]) == "hedge (Difficult Going; sight: covers next to)"
    assert [piece.kind for piece in (*desk.game.table, *desk.plan.collection)] == ["hedge", "lava", "slag heap"]


def test_one_of_four_layouts_is_chosen():
    desk = flames_of_war.designer()
    press(desk, "Table", "My collection", "Lay out a table from my collection")
    (offers,) = [each for each in widgets(desk) if "% open" in str(getattr(each, "options", ""))]
    press(desk, offers.options[2])
    third = design.example()
    third.do(design.LayOut(3))
    assert (desk.game.table, len(offers.options)) == (third.table, 4)
    desk.close()


def test_a_kind_that_becomes_a_line_is_no_longer_as_thick_as_a_patch():
    desk = flames_of_war.designer(kit.Table(72, 48))
    press(desk, "Table", "Kinds")
    enter(desk, "Name", "hedge")
    press(desk, "Add this kind")
    enter(desk, "Drawn as", "line")
    assert (find(desk, "Length, in").value, find(desk, "Width, in").value) == (9, 1)
    enter(desk, "Width, in", 0.5)
    enter(desk, "Drawn as", "edge to edge")
    assert find(desk, "Width, in").value == 0.5
    enter(desk, "Drawn as", "patch")
    assert find(desk, "Depth, in").value == 6
