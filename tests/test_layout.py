"""Imports point one way, and the manual names what the package has."""

import ast
import re
from pathlib import Path

import numpy as np
import pytest

import var_widget
from tests.oracle import random_case

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src/var_widget"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]

# A part may import only itself and those on earlier lines.
LAYERS = [
    {"extras"},
    {"arrays", "atomic_write", "cache", "names", "datasets", "progress"},
    {"data", "surface"},
    {"trees"},
    {"scorecards"},
    {"core"},
    {"estimators"},
    {"families"},
    {"analysis", "sources"},
    {"fitting", "model_index", "registry"},
    {"model_table"},
    {"estimates"},
    {"references", "confirming"},
    {"contenders"},
    {"fairness", "saving"},
    {"rashomon"},
    {"report"},
    {"widget"},
    {"__init__"},
    {"app"},
    {"cli"},
]


def test_imports_point_one_way():
    level = {part: number for number, parts in enumerate(LAYERS) for part in parts}
    wrong = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("var_widget."):
                other = node.module.split(".")[1]
                if other != own and level[other] >= level[own]:
                    wrong.append(f"{path.relative_to(PACKAGE)} imports {node.module}")
    assert wrong == []


def test_analyses_and_the_widget_know_no_family():
    wrong = [
        f"{path.relative_to(PACKAGE)}: {line.strip()}"
        for part in ("analysis", "widget", "app")
        for path in (PACKAGE / part).rglob("*.py")
        for line in path.read_text(encoding="utf-8").splitlines()
        if re.search(r"var_widget\.(families|estimators)\b|isinstance\(.*\b(Tree|\w*Family)\b", line)
    ]
    assert wrong == []


def test_the_manual_explains_every_column():
    case = random_case(0)
    rs = var_widget.RashomonSet(case.rset, test=(case.X_test, case.y_test), groups={"g": np.arange(50) % 2})
    text = (ROOT / "docs/columns.md").read_text(encoding="utf-8")
    general = {re.sub(r"\[.*\]", "[<subset>]", name) for name in rs.columns}
    general = {re.sub("^g_", "<groups>_", re.sub("^[abc]_", "<feature>_", name)) for name in general}
    assert [name for name in general if f"`{name}`" not in text] == []


def test_the_reference_names_only_what_exists():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    rs = var_widget.RashomonSet(random_case(0).rset)
    owners = {"rs": rs, "w": var_widget.VARWidget(rs), "tree": rs[0]}
    named = re.findall(r"`(rs|w|tree)\.(\w+)", text)
    assert len(named) > 30
    assert [(owner, name) for owner, name in named if name not in dir(owners[owner])] == []
    assert [name for name in var_widget.__all__ if name not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
