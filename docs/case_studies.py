"""A Sphinx extension that shows each notebook with the results that `docs.record_notebooks` kept of it.

The notebooks are stored without outputs, and most need real tables, so the site does not run them.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

RESULTS = Path(__file__).parent / "results"


def cells_of(notebook: str) -> list[tuple[str, str]]:
    """The type and the source of each cell."""
    return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(notebook)["cells"]]


def fingerprint(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()[:12]


def blocks(name: str, notebook: str) -> Iterator[str]:
    """The page's Markdown. A cell whose code has changed since it was recorded fails a strict build."""
    results = json.loads((RESULTS / f"{name}.json").read_text(encoding="utf-8"))
    for kind, source in cells_of(notebook):
        if kind != "code":
            yield source
            continue
        yield f"```python\n{source}\n```"
        if fingerprint(source) not in results:
            logging.getLogger(__name__).warning(
                f"A cell of {name}.ipynb has changed. Run `python -m docs.record_notebooks {name}`."
            )
        yield from results.get(fingerprint(source), ())


def as_markdown(app: Sphinx, page: str, source: list[str]) -> None:
    if (path := Path(app.env.doc2path(page))).suffix == ".ipynb":
        app.env.note_dependency(RESULTS / f"{path.stem}.json")
        source[0] = "\n\n".join(blocks(path.stem, source[0]))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", as_markdown)
    return {"parallel_read_safe": True}
