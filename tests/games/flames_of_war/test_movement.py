import pytest
import shapely

import kit
from kit.games.flames_of_war import Team, chart
from kit.games.flames_of_war.fort import fort_piece
from tests.games.flames_of_war.raids import JEEP, RIFLES, TANK, causes, piece, raid_with

SPEEDS = {
    "jeep": (16, 12, 4),
    "half-tracked": (16, 12, 4),
    "wheeled": (16, 8, 4),
    "fully-tracked": (12, 12, 8),
    "light tank": (16, 16, 8),
    "cavalry": (10, 10, 10),
    "infantry": (6, 6, 6),
    "man-packed gun": (6, 6, 6),
    "light gun": (4, 4, 4),
    "medium gun": (2, 2, 2),
    "heavy gun": (2, 2, 2),
}


@pytest.mark.parametrize("mobility", SPEEDS)
def test_the_movement_table(mobility):
    for kind, inches in zip(["road", "hill", "wood"], SPEEDS[mobility], strict=True):
        raid = raid_with({"A": (Team("T", mobility), (10, 24))}, piece(kind, 0, 20, 72, 28))
        assert causes(raid, chart.Move("A", (10 + inches, 24))) == ""
        assert '0.01" too far' in causes(raid, chart.Move("A", (10.01 + inches, 24)))


def test_a_metric_table_has_rule_inches_of_2_5_cm_and_models_of_their_real_size():
    raid = raid_with({"A": (JEEP, (30, 60))}, unit="cm")
    assert raid.state.base(raid.state.stand("A")).bounds == pytest.approx((28.3, 59.1, 31.7, 60.9))
    assert causes(raid, chart.Move("A", (60, 60))) == ""
    assert "it has 30 cm" in causes(raid, chart.Move("A", (60.2, 60)))


def test_a_platoon_keeps_its_formation_and_faces_its_way():
    raid = raid_with({"A": (JEEP, (10, 10), (13, 10))})
    raid.do(chart.Move("a", (11.5, 18)))
    assert [(stand.at, stand.facing) for stand in raid.state.teams("A")] == [((10, 18), 90), ((13, 18), 90)]


def test_waypoints_and_later_legs_add_up():
    raid = raid_with({"A": (JEEP, (10, 10))})
    raid.do(chart.Move("A", (14, 13), via=[(14, 10)]))
    assert 'would move 12.5"' in causes(raid, chart.Move("A", (14, 18.5)))


def test_a_team_that_meets_rough_going_too_late_stops_at_its_edge():
    raid = raid_with({"A": (JEEP, (10, 24))}, piece("wood", 17, 0, 30, 48, name="Wood"))
    step = raid.do(chart.Move("A", (21, 24)))
    assert raid.state.base(raid.state.stand("A")).bounds[2] == pytest.approx(17, abs=1e-3)
    assert (step.throws, step.entry.line) == ((), 'A moves 6.3". At the edge of Wood.')


def test_a_drop_finds_its_way_round_and_history_keeps_the_way():
    raid = raid_with({"A": (JEEP, (10, 24))}, piece("building", 13, 22, 15, 26))
    (route,) = raid.do(chart.Move("A", (19, 24))).action.routes
    assert len(route.path) > 2
    assert raid.state.stand("A").at == (19, 24)


def test_a_team_pulls_up_at_an_uncharted_hazard_and_never_crosses_it():
    raid = raid_with({"A": (JEEP, (10, 24), (8, 24))}, piece("wreckage", 14, 9, 17, 39, name="It"))
    assert "can't enter It" in causes(raid, chart.Move("A", (20, 24)))
    raid.do(chart.Move("A", (16, 24)))
    first, second = map(raid.state.base, raid.state.teams("A"))
    assert 13.99 < first.bounds[2] <= 14 + 1e-5
    assert second.bounds[2] <= first.bounds[0] + 1e-5


def test_the_house_rule_lets_a_team_blunder_in_for_no_score():
    setting = ({"A": (JEEP, (13.3, 24))}, piece("wreckage", 14, 9, 17, 39, name="It"))
    assert "enter_uncharted" in causes(raid_with(*setting), chart.Enter("It", "A"))
    raid = raid_with(*setting, rules={"enter_uncharted": True})
    raid.do(chart.Enter("It", "A"), dice=[6])
    raid.do(chart.Move("A", (20, 24)))
    assert (raid.state.stand("A").at, raid.charted(if_escaped=True)) == ((20, 24), 0)


