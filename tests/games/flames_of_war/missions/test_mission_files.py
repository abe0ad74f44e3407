"""Missions as TOML: reading, writing, starting from another, and refusing what can't be played or won."""

from pathlib import Path

import pytest

import kit
from kit.games import flames_of_war as fow
from tests.outside import printed

EXAMPLES = sorted((Path(kit.__file__).parent.parent / "examples").glob("mission-*.toml"))
PAGE = """\
name = "Skirmish"
turn_limit = 6

[attacker]
deploy = { edge = "west", depth = 12 }

[defender]
deploy = { box = [48, 8, 70, 40] }

[[markers]]
name = "Dump"
count = 3
action = "demolish"
by = "attacker"

[[results]]
name = "Ablaze"
at_least = 2
winner = "attacker"

[[results]]
name = "Saved"
winner = "defender"
"""


@pytest.fixture
def read(tmp_path):
    def reading(text, name="mine.toml", encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding)
        return fow.read_mission(tmp_path / name, **options)

    return reading


@pytest.mark.parametrize("given", [*fow.missions(), *EXAMPLES], ids=lambda each: Path(each).stem)
def test_a_mission_is_the_same_once_written_and_read(given, tmp_path):
    mission = fow.mission(given) if isinstance(given, str) else fow.read_mission(given)
    fow.write_mission(mission, tmp_path / "copy.toml")
    assert fow.read_mission(tmp_path / "copy.toml") == mission


def test_a_file_as_people_type_it_reads_like_a_clean_one(read):
    typed = PAGE.replace("turn_limit", "Turn Limit").replace('"Skirmish"', "“Skirmish”").replace("12 }", '"1 ft" }')
    typed = typed.replace('"demolish"', "Demolish").replace("[[markers]]", "[Markers]").replace("\n", "\r\n")
    assert read(typed, encoding="utf-16") == read(PAGE)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("turn_limit = 6", "turn_limt = 6", 2, "Did you mean 'turn_limit'"),
        ("turn_limit = 6", "turn_limit = 101", 2, "less than or equal to 100"),
        ("turn_limit = 6", "turn_limit = true", 2, "should be a number"),
        ("turn_limit = 6", "", 1, "Nothing ends this mission"),
        ("turn_limit = 6", 'turn_limit = 6\nset_up = ["forces"]', 3, "Name only those"),
        ("70, 40]", "80, 40]", 8, 'runs off the table of 72" × 48"'),
        ("70, 40]", "49, 40]", 8, 'nowhere 2.5" across'),
        ("48, 8, 70", "70, 8, 48", 8, "west, south, east, north"),
        (", depth = 12", "", 5, "either depth or from_centre"),
        ("depth = 12", 'depth = "30 cm"', 5, "measured in inches"),
        ("[48, 8, 70, 40] }", "[48, 8, 70, 40] }\nreserves = { from_turn = 7 }", 9, "after the last turn"),
        ("count = 3", "count = 25", 12, "less than or equal to 24"),
        ("count = 3", "at = [[5, 5], [80, 5]]", 12, r"\(80, 5\) is off the table"),
        ("count = 3", "count = 3\nmust_escape = true", 13, "can't be brought home"),
        ("count = 3", 'count = 3\nfinds = [{ name = "Fuel", on = [1, 2] }]', 13, "faces 1 to 6"),
        ('"demolish"', '"demolsh"', 13, "Did you mean 'demolish'"),
        ("at_least = 2", "at_least = 4", 18, "never applies: the attacker can have only 3"),
        ("at_least = 2", "", 21, "'Saved' never applies, as 'Ablaze' comes first"),
        ('name = "Saved"', 'name = "Saved"\nat_least = 1', 23, 'add of = "attacker"'),
        ('winner = "defender"', 'winner = "draw"', 16, "The defender can't win"),
        ('winner = "defender"', "", 21, "winner is missing"),
        ('winner = "defender"', 'winner = "defender"\n[[events]]\nturn = 9\ntext = "Late"', 25, "never comes"),
        ('winner = "defender"', 'winner = "defender"\n[rules]\nadjacent = -1', 25, "adjacent"),
    ],
)
def test_a_fault_is_told_with_its_line(read, old, new, line, cause):
    with pytest.raises(kit.BadFile, match=f"mine.toml, line {line}: .*{cause}"):
        read(PAGE.replace(old, new))


def test_an_area_too_small_for_the_force_is_refused(read):
    small, forces = PAGE.replace("70, 40]", "54, 14]"), fow.example("encounter").state.forces
    with pytest.raises(kit.BadFile, match="line 8: The defender's area is too small for Bersaglieri"):
        read(small, table=kit.Table(72, 48), forces=forces)
    with pytest.raises(kit.Illegal, match="too small for Bersaglieri"):
        fow.Battle(read(small), kit.Table(72, 48), forces)


def test_a_mission_starts_from_another_and_its_changes_are_house_rules(read):
    mine = read('based_on = "Chart the Unknown"\npoints = { most = 900 }\n[[markers]]\nname = "hazards"\ncount = 8\n')
    assert (mine.points.most, mine.points.defender, mine.markers[0].count, mine.markers[0].action) == (
        900,
        2,
        8,
        "chart",
    )
    further = read('based_on = "mine.toml"\nturn_limit = 9', "further.toml")
    card = printed(fow.example(further), sheet="reference").partition("this mission")[2]
    assert "points, most 900 700" in card
    assert "turn limit 9 0" in card


def test_missions_that_start_from_each_other_are_refused(read):
    with pytest.raises(kit.BadFile, match="in a circle"):
        read('based_on = "mine.toml"')


def test_any_value_can_be_amended_by_its_key():
    raid = fow.mission("airfield-raid").amended({"Turn limit": 7, "markers.aircraft.count": 6, "results.1.at_least": 4})
    assert (raid.turn_limit, raid.markers[0].count, raid.results[0].at_least) == (7, 6, 4)
    with pytest.raises(kit.Illegal, match="Did you mean 'turn_limit'"):
        raid.amended({"turn_limt": 7})
