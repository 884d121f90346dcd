"""A tree as the source of one Python function that imports nothing."""

import math
from collections.abc import Iterable
from typing import Any

from var_widget.data.cuts import OPERATORS, Comparison
from var_widget.data.tables import as_text
from var_widget.trees.code import Check, checks, literal, outline
from var_widget.trees.nodes import TreeNodes

_HEAD = '''\
def predict(row):
    """The label of one row, given as a mapping from column names to raw values."""
'''

# Each reader is included only if a test calls it.
_READERS = {
    "number": """
    def number(name, *missing):
        # A missing value becomes NaN, which fails every test.
        value = row[name]
        try:
            return float("nan" if value in missing or float(value) in missing else value)
        except TypeError:  # None, or pandas' NA
            return float("nan")
""",
    "matches": """
    def matches(name, category, *missing):
        # None for a missing value, which neither matches nor differs.
        value = row[name]
        try:
            if value is None or value != value:
                return None
        except TypeError:  # pandas' NA
            return None
        try:
            amount = float(value)
        except (TypeError, ValueError):
            amount = float("nan")
        whole = amount.is_integer() and not isinstance(value, str) and "." in str(value)
        text = str(int(amount)) if whole else str(value)
        if text in missing or amount in missing:
            return None
        return category in (text, amount)
""",
}


def to_python(tree: TreeNodes, columns: Iterable[Any] | None) -> str:
    found = checks(tree, columns)
    tests, labels = [_test(check) for check in found], [repr(literal(label)) for label in tree.classes_]
    called = {"number" if check.only_numbers else "matches" for check in found}
    lines = [_HEAD + "".join(source for name, source in _READERS.items() if name in called)]
    for line in outline(tree):
        indent = "    " * (line.depth + 1)
        if line.kind == "leaf":
            lines.append(f"{indent}return {labels[line.value]}")
        else:
            lines.append(f"{indent}if {f'not ({tests[line.value]})' if line.negated else tests[line.value]}:")
    return "\n".join(lines) + "\n"


def _test(check: Check) -> str:
    return " and ".join(_comparison(comparison, check) for comparison in check.comparisons)


def _comparison(comparison: Comparison, check: Check) -> str:
    sign, value = comparison
    if not check.only_numbers:
        arguments = ", ".join(map(_value, (check.column, value, *check.number_codes, *check.text_codes)))
        return f"matches({arguments})" + " is False" * (sign == "!=")
    passing = [code for code in check.number_codes if OPERATORS[sign](code, value)]
    number = f"number({', '.join(map(_value, (check.column, *passing, *check.text_codes)))})"
    return f"{number} {sign} {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, str):
        return repr(str(value))
    if math.isinf(value):
        return f'float("{value}")'
    return as_text(value) if abs(value) < 1e15 else repr(float(value))
