"""Sites and slides against brute force, and under shifting and turning."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.table.geometry import clearance
from kit.table.geometry.shapes import carried, moved, rectangle

WIDTH, DEPTH, SIDE = 60, 40, 14
TABLE = shapely.box(0, 0, WIDTH, DEPTH)

angles = st.sampled_from([0, 45, 90]) | st.floats(0, 360)


def star(radii):
    turns = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return shapely.Polygon(np.column_stack([radii * np.cos(turns), radii * np.sin(turns)]))


def yard(size, gate):
    """A square wall, with a gate in it or none."""
    walls = rectangle((0, 0), size + 2, size + 2) - rectangle((0, 0), size, size)
    return walls - rectangle((size / 2, 0), 4, gate) if gate else walls


outlines = st.one_of(
    st.lists(st.floats(1, 8), min_size=3, max_size=12).map(star),
    st.builds(rectangle, st.just((0, 0)), st.integers(1, 14), st.integers(1, 8)),
    st.builds(yard, st.integers(6, 17), st.integers(0, 5)),
    st.just(shapely.MultiPolygon([shapely.box(-9, -1, -7, 1), shapely.box(7, -1, 9, 1)])),
)
shapes = st.builds(moved, outlines, st.tuples(st.integers(14, 46), st.integers(14, 26)), angles)
layouts = st.lists(shapes, min_size=1, max_size=4)


def copies(shape, offsets):
    corners = shapely.get_coordinates(shape)
    return shapely.set_coordinates(np.full(len(offsets), shape), (offsets[:, None] + corners).reshape(-1, 2))


def is_free(shape, offsets, obstacles):
    tried = copies(shape, offsets)
    return shapely.covers(TABLE, tried) & ~shapely.intersects(shapely.union_all(obstacles), tried)


def lattice(xs, ys):
    return np.reshape(np.meshgrid(xs, ys), (2, -1)).T


@given(layouts, angles)
def test_sites_are_where_a_square_is_found_to_fit(obstacles, angle):
    region = clearance.sites(WIDTH, DEPTH, obstacles, SIDE, angle)
    centres = lattice(np.arange(0.37, WIDTH, 0.9), np.arange(0.23, DEPTH, 0.9))
    shaded = shapely.contains_xy(region, *centres.T)
    assert region.is_valid
    assert shaded[is_free(rectangle((0, 0), SIDE, SIDE, angle), centres, obstacles)].all()
    claimed = np.vstack([centres[shaded], shapely.get_coordinates(region)])
    assert is_free(rectangle((0, 0), SIDE - 1e-5, SIDE - 1e-5, angle), claimed, obstacles).all()


@given(layouts, angles, angles, st.tuples(st.floats(-20, 20), st.floats(-20, 20)))
def test_sites_shift_and_turn_with_the_layout(obstacles, angle, turn, by):
    room = [moved(each, (100, 100)) for each in (*obstacles, TABLE.buffer(1, join_style="mitre") - TABLE)]
    window, about = moved(TABLE, (100, 100)), (130, 120)
    before = clearance.sites(300, 300, room, SIDE, angle) & window
    after = clearance.sites(300, 300, [moved(each, by, turn, about) for each in room], SIDE, angle + turn)
    assert (moved(before, by, turn, about) ^ (after & moved(window, by, turn, about))).area < 1e-3


@settings(max_examples=6)
@given(layouts, angles)
def test_any_facing_holds_the_sites_of_each(obstacles, angle):
    found = shapely.union_all([shapely.Polygon(), *clearance.sites_by_facing(WIDTH, DEPTH, obstacles, SIDE).values()])
    missed = clearance.sites(WIDTH, DEPTH, obstacles, SIDE, angle) - found.buffer(0.15)
    assert missed.is_empty


@pytest.mark.parametrize("angle", [0, 17.3, 45])
@pytest.mark.parametrize(("hole", "fits"), [(14, True), (13.999, False)])
def test_an_exact_fit_in_a_hole(angle, hole, fits):
    ground = [TABLE - rectangle((30, 20), hole, hole, angle)]
    region = clearance.sites(WIDTH, DEPTH, ground, SIDE, angle)
    assert region.covers(shapely.Point(30, 20)) == fits
    assert region.area < 1e-9
    assert bool(clearance.sites_by_facing(WIDTH, DEPTH, ground, SIDE)) == fits


def test_an_exact_fit_is_found_at_a_facing_that_no_edge_suggests():
    tips = [(7, -5), (7, 5), (-7, -5), (-7, 5), (0, 7), (0, -7)]
    thorns = [shapely.Polygon([tip, *(carried(tip, turn=turn) * np.array(1.3) for turn in (-2, 3))]) for tip in tips]
    ground = [moved(each, (10.5, 10.5), 23.456) for each in thorns]
    facings = clearance.sites_by_facing(21, 21, ground, SIDE)
    assert facings
    assert list(facings) == pytest.approx([23.456] * len(facings), abs=1e-4)


def test_a_table_exactly_as_deep_as_the_square_has_a_line_of_sites():
    assert clearance.sites(30, 14, [], SIDE).bounds == pytest.approx((7, 7, 23, 7), abs=1e-5)
    assert clearance.sites(30, 13.999, [], SIDE).is_empty


@given(shapes, layouts)
def test_no_slide_is_shorter_than_the_one_found(shape, obstacles):
    by = clearance.slide(shape, obstacles, WIDTH, DEPTH)
    reach = 47 if by is None else math.hypot(*by)
    offsets = lattice(*[np.linspace(-reach, reach, 41)] * 2)
    shorter = offsets[np.hypot(*offsets.T) < reach - 1e-4]
    assert not len(shorter) or not is_free(shape, shorter, obstacles).any()
    assert by is None or is_free(shape.buffer(-1e-5), np.array([by]), obstacles).all()


@given(shapes, layouts, angles, st.tuples(st.floats(-20, 20), st.floats(-20, 20)))
def test_a_slide_is_as_long_when_the_layout_is_shifted_and_turned(shape, obstacles, turn, by):
    def length(by, turn):
        first, *rest = (moved(each, np.add(by, 150), turn) for each in (shape, *obstacles))
        return math.hypot(*clearance.slide(first, rest, 300, 300))

    assert length(by, turn) == pytest.approx(length((0, 0), 0), abs=1e-4)


def test_a_shape_slides_into_a_slot_that_it_exactly_fits():
    walls = TABLE - shapely.box(40, 10, 44, 13)
    assert clearance.slide(shapely.box(10, 10, 14, 13), [walls], WIDTH, DEPTH) == (30, 0)
    assert clearance.slide(shapely.box(10, 10, 14.001, 13), [walls], WIDTH, DEPTH) is None


def test_an_intricate_shape_slides_clear_and_hardly_further_than_it_must():
    ragged = moved(star(5 + 0.003 * (np.arange(3000) % 2)), (20, 20))
    by = clearance.slide(ragged, [moved(ragged, (8, 0))], WIDTH, DEPTH)
    assert math.hypot(*by) == pytest.approx(2, abs=0.05)
    assert not moved(ragged, by).intersects(moved(ragged, (8, 0)))
