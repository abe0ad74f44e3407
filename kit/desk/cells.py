"""Which notebook and cell a desk was made in, so that running the cell again carries on its game."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

from IPython.core.getipython import get_ipython

from kit.files.disk import file_name


class Closable(Protocol):
    def close(self) -> None: ...


_latest: dict[str, tuple[str, list[Closable]]] = {}
"""For each cell, its latest run and the desks that the run made."""


def take_seat(desk: Closable, game: bytes) -> Path:
    """Close the desks of this cell's last run, and name the autosave of a desk that starts from `game`."""
    request: dict[str, Any] = getattr(get_ipython(), "parent_header", None) or {}
    cell, run = request.get("metadata", {}).get("cellId", ""), request.get("msg_id", "")
    desks: list[Closable] = []
    if cell:
        last_run, desks = _latest.get(cell, (run, []))
        while last_run != run and desks:
            desks.pop().close()
        _latest[cell] = (run, desks)
    notebook = os.environ.get("JPY_SESSION_NAME") or os.environ.get("SCRIPT_NAME", "notebook")  # the second is Voila's
    # Not the notebook's folder: that holds the autosaves, and may be moved with them.
    seat = sha256(f"{Path(notebook).name}|{cell}|{len(desks)}|".encode() + game).hexdigest()[:8]
    desks.append(desk)
    return Path("saves", "autosave", f"{file_name(Path(notebook).stem)} {seat}.json").absolute()


def binder_reminder() -> str:
    """What a visitor must be told if the notebook is on Binder."""
    return "Binder forgets everything when you leave. File ▸ Download keeps your game." * (
        "BINDER_REPO_URL" in os.environ
    )
