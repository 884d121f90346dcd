"""A still picture of the plot, for hosts that cannot run widgets, such as GitHub.

It goes with every first view, so it is drawn straight into a small palette, which keeps it quick and light.
"""

import io
import math
import zlib

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from var_widget.arrays import Array, count_codes, finite_range
from var_widget.names import shortened
from var_widget.widget import encode
from var_widget.widget.messages import StarData, SurfaceData
from var_widget.widget.state import State
from var_widget.widget.still_colors import CATEGORIES, NO_COLOR, domain, ramp, rgb

WIDTH, HEIGHT = 640, 420
LEFT, TOP, RIGHT, BOTTOM = 66, 44, 530, 374

# The palette: greys from white to ink, then "no colour", then each shade at each opacity.
GREYS, SHADES, FADES = 8, 24, 4
INK, LINE, UNCOLORED, FIRST_SHADE = GREYS - 1, 2, GREYS, GREYS + 1
OPAQUE = FIRST_SHADE + (FADES - 1) * SHADES
MOST_OUTLINED = 1500
LONGEST_TICK = 7
MOST_LABELLED, LABEL_WIDTH = 60, 110


def still(state: State, stars: list[StarData]) -> bytes:
    """The plot as a PNG."""
    scene, style = state.loaded, state.style
    marks, categories = scene.picture.marks, encode.categories(scene.table, state.view.color)
    least, greatest = finite_range(np.concatenate([marks.tally.low, marks.tally.high])) or (0.0, 0.0)
    low, high = domain(style.color_range or (None, None), least, greatest)
    surface = scene.picture.surface_data if style.mode == "heatmap" else None

    pixels = np.zeros((HEIGHT, WIDTH), np.uint8)
    if surface:
        pixels[TOP:BOTTOM, LEFT:RIGHT] = _surface(surface, low, high)
    if categories is None:
        colors = ramp(style.colormap, SHADES)
        shade, known = _shade(marks.tally.mean, low, high), marks.tally.colored > 0
    else:
        colors = np.resize(rgb(CATEGORIES), (SHADES, 3))
        known = (marks.tally.low == marks.tally.high) & (marks.tally.low < len(rgb(CATEGORIES)))
        shade = np.where(known, marks.tally.low, 0).astype(int)
    _dots(pixels, state, np.where(known, OPAQUE + shade, UNCOLORED))

    words = Words()
    _axes(pixels, words, state)
    words.write((RIGHT + 14, TOP), scene.picture.marks_data["colorAxis"]["title"], "la", WIDTH - RIGHT - 16)
    if categories is not None:
        _key(pixels, words, categories)
    elif known.any():
        _bar(pixels, words, low, high, least < low, greatest > high)
    _names(words, state, [star for star in stars if star["pin"] is None])
    shown, selected = scene.shown_count, len(state.selection.positions)
    undrawn = shown - int(marks.tally.count.sum())
    counts = [(shown, "shown")] * (scene.shown is not None) + [(selected, "selected"), (undrawn, "not drawn")]
    title = ", ".join([scene.table.summary, *(f"{count:,} {what}" for count, what in counts if count)])
    words.write((LEFT, 8), title, "la", WIDTH - LEFT)
    if surface and surface["stray"]:
        caution = f"{surface['stray']:.0%} of this surface is far in colour from the models near it."
        words.write((LEFT, 24), f"A still picture. {caution}", "la", WIDTH - LEFT)
    else:
        words.write((LEFT, 24), "A still picture. Run the notebook to explore.", "la", grey=170)

    ink = np.asarray(words.image) // (256 // GREYS)
    image = Image.fromarray(np.where(ink > 0, ink, pixels))
    greys = np.linspace((255, 255, 255), (31, 36, 48), GREYS)
    faded = [255 + (colors - 255.0) * (step + 1) / FADES for step in range(FADES)]
    image.putpalette(np.vstack([greys, rgb(NO_COLOR), *faded]).round().astype(np.uint8).tobytes())
    image.save(out := io.BytesIO(), "PNG")
    return out.getvalue()


