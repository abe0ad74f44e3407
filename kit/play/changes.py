"""The difference between two states as JSON, so that a history can be stepped through without its rules."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from operator import is_
from typing import Any, TypeVar

import numpy as np
import shapely
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

T = TypeVar("T")

Change = dict[str, Any]
"""New values by their paths: "turn", "stands.3.at", or "reports.2:2" for a slice. The path "" is the whole state.

A shape that has only slid is given as how far, with a path that ends in "+", since a design slides many.
"""


def change_between(before: T, after: T) -> Change:
    """What turns one frozen value into another.

    >>> change_between((1, (2, 3)), (4, (2, 5, 3)))
    {'0': 4, '1.1:1': [5]}
    """
    return {".".join(path): _as_json(value) for path, value in _differences(before, after, ())}


def whole(state: object) -> Change:
    """The change that leads to a state from any other."""
    return {"": _as_json(state)}


def with_change(state: T, change: Change) -> T:
    """The state that a change leads to. Its new parts are checked, and the rest are shared with the old one."""
    draft: Any = state
    for path, value in change.items():
        draft = _put(draft, path.split(".") if path else [], value)
    kind: type = type(state)
    after: T = adapter(kind).validate_python(draft)
    return after


@cache
def adapter(kind: type) -> TypeAdapter[Any]:
    """What checks a type's JSON on the way in, and writes it on the way out."""
    return TypeAdapter(kind)


def _differences(before: Any, after: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if before is after:
        return
    if is_dataclass(after) and type(before) is type(after):
        for field in fields(after):
            yield from _differences(getattr(before, field.name), getattr(after, field.name), (*path, field.name))
    elif _is_list(before) and _is_list(after) and len(before) != len(after):
        head = _shared(before, after)
        tail = _shared(before[head:][::-1], after[head:][::-1])
        yield (*path, f"{head}:{len(before) - tail}"), after[head : len(after) - tail]
    elif _is_list(before) and _is_list(after):
        for number, pair in enumerate(zip(before, after, strict=True)):
            yield from _differences(*pair, (*path, str(number)))
    elif before != after:
        by = _slide_between(before, after)
        yield ((*path, "+"), by) if by else (path, after)


def _slide_between(before: Any, after: Any) -> tuple[float, float, str] | None:
    """How far a shape has slid, if it has, and the last bits by which rounding left its corners elsewhere."""
    if not (isinstance(before, shapely.Geometry) and isinstance(after, shapely.Geometry)):
        return None
    east, north = (shapely.bounds(after) - shapely.bounds(before))[:2].tolist()
    near = shapely.transform(before, lambda corners: corners + np.array([east, north]))
    if not near.equals_exact(after, 1e-9):
        return None
    bits = shapely.get_coordinates(near).view("<u8") ^ shapely.get_coordinates(after).view("<u8")
    return east, north, b64encode(zlib.compress(bits.tobytes(), 9, wbits=-15)).decode()


def _slid(shape: shapely.Geometry, east: float, north: float, rounding: str) -> shapely.Geometry:
    near = shapely.get_coordinates(shape) + np.array([east, north])
    bits = np.frombuffer(zlib.decompressobj(wbits=-15).decompress(b64decode(rounding), near.nbytes or 1), "<u8")
    return shapely.set_coordinates(shape, (near.view("<u8") ^ bits.reshape(near.shape)).view(float))


def _is_list(value: Any) -> bool:
    """A point is one value, and so is a named tuple."""
    return type(value) is tuple and not (value and isinstance(value[0], float))


def _shared(one: tuple[Any, ...], other: tuple[Any, ...]) -> int:
    """How many items two lists start with in common."""
    shorter = min(len(one), len(other))
    if all(map(is_, one, other)):  # a long list has only grown
        return shorter
    return next((number for number in range(shorter) if any(_differences(one[number], other[number], ()))), shorter)


def _as_json(value: Any) -> Any:
    return to_jsonable_python(value, fallback=lambda shape: shape.__geo_interface__)


def _put(holder: Any, path: list[str], value: Any) -> Any:
    """A copy with one part replaced, in which whatever holds that part is a plain dict or list."""
    if not path:
        return value
    key, *rest = path
    if key == "+":
        return _slid(holder, *value)
    if isinstance(holder, tuple | list):
        start, colon, stop = key.partition(":")
        if colon:
            return [*holder[: int(start)], *value, *holder[int(stop) :]]
        items = list(holder)
        items[int(key)] = _put(items[int(key)], rest, value)
        return items
    parts = holder if isinstance(holder, dict) else {each.name: getattr(holder, each.name) for each in fields(holder)}
    return parts | {key: _put(parts[key], rest, value)}
