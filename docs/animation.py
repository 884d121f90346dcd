"""Make the README's animation of a brush, from the real widget in Chromium: `python -m docs.animation`."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from docs.pictures import IMAGES, photograph, tutorial_set
from tests.browser.harness import Screen, showing
from var_widget import VARWidget

HEIGHT = 820  # the plot, and enough of the Models tab to see it follow
BOXES = [((0.775, 0.893), (0.824, 0.868)), ((0.742, 0.846), (0.79, 0.812))]  # as accuracy and AUC
POINTER = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])


def frame(screen: Screen, pointer: np.ndarray) -> Image.Image:
    """A screenshot has no pointer, so it is drawn on."""
    picture, box = photograph(screen, screen.root), screen.root.bounding_box()
    corners = POINTER + pointer - (box["x"], box["y"])
    ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), fill="black", outline="white")
    return picture.crop((0, 0, picture.width, HEIGHT))


def frames(screen: Screen) -> Iterator[tuple[Image.Image, int]]:
    """Each frame, and the milliseconds for which it shows."""
    mouse = screen.page.mouse
    for box in BOXES:
        start, end = screen.to_pixels(box)
        yield frame(screen, start), 700
        mouse.move(*start)
        mouse.down()
        for point in np.linspace(start, end, 11)[1:]:
            mouse.move(*point)
            yield frame(screen, point), 80
        mouse.up()
        yield frame(screen, end), 2400


if __name__ == "__main__":
    with showing(VARWidget(tutorial_set(), height=440), width=1240) as screen:
        (first, *rest), durations = zip(*frames(screen), strict=True)
    first.save(IMAGES / "brush.webp", save_all=True, append_images=rest, duration=durations, quality=80)
