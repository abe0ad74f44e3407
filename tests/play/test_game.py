import copy

import pytest

import kit
from kit.games.flames_of_war import chart
from tests.games.flames_of_war.raids import JEEP, raid_with


@pytest.fixture
def raid():
    raid = chart.example()
    raid.set_up()
    return raid


def test_a_new_action_replaces_what_was_undone(raid):
    raid.goto(4)
    assert (len(raid.log), len(raid.steps)) == (4, 8)
    raid.do(chart.ChooseEdge("west"))
    assert (len(raid.steps), raid.state.escape_edge) == (5, "west")


@pytest.mark.parametrize(
    ("position", "move", "cause"), [(0, "undo", "nothing to undo"), (8, "redo", "nothing to redo")]
)
def test_history_has_two_ends(raid, position, move, cause):
    raid.goto(position)
    with pytest.raises(kit.Illegal, match=cause):
        getattr(raid, move)()


@pytest.mark.parametrize(
    ("dice", "cause"), [([1], "next roll"), ([1, 1, 7], "from 1 to 6"), ([1] * 4, "unused"), (3, "as a list")]
)
def test_bad_dice_change_nothing(raid, dice, cause):
    raid.goto(5)
    before = raid.record()
    with pytest.raises(kit.Illegal, match=cause):
        raid.do(chart.RandomDeployment(), dice)
    assert raid.record() == before


def test_a_copy_goes_its_own_way(raid):
    twin = copy.copy(raid)
    twin.undo()
    assert (raid.position, twin.position) == (8, 7)


def test_amending_a_house_rule_is_a_step_that_marks_the_value():
    raid = raid_with({"A": (JEEP, (10, 10))})
    step = raid.do(chart.AmendRules({"move jeep": [16, 10, 4]}))
    assert step.entry.line == "House rules: move_jeep is now road 16, cross country 10, rough 4."
    assert 'it has 10" (house rule)' in raid.objections(chart.Move("A", (21, 10)))[0].message
    raid.undo()
    assert raid.state.rules.standing("move_jeep") == "published"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: chart.Move("A", (float("nan"), 1)), "finite number"),
        (lambda: chart.Move("A", (1, 2, 3)), "at most 2"),
        (lambda: chart.Move(), "who is missing"),
        (lambda: chart.ChooseTime("dwan"), "Did you mean 'dawn'"),
        (lambda: chart.HouseRules(adjacnet=1), "Did you mean 'adjacent'"),
        (lambda: chart.HouseRules(night_move=-1), "night_move is -1"),
        (lambda: chart.HouseRules(faces_wadi=["hostile"] * 6), "not on the wadi table"),
    ],
)
def test_bad_arguments_name_their_cause(make, cause):
    with pytest.raises(kit.Illegal, match=cause):
        make()
