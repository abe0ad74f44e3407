"""Who holds a marker, and what each sort of result counts."""

from dataclasses import replace

import pytest

from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart
from kit.paper.papers import papers_of
from tests.games.flames_of_war.missions.test_mission_play import (
    DUMP,
    EAST,
    HILL,
    RESULTS,
    WEST,
    battle,
    pass_turns,
    play,
)
from tests.outside import starting_at

WON, LOST = RESULTS
POST = HILL | {"name": "Post", "at": [[20, 20]]}


def at_the_post(**parts):
    return play(battle(**{"markers": [POST]} | parts), chart.Deploy("A", (18, 20)), chart.EndStep())


@pytest.mark.parametrize(
    ("change", "holder"),
    [
        ({}, "attacker"),
        ({"bailed_out": True}, None),
        ({"team": fow.Team("Lorry", "wheeled", carries=2)}, None),
        ({"team": fow.Team("Carrier", "wheeled", carries=2, weapon="MG")}, "attacker"),
    ],
)
def test_a_bailed_out_crew_or_an_unarmed_transport_holds_nothing(change, holder):
    state = at_the_post().state
    state = state.with_stands([replace(state.stand("A"), **change)])
    status = starting_at(fow.Battle, state).markers.status["Post"]
    assert status == (f"held by the {holder}" if holder else "not held")


def test_a_marker_scores_only_for_its_own_side_and_only_in_a_row_that_counts_its_sort():
    assert at_the_post().score().result == "Won"
    assert at_the_post(markers=[POST | {"by": "defender"}, HILL]).score().result == "Lost"
    for sort, result in ("Hill", "Lost"), ("Post", "Won"):
        assert at_the_post(markers=[POST, HILL], results=[WON | {"marker": sort}, LOST]).score().result == result


def test_a_result_counts_the_enemys_platoons_that_are_wholly_destroyed():
    game = play(battle(ours="AB", theirs="XY", results=[WON | {"count": "destroyed"}, LOST]), chart.EndStep())
    assert play(game, chart.Casualty("A"), chart.Casualty("X 1")).score().result == "Lost"
    assert play(game, chart.Casualty("X 2")).score().result == "Won"


def test_a_result_counts_the_platoons_that_have_escaped():
    game = battle(
        ours="ABC", attacker=WEST | {"exit": "west"}, results=[WON | {"count": "escaped", "at_least": 2}, LOST]
    )
    play(game, chart.Deploy("A", (4, 4)), chart.Deploy("B", (4, 44)), chart.EndStep())
    assert play(game, chart.Escape("A")).score().result == "Lost"
    assert play(game, chart.Escape("B")).score().result == "Won"


@pytest.mark.parametrize(("last", "result"), [(chart.Casualty("A"), "Routed"), (chart.Escape("A"), "A draw")])
def test_a_side_that_got_away_is_not_routed(last, result):
    results = [WON, {"name": "Routed", "winner": "defender", "count": "rout"}]
    game = battle(attacker=WEST | {"exit": "west"}, markers=[DUMP], results=results)
    assert play(game, chart.Deploy("A", (4, 4)), chart.EndStep(), last).score().result == result


def test_a_winners_points_fall_with_each_platoon_that_it_loses_down_to_the_last_row():
    game = at_the_post(ours="ABCD", points_by_losses=[[6, 1], [5, 2], [4, 3]])
    assert [play(game, chart.Casualty(name)).score()[1:] for name in "BCD"] == [(5, 2), (4, 3), (4, 3)]


def test_only_so_many_platoons_may_wait_in_ambush():
    game = play(battle(theirs="XYZ", defender=EAST | {"ambush": 1}), fow.Assign("Y", "in ambush"))
    assert "may have only 1 platoon in ambush" in game.objections(chart.EndStep())[0].message


def test_morning_breaks_on_its_turn():
    game = at_the_post(time="darkness", events=[{"turn": 2, "effect": "daybreak"}])
    pass_turns(game, 2)
    assert game.state.night
    assert not play(game, chart.StartTurn()).state.night


@pytest.mark.parametrize(
    ("markers", "least", "yours", "theirs"),
    [
        ([{}], 1, "hold Well", "holds Well"),
        ([{"count": 2}], 1, "hold one of the Well markers", "holds one of the Well markers"),
        ([{"count": 2}], 2, "hold both Well markers", "holds both Well markers"),
        ([{"count": 3}], 2, "hold at least 2 Well markers", "holds at least 2 Well markers"),
        ([{"count": 3, "worth": 2}], 4, "hold Well markers worth at least 4", "holds Well markers worth at least 4"),
        ([{"action": "chart"}], 1, "have charted Well", "has charted Well"),
        ([{"count": 3, "action": "demolish"}], 3, "have demolished all 3 Well markers", "has demolished all 3 Well"),
        ([{}, {"name": "Dump", "action": "demolish"}], 1, "hold or have demolished one of", "holds or has demolished"),
    ],
)
def test_the_markers_that_win_are_said_as_a_player_would(markers, least, yours, theirs):
    won = {"name": "Won", "winner": "attacker", "at_least": least}
    parts = {"markers": [{"name": "Well"} | each for each in markers], "results": [won, LOST]}
    papers = papers_of(fow.example(fow.mission("free-for-all").amended(parts)))
    assert f"You win if you {yours}" in " ".join(papers.briefing("attacker")[0].paragraphs)
    assert f"You lose if the attacker {theirs}" in " ".join(papers.briefing("defender")[0].paragraphs)
