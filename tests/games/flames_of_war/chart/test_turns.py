from fractions import Fraction

import pytest

import kit
from kit.games.flames_of_war import Force, Platoon, chart
from tests.games.flames_of_war.raids import CAR, JEEP, RIFLES, TANK, causes, piece, raid_with

WRECKS = piece("wreckage", 56, 20, 62, 28, name="Wrecks")
BESIDE, ALSO_BESIDE = (62.7, 22), (62.7, 26)


def next_turn(raid):
    raid.do(chart.EndTurn())
    raid.do(chart.EndTurn())


@pytest.mark.parametrize(
    ("charted", "row"),
    [
        (9, ("stunning victory", 6, 1)),
        (6, ("stunning victory", 6, 1)),
        (5, ("major victory", 5, 2)),
        (4, ("minor victory", 4, 3)),
        (3, ("minor defeat", 3, 4)),
        (2, ("major defeat", 2, 5)),
        (1, ("stunning defeat", 1, 6)),
        (0, ("stunning defeat", 1, 6)),
    ],
)
def test_the_victory_table(charted, row):
    score = chart.score(charted)
    assert (score.result, score.attacker, score.defender) == row


@pytest.mark.parametrize("bad", [-1, 2.5, "4", True, None])
@pytest.mark.parametrize("function", [chart.score, chart.light_changed])
def test_counts_are_whole_numbers(function, bad):
    with pytest.raises(kit.Illegal, match="whole number"):
        function(bad)


@pytest.mark.parametrize(("skill", "needed"), [("conscript", 5), ("trained", 4), ("veteran", 3)])
def test_charting_takes_a_skill_test_and_the_teams_turn(skill, needed):
    raid = raid_with({"A": (JEEP, BESIDE, ALSO_BESIDE)}, WRECKS, skill=skill)
    raid.do(chart.Chart("Wrecks", who="A 1"), [needed - 1])
    assert raid.state.uncharted == ["Wrecks"]
    assert "tried to chart" in causes(raid, chart.Chart("Wrecks", who="A 1")) + causes(
        raid, chart.Move("A 1", (66, 22))
    )
    raid.do(chart.Chart("Wrecks"), [needed, 6])
    assert raid.state.uncharted == []
    assert "already known" in causes(raid, chart.Chart("Wrecks"))


def test_teams_try_in_turn_and_those_not_needed_stay_free():
    raid = raid_with({"A": (JEEP, BESIDE, ALSO_BESIDE)}, WRECKS)
    assert raid.odds(chart.Chart("Wrecks"), lambda state: state.uncharted == [])[True] == Fraction(8, 9)
    raid.do(chart.Chart("Wrecks"), [3, 6])
    assert causes(raid, chart.Move("A 2", (65, 25))) == ""


def test_a_team_must_begin_its_move_adjacent():
    raid = raid_with({"A": (JEEP, (62.8, 24))}, WRECKS)
    assert 'within 0.1" (assumed)' in causes(raid, chart.Chart("Wrecks"))
    raid.do(chart.Move("A", "wrecks"))
    assert "has moved this turn" in causes(raid, chart.Chart("Wrecks"))
    next_turn(raid)
    assert causes(raid, chart.Chart("Wrecks")) == ""


def test_an_independent_team_charts_for_the_platoon_that_it_is_with():
    far = raid_with({"A": (JEEP, (10, 10)), "B!": (JEEP, BESIDE)}, WRECKS)
    assert "none is in command distance" in causes(far, chart.Chart("Wrecks"))
    near = raid_with({"A": (JEEP, (66, 22)), "B!": (JEEP, BESIDE)}, WRECKS)
    near.do(chart.Chart("Wrecks"), [6, 6])
    assert near.hazards.loc["Wrecks", "charted_by"] == "A"


@pytest.mark.parametrize(("escapes", "count"), [("A", 1), ("B", 0)])
def test_only_a_platoon_that_escapes_scores(escapes, count):
    raid = raid_with({"A": (JEEP, BESIDE), "B": (JEEP, (66, 10))}, WRECKS)
    raid.do(chart.Chart("Wrecks"), [6, 6])
    assert (raid.charted(), raid.charted(if_escaped=True)) == (0, 1)
    next_turn(raid)
    raid.do(chart.Escape(escapes))
    assert not raid.state.over
    raid.do(chart.Casualty("B" if escapes == "A" else "A"))
    assert (raid.state.over, raid.charted(), raid.charted(if_escaped=True)) == (True, count, count)
    assert "End of the battle" in causes(raid, chart.EndTurn())


def test_one_escaped_team_scores_all_its_platoons_surveys():
    raid = raid_with({"A": (JEEP, BESIDE, (66, 22))}, WRECKS)
    raid.do(chart.Chart("Wrecks"), [6, 6])
    raid.do(chart.Escape("A 2"))
    assert raid.charted() == 1


