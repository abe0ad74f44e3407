"""Sheets as people save them, read through `kit.read_terrain`."""

import io
import math
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import shapely

import kit

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

HEADER = "name,kind,x,y,width,depth"
CLEAN = f"{HEADER}\nCôte 112,hill,16,14.5,12,9\nNA,wood,40,30,8,6\n"
PIECES = [
    kit.Piece("Côte 112", "hill", shapely.box(10, 10, 22, 19)),
    kit.Piece("NA", "wood", shapely.box(36, 27, 44, 33)),
]


def read(content, name="t.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return kit.read_terrain(name, **options)


def faults(content, name="t.csv", **options):
    with pytest.raises(kit.BadFile) as error:
        read(content, name, **options)
    return str(error.value)


def workbook(formats=None, **worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in worksheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in (formats or {}).items():
            sheet[cell].number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


def rezipped(content, change):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(made := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name else old.read(name))
    return made.getvalue()


ROWS = [HEADER.split(","), ["Côte 112", "hill", 16, 14.5, 12, 9], ["NA", "wood", 40, 30, 8, 6]]

SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("14.5", '"14,5"'),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends, with a mark": CLEAN.replace("\n", "\r").encode("utf-8-sig"),
    "a sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "titles, blanks and a total": "My table; by name, kind\n\n"
    + CLEAN.replace("\nNA", "\n,,,\n# Trees\nNA")
    + "Total,,,,20,15",
    "case and spaces": " NAME , Kind ,X,Y, Width:,DEPTH\n Côte  112 , HILL , 16 ,14.5,12,9\nNA,Wood,40,30,8,6",
    "trailing commas": CLEAN.replace("9\n", "9,\n").replace("6\n", "6,\n"),
    "units in cells": f"{HEADER}\nCôte 112,hill,1' 4\",14½”,1 ft,9 in.\nNA,wood,101.6 cm,762mm,8'',6 inches",
    "units in the header": "name,kind,x (cm),y_mm,width in feet,depth [”]\n"
    "Côte 112,hill,40.64,368.3,1,9\nNA,wood,101.6,762,2/3,6",
    "a row of units": f"{HEADER}\n,-,(in),in,ft,in\nCôte 112,hill,16,14 1/2,1,9\nNA,wood,40,30,⅔,6",
    "a column of units": f"{HEADER},unit\nCôte 112,hill,16,14.5,12,9,\nNA,wood,101.6,76.2,20.32,15.24,cm",
    "Markdown": "```\n|name|kind|x|y|width|depth|\n"
    "|---|---|---|---|---|---|\n|Côte 112|hill|16|14.5|12|9|\n|NA|wood|40|30|8|6|\n```",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_reads_like_a_clean_one(way):
    assert read(SAVED[way]) == PIECES


def test_a_frame_and_a_workbook_read_like_it_too():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).assign(angle=[None, math.nan])
    assert kit.read_terrain(frame) == kit.read_terrain(frame.set_index("name")) == PIECES
    titled = [["My table"], [], *([None, *row] for row in ROWS)]
    assert read(workbook(Notes=[["Bring dice"]], Desert=titled), "t.xlsx") == PIECES


def test_bare_numbers_are_in_the_unit_asked_for_and_sizes_are_physical():
    [piece] = read(f'{HEADER}\nA,hill,50,40,10",20', unit="cm")
    assert piece.shape.bounds == pytest.approx((50 - 12.7, 30, 50 + 12.7, 50))
    with pytest.warns(UserWarning, match="in cm; bare numbers in the rest are read as inches"):
        read("name,kind,x,y,width (cm),depth (cm)\nA,hill,5,5,2,2")


def test_angles_ellipses_and_wkt():
    turned, oval, drawn = read(
        "name;kind;x (cm);y (cm);width (cm);depth (cm);angle;shape\nA;hill;20;20;10;2;45°;\nB;hill;20;20;10;4;90;Oval\n"
        "C;hill;;;;;;polygon ((0 0, 25.4 0, 0 12.7))",
        unit="cm",
    )
    assert turned.shape.contains(shapely.Point(23, 23))
    assert not turned.shape.contains(shapely.Point(23, 17))
    assert oval.shape.bounds == (18, 15, 22, 25)
    assert oval.shape.area == pytest.approx(math.pi * 5 * 2, rel=0.002)
    assert drawn.shape.area == pytest.approx(25.4 * 12.7 / 2)
    assert kit.read_terrain("t.csv", "in")[2].shape.bounds == pytest.approx((0, 0, 10, 5))


def test_a_name_stays_a_name():
    names = ["007", "1.50", "1e3", "NA", "nan", "None", "null", "-", "TRUE", "1/2", "#N/A", "Total", "#1"]
    assert [piece.name for piece in read("\n".join([HEADER, *(f"{name},hill,5,5,2,2" for name in names)]))] == names
    rows = [ROWS[0], *([name, "hill", 5, 5, 2, 2] for name in (7, 112, "=1+1"))]
    assert [piece.name for piece in read(workbook({"A2": "000"}, T=rows), "t.xlsx")] == ["007", "112", "=1+1"]


def test_every_fault_is_given_at_once_with_its_place_value_and_mend():
    lines = faults(
        f"Title\n{HEADER},shape\nA,hill,abc,5,-2,2,\n\nA,,5,5,2,,elipse\nB,hill,5,5,2 yards,2,\n"
        'C,hill,,,,,"POLYGON ((0 0, 2 2, 2 0, 0 2))"'
    ).splitlines()
    starts = [
        "row 3, column x, 'abc': It is not a number. Type one",
        "row 3, column width, '-2': A size must be more than 0",
        "row 5, column kind: It has no value",
        "row 5, column shape, 'elipse': There is no shape called 'elipse'. Did you mean 'ellipse'?",
        "row 5, column name: 'A' is already the name in row 3",
        "row 6, column width, '2 yards': 'yards' is no unit",
        "row 7, column shape, 'POLYGON ((0 0, 2 2, 2 0, 0 2))': The shape crosses itself near (1, 1)",
    ]
    assert [line[: len(start) + 7] for line, start in zip(lines, starts, strict=True)] == [
        f"t.csv, {s}" for s in starts
    ]


def test_what_1_234_means_is_settled_by_the_other_numbers_or_refused():
    header = HEADER.replace(",", ";")
    assert read(f"{header}\nA;hill;1,125;5,5;2;2")[0].centre == (1.125, 5.5)
    assert read(f"{header}\nA;hill;1.125;0,125;2;2".replace("0,125", "5"))[0].centre == (1.125, 5)
    assert "could mean 1125 or 1.125" in faults(f"{header}\nA;hill;1,125;5;2;2")
    assert "could mean 1125 or 1.125" in faults(f"{header}\nA;hill;1.125;5,5;2;2")
    assert read(f"{header}\nA;hill;1.270,0 mm;5,5;2;2")[0].centre == (50, 5.5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "empty below its header"),
        ("A,hill,5,5,2,2", "no row names the columns"),
        ("name,kind,x,y,widht,depth\nA,hill,5,5,2,2", "no column called width. If 'widht' is meant"),
        (f"{HEADER},Width\nA,hill,5,5,2,2,3", "are the same column"),
        ("name,kind,x (hexes),y,width,depth\nA,hill,5,5,2,2", "names no unit of length"),
        (f"{HEADER},angle (clockwise)\nA,hill,5,5,2,2,30", "turns the wrong way"),
        (f"{HEADER}\nA,hill,5,5,2,5,2", "row 2: It has 7 cells, and the header has 6"),
        (f"{HEADER},angle\nA,hill,5,5,2,5,2,\nB,hill,5,5,2,2,", "row 2: It has 8 cells"),
        (f'{HEADER},notes\nA,hill,5,5,2,2,"big\nB,hill,5,5,2,2,', "row 2: .*not closed"),
        (f'{HEADER},notes\nA,hill,5,5,2,2,"big\nB,hill,5,5,2,2,3"\n', "row 2: .*not closed"),
        (f"{HEADER}\nA,hill,5,5,02-Jan,2", "column width, '02-Jan': It is a date"),
        (f"{HEADER}\nA,hill,5,5,21/2,2", "Type 2 1/2, or 10.5"),
        (f"{HEADER}\nA,hill,5,5,1/0,2", "not one number"),
        (f"{HEADER}\nA,hill,1e999,nan,2,2", "too large.*\n.*not a number"),
        (f"{HEADER},part of\nWadi,wadi,5,5,2,2,\n,gap,5,5,1,1,Wady", "row 3.*Did you mean 'Wadi'"),
        (f'{HEADER},shape\nA,hill,,,,,"LINESTRING (0 0, 1 1)"', "row 2: A is a LineString"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "damaged or cut off, or has a password"),
        (b"PK\x03\x04 and no more", "damaged or cut off"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "a picture, not a sheet. Type"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(50), "a picture, not a sheet. Type"),
        (b"%PDF-1.4", "a document, not a sheet. Copy"),
        (b"\1\2\3\4\5\0\0\0", "not text"),
    ],
)
def test_a_bad_sheet_names_its_cause(content, cause):
    with pytest.raises(kit.BadFile, match=f"t.csv.*{cause}"):
        read(content)


