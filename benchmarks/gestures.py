"""What a user does to the widget, as named steps. Each step's gestures are timed one by one."""

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from playwright.sync_api import Locator

from benchmarks.stage import Stage
from tests.browser.tables import scattered

Gesture = Callable[[], object]
Steps = Iterator[tuple[str, list[Gesture]]]


class User:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def find(self, role: str, name: str | re.Pattern[str]) -> Locator:
        return self.stage.root.get_by_role(role, name=name, exact=True).first

    def press(self, name: str, role: str = "button") -> Gesture:
        """A name that ends with a space is the start of one."""
        return self.find(role, re.compile(f"^{name}") if name.endswith(" ") else name).click

    def presses(self, *names: str) -> list[Gesture]:
        return [self.press(name) for name in names]

    def choose(self, picker: str, option: str) -> list[Gesture]:
        return [self.press(picker), self.press(option, "option")]

    def select(self, name: str, value: str) -> Gesture:
        return partial(self.find("combobox", name).select_option, value)

    def save(self, menu: str, item: str) -> list[Gesture]:
        def download() -> None:
            with self.stage.page.expect_download():
                self.press(item, "menuitem")()

        return [self.press(menu), download]

    def slide(self, name: str, key: str) -> Gesture:
        return partial(self.find("slider", name).press, key)

    def enter(self, name: str, value: float) -> Gesture:
        field = self.find("spinbutton", name)
        return lambda: (field.fill(str(value)), field.press("Enter"))

    def drag(self, *shares: tuple[float, float], over: Locator | None = None) -> Gesture:
        """Through points given as shares of the plot's width and height, from its top left."""

        def gesture() -> None:
            self.hold(*shares, over=over)
            self.stage.page.mouse.up()

        return gesture

    def hold(self, *shares: tuple[float, float], over: Locator | None = None) -> None:
        area, mouse = over or self.stage.plot, self.stage.page.mouse
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        first, *rest = np.array(shares) * [box["width"], box["height"]] + [box["x"], box["y"]]
        mouse.move(*first)
        mouse.down()
        for point in rest:
            mouse.move(*point)
        self.stage.painted()  # a hand is slower than the preview

    def box(self) -> Gesture:
        return self.drag((0.45, 0.1), (0.85, 0.55))

    def clear(self) -> Gesture:
        return self.stage.root.get_by_title("Clear the selection").click


def selecting(user: User) -> Steps:
    yield "Box, then clear", [user.box(), user.clear()]
    lasso = user.drag((0.4, 0.6), (0.5, 0.15), (0.8, 0.1), (0.85, 0.4), (0.6, 0.65))
    yield "Lasso", [user.press("Lasso"), lasso, user.press("Box"), user.clear()]
    yield "Zoom, to full detail", user.presses("Zoom in", "Reset zoom")


def axes(user: User) -> Steps:
    yield "Axis: a column not yet computed", user.choose("X", "train_acc") + user.choose("Y", "train_f1")
    yield "Axis: a known column", user.choose("X", "test_acc_all") + user.choose("Y", "test_f1_all")
    yield "Colour by an importance", user.choose("Colour", "age_importance")


def controls(user: User) -> Steps:
    yield "Pick a dot", [partial(user.stage.plot.press, key) for key in ("End", "Enter", "Escape")]
    smoothing = [user.slide("Smoothing", "End"), user.press("Smooth automatically")]
    yield (
        "Kernel, smoothing, resolution",
        [*user.choose("Kernel", "Gaussian"), *smoothing, user.slide("Resolution", "PageUp")],
    )
    labels = user.press("model indices", "checkbox")
    look = [*user.presses("Dots", "Heatmap"), user.slide("Size", "ArrowRight"), labels, labels]
    yield "Mode, dot size, labels", look
    yield (
        "Colour scale and range",
        [*user.choose("Colour scale", "Viridis"), user.enter("Colour range to", 0.1)],
    )
    yield "Number of models", [user.slide("Models", key) for key in ("PageDown", "End")]
    bars = user.drag((0.3, 0.5), (0.7, 0.5), over=user.find("img", "Histogram of n_leaves"))
    remove = user.press("Remove the filter on n_leaves")
    yield "Filter: add, drag, remove", [*user.choose("Add requirement", "n_leaves"), bars, remove]
    front = user.press("Pareto front", "checkbox")
    yield "Pareto front", [front, user.press("Select the Pareto front"), user.clear(), front]
    yield "Gallery of kernels", [user.press("All kernels"), user.press("Cubic", "option")]
    pins = [user.press("Pin view"), *user.choose("Kernel", "Paper"), user.press("Pin view")]
    pins += [
        user.press("Share a colour range", "checkbox"),
        user.press("Difference"),
        user.press("View 2 ", "menuitem"),
    ]
    yield "Pinned views, and their difference", [*pins, *user.presses("Remove ", "Remove ")]
    yield "Full screen", user.presses("Full screen", "Full screen")


