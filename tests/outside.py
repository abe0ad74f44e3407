"""Saves, prints, the command and shapes for any test, so that the tests themselves needn't know the kit's inside."""

import runpy
import tempfile
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from shapely import affinity

import kit
from kit.play.history import Record

ROOT = Path(__file__).resolve().parent.parent


def to_bytes(table_or_game):
    with tempfile.TemporaryDirectory() as folder:
        kit.save(table_or_game, path := Path(folder, "save.json"))
        return path.read_bytes()


def from_bytes(content):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "save.json")).write_bytes(content)
        return kit.load(path)


def read_by(reader, content, name):
    """What a public reader makes of a file with this content and name."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        return reader(path)


def printed(table_or_game, **options):
    """The words on a printed sheet, in order."""
    with tempfile.TemporaryDirectory() as folder:
        pages = kit.print_out(table_or_game, Path(folder, "sheet.svg"), **options)
        return " ".join(line.text for page in pages for line in ElementTree.parse(page).iterfind(".//{*}text"))


def zerzura(*arguments):
    """Run the command in this process, and give its exit status."""
    with patch("sys.argv", ["zerzura", *arguments]), pytest.raises(SystemExit) as stop:
        runpy.run_module("kit", run_name="__main__")
    return stop.value.code


def starting_at(game_type, state, seed=1):
    """A game with no history, as a save of one state would open."""
    return game_type.from_record(Record(seed, state, (), 0, state))


def moved(shape, by=(0, 0), turn=0, about=(0, 0)):
    """A shape turned anticlockwise about a point, then slid."""
    return affinity.translate(affinity.rotate(shape, turn, origin=tuple(about)), *by)


def carried(point, by=(0, 0), turn=0, about=(0, 0)):
    return moved(shapely.Point(point), by, turn, about).coords[0]


def rectangle(centre, along, across, facing=0):
    return moved(shapely.box(-along / 2, -across / 2, along / 2, across / 2), centre, facing)


def blob(width, depth, seed=0, corners=32):
    """An uneven oval about the origin."""
    angles, phases = np.linspace(0, 2 * np.pi, corners, endpoint=False), np.random.default_rng(seed).uniform(0, 7, 2)
    radii = 0.5 + 0.04 * np.sin(2 * angles + phases[0]) + 0.05 * np.sin(3 * angles + phases[1])
    return shapely.Polygon(np.column_stack([width * radii * np.cos(angles), depth * radii * np.sin(angles)]))
