"""From a drop to its repaint, and running a desk's cell again and again."""

import gc
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from statistics import median, quantiles
from types import SimpleNamespace
from unittest.mock import patch

import ipywidgets
from playwright.sync_api import sync_playwright

import kit
from kit.draw import bridge
from kit.draw.terrain import piece_key
from kit.games import flames_of_war
from kit.games.flames_of_war import chart, design
from tests.benchmarks import Row, crowded, shown
from tests.browser.lab import QUIET, SCREEN, Lab, find_chromium, serving
from tests.games.flames_of_war.raids import JEEP, raid_with
from tests.hands import gesture, press
from tests.outside import starting_at

DROPS = 40
IMPORTS = "import kit\nfrom kit.games import flames_of_war\nfrom kit.games.flames_of_war import chart"

# A desk that is in sight, or nearly, adds to the cost of its neighbour's frames.
APART = ".jp-CodeCell { margin-block: 2500px !important; }"

# To the end of the first frame drawn after Python's answer to that very drop: from the mouse button's release, and from
# when the map had taken the answer in.
STOPWATCH = """stage => {
    stage.laps = [];
    let start;
    stage.addEventListener("pointerup", (event) => (start = event.timeStamp), true);
    new MutationObserver(() => {
        if (!start || stage.map.ticket) return;
        const marks = [start, performance.now()];
        start = null;
        const lap = () => stage.laps.push(marks.map((mark) => (performance.now() - mark) / 1000));
        requestAnimationFrame(() => setTimeout(lap));
    }).observe(stage, {attributeFilter: ["data-revision"]});
}"""


def designing(count):
    return design.Design(crowded(count)), "flames_of_war.designer", piece_key("Piece 0"), piece_key("Piece 0")


def raiding(count):
    state = raid_with({"A": (JEEP, (2, 20), (2, 23), (2, 26)), "Z": (JEEP, (70, 1.5))}).state
    state = replace(state, table=chart.Raid(crowded(count), state.forces).state.table)
    return starting_at(chart.Raid, state), "chart.desk", "A", "A 1"


def drops_on(pieces):
    return DROPS if pieces <= 60 else DROPS // 2


def spread(laps):
    return f"{shown(median(laps))}; p95 {shown(quantiles(laps, n=20, method='inclusive')[-1])}"


def python_s_share(game, key):
    """From hearing of the drop to sending its answer. The side panel and any shading follow."""
    desk, laps = (chart.desk if isinstance(game, chart.Raid) else flames_of_war.designer)(game), []
    gesture(desk, "pick", key=key)
    answered = []
    desk.map.observe(lambda _: answered.append(time.thread_time()), "revision")
    for number in range(drops_on(len(game.state.table.pieces))):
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


def drop(player, handle, number):
    """A short drag, a moment to aim, and the drop. It is undone, so that a team never runs out of movement."""
    player.look()
    x, y = player.pixel(player.where(handle))
    player.mouse.move(x, y)
    player.mouse.down()
    player.mouse.move(x, y - 4 - number / DROPS, steps=2)
    player.page.wait_for_timeout(400)
    with player.answered():
        player.mouse.up()
        time.sleep(0.3)  # Playwright waits by searching the page, which would hold up what is being timed
    assert not player.tray.locator(".zz-objection").count(), player.tray.inner_text()
    player.press("Undo")


def repaints(lab, make, *counts):
    """The whole time and the frame's share, on a desk for each count of pieces.

    They are in one notebook and take turns, so that any noise falls on them alike.
    """
    sources = []
    for count in counts:
        game, desk, _, handle = make(count)
        kit.save(game, lab.folder / f"notebooks/drop-{count}.json")
        sources.append(f"{IMPORTS}\n{desk}(kit.load('drop-{count}.json'))")
    lab.write(name := f"drop-{time.time_ns()}.ipynb", *sources)
    players = [lab.open(name), *map(lab.desk, range(1, len(counts)))]
    lab.page.add_style_tag(content=APART)
    for player in players:
        player.stage.evaluate(STOPWATCH)
    for number, player in product(range(drops := drops_on(max(counts))), players):
        drop(player, handle, number)
    laps = [player.stage.evaluate("stage => stage.laps") for player in players]
    lab.clear()
    assert all(len(each) == drops for each in laps)
    return [tuple(map(spread, zip(*each, strict=True))) for each in laps]


def reruns():
    """Widgets alive and Python's blocks of memory, after each run has opened every tab of a game in play."""
    raid = chart.autoplay(turn_cap=1)
    kit.save(raid, "raid.json")
    for run in range(1, 501):
        shell = SimpleNamespace(parent_header={"metadata": {"cellId": "cell"}, "msg_id": str(run)})
        with patch.object(bridge, "get_ipython", return_value=shell):
            press(chart.desk(kit.load("raid.json")), "Score", "Log", "Rules", "Print", "File")
        if run in (5, 50, 500):
            gc.collect()
            yield f"{len(ipywidgets.widgets.widget._instances)} widgets, {sys.getallocatedblocks():,} blocks"


def figures():
    desks = {"a piece in the designer": designing, "a platoon in a raid": raiding}
    with real_lab() as lab:
        for name, make in desks.items():
            (usual, bare, large), frames = zip(*repaints(lab, make, 60, 1), *repaints(lab, make, 600), strict=True)
            yield Row(f"Drop to repaint, 60 pieces: {name}", usual, large, f"one piece: {bare}", "p95 under 50 ms")
            yield Row(f"The frame's share: {name}", frames[0], frames[2], f"one piece: {frames[1]}")
    for name, make in desks.items():
        usual, large, bare = (python_s_share(game, key) for game, _, key, _ in map(make, (60, 600, 1)))
        yield Row(f"Python's share: {name}", usual, large, f"one piece: {bare}", "under 16 ms")
    early, usual, late = reruns()
    yield Row("After running a desk's cell 50 times", usual, late, f"after 5: {early}", "no growth")
