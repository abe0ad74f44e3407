"""Boards and scenario files for the tests."""

import json
import random

from kit.games import memoir
from kit.games.memoir import HouseRules
from kit.games.memoir.pieces import SLOTS, Tile, Unit

CHART = HouseRules().chart

STAR, GRENADE, FLAG = 5, 4, 6


def board_of(type="standard", **placed):
    """A board from the hexes of each name: board_of(woods=[(4, 6)], infus=[(4, 4)])."""
    pieces = [
        Tile(name, at, SLOTS[name]) if name in SLOTS else Unit(name, at)
        for name, hexes in placed.items()
        for at in hexes
    ]
    return memoir.Board(type, pieces=pieces)


def seeded_board(seed, type="standard"):
    luck, hexes = random.Random(seed), memoir.Board(type).grid.hexes
    tiles = {at: luck.choice(["woods", "buildings", "river", *["hills"] * 5]) for at in hexes if luck.random() < 0.3}
    units = {at: luck.choice(["infus", "tankus", "gunger", "infger"]) for at in hexes if luck.random() < 0.08}
    names = {*tiles.values(), *units.values()}
    return board_of(
        type, **{name: [at for at, each in [*tiles.items(), *units.items()] if each == name] for name in names}
    )


def stars(count):
    """Four real dice."""
    return [STAR] * count + [FLAG] * (4 - count)


def m44(*hexagons, **board):
    return json.dumps({"board": {"hexagons": list(hexagons), **board}}).encode()


# Everything odd that files are known to hold, and some things that they may.
MOTLEY = {
    "meta_data": {"software": "sed 1.2", "ownerID": 1},
    "game_info": {"side_player1": "ALLIES", "country_player1": "GB", "options": {"night_visibility_rules": True}},
    "board": {
        "type": "brkthru",
        "face": "winter",
        "hexagons": [
            {"col": 4, "row": 16, "unit": {"name": "tank2brit", "nbr_units": "4", "badge": "badge24"}},
            {"row": 2, "col": 12},
            {"row": 0, "col": 0, "terrain": {"name": "wcurved", "orientation": "2", "behavior": "FORDABLE"}},
            {"row": "3", "col": "3", "terrain": {"name": "<b>lava</b>"}, "unit": {"name": "cavpol", "nbr_units": ""}},
            {"row": 1, "col": 1, "rect_terrain": {"name": "wbunker"}, "obstacle": {"name": "sand"}, "unit": None},
            {"row": 1, "col": 1, "unit": {"name": "gunger"}, "tags": [{"name": "medal1", "side": "ALLIES"}], "x": 1},
            {"row": 5, "col": 5, "unit": {"name": "plnger", "badge": "badge31"}, "tags": []},
        ],
        "labels": [{"row": 1, "col": 2, "text": ["Côte", "112"]}, {"row": 3, "col": 3, "text": []}],
        "groups": [{"name": "A"}],
    },
    "packs": [],
    "text": {
        "fr": {"name": "La Côte <gelée>", "subtitle": "\t\t", "historical": "Un.<br>Deux &amp; <b>trois</b>."},
        "de": {"name": "Die Höhe", "rules": None},
    },
    "equipment_packs": [1.5],
}
