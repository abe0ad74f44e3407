"""A button that downloads a file from Python, or uploads one to it."""

from collections.abc import Callable

import traitlets

from kit.desk.bridge import Messenger, static
from kit.files.disk import too_large

Attempt = Callable[[Callable[[], object]], None]
"""Runs something for the player, and shows any refusal."""


class FileButton(Messenger):
    """It uploads if it `accept`s some endings, handing the bytes to `take`; otherwise it downloads from `give`."""

    _esm = static("transfer.js", "files.js")

    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int().tag(sync=True)

    give: Callable[[], tuple[str, bytes]]
    take: Callable[[bytes, str], object]

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self._attempt, self._received = attempt, bytearray()

    def hear_download(self, view: str) -> None:
        def answer() -> None:
            name, content = self.give()
            self.send({"view": view, "name": name}, [content])

        self._attempt(answer)

    def hear_slice(self, start: int, buffers: list[memoryview]) -> None:
        self._received[start:] = buffers[0]

    def hear_file(self, name: str, size: int) -> None:
        content, self._received = bytes(self._received), bytearray()

        def accept() -> None:
            if size > self.limit:
                raise too_large(name, self.limit)
            self.take(content, name)

        self._attempt(accept)
