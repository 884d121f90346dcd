"""The same facts in every host. docs/hosts.md says what each host is here."""

import base64
import io
import json
import re
import time
from contextlib import closing

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import Screen
from tests.browser.lab import WITNESS, Notebook
from tests.browser.marimo_host import marimo
from tests.browser.tables import AXES, in_box, metrics
from tests.browser.vscode import vscode
from var_widget import VARWidget

TABLE = metrics()
BOX = [(0.625, 0.525), (0.675, 0.575)]
OTHER_BOX = [(0.605, 0.505), (0.635, 0.535)]
SLOW = {"timeout": 30_000}

SETUP = """import gc, time, weakref
from tests.browser.tables import AXES, metrics
from var_widget import VARWidget"""


def cells(wrap):
    first, other = (
        wrap.format(f"VARWidget({table}, **AXES, height=420)") for table in ("metrics()", "metrics(50)")
    )
    return [
        SETUP,
        f"w = {first}\nw",
        "w",
        f"other = {other}\nother",
        "print('In Python:', len(w.selected), '.')",
    ]


JUPYTER = ["JupyterLab", "JupyterLab, subshell", "Notebook 7"]
LIVE = [*JUPYTER, "marimo"]


@pytest.fixture(scope="module", params=[*LIVE, "VS Code"])
def opened(request, browser, tmp_path_factory):
    """One notebook for each host, shared by the tests. The last ones use it up."""
    if request.param == "VS Code":
        VARWidget(TABLE, **AXES, height=420).to_html(path := tmp_path_factory.mktemp("page") / "page.html")
        opening = vscode(browser, path.read_text("utf-8"))
    elif request.param == "marimo":
        opening = marimo(browser, cells("mo.ui.anywidget({})"))
    else:
        options = {
            "subshell": "subshell" in request.param,
            "app": "lab" if "Lab" in request.param else "notebook",
        }
        code = [f"{SETUP}\n{WITNESS}", *cells("{}")[1:]]
        opening = closing(Notebook(browser, request.getfixturevalue("lab_server"), code, **options))
    with opening as screen:
        if "Lab" in request.param:
            screen.command("application:toggle-left-area")  # it would take half of a narrow window
        screen.page.set_default_timeout(30_000)
        yield request.param, screen


def within(names):
    """For a test that concerns only these hosts."""

    @pytest.fixture
    def some(opened):
        if opened[0] not in names:
            pytest.skip(f"This does not concern {opened[0]}")
        return opened[1]

    return some


host = within(["JupyterLab", "Notebook 7", "marimo", "VS Code"])  # a subshell changes nothing in the page
live, jupyter, reactive = within(LIVE), within(JUPYTER), within(["marimo"])


def chip(screen):
    return screen.root.get_by_role("status", name="Selection")


def agree(screen, expected):
    """The header, the open tab and Python all have these models."""
    expect(chip(screen)).to_have_text(f"{len(expected)} selected ×", **SLOW)
    expect(screen.panel).to_contain_text(f"{len(expected)} models selected", **SLOW)
    expect(screen.root).not_to_contain_text("Not live")
    assert screen.evaluate("w.selected.tolist()") == expected


def says_not_live(screen):
    expect(screen.root.get_by_role("note")).to_contain_text("Not live", **SLOW)
    expect(screen.button("X")).to_be_disabled()


def test_the_theme_follows_the_host_as_it_is_switched(host):
    for theme in ("dark", "light"):
        host.set_theme(theme)
        expect(host.root).to_have_attribute("data-vw-theme", theme, **SLOW)
        expect(host.page.locator("#jupyterlab-splash")).to_have_count(0, **SLOW)
        corner = Image.open(io.BytesIO(host.plot.screenshot())).convert("L").getpixel((3, 3))
        assert (corner < 60) if theme == "dark" else (corner > 240)


OVERFLOWING = """(root) => [...root.querySelectorAll("header button, .vw-main button, [role=tab], canvas")]
  .filter((each) => each.getBoundingClientRect().right > root.getBoundingClientRect().right + 1)
  .map((each) => each.outerHTML)"""


def test_it_fits_and_brushes_at_widths_from_500_to_2000(host):
    widths = []
    for window, box in ((500, BOX), (2000, OTHER_BOX), (1500, BOX)):
        host.page.set_viewport_size({"width": window, "height": 1400})
        host.page.wait_for_timeout(400)  # hosts lay themselves out again after a pause
        host.settle()
        host.brush(*box)
        expect(chip(host)).to_contain_text(f"{len(in_box(TABLE, box))} selected")
        frame = host.root.bounding_box()
        assert frame["x"] + frame["width"] <= window and host.root.evaluate(OVERFLOWING) == []
        widths.append(frame["width"])
    assert widths[0] < 500 and widths[1] > 1000


