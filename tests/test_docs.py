"""The manual's ```python examples run, each page from top to bottom. Those fenced as ```py do not.

A ```text block right after an example is exactly what it prints. A page that links to the tutorial's set
starts with the names that the tutorial's first example makes. Links are checked by `python dev.py docs`.
"""

import io
import pickle
import re
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType

import pytest

import var_widget

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^( *)```python\n(.*?)^\1```(?:\n\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
TUTORIALS_SET = "(tutorial.md#find-the-good-models)"


def examples(page):
    """Each one's code, compiled so that a traceback points at the page's own line, and its output or None."""
    text = page.read_text(encoding="utf-8")
    for found in EXAMPLE.finditer(text):
        code = re.sub(rf"(?m)^{found[1]}", "", found[2])
        yield compile("\n" * text.count("\n", 0, found.start(2)) + code, str(page), "exec"), found[3]


@cache
def tutorials_names():
    """Pickled, so that no page sees what another did to the set."""
    names = {}
    exec(next(examples(ROOT / "docs/tutorial.md"))[0], names)
    del names["__builtins__"]
    return pickle.dumps(names)


def lines(text):
    return [line.rstrip() for line in text.splitlines()]


def run_page(page, monkeypatch):
    module = ModuleType("example")  # a real one, so that what a page defines can be pickled
    monkeypatch.setitem(sys.modules, module.__name__, module)
    if TUTORIALS_SET in page.read_text(encoding="utf-8"):
        vars(module).update(pickle.loads(tutorials_names()))
    for code, shown in examples(page):
        with redirect_stdout(io.StringIO()) as printed:
            exec(code, vars(module))
        if shown is not None:
            assert lines(printed.getvalue()) == lines(shown), f"It now prints:\n{printed.getvalue()}"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text(encoding="utf-8"))],
    ids=lambda page: page.name,
)
def test_the_examples_of_a_page_run_and_print_what_it_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_page(page, monkeypatch)


def test_a_failing_example_is_caught_at_its_line(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("```python\nn = 0\n```\n```py\nabsent\n```\n- A list:\n  ```python\n  1 / n\n  ```\n")
    with pytest.raises(ZeroDivisionError) as caught:
        run_page(page, monkeypatch)
    assert caught.traceback[-1].lineno + 1 == 9


def test_a_wrong_output_is_caught(tmp_path, monkeypatch):
    page = tmp_path / "page.md"
    page.write_text("```python\nprint(2 + 2)\n```\n\n```text\n5\n```\n")
    with pytest.raises(AssertionError, match="It now prints"):
        run_page(page, monkeypatch)


def test_the_manual_names_only_what_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in [*PAGES, ROOT / "CHANGELOG.md"])
    owners = {"rs": var_widget.RashomonSet, "w": var_widget.VARWidget, "both": var_widget.Comparison}
    named = set(re.findall(r"(?m)(?:^|`|= )(rs|w|both)\.(\w+)", text))
    assert len(named) > 30
    assert [(owner, name) for owner, name in named if name not in dir(owners[owner])] == []
