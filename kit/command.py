"""The `zerzura` command."""

import argparse
import os
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from kit.files.shipped import FOLDERS, PACKAGE, shipped

START = "notebooks/start.ipynb"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="zerzura", description="A Jupyter scenario kit for tabletop wargamers.")
    parser.add_argument("--version", action="version", version=version("zerzura"))
    commands = parser.add_subparsers(dest="command", required=True)
    about = "Put the notebooks and examples in this folder, keeping any that are here, and open JupyterLab."
    commands.add_parser("lab", help=about, description=f"{about} Further arguments go to Jupyter.", allow_abbrev=False)
    _, for_jupyter = parser.parse_known_args(arguments)
    try:
        unpack(Path.cwd())
    except OSError as error:
        print(
            f"zerzura: can't write {error.filename} ({error.strerror}). Run this in another folder.",
            file=sys.stderr,
        )
        return 1
    # This turns off Jupyter's offer of news, which would lie over the dice tray.
    configs = [str(PACKAGE / "jupyter"), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, configs))
    from jupyterlab.labapp import main as lab

    lab(argv=lab_arguments(for_jupyter))
    return 0


def unpack(folder: Path) -> None:
    """Copy the notebooks and examples into a folder, except where a file of that name is there."""
    for name in FOLDERS:
        (folder / name).mkdir(exist_ok=True)
        for source in shipped(name).iterdir():
            target = folder / name / source.name
            if source.is_file() and not os.path.lexists(target):
                shutil.copyfile(source, target)


def lab_arguments(given: Sequence[str]) -> list[str]:
    """The player's arguments, after our own for whatever they left unsaid. Jupyter's token stays on."""
    defaults = {
        ("--ServerApp.ip", "--ip"): "127.0.0.1",
        ("--LabApp.default_url",): f"/lab/tree/{START}",
        # These three would each reach for the internet.
        ("--LabApp.news_url",): "None",
        ("--LabApp.check_for_updates_class",): "jupyterlab.NeverCheckForUpdate",
        ("--LabApp.extension_manager",): "readonly",
    }
    said = {argument.partition("=")[0] for argument in given}
    ours = [f"{names[0]}={value}" for names, value in defaults.items() if said.isdisjoint(names)]
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in said
    return [*ours, *["--allow-root"] * as_root, *given]