def test_a_platoon_cant_send_a_team_home_first_and_chart_afterwards():
    raid = raid_with({"A": (JEEP, BESIDE, (66, 22))}, WRECKS)
    raid.do(chart.Escape("A 2"))
    assert "must chart before it leaves" in causes(raid, chart.Chart("Wrecks"))


@pytest.mark.parametrize("in_turn", [True, False])
def test_a_house_rule_has_every_team_at_a_hazard_lose_its_turn(in_turn):
    raid = raid_with({"A": (JEEP, BESIDE, ALSO_BESIDE)}, WRECKS, rules={"chart_in_turn": in_turn})
    raid.do(chart.Chart("Wrecks"), [3, 6])
    assert ("tried to chart" in causes(raid, chart.Move("A 2", (64, 26)))) != in_turn


@pytest.mark.parametrize("allowed", [True, False])
def test_a_house_rule_lets_a_bogged_vehicle_chart(allowed):
    raid = raid_with({"A": (JEEP, BESIDE)}, WRECKS, rules={"chart_when_bogged": allowed})
    raid.do(chart.Casualty("A", "bogged down"))
    assert ("is bogged down" in causes(raid, chart.Chart("Wrecks"))) != allowed


def test_one_team_doubling_keeps_its_whole_platoon_from_escaping():
    double, escape = chart.Move("A 1", (68, 10), double=True), chart.Escape("A 2")
    for first, second in ((double, escape), (escape, double)):
        raid = raid_with({"A": (JEEP, (66, 10), (66, 13))})
        raid.do(first)
        assert "A can't escape in a turn" in causes(raid, second)


def test_escape_takes_a_normal_move_off_the_chosen_edge():
    raid = raid_with({"A": (JEEP, (59.9, 10)), "B": (JEEP, (65, 20))})
    assert '0.1" too far' in causes(raid, chart.Escape("A"))
    raid.do(chart.Move("B", (67, 20), double=True))
    assert "can't escape in a turn" in causes(raid, chart.Move("B", (75, 20)))
    next_turn(raid)
    raid.do(chart.Move("B", (90, 22)))
    assert raid.state.stand("B").fate == "escaped"


def test_dawn_and_dusk_have_exact_odds():
    assert [chart.light_changed(rolls) for rolls in range(5)] == [
        1 - Fraction(2, 3) ** dice for dice in (0, 1, 3, 6, 10)
    ]


@pytest.mark.parametrize("time", ["dawn", "dusk"])
def test_the_light_is_rolled_for_from_the_defenders_third_turn(time):
    dark = time == "dawn"
    raid = raid_with({"A": (JEEP, (10, 10))}, time_of_day=time, night=dark)
    for _ in range(4):
        raid.do(chart.EndTurn())
    for side, turn, dice in [("defender", 3, [4]), ("attacker", 4, [4, 4]), ("defender", 4, [1, 5, 1])]:
        raid.do(chart.EndTurn())
        assert (raid.state.side, raid.state.turn, raid.state.night) == (side, turn, dark)
        raid.do(chart.StartTurn(), dice)
    raid.do(chart.EndTurn())
    assert (raid.state.night, raid.state.phase) == (not dark, "movement step")


def reserves_due(turn, **rules):
    troops = {"A": (JEEP, (36, 24)), "Tanks": (TANK, None), "Scout Cars": (CAR, None), "Rifles": (RIFLES, None, None)}
    facts = {"turn": turn, "side": "defender", "phase": "starting step"}
    return raid_with(troops | {"Major!": (JEEP, None)}, rules=rules, **facts)


@pytest.mark.parametrize(
    ("dice", "rules", "arrivals"),
    [([4], {}, 0), ([5, 6], {}, 2), ([6] * 5, {}, 3), ([1] * 3, {"sure_reserves": True}, 1)],
)
def test_reserves_roll_a_die_for_each_turn(dice, rules, arrivals):
    raid = reserves_due(len(dice), **rules)
    raid.do(chart.StartTurn(), dice)
    assert raid.state.arrivals == arrivals


def test_reserves_come_in_the_armour_order():
    raid = reserves_due(3)
    raid.do(chart.StartTurn(), [6, 6, 6])
    assert "call up Rifles" in causes(raid, chart.EndStep())
    assert "must wait for Rifles" in causes(raid, chart.CallUp("Scout Cars"))
    raid.do(chart.CallUp("Rifles", ["Major!"]))
    assert "must wait for Scout Cars" in causes(raid, chart.CallUp("Tanks"))
    assert raid.state.stand("Major!").on_table


