import json

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.table.geometry.outlines import long_sides
from kit.table.geometry.shapes import rectangle, rectangles_overlap

BOX = shapely.box(1, 1, 3, 3)


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (
            lambda: kit.Piece("A", "hill", shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])),
            r"crosses itself near \(1, 1\)",
        ),
        (lambda: kit.Piece("A", "hill", shapely.Polygon()), "empty"),
        (lambda: kit.Piece("A", "hill", shapely.Polygon([(0, 0), (2, float("nan")), (2, 0)])), "NaN"),
        (lambda: kit.Piece("A", "hill", shapely.LineString([(0, 0), (1, 1)])), "no area"),
        (lambda: kit.Piece("A", "hill", [(0, 0), (1, 1)]), "not a shape"),
        (lambda: kit.Piece("A", "hill", shapely.Point(0, 0).buffer(1, quad_segs=2000)), "simplify it"),
        (lambda: kit.Piece(" ", "hill", BOX), "name is empty"),
        (lambda: kit.Table(float("nan"), 48), "width is nan"),
        (lambda: kit.Table(72, 0), "depth is 0"),
        (lambda: kit.Table(72, 48, "yards"), "no unit called"),
        (lambda: kit.Table(2.5, 48, pieces=[kit.Piece("A", "hill", BOX)]), '0.5" past the east edge'),
        (lambda: kit.Table(9, 9, pieces=[kit.Piece(name, "hill", BOX) for name in "Aa"]), "Two pieces are called"),
        (lambda: kit.Table(9, 9, pieces=[kit.Piece("Gara", "hill", BOX)])["Garra"], "Did you mean 'Gara'"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(kit.Illegal, match=cause):
        make()


def test_a_piece_takes_any_kind_and_may_overlap_or_touch_the_edge():
    table = kit.Table(3, 3, "Centimetres", [kit.Piece("A", " Lava_Flow", BOX), kit.Piece("B", "wood", BOX)])
    assert (table.unit, table["A"].kind) == ("cm", "lava flow")


oblongs = st.tuples(
    st.tuples(st.floats(0, 4), st.floats(0, 4)), st.floats(0.5, 3), st.floats(0.5, 3), st.floats(0, 360)
)


@given(oblongs, oblongs)
def test_the_quick_overlap_test_agrees_with_shapely(one, other):
    shared = rectangle(*one).intersection(rectangle(*other)).area
    assert rectangles_overlap(one, other) == (shared > 0) or shared < 1e-5


@pytest.mark.parametrize("caps", ["flat", "round"])
def test_the_long_sides_of_a_horseshoe_are_its_inside_and_outside(caps):
    outline = shapely.LineString(shapely.Point(0, 0).buffer(10).exterior.coords[:49]).buffer(1, cap_style=caps)
    outer, inner = long_sides(outline)
    assert (outer.length, inner.length) == pytest.approx((51.8, 42.4), rel=0.1)
    assert [
        side.interpolate(0.5, normalized=True).distance(shapely.Point(0, 0)) for side in (outer, inner)
    ] == pytest.approx([11, 9], abs=0.05)


def test_a_name_has_one_spelling_and_no_control_characters():
    table = kit.Table(9, 9, pieces=[kit.Piece("Co\N{COMBINING CIRCUMFLEX ACCENT}te\n112\0", "hill", BOX)])
    assert table["côte 112"].name == "Côte 112"


def test_a_table_is_a_container_a_frame_and_a_feature_collection():
    hill = kit.Piece("Hill 112", "hill", shapely.box(10, 10, 22, 18))
    table, bare = kit.Table(72, 48, pieces=[hill]), kit.Table(72, 48)
    assert [each in table for each in ("hill 112", "HILL_112", hill, "hill 11", 112)] == [True] * 3 + [False] * 2
    assert (len(table), len(bare), bool(bare), len(bare.to_frame())) == (1, 0, True, 0)
    assert table.to_frame().loc["Hill 112", ["kind", "x", "y", "area"]].tolist() == ["hill", 16, 14, 96]
    (feature,) = json.loads(json.dumps(table.__geo_interface__))["features"]
    assert (feature["properties"]["name"], shapely.geometry.shape(feature)) == ("Hill 112", hill.shape)
