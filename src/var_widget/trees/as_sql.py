"""A tree as one SQL CASE expression."""

from collections.abc import Iterable
from typing import Any

from var_widget.trees.checks import checks, literal
from var_widget.trees.nodes import TreeNodes
from var_widget.trees.outline import outline
from var_widget.trees.sql_conditions import condition, fails, guarded_case
from var_widget.trees.sql_dialects import dialect_named


def to_sql(tree: TreeNodes, columns: Iterable[Any] | None, dialect_name: str | None) -> str:
    dialect, found = dialect_named(dialect_name), checks(tree.schema, columns)
    tests = [condition(check, dialect) for check in found]
    # Every class has a say in the type of the result, whether or not a leaf predicts it.
    results = tree.outputs() if tree.is_quantity else [*tree.outputs(), *tree.classes_]
    labels = dialect.values([literal(each) for each in results])
    if not tests:
        return guarded_case([f"WHEN 1 = 1 THEN {labels[0]}"], found, dialect)
    lines, opened = list[str](), 0  # `opened` is the depth of the innermost CASE
    for line in outline(tree):
        indent = "    " * line.depth
        if line.kind == "test":
            if line.depth > opened:
                lines.append(f"{indent[2:]}CASE")
            test = tests[line.value]
            lines.append(f"{indent}WHEN {fails(test) if line.negated else test} THEN")
            opened = line.depth
        elif line.depth > opened:
            lines[-1] += f" {labels[line.value]}"
        else:
            lines.append(f"{indent}ELSE {labels[line.value]}")
            lines += [f"{indent[2:]}END"] * (line.depth > 0)
            opened -= 1
    return guarded_case(lines, found, dialect)
