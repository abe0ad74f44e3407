from math import acos, pi, sqrt

import pytest

import kit
from kit.games import megablitz as mb
from tests.games.megablitz.field import battle, depot, nightfall, ordered, piece, refusal, stand, supply, told

LAKES = [piece("water", 10, 0, 12, 18.5), piece("water", 10, 21.5, 12, 40)]


def cordon(gap):
    """Two enemies across the only way between the lakes."""
    return [stand("B", (11, 20 - gap / 2)), stand("C", (11, 20 + gap / 2))]


@pytest.mark.parametrize(("mobility", "km"), [("wagons", 10), ("horse", 20), ("tracks", 30), ("wheels", 40)])
def test_normal_ends_at_two_turns_of_the_logistic_stand(mobility, km):
    game = battle([depot("D", (1, 5), mobility), stand("Near", (1 + km, 5)), stand("Beyond", (1.01 + km, 5))])
    assert (supply(game, "Near").supply, supply(game, "Beyond").supply) == ("normal", "low")


def test_a_road_stretches_supply():
    game = battle([depot("D", (1, 5), "wheels"), stand("A", (58, 5))], pieces=[piece("road", 0, 4.9, 60, 5.1)])
    assert (supply(game, "A").supply, supply(game, "A").turns) == ("normal", 57 / 30)


def test_the_route_bends_round_an_enemy():
    game = battle([depot("D", (5, 20)), stand("A", (11, 20))], [stand("B", (8, 20), "medical")])
    tangents_and_arc = 2 * sqrt(3**2 - 1) + (pi - 2 * acos(1 / 3))
    assert tangents_and_arc / 5 <= supply(game, "A").turns <= 1.02 * tangents_and_arc / 5


@pytest.mark.parametrize(("gap", "state"), [(2.15, "normal"), (1.98, "isolated")])
def test_the_route_threads_a_gap_only_if_it_is_wide_enough(gap, state):
    game = battle([depot("D", (7, 17)), stand("A", (14, 22))], cordon(gap), LAKES)
    assert supply(game, "A").supply == state


def test_a_stand_in_contact_still_traces_to_its_rear():
    game = battle([depot("D", (5, 20)), stand("A", (10, 20))], [stand("B", (11, 20))])
    assert supply(game, "A").supply == "normal"


def test_a_boat_is_supplied_from_the_bank():
    game = battle([depot("D", (5, 5)), stand("A", (11, 5), mobility="boat")], pieces=LAKES)
    assert (supply(game, "A").supply, supply(game, "A").km) == ("normal", 5)


def test_with_no_logistic_stand_a_formation_is_isolated_and_then_cut_off():
    game = battle([stand("A", (5, 5))])
    assert supply(game, "A").supply == "isolated"
    nightfall(game).do(mb.EndPhase())
    assert supply(game, "A").supply == "cut off"


def test_nights_pass_as_forecast_from_normal_to_spent_and_back():
    game = battle([depot("D", (5, 5), log=2, pol=0), stand("A", (6, 5))])
    assert game.view("blue").forecast.loc["Ours"].tolist() == [2, 0, 2, "LOG"]
    states = []
    for _ in range(5):
        nightfall(game).do(mb.EndPhase())
        states.append(supply(game, "A").supply)
    assert states == ["normal", "normal", "cut off", "spent", "spent"]
    nightfall(game).do(mb.Resupply("Ours", log=3))
    game.do(mb.EndPhase())
    assert (supply(game, "A").supply, game.state.stand("D").log) == ("normal", 2)


def test_want_of_pol_stops_only_the_motorised():
    game = battle([depot("D", (5, 5), log=5, pol=1), stand("A", (6, 5)), stand("T", (7, 5), mobility="tracks")])
    assert game.view("blue").forecast.loc["Ours"].tolist() == [5, 1, 1, "POL"]
    for _ in range(2):
        nightfall(game).do(mb.EndPhase())
    assert (supply(game, "A").supply, supply(game, "T").supply) == ("normal", "cut off")
    assert (game.state.stand("D").log, game.state.stand("D").pol) == (3, 0)


@pytest.mark.parametrize(("mobility", "state"), [("tracks", "cut off"), ("horse", "normal")])
def test_want_of_pol_stops_a_whole_motorised_formation_by_house_rule(mobility, state):
    troops = [depot("D", (5, 5), pol=0), stand("A", (6, 5)), stand("T", (7, 5), mobility=mobility)]
    game = nightfall(battle(troops, pol_stops_all=True))
    game.do(mb.EndPhase())
    assert supply(game, "A").supply == state


def test_formations_that_share_a_logistic_stand_drain_it_together():
    game = battle([depot("D", (5, 5), log=3)])
    game.do(mb.Muster(mb.Formation("Guests", "blue", [stand("G", (6, 5), depot="D")])))
    assert game.view("blue").forecast["nights"].to_dict() == {"Ours": 2, "Guests": 1}
    for _ in range(2):
        nightfall(game).do(mb.EndPhase())
    assert (supply(game, "D").supply, supply(game, "G").supply) == ("normal", "cut off")


