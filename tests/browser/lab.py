"""Real JupyterLab under Chromium, and a player's hands to drive a desk with."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect

import kit

SCREEN = {"width": 1366, "height": 768}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]
QUIET += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]  # nothing leaves loopback
LAB = ("lab", "--expose-app-in-browser")
expect.set_options(timeout=30_000)

SETTLED = """(stage, before) => new Promise((done, fail) => {
    let quiet;
    const wait = () => {
        clearTimeout(quiet);
        // A desk passes through revision -1 as it draws a curtain.
        if ([before, "-1"].includes(stage.dataset.revision) || stage.map.ticket) return;
        quiet = setTimeout(() => done(watcher.disconnect()), 150);
    };
    const watcher = new MutationObserver(wait);
    watcher.observe(stage.closest(".zz-desk"), {subtree: true, childList: true, attributes: true});
    setTimeout(() => fail(new Error("Python has not answered")), 30_000);
    wait();
})"""


def find_chromium(playwright):
    """The headless shell comes first, as it draws the same pages without the cost of a browser's own window."""
    names = [os.environ.get("CHROMIUM", ""), "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, [*names, playwright.chromium.executable_path])), None)


@contextmanager
def serving(folder, *arguments, port=0, **environment):
    """Run `zerzura lab`, or another verb, in a folder with settings of its own, and give its address and token."""
    port, home, token = port or _free_port(), Path(folder, ".jupyter"), secrets.token_hex(8)
    home.mkdir(exist_ok=True)
    folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(home))
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "kit", *(arguments or LAB), "--no-browser", f"--port={port}"],
            cwd=folder,
            env=os.environ | folders | environment | {"JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        address = f"http://127.0.0.1:{port}"
        _wait_for(address, server, home / "log")
        yield address, _shared_token(home / "log") if "--share" in arguments else token
    finally:
        server.terminate()
        server.wait(30)


def _free_port():
    """One below those that the system hands out, or a kernel might be given it before the server has started."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port := 20_000 + secrets.randbelow(10_000)))
            return port


def _wait_for(address, server, log):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert server.poll() is None, log.read_text()
        try:
            direct.open(f"{address}/api").close()
        except urllib.error.HTTPError:
            return
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise TimeoutError(log.read_text())


def _shared_token(log):
    """A shared app makes its own."""
    return re.search(r"or open \S+token=(\w+)", log.read_text(encoding="utf-8"))[1]


class Lab:
    """One browser tab of JupyterLab."""

    def __init__(self, page, folder, address, token):
        self.page, self.folder, self.address, self.token = page, Path(folder), address, token
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))

    def write(self, name, *cells):
        """Make a notebook of code cells."""
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        notebook = {
            "cells": [blank | {"id": f"cell-{n}", "source": source} for n, source in enumerate(cells)],
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        (self.folder / "notebooks" / name).write_text(json.dumps(notebook))

    def open(self, name):
        """Open a notebook, run it, and give its first desk."""
        if self.page.url.startswith(self.address):
            self.command("docmanager:open", path=f"notebooks/{name}")
        else:
            workspace = secrets.token_hex(4)
            self.page.goto(f"{self.address}/lab/workspaces/{workspace}/tree/notebooks/{name}?token={self.token}")
        return self.run_all()

    def clear(self):
        """Close every notebook unsaved, with its kernel, and empty the browser's store of games."""
        self.page.evaluate("""async () => {
            for (const widget of [...jupyterapp.shell.widgets("main")]) if (widget.context) widget.dispose();
            await jupyterapp.serviceManager.sessions.shutdownAll();
            await new Promise((done) => (indexedDB.deleteDatabase("zerzura").onsuccess = done));
            sessionStorage.clear();
        }""")
        self.errors.clear()

    def command(self, name, **arguments):
        self.page.evaluate(
            "([name, args]) => jupyterapp.commands.execute(name, args).then(() => {})", [name, arguments]
        )

    def wait_for_kernel(self):
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        self.page.wait_for_function(f"{session}?.kernel?.status === 'idle'", timeout=90_000)

    def run_all(self):
        self.wait_for_kernel()
        self.command("notebook:run-all-cells")
        return self.desk()

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def reload(self):
        self.command("docmanager:save")
        self.page.wait_for_timeout(1500)  # the workspace is stored a moment after it changes
        self.page.reload()
        return self.desk()

    def desk(self, number=0):
        return Player(self.page, number)


class Player:
    """A mouse on one desk. Points are table coordinates."""

    def __init__(self, page, number):
        self.page, self.mouse = page, page.mouse
        self.desk = page.locator(".zz-desk").nth(number)
        self.stage, self.panel, self.tray = (self.desk.locator(f".zz-{part}") for part in ("stage", "panel", "tray"))
        self.safety = self.desk.locator(".zz-safety")
        self.desk.wait_for(state="attached", timeout=90_000)
        self.look()
        self.desk.locator(".zz-stage[data-revision]").wait_for(timeout=90_000)
        self._stage = self.stage.element_handle()  # a locator would search the whole page at each use
        self.look()

    def look(self):
        self.desk.evaluate("desk => desk.scrollIntoView({block: 'center'})")
        self.page.wait_for_timeout(200)

    @contextmanager
    def answered(self):
        """Wait for Python's answer to what is done inside, and for the widgets to settle."""
        before = self._stage.evaluate("stage => stage.dataset.revision")
        yield
        self._stage.evaluate(SETTLED, before)

    def button(self, label):
        """By its words, since finding it by role costs the browser as much as the click does."""
        words = re.compile(rf"^\s*{re.escape(label)}\s*$") if isinstance(label, str) else label
        return self.desk.locator("button").filter(has_text=words, visible=True).first

    def press(self, label):
        self.mouse.move(0, 0)  # or it might be the second half of a double-click
        with self.answered():
            self.button(label).click()

    def click_again(self):
        """The second half of a double-click, after Python has answered the first; it gives what was under it."""
        under = self.desk.locator("button:hover").all_inner_texts()
        self.mouse.down(click_count=2)
        self.mouse.up(click_count=2)
        self.page.wait_for_timeout(300)
        return under

    def download(self, label):
        """The game in the save that a button downloads."""
        with self.page.expect_download() as download:
            self.button(label).click()
        return kit.load(download.value.path())

    def tick(self, label):
        self.mouse.move(0, 0)
        with self.answered():
            self.desk.get_by_label(label, exact=True).click()

    def choose(self, label, option):
        with self.answered():
            self.desk.get_by_label(label, exact=True).first.select_option(label=option)

    def type(self, label, text):
        with self.answered():
            box = self.desk.get_by_label(label, exact=True).first
            box.fill(text)
            box.press("Enter")

    def pixel(self, point):
        box, (x, y) = self._stage.evaluate(
            "(stage, point) => [stage.getBoundingClientRect().toJSON(), stage.map.camera.toPixel(point)]", list(point)
        )
        return box["x"] + x, box["y"] + y

    def where(self, name):
        """The middle of the first mark with a name as its key, or else at the head of its tip; None if none has."""
        return self._stage.evaluate(
            """(stage, name) => {
                const marks = stage.map.layers.flat().filter(mark => mark.key);
                const mark = marks.find(mark => mark.key === name)
                    ?? marks.find(mark => mark.tip?.startsWith(`${name}\\n`));
                const points = mark && [...mark.areas.flat(), ...mark.lines][0].slice(mark.areas.length && 1);
                return points && [0, 1].map(axis => points.reduce((sum, p) => sum + p[axis], 0) / points.length);
            }""",
            name,
        )

    def click(self, point):
        self.mouse.move(*(each + 8 for each in self.pixel(point)))
        with self.answered():
            self.mouse.click(*self.pixel(point))

    def drag(self, start, *points, hold=0, waypoints=True):
        """Drag through some points, after holding still for so many milliseconds."""
        with self.answered():
            self.mouse.move(*self.pixel(start))
            self.mouse.down()
            self.page.wait_for_timeout(hold)
            for number, point in enumerate(points):
                if number and waypoints:
                    self.page.keyboard.press("Space")
                self.mouse.move(*self.pixel(point), steps=4)
            self.mouse.up()

    def shove(self, name, dx, dy, **options):
        x, y = self.where(name)
        self.drag((x, y), (x + dx, y + dy), **options)


class Finger:
    """A finger on a desk with no map, which it opens from the menu unless one is showing."""

    def __init__(self, page, name=None):
        self.page, self.desk = page, page.locator(".zz-mapless")
        self.panel, self.tray, self.safety = (self.desk.locator(f".zz-{part}") for part in ("panel", "tray", "safety"))
        if name:
            page.get_by_label(name, exact=True).click(timeout=90_000)
        self.panel.locator("button").first.wait_for(timeout=90_000)

    button, download = Player.button, Player.download

    def tap(self, label, expecting):
        """Tap a button, and wait for some words to show and be read."""
        self.button(label).tap()
        expect(self.desk).to_contain_text(expecting)
        self.page.wait_for_timeout(450)
