"""The one JSON reader, for saves, GeoJSON and scenarios, with errors that a player can act on."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kit.play.objections import BadFile

Members = list[tuple[str, Any]]


@dataclass(frozen=True)
class JsonFormat:
    """A sort of JSON file: what it is called in full and for short, and a `key` that every such file has."""

    title: str
    noun: str
    key: str
    if_foreign: str  # the mend for a file of another sort
    if_damaged: str
    deepest: int | None = None  # brackets within brackets, if it must be fewer than Python can parse
    longest: dict[str, int] = field(default_factory=dict)  # the most items in any list that has one of these keys

    def read(self, text: str, name: str, members: Callable[[Members], Members] | None = None, **options: Any) -> Any:
        """The document. Each object's `members` may be changed first; `options` go to `json.loads`."""

        def checked(pairs: Members) -> dict[str, Any]:
            fields = dict(pairs := members(pairs) if members else pairs)
            if len(fields) < len(pairs):
                for key in (key for key, value in pairs if value is not fields[key] and value != fields[key]):
                    raise BadFile(f"{name}: it gives {key!r:.60} twice, and either might be meant. Delete one.")
            for key in self.longest:
                if key in fields and isinstance(items := fields[key], list) and len(items) > self.longest[key]:
                    limit = f"the limit is {self.longest[key]:,}"
                    raise BadFile(f"{name}: it has {len(items):,} {key}; {limit}. Open an earlier copy.")
            return fields

        text = text.strip("\0\x1a\ufeff")
        if not text or text.isspace():
            raise BadFile(f"{name}: the file is empty. {self.if_damaged}")
        if self.deepest and depth_of(re.sub(r'"(?:[^"\\]++|\\.)*+"?', "", text), b"[{", b"]}") > self.deepest:
            raise self.foreign(name, f"its brackets nest more than {self.deepest} deep")
        try:
            return json.loads(text, object_pairs_hook=checked, **options)
        except json.JSONDecodeError as error:
            if f'"{self.key}"' not in text and not f'{{"{self.key}"'.startswith("".join(text.split())):
                raise self.foreign(name, "it isn't JSON") from None
            cause = "damaged" if text.count("{") == text.count("}") else "cut off"
            where = f"line {error.lineno}, column {error.colno}"
            raise BadFile(f"{name}: this {self.noun} is {cause} at {where}. {self.if_damaged}") from None
        except BadFile:
            raise
        except (RecursionError, ValueError):
            raise self.foreign(name, "its brackets or numbers run on too far") from None

    def foreign(self, name: str, cause: str) -> BadFile:
        return BadFile(f"{name}: this is not {self.title}: {cause}. {self.if_foreign}")


def depth_of(text: str, opening: bytes, closing: bytes) -> int:
    """How deep its brackets nest, found before a parser that recurses can be given them."""
    letters = np.frombuffer(text.encode(errors="replace"), np.uint8)
    steps = np.isin(letters, list(opening)).astype(np.int32) - np.isin(letters, list(closing))
    return int(steps[steps != 0].cumsum().max(initial=0))
