"""The `zerzura` command. Each of its verbs is a module with `add_arguments` and `run`, described by its docstring."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version

from kit.command import app, lab, link, printing
from kit.play.objections import Refusal

VERBS = {"lab": lab, "app": app, "print": printing, "link": link}
SERVERS = ("lab", "app")  # which pass on the arguments that they don't know


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="zerzura", description="A Jupyter scenario kit for tabletop wargamers.")
    parser.add_argument("--version", action="version", version=version("zerzura"))
    verbs = parser.add_subparsers(dest="verb", required=True)
    for name, verb in VERBS.items():
        verb.add_arguments(verbs.add_parser(name, help=verb.__doc__, description=verb.__doc__, allow_abbrev=False))
    given, further = parser.parse_known_args(arguments)
    if further and given.verb not in SERVERS:
        verbs.choices[given.verb].error(f"unrecognized arguments: {' '.join(further)}")
    given.further = further
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name may have letters that the terminal lacks
    try:
        VERBS[given.verb].run(given)
    except Refusal as refusal:
        print(f"zerzura: {refusal}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
