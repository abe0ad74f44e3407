"""Print the Binder links and badges that open a public repository in JupyterLab, and as an app."""

import argparse

from kit.paper.links import binder_links


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("repository", metavar="REPO_URL")
    parser.add_argument("notebook", metavar="NOTEBOOK", nargs="?", help="its path from the top of the repository")
    parser.add_argument("--ref", help="a branch, tag or commit; by default, the latest")


def run(given: argparse.Namespace) -> None:
    print(binder_links(given.repository, given.notebook, ref=given.ref))
