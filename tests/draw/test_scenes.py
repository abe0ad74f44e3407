import io
import json
from itertools import combinations

import numpy as np
import pytest
import shapely
from matplotlib.image import imread
from matplotlib.textpath import TextPath

import kit
from kit.draw.charts import figure_json
from kit.draw.labels import MAP_PIXELS
from kit.draw.live import layer_rows
from kit.draw.terrain import table_scene
from kit.draw.textures import heat_marks
from kit.games.flames_of_war import chart

AWKWARD = ["<b>x</b>", "</script>", "$x^$", "Côte 112"]


def test_a_table_draws_itself_with_its_holes():
    ring = shapely.box(16, 4, 56, 44).difference(shapely.box(26, 14, 46, 34))
    image = imread(io.BytesIO(kit.Table(72, 48, pieces=[kit.Piece("Keep", "building", ring)])._repr_png_()))
    row = image[int(len(image) * 0.42), :, 0]
    assert [row[int(len(row) * share)] < 0.5 for share in (0.12, 0.31, 0.46, 0.69)] == [False, True, False, True]


@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(name):
    scene = table_scene(kit.Table(72, 48, pieces=[kit.Piece(name, name, shapely.box(10, 10, 20, 20))]))
    assert b"<b>" not in scene.picture("svg")
    assert any(row.get("tip", "").startswith(name) for rows in layer_rows(scene) for row in json.loads(rows))
    assert "TeX" not in figure_json(kit.bar_chart({f"$${name}$$": 1}, f"$${name}$$"))


def test_the_example_raids_tags_do_not_collide():
    raid, pixel = chart.example(), 72 / MAP_PIXELS
    raid.set_up()
    tags = [
        (x, y, TextPath((0, 0), text, size).get_extents().width * pixel / 2, size * pixel / 2)
        for x, y, text, _, size, tag in raid.scene().labels
        if tag
    ]
    boxes = [shapely.box(x - across, y - up, x + across, y + up) for x, y, across, up in tags]
    assert len(boxes) == len(raid.state.table.pieces) + 4
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_a_heat_map_shades_where_the_values_are():
    values = np.zeros((4, 6))
    values[:2, 3:] = 1
    hottest = heat_marks(values, 72, 48, "heat")[-1].shape
    assert hottest.covers(shapely.Point(66, 6))
    assert not hottest.intersects(shapely.MultiPoint([(6, 6), (66, 42)]))
