"""One check as a SQL condition, and the clauses that refuse a table which the checks cannot read."""

import math
import sys
from collections.abc import Iterable, Sequence

from var_widget.data.tables import as_text
from var_widget.trees.checks import BinaryCheck, Category, CategoryCheck, Check, NumberCheck, as_number
from var_widget.trees.sql_dialects import IN_SQLITE, PORTABLE, Dialect, number

_SIGNS = {"==": "=", "!=": "<>"}
_NAN = ("nan", "-nan", "NaN")  # where NaN is not NULL, it is greater than every number


def condition(check: Check, dialect: Dialect) -> str:
    """True where the row passes; false or NULL where it does not. It can be joined to others by AND."""
    cell = _Cell(check, dialect)
    if isinstance(check, NumberCheck):
        value = f"CASE WHEN {cell.is_no_number()} THEN NULL ELSE {cell.fill(dialect.number)} END"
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
        return "1 = 0"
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
    guards += [dialect.refuse.format(bad=bad, why=dialect.string(why)) for bad, why in refusals.items()]
    lines = [f"WHEN {guard} THEN NULL" for guard in guards]
    if lines:
        lines = ["/* Raise an error on a column that is absent or unreadable. */", *lines, "/* The model. */"]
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
        codes = [*map(self.is_text, self.check.text_codes), *map(self.is_number, self.check.number_codes)]
        return [f"{self.column} IS NULL", self.among(["", *_NAN * nan]), *codes]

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
        return _any([*whole, *(f"RTRIM({self.text}, '0') = '{stem}'" for stem in stems)])


def _any(tests: Sequence[str]) -> str:
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "1 = 0"


def _compared(value: str, sign: str, bound: float) -> str:
    """Most databases cannot spell infinity, so it is told by the greatest finite number."""
    if math.isinf(bound):
        inward, outward = "<>" if bound > 0 else "><"
        if sign == f"{inward}=":
            return f"{value} IS NOT NULL"
        if sign == outward:
            return "1 = 0"
        sign = f"{inward}=" if sign in (inward, "!=") else outward
        bound = math.copysign(sys.float_info.max, bound)
    return f"{value} {_SIGNS.get(sign, sign)} {number(bound)}"
