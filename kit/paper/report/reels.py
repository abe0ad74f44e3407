"""The parts of a page that change from step to step, with each distinct element written once."""

import json
from collections.abc import Iterable
from difflib import SequenceMatcher


class Reel:
    """One part of the page, given from its last step back to its first.

    The last step is written out, so that it shows with no script. The elements that it lacks follow, hidden, and
    `report.js` makes each earlier step from the one after it by a few splices.

    >>> reel = Reel()
    >>> reel.add(["<p>a</p>", "<p>c</p>"])
    >>> reel.add(["<p>a</p>", "<p>b</p>"])
    >>> print(reel.markup("div"))
    <div data-splices="[[[1,1,2]]]"><p>a</p><p>c</p></div><div hidden><p>b</p></div>
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._frame: list[int] | None = None
        self._shown = 0
        self._splices: list[list[list[int]]] = []

    def add(self, elements: Iterable[str]) -> None:
        frame = [self._numbers.setdefault(each, len(self._numbers)) for each in dict.fromkeys(elements)]
        if self._frame is None:
            self._shown = len(frame)
        else:
            edits = SequenceMatcher(None, self._frame, frame, autojunk=False).get_opcodes()
            self._splices.append([[at, j - i, *frame[at:end]] for kind, i, j, at, end in edits if kind != "equal"])
        self._frame = frame

    def markup(self, tag: str, attributes: str = "") -> str:
        elements, splices = list(self._numbers), json.dumps(self._splices, separators=(",", ":"))
        shown, spare = "".join(elements[: self._shown]), "".join(elements[self._shown :])
        store = f"<defs>{spare}</defs>" if tag == "g" else f"<{tag} hidden>{spare}</{tag}>"
        return f'<{f"{tag} {attributes}".strip()} data-splices="{splices}">{shown}</{tag}>{store}'
