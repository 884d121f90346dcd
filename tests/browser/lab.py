"""Notebooks in a real JupyterLab or Notebook 7, driven in Chromium."""

import json
import secrets
import sys
from contextlib import suppress

import nbformat
from playwright.sync_api import TimeoutError as Timeout

from tests.browser.harness import Screen
from tests.browser.servers import local_page, serving

WITNESS = "import ipywidgets\nipywidgets.Label('A plain widget')"
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
KERNEL = f"{SESSION}?.session?.kernel"
EVALUATE = f"""async (expression) => {{
  const reply = await {KERNEL}.requestExecute({{code: '', user_expressions: {{value: expression}}}}).done;
  return reply.content.user_expressions.value;
}}"""


def jupyterlab():
    """One server for both front ends."""

    def prepare(folder, token):
        # Otherwise each load of the page starts Node, to see whether JupyterLab should be rebuilt.
        (config := folder / "JUPYTER_CONFIG_DIR/labconfig").mkdir(parents=True)
        (config / "page_config.json").write_text(json.dumps({"buildCheck": False}))
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"),
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LanguageServerManager.autodetect=False",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]
        return [sys.executable, "-m", "jupyterlab", *options], {"JUPYTER_TOKEN": token}

    return serving(prepare)


class Notebook(Screen):
    """Opens a new notebook of these cells, runs them all, and waits for a widget."""

    cells = ".jp-CodeCell"

    def __init__(
        self, browser, server, cells, *, theme="light", width=1500, scale=1, subshell=False, app="lab"
    ):
        for plugin, values in {
            "@jupyterlab/apputils-extension/themes": {"theme": f"JupyterLab {theme.title()}"},
            "@jupyterlab/apputils-extension/kernels-settings": {
                "commsOverSubshells": "perCommTarget" if subshell else "disabled"
            },
            "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
            "@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True},
        }.items():
            file = server.folder / f"JUPYTER_CONFIG_DIR/lab/user-settings/{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        name = secrets.token_hex(4)
        cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        notebook = nbformat.v4.new_notebook(cells=cells)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        self.path, self.subshell = server.folder / f"{name}.ipynb", subshell
        nbformat.write(notebook, self.path)
        super().__init__(local_page(browser, width, scale))
        self.page.set_default_timeout(120_000)
        place = f"lab/workspaces/{name}/tree" if app == "lab" else "notebooks"
        self.url = f"{server.url}/{place}/{name}.ipynb?token={server.token}"
        self.open()
        self.command("notebook:run-all-cells")
        failure = self.page.locator(".jp-OutputArea-output", has_text="Traceback")
        self.root.or_(failure).first.wait_for()
        assert not failure.count(), failure.first.inner_text()
        self.settle()

    def open(self):
        self.page.goto(self.url)
        self.page.wait_for_function(
            f"{KERNEL}?.status === 'idle' && {KERNEL}.connectionStatus === 'connected'", polling=100
        )

    def reopen(self):
        """Open the saved file with a new, empty kernel. The first cell must show `WITNESS`."""
        for _ in range(3):
            self.shut_down()
            self.open()
            with suppress(Timeout):
                return self.root.wait_for(timeout=20_000)
            # Another try is only for a widget manager that lost ipywidgets' own widget as well.
            assert not self.page.get_by_text("A plain widget", exact=True).count(), "Only ours was lost."
        raise AssertionError("Jupyter restored no widget at all.")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async (given) => { await jupyterapp.commands.execute(...given) }", [name, arguments]
        )

    def evaluate(self, expression):
        """The value, which must be JSON, of an expression in the kernel."""
        shown = f"__import__('IPython').display.JSON([{expression}])"
        reply = self.page.evaluate(EVALUATE, shown)
        assert reply["status"] == "ok", json.dumps(reply)
        return reply["data"]["application/json"][0]

    def start(self, code):
        """Run code, and do not wait for it."""
        self.page.evaluate(f"(code) => {{ {KERNEL}.requestExecute({{code, stop_on_error: false}}) }}", code)

    def run_cell(self, place):
        self.page.evaluate("(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at }", place)
        self.command("notebook:run-cell")

    def interrupt(self):
        self.page.evaluate(f"{KERNEL}.interrupt()")

    def restart(self):
        self.page.evaluate(f"{SESSION}.restartKernel()")

    def shut_down(self):
        self.page.evaluate(f"{SESSION}.shutdown()")

    def set_theme(self, theme):
        self.command("apputils:change-theme", theme=f"JupyterLab {theme.title()}")

    def close(self):
        self.shut_down()
        self.page.context.close()
