import io
import zipfile

import pypdfium2
import pytest

from kit.games import memoir
from kit.games.flames_of_war import chart
from tests.hands import enter, find, press


def test_the_tab_offers_only_what_the_game_has():
    desk = memoir.desk()
    press(desk, "Print")
    assert find(desk, "Sheet").options == ("Set-up sheet", "Briefing", "Reference card")
    with pytest.raises(LookupError):
        find(desk, "Pieces")
    enter(desk, "Sheet", "Briefing")
    enter(desk, "Side", "axis")
    name, content = find(desk, "Download the PDF").give()
    assert name.endswith(" - axis briefing.pdf")
    assert "Briefing: Axis" in pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range()


def test_ticked_templates_of_several_pages_come_as_a_zip():
    desk = chart.desk()
    press(desk, "Print")
    enter(desk, "Sheet", "Templates")
    enter(desk, "Pieces", "Those ticked below")
    press(desk, "Gara Hill")
    enter(desk, "Format", "SVG")
    name, content = find(desk, "Download the SVG").give()
    archive, stem = zipfile.ZipFile(io.BytesIO(content)), name.removesuffix(".zip")
    assert archive.namelist() == [f"{stem}.svg", f"{stem}-2.svg"]
    assert "Gara Hill · tile 2 of 2" in archive.read(f"{stem}-2.svg").decode()
