"""`zerzura app`: the desks through Voila."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PHONE, SCREEN, Finger, Player, serving

DIAL = "Day Cycle dial"


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with serving(folder, "app") as (address, token):
        yield folder, address, token


def kernel_of(page):
    return json.loads(page.locator("#jupyter-config-data").text_content())["kernelId"]


def test_the_app_plays_with_no_code_and_no_internet_and_each_window_outlives_a_reload(browser, app):
    _, address, token = app
    with browser.new_context(viewport=SCREEN, has_touch=True) as context:
        page, other, requests = context.new_page(), context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}/?token={token}")
        expect(page.get_by_role("heading", name="Keep score")).to_be_in_viewport()
        page.get_by_label("Chart the Unknown", exact=True).click()
        player = Player(page, 0)
        assert "import" not in page.inner_text("body")
        assert player.desk.bounding_box()["y"] + player.desk.bounding_box()["height"] <= SCREEN["height"]
        player.press("Set up all for me")
        player.press("File")
        assert player.download("Download").position > 5

        page.set_viewport_size({"width": 768, "height": 1024})
        stage, panel = player.stage.bounding_box(), player.panel.bounding_box()
        assert (stage["width"] > 700, panel["y"] > stage["y"] + stage["height"]) == (True, True)

        page.get_by_role("button", name="Menu").click()
        first = Finger(page, DIAL)
        first.tap("End turn", "Turn 2,")
        first.tap("End turn", "Turn 3,")
        other.goto(address)
        second = Finger(other, DIAL)
        expect(second.tray).to_contain_text("Carrying on from the autosave, at step 2.")
        second.tap("Undo", "Turn 2,")
        for window, step in ((other, 1), (page, 2)):
            kernel = f"{address}/api/kernels/{kernel_of(window)}"
            assert context.request.get(kernel).ok
            window.reload()
            reloaded = Finger(window)
            expect(reloaded.tray).to_contain_text(f"Carrying on from the autosave, at step {step}.")
            expect(reloaded.safety).to_be_empty()
            assert context.request.get(kernel).status == 404
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []


def test_nothing_is_served_without_the_token(browser, app):
    folder, address, token = app
    (folder / "notebooks/briefing.svg").write_text("<svg>Red attacks at dawn</svg>")
    (folder / "notebooks/briefing.png").write_text("Red attacks at dawn")
    files = [
        *("voila/files/briefing.svg", "voila/files/briefing.png", "briefing.svg", "voila/static/voila.js"),
        *("voila/templates/lab/static/voila.js", "voila/labextensions/anywidget/package.json"),
    ]
    with browser.new_context() as stranger, browser.new_context() as player:
        kernel = "api/kernels/1-2-3-4-5"
        for path in [*files, "", "?token=wrong", "login", "voila/api/themes/index.css", kernel, f"{kernel}/channels"]:
            answer = stranger.request.get(f"{address}/{path}")
            assert (answer.status, "needs its token" in answer.text()) == (403, True), path
        assert stranger.request.head(f"{address}/{files[0]}").status == 403
        assert "Red attacks" in player.request.get(f"{address}/{files[0]}?token={token}").text()
        assert [path for path in files if not player.request.get(f"{address}/{path}").ok] == []


def test_a_game_on_binder_outlives_its_kernel_and_its_computer(browser, tmp_path_factory):
    binder = {"BINDER_REPO_URL": "https://example.org/club/desert"}
    folder = tmp_path_factory.mktemp("binder")
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        with serving(folder, "app", **binder) as (address, token):
            page.goto(f"{address}/?token={token}")
            player = Finger(page, DIAL)
            player.tap("End turn", "Turn 2,")
            player.tap("File", "Start again")
            played = player.download("Download")
            page.wait_for_timeout(500)  # for the autosave
            page.route("**/api/kernels/*", lambda route: route.abort())  # Binder's page doesn't reload itself
            context.request.delete(f"{address}/api/kernels/{kernel_of(page)}?token={token}")
            expect(player.safety).to_contain_text(re.compile("Python has stopped.*Open your link again"))
        assert player.download("Download the game") == played

        page.unroute_all()
        (folder / "notebooks/saves").rename(folder / "forgotten")
        with serving(folder, "app", port=int(address.rpartition(":")[2]), **binder) as (address, token):
            page.goto(f"{address}/?token={token}")
            player = Finger(page)
            expect(player.safety).to_contain_text("This browser kept a game")
            player.tap("Carry on with it", "Turn 2,")
            expect(player.safety).to_be_empty()
            player.tap("File", "Start again")
            assert player.download("Download") == played
