from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import comb

import pytest

from kit.games.flames_of_war import Team, chart
from kit.games.flames_of_war.combat.assault import kill_odds
from tests.games.flames_of_war.raids import CAR, JEEP, RIFLES, TANK, causes, piece, raid_with

GUN = Team("Gun", "light gun")


def duel(shooter=JEEP, target=JEEP, gap=10, *pieces, **facts):
    return raid_with({"A": (shooter, (10, 24)), "Z": (target, (10 + gap, 24))}, *pieces, phase="shooting step", **facts)


def first_throw(raid):
    throw = raid.do(chart.Shoot("A", "Z")).throws[0]
    return len(throw.faces), throw.needed


@pytest.mark.parametrize(("skill", "needed"), [("conscript", "2+"), ("trained", "3+"), ("veteran", "4+")])
def test_the_targets_rating_sets_the_score(skill, needed):
    assert first_throw(duel(skill=skill)) == (3, needed)


@pytest.mark.parametrize(
    ("weapon", "reach", "dice"), [("rifle", 16, 1), ("rifle/MG", 16, 2), ("MG", 16, 3), ("heavy MG", 24, 6)]
)
def test_the_weapon_table(weapon, reach, dice):
    team, bases = Team("T", "jeep", weapon=weapon), 34 / 25.4
    assert first_throw(duel(team, JEEP, reach + bases)) == (dice, "4+" if reach == 16 else "5+")
    assert f'reaches {reach}"' in causes(duel(team, JEEP, reach + bases + 0.01), chart.Shoot("A", "Z"))


def test_concealment_adds_one_and_going_to_ground_another():
    wood = piece("wood", 18, 20, 24, 28)
    assert first_throw(duel(JEEP, JEEP, 10, wood, skill="trained")) == (3, "5+")
    raid = raid_with({"A": (JEEP, (19, 24)), "Z": (JEEP, (10, 24))}, wood, skill="trained")
    raid.do(chart.Move("A", (20, 24)), dice=[6])
    raid.do(chart.EndTurn())
    raid.do(chart.EndStep())
    assert raid.do(chart.Shoot("Z", "A")).throws[0].needed == "4+"
    assert "needs 7" in causes(duel(GUN, JEEP, 20, piece("wood", 28, 20, 34, 28)), chart.Shoot("A", "Z"))


def test_moving_slows_fire_and_doubling_draws_it():
    raid = raid_with(
        {"A": (Team("Gun truck", "jeep", weapon="gun"), (10, 24)), "B": (JEEP, (10, 28)), "Z": (JEEP, (24, 24))}
    )
    for action in (chart.Move("A", (11, 24)), chart.Move("B", (12, 28), double=True), chart.EndStep()):
        raid.do(action)
    assert "At the Double" in causes(raid, chart.Shoot("B", "Z"))
    assert len(raid.do(chart.Shoot("A", "Z"), dice=[1]).faces) == 1
    assert "has fired" in causes(raid, chart.Shoot("A", "Z"))
    raid.do(chart.EndTurn())
    raid.do(chart.EndStep())
    assert len(raid.do(chart.Shoot("Z", "B")).throws[0].faces) == 6


def test_a_hill_is_named_when_it_is_in_the_way():
    assert "for Gara is in the way" in causes(
        duel(JEEP, JEEP, 10, piece("hill", 13, 20, 16, 28, name="Gara")), chart.Shoot("A", "Z")
    )


@pytest.mark.parametrize(
    ("target", "dice", "fate", "bailed"),
    [
        (RIFLES, [3], "on the table", False),
        (RIFLES, [2], "destroyed", False),
        (JEEP, [5], "on the table", False),
        (GUN, [4], "destroyed", False),
        (TANK, [4], "on the table", False),
        (TANK, [3, 4], "on the table", True),
        (TANK, [3, 3], "on the table", False),
        (TANK, [2, 4], "destroyed", False),
        (TANK, [2, 3], "on the table", True),
    ],
)
def test_saves_against_a_gun_of_anti_tank_6_and_firepower_4(target, dice, fate, bailed):
    raid = duel(GUN, target)
    raid.do(chart.Shoot("A", "Z"), dice=[6, 1, *dice])
    assert (raid.state.stand("Z").fate, raid.state.stand("Z").bailed_out) == (fate, bailed)


