"""Rewrite the parts of the manual that come from the code: all, or those of the pages named. A test checks them."""

import re
import sys
from pathlib import Path

from kit.games import megablitz, memoir, mortem
from kit.games.flames_of_war import chart, fort
from kit.games.flames_of_war.core_rules import CoreRules
from kit.play.house_rules import Rules, Standing

DOCS = Path(__file__).resolve().parent.parent / "docs"

RULES = {
    "flames-of-war.md": CoreRules,
    "chart-the-unknown.md": chart.HouseRules,
    "desert-fort.md": fort.HouseRules,
    "megablitz.md": megablitz.HouseRules,
    "memoir-44.md": memoir.HouseRules,
    "mortem-et-gloriam.md": mortem.HouseRules,
}
VALUES = re.compile(r"^\| House rule \|.*\n(\|.*\n)*", re.MULTILINE)


def values_table(rules: type[Rules]) -> str:
    """Each value that the sheet doesn't print, less those that another page gives."""
    inherited = rules.__mro__[1].model_fields
    rows = [("House rule", "Value", "Standing", "Meaning"), ("---",) * 4]
    rows += [
        (f"`{key}`", value, standing, meaning)
        for key, value, standing, meaning in rules().rows()
        if key not in inherited and standing != Standing.PRINTED
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def written(page: str) -> str:
    """A page as it should be."""
    text, found = VALUES.subn(lambda _: values_table(RULES[page]), (DOCS / page).read_text(encoding="utf-8"))
    assert found == 1, f"{page} needs one table that starts with '| House rule |'"
    return text


if __name__ == "__main__":
    for page in [Path(name).name for name in sys.argv[1:]] or RULES:
        (DOCS / page).write_text(written(page), encoding="utf-8")
