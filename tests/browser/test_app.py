"""`zerzura app`: the desks through Voila."""

import json

from playwright.sync_api import expect

from tests.browser.lab import SCREEN, Player, serving


def test_the_app_plays_with_no_code_and_no_internet_and_outlives_a_reload(browser, tmp_path):
    with serving(tmp_path, "app") as (address, token), browser.new_context(viewport=SCREEN) as context:
        page, outside = context.new_page(), []
        page.route(
            lambda url: not url.startswith(address), lambda route: [outside.append(route.request.url), route.abort()]
        )
        assert "/login" in page.goto(address).url

        page.goto(f"{address}/?token={token}")
        player = Player(page, 0)
        assert "import" not in page.inner_text("body")
        assert player.desk.bounding_box()["y"] + player.desk.bounding_box()["height"] <= SCREEN["height"]
        player.press("Set up all for me")
        player.press("File")
        with page.expect_download() as download:
            player.button("Download").click()
        steps = len(json.loads(download.value.path().read_bytes())["steps"])

        page.get_by_role("button", name="Memoir '44").click()
        expect(page.get_by_role("button", name="Board", exact=True)).to_be_visible()

        page.reload()
        expect(Player(page, 0).tray).to_contain_text(f"Carrying on from the autosave, at step {steps}")
        assert outside == []
