"""The tables of a reference card, each marked with how far its values can be trusted."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kit.paper.papers import Section
from kit.play.house_rules import Rules, Standing, in_words

Row = tuple[str, Sequence[object]]
"""The key of the house rule that some cells come from, and the cells."""


def rule_table(rules: Rules, heading: str, header: Sequence[str], rows: Iterable[Row], *paragraphs: str) -> Section:
    """A table with "(assumed)" or "(house rule)" on each row that it is true of, or on the heading if of all."""
    noted = [(rules.note(key), cells) for key, cells in rows]
    if len(notes := {note for note, _ in noted}) == 1:
        return Section(heading + notes.pop(), paragraphs, header, [tuple(cells) for _, cells in noted])
    return Section(heading, paragraphs, header, [(f"{first}{note}", *rest) for note, (first, *rest) in noted])


def rulings(rules: Rules, keys: str, say: Callable[[Any], str] = in_words) -> list[Row]:
    """A row for each of some house rules, with spaces between their keys: what it means, and its value."""
    return [(key, (type(rules).model_fields[key].description, say(getattr(rules, key)))) for key in keys.split()]


def distances(rules: Rules, show: Callable[[float], str], **words: str) -> list[Row]:
    """A row for each of some distances, in the card's own words, as a rule's meaning may name another unit."""
    return [(key, (label, show(getattr(rules, key)))) for key, label in words.items()]


def score(needed: int) -> str:
    """A score as the rulebooks print it.

    >>> score(4), score(6), score(7)
    ('4+', '6', 'never')
    """
    return {6: "6", 7: "never"}.get(needed, f"{needed}+")


def changes(rules: Rules, *paragraphs: str) -> list[Section]:
    """Every value that the players have changed, whether or not another table shows it."""
    rows = [
        (key.replace("_", " ").capitalize(), meaning, value)
        for key, value, standing, meaning in rules.rows()
        if standing is Standing.HOUSE_RULE
    ]
    return [Section("House rules in force", paragraphs, ("House rule", "Meaning", "Now"), rows)] if rows else []


STANDINGS = Section(
    "",
    [
        "What is marked (assumed) is a guess that no rule sheet confirms; a house rule is a value that the players "
        "have changed. The rest comes from the sheet or from public play aids, and your rulebook has the last word."
    ],
)
