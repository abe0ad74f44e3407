"""The sequence of play, orders, combat, recce, the air books and engineering."""

from fractions import Fraction

import pytest

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, clash, depot, ordered, piece, refusal, sp, stand, supply, told


def test_phases_with_nothing_to_do_pass_by_themselves():
    game = battle([stand("A", (5, 5))])
    game.do(mb.EndPhase())
    assert game.state.moment == "Turn 1, day 1, 08:00: 12 Place new orders"


@pytest.mark.parametrize(("season", "turns"), [("summer", 7), ("spring", 6), ("autumn", 6), ("winter", 5)])
def test_night_falls_after_the_seasons_daylight(season, turns):
    game = battle([depot("D", (5, 5))], [depot("E", (50, 5))], season=season)
    game.skip_to("resupply")
    assert game.state.moment == f"Turn {turns}, night 1: 8.3 Resupply"
    game.do(mb.EndPhase())
    assert game.state.moment == f"Turn {turns}, day 2, 06:00: 12 Place new orders"


@pytest.mark.parametrize(
    "action",
    [
        *(mb.Move("A", (6, 5)), mb.Intend("A", "stand"), mb.Fight("A", "Far"), mb.Recce("A", "Far")),
        *(mb.Resupply("A"), mb.Surrender("A"), mb.Recover("A", "A"), mb.ReplaceHQ("Ours"), mb.FinishWork("A")),
        *(mb.Fly("A", "air recce", (1, 1)), mb.Intercept("A", "Far"), mb.AirCombat("A"), mb.Land("A")),
        *(mb.Strike("A", "Far"), mb.CounterRecce("A", "Far"), mb.Disband("A"), mb.Deploy("A", (1, 1))),
    ],
)
def test_an_action_in_the_wrong_phase_names_its_rule(action):
    why = refusal(battle([stand("A", (5, 5))]), action)
    assert why.startswith("Sequence of play")
    assert "this is 12 Place new orders" in why


def test_an_order_follows_the_last_and_stands_until_changed():
    game = clash()
    game.skip_to("place new orders")
    assert refusal(game, mb.PlaceOrder("A", "static")).startswith("Next orders: A may not take Static")
    assert refusal(game, mb.PlaceOrder("D", "attack")).startswith("Available orders")
    game.do(mb.EndPhase())
    assert game.state.stand("A").order == "attack"


def test_a_lost_hq_freezes_its_formation_until_it_is_replaced():
    game = clash([stand("HQ", (6, 6), "hq", 2)])
    game.skip_to("combat")
    game.do(mb.Correct("HQ", sp=0))
    game.skip_to("replace lost hq")
    game.do(mb.EndPhase())
    assert refusal(game, mb.PlaceOrder("A", "retreat")).startswith("Lost HQ")
    game.undo()
    game.do(mb.ReplaceHQ("Ours", (4, 4)))
    game.do(mb.EndPhase())
    assert (game.state.stand("HQ").at, game.state.stand("HQ").sp) == ((4, 4), 2)
    assert game.objections(mb.PlaceOrder("A", "retreat")) == []


def test_a_stand_with_no_legal_order_stands_still():
    game = clash([stand("HQ", (6, 6), "hq")], a="mobile")
    game.do(mb.Deploy("A", (30, 30)), override=True)
    game.skip_to("place new orders")
    game.do(mb.Correct("HQ", sp=0))
    game.do(mb.EndPhase())
    assert "no legal order" in refusal(game, mb.Move("A", (31, 30)))


def test_combat_is_simultaneous_and_losses_are_told_only_to_their_owner():
    game = clash()
    game.do(mb.EndPhase())
    fight = mb.Fight("A", "B")
    assert game.view("umpire").combats == [fight]
    game.do(fight, dice=[5, 6, 4, 1, 5, 4, 4])
    assert sp(game, "A", "B") == [3, 1]
    assert "A loses 1 SP, leaving 3" in told(game, "blue")
    assert "loses 2" not in told(game, "blue")
    assert "B loses 2 SP, leaving 1" in told(game, "red")
    assert "already fought" in refusal(game, fight)
    game.undo()
    game.do(fight, dice=[6] * 7)
    assert sp(game, "A", "B") == [1, 0]
    assert "Red 1 is destroyed" in told(game, "blue")


