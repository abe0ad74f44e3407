"""Sharing a game, at the foot of the Print tab: the battle report, and Binder links."""

from html import escape
from typing import Any

from kit.desk.form import Form
from kit.files.disk import file_name
from kit.paper.links import START, binder_links
from kit.paper.papers import papers_of
from kit.paper.report import report
from kit.play.game import Game
from kit.play.objections import Illegal

ANYONE = "anyone"


def fill_report(form: Form, game: Game[Any]) -> None:
    papers = papers_of(game)
    form.heading("Battle report, as a web page")
    reader = form.choice("Report for", (ANYONE, *papers.insiders)) if papers.insiders else ANYONE
    side = None if reader == ANYONE else reader
    name = f"{file_name(papers.title)} report{f' for {side}' * bool(side)}.html"
    form.download("Download report", lambda: (name, report(papers, side)))


def fill_links(form: Form) -> None:
    if not form.tick("Make a Binder link"):
        return None
    repository = form.entry("Repository", hint="https://github.com/NAME/REPOSITORY")
    notebook = form.entry("Notebook", hint=START)
    if not repository.strip():
        return form.say("Push your notebook and save to a public repository, then give its address.", "faint")
    try:
        links = binder_links(repository, notebook.strip() or None)
    except Illegal as refusal:
        return form.say(refusal.objections[0].message, "strong")
    views = {"JupyterLab": links.lab, "App": links.app}
    anchors = (f'<a href="{escape(link)}" target="_blank" rel="noopener">{view}</a>' for view, link in views.items())
    form.html(f"Right-click to copy: {' · '.join(anchors)}")
    return form.say("Anyone can read the repository. Of a game with secrets, publish the onlooker's save.", "faint")
