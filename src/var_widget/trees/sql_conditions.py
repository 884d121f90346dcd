"""One check as a SQL condition, and the clauses that refuse a table which the checks cannot read."""

import math
import sys
from collections.abc import Iterable, Sequence

import numpy as np

from var_widget.data.tables import as_text
from var_widget.trees.checks import BinaryCheck, Category, CategoryCheck, Check, NumberCheck, as_number
from var_widget.trees.sql_dialects import IN_SQLITE, NEVER, PORTABLE, Dialect, number

_SIGNS = {"==": "=", "!=": "<>"}
_NAN = ("nan", "-nan", "NaN")  # where NaN is not NULL, it is greater than every number


def condition(check: Check, dialect: Dialect) -> str:
    """True where the row passes; false or NULL where it does not. It can be joined to others by AND."""
    cell = _Cell(check, dialect)
    if isinstance(check, NumberCheck):
        is_gap = _any([cell.is_no_number(), *cell.rounded_codes()])
        value = f"CASE WHEN {is_gap} THEN NULL ELSE {cell.fill(dialect.number)} END"
        meets = [_compared(value, sign, bound) for sign, bound in check.comparisons]
        if not check.missing_passes:
            return " AND ".join([*meets, *(_compared(value, "!=", code) for code in check.passing_codes)])
        codes = [
            _compared(value, "==", code) for code in check.number_codes if code not in check.passing_codes
        ]
        return _any([" AND ".join(meets), f"{value} IS NULL", *codes])
    if isinstance(check, BinaryCheck):
        return fails(cell.has(check.no)) if check.missing_passes else cell.has(check.yes)
    assert isinstance(check, CategoryCheck)
    # "nan" is a category like any other, unless the column is one of numbers.
    gaps = cell.gaps(nan=any(each.number is not None for each in (*check.wanted, *check.unwanted)))
    meeting = _has_categories(check, cell, gaps)
    return _any([meeting, *gaps]) if check.missing_passes else meeting


def _has_categories(check: CategoryCheck, cell: "_Cell", gaps: Sequence[str]) -> str:
    if any(each.text in check.text_codes or each.number in check.number_codes for each in check.wanted):
        return NEVER
    parts = [cell.has(each) for each in check.wanted]
    if check.unwanted:
        parts.append(fails(_any([*map(cell.has, check.unwanted), *gaps])))
    return " AND ".join(parts)


def fails(test: str) -> str:
    """True where a condition is false or NULL. SQL Server has no IS NOT TRUE."""
    return f"CASE WHEN {test} THEN 1 ELSE 0 END = 0"


def guarded_case(branches: Sequence[str], checks: Sequence[Check], dialect: Dialect) -> str:
    """A CASE of these lines, after some that raise an error wherever `predict` would."""
    guards = _portable_guards(branches, checks) if dialect is PORTABLE else []
    refusals = {}
    for check in checks:
        cell = _Cell(check, dialect)
        if isinstance(check, BinaryCheck):
            bad = fails(_any([cell.has(check.yes), cell.has(check.no), *cell.gaps(nan=True)]))
            refusals[bad] = f"Column {check.column} holds a value that is neither its yes nor its no"
        elif isinstance(check, NumberCheck) and dialect.not_a_number:
            bad = f"{cell.fill(dialect.not_a_number)} AND NOT {cell.is_no_number()}"
            refusals[bad] = f"Column {check.column} holds text that is not a number"
        if check.float32_codes and dialect.is_float32 is None:
            bad = _any([cell.is_code(code) for code in check.float32_codes])
            bad += f" AND NOT {IN_SQLITE}" * (dialect is PORTABLE)
            refusals[bad] = f"Column {check.column} holds what may be a missing code, rounded to a float32"
    guards += [dialect.refuse.format(bad=bad, why=dialect.string(why)) for bad, why in refusals.items()]
    lines = [f"WHEN {guard} THEN NULL" for guard in guards]
    if lines:
        lines = ["/* Raise an error on a column that is absent or unreadable. */", *lines, "/* The model. */"]
    if dialect is PORTABLE and any(check.float32_codes for check in checks):
        lines.insert(0, "/* A missing code that a 32-bit float has rounded needs to_sql(dialect=). */")
    return "\n  ".join(["CASE", *lines, *branches]) + "\nEND"


