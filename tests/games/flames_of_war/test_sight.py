import math
import random
from itertools import groupby

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.games.flames_of_war import exposure, sight, sight_line
from tests.games.flames_of_war.layouts import layout
from tests.outside import carried, moved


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


HORSESHOE = shapely.box(10, 10, 22, 30) - shapely.box(14, 11, 18, 30)


@pytest.mark.parametrize("kind", ["hill", "building"])
def test_one_arm_of_a_horseshoe_hides_what_is_beyond_it_from_the_other(kind):
    table = table_with(kind, HORSESHOE)
    for spot, seen in {(26, 25): False, (20, 25): True, (16, 25): True, (5, 25): True}.items():
        assert sight_line(table, (12, 25), spot).seen == sight_line(table, spot, (12, 25)).seen == seen
        assert sight(table, (12, 25)).covers(shapely.Point(spot)) == seen


def stepped(kind, shape, eye, spot):
    """Seen and Concealed, from the runs of a line's fine steps that are in a piece; None if one is in doubt."""
    steps = np.linspace(eye, spot, 2001)
    near, inside, deep = (
        shapely.intersects_xy(each, steps) for each in (shape.buffer(0.03), shape, shape.buffer(-0.03))
    )
    if (near & ~deep).mean() > 0.2:
        return None
    runs = [len(list(run)) * math.dist(eye, spot) / 2000 for held, run in groupby(inside) if held]
    crossed, beyond = runs[int(inside[0]) : len(runs) - int(inside[-1])], runs[int(inside[0]) :]
    if len(runs) != len(shapely.get_parts(shapely.LineString([eye, spot]) & shape)) and runs:
        return None
    return {
        "hill": (not crossed, False),
        "building": (not crossed, inside[-1]),
        "wood": (not crossed and max(runs, default=0) <= 6, inside[-1]),
        "palm grove": (True, bool(beyond) or inside[-1]),
        "wall": (True, bool(beyond) and shape.distance(shapely.Point(spot)) <= 1),
        "crops": (True, inside[-1]),
        "wadi": (inside[0] == inside[-1], False),
    }[kind]


@pytest.mark.parametrize("kind", ["hill", "building", "wood", "palm grove", "wall", "crops", "wadi"])
@pytest.mark.parametrize("shape", [HORSESHOE, shapely.box(8, 10, 24, 30) - shapely.box(11, 14, 20, 27)], ids=["U", "O"])
def test_sight_over_concave_and_holed_pieces_is_what_fine_steps_find(kind, shape):
    table, luck, checked = table_with(kind, shape), random.Random(kind), 0
    who = dict.fromkeys(["viewer", "target"], "jeep" if kind == "wadi" else "infantry")
    for _ in range(8):
        eye, *spots = [(luck.uniform(5, 27), luck.uniform(7, 33)) for _ in range(9)]
        seen, concealed = sight(table, eye, **who), sight(table, eye, concealed=True, **who)
        for spot in spots:
            if (expected := stepped(kind, shape, eye, spot)) and seen.boundary.distance(shapely.Point(spot)) > 0.05:
                expected, checked = (expected[0], expected[0] and expected[1]), checked + 1
                assert sight_line(table, eye, spot, **who)[:2] == expected
                assert (seen.covers(shapely.Point(spot)), concealed.covers(shapely.Point(spot))) == expected
    assert checked > 40
