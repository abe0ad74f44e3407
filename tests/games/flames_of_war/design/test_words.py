"""A player's title, notes, labels and arrows reach the map, the briefings and the report."""

from html import escape

import pypdfium2
import pytest
from PIL import Image

import kit
from kit.games import flames_of_war
from kit.games.flames_of_war import chart, design
from tests.hands import enter, gesture, press, words

EDITS = (
    design.Describe("Bir <Hakeim> $1$", "Hold the well.\n\n  No <b>retreat</b>. "),
    design.Label("To Tobruk", (60, 44)),
    design.Arrow([(5, 5), (20, 12), (90, 12)], "Ariete"),
)


@pytest.fixture
def table():
    desert = design.Design()
    for edit in EDITS:
        desert.do(edit)
    return desert.table


def test_they_reach_a_game_s_briefing_report_and_save(table, tmp_path):
    kit.save(chart.Raid(table, chart.example().state.forces), tmp_path / "raid.json")
    raid = kit.load(tmp_path / "raid.json")
    assert raid.state.table.annotations[1].points[-1] == (72, 12)
    kit.print_out(raid, tmp_path / "b.pdf", sheet="briefing", side="attacker")
    kit.write_report(raid, tmp_path / "r.html")
    printed = pypdfium2.PdfDocument(tmp_path / "b.pdf")[0].get_textpage().get_text_range()
    page = (tmp_path / "r.html").read_text("utf-8")
    for said in "Bir <Hakeim> $1$", "Hold the well.", "No <b>retreat</b>.", "To Tobruk", "Ariete":
        assert said in printed
        assert escape(said) in page


def test_the_map_alone_is_a_png_or_an_svg(table, tmp_path):
    kit.write_map(table, tmp_path / "map.png")
    kit.write_map(design.Design(table), tmp_path / "map.svg")
    assert Image.open(tmp_path / "map.png").width == 1600
    assert all(each in (tmp_path / "map.svg").read_text("utf-8") for each in ("Hakeim", "To Tobruk"))
    with pytest.raises(kit.BadFile, match=r"End it in \.png or \.svg"):
        kit.write_map(table, tmp_path / "map.gif")


def test_by_mouse():
    desk = flames_of_war.designer(kit.Table(72, 48))
    press(desk, "Table", "Notes", "add a label")
    gesture(desk, "click", at=(30, 30))
    enter(desk, "Words", "Sand sea")
    gesture(desk, "drop", key=desk.selected, by=(5, -5))
    press(desk, "add an arrow")
    gesture(desk, "click", at=(9, 9))
    assert "drawn by dragging" in words(desk)
    gesture(desk, "sketch", points=[(5, 5), (10, 5.01), (20, 5)])
    enter(desk, "Title", "Kufra")
    press(desk, "Size")
    enter(desk, "Usual", "8 × 4 ft")
    label, arrow = desk.game.table.annotations
    assert (label.text, *label.points[0], len(arrow.points)) == ("Sand sea", pytest.approx(35 * 96 / 72), 25, 2)
    gesture(desk, "delete")
    assert (desk.game.table.title, desk.game.table.annotations) == ("Kufra", (label,))
    desk.close()
