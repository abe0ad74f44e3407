import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import QUIET, SCREEN, Lab, find_chromium, serving


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if not chromium:
            pytest.skip("The browser tests need Chromium: install it, or set CHROMIUM to its path.")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET, env=dict(os.environ))
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serving(folder) as (address, token):
        yield folder, address, token


@pytest.fixture(scope="session")
def tab(browser, server):
    """One tab of JupyterLab serves every test, as loading it takes as long as playing a game."""
    with browser.new_context(viewport=SCREEN, has_touch=True) as context:
        yield Lab(context.new_page(), *server)


@pytest.fixture
def lab(tab):
    """JupyterLab with nothing open, whose scripts must raise nothing."""
    yield tab
    errors = list(tab.errors)
    tab.clear()
    assert errors == []
