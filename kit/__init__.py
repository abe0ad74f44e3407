"""Zerzura: a Jupyter scenario kit for tabletop wargamers. The games are in `kit.games`."""

from kit.draw.charts import bar_chart
from kit.files.saves import load, save
from kit.files.sheets import write_sheet
from kit.files.terrain import read_collection, read_terrain, write_terrain
from kit.paper.links import binder_links
from kit.paper.printing import print_out
from kit.paper.report import write_report
from kit.play.objections import BadFile, Illegal, Objection
from kit.play.odds import Odds
from kit.table.table import Part, Piece, Table

__all__ = [
    "BadFile", "Illegal", "Objection", "Odds", "Part", "Piece", "Table", "bar_chart", "binder_links", "load",
    "print_out", "read_collection", "read_terrain", "save", "write_report", "write_sheet", "write_terrain",
]  # fmt: skip
