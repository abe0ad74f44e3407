import math

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war.design import (
    Add,
    Draw,
    Duplicate,
    Lock,
    Mirror,
    Move,
    Place,
    Pull,
    Remove,
    Rename,
    Resize,
    ResizeTable,
    Shift,
    Snap,
)
from tests.outside import rectangle
from tests.table.design.toy import Toy, designed

FIELD = Place("field", (20, 10))
CANAL = Draw("canal", ((0, 20), (30, 20), (72, 20)))


@pytest.mark.parametrize(
    ("edits", "bounds"),
    [
        ([], (16, 8, 24, 12)),
        ([Move("field", (30.25, 7))], (26.25, 5, 34.25, 9)),
        ([Move("Field", angle=90)], (18, 6, 22, 14)),
        ([Move("Field", angle=90), Move("Field", angle=90)], (18, 6, 22, 14)),
        ([Shift("Field", (1, 2), turn=90), Shift("Field", turn=90)], (17, 10, 25, 14)),
        ([Shift("Field", (-100, 100))], (0, 44, 8, 48)),
        ([Resize("Field", 12, 2)], (14, 9, 26, 11)),
        ([Move("Field", angle=90), Resize("Field", width=12)], (18, 4, 22, 16)),
        ([Pull("Field", 2, (30, 20))], (16, 8, 30, 20)),
        ([Pull("Field", 0, (-5, 4))], (0, 4, 24, 12)),
        ([Pull("Field", 2, (0, 0))], (16, 8, 16.4, 8.2)),
        ([Snap(3), Shift("Field", (0.2, 0.2))], (17, 7, 25, 11)),
        ([Snap(3), Move("Field", (20.5, 10))], (16.5, 8, 24.5, 12)),
        ([Snap(3), Pull("Field", 2, (29, 20))], (16, 8, 30, 21)),
        ([Snap(angle=90), Shift("Field", turn=100)], (18, 6, 22, 14)),
        ([Snap(angle=90), Shift("Field", turn=-15)], (18, 6, 22, 14)),
        ([ResizeTable(144, 24)], (36, 3, 44, 7)),
        ([ResizeTable(182.88, 121.92, "cm")], (40.64, 20.32, 60.96, 30.48)),
    ],
)
def test_where_edits_leave_a_field(edits, bounds):
    assert designed(FIELD, *edits).table["Field"].shape.bounds == pytest.approx(bounds)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (Place("feild", (5, 5)), "Did you mean 'field'"),
        (Place("field", (80, 5)), "off the table"),
        (Place("field", (5, 5), name="field"), "Two pieces are called"),
        (Move("Field", (1, 10)), '3" past the west edge'),
        (Move("Canal", (36, 100)), "right off the table"),
        (Resize("Field", 80), "off the table"),
        (Resize("Objective", 5), "same size"),
        (Pull("Field", 4, (5, 5)), "from 0 to 3"),
        (Shift("Field", part=0), "move only with it"),
        (Rename("Field", "canal"), "Two pieces are called"),
        (Remove("Meadow"), "no piece called 'Meadow'"),
        (Draw("field", ((0, 0), (4, 4))), "three corners"),
        (Draw("field", ((0, 0), (4, 4), (4, 0), (0, 4))), "crosses itself"),
        (Draw("canal", ((4, 4), (4, 4))), "two different points"),
        (Draw("canal", [(n / 10, n % 2) for n in range(501)]), "simplify it to 500"),
        (Draw("objective", ((0, 0), (4, 4), (4, 0))), "place it instead"),
        (ResizeTable(6, 6), "Field is off the table"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(edit, words):
    design = designed(FIELD, CANAL, Place("objective", (50, 40)))
    before = design.record()
    with pytest.raises(kit.Illegal, match=words):
        design.do(edit, override=True)
    assert design.record() == before


@pytest.mark.parametrize(
    "edit",
    [Move("Field", (9, 9)), Shift("Field", (1, 1)), Resize("Field", 3), Pull("Field", 0, (1, 1)), Remove("Field")],
)
def test_a_lock_holds_until_it_is_undone(edit):
    design = designed(FIELD, Lock("Field"))
    assert [objection.rule for objection in design.objections(edit)] == ["Locked"]
    design.do(Lock("Field", False))
    assert design.objections(edit) == []


def test_copies_are_unlocked_and_get_new_names():
    design = designed(FIELD, Lock("Field"), Duplicate("Field"), Duplicate("Field 2", (50, 30)))
    design.do(Rename("Field", "Point 175"))
    design.do(Duplicate("Point 175"))
    assert [(each.name, each.locked) for each in design.state.placed] == [
        ("Point 175", True),
        ("Field 2", False),
        ("Field 3", False),
        ("Point 175 2", False),
    ]
    assert design.table["Field 2"].centre == pytest.approx((23, 13))
    assert design.table["Field 3"].shape.bounds == pytest.approx((46, 28, 54, 32))


def test_a_line_keeps_its_width_however_it_is_changed():
    design = designed(CANAL)
    assert design.table["Canal"].shape.equals(shapely.box(0, 19, 72, 21))
    design.do(Resize("Canal", depth=4))
    design.do(Resize("Canal", width=36))
    assert design.table["Canal"].shape.bounds == pytest.approx((18, 18, 54, 22))
    design.do(Pull("Canal", 2, (33, 40)))
    assert design.state["Canal"].size == pytest.approx((15 + 20, 4))
    assert design.table["Canal"].shape.bounds == pytest.approx((18, 18, 35, 40))


def test_a_line_is_trimmed_by_the_edge_and_comes_back_whole():
    design = designed(CANAL, Shift("Canal", (30, 0)))
    assert design.table["Canal"].shape.area == pytest.approx(42 * 2)
    design.do(Shift("Canal", (-30, 0)))
    assert design.table["Canal"].shape.area == pytest.approx(72 * 2)


def test_a_slanting_line_meets_the_edge_with_its_whole_width():
    table = designed(Draw("canal", ((0, 10), (20, 30)))).table
    assert table["Canal"].shape.intersection(table.edge("west")).length == pytest.approx(2 * math.sqrt(2))


def test_any_kind_can_be_drawn_along_a_line():
    assert designed(Draw("marsh", ((10, 10), (30, 10)), width=3)).table["Marsh"].shape.bounds == (10, 8.5, 30, 11.5)


def test_a_deployment_area_stays_on_its_edge_and_stretches_with_the_table():
    design = designed(Place("deployment area", (10, 47), name="North"), Resize("North", depth=8))
    assert design.table["North"].shape.bounds == pytest.approx((0, 40, 72, 48))
    design.do(CANAL)
    design.do(Place("canal", (36, 30), name="Short"))
    design.do(ResizeTable(96, 48))
    assert design.table["Short"].shape.bounds == pytest.approx((38, 29, 58, 31))
    assert design.table["North"].shape.bounds == pytest.approx((0, 40, 96, 48))
    assert design.table["Canal"].shape.bounds == pytest.approx((0, 19, 96, 21))


def test_overlapping_deployment_areas_are_a_fault():
    design = designed(Place("deployment area", (36, 6), name="A"), Place("deployment area", (36, 18), name="B"))
    assert design.faults == []
    design.do(Shift("B", (0, -2)))
    assert [(fault.objection.message, fault.pieces) for fault in design.state.faults] == [
        ('A overlaps B by 2".', ("A", "B"))
    ]


def test_a_turned_rectangle_from_a_plain_table_resizes_without_shearing():
    design = designed(Add(kit.Piece("Plot", "FIELD", rectangle((30, 20), 8, 4, 30))), Resize("Plot", width=16))
    assert design.table["Plot"].shape.hausdorff_distance(rectangle((30, 20), 16, 4, 30)) < 1e-6


def test_a_design_starts_only_from_a_table_of_known_kinds():
    with pytest.raises(kit.Illegal, match="starts from a Table"):
        Toy("table.json")
    with pytest.raises(kit.Illegal, match="no kind of terrain called 'volcano'"):
        Toy(kit.Table(72, 48, pieces=[kit.Piece("Etna", "volcano", shapely.box(1, 1, 5, 5))]))


def test_cover_counts_overlaps_once_and_markers_not_at_all():
    north_west = Draw("field", ((0, 24), (36, 24), (36, 48), (0, 48)))
    across = Draw("field", ((18, 36), (54, 36), (54, 48), (18, 48)))
    design = designed(north_west, across, Place("deployment area", (36, 6)), Place("objective", (60, 20)))
    assert design.cover == pytest.approx((31.25, 100, 25, 0, 0))
    assert Toy().cover == (0, 0, 0, 0, 0)


@given(
    st.lists(st.tuples(st.floats(0, 20), st.floats(0, 12), st.floats(0, 360)), min_size=1, max_size=3),
    st.sampled_from(["south", "west"]),
    st.booleans(),
)
def test_a_mirrored_table_is_its_own_image(spots, keep, turned):
    design = designed(*(Place("marsh", (x, y), angle) for x, y, angle in spots), Place("field", (60, 40)))
    kept = design.table.pieces[:-1]
    design.do(Mirror(keep, turned=turned))
    terrain = shapely.union_all([piece.shape for piece in design.table])
    x, y = (-1, -1) if turned else (-1, 1) if keep == "west" else (1, -1)
    assert terrain.symmetric_difference(shapely.affinity.scale(terrain, x, y, origin=(36, 24))).area < 1e-6
    assert design.table.pieces[: len(kept)] == kept
    assert "Field" not in design.table


def test_mirroring_spares_locked_and_central_pieces():
    design = designed(Place("field", (60, 40)), Lock("Field"), Place("marsh", (37, 10)), Mirror("west"))
    assert [piece.name for piece in design.table] == ["Field", "Marsh", "Field 2"]
    assert design.table["Field 2"].centre == pytest.approx((12, 40))
    assert "no twin: Marsh" in design.steps[-1].entry.line
    design.do(Mirror("west"))
    assert len(design.table.pieces) == 3
