import json
import math
from pathlib import Path

import pytest
import shapely

import kit

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SQUARE = [[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]


def feature(type, coordinates, **properties):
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
    with pytest.warns(UserWarning, match="look like longitude and latitude, but are read as inches.*fit="):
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
