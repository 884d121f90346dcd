"""Match a column's values to a cut's category, and refuse those that seem to be it under another spelling.

Text matches only if it is the same text. A number or a boolean matches the category that a CSV reader would
turn into it. Any other value is a category of its own, unless it looks like the cut's, or takes its place.
"""

import math
import re
import unicodedata
import warnings
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from var_widget.arrays import BoolArray, IntArray
from var_widget.data.cuts import Cut
from var_widget.data.tables import as_text
from var_widget.names import listing

MOST_LISTED = 60  # of a column's categories, kept with each of its cuts
GAP = ""  # among a cut's spellings, it says that some training rows had no value
_READ_AS_MISSING = {"NA", "N/A", "n/a", "#N/A", "<NA>", "None", "NULL", "null", "NaN", "nan"}
_SYNONYMS = (
    {"female", "f", "woman"},
    {"male", "m", "man"},
    {"yes", "y", "true", "1"},
    {"no", "n", "false", "0"},
    {"true", "t"},
    {"false", "f"},
)
_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", re.ASCII)


def as_parsed(text: str) -> str:
    """The text of the value that a CSV reader makes of a category: "01" gives "1", and "true" "True"."""
    if found := _NUMBER.fullmatch(text):
        return as_text(int(text) if found[1].isdigit() and not found[2] and len(text) < 40 else float(text))
    return text.capitalize() if text.lower() in ("true", "false") else text


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def is_blank(value: object) -> bool:
    return isinstance(value, str) and not value.strip()


def loosely(text: str) -> str:
    """A category's text, but for case, spaces and punctuation between words."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", text.strip()).casefold()


@lru_cache(maxsize=1 << 14)
def _plainest(text: str) -> str:
    """`loosely`, and also but for Latin accents and the way that a number is written."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", loosely(as_parsed(text))))


def resembles(text: str, category: str) -> bool:
    """Whether the text could be the category, in another spelling or abbreviated."""
    short, full = _plainest(text).removesuffix("."), _plainest(category).removesuffix(".")
    if short == full or any({short, full} <= words for words in _SYNONYMS):
        return True
    initials = "".join(word[0] for word in full.split())
    is_short = short.isalpha() and short.isascii() and len(short) <= min(3, len(full) - 3)
    return is_short and (full.startswith(short) or short == initials)


def with_training_counts(cut: Cut, counts: pd.Series, has_gaps: bool) -> Cut:
    """A cut of one category, told how many training rows have each text, commonest first."""
    ((_, category),), total = cut.comparisons, counts.sum()
    common = counts.index[counts > 1][:MOST_LISTED]  # a text that one row has may be personal
    listed = sorted({*common, *(text for text in counts.index if resembles(text, str(category)))})
    return replace(
        cut,
        spellings=(*[GAP] * has_gaps, *listed),
        share=float(counts[category] / total),
        unlisted=float(1 - counts[listed].sum() / total),
    )


@dataclass(frozen=True)
class Categories:
    """The distinct values of one column of new rows."""

    where: str  # such as "Column 'sex' of the test data"
    values: list[Any]
    counts: IntArray  # of the rows that have each value, or 0 for one that means missing
    has_gaps: bool

    @cached_property
    def texts(self) -> list[str]:
        return [as_text(value) for value in self.values]

    def equal_to(self, category: str, cut: Cut) -> BoolArray:
        """Which values are the category."""
        parsed = as_parsed(category)
        by_value = [
            text == parsed and not isinstance(value, str)
            for value, text in zip(self.values, self.texts, strict=True)
        ]
        twins = [each for each in cut.spellings if each != category and as_parsed(each) == parsed]
        if twins and any(by_value):
            raise ValueError(
                f"{self.where} holds {parsed}, which could be {listing([category, *twins])}: in training "
                f"these were different categories. Read it as text: dtype={{{cut.column!r}: str}}."
            )
        return np.array([text == category for text in self.texts], bool) | np.array(by_value, bool)

    def _unknown(self, cut: Cut, matched: BoolArray) -> list[int]:
        """The values that are in some row and were not in training, commonest first."""
        known, parsed = set(cut.spellings), set(map(as_parsed, cut.spellings))
        others = np.flatnonzero(~matched & (self.counts > 0))
        return [
            each
            for each in others[np.argsort(-self.counts[others], kind="stable")].tolist()
            if self.texts[each] not in (known if isinstance(self.values[each], str) else parsed)
        ]

    def refuse_lookalikes(self, category: str, cut: Cut, matched: BoolArray) -> None:
        """Rows that say "F" or "Female" would all fail `sex=female`, and nothing would show it."""
        # Where the training categories are not known, "A" beside "Asian" may well be one of them.
        lenient = cut.share is None and matched.any()
        for each in self._unknown(cut, matched):
            text = self.texts[each]
            if loosely(text) == loosely(category) if lenient else resembles(text, category):
                self._refuse(
                    f"holds {self.values[each]!r}, but {cut.name!r} spells it {category!r}. "
                    f"Change the column to match: .replace({{{self.values[each]!r}: {category!r}}}).",
                    cut,
                )

    def refuse_replacements(self, category: str, cut: Cut, matched: BoolArray) -> None:
        """Judge the column as a whole: has something else taken the place of a training category?"""
        if cut.share is None:
            return
        lost = _READ_AS_MISSING.intersection(cut.spellings).difference(
            text for text, count in zip(self.texts, self.counts, strict=True) if count
        )
        if lost and self.has_gaps and GAP not in cut.spellings:
            self._refuse(
                f"has missing values and no {listing(sorted(lost))}, which was a category in training. "
                "pandas reads that text as missing, unless read_csv is given keep_default_na=False.",
                cut,
            )
        known = set(map(_plainest, cut.spellings))
        unknown = [each for each in self._unknown(cut, matched) if _plainest(self.texts[each]) not in known]
        if not unknown or not self._replaced(cut, int(self.counts[matched].sum()), self.counts[unknown]):
            return
        fault = (
            f"has {category!r} in {self.counts[matched].sum():,} of {self.counts.sum():,} rows, against "
            f"{cut.share:.0%} in training, and holds {listing((self.values[each] for each in unknown), 4)} "
            f"instead. If one of those means {category!r}, change it with .replace()."
        )
        if np.count_nonzero(self.counts) > 1:
            self._refuse(fault, cut)
        # Rows that all have one new value may be those of a new category, picked out on purpose.
        warnings.warn(f"{self.where} {fault} It is read as a new category.", stacklevel=2)

    def _replaced(self, cut: Cut, found: int, unknown: IntArray) -> bool:
        assert cut.share is not None
        size = int(self.counts.sum())
        n_known = len(set(cut.spellings) - {GAP})
        if unknown.sum() == size and len(unknown) >= n_known > 1 and cut.unlisted < 0.01:
            return True  # there is a new name for every category
        expected = cut.share * size
        if found >= 0.7 * expected - 2 * math.sqrt(expected):
            return False  # chance, or a modest drift, explains the shortfall
        # One-hot columns often leave a category unnamed, and it may be the commonest of the unknown.
        if cut.unlisted > 0.1 and unknown[1:].sum() < min(cut.share, cut.unlisted) * size / 2:
            return False
        return bool(unknown.sum() - cut.unlisted * size >= (expected - found) / 2)

    def _refuse(self, fault: str, cut: Cut) -> NoReturn:
        raise ValueError(
            f"{self.where} {fault} If the column is right as it is, add a column of 0 and 1 named "
            f"{cut.name!r}, which is then read in its place."
        )
