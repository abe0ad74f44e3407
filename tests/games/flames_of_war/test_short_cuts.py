"""Each quick way to an answer, held to the plain one."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial import distance_matrix
from shapely import affinity

from kit.games.flames_of_war import chart, sight_line
from kit.games.flames_of_war.battle.sight import team_line
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.bots import lanes
from kit.games.flames_of_war.bots.players import naive
from kit.games.flames_of_war.movement import limits as movement
from kit.games.flames_of_war.movement.areas import Area
from kit.games.flames_of_war.movement.command import main_body, stragglers
from kit.games.flames_of_war.movement.deployment import draw_up
from kit.games.flames_of_war.movement.garrison import footholds
from kit.games.flames_of_war.rules.hazards import findings_of
from kit.games.flames_of_war.rules.ratings import Going
from kit.games.flames_of_war.scenarios.markers import crew
from kit.games.flames_of_war.terrain.fort import faces_of
from kit.table.geometry import paths
from kit.table.geometry.shapes import Boxes, rectangle
from kit.table.table import Side
from tests.games.flames_of_war.layouts import layout
from tests.games.flames_of_war.raids import JEEP, RIFLES, TANK, causes, piece, raid_with

seeds, teams = st.integers(0, 10_000), st.sampled_from([JEEP, RIFLES, TANK])
SCENERY = ["hill", "wood", "building", "wall", "road", "road", "crops"]


def spots(luck, count, west=2, south=2, east=70, north=46):
    return [(luck.uniform(west, east), luck.uniform(south, north)) for _ in range(count)]


@given(st.floats(-99, 99), st.floats(0.1, 9), st.floats(0.1, 9), st.floats(0, 360))
def test_a_rectangle_is_a_box_turned_and_slid(x, along, across, facing):
    box = affinity.rotate(shapely.box(-along / 2, -across / 2, along / 2, across / 2), facing)
    assert rectangle((x, 5), along, across, facing).hausdorff_distance(affinity.translate(box, x, 5)) < 1e-9


@settings(max_examples=20)
@given(seeds, st.floats(0, 5))
def test_boxes_miss_nothing_within_reach(seed, reach):
    table, points = layout(seed), spots(random.Random(seed), 3)
    within = {each.name for each in table if each.shape.distance(shapely.LineString(points)) <= reach}
    assert within <= {each.name for each in Boxes.of(table).near(points, reach)}


@settings(max_examples=25)
@given(seeds, teams, st.sampled_from(["road", "cross-country", "difficult"]))
def test_a_passage_is_what_a_team_meets_step_by_step(seed, team, bare):
    table, luck = layout(seed, 12, SCENERY), random.Random(seed)
    state = raid_with({"A": (team, (1, 1))}, *table.pieces, rules={"open_ground": bare}).state
    stand, zones = state.stand("A"), state.ground.zones
    for zone in zones[:6]:
        x, y = zone.shape.point_on_surface().coords[0]
        spread = luck.choice([0.4, 9])
        path = tuple(spots(luck, 3, x - spread, y - spread, x + spread, y + spread))
        line, radius = shapely.LineString(path), state.footing(stand).radius
        steps = np.arange(0, line.length + 0.02, 0.02)
        touching = {each: shapely.intersects(each.grown(radius), line.interpolate(steps)) for each in zones}
        met = {each: steps[at.argmax()] for each, at in touching.items() if at.any()}
        passage = state.footing(stand).passage(path)
        assert {each: gone for gone, each in passage.crossings} == pytest.approx(
            {each: gone for each, gone in met.items() if each.slows(team)}, abs=0.021
        )
        ranks = list(Going)
        paved = {
            going: [z.shape for z in zones if z.effect.going in ranks[: n + 1]] for n, going in enumerate(ranks[:2])
        }
        carrying = [going for going, shapes in paved.items() if shapely.union_all(shapes).buffer(1e-6).covers(line)]
        goings = [min([bare, *carrying], key=ranks.index), *(each.going(team) for each in met if not each.bars(team))]
        assert movement.worst_going(stand, passage) == max(goings, key=ranks.index)


@settings(max_examples=15)
@given(seeds, teams)
def test_the_barriers_under_a_base_are_all_that_it_overlaps(seed, team):
    table, luck = layout(seed, 6, ["building", "oasis"]), random.Random(seed)
    state = raid_with({"A": (team, (1, 1))}, *table.pieces).state
    for west, south, east, north in (each.shape.bounds for each in table):
        for at in spots(luck, 10, west - 1.5, south - 1.5, east + 1.5, north + 1.5):
            stand = replace(state.stand("A"), at=at, facing=luck.uniform(0, 360))
            under = [
                zone for zone in state.ground.zones if zone.bars(team) and zone.shape.intersects(state.base(stand))
            ]
            assert movement.barriers_under(state, stand) == under


@settings(max_examples=40)
@given(seeds, teams)
def test_a_team_stops_at_the_last_clear_spot_of_its_path(seed, team):
    luck = random.Random(seed)
    others = {"Z": (TANK, *spots(luck, 3, 26, 20, 34, 28))}
    state = raid_with({"A": (team, (20, 24)), **others}, piece("oasis", 30, 22, 34, 26)).state
    stand, (pool,) = state.stand("A"), state.ground.zones
    enemies = [replace(each, facing=luck.uniform(0, 360)) for each in state.members("Z")]
    things = shapely.GeometryCollection([pool.shape, *map(state.base, enemies)])
    path = (stand.at, *spots(luck, 2, 26, 20, 34, 28))

    def overlap(path):
        base = state.base(movement.arrived(stand, movement.along(stand, path)))
        return max(base.intersection(each).area for each in things.geoms)

    route = movement.short_of(state, stand, path, list(map(state.oblong, enemies)), [pool])
    assert overlap(route.path) < 1e-4
    further = np.arange(paths.length(route.path) + 0.01, paths.length(path), 0.05)
    assert all(overlap(paths.cut(path, distance)) > 0 for distance in further)


@given(seeds, teams, st.floats(0, 6))
def test_teams_are_within_a_distance_just_when_their_bases_are(seed, team, limit):
    luck = random.Random(seed)
    state = raid_with({"A": (team, (30, 24)), "Z": (TANK, *spots(luck, 1, 24, 18, 36, 30))}).state
    one, other = (replace(state.stand(name), facing=luck.uniform(0, 360)) for name in "AZ")
    assert state.within(one, other, limit) == (state.base(one).distance(state.base(other)) <= limit + 1e-6)


@given(seeds, teams)
def test_the_gap_between_teams_is_the_distance_between_their_bases(seed, team):
    luck = random.Random(seed)
    state = raid_with({"A": (team, (30, 24)), "Z": (TANK, *spots(luck, 12, 26, 20, 34, 28))}).state
    one, *others = (replace(each, facing=luck.choice([0, 90, luck.uniform(0, 360)])) for each in state.on_table())
    for other in others:
        assert state.gap(one, other) == pytest.approx(state.base(one).distance(state.base(other)), abs=1e-9)


@settings(max_examples=20)
@given(seeds, teams, st.floats(0, 6))
def test_teams_are_near_a_piece_just_when_their_bases_are(seed, team, limit):
    state = raid_with({"A": (team, *spots(random.Random(seed), 30))}).state
    for each in layout(seed):
        near = [stand for stand in state.on_table() if each.shape.distance(state.base(stand)) <= limit + 1e-6]
        assert state.near(state.on_table(), each, limit) == near


@given(seeds, st.floats(0, 9))
def test_the_teams_passed_include_all_within_reach_of_a_path(seed, reach):
    luck = random.Random(seed)
    state = raid_with({"A": (JEEP, (1, 1)), "Z": (JEEP, *spots(luck, 20))}).state
    path, others = tuple(spots(luck, 3, 25, 15, 45, 35)), state.members("Z")
    near = {each for each in others if shapely.LineString(path).distance(shapely.Point(each.at)) <= reach}
    assert near <= set(movement.passed(state.stand("A"), path, others, reach))


@given(st.floats(0, 2.5), st.floats(0, 360), teams)
def test_a_base_is_refused_just_when_it_overhangs(y, turn, team):
    raid = raid_with({"A": (team, (30, 4))})
    south = raid.state.base(replace(raid.state.stand("A"), at=(30, y), facing=turn)).bounds[1]
    assert ("past the south edge" in causes(raid, chart.Move("A", (30, y), turn=turn))) == (south < -1e-6)


@settings(max_examples=30)
@given(seeds)
def test_the_stragglers_are_those_outside_the_main_body(seed):
    state = raid_with({"A": (JEEP, *spots(random.Random(seed), 4, 10, 10, 22, 22))}).state
    assert stragglers(state, "A") == [each for each in state.members("A") if each not in main_body(state, "A")]


@settings(max_examples=15)
@given(seeds)
def test_a_team_s_line_is_that_of_its_sort_of_team(seed):
    table, (here, there) = layout(seed, kinds=["wadi", "escarpment", "hill"]), spots(random.Random(seed), 2)
    for team in (JEEP, RIFLES):
        state = raid_with({"A": (team, here), "Z": (team, there)}, *table.pieces).state
        expected = sight_line(state.table, here, there, viewer=team.mobility, target=team.mobility)
        assert team_line(state, state.stand("A"), state.stand("Z")) == expected


@settings(max_examples=15)
@given(seeds)
def test_teams_drawn_up_stand_on_nobody_however_far_they_overflow(seed):
    # The building pushes them out to where others stand, who are far from the focus.
    others = spots(random.Random(seed), 12, 21, 2, 25, 46)
    state = raid_with({"A": (JEEP, *[None] * 8), "Z": (JEEP, *others)}, piece("building", 0, 0, 20, 48)).state
    placed = draw_up(state, state.roll_call("A"), Area("the table", state.table.shape, (5, 24), 0))
    assert not any(state.base(one).intersects(state.base(other)) for one, other in combinations(placed, 2))
    assert not any(any(movement.standing_objections(state, each, state.on_table())) for each in placed)


@pytest.fixture(scope="module")
def states():
    raid = chart.autoplay(2)
    return [raid.state_at(position) for position in range(raid.position + 1)]


def test_what_a_state_keeps_from_the_last_is_what_it_would_work_out(states):
    for state in states:
        fresh = replace(state)
        assert state.ground.zones == fresh.ground.zones
        assert state.uncharted_ground.zones == fresh.uncharted_ground.zones
        assert state.hazards == fresh.hazards
        assert state.on_table() == (present := [each for each in state.stands if each.fate == "on the table"])
        for command in state.commands:
            assert state.members(command.name) == [each for each in present if each.platoon == command.name]
            assert state.fates(command.name) == [each.fate for each in state.stands if each.platoon == command.name]
        assert [state.stand(each.name) for each in state.stands] == list(state.stands)
        assert [state.command(each.name) for each in state.commands] == list(state.commands)


def test_a_game_is_the_same_whatever_routes_earlier_games_have_left():
    raid = chart.example()
    # A table with another title shares nothing that was worked out for this one.
    raid, other = (raid.afresh(table=replace(raid.table, title=title)) for title in ("Alone", "After others"))
    alone = chart.autoplay(4, raid=raid)
    *_, after_others = (chart.autoplay(seed, raid=other) for seed in (*range(5, 12), 4))
    assert after_others.steps == alone.steps


@settings(max_examples=25)
@given(seeds, teams)
def test_a_platoon_on_its_lanes_breaks_no_rule_and_comes_to_its_goal(seed, team):
    luck = random.Random(seed)
    obstacles = [piece("building", x, y, x + 4, y + 6, name=f"{x}") for x, y in spots(luck, 3, 18, 8, 36, 34)]
    troops = {"A": (team, (8, 20), (8, 23), (5, 21))}
    raid = raid_with(
        troops, piece("oasis", 48, 16, 56, 30, name="Goal"), *obstacles, rules={"command_others": (9, 9, 9)}
    )
    goal, moves = raid.table["Goal"].shape, 0
    while not crew(state := raid.state, state.target("Goal")) and moves < 12:
        routes = next(lanes.by_lanes(state, state.members("A"), goal, double=False))
        raid.do(chart.Move("A", "Goal", routes=routes))
        raid.restore(replace(raid.record(), state=raid.state.new_turn(1, Side.ATTACKER)))
        moves += 1
    assert crew(state, state.target("Goal"))


@pytest.mark.parametrize(("kind", "box"), [("oasis", (30, 18, 38, 30)), ("objective", (30, 23, 32, 25))])
def test_every_team_of_a_platoon_finds_a_berth(kind, box):
    raid = raid_with({"A": (JEEP, (25, 24), (23, 24), (21, 24))}, piece(kind, *box, name="Goal"))
    state, goal = raid.state, raid.table["Goal"].shape
    raid.do(chart.Move("A", "Goal", routes=next(lanes.by_lanes(state, state.members("A"), goal, double=False))))
    assert all(goal.distance(raid.state.base(each)) < 0.1 for each in raid.state.members("A"))


def test_teams_that_are_sent_nowhere_stay_put_however_close_they_stand():
    state = raid_with({"A": (JEEP, (24, 24), (24, 24.8))}).state
    routes = lanes.abreast(state, state.members("A"), (0, 0), double=False)
    assert [each.path for each in routes] == [((24, 24),), ((24, 24.8),)]


def test_a_narrow_way_that_saves_a_long_one_is_not_left_for_a_lane():
    walls = piece("building", 30, 6, 32, 23.4, name="South"), piece("building", 30, 24.6, 32, 48, name="North")
    raid = raid_with({"A": (JEEP, (26, 24))}, *walls, piece("oasis", 36, 22, 40, 26, name="Goal"))
    raid.play_turn("naive")
    assert raid.teams.loc["A", "x"] > 34


@given(seeds, st.floats(0, 30))
def test_points_are_chained_just_when_their_discs_join(seed, reach):
    points = spots(random.Random(seed), 5)
    joined = connected_components(distance_matrix(points, points) <= reach)[0] == 1
    assert paths.chained(points, reach) == joined


@settings(max_examples=20)
@given(seeds, teams)
def test_the_footholds_round_an_enemy_are_all_the_free_places(seed, team):
    others = spots(random.Random(seed), 4, 27, 21, 33, 27)
    state = raid_with({"A": (team, (27, 24)), "Z": (TANK, (30, 24), *others)}).state
    stand, faces = state.stand("A"), faces_of(state.base(state.stand("Z 1")))
    everywhere = footholds(state.but(stands=(stand,)), stand, faces, stand.at, within=4)
    free = [each for each in everywhere if not movement.bases_under(state, each, state.on_table())]
    assert list(footholds(state, stand, faces, stand.at, within=4)) == free


def test_a_move_that_was_checked_on_one_state_is_made_afresh_on_another():
    here, there = (raid_with({"A": (JEEP, (10, 10)), "Z": (JEEP, (60, y))}) for y in (10, 40))
    move = chart.Move("A", (15, 10)).resolved(here.state)
    assert not here.objections(move)
    there.do(move)
    assert there.teams.y.to_dict() == {"A": 10, "Z": 40}


def test_a_way_round_an_uncharted_wadi_is_good_once_it_is_charted():
    state, luck = chart.example().state, random.Random(1)
    wadi = next(each for each in state.table if each.kind == "wadi")
    charted = state.but(findings=((wadi.name, findings_of("wadi")[0]),))
    tank = Stand("A", "A", Side.ATTACKER, TANK)
    graph = state.footing(tank).ways(Going.VERY_DIFFICULT, True)
    ways = [graph.path(*spots(luck, 1), tuple(spots(luck, 1))) for _ in range(150)]
    hugging = [way for way in ways if way and wadi.shape.distance(shapely.LineString(way)) < 1]
    assert len(hugging) > 5
    assert not any(charted.footing(tank).passage(way).bars(TANK) for way in hugging)


def test_a_player_passes_over_no_hazard_that_it_could_chart(states):
    moving = [state for state in states if state.phase == "movement step" and state.side is Side.ATTACKER]
    possible = [[name for name in state.uncharted if crew(state, state.target(name))] for state in moving]
    tried = [[each.hazard for each in naive(lambda s=s: s) if isinstance(each, chart.Chart)] for s in moving]
    assert any(possible)
    assert tried == possible