def test_full_screen_fills_the_screen_and_still_works(host):
    button, before = host.button("Full screen"), host.plot.bounding_box()
    button.click()
    expect(button).to_have_attribute("aria-pressed", "true")
    host.settle()
    assert host.root.bounding_box()["width"] == host.page.evaluate("innerWidth")
    assert host.plot.bounding_box()["height"] > before["height"]
    host.brush(*OTHER_BOX)
    expect(chip(host)).to_contain_text(f"{len(in_box(TABLE, OTHER_BOX))} selected")
    button.click()
    expect(button).to_have_attribute("aria-pressed", "false")
    host.settle()


def test_the_export_menu_saves_a_file(opened):
    name, host = opened
    assert host.export("Plot as PNG").startswith(b"\x89PNG")
    if name in LIVE:
        assert host.export("Page as HTML").startswith(b"<!doctype html>")


WATCH_FOCUS = """(root) => {
  const all = root.querySelectorAll("button, input, select, textarea, [tabindex]");
  const usable = (each) => !each.disabled && each.tabIndex >= 0 && each.checkVisibility();
  root.unreached = new Set([...all].filter(usable));
  root.addEventListener("focusin", (event) => root.unreached.delete(event.target));
  [...root.unreached][0].focus();
  return root.unreached.size;
}"""


def test_tab_reaches_every_control_and_each_has_a_name(host):
    host.plot.focus()
    count = host.root.evaluate(WATCH_FOCUS)
    for _ in range(count):
        host.page.keyboard.press("Tab")
    assert count > 20
    assert host.root.evaluate("(root) => [...root.unreached].map((each) => each.outerHTML)") == []
    for role in ("button", "slider", "checkbox", "spinbutton", "textbox", "combobox", "tab", "application"):
        named = host.root.get_by_role(role, name=re.compile(r"\w\w|^[XY]$"))
        assert named.count() == host.root.get_by_role(role).count(), role


def test_keys_select_models_and_none_leaks_to_the_host(host):
    before = host.page.locator(host.cells).count()
    host.page.mouse.move(0, 0)
    host.plot.press("ArrowRight")
    host.plot.press("Escape")
    expect(chip(host)).to_be_empty()
    expect(host.root.get_by_role("tooltip")).to_be_visible()
    host.plot.press("Enter")
    expect(chip(host)).to_contain_text("selected")
    for control in (host.plot, host.button("Lasso"), host.root.get_by_role("tab").first):
        control.focus()
        for key in [*"abbddxmjk", "ArrowDown", "ArrowUp", "Escape"]:
            host.page.keyboard.press(key)
        expect(control).to_be_focused()
    host.settle()
    assert host.page.locator(host.cells).count() == before > 0


def test_after_a_brush_save_reaches_the_host_and_other_habits_do_no_harm(jupyter):
    jupyter.brush(*BOX)
    widget, before = jupyter.evaluate("w.model_id"), jupyter.path.stat().st_mtime_ns
    jupyter.hover((0.61, 0.51))
    for key in ("Escape", "Shift+Enter", "Control+Enter", "Alt+Enter", "Control+s"):
        jupyter.page.keyboard.press(key)
    deadline = time.monotonic() + 20  # well before the next autosave
    while jupyter.path.stat().st_mtime_ns == before:
        assert time.monotonic() < deadline, "The notebook was not saved."
        jupyter.page.wait_for_timeout(50)
    agree(jupyter, in_box(TABLE, BOX))
    assert jupyter.evaluate("w.model_id") == widget
    jupyter.brush(*OTHER_BOX)
    jupyter.page.keyboard.press("Control+z")
    agree(jupyter, in_box(TABLE, BOX))


def test_two_views_share_a_selection_and_another_widget_keeps_its_own(live):
    twin, other = Screen(live.page, place=1), Screen(live.page, place=2)
    twin.brush(*BOX)
    agree(live, in_box(TABLE, BOX))
    assert chip(twin).inner_text() == chip(live).inner_text()
    expect(chip(other)).to_be_empty()
    other.brush(*OTHER_BOX)
    both = [in_box(TABLE, BOX), in_box(metrics(50), OTHER_BOX)]
    assert live.evaluate("[w.selected.tolist(), other.selected.tolist()]") == both


def test_a_brush_reruns_the_cells_that_use_the_widget(reactive):
    for box in (OTHER_BOX, BOX):
        reactive.brush(*box)
        expect(reactive.page.get_by_text(f"In Python: {len(in_box(TABLE, box))} .")).to_be_attached(**SLOW)


