"""The File tab: saving and opening games, and terrain and the log as sheets."""

import re
from collections.abc import Callable, Collection
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from kit.desk.form import Form
from kit.desk.notebook import binder_reminder
from kit.desk.uploads import ACCEPTED, TerrainUpload, fill_downloads, fill_upload, offer_template
from kit.files import saves
from kit.files.autosave import Autosave
from kit.files.disk import SHARED, file_name, guest, shipped
from kit.files.sheets.cells import File
from kit.files.sheets.writing import frame_rows, sheet_bytes
from kit.files.terrain import TERRAIN_ENDINGS, terrain_bytes
from kit.files.terrain.geojson import is_save
from kit.play.game import Game
from kit.play.names import unused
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
        self._tell(f"Saved as {path.name if guest() else path.relative_to(self._folder.parent)}.")


MOST_LISTED = 40
AUTOSAVE = "autosave: "


class FilePanel:
    """`opened` is given each save or table to start on, and `game_from` tells whether a table would do."""

    terrain_kinds: Collection[str] = ()
    """If a desk sets them, the player is asked which of these is meant by any other in an upload."""

    def __init__(
        self,
        autosave: Autosave,
        opened: Callable[[Any, str], None],
        tell: Callable[[str], None],
        game_from: Callable[[Table], object],
    ) -> None:
        self._autosave, self._opened, self._tell, self._game_from = autosave, opened, tell, game_from
        self._folder = autosave.path.parent.parent
        self._saver = Saver(self._folder, tell)
        self._waiting: TerrainUpload | None = None

    def fill(
        self,
        form: Form,
        kinds: tuple[str, ...],
        fill_side_saves: Callable[[Form], None],
        fill_new_game: Callable[[Form], None],
    ) -> None:
        if self._waiting:
            return self.fill_terrain(form)
        game, takes_terrain = self._autosave.game, "table" in kinds
        stem = self._saver.fill(form, game, form.entry("Name", "My game")).stem
        fill_side_saves(form)
        if reminder := binder_reminder():
            form.say(reminder, "strong")
        found = self._saves(kinds)
        chosen = found[form.choice("Saves", found)] if found else None
        with form.row():
            form.button("Open", lambda: chosen and self._opened(saves.load(chosen), chosen.name), enabled=bool(chosen))
            accepted = ACCEPTED if takes_terrain else ".json"
            form.upload("Upload", partial(self._take, takes_terrain), accepted, saves.LARGEST)
            if takes_terrain:
                offer_template(form, self._template)
        sheets = " Upload also takes terrain: GeoJSON, or a sheet like the template." if takes_terrain else ""
        form.say(f"Every step is autosaved, and a game that you replace is listed here.{sheets}", "faint")
        fill_downloads(form, "Log", f"{stem} log", lambda name: sheet_bytes(frame_rows(game.log), name))
        self._fill_downloads(form, f"{stem} terrain")
        form.heading("Start again")
        return fill_new_game(form)

    def fill_terrain(self, form: Form) -> None:
        """The terrain's buttons alone, or the questions about an upload."""
        if self._waiting:
            return self._waiting.fill(form, partial(self._open_terrain, self._waiting), self._cancel)
        form.say("A sheet has a row for each piece: name, kind, x, y, width, depth and, if you like, angle and shape.")
        fill_upload(form, "Upload terrain", self._take_terrain, self._template)
        form.say("CSV, Excel, GeoJSON or SVG. It starts a new table, and the File tab keeps this one.", "faint")
        return self._fill_downloads(form, "My terrain")

    def forget(self) -> None:
        """The game has been replaced."""
        self._saver.forget()
        self._waiting = None

    @property
    def _template(self) -> str:
        """The game's own, if it has one."""
        own = f"{self._autosave.game.kind.partition('.')[0]}-terrain.csv"
        return own if (shipped("examples") / own).exists() else "terrain.csv"

    def _fill_downloads(self, form: Form, title: str) -> None:
        table = getattr(self._autosave.game.state, "table", None)
        if isinstance(table, Table) and table.pieces:
            fill_downloads(form, "Terrain", title, partial(terrain_bytes, table), TERRAIN_ENDINGS)

    def _take(self, takes_terrain: bool, content: bytes, name: str) -> None:
        if takes_terrain and not is_save(File(content, name)):
            self._take_terrain(File(content, name))
        else:
            self._opened(saves.from_bytes(content, name), name)

    def _take_terrain(self, file: File) -> None:
        self._waiting = TerrainUpload(file, self._autosave.game.state.table, self.terrain_kinds)
        self._tell("")

    def _open_terrain(self, upload: TerrainUpload) -> None:
        table = upload.checked(self._game_from)
        self._opened(table, upload.file.name)
        size = f"{table.width:g} × {table.depth:g} {table.unit}"
        self._tell(f"Opened {upload.file.name} on a table of {size}. {upload.terrain.problems.remarks}")

    def _cancel(self) -> None:
        self._waiting = None
        self._tell("")

    def _saves(self, kinds: tuple[str, ...]) -> dict[str, Path]:
        """The saves that this desk can open, the newest of each folder first."""
        folders = {
            "": self._folder,
            "shared: ": SHARED,
            AUTOSAVE: self._autosave.path.parent,
            "example: ": shipped("examples"),
        }
        found: dict[str, Path] = {}
        for prefix, folder in folders.items():
            files = [path for path in folder.glob("*.json") if path.is_file() and path != self._autosave.file]
            files.sort(key=lambda path: path.stat().st_mtime, reverse=True)
            fitting = [path for path in files if saves.kind_of(path) in (*kinds, None)]
            for path in fitting[:MOST_LISTED]:
                found[unused(prefix + (_dated(path) if prefix == AUTOSAVE else path.stem), found)] = path
        return found


def _dated(autosave: Path) -> str:
    """Its notebook and its time, which say more to a player than the code in its name."""
    notebook = re.sub(r" [0-9a-f]{8}\b.*", "", autosave.stem)
    return f"{datetime.fromtimestamp(autosave.stat().st_mtime):%d %b %H:%M}, {notebook}"
