"""The public names, as the reference lists them and as tests/public.txt pins them."""

import importlib
import inspect
import re
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from kit.maker import Action, Desk, Form, Game, Pictured, Rules, Scene

FLAMES = ["flames_of_war", *(f"flames_of_war.{part}" for part in ("chart", "fort", "design"))]
MODULES = ["kit", *(f"kit.games.{game}" for game in [*FLAMES, "megablitz", "memoir", "mortem"]), "kit.maker"]

ONLY = {
    Action: "resolved objections apply describe",
    Desk: "new_game scene fill_play on_click on_drop do",
    Form: "heading say table button choice toggles tick number row",
    Game: "state seed position steps log objections odds do undo redo goto state_at",
    Rules: "amended standing note to_frame",
    Scene: "plus",
}
"""Of these classes, the members that are public. The others are the kit's own business."""


class Entry(NamedTuple):
    name: str
    signature: str
    summary: str
    members: tuple["Entry", ...] = ()


def signature(thing) -> str:
    """Names, order and defaults, without the types."""
    found = inspect.signature(thing)
    bare = [
        each.replace(annotation=each.empty) for each in found.parameters.values() if each.name not in ("self", "cls")
    ]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def summary(thing) -> str:
    """A docstring, less its examples."""
    words = inspect.cleandoc(vars(thing).get("__doc__") or "" if inspect.isclass(thing) else thing.__doc__ or "")
    return " ".join(words.partition(">>>")[0].split())


def members(cls) -> Iterator[tuple[str, object]]:
    """What a class adds to those in ONLY. An action's are for the kit to call."""
    if cls in ONLY:
        yield from ((name, inspect.getattr_static(cls, name)) for name in ONLY[cls].split())
    elif not issubclass(cls, Action | Rules | Desk):
        shared = {name for each in ONLY if issubclass(cls, each) for name in dir(each)}
        ours = [each for each in reversed(cls.__mro__) if each.__module__.startswith("kit.") and each is not Pictured]
        named = {name: member for each in ours for name, member in vars(each).items()}
        for name, member in named.items():
            if not name.startswith("_") and name not in shared and function_of(member):
                yield name, member


def function_of(member):
    found = getattr(member, "fget", None) or getattr(member, "func", None) or getattr(member, "__func__", member)
    return found if inspect.isfunction(inspect.unwrap(found)) else None


def entry(name: str, thing) -> Entry:
    if isinstance(thing, property | cached_property):
        return Entry(name, "", summary(function_of(thing)))
    if not inspect.isclass(thing):
        function = function_of(thing)
        return Entry(name, signature(function), summary(function)) if function else Entry(name, "", "")
    if issubclass(thing, Enum):
        return Entry(name, "", summary(thing), tuple(Entry(each.name, "", "") for each in thing))
    made = "(**values)" if issubclass(thing, Rules) else "" if issubclass(thing, Exception) else signature(thing)
    return Entry(name, made, summary(thing), tuple(entry(*each) for each in members(thing)))


def results(thing) -> Iterator[type]:
    """The kit's classes that a function, or a class's members, are declared to return."""
    functions = (
        [function_of(member) for _, member in members(thing)] if inspect.isclass(thing) else [function_of(thing)]
    )
    for function in map(inspect.unwrap, filter(None, functions)):
        for word in re.findall(r"kit[\w.]+", str([function.__annotations__.get("return")])):
            module, _, name = word.rpartition(".")
            found = getattr(importlib.import_module(module), name)
            if inspect.isclass(found) and not issubclass(found, Enum):
                yield found


def catalogue() -> Iterator[tuple[str, list[Entry], list[Entry]]]:
    """Each module, its names, and the classes that they return but that it doesn't export."""
    modules = [importlib.import_module(name) for name in MODULES]
    seen = {id(getattr(module, name)) for module in modules for name in module.__all__}
    for module in modules:
        things = {name: getattr(module, name) for name in module.__all__}
        waiting, returned = list(things.values()), []
        while waiting:
            for cls in results(waiting.pop(0)):
                if id(cls) not in seen:
                    seen.add(id(cls))
                    waiting.append(cls)
                    returned.append(entry(cls.__name__, cls))
        yield module.__name__, [entry(*each) for each in things.items()], returned
