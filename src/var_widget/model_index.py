"""Which of a source's models a set holds, and the way between their indices and array positions."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from var_widget.arrays import IntArray
from var_widget.names import listing, whole_number
from var_widget.sources.runs import best_rows
from var_widget.sources.source import Source


def count_to_keep(best: Any, sample: Any) -> int | None:
    if best is not None and sample is not None:
        raise ValueError("Pass best= or sample=, not both.")
    name, count = ("best", best) if sample is None else ("sample", sample)
    return None if count is None else whole_number(f"{name}=", count, 1)


def choose_positions(source: Source, keep: int | None, by_sample: bool, seed: int) -> IntArray | None:
    """The ascending positions in the source of the models to hold, or None for all."""
    if keep is None or keep >= source.total:
        return None
    if by_sample:
        return np.sort(np.random.default_rng(seed).choice(source.total, keep, replace=False, shuffle=False))
    if source.family is None:
        return best_rows(source, keep)
    best = source.family.best(keep)
    if best is None:
        raise ValueError("best= needs an objective to rank by, and these models have none. Use sample=.")
    return best


@dataclass(frozen=True)
class Held:
    size: int
    index: IntArray | None  # None where a model's index is its position

    def indices(self, positions: IntArray) -> IntArray:
        return np.asarray(positions, np.int64) if self.index is None else self.index[positions]

    def positions(self, indices: Any) -> IntArray:
        if hasattr(indices, "columns"):
            raise ValueError("Model indices must be integers, not a table. For its models, pass table.index.")
        wanted = np.asarray(list(indices) if isinstance(indices, Set | Iterator) else indices).reshape(-1)
        if wanted.size and wanted.dtype.kind not in "iu":
            hint = " For a mask, pass rs.index[mask]." if wanted.dtype == bool else ""
            raise ValueError(f"Model indices must be integers, not {listing(wanted[:3].tolist())}.{hint}")
        wanted = wanted.astype(np.int64, copy=False)
        if self.index is None:
            found, absent = wanted, (wanted < 0) | (wanted >= self.size)
        else:
            found = np.minimum(np.searchsorted(self.index, wanted), self.size - 1)
            absent = self.index[found] != wanted
        if absent.any():
            first, last = self.indices(np.array([0, self.size - 1]))
            raise UnknownModel(
                f"Model {listing(wanted[absent][:3].tolist())} is not in the set, "
                + (
                    f"which holds {self.size:,} models with indices from {first:,} to {last:,}."
                    if self.size > 1
                    else f"which holds only model {first:,}."
                )
            )
        return found


class UnknownModel(IndexError, ValueError):
    """An index that is not in the set."""
