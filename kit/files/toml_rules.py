"""House rules in a TOML file."""

import json
import re
import tomllib
from dataclasses import asdict, is_dataclass
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

from kit.files.disk import MEGABYTE, FilePath, decode, read_bytes
from kit.files.problems import Unclear
from kit.files.quantities import quantity, ratio
from kit.play.checked import MOST_FAULTS
from kit.play.house_rules import Rules
from kit.play.names import choose, fold, listed, require_unique
from kit.play.objections import BadFile, Illegal
from kit.table.units import Measured

R = TypeVar("R", bound=Rules)

LARGEST = MEGABYTE

_SYSTEMS = ({"in", "ft"}, {"mm", "cm", "m"})  # rulebooks differ over how one converts to the other
_SPACED_KEY = re.compile(r"(?m)(?:^|(?<=[{,]))[ \t]*+[A-Za-z][\w.-]*+(?: ++[\w.-]++)++(?=[ \t]*+=)")
_TYPED = re.compile(
    r"""\#.* | "(?:[^"\\\n]|\\.)*+"? | '[^'\n]*+'?            # comments and text stay as they are
    | (?<==) [ \t]*+ \[ (?P<items> [^][{}\#]*+ ) \]
    | (?<==) [ \t]*+ (?P<value> [^]["'{},\#\n] (?: [^},\#\n] | (?<=\d),(?=\d) )*+ )""",
    re.VERBOSE,
)


def read_rules(kind: type[R], path: FilePath) -> R:
    """A game's usual rules, but for the values in a file."""
    return rules_from_bytes(kind, read_bytes(path, LARGEST), str(path))


def rules_from_bytes(kind: type[R], content: bytes, name: str) -> R:
    text, faults = decode(content), list[str]()
    given, values = document(text, name), {}
    for key, value in given.items():
        try:
            rule = choose(key, kind.model_fields, "house rule")
            setting = kind.model_fields[rule]
            values[key] = understood(value, setting.annotation, setting.metadata, rule)
        except Unclear as error:
            faults.append(f"{error}{_line_of(key, text)}")
        except Illegal as error:
            faults.append(f"{error.objections[0].message}{_line_of(key, text)}")
        if len(faults) > MOST_FAULTS:
            break
    try:
        rules = kind(**values)
    except Illegal as error:
        faults += [each.message + _line_of(each.message.split()[0].split(".")[0], text) for each in error.objections]
    if faults:
        raise BadFile("\n".join(f"{name}: {fault}" for fault in faults))
    return rules


def rules_to_bytes(rules: Rules) -> bytes:
    """Every value, under a comment with its meaning and standing."""
    lines = (
        f"# {meaning} ({standing})\n{key} = {toml_value(getattr(rules, key))}\n"
        for key, _, standing, meaning in rules.rows()
    )
    return "\n".join(lines).encode()


def toml_value(value: Any) -> str:
    if hasattr(value, "_asdict") or is_dataclass(value):
        return toml_value(value._asdict() if hasattr(value, "_asdict") else asdict(value))
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_value(part)}" for key, part in value.items()) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def document(text: str, name: str, example: str = "adjacent = 0.25") -> dict[str, Any]:
    """TOML as written or, failing that, with curly quotes straightened, spaced keys joined and bare values quoted."""
    if not text.strip():
        raise BadFile(f"{name}: the file is empty. Each line should read like: {example}")
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            plain = text.translate(str.maketrans("“”‘’\N{NO-BREAK SPACE}", "\"\"'' "))
            joined = _SPACED_KEY.sub(lambda key: "_".join(key[0].split()), plain)
            return tomllib.loads(_TYPED.sub(_quoted, joined))
    except tomllib.TOMLDecodeError as error:
        if "overwrite" in str(error):
            raise BadFile(f"{name}: it gives a value twice. {error}. Delete one.") from None
        raise BadFile(f"{name}: this is not TOML. {error}. Each line reads like: {example}") from None
    except (RecursionError, ValueError):
        raise BadFile(f"{name}: its brackets or numbers run on too far. Is it the right file?") from None


def _quoted(found: re.Match[str]) -> str:
    def mended(typed: str) -> str:
        try:
            tomllib.loads(f"value = {typed.strip()}")
        except tomllib.TOMLDecodeError:
            return json.dumps(typed.strip(), ensure_ascii=False)
        return typed.strip()

    if found["items"] is not None:
        items = found["items"].split(";" if ";" in found["items"] else ",")
        return f"[{', '.join(mended(item) for item in items if item.strip())}]"
    return mended(found["value"]) if found["value"] else found[0]


def understood(value: Any, kind: Any, marks: list[Any], rule: str) -> Any:
    """A value with each number that is given as text, such as 2½ or 0,5, read as the setting's type requires."""
    if get_origin(kind) is Annotated:
        kind, *marks = get_args(kind)
    if kind in (int, float) and isinstance(value, str):
        try:
            return _in_own_unit(*quantity(value, whole=kind is int), marks)
        except Unclear as error:
            raise Unclear(f"{rule} is {value!r:.60}. {error}") from None
    if hasattr(kind, "_fields"):
        parts = get_type_hints(kind, include_extras=True)
        if isinstance(value, dict):
            require_unique(value, f"parts of {rule}")
            named = {choose(key, kind._fields, f"part of {rule}"): part for key, part in value.items()}
            return {key: understood(part, parts[key], [], f"{rule}.{key}") for key, part in named.items()}
        if isinstance(value, list):
            if len(value) > len(parts) or len(value) < len(parts) - len(kind._field_defaults):
                wanted = f"{listed(parts)}, parted by commas and with decimal points"
                raise Unclear(f"{rule} has {len(value)} values. Give {wanted}.")
            return [understood(part, hint, [], rule) for part, hint in zip(value, parts.values(), strict=False)]
    if get_origin(kind) is tuple and isinstance(value, list):
        return [understood(part, get_args(kind)[0], [], rule) for part in value]
    return value


def _in_own_unit(number: float, typed: str | None, marks: list[Any]) -> float:
    own = next((mark.unit for mark in marks if isinstance(mark, Measured)), None)
    if typed in (None, own):
        return number
    if typed and own and any({typed, own} <= system for system in _SYSTEMS):
        return round(number * ratio(typed, own), 9)
    if own:
        raise Unclear(f"This rule is measured in {'inches' if own == 'in' else own}. Give it in those.")
    raise Unclear("Give it as a bare number, with no unit.")


def _line_of(key: str, text: str) -> str:
    spelt = "[-_ ]".join(map(re.escape, fold(key[:80]).split()))
    found = re.search(rf"(?im)^[ \t\[\"']*+{spelt}\b", text)
    return f" See line {text.count(chr(10), 0, found.start()) + 1}." if found and spelt else ""
