"""Remake the manual's pictures in real JupyterLab under Chromium: all, or those of the parts named.

python -m scripts.screenshot [walk_through games designer phone paper]
"""

import io
import re
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pypdfium2
import shapely
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import kit
from kit.games.flames_of_war import chart
from kit.table.geometry.outlines import blob
from kit.table.geometry.shapes import moved, rectangle
from kit.table.photos.photo import upright
from tests.browser.lab import PHONE, QUIET, SCREEN, Finger, Lab, find_chromium, serving
from tests.table.photos.camera import CLOTHS, PAINTS, shoot

ROOT = Path(__file__).resolve().parent.parent
GAP = 16

IMPORTS = """import kit
from kit.games import flames_of_war, megablitz, memoir, mortem
from kit.games.flames_of_war import chart, fort
"""
RAID = 'chart.desk(chart.autoplay(seed=12, time_of_day="daylight", escape_edge="east", turn_cap=2))'
DESKS = {
    "fort.png": "siege = fort.example()\nsiege.set_up()\nfort.desk(siege)",
    "megablitz.png": 'megablitz.desk(kit.load("../examples/megablitz-second-dawn.json"), view="blue")',
    "memoir.png": "memoir.desk()",
    "mortem.png": "mortem.desk(mortem.example())",
}


def keep(name, *pictures):
    """Save some pictures as one, side by side, in few enough colours to keep the file small."""
    width, height = sum(picture.width + GAP for picture in pictures) - GAP, max(picture.height for picture in pictures)
    sheet, left = Image.new("RGB", (width, height), "#d3cdc0"), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + GAP
    small = sheet if name.endswith(".jpg") else sheet.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=3)
    small.save(ROOT / "docs/images" / name, optimize=True)


def shot(page_or_element):
    return Image.open(io.BytesIO(page_or_element.screenshot()))


def desk_shot(desk):
    desk.mouse.move(0, 0)
    desk.look()
    return shot(desk.desk)


@contextmanager
def jupyter(browser, folder):
    with serving(folder) as server, browser.new_context(viewport=SCREEN) as context:
        yield Lab(context.new_page(), folder, *server)


def opened(lab, code):
    name = f"{abs(hash(code))}.ipynb"
    if lab.page.url.startswith(lab.address):
        lab.clear()
    lab.write(name, IMPORTS + code)
    return lab.open(name)


def upload(desk, label, path):
    with desk.page.expect_file_chooser() as chooser:
        desk.button(label).click()
    with desk.answered():
        chooser.value.set_files(path)


def walk_through(browser, folder):
    with jupyter(browser, folder) as lab:
        desk = lab.open("start.ipynb")
        lab.page.wait_for_timeout(1000)
        keep("start.png", shot(lab.page))
        desk.press("File")
        upload(desk, "Upload", ROOT / "examples/terrain.csv")
        desk.press("Open this table")
        desk.press("File")
        keep("terrain.png", desk_shot(desk))
        desk.type("Dice seed", "3")
        desk.press("New game")
        upload(desk, "Upload a force", ROOT / "examples/force.csv")
        for label in ("Decide who attacks", "Declare these points"):
            desk.press(label)
        keep("army.png", desk_shot(desk))
        desk.press("Set up all for me")
        desk.click(desk.where("Car Troop 1"))
        keep("move.png", desk_shot(desk))
        desk.click((36, 2))
        desk.press("Trials")
        desk.type("At most", "40")
        desk.press("Play them")
        expect(desk.button("Play them")).to_be_visible(timeout=300_000)
        lab.page.wait_for_timeout(1000)
        keep("fair.png", desk_shot(desk))


def games(browser, folder):
    with jupyter(browser, folder) as lab:
        desk = opened(lab, RAID)
        if desk.button("Roll and start the turn").count():
            desk.press("Roll and start the turn")
        desk.click(desk.where("Scout Cars 1"))
        keep("raid.png", desk_shot(desk))
        for name, code in DESKS.items():
            keep(name, desk_shot(opened(lab, code)))


