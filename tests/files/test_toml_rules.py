from pathlib import Path

import pytest

import kit
from kit.games.flames_of_war import chart
from tests.hands import rules_file
from tests.outside import ROOT


def read(content, kind=chart.HouseRules):
    Path("rules.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return kind.read("rules.toml")


def test_every_value_round_trips():
    rules = chart.HouseRules(adjacent=0.25, faces_oasis=["fresh water"] * 6, terrain_wood={"going": "very difficult"})
    assert read(rules_file(chart.desk(chart.example(rules=rules)))) == rules


def test_the_example_file_changes_only_what_it_names():
    rules = chart.HouseRules.read(ROOT / "examples/house-rules.toml").to_frame()
    changed = set(rules[rules.standing == "house rule"].index)
    assert changed == {"move_wheeled", "faces_oasis", "adjacent", "sure_reserves"}


@pytest.mark.parametrize(
    "content",
    [
        'open_ground = "road"\nsure_reserves = true',
        "Open-Ground = “Road”\r\nSURE_RESERVES\N{NO-BREAK SPACE}= True\r\n",
        '# Règles\nopen_ground = "road"\nsure_reserves = "yes"'.encode("cp1252"),
        'open_ground = "road"\nsure_reserves = true'.encode("utf-16"),
    ],
)
def test_a_file_as_people_type_it(content):
    assert read(content) == chart.HouseRules(open_ground="road", sure_reserves=True)


@pytest.mark.parametrize("half", ["0,5", ".5", "1/2", "½", '"1/2"', "“0,5”", '0,5  # a comment, with 8" in it'])
def test_numbers_as_people_type_them(half):
    rules = read(
        f"adjacent = {half}\nopen_ground = Road\nmove_jeep = {{road = 12,5, rough = 2½}}\nmove_cavalry = [9½, 8, 7]"
    )
    assert rules == chart.HouseRules(
        adjacent=0.5, open_ground="road", move_jeep=(12.5, 12, 2.5), move_cavalry=(9.5, 8, 7)
    )


def test_a_typed_unit_is_converted_only_within_its_own_system():
    rules = read("night_move = 9”\n[base_small]\nwidth = 2,7 cm")
    assert (rules.night_move, rules.base_small.width) == (9, 27)
    assert read(b"night_move = 2 ft").night_move == 24
    with pytest.raises(kit.BadFile, match=r"night_move is '20 cm'\. This rule is measured in inches"):
        read(b"night_move = 20 cm")


def test_one_part_of_a_row_keeps_the_others():
    rules = read("[terrain_wood]\nfoxholes = false\n[move_jeep]\nroad = 18")
    assert (rules.terrain_wood.going, rules.terrain_wood.foxholes, rules.move_jeep) == ("difficult", False, (18, 12, 4))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("adjacant = 1", "Did you mean 'adjacent'"),
        ("adjacent 0.5", "line 1"),
        ("# Ours\nadjacent = 1,234", "could mean 1234 or 1.234.*See line 2"),
        ("move_jeep = [12,5, 8, 4]", "has 4 values. Give road, cross_country and rough"),
        ("bog_check = 2½", "bog_check is 2.5"),
        ("bog_check = 3 cm", "bog_check is '3 cm'. Give it as a bare number"),
        ("adjacant = 1\nnight_mov = 2\nbog_check = 9", "'adjacent'.*\n.*'night_move'.*\n.*bog_check is 9.*See line 3"),
        ("\n", "is empty"),
        ("adjacent = true", "should be a number"),
        ("adjacent = nan", "finite"),
        ("adjacent = 1\nAdjacent = 2", "Two house rules"),
        ("bog_check = 9\nnight_move = -1", "night_move is -1.*\n.*bog_check is 9"),
        ("move_jeep = {raod = 3}", "Did you mean 'road'"),
        ("adjacent = " + "[" * 5000, "run on too far"),
    ],
)
def test_a_bad_file_names_its_cause(content, cause):
    with pytest.raises(kit.BadFile, match=f"rules.toml: .*{cause}"):
        read(content)


def test_a_games_lengths_know_their_units():
    assert read('night_move = 6"\nbase_small = {width = 3 cm}') == chart.HouseRules(night_move=6, base_small=(30, 25))


def test_a_key_may_be_typed_with_spaces_as_a_card_prints_it():
    rules = read("Sure reserves = yes\nmove jeep = {road = 20, cross country = 9}\nmove wheeled.cross country = 7")
    assert (rules.sure_reserves, rules.move_jeep[:2], rules.move_wheeled.cross_country) == (True, (20, 9), 7)


def test_a_rule_given_twice_is_called_that():
    with pytest.raises(kit.BadFile, match=r"gives a value twice.*line 2"):
        read("adjacent = 0.2\nadjacent = 0.3\n")
