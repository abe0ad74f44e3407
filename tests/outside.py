"""Saves, example files and shapes for any test, so that the tests themselves needn't know the kit's inside."""

import tempfile
from pathlib import Path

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
