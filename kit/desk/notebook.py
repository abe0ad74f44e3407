"""Where a desk is running: its notebook and cell, so that running the cell again carries on its game; and its host."""

import os
from collections import Counter
from hashlib import sha256
from pathlib import Path

from kit.draw.bridge import Closable, join_cell
from kit.files.disk import file_name, saves_folder
from kit.files.saves import kind_of

_made: Counter[tuple[str, bytes]] = Counter()
"""How many desks the app has made for each game. Voila names no cell, and runs each only once."""


def autosave_path(desk: Closable, kind: str, game: bytes) -> Path:
    """Join the running cell, and name the autosave of a desk that starts from `game`."""
    cell, number = join_cell(desk)
    if in_app():
        number = _made[kind, game]
        _made[kind, game] += 1
    notebook = Path(os.environ.get("JPY_SESSION_NAME") or os.environ.get("SCRIPT_NAME", "notebook"))  # Voila's
    # Not the notebook's folder: that holds the autosaves, and may be moved with them.
    code = sha256(f"{notebook.name}|{cell}|{number}|".encode() + game).hexdigest()[:8]
    path = saves_folder() / "autosave" / f"{file_name(notebook.stem)} {code}.json"
    return path if kind_of(path) == kind else path.with_stem(f"{path.stem} {kind}")  # older names have no kind


def in_app() -> bool:
    return "VOILA_REQUEST_URL" in os.environ


def binder_repository() -> str:
    """The repository that Binder is serving; "" anywhere else."""
    return os.environ.get("BINDER_REPO_URL", "")


def binder_reminder() -> str:
    """What a visitor must be told if the notebook is on Binder."""
    return "Binder forgets everything when you leave. File ▸ Download keeps your game." if binder_repository() else ""
