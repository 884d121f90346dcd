"""One check as a Python expression, inside a function whose argument `row` maps column names to values.

A value may be of its own type, or the text that `csv.DictReader` gives for it.
"""

import math
from collections.abc import Iterable, Sequence

from var_widget.data.tables import as_text
from var_widget.trees.checks import BinaryCheck, Category, CategoryCheck, Check, NumberCheck

_NUMBER = """
    def number(name, *missing):
        # A missing value becomes NaN, which fails every comparison.
        value = row[name]
        if isinstance(value, str) and value not in missing:
            value = {"": None, "true": 1, "false": 0}.get(value.strip().lower(), value)
        try:
            return float("nan" if value in missing or float(value) in missing else value)
        except TypeError:  # None, or pandas' NA
            return float("nan")
        except ValueError:
            raise ValueError(f"Column {name!r} holds {value!r}, which is not a number.") from None
"""
_IS_NAN = """
    def is_nan(value):
        return value != value
"""
_FORMS = """
    def forms(name):
        # The value as text, and as the number or boolean that it stands for. None and NaN have no forms.
        value = row[name]
        try:
            if value is None or value != value:
                return set()
        except TypeError:  # pandas' NA
            return set()
        text = str(value)
        if text.lower() in ("true", "false"):
            return {text, text.title()}
        try:
            return {text, float(value)}
        except (TypeError, ValueError):
            return {text}
"""
_PRESENT = """
    def present(name, *missing):
        is_there = forms(name) and str(row[name]).strip() and row[name] not in missing
        return bool(is_there and forms(name).isdisjoint(missing))
"""
_IS_YES = """
    def is_yes(name, yes, no, *missing):
        if present(name, *missing) and not forms(name) & (yes | no):
            raise ValueError(f"Column {name!r} holds {row[name]!r}, which is neither its yes nor its no.")
        return bool(forms(name) & yes)
"""


def readers(checks: Sequence[Check]) -> str:
    """The inner functions that these checks' conditions call."""
    kinds = {type(check) for check in checks}
    needed = {
        _NUMBER: NumberCheck in kinds,
        _IS_NAN: any(isinstance(check, NumberCheck) and check.missing_passes for check in checks),
        _FORMS + _PRESENT: CategoryCheck in kinds or BinaryCheck in kinds,
        _IS_YES: BinaryCheck in kinds,
    }
    return "".join(source for source, is_needed in needed.items() if is_needed)


def condition(check: Check) -> str:
    """An expression that is true where the row passes. It can be joined to others by `and`."""
    return f"({_meets(check)} or {_is_missing(check)})" if check.missing_passes else _meets(check)


def _is_missing(check: Check) -> str:
    arguments = _values([check.column, *check.number_codes, *check.text_codes])
    if isinstance(check, BinaryCheck):  # `is_yes` has refused any other value
        return f"not forms({_value(check.column)}) & {_forms(check.no)}"
    return f"is_nan(number({arguments}))" if isinstance(check, NumberCheck) else f"not present({arguments})"


def _meets(check: Check) -> str:
    name = _value(check.column)
    codes: list[float | str] = [*check.number_codes, *check.text_codes]
    if isinstance(check, NumberCheck):
        # Rounded to a float32, a code may land on the other side of a threshold.
        needed = codes if check.float32_codes else [*check.passing_codes, *check.text_codes]
        number = f"number({_values([check.column, *needed])})"
        return " and ".join(f"{number} {sign} {_value(value)}" for sign, value in check.comparisons)
    if isinstance(check, BinaryCheck):
        return f"is_yes({', '.join([name, _forms(check.yes), _forms(check.no), *map(_value, codes)])})"
    assert isinstance(check, CategoryCheck)
    parts = [f"forms({name}) & {_forms(each)}" for each in check.wanted]
    parts += [f"not forms({name}) & {_forms(each)}" for each in check.unwanted]
    if check.unwanted or any(each.text in codes or each.number in codes for each in check.wanted):
        parts.insert(0, f"present({_values([check.column, *codes])})")
    return " and ".join(parts)


def _forms(category: Category) -> str:
    truth = None if category.truth is None else str(category.truth)
    forms = [each for each in dict.fromkeys([category.text, category.number, truth]) if each is not None]
    return f"{{{_values(forms)}}}" if forms else "set()"


def _values(values: Iterable[float | str]) -> str:
    return ", ".join(map(_value, values))


def _value(value: float | str) -> str:
    if isinstance(value, str):
        return repr(str(value))
    if math.isinf(value):
        return f'float("{value}")'
    return as_text(value) if abs(value) < 1e15 else repr(float(value))
