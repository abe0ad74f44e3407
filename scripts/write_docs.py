"""Rewrite the parts of the manual that come from the code: all, or those of the pages named. A test checks them."""

import re
import sys
from itertools import groupby
from pathlib import Path

from kit.games import megablitz, memoir, mortem
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.play.house_rules import Rules, Standing
from scripts.public import Pin, pins, summary

DOCS = Path(__file__).resolve().parent.parent / "docs"

RULES = {
    "flames-of-war.md": HouseRules,
    "megablitz.md": megablitz.HouseRules,
    "memoir-44.md": memoir.HouseRules,
    "mortem-et-gloriam.md": mortem.HouseRules,
}
REFERENCE = "reference.md"
VALUES = re.compile(r"^\| House rule \|.*\n(\|.*\n)*", re.MULTILINE)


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
        name, words = f"`{'.' * bool(pin.owner)}{pin.name}{pin.signature}`", summary(pin.thing).replace("|", r"\|")
        if pin.owner and not words and rows[-1][0].startswith("&emsp;") and not rows[-1][1]:
            rows[-1][0] += f", {name}"
        else:
            rows.append(["&emsp;" * bool(pin.owner) + name + " (a result)" * pin.returned, words])
    return "| Name | What |\n|---|---|\n" + "".join(f"| {name} | {words} |\n" for name, words in rows)


def written(page: str) -> str:
    """A page as it should be."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if page == REFERENCE:
        modules = groupby(pins(), lambda pin: pin.module)
        sections = (f"\n## {module}\n\n{names_table(list(pinned))}" for module, pinned in modules)
        return text.partition("\n## kit\n")[0] + "".join(sections)
    text, found = VALUES.subn(lambda _: values_table(RULES[page]), text)
    assert found == 1, f"{page} needs one table that starts with '| House rule |'"
    return text


if __name__ == "__main__":
    for page in [Path(name).name for name in sys.argv[1:]] or [*RULES, REFERENCE]:
        (DOCS / page).write_text(written(page), encoding="utf-8")
