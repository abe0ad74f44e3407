"""Zerzura: a Jupyter scenario kit for tabletop wargamers. The games are in `kit.games`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kit.play.objections import BadFile, Illegal, Objection
from kit.play.odds import Odds
from kit.table.table import Part, Piece, Table

if TYPE_CHECKING:
    from kit.files.photos import read_photo
    from kit.files.saves import load, save
    from kit.files.sheets.writing import write_sheet
    from kit.files.terrain import read_collection, read_terrain, write_terrain
    from kit.menus import app, keep_score
    from kit.paper.links import binder_links
    from kit.paper.printing import print_out, write_map
    from kit.paper.report import write_report
    from kit.plots import bar_chart, figure, live_map

__all__ = [
    "BadFile", "Illegal", "Objection", "Odds", "Part", "Piece", "Table", "app", "bar_chart", "binder_links", "figure",
    "keep_score", "live_map", "load", "print_out", "read_collection", "read_photo", "read_terrain", "save", "write_map",
    "write_report", "write_sheet", "write_terrain",
]  # fmt: skip

_LATER = {
    "binder_links": "kit.paper.links",
    **dict.fromkeys(["print_out", "write_map"], "kit.paper.printing"),
    "read_photo": "kit.files.photos",
    "write_report": "kit.paper.report",
    "write_sheet": "kit.files.sheets.writing",
    **dict.fromkeys(["bar_chart", "figure", "live_map"], "kit.plots"),
    **dict.fromkeys(["app", "keep_score"], "kit.menus"),
    **dict.fromkeys(["load", "save"], "kit.files.saves"),
    **dict.fromkeys(["read_collection", "read_terrain", "write_terrain"], "kit.files.terrain"),
}
"""Imported at first use, which keeps `import kit` quick."""


def __getattr__(name: str) -> Any:
    if name in ("games", "maker"):
        return import_module(f"kit.{name}")
    if name not in _LATER:
        raise AttributeError(f"module 'kit' has no attribute {name!r}")
    return getattr(import_module(_LATER[name]), name)


def __dir__() -> list[str]:
    return __all__