class Words:
    """Text, as a layer of greys."""

    def __init__(self) -> None:
        self.image = Image.new("L", (WIDTH, HEIGHT))
        self._draw, self._font = ImageDraw.Draw(self.image), ImageFont.load_default(12)

    def write(
        self, at: tuple[float, float], text: str, anchor: str, room: int = 300, grey: int = 255, halo: int = 0
    ) -> None:
        text = " ".join(shortened(text, 120, "...").split())
        if (length := self._font.getlength(text)) > room:
            text = shortened(text, max(4, int(len(text) * room / length)), "...")
        self._draw.text(at, text, grey, self._font, anchor, stroke_width=halo, stroke_fill=256 // GREYS)

    def reference(self, x: float, y: float, heading: float | None) -> None:
        """A diamond, or an arrowhead that points to one out of view."""
        turns = np.arange(4) * np.pi / 2 if heading is None else heading + np.array([0, 0.76, 1.24]) * np.pi
        self._draw.polygon(
            list(zip(x + 6 * np.cos(turns), y + 6 * np.sin(turns), strict=True)), 255, 256 // GREYS
        )

    def star(self, x: float, y: float) -> None:
        turns, radii = np.arange(11) * np.pi / 5, np.resize([10, 5], 11)
        self._draw.line(list(zip(x + radii * np.sin(turns), y - radii * np.cos(turns), strict=True)), 255, 2)


def _shade(values: Array, low: float, high: float) -> Array:
    share = (values - low) / (high - low) if high > low else 0.5 + np.sign(values - low)
    return np.rint(np.nan_to_num(share).clip(0, 1) * (SHADES - 1)).astype(np.uint8)


def _surface(data: SurfaceData, low: float, high: float) -> Array:
    def stretched(square: Array) -> Array:
        image = Image.fromarray(square[::-1].astype(np.float32))
        return np.asarray(image.resize((RIGHT - LEFT, BOTTOM - TOP), Image.Resampling.BILINEAR))

    rises = np.frombuffer(zlib.decompress(data["levels"]), np.int16).reshape(data["resolution"], -1)
    shade = _shade(data["low"] + data["step"] * stretched(rises.cumsum(axis=0)).astype(float), low, high)
    support = np.frombuffer(data["support"], np.uint8).reshape(encode.SUPPORT_SIDE, -1)
    fade = np.rint(stretched(support) * (FADES / 255)).astype(int)
    return np.where(fade > 0, FIRST_SHADE + (fade - 1) * SHADES + shade, 0)


def _placed(state: State, x: Array, y: Array) -> tuple[Array, Array]:
    """Positions on the axes, as pixels across and down."""
    x0, x1, y0, y1 = state.loaded.picture.extent
    across = LEFT + (x - x0) / (x1 - x0) * (RIGHT - LEFT)
    down = BOTTOM - (y - y0) / (y1 - y0) * (BOTTOM - TOP)
    return np.rint(across).astype(int), np.rint(down).astype(int)


def _names(words: Words, state: State, stars: list[StarData]) -> None:
    """The references, the stars and the labels of a few dots, each name where it meets no other."""
    table, marks = state.loaded.table, state.loaded.picture.marks
    labels = [(star["x"], star["y"], star["name"] or f"Model {star['model']}") for star in stars]
    if state.style.show_labels and len(marks.x) <= MOST_LABELLED:
        names = table.indices(marks.tally.first) if table.names is None else table.names[marks.tally.first]
        texts = [
            f"{name} +{n - 1:,}" if n > 1 else str(name)
            for name, n in zip(names, marks.tally.count, strict=True)
        ]
        labels += zip(marks.x, marks.y, texts, strict=True)
    written: list[tuple[int, int]] = []

    def label(across: int, down: int, text: str, lines: tuple[int, ...] = (0,)) -> None:
        side = 1 if across + 12 + LABEL_WIDTH < RIGHT else -1
        middle = across + side * (12 + LABEL_WIDTH // 2)
        for at in (down + 13 * line for line in lines if TOP < down + 13 * line < BOTTOM):
            if all(abs(middle - other) > LABEL_WIDTH or abs(at - row) > 12 for other, row in written):
                written.append((middle, at))
                words.write((across + side * 12, at), text, "lm" if side > 0 else "rm", LABEL_WIDTH, halo=2)
                return

    for mark in sorted(state.loaded.picture.marks_data["references"], key=lambda mark: -mark["y"]):
        far_x, far_y = map(int, _placed(state, np.array(mark["x"]), np.array(mark["y"])))
        across, down = min(max(far_x, LEFT + 9), RIGHT - 9), min(max(far_y, TOP + 9), BOTTOM - 9)
        in_view = (far_x, far_y) == (across, down)
        words.reference(across, down, None if in_view else math.atan2(far_y - down, far_x - across))
        label(across, down, mark["name"], (0, 1, -1, 2, -2))
    for place, (x, y, text) in enumerate(labels):
        across, down = map(int, _placed(state, np.array(x), np.array(y)))
        if place < len(stars):
            words.star(across, down)
        label(across, down, text)


def _dots(pixels: Array, state: State, color: Array) -> None:
    scene = state.loaded
    across, down = _placed(state, scene.picture.marks.x, scene.picture.marks.y)

    def stamp(which: Array | slice, radius: float, value: Array | int) -> None:
        reach = np.arange(-int(radius), int(radius) + 1)
        for dy, dx in np.argwhere(np.hypot(reach, reach[:, None]) <= radius) - int(radius):
            pixels[down[which] + dy, across[which] + dx] = value

    few = len(across) <= MOST_OUTLINED
    if few:
        stamp(slice(None), 3.5, INK - 1)
        stamp(slice(None), 2.5, color)
    elif pixels.any():
        stamp(slice(None), 0, INK - 2)  # on the surface, a dot of its own colour would not show
    else:
        stamp(slice(None), 1, color)
    spots = scene.layout.spot.take(scene.only_shown(state.selection.positions))
    chosen = np.flatnonzero(count_codes(scene.picture.marks.of_spot, len(across) + 1, spots)[:-1])
    stamp(chosen, 4.5 if few else 1.5, INK)
    stamp(chosen, 2.5 if few else 0, color[chosen])


def _ticks(low: float, high: float) -> tuple[list[tuple[float, str]], str]:
    """Round values, each as its share of the way from low to high and its text, and a note on them.

    Values too long to fit are written as steps from the first, which the note gives.
    """
    if not high - low > 1e-14 * max(abs(low), abs(high), 1e-290):
        return [(0.5, f"{low:g}")], ""
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 6.001)
    digits = math.ceil(math.log10(max(abs(low), abs(high)) / power)) + 1
    values = [count * step for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    texts, note = [f"{value:.{max(digits, 6)}g}" for value in values], ""
    if max(map(len, texts)) > LONGEST_TICK and digits > 3:
        texts, note = [f"{count * step:g}" for count in range(len(values))], f" minus {texts[0]}"
    return [((value - low) / (high - low), text) for value, text in zip(values, texts, strict=True)], note


def _axes(pixels: Array, words: Words, state: State) -> None:
    picture = state.loaded.picture
    pixels[[TOP, BOTTOM], LEFT : RIGHT + 1] = pixels[TOP:BOTTOM, [LEFT, RIGHT]] = LINE

    def ticks(categories: list[str] | None, low: float, high: float) -> tuple[list[tuple[float, str]], str]:
        if categories is None:
            return _ticks(low, high)
        named = [((code - low) / (high - low), name) for code, name in enumerate(categories)]
        return [each for each in named[:: math.ceil((high - low) / 7)] if 0 <= each[0] <= 1], ""

    across, x_note = ticks(picture.marks_data["xAxis"]["categories"], *picture.extent[:2])
    up, y_note = ticks(picture.marks_data["yAxis"]["categories"], *picture.extent[2:])
    for share, text in across:
        x = round(LEFT + share * (RIGHT - LEFT))
        pixels[BOTTOM : BOTTOM + 4, x] = LINE
        words.write((x, BOTTOM + 6), text, "ma", 70, 190)
    for share, text in up:
        y = round(BOTTOM - share * (BOTTOM - TOP))
        pixels[y, LEFT - 4 : LEFT] = LINE
        words.write((LEFT - 6, y), text, "rm", LEFT - 14, 190)
    words.write(
        ((LEFT + RIGHT) / 2, HEIGHT - 5), picture.marks_data["xAxis"]["title"] + x_note, "md", RIGHT - LEFT
    )
    upright = Words()
    upright.write(
        (HEIGHT - (TOP + BOTTOM) / 2, 1), picture.marks_data["yAxis"]["title"] + y_note, "ma", BOTTOM - TOP
    )
    words.image.paste(255, (0, 0), upright.image.crop((0, 0, HEIGHT, 16)).rotate(90, expand=True))


def _bar(pixels: Array, words: Words, low: float, high: float, below: bool, above: bool) -> None:
    """`below` and `above` say whether models lie beyond that end. The font has no ≤ or ≥."""
    top = TOP + 24
    values, (ticks, note) = np.linspace(high, low, BOTTOM - top), _ticks(low, high)
    if low == high and (below or above):
        values = np.repeat([np.inf, low, -np.inf], len(values) // 3)
        ticks += [(1 / 6, f"< {low:g}"), (5 / 6, f"> {low:g}")]
    else:
        ends = [(0.0, f"<= {low:g}")] * below + [(1.0, f">= {high:g}")] * above
        ticks = ends + [tick for tick in ticks if all(abs(tick[0] - share) > 0.05 for share, _ in ends)]
    pixels[top:BOTTOM, RIGHT + 14 : RIGHT + 26] = OPAQUE + _shade(values, low, high)[:, None]
    words.write((WIDTH - 4, 24), note and f"colour{note}", "ra", grey=190)
    for share, text in ticks:
        words.write((RIGHT + 31, BOTTOM - share * (BOTTOM - top)), text, "lm", WIDTH - RIGHT - 33, 190)


def _key(pixels: Array, words: Words, categories: list[str]) -> None:
    entries = [(OPAQUE + code, name) for code, name in enumerate(categories[: len(rgb(CATEGORIES))])]
    for place, (color, name) in enumerate([*entries, (UNCOLORED, "other, mixed")]):
        y = TOP + 24 + 18 * place
        pixels[y : y + 10, RIGHT + 14 : RIGHT + 24] = color
        words.write((RIGHT + 29, y + 5), name, "lm", WIDTH - RIGHT - 31, 190)
