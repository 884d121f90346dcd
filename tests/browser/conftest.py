from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import FIREFOX, Bridged, BridgedToFirefox, launch_chromium, launch_firefox
from tests.browser.lab import Notebook, jupyterlab


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    # The shell has no window around its pages, and opens one in half the time.
    with launch_chromium(playwright, ["chromium-headless-shell", "chromium", "chromium-browser"]) as launched:
        yield launched


@pytest.fixture(scope="session")
def in_firefox(playwright, tmp_path_factory):
    if FIREFOX is None:
        pytest.skip("firefox-esr is not installed")
    downloads = tmp_path_factory.mktemp("downloads")
    with launch_firefox(playwright, downloads) as launched:
        yield partial(BridgedToFirefox, launched, downloads)


@pytest.fixture(scope="session")
def lab_server():
    with jupyterlab() as server:
        yield server


def _screens(make):
    opened = []

    def open_one(*arguments, **options):
        opened.append(make(*arguments, **options))
        return opened[-1]

    yield open_one
    for screen in opened:
        screen.close()


@pytest.fixture
def show(request):
    """`show(widget, theme="dark", width=500)` gives a screen. An error in the page fails the test.

    It is in Chromium, unless the test is marked with `in_both_browsers`.
    """
    if getattr(request, "param", None) == "firefox":
        yield from _screens(request.getfixturevalue("in_firefox"))
    else:
        yield from _screens(partial(Bridged, request.getfixturevalue("browser")))


@pytest.fixture
def notebook(browser, lab_server):
    """`notebook(cells)` runs them in real JupyterLab, and gives a screen with `evaluate(expression)`."""
    yield from _screens(lambda cells, **options: Notebook(browser, lab_server, cells, **options))
