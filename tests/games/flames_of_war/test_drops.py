"""Help with a move: stopping short, putting a platoon back, wheeling, and picking on a fort's two levels."""

import pytest

import kit
from kit.games.flames_of_war import chart, fort
from tests.games.flames_of_war.raids import JEEP, causes, piece, raid_with
from tests.hands import find, gesture, press, words


def patrols(*pieces):
    return raid_with({"A": (JEEP, (10, 20), (10, 23)), "B": (JEEP, (18, 20)), "Z": (JEEP, (60, 40))}, *pieces)


def test_a_drop_on_another_team_stops_just_short_of_it():
    desk = chart.desk(patrols())
    gesture(desk, "drop", key="B", by=[-8, 0], at=[10, 20])
    state = desk.game.state
    assert state.stand("B").at[1] == 20
    assert 0 < state.gap(state.stand("B"), state.stand("A 1")) <= 0.25


def test_a_drop_in_deployment_stops_short_too():
    raid = chart.example()
    while not raid.state.on_table():
        raid.do(raid.suggestion())
    desk, mover, other = chart.desk(raid), raid.state.stand("Navigator"), raid.state.stand("Red Patrol 1")
    gesture(desk, "drop", key="Navigator", by=[other.at[0] - mover.at[0], other.at[1] - mover.at[1]], at=other.at)
    assert desk.game.steps[-1].entry.line.startswith("Navigator forms up")


def test_one_platoon_is_put_back_and_the_other_stays(tmp_path):
    desk = chart.desk(patrols())
    raid, start = desk.game, desk.game.state
    for action in (chart.Move("A", (10, 28)), chart.Move("B", (24, 20)), chart.Move("A", (12, 30))):
        raid.do(action)
    gesture(desk, "click", key="A")
    press(desk, "Put back")
    assert (raid.state.members("A"), raid.state.stand("B").at) == (start.members("A"), (24, 20))
    assert "where it began" in causes(raid, raid.put_back("A"))
    kit.save(raid, tmp_path / "raid.json")
    kit.load(tmp_path / "raid.json").check_replay()


def test_putting_back_takes_back_no_roll_and_no_ground_that_is_taken():
    raid = patrols(piece("soft sand", 19, 15, 30, 25))
    raid.do(chart.Move("B", (21, 20)), dice=[1])
    assert "Use Undo" in causes(raid, raid.put_back("B"))
    raid = patrols()
    raid.do(chart.Move("A", (10, 30)))
    raid.do(chart.Move("B", (10, 20)))
    assert "A 1 would stand on B" in causes(raid, raid.put_back("A"))


def test_a_platoon_wheels_about_its_inside_team():
    desk = chart.desk(patrols())
    gesture(desk, "click", key="A")
    press(desk, *["Wheel left"] * 3)
    right, left = desk.game.state.members("A")
    assert (*left.at, *right.at, left.facing, right.facing) == pytest.approx((10, 23, 13, 23, 90, 90), abs=1e-5)
    with pytest.raises(kit.Illegal, match="team of the platoon"):
        desk.game.do(chart.Move("A", turn=10, about="B"))


def siege_at(action):
    siege = fort.example_siege()
    siege.goto([type(step.action) for step in siege.steps].index(action))
    return fort.desk(siege)


def test_a_team_under_another_can_be_picked():
    desk = siege_at(fort.Move)
    gesture(desk, "click", key="Legion 4")
    press(desk, "Pick Legion 3, below")
    assert (desk.selected, desk.level) == ("Legion 3", "ground level")


def test_undoing_the_start_of_a_siege_goes_back_to_single_teams():
    desk = siege_at(fort.Move)
    assert not find(desk, "Single teams").value
    press(desk, "Undo")
    assert find(desk, "Single teams").value


@pytest.mark.parametrize(("side", "left"), [("attacker", "Fort Garrison"), ("defender", "Desert Column")])
def test_a_siege_can_be_conceded(side, left):
    desk = siege_at(fort.Strike)
    press(desk, "Score", f"The {side} concedes", "Play")
    assert f"{left} wins" in words(desk)
