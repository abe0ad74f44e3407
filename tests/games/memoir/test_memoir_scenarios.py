import json
from pathlib import Path

import pypdfium2
import pytest

import kit
from kit.draw.live import label_rows
from kit.games import memoir
from kit.games.memoir.pieces import SLOTS, UNITS
from tests.games.memoir.boards import MOTLEY, m44
from tests.outside import ROOT, read_by

TEXT = json.dumps(MOTLEY, ensure_ascii=False, indent=2)


def motley():
    return read_by(memoir.read_scenario, TEXT.encode(), "motley.m44")


def content_of(board):
    memoir.write_scenario(board, "written.m44")
    return Path("written.m44").read_bytes()


def written(board):
    return json.loads(content_of(board))


def test_a_motley_file_is_read():
    board = motley()
    assert (board.type, board.face, board.name) == ("breakthrough", "winter", "La Côte <gelée>")
    assert {at: (unit.side, unit.arm, unit.figures) for at, unit in board.units.items()} == {
        (16, 4): ("allies", "armour", 4),
        (1, 1): ("axis", "artillery", None),
        (5, 5): ("axis", "plane", None),
        (3, 3): (None, None, None),
    }
    assert (board.terrain[0, 0].kind, board.terrain[0, 0].orientation) == ("river", 2)
    assert (board.structures[1, 1].kind, board.obstacles[1, 1].kind) == ("bunker", "sandbags")
    assert (board.labels, board.tags) == ({(1, 2): "Côte 112"}, {(1, 1): ["medal1"]})
    assert board.briefing()["historical"] == "Un.\nDeux & trois."
    assert board.briefing("DE") == {"name": "Die Höhe"}


def test_unknown_pieces_are_listed_and_drawn_under_their_names():
    assert [piece.name for piece in motley().unknown] == ["<b>lava</b>", "cavpol"]
    assert {"<b>lava</b>", "cavpol", "Côte 112"} <= {
        label["text"] for label in json.loads(label_rows(motley().scene()))
    }


@pytest.mark.parametrize(
    "content", [TEXT.encode(), (ROOT / "examples/memoir-last-light.m44").read_bytes(), b'{"board": {}}']
)
def test_a_file_is_written_back_as_it_was(content):
    Path("in.m44").write_bytes(content)
    memoir.write_scenario(memoir.read_scenario("in.m44"), "out.m44")
    assert json.loads(Path("out.m44").read_bytes()) == json.loads(content)


def test_edits_change_only_what_was_edited_even_through_a_save():
    battle = memoir.Battle(motley())
    battle.do(memoir.Move((16, 4), (2, 12)))
    battle.do(memoir.Losses((2, 12)))
    battle.do(memoir.Rotate((0, 0)))
    battle.do(memoir.Place("allied infantry", (8, 8)))
    kit.save(battle, "battle.json")
    expected = json.loads(TEXT)
    hexagons = expected["board"]["hexagons"]
    hexagons[1]["unit"] = {"name": "tank2brit", "nbr_units": 3, "badge": "badge24"}
    hexagons[2]["terrain"]["orientation"] = 3
    hexagons[:] = [*hexagons[1:], {"row": 8, "col": 8, "unit": {"name": "infbrit"}}]
    assert written(kit.load("battle.json").board) == expected


@pytest.mark.parametrize(
    ("type", "face"),
    [("standard", "beach"), ("breakthrough", "beach"), ("overlord", "desert"), ("standard", "winter")],
)
def test_every_known_piece_is_drawn_written_and_read_on_a_new_board(type, face):
    battle = memoir.Battle(memoir.Board(type, face))
    names = [*SLOTS, *UNITS][:: 1 if type == "overlord" else 20]
    for number, (name, at) in enumerate(zip(names, battle.board.grid.hexes, strict=False)):
        battle.do(memoir.Place(name, at, orientation=number % 6 + 1))
    again = read_by(memoir.read_scenario, content_of(battle.board), "mine.m44")
    assert (again.type, again.face, again.pieces, again.unknown) == (type, face, battle.board.pieces, [])
    assert sum(bool(mark.key) for mark in again.scene().marks) == len(names)


def test_a_standard_beach_has_four_rows_of_land_three_of_beach_and_two_of_water():
    board = memoir.Board(face="beach")
    bands = [mark for mark in board.scene().marks if mark.role.name]
    rows = [
        [band.role.name for band in bands if band.shape.contains(board.grid.outline((r, r), 0.9))] for r in range(9)
    ]
    assert rows == [[]] * 4 + [["beach"]] * 3 + [["shallows"], ["sea"]]


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.replace("\\t", "\t").encode() + b"\0",
    ],
    ids=["bom", "utf-16", "windows", "raw tabs"],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read_by(memoir.read_scenario, content, "motley.m44") == motley()