def test_the_odds_beforehand_are_those_of_the_fight():
    game = clash(b="mobile")
    game.do(mb.EndPhase())
    played = game.odds(mb.Fight("A", "B"), lambda state: state.stand("A").lost)
    assert played == game.view("red").combat_odds(mb.Fight("Blue 2", "B")) == mb.combat_odds(3, "mobile", "attack")
    assert played[3] == Fraction(1, 216)
    with pytest.raises(kit.Illegal, match="hidden from this view"):
        game.view("red").combat_odds(mb.Fight("Blue 2", "B"), by="blue")


def test_isolated_attackers_are_totalled_then_halved():
    blue = [stand("A", (10, 5)), stand("C", (11, 6)), stand("F", (11, 4))]
    game = ordered(battle(blue, [stand("B", (11, 5))]), Ours="attack")
    game.do(mb.EndPhase())
    step = game.do(game.view("umpire").combats[0])
    assert [len(throw.faces) for throw in step.throws] == [5, 3]


def test_the_starved_start_no_combat_and_the_spent_defend_at_half():
    game = battle([stand("A", (10, 5), nights=1)], [stand("B", (11, 5), sp=5, nights=2)])
    ordered(game, A="attack").do(mb.EndPhase())
    assert game.view("umpire").combats == []
    assert "A is Cut Off, so it can't start a combat" in refusal(game, mb.Fight("A", "B"))
    assert [len(throw.faces) for throw in game.do(mb.Fight("A", "B"), override=True).throws] == [3, 3]


def test_a_spent_defender_is_halved_whatever_its_order():
    game = battle([stand("A", (10, 5)), depot("D", (5, 5))], [stand("B", (11, 5), sp=5, nights=2)])
    view = ordered(game, A="attack", B="attack").view("umpire")
    assert max(view.combat_odds(mb.Fight("A", "B"), by="red")) == 3


def test_combat_needs_range_and_two_sides():
    game = clash()
    game.do(mb.EndPhase())
    assert "E is 6 km from A; the limit is 1.5 km (assumed)" in refusal(game, mb.Fight("A", ["B", "E"]))
    assert "of one side" in refusal(game, mb.Fight("A", "D"))


@pytest.mark.parametrize(
    ("town", "order", "logs"), [(True, "static", [8, 9]), (True, "mobile", [8, 8]), (False, "mobile", [9, 9])]
)
def test_street_fighting_under_m_or_a_uses_log(town, order, logs):
    game = clash(pieces=[piece("built-up area", 10.5, 4, 12, 6)] * town, b=order)
    game.do(mb.EndPhase())
    game.do(mb.Fight("A", "B"))
    assert [game.state.stand(name).log for name in "DE"] == logs


def scouting(**rules):
    ours, theirs = [stand("S", (9, 6), "recce")], [stand("C", (11, 7), "recce", heavy=True)]
    game = clash(ours, theirs, a="static", **rules)
    assert game.state.phase == "announce recce"
    return game


@pytest.mark.parametrize(
    ("level", "dice", "report", "left"),
    [
        (0, [2], None, 3),
        (0, [3], "combat (foot)", 3),
        (0, [5, 1], "combat (foot), 2 SP ±1, next order Static", 3),
        (0, [6, 6], "B of Theirs, combat (foot), 4 SP ±1, next order Static", 3),
        (1, [6], "B of Theirs, combat (foot), 3 SP, next order Static", 3),
        (2, [6], "B of Theirs, combat (foot), 3 SP, next order Static", 2),
    ],
)
def test_what_a_recce_finds(level, dice, report, left):
    game = scouting()
    game.do(mb.Recce("S", "Red 1", aggressiveness=level))
    game.do(mb.EndPhase())
    game.do(mb.EndPhase(), dice=dice)
    if game.state.phase == "discovered orders":
        game.do(mb.EndPhase())
    assert game.view("blue").reports["report"].tolist() == ([report] if report else [])
    assert game.view("red").reports.empty
    assert sp(game, "S") == [left]


