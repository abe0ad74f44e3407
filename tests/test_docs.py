"""The manual stays true to the code."""

import re
from functools import reduce
from pathlib import Path

import pytest

from kit.games import flames_of_war, megablitz, memoir, mortem
from kit.games.flames_of_war import chart, fort
from scripts.write_docs import DOCS, PAGES, written

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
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


@pytest.mark.parametrize("page", PAGES)
def test_a_page_gives_every_value_or_name_that_the_code_has(page):
    assert (DOCS / page).read_text(encoding="utf-8") == written(page), "Run python -m scripts.write_docs"


@pytest.mark.parametrize("page", GAMES)
def test_each_rule_is_where_its_page_says(page):
    rows = list(places(page))
    assert len(rows) > 5
    assert [rule for rule, names in rows if not names] == []
    assert [name for _, names in rows for name in names if not any(exists(name, each) for each in GAMES[page])] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the heading that each of a page's links leads to."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / (name or page.name)).resolve(), heading) for name, heading in found]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    assert [target for target, _ in links(page) if not target.exists()] == []
    assert [heading for target, heading in links(page) if heading and heading not in anchors(target)] == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(DOCS.glob("*.md")) - {target for target, _ in links(ROOT / "README.md")} == set()
    assert set(DOCS.glob("images/*")) - {target for page in MANUAL for target, _ in links(page)} == set()