def test_a_column_that_may_be_misspelt_is_not_passed_over_in_silence():
    with pytest.warns(UserWarning, match="'angel' is not read. If it is meant for angle"):
        read(f"{HEADER},angel\nA,hill,5,5,2,2,30")


def test_what_a_spreadsheet_does_to_cells():
    found = faults(workbook(T=[ROWS[0], ["A", "hill", datetime(2025, 1, 2), "=B1*2", "#REF!", "=1+1"]]), "t.xlsx")
    assert "column x, '2025-01-02': It is a date" in found
    assert "column y, '=B1*2': It is a formula with no saved result" in found
    assert "column width, '#REF!': It is a formula's error" in found
    assert "column depth, '=1+1': It is a formula" in found
    book = workbook({"E2": '0.0" cm"', "F2": '# ?/?\\"'}, T=[ROWS[0], ["A", "hill", "=2*A9", 5, 25.4, 2]])
    calculated = rezipped(book, lambda xml: xml.replace(b"</f><v />", b"</f><v>8</v>").replace(b"<v></v>", b"<v>8</v>"))
    assert read(calculated, "t.xlsx")[0].shape.bounds == (3, 4, 13, 6)


def test_several_worksheets_are_never_guessed_between():
    both = workbook(North=ROWS[:2], South=[ROWS[0], ROWS[2]])
    assert "'North' and 'South' could each be the terrain" in faults(both, "t.xlsx")
    assert read(both, "t.xlsx", sheet="south") == PIECES[1:]
    assert "Did you mean 'South'" in faults(both, "t.xlsx", sheet="Suoth")
    assert read(workbook(Collection=ROWS[:2], Terrain=ROWS), "t.xlsx") == PIECES


