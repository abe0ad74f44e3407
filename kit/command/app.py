"""Serve the desks, or one notebook of yours, as a web page with no code in sight."""

import argparse
import os
import secrets
from importlib.util import find_spec
from pathlib import Path

from kit.command.serving import add_our_settings, unpack, with_defaults
from kit.paper.links import APP
from kit.play.objections import BadFile, Refusal

PORT = 8866
DEFAULTS: dict[tuple[str, ...], str] = {
    ("--Voila.ip",): "127.0.0.1",
    ("--template",): "zerzura",
    # A page shuts its kernel down as it closes, unless it crashes or has not finished loading.
    ("--MappingKernelManager.cull_idle_timeout",): "60",
    ("--MappingKernelManager.cull_interval",): "10",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", nargs="?", type=Path, help="by default, every desk")
    parser.add_argument("--port", type=int, default=PORT, help=f"by default {PORT}, or the next that is free")
    parser.add_argument("--theme", type=str.lower, choices=("light", "dark"), default="light")
    parser.epilog = "Further arguments, written as --name=value, go to Voila."


def run(given: argparse.Namespace) -> None:
    if not find_spec("voila"):
        raise Refusal("the app needs Voila. Install it with: pip install voila")
    if given.notebook is None:
        unpack(Path.cwd())
    notebook = (given.notebook or Path(APP)).absolute()
    if notebook.suffix != ".ipynb" or not notebook.is_file():
        raise BadFile(f"{given.notebook}: there is no such notebook. Name an .ipynb file, or none for every desk.")
    if strays := [each for each in given.further if not each.startswith("-")]:
        raise Refusal(f"the app serves one notebook, so {strays[0]!r} is one too many. Write options as --name=value.")
    add_our_settings("JUPYTER_PATH")
    os.environ["JPY_SESSION_NAME"] = str(notebook)  # as JupyterLab does; a desk names its autosave after it
    os.environ["JUPYTER_TOKEN"] = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    from kit.command.voila_server import Server

    chosen = [str(notebook), f"--port={given.port}", f"--theme={given.theme}"]
    Server.launch_instance([*chosen, *with_defaults(given.further, DEFAULTS)], token=os.environ["JUPYTER_TOKEN"])
