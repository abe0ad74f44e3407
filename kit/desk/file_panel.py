"""The File tab: saving, opening, downloading and uploading."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kit.desk.form import Form
from kit.files import saves
from kit.files.autosave import Autosave
from kit.files.disk import file_name
from kit.files.shipped import shipped

MOST_LISTED = 40


class FilePanel:
    def __init__(self, autosave: Autosave, opened: Callable[[Any, str], None], tell: Callable[[str], None]) -> None:
        self._autosave, self._opened, self._tell = autosave, opened, tell
        self._folder = autosave.path.parent.parent
        self._own: Path | None = None  # the file that this game was last saved to

    def fill(self, form: Form, kinds: tuple[str, ...]) -> None:
        game = self._autosave.game
        path = self._folder / f"{file_name(form.entry('Name', 'My game').removesuffix('.json'))}.json"
        with form.row():
            replacing = path.exists() and path != self._own
            form.button(
                "Save over the old one" if replacing else "Save",
                lambda: self._save(path),
                primary=not replacing,
            )
            form.download("Download", lambda: (path.name, saves.to_bytes(game)))
        if "BINDER_REPO_URL" in os.environ:
            form.say("Binder forgets everything when you leave. Download your game to keep it.", "strong")
        found = self._saves(kinds)
        chosen = found[form.choice("Saves", found)] if found else None
        with form.row():
            form.button("Open", lambda: chosen and self._opened(saves.load(chosen), chosen.name), enabled=bool(chosen))
            form.upload(
                "Upload",
                lambda data, name: self._opened(saves.from_bytes(data, name), name),
                ".json",
                saves.LARGEST,
            )
        form.say("Every step is autosaved. A game that you replace is kept too, and listed here.", "faint")

    def forget(self) -> None:
        """The game has been replaced, so saving under the old name would lose the old one."""
        self._own = None

    def _save(self, path: Path) -> None:
        saves.save(self._autosave.game, path)
        self._own = path
        self._tell(f"Saved as {path.relative_to(self._folder.parent)}.")

    def _saves(self, kinds: tuple[str, ...]) -> dict[str, Path]:
        """The saves that this desk can open, the newest of each folder first."""
        folders = {
            "": self._folder,
            "autosave: ": self._autosave.path.parent,
            "example: ": shipped("examples"),
        }
        found: dict[str, Path] = {}
        for prefix, folder in folders.items():
            files = [path for path in folder.glob("*.json") if path.is_file() and path != self._autosave.path]
            files.sort(key=lambda path: path.stat().st_mtime, reverse=True)
            fitting = [path for path in files if saves.kind_of(path) in (*kinds, None)]
            found |= {prefix + path.stem: path for path in fitting[:MOST_LISTED]}
        return found
