"""The `var-widget` command. Whatever can be refused is refused before a server starts."""

import socket
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, cast

from var_widget.app.keeping import keep_work
from var_widget.app.options import DATA, FILE, FIT, HOLD, KIND, VIEW, flag, given, in_own_words, parse
from var_widget.app.reading import read_set
from var_widget.app.widget import AppWidget
from var_widget.rashomon import RashomonSet
from var_widget.saving.files import is_meant_as_saved
from var_widget.sources.labelled import spelt_as


def main(arguments: Sequence[str] | None = None) -> None:
    options = parse(arguments)
    try:
        if options.html is None:
            _serve(options)
        else:
            _write_html(options)
    except (ValueError, OSError, ImportError, MemoryError, RuntimeError) as error:
        sys.exit(f"var-widget: {in_own_words(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)


def _widget(options: Namespace) -> AppWidget:
    if options.file is None:
        return AppWidget()
    path = options.file.expanduser()
    if is_meant_as_saved(path, path.name):
        if names := list(given(options, KIND, FILE, DATA, FIT, HOLD)):
            raise ValueError(
                f"{path.name} is a saved set, which opens as it was. Leave out {flag(names[0])}."
            )
        widget = cast(AppWidget, AppWidget.load(path))
        widget.update(**_view(options, widget.models))
    elif (rs := read_set(options)) is not None:
        widget = AppWidget(rs, **_view(options, rs))
    else:
        (widget := AppWidget()).ask_about(path, options.sheet)
        return widget
    widget.name_file(path.name)
    return widget


def _view(options: Namespace, rs: RashomonSet) -> dict[str, Any]:
    view = given(options, VIEW)
    return view | {axis: spelt_as("metric", view[axis], rs.columns) for axis in view.keys() - {"mode"}}


def _write_html(options: Namespace) -> None:
    path = options.html.expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        # A slip such as `--html data.csv` must not overwrite a table.
        raise ValueError(f"--html takes the page to write, whose name ends in .html, not {path.name!r}.")
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder, or its folder does not exist.")
    _widget(options).to_html(path)
    print(f"Wrote {path}")


def _serve(options: Namespace) -> None:
    if not find_spec("tornado"):
        raise ImportError(
            'The web app needs Tornado: pip install "var-widget[app]". --html out.html works without it.'
        )
    from var_widget.app.server import serve

    with _listener(options.port or 0) as listener:
        widget = _widget(options)
        title = "var-widget" if options.file is None else options.file.name
        try:
            serve(widget, listener, title, options.theme, not options.no_browser)
        finally:
            keep_work(widget, options.file)


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ValueError(
            f"Port {port} is in use, or not open to you. Choose another, or leave out --port."
        ) from error
