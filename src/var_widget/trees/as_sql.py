"""A tree as one SQL CASE expression.

A column's type in the database is unknown, so each test casts it. Without that, SQLite compares numbers
stored as text letter by letter, and DuckDB rounds a threshold to the precision of a FLOAT column.
"""

import math
from collections.abc import Iterable
from typing import Any

from var_widget.data.cuts import OPERATORS, Comparison
from var_widget.data.tables import as_text
from var_widget.trees.code import Check, Label, as_number, checks, literal, outline
from var_widget.trees.nodes import TreeNodes

_SIGNS = {"==": "=", "!=": "<>"}
_NAN = ("nan", "-nan", "NaN")  # where NaN is not NULL, it is greater than every number


def to_sql(tree: TreeNodes, columns: Iterable[Any] | None) -> str:
    tests = [_test(check) for check in checks(tree, columns)]
    labels = _labels([literal(label) for label in tree.classes_])
    if not tests:
        return f"CASE WHEN 1 = 1 THEN {labels[tree.yes[0]]} END"
    lines, opened = ["CASE"], 0  # `opened` is the depth of the innermost CASE
    for line in outline(tree):
        indent = "    " * line.depth
        if line.kind == "test":
            if line.depth > opened:
                lines.append(f"{indent}CASE")
            test = f"({tests[line.value]}) IS NOT TRUE" if line.negated else tests[line.value]
            lines.append(f"{indent}  WHEN {test} THEN")
            opened = line.depth
        elif line.depth > opened:
            lines[-1] += f" {labels[line.value]}"
        else:
            lines += [f"{indent}  ELSE {labels[line.value]}", f"{indent}END"]
            opened -= 1
    return "\n".join(lines)


def _test(check: Check) -> str:
    """True where the row passes; false or NULL where it does not."""
    name = '"' + check.column.replace('"', '""') + '"'
    if check.only_numbers:
        return _number_test(name, check)
    return " AND ".join(_category_test(name, comparison, check) for comparison in check.comparisons)


def _number_test(name: str, check: Check) -> str:
    number, text = f"CAST({name} AS DOUBLE PRECISION)", f"CAST({name} AS TEXT)"
    if check.text_codes:
        number = f"CASE WHEN {_among(text, check.text_codes, False)} THEN {number} END"
    parts = [
        f"{number} {_SIGNS.get(sign, sign)} {_number(float(value))}" for sign, value in check.comparisons
    ]
    passing = [
        _number(code)
        for code in check.number_codes
        if all(OPERATORS[sign](code, value) for sign, value in check.comparisons)
    ]
    if passing:
        parts.append(f"{number} NOT IN ({', '.join(passing)})")
    if all(sign[0] in ">!" for sign, _ in check.comparisons):
        parts.append(_among(text, _NAN, False))
    return " AND ".join(parts)


def _category_test(name: str, comparison: Comparison, check: Check) -> str:
    (sign, value), text = comparison, f"CAST({name} AS TEXT)"
    number = as_number(value) if isinstance(value, str) else value
    if value in ("True", "False"):
        # A database with booleans reads both as one; SQLite stores them as 1 and 0.
        test = _among(name, [str(value), str(int(value == "True"))], sign == "==")
    elif number is None or (isinstance(value, str) and value != as_text(number)):
        test = _among(text, [str(value)], sign == "==")
    elif "e" in as_text(number) or len(as_text(number)) > 15:  # databases print these in their own ways
        test = f"CAST({name} AS DOUBLE PRECISION) {_SIGNS[sign]} {_number(number)}"
    else:
        truth = [] if isinstance(value, str) else {0.0: ["false"], 1.0: ["true"]}.get(number, [])
        test = _among(text, [*_spellings(number), *truth], sign == "==")
    if sign == "==":
        return "1 = 0" if value in check.text_codes or number in check.number_codes else test
    failing = [*check.text_codes, *(each for code in check.number_codes for each in _spellings(code))]
    failing += _NAN if number is not None else ()
    return f"{test} AND {_among(text, failing, False)}" if failing else test


def _spellings(number: float) -> list[str]:
    """As a column of integers and a column of floats would print it."""
    return list(dict.fromkeys([as_text(number), repr(number), *(["-0.0"] if number == 0 else [])]))


def _among(expression: str, texts: Iterable[str], wanted: bool) -> str:
    quoted = [_text(text) for text in texts]
    if len(quoted) == 1:
        return f"{expression} {'=' if wanted else '<>'} {quoted[0]}"
    return f"{expression} {'IN' if wanted else 'NOT IN'} ({', '.join(quoted)})"


def _labels(labels: list[Label]) -> list[str]:
    """A CASE has one type, so numbers mixed with text become text."""
    if all(isinstance(label, bool) for label in labels):
        return [str(label).upper() for label in labels]
    if any(isinstance(label, str | bool) for label in labels):
        return [_text(str(label)) for label in labels]
    return [_number(label) if isinstance(label, float) else str(label) for label in labels]


def _text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _number(number: float) -> str:
    """With an exponent unless it is short and exact: a plain 0.1 is a DECIMAL, which may round otherwise."""
    if math.isinf(number):
        return "1e999" if number > 0 else "-1e999"
    if abs(number) < 1e9 and (number * 64).is_integer():
        return as_text(number)
    return repr(number) + "e0" * ("e" not in repr(number))
