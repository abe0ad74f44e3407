"""Step 5.5: who takes the hits, and who is told."""

import pytest

from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, depot, ordered, refusal, stand, told
from tests.hands import find, press, words


def fought(hits, **rules):
    """A attacks with 6 SP, and scores some hits on B (3 SP) and C (2 SP), which miss."""
    red = [stand("B", (11, 5)), stand("C", (10, 6), sp=2), depot("E", (16, 9))]
    game = ordered(battle([stand("A", (10, 5), sp=6), depot("D", (5, 5))], red, **rules), A="attack")
    game.do(mb.EndPhase())
    game.do(mb.Fight("A", ["B", "C"]), dice=[5] * hits + [4] * (11 - hits))
    return game


def left(game):
    return [game.state.stand(name).sp for name in "BC"]


def test_the_owner_shares_out_the_hits_in_secret():
    game = fought(3)
    blue = game.view("blue")
    assert (left(game), blue) == ([3, 2], fought(0).view("blue"))
    assert "B and C have 3 hits to share" in told(game, "red")
    assert "Give it no more than 2" in refusal(game, mb.TakeHits("C", 3))
    assert "E has no hits to share" in refusal(game, mb.TakeHits("E"))
    assert blue.objections(mb.TakeHits("Red 1"))[0].rule == "Command"
    game.do(mb.TakeHits("B"))
    assert game.view("blue") == blue
    game.do(mb.TakeHits("C", 2))
    assert (left(game), game.state.stand("C").fate) == ([2, 0], "destroyed")
    assert "no hits to share" in refusal(game, mb.TakeHits("B"))


def test_no_stand_takes_more_hits_than_are_left():
    assert "Give it no more than 1" in refusal(fought(1), mb.TakeHits("B", 2))


def test_hits_that_are_left_fall_on_the_strongest_as_the_phase_ends():
    game = fought(3)
    game.do(mb.TakeHits("C"))
    game.do(mb.EndPhase())
    assert (left(game), game.state.unshared_hits) == ([1, 1], ())


@pytest.mark.parametrize(
    ("hits", "rules", "sp"), [(5, {}, [0, 0]), (6, {}, [0, 0]), (3, {"owner_takes_hits": False}, [1, 1])]
)
def test_hits_fall_at_once_where_there_is_no_choice(hits, rules, sp):
    assert left(fought(hits, **rules)) == sp


def test_a_side_is_told_of_the_dice_thrown_at_it_only_by_house_rule():
    assert "6 dice" not in told(fought(1), "red")
    assert "Red faces 6 dice" in told(fought(1, dice_are_told=True), "red")


def test_the_laptop_goes_round_and_the_owner_takes_its_hits():
    game = fought(2)
    desk = mb.desk(game, view="umpire")
    assert [find(desk, label).button_style for label in ("Pass the laptop", "End the phase")] == ["primary", ""]
    press(desk, "Pass the laptop")
    for due, turn in [("Blue", []), ("Red", ["A hit on C (2 SP)", "A hit on B (3 SP)"])]:
        lit = [name for name in ("Blue", "Red", "the umpire") if find(desk, f"I am {name}").button_style]
        assert lit == [due]
        press(desk, f"I am {due}")
        assert ("Red has 2 hits to share out" in words(desk)) == (due == "Red")
        press(desk, *turn, "Done: draw the curtain")
    assert (left(game), find(desk, "I am the umpire").button_style) == ([2, 1], "primary")
