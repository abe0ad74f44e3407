"""Each part of a mission in play, and the automatic players on any mission."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import shapely

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart, fort
from kit.paper.papers import papers_of
from tests.games.flames_of_war.raids import JEEP, RIFLES
from tests.outside import from_bytes, to_bytes

EXAMPLES = sorted((Path(kit.__file__).parent.parent / "examples").glob("mission-*.toml"))
WEST, EAST = {"deploy": {"edge": "west", "depth": 30}}, {"deploy": {"edge": "east", "depth": 30}}
RESULTS = [{"name": "Won", "winner": "attacker", "at_least": 1}, {"name": "Lost", "winner": "defender"}]
DUMP = {"name": "Dump", "at": [[20, 20]], "action": "demolish", "by": "attacker"}
HILL = {"name": "Hill", "at": [[36, 20]]}


def battle(table=None, ours=("A",), theirs=("X",), **parts):
    """Platoons of one jeep against platoons of two rifle teams, at the deployment."""
    given = {"turn_limit": 5, "attacker": WEST, "defender": EAST, "markers": [DUMP], "results": RESULTS} | parts
    forces = (
        fow.Force("Us", [fow.Platoon(name, [JEEP], skill="veteran", motivation="reluctant") for name in ours]),
        fow.Force("Them", [fow.Platoon(name, [RIFLES] * 2) for name in theirs]),
    )
    game = fow.Battle(fow.Mission("Test", **given), table or kit.Table(72, 48), forces)
    while not game.state.at("deployment"):
        game.do(game.suggestion())
    return game


def play(game, *actions):
    for action in actions:
        game.do(*action) if isinstance(action, tuple) else game.do(action)
    return game


def pass_turns(game, count):
    for _ in range(count):
        play(game, *[chart.StartTurn()] * (game.state.phase == "starting step"), chart.EndTurn())


def at_the_dump(**marker):
    return play(battle(markers=[DUMP | marker]), chart.Deploy("A", (18.5, 20)), chart.EndStep())


@pytest.mark.parametrize(("test", "chance"), [("skill", Fraction(2, 3)), ("motivation", Fraction(1, 3)), ("none", 1)])
def test_a_marker_is_demolished_on_its_own_test(test, chance):
    game = at_the_dump(test=test)
    assert game.odds(fow.Attempt("dump"), lambda after: after.targets[0].platoon)["A"] == chance


def test_a_demolition_wins_at_the_turn_limit_and_is_done_once():
    game = play(at_the_dump(), (fow.Attempt("Dump"), [3]))
    assert "already demolished" in game.objections(fow.Attempt("Dump"))[0].message
    pass_turns(game, 9)
    assert (game.turn, game.over, game.winner) == (5, False, None)
    pass_turns(game, 1)
    assert (game.turn, game.winner, game.log.what.iloc[-1]) == (
        5,
        "attacker",
        "The defender ends turn 5. The battle is over: Won.",
    )


def test_a_marker_has_its_own_table_and_may_have_to_be_brought_home():
    finds = [{"name": "Scrap", "on": [1, 2, 3, 4], "worth": 0}, {"name": "Maps", "on": [5, 6], "worth": 2}]
    marker = DUMP | {"action": "chart", "finds": finds, "must_escape": True, "at": [[8, 20]]}
    game = play(
        battle(markers=[marker], attacker=WEST | {"exit": "west"}), chart.Deploy("A", (6.5, 20)), chart.EndStep()
    )
    assert game.do(chart.Chart("Dump"), [3, 5]).entry.line == "A charts Dump: Maps, worth 2."
    assert (game.score().result, game.score(if_escaped=True).result) == ("Lost", "Won")
    pass_turns(game, 2)
    game.do(chart.Escape("A"))
    assert game.winner == "attacker"


@pytest.mark.parametrize(("rival", "winner"), [(60, "attacker"), (41.5, None)])
def test_an_objective_wins_as_a_side_starts_its_turn_unless_it_is_contested(rival, winner):
    results = [RESULTS[0] | {"at_once": True}, RESULTS[1]]
    game = battle(
        markers=[HILL], results=results, defender={"deploy": {"edge": "east", "depth": 32}}, points_by_losses=[[6, 1]]
    )
    play(
        game, chart.Deploy("A", (29, 20)), chart.Deploy("X 1", (rival, 20)), chart.EndStep(), chart.Move("A", (31, 20))
    )
    pass_turns(game, 1)
    assert not game.over
    pass_turns(game, 1)
    assert (game.winner, game.score()) == (winner, ("Won", 6, 1) if winner else ("Lost", 1, 6))


def test_the_attacker_plays_on_when_only_the_defender_is_gone():
    game = play(at_the_dump(), chart.Casualty("X 1"), chart.Casualty("X 2"))
    assert not game.over
    assert play(game, chart.Casualty("A")).winner == "defender"


def test_reserves_wait_for_their_turn_and_come_on_at_their_edge():
    game = battle(theirs="XYZ", defender=EAST | {"reserves": {"share": 0.5, "from_turn": 2, "edge": "north"}})
    assert {stand.platoon for stand in game.state.on_table("defender")} == {"X"}
    game.do(fow.Assign("Z", "on the table"))
    assert "must keep 2 platoons in reserve, and has 1" in game.objections(chart.EndStep())[0].message
    play(game, fow.Assign("X", "in reserve"), chart.EndStep(), chart.EndTurn())
    assert game.state.phase == "movement step"
    play(game, chart.EndTurn(), chart.EndTurn(), (chart.StartTurn(), [5]), chart.CallUp("Y"))
    assert game.teams.loc[["Y 1", "Y 2"], "y"].min() > 44


def test_a_side_starts_dug_in_and_springs_its_ambush_away_from_the_enemy():
    game = battle(theirs="XY", defender=EAST | {"dug_in": True, "ambush": 1})
    play(game, chart.Deploy("A", (29, 24)), chart.EndStep(), chart.EndTurn())
    assert [stand.dug_in for stand in game.state.on_table("defender")] == [True, True]
    game.do(fow.Ambush("Y"))
    assert min(game.state.gap(game.state.stand("A"), each) for each in game.state.members("Y")) > 16
    assert "outside the ground that is open" in game.objections(chart.Deploy("Y", (44, 24)))[0].message


def test_events_come_on_their_turns_and_the_defender_may_go_first():
    events = [
        {"turn": 1, "side": "defender", "effect": "pin"},
        {"turn": 2, "effect": "nightfall", "text": "The sun sets."},
        {"turn": 2, "until": 5, "side": "defender", "effect": "withdraw"},
    ]
    game = play(
        battle(theirs="XYZ", events=events, first_turn="defender"), chart.EndStep(), (chart.StartTurn(), [1, 1, 6])
    )
    assert [game.state.command(name).pinned for name in "XYZ"] == [True, True, False]
    pass_turns(game, 4)
    assert (game.turn, game.state.side, game.state.night, len(game.state.on_table("defender"))) == (
        3,
        "defender",
        True,
        4,
    )
    assert "The sun sets. Night falls." in list(game.log.what)
    pass_turns(game, 5)
    assert len(game.state.on_table("defender")) == 2


def test_drawn_areas_and_objectives_are_used_and_a_metric_table_scales_the_rest():
    drawn = [
        kit.Piece("Start line", "deployment area", shapely.box(0, 0, 30, 30), side="attacker"),
        kit.Piece("Well", "objective", shapely.box(88, 58, 92, 62)),
    ]
    game = battle(kit.Table(180, 120, "cm", drawn), attacker={}, markers=[{"name": "Post", "count": 2}, DUMP])
    assert list(game.markers.index) == ["Well", "Post 1", "Dump"]
    assert game.table["Dump"].centre == pytest.approx((50, 50))
    assert "outside the attacker's area" in game.objections(chart.Deploy("A", (40, 10)))[0].message
    assert game.objections(chart.Deploy("X", (103, 60)))
    assert not game.objections(chart.Deploy("X", (112, 60)))
    with pytest.raises(kit.Illegal, match="The attacker has nowhere to deploy"):
        battle(attacker={})


def test_the_last_steps_of_the_set_up_may_come_in_another_order():
    game = battle(set_up=["time of day", "deployment", "objectives"], time="chosen")
    assert game.mission.stages == ("forces", "time of day", "deployment", "objectives")
    play(game, chart.EndStep(), fort.PlaceObjective((25, 25), name="Dump"), chart.EndStep())
    assert game.turn == 1


def test_a_raid_may_have_eight_hazards_with_results_of_its_own_and_a_fort():
    finds = [{"name": "Quicksand", "on": [1, 2, 3, 4, 5, 6], "worth": 3, "ground": "salt marsh"}]
    changes = {"markers.Hazards.count": 8, "markers.Hazards.finds": finds, "fort": True, "table_size": [96, 72]}
    game = fow.autoplay(fow.mission("chart-the-unknown").amended(changes), 2, time_of_day="darkness")
    assert (len(game.markers), game.over, game.door is not None) == (8, True, True)
    assert set(game.markers.query("kind == 'uneven ground' and by != ''").found) == {"Quicksand"}


def test_a_python_author_adds_a_part_as_a_class():
    class Signal(fow.Task):
        word, does, done = "signal", "signals from", "signalled"

        def after(self, state, target, dice):
            return replace(state, night=True)

    game = play(at_the_dump(action="signal", test="none"), fow.Attempt("Dump"))
    assert (game.log.what.iloc[-1], game.state.night) == ("A signals from Dump.", True)
    del fow.Task.known["signal"]


def test_the_fort_has_a_relief_column_an_objective_and_a_winner():
    siege = fort.example()
    siege.set_up()
    assert set(siege.teams.query("fate == 'waiting'").platoon) == {"Relief Column"}
    assert siege.state.plan.holds(siege.table["Objective"].centre)
    assert fort.example_siege().winner == "attacker"


@pytest.mark.parametrize("mission", [*fow.missions(), *EXAMPLES], ids=lambda each: Path(each).stem)
def test_the_automatic_players_finish_any_mission_and_its_save_and_papers_are_whole(mission):
    game = fow.autoplay(mission, 3, defender="naive")
    assert game.winner in ("attacker", "defender", "draw")
    assert not any(step.overruled for step in game.steps)
    assert from_bytes(to_bytes(game)) == game
    papers = papers_of(game)
    assert game.score().result.lower() in papers.score()[0].paragraphs[0].lower()
    assert all("win" in " ".join(papers.briefing(side)[0].paragraphs) for side in papers.sides)


def test_the_automatic_players_climb_and_batter():
    done = {type(step.action) for seed in (1, 2) for step in fow.autoplay("desert-fort", seed).steps}
    assert {fort.ScaleWall, fort.Assault} <= done
    assert done & {fort.BreakDoor, fort.ShootDoor}


def test_a_number_or_a_sides_points_can_be_varied():
    rates = fow.compare("airfield-raid", "turn_limit", [3, 10], games=3)
    assert (rates.wins["3"], rates.wins["10"] > 0) == (0, True)
    assert list(fow.compare("encounter", "defender.points", [130], games=2).wins) == [1]
    games = fow.simulate("airfield-raid", games=2)
    assert list(games.winner) == [fow.autoplay("airfield-raid", seed).winner for seed in games.seed]
    assert "the attacker wins" in str(fow.fairness(games))


def test_the_briefing_says_where_a_marker_has_been_moved_to():
    game = fow.Battle(battle().mission, kit.Table(72, 48), battle().state.forces)
    play(game, chart.EndStep(), fort.PlaceObjective((25, 30), name="Dump"))
    said = " ".join(line for section in papers_of(game).briefing("attacker") for line in section.paragraphs)
    assert "Dump is at (25, 30). The attacker demolishes it with a team" in said
