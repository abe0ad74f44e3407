"""Starting JupyterLab, and the app."""

import argparse
import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from kit.files.disk import FOLDERS, PACKAGE, SHARED, shipped
from kit.paper.links import APP, START
from kit.play.objections import BadFile, Refusal

LAB_DEFAULTS = {
    ("--ServerApp.ip", "--ip"): "127.0.0.1",
    ("--ServerApp.allow_root", "--allow-root"): True,
    ("--LabApp.default_url",): f"/lab/tree/{START}",
    # These three would each reach for the internet.
    ("--LabApp.news_url",): None,
    ("--LabApp.check_for_updates_class",): "jupyterlab.NeverCheckForUpdate",
    ("--LabApp.extension_manager",): "readonly",
}
"""Jupyter's token stays on."""


def lab_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Further arguments go to Jupyter."


def run_lab(given: argparse.Namespace) -> None:
    """Put the notebooks and examples in this folder, keeping any that are here, and open JupyterLab."""
    unpack(Path.cwd())
    add_our_settings("JUPYTER_CONFIG_PATH")  # they turn off the offer of news, which would lie over the dice tray
    from jupyterlab.labapp import main as lab

    lab(argv=with_defaults(given.further, LAB_DEFAULTS))


PORT = 8866
IP = ("--Voila.ip",)
IDLE_SECONDS = ("--MappingKernelManager.cull_idle_timeout",)
APP_DEFAULTS: dict[tuple[str, ...], str] = {
    IP: "127.0.0.1",
    ("--template",): "zerzura",
    # A page shuts its kernel down as it closes, unless it crashes or has not finished loading.
    IDLE_SECONDS: "60",
    ("--MappingKernelManager.cull_interval",): "10",
}


def app_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", nargs="?", type=Path, help="by default, every desk")
    parser.add_argument("--port", type=int, default=PORT, help=f"by default {PORT}, or the next that is free")
    parser.add_argument("--theme", type=str.lower, choices=("light", "dark"), default="light")
    parser.add_argument("--share", action="store_true", help="let in phones on the same network, by a QR code")
    parser.add_argument("--address", help="which of this computer's addresses to share on; by default its wi-fi's")
    parser.epilog = "Further arguments, written as --name=value, go to Voila."


def run_app(given: argparse.Namespace) -> None:
    """Serve the desks, or one notebook of yours, as a web page with no code in sight."""
    if not (find_spec("voila") and find_spec("segno")):
        raise Refusal("the app needs Voila and segno. Install them with: pip install voila segno")
    if given.share and given.notebook:
        raise Refusal(
            f"--share serves only the kit's own desks. To offer guests a game, save it in notebooks/{SHARED}."
        )
    if given.address and not given.share:
        raise Refusal("--address says where to share the app. Add --share.")
    if given.notebook is None:
        unpack(Path.cwd())
    notebook = (given.notebook or Path(APP)).absolute()
    if notebook.suffix != ".ipynb" or not notebook.is_file():
        raise BadFile(f"{given.notebook}: there is no such notebook. Name an .ipynb file, or none for every desk.")
    if strays := [each for each in given.further if not each.startswith("-")]:
        raise Refusal(f"the app serves one notebook, so {strays[0]!r} is one too many. Write options as --name=value.")
    add_our_settings("JUPYTER_PATH")
    os.environ["JPY_SESSION_NAME"] = str(notebook)  # as JupyterLab does; a desk names its autosave after it
    from kit.command.sharing import SharedServer, address_to_share
    from kit.command.voila_server import Server

    server, defaults, token = Server, APP_DEFAULTS, os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    if given.share:
        server, token = SharedServer, secrets.token_hex(16)
        defaults = APP_DEFAULTS | {IP: address_to_share(given.address), IDLE_SECONDS: "600"}  # phones doze
    os.environ["JUPYTER_TOKEN"] = token
    chosen = [str(notebook), f"--port={given.port}", f"--theme={given.theme}"]
    server.launch_instance([*chosen, *with_defaults(given.further, defaults)], token=token)


def unpack(folder: Path) -> None:
    """Copy the notebooks and examples into a folder, except where a file of that name is there."""
    try:
        for name in FOLDERS:
            (folder / name).mkdir(exist_ok=True)
            for source in shipped(name).iterdir():
                target = folder / name / source.name
                if source.is_file() and not os.path.lexists(target):
                    shutil.copyfile(source, target)
    except OSError as error:
        raise BadFile(f"can't write {error.filename} ({error.strerror}). Run this in another folder.") from None


def add_our_settings(variable: str) -> None:
    """Put kit/jupyter first on one of Jupyter's search paths."""
    os.environ[variable] = os.pathsep.join(filter(None, [str(PACKAGE / "jupyter"), os.environ.get(variable)]))


def with_defaults(given: Sequence[str], defaults: Mapping[tuple[str, ...], object]) -> list[str]:
    """The player's arguments, after our own for each option that they named in none of its spellings."""
    said = {argument.partition("=")[0] for argument in given}
    return [*(f"{names[0]}={value}" for names, value in defaults.items() if said.isdisjoint(names)), *given]
