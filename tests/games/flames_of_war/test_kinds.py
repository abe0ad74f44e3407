"""Kinds of terrain are data: the kit's own, and a player's from a table, a sheet or house rules."""

from pathlib import Path

import pytest

import kit
from kit.games import flames_of_war as fow
from kit.games.flames_of_war import chart, design
from tests.games.flames_of_war.raids import JEEP, RIFLES, piece, raid_with
from tests.hands import rules_file
from tests.outside import printed

BOCAGE = fow.TerrainKind("Bocage", going="very difficult", sight="blocks across", look="wood", colour="brown")
HEDGE = piece("bocage", 20, 0, 22, 48, name="Hedge")


@pytest.mark.parametrize(
    ("kind", "jeep_gets", "concealed", "bulletproof", "beyond"),
    [
        ("minefield", 12, False, False, (True, False)),
        ("wire", 4, False, False, (True, False)),
        ("trench", 4, True, True, (True, False)),
        ("ruin", 4, True, True, (True, True)),
        ("marsh", 4, False, False, (True, False)),
        ("bunker", None, True, True, (False, False)),
    ],
)
def test_what_the_shipped_kinds_do(kind, jeep_gets, concealed, bulletproof, beyond):
    table = kit.Table(72, 48, pieces=[piece(kind, 10, 0, 40, 48)])
    assert fow.sight_line(table, (5, 24), (11, 24))[:3] == (True, concealed, bulletproof)
    assert fow.sight_line(table, (5, 24), (50, 24))[:2] == beyond
    assert fow.reach(table, (25, 24), "infantry").bounds[2] == pytest.approx(31, abs=0.05)
    if jeep_gets:
        assert fow.reach(table, (25, 24), "jeep").bounds[2] == pytest.approx(25 + jeep_gets, abs=0.05)
    else:
        assert fow.reach(table, (5, 24), "jeep").bounds[2] < 10


@pytest.mark.parametrize(("face", "through"), [(3, True), (2, False)])
def test_wire_takes_a_skill_test_even_on_a_road(face, through):
    raid = raid_with({"A": (RIFLES, (18, 24))}, piece("wire", 20, 0, 21, 48), piece("road", 0, 22, 72, 26))
    raid.do(chart.Move("A", (23, 24)), dice=[face])
    (stand,) = raid.state.on_table()
    assert (stand.at[0] > 21) == through
    assert bool(stand.progress.spent) != through


def test_a_minefield_destroys_a_jeep_that_fails_its_test():
    raid = raid_with({"A": (JEEP, (18, 24))}, piece("minefield", 20, 0, 22, 48))
    raid.do(chart.Move("A", (24, 24), via=[(21, 24)]), dice=[2, 1])
    assert not raid.state.on_table()


def test_a_kind_comes_from_the_table_or_the_house_rules_and_the_house_rules_win():
    bare = kit.Table(72, 48, pieces=[HEDGE])
    with pytest.raises(kit.Illegal, match="no kind of terrain called 'bocage'"):
        fow.sight_line(bare, (5, 24), (50, 24))
    carried = kit.Table(72, 48, pieces=[HEDGE], kinds=[BOCAGE])
    assert fow.sight_line(carried, (5, 24), (50, 24)).by == "Hedge"
    assert fow.sight_line(bare, (5, 24), (50, 24), rules=chart.HouseRules(own_terrain=[BOCAGE])).by == "Hedge"
    assert fow.sight_line(carried, (5, 24), (50, 24), rules=chart.HouseRules(own_terrain=[{"name": "bocage"}])).seen


def test_a_designed_kind_goes_with_the_table_into_a_game_its_card_and_its_save(tmp_path):
    desert = design.Design()
    desert.do(design.AddKind(BOCAGE))
    desert.do(design.Add(HEDGE))
    with pytest.raises(kit.Illegal, match="There would be no kind of terrain called 'bocage'"):
        desert.do(design.AmendRules({"own_terrain": []}))
    for thing in desert, chart.Raid(desert.table, chart.example().state.forces):
        kit.save(thing, tmp_path / "it.json")
        game = kit.load(tmp_path / "it.json")
        assert "Bocage (house rule) Very Difficult Going; sight: blocks across" in printed(game, sheet="reference")
        assert [role.fill for role in game.scene().legend if role.name == "bocage"] == ["ochre"]
    assert design.Design(desert.table).state == desert.state


def test_kinds_in_toml_and_in_sheets(tmp_path):
    toml = tmp_path / "rules.toml"
    lines = 'name = "Bocage"', 'going = "Very Difficult"', 'sight = "blocks across"', 'look = "wood"', "colour = brown"
    toml.write_text("\n".join(["[[own_terrain]]", *lines]))
    rules = chart.HouseRules.read(toml)
    assert rules.own_terrain == (BOCAGE,)
    toml.write_bytes(rules_file(chart.desk(chart.example(rules=rules))))
    assert chart.HouseRules.read(toml) == rules
    for name in "kinds.csv", "kinds.xlsx":
        fow.write_kinds([BOCAGE], tmp_path / name)
        assert fow.read_kinds(tmp_path / name) == [BOCAGE]


def test_a_sheet_of_kinds_names_every_fault(tmp_path):
    Path(sheet := tmp_path / "kinds.csv").write_text("kind,going,look\nwadi,,\nbog,dificult,\nfen,,wod\nice,,\nIce,,")
    with pytest.raises(
        kit.BadFile, match=r"(?s)row 2.*rules of its own.*row 3.*'difficult'.*row 4.*'wood'.*row 6.*Two kinds"
    ):
        fow.read_kinds(sheet)


def test_a_line_is_thin_unless_its_width_is_given():
    kinds = (fow.TerrainKind("Hedge", **given) for given in ({}, {"outline": "line"}, {"outline": "line", "depth": 3}))
    assert [kind.depth for kind in kinds] == [6, 1, 3]
