"""What the automatic players choose, and the reasons that a hint gives."""

from dataclasses import replace
from itertools import islice
from math import dist

import pytest
import shapely

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from tests.games.flames_of_war.missions.test_mission_play import HILL, at_the_dump, battle, pass_turns, play
from tests.games.flames_of_war.raids import JEEP, RIFLES, causes, piece, raid_with

HELD = [{"name": "Held", "winner": "defender", "at_least": 1}, {"name": "Lost", "winner": "attacker"}]


@pytest.mark.parametrize("mission", fow.missions())
def test_the_expert_plays_any_mission_by_the_rules(mission):
    game = fow.example(mission)
    game.set_up()
    while game.turn < 4 and not game.over:
        game.play_turn("expert")
    assert any(isinstance(step.action, chart.Move) for step in game.steps)
    assert not any(step.overruled for step in game.steps)


def test_the_expert_can_not_see_the_dice_to_come():
    game = fow.example("free-for-all")
    game.set_up()
    for _ in range(3):
        game.play_turn()
    game.do(chart.StartTurn())
    twins = [fow.Battle.from_record(replace(game.record(), seed=seed)) for seed in range(4)]
    assert len({twin.suggestion("expert") for twin in twins}) == 1
    assert isinstance(twins[0].suggestion("expert"), chart.Move)


def test_infantry_hold_a_marker_from_the_cover_beside_it():
    wood = kit.Piece("Palms", "wood", shapely.box(35, 21, 41, 27))
    game = battle(kit.Table(72, 48, pieces=[wood]), markers=[HILL | {"by": "defender"}], results=HELD, turn_limit=9)
    play(game, chart.Deploy("A", (2, 2)), chart.Deploy("X", (46, 20)), chart.EndStep())
    for _ in range(3):
        pass_turns(game, 1)
        game.play_turn()
    assert any(wood.shape.contains(shapely.Point(each.at)) for each in game.state.members("X"))


def test_a_hint_says_why_with_the_real_odds():
    assert at_the_dump().hint() == "Demolish Dump, as the teams next to it have a chance of 67%."
    game = play(battle(), chart.Deploy("A", (4, 20)), chart.EndStep())
    assert game.hint("clever") == "Send A for Dump, At the Double, as that is the best one for it to demolish."
    with pytest.raises(kit.Illegal, match="A hint"):
        battle().hint()


def test_infantry_lie_in_wait_for_jeeps_that_they_could_not_catch():
    wrecks = piece("wreckage", 10, 34, 16, 40, name="Wrecks")
    for team, goal in ((RIFLES, wrecks.centre), (JEEP, (65, 10))):
        raid = raid_with({"A": (JEEP, (65, 10)), "Z": (team, (30, 12))}, wrecks, side="defender")
        raid.play_turn()
        assert dist(raid.state.stand("Z").at, goal) < dist((30, 12), goal) - 5


def test_a_pinned_platoon_asks_for_no_move_towards_an_enemy_that_it_sees():
    raid = raid_with({"A": (JEEP, (30, 24), (30, 27)), "Z": (RIFLES, (50, 25))}, piece("wreckage", 56, 20, 62, 28))
    raid = chart.Raid.from_record(replace(raid.record(), state=raid.state.pinning("A")))
    moves = [each for each in islice(raid.orders(), 50) if isinstance(each, chart.Move)]
    assert "Pinned down" in causes(raid, chart.Move("A", (38, 25)))
    assert not any("Pinned down" in causes(raid, each) for each in moves)