@pytest.mark.parametrize(("gap", "bailed"), [(10, True), (20, False)])
def test_armour_is_one_better_at_long_range(gap, bailed):
    raid = duel(GUN, TANK, gap)
    raid.do(chart.Shoot("A", "Z"), dice=[6, 1, 3, *[4] * bailed])  # 3 + armour 3 only equals Anti-tank 6
    assert raid.state.stand("Z").bailed_out == bailed


@pytest.mark.parametrize(("slowly", "dice"), [(True, 1), (False, 3)])
def test_a_pinned_platoon_fires_as_if_it_had_moved(slowly, dice):
    raid = duel(rules={"pinned_fire_slowly": slowly})
    raid.do(chart.Pin("A"))
    assert first_throw(raid) == (dice, "4+")


def test_bulletproof_cover_needs_a_firepower_test_too():
    odds = chart.Shoot("A", "Z").odds(duel(RIFLES, RIFLES, 10, piece("building", 18, 22, 22, 26)).state)
    assert odds.destroyed[1] == Fraction(1, 6) * Fraction(2, 6) * Fraction(1, 6)


def test_five_hits_in_a_step_pin():
    raid = raid_with({"A": (JEEP, (10, 24), (10, 26)), "Z": (TANK, (20, 24))}, phase="shooting step")
    assert raid.fire_odds("A", "Z").pinned == Fraction(comb(6, 5) + 1, 2**6)
    raid.do(chart.Shoot("A 1", "Z"), dice=[6, 6, 6, 1, 1, 1])
    assert not raid.state.command("Z").pinned
    raid.do(chart.Shoot("A 2", "Z"), dice=[6, 6, 1, 1, 1])
    assert raid.state.command("Z").pinned


def test_at_night_a_platoon_sees_a_die_times_four_and_every_muzzle_flash():
    raid = duel(gap=12, night=True, skill="conscript")
    assert "can't see" in raid.do(chart.Shoot("A", "Z"), dice=[2]).entry.line
    assert 'tonight it sees 8"' in causes(raid, chart.Shoot("A", "Z"))
    raid.undo()
    assert raid.do(chart.Shoot("A", "Z"), dice=[3, 1, 1, 1]).throws[1].needed == "4+"
    raid.do(chart.EndTurn())
    raid.do(chart.EndStep())
    assert raid.do(chart.Shoot("Z", "A"), dice=[1, 1, 1, 1]).throws[1].needed == "3+"


@pytest.mark.parametrize(
    ("shooter", "target", "night"), [(JEEP, JEEP, False), (GUN, CAR, False), (RIFLES, RIFLES, True)]
)
def test_the_odds_equal_every_way_that_the_action_can_go(shooter, target, night):
    troops = {"A": (shooter, (10, 24), (4, 27)), "Z": (target, (20, 24), (24, 21))}
    raid, shot = raid_with(troops, phase="shooting step", night=night), chart.Shoot("A", "Z")
    assert raid.fire_odds(shot.who, shot.target).destroyed == raid.odds(shot, lambda state: 2 - len(state.members("Z")))
    assert raid.fire_odds(shot.who, shot.target).hits == raid.odds(shot, lambda state: state.command("Z").hits)


def brawl(defenders=RIFLES, *pieces, gap=4):
    troops = {"A": (RIFLES, (10, 24)), "B": (JEEP, (3, 3)), "Z": (defenders, (10 + gap, 24))}
    return raid_with(troops, *pieces, phase="assault step")


@pytest.mark.parametrize(
    ("dice", "fates"),
    [
        ([1, 3], ["on the table", "destroyed"]),
        ([4, 2], ["destroyed", "on the table"]),
        ([1, 2, 3], ["destroyed", "on the table"]),
        ([1, 2, 2, 3], ["on the table", "destroyed"]),
    ],
)
def test_an_assault_is_fought_until_one_side_falls_or_breaks_off(dice, fates):
    raid = brawl()
    raid.do(chart.Assault("A", "Z"), dice=dice)
    assert [raid.state.stand(name).fate for name in "AZ"] == fates


