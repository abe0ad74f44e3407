"""The `zerzura` command. Each verb has a function that adds its arguments and one that runs it. It may use anything."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from kit.command import serving
from kit.files.disk import path_of
from kit.files.saves import load
from kit.paper.links import binder_links
from kit.paper.printing import Sheet, print_out
from kit.play.names import listed
from kit.play.objections import BadFile, Refusal


def print_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("save", metavar="SAVE", help="a saved table or game")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="ends in .pdf, .svg or .png")
    parser.add_argument("--sheet", default="set-up", help=f"{listed(Sheet, 'or')}; by default set-up")
    parser.add_argument("--side", help="whose briefing")
    parser.add_argument(
        "--pieces", metavar="NAME", nargs="+", action="extend", help="which templates; by default all the terrain"
    )
    parser.add_argument("--paper", default="A4", help="A4 or Letter; by default A4")
    parser.add_argument("--title", help="the heading of each page")
    parser.epilog = "An SVG or PNG holds one page, so the second goes in FILE-2, and so on, if those names are free."


def run_print(given: argparse.Namespace) -> None:
    """Print a save's set-up sheet, templates, briefing, reference card or markers as a PDF, SVG or PNG."""
    options = {name: getattr(given, name) for name in ("sheet", "side", "pieces", "paper", "title")}
    saved = load(given.save)
    _spare(given.save, path_of(given.output))
    for path in print_out(saved, given.output, **options):
        print(path)


def _spare(save: str, target: Path) -> None:
    with suppress(OSError):
        if target.samefile(path_of(save)):
            raise BadFile(f"{target}: that is the save itself, which printing would destroy. Give -o another name.")


PUBLISHING = (
    "Anyone can read the repository. A whole Megablitz save holds both sides' secrets, so publish the onlooker's:\n"
    'kit.save(battle, path, side="onlooker"), or File > Onlooker\'s save at the desk.'
)


def link_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("repository", metavar="REPO_URL")
    parser.add_argument("notebook", metavar="NOTEBOOK", nargs="?", help="its path from the top of the repository")
    parser.add_argument("--ref", help="a branch, tag or commit; by default, the latest")


def run_link(given: argparse.Namespace) -> None:
    """Print the Binder links and badges that open a public repository in JupyterLab, and as an app."""
    print(binder_links(given.repository, given.notebook, ref=given.ref))
    print(f"\n{PUBLISHING}")


VERBS = {
    "lab": (serving.lab_arguments, serving.run_lab),
    "app": (serving.app_arguments, serving.run_app),
    "print": (print_arguments, run_print),
    "link": (link_arguments, run_link),
}
SERVERS = ("lab", "app")  # which pass on the arguments that they don't know


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="zerzura", description="A Jupyter scenario kit for tabletop wargamers.")
    parser.add_argument("--version", action="version", version=version("zerzura"))
    verbs = parser.add_subparsers(dest="verb", required=True)
    for name, (add_arguments, run) in VERBS.items():
        add_arguments(verbs.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False))
    given, further = parser.parse_known_args(arguments)
    if further and given.verb not in SERVERS:
        verbs.choices[given.verb].error(f"unrecognized arguments: {' '.join(further)}")
    given.further = further
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name may have letters that the terminal lacks
    try:
        _, run = VERBS[given.verb]
        run(given)
    except Refusal as refusal:
        print(f"zerzura: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
