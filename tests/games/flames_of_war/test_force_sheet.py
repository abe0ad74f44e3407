"""Forces and arsenals from sheets, with stat lines as unit cards write them."""

from pathlib import Path

import openpyxl
import pytest

import kit
from kit.games.flames_of_war import Weapon, read_arsenal, read_force, write_arsenal

HEADER = "Platoon,Count,Team,Mobility,Armour,Weapon,Range,ROF,Anti-tank,Firepower\n"
SIX_POUNDER = Weapon("6 pdr", 24, 3, 10, 4)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def teams_in(rows, header=HEADER, **options):
    Path("force.csv").write_text(header + rows)
    return [team for platoon in read_force("force.csv", **options).platoons for team in platoon.teams]


@pytest.mark.parametrize("reach", ["24", '"24""/60cm"', "60cm", '"24"" (60 cm)"', "24”/60cm", "60cm/24in"])
def test_a_stat_line_as_a_card_writes_it(reach):
    first, second = teams_in(f"Troop,2,6 pdr gun,Medium,,6 pdr,{reach},3,10,4+")
    assert first == second
    assert (first.name, first.mobility, first.weapons) == ("6 pdr gun", "medium gun", (SIX_POUNDER,))


def test_figures_with_no_weapons_name_are_the_teams_own():
    (team,) = teams_in("Troop,6 pdr,light gun,24,3,10,4", "platoon,team,mobility,range,rof,anti-tank,firepower\n")
    assert team.weapons == (SIX_POUNDER,)


def test_further_weapons_are_on_further_rows_and_a_line_is_given_once():
    tank, portee, rifles = teams_in(
        "Tanks,1,Crusader,Light tank,3/2/1,6 pdr,24,3,10,4+\n,,,,,MG,,,,\n"
        "Guns,1,Portee,Halftrack,,6 pdr,,,,\nFoot,1,Section,Infantry,,Rifle/MG,,,,"
    )
    assert (tank.armour, tank.side_armour, tank.top_armour) == (3, 2, 1)
    assert [[each.name for each in team.weapons] for team in (tank, rifles)] == [["6 pdr", "mg"], ["rifle/mg"]]
    assert (portee.mobility, portee.weapons) == ("half-tracked", (SIX_POUNDER,))


def test_an_arsenal_on_a_second_worksheet_or_in_a_file():
    book = openpyxl.Workbook()
    for row in (["platoon", "mobility", "weapon"], ["Troop", "Medium", "6 PDR"]):
        book.active.append(row)
    arsenal = book.create_sheet("Arsenal")
    for row in (["Name", "Range", "ROF", "AT", "FP"], ["6 pdr", '24"/60cm', 3, 10, "4+"]):
        arsenal.append(row)
    book.save("force.xlsx")
    assert read_force("force.xlsx").platoons[0].teams[0].weapons == (SIX_POUNDER,)
    write_arsenal([SIX_POUNDER], "mine.csv")
    assert teams_in("Troop,1,Gun,Medium,,6 pdr,,,,", arsenal=read_arsenal("mine.csv"))[0].weapons == (SIX_POUNDER,)


@pytest.mark.parametrize(
    ("cells", "column", "allowed"),
    [
        (",6 pdr,far,3,10,4+", "Range", "number"),
        (',6 pdr,"24""/80cm",3,10,4+', "Range", "differ"),
        (",6 pdr,24,30,10,4+", "ROF", "12"),
        (",6 pdr,24,3,-1,4+", "Anti-tank", "30"),
        (",6 pdr,24,3,10,9+", "Firepower", "1 to 7"),
        (",6 pdr,24,3,10,", "Firepower", "stat line needs"),
        (",6 pdr,,,,", "Weapon", "no figures"),
        ("3/2,6 pdr,24,3,10,4", "Armour", "3/2/1"),
    ],
)
def test_a_bad_stat_names_its_row_its_column_and_what_is_allowed(cells, column, allowed):
    with pytest.raises(kit.BadFile, match=f"(?is)row 2.*{column}.*{allowed}"):
        teams_in(f"Troop,1,Tank,Fully-tracked,{cells}")


def test_armour_that_a_spreadsheet_took_for_a_date_is_refused():
    with pytest.raises(kit.BadFile, match="date"):
        teams_in("Troop,1,Tank,Fully-tracked,03/02/2001,gun,,,,")


def test_a_bad_stat_line_is_not_blamed_on_the_rows_that_name_it():
    with pytest.raises(kit.BadFile, match="row 2") as refusal:
        teams_in("Troop,1,Gun,Light,,6 pdr,far,3,10,4\nOther,1,Gun,Light,,6 pdr,,,,")
    assert "row 3" not in str(refusal.value)
