import pytest

import kit
from tests.outside import zerzura

BINDER = "https://mybinder.org/v2"


@pytest.mark.parametrize(
    ("address", "spec"),
    [
        ("https://github.com/club/desert", "gh/club/desert/HEAD"),
        (" www.GitHub.com/club/desert.git/ ", "gh/club/desert/HEAD"),
        ("git@github.com:club/desert.git", "gh/club/desert/HEAD"),
        ("ssh://git@github.com/club/desert", "gh/club/desert/HEAD"),
        ("https://github.com/club/desert?tab=readme-ov-file#top", "gh/club/desert/HEAD"),
        ("https://github.com/club/desert/tree/v1.2", "gh/club/desert/v1.2"),
        ("https://gitlab.com/club/north/desert/-/tree/main", "gl/club%2Fnorth%2Fdesert/main"),
        ("https://gist.github.com/club/0123abc", "gist/club/0123abc/HEAD"),
        ("https://example.org/club/desert.git", "git/https%3A%2F%2Fexample.org%2Fclub%2Fdesert.git/HEAD"),
    ],
)
def test_an_address_as_people_paste_it(address, spec):
    assert kit.binder_links(address) == (
        f"{BINDER}/{spec}?urlpath=lab/tree/notebooks/start.ipynb",
        f"{BINDER}/{spec}?urlpath=voila/render/notebooks/app.ipynb",
    )


def test_a_notebook_s_own_page_names_it():
    links = kit.binder_links("https://github.com/club/desert/blob/main/notebooks/Our%20raid.ipynb")
    assert links == kit.binder_links("github.com/club/desert", r".\notebooks\Our raid.ipynb", ref="main")


def test_an_awkward_name_can_break_neither_link_nor_badge():
    links = kit.binder_links("github.com/club/desert", "Côte (112) & co#1.ipynb", ref="club/night")
    name = "C%25C3%25B4te%2520%2528112%2529%2520%2526%2520co%25231.ipynb"
    assert links.lab == f"{BINDER}/gh/club/desert/club%2Fnight?urlpath=lab/tree/{name}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["/home/desert"], "not a repository that Binder can fetch"),
        (["file:///desert"], "not a repository that Binder can fetch"),
        (["https://github.com/club"], "not a repository that Binder can fetch"),
        (["https://["], "not a repository that Binder can fetch"),
        (["https://me:secret@github.com/club/desert"], "would give away"),
        (["github.com/club/desert", "../raid.ipynb"], "not a notebook in the repository"),
        (["github.com/club/desert", "raid.json"], "not a notebook in the repository"),
        (["github.com/club/desert", ""], "not a notebook in the repository"),
    ],
)
def test_the_command_refuses_what_would_not_open(arguments, cause, capsys):
    assert zerzura("link", *arguments) == 1
    said = capsys.readouterr()
    assert cause in said.err
    assert "secret" not in said.err + said.out


def test_the_command_prints_both_views_and_their_badges(capsys):
    assert zerzura("link", "https://github.com/club/desert", "raid.ipynb") == 0
    said = capsys.readouterr().out
    for view in ("lab/tree", "voila/render"):
        assert f"badge_logo.svg)]({BINDER}/gh/club/desert/HEAD?urlpath={view}/raid.ipynb)" in said


@pytest.mark.parametrize("page", ["src/main/", "src/branch/main/notebooks"])
def test_a_page_of_another_host_names_its_repository_and_ref(page):
    links = kit.binder_links(f"https://example.org/club/desert/{page}")
    assert links.lab.startswith(f"{BINDER}/git/https%3A%2F%2Fexample.org%2Fclub%2Fdesert/main?")


def test_a_ref_with_a_slash_is_not_taken_for_part_of_the_notebook_s_path():
    links = kit.binder_links("https://github.com/club/desert/blob/club/night/raid.ipynb", ref="club/night")
    assert links.lab == f"{BINDER}/gh/club/desert/club%2Fnight?urlpath=lab/tree/raid.ipynb"


def test_a_name_that_the_terminal_garbled_is_refused():
    with pytest.raises(kit.Illegal, match="can't be printed"):
        kit.binder_links("github.com/club/desert", "C\udcf4te.ipynb")
