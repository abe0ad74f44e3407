"""Take the README's pictures, the desks in real JupyterLab: python -m scripts.screenshot"""

import io
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image
from playwright.sync_api import sync_playwright

import kit
from kit.games.flames_of_war import chart
from tests.browser.lab import QUIET, SCREEN, Lab, find_chromium, serving

IMAGES = Path(__file__).resolve().parent.parent / "docs/images"
GAP = 16

IMPORTS = """import kit
from kit.games import flames_of_war, megablitz, memoir
from kit.games.flames_of_war import chart, fort
"""
RAID = 'chart.desk(chart.autoplay(seed=4, time_of_day="daylight", escape_edge="east", turn_cap=2))'
OTHERS = [
    "flames_of_war.designer()",
    "siege = fort.example()\nsiege.set_up()\nfort.desk(siege)",
    'megablitz.desk(kit.load("../examples/megablitz-second-dawn.json"), view="blue")',
    "memoir.desk()",
]


def opened(lab, code):
    name = f"{abs(hash(code))}.ipynb"
    if lab.page.url.startswith(lab.address):
        lab.clear()
    lab.write(name, IMPORTS + code)
    return lab.open(name)


def shot(desk):
    desk.mouse.move(0, 0)
    desk.look()
    return Image.open(io.BytesIO(desk.desk.screenshot()))


def raid_picture(lab):
    desk = opened(lab, RAID)
    if desk.button("Roll and start the turn").count():
        desk.press("Roll and start the turn")
    desk.click(desk.where("Scout Cars 1"))
    return shot(desk)


def mission_picture(lab):
    desk = opened(lab, "flames_of_war.designer()")
    for label in ("Mission", "Start this mission", "sides", "defender", "Draw a box"):
        desk.press(label)
    desk.drag((46, 6), (70, 44), waypoints=False)
    desk.press("markers")
    desk.tick("Click to drop them")
    for spot in ((30, 38), (44, 12), (54, 28)):
        desk.click(spot)
    return shot(desk)


def pages(folder):
    raid = chart.example()
    raid.set_up()
    for options in ({}, {"sheet": "templates", "pieces": ["El Qasr"]}, {"sheet": "reference"}):
        [path] = kit.print_out(raid, Path(folder, "sheet.pdf"), **options)
        yield pypdfium2.PdfDocument(path.read_bytes())[0].render(scale=0.9).to_pil()


def keep(name, pictures, across=1):
    """Save some pictures as one, in rows."""
    width, height = (max(sides) + GAP for sides in zip(*(picture.size for picture in pictures), strict=True))
    sheet = Image.new("RGB", (width * across - GAP, height * (len(pictures) // across) - GAP), "#d3cdc0")
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % across * width, number // across * height))
    sheet.save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        lab = Lab(browser.new_page(viewport=SCREEN), folder, *server)
        keep("raid.png", [raid_picture(lab)])
        keep("mission.png", [mission_picture(lab)])
        keep("desks.png", [shot(opened(lab, code)) for code in OTHERS], across=2)
        keep("paper.png", list(pages(folder)), across=3)
