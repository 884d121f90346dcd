"""The real bundle in a browser, joined to a real VARWidget in this process. See docs/panels.md."""

import base64
import json
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from tests.browser.wire import Wire

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FIREFOX = shutil.which("firefox-esr")

SETTLED = """async (roots) => {
  const busy = () => roots.some((root) => root.isConnected && root.ariaBusy === "true");
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
  const deadline = performance.now() + 120000;
  await window.pump?.();
  for (let calm = 0; calm < 3; calm = busy() ? 0 : calm + 1) {
    for (; busy(); calm = 0) {
      if (performance.now() > deadline) throw new Error('The widget is still waiting.');
      await pause();  // asking for frames meanwhile would take time from Python
    }
    await frame();
  }
}"""


def launch_chromium(playwright, names=("chromium", "chromium-browser", "chromium-headless-shell")):
    """The first of these that is on PATH, or else Playwright's own Chromium."""
    path = next(filter(None, map(shutil.which, names)), None)
    return closing(playwright.chromium.launch(executable_path=path))


def launch_firefox(playwright, downloads):
    """An ordinary Firefox, driven through WebDriver BiDi."""
    # One process draws every test's page, and no spare ones are started.
    preferences = {
        "fission.autostart": False,
        "dom.ipc.processCount": 1,
        "dom.ipc.processPrelaunch.enabled": False,
        "dom.ipc.keepProcessesAlive.file": 1,
        "dom.ipc.keepProcessesAlive.web": 1,
    }
    options = {"executable_path": FIREFOX, "downloads_path": downloads, "firefox_user_prefs": preferences}
    return closing(playwright.firefox.launch(channel="moz-firefox", **options))


@contextmanager
def chromium():
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


