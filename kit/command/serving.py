"""What JupyterLab and Voila both need before they start."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from kit.files.shipped import FOLDERS, PACKAGE, shipped
from kit.play.objections import BadFile


def unpack(folder: Path) -> None:
    """Copy the notebooks and examples into a folder, except where a file of that name is there."""
    try:
        for name in FOLDERS:
            (folder / name).mkdir(exist_ok=True)
            for source in shipped(name).iterdir():
                target = folder / name / source.name
                if source.is_file() and not os.path.lexists(target):
                    shutil.copyfile(source, target)
    except OSError as error:
        raise BadFile(f"can't write {error.filename} ({error.strerror}). Run this in another folder.") from None


def add_our_settings(variable: str) -> None:
    """Put kit/jupyter first on one of Jupyter's search paths."""
    os.environ[variable] = os.pathsep.join(filter(None, [str(PACKAGE / "jupyter"), os.environ.get(variable)]))


def with_defaults(given: Sequence[str], defaults: Mapping[tuple[str, ...], object]) -> list[str]:
    """The player's arguments, after our own for each option that they named in none of its spellings."""
    said = {argument.partition("=")[0] for argument in given}
    return [*(f"{names[0]}={value}" for names, value in defaults.items() if said.isdisjoint(names)), *given]