@pytest.mark.parametrize(
    ("face", "box"),
    list(
        enumerate(
            [(0, 32, 16, 48), (56, 32, 72, 48), (56, 0, 72, 16), (0, 0, 16, 16), (0, 44, 72, 48), (0, 0, 72, 4)], 1
        )
    ),
)
def test_scattered_reserves(face, box):
    raid = reserves_due(1)
    raid.do(chart.StartTurn(), [5])
    raid.do(chart.CallUp("Rifles"), [face])
    assert all(piece("hill", *box).shape.covers(raid.state.base(stand)) for stand in raid.state.teams("Rifles"))
    assert "outside the" in causes(raid, chart.Deploy("Rifles", (30, 24)))
    raid.do(chart.EndStep())
    assert all(0 < stand.progress.distance < 4 for stand in raid.state.teams("Rifles"))


@pytest.mark.parametrize(("lost", "dice", "left"), [(2, [], 2), (3, [4], 1), (3, [3], 0)])
def test_platoon_morale_is_tested_below_half(lost, dice, left):
    raid = raid_with({"A": (JEEP, (5, 5)), "Z": (JEEP, *((x, 24) for x in (10, 13, 16, 19)))})
    for number in range(lost):
        raid.do(chart.Casualty(f"Z {number + 1}"))
    raid.do(chart.EndStep(), dice)
    raid.do(chart.EndStep(), dice=[])
    assert len(raid.state.members("Z")) == left


@pytest.mark.parametrize(("rating", "needed"), [("reluctant", "5+"), ("confident", "4+"), ("fearless", "3+")])
def test_the_motivation_table(rating, needed):
    assert chart.HouseRules().test("motivation_test", rating).legend == needed


@pytest.mark.parametrize(("face", "over"), [(4, False), (3, True)])
def test_the_raiders_test_company_morale_and_the_defenders_never_do(face, over):
    raid = raid_with({name: (JEEP, (10 + 3 * n, 24)) for n, name in enumerate("ABCXYZ")})
    for name in "ABXY":
        raid.do(chart.Casualty(name))
    next_turn(raid)
    raid.do(chart.StartTurn(), [face])
    assert (raid.state.over, raid.state.stand("C").fate) == (over, "scattered" if over else "on the table")


def test_the_best_motivated_platoon_takes_the_company_morale_check():
    ratings = dict(zip("ABCDE", ["fearless", "reluctant", "confident", "confident", "confident"], strict=True))
    raiders = Force("Us", [Platoon(name, [JEEP], motivation=rating) for name, rating in ratings.items()], "raiding")
    raid = chart.Raid(chart.example().state.table, (raiders, Force("Them")))
    raid.set_up()
    for name in "CDE":
        raid.do(chart.Casualty(name))
    next_turn(raid)
    assert raid.do(chart.StartTurn()).throws[0].needed == "3+"


def test_escaped_platoons_count_as_on_the_table_for_company_morale():
    raid = raid_with({name: (JEEP, (66, 10 + 3 * n)) for n, name in enumerate("ABCD")})
    for action in (chart.Casualty("A"), chart.Casualty("B"), chart.Escape("C")):
        raid.do(action)
    next_turn(raid)
    assert raid.state.phase == "movement step"


@pytest.mark.parametrize(("dice", "recovered"), [([4, 3, 4], True), ([3, 2, 3], False)])
def test_the_starting_step_rallies_frees_and_remounts(dice, recovered):
    raid = raid_with({"A": (TANK, (10, 10), (14, 10))})
    for action in (chart.Pin("A"), chart.Casualty("A 1", "bogged down"), chart.Casualty("A 2", "bailed out")):
        raid.do(action)
    next_turn(raid)
    raid.do(chart.StartTurn(), dice)
    state = raid.state
    assert [state.command("A").pinned, state.stand("A 1").bogged, state.stand("A 2").bailed_out] == [not recovered] * 3


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (chart.Move("Z", (20, 20)), "this is the attacker's turn"),
        (chart.StartTurn(), "happens in the starting step"),
        (chart.ChooseEdge("west"), "happens in the set-up"),
        (chart.Move("Alfa", (20, 20)), "Did you mean 'Alpha'"),
        (chart.Move, "no action of this game"),
    ],
)
def test_not_even_an_umpire_can_act_out_of_turn(action, cause):
    raid = raid_with({"Alpha": (JEEP, (10, 10)), "Z": (JEEP, (22, 20))})
    with pytest.raises(kit.Illegal, match=cause):
        raid.do(action, override=True)
    assert raid.position == 0


def test_the_log_says_what_an_umpire_overruled():
    raid = raid_with({"A": (JEEP, (10, 10))})
    raid.do(chart.Move("A", (30, 10)), override=True)
    assert raid.state.stand("A").at == (30, 10)
    assert '8" too far' in raid.log.loc[1, "overruled"]
