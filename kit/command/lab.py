"""Put the notebooks and examples in this folder, keeping any that are here, and open JupyterLab."""

import argparse
from pathlib import Path

from kit.command.serving import add_our_settings, unpack, with_defaults
from kit.paper.links import START

DEFAULTS = {
    ("--ServerApp.ip", "--ip"): "127.0.0.1",
    ("--ServerApp.allow_root", "--allow-root"): True,
    ("--LabApp.default_url",): f"/lab/tree/{START}",
    # These three would each reach for the internet.
    ("--LabApp.news_url",): None,
    ("--LabApp.check_for_updates_class",): "jupyterlab.NeverCheckForUpdate",
    ("--LabApp.extension_manager",): "readonly",
}
"""Jupyter's token stays on."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Further arguments go to Jupyter."


def run(given: argparse.Namespace) -> None:
    unpack(Path.cwd())
    add_our_settings("JUPYTER_CONFIG_PATH")  # they turn off the offer of news, which would lie over the dice tray
    from jupyterlab.labapp import main as lab

    lab(argv=with_defaults(given.further, DEFAULTS))
