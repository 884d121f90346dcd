"""The notebook that Voilà runs. Its code is fixed: the user's files and names reach it only as data."""

import json
import pickle
from pathlib import Path
from typing import Any

import traitlets

from var_widget.atomic_write import replacing
from var_widget.rashomon import RashomonSet
from var_widget.widget import VARWidget

_OPENING = "opening.pickle"


class AppWidget(VARWidget):
    """Its tabs suggest command-line options where a notebook's suggest code."""

    _in_app = traitlets.Any(True).tag(sync=True, drawn=True)


def write_page(folder: Path, title: str, rs: RashomonSet | None, traits: dict[str, Any]) -> Path:
    """Write the notebook, and what it shows, to a folder that only this user can open."""
    with replacing(folder / _OPENING) as file:
        pickle.dump((rs, traits), file, pickle.HIGHEST_PROTOCOL)
    code = f"from {__name__} import open_widget\nopen_widget()"
    cell: dict[str, Any] = {"cell_type": "code", "source": code, "outputs": [], "execution_count": None}
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"title": title, "kernelspec": kernel},
        "cells": [cell | {"id": "widget", "metadata": {}}],
    }
    path = folder / "app.ipynb"
    with replacing(path) as file:
        file.write(json.dumps(notebook).encode())
    return path


def open_widget() -> VARWidget:
    """Runs in the kernel, which starts in the notebook's folder."""
    with Path(_OPENING).open("rb") as file:
        rs, traits = pickle.load(file)
    return AppWidget(rs, **traits)
