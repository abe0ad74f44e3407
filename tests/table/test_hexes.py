from collections import deque

import pytest
import shapely

import kit
from kit.table.geometry.hexes import Grid, crossings, distance, neighbours

STANDARD = Grid(9, 13)


@pytest.mark.parametrize(("rows", "across", "hexes"), [(9, 13, 113), (17, 13, 213), (9, 26, 230)])
def test_a_grid_has_long_and_short_rows_in_turn(rows, across, hexes):
    assert len(set(Grid(rows, across).hexes)) == hexes


def test_distance_is_the_fewest_steps():
    steps, waiting = {(3, 5): 0}, deque([(3, 5)])
    while waiting:
        here = waiting.popleft()
        for there in neighbours(here):
            if there in STANDARD and there not in steps:
                steps[there] = steps[here] + 1
                waiting.append(there)
    assert steps == {at: distance((3, 5), at) for at in STANDARD.hexes}


def test_the_hexes_tile_the_board():
    outlines = [STANDARD.outline(at) for at in STANDARD.hexes]
    whole = shapely.union_all(outlines, grid_size=1e-9)
    assert whole.geom_type == "Polygon"
    assert whole.area == pytest.approx(sum(outline.area for outline in outlines))
    assert whole.bounds == pytest.approx((0, 0, 13, STANDARD.depth), abs=1e-8)


def test_a_point_is_in_the_hex_whose_outline_holds_it():
    tree = shapely.STRtree([STANDARD.outline(at) for at in STANDARD.hexes])
    for point in ((x * 0.371 - 1, y * 0.233 - 1) for x in range(40) for y in range(44)):
        holding = [STANDARD.hexes[index] for index in tree.query(shapely.Point(point), "within")]
        assert STANDARD.hex_at(point) == (holding[0] if holding else None)


@pytest.mark.parametrize(
    ("start", "end", "met"),
    [
        ((4, 4), (4, 4), []),
        ((4, 4), (5, 5), []),
        ((4, 4), (7, 7), [((5, 5),), ((6, 6),)]),
        ((4, 4), (5, 7), [((4, 6), (5, 5))]),
        ((0, 0), (4, 0), [((1, 1), (1, -1)), ((2, 0),), ((3, 1), (3, -1))]),
        ((0, 0), (1, 5), [((0, 2),), ((1, 3),)]),
        # This one goes through two corners, where it only touches (1, 3) and (0, 6).
        ((0, 0), (1, 9), [((0, 2),), ((0, 4),), ((1, 5),), ((1, 7),)]),
    ],
)
def test_known_lines(start, end, met):
    assert crossings(start, end) == met


@pytest.mark.parametrize(
    ("at", "cause"),
    [
        ((9, 1), "off the board, whose rows run from 0 to 8"),
        ((1, 25), "columns from 0 to 24"),
        ((-1, 1), "off the board"),
        ((4, 5), r"Try \(4, 4\) or \(4, 6\)"),
        ("E5", "row and column"),
        ((4.5, 2), "not a hex"),
    ],
)
def test_a_bad_hex_is_explained(at, cause):
    with pytest.raises(kit.Illegal, match=cause):
        STANDARD.require(at)
