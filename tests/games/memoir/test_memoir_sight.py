from itertools import combinations

import pytest
import shapely

import kit
from kit.games import memoir
from tests.games.memoir.boards import board_of, seeded_board

EPSILON = 1e-7


def brute_force(board):
    """Every blocked pair, from polygons alone: a line is blocked if it runs inside the blocking hexes' union."""
    grid = board.grid
    hills = [at for at, tile in board.terrain.items() if tile.name == "hills"]
    others = {*board.units, *(at for at, tile in board.terrain.items() if tile.name in ("woods", "buildings"))}
    heights = shapely.get_parts(shapely.union_all([grid.outline(at, 1 + EPSILON) for at in hills]))
    group = {at: n for at in hills for n, each in enumerate(heights) if each.contains(shapely.Point(grid.centre(at)))}
    pairs = list(combinations(grid.hexes, 2))
    lines = shapely.STRtree(shapely.linestrings([[grid.centre(one), grid.centre(other)] for one, other in pairs]))

    def blocks(at, one, other):
        shared = at in group and group[at] == group.get(one) == group.get(other)
        return at not in (one, other) and (at in others or not shared)

    screens, blocked = sorted({*hills, *others}), set()
    insides = {(at,): grid.outline(at, 1 - 100 * EPSILON) for at in screens}
    for one, other in combinations(screens, 2):
        # A tiny disc round the middle of an edge that two hexes share.
        edge = grid.outline(one, 1 + EPSILON).intersection(grid.outline(other, 1 + EPSILON))
        if not edge.is_empty:
            insides[one, other] = edge.centroid.buffer(EPSILON)
    for hexes, inside in insides.items():
        met = (pairs[index] for index in lines.query(inside, "intersects"))
        blocked |= {pair for pair in met if all(blocks(at, *pair) for at in hexes)}
    return blocked


@pytest.mark.parametrize(("seed", "type"), [(1, "standard"), (2, "standard"), (3, "breakthrough"), (4, "overlord")])
def test_sight_is_symmetric_and_agrees_with_geometry_for_every_pair(seed, type):
    board = seeded_board(seed, type)
    pairs, blocked = list(combinations(board.grid.hexes, 2)), brute_force(board)
    assert 0 < len(blocked) < len(pairs)
    assert {pair for pair in pairs if not board.sees(*pair)} == blocked
    assert {(one, other) for one, other in pairs if not board.sees(other, one)} == blocked


@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        *((name, True) for name in ("woods", "hedgerow", "bled", "dridge", "infus", "gunger", "cavpol")),
        *((name, True) for name in ("bunker", "casemate", "oasis", "dam", "mountain", "fortress", "wruins")),
        *((name, False) for name in ("curve", "wcurve", "price", "sand", "bridge", "road", "plnus", "pond")),
        *((name, False) for name in ("highground", "cemetery", "ptrenches", "roadblock")),
    ],
)
def test_what_blocks(name, blocks):
    board = board_of(**{name: [(4, 6)]})
    assert board.blockers((4, 4), (4, 8)) == ([(4, 6)] if blocks else [])
    assert board.sees((4, 4), (4, 6))


def test_a_line_along_an_edge_needs_both_sides():
    assert board_of(woods=[(3, 3)]).sees((4, 4), (2, 4))
    assert board_of(woods=[(3, 3)], infus=[(3, 5)]).blockers((4, 4), (2, 4)) == [(3, 3), (3, 5)]


def test_one_group_of_hills_is_seen_across_but_not_what_stands_on_it():
    ridge = [(4, 4), (4, 6), (4, 8)]
    assert board_of(hills=ridge).sees((4, 4), (4, 8))
    assert not board_of(hills=ridge).sees((4, 4), (4, 10))
    assert not board_of(hills=[(4, 4), (4, 8), (4, 12)]).sees((4, 4), (4, 12))
    assert not board_of(hills=ridge, infus=[(4, 6)]).sees((4, 4), (4, 8))
    assert not board_of(whill=[(4, 4), (4, 8)], whillforest=[(4, 6)]).sees((4, 4), (4, 8))
    assert not board_of(hills=[(4, 4), (4, 8)], mountain=[(4, 6)]).sees((4, 4), (4, 8))
    assert board_of(mountain=ridge).sees((4, 4), (4, 8))


@pytest.mark.parametrize(
    ("placed", "line", "rule"),
    [
        ({"bunker": [(4, 6)]}, [(4, 4), (4, 8)], {"blocks_sight": {"bunker": False}}),
        ({"woods": [(4, 6)]}, [(4, 4), (4, 8)], {"blocks_sight": {"woods": False}}),
        ({"cemetery": [(4, 6)]}, [(4, 4), (4, 8)], {"also_block": "pond, Cemetery"}),
        ({"church": [(4, 6)]}, [(4, 4), (4, 8)], {"never_block": "church"}),
        ({"hills": [(4, 4), (4, 6), (4, 8)]}, [(4, 4), (4, 8)], {"see_across_hills": False}),
        ({"woods": [(1, 1)]}, [(0, 0), (2, 0)], {"board_edge_blocks": True}),
        ({"woods": [(1, 3), (3, 5)]}, [(0, 4), (4, 4)], {"edges_pair_up": False}),
    ],
)
def test_a_house_rule_turns_the_answer(placed, line, rule):
    board, rules = board_of(**placed), memoir.HouseRules(**rule)
    assert board.sees(*line, rules=rules) == board.sees(*line[::-1], rules=rules) != board.sees(*line)


def test_a_hex_off_the_board_is_named():
    with pytest.raises(kit.Illegal, match=r"\(4, 26\) is off the board"):
        memoir.Board().sees((4, 4), (4, 26))
    assert memoir.Board("Overlord").sees((4, 4), (4, 26))
