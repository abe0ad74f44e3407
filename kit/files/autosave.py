"""Saving a game a moment after it changes, off the action's path."""

import threading
from datetime import datetime
from pathlib import Path
from typing import Any

from kit.files.disk import write_bytes
from kit.files.saves import load, record_to_bytes
from kit.play.game import Game
from kit.play.history import Record
from kit.play.names import unused
from kit.play.objections import BadFile

DELAY = 0.5  # seconds


class Autosave:
    """Keeps a file up with a game, once it is `armed`. `trouble` is anything that the player must be told."""

    def __init__(self, game: Game[Any], path: Path) -> None:
        self.game, self.path, self.armed, self.trouble = game, path, False, ""
        self._due: Record[Any] | None = None
        self._timer: threading.Timer | None = None
        self._writing = threading.Lock()
        self._known = _stamp(path)
        game.watch(self._changed)

    def resume(self) -> bool:
        """Make the game what the file holds, if there is one. A bad file is kept aside, and raises `BadFile`."""
        if not self.path.exists():
            return False
        try:
            saved = load(self.path)
            if type(saved) is not type(self.game):
                raise BadFile(f"{self.path}: this autosave is of another game.")
        except BadFile:
            self.path.replace(self._dated("unreadable"))
            raise
        self.game.restore(saved.record())
        self.armed = True
        return True

    def set_aside(self) -> None:
        """Keep a dated copy of the game, which is about to be replaced."""
        if self.game.steps:
            write_bytes(self._dated("before"), record_to_bytes(self.game.kind, self.game.record()))

    def flush(self) -> None:
        """Write now whatever is waiting."""
        with self._writing:
            record, self._due = self._due, None
            if record is None:
                return
            try:
                self.trouble = ""
                if _stamp(self.path) not in (self._known, None):
                    self.path = self._dated("second window")
                    self.trouble = f"This game is open elsewhere too, so this desk now autosaves as {self.path.stem}."
                write_bytes(self.path, record_to_bytes(self.game.kind, record))
                self._known = _stamp(self.path)
            except BadFile as error:
                self.trouble = f"Autosave has failed, so download your game. {error}"

    def _changed(self) -> None:
        if self.armed:
            if self._timer:
                self._timer.cancel()
            self._due = self.game.record()
            self._timer = threading.Timer(DELAY, self.flush)
            self._timer.daemon = False  # so that Python finishes the write before it exits
            self._timer.start()

    def _dated(self, word: str) -> Path:
        stem = f"{self.path.stem} {word} {datetime.now():%Y-%m-%d %H.%M.%S}"
        return self.path.with_stem(unused(stem, (path.stem for path in self.path.parent.glob("*.json"))))


def _stamp(path: Path) -> tuple[int, ...] | None:
    """What changes whenever a file is written."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns, facts.st_size
