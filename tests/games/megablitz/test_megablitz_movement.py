from math import hypot, sqrt

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import kit
from kit.games import megablitz as mb
from kit.games.megablitz.map.ground import Ground, Surface
from tests.games.megablitz.field import battle, depot, ordered, piece, refusal, stand, told

RIVER = piece("river", 10, 0, 11, 40)
BRIDGE = piece("bridge", 9.9, 19.5, 11.1, 20.5)
points = st.tuples(st.integers(0, 240), st.integers(0, 160)).map(lambda point: (point[0] / 2, point[1] / 2))


def at(game, name):
    return pytest.approx(game.state.stand(name).at, abs=1e-4)


@given(points, points)
def test_a_legs_length_on_each_surface_is_what_shapely_measures(start, end):
    ground = Ground(mb.example().state.table, 4)
    measures = ground.measure(np.array([start]), np.array([end]))[0]
    for surface in Surface:
        inside = shapely.LineString([start, end]).intersection(ground.surfaces[surface].shape)
        assert measures[surface] == pytest.approx(inside.length if start != end else 0, abs=1e-5)


def test_a_mixed_route_pays_each_rate_for_its_part():
    game = ordered(battle([stand("A", (1, 5), mobility="wheels")], pieces=[piece("road", 0, 4.9, 6, 5.1)]), A="mobile")
    assert not game.objections(mb.Move("A", (8.5, 5)))  # half a turn at 10, and half at 5
    assert "The route is 7.6 km, and A can cover 7.5 km of it" in refusal(game, mb.Move("A", (8.6, 5)))
    game.do(mb.Move("A", (20, 5), stop_short=True))
    assert at(game, "A") == (1, 5)
    game.do(mb.EndPhase())
    assert at(game, "A") == (8.5, 5)


def test_the_route_goes_out_of_its_way_for_a_road():
    game = ordered(battle([stand("A", (1, 6), mobility="wheels")], pieces=[piece("road", 0, 4.8, 60, 5.2)]), A="mobile")
    # The best way on and off is at 30 degrees, which costs √3 km of road for each km aside.
    furthest = 10 - 2 * 0.8 * sqrt(3)
    assert not game.objections(mb.Move("A", (1 + 0.96 * furthest, 6)))
    assert game.objections(mb.Move("A", (1 + 1.01 * furthest, 6)))


@pytest.mark.parametrize(("scale", "unit", "length"), [(4, "cm", 12), (2, "cm", 6), (2.54, "in", 3)])
def test_the_ground_scale(scale, unit, length):
    formations = [mb.Formation("F", "blue", [stand("A", (1, 1))]), mb.Formation("G", "red", [stand("B", (40, 40))])]
    game = mb.Battle(kit.Table(48, 48, unit), formations, rules=mb.HouseRules(ground_scale=scale))
    game.do(mb.EndPhase())
    game.do(mb.PlaceOrder("A", "mobile"), override=True)
    game.do(mb.EndPhase())
    assert not game.objections(mb.Move("A", (1 + length, 1)))
    assert game.objections(mb.Move("A", (1.01 + length, 1)))


@pytest.mark.parametrize("y", [0, 20, 40])
def test_a_river_has_no_way_round_even_at_the_tables_edge(y):
    game = ordered(battle([stand("A", (9, y))], pieces=[RIVER]), A="transit")
    assert "Terrain: A has no way" in refusal(game, mb.Move("A", (12, y)))


def test_a_bridge_is_found():
    game = ordered(battle([stand("A", (9, 18), mobility="horse")], pieces=[RIVER, BRIDGE]), A="transit")
    path = shapely.LineString(game.do(mb.Move("A", (12, 18))).action.plots[0].path)
    assert path.length == pytest.approx(2 * hypot(1, 1.5) + 1, rel=0.02)


def test_amphibians_swim_only_under_attack_and_retreat():
    for order, swims in [("attack", True), ("retreat", True), ("mobile", False), ("transit", False)]:
        game = battle([stand("A", (9, 5), mobility="tracks", amphibious=True)], pieces=[RIVER])
        assert bool(ordered(game, A=order).objections(mb.Move("A", (12, 5)))) is not swims


