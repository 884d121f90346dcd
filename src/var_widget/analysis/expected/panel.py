"""The kinds of model in a set, and the models whose scores are resampled to measure the noise."""

from dataclasses import dataclass

import numpy as np

from var_widget.arrays import Array, IntArray, offsets
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.core.remembering import remembering

MOST_RESAMPLED = 512  # models of one kind
LEAST_OF_A_KIND = 8  # rarer kinds are treated as one


@dataclass(frozen=True, eq=False)
class Panel:
    """Every model of each kind, or a uniform sample of a kind that has very many."""

    family: Family
    order: IntArray  # of its positions: kind by kind, and at random within each
    positions: IntArray  # in the whole set, in that order
    kinds: list[slice]  # of that order
    totals: list[int]  # models of each kind in the whole set


class Kinds:
    """Each kind of model has its own noise, and its own relation between training and test scores."""

    def __init__(self, model_types: Array | None) -> None:
        self._types, self.cache = model_types, Cache()

    def at(self, positions: IntArray | slice) -> IntArray | None:
        """The kind of each of these models, or None where the set has only one."""
        codes = self.cache.get("codes", self._codes)
        return None if codes is None else codes[positions]

    def _codes(self) -> IntArray | None:
        if self._types is None:
            return None
        types = np.nan_to_num(self._types, nan=-1).astype(np.int32) + 1
        counts = np.bincount(types)
        merged = np.where(counts >= LEAST_OF_A_KIND, np.arange(len(counts)), len(counts))
        distinct = np.unique(merged[counts > 0])
        codes = np.searchsorted(distinct, merged).astype(np.min_scalar_type(len(distinct)))
        return codes[types] if len(distinct) > 1 else None

    def panel(self, family: Family) -> Panel:
        return self.cache.get(("panel", family.threshold), lambda: self._panel(family))

    def _panel(self, family: Family) -> Panel:
        rng, codes = np.random.default_rng(0), self.at(slice(None))
        members = [] if codes is None else [np.flatnonzero(codes == kind) for kind in range(codes.max() + 1)]
        totals = [len(each) for each in members] or [len(family)]
        drawn = [rng.choice(total, min(total, MOST_RESAMPLED), replace=False) for total in totals]
        drawn = [each[own] for each, own in zip(members, drawn, strict=True)] if members else drawn
        positions, order = np.unique(np.concatenate(drawn), return_inverse=True)
        starts = offsets(np.array([len(each) for each in drawn])).tolist()
        some = family if len(positions) == len(family) else family.take(positions)
        return Panel(
            remembering(some), order, positions[order], list(map(slice, starts[:-1], starts[1:])), totals
        )