def files(user: User) -> Steps:
    yield "Export: PNG, SVG", user.save("Export", "Plot as PNG") + user.save("Export", "Plot as SVG")
    pick = [partial(user.stage.plot.press, key) for key in ("End", "Enter")]
    yield "Export: a dot's models as CSV", pick + user.save("Export", "Selection as CSV")
    yield "Export: a tree as SQL", [user.press("Models", "tab"), *user.save("Download", "SQL")]
    yield "Export: page", user.save("Export", "Page as HTML")
    table = {"name": "m.csv", "mimeType": "text/csv", "buffer": scattered(20_000).to_csv().encode()}
    upload = partial(user.stage.root.get_by_label("File to open").set_input_files, table)
    answer = [user.stage.root.get_by_role("radio", name="Scores of my own models").check, user.press("Open")]
    yield "Upload 20,000 models, and go back", [upload, *answer, user.press("Back to the set")]


def tabs(user: User) -> Steps:
    """Those that every set of models has."""
    yield (
        "Models: sort, page, open, star",
        user.presses("Sort by n_leaves", "Next page", "Show model ", "Confusion", "Star model "),
    )
    views = user.presses("Differences", "Lift", "ROC", "Profit", "Swap", "Over time")
    yield "Compare, and its views", [user.press("Compare", "tab"), *views]
    yield "Importance", [user.press("Importance", "tab")]
    yield "Missing data", [user.press("Missing data", "tab")]
    yield "Groups", [user.press("Groups", "tab")]
    yield "Disagreement", [user.press("Disagreement", "tab"), user.press("Pick row ")]
    yield "Effects", [user.press("Effects", "tab")]


def on_demand(user: User) -> Steps:
    """What classifiers other than trees compute only when asked."""
    yield "Estimate reliance", [user.press("Importance", "tab"), user.press("Estimate reliance")]
    yield "Compute effects", [user.press("Effects", "tab"), user.press("Compute effects")]


def tree_tabs(user: User) -> Steps:
    yield (
        "Effects: centred, row lines",
        user.presses("Options", "Centred", "Options", "Row lines", "Model lines"),
    )
    yield "Effects: clustered", user.presses("Options", "Clustered", "Options")
    yield (
        "Effects: one feature",
        user.presses("Options", "Standard", "Options", "Open age in detail", "Back to the grid"),
    )
    lines = user.find("img", re.compile("^Effect of age:")).locator("[data-domain]")
    yield "Effects: brush lines", [user.drag((0.4, 0.3), (0.6, 0.6), over=lines), user.clear()]
    yield "Effects: two-way", user.presses("Two-way", "One-way")
    yield "Structure", [user.press("Structure", "tab")]
    path = user.find("group", "Decision paths").get_by_role("button").first
    yield "Structure: select by a path", [path.click, user.press("Undo selection")]
    yield (
        "Importance: difference, test rows",
        [user.press("Importance", "tab"), user.press("Difference"), user.select("Rows to describe", "test")],
    )
    yield (
        "Missing data: at least these",
        [user.press("Missing data", "tab"), user.press("At least these"), user.press("Importance", "tab")],
    )
    yield "Box, with Importance open", [user.box()]
    for title in ("Missing data", "Groups", "Disagreement", "Effects", "Structure"):
        yield f"{title} of the selection", [user.press(title, "tab")]
