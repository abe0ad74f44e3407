"""What the automatic players choose, and the reasons that a hint gives."""

from dataclasses import replace
from itertools import islice
from math import dist

import pytest
import shapely

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from tests.games.flames_of_war.missions.test_mission_play import (
    DUMP,
    HILL,
    RESULTS,
    at_the_dump,
    battle,
    pass_turns,
    play,
)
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


@pytest.mark.parametrize(("charted", "raider_at", "chased"), [(4, 66, False), (3, 66, True), (4, 6, True)])
def test_hunters_stay_put_only_when_a_winning_raider_will_be_gone_before_they_are_in_range(charted, raider_at, chased):
    wrecks = [piece("wreckage", 2 + 8 * n, 40, 8 + 8 * n, 46) for n in range(charted)]
    raid = raid_with({"A": (JEEP, (raider_at, 4)), "Z": (JEEP, (30, 36))}, *wrecks, side="defender")
    done = tuple(replace(each, platoon="A", found="scattered wreckage", worth=1) for each in raid.state.targets)
    raid = chart.Raid.from_record(replace(raid.record(), state=replace(raid.state, targets=done)))
    raid.play_turn()
    assert (raid.state.stand("Z").at != (30, 36)) == chased


@pytest.mark.parametrize(("armed", "raider_at", "follows"), [(False, 70, True), (False, 40, False), (True, 40, True)])
def test_an_independent_team_follows_its_platoon_into_danger_only_if_it_can_help(armed, raider_at, follows):
    staff = JEEP if armed else replace(JEEP, weapons=())
    troops = {"A": (JEEP, (raider_at, 24)), "Z": (RIFLES, (30, 24)), "Staff!": (staff, (4, 24))}
    raid = raid_with(troops, piece("wreckage", 56, 38, 62, 44), side="defender")
    raid.play_turn()
    assert (raid.state.stand("Staff!").at[0] > 4) == follows


def test_a_pinned_platoon_asks_for_no_move_towards_an_enemy_that_it_sees():
    raid = raid_with({"A": (JEEP, (30, 24), (30, 27)), "Z": (RIFLES, (50, 25))}, piece("wreckage", 56, 20, 62, 28))
    raid = chart.Raid.from_record(replace(raid.record(), state=raid.state.pinning("A")))
    moves = [each for each in islice(raid.orders(), 50) if isinstance(each, chart.Move)]
    assert "Pinned down" in causes(raid, chart.Move("A", (38, 25)))
    assert not any("Pinned down" in causes(raid, each) for each in moves)


def test_an_independent_team_tries_a_marker_beside_the_one_that_its_platoon_is_at():
    game = battle(markers=[DUMP | {"at": [[20, 20], [20, 25]]}], results=[RESULTS[0] | {"at_least": 2}, RESULTS[1]])
    ours, theirs = game.state.forces
    game = game.afresh(forces=(fow.Force("Us", [*ours.platoons, fow.Platoon("HQ", [JEEP], independent=True)]), theirs))
    while not game.state.at("deployment"):
        game.do(game.suggestion())
    play(game, chart.Deploy("A", (12, 20)), chart.Deploy("HQ", (10, 22)), chart.EndStep()).play_turn()
    state = game.state
    nearest = {
        min(state.targets, key=lambda marker: dist(state.table[marker.name].centre, state.stand(who).at))
        for who in ("A", "HQ")
    }
    assert len(nearest) == 2
    assert state.stand("HQ").at[0] > 16


def deployed(seed, **terms):
    """The example raid as its automatic set-up left it."""
    return next(state for state in chart.autoplay(seed, turn_cap=1, **terms).history().values() if state.turn)


def hazards_reached(state):
    """Those that a raiding team could chart from where it stands."""
    bases = [state.base(each) for each in state.on_table()]
    return {name for name in state.hazards if shapely.distance(state.table[name].shape, bases).min() < 0.5}


@pytest.mark.parametrize("seed", range(1, 5))
def test_clever_raiders_deploy_at_hazards_and_naive_ones_as_they_were_drawn_up(seed):
    clever, naive, by_lot = deployed(seed), deployed(seed, raider="naive"), chart.example(seed=seed)
    by_lot.set_up()
    assert naive.stands == by_lot.state.stands
    assert len(hazards_reached(clever)) >= 2 > len(hazards_reached(naive))
    assert (clever.escape_edge, clever.time_of_day) == (naive.escape_edge, naive.time_of_day)


def test_the_automatic_players_leave_a_deployment_alone_once_it_has_been_rolled():
    raid = chart.example()
    while not isinstance(raid.do(raid.suggestion()).action, chart.RandomDeployment):
        pass
    assert deployed(1, raid=raid).stands == raid.state.stands


@pytest.mark.parametrize("given", [{"places": [((5, 20), 0)] * 2}, {"to": (5, 20), "places": [((5, 20), 0)]}])
def test_places_are_given_alone_and_for_every_team(given):
    assert "one for each team" in causes(battle(), chart.Deploy("A", **given))


def test_a_pinned_platoon_does_not_sidestep():
    raid = raid_with({"A": (JEEP, (30, 24), (30, 27)), "Z": (RIFLES, (50, 25))}, piece("wreckage", 56, 20, 62, 28))
    raid = chart.Raid.from_record(replace(raid.record(), state=raid.state.pinning("A")))
    raid.play_turn()
    assert [each.at for each in raid.state.members("A")] == [(30, 24), (30, 27)]