def test_a_pocket_gets_no_resupply_and_may_surrender():
    pocket = [depot("D", (20, 20), log=0), stand("A", (22, 20))]
    game = nightfall(battle(pocket, [*cordon(1.9), depot("E", (8, 20))], LAKES))
    assert "no open route to the west edge" in refusal(game, mb.Resupply("D", log=1))
    game.do(mb.EndPhase())
    assert game.view("umpire").may_surrender == ["D", "A"]
    assert "neither Cut Off nor Spent" in refusal(game, mb.Surrender("Theirs"))
    game.do(mb.Surrender("Ours"))
    assert game.state.on_table("blue") == []
    assert "Surrendered: Blue 1 and Blue 2." in told(game, "red")


def test_an_empty_formation_with_an_open_rear_is_no_candidate():
    game = nightfall(battle([depot("D", (20, 20), log=0)], [depot("E", (50, 20))], LAKES))
    game.do(mb.EndPhase())
    assert (supply(game, "D").supply, game.view("umpire").may_surrender) == ("cut off", [])


def test_medics_mend_infantry_and_workshops_vehicles_but_never_past_full_strength():
    troops = [
        stand("Foot", (6, 5), mobility="wheels"),
        stand("Worse", (6, 6)),
        stand("Tanks", (7, 5), mobility="tracks"),
    ]
    game = battle([depot("D", (5, 5)), *troops, stand("Medics", (5, 6), "medical"), stand("Fitters", (5, 7), "repair")])
    for name, sp in [("Foot", 2), ("Worse", 1), ("Tanks", 2)]:
        game.do(mb.Correct(name, sp=sp))
    game.skip_to("medical recovery")
    assert "Medical stands recover infantry" in refusal(game, mb.Recover("Medics", "Tanks"))
    game.do(mb.Recover("Medics", "Foot"))
    assert "has done its work" in refusal(game, mb.Recover("Medics", "Worse"))
    game.skip_to("place new orders")
    assert [game.state.stand(each.name).sp for each in troops] == [3, 1, 3]
    nightfall(game).skip_to("place new orders")
    assert [game.state.stand(each.name).sp for each in troops] == [3, 2, 3]


@pytest.mark.parametrize(("needs_supply", "sp"), [(True, 2), (False, 3)])
def test_recovery_needs_supply_unless_a_house_rule_says_not(needs_supply, sp):
    troops = [stand("A", (6, 5), sp=2, lost=1), stand("Medics", (5, 6), "medical")]
    game = nightfall(battle(troops, recovery_needs_supply=needs_supply))
    game.skip_to("place new orders")
    assert game.state.stand("A").sp == sp


def test_orders_are_barred_by_supply_with_the_reason():
    game = battle([depot("D", (1, 5)), stand("A", (30, 5))])
    assert [order for order, why in game.view("blue").orders("A").items() if why] == ["mobile"]
    assert refusal(game, mb.PlaceOrder("A", "mobile")).startswith("Supply: A may not take Mobile. A stand that is Low")
    assert ordered(game, Ours="mobile").state.stand("D").order == "mobile"
    assert game.state.stand("A").order == "static"


def test_each_state_has_its_printed_colour_and_a_shape_of_its_own():
    troops = [
        stand("Low", (1, 30)),
        stand("Pink", (30, 20)),
        stand("Red", (2, 5), nights=1),
        stand("Yellow", (3, 5), nights=2),
    ]
    scene = battle([depot("D", (1, 5)), *troops], cordon(1.9), LAKES).view("blue").scene()
    badges = {
        mark.role.name[2:]: mark
        for mark in scene.marks
        if mark.role.name[2:] in ("low", "isolated", "cut off", "spent")
    }
    inks = {"low": "blue", "isolated": "pink", "cut off": "alert", "spent": "yellow"}
    assert {name: mark.role.fill for name, mark in badges.items()} == inks
    assert any(mark.tip.endswith("cut off: a night short of LOG or POL") for mark in scene.marks)
    assert len({len(mark.shape.exterior.coords) for mark in badges.values()}) == 4
    assert sum(mark.role.name == "supply route" and mark.shape.length > 0 for mark in scene.marks) == 3


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: stand("A", (1, 1), log=1), "no logistic stand"),
        (lambda: stand("A", (1, 1), sp=True), "should be a number"),
        (lambda: stand("A", (1, 1), "fighter"), "waits at a base"),
        (lambda: battle([stand("A", (1, 1), depot="Nobody")]), "no logistic stand of its side"),
        (lambda: battle([stand("Red 1", (1, 1))]), "how a stand is known to its enemy"),
        (lambda: battle([stand("A", (1, 1)), stand("a", (2, 2))]), "Duplicate name"),
        (lambda: battle([stand("A", (1, 1), sp=0)]), "at least 1 SP"),
        (lambda: battle([stand("A", (70, 1))]), "off the table"),
        (lambda: battle([stand("A", (11, 1))], pieces=LAKES), "can't stand at"),
        (lambda: battle([stand("A", (1, 1))], pieces=[piece("rivre", 3, 3, 4, 4)]), "Did you mean 'river'"),
    ],
)
def test_a_bad_order_of_battle_is_refused(make, why):
    with pytest.raises(kit.Illegal, match=why):
        make()
