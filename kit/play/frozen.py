"""Making frozen data quick to copy, and letting a thing remember its own answers."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def changed(data: T, **changes: Any) -> T:
    """`dataclasses.replace` for a hot path, which checks nothing. Cached properties are left behind."""
    values, fields = {**data.__dict__}, data.__dataclass_fields__  # type: ignore[attr-defined]
    while len(values) > len(fields):  # what is cached comes after the fields
        values.popitem()
    values |= changes
    new = object.__new__(type(data))
    object.__setattr__(new, "__dict__", values)
    return new


def cached_method(size: int | None) -> Callable[[F], F]:
    """`lru_cache` for a method, with a cache for each object that goes when the object does."""

    def decorated(method: F) -> F:
        return cast(F, cached_property(lambda self: lru_cache(size)(partial(method, self))))

    return decorated
