"""The data of any one model that sees a row only through some cuts: a tree or a scorecard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from var_widget.arrays import Array
from var_widget.data.cuts import Cut
from var_widget.data.quantity import is_quantity
from var_widget.data.schema import Schema


@dataclass(eq=False, repr=False)
class CutModel:
    """The first release pickled a tree's fields directly, so one that is added needs a plain default."""

    schema: Schema  # only the cuts that this model tests
    layouts: Sequence[Sequence[str]]
    classes_: Array
    # The tested columns that had no missing value in the set's rows.
    complete: frozenset[str] = field(default=frozenset(), kw_only=True)

    @property
    def is_quantity(self) -> bool:
        """Whether it predicts a number, and not a label."""
        return is_quantity(self.classes_)

    def failing_codes(self, cut: Cut) -> tuple[Any, ...]:
        """The values of the cut's raw column that it does not compare, because they stand for "missing"."""
        return self.schema.missing.of(cut.column) if self.schema.codes_fail else ()