@pytest.mark.parametrize(
    ("kind", "face", "bogs"), [("wood", 1, True), ("wood", 2, False), ("river", 2, True), ("river", 3, False)]
)
def test_bogging(kind, face, bogs):
    raid = raid_with({"A": (TANK, (10, 24)), "B": (RIFLES, (10, 30))}, piece(kind, 12, 0, 30, 48))
    assert raid.do(chart.Move("B", (15, 30))).throws == ()
    raid.do(chart.Move("A", (16, 24)), dice=[face])
    assert raid.state.stand("A").at[0] == pytest.approx(12 if bogs else 16, abs=0.01)
    if bogs:
        assert "bogged down" in causes(raid, chart.Move("A", (10, 24)))
    else:
        assert raid.do(chart.Move("A", (17, 24))).throws == ()


def test_at_the_double():
    troops, far = {"A": (JEEP, (10, 24))}, chart.Move("A", (34, 24), double=True)
    assert causes(raid_with(troops), far) == ""
    assert "too far" in causes(raid_with(troops), chart.Move("A", (34.1, 24), double=True))
    assert "at night (assumed)" in causes(raid_with(troops, night=True), chart.Move("A", (20, 24), double=True))
    assert "in difficult going" in causes(raid_with(troops, piece("wood", 12, 0, 13, 48)), far)
    assert "from the enemy" in causes(raid_with(troops | {"Z": (JEEP, (22, 31))}), far)
    pinned = raid_with(troops)
    pinned.do(chart.Pin("A"))
    assert "while pinned down" in causes(pinned, far)


@pytest.mark.parametrize(("gap", "refused"), [(7.99, True), (8, True), (8.01, False)])
def test_at_the_double_keeps_more_than_8_inches_from_the_enemy(gap, refused):
    raid = raid_with({"A": (JEEP, (10, 24)), "Z": (JEEP, (22, 24 + 18 / 25.4 + gap))})  # a jeep is 18 mm wide
    assert ("from the enemy" in causes(raid, chart.Move("A", (34, 24), double=True))) == refused


@pytest.mark.parametrize("turn", [20, 45, 70, 90])
def test_a_team_that_turns_as_it_goes_still_stops_against_an_uncharted_hazard(turn):
    raid = raid_with({"A": (TANK, (10, 24))}, piece("wreckage", 14, 14, 24, 23.5))
    raid.do(chart.Move("A", (15, 23), turn=turn))
    assert raid.state.base(raid.state.stand("A")).distance(raid.state.table.pieces[0].shape) == pytest.approx(
        0, abs=1e-3
    )


def test_a_turn_on_the_way_to_a_named_place_is_refused_rather_than_ignored():
    with pytest.raises(kit.Illegal, match="second Move"):
        chart.Move("A", "east", turn=90)


def test_a_follower_stops_behind_a_leader_that_bogs():
    raid = raid_with({"A": (TANK, (10, 24), (7, 24), (4, 24))}, piece("wood", 12, 0, 30, 48))
    raid.do(chart.Move("A", (11.5, 24)), dice=[1])
    length = 58 / 25.4
    assert [each.at[0] for each in raid.state.members("A")] == pytest.approx(
        [12, 12 - length, 12 - 2 * length], abs=0.01
    )


def test_a_platoon_goes_round_an_obstacle_together():
    # The shortest ways of the two outer teams are round opposite ends.
    pieces = piece("building", 20, 20.5, 40, 22), piece("crops", 29, 4, 31, 6, name="Goal")
    raid = raid_with({"A": (JEEP, (27, 24), (30, 24), (33, 24))}, *pieces)
    raid.do(chart.Move("A", "Goal"))
    assert raid.objections(chart.EndTurn()) == []
    assert all(each.progress.distance > 6 for each in raid.state.members("A"))


def test_an_earlier_leg_near_the_enemy_bars_the_double():
    raid = raid_with({"A": (JEEP, (10, 24)), "Z": (JEEP, (5, 24))})
    raid.do(chart.Move("A", (20, 24)))
    assert "from the enemy" in causes(raid, chart.Move("A", (30, 24), double=True))


def test_a_team_that_bogs_where_it_stands_is_said_to_have_tried():
    raid = raid_with({"A": (TANK, (20, 24))}, piece("wood", 12, 0, 30, 48))
    assert raid.do(chart.Move("A", (22, 24)), dice=[1]).entry.line == "A tries to move. Bogged down."


@pytest.mark.parametrize(("skill", "score"), [("conscript", 5), ("trained", 4), ("veteran", 3)])
def test_very_difficult_going_takes_a_skill_test(skill, score):
    for face in (score - 1, score):
        raid = raid_with({"A": (TANK, (10, 24))}, piece("river", 12, 0, 30, 48), skill=skill)
        raid.do(chart.Move("A", (16, 24)), dice=[face])
        assert raid.state.stand("A").bogged == (face < score)


