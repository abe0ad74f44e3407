import json

from playwright.sync_api import expect

from kit.games import memoir
from tests.games.memoir.boards import m44

GRID = memoir.Board().grid
SCENARIO = m44(
    {"row": 4, "col": 4, "unit": {"name": "gunus"}},
    {"row": 4, "col": 12, "unit": {"name": "infger"}, "terrain": {"name": "quarry"}},
    face="DESERT",
)
DAY = ["Afternoon", "Late Afternoon", "Sunset", "Twilight", "Evening", "Night"]
DAY += ["Night", "Dawn", "Morning", "Mid-morning", "Midday", "Afternoon"]


def test_a_scenario_is_uploaded_and_played_through_a_day(lab):
    lab.write("day-cycle.ipynb", "from kit.games import memoir\nmemoir.desk()")
    player = lab.open("day-cycle.ipynb")
    player.press("Board")
    with lab.page.expect_file_chooser() as chooser:
        player.button("Upload .m44").click()
    with player.answered():
        chooser.value.set_files({"name": "mine.m44", "mimeType": "application/json", "buffer": SCENARIO})
    expect(player.panel).to_contain_text("quarry")

    player.press("Play")
    player.drag(GRID.centre((4, 4)), GRID.centre((4, 6)))
    player.click(GRID.centre((4, 12)))
    for turn, time in enumerate(DAY, 2):
        player.press("End turn")
        expect(player.panel).to_contain_text(f"Turn {turn}, {time}")
        dark = time in ("Evening", "Night", "Dawn")
        expect(player.panel).to_contain_text("(4, 12) is 3 hexes away" if dark else "2 dice at (4, 12)")

    player.press("Odds")
    expect(player.panel).to_contain_text("It will be dark in 6 turns")
    lab.page.wait_for_function("[...Bokeh.index].some(view => view.frame?.bbox.height > 60 && view.model.title?.text)")

    player.press("Board")
    with lab.page.expect_download() as download:
        player.button("Download .m44").click()
    hexagons = json.loads(download.value.path().read_text())["board"]["hexagons"]
    assert hexagons == [json.loads(SCENARIO)["board"]["hexagons"][1], {"row": 4, "col": 6, "unit": {"name": "gunus"}}]
