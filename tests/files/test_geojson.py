import json
import math
from pathlib import Path

import pytest
import shapely

import kit
from kit.games import flames_of_war
from tests.hands import press, upload

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SQUARE = [[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]


def feature(type, coordinates, /, **properties):
    return {"type": "Feature", "properties": properties, "geometry": {"type": type, "coordinates": coordinates}}


def read(*features, options=None, **members):
    Path("t.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features, **members}))
    return kit.read_terrain("t.geojson", **options or {})


def test_what_cannot_be_terrain_is_listed_in_one_warning():
    with pytest.warns(UserWarning, match="Left out") as warned:
        hill, road = read(
            feature("Polygon", [SQUARE], Name=112, Kind="Hill"),
            feature("Point", [3, 3], name="Well"),
            {"type": "Feature", "properties": None, "geometry": None},
            feature("LineString", [[0, 5], [30, 5]], kind="road", width='2"'),
            feature("LineString", [[0, 5], [30, 5]]),
        )
    assert (hill.name, hill.kind, hill.shape.area, road.name, road.shape.bounds) == (
        "112",
        "hill",
        100,
        "Road",
        (0, 4, 30, 6),
    )
    [warning] = warned
    assert "feature 2 (Well) is a point, feature 3 has no geometry and feature 5 is a line" in str(warning.message)


def test_slips_that_have_one_meaning_are_read():
    hole = [[12, 12], [14, 12], [14, 14], [12, 14], [12, 12]]
    rings = [[SQUARE[:-1]], [SQUARE[::-1]], [[[*corner, 7] for corner in SQUARE]], [SQUARE, hole]]
    pieces = read(*(feature("Polygon", each, name="Hill", kind="hill") for each in rings))
    assert [(each.name, each.shape.area) for each in pieces] == [
        ("Hill", 100),
        ("Hill 2", 100),
        ("Hill 3", 100),
        ("Hill 4", 96),
    ]


def test_a_bare_geometry_says_that_it_has_no_kind():
    Path("t.json").write_text(json.dumps({"type": "MultiPolygon", "coordinates": [[SQUARE]]}))
    with pytest.warns(UserWarning, match="1 feature has no property called kind"):
        assert kit.read_terrain("t.json")[0].kind == "terrain"


def test_a_stated_unit_is_converted():
    [piece] = read(feature("Polygon", [SQUARE], kind="hill"), unit="inches", options={"unit": "cm"})
    assert piece.shape.bounds == pytest.approx((25.4, 25.4, 50.8, 50.8))


def test_longitude_and_latitude_are_never_misread_in_silence():
    # At 60° north a degree of longitude is half one of latitude, so this field is square.
    field = feature("Polygon", [shapely.get_coordinates(shapely.box(10, 59.995, 10.02, 60.005)).tolist()], kind="crops")
    with pytest.raises(kit.BadFile, match=r"look like longitude and latitude.*fit="):
        read(field)
    [piece] = read(field, options={"fit": kit.Table(150, 100, "cm")})
    assert piece.shape.bounds == pytest.approx((27, 2, 123, 98))
    metres = feature("Polygon", [[[500_000 + x, 3_500_000 + y] for x, y in SQUARE]], kind="hill")
    with pytest.raises(kit.BadFile, match=r"too large for a table.*fit="):
        read(metres)
    assert read(metres, options={"fit": kit.Table(100, 100)})[0].shape.bounds == pytest.approx((2, 2, 98, 98))


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ([], "the collection is empty"),
        ([feature("Point", [1, 1])], "nothing in it can be terrain: feature 1 is a point"),
        ([feature("Polygon", [[[0, 0], [9, 9], [9, 0], [0, 9]]], name="Bow")], r"feature 1 \(Bow\): .*crosses itself"),
        ([feature("Polygon", [SQUARE]), feature("Polygon", [SQUARE[:2]])], "feature 2: .*too few"),
        ([feature("Polygon", [[[0, 0], [math.nan, 9], [9, 0]]])], "missing, infinite or huge"),
        ([feature("Blob", [])], "no type that GeoJSON has"),
        ([feature("Polygon", [SQUARE], name=["a"])], "Its name is"),
        ([json.loads("[" * 40 + "]" * 40)], "nest more than 32 deep"),
        ([feature("Polygon", [SQUARE])] * 2001, "2,001 pieces"),
    ],
)
def test_a_bad_map_names_its_cause(features, cause):
    with pytest.raises(kit.BadFile, match=f"t.geojson.*{cause}"):
        read(*features)


def test_a_save_is_pointed_to_load():
    kit.save(kit.Table(72, 48), "t.json")
    with pytest.raises(kit.BadFile, match=r"kit\.load"):
        kit.read_terrain("t.json")


