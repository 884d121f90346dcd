"""Imports point one way, and the manual explains every column."""

import ast
import re
from pathlib import Path

import numpy as np

import var_widget
from tests.oracle import random_case

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "src/var_widget"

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
    {"estimates", "titles"},
    {"references", "confirming", "patterns"},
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
