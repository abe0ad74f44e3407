"""Saves: versioned JSON that holds a table, or a game with its whole history."""

import gc
import importlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, FiniteFloat, InstanceOf, ValidationError, with_config

from kit.files.disk import MEGABYTE, FilePath, decode, read_bytes, write_bytes
from kit.files.json_files import JsonFormat
from kit.files.migrations import UPGRADES
from kit.play.changes import Change, adapter
from kit.play.checked import STRICTURES, faults
from kit.play.dice import Throw
from kit.play.game import GAMES, Game
from kit.play.history import Entry, Record, Step, Undone
from kit.play.names import choose
from kit.play.objections import BadFile, Illegal, impossible
from kit.play.replay import with_changes
from kit.table.table import MOST_PARTS, MOST_PIECES, Table

FORMAT = 2
LARGEST = 150 * MEGABYTE
MOST_STEPS = 100_000

_PACKAGES = {
    "flames_of_war.battle": "kit.games.flames_of_war",
    "flames_of_war.chart": "kit.games.flames_of_war.chart",
    "flames_of_war.design": "kit.games.flames_of_war.design",
    "flames_of_war.fort": "kit.games.flames_of_war.fort",
    "flames_of_war.keeper": "kit.games.flames_of_war",
    "megablitz": "kit.games.megablitz",
    "megablitz.design": "kit.games.megablitz",
    "megablitz.keeper": "kit.games.megablitz",
    "memoir": "kit.games.memoir",
    "memoir.dial": "kit.games.memoir",
    "mortem": "kit.games.mortem",
}
"""Where each of the kit's own kinds of game is defined today."""

_JSON = JsonFormat(
    "a Zerzura save",
    "save",
    "zerzura",
    "Choose a file made by Save or Download.",
    "Open an earlier copy, or the autosave.",
    # Checked as the JSON is parsed, since pydantic would first find fault with each of a million items.
    longest={"steps": MOST_STEPS, "pieces": MOST_PIECES, "parts": MOST_PARTS},
)


@with_config(STRICTURES)
@dataclass
class _SavedStep:
    action: str
    given: InstanceOf[dict[str, Any]]  # which pydantic would otherwise copy, only to find that its keys are text
    turn: int
    when: str
    what: str
    dice: tuple[Throw, ...] = ()
    overruled: tuple[str, ...] = ()
    change: InstanceOf[Change] | None = None


@with_config(STRICTURES)
@dataclass
class _SavedGame:
    seed: Annotated[int, Field(ge=0)]
    position: Annotated[int, Field(ge=0)]
    start: dict[str, Any]
    state: dict[str, Any]
    steps: list[_SavedStep]
    settings: dict[str, bool | int | FiniteFloat | str] | None = None
    undone: tuple[Undone, ...] | None = None
    replay_by: Annotated[dict[str, Any] | None, Field(exclude=True)] = None  # house rules, if its steps lack changes


def save(table_or_game: Table | Game[Any], path: FilePath, *, side: str | None = None) -> None:
    """Write a table or a game to a JSON file. In a game with secrets, `side` leaves out all that it doesn't know."""
    if side is not None and isinstance(table_or_game, Game):
        table_or_game = table_or_game.known_to(side)
    write_bytes(path, to_bytes(table_or_game))


def load(path: FilePath) -> Any:
    """The table or game in a file that `save` wrote."""
    return from_bytes(read_bytes(path, LARGEST), str(path))


def kind_of(path: Path) -> str | None:
    """What a save says that it holds, from a glance at its first lines; None if they don't tell."""
    try:
        with path.open("rb") as file:
            found = re.match(r'\s*{\s*"zerzura":\s*\d+,\s*"kind":\s*"([\w.]+)"', decode(file.read(400)))
    except OSError:
        return None
    return found[1] if found else None


def to_bytes(thing: Table | Game[Any]) -> bytes:
    if isinstance(thing, Table):
        return _written("table", _dump(thing))
    if isinstance(thing, Game):
        return record_to_bytes(thing.kind, thing.record())
    raise impossible("Saves", f"Only a table or a game can be saved, not {thing!r:.40}. The path goes second.")


def record_to_bytes(kind: str, record: Record[Any]) -> bytes:
    return _written(kind, {key: value for key, value in _dump(_saved(record)).items() if value is not None})


