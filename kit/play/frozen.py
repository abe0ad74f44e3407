"""Making frozen data quick to copy, and letting a thing remember its own answers."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property, lru_cache, wraps
from operator import is_
from types import MethodType
from typing import Any, TypeVar, cast

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def changed(data: T, **changes: Any) -> T:
    """`dataclasses.replace` for a hot path, which checks nothing. Cached properties are left behind."""
    # Unlike a copy, a new dict shares no keys with its class, and Python reads attributes from that sort faster.
    values = {**data.__dict__, **changes}
    while len(values) > len(data.__dataclass_fields__):  # type: ignore[attr-defined]
        values.popitem()  # what is cached comes after the fields
    new = object.__new__(type(data))
    object.__setattr__(new, "__dict__", values)
    return new


def unchecked(kind: type[T], **values: Any) -> T:
    """A dataclass made of values that the kit has worked out itself, and so needn't check."""
    new = object.__new__(kind)
    object.__setattr__(new, "__dict__", _defaults(cast(type, kind)) | values)
    return new


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    return {field.name: field.default for field in fields(kind)}


def remembered(function: F) -> F:
    """Keep a function's last answer, for when it is asked again about the very same objects.

    An action is checked and then made on one state, which would take longer to hash than the answer does to find.
    """
    last: tuple[tuple[Any, ...], Any] | None = None

    @wraps(function)
    def remembering(*arguments: Any) -> Any:
        nonlocal last
        if not ((known := last) and all(map(is_, arguments, known[0]))):
            last = known = arguments, function(*arguments)
        return known[1]

    return cast(F, remembering)


def cached_method(size: int | None) -> Callable[[F], F]:
    """`lru_cache` for a method, with a cache for each object that goes when the object does."""

    def decorated(method: F) -> F:
        return cast(F, cached_property(lambda self: lru_cache(size)(MethodType(method, self))))

    return decorated


def recent(method: F) -> F:
    """Keep a method's last few answers, in one cache for all objects: for what is asked twice and then never again."""
    return cast(F, lru_cache(64)(method))
