"""Missions as TOML: a player's own, and the kit's."""

import os
import pathlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from functools import cache, cached_property
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter, ValidationError

from kit.files.disk import MEGABYTE, FilePath, decode, path_of, read_bytes, write_bytes
from kit.files.problems import Problems, Unclear
from kit.files.toml_rules import document, toml_value, understood
from kit.games.flames_of_war.battle.mission import (
    MOST_ROWS,
    Budget,
    Event,
    Find,
    Marker,
    Mission,
    Path,
    Region,
    Reserves,
    Result,
    SideOrders,
)
from kit.games.flames_of_war.forces.teams import Force
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.scenarios.checks import Forces, mission_faults
from kit.play.changes import adapter
from kit.play.checked import faults, instance
from kit.play.names import choose, fold, require_unique
from kit.play.objections import Illegal, impossible
from kit.table.table import Side, Table

LARGEST = MEGABYTE // 4
MOST_BASES = 10  # missions that start from one another
OWN = pathlib.Path(__file__).with_name("own")
OWN_NAMES = ("chart-the-unknown", "desert-fort", "free-for-all", "encounter", "no-retreat", "airfield-raid")

Plain = dict[str, Any]


def missions() -> list[str]:
    """The names of the kit's own missions."""
    return list(OWN_NAMES)


def mission(name: str) -> Mission:
    """One of the kit's own missions.

    >>> mission("No Retreat").defender.ambush
    1
    """
    return _own(choose(re.sub(r"(?i)^the ", "", str(name)), OWN_NAMES, "mission of the kit's"))


def found(given: Mission | FilePath) -> Mission:
    """A function's argument: a mission, the name of one of the kit's own, or the path of a file."""
    if isinstance(given, Mission):
        return given
    if not isinstance(given, str | os.PathLike):
        raise impossible("Missions", f"{given!r:.60} is not a mission. Try mission('free-for-all'), or read_mission.")
    return read_mission(given) if pathlib.Path(given).suffix or isinstance(given, os.PathLike) else mission(given)


@cache
def _own(name: str) -> Mission:
    return replace(read_mission(OWN / f"{name}.toml"), copy_of=name)


def read_mission(path: FilePath, *, table: Table | None = None, forces: tuple[Force, Force] | None = None) -> Mission:
    """The mission in a TOML file, provided that it can be played and won: on a `table`, and by `forces`, if given."""
    return _read(path_of(path), 0, table, forces and dict(zip(Side, forces, strict=True)))


def mission_from_bytes(content: bytes, name: str) -> Mission:
    """A mission that is in no folder, and so can start only from one of the kit's own."""
    return _Reader(decode(content), name, mission).read()


def _read(path: pathlib.Path, depth: int, table: Table | None = None, forces: Forces | None = None) -> Mission:
    def base(name: str) -> Mission:
        if not name.lower().endswith(".toml"):
            return mission(name)
        if depth == MOST_BASES:
            raise impossible("Missions", f"Over {MOST_BASES} missions start from one another. Do they go in a circle?")
        return _read(path.parent / name, depth + 1)

    return _Reader(decode(read_bytes(path, LARGEST)), str(path), base).read(table, forces)


class _Reader:
    """Reads each value by the type of its field, and tells every fault with its line."""

    def __init__(self, text: str, name: str, base: Callable[[str], Mission]) -> None:
        self._text, self._name, self._base, self._problems = text, name, base, Problems(name)

    def read(self, table: Table | None = None, forces: Forces | None = None) -> Mission:
        given, inherited = document(self._text, self._name, "turn_limit = 10"), Plain()
        for key in [key for key in given if fold(key) == "based on"]:
            with self._checking((key,)):
                inherited = _plain(self._base(str(given.pop(key))))
        own = self._table(Mission, given, ())
        self._problems.raise_faults()
        merged = _merged(inherited, own)
        markers = [[fold(str(each.get("name"))) for each in part.get("markers", ())] for part in (merged, own)]

        def in_file(path: Path) -> Path:
            """The markers that are inherited have no line here."""
            if path[0:1] == ("markers",) and path[1:] and isinstance(path[1], int):
                name = markers[0][path[1]]
                return ("markers", markers[1].index(name), *path[2:]) if name in markers[1] else ("based_on",)
            return path

        built: Mission = self._built(Mission, merged, (), in_file)
        self._problems.raise_faults()
        for path, why in mission_faults(built, table, forces):
            self._problems.fault(*self._place(in_file(path)), why)
        self._problems.raise_faults()
        return built

    def _table(self, kind: type, given: Plain, path: Path) -> Plain:
        """A table with its keys spelt as the fields are, and its numbers read as they were typed."""
        hints, spelt = get_type_hints(kind, include_extras=True), Plain()
        for key, value in given.items():
            with self._checking((*path, key)):
                field = choose(key, [each.name for each in fields(kind)], f"key of {_CALLED[kind]}")
                require_unique([*spelt, field], "keys")
                spelt[field] = self._value(hints[field], value, (*path, field))
        return spelt

    def _value(self, hint: Any, value: Any, path: Path) -> Any:
        if path == ("rules",) and isinstance(value, dict):
            settings = HouseRules.model_fields
            named = {choose(key, settings, "house rule"): each for key, each in value.items()}
            return {k: understood(v, settings[k].annotation, settings[k].metadata, k) for k, v in named.items()}
        if (kind := _part_in(hint)) is None:
            return _numbers(hint, value, str(path[-1]))
        if not _is_rows(hint):
            return self._table(kind, value, path) if isinstance(value, dict) else value
        rows = value if isinstance(value, list) else [value]
        if len(rows) > MOST_ROWS or not all(isinstance(row, dict) for row in rows):
            raise Unclear(f"Give up to {MOST_ROWS} {path[-1]}, each under a heading of its own: [[{path[-1]}]].")
        return [self._table(kind, row, (*path, number)) for number, row in enumerate(rows)]

    def _built(self, kind: type, given: Plain, path: Path, in_file: Callable[[Path], Path]) -> Any:
        """A part from its values, each of which is checked on its own line; None after a fault."""
        hints, values = get_type_hints(kind, include_extras=True), Plain()
        for key, value in given.items():
            part = _part_in(hints[key])
            if part and _is_rows(hints[key]):
                value = [self._built(part, row, (*path, key, n), in_file) for n, row in enumerate(value)]
            elif part and isinstance(value, dict):
                value = self._built(part, value, (*path, key), in_file)
            if part and None in (value if isinstance(value, list) else [value]):
                continue
            with self._checking(in_file((*path, key)), key):
                values[key] = TypeAdapter(hints[key]).validate_python(value)
        with self._checking(in_file(path)):
            return kind(**values) if len(values) == len(given) else None
        return None

    @contextmanager
    def _checking(self, path: Path, key: str = "") -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self._problems.fault(*self._place(path), re.sub(r"^(it|[\d.]+) ", f"{key} ", faults(error)[0].message))
        except (Unclear, Illegal) as error:
            self._problems.refusal(*self._place(path), error)

    def _place(self, path: Path) -> tuple[int, str]:
        """The line of a value or, if that is not given, of the nearest thing that holds it."""
        steps = tuple(fold(step) if isinstance(step, str) else step for step in path)
        line = next(filter(None, (self._lines.get(steps[:length]) for length in range(len(steps), 0, -1))), 1)
        return line, f"line {line}"

    @cached_property
    def _lines(self) -> dict[Path, int]:
        lines, heading, rows = dict[Path, int](), Path(), dict[Path, int]()
        for number, line in enumerate(self._text.splitlines(), 1):
            if not (found := re.match(r"\s*+(\[*+)([\w .-]++)[]=]", line)):
                continue
            path = Path() if found[1] else heading
            for name in found[2].split("."):
                path = (*path, rows[path], fold(name)) if path in rows else (*path, fold(name))
                lines.setdefault(path, number)
            if found[1] == "[[":
                rows[path] = rows.get(path, -1) + 1
                lines[path := (*path, rows[path])] = number
            heading = path if found[1] else heading
        return lines


