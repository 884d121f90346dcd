"""No module imports itself by way of others, not even inside a function or under TYPE_CHECKING."""

import ast
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "src/var_widget"


def imports(package):
    """For each module of the package, those of its modules that it imports."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in package.rglob("*.py")
    }
    found = {name: set() for name in paths}
    for name, path in paths.items():
        parent = ".".join(path.relative_to(package.parent).parent.parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), parent)
                members = (f"{source}.{alias.name}" for alias in node.names)
                found[name] |= {member if member in paths else source for member in members}
    return {name: imported & paths.keys() for name, imported in found.items()}


def cycle(package):
    try:
        TopologicalSorter(imports(package)).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_the_package_has_no_import_cycle():
    assert "var_widget.trees.as_sql" in imports(PACKAGE)["var_widget.trees.tree"]
    assert " imports ".join(cycle(PACKAGE)) == ""


@pytest.mark.parametrize(
    "source",
    [
        "def late():\n    import toy.first",
        "if TYPE_CHECKING:\n    from toy.first import Thing",
        "from . import first",
    ],
)
def test_a_cycle_is_found_however_it_is_written(tmp_path, source):
    (package := tmp_path / "toy").mkdir()
    (package / "first.py").write_text("from toy import second")
    (package / "second.py").write_text(source)
    assert set(cycle(package)) == {"toy.first", "toy.second"}