def designer(browser, folder):
    with jupyter(browser, folder) as lab:
        desk = opened(lab, "flames_of_war.designer()")
        keep("designer.png", desk_shot(desk))
        for label in ("Mission", "Start this mission", "sides", "defender", "Draw a box"):
            desk.press(label)
        desk.drag((46, 12), (70, 46), waypoints=False)
        desk.press("markers")
        desk.tick("Click to drop them")
        for spot in ((30, 38), (44, 12), (54, 28)):
            desk.click(spot)
        keep("mission.png", desk_shot(desk))
        keep("photo.jpg", traced(opened(lab, "flames_of_war.designer(kit.Table(72, 48))"), Path(folder, "table.jpg")))


def traced(desk, path):
    """A rendered photograph, straightened and traced by mouse."""
    pieces = {
        "hill": (moved(blob(14, 9), (18, 14), 20), (18, 14)),
        "wood": (moved(blob(9, 7, 2), (58, 42)), (58, 42)),
        "building": (rectangle((50, 12), 6, 4, 30), (50, 12)),
        "river": (shapely.LineString([(0, 30), (30, 38), (72, 33)]).buffer(1.5, cap_style="flat"), (15, 34)),
    }
    photo = shoot(72, 48, [(shape, PAINTS[kind]) for kind, (shape, _) in pieces.items()], CLOTHS["desert"])
    path.write_bytes(photo.jpeg)
    for label in ("Table", "Photo"):
        desk.press(label)
    upload(desk, "Upload a photo", path)
    for x, y in photo.pixels(upright(72, 48)):
        desk.click((x, Image.open(path).height - y))
    desk.press("Straighten")
    for kind, (_, spot) in pieces.items():
        desk.click(spot)
        desk.press(kind)
    return desk_shot(desk)


def phone(browser, folder):
    with serving(folder, "app") as (address, token), browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(f"{address}/?token={token}")
        page.get_by_label("Day Cycle dial", exact=True).wait_for(timeout=90_000)
        pictures = [shot(page)]

        keeper = Finger(page, "Flames of War score")
        keeper.tap("The table and the forces are ready", "Which short edge")
        keeper.tap("West", "Roll for quarters")
        keeper.tap("Roll for quarters", "Everyone is on the table")
        keeper.tap("Everyone is on the table", "When does the attack come?")
        keeper.tap(re.compile("Dawn"), "End turn")
        keeper.tap(re.compile("Oasis"), "Skill test")
        page.evaluate("scrollTo(0, 0)")
        pictures.append(shot(page))

        page.get_by_role("button", name="Menu").click()
        dial = Finger(page, "Day Cycle dial")
        for turn in (2, 3, 4):
            dial.tap("End turn", f"Turn {turn},")
        keep("phone.png", *pictures, shot(page))


def paper(browser, folder):
    raid, pages = chart.example(), []
    raid.set_up()
    for options in ({}, {"sheet": "briefing", "side": "attacker"}, {"sheet": "reference"}):
        [path] = kit.print_out(raid, Path(folder, "sheet.pdf"), **options)
        pages.append(pypdfium2.PdfDocument(path.read_bytes())[0].render(scale=0.9).to_pil())
    keep("paper.png", *pages)

    kit.write_report(kit.load(ROOT / "examples/raid-played.json"), report := Path(folder, "report.html"))
    with browser.new_context(viewport=SCREEN) as context:
        page = context.new_page()
        page.goto(report.as_uri())
        for _ in range(40):
            page.keyboard.press("ArrowLeft")
        keep("report.png", shot(page))


PARTS = {part.__name__: part for part in (walk_through, games, designer, phone, paper)}

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        for name in sys.argv[1:] or PARTS:
            with tempfile.TemporaryDirectory() as folder:
                PARTS[name](browser, folder)
