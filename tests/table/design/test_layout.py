from itertools import combinations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.table.design.collection import Collect, Disown, LayOut, Own
from kit.table.design.edits import Draw, Lock, Place, Rename, Snap
from tests.table.design.toy import designed

BOX = (Own("marsh", 5), Own("field", 5))


def least_gap(pieces):
    return min(one.shape.distance(other.shape) for one, other in combinations(pieces, 2))


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_layout_is_well_spaced_around_what_stays(seed):
    staying = Draw("canal", ((0, 20), (72, 30))), Lock("Canal"), Place("objective", (9, 40))
    design = designed(*BOX, *staying, Place("field", (30, 9), name="Loose"))
    before = design.table
    design.do(LayOut(seed))
    assert design.table.pieces[:2] == before.pieces[:2]
    laid = design.table.pieces[2:]
    assert [piece.shape.area for piece in laid] == pytest.approx([each.shape.area for each in design.state.collection])
    assert least_gap([before["Canal"], *laid]) > 2
    assert least_gap([before["Objective"], *laid]) > 2
    assert min(design.cover) > 3


def test_the_seed_alone_decides_the_layout():
    tables = [designed(*BOX, *map(LayOut, seeds)).table for seeds in ([1], [2, 1], [2])]
    assert tables[0] == tables[1] != tables[2]


def test_a_locked_piece_of_the_collection_is_not_laid_twice():
    design = designed(*BOX, LayOut(1), Lock("Marsh 2"), Rename("Marsh 2", "The Fen"), Lock("Field 3"))
    fen = design.table["The Fen"]
    design.do(LayOut(2))
    assert design.table["The Fen"] == fen
    assert sorted(piece.name for piece in design.table) == sorted(
        ["Field", *(f"Field {n}" for n in range(2, 6)), "Marsh", "The Fen", *(f"Marsh {n}" for n in (3, 4, 5))]
    )


def test_a_locked_namesake_of_another_size_is_another_piece():
    design = designed(Own("field", 2, 3, 3), Place("field", (9, 9)), Lock("Field"), LayOut())
    assert sorted(round(piece.shape.area) for piece in design.table) == [9, 9, 32]


def test_terrain_may_go_in_a_deployment_area():
    whole = Draw("deployment area", ((0, 0), (72, 0), (72, 48), (0, 48)))
    assert len(designed(whole, *BOX, LayOut()).table.pieces) == 11


def test_turns_follow_the_snap():
    assert {each.angle % 45 for each in designed(*BOX, Snap(angle=45), LayOut()).state.placed} == {0}


def test_a_piece_as_long_as_the_table_still_fits():
    west, _, east, _ = designed(Own("canal", 1, 72, 30), LayOut()).table["Canal"].shape.bounds
    assert (west, east) == pytest.approx((0, 72))


def test_a_crowded_table_is_packed():
    design = designed(Own("field", 8), LayOut(), table=kit.Table(26, 20))
    assert design.cover.table == pytest.approx(100 * 8 * 32 / 520)


@pytest.mark.parametrize(
    ("edits", "words"),
    [([], "collection is empty"), ([Own("field", 3, 40, 30)], "No room was found for Field 2, with 1 of 3")],
)
def test_when_there_is_no_layout_nothing_moves(edits, words):
    design = designed(Place("marsh", (30, 30)), *edits)
    before = design.state
    with pytest.raises(kit.Illegal, match=words):
        design.do(LayOut())
    assert design.state is before


def test_stocktaking():
    design = designed(Place("field", (30, 30), 40), Place("objective", (9, 9)), Own("marsh"), Collect())
    (field,) = design.state.collection
    assert field.shape.bounds == pytest.approx((-4, -2, 4, 2))
    design.do(Collect([kit.Piece("Bog", "Marsh", shapely.box(200, 200, 205, 203))] * 2))
    design.do(Disown("bog"))
    design.do(LayOut())
    assert [(piece.name, piece.kind) for piece in design.table] == [("Objective", "objective"), ("Bog 2", "marsh")]
    assert "marker, not terrain" in design.objections(Own("objective"))[0].message
    assert "up to 200" in design.objections(Own("field", 200))[0].message
