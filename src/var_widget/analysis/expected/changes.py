"""How a score has moved between two sets of rows, with intervals that hold for all the models at once."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from var_widget.analysis.columns import ColumnInfo, ColumnSpec
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.expected.noise import CONFIDENCE
from var_widget.analysis.metrics import row_noun, tidy
from var_widget.arrays import Array, FloatArray
from var_widget.core.family import Family

# By the end of each column's name.
MEANINGS = {
    "change": "{after} less its value on the {before}s",
    "change_low": "The low end of a 95% interval for {after} less its value on the {before}s",
    "change_high": "The high end of a 95% interval for {after} less its value on the {before}s",
    "degraded": "1 if {after} is worse than on the {before}s by more than chance explains for any model",
}


def read_name(name: str) -> tuple[str, str, str] | None:
    """Of a name such as "march_acc_change[february]": the column, the ending and the earlier data."""
    found = re.fullmatch(rf"(.+?)_({'|'.join(MEANINGS)})(?:\[(.+)\])?", name, re.S)
    return None if found is None else (found[1], found[2], found[3] or "test")


@dataclass(frozen=True)
class Change(ColumnSpec):
    """One of `MEANINGS`, for a score or a gap on two datasets."""

    part: str
    after: Expected
    before: Expected

    depends_on_others = True

    @cached_property
    def info(self) -> ColumnInfo:
        after, since = self.after.measured.info, str(self.before.data)
        name = f"{after.name}_{self.part}" + f"[{since}]" * (since != "test")
        meaning = MEANINGS[self.part].format(after=after.name, before=row_noun(since))
        return ColumnInfo(name, after.group, meaning, "lower" if self.part == "degraded" else after.better)

    @property
    def origin(self) -> Hashable:
        return Change, self.after.origin

    @property
    def data(self) -> str | None:
        return self.after.data

    @property
    def follows_threshold(self) -> bool:
        return self.after.follows_threshold

    def parts(self, family: Family, confidence: float) -> dict[str, FloatArray]:
        """Each model's `before` and `after`, and all of `MEANINGS`."""
        before, after = (each.measured.compute(family) for each in (self.before, self.after))
        # Rounding noise is relative to the values, which for a quantity can be of any size.
        unit = (float(np.nan_to_num(np.abs(before)).max()) or 1.0) if family.is_quantity else 1.0
        change, (margin, widest) = unit * tidy((after - before) / unit), self._margin(family, confidence)
        worse = {"higher": -change, "lower": change, None: np.abs(change)}[self.after.info.better]
        return {
            "before": before,
            "after": after,
            "change": change,
            "change_low": (change - margin).clip(-widest),
            "change_high": (change + margin).clip(max=widest),
            "degraded": np.where(np.isnan(change), np.nan, worse > margin),
        }

    def _margin(self, family: Family, confidence: float) -> tuple[Array | float, float]:
        """Each model's margin, and the greatest change that is possible."""
        one, other = self.before.study(family), self.after.study(family)
        if one is None or other is None:
            return np.nan, np.inf
        # The two samples of rows are independent, so their errors add up as variances do.
        margins = np.hypot(one.reach(confidence), other.reach(confidence))
        return margins, np.ptp([each.quantity.unit * np.array(each.quantity.limits) for each in (one, other)])

    def compute(self, family: Family) -> FloatArray:
        return self.parts(family, CONFIDENCE)[self.part]
