"""House rules in a TOML file."""

import json
import re
import tomllib
from typing import Any, TypeVar

from kit.files.disk import MEGABYTE, FilePath, decode, read_bytes
from kit.play.house_rules import Rules
from kit.play.objections import BadFile, Illegal

R = TypeVar("R", bound=Rules)

LARGEST = MEGABYTE


def read_rules(kind: type[R], path: FilePath) -> R:
    """A game's usual rules, but for the values in a file."""
    return rules_from_bytes(kind, read_bytes(path, LARGEST), str(path))


def rules_from_bytes(kind: type[R], content: bytes, name: str) -> R:
    if not decode(content).strip():
        raise BadFile(f"{name}: the file is empty. Each line should read like: adjacent = 0.25")
    try:
        return kind(**_parse(decode(content)))
    except tomllib.TOMLDecodeError as error:
        raise BadFile(f"{name}: this is not TOML. {error}. Each line reads like: adjacent = 0.25") from None
    except Illegal as error:
        raise BadFile("\n".join(f"{name}: {objection.message}" for objection in error.objections)) from None
    except (RecursionError, ValueError):
        raise BadFile(f"{name}: its brackets or numbers run on too far. Is it the right file?") from None


def rules_to_bytes(rules: Rules) -> bytes:
    """Every value, under a comment with its meaning and standing."""
    lines = (
        f"# {meaning} ({standing})\n{key} = {toml_value(getattr(rules, key))}\n"
        for key, _, standing, meaning in rules.rows()
    )
    return "\n".join(lines).encode()


def toml_value(value: Any) -> str:
    if hasattr(value, "_asdict"):
        return "{ " + ", ".join(f"{key} = {toml_value(part)}" for key, part in value._asdict().items()) + " }"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def _parse(text: str) -> dict[str, Any]:
    """TOML as written or, failing that, with a word processor's quotes, spaces and capitals put right."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        plain = text.translate(str.maketrans("“”‘’\N{NO-BREAK SPACE}", "\"\"'' "))
        return tomllib.loads(re.sub(r"(?i)(?<==)\s*(true|false)\b", lambda word: word[0].lower(), plain))