def test_boats_keep_to_water_and_trains_to_rails():
    rails = piece("railway", 0, 19.9, 60, 20.1)
    craft = [
        stand("Boat", (10.5, 15), "transport", mobility="boat"),
        stand("Train", (2, 20), "transport", mobility="train"),
    ]
    game = ordered(battle(craft, pieces=[RIVER, BRIDGE, rails]), Ours="transit")
    assert "keeps to the water" in refusal(game, mb.Move("Boat", (13, 15)))
    assert "keeps to the railway" in refusal(game, mb.Move("Train", (5, 25)))
    game.do(mb.Move("Boat", (10.5, 25)))
    game.do(mb.Move("Train", (51, 20.3)))
    game.do(mb.EndPhase())
    assert at(game, "Boat") == (10.5, 25)
    assert at(game, "Train") == (51, 20.08)
    unbridged = ordered(battle(craft, pieces=[RIVER, rails]), Ours="transit")
    assert "has no way" in refusal(unbridged, mb.Move("Train", (20, 20)))


def test_a_boat_ferries_a_stand_on_foot():
    troops = [stand("A", (9.8, 5)), stand("Boat", (10.5, 5), "transport", mobility="boat"), stand("B", (5, 5))]
    game = ordered(battle(troops, pieces=[RIVER]), Ours="transit")
    assert "B is 5.5 km from Boat" in refusal(game, mb.Move("B", (11.3, 12), aboard="Boat"))
    game.do(mb.Move("A", (11.3, 12), aboard="Boat"))
    game.do(mb.EndPhase())
    assert at(game, "A") == (11.3, 12)
    assert at(game, "Boat") == (10.98, 12)


def test_a_rider_halts_where_its_transport_is_halted():
    troops = [stand("A", (5, 5.9)), stand("Bus", (5, 5), "transport", mobility="wheels")]
    game = ordered(battle(troops, [stand("B", (8, 4.4))]), Ours="transit")
    game.do(mb.Move("A", (24, 5), aboard="Bus"))
    game.do(mb.EndPhase())
    assert game.state.stand("A").at == at(game, "Bus") == (7.2, 5)  # 0.8 km short of B and 0.6 aside


def test_a_rider_falls_back_with_its_transport():
    troops = [stand("A", (10, 5.5)), stand("Bus", (10, 5), "transport", mobility="wheels")]
    game = ordered(battle(troops, [stand("B", (14, 5))]), Ours="mobile", B="mobile")
    game.do(mb.Move("A", (15, 5), aboard="Bus"))
    game.do(mb.Move("B", (12, 5)))
    game.do(mb.EndPhase())
    game.do(mb.Intend("Bus", "fall back"))
    game.do(mb.EndPhase())
    assert game.state.stand("A").at == at(game, "Bus") == (8, 5)


def test_a_formation_keeps_its_shape_and_leaves_its_static_stands():
    game = ordered(battle([stand("A", (4, 4)), stand("B", (6, 4)), stand("C", (5, 7))]), A="mobile", B="mobile")
    assert "can't move under Static" in refusal(game, mb.Move("C", (6, 7)))
    game.do(mb.Move("Ours", (7, 5)))
    game.do(mb.EndPhase())
    assert [at(game, name) for name in "ABC"] == [(6, 4), (8, 4), (5, 7)]


def head_on(**rules):
    game = battle([stand("A", (10, 5), mobility="horse")], [stand("B", (15, 5))], **rules)
    ordered(game, A="mobile", B="mobile")
    game.do(mb.Move("A", (15, 5)))
    game.do(mb.Move("B", (12, 5)))
    game.do(mb.EndPhase())
    assert game.state.phase == "state intentions"
    return game


@pytest.mark.parametrize(
    ("a", "b", "a_ends", "b_ends"),
    [
        ("advance", "advance", 12.5, 13.5),  # 4 km to close, shared 5 to 3
        ("advance", "stand", 14, 15),
        ("stand", "advance", 10, 12),
        ("stand", "stand", 10, 15),
        ("advance", "fall back", 15, 18),
        ("fall back", "advance", 7, 12),
    ],
)
def test_moves_that_meet_follow_the_intentions_pro_rata(a, b, a_ends, b_ends):
    game = head_on()
    game.do(mb.Intend("A", a))
    game.do(mb.Intend("B", b))
    game.do(mb.EndPhase())
    assert at(game, "A") == (a_ends, 5)
    assert at(game, "B") == (b_ends, 5)


