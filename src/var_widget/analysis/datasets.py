"""One named set of rows, such as the test rows or next month's, with its subsets and groups."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from var_widget.analysis import groups, missing
from var_widget.analysis.catalog import METRICS, Score, complete_rows
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.metrics import Scorer, Subset
from var_widget.analysis.payoff import TotalPayoff
from var_widget.analysis.reliance import KINDS, Reliance
from var_widget.arrays import BoolArray
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.names import unknown


@dataclass(frozen=True)
class Holdout:
    """Rows that only `confirm` reads. They are no `Dataset`, so no column or tab can reach them."""

    rows: Rows
    groups: Mapping[str, Any]  # of the groupings that were given by value, the values for these rows


@dataclass(frozen=True)
class Dataset:
    whole: Scorer
    subsets: Mapping[str, Scorer] = field(default_factory=dict)  # those of `add_subset`, and every group

    @property
    def name(self) -> str:
        return self.whole.data

    @property
    def rows(self) -> Rows:
        return self.whole.rows

    @property
    def groupings(self) -> dict[str | None, tuple[Scorer, ...]]:
        """Each grouping's groups. The subsets that belong to no grouping are under None."""
        found: dict[str | None, tuple[Scorer, ...]] = {}
        for scorer in self.subsets.values():
            found[scorer.grouping] = (*found.get(scorer.grouping, ()), scorer)
        return found

    def with_subset(self, name: str, mask: BoolArray) -> "Dataset":
        scorer = replace(self.whole, mask=mask, subset=Subset("subset", name))
        return replace(self, subsets={**self.subsets, name: scorer})

    def with_grouping(self, grouping: str, masks: Mapping[str, BoolArray], terms: groups.Terms) -> "Dataset":
        """In place of any earlier grouping of this name, whose turn among the groupings it keeps."""
        added = {
            name: replace(self.whole, mask=mask, subset=terms.group(grouping, name))
            for name, mask in masks.items()
        }
        subsets = dict[str, Scorer]()
        for name, scorer in self.subsets.items():
            subsets |= added if scorer.grouping == grouping else {name: scorer}
        return replace(self, subsets=subsets | added)

    def part(self, subset: Any) -> Scorer:
        """The rows of a `subset=` argument: a subset's name, a mask, or None for all."""
        if subset is None:
            return self.whole
        if not isinstance(subset, str):
            mask = groups.read_mask("subset=", subset, self.rows)
            return replace(self.whole, mask=mask, subset=Subset("subset", "a subset"))
        if subset not in self.subsets:
            raise ValueError(
                f"In the {self.rows.what}: {unknown('subset', subset, self.subsets)} Pass a mask, or add one "
                f"with add_subset or add_groups and data={self.name!r}."
            )
        return self.subsets[subset]

    def counterparts(self, scorers: tuple[Scorer, ...], family: Family) -> tuple[Scorer, ...]:
        """The parts of these rows that match some of other rows. None at all if one is absent."""
        found = [self._counterpart(scorer.subset, family) for scorer in scorers]
        kept = tuple(scorer for scorer in found if scorer is not None and scorer.total)
        return kept if len(kept) == len(scorers) else ()

    def column_like(self, measured: ColumnSpec, family: Family) -> ColumnSpec | None:
        """A score or a gap of other rows, on these. None if they lack its subset or its grouping."""
        if isinstance(measured, groups.Gap):
            members = self.groupings.get(measured.grouping)
            return (
                None if members is None else replace(measured, groups=members, prefixed=self.name != "test")
            )
        assert isinstance(measured, Score | TotalPayoff)
        if not (scorers := self.counterparts((measured.scorer,), family)):
            return None
        return (
            replace(measured, scorer=scorers[0]) if isinstance(measured, Score) else measured.on(scorers[0])
        )

    def _counterpart(self, subset: Subset | None, family: Family) -> Scorer | None:
        if subset is None:
            return self.whole
        if subset.kind == "complete":
            return complete_rows(family, self.whole)
        with suppress(ValueError):  # no row has the pattern
            return self.subsets.get(subset.name) or missing.named_pattern(family, self.whole, subset.name)
        return None

    def columns_like(self, name: str, family: Family, main_data: str) -> Iterator[ColumnSpec]:
        """Columns on these rows that need no more than a name to define them, and that may have this one."""
        if found := re.fullmatch(rf"{re.escape(self.name)}_({'|'.join(METRICS)})\[(.+)\]", name, re.S):
            metric, subset = found.groups()
            if scorer := self.subsets.get(subset) or missing.named_pattern(family, self.whole, subset):
                yield Score(metric, scorer)
        for grouping, members in self.groupings.items():
            yield from groups.gap_columns(members, main_data) if grouping is not None else ()
        feature = name.removesuffix(f"[{self.name}]").rpartition("_")[0]
        if feature in family.features or feature in family.idle:
            yield from (Reliance.of(family, self.whole, (feature,), kind) for kind in KINDS)
