"""What a player's own army brings: stat lines, armour, shields, transports, command, recce and bombardments."""

from dataclasses import replace
from fractions import Fraction

import pytest

import kit
from kit.games.flames_of_war import Force, Platoon, Team, Weapon, chart
from tests.games.flames_of_war.raids import JEEP, RIFLES, causes, piece, raid_with
from tests.hands import gesture, press, words
from tests.outside import ROOT, starting_at

VICKERS, BOYS = Weapon("Vickers", 16, 3, 2, 6), Weapon("Boys", 20, 1, 4, 5)
TWO_POUNDER = Weapon("2 pdr", 24, 2, 7, 4)
TRUCK = Team("Chevrolet", "wheeled", weapons=[VICKERS, BOYS])
CRUSADER = Team("Crusader", "fully-tracked", armour=5, side_armour=2, top_armour=1, weapons=[TWO_POUNDER, "mg"])
GUN = Team("2 pdr", "light gun", weapon=TWO_POUNDER)
MORTAR = Team("Mortar", "man-packed gun", weapon=Weapon("81 mm", 40, 0, 2, 6))
LORRY = Team("Lorry", "wheeled", carries=2, tows=True)


def altered(raid, name, **changes):
    state = raid.state.with_stands([replace(raid.state.stand(name), **changes)])
    return starting_at(chart.Raid, state)


def duel(shooter, target, gap=10, facing=180, **facts):
    raid = raid_with({"A": (shooter, (10, 24)), "Z": (target, (10 + gap, 24))}, phase="shooting step", **facts)
    return altered(raid, "Z", facing=facing)


def dice_thrown(raid, **choice):
    return sum(len(each.faces) for each in raid.do(chart.Shoot("A", "Z", **choice)).throws if each.purpose == "to hit")


def test_a_vehicles_mg_fires_one_die_beside_its_gun():
    assert dice_thrown(duel(CRUSADER, CRUSADER)) == 2 + 1
    assert dice_thrown(duel(CRUSADER, CRUSADER, gap=22)) == 2  # beyond the MG's range


def test_a_team_picks_its_likeliest_weapon_unless_told():
    car = Team("Car", "wheeled", armour=3)
    assert dice_thrown(duel(TRUCK, RIFLES)) == 3
    assert dice_thrown(duel(TRUCK, car)) == 1 + 1  # the Boys, as the Vickers can't hurt it
    assert dice_thrown(duel(TRUCK, RIFLES), weapon="boys") == 1 + 1
    with pytest.raises(kit.Illegal, match="Boys"):
        duel(TRUCK, RIFLES).do(chart.Shoot("A", "Z", weapon="Bazooka"))


@pytest.mark.parametrize(("facing", "lower"), [(180, 1), (90, 4), (0, 4)])
def test_a_shot_from_behind_the_hulls_front_strikes_side_armour(facing, lower):
    """Anti-tank 7 beats a die plus 5 on one face, and a die plus 2 on four. Then Firepower 4+ destroys."""
    one_shot = Team("Gun", "light gun", weapon=replace(TWO_POUNDER, rof=1))
    odds = duel(one_shot, CRUSADER, facing=facing).fire_odds("A", "Z")
    assert odds.destroyed[1] == Fraction(1, 2) * Fraction(lower, 6) * Fraction(1, 2)


@pytest.mark.parametrize(("facing", "firepower"), [(180, Fraction(1, 6)), (0, 1)])
def test_a_gun_shield_takes_a_firepower_test_from_the_front(facing, firepower):
    odds = duel(RIFLES, replace(GUN, shield=True), facing=facing).fire_odds("A", "Z")
    assert odds.destroyed[1] == Fraction(1, 2) * Fraction(4, 6) * firepower


def test_a_crew_that_is_bailed_out_again_tests_its_motivation():
    for face, fate in ((4, "on the table"), (3, "destroyed")):
        raid = altered(duel(GUN, CRUSADER), "Z", bailed_out=True)
        raid.do(chart.Shoot("A", "Z"), dice=[6, 1, 2, 6, face])
        assert raid.state.stand("Z").fate == fate


def test_recce_is_gone_to_ground_though_it_moved():
    for team, down in ((replace(JEEP, recce=True), True), (JEEP, False)):
        raid = raid_with({"A": (team, (10, 24)), "Z": (JEEP, (60, 24))})
        raid.do(chart.Move("A", (14, 24)))
        assert raid.gone_to_ground("A") is down


@pytest.mark.parametrize(("spot", "chance"), [((12, 24), Fraction(3, 4)), ((40, 24), Fraction(1, 2))])
def test_a_company_commander_gives_a_second_try_to_rally(spot, chance):
    colonel = replace(JEEP, rank="company commander")
    raid = raid_with({"A": (RIFLES, (10, 24)), "B!": (colonel, spot), "Z": (JEEP, (60, 24))}, phase="starting step")
    state = raid.state.pinning("A")
    raid = starting_at(chart.Raid, state)
    assert raid.odds(chart.StartTurn(), lambda after: after.command("A").pinned)[False] == chance


def test_command_is_traced_from_the_command_team():
    raid = raid_with({"A": (RIFLES, (10, 10), (12, 10), (40, 10)), "Z": (JEEP, (60, 40))})
    led = altered(raid, "A 3", team=replace(RIFLES, rank="command"))
    astray = [{mark.key for mark in game.scene().marks if "out of command" in mark.tip} for game in (raid, led)]
    assert astray == [{"A 3"}, {"A 1", "A 2"}]


def convoy(passenger=RIFLES, gap=1.5):
    return raid_with({"A": (passenger, (10, 24)), "B": (LORRY, (10, 24 + gap)), "Z": (GUN, (30, 25))})


