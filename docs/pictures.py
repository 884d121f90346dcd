"""What the scripts that photograph the widget share."""

import io
from functools import cache
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator

from tests.browser.harness import Screen
from var_widget import RashomonSet
from var_widget.datasets import make_loans

IMAGES = Path(__file__).parent / "images"


@cache
def tutorial_set() -> RashomonSet:
    return RashomonSet.fit(*make_loans(), exclude="region", groups="region", holdout=0.2)


def picture_of(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png)).convert("RGB")


def photograph(screen: Screen, part: Locator) -> Image.Image:
    screen.settle()
    return picture_of(part.screenshot(animations="disabled"))


def top_of(screen: Screen) -> Image.Image:
    """The widget down to its tabs: the header, the sidebar, the plot and any pinned views."""
    whole, box = photograph(screen, screen.root), screen.root.bounding_box()
    tabs = screen.root.get_by_role("tablist").first.bounding_box()
    return whole.crop((0, 0, whole.width, round((tabs["y"] - box["y"]) * whole.width / box["width"])))


def save(picture: Image.Image, path: Path) -> None:
    picture.save(path, quality=82, method=6)
