import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

import kit
from kit.games.flames_of_war import chart, reach
from kit.games.flames_of_war.movement.reach import team_reach
from kit.table.geometry import paths
from kit.table.geometry.paths import Ways, length
from tests.games.flames_of_war.layouts import layout
from tests.games.flames_of_war.raids import JEEP, TANK, piece, raid_with
from tests.outside import carried, moved


def table_with(*pieces):
    return kit.Table(72, 48, pieces=pieces)


@pytest.mark.parametrize(("options", "inches"), [({}, 12), ({"double": True}, 24), ({"night": True}, 8)])
def test_open_ground_is_a_circle(options, inches):
    assert reach(kit.Table(72, 48), (36, 24), "Jeep", **options).area == pytest.approx(math.pi * inches**2, rel=1e-3)


def test_a_metric_table_takes_the_games_own_inch():
    assert reach(kit.Table(180, 120, "cm"), (90, 60), "jeep").bounds == pytest.approx((60, 30, 120, 90))


def test_nobody_doubles_at_night():
    assert reach(kit.Table(72, 48), (36, 24), "jeep", double=True, night=True).is_empty


@pytest.mark.parametrize(("edge", "furthest"), [(32, 34), (36, 36)])
def test_the_worst_going_sets_the_whole_move(edge, furthest):
    region = reach(table_with(piece("soft sand", edge, 0, 60, 48)), (30, 24), "jeep")
    assert region.bounds[2] == pytest.approx(furthest, abs=1e-4)


def test_a_road_carries_further_and_bridges_a_river():
    region = reach(table_with(piece("road", 0, 23, 72, 25), piece("river", 36, 0, 39, 48)), (30, 24), "wheeled")
    assert region.bounds == pytest.approx((14, 16, 46, 32), abs=1e-3)


def test_a_way_round_a_building_is_measured_round_it():
    region = reach(table_with(piece("building", 34, 21, 36, 27)), (30, 24), "jeep")
    # 5 to the corner and 2 along the side leave 5, which reaches 4 beyond the far wall on the centre line.
    assert region.covers(shapely.Point(39.99, 24))
    assert not region.covers(shapely.Point(40.01, 24))
    assert not region.covers(shapely.Point(35, 24))


@pytest.mark.parametrize(("team", "fits"), [(JEEP, True), (TANK, False)])
def test_a_gap_lets_through_only_the_bases_that_fit(team, fits):
    raid = raid_with({"A": (team, (30, 24))}, piece("building", 33, 0, 34, 23.55), piece("building", 33, 24.45, 34, 48))
    assert team_reach(raid.state, raid.state.stand("A")).covers(shapely.Point(38, 27)) == fits
    assert (raid.objections(chart.Move("A", (38, 27))) == []) == fits


def brute_distances(free, start, spots):
    """Dijkstra on every pair of corners, with none of the kit's short cuts."""
    points = np.vstack([[start], spots, shapely.get_coordinates(free)])
    one, other = np.triu_indices(len(points), k=1)
    legs = shapely.linestrings(np.stack([points[one], points[other]], axis=1))
    roomy = free.buffer(1e-7)
    shapely.prepare(roomy)
    graph = np.zeros((len(points),) * 2)
    graph[one, other] = shapely.length(legs) * shapely.covers(roomy, legs)
    return dijkstra(graph, directed=False, indices=0)[1 : len(spots) + 1]


@settings(max_examples=25)
@given(st.integers(0, 10_000))
def test_reach_agrees_with_brute_force(seed):
    table, luck = layout(seed, 7, ["building", "building", "soft sand"], size=(36, 30), radius=5), random.Random(seed)
    start, *spots = [(luck.uniform(6, 30), luck.uniform(6, 24)) for _ in range(40)]
    slack = np.full(len(spots), -np.inf)
    for kinds, allowed in ((["building"], 8), (["building", "soft sand"], 12)):
        free = table.shape.difference(shapely.union_all([each.shape for each in table if each.kind in kinds]))
        slack = np.maximum(slack, allowed - brute_distances(free, start, spots))
    inside = shapely.intersects_xy(reach(table, start, "fully-tracked"), *np.transpose(spots))
    assert (inside == (slack > 0))[abs(slack) > 0.01].all()


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(1, 4))
def test_a_way_is_the_shortest_to_the_nearest_goal(seed, goals):
    table, luck = layout(seed, 7, ["building"], size=(36, 30), radius=5), random.Random(seed)
    free = table.shape.difference(shapely.union_all([each.shape for each in table]))
    start, *spots = [(luck.uniform(1, 35), luck.uniform(1, 29)) for _ in range(1 + goals)]
    way = Ways(free).path(start, tuple(spots))
    assert (length(way) if way else np.inf) == pytest.approx(brute_distances(free, start, spots).min(), abs=1e-3)
    assert not way or free.covers(shapely.LineString(way))


@pytest.mark.parametrize(("start", "share"), [((0, 0), 1 / 4), ((72, 48), 1 / 4), ((30, 0), 1 / 2), ((72, 20), 1 / 2)])
def test_reach_from_the_very_edge_stays_on_the_table(start, share):
    assert reach(kit.Table(72, 48), start, "jeep").area == pytest.approx(share * math.pi * 12**2, rel=1e-3)


def test_reach_past_more_corners_than_are_taken_at_once(monkeypatch):
    table = layout(3, 9, ["building"], size=(36, 30), radius=4)
    free = table.shape.difference(shapely.union_all([each.shape for each in table]))
    whole = Ways(free).within((3, 3), 25)
    monkeypatch.setattr(paths, "BLOCK", 4)
    assert whole.area > 200
    assert Ways(free).within((3, 3), 25).symmetric_difference(whole).area < 1e-6


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.floats(0, 360))
def test_turning_the_layout_turns_the_reach(seed, angle):
    table, start, pose = layout(seed, 8, ["building", "wood", "road"]), (35.3, 23.1), ((60, 60), angle, (36, 24))
    turned = kit.Table(200, 200, pieces=[replace(each, shape=moved(each.shape, *pose)) for each in table])
    expected = moved(reach(table, start, "jeep"), *pose).buffer(0)
    assert reach(turned, carried(start, *pose), "jeep").symmetric_difference(expected).area < 0.3


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.booleans())
def test_the_overlay_and_the_move_agree(seed, double):
    table, luck = layout(seed, 9, ["building", "soft sand", "road", "wall"]), random.Random(seed)
    start = (luck.uniform(25, 47), luck.uniform(15, 33))
    if any(each.kind == "building" and each.shape.distance(shapely.Point(start)) < 1 for each in table):
        return
    raid = raid_with({"A": (JEEP, start), "Z": (JEEP, (start[0] + 13, start[1]))}, *table.pieces)
    region = team_reach(raid.state, raid.state.stand("A"), double)
    solid = shapely.union_all(
        [raid.state.base(raid.state.stand("Z"))] + [p.shape for p in table if p.kind == "building"]
    )
    for _ in range(15):
        spot = shapely.Point(start[0] + luck.uniform(-14, 14), start[1] + luck.uniform(-14, 14))
        move = chart.Move("A", spot.coords[0], double=double)
        arrives = not raid.objections(move) and move.resolved(raid.state).routes[0].path[-1] == move.to
        # Within a base's length of a wall or another team, it also matters whether some facing fits.
        if arrives or solid.distance(spot) > 0.8:
            assert arrives == region.covers(spot) or region.boundary.distance(spot) < 0.05
