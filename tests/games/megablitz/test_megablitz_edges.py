"""Each rule on both sides of its limit."""

import pytest

from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, clash, depot, nightfall, ordered, piece, refusal, sp, stand


def at_phase(game, phase):
    game.skip_to(phase)
    assert game.state.phase == phase
    return game


@pytest.mark.parametrize(("faces", "left"), [([3, 3], [2, 3]), ([4, 3], [3, 3])])
def test_a_score_of_0_costs_the_scout_whoever_pays_for_8(faces, left):
    game = clash([stand("S", (9, 6), "recce")], [stand("C", (11, 7), "recce")], a="static", scout_pays_for_8=False)
    game.do(mb.Recce("S", "B", aggressiveness=0))
    game.do(mb.EndPhase())
    game.do(mb.CounterRecce("C", "S"))
    game.do(mb.EndPhase(), dice=faces)
    assert sp(game, "S", "C") == left


@pytest.mark.parametrize(("x", "legal"), [(12, True), (12.01, False)])
def test_counter_recce_reaches_3_km(x, legal):
    game = clash([stand("S", (9, 7), "recce")], [stand("C", (x, 7), "recce")], a="static")
    game.do(mb.Recce("S", "B"))
    game.do(mb.EndPhase())
    assert (game.objections(mb.CounterRecce("C", "S")) == []) == legal


def test_a_report_of_1_sp_is_0_1_or_2_alike():
    game = clash([stand("S", (14, 6), "recce")], a="static")
    game.do(mb.Recce("S", "E", aggressiveness=0))
    game.do(mb.EndPhase())
    reported = []
    for face in range(1, 7):
        game.do(mb.EndPhase(), dice=[5, face])
        reported.append(game.state.reports[-1].sp)
        game.undo()
    assert reported == [0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(("x", "dice"), [(14, [4 + 2, 3]), (14.01, [4, 3])])
def test_close_support_reaches_3_km_and_helps_only_its_own_side(x, dice):
    game = at_phase(clash([stand("Plane", role="ground attack", sp=2)]), "air missions")
    game.do(mb.Fly("Plane", "close support", (x, 5)))
    step = at_phase(game, "combat").do(mb.Fight("A", "B"))
    assert [len(throw.faces) for throw in step.throws] == dice


def test_log_that_is_lost_in_a_landing_never_arrives():
    game = at_phase(clash([stand("Plane", role="transport aircraft")], airlift_log=3), "air missions")
    game.do(mb.Fly("Plane", "transport", (5, 5), cargo="D"))
    at_phase(game, "air landings").do(mb.Land("Plane", losses=2))
    assert game.state.stand("D").log == 9 + 3 - 2


def test_a_stand_that_retreats_through_a_town_uses_no_log():
    game = at_phase(clash(pieces=[piece("built-up area", 9, 4, 12, 6)], b="retreat"), "combat")
    game.do(mb.Fight("A", "B"))
    assert [game.state.stand(name).log for name in "DE"] == [8, 9]


@pytest.mark.parametrize(("x", "phase"), [(8.5, "engineering"), (8.49, "place new orders")])
def test_engineers_work_within_one_and_a_half_km(x, phase):
    game = battle([stand("Sappers", (x, 5), "engineer")])
    game.do(mb.Task("Sappers", "dig fieldworks", (10, 5)))
    assert ordered(game).state.phase == phase


@pytest.mark.parametrize(("width", "legal"), [(2, True), (2.01, False)])
def test_engineers_bridge_up_to_2_km(width, legal):
    game = battle([stand("Sappers", (9, 5), "engineer")], pieces=[piece("river", 10, 0, 10 + width, 40)])
    assert (game.objections(mb.Task("Sappers", "build a bridge", (10.4, 5))) == []) == legal


def test_an_isolated_stand_is_not_tended_and_none_is_tended_past_full_strength():
    hurt = [stand("Near", (6, 5), sp=2, lost=1), stand("Beyond", (20, 5), sp=1, lost=2)]
    troops = [depot("D", (5, 5)), stand("Medics", (5, 6), "medical"), *hurt]
    game = at_phase(nightfall(battle(troops, pieces=[piece("river", 10, 0, 11, 40)], recovery=2)), "medical recovery")
    assert "Beyond is Isolated" in refusal(game, mb.Recover("Medics", "Beyond"))
    game.do(mb.EndPhase())
    assert sp(game, "Near", "Beyond") == [3, 1]


def test_a_rider_is_under_its_transports_order():
    game = battle([stand("A", (9, 5)), stand("Bus", (9, 6), "transport", 1, "wheels")])
    ordered(game, A="mobile", Bus="transit")
    assert "under its transport's order" in refusal(game, mb.Move("A", (15, 5), aboard="Bus"))