def test_a_scenario_s_words_lose_their_control_characters_and_spell_accents_one_way():
    typed = "Co\u0302te\x00 112\x1b"
    fields = {"board": {"labels": [{"row": 0, "col": 0, "text": [typed]}]}, "text": {"en": {"name": typed}}}
    board = read_by(memoir.read_scenario, json.dumps(fields).encode(), "hill.m44")
    assert board.briefing()["name"] == board.labels[0, 0] == "C\xf4te 112"


def test_a_place_name_runs_on_after_a_hyphen_and_keeps_off_the_obstacles():
    labels = [{"row": 4, "col": 8, "text": ["Coleville-", "sur-Mer"]}, {"row": 0, "col": 0, "text": ["A -", "B "]}]
    hexagons = [{"row": 4, "col": col, "obstacle": {"name": "wire"}} for col in (6, 8, 10)]
    board = read_by(memoir.read_scenario, m44(*hexagons, labels=labels), "beach.m44")
    assert board.labels == {(4, 8): "Coleville-sur-Mer", (0, 0): "A - B"}
    [label] = (each for each in json.loads(label_rows(board.scene())) if each["text"].startswith("Cole"))
    wire = [mark.shape for mark in board.scene().marks if mark.role.name == "wire"]
    assert all(abs(label["y"] - each.centroid.y) > 0.3 for each in wire)


@pytest.mark.parametrize("type", ["standard", "breakthrough", "overlord"])
def test_the_set_up_sheet_names_its_board_and_shows_the_sea_in_blue(type):
    kit.print_out(memoir.Battle(memoir.Board(type, "beach")), "sheet.pdf", sheet="set-up")
    page = pypdfium2.PdfDocument("sheet.pdf")[0]
    text = page.get_textpage()
    assert f"Use the {type} board" in text.get_text_range()
    left, bottom, _, top = text.get_charbox(text.search("sea", match_whole_word=True).get_next()[0])
    red, _, blue = page.render(2).to_pil().getpixel((2 * (left - 14), 2 * (page.get_height() - (bottom + top) / 2)))[:3]
    assert blue - red > 40


def test_a_piece_that_is_listed_twice_over_is_one_piece():
    hexagon = {"row": 0, "col": 0, "terrain": {"name": "woods"}}
    assert written(read_by(memoir.read_scenario, m44(hexagon, hexagon), "twice.m44"))["board"]["hexagons"] == [hexagon]


BAD_FILES = [
    (b"", "the file is empty"),
    (b"%PDF-1.4 \xff\x00", "isn't JSON"),
    (b"[1, 2]", "has no board"),
    (b'{"zerzura": 1, "kind": "memoir"}', "a Zerzura save"),
    (TEXT.encode()[:900], "cut off at line"),
    (b'{"board": {}, "x": NaN}', "a number or a letter"),
    (b'{"board": {}, "x": ' + b"[" * 50 + b"]" * 50 + b"}", "nest more than 40 deep"),
    (b"[" * 100_000, "nest more than 40 deep"),
    (b'{"board": {"type": "standard", "type": "overlord"}}', "gives 'type' twice"),
    (b" " * 2_000_001, "over the limit of 2 MB"),
    (m44({"row": 9, "col": 1}), r"\(9, 1\) is off the board"),
    (m44({"row": 0, "col": 1}), r"\(0, 1\) is no hex"),
    (m44({"row": 0}), "hexagons.0.col is missing"),
    (m44(*[{"row": 0, "col": 0}] * 2001), "at most 2000"),
    (m44({"row": 0, "col": 0, "unit": {"name": "infus", "nbr_units": "lots"}}), "nbr_units is 'lots'"),
    (m44(*({"row": 0, "col": 0, "unit": {"name": name}} for name in ("infus", "gunus"))), "its unit 2 times"),
    (m44(type="overload"), "Did you mean 'overlord'"),
    (m44(face="moon"), "no board face called 'moon'"),
]


@pytest.mark.parametrize(("content", "cause"), BAD_FILES, ids=[cause for _, cause in BAD_FILES])
def test_a_bad_file_is_refused_by_name_and_cause(content, cause):
    Path("bad.m44").write_bytes(content)
    with pytest.raises(kit.BadFile, match=f"bad.m44: .*{cause}"):
        memoir.read_scenario("bad.m44")
