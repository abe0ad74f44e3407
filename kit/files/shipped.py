"""The notebooks and examples that come with Zerzura."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
FOLDERS = ("notebooks", "examples")


def shipped(folder: str) -> Path:
    """One of those folders: inside the package once it is installed, and beside it in a checkout."""
    installed = PACKAGE / "shipped" / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder
