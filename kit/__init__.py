"""Zerzura: a Jupyter scenario kit for tabletop wargamers. The games are in `kit.games`."""

from kit.draw.charts import bar_chart
from kit.files.saves import load, save
from kit.play.objections import BadFile, Illegal, Objection
from kit.play.odds import Odds
from kit.table.table import Part, Piece, Table

__all__ = ["BadFile", "Illegal", "Objection", "Odds", "Part", "Piece", "Table", "bar_chart", "load", "save"]
