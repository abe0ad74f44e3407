"""Rewrite the tables of the manual's reference that come from the code. A test checks them."""

import re
from itertools import groupby
from pathlib import Path

from kit.games import megablitz, memoir, mortem
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.play.house_rules import Rules, Standing
from scripts.public import Pin, pins, summary

DOCS = Path(__file__).resolve().parent.parent / "docs"

RULES = {
    "Flames of War": HouseRules,
    "Megablitz": megablitz.HouseRules,
    "Memoir '44": memoir.HouseRules,
    "Mortem et Gloriam": mortem.HouseRules,
}
PAGES = HOUSE_RULES, REFERENCE = "house-rules.md", "reference.md"
VALUES = re.compile(r"^(## (.+)\n[^|]*)(?:\|.*\n)+", re.MULTILINE)  # a game's heading and words, then its table


def values_table(rules: type[Rules]) -> str:
    """Each value that the sheet doesn't print."""
    rows = [("House rule", "Value", "Standing", "Meaning"), ("---",) * 4]
    rows += [
        (f"`{key}`", value, standing, meaning)
        for key, value, standing, meaning in rules().rows()
        if standing != Standing.PRINTED
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def names_table(pinned: list[Pin]) -> str:
    """A row for each name and each member, but a class's bare fields share one."""
    rows = []
    for pin in pinned:
        name, words = f"`{'.' if pin.owner else ''}{pin.name}{pin.signature}`", summary(pin.thing).replace("|", r"\|")
        if pin.owner and not words and rows[-1][0].startswith("&emsp;") and not rows[-1][1]:
            rows[-1][0] += f", {name}"
        else:
            indent, remark = "&emsp;" if pin.owner else "", " (a result)" if pin.returned else ""
            rows.append([indent + name + remark, words])
    return "| Name | What |\n|---|---|\n" + "".join(f"| {name} | {words} |\n" for name, words in rows)


def written(page: str) -> str:
    """A page as it should be."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if page == REFERENCE:
        modules = groupby(pins(), lambda pin: pin.module)
        sections = (f"\n## {module}\n\n{names_table(list(pinned))}" for module, pinned in modules)
        return text.partition("\n## kit\n")[0] + "".join(sections)
    text, found = VALUES.subn(lambda game: game[1] + values_table(RULES[game[2]]), text)
    assert found == len(RULES), f"{page} needs a heading and a table for each game"
    return text


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(written(page), encoding="utf-8")
