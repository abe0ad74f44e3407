"""The games, a folder each."""

from importlib import import_module
from types import ModuleType

NAMES = ("flames_of_war", "megablitz", "memoir", "mortem")


def __getattr__(name: str) -> ModuleType:
    if name not in NAMES:
        raise AttributeError(f"module 'kit.games' has no attribute {name!r}. The games are {', '.join(NAMES)}.")
    return import_module(f"kit.games.{name}")


def __dir__() -> list[str]:
    return list(NAMES)
