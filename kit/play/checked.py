"""Frozen data that checks what it is given, and complains in a player's words."""

import dataclasses
import functools
import re
import unicodedata
from inspect import Signature, signature
from typing import Annotated, Any, TypeVar, cast, dataclass_transform

import pydantic
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from kit.play.objections import Illegal, Objection, impossible

T = TypeVar("T")

STRICTURES = ConfigDict(allow_inf_nan=False, extra="forbid")
LONGEST_NAME = 80
LONGEST_NOTES = 5_000
MOST_FAULTS = 10


def tidied(text: str) -> str:
    """On one line, with no control characters, which can't be drawn or saved, and with one spelling of each accent."""
    return " ".join(re.sub("[\\x00-\\x1f\\x7f\\ud800-\\udfff]", " ", unicodedata.normalize("NFC", text)).split())


def tidied_lines(text: str) -> str:
    """With each line tidied, and no empty ones."""
    return "\n".join(filter(None, map(tidied, text.splitlines())))


def _paragraphs(text: str) -> str:
    if len(notes := tidied_lines(text)) > LONGEST_NOTES:
        raise impossible("Notes", f"The notes have {len(notes):,} letters; shorten them to {LONGEST_NOTES:,}.")
    return notes


def _one_line(text: str) -> str:
    words = tidied(text)
    if not words:
        raise impossible("Names", "A name is empty. Type at least one letter.")
    if len(words) > LONGEST_NAME:
        raise impossible("Names", f"{words[:20]!r}... has {len(words)} letters; the limit is {LONGEST_NAME}.")
    return words


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("It should be a number")
    return value


NotASwitch = BeforeValidator(_not_a_switch)
"""For a number in a file, where `true` would otherwise be read as 1."""

Title = Annotated[str, AfterValidator(_one_line)]
Caption = Annotated[str, AfterValidator(lambda text: tidied(text) and _one_line(text))]  # a title that may be blank
Notes = Annotated[str, AfterValidator(_paragraphs)]
Number = Annotated[float, Field(ge=-1e6, le=1e6, allow_inf_nan=False)]
Point = tuple[Number, Number]


def faults(error: ValidationError) -> list[Objection]:
    """A validation error as objections, one for each value at fault."""
    details = error.errors(include_url=False)[:MOST_FAULTS]
    return [objection for detail in details for objection in _explain(detail, error.title)]


def _explain(detail: ErrorDetails, subject: str) -> tuple[Objection, ...]:
    if isinstance(cause := detail.get("ctx", {}).get("error"), Illegal):
        return cause.objections
    place = ".".join(str(part) for part in detail["loc"] if "[" not in str(part)) or "it"
    if detail["type"].startswith("missing"):
        message = f"{place} is missing."
    elif detail["type"].startswith(("unexpected", "extra")):
        message = f"{place} is not something that it takes."
    else:
        wanted = detail["msg"].replace("Input should", "it should").removeprefix("Value error, ")
        message = f"{place} is {detail['input']!r:.60}, but {wanted[0].lower()}{wanted[1:]}."
    return (Objection(subject, message, firm=True),)


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def checked(cls: type[T]) -> type[T]:
    """Make a frozen dataclass whose arguments are converted to their types, or refused as `Illegal`."""
    made = pydantic.dataclasses.dataclass(cls, frozen=True, config=STRICTURES)
    validate = made.__init__
    positional = [field.name for field in dataclasses.fields(made) if not field.kw_only]

    @functools.wraps(validate)
    def build(self: Any, *args: Any, **kwargs: Any) -> None:
        # Passing by name makes an error name the argument, not its position.
        named = dict(zip(positional, args, strict=False))
        if len(named) < len(args) or named.keys() & kwargs.keys():
            raise TypeError(f"{cls.__name__} takes {', '.join(positional) or 'nothing'}, once each")
        try:
            validate(self, **named, **kwargs)
        except ValidationError as error:
            raise Illegal(*faults(error)) from None

    made.__init__ = build  # type: ignore[method-assign]
    return without_types(cast(type[T], made))


class _BareSignature:
    """It is worked out only when asked for, as pydantic's is."""

    def __init__(self, owner: type) -> None:
        self._owner, self._full = owner, vars(owner).get("__signature__")

    def __get__(self, *where: object) -> Signature:
        if self._full is None:  # a plain dataclass
            _, *parameters = signature(vars(self._owner)["__init__"]).parameters.values()
        else:
            parameters = self._full.__get__(None, self._owner).parameters.values()
        return Signature([each.replace(annotation=each.empty) for each in parameters])


def without_types(cls: type[T]) -> type[T]:
    """Have `help()` show a dataclass's arguments and defaults, without the checks that their types carry."""
    cls.__signature__ = _BareSignature(cls)  # type: ignore[attr-defined]
    return cls


def whole_number(value: Any, what: str, least: int = 0, most: int | None = None) -> int:
    """A function's argument as an int within bounds."""
    whole = not isinstance(value, bool) and hasattr(value, "__index__")
    if not whole or value < least or (most is not None and value > most):
        bounds = f"{least} or more" if most is None else f"from {least} to {most}"
        raise impossible(what.capitalize(), f"{value!r:.40} won't do; give a whole number {bounds}.")
    return int(value)


def instance(value: Any, kind: type[T], what: str) -> T:
    """A function's argument, provided that it is of the right class."""
    if not isinstance(value, kind):
        if type(value).__name__ == kind.__name__:
            mend = f"Use the {kind.__name__} of the game that you are playing."
            raise impossible("Arguments", f"{what.capitalize()} came from another game. {mend}")
        raise impossible("Arguments", f"{what.capitalize()} should be a {kind.__name__}, and is {value!r:.60}.")
    return value
