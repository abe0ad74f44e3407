"""Each rule on both sides of its limit."""

from pathlib import Path

import pytest
import shapely

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, clash, depot, nightfall, ordered, piece, refusal, sp, stand, told
from tests.hands import enter, gesture, press, upload, words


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


def two_combats(**rules):
    """A against B, and C against F two km to the north, where the aircraft go."""
    blue = [stand("C", (10, 7), sp=4), stand("Plane", role="ground attack", sp=2)]
    game = battle(
        [stand("A", (10, 5), sp=4), depot("D", (5, 5)), *blue], [stand("B", (11, 5)), stand("F", (11, 7))], **rules
    )
    at_phase(ordered(game, A="attack", C="attack"), "air missions").do(mb.Fly("Plane", "close support", (11, 6.5)))
    return at_phase(game, "combat")


@pytest.mark.parametrize("order", [["AB", "CF"], ["CF", "AB"]])
def test_close_support_joins_the_combat_that_it_was_sent_to_whichever_is_fought_first(order):
    game = two_combats()
    assert [max(game.view("blue").combat_odds(fight)) for fight in game.view("blue").combats] == [4, 4 + 2]
    steps = {pair: game.do(mb.Fight(*pair)) for pair in order}
    assert {pair: len(step.throws[0].faces) for pair, step in steps.items()} == {"AB": 4, "CF": 4 + 2}
    assert ["Close support: Plane." in steps[pair].entry.line for pair in ("AB", "CF")] == [False, True]
    assert "Close support: Blue air 1." in told(game, "red")


def test_a_house_rule_gives_close_support_to_the_first_combat_in_reach():
    assert len(two_combats(support_joins_nearest=False).do(mb.Fight("A", "B")).throws[0].faces) == 4 + 2


def test_the_combat_panel_names_the_close_support():
    desk = mb.desk(two_combats(), view="umpire")
    assert "Close support" not in words(desk)
    enter(desk, "Combat", "C against F")
    assert "Close support for Blue: Plane, adding 2 SP." in words(desk)
    desk.close()


def test_names_need_only_be_unique_within_a_side():
    sheet = "side,formation,stand,role,sp,x,y,depot\n" + "".join(
        f"{side},1st Corps,HQ,hq,1,{x},5,Dump\n,,Dump,logistic,1,{x},9,\n" for side, x in (("blue", 5), ("red", 50))
    )
    Path("both.csv").write_text(sheet)
    blue, red = mb.read_formations("both.csv")
    game = mb.Battle(kit.Table(60, 40, "cm"), [blue, red])
    assert game.view("red").supply.loc["HQ (Red)", ["formation", "logistic stand"]].tolist() == [
        "1st Corps (Red)",
        "Dump (Red)",
    ]
    game.do(mb.Muster(mb.Formation("1st Corps", "red", [stand("Guns", (50, 12))])))
    assert game.view("red").stands.formation.tolist() == ["1st Corps (Red)"] * 3
    assert "Two stands or formations are called 'HQ (Red)'" in refusal(game, mb.Muster(red))
    game = mb.Battle(kit.Table(60, 40, "cm"), [blue])
    game.do(mb.Enlist([red]))
    assert game.view("umpire").stands.index.tolist() == ["HQ", "Dump", "HQ (Red)", "Dump (Red)"]


@pytest.mark.parametrize("kind", ["crops", "deployment area", "objective", "wall", "soft sand", "scenery"])
def test_the_designer_keeps_the_kinds_that_have_no_effect(kind):
    table = kit.Table(60, 40, "cm", [kit.Piece("Attacker's", kind, shapely.box(5, 5, 15, 15))])
    desk = mb.designer(table)
    gesture(desk, "click", key=next(mark.key for mark in desk.map.scene.marks if mark.key), at=(9, 9))
    assert "A fault" not in words(desk)
    assert desk.game.table == table
    assert "hill" not in [role.name for role in desk.game.scene().legend]
    desk.close()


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


def test_reinforcements_may_not_take_a_name_that_their_own_side_has():
    desk = mb.desk(clash(), view="umpire")
    press(desk, "Edit", "Sheet")
    upload(desk, "Upload a sheet", "more.csv", b"side,formation,stand,role,sp\nblue,Ours,A,hq,1\nblue,Ours,B,hq,1")
    assert "row 2, column stand, 'A': That name is already in the battle" in words(desk)
    assert "row 3" not in words(desk)
    desk.close()
