"""Saving a table or a game under a name, without overwriting another by mistake."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from kit.desk.form import Form
from kit.files import saves
from kit.files.disk import file_name
from kit.play.game import Game
from kit.table.table import Table


class Saver:
    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder, tell
        self._own: Path | None = None  # the file that it last saved to

    def fill(self, form: Form, thing: Table | Game[Any], name: str, label: str = "Save") -> Path:
        """Buttons to save and to download; the path that the name stands for comes back."""
        path = self._folder / f"{file_name(name.removesuffix('.json'))}.json"
        replacing = path.exists() and path != self._own
        with form.row():
            label = "Save over it" if replacing else label
            form.button(label, lambda: self._save(thing, path), primary=not replacing)
            form.download("Download", lambda: (path.name, saves.to_bytes(thing)))
        return path

    def forget(self) -> None:
        """What it saved has been replaced, so saving under the old name would lose the old one."""
        self._own = None

    def _save(self, thing: Table | Game[Any], path: Path) -> None:
        saves.save(thing, path)
        self._own = path
        self._tell(f"Saved as {path.relative_to(self._folder.parent)}.")