def next_own_move(raid):
    for _ in range(2):
        raid.do(chart.EndTurn())
        if raid.state.phase == "starting step":
            raid.do(chart.StartTurn())


def test_passengers_get_on_after_a_move_ride_and_get_off_before_one():
    raid = convoy()
    assert str(raid.do(chart.Mount("A"))) == "Mounted: A on B."
    assert "took on a load" in causes(raid, chart.Move("B", (14, 30)))
    next_own_move(raid)
    raid.do(chart.Move("B", (16, 30)))
    assert "gets off only before that" in causes(raid, chart.Dismount("A"))
    next_own_move(raid)
    raid.do(chart.Dismount("B"))
    state = raid.state
    assert 0 < state.gap(state.stand("A"), state.stand("B")) < 2
    assert state.stand("A").moved
    raid.do(chart.SendToRear("B"))
    assert raid.state.stand("B").fate == "sent to the rear"


def test_mounting_needs_a_vehicle_nearby_with_room():
    assert 'within 2" (assumed)' in causes(convoy(gap=6), chart.Mount("A"))
    assert "with room" in causes(convoy(JEEP), chart.Mount("A"))
    raid = convoy()
    raid.do(chart.Mount("A"))
    assert "no empty transport" in causes(raid, chart.SendToRear("B"))


def test_an_immobile_gun_moves_only_on_tow():
    raid = convoy(Team("88", "immobile gun"), gap=2.5)
    assert "tow" in causes(raid, chart.Move("A", (10, 23)))
    raid.do(chart.Mount("A"))
    assert raid.state.stand("A").aboard == "B"


@pytest.mark.parametrize(("face", "fate"), [(5, "on the table"), (4, "destroyed")])
def test_passengers_of_a_wreck_save_on_five(face, fate):
    raid = convoy()
    for action in (chart.Mount("A"), chart.EndTurn(), chart.EndStep()):
        raid.do(action)
    raid.do(chart.Shoot("Z", "B"), dice=[6, 1, 1, face])
    assert (raid.state.stand("B").fate, raid.state.stand("A").fate) == ("destroyed", fate)


def battery(tubes=3, *pieces, spotter=(10, 40)):
    mortars = [(10, 20 + 2 * number) for number in range(tubes)]
    troops = {"A": (MORTAR, *mortars), "B": (RIFLES, spotter), "Z": (RIFLES, (40, 24), (42, 24), (47, 24))}
    return raid_with(troops, *pieces, phase="shooting step")


@pytest.mark.parametrize("tubes", [1, 3])
def test_a_bombardments_odds_are_those_of_its_rule(tubes):
    raid, action = battery(tubes), chart.Bombard("A", "Z 1")
    odds = action.odds(raid.state)
    rolls = 1 if tubes == 3 else 2
    each = sum(Fraction(1, 2) ** (failed + 1) * Fraction(3 - failed, 6) ** rolls for failed in range(3))
    assert odds.hits.mean() == 2 * each  # the third team is outside the template
    assert odds.destroyed == raid.odds(action, lambda after: 3 - len(after.members("Z")))
    assert odds.pinned == raid.odds(action, lambda after: after.command("Z").pinned)[True]


def test_any_friend_may_spot_for_a_bombardment():
    hill = piece("hill", 20, 15, 24, 30)
    assert not battery(3, hill, spotter=(30, 40)).objections(chart.Bombard("A", "Z 1"))
    assert "can see" in causes(battery(3, hill, spotter=(10, 28)), chart.Bombard("A", "Z 1"))
    assert "can only bombard" in causes(battery(), chart.Shoot("A", "Z"))
    assert "no weapon that bombards" in causes(battery(), chart.Bombard("B", "Z"))


def test_a_bombardment_from_the_desk():
    desk = chart.desk(battery())
    for key in ("A 1", "Z 2"):
        gesture(desk, "click", key=key)
    assert "to pin" in words(desk)
    press(desk, "Bombard Z 2")
    assert desk.game.state.stand("A 1").progress.fired


def test_the_third_editions_moves_are_a_house_rules_file():
    rules = chart.HouseRules.read(ROOT / "examples/third-edition.toml")
    raid = raid_with({"A": (JEEP, (10, 24)), "Z": (JEEP, (60, 4))}, rules={"move_jeep": rules.move_jeep})
    assert not raid.objections(chart.Move("A", (26, 24)))
    assert raid.objections(chart.Move("A", (26.1, 24)))


def test_the_automatic_players_unload_and_bombard_and_the_game_is_saved_whole(tmp_path):
    ours = Force("Us", [Platoon("Trucks", [TRUCK] * 4, 400, "veteran")], "raiding")
    theirs = [Platoon("Motor", [LORRY, RIFLES, RIFLES, GUN], 300), Platoon("Mortars", [MORTAR] * 3, 300)]
    done = set()
    for seed in range(4):
        raid = chart.Raid(chart.example().state.table, [ours, Force("Them", theirs, "garrison")])
        raid = chart.autoplay(seed, raid=raid)
        done |= {type(step.action) for step in raid.steps}
    assert {chart.Dismount, chart.SendToRear, chart.Bombard} <= done
    kit.save(raid, tmp_path / "raid.json")
    assert kit.load(tmp_path / "raid.json").state == raid.state


@pytest.mark.parametrize("seed", range(5))
def test_a_headquarters_of_several_teams_is_set_down_in_command(seed):
    ours = [Platoon("Trucks", [TRUCK] * 2), Platoon("HQ", [RIFLES] * 4 + [CRUSADER], independent=True)]
    forces = Force("Us", ours, "raiding"), Force("Them", [Platoon("Foot", [RIFLES])], "garrison")
    raid = chart.Raid(chart.example().state.table, forces, seed=seed)
    raid.set_up()
    assert len(raid.state.members("HQ")) == 5
