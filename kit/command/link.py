"""Print the Binder links and badges that open a public repository in JupyterLab, and as an app."""

import argparse

from kit.paper.links import binder_links

PUBLISHING = (
    "Anyone can read the repository. A whole Megablitz save holds both sides' secrets, so publish the onlooker's:\n"
    'kit.save(battle, path, side="onlooker"), or File > Onlooker\'s save at the desk.'
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("repository", metavar="REPO_URL")
    parser.add_argument("notebook", metavar="NOTEBOOK", nargs="?", help="its path from the top of the repository")
    parser.add_argument("--ref", help="a branch, tag or commit; by default, the latest")


def run(given: argparse.Namespace) -> None:
    print(binder_links(given.repository, given.notebook, ref=given.ref))
    print(f"\n{PUBLISHING}")
