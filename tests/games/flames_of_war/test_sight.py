import random

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war import exposure, sight, sight_line
from kit.table.geometry import carried, moved
from tests.games.flames_of_war.layouts import layout


def table_with(kind, shape=None):
    return kit.Table(72, 48, pieces=[kit.Piece("It", kind, shape or shapely.box(20, 10, 30, 38))])


@pytest.mark.parametrize(
    ("kind", "eye", "target", "seen", "concealed"),
    [
        ("hill", 10, 40, False, False),
        ("hill", 10, 29, True, False),
        ("hill", 21, 60, True, False),
        ("building", 10, 40, False, False),
        ("building", 10, 25, True, True),
        ("wood", 10, 25.9, True, True),
        ("wood", 10, 26.1, False, False),
        ("wood", 25, 60, True, False),
        ("wood", 23, 60, False, False),
        ("palm grove", 10, 25, True, True),
        ("palm grove", 10, 60, True, True),
        ("palm grove", 10, 15, True, False),
        ("wall", 10, 30.5, True, True),
        ("wall", 10, 19.5, True, False),
        ("wall", 10, 32, True, False),
        ("crops", 10, 25, True, True),
        ("crops", 10, 40, True, False),
        ("river", 10, 40, True, False),
    ],
)
def test_each_kind_of_terrain(kind, eye, target, seen, concealed):
    table, eye, target = table_with(kind), (eye, 24), (target, 24)
    assert sight_line(table, eye, target)[:2] == (seen, concealed)
    assert sight(table, eye).covers(shapely.Point(target)) == seen
    assert sight(table, eye, concealed=True).covers(shapely.Point(target)) == concealed
    assert sight(table, eye, concealed=False).covers(shapely.Point(target)) == (seen and not concealed)


def test_a_thin_wood_is_never_seen_right_through():
    line = sight_line(table_with("wood", shapely.box(20, 10, 22, 38)), (10, 24), (40, 24))
    assert (line.seen, line.blocked_at, line.by) == (False, (22, 24), "It")


def test_a_wadi_hides_only_the_vehicles_in_it():
    table = table_with("wadi")
    assert not sight_line(table, (10, 24), (25, 24), target="jeep").seen
    assert not sight_line(table, (25, 24), (10, 24), viewer="jeep").seen
    assert sight_line(table, (10, 24), (25, 24)).seen
    assert sight_line(table, (10, 24), (40, 24), target="jeep").seen
    assert sight_line(table, (25, 12), (25, 36), target="jeep").seen


def test_an_escarpment_hides_vehicles_except_through_its_gap():
    table = table_with("escarpment", shapely.box(20, 14, 22, 34))
    assert not sight_line(table, (10, 18), (30, 18), target="jeep").seen
    assert sight_line(table, (10, 24), (30, 24), target="jeep").seen
    assert sight_line(table, (10, 18), (30, 18)).seen


def test_a_shadow_has_the_area_that_arithmetic_gives():
    table = kit.Table(40, 40, pieces=[kit.Piece("Hut", "building", shapely.box(8, 18, 10, 22))])
    # From (0, 20) the shadow is a trapezium from x = 8, 4 wide, to x = 40, 20 wide; less the hut itself.
    assert sight(table, (0, 20)).area == pytest.approx(1600 - (32 * 12 - 8))


def test_exposure_is_the_share_of_an_area_that_sees_each_spot():
    shares = exposure(table_with("hill", shapely.box(30, 0, 34, 48)), shapely.box(0, 0, 12, 48))
    assert shares.shape == (48, 72)
    assert (shares[:, :34] == 1).all()
    assert (shares[:, 34:] == 0).all()


@pytest.mark.parametrize(("point", "cause"), [((80, 3), "past the east edge"), ((float("nan"), 3), "nan")])
def test_a_bad_point_is_refused(point, cause):
    with pytest.raises(kit.Illegal, match=cause):
        sight(kit.Table(72, 48), point)


@given(st.integers(0, 10_000), st.sampled_from(["infantry", "jeep"]), st.sampled_from(["infantry", "jeep"]))
def test_the_region_agrees_with_the_rule_and_the_rule_is_symmetric(seed, viewer, target):
    table, luck, who = layout(seed), random.Random(seed), {"viewer": viewer, "target": target}
    eye, *spots = [(luck.uniform(8, 64), luck.uniform(8, 40)) for _ in range(30)]
    seen, concealed = sight(table, eye, **who), sight(table, eye, concealed=True, **who)
    for spot in spots:
        line, point = sight_line(table, eye, spot, **who), shapely.Point(spot)
        assert line.seen == sight_line(table, spot, eye, viewer=target, target=viewer).seen
        if min(seen.boundary.distance(point), concealed.boundary.distance(point) or 1) > 0.02:
            assert (seen.covers(point), concealed.covers(point)) == line[:2]


@given(st.integers(0, 10_000), st.floats(0, 360))
def test_turning_the_layout_turns_the_sight(seed, angle):
    pose, eye = ((60, 60), angle, (36, 24)), (35.3, 23.1)
    pieces = layout(seed, count=6, kinds=["hill", "wood", "building"]).pieces
    turned = kit.Table(200, 200, pieces=[kit.Piece(p.name, p.kind, moved(p.shape, *pose)) for p in pieces])
    window = shapely.box(0, 0, 72, 48)
    expected = moved(sight(kit.Table(72, 48, pieces=pieces), eye), *pose).buffer(0)
    assert (
        sight(turned, carried(eye, *pose)).intersection(moved(window, *pose)).symmetric_difference(expected).area < 0.1
    )
