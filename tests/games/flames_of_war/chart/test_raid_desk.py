"""The raid's panels, worked from Python."""

import re

import pytest

from kit.games.flames_of_war import chart
from tests.games.flames_of_war.raids import JEEP, RIFLES, piece, raid_with
from tests.hands import enter, find, gesture, key_of, press, upload, words
from tests.outside import to_bytes

pytestmark = pytest.mark.xdist_group("simulator")


@pytest.fixture
def desk_for():
    desks = []
    yield lambda raid, make=chart.desk: desks.append(make(raid)) or desks[-1]
    for desk in desks:
        desk.close()


def legend(desk):
    return [role.name for role in desk.map.scene.legend]


def test_each_step_can_be_done_for_the_player(desk_for):
    desk = desk_for(chart.example())
    for number in range(1, 8):
        assert f"Set-up {number} of 7" in words(desk)
        press(desk, "Do this step for me")
    assert "Turn 1: Desert Patrol" in words(desk)


def test_a_force_is_edited_without_code(desk_for):
    desk = desk_for(chart.example())
    press(desk, "Decide who attacks", "Declare these points", "Add a platoon", "veteran")
    enter(desk, "Name", "Gunners")
    enter(desk, "Points", 50)
    press(desk, "teams")
    enter(desk, "Teams", 3)
    enter(desk, "Base", "large")
    press(desk, "weapons", "Take it off")
    enter(desk, "Add", "heavy mg")
    platoon = desk.game.state.forces[0].platoons[-1]
    assert (platoon.name, platoon.skill) == ("Gunners", "veteran")
    assert [(team.weapons[0].name, team.base) for team in platoon.teams] == [("heavy mg", "large")] * 3
    press(desk, "Both forces are ready")
    assert "50 too many" in words(desk)
    press(desk, "platoon", "Remove Gunners", "Both forces are ready")
    assert "hazards may go here" in legend(desk)


def test_terrain_is_added_defined_and_removed(desk_for):
    desk = desk_for(chart.example())
    press(desk, *["Do this step for me"] * 3, "Add more terrain with a click")
    enter(desk, "Kind", "oasis")
    gesture(desk, "click", at=[30, 44])
    enter(desk, "Result", "salt water")
    assert desk.game.state.finding("Oasis") == "salt water"
    gesture(desk, "delete", key=key_of(desk, "Oasis"))
    press(desk, "Take the hazards off")
    assert "The attacker places hazard 1 of 6" in words(desk)


def test_a_table_opens_as_a_new_raid(desk_for):
    desk = desk_for(chart.example())
    press(desk, "File")
    upload(desk, "Upload", "metric.json", to_bytes(chart.example(unit="cm").table))
    assert (desk.game.state.table.unit, len(desk.game.state.hazards)) == ("cm", 6)


def test_picking_up_a_platoon_shades_its_reach_or_its_sight(desk_for):
    desk = desk_for(
        raid_with({"A": (RIFLES, (10, 24)), "Z": (JEEP, (40, 24))}, piece("hill", 20, 20, 24, 28, name="Gara"))
    )
    gesture(desk, "pick", key="A")
    assert "in reach" in legend(desk)
    press(desk, "Show sight", "Dig in, 67%")
    assert "blocked by Gara" in [mark.label for mark in desk.map.scene.marks]


def test_fire_shows_its_odds_first_and_losses_can_be_entered(desk_for):
    desk = desk_for(raid_with({"A": (JEEP, (10, 24)), "Z": (JEEP, (20, 24), (20, 26))}, phase="shooting step"))
    gesture(desk, "click", key="A")
    assert "1.5 hits on average; 70% to destroy a team, 0% to pin" in words(desk)
    gesture(desk, "click", key="Z 2")
    press(desk, "Destroyed")
    gesture(desk, "click", key="A")
    press(desk, "Fire at Z")
    assert list(desk.game.log.action) == ["Casualty", "Shoot"]


def test_the_automatic_side_answers_but_lets_the_player_undo(desk_for):
    desk = desk_for(chart.example())
    press(desk, "Set up all for me")
    enter(desk, "Zerzura plays", "the attacker")
    assert desk.game.state.side == "defender"
    press(desk, "Undo")
    assert desk.game.state.side == "attacker"
    press(desk, "Auto game")
    assert desk.game.state.over
    assert "Luck" in words(desk)


def test_the_planner(desk_for):
    desk = desk_for(chart.example(), chart.planner)
    enter(desk, "Question", "Compare escape edge")
    enter(desk, "Games", 1)
    press(desk, "Play them")
    desk.trials.study.thread.join()
    enter(desk, "Games", 2)
    enter(desk, "Show", "east")
    assert "of 1 games" in words(desk)
    press(desk, "Open")
    assert re.search(r"Game 1: \w+ (victory|defeat)", words(desk))
    assert desk.game == chart.example()
    press(desk, "Back", "Take it over", "Redo")
    assert (desk.game.state.over, desk.game.state.escape_edge) == (True, "east")
    enter(desk, "Step", next(step for step, state in desk.game.history().items() if state.turn))
    press(desk, "Route")
    assert "100% for four or more" in words(desk)
    enter(desk, "Bring home", "6")
    assert "for six or more" in words(desk)
    press(desk, "Odds", "Light")
    assert "turn 3, defender 33%" in words(desk)


