"""Chart the Unknown, played by mouse in JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

import kit

SMALL_RAID = """
import kit
from kit.games.flames_of_war import Force, Platoon, Team, chart

scouts = Platoon("Scouts", [Team("Jeep", "jeep")] * 2, 100, skill="veteran")
guards = Platoon("Guards", [Team("Rifles", "infantry")] * 2, 100)
chart.desk(chart.Raid(kit.Table(72, 48), (Force("Patrol", [scouts], "raiding"), Force("Post", [guards], "garrison"))))
"""
HAZARDS = {
    "oasis": (58, 36),
    "wadi": (20, 36),
    "escarpment": (20, 12),
    "wreckage": (40, 24),
    "village": (42, 13),
    "uneven ground": (57, 14),
}


def roll(desk, button, *faces):
    desk.press(button)
    for face in faces:
        desk.press(str(face))


def test_a_mission_from_set_up_to_score(lab):
    lab.write("mission.ipynb", SMALL_RAID)
    desk = lab.open("mission.ipynb")
    for button in ("Decide who attacks", "Declare these points", "Both forces are ready"):
        desk.press(button)
    for kind, spot in HAZARDS.items():
        desk.choose("Kind", kind)
        desk.click(spot)
    oasis = desk.where("Oasis")
    desk.drag((58, 36), (58, 42))
    expect(desk.tray).to_contain_text(re.compile(r'Oasis is 3\.\d" from the north edge; hazards need 8"'))
    assert desk.where("Oasis") == oasis == pytest.approx((58, 36), abs=1)
    expect(desk.stage.locator(".zz-ghost")).to_have_count(0)

    desk.press("The table is ready")
    desk.press("East")
    desk.tick("Real dice")
    roll(desk, "Roll for quarters", 2)
    desk.drag(desk.where("Scouts 1"), (67, 36))
    desk.press("The raiders are ready")
    desk.press("Begin the raid")

    deployed = desk.where("Scouts 1")
    desk.drag(deployed, (67, 40), hold=700)
    assert desk.where("Scouts 1") == pytest.approx((67, 40), abs=0.2)
    desk.press("Undo")
    assert desk.where("Scouts 1") == deployed
    desk.drag(deployed, (58, 36))
    expect(desk.tray).to_contain_text("At the edge of Oasis")
    desk.press("End turn")
    roll(desk, "Roll and start the turn", 1)
    desk.press("End turn")

    halted = desk.where("Scouts 1")
    desk = lab.reload()
    assert desk.where("Scouts 1") == halted
    roll(desk, re.compile("Chart Oasis"), 4, 6)
    expect(desk.panel).to_contain_text("So far: attacker 2 charted")
    desk.press("End turn")
    roll(desk, "Roll and start the turn", 5, 1)
    roll(desk, "Call up Guards", 4)
    desk.press("On to movement")
    desk.press("End turn")
    desk.drag(desk.where("Scouts 1"), (74, 36))
    expect(desk.panel).to_contain_text("Major defeat, 2–5")

    desk.press("File")
    with lab.page.expect_download() as download:
        desk.button("Download").click()
    assert kit.load(download.value.path()).score() == ("major defeat", 2, 5)
    desk.press("New game")
    desk.press("File")
    with lab.page.expect_file_chooser() as chooser:
        desk.button("Upload").click()
    with desk.answered():
        chooser.value.set_files(download.value.path())
    expect(desk.panel).to_contain_text("Major defeat, 2–5")


def test_solo_turns_survive_a_kernel_restart(lab):
    desk = lab.open("start.ipynb")
    assert desk.desk.bounding_box()["height"] < 640
    expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)
    desk.press("File")
    desk.type("Dice seed", "1")
    desk.press("New game")
    desk.desk.evaluate("desk => desk.closest('.jp-WindowedPanel-outer').scrollTo(0, 0)")
    desk.press("Set up all for me")
    expect(desk.tray).to_be_in_viewport(ratio=0.9)
    desk.choose("Zerzura plays", "the defender")
    desk.press("Hint")
    desk.press("Do that")
    desk.press("End turn")
    expect(desk.panel).to_contain_text("Turn 2: Desert Patrol")
    expect(desk.tray).to_contain_text("The defender ends turn 1")

    lab.restart_kernel()
    desk.look()
    x, y = desk.pixel(desk.where("Navigator"))
    desk.mouse.move(x, y)
    desk.mouse.down()
    desk.mouse.move(x + 20, y)
    desk.mouse.up()
    expect(desk.stage).to_contain_text("Python hasn't answered")
    expect(desk.stage.locator(".zz-ghost")).to_have_count(0)
    expect(desk.safety).to_contain_text("Run All Cells")
    desk.desk.evaluate("desk => desk.classList.remove('zz-desk')")
    desk = lab.run_all()
    expect(desk.tray).to_contain_text("Carrying on from the autosave")
    expect(desk.panel).to_contain_text("Turn 2: Desert Patrol")


def test_simulated_games_fill_a_chart_and_can_be_stopped(lab):
    lab.write("trials.ipynb", "from kit.games.flames_of_war import chart\nchart.planner()")
    desk = lab.open("trials.ipynb")
    desk.press("Play them")
    expect(desk.panel).to_contain_text(re.compile(r"of ([6-9]|\d\d+) games"), timeout=90_000)
    desk.button("Stop").click()
    expect(desk.button("Play them")).to_be_visible()
    expect(desk.panel).to_contain_text(re.compile(r"of 1?\d?\d games"))
    lab.page.wait_for_function("document.querySelector('.zz-panel .bk-Figure')?.clientHeight > 100")
