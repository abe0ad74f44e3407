"""The shooting calculator, against icepool and against the same fire on a table."""

from fractions import Fraction

import icepool
import pytest

import kit
from kit.games import flames_of_war
from kit.games.flames_of_war import Force, Platoon, Team, Weapon, chart, fire_matrix, fire_odds
from tests.games.flames_of_war.raids import RIFLES, raid_with
from tests.hands import enter, find, press, upload, words

D6 = icepool.d6
GUN = Team("2 pdr", "light gun", weapon=Weapon("2 pdr", 24, 2, 7, 4))
STUART = Team("Stuart", "light tank", armour=3, side_armour=2, weapons=[Weapon("37 mm", 24, 2, 7, 4), "mg"])
VICKERS = Team("Vickers", "man-packed gun")


def exact(die):
    return {outcome: Fraction(count, die.denominator()) for outcome, count in die.items() if count}


def one_if(test):
    return test.if_else(1, 0)


@pytest.mark.parametrize(
    ("situation", "dice", "score", "firepower"),
    [
        ({}, 13, 3, 1),
        ({"range": 20}, 12, 4, 1),
        ({"moved": True, "range": 20}, 2, 4, 1),
        ({"pinned": True}, 5, 3, 1),
        ({"doubled": True}, 26, 3, 1),
        ({"concealed": True, "gone_to_ground": True, "bulletproof": True}, 13, 5, 6),
    ],
)
def test_fire_at_infantry_agrees_with_icepool(situation, dice, score, firepower):
    odds = fire_odds(Platoon("MGs", [VICKERS, VICKERS, RIFLES]), Platoon("Foot", [RIFLES] * 3), **situation)
    hits, kills = dice @ one_if(score <= D6), one_if((D6 < 3) & (firepower <= D6))

    def lost(count):
        return sum(one_if(len(range(team, count, 3)) @ kills > 0) for team in range(3))

    assert dict(odds.hits) == exact(hits)
    assert dict(odds.destroyed) == exact(hits.map(lost))
    assert odds.pinned == exact(hits >= 5).get(True, 0)


@pytest.mark.parametrize(("situation", "score", "armour"), [({}, 3, 3), ({"flank": True}, 3, 2), ({"range": 20}, 4, 4)])
def test_fire_at_a_tank_agrees_with_icepool(situation, score, armour):
    def shot(now, to_hit, save, firepower, motivation):
        if now == "destroyed" or to_hit < score or save + armour > 7 or (save + armour == 7 and firepower < 4):
            return now
        lost = (save + armour < 7 and firepower >= 4) or (now == "bailed" and motivation < 4)
        return "destroyed" if lost else "bailed"

    fates = exact(icepool.map(shot, icepool.map(shot, "unhurt", D6, D6, D6, D6), D6, D6, D6, D6))
    odds = fire_odds(GUN, STUART, **situation)
    assert (odds.destroyed[1], odds.bailed_out[1]) == (fates["destroyed"], fates["bailed"])


def test_mixed_weapons_agree_with_the_rule_played_every_way():
    car = Team("Car", "wheeled", armour=1, weapons=[Weapon("Boys", 20, 1, 4, 5), "mg"])
    raid = raid_with({"A": (car, (10, 24)), "Z": (car, (20, 24), (20, 27))}, phase="shooting step")
    odds = fire_odds(car, Platoon("Cars", [car] * 2, skill="veteran"), 10, flank=True)
    played = raid.odds(chart.Shoot("A", "Z"), lambda after: tuple(after.members("Z")))
    assert odds.destroyed == played.map(lambda left: 2 - len(left))
    assert odds.bailed_out == played.map(lambda left: sum(each.bailed_out for each in left))


