"""For the tests of plots: both browsers, the small plots, and the pictures that are saved."""

from xml.etree import ElementTree

import pytest

from tests.browser.harness import Screen

in_both_browsers = pytest.mark.parametrize("show", ["chromium", "firefox"], indirect=True)

SVG = "{http://www.w3.org/2000/svg}"


def svg_of(screen, menu="Export", item="Plot as SVG"):
    return ElementTree.parse(screen.saved(menu, item)).getroot()


def texts(svg):
    return [each.text for each in svg.iter(f"{SVG}text")]


def small_plot(screen, name):
    other = Screen(screen.page)
    other.plot = screen.root.get_by_role("application", name=name)
    return other
