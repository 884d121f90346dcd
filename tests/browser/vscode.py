"""VS Code's notebook view, in code-server. It has no Jupyter extension, so there is no kernel."""

import hashlib
import json
import os
import re
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.harness import Screen
from tests.browser.servers import local_page, serving

SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "extensions.ignoreRecommendations": True,
    "workbench.enableExperiments": False,
    "workbench.editor.enablePreview": False,
    "workbench.startupEditor": "none",
    "workbench.activityBar.location": "hidden",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "window.autoDetectColorScheme": True,
}


@contextmanager
def vscode(browser, html):
    """Opens a saved notebook whose one output is this page."""
    if not (program := shutil.which("code-server")):
        pytest.skip("code-server is not on PATH")

    def prepare(folder, token):
        (folder / "data/User").mkdir(parents=True)
        (folder / "data/User/settings.json").write_text(json.dumps(SETTINGS))
        (folder / "work").mkdir()
        output = nbformat.v4.new_output("display_data", {"text/html": html})
        cell = nbformat.v4.new_code_cell("w", outputs=[output])
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / "work/saved.ipynb")
        options = [
            *("--bind-addr=127.0.0.1:0", f"--user-data-dir={folder / 'data'}", "--disable-proxy"),
            *("--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"),
        ]
        # It runs whichever Node is first on PATH, and hangs on an older one than its own.
        path = os.pathsep.join([os.path.dirname(program), os.environ["PATH"]])
        # Given a plain password, it would run Argon2 for every file that the page asks for.
        own = {"HASHED_PASSWORD": hashlib.sha256(token.encode()).hexdigest(), "EXTENSIONS_GALLERY": "{}"}
        return [program, *options, "work"], own | {"PATH": path}

    with serving(prepare) as server, closing((page := local_page(browser)).context):
        yield VSCode(page, server)


class VSCode(Screen):
    cells = ".notebookOverlay .code-cell-row"

    def __init__(self, page, server):
        page.set_extra_http_headers({"Accept-Encoding": "identity"})  # compressing its scripts takes seconds
        page.goto(server.url)
        page.get_by_placeholder("password").fill(server.token)
        page.keyboard.press("Enter")
        file = page.get_by_role("treeitem", name="saved.ipynb")
        file.wait_for()
        # Until the notebook support has loaded, the file opens as JSON.
        for _ in range(30):
            file.click()
            page.locator(".notebookOverlay .code-cell-row, .editor-instance .monaco-editor").first.wait_for()
            if page.locator(self.cells).count():
                break
            page.locator(".tab.active .codicon-close").click()
            page.wait_for_timeout(1000)
        page.keyboard.press("ControlOrMeta+b")
        super().__init__(page, page.frame_locator("iframe.webview").frame_locator("#active-frame"))
        self.root.wait_for()
        self.settle()

    def export(self, item):
        """VS Code takes the download, and asks where to save it."""
        self.choose("Export", item)
        field = self.page.locator(".quick-input-box input")
        expect(field).to_have_value(re.compile("rashomon-set"), timeout=30_000)
        path = Path(field.input_value())
        field.press("Enter")
        expect(self.page.get_by_role("tab", name=path.name)).to_be_visible(timeout=30_000)
        self.page.locator(".tab.active .codicon-close").click()
        self.root.wait_for()
        return path.read_bytes()

    def set_theme(self, theme):
        self.page.emulate_media(color_scheme=theme)