def test_defenders_who_lose_heart_break_off_or_die():
    def fought(defenders, *pieces, fire):
        """One of two is struck down, and the other fails its Motivation test."""
        troops = {"A": (RIFLES, (10, 24)), "B": (JEEP, (3, 3)), "Z": (defenders, (14, 23), (14, 25.1))}
        raid = raid_with(troops, *pieces, phase="assault step")
        raid.do(chart.Assault("A", "Z"), dice=[*[1] * fire, 3, 1])
        return raid

    raid = fought(RIFLES, fire=2)
    assert 4 < raid.state.gap(*map(raid.state.stand, ["A", "Z 2"])) < 4.3
    assert raid.steps[-1].entry.line == "A assaults Z. Z breaks off. Destroyed: Z 1."
    walls = piece("building", 15, 0, 30, 48), piece("building", 0, 27, 15, 30), piece("building", 0, 18, 15, 21)
    assert not fought(GUN, *walls, fire=4).state.members("Z")


def test_five_hits_stop_an_assault_and_four_inches_is_its_reach():
    raid = brawl(Team("HMG", "man-packed gun"))
    raid.do(chart.Assault("A", "Z"), dice=[6] * 5 + [1] + [6] * 5)
    assert (raid.state.stand("A").at, raid.state.command("A").pinned) == ((10, 24), True)
    assert 'is 4.1" from Z' in causes(brawl(gap=4.1 + 32 / 25.4), chart.Assault("A", "Z"))


def test_a_charge_must_cross_the_mines():
    wrecks = piece("wreckage", 12, 20, 20, 28, name="It")
    troops = {"A": (RIFLES, (10, 24)), "B": (JEEP, (3, 3)), "Z": (RIFLES, (15, 24))}
    raid = raid_with(troops, wrecks, found={"It": "minefield and wreckage"}, phase="assault step")
    raid.do(chart.Assault("A", "Z"), dice=[1, 1])
    assert [raid.state.stand(name).fate for name in "AZ"] == ["destroyed", "on the table"]


def test_a_raid_may_be_fought_blow_by_blow_as_a_siege_is():
    raid = brawl()
    raid.do(chart.Assault("A", "Z", blow_by_blow=True), dice=[1])
    raid.do(chart.Strike(), dice=[2])
    assert "middle of an assault" in causes(raid, chart.EndTurn())
    raid.do(chart.Counterattack(), dice=[3])
    assert raid.state.stand("A").fate == "destroyed"


def test_a_tank_may_bog_as_it_charges_and_the_odds_count_that():
    troops = {"A": (TANK, (10, 24)), "Z": (Team("Clerks", "infantry", weapon="unarmed"), (15, 24))}
    raid = raid_with(troops, piece("soft sand", 12, 20, 20, 28), phase="assault step")
    assert raid.stop_chance("A", "Z") == Fraction(1, 6)
    raid.do(chart.Assault("A", "Z"), dice=[1])
    assert raid.state.stand("A").bogged


LORRY = Team("Lorry", "wheeled", weapon="unarmed")
HMG = Team("HMG", "man-packed gun")


def dice_fired(team, moved=False, pinned=False):
    raid = raid_with({"A": (team, (10, 24)), "Z": (RIFLES, (20, 24))})
    for action in [chart.Move("A", (9, 24))] * moved + [chart.Pin("A")] * pinned + [chart.EndStep()]:
        raid.do(action)
    return max(raid.fire_odds("A", "Z").hits)


@pytest.mark.parametrize(
    ("team", "still", "moved", "pinned"),
    [(JEEP, 3, 3, 1), (CAR, 3, 3, 3), (HMG, 6, 1, 2), (Team("MG", "infantry", weapon="mg"), 3, 1, 1)],
)
def test_rates_of_fire_on_the_move_and_when_pinned(team, still, moved, pinned):
    assert (dice_fired(team), dice_fired(team, moved=True), dice_fired(team, pinned=True)) == (still, moved, pinned)


