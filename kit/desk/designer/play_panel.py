"""The Play tab: handing the plain table over to a game's desk."""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

from kit.desk.form import Form
from kit.files import saves
from kit.files.disk import file_name
from kit.play.names import counted
from kit.table.design.plan import Plan


class PlayPanel:
    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder, tell
        self._own: Path | None = None  # the file that this table was last saved to

    def fill(self, form: Form, plan: Plan, notebooks: Mapping[str, str]) -> None:
        form.heading("Play on this table")
        if plan.faults:
            form.say(f"It has {counted(len(plan.faults), 'objection')}, which the game may raise again.")
        form.say("1. Save the table.", "strong")
        path = self._folder / f"{file_name(form.entry('Call it', 'My table').removesuffix('.json'))}.json"
        with form.row():
            replacing = path.exists() and path != self._own
            label = "Save over the old one" if replacing else "Save the table"
            form.button(label, lambda: self._save(plan, path), primary=not replacing)
            form.download("Download", lambda: (path.name, saves.to_bytes(plan.table)))
        form.say("2. Run the game's notebook.", "strong")
        for title, notebook in notebooks.items():
            form.html(f"<p>{escape(title)}: <i>{escape(notebook)}</i></p>")
        form.say(f"3. In its File tab, choose {path.stem} and press Open.", "strong")
        form.say("The File tab here keeps the whole design, with its locks, collection and history.", "faint")

    def forget(self) -> None:
        """The design has been replaced, so saving under the old name would lose the old table."""
        self._own = None

    def _save(self, plan: Plan, path: Path) -> None:
        saves.save(plan.table, path)
        self._own = path
        self._tell(f"Saved the table as {path.relative_to(self._folder.parent)}.")
