"""The Print tab: whichever sheets the game has, to download."""

import io
import zipfile
from typing import Any

from kit.desk.form import Form
from kit.files.disk import file_name
from kit.paper.papers import papers_of
from kit.paper.printing import Sheet, printed, sheets_of
from kit.play.game import Game

TICKED = "Those ticked below"

SHEETS = {
    Sheet.SET_UP: ("Set-up sheet", "A map to lay the game out from, with only what both sides know."),
    Sheet.TEMPLATES: ("Templates", "Outlines at full size, to cut round. Print them at 100%."),
    Sheet.BRIEFING: ("Briefing", "One side's map and orders, with only what that side knows."),
    Sheet.REFERENCE: ("Reference card", "The rule tables, with your house rules."),
    Sheet.MARKERS: ("Markers", "Counters to cut out."),
}


def fill_print(form: Form, game: Game[Any]) -> None:
    papers = papers_of(game)
    offered = {SHEETS[sheet][0]: sheet for sheet in sheets_of(papers)}
    form.heading("On paper")
    label = form.choice("Sheet", offered)
    sheet, options = offered[label], dict[str, Any]()
    form.say(SHEETS[sheet][1], "faint")
    if sheet is Sheet.BRIEFING:
        options["side"] = form.choice("Side", papers.sides)
    ticking = sheet is Sheet.TEMPLATES and form.choice("Pieces", ("All the terrain", TICKED)) == TICKED
    paper, ending = form.choice("Paper", ("A4", "Letter")), form.choice("Format", ("PDF", "SVG", "PNG"))
    what = file_name(f"{options.get('side', '')} {label.lower()}")
    name = f"{file_name(papers.title)} - {what}.{ending.lower()}"
    form.download(f"Download the {ending}", lambda: _download(game, name, sheet=sheet, paper=paper, **options))
    if ticking and papers.table:  # last, so that a long list leaves the button in sight
        options["pieces"] = [piece.name for piece in papers.table if form.tick(piece.name)]


def _download(game: Game[Any], name: str, **options: Any) -> tuple[str, bytes]:
    """One file, or a zip of several."""
    files = printed(game, name, **options)
    first, *more = files
    if not more:
        return name, files[first]
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as folder:
        for path, content in files.items():
            folder.writestr(zipfile.ZipInfo(path.name), content, zipfile.ZIP_DEFLATED)
    return f"{first.stem}.zip", archive.getvalue()
