from itertools import combinations

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war.design import Collect, Disown, Draw, LayOut, Lock, Own, Place, Rename, Snap
from kit.table.design.layout import evenness, openness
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


@pytest.mark.parametrize("cover", [10, 25])
def test_a_large_collection_is_chosen_from_to_a_density(cover):
    design = designed(Own("field", 40), Own("marsh", 10), LayOut(cover=cover))
    assert cover - 1 < design.cover.table <= cover
    assert sum(piece.kind == "marsh" for piece in design.table) >= 4
    assert f"Left in the box: {50 - len(design.table)} pieces" in design.steps[-1].entry.line


def test_a_piece_with_no_room_is_named_and_left_in_the_box():
    design = designed(Own("field", 2, 60, 40), Own("field", 1, 2, 2), LayOut(cover=100))
    assert len(design.table) == 2
    assert "Left in the box: Field" in design.steps[-1].entry.line


@pytest.mark.parametrize("sections", [1, 4, 9])
def test_sections_of_road_run_from_edge_to_edge_and_no_further_than_they_reach(sections):
    design = designed(Own("road", sections), *BOX, Place("objective", (36, 24)), LayOut(sections))
    roads = [each for each in design.state.placed if each.piece.kind == "road"]
    assert 0 < sum(road.size[0] for road in roads) <= 25 * sections
    assert [design.table.inset(road.course[end]) for road in roads for end in (0, -1)] == [0] * 2 * len(roads)
    assert [road.breadth for road in roads] == pytest.approx([2] * len(roads), abs=0.01)
    others = [piece.shape for piece in design.table if piece.kind != "road"]
    assert len(others) == 11
    assert not any(shapely.intersects(road.piece.shape, others).any() for road in roads)


def test_three_quarters_of_a_deployment_area_stay_clear():
    design = designed(Place("deployment area", (36, 6)), Own("field", 40), LayOut(cover=35))
    area, *laid = design.table
    assert design.cover.table > 30
    assert sum((piece.shape & area.shape).area for piece in laid) <= area.shape.area / 4


def test_several_layouts_are_offered_and_nothing_moves():
    design = designed(*BOX)
    offered = design.layouts(2, seed=5)
    assert (offered.index.tolist(), len(design.table)) == ([5, 6], 0)
    design.do(LayOut(6))
    assert offered.loc[6, ["pieces", "cover"]].tolist() == [10, round(design.cover.table, 1)]


def test_how_open_and_even_a_table_is():
    west, east = (kit.Piece(name, "field", shapely.box(x, 0, x + w, 48)) for name, x, w in (("W", 0, 2), ("E", 71, 1)))
    table = kit.Table(72, 48, pieces=[west, east])
    assert evenness(table) == pytest.approx(50)
    assert [openness(table, shapes) for shapes in ([], [west.shape, east.shape], [table.shape])] == [100, 100, 0]


def test_turns_follow_the_snap():
    assert {each.angle % 45 for each in designed(*BOX, Snap(angle=45), LayOut()).state.placed} == {0}


def test_a_piece_as_long_as_the_table_still_fits():
    west, _, east, _ = designed(Own("canal", 1, 72, 30), LayOut(cover=100)).table["Canal"].shape.bounds
    assert (west, east) == pytest.approx((0, 72))


def test_a_crowded_table_is_packed():
    design = designed(Own("field", 8), LayOut(cover=100), table=kit.Table(26, 20))
    assert design.cover.table == pytest.approx(100 * 8 * 32 / 520)


@pytest.mark.parametrize(
    ("edits", "words"),
    [([], "collection is empty"), ([Own("field", 3, 80, 50)], "No room was found for any piece")],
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