def test_a_long_looping_line_is_read_but_a_scribble_is_refused():
    loop = [[30 + 20 * math.sin(n / 150), 24 + 10 * math.sin(n / 75)] for n in range(900)]
    (road,) = read(feature("LineString", loop, kind="road", width=1))
    assert road.shape.bounds == pytest.approx((9.5, 13.5, 50.5, 34.5), abs=0.01)
    scribble = [[30 + 20 * math.sin(2.4 * n), 24 + 20 * math.cos(2.4 * n)] for n in range(900)]
    with pytest.raises(kit.BadFile, match="runs back over itself"):
        read(feature("LineString", scribble, kind="road", width=1))


@pytest.mark.parametrize("width", [math.nan, "N/A"])
def test_a_line_whose_width_is_no_number_says_so(width):
    with pytest.raises(kit.BadFile, match=r"width is (nan|no number)"):
        read(feature("LineString", [[0, 5], [30, 5]], kind="road", width=width))


def test_a_table_keeps_its_unit_and_size_through_a_program_that_keeps_only_features():
    hill = kit.Piece("Hill", "hill", shapely.box(10, 10, 35.4, 20))
    kit.write_terrain(kit.Table(150, 90, "cm", [hill]), "t.geojson")
    features = json.loads(Path("t.geojson").read_text())["features"]
    drawn_since = feature("Polygon", [SQUARE], kind="wood", unit=None)
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
    assert [piece.shape.area for piece in read(*features, drawn_since, crs=crs)] == pytest.approx(
        [100 / 2.54, 100 / 2.54**2]
    )
    desk = flames_of_war.designer()
    press(desk, "File")
    upload(desk, "Upload", "t.geojson", Path("t.geojson").read_bytes())
    press(desk, "Open this table")
    assert (desk.game.table.width, desk.game.table.unit, desk.game.table["Hill"]) == (150, "cm", hill)


def test_rings_are_written_by_the_right_hand_rule_and_read_back_as_they_were():
    holed = shapely.Polygon(SQUARE[::-1], [[(12, 12), (14, 12), (14, 14)], [(16, 16), (18, 18), (18, 16)]])
    pieces = [kit.Piece("Hills", "hill", shapely.MultiPolygon([shapely.box(0, 0, 2, 2), holed]))]
    kit.write_terrain(pieces, "t.geojson")
    polygons = json.loads(Path("t.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert [[shapely.LinearRing(ring).is_ccw for ring in rings] for rings in polygons] == [[True], [True, False, False]]
    assert kit.read_terrain("t.geojson") == pieces


def test_openstreetmaps_tags_are_kinds_and_its_lines_get_a_width_to_play_on():
    def patch(x):
        return [[x, 0], [x + 0.001, 0], [x + 0.001, 0.001], [x, 0.001], [x, 0]]

    with pytest.warns(UserWarning, match="feature 6 has no tag that is known here"):
        pieces = read(
            feature("Polygon", [patch(0)], natural="wood", type="multipolygon"),
            feature("Polygon", [patch(0.002)], tags={"building": "yes"}),
            feature("LineString", patch(0.005), landuse="farmland"),
            feature("LineString", [[0, 0.002], [0.006, 0.002]], highway="primary", width="7.5 m"),
            feature("LineString", [[0, 0.003], [0.006, 0.003]], waterway="river"),
            feature("Polygon", [patch(0.003)], amenity="parking"),
            options={"fit": kit.Table(72, 48)},
        )
    assert [piece.kind for piece in pieces] == ["wood", "building", "crops", "road", "river"]
    assert [piece.shape.bounds[3] - piece.shape.bounds[1] for piece in pieces[3:]] == pytest.approx([1.5, 2.5])


def test_parts_that_touch_and_hairline_kinks_are_mended():
    houses = [[shapely.get_coordinates(shapely.box(x, 10, x + 4, 14)).tolist()] for x in (10, 14)]
    kinked = [[0, 0], [8, 0], [8, 6], [4.002, 6], [3.998, 6.004], [4.002, 6.004], [3.998, 6], [0, 6]]
    spiked = [[0, 0], [8, 0], [8, 6], [9, 6], [8, 6], [0, 6]]
    terrace, *copses = read(
        feature("MultiPolygon", houses, kind="building"),
        *(feature("Polygon", [ring], kind="wood") for ring in (kinked, spiked)),
    )
    assert terrace.shape.equals(shapely.box(10, 10, 18, 14))
    assert [copse.shape.equals(shapely.box(0, 0, 8, 6)) for copse in copses] == [True, True]


def test_an_overhang_that_is_a_rounding_error_is_trimmed():
    def table(over):
        return kit.Table(20 - over, 48, pieces=read(feature("Polygon", [SQUARE], kind="hill")))

    assert table(0.00003)["Hill"].shape.bounds == (10, 10, 19.99997, 20)
    with pytest.raises(kit.Illegal, match="past the east edge"):
        table(0.01)


def test_small_pieces_all_over_a_table_are_not_taken_for_degrees():
    huts = [feature("Polygon", [[[x, 5], [x + 1, 5], [x + 1, 6]]], kind="building") for x in (5, 50)]
    assert [hut.shape.area for hut in read(*huts)] == [0.5, 0.5]