def test_the_player_picks_which_platoon_charts(desk_for):
    desk = desk_for(
        raid_with({"A": (JEEP, (19.3, 22)), "B": (JEEP, (19.3, 26))}, piece("oasis", 20, 20, 28, 28, name="Bir"))
    )
    press(desk, "Chart Bir with B, 67%")
    assert desk.game.steps[0].throws[0].actor == "B"


def test_at_the_double_is_for_one_move(desk_for):
    desk = desk_for(raid_with({"A": (JEEP, (10, 10)), "B": (JEEP, (10, 30))}))
    gesture(desk, "pick", key="A")
    press(desk, "At the Double", "Run east")
    gesture(desk, "drop", key="B", by=[2, 0])
    assert [stand.progress.doubled for stand in desk.game.state.stands] == [True, False]


def test_opening_a_save_against_the_automatic_side_plays_nothing(desk_for):
    saved, desk = chart.autoplay(turn_cap=1), desk_for(chart.example())
    saved.undo()
    press(desk, "Set up all for me")
    enter(desk, "Zerzura plays", "the defender")
    press(desk, "File")
    upload(desk, "Upload", "game.json", to_bytes(saved))
    assert desk.game == saved


def test_the_automatic_side_is_still_playing_on_a_desk_that_carries_on(desk_for):
    desk = desk_for(chart.example())
    press(desk, "Set up all for me")
    enter(desk, "Zerzura plays", "the defender")
    desk.close()
    desk = desk_for(chart.example())
    press(desk, "End turn")
    assert "Turn 2: Desert Patrol" in words(desk)


def test_an_automatic_turn_is_told_a_line_at_a_time_with_plain_moves_in_one(desk_for):
    desk = desk_for(raid_with({"A": (JEEP, (10, 10)), "B": (JEEP, (10, 30))}))
    press(desk, "Auto turn")
    moves, end = desk.tray.notice.splitlines()
    assert (moves, end) == ("Moved: A and B.", "The attacker ends turn 1.")


def test_an_automatic_turn_is_told_with_the_reply_to_it(desk_for):
    desk = desk_for(raid_with({"A": (JEEP, (10, 10)), "Z": (JEEP, (70, 46))}))
    enter(desk, "Zerzura plays", "the defender")
    press(desk, "Auto turn")
    assert {"The attacker ends turn 1.", "The defender ends turn 1."} <= set(desk.tray.notice.splitlines())


def test_the_planner_never_passes_off_one_raids_results_as_anothers(desk_for):
    desk = desk_for(chart.example(), chart.planner)
    enter(desk, "At most", 1)
    press(desk, "Play them")
    desk.trials.study.thread.join()
    desk.attempt(bool)  # as a kernel would, on hearing of progress
    assert "more games to settle. With expert players: the raider wins" in words(desk)
    assert "has changed since" not in words(desk)
    press(desk, "Play", "Decide who attacks", "Trials")
    assert "has changed since" in words(desk)
    press(desk, "File")
    enter(desk, "Table", "Bare, 180 × 120 cm")
    press(desk, "New game")
    assert "the raider wins" not in words(desk)
    assert desk.map.scene.width == 180


def test_a_sheets_own_words_for_terrain_are_guessed_or_asked(desk_for):
    desk = desk_for(chart.example())
    rows = "A,Palms,9,9,4,4", "B,Wrecks,20,20,6,4", "C,Dunes,30,9,4,4", "D,Palm_Grove,40,9,4,4"
    press(desk, "File")
    upload(desk, "Upload", "t.csv", "\n".join(["name,kind,x,y,width,depth", *rows]).encode())
    press(desk, "Take these guesses", "Open this table")
    assert re.findall(r"row \d", words(desk)) == ["row 4"]
    enter(desk, "“dunes”", "soft sand")
    press(desk, "Open this table")
    assert [each.kind for each in desk.game.state.table] == ["palm grove", "wreckage", "soft sand", "palm grove"]


def test_games_that_were_replaced_are_listed_by_time_and_each_once(desk_for):
    desk = desk_for(chart.example())
    press(desk, *["Decide who attacks", "File", "New game"] * 2, "File")
    kept = [name for name in find(desk, "Saves").options if name.startswith("autosave")]
    assert [bool(re.fullmatch(r"autosave: \d\d \w+ \d\d:\d\d, notebook( 2)?", name)) for name in kept] == [True, True]


def test_the_planner_judges_a_finished_raid_from_its_set_up(desk_for):
    desk = desk_for(chart.autoplay(3), chart.planner)
    enter(desk, "At most", 3)
    press(desk, "Play them")
    desk.trials.study.thread.join()
    assert len({row.losses for row in desk.trials.study.rows["clever"]}) > 1


def test_the_hint_for_the_double_is_the_rule(desk_for):
    desk = desk_for(raid_with({"A": (JEEP, (10, 10))}, night=True))
    gesture(desk, "pick", key="A")
    press(desk, "At the Double")
    assert "Can't move At the Double at night" in words(desk)
    desk.attempt(lambda: desk.do(chart.AmendRules({"double_at_night": True, "double_in_rough": True})))
    assert 'May move 16" by road, 16" cross-country, 8" in rough going.' in words(desk)
