"""The copy of a game that the browser keeps, and the notice that tells when the autosave or the kernel has failed."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import traitlets

from kit.desk.notebook import binder_repository, in_app
from kit.desk.widgets import Attempt, FileButton, static
from kit.draw.bridge import BRIDGE
from kit.files.autosave import Autosave, Copy
from kit.files.disk import guest
from kit.files.saves import LARGEST


class SafetyCopy(FileButton):
    """It sends each autosave to the page, but only while the player is `trusted` with all that the game holds.

    The page stores a `secret` game only under a password, and drops the unlocked copy as soon as trust ends.
    A copy is a message and never a trait, as traits reach every page that opens later.
    """

    _esm = BRIDGE + static("transfer.js", "browser_store.js", "safety_copy.js")

    advice = traitlets.Unicode().tag(sync=True)
    trouble = traitlets.Unicode().tag(sync=True)
    file = traitlets.Unicode().tag(sync=True)
    secret = traitlets.Bool().tag(sync=True)
    trusted = traitlets.Bool().tag(sync=True)
    asks_password = traitlets.Bool().tag(sync=True)

    def __init__(
        self,
        autosave: Autosave,
        attempt: Attempt,
        opened: Callable[[bytes, str], None],
        resume: Callable[[Path], None],
    ) -> None:
        super().__init__(attempt)
        self._autosave, self._opened, self._resume = autosave, opened, resume
        self._has_page = False
        self._sent: Copy | None = None
        self.take, self.limit, self.advice = self._take, LARGEST, _advice()
        autosave.watchers.append(self._report)

    def show(self, *, trusted: bool, on_file_tab: bool) -> None:
        """Follow the desk, which may have passed to another player."""
        if self.trusted and not trusted:
            self._autosave.flush()  # the last chance to send what the umpire has done
        self.trusted, self.asks_password = trusted, trusted and (on_file_tab or bool(binder_repository()))
        if not trusted:
            self._sent = None
        self._report()

    def hear_hello(self, files: dict[str, str]) -> None:
        """A page has shown the desk. `files` names the autosaves that its window had before it was reloaded."""
        autosave = self._autosave
        key = sha256(f"{binder_repository()}|{autosave.path}".encode(errors="replace")).hexdigest()
        found = autosave.files()
        times = [path.stat().st_mtime for path in found] + ([autosave.latest.time] if autosave.latest else [])
        self.send({"type": "welcome", "key": key, "newest": max(times, default=0)})
        if in_app() and autosave.file == autosave.path:
            own = next((path for path in found if path.name == files.get(key)), None)
            autosave.move_to(own)
            if own and not (autosave.latest and autosave.latest.time == own.stat().st_mtime):  # it opened on another
                self._resume(own)
        self._has_page, self._sent = True, None
        self._report()

    def close(self) -> None:
        if self.comm is not None:
            self._autosave.watchers = [each for each in self._autosave.watchers if each != self._report]
        super().close()

    def _take(self, content: bytes, name: str) -> None:
        self._opened(content, name)
        self.send({"type": "taken"})

    def _report(self) -> None:
        latest, self.trouble = self._autosave.latest, self._autosave.trouble
        if self._has_page:
            self.file = self._autosave.file.name
            if self.trusted and latest and latest is not self._sent:
                self._sent = latest
                self.send({"type": "copy", "time": latest.time}, [latest.content])


def _advice() -> str:
    """How to carry on once Python has stopped."""
    if binder_repository():
        return "Binder stops it after ten idle minutes. Open your link again to carry on."
    if guest():
        return "This page will carry on when it can. If the host has started the app again, scan the new code."
    if in_app():
        return "Reload the page to carry on from the autosave. If the app has stopped too, start it first."
    return "Choose Run > Run All Cells to carry on from the autosave."