def _written(kind: str, body: dict[str, Any]) -> bytes:
    # A line for each field, piece and step keeps a save small, yet readable in a diff.
    fields = {"zerzura": FORMAT, "kind": kind} | body
    line = partial(json.dumps, ensure_ascii=False, allow_nan=False)
    rows = [
        f'"{key}": ' + ("[\n" + ",\n".join(map(line, value)) + "\n]" if isinstance(value, list) else line(value))
        for key, value in fields.items()
    ]
    return ("{\n" + ",\n".join(rows) + "\n}\n").encode()


@contextmanager
def _uncollected() -> Iterator[None]:
    """A long save is many small objects and no garbage, and Python would search them for some again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def from_bytes(content: bytes, name: str) -> Table | Game[Any]:
    return from_text(decode(content), name)


@_uncollected()
def from_text(text: str, name: str) -> Table | Game[Any]:
    fields = _envelope(text, name)
    kind = fields.pop("kind", None)
    try:
        if kind == "table":
            table: Table = adapter(Table).validate_python(fields)
            return table
        game = _game_of(kind, name)
        return game.from_record(_record(game, adapter(_SavedGame).validate_python(fields)))
    except (ValidationError, Illegal) as error:
        found = faults(error) if isinstance(error, ValidationError) else error.objections
        causes = " ".join(objection.message for objection in found)
        raise BadFile(f"{name}: this save is damaged. {causes} Mend that, or open an earlier copy.") from None


def _envelope(text: str, name: str) -> dict[str, Any]:
    """The fields of a save whose format this release can read."""
    fields = _JSON.read(text, name)
    version = fields.pop("zerzura", None) if isinstance(fields, dict) else None
    if version is None:
        raise _JSON.foreign(name, "it names no format")
    if type(version) is not int or version < 1:
        mend = f'It should be a plain whole number, as in "zerzura": {FORMAT}.'
        raise BadFile(f"{name}: this save is damaged. Its format is {version!r:.40}. {mend}")
    if version > FORMAT:
        raise BadFile(
            f"{name}: this save is in format {version}, from a newer Zerzura; this one reads up to {FORMAT}. "
            "Upgrade Zerzura to open it."
        )
    try:
        for older in range(version, FORMAT):
            fields = UPGRADES[older](fields)
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else "A part of it is of the wrong sort"
        raise BadFile(f"{name}: this save is damaged. {cause}. Mend that, or open an earlier copy.") from None
    return dict(fields)


def _game_of(kind: object, name: str) -> type[Game[Any]]:
    """The game that a save names, which is imported only if it is one of the kit's own."""
    if isinstance(kind, str) and kind in _PACKAGES:
        importlib.import_module(_PACKAGES[kind])
    if not isinstance(kind, str) or kind not in GAMES:
        raise BadFile(
            f"{name}: this is a save of {kind!r:.60}, a game unknown here. "
            "Upgrade Zerzura, or run the code that defines the game first."
        )
    return GAMES[kind]


def _saved(record: Record[Any]) -> _SavedGame:
    steps = [
        _SavedStep(type(s.action).__name__, _dump(s.action), s.turn, *s.entry, s.throws, s.overruled, s.change)
        for s in record.steps
    ]
    start, state = _dump(record.start), _dump(record.state)
    return _SavedGame(record.seed, record.position, start, state, steps, record.settings or None, record.undone or None)


def _record(game: type[Game[Any]], saved: _SavedGame) -> Record[Any]:
    if saved.position > len(saved.steps):
        raise impossible("Saves", f"It stands at step {saved.position} of only {len(saved.steps)}.")
    actions = {action.__name__: action for action in game.actions}
    reader = cache(lambda name: adapter(actions[choose(name, actions, "action")]).validator.validate_python)
    steps: list[Step] = []
    for step in saved.steps:
        for throw in step.dice:
            if not all(1 <= face <= throw.sides for face in throw.faces):
                raise impossible("Saves", f"Step {len(steps) + 1} has a die that isn't from 1 to {throw.sides}.")
        action = reader(step.action)(step.given)
        steps.append(Step(action, step.turn, step.overruled, step.dice, Entry(step.when, step.what), step.change))
    start, state = (adapter(game.state_type).validate_python(each) for each in (saved.start, saved.state))
    game.audit(start)
    game.audit(state)
    record = Record(saved.seed, start, tuple(steps), saved.position, state, saved.settings or {}, saved.undone or ())
    return record if saved.replay_by is None else with_changes(record, saved.replay_by)


def _dump(value: Any) -> dict[str, Any]:
    kind: type = type(value)
    return dict(adapter(kind).dump_python(value, mode="json"))
