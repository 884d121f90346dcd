import os
import re

import numpy as np
import pytest

from tests.browser.degenerate import BROKEN_TEXT, CASES
from tests.browser.tables import in_box
from tests.widget.walk import Walk, small_set
from var_widget import VARWidget

SEEDS = int(os.environ.get("VAR_WIDGET_SEEDS", "0"))
CONTROLS = ":is(button, input, [role=option], [role=menuitem]):not(:disabled, [aria-disabled=true]):visible"


class User(Walk):
    """Gestures in the browser, between the moves that Python makes."""

    def __init__(self, screen, seed):
        super().__init__(screen.widget, screen.wire, seed)
        self.screen = screen

    def drag(self):
        screen, (key, combine) = (
            self.screen,
            self.pick([(None, "replace"), ("Shift", "add"), ("Alt", "remove")]),
        )
        low, high = screen._frame()[1].T
        shares = self.rng.uniform((0.02, 0.02), (0.4, 0.4)) + np.array([[0], [0.5]])
        corners = screen.brush(*(low + shares * (high - low)), key=key)
        self.log.append(("drag", combine, corners))
        # The last bit decides for a model that lies right on an edge.
        sent = [each for each in screen.requests if each["type"] == "brush"][-1]["points"]
        np.testing.assert_allclose(np.sort(sent, axis=0), np.sort(corners, axis=0), rtol=1e-9, atol=1e-12)
        self.take(in_box(self.drawn(), sent, self.w.x, self.w.y), combine)

    def magnify(self):
        self.screen.plot.press(self.pick("+-0"))

    def clear(self):
        self.screen.plot.press("Tab")
        self.screen.page.keyboard.press("Shift+Tab")
        self.screen.page.keyboard.press("Escape")
        self.screen.settle()
        self.take([], "replace")

    def slide(self):
        """Faster than Python answers."""
        screen, slider = self.screen, self.screen.root.get_by_role("slider", name="Resolution")
        if slider.is_enabled():
            screen.paused = True
            for value in (values := self.rng.integers(5, 12, 4) * 10):
                slider.fill(str(value))
            screen.paused = False
            screen.settle()
            assert self.w.resolution == values[-1] == int(slider.input_value())

    def switch_tab(self):
        self.screen.open_tab(self.pick(self.w._source["tabs"])["title"])

    def press(self):
        """Any control of the open tab, and then one of any list that it opens."""
        for within in (self.screen.panel, self.screen.root.get_by_role("dialog")):
            if count := within.locator(CONTROLS).count():
                control = within.locator(CONTROLS).nth(int(self.rng.integers(count)))
                self.log.append(
                    control.evaluate("(it) => { it.click(); return it.ariaLabel ?? it.innerText }")
                )
                self.screen.settle()
        if self.screen.root.get_by_role("dialog").count():
            self.screen.page.keyboard.press("Escape")
        self.follow()

    def check_screen(self):
        screen, counts = self.screen, self.counts()
        screen.settle()
        header = screen.root.locator("header").first.inner_text().replace(",", "")
        said = {
            "shown": r"(\d+) shown",
            "positions": r"at (\d+) position",
            "undrawn": r"(\d+) models? not drawn",
            "uncolored": r"(\d+) models? with no colour",
            "selected": r"(\d+) selected(?! model)",
            "selectedHidden": r"\+(\d+) hidden",
            "selectedUnseen": r"(\d+) selected models? not on",
        }
        for name, pattern in said.items():
            found, silent = re.search(pattern, header), len(self.w.models) if name == "shown" else 0
            assert (int(found[1]) if found else silent) == counts[name], (header, self.log)
        titles = {tab["name"]: tab["title"] for tab in self.w._source["tabs"]}
        assert screen.panel.get_attribute("aria-label") == titles[self.w._tab["name"]], self.log
        assert not BROKEN_TEXT.search(screen.panel.evaluate("(it) => it.outerHTML")), self.log
        assert not re.search(
            "Error|could not be drawn", str(screen.root.get_by_role("alert").all_inner_texts())
        )
        assert not screen.errors, self.log
        self.check_plots()
        if not self.w._tab["error"]:
            assert not screen.panel.locator(".vw-stale").count(), self.log
            self.check_tab()


@pytest.mark.parametrize("seed", range(SEEDS or 2))
def test_the_header_the_tab_and_the_selection_agree_after_any_gestures(show, seed):
    user = User(show(VARWidget(small_set(seed), resolution=50)), seed)
    gestures = [user.drag, user.drag, user.magnify, user.clear, user.slide, user.switch_tab, user.press]
    for _ in range(25):
        user.step(user.pick([*gestures, *[None] * 5]))
        user.check_screen()


@pytest.mark.parametrize("name", list(CASES)[13:] if SEEDS else ["five classes"])
def test_the_controls_of_every_tab_work_on_degenerate_sets(show, name):
    user = User(show(CASES[name]()), list(CASES).index(name))
    for tab in user.w._source["tabs"]:
        for _ in range(4 if SEEDS else 2):
            user.screen.open_tab(tab["title"])
            user.press()
            assert user.w._tab["error"] is None, user.log
        user.check_screen()
