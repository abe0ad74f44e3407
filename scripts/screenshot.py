"""Take the README's picture, in real JupyterLab: python -m scripts.screenshot"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.lab import QUIET, SCREEN, Lab, find_chromium, serving

PICTURE = Path(__file__).resolve().parent.parent / "docs/images/raid.png"
CELL = """from kit.games.flames_of_war import chart
raid = chart.autoplay(seed=4, time_of_day="daylight", escape_edge="east", turn_cap=2)
chart.desk(raid)"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        lab = Lab(browser.new_page(viewport=SCREEN), folder, *server)
        lab.write("raid.ipynb", CELL)
        desk = lab.open("raid.ipynb")
        if desk.button("Roll and start the turn").count():
            desk.press("Roll and start the turn")
        desk.click(desk.where("Scout Cars 1"))
        desk.mouse.move(0, 0)
        desk.desk.screenshot(path=PICTURE)
