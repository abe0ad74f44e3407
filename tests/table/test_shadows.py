"""Lines laid across an outline, held to shapely's answers."""

import random
from math import dist

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from kit.table.geometry.shadows import Outline

SHAPES = [
    shapely.box(1, 1, 7, 7) - shapely.box(3, 3, 5, 5),
    shapely.box(1, 1, 3, 3) | shapely.box(3, 3, 6, 5),
    shapely.Polygon([(0, 0), (8, 0), (8, 6), (7, 6), (6, 2), (5, 6), (4, 2), (3, 2), (2, 6), (1, 3), (0, 6)]),
    shapely.LineString([(0, 1), (2, 3), (4, 3), (5, 7), (6, 1), (7, 2), (7, 5), (8, 5), (8, 8)]),
    shapely.MultiLineString([[(1, 1), (1, 6)], [(3, 2), (7, 6)]]),
    shapely.Point(4, 4).buffer(3),
]
squares = st.tuples(st.integers(-1, 9), st.integers(-1, 9))


def by_shapely(shape, start, end):
    stretches = []
    parts = shapely.get_parts(shape & shapely.LineString([start, end]))
    gone = [[dist(start, corner) for corner in part.coords] for part in parts if not part.is_empty]
    for first, last in sorted((min(each), max(each)) for each in gone):
        if stretches and first - stretches[-1][1] < 1e-6:
            stretches[-1][1] = max(last, stretches[-1][1])
        else:
            stretches.append([first, last])
    return [pytest.approx(tuple(each), abs=1e-9) for each in stretches]


@pytest.mark.parametrize("shape", SHAPES[:-1])
@given(squares, squares)
def test_a_line_that_grazes_corners_and_runs_along_sides_touches_them(shape, start, end):
    if start != end:
        assert Outline(shape).stretches(start, end) == by_shapely(shape, start, end)


@pytest.mark.parametrize("shape", SHAPES)
def test_any_line_s_stretches_are_its_intersection_with_the_shape(shape):
    luck, outline = random.Random(1), Outline(shape)
    for _ in range(200):
        start, end = ((luck.uniform(-1, 9), luck.uniform(-1, 9)) for _ in range(2))
        assert outline.stretches(start, end) == by_shapely(shape, start, end)
