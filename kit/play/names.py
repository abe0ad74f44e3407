"""Names as players type them: in any letter case, with the nearest right one suggested."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from itertools import count
from typing import Any, Self

from pydantic_core import core_schema

from kit.play.objections import impossible

MOST_LISTED = 12


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A name without the differences that don't matter.

    >>> fold("  Half_Tracked ") == fold("half-tracked")
    True
    """
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name).casefold()).strip()


def choose(word: object, options: Collection[str], what: str) -> str:
    """The option that `word` names; `what` says what sort of thing it is, for the error."""
    if isinstance(word, str) and word in options:
        return word
    folded = {fold(option): option for option in options}
    typed = fold(str(word)[:200])
    if typed in folded:
        return folded[typed]
    if near := get_close_matches(typed, folded, n=1):
        mend = f" Did you mean '{folded[near[0]]}'?"
    elif folded:
        more = " or another" if len(folded) > MOST_LISTED else ""
        mend = f" Choose from {', '.join(list(options)[:MOST_LISTED])}{more}."
    else:
        mend = ""
    raise impossible(f"Unknown {what}", f"There is no {what} called {str(word)[:80]!r}.{mend}")


def require_unique(names: Iterable[str], what: str) -> None:
    """Refuse a list in which two things go by one name."""
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise impossible("Duplicate name", f"Two {what} are called {name!r}. Rename one of them.")
        seen.add(fold(name))


def unused(name: str, taken: Iterable[str]) -> str:
    """The name itself if it is free, or else with the first free number.

    >>> unused("Wadi", ["wadi", "Wadi 2"])
    'Wadi 3'
    """
    used = set(map(fold, taken))
    numbered = (name if n == 1 else f"{name} {n}" for n in count(1))
    return next(candidate for candidate in numbered if fold(candidate) not in used)


def listed(words: Iterable[object], last: str = "and") -> str:
    """Words as a sentence lists them.

    >>> listed(["wadi", "oasis", "village"])
    'wadi, oasis and village'
    """
    *first, final = [str(word) for word in words] or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def counted(number: int, thing: str, things: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "die", "dice"), counted(3, "team")
    ('1 die', '3 teams')
    """
    return f"{number} {thing if number == 1 else things or thing + 's'}"


def in_letters(number: int) -> str:
    """A small number as a word, and a larger one in figures.

    >>> in_letters(6), in_letters(14)
    ('six', '14')
    """
    words = "none one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
    return words[number] if number < len(words) else str(number)


class Name(StrEnum):
    """A rulebook's word, equal to its own lower-case string."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        what = re.sub(r"(?<=.)(?=[A-Z])", " ", cls.__name__).lower()
        return cls(choose(value, [member.value for member in cls], what))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        as_text = core_schema.to_string_ser_schema()
        return core_schema.no_info_plain_validator_function(cls, serialization=as_text)

    def __repr__(self) -> str:
        return repr(self.value)
