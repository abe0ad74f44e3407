"""Sheets that can be read, but may not mean what they are read as, and so come with a warning."""

from pathlib import Path

import pytest
import shapely

import kit

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

HEADER = "name,kind,x,y,width,depth"
SHEET = f"{HEADER}\nKnoll,hill,16,14,12,8\n"
PIECES = [kit.Piece("Knoll", "hill", shapely.box(10, 10, 22, 18))]


def read(content, **options):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return kit.read_terrain("t.csv", **options)


@pytest.mark.parametrize(
    ("content", "unit", "doubt"),
    [
        (f"All measurements in CM\n{SHEET}", "in", "Row 1 speaks of cm, but bare numbers are read as inches"),
        (f"Saturday,180x120cm\n{SHEET}", "in", "Row 1 speaks of cm"),
        (f"{SHEET}# sizes in inches\n", "cm", "Row 3 speaks of in, but bare numbers are read as centimetres"),
        (f"{SHEET}\nSizes are in mm\n", "cm", "From row 4 on, it is taken for a footnote.*Row 4 speaks of mm"),
    ],
)
def test_a_remark_that_names_another_unit_is_not_passed_over(content, unit, doubt):
    with pytest.warns(UserWarning, match=doubt):
        assert read(content, unit=unit) == PIECES


@pytest.mark.parametrize("title", ["Terrain for 15 mm figures", "In inches, not cm", "Comm post in the desert"])
def test_a_title_that_casts_no_doubt_brings_no_warning(title):
    assert read(f"{title}\n{SHEET}") == PIECES


def test_a_lone_name_straight_after_the_rows_is_a_fault_and_no_footnote():
    with pytest.raises(kit.BadFile, match="row 3, column kind: It has no value"):
        read(f"{SHEET}Oas")


@pytest.mark.parametrize("header", ["Facing", "rotation cw", "angle clockwise", "Angle of turn", "bearing"])
def test_a_column_that_may_be_the_angle_is_asked_about(header):
    with pytest.warns(UserWarning, match=f"{header!r} is not read. If it is meant for angle"):
        assert read(f"{HEADER},{header}\nKnoll,hill,16,14,12,8,90") == PIECES


def test_a_column_that_may_be_a_missing_one_is_suggested():
    with pytest.raises(kit.BadFile, match=r"no column called depth\. If 'height' is meant for it"):
        read(SHEET.replace("depth", "height"))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Côte", "mac_roman"), ("Béthune", "mac_roman"), ("Höhe", "cp850"), ("Высота", "cp1251"), ("Łąka", "cp1250")],
)
def test_letters_that_look_garbled_are_pointed_out(name, encoding):
    with pytest.warns(UserWarning, match="looks wrong, save it as CSV UTF-8"):
        read(SHEET.replace("Knoll", name).encode(encoding))


@pytest.mark.parametrize("name", ["Côte d\u2019Azur", "Großer Müggelberg", "“Sacré-Cœur”", "São João"])
def test_western_letters_are_taken_on_trust(name):
    assert read(SHEET.replace("Knoll", name).encode("cp1252"))[0].name == name


def test_a_whole_worksheet_of_blank_rows_at_the_foot_is_no_fault():
    assert read(SHEET + ",,,,,\n" * 1_048_574) == PIECES