_CALLED = {
    Mission: "a mission",
    SideOrders: "a side",
    Region: "an area",
    Reserves: "reserves",
    Budget: "points",
    Marker: "a marker",
    Find: "a find",
    Event: "an event",
    Result: "a result",
}


def _within(hint: Any) -> Iterator[Any]:
    """A type, and all that it is made of."""
    yield hint
    for each in get_args(hint):
        yield from _within(each)


def _part_in(hint: Any) -> type | None:
    return next((each for each in _within(hint) if isinstance(each, type) and is_dataclass(each)), None)


def _is_rows(hint: Any) -> bool:
    return any(get_origin(each) is tuple for each in _within(hint))


def _numbers(hint: Any, value: Any, key: str) -> Any:
    """A value with any number that is typed as text, such as 12" or 2½, read as a number."""
    if isinstance(value, list):
        return [_numbers(hint, each, key) for each in value]
    parts = list(_within(hint))
    kind = float if float in parts else int if int in parts else None
    return understood(value, kind, parts, key) if kind and isinstance(value, str) else value


def _merged(base: Plain, own: Plain) -> Plain:
    """A mission with some lines changed. A side and its reserves change key by key, and so does a marker by name."""
    merged = base | own
    for key in own.keys() & base.keys() & {"attacker", "defender", "reserves", "points", "rules"}:
        if isinstance(own[key], dict) and isinstance(base[key], dict):
            merged[key] = _merged(base[key], own[key])
    if "markers" in own and "markers" in base:
        named = {fold(each["name"]): each for each in base["markers"]}
        changes = [(fold(str(each.get("name"))), each) for each in own["markers"]]
        kept = [each | next((new for name, new in changes if name == old), {}) for old, each in named.items()]
        merged["markers"] = [each for each in kept if each.get("count") != 0] + [
            new for name, new in changes if name not in named
        ]
    return merged


def _plain(mission: Mission) -> Plain:
    """Only what differs from the defaults."""
    return dict(adapter(Mission).dump_python(mission, mode="json", exclude_defaults=True))


def mission_bytes(mission: Mission) -> bytes:
    def lines(values: Plain) -> str:
        return "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items())

    plain = _plain(mission)
    tables = [(f"[{key}]", plain.pop(key)) for key in ("rules", "attacker", "defender") if key in plain]
    tables += [(f"[[{key}]]", row) for key in ("markers", "events", "results") for row in plain.pop(key, ())]
    return (lines(plain) + "".join(f"\n{heading}\n{lines(values)}" for heading, values in tables)).encode()


def write_mission(mission: Mission, path: FilePath) -> None:
    """Write a mission as a TOML file that stands alone."""
    write_bytes(path, mission_bytes(instance(mission, Mission, "the first argument")))


def house_rules_in(copy: Mission) -> list[tuple[str, Any, Any]]:
    """Each value in which a copy differs from the kit's own mission: its key, its value, and the kit's."""
    if copy.copy_of not in [fold(name) for name in OWN_NAMES]:
        return []
    ours, usual = copy.values(), mission(str(copy.copy_of)).values()
    keys = (
        key for key in ours | usual if key.rpartition(".")[2] not in ("name", "called", "briefing", "source", "text")
    )
    return [(key, ours.get(key), usual.get(key)) for key in keys if (ours.get(key) or None) != (usual.get(key) or None)]
