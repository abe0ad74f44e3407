"""Print a save's set-up sheet, templates, briefing, reference card or markers as a PDF, SVG or PNG."""

import argparse
from contextlib import suppress
from pathlib import Path

from kit.files.disk import path_of
from kit.files.saves import load
from kit.paper.printing import Sheet, print_out
from kit.play.names import listed
from kit.play.objections import BadFile


def add_arguments(parser: argparse.ArgumentParser) -> None:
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


def run(given: argparse.Namespace) -> None:
    options = {name: getattr(given, name) for name in ("sheet", "side", "pieces", "paper", "title")}
    saved = load(given.save)
    _spare(given.save, path_of(given.output))
    for path in print_out(saved, given.output, **options):
        print(path)


def _spare(save: str, target: Path) -> None:
    with suppress(OSError):
        if target.samefile(path_of(save)):
            raise BadFile(f"{target}: that is the save itself, which printing would destroy. Give -o another name.")