def test_a_zip_that_is_no_workbook_says_so():
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        archive.writestr("Index/Document.iwa", "")
    assert "not an .xlsx, .xls or .ods workbook" in faults(made.getvalue(), "t.numbers")


def test_every_column_that_has_values_and_is_not_read_is_named():
    rows = 'no,depth,notes,spare,,name,kind,x,y,width\n1,9,"a,\nb",,,Côte 112,hill,16,14.5,12\n2,6,,,?,NA,wood,40,30,8'
    with pytest.warns(UserWarning, match=r"from the columns 'no', 'notes' and number 5 \(with no header\)\.$"):
        assert read(rows) == PIECES


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods"])
def test_a_workbook_is_read_as_a_person_sees_it(ending):
    """One sheet, saved three ways by a spreadsheet program."""
    with pytest.warns(UserWarning, match="Hidden") as warned:
        pieces = kit.read_terrain(Path(__file__).with_name(f"as-seen.{ending}"))
    assert [(piece.name, piece.kind, piece.shape.bounds) for piece in pieces] == [
        ("Côte 112", "hill", (10, 10, 22, 19)),
        ("007", "hill", (38, 28, 42, 32)),  # its kind is merged down, and its width across its depth
        ("Old Grove", "wood", (55, 7, 65, 13)),  # a formula, and a width shown as 25.4 cm
    ]
    assert str(warned[0].message).partition(f".{ending}: ")[2] == (
        "Hidden, and so left out: row 5. Merged into one cell, and so left out as a title: row 6. "
        "Crossed out, and so left out: row 7. Hidden, but read all the same: the column 'y'."
    )


def test_a_number_shown_as_a_per_cent_is_no_length():
    assert "column width, '50%'" in faults(workbook({"E2": "0%"}, T=[ROWS[0], ["A", "hill", 5, 5, 0.5, 2]]), "t.xlsx")


def test_limits():
    assert "limit of 10 MB" in faults(b"a" * 10_000_001)
    assert "unpacks to over the limit of 30 MB" in faults(
        rezipped(workbook(T=ROWS), lambda xml: xml + b" " * 30_000_000)
    )
    assert "limit of 20,000 rows" in faults(HEADER + "\nA" * 20_001)
    assert "2,001 pieces, and the limit is 2,000" in faults(
        HEADER + "".join(f"\n{n},hill,1,1,1,1" for n in range(2001))
    )
    assert "nest more than 32 deep" in faults(f'{HEADER},shape\nA,hill,,,,,"{"GEOMETRYCOLLECTION (" * 100_000}"')
    circle = shapely.Point(0, 0).buffer(9, quad_segs=1300).wkt
    assert "simplify it to 5000" in faults(f'{HEADER},shape\nA,hill,,,,,"{circle}"')
    assert len(faults(HEADER + "\nA" * 500).splitlines()) == 101
    assert "over 2,000,000 cells" in faults(
        rezipped(workbook(T=ROWS), lambda xml: xml.replace(b'r="3"', b'r="999999999"'))
    )


def test_a_collection_has_counts_and_no_places():
    Path("c.csv").write_text("name,kind,qty,width,depth\n,hill,2,12,8\nHill 2,hill,,30.48 cm,4\nSold,wood,0,2,2")
    pieces = kit.read_collection("c.csv")
    assert [(each.name, each.shape.area, each.centre) for each in pieces] == [
        ("Hill", 96, (0, 0)),
        ("Hill 3", 96, (0, 0)),
        ("Hill 2", 48, (0, 0)),
    ]
