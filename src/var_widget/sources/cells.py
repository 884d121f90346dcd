"""One column of text, as people and spreadsheets write it, to numbers, dates or labels."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

from var_widget.data.column_names import NAME_COLUMNS, bare, direction, is_parameter

_ARROW = find_spec("pyarrow") is not None  # it has no wheel for Windows on ARM
TEXT = pd.StringDtype("pyarrow" if _ARROW else "python")
NOT_AVAILABLE = {"na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "\\n", "#n/a", "#nv"}
MISSING = {*NOT_AVAILABLE, *"-–—?.", "", "none", "--"}
MISSING |= {"#div/0!", "#value!", "#num!", "#null!", "#ref!", "#name?"}
MEASUREMENT = r"-?\d+\.\d{7,}(e-?\d+)?"  # no label has so many decimals

_ANY = r"[-+]?(((\d+{0}?\d*|{0}\d+)(e[-+]?\d+)?|[1-9]\d?\d?({1}\d\d\d)+({0}\d*)?)%?|inf|infinity)"
# What is a number where the decimal mark is the key. The other mark can then group thousands.
_NUMBER = {".": _ANY.format(r"\.", ","), ",": _ANY.format(",", r"\.")}
_DECORATION = "[$€£¥] ?|[ \u00a0\u202f]?[$€£¥]$|['’\u00a0\u202f\u2009]([0-9]{3}|%)| (%)"
_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.]\d\d?[-/.]|[- ][a-z]+[- ])\d{4}|\d\d?/\d\d?/\d\d)"


class BadTable(ValueError):
    """What is wrong with a file, and the way out."""


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−(]?[$€£¥]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s?[%$€£¥]?\)?", cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell needs in order to be a number."""
    fits = ([mark for mark in ".," if re.fullmatch(_NUMBER[mark], cell.rstrip(" %"))] for cell in cells)
    return {marks[0] for marks in fits if len(marks) == 1}