def test_night_caps_a_move():
    assert 'it has 8" (assumed)' in causes(raid_with({"A": (JEEP, (10, 24))}, night=True), chart.Move("A", (18.1, 24)))


def test_bases_neither_overlap_nor_leave_the_table():
    raid = raid_with({"A": (JEEP, (3, 24)), "B": (JEEP, (8, 24))})
    assert "would stand on B" in causes(raid, chart.Move("A", (8.2, 24)))
    with pytest.raises(kit.Illegal, match="past the west edge"):
        raid.do(chart.Move("A", (-1, 24)), override=True)


@pytest.mark.parametrize(
    ("team", "skill", "inches"),
    [
        (TANK, "conscript", 4),
        (TANK, "trained", 6),
        (TANK, "veteran", 8),
        (JEEP, "conscript", 2),
        (JEEP, "trained", 4),
        (JEEP, "veteran", 6),
    ],
)
def test_teams_end_their_move_in_command(team, skill, inches):
    raid = raid_with({"A": (team, (10, 24), (13, 24))}, skill=skill)
    limit = 10 + raid.state.size(team)[1] + inches
    raid.do(chart.Move("A 2", (limit, 24)))
    assert causes(raid, chart.EndTurn()) == ""
    raid.do(chart.Move("A 2", (limit + 0.1, 24)))
    assert f'A 2 is {inches + 0.1}" from the rest of A' in causes(raid, chart.EndTurn())


def test_a_straggler_may_close_up_without_getting_there():
    raid = raid_with({"A": (JEEP, (10, 24), (12, 24), (50, 24))})
    raid.do(chart.Move("A 3", (40, 24)))
    assert causes(raid, chart.EndTurn()) == ""


def test_a_foxhole_shelters_its_team_until_it_moves():
    raid = raid_with({"A": (RIFLES, (10, 24), (10, 27)), "B": (JEEP, (20, 20))})
    assert "Only infantry and guns" in causes(raid, chart.DigIn("B"))
    raid.do(chart.DigIn("A"), dice=[3, 2])
    assert [raid.cover("A 1"), raid.cover("A 2")] == [(True, True), (False, False)]
    assert "dug this turn" in causes(raid, chart.Move("A", (12, 25)))
    for action in (chart.EndTurn(), chart.EndTurn(), chart.Move("A", (12, 25))):
        raid.do(action)
    assert raid.cover("A 1") == (False, False)


@pytest.mark.parametrize(("team", "held", "enters"), [(JEEP, False, True), (JEEP, True, False), (TANK, True, True)])
def test_a_forts_door_is_shut_against_the_enemy_of_its_garrison(team, held, enters):
    troops = {"A": (team, (39, 24)), "Z": (RIFLES, (27, 27) if held else None)}
    raid = raid_with(troops, fort_piece((30, 24)))
    assert (causes(raid, chart.Move("A", (33, 24))) == "") == enters
    if enters:
        assert len(raid.do(chart.Move("A", (33, 24)), dice=[6] * held).throws) == held


@pytest.mark.parametrize("kind", ["hill", "crops", "wood"])
def test_a_road_is_a_road_whatever_it_runs_through(kind):
    raid = raid_with({"A": (JEEP, (10, 24))}, piece(kind, 12, 10, 40, 40), piece("road", 0, 23, 72, 25))
    assert raid.do(chart.Move("A", (26, 24))).throws == ()


@pytest.mark.parametrize("slant", [0, 17, 35, 58])
def test_a_team_can_drive_along_the_side_of_a_long_barrier(slant):
    block = kit.Piece("Block", "building", shapely.box(16, 22, 56, 26)).moved(turn=slant)
    at = shapely.affinity.rotate(shapely.Point(12.5, 24), slant, (36, 24)).coords[0]
    goal = shapely.affinity.rotate(shapely.Point(59, 24), slant, (36, 24))
    raid = raid_with(
        {"A": (JEEP, at)}, block, kit.Piece("Goal", "crops", goal.buffer(0.1)), rules={"move_jeep": [12, 12, 4]}
    )
    for _ in range(4):  # 46.5" as the crow flies, and about 48" round the side
        for action in (chart.Move("A", "Goal"), chart.EndTurn(), chart.EndTurn()):
            raid.do(action)
    assert goal.distance(shapely.Point(raid.state.stand("A").at)) < 1