@cache
def bundle(entry="js/widget.tsx"):
    """The script and the style sheet, built from the sources as they stand."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "widget.js")
        command = [ROOT / "node_modules/.bin/esbuild", entry, "--bundle", "--format=esm", f"--outfile={out}"]
        subprocess.run([*command, "--log-level=error"], cwd=ROOT, check=True)
        return out.read_text(), "".join(each.read_text() for each in Path(folder).glob("*.css"))


class Screen:
    """A widget on a page, and the gestures of its user. Points are in data coordinates."""

    def __init__(self, page, frame=None, place=0):
        self.page, self._within = page, frame or page
        self.views = self._within.get_by_role("region", name="Rashomon set")
        self.root = self.views.nth(place)
        self.plot = self.root.get_by_role("application", name="Plot of models")
        self.panel = self.root.get_by_role("tabpanel")

    def settle(self):
        """Wait until Python has answered everything, and the answers are drawn."""
        self._within.locator(".vw").evaluate_all(SETTLED)

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()
        self.settle()

    def choose(self, picker, option):
        """Choose from a Picker or a Menu."""
        self.button(picker).click()
        choices = self.root.get_by_role("dialog")
        item = choices.get_by_role("option", name=option, exact=True)
        item.or_(choices.get_by_role("menuitem", name=option, exact=True)).click()
        self.settle()

    def export(self, item):
        """The file that an item of the Export menu saves."""
        return self.saved("Export", item).read_bytes()

    def saved(self, menu, item):
        """The path of the file that an item of a menu saves."""
        with self.page.expect_download() as download:
            self.choose(menu, item)
        return download.value.path()

    def upload(self, file):
        self.root.get_by_label("File to open").set_input_files(file)

    def open_as_metrics(self):
        """Answer the question that follows an upload."""
        self.root.get_by_role("radio", name="Scores of my own models").check(timeout=60_000)
        self.click("Open")

    def open_tab(self, title):
        self.root.get_by_role("tab", name=title, exact=True).click()
        self.settle()
        return self.panel

    def _frame(self):
        self.plot.scroll_into_view_if_needed()
        box = self.plot.bounding_box()
        pixels, data = np.reshape(json.loads(self.plot.get_attribute("data-frame")), (2, 2, 2))
        return pixels + np.array([[box["x"]], [box["y"]]]), data

    def to_pixels(self, points, frame=None):
        pixels, data = frame or self._frame()
        return (pixels[:, 0] + (points - data[:, 0]) * np.diff(pixels).T / np.diff(data).T).round()

    def hover(self, point):
        self.page.mouse.move(*self.to_pixels([point])[0])

    def click_at(self, point):
        self.page.mouse.click(*self.to_pixels([point])[0])
        self.settle()

    def drag(self, *points, key=None, release=True):
        """Drag through points, and give the data coordinates of the whole pixels that were visited."""
        pixels, data = frame = self._frame()
        path = self.to_pixels(points, frame)
        if key:
            self.page.keyboard.down(key)
        self.page.mouse.move(*path[0])
        self.page.mouse.down()
        for point in path[1:]:
            self.page.mouse.move(*point)
        if release:
            self.page.mouse.up()
        if key:
            self.page.keyboard.up(key)
        return data[:, 0] + (path - pixels[:, 0]) * np.diff(data).T / np.diff(pixels).T

    def brush(self, *points, key=None):
        visited = self.drag(*points, key=key)
        self.settle()
        return visited

    def screenshot(self, path):
        self.settle()
        self.root.screenshot(path=path, animations="disabled")


class Bridged(Screen):
    def __init__(
        self,
        browser,
        widget,
        *,
        theme="light",
        width=1200,
        scale=1,
        views=1,
        live=True,
        entry="js/widget.tsx",
    ):
        self.context = browser.new_context(
            viewport={"width": width + 16, "height": 1400},
            device_scale_factor=scale,
            permissions=["clipboard-read", "clipboard-write"]
            if browser.browser_type.name == "chromium"
            else [],
        )
        super().__init__(self.context.new_page())
        self.widget, self.wire = widget, Wire(widget)
        self.requests = []  # all that the browser has asked
        self.errors = []  # uncaught in the page
        self._paused = False
        self._inbox = []
        script, style = bundle(entry)
        page = self.page
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.expose_function("exchange", self._exchange if live else lambda *_: [])
        page.goto((HERE / "host.html").as_uri())
        page.add_script_tag(content=bundle("tests/browser/bridge.ts")[0])
        page.add_style_tag(content=style)
        self.set_theme(theme)
        text, buffers = self.wire.opening()
        if not live:
            state = json.loads(text)
            state["state"]["_offline"] = True
            text = json.dumps(state)
        page.evaluate("(given) => host(...given)", [script, _encoded(text, buffers), views])
        self.settle()

    @property
    def paused(self):
        """While true, Python seems busy."""
        return self._paused

    @paused.setter
    def paused(self, value):
        self._paused = value
        self.page.evaluate("(value) => { window.paused = value }", value)

    def _exchange(self, text, buffers):
        if data := json.loads(text):
            self._inbox.append((data, [base64.b64decode(each) for each in buffers]))
            if data["method"] == "custom":
                self.requests.append(data["content"]["request"])
        while self._inbox and not self.paused:
            self.wire.deliver(*self._inbox.pop(0))
        return [_encoded(*message) for message in self.wire.take()]

    def set_theme(self, theme):
        self.page.evaluate("(light) => { document.body.dataset.jpThemeLight = light }", theme == "light")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def close(self):
        self.context.close()
        assert not self.errors, "\n".join(self.errors)


class BridgedToFirefox(Bridged):
    """Playwright hears of no download from Firefox, so files are taken from the folder that it saves to."""

    def __init__(self, browser, downloads, widget, **options):
        super().__init__(browser, widget, **options)
        self._downloads = downloads

    def saved(self, menu, item):
        before, deadline = set(self._downloads.iterdir()), time.monotonic() + 20
        self.choose(menu, item)
        while time.monotonic() < deadline:
            # Until a download ends, its file is empty and has a ".part" beside it.
            match list(set(self._downloads.iterdir()) - before):
                case [path] if path.suffix != ".part" and path.stat().st_size:
                    return path
            self.page.wait_for_timeout(50)
        raise TimeoutError(f"{item!r} saved no file.")


def _encoded(text, buffers):
    return json.dumps(json.loads(text) | {"buffers": [base64.b64encode(each).decode() for each in buffers]})


@contextmanager
def showing(widget, **options):
    """For scripts: `with showing(w, theme="dark", width=500) as screen: screen.screenshot(path)`."""
    with chromium() as browser:
        screen = Bridged(browser, widget, **options)
        yield screen
        screen.close()
