"""Run the notebooks and keep their results for the site: `python -m docs.record_notebooks [name ...]`.

Each widget is photographed in Chromium. The notebooks show only summaries, so no row of real data is kept.
"""

import ast
import io
import json
import sys
import textwrap
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd

from docs.case_studies import RESULTS, cells_of, fingerprint
from docs.pictures import picture_of, save, top_of
from tests.browser.harness import showing
from var_widget import VARWidget

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"


def run_cell(code: str, names: dict[str, Any]) -> tuple[str, Any]:
    """What the cell prints, and the value of its last line."""
    statements, printed = ast.parse(code), io.StringIO()
    last = statements.body.pop().value if isinstance(statements.body[-1], ast.Expr) else ast.Constant(None)
    with redirect_stdout(printed):
        exec(compile(statements, "cell", "exec"), names)
        value = eval(ast.unparse(last), names)
    return printed.getvalue(), value


def text_block(text: str) -> str:
    lines = [textwrap.fill(line, 100, subsequent_indent="   ") for line in text.rstrip().splitlines()]
    return "\n".join(["```text", *lines, "```"])


def results_of(code: str, names: dict[str, Any], files: Iterator[Path]) -> Iterator[str]:
    """One cell's results, as blocks of Markdown."""
    printed, value = run_cell(code, names)
    if printed:
        yield text_block(printed)
    if plt.get_fignums():
        plt.savefig(figure := io.BytesIO(), dpi=110)
        plt.close("all")
        save(picture_of(figure.getvalue()), file := next(files))
        yield f"![The figure that this code draws](/docs/results/{file.name})"
    if isinstance(value, VARWidget):
        with showing(value, width=1200, scale=1.1) as screen:
            save(top_of(screen), file := next(files))
        yield f"![The widget, with {value.x} against {value.y}](/docs/results/{file.name})"
    elif isinstance(value, pd.DataFrame):
        yield f"```text\n{value.to_string()}\n```"
    elif value is not None:
        yield text_block(repr(value))


def record(name: str) -> None:
    for old in RESULTS.glob(f"{name}-*.webp"):
        old.unlink()
    names: dict[str, Any] = {}
    files = (RESULTS / f"{name}-{number}.webp" for number in count(1))
    cells = cells_of((NOTEBOOKS / f"{name}.ipynb").read_text(encoding="utf-8"))
    results = {
        fingerprint(code): list(results_of(code, names, files)) for kind, code in cells if kind == "code"
    }
    text = json.dumps(results, indent=1, ensure_ascii=False)
    (RESULTS / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    plt.switch_backend("agg")
    for name in sys.argv[1:] or sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")):
        record(name)