def test_after_sliders_are_dragged_fast_everything_agrees(live):
    live.brush(*BOX)
    for name, stops in {"Resolution": (0.1, 0.4), "Models": (0.1, 0.9)}.items():
        slider = live.root.get_by_role("slider", name=name)
        slider.hover()
        box = slider.bounding_box()
        live.page.mouse.down()
        for share in stops:
            live.page.mouse.move(box["x"] + share * (box["width"] - 8), box["y"] + box["height"] / 2, steps=5)
        live.page.mouse.up()
    live.settle()
    most, resolution = live.evaluate("[w.max_models, w.resolution]")
    assert most < len(TABLE) and resolution != 260
    expect(live.root.get_by_role("slider", name="Resolution")).to_have_value(str(resolution))
    expect(live.root).to_contain_text(f"{most} shown")
    agree(live, in_box(TABLE.head(most), BOX))
    live.evaluate("w.update(max_models=None)")
    expect(live.root).not_to_contain_text(f"{most} shown")


def test_a_busy_kernel_is_not_live_and_catches_up_unless_a_subshell_answers(live):
    live.brush(*BOX)
    live.start("time.sleep(60)")
    live.drag(*OTHER_BOX)
    if live.subshell:
        expect(live.panel).to_contain_text(f"{len(in_box(TABLE, OTHER_BOX))} models selected", **SLOW)
    else:
        says_not_live(live)
        expect(live.panel).to_contain_text("still for an earlier selection")
    live.interrupt()
    agree(live, in_box(TABLE, OTHER_BOX))


def test_an_interrupted_computation_changes_nothing(jupyter):
    jupyter.brush(*BOX)
    seconds = 4 if jupyter.subshell else 60  # an interrupt does not reach a subshell
    jupyter.start(
        "from unittest.mock import patch\nfrom var_widget.widget import scene\nreal = scene.lay_out\n"
        f"slow = patch.object(scene, 'lay_out', lambda *given: time.sleep({seconds}) or real(*given))\n"
        "slow.start()"
    )
    jupyter.button("X").click()
    jupyter.root.get_by_role("option", name="loss", exact=True).click()
    jupyter.page.wait_for_timeout(3500)
    expect(jupyter.root).not_to_contain_text("Not live")  # long work is not a lost kernel
    jupyter.interrupt()
    if not jupyter.subshell:
        expect(jupyter.root.get_by_role("alert")).to_contain_text("Interrupted", **SLOW)
    jupyter.settle()
    x = jupyter.evaluate("[slow.stop(), w.x][1]")
    assert x == ("loss" if jupyter.subshell else "acc")
    expect(jupyter.button("X")).to_have_text(x)
    agree(jupyter, in_box(TABLE, BOX))
    jupyter.choose("X", "acc")


def test_a_cell_run_again_gives_a_fresh_widget_and_a_closed_one_frees_its_models(live):
    other = Screen(live.page, place=2)
    other.brush(*BOX)
    live.run_cell(3)
    expect(chip(other)).to_be_empty(**SLOW)
    other.settle()
    other.brush(*OTHER_BOX)
    assert live.evaluate("other.selected.tolist()") == in_box(metrics(50), OTHER_BOX)
    closing_it = "(lambda held: [other.close(), gc.collect(), held() is None][2])(weakref.ref(other.models))"
    assert live.evaluate(closing_it) is True
    expect(live.views).to_have_count(2, **SLOW)


def test_a_reload_with_a_live_kernel_brings_the_widget_back_at_the_first_try(jupyter):
    jupyter.brush(*BOX)
    jupyter.command("docmanager:save")
    jupyter.open()
    expect(jupyter.root).to_be_visible(**SLOW)
    agree(jupyter, in_box(TABLE, BOX))


def test_after_a_restart_and_on_reopening_it_keeps_its_last_view_and_is_not_live(jupyter):
    jupyter.brush(*BOX)
    agree(jupyter, expected := in_box(TABLE, BOX))
    jupyter.command("docmanager:save")
    saved = json.loads(jupyter.path.read_text("utf-8"))
    picture = saved["cells"][1]["outputs"][0]["data"]["image/png"]
    assert Image.open(io.BytesIO(base64.b64decode(picture))).format == "PNG"
    jupyter.restart()
    says_not_live(jupyter)
    expect(jupyter.root.get_by_role("note")).to_contain_text("run the cell again")
    jupyter.reopen()
    says_not_live(jupyter)
    expect(chip(jupyter)).to_contain_text(f"{len(expected)} selected")
    expect(jupyter.panel).to_contain_text(f"{len(expected)} models selected")
    jupyter.brush(*OTHER_BOX)
    expect(chip(jupyter)).to_contain_text(f"{len(in_box(TABLE, OTHER_BOX))} selected")
    expect(jupyter.panel).to_contain_text("still for an earlier selection")
