"""From a drop to its repaint, and running a desk's cell again and again."""

import gc
import os
import tempfile
import time
import tracemalloc
from contextlib import contextmanager
from dataclasses import replace
from statistics import median, quantiles
from types import SimpleNamespace
from unittest.mock import patch

import ipywidgets
from playwright.sync_api import sync_playwright

import kit
from kit.desk import cells
from kit.draw.terrain import piece_key
from kit.games import flames_of_war
from kit.games.flames_of_war import chart, design
from kit.play.history import Record
from tests.benchmarks import Row, crowded, shown
from tests.browser.lab import QUIET, SCREEN, Lab, find_chromium, serving
from tests.games.flames_of_war.raids import JEEP, raid_with
from tests.hands import gesture, press

DROPS = 60

# From the mouse button's release to the end of the first frame drawn after Python's answer to that very drop.
STOPWATCH = """stage => {
    window.laps = [];
    let start;
    stage.addEventListener("pointerup", (event) => (start = event.timeStamp), true);
    new MutationObserver(() => {
        if (!start || stage.map.ticket) return;
        const from = start;
        start = null;
        requestAnimationFrame(() => setTimeout(() => laps.push((performance.now() - from) / 1000)));
    }).observe(stage, {attributeFilter: ["data-revision"]});
}"""


def designing(count):
    return design.Design(crowded(count)), "flames_of_war.designer", piece_key("Piece 0"), piece_key("Piece 0")


def raiding(count):
    state = raid_with({"A": (JEEP, (2, 20), (2, 23), (2, 26)), "Z": (JEEP, (70, 1.5))}).state
    state = replace(state, table=chart.Raid(crowded(count), state.forces).state.table)
    return chart.Raid.from_record(Record(1, state, (), 0, state)), "chart.desk", "A", "A 1"


def spread(laps):
    return f"{shown(median(laps))}; p95 {shown(quantiles(laps, n=20)[-1])}"


def python_s_share(game, key):
    """From hearing of the drop to sending its answer. The side panel and any shading follow."""
    desk, laps = (chart.desk if isinstance(game, chart.Raid) else flames_of_war.designer)(game), []
    gesture(desk, "pick", key=key)
    answered = []
    desk.map.observe(lambda _: answered.append(time.thread_time()), "revision")
    for number in range(DROPS):
        start, before = time.thread_time(), game.position
        gesture(desk, "drop", key=key, by=[0.1 * (-1) ** number, 0.01])
        assert game.position == before + 1
        laps.append(answered[-1] - start)
    desk.close()
    return spread(laps)


@contextmanager
def real_lab():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, serving(folder) as server:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(playwright), args=QUIET, env=dict(os.environ)
        )
        yield Lab(browser.new_context(viewport=SCREEN).new_page(), folder, *server)
        browser.close()


def repaints(lab, game, desk, handle):
    """A drag of five pixels to and fro by mouse, each undone so that a team never runs out of movement."""
    kit.save(game, lab.folder / "notebooks/drop.json")
    imports = "import kit\nfrom kit.games import flames_of_war\nfrom kit.games.flames_of_war import chart"
    name = f"drop-{time.time_ns()}.ipynb"
    lab.write(name, f"{imports}\n{desk}(kit.load('drop.json'))")
    player = lab.open(name)
    player.stage.evaluate(STOPWATCH)
    scale = player.stage.evaluate("stage => stage.map.camera.scale")
    for number in range(DROPS):
        player.shove(handle, 0, (4 + number / DROPS) / scale, hold=300)
        assert not player.tray.locator(".zz-objection").count(), player.tray.inner_text()
        player.press("Undo")
    laps = lab.page.evaluate("laps")
    lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    assert len(laps) == DROPS
    return spread(laps)


def reruns():
    """Widgets alive and memory held, as Python traces it, after each run has opened every tab of a game in play."""
    raid = chart.autoplay(turn_cap=1)
    kit.save(raid, "raid.json")
    tracemalloc.start()
    for run in range(1, 501):
        shell = SimpleNamespace(parent_header={"metadata": {"cellId": "cell"}, "msg_id": str(run)})
        with patch.object(cells, "get_ipython", return_value=shell):
            press(chart.desk(kit.load("raid.json")), "Score", "Log", "Rules", "Print", "File")
        if run in (5, 50, 500):
            gc.collect()
            held, _ = tracemalloc.get_traced_memory()
            yield f"{len(ipywidgets.widgets.widget._instances)} widgets, {held / 1e6:.1f} MB"
    tracemalloc.stop()


def figures():
    desks = {"a piece in the designer": designing, "a platoon in a raid": raiding}
    with real_lab() as lab:
        for name, make in desks.items():
            usual, large, bare = (repaints(lab, game, desk, at) for game, desk, _, at in map(make, (60, 600, 1)))
            yield Row(f"Drop to repaint, 60 pieces: {name}", usual, large, f"one piece: {bare}", "p95 under 100 ms")
    for name, make in desks.items():
        usual, large, bare = (python_s_share(game, key) for game, _, key, _ in map(make, (60, 600, 1)))
        yield Row(f"Python's share: {name}", usual, large, f"one piece: {bare}", "under 16 ms")
    early, usual, late = reruns()
    yield Row("After running a desk's cell 50 times", usual, late, f"after 5: {early}", "no growth")