def _portable_guards(branches: Sequence[str], checks: Sequence[Check]) -> list[str]:
    guards, absent = [], []
    texts = [*branches, *(text for check in checks for text in (check.column, *check.texts))]
    if not checks or any("\\" in text for text in texts):
        # First of all, stop any database to which a backslash is an escape.
        guards.append(PORTABLE.refuse.format(bad=r"LENGTH(CAST('\\' AS TEXT)) <> 2"))
    # SQLite reads the quoted name of an absent column as text. Among numbers, that is refused already.
    own_values = {check.column for check in checks if check.column in check.texts}
    for name, check in {check.column: check for check in checks}.items():
        if name in own_values and name.isidentifier():  # such as "smoker" and "non-smoker" in `smoker`
            guards.append(f"CAST({name} AS TEXT) IS NULL AND {name} IS NOT NULL")
        elif not isinstance(check, NumberCheck) or as_number(name) is not None:
            absent.append(f"{_Cell(check, PORTABLE).text} = {PORTABLE.string(name)}")
    return guards + [PORTABLE.refuse.format(bad=f"{IN_SQLITE} AND {_any(absent)}")] * bool(absent)


class _Cell:
    """Questions about a row's value in one column, whose type is unknown."""

    def __init__(self, check: Check, dialect: Dialect) -> None:
        self.check, self.dialect, self.column = check, dialect, dialect.column(check.column)
        self.text = dialect.text.format(x=self.column)

    def fill(self, template: str, **others: object) -> str:
        return template.format(x=self.column, text=self.text, **others)

    def among(self, texts: Iterable[str]) -> str:
        return f"TRIM({self.text}) IN ({', '.join(map(self.dialect.string, dict.fromkeys(texts)))})"

    def is_no_number(self) -> str:
        """Whether a cell among numbers is text that stands for "missing"."""
        return self.among(["", *_NAN, *(code.strip(" ") for code in self.check.text_codes)])

    def gaps(self, nan: bool) -> list[str]:
        """The ways for a cell among categories to be missing."""
        codes = [*map(self.is_text, self.check.text_codes), *map(self.is_code, self.check.number_codes)]
        return [f"{self.column} IS NULL", self.among(["", *_NAN * nan]), *codes, *self.rounded_codes()]

    def rounded_codes(self) -> list[str]:
        """The ways for a cell to be a missing code that a float32 column could not hold exactly."""
        if (is_float32 := self.dialect.is_float32) in (None, NEVER):
            return []
        return [f"({self.fill(str(is_float32))} AND {self.is_number(x)})" for x in self.check.float32_codes]

    def has(self, category: Category) -> str:
        text, amount, truth = category.text, category.number, category.truth
        ways = [] if amount is None else [self.is_number(amount)]
        if text is not None and (amount is None or text != as_text(amount)):
            ways.append(self.is_text(text))
        if truth is not None:
            ways.append(f"LOWER({self.text}) = '{str(truth).lower()}'")
            if amount is None and self.dialect.is_bit:
                ways.append(self.fill(self.dialect.is_bit, bit=int(truth)))
        return _any(ways)

    def is_text(self, text: str) -> str:
        return self.fill(self.dialect.equals, value=self.dialect.string(text))

    def is_code(self, code: float) -> str:
        ways = [self.is_number(code)]
        if not self.dialect.maybe_number and 2**24 < abs(code) < 1e16 and float(np.float32(code)) == code:
            # DuckDB prints a FLOAT with only the digits that it needs: 2147483648 as 2147483600.0.
            ways.append(f"{self.text} = '{np.format_float_positional(np.float32(code), trim='0')}'")
        return _any(ways)

    def is_number(self, amount: float) -> str:
        if self.dialect.maybe_number:
            return _compared(self.fill(self.dialect.maybe_number), "==", amount)
        # With no cast that lets other text by, a number is known by how it prints: 3, 3.0 or 3.00.
        printed = as_text(amount)
        if math.isinf(amount):
            return self.among([printed, printed.title(), printed.title() + "inity"])
        if "e" in printed or len(printed) > 15:  # databases print these in their own ways
            return _compared(self.fill(self.dialect.number), "==", amount)
        stems = [printed if "." in printed else printed + ".", *["-0."] * (amount == 0)]
        whole = [] if "." in printed else [f"{self.text} = '{printed}'"]
        if abs(amount) >= 1e6 and float(np.float32(amount)) == amount:  # PostgreSQL prints a REAL as 1e+06
            whole.append(f"{self.text} = '{np.format_float_scientific(np.float32(amount), trim='-')}'")
        return _any([*whole, *(f"RTRIM({self.text}, '0') = '{stem}'" for stem in stems)])


def _any(tests: Sequence[str]) -> str:
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else NEVER


def _compared(value: str, sign: str, bound: float) -> str:
    """Most databases cannot spell infinity, so it is told by the greatest finite number."""
    if math.isinf(bound):
        inward, outward = "<>" if bound > 0 else "><"
        if sign == f"{inward}=":
            return f"{value} IS NOT NULL"
        if sign == outward:
            return NEVER
        sign = f"{inward}=" if sign in (inward, "!=") else outward
        bound = math.copysign(sys.float_info.max, bound)
    return f"{value} {_SIGNS.get(sign, sign)} {number(bound)}"
