"""A battle report, opened from a file as a friend would open it."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import kit
from tests.browser.lab import SCREEN

PLAYED = Path(__file__).parents[2] / "examples" / "raid-played.json"
MIDWAY = 40


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The raid, and the addresses of its whole report and of one that ends midway."""
    raid, folder = kit.load(PLAYED), tmp_path_factory.mktemp("reports")
    kit.write_report(raid, folder / "whole.html")
    raid.goto(MIDWAY)
    kit.write_report(raid, folder / "part.html")
    return raid, (folder / "whole.html").as_uri(), (folder / "part.html").as_uri()


def shown(page):
    return [part.inner_html() for part in page.locator("[data-splices]").all()]


def test_the_map_log_and_score_keep_step_and_no_request_leaves_the_page(browser, reports):
    raid, whole, part = reports
    with browser.new_context(viewport=SCREEN, java_script_enabled=False) as unscripted:
        page = unscripted.new_page()
        page.goto(part)
        midway = shown(page)
    with browser.new_context(viewport=SCREEN) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(whole)
        slider, last = page.locator("#slider"), len(raid.steps)
        expect(page.locator("#verdict")).to_contain_text("Result")
        assert shown(page) != midway

        slider.fill(str(MIDWAY))
        assert shown(page) == midway
        expect(page.locator("#log .now")).to_contain_text(raid.steps[MIDWAY - 1].entry.line)
        expect(page.locator("#log .now")).to_be_in_viewport()
        page.keyboard.press("ArrowRight")
        expect(page.locator("#count")).to_have_text(f"Step {MIDWAY + 1} of {last}")
        page.get_by_label("To the start").click()
        expect(page.locator("#map > g")).not_to_contain_text("Red Patrol")

        number, step = next((n, step) for n, step in enumerate(raid.steps, 1) if len(step.faces) > 3)
        page.locator(f'[data-step="{number}"]').click()
        expect(slider).to_have_value(str(number))
        expect(page.locator("#log .now .dice > *")).to_have_text([str(face) for face in step.faces])
        page.get_by_role("button", name="Play").click()
        expect(slider).not_to_have_value(str(number))
    assert (requests, errors) == ([whole], [])


def test_it_fits_a_dark_phone(browser, reports):
    with browser.new_context(viewport={"width": 360, "height": 700}, color_scheme="dark") as context:
        page = context.new_page()
        page.goto(reports[1])
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        expect(page.locator("body")).to_have_css("background-color", "rgb(29, 28, 25)")
        for part in ("#map", "#slider", "#verdict"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        page.get_by_label("Back a step").click()
        expect(page.locator("#log .now")).to_be_in_viewport()
