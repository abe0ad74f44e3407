"""Every gesture of the live map, on two maps of one game."""

import io
import re

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

FIRST = """
import shapely, kit
from kit.games.flames_of_war import Force, Platoon, Team, chart

forces = Force("Us", [Platoon("A", [Team("Tank", "fully-tracked")] * 2)], "raiding"), Force("Them")
pieces = [kit.Piece(f"<b>{x}</b>", "oasis", shapely.box(x, 10, x + 4, 16)) for x in range(10, 58, 8)]
raid = chart.Raid(kit.Table(72, 48, pieces=pieces), forces)
for action in chart.RollOff(), chart.DeclarePoints(1), chart.EndStep(), chart.EndStep(), chart.ChooseEdge("east"):
    raid.do(action)
raid.do(chart.RandomDeployment(), [1])
raid.do(chart.EndStep())
raid.do(chart.ChooseTime("daylight"))
chart.desk(raid)
"""


def shade(desk, point):
    """The brightness of the screen at a point of the table."""
    x, y = desk.pixel(point)
    shot = desk.page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return imread(io.BytesIO(shot))[0, 0, :3].mean()


def test_gestures(lab):
    lab.write("gestures.ipynb", FIRST, "chart.desk(raid)")
    desk, keys = lab.open("gestures.ipynb"), lab.page.keyboard
    x, y = desk.where("A 1")

    desk.drag((x, y), (x + 3, y), (x + 3, y + 4))
    expect(desk.tray).to_contain_text(re.compile(r'A moves (7|6\.9|7\.1)"'))
    x, y = desk.where("A 1")
    with desk.answered():
        keys.press("Shift+ArrowLeft")
        keys.press("ArrowDown")
    assert desk.where("A 1") == pytest.approx((x - 1, y - 0.1), abs=0.01)
    with desk.answered():
        keys.press("Control+z")
    assert desk.where("A 1") == [x, y]

    other = desk.where("A 2")
    keys.down("Shift")
    desk.shove("A 1", 0, -3)
    keys.up("Shift")
    assert desk.where("A 2") == other
    handle = desk.stage.locator(".zz-handle").bounding_box()
    with desk.answered():
        desk.mouse.move(handle["x"] + 6, handle["y"] + 6)
        desk.mouse.down()
        desk.mouse.move(handle["x"] + 40, handle["y"] + 30, steps=3)
        desk.mouse.up()
    expect(desk.tray).to_contain_text("A 1 turns")

    touch = lab.page.context.new_cdp_session(lab.page)

    def fingers(kind, *points):
        spots = [dict(zip("xy", desk.pixel(point), strict=True), id=n) for n, point in enumerate(points)]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": spots})

    with desk.answered():
        fingers("Start", other)
        fingers("Move", (other[0] + 1.5, other[1]))
        fingers("End")
    assert desk.where("A 2") == pytest.approx((other[0] + 1.5, other[1]), abs=0.2)

    desk.mouse.move(*desk.pixel((12, 12)))
    expect(desk.stage.locator(".zz-tip")).to_contain_text("<b>10</b>")
    desk.button("Ruler").click()
    desk.mouse.move(*desk.pixel((11, 12)))
    desk.mouse.down()
    desk.mouse.move(*desk.pixel((29, 15)), steps=3)
    desk.mouse.up()
    expect(desk.stage.locator(".zz-caption")).to_have_text('12.0" · 30.5 cm')
    desk.button("Ruler").click()

    assert shade(desk, (60, 30)) > 0.7
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    lab.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    assert shade(desk, (60, 30)) < 0.35
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    lab.page.wait_for_selector("body[data-jp-theme-light=true]", state="attached")
    lab.page.locator("#jupyterlab-splash").wait_for(state="detached")

    fingers("Start", (34, 26), (38, 26))
    fingers("Move", (32, 26), (40, 26))
    fingers("End")
    desk.mouse.move(*desk.pixel((36, 26)))
    desk.mouse.wheel(0, -100)
    lab.page.wait_for_function("document.querySelector('.zz-stage').map.camera.zoom > 2.2")
    before = desk.pixel((36, 24))
    desk.mouse.down()
    desk.mouse.move(*desk.pixel((40, 26)), steps=3)
    desk.mouse.up()
    assert desk.pixel((36, 24))[0] > before[0] + 50

    moved = desk.where("A 2")
    assert lab.desk(1).where("A 2") == moved