def test_a_pinned_team_may_not_close_on_an_enemy_that_it_sees_but_armour_may():
    def refusal(team, to, *pieces):
        raid = raid_with({"A": (team, (10, 24)), "Z": (RIFLES, (30, 24))}, *pieces)
        raid.do(chart.Pin("A"))
        return causes(raid, chart.Move("A", to))

    assert 'would go 2" nearer to Z' in refusal(RIFLES, (12, 24))
    assert refusal(RIFLES, (8, 24)) == refusal(CAR, (12, 24)) == ""
    assert refusal(RIFLES, (12, 24), piece("hill", 18, 10, 22, 40)) == ""


def test_at_night_a_passed_bogging_check_is_rolled_again():
    raid = raid_with({"A": (JEEP, (10, 24)), "Z": (RIFLES, (60, 24))}, piece("soft sand", 11, 20, 20, 28), night=True)
    assert raid.odds(chart.Move("A", (13, 24)), lambda state: state.stand("A").bogged)[True] == 1 - Fraction(5, 6) ** 2


@pytest.mark.parametrize(("team", "cause"), [(LORRY, "Unarmoured"), (JEEP, "Unarmoured"), (HMG, "Guns"), (GUN, "Guns")])
def test_who_may_not_charge(team, cause):
    raid = raid_with({"A": (team, (10, 24)), "Z": (RIFLES, (13, 24))}, phase="assault step")
    assert cause in causes(raid, chart.Assault("A", "Z"))


def charged_home(attackers, defenders):
    raid = raid_with({"A": attackers, "B": (JEEP, (3, 3)), "Z": defenders}, phase="assault step")
    raid.do(chart.Assault("A", "Z", blow_by_blow=True), dice=[])
    return raid


def test_a_blow_destroys_a_soft_vehicle_and_tests_an_armoured_one_s_top():
    def destroyed(team):
        raid = charged_home((RIFLES, (10, 24)), (team, (14, 24)))
        return raid.odds(chart.Strike(), lambda state: state.stand("Z").fate).get("destroyed", 0)

    # Veterans hit on 3+. With no top armour only a 1 is less than Anti-tank 2, and with 1 nothing is.
    assert destroyed(LORRY) == Fraction(2, 3)
    assert destroyed(Team("Car", "wheeled", armour=1, weapon="unarmed")) == Fraction(2, 3) * Fraction(1, 6)
    assert destroyed(Team("Tank", "fully-tracked", armour=5, top_armour=1, weapon="unarmed")) == 0


def test_teams_within_two_inches_strike_though_they_did_not_reach():
    clerks = Team("Clerks", "infantry", weapon="unarmed")
    near = charged_home((RIFLES, (10, 24)), (clerks, (14, 24), (14.5, 26.5), (14, 34)))
    assert len(near.do(chart.Strike(), dice=[1]).faces) == 1
    # Unhit, they need no Motivation test; the one that is 10" off can't join in.
    throws = near.do(chart.Counterattack(), dice=[1, 1]).throws
    assert [(throw.actor, throw.purpose) for throw in throws] == [(f"Z {n}", "hit in assault") for n in (1, 2)]


def test_the_odds_beside_an_assault_are_what_playing_it_gives():
    troops = {"A": (RIFLES, (10, 23), (10, 25.2)), "B": (JEEP, (3, 3)), "Z": (HMG, (14, 24))}
    raid, games = raid_with(troops, phase="assault step", skill="trained"), 600
    stopped, kills = 0, Counter()
    for seed in range(games):
        game = chart.Raid.from_record(replace(raid.record(), seed=seed))
        game.do(chart.Assault("A", "Z", blow_by_blow=True))
        if game.state.melee:
            kills["expected"] += kill_odds(game.state).mean()
            game.do(chart.Strike())
            kills["seen"] += game.state.stand("Z").fate == "destroyed"
        else:
            stopped += 1
    # Three standard deviations of 600 games are at most 6%, and 37 kills.
    assert stopped / games == pytest.approx(float(raid.stop_chance("A", "Z")), abs=0.06)
    assert kills["seen"] == pytest.approx(float(kills["expected"]), abs=37)