@pytest.mark.parametrize(
    ("rules", "dice", "left"), [({}, [3, 5], [2, 3]), ({"scout_pays_for_8": False}, [6, 1, 6, 1], [3, 2])]
)
def test_counter_recce_comes_off_the_score(rules, dice, left):
    game = scouting(**rules)
    for _ in range(len(dice) // 2):
        game.do(mb.Recce("S", "B", aggressiveness=3))
    game.do(mb.EndPhase())
    game.do(mb.CounterRecce("C", "S"))
    game.do(mb.EndPhase(), dice=dice)
    assert sp(game, "S", "C") == left


def test_repeated_attempts_add_up_until_a_turn_is_missed():
    game = scouting()

    def chance_of_exact_sp():
        return game.view("blue").recce_odds("S", "Red 1").loc[1, "exact SP"] * 6

    seen = [chance_of_exact_sp()]
    for _ in range(2):
        game.do(mb.Recce("S", "B", aggressiveness=0))
        seen.append(chance_of_exact_sp())
    assert "has made its 2 attempts" in refusal(game, mb.Recce("S", "B"))
    for _ in range(2):
        game.skip_to("announce recce")
        seen.append(chance_of_exact_sp())
    assert seen == [1, 2, 3, 3, 1]


def test_repeated_attempts_count_only_within_a_turn_by_house_rule():
    game = scouting(repeats_carry_over=False)
    game.do(mb.Recce("S", "B", aggressiveness=0))
    assert game.view("blue").recce_odds("S", "Red 1").loc[1, "exact SP"] == Fraction(2, 6)
    game.skip_to("announce recce")
    assert game.view("blue").recce_odds("S", "Red 1").loc[1, "exact SP"] == Fraction(1, 6)


@pytest.mark.parametrize(("bluff", "phase"), [(True, "announce recce"), (False, "place new orders")])
def test_recce_waits_for_stands_that_cannot_scout_only_as_a_bluff(bluff, phase):
    assert clash(a="static", recce_bluff=bluff).state.phase == phase


@pytest.mark.parametrize(("bluff", "role", "waits"), [(True, "hq", True), (False, "hq", False), (False, "recce", True)])
def test_counter_recce_waits_for_stands_that_cannot_counter_only_as_a_bluff(bluff, role, waits):
    game = clash([stand("S", (9, 6), "recce")], [stand("C", (11, 7), role)], a="static", recce_bluff=bluff)
    game.do(mb.Recce("S", "B"))
    game.do(mb.EndPhase())
    assert (game.state.phase == "counter-recce") == waits


def test_a_discovered_order_is_placed_shown_and_binding_and_its_report_goes_stale():
    game = scouting()
    game.do(mb.Recce("S", "B", aggressiveness=0))
    game.do(mb.EndPhase())
    game.do(mb.EndPhase(), dice=[4])
    assert "has not found out E" in refusal(game, mb.PlaceOrder("E", "mobile"))
    game.do(mb.PlaceOrder("B", "retreat"))
    assert game.view("blue").state.stand("Red 1").next_order is None
    game.do(mb.EndPhase())
    assert game.view("blue").state.stand("Red 1").next_order == "retreat"
    assert refusal(game, mb.PlaceOrder("B", "static")).startswith("Discovered orders")
    stale = []
    for _ in range(3):
        game.skip_to("place new orders")
        stale += game.view("blue").reports["stale"].tolist()
    assert stale == [False, False, True]


def test_house_rules_for_regular_and_cautious_recce():
    game = scouting(regular_recce=1, cautious_recce=False)
    assert "from +1 to +3" in refusal(game, mb.Recce("S", "B", aggressiveness=0))
    odds = game.view("blue").recce_odds("S", "Red 1")["exact SP"]
    assert odds.to_dict() == {1: Fraction(2, 6), 2: Fraction(3, 6), 3: Fraction(4, 6)}


def test_bombers_with_nothing_in_reach_hold_nothing_up():
    game = ordered(battle([stand("A", (5, 5)), stand("Bomber", role="level bomber")]))
    game.do(mb.Fly("Bomber", "level bombing", (30, 20)))
    game.do(mb.EndPhase())
    assert game.state.phase == "place new orders"


def test_only_recce_stands_in_range_may_try():
    game = scouting()
    assert "not a recce stand" in refusal(game, mb.Recce("A", "B"))
    assert "the limit is 3 km" in refusal(game, mb.Recce("S", "E"))


def air_war(role, *blue):
    game = clash([stand("Plane", role=role, sp=2), *blue], [stand("Hawk", role="fighter")])
    game.skip_to("air missions")
    return game


def test_close_support_joins_a_combat_once_its_counter_air_is_settled():
    game = air_war("ground attack")
    assert "flies only close support" in refusal(game, mb.Fly("Plane", "level bombing", (11, 5)))
    game.do(mb.Fly("Plane", "close support", (11, 5)))
    game.do(mb.EndPhase())
    game.do(mb.Intercept("Hawk", "Blue air 1"))
    game.do(mb.EndPhase())
    assert game.state.phase == "combat"
    assert refusal(game, mb.Fight("A", "B")).startswith("Counter air")
    game.do(mb.AirCombat("Hawk", target_losses=1))
    assert len(game.do(mb.Fight("A", "B")).throws[0].faces) == 4 + 1
    game.skip_to("place new orders")
    assert game.state.sorties == ()
    assert "Back at base: Plane and Red air 1." in told(game, "blue")


@pytest.mark.parametrize("driven_off", [False, True])
def test_bombers_strike_unless_they_are_driven_off(driven_off):
    game = air_war("level bomber")
    game.do(mb.Fly("Plane", "level bombing", (12, 5)))
    game.do(mb.EndPhase())
    game.do(mb.Intercept("Hawk", "Plane"))
    game.do(mb.EndPhase())
    assert "Enter the result for Hawk" in refusal(game, mb.EndPhase())
    game.do(mb.AirCombat("Hawk", fighter_losses=1, driven_off=driven_off))
    game.do(mb.EndPhase())
    if driven_off:
        assert "no bombing or interdiction" in refusal(game, mb.Strike("Plane", "B", losses=2))
    else:
        game.do(mb.Strike("Plane", "B", losses=2))
    assert sp(game, "Hawk", "B") == [2, 3 if driven_off else 1]


def test_landings_bring_troops_or_log():
    game = air_war("transport aircraft", stand("Paras"), stand("Freighter", role="transport aircraft"))
    game.do(mb.Fly("Plane", "transport", (20, 20), cargo="Paras"))
    game.do(mb.Fly("Freighter", "transport", (5, 6), cargo="D"))
    assert "Paras" not in repr(game.view("red").state)
    game.skip_to("air landings")
    game.do(mb.Land("Plane", at=(21, 20), losses=1))
    game.do(mb.Land("Freighter"))
    assert (sp(game, "Paras"), game.state.stand("D").log) == ([2], 10)
    assert game.view("red").contacts.loc["Blue 3", "where"] == "(21, 20)"


def test_troops_go_down_with_their_aircraft():
    game = air_war("transport aircraft", stand("Paras"))
    game.do(mb.Fly("Plane", "transport", (20, 20), cargo="Paras"))
    game.do(mb.EndPhase())
    game.do(mb.Intercept("Hawk", "Plane"))
    game.do(mb.EndPhase())
    game.do(mb.AirCombat("Hawk", target_losses=2))
    assert game.state.stand("Paras").fate == "destroyed"


def test_aircraft_recce_round_their_marker():
    game = air_war("recce aircraft")
    game.do(mb.Fly("Plane", "air recce", (17, 5)))
    game.skip_to("announce recce")
    game.do(mb.Recce("Plane", "E", aggressiveness=0))
    game.do(mb.EndPhase(), dice=[2])
    assert game.view("blue").reports["report"].tolist() == ["logistic (foot)"]


def test_engineers_bridge_a_river_and_blow_the_bridge():
    troops = [depot("D", (7, 5)), stand("Sappers", (9.5, 5), "engineer"), stand("A", (14, 5))]
    game = battle(troops, pieces=[piece("river", 10, 0, 11, 40)])
    assert "no bridge at" in refusal(game, mb.Task("Sappers", "blow a bridge", (10.5, 5)))
    assert "not an engineer" in refusal(game, mb.Task("A", "build a bridge", (10.5, 5)))
    for job, before, after in [("build a bridge", "isolated", "normal"), ("blow a bridge", "normal", "isolated")]:
        game.do(mb.Task("Sappers", job, (10.4, 5)))
        assert game.view("red").state.works == ()
        game.do(mb.EndPhase())
        assert (game.state.phase, supply(game, "A").supply) == ("engineering", before)
        game.do(mb.FinishWork("Sappers"))
        assert supply(game, "A").supply == after
        game.do(mb.EndPhase())
