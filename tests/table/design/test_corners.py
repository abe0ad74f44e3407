"""Outlines are edited by their corners, and lines by their bends."""

import pytest
import shapely

import kit
from kit.games.flames_of_war.design import Add, AddCorner, Draw, FindBends, Lock, MoveCorner, RemoveCorner
from tests.table.design.toy import designed

SQUARE = Draw("field", [(10, 10), (20, 10), (20, 20), (10, 20)])


@pytest.mark.parametrize(
    ("edit", "area"),
    [
        (MoveCorner("field", (10.4, 9.7), (10, 0)), 150),
        (MoveCorner("field", (10, 10), (10, -30)), 150),
        (AddCorner("field", (15, 24)), 120),
        (AddCorner("field", (10, 15), to=(18, 15)), 60),
        (RemoveCorner("field", (10, 10)), 50),
    ],
)
def test_a_corner_is_moved_added_or_taken_out(edit, area):
    assert designed(SQUARE, edit).table["Field"].shape.area == pytest.approx(area)


def test_a_hole_and_a_second_patch_have_corners_too():
    shape = (shapely.box(10, 10, 20, 20) - shapely.box(14, 14, 16, 16)) | shapely.box(30, 10, 32, 12)
    edits = (
        Add(kit.Piece("Ring", "field", shape)),
        RemoveCorner("Ring", (14, 14)),
        MoveCorner("Ring", (32, 12), (34, 12)),
    )
    assert designed(*edits).table["Ring"].shape.area == pytest.approx(98 + 6)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ([MoveCorner("field", (10, 10), (30, 15))], "cross itself"),
        ([RemoveCorner("field", (10, 10))] * 2, "at least three corners"),
        ([Lock("field"), AddCorner("field", (15, 24))], "locked"),
        ([FindBends("field")], "not one even strip"),
        ([Draw("canal", [(0, 30), (9, 30)]), RemoveCorner("canal", (0, 30))], "two different points"),
    ],
)
def test_what_would_spoil_a_piece_is_refused(edits, words):
    with pytest.raises(kit.Illegal, match=words):
        designed(SQUARE, *edits)


def test_a_line_gains_and_loses_bends_and_keeps_its_width():
    design = designed(Draw("canal", [(0, 20), (72, 20)]), AddCorner("canal", (36, 20), to=(36, 35)))
    assert design.table["Canal"].shape.area == pytest.approx(2 * 2 * 39, rel=0.01)
    design.do(RemoveCorner("canal", (36, 34)))
    assert design.table["Canal"].shape.equals(shapely.box(0, 19, 72, 21))


def test_a_road_from_a_plain_table_gets_its_bends_back():
    course = [(0, 20), (30, 30), (50, 22), (72, 25)]
    road = designed(FindBends("Road"), table=designed(Draw("road", course)).table).state["Road"]
    assert road.breadth == pytest.approx(2, rel=0.02)
    assert shapely.LineString(road.course).hausdorff_distance(shapely.LineString(course)) < road.breadth / 8
