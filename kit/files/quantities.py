"""Numbers and lengths as people type them. A text that can't be read raises `Unclear`, with the mend."""

import math
import re
import unicodedata
from collections.abc import Iterable

from kit.files.problems import Unclear

LONGEST = 60

MILLIMETRES = {"in": 25.4, "ft": 304.8, "mm": 1.0, "cm": 10.0, "m": 1000.0}

_SPELLINGS = {
    "in": r"\"|''|in|ins|inch|inches",
    "ft": r"'|ft|foot|feet",
    "mm": r"mm|millimet(?:re|er)s?",
    "cm": r"cms?|centimet(?:re|er)s?",
    "m": r"m|met(?:re|er)s?",
    "km": r"km|kilomet(?:re|er)s?",
    "BW": r"bw|base widths?",
    "degrees": r"°|o|deg|degs|degrees?",
    "radians": r"rad|radians?",
    "points": r"pts?|points?",
}
_PLAIN = str.maketrans("“”„″‘’\N{PRIME}\N{ACUTE ACCENT}−–\N{FRACTION SLASH}", "\"\"\"\"''''--/")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DATE = re.compile(r"\d+([-/.])\d+\1\d+.*|(\d+\W+)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*(\W+\d+)?")

A_DATE = "It is a date, which is what a spreadsheet makes of 1/2. Format the cell as text, and type it again."
A_FORMULA = "It is a formula with no saved result. Type the value, or save the file from a spreadsheet program."


def plain(text: str) -> str:
    """Text in lower case, with straight quotes, single spaces and fractions spelt out."""
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", text.translate(_PLAIN))
    return " ".join(unicodedata.normalize("NFKC", spaced).translate(_PLAIN).lower().split())


def unit_named(word: str) -> str | None:
    """The short name of a unit, however it is spelt."""
    word = plain(word).removesuffix(".")
    return next((unit for unit, spellings in _SPELLINGS.items() if re.fullmatch(spellings, word)), None)


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that a file's numbers show that it uses: a point unless they say otherwise, and "" for both."""
    figures = (found[0] for text in texts if (found := re.search(r"[\d.,]*\d", text[:LONGEST])))
    marks = {re.sub(r"\d", "", figure)[-1:] for figure in figures if not _TWO_WAYS.fullmatch(figure)} - {""}
    return "" if len(marks) > 1 else "".join(marks) or "."


def quantity(text: str, mark: str = ".", whole: bool = False) -> tuple[float, str | None]:
    """A number and its unit, if it has one. `mark` is the file's decimal mark, which settles what 1,234 means.

    >>> quantity("2½”"), quantity("20,5 cm"), quantity("4' 6\\""), quantity("-3/4")
    ((2.5, 'in'), (20.5, 'cm'), (54.0, 'in'), (-0.75, None))
    """
    if text.startswith("="):
        raise Unclear(A_FORMULA)
    if len(text) > LONGEST:
        raise Unclear("It is too long to be a number. Type one, such as 8 or 2.5.")
    typed = plain(text).removeprefix("'")
    if _DATE.fullmatch(typed) and not re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d+)?", typed):
        raise Unclear(A_DATE)
    if both := re.fullmatch(r"(\d+) ?(?:'|ft\.?|feet|foot)[ -]?(\d{1,2}(?:[ .,/][\d/]+)?) ?(\"|''|in\w*\.?)?", typed):
        return 12 * int(both[1]) + _number(both[2], mark, whole), "in"
    found = re.fullmatch(r"([-+]?) ?([\d.,](?:[-\d.,/ ']*[\d.])?(?:e[-+]?\d+)?) ?(\D*)", typed)
    if not found:
        raise Unclear("It is not a number. Type one, such as 8 or 2.5.")
    sign, figure, word = found.groups()
    if word and not unit_named(word):
        raise Unclear(f"{word!r} is no unit that is known here. Type a bare number, or a length such as 20 cm.")
    return _number(figure, mark, whole) * (-1 if sign == "-" else 1), unit_named(word)


def _number(figure: str, mark: str, whole: bool) -> float:
    if fraction := re.fullmatch(r"(?:(\d+)[ -])?(\d+) ?/ ?(0*[1-9]\d*)", figure):
        units, above, below = (int(part or 0) for part in fraction.groups())
        if above > below > 1 and above > 10 and int(str(above)[-1]) < below:
            raise Unclear(f"A space may be missing. Type {above // 10} {above % 10}/{below}, or {above / below:g}.")
        return units + above / below
    if (either := _TWO_WAYS.fullmatch(figure)) and either[1] != mark:
        large, small = figure.replace(either[1], ""), figure.replace(either[1], ".")
        if not whole:
            plainly = small.replace(".", mark) if mark else f"{small}0"
            raise Unclear(f"It could mean {large} or {small}. Type either {large} or {plainly}.")
        figure = large
    elif not either and (grouped := re.fullmatch(r"([1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?", figure)):
        figure = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    try:
        number = float(figure.replace(",", "."))
    except ValueError:
        raise Unclear("It is not one number. Type one, such as 8 or 2.5.") from None
    if not math.isfinite(number):
        raise Unclear("It is far too large. Type a smaller number.")
    return number


def ratio(given: str, wanted: str) -> float:
    """How many of one unit of length there are in another."""
    if given not in MILLIMETRES:
        raise Unclear(f"A length on the table can't be in {given}. Use in, ft, mm, cm or m.")
    return round(MILLIMETRES[given] / MILLIMETRES[wanted], 15)