def test_the_least_fall_back_is_a_house_rule():
    game = head_on(fall_back=4)
    game.do(mb.Intend("A", "fall back"))
    game.do(mb.EndPhase())
    assert at(game, "A") == (6, 5)


def test_paths_that_cross_at_different_times_do_not_meet():
    game = battle([stand("A", (10, 5), mobility="horse")], [stand("B", (11, 1))])
    ordered(game, A="transit", B="transit")
    game.do(mb.Move("A", (20, 5)))
    game.do(mb.Move("B", (11, 6)))
    game.do(mb.EndPhase())
    assert [at(game, "A"), at(game, "B")] == [(20, 5), (11, 6)]


def test_a_static_enemy_halts_a_mover_with_no_dispute_and_lets_it_leave():
    game = ordered(battle([stand("A", (10, 5))], [stand("B", (12, 5))]), A="transit")
    game.do(mb.Move("A", (15, 5)))
    game.do(mb.EndPhase())
    assert at(game, "A") == (11, 5)
    assert "would meet" not in told(game, "umpire")
    game.skip_to("place new orders")
    ordered(game, A="retreat").do(mb.Move("A", (7, 5)))
    game.do(mb.EndPhase())
    assert at(game, "A") == (7, 5)


@given(st.lists(st.tuples(*[st.floats(-2, 2)] * 2), min_size=6, max_size=6))
def test_no_stand_ends_nearer_an_enemy_than_contact(steps):
    blue, red = ([stand(f"{side}{n}", (x, 10 + 1.5 * n)) for n in range(3)] for side, x in (("A", 10), ("B", 12)))
    game = battle(blue, red)
    for each in (*blue, *red):
        game.do(mb.PlaceOrder(each.name, "retreat"))
    game.do(mb.EndPhase())
    for each, step in zip((*blue, *red), steps, strict=True):
        game.do(mb.Move(each.name, np.add(each.at, step).tolist()))
    game.skip_to("combat")
    ones, others = (shapely.MultiPoint(game.state.spots(side)) for side in ("blue", "red"))
    assert ones.distance(others) >= 1 - 1e-5


def test_reach_in_the_open_is_a_disc():
    game = ordered(battle([stand("A", (20, 20))]), A="transit")
    assert game.view("blue").reach("A").area == pytest.approx(np.pi * 25, rel=0.01)


@pytest.mark.parametrize(
    ("name", "order"), [("Hussars", "mobile"), ("Motor Rifles", "retreat"), ("Pioneers", "transit")]
)
def test_the_shaded_reach_agrees_with_the_rule(name, order):
    game = mb.example()
    game.do(mb.EndPhase())
    ordered(game, **{name: order})
    region = game.view("umpire").reach(name)
    inner, outer = region.buffer(-1), region.buffer(2.5)
    near = region.buffer(8).intersection(game.state.ground.table.shape)
    spots = [
        shapely.Point(spot) for spot in np.random.default_rng(1).uniform(near.bounds[:2], near.bounds[2:], (25, 2))
    ]
    legal = {spot: not game.objections(mb.Move(name, spot.coords[0])) for spot in spots}
    assert {legal[spot] for spot in spots if inner.contains(spot)} == {True}
    assert {legal[spot] for spot in spots if not outer.contains(spot)} == {False}


def test_a_move_is_warned_of_before_it_leaves_a_stand_low_or_isolated():
    game = ordered(battle([stand("A", (9, 5)), depot("D", (1, 5))]), A="transit")
    assert game.view("blue").warnings(mb.Move("A", (11, 5))) == []
    [warning] = game.view("blue").warnings(mb.Move("A", (12, 5)))
    assert warning.message == "A would be low: 2.20 turns from D."
    swimmer = stand("A", (9, 5), mobility="tracks", amphibious=True)
    game = ordered(battle([swimmer, depot("D", (1, 5))], pieces=[RIVER]), A="retreat")
    game.do(mb.Move("A", (14, 5)))
    assert [each.message for each in game.view("blue").warnings()] == ["A would be isolated: no route to D."]
    assert game.view("red").warnings() == []
