"""The public names that tests/public.txt pins, each with the thing that it stands for today."""

import inspect
import pkgutil
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kit.play.house_rules import Rules

PINS = Path(__file__).resolve().parent.parent / "tests/public.txt"


class Pin(NamedTuple):
    module: str
    owner: str  # its class, if it is a member
    name: str
    signature: str  # as pinned; empty for what isn't called
    thing: object
    returned: bool = False


def pins() -> Iterator[Pin]:
    module = owner = None
    for line in PINS.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            module = line.strip("[]")
        elif found := re.fullmatch(r"(-> |    \.|)(\w[\w.]*)(\(.*\))?", line):
            mark, name, signature = found.groups("")
            if mark.endswith("."):
                yield Pin(module, owner.name, name, signature, member(owner.thing, name))
            else:
                thing = pkgutil.resolve_name(name if mark else f"{module}:{name}")
                yield (owner := Pin(module, "", name.rpartition(".")[2], signature, thing, bool(mark)))


def member(cls: type, name: str) -> object:
    """A method or property; None for a field."""
    return None if name in getattr(cls, "_fields", getattr(cls, "__dataclass_fields__", ())) else getattr(cls, name)


def signature(thing: object) -> str:
    """Its parameters today, with their defaults and without their types."""
    if inspect.isclass(thing) and issubclass(thing, Rules):
        return "(**values)"
    found = inspect.signature(thing)
    bare = [each.replace(annotation=each.empty) for each in found.parameters.values() if each.name != "self"]
    return re.sub(r"<([\w.]+)(?:: \d+)?>", r"\1", str(found.replace(parameters=bare, return_annotation=found.empty)))


def summary(thing: object) -> str:
    """A docstring, less its examples."""
    documented = inspect.isroutine(thing) or isinstance(thing, property | cached_property)
    words = vars(thing).get("__doc__") if inspect.isclass(thing) else documented and inspect.getdoc(thing)
    if words and inspect.isclass(thing) and words.startswith(f"{thing.__name__}("):  # Python's own, for a dataclass
        return ""
    return " ".join((words or "").partition(">>>")[0].split())