@dataclass(frozen=True)
class ColumnReader:
    """Reads the columns of one table. A column's index holds the numbers of its rows."""

    place: Callable[[int], str]  # where a row is, such as "Line 7"
    notes: list[str]
    marks: set[str] = field(default_factory=set)  # the decimal marks that the table's first rows show
    point_is_usual: bool = True  # whether 1.234 has a decimal point where no cell shows the mark
    observations: bool = False  # whether the rows are data to fit to, and not models

    def read(self, name: str, cells: pd.Series) -> pd.Series:
        """The values that the cells stand for, or `cells` itself if they are text."""
        if cells.dtype.kind != "O":
            return cells
        # Each distinct cell of a categorical is read once, at the first row that has it.
        text = (_first_of_each(cells) if cells.dtype == "category" else cells).dropna().astype(TEXT)
        if (values := self._values(name, text)) is None:
            return cells
        if cells.dtype != "category":
            return values.reindex(cells.index)
        found = np.append(pd.Index(text[values.index]).get_indexer(cells.cat.categories.astype(TEXT)), -1)
        of_code = values.array.take(found, allow_fill=cells.hasnans or len(values) < len(text))
        return pd.Series(of_code.take(cells.cat.codes), cells.index, copy=False)

    def _values(self, name: str, text: pd.Series) -> pd.Series | None:
        sample = set(text.iloc[:: max(1, len(text) // 1000)].str.lower())
        if sample - MISSING and not any(re.match(r"[\W_]*(\d|inf|true$|false$)", cell) for cell in sample):
            return None
        plain = _plain_numbers(text)
        is_whole = plain is not None and plain.dtype.kind == "i"
        if (plain is None and bare(name) in NAME_COLUMNS) or self._holds_labels(name, text, is_whole):
            return None
        if plain is not None and (is_whole or (self.point_is_usual and "," not in self.marks)):
            return plain
        tidy = text.str.lower().loc[lambda cells: ~cells.isin(MISSING)]
        if tidy.empty:
            return pd.Series(dtype=float) if sample <= NOT_AVAILABLE | {""} else None
        if _is(tidy, "true|false").all():
            return (tidy == "true").astype("boolean")
        if _is(tidy, r"(\d+ days?,? )?\d+:\d\d:\d\d(\.\d+)?").all():
            return pd.to_timedelta(tidy.astype(object)).dt.total_seconds()
        if self.observations and _is(tidy, _DATE + r"([ t]\d+:.+)?").all():
            return self._dates(name, text[tidy.index])
        if not _is(tidy, "[-+.,%e0-9]+").all():
            tidy = self._undecorated(name, tidy)
        return self._numbers(name, text, tidy)

    def _holds_labels(self, name: str, text: pd.Series, is_whole: bool) -> bool:
        """Whether its digits would lose a zero, merge or run together if they were read as numbers."""
        if direction(name) or text.empty or _is(text.head(200), MEASUREMENT).any():
            return False
        ending_in_zero = text[:0] if is_whole else text[text.str.endswith("0")]  # for speed
        longer = ending_in_zero[_is(ending_in_zero, r"\d+\.\d?[1-9]0")]
        if len(longer) and len(twins := longer[longer.str[:-1].isin(text.unique())]):
            self.notes.append(f"{self._cell(name, twins)} beside {twins.iloc[0][:-1]!r}, so it is text.")
            return True
        sizes = r"|\(?\d+([ ,]\d\d\d)+\)?" * bool(is_parameter(name) or re.search("(?i)layer|hidden", name))
        # A ZIP code, layer sizes such as 128,256, or an identifier with more digits than a float holds.
        odd = text if sizes else text[text.str.startswith("0")].loc[lambda cells: ~cells.str.startswith("0.")]
        return bool(_is(odd, r"0\d+(\.\d+)?" + sizes).any() or _is(text.head(1000), r"\d{16,}").all())

    def _undecorated(self, name: str, tidy: pd.Series) -> pd.Series:
        tidy = tidy.str.replace("[−–]", "-", regex=True).str.replace(_DECORATION, r"\1\2", regex=True)
        if not tidy.str.startswith("(").all():  # or else they are tuples
            tidy = tidy.str.replace(r"^\((.*[\d%])\)$", r"-\1", regex=True)
        spaced = _is(tidy, r"-?[1-9]\d?\d?( \d\d\d)+([.,]\d+)?")
        # 128 256 may be two numbers. 3 000 cannot be, and those who write 0,5 group thousands by spaces.
        if self.marks == {","} or direction(name) or tidy[spaced].str.contains(" 0|[.,]").any():
            return tidy.mask(spaced, tidy.str.replace(" ", ""))
        if spaced.any():
            self.notes.append(f"{self._cell(name, tidy[spaced])}, which may be two numbers, so it is text.")
        return tidy

    def _numbers(self, name: str, text: pd.Series, tidy: pd.Series) -> pd.Series | None:
        point, comma = (_is(tidy, _NUMBER[mark]) for mark in ".,")
        text = text[tidy.index]
        if len(words := text[~(point | comma)]):
            n_numbers, n_words = tidy[point | comma].nunique(), words.nunique()
            if n_numbers < n_words or is_parameter(name) or _is(words, r"[\d ]+").all():
                return None
            # A setting such as max_features mixes a few numbers with words. A measurement has many numbers.
            bands = self.observations and _is(tidy[point | comma], r"\d+").all()  # ages 21, 26 and 50plus
            if n_numbers >= max(3 * n_words, 21 if bands else 5):
                raise BadTable(f"{self._cell(name, words)}, among numbers. Mend it, or empty the cell.")
            self.notes.append(f"{self._cell(name, words)}, so the column is read as text.")
            return None
        needs = {".": text[point & ~comma], ",": text[comma & ~point]}
        if len(shown := {mark for mark in needs if len(needs[mark])}) == 2:
            later = max(needs.values(), key=lambda cells: cells.index[0])
            raise BadTable(f"{self._cell(name, later)}, but others there have the other mark. Use one mark.")
        shown = shown or self.marks
        unclear = text[tidy.str.contains("," if self.point_is_usual and not shown else "[.,]")]
        if len(shown) != 1 and len(unclear):
            raise BadTable(
                f"{self._cell(name, unclear)}, whose mark could be a decimal one or a thousands separator. "
                "Write it without a thousands separator, or with four decimals."
            )
        digits = tidy.str.replace("." if shown == {","} else ",", "").str.replace(",", ".").str.lstrip("+")
        # Shifting the exponent gives the very number that 0.691 would, which 69.1 / 100 does not.
        values, percent = _plain_numbers(digits.str.replace("%", "e-2")), digits.str.endswith("%")
        if values is not None and percent.any() and len(large := text[~percent & (values.abs() > 1)]):
            raise BadTable(f"{self._cell(name, large)}, among percentages. Write all with % or all without.")
        return values

    def _dates(self, name: str, text: pd.Series) -> pd.Series | None:
        readings, first = [], text.str.replace(r"(?s)\D.*", "", regex=True).astype(int)
        for part in ("year",) if first.iloc[0] > 31 else ("month", "day"):
            # pandas swaps the day and the month, with a warning, where the order that it is given cannot be.
            with suppress(ValueError), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                layout = "mixed" if part == "year" else None
                dates = pd.to_datetime(text, format=layout, dayfirst=part == "day", utc=True)
                readings += [dates] * bool(part == "year" or (getattr(dates.dt, part) == first).all())
        if len(readings) == 2 and len(unclear := text[readings[0] != readings[1]]):
            raise BadTable(f"{self._cell(name, unclear)}. Is its day or month first? Write 2024-01-31.")
        return readings[0].dt.tz_localize(None) if readings else None

    def _cell(self, name: str, cells: pd.Series) -> str:
        return f"{self.place(cells.index[0])} has {cells.iloc[0][:60]!r} in column {name!r}"


def _first_of_each(cells: pd.Series) -> pd.Series:
    """Of a categorical. Its first rows usually show every category."""
    early = cells.head(100_000).drop_duplicates()
    return early if early.count() == len(cells.cat.categories) else cells.drop_duplicates()


def _is(text: pd.Series, pattern: str) -> pd.Series:
    return text.str.match(f"(?:{pattern})$").astype(bool)


def _plain_numbers(text: pd.Series) -> pd.Series | None:
    """Whole numbers or else floats, if every cell is a number as programs write them."""
    # A cast that fails is slow, so the first cells go ahead. Arrow would take 0x1f for 31.
    for kind in ("int64", "float64")[not _is(text.head(100), r"-?\d+").all() :]:
        with suppress(ValueError, OverflowError):
            parsed: Any = f"{kind}[pyarrow]" if _ARROW else kind
            text.head(100).astype(parsed)
            return pd.Series(text.astype(parsed).to_numpy(kind), text.index)
    return None
