"""The tabs that every desk has: Log, Rules and Print."""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import partial
from html import escape
from typing import Any

from kit.desk.form import Form
from kit.desk.tray import throw_html
from kit.files.disk import file_name
from kit.files.toml_rules import LARGEST, rules_from_bytes, rules_to_bytes
from kit.paper.links import START, binder_links
from kit.paper.papers import Papers, papers_of
from kit.paper.printing import Sheet, map_bytes, printed, sheets_of
from kit.paper.report import report
from kit.play.actions import Action, AmendRules
from kit.play.game import Game
from kit.play.history import Step
from kit.play.house_rules import Rules, Standing
from kit.play.names import Name, counted
from kit.play.objections import Illegal

LINES = 60


def fill_log(form: Form, game: Game[Any], latest: Callable[[int], Sequence[tuple[int, Step]]]) -> None:
    """`latest` gives up to so many steps with their numbers, the newest first."""
    steps = latest(LINES + 1)
    if seen := sum(len(step.throws) for step in game.steps[game.position :]):
        form.say(f"Undone: {counted(seen, 'later roll')}.", "undone")
    for number, step in steps[:LINES]:
        _fill_undone(form, game, number)
        form.say(f"{number} · {step.entry.moment}", "faint")
        fill_step(form, step)
    if len(steps) <= LINES:
        _fill_undone(form, game, 0)
    if not 0 < len(steps) <= LINES:
        form.say("Slide back for earlier steps." if steps else "Nothing has happened yet.", "faint")


def _fill_undone(form: Form, game: Game[Any], position: int) -> None:
    for each in reversed(game.undone):
        if each.position == position:
            form.say(f"Undone: {each.what}", "undone")
            form.html("".join(map(throw_html, each.throws)))


def fill_step(form: Form, step: Step) -> None:
    form.say(step.entry.line)
    form.html("".join(map(throw_html, step.throws)))
    for objection in step.overruled:
        form.say(f"The umpire overruled {objection}", "faint")


_STANDINGS = (
    "Printed: on the rule sheet. Published: from a play aid, not checked against the rulebook. "
    "Assumed: our reading, which nothing confirms. If you own the book, put them right here."
)


def fill_rules(form: Form, rules: Rules, do: Callable[[Action[Any]], object]) -> None:
    rows = {key.replace("_", " "): (key, *rest) for key, *rest in rules.rows()}
    key, _, standing, meaning = rows[form.choice("Rule", rows)]
    form.say(f"{meaning} ({standing}).")

    def amend(value: Any) -> None:
        do(AmendRules({key: value}))

    _edit(form, rules, key, "Value", getattr(rules, key), amend)
    if standing is Standing.HOUSE_RULE:
        form.button("Back to the usual value", lambda: amend(type(rules).model_fields[key].default))
    with form.row():
        form.download("Download TOML", lambda: ("house-rules.toml", rules_to_bytes(rules)))
        form.upload(
            "Upload TOML",
            lambda *file: do(AmendRules(dict(rules_from_bytes(type(rules), *file)))),
            ".toml,.txt",
            LARGEST,
        )
    form.say(_STANDINGS, "faint")
    form.table((f"{name}\n{value}", standing) for name, (_, value, standing, _) in rows.items())


def _edit(form: Form, rules: Rules, key: str, label: str, value: Any, changed: Callable[[Any], None]) -> None:
    """An input for a value, or one for each of its parts."""
    if isinstance(value, bool):
        form.tick("Yes" if label == "Value" else label, value, changed)
    elif isinstance(value, Name):
        form.choice(label, rules.options(key, value), value, changed)
    elif isinstance(value, int | float):
        form.number(label, value, changed, step=1 if isinstance(value, int) else 0.1)
    elif isinstance(value, tuple):

        def part_changed(index: int, part: Any) -> None:
            changed((*value[:index], part, *value[index + 1 :]))

        names = getattr(value, "_fields", range(1, len(value) + 1))
        for index, (name, part) in enumerate(zip(names, value, strict=True)):
            name = f"{label} {name}".removeprefix("Value ").replace("_", " ")
            _edit(form, rules, key, name, part, partial(part_changed, index))
    elif is_dataclass(value):  # it has a page of its own
        form.say(str(value))
    else:
        form.entry(label, value, changed)


TICKED = "Those ticked below"

SHEETS = {
    Sheet.SET_UP: ("Set-up sheet", "A map to lay the game out from, with only what both sides know."),
    Sheet.TEMPLATES: ("Templates", "Outlines at full size, to cut round. Print them at 100%."),
    Sheet.BRIEFING: ("Briefing", "One side's map and orders, with only what that side knows."),
    Sheet.REFERENCE: ("Reference card", "The rule tables, with your house rules."),
    Sheet.MARKERS: ("Markers", "Counters to cut out."),
    Sheet.RECORD: ("Record sheet", "Turns, markers, losses and the result, to tick off with no screen."),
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
    pack = f"{file_name(papers.title)} - club-night pack.pdf"
    form.download("Download the club-night pack", lambda: _download(game, pack, sheet=Sheet.PACK, paper=paper))
    fill_map_downloads(form, game)
    if ticking and papers.table:  # last, so that a long list leaves the button in sight
        options["pieces"] = [piece.name for piece in papers.table if form.tick(piece.name)]
    _fill_report(form, papers)
    _fill_links(form)


def fill_map_downloads(form: Form, game: Game[Any]) -> None:
    if not papers_of(game).has_map:
        return
    with form.row():
        for ending in ("PNG", "SVG"):
            name = f"map.{ending.lower()}"
            form.download(f"The map as {ending}", partial(lambda name: (name, map_bytes(game, name)), name))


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


ANYONE = "anyone"


def _fill_report(form: Form, papers: Papers[Any]) -> None:
    form.heading("Battle report, as a web page")
    reader = form.choice("Report for", (ANYONE, *papers.insiders)) if papers.insiders else ANYONE
    side = None if reader == ANYONE else reader
    name = file_name(papers.title) + (f" report for {side}.html" if side else " report.html")
    form.download("Download report", lambda: (name, report(papers, side)))


def _fill_links(form: Form) -> None:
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
