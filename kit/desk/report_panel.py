"""The battle report's button, at the foot of the Print tab."""

from typing import Any

from kit.desk.form import Form
from kit.files.disk import file_name
from kit.paper.papers import papers_of
from kit.paper.report import report
from kit.play.game import Game

ANYONE = "anyone"


def fill_report(form: Form, game: Game[Any]) -> None:
    papers = papers_of(game)
    form.heading("Battle report, as a web page")
    reader = form.choice("Report for", (ANYONE, *papers.insiders)) if papers.insiders else ANYONE
    side = None if reader == ANYONE else reader
    name = f"{file_name(papers.title)} report{f' for {side}' * bool(side)}.html"
    form.download("Download report", lambda: (name, report(papers, side)))
