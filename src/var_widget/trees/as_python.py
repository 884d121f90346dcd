"""A tree as the source of one Python function that imports nothing."""

from collections.abc import Iterable
from typing import Any

from var_widget.trees.checks import checks, literal
from var_widget.trees.nodes import TreeNodes
from var_widget.trees.outline import outline
from var_widget.trees.python_conditions import condition, readers

_HEAD = '''\
def predict(row):
    """The prediction for one row, given as a mapping from column names to raw values or their text."""
'''


def to_python(tree: TreeNodes, columns: Iterable[Any] | None) -> str:
    found = checks(tree.schema, columns)
    tests, labels = [condition(check) for check in found], [repr(literal(label)) for label in tree.outputs()]
    lines = [_HEAD + readers(found)]
    for line in outline(tree):
        indent = "    " * (line.depth + 1)
        if line.kind == "leaf":
            lines.append(f"{indent}return {labels[line.value]}")
        else:
            lines.append(f"{indent}if {f'not ({tests[line.value]})' if line.negated else tests[line.value]}:")
    return "\n".join(lines) + "\n"
