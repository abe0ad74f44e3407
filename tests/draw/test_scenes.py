import io
import json
from functools import cache
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
import shapely
from matplotlib.image import imread
from matplotlib.textpath import TextPath

import kit
from kit.draw.charts import Bars, figure_json
from kit.draw.labels import MAP_PIXELS
from kit.draw.live import layer_rows
from kit.draw.textures import heat_marks
from kit.games import flames_of_war
from kit.games.flames_of_war import chart
from kit.maker import Layer, Mark, Role, Scene, table_scene
from kit.paper.report import elements
from tests.hands import press
from tests.outside import rectangle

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
    assert "TeX" not in figure_json(Bars.of(f"$${name}$$", {f"$${name}$$": 1}))


def test_the_example_raids_tags_do_not_collide():
    raid, pixel = chart.example(), 72 / MAP_PIXELS
    raid.set_up()
    tags = [
        (x, y, TextPath((0, 0), text, size).get_extents().width * pixel / 2, size * pixel / 2)
        for x, y, text, _, size, tag, *_ in raid.scene().labels
        if tag
    ]
    boxes = [shapely.box(x - across, y - up, x + across, y + up) for x, y, across, up in tags]
    assert len(boxes) == len(raid.state.table.pieces) + 4
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


@cache
def width_of(text, size):
    return TextPath((0, 0), text, size).get_extents().width


def tag_box(scene, label):
    width = width_of(label.text, label.size)
    return rectangle((label.x, label.y), width * scene.pixel, label.size * scene.pixel)


def test_through_a_siege_no_tag_covers_a_team_or_an_objective_and_each_is_by_its_platoon_or_led_to_it():
    siege, leaders = kit.load(Path(__file__).parents[1] / "saves/flames_of_war.fort-2.json"), 0
    for position in range(0, len(siege.steps), 4):
        siege.goto(position)
        state, scene = siege.state, siege.scene()
        bases = {stand: state.base(stand) for stand in state.on_table()}
        markers = [piece.shape for piece in state.table if piece.kind == "objective"]
        for label in (label for label in scene.labels if label.tag):
            box = tag_box(scene, label)
            assert not shapely.intersects(box, [*bases.values(), *markers]).any(), (position, label.text)
            own = [base for stand, base in bases.items() if stand.platoon == label.text.removesuffix(" (pinned)")]
            if own and label.leader:
                leaders += 1
                assert label.leader in scene.drawn
                assert shapely.intersects(label.leader.shape, own).any()
            elif own:
                assert min(bases.values(), key=box.distance) in own, (position, label.text)
    assert leaders


def test_the_tag_of_a_token_in_a_crowd_stands_outside_it_with_a_leader():
    token = Role(fill="blue", layer=Layer.TOKENS)
    places = product(range(30, 43, 2), range(18, 31, 2))
    crowd = [Mark(rectangle(at, 1.8, 1.8), token, "Sappers" if at == (36, 24) else "", key=str(at)) for at in places]
    scene = Scene(72, 48, tuple(crowd))
    (label,) = scene.labels
    assert not tag_box(scene, label).intersects(shapely.box(29, 17, 43, 31))
    assert label.leader.shape.intersects(shapely.Point(36, 24))
    assert label.leader.shape.distance(tag_box(scene, label)) < 1
    assert len(elements(scene)) == len(crowd) + 3  # the leader's line and dot, and the tag


def test_a_heat_map_shades_where_the_values_are():
    values = np.zeros((4, 6))
    values[:2, 3:] = 1
    hottest = heat_marks(values, 72, 48, "heat")[-1].shape
    assert hottest.covers(shapely.Point(66, 6))
    assert not hottest.intersects(shapely.MultiPoint([(6, 6), (66, 42)]))


@pytest.mark.parametrize("name", flames_of_war.missions())
def test_tags_keep_apart_on_a_scorekeepers_map_on_a_phone(name):
    game = flames_of_war.example(name)
    game.set_up()
    desk = flames_of_war.desk(flames_of_war.scorekeeper(game))
    press(desk, "Map")
    scale = 340 / (game.table.width + 2 * desk.map.scene.margin)  # the map's pixels, on a screen of 360
    boxes = [
        rectangle(
            (each["x"] * scale + each["right"], each["y"] * scale - each["down"]),
            TextPath((0, 0), each["text"], each["size"]).get_extents().width,
            each["size"],
        )
        for each in json.loads(desk.map.labels)
        if each["tag"]
    ]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
