"""Writing a mission in the designer and playing it, by the desks' own controls."""

import pytest
import shapely

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart, design
from tests.hands import enter, find, gesture, press, upload, widgets, words
from tests.outside import from_bytes, to_bytes

pytestmark = pytest.mark.xdist_group("simulator")


def test_a_mission_is_written_on_the_form_and_the_map_and_then_played(tmp_path):
    desk = fow.designer(kit.Table(72, 48))
    press(desk, "Mission", "Start this mission")
    enter(desk, "Name", "<b>Wells</b>")
    press(desk, "sides", "defender", "Reserves", "Draw a box")
    gesture(desk, "sketch", points=[(50.1, 10), (60, 20), (80, 40.2)])
    press(desk, "markers", "Click to drop them")
    gesture(desk, "click", at=(30, 10))
    gesture(desk, "click", at=(30, 40))
    gesture(desk, "drop", key="\nspot 0 1", by=(5, 0))
    press(desk, "results")
    enter(desk, "At least", 3)
    assert "never applies: the attacker can have only 2" in words(desk)
    assert find(desk, "Play it").disabled
    press(desk, "Undo", "mission")
    name, content = find(desk, "Download it").give()
    (tmp_path / name).write_bytes(content)
    written = fow.read_mission(tmp_path / name)
    assert (written.defender.deploy.box, written.defender.reserves.share) == ((50, 10, 72, 40), 0.5)
    assert written.markers[0].at == ((30, 10), (35, 40))

    press(desk, "Is it fair?", "Stop")
    desk.playing.trials.study.thread.join()
    press(desk.playing, "Play", "Set up all for me", "Auto game", "Mission")
    assert (desk.playing.game.over, desk.playing.game.mission) == (True, written)
    assert "<b>Wells</b>" in words(desk)
    press(desk, "Back to the design")
    assert find(desk, "Is it fair?")
    desk.close()


def test_the_form_gives_victory_points_the_order_of_the_set_up_and_house_rules(tmp_path):
    desk = fow.designer(kit.Table(72, 48))
    scrub = {"name": "scrub", "going": "difficult"}
    desk.do(design.AmendRules({"adjacent": 0.5, "for_chart": False, "own_terrain": [scrub]}))
    press(desk, "Mission", "Start this mission", "results", "Gives victory points")
    enter(desk, "Attacker", 9)
    press(desk, "mission", "more", "Take the Rules tab's changes", "A winner's points fall with its losses")
    enter(desk, "Set-up", "deployment, objectives")
    enter(desk, "2 lost", 1)
    press(desk, "basics")
    (tmp_path / "mine.toml").write_bytes(find(desk, "Download it").give()[1])
    game = fow.example(tmp_path / "mine.toml")
    assert (game.mission.results[0].points, game.mission.points_by_losses[2]) == ((9, 3), (1, 3))
    assert game.mission.stages[-2:] == ("deployment", "objectives")
    assert (game.state.rules.adjacent, game.state.rules.own_terrain) == (0.5, desk.game.state.rules.own_terrain)


def test_a_share_of_reserves_takes_a_fraction_after_it_has_been_nothing():
    desk = fow.designer(kit.Table(72, 48))
    press(desk, "Mission", "Start this mission", "sides", "Reserves")
    enter(desk, "Share", 0)
    enter(desk, "Share", 0.25)
    assert desk.game.state.mission.attacker.reserves.share == 0.25


def test_an_upload_that_starts_from_a_file_is_refused_and_a_good_one_is_played():
    desk = fow.desk("no-retreat")
    press(desk, "File")
    upload(desk, "Upload a mission", "mine.toml", b'based_on = "../secret.toml"')
    assert "line 1: There is no mission of the kit's called" in words(desk)
    upload(desk, "Upload a mission", "mine.toml", b'based_on = "no-retreat"\nturn_limit = 4')
    press(desk, "Both forces are ready", "On to deployment")
    enter(desk, "Second Platoon", "in ambush")
    assert desk.game.state.command("Second Platoon").in_ambush
    press(desk, "Undo", "Begin the battle", "End turn", "Roll and start the turn")
    assert "Turn 1 of 4" in words(desk)


def test_a_drop_on_a_marker_pulls_up_at_it_and_offers_the_odds():
    changes = {"markers.Aircraft.area": {}, "markers.Aircraft.at": [[16, 24]], "time": "daylight"}
    game = fow.example(fow.mission("airfield-raid").amended(changes), table=kit.Table(72, 48))
    for action in chart.EndStep(), chart.EndStep(), chart.Deploy("Navigator", (10, 44)), chart.EndStep():
        game.do(action)
    desk = fow.desk(game)
    gesture(desk, "drop", key="Green Patrol", by=(1, 0), at=(16, 24))
    press(desk, "End turn", "End turn")
    able = sum(game.state.base(each).distance(game.table["Aircraft 1"].shape) <= 0.1 for each in game.state.on_table())
    assert able
    press(desk, f"Demolish Aircraft 1, {1 - (1 / 3) ** able:.0%}")
    assert "Aircraft 1" in game.log.what.iloc[-1]


def test_a_raid_says_that_it_does_not_use_the_areas_that_are_drawn():
    table = chart.example().table.with_piece(kit.Piece("Start line", "deployment area", shapely.box(0, 0, 8, 48)))
    assert "doesn't use Start line" in words(chart.desk(chart.example().afresh(table=table)))


def test_the_players_forces_and_battle_outlast_a_visit_to_the_design():
    desk = fow.designer(kit.Table(72, 48))
    press(desk, "Mission", "Start this mission", "Play it")
    assert not desk._dom_classes  # the designer's would hide Real dice
    upload(desk, "Upload a force", "ours.csv", b"platoon,mobility\nSappers,infantry")
    press(desk, "Set up all for me", "Back to the design")
    assert {"zz-desk", "zz-designer"} <= set(desk._dom_classes)
    press(desk, "Back to the game, in turn 1")
    assert "Turn 1 of 8" in words(desk)
    press(desk, "Back to the design")
    enter(desk, "Turns", 5)
    press(desk, "Play it")
    game = desk.playing.game
    assert (game.turn, game.mission.turn_limit, game.state.forces[0].platoons[0].name) == (0, 5, "Sappers")
    desk.close()
    another_day = fow.designer(from_bytes(to_bytes(desk.game)))
    press(another_day, "Mission", "Play it")
    assert another_day.playing.game.state.forces == game.state.forces
    another_day.close()


def test_example_forces_still_follow_the_mission():
    desk = fow.designer(kit.Table(72, 48))
    press(desk, "Mission", "Start this mission", "Play it", "Back to the design")
    enter(desk, "Start from", "Raid on the airfield")
    press(desk, "Start this mission", "Play it")
    assert desk.playing.game.state.forces == fow.example("airfield-raid").state.forces
    desk.close()


def test_the_scorekeeper_names_the_platoons_that_are_still_in_reserve():
    game = fow.example("encounter")
    game.set_up()
    keeper = chart.desk(fow.scorekeeper(game))
    while calls := [each for each in widgets(keeper) if getattr(each, "description", "").startswith("Call up")]:
        calls[0].click()
    assert "Still in reserve: " in words(keeper)
