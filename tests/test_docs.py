"""The manual stays true to the code."""

import re
from functools import reduce
from pathlib import Path

import pytest

from kit.games import flames_of_war, megablitz, memoir, mortem
from kit.games.flames_of_war import chart, fort
from scripts.write_docs import DOCS, REFERENCE, RULES, written

ROOT = Path(__file__).parents[1]
GAMES = {
    "flames-of-war.md": [chart, flames_of_war],
    "chart-the-unknown.md": [chart],
    "desert-fort.md": [fort],
    "megablitz.md": [megablitz],
    "memoir-44.md": [memoir],
    "mortem-et-gloriam.md": [mortem],
}


def places(page):
    """The names in the "In the kit" column of a page's tables, row by row."""
    for table in re.findall(r"(?:^\|.*\n)+", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE):
        header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in table.splitlines())
        if "In the kit" in header:
            yield from ((row[1], re.findall(r"`([^`(]+)[^`]*`", row[header.index("In the kit")])) for row in rows)


def exists(name, package):
    """Whether a name is a house rule, or something that a game offers."""
    try:
        return reduce(member, name.split("."), package) is not None
    except AttributeError:
        return hasattr(package, "HouseRules") and name in package.HouseRules.model_fields


def member(owner, name):
    return getattr(owner, "__dataclass_fields__", {}).get(name) or getattr(owner, name)


@pytest.mark.parametrize("page", [*RULES, REFERENCE])
def test_a_page_gives_every_value_or_name_that_the_code_has(page):
    assert (DOCS / page).read_text(encoding="utf-8") == written(page), "Run python -m scripts.write_docs"


@pytest.mark.parametrize("page", GAMES)
def test_each_rule_is_where_its_page_says(page):
    rows = list(places(page))
    assert len(rows) > 5
    assert [rule for rule, names in rows if not names] == []
    assert [name for _, names in rows for name in names if not any(exists(name, each) for each in GAMES[page])] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