def test_the_matrix_says_what_should_shoot_at_what():
    ours = Force("Us", [Platoon("Guns", [GUN] * 2), Platoon("MGs", [VICKERS] * 2)])
    theirs = Force("Them", [Platoon("Tanks", [STUART] * 3), Platoon("Foot", [RIFLES] * 6)])
    assert fire_matrix(ours, theirs).idxmax().to_dict() == {"Tanks": "Guns", "Foot": "MGs"}
    assert fire_matrix(ours, theirs, 30, of="hits").to_numpy().sum() == 0
    with pytest.raises(kit.Illegal, match="destroyed"):
        fire_matrix(ours, theirs, of="kills")


def test_the_desk_follows_the_question_and_an_edited_stat_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    forces = Force("Us", [Platoon("<b>Guns", [GUN] * 3)]), Force("Them", [Platoon("Tanks", [STUART] * 3)])
    desk = flames_of_war.calculator(*forces)
    assert "<b>Guns at Tanks On average 4.0 hits" in words(desk)
    press(desk, "Concealed")
    assert "On average 3.0 hits" in words(desk)
    press(desk, "My army", "Edit platoons", "weapons")
    enter(desk, "ROF", 4)
    assert "On average 6.0 hits" in words(desk)
    enter(desk, "Firepower", 9)
    assert "irepower" in words(desk)
    assert desk.forces[0].platoons[0].teams[0].weapons[0].firepower == 4
    press(desk, "Keep in my arsenal")
    later = flames_of_war.calculator()
    press(later, "Theirs", "Edit platoons", "weapons")
    assert "2 pdr" in find(later, "Add").options
    assert flames_of_war.calculator(*forces).forces == desk.forces != list(forces)
    press(desk, "Undo the last change")
    assert flames_of_war.calculator(*forces).forces == list(forces)


def test_an_army_is_entered_from_nothing_under_its_own_name():
    desk = flames_of_war.calculator()
    press(desk, "My army", "Empty it")
    enter(desk, "Force", "B Squadron")
    press(desk, "Add a platoon", "teams")
    enter(desk, "Mobility", "fully-tracked")
    ours = desk.forces[0]
    assert (ours.name, len(ours.platoons)) == ("B Squadron", 1)
    assert [each.name for each in ours.platoons[0].teams[0].weapons] == ["mg"]
    press(desk, "weapons")
    enter(desk, "Add", "gun")
    press(desk, "teams")
    enter(desk, "Mobility", "infantry")
    assert [each.name for each in desk.forces[0].platoons[0].teams[0].weapons] == ["mg", "gun"]


def test_a_nameless_sheet_keeps_the_players_name_but_not_an_examples():
    desk, sheet = flames_of_war.calculator(), b"platoon,mobility\nGrenadiers,infantry"
    press(desk, "Theirs")
    upload(desk, "Upload a force", "Kampfgruppe.csv", sheet)
    assert desk.forces[1].name == "Kampfgruppe"
    enter(desk, "Force", "Lehr")
    upload(desk, "Upload a force", "second try.csv", sheet)
    assert desk.forces[1].name == "Lehr"


def test_the_chance_to_pin_armour_is_said_to_count_for_nothing():
    desk = flames_of_war.calculator()
    assert "ignore pinning" not in words(desk)
    enter(desk, "Fire at", "Armoured Cars")
    assert "Its armoured vehicles ignore pinning" in words(desk)


@pytest.mark.parametrize("make", [flames_of_war.example, flames_of_war.scorekeeper])
def test_a_games_set_up_offers_the_calculators_army_as_it_now_is(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calculator = flames_of_war.calculator(Force("Us", [Platoon("Guns", [GUN] * 3)]))
    press(calculator, "My army")
    enter(calculator, "Force", "B Battery")
    enter(calculator, "Force", "<b>C Battery")
    (tmp_path / "saves/calculator 2 spoilt.csv").write_text("platoon,mobility\nGuns,flying")
    desk = flames_of_war.desk(make("free-for-all"))
    assert find(desk, "Use").options[1:] == ("<b>C Battery",)
    enter(desk, "Use", "<b>C Battery")
    ours = desk.game.state.forces[0]
    assert (ours.name, ours.platoons) == ("<b>C Battery", calculator.forces[0].platoons)
