"""Checks of names and counts that users give, and the wording that messages share."""

import math
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from numbers import Real
from typing import Any

LONGEST_TEXT = 80


def nearest(name: object, known: Iterable[object]) -> str | None:
    """The known name most like this one, whatever its letter case, if any is near."""
    by_lower = {str(each).lower(): str(each) for each in known}
    typed = str(name).lower()
    # The first word of a long name is too small a share of it to count as close.
    begun = sorted((each for each in by_lower if len(typed) > 2 and each.startswith(typed)), key=len)
    matches = get_close_matches(typed, by_lower, n=1, cutoff=0.5) or begun
    return by_lower[matches[0]] if matches else None


def shortened(text: str, most: int = LONGEST_TEXT, gap: str = "…") -> str:
    """Without its middle, since long names tend to differ at their ends."""
    tail = (most - len(gap)) // 3
    return text if len(text) <= most else text[: most - len(gap) - tail] + gap + text[len(text) - tail :]


def listing(values: Iterable[object], most: int = 8, spell: Callable[[Any], str] = repr) -> str:
    """The first few values, for a message."""
    shown = [spell(value) for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 leaf" or "1,200 leaves"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def check_name(kind: str, name: object) -> None:
    """A name that the user gives to something new."""
    if not isinstance(name, str) or not name.strip():
        shown = repr(name) if isinstance(name, str | int | float | None) else f"a {type(name).__name__}"
        raise ValueError(f"A {kind}'s name must be text, not {shown}.")


def unknown(kind: str, name: object, known: Iterable[object], likely: str | None = None) -> str:
    """A message such as "There is no kernel 'gausian'. Did you mean 'gaussian'?".

    `likely` is offered in place of the nearest spelling, if it is known.
    """
    choices = list(known)
    match = likely if likely is not None and likely in choices else nearest(name, choices)
    if match is not None:
        return f"There is no {kind} {name!r}. Did you mean {match!r}?"
    return f"There is no {kind} {name!r}." + (f" Choose from {listing(choices)}." if choices else "")


def no_column(what: str, name: str, needed_by: str, spare: Iterable[object]) -> str:
    """A message for a table that lacks a column. `spare` are its columns that nothing reads."""
    closest = nearest(name, spare)
    hint = f" Its closest column is {closest!r}." if closest else ""
    return f"The {what} has no column {name!r}, which {needed_by} needs.{hint}"


def one_of(kind: str, value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise ValueError(unknown(kind, value, known))
    return str(value)


def check_columns(names: Iterable[str], known: Collection[str], where: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"In {where}: {unknown('column', name, known)}")


def whole_number(name: str, value: Any, least: int, most: float = math.inf) -> int:
    """A float such as 1e6 counts as one, and True does not."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most and value != math.inf and value % 1 == 0):
        allowed = f"of at least {least:,}" if most == math.inf else f"from {least:,} to {most:,}"
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)
