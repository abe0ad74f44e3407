"""Saving a game a moment after it changes, off the action's path."""

import atexit
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

from kit.files.disk import read_bytes, write_bytes
from kit.files.saves import LARGEST, from_bytes, record_to_bytes
from kit.play.game import Game
from kit.play.history import Record
from kit.play.names import unused
from kit.play.objections import BadFile

DELAY = 0.5  # seconds from a change to its write
RETRY = 3  # seconds from a failed write to the next try


class Copy(NamedTuple):
    """A save, and when it was made."""

    content: bytes
    time: float


class Autosave:
    """Keeps a `file` up with a game, once it is `armed`: at first `path`, and one beside it in each window of the app.

    After each try it calls its `watchers`, on any thread. They read the `latest` save, whether or not it could be
    written, and any `trouble` that the player must be told of.
    """

    def __init__(self, game: Game[Any], path: Path) -> None:
        self.game, self.path, self.file, self.armed, self.trouble = game, path, path, False, ""
        self.latest: Copy | None = None
        self.watchers: list[Callable[[], None]] = []
        self._due: Record[Any] | None = None
        self._tried: Record[Any] | None = None
        self._failed = False
        self._timer: threading.Timer | None = None
        self._writing = threading.Lock()
        self._known = _stamp(path)
        game.watch(self.changed)
        _living.add(self)

    def files(self) -> list[Path]:
        """The autosaves of this game in every window, the newest first."""
        found = [self.path, *self.path.parent.glob(f"{self.path.stem} window {'?' * 8}.json")]
        return sorted(filter(_stamp, found), key=lambda path: path.stat().st_mtime, reverse=True)

    def resume(self, source: Path) -> None:
        """Make the game what a file holds. A bad file is kept aside, and raises `BadFile`."""
        try:
            content = read_bytes(source, LARGEST)
            saved = from_bytes(content, str(source))
            if not isinstance(saved, type(self.game)):
                raise BadFile(f"{source}: this autosave is of another game.")
        except BadFile:
            self._known = None  # so that it is not written over, even if it can't be moved
            with suppress(OSError):
                source.replace(self._dated("unreadable"))
            raise
        self.armed = False
        self.game.restore(saved.record())
        self.armed, self.latest = True, Copy(content, source.stat().st_mtime)

    def move_to(self, file: Path | None = None) -> None:
        """From now on write to a window's file or, by default, start one for a new window."""
        self.file = file or self._for_a_new_window()
        self._known = _stamp(self.file)
        if self.latest and not file:
            self.changed()

    def set_aside(self) -> None:
        """Keep a dated copy of the game, which is about to be replaced."""
        if self.game.steps:
            write_bytes(self._dated("before"), record_to_bytes(self.game.kind, self.game.record()))

    def changed(self) -> None:
        """Write the game in a moment."""
        if self.armed:
            self._due = self.game.record()
            self._flush_after(DELAY)

    def flush(self) -> None:
        """Write now whatever is waiting."""
        with self._writing:
            record = self._due
            if record is None or (record is self._tried and not self._failed):
                return
            if record is not self._tried or not self.latest:
                self._tried, self.latest = record, Copy(record_to_bytes(self.game.kind, record), time.time())
            try:
                self.trouble, self._failed = self._write(self.latest.content), False
            except BadFile as error:
                cause = str(error).removeprefix(f"{self.file}: ").partition(". ")[0]
                self.trouble = f"Autosave has failed: {cause}. It keeps trying; download your game to be safe."
                self._failed = True
                self._flush_after(RETRY)
            for watcher in self.watchers:
                watcher()

    def _write(self, content: bytes) -> str:
        """Write the file, and give any news of it."""
        news = ""
        if _stamp(self.file) not in (self._known, None):
            self.file = self._for_a_new_window()
            news = "This game is open elsewhere too, so this desk now has an autosave of its own."
        write_bytes(self.file, content)
        self._known, self.latest = _stamp(self.file), Copy(content, self.file.stat().st_mtime)
        return news

    def _flush_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        timer = self._timer = threading.Timer(seconds, self.flush)
        timer.daemon = True  # or a disk that stays full would keep Python from exiting
        with suppress(RuntimeError):  # no thread can start while Python exits
            timer.start()

    def _for_a_new_window(self) -> Path:
        return self.path.with_stem(f"{self.path.stem} window {secrets.token_hex(4)}")

    def _dated(self, word: str) -> Path:
        stem = f"{self.path.stem} {word} {datetime.now():%Y-%m-%d %H.%M.%S}"
        return self.path.with_stem(unused(stem, (path.stem for path in self.path.parent.glob("*.json"))))


_living: WeakSet[Autosave] = WeakSet()


@atexit.register
def _flush_all() -> None:
    for autosave in list(_living):
        autosave.watchers.clear()
        autosave.flush()


def _stamp(path: Path) -> tuple[int, ...] | None:
    """What changes whenever a file is written."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns, facts.st_size
