"""Effects of any classifiers, from their predictions on altered copies of the rows."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.batches import copier, for_each
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.lines import Lines
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes
from var_widget.trees.bitsets import pack, unpack

CELLS_A_CALL = 1 << 21


@dataclass(frozen=True)
class Predictor:
    """One model, as effects call it. Both functions take what `prepare` gives, and may write into it."""

    key: Hashable  # under which rows keep its answers, so that another selection needs no new ones
    label: str  # what messages call it
    classify: Callable[[Any], IntArray]
    predict_proba: Callable[[Any], FloatArray] | None
    prepare: Callable[[pd.DataFrame], Any] = (
        pd.DataFrame
    )  # from a table; models with equal ones share its work


@dataclass
class _Sums:
    """Of the models that have answered so far."""

    lines: list[FloatArray] = field(default_factory=list)  # for each, [level] the mean over the rows
    total: Array = field(default_factory=lambda: np.zeros(1))  # [level, row] the sum over them


class ByPredictions(EffectsBackend):
    def __init__(
        self,
        models: Sequence[Predictor],
        feature_of: Mapping[str, str],
        missing_codes: MissingCodes,
        rows: Rows,
        target: Target,
    ) -> None:
        self.models, self.feature_of, self.missing_codes = models, feature_of, missing_codes
        self.rows, self.target, self.n_models = rows, target, len(models)
        self.features = tuple(dict.fromkeys(feature_of.values()))
        self._sums = defaultdict[Hashable, _Sums](_Sums)
        for model in models:
            if target.proba and not target.or_label and model.predict_proba is None:
                raise ValueError(
                    f"Scores need predict_proba, which {model.label} lacks. Use its predicted class."
                )

    def pending(self, wanted: Iterable[Sequence[Axis]]) -> int:
        return sum(
            prod(map(len, axes)) * len(self.rows) * ((model.key, self.target, key) not in self.rows.cache)
            for axes in wanted
            for key in [_key(axes)]
            for model in self.models[len(self._sums[key].lines) :]
        )

    def predict(self, axes: Sequence[Axis]) -> Iterator[int]:
        sums = self._sums[_key(axes)]
        first = len(sums.lines)
        weight = self.rows.weight if len(axes) == 1 else None  # a pair's rows come averaged
        for position, (answers, is_new) in enumerate(self._answers(axes, self.models[first:]), first):
            if position == len(sums.lines):  # or else another call added it while this one was paused
                line = np.average(answers, axis=1, weights=weight)
                sums.total, sums.lines[position:] = sums.total + answers, [line]
            yield prod(map(len, axes)) * len(self.rows) * is_new

    def _answers(self, axes: Sequence[Axis], models: Sequence[Predictor]) -> Iterator[tuple[Array, bool]]:
        """[level, row] for each model in turn, and whether it had to predict. A pair's rows are averaged."""
        cache, key = self.rows.cache, _key(axes)
        known = [cache.peek((model.key, self.target, key)) for model in models]
        wanted = [model for model, kept in zip(models, known, strict=True) if kept is None]
        donors = np.meshgrid(*(axis.settings for axis in axes), indexing="ij")
        given = {
            name: rows.ravel()
            for axis, rows in zip(axes, donors, strict=True)
            for name in self.columns(axis.feature)
        }
        table = self.rows.table[list(self.feature_of)]
        what = f"Setting {' and '.join(axis.feature for axis in axes)}"
        fresh = for_each(
            _responses,
            wanted,
            what,
            table,
            given,
            donors[0].size,
            self.target,
            len(axes) > 1,
            self.rows.weight,
        )
        for model, kept in zip(models, known, strict=True):
            if kept is None:
                answers = next(fresh)
                cache.put((model.key, self.target, key), pack(answers) if answers.dtype == bool else answers)
            else:
                answers = unpack(kept, len(self.rows)) if kept.dtype.kind == "u" else kept
            yield answers, kept is None

    def _all_sums(self, axes: Sequence[Axis]) -> _Sums:
        if len((sums := self._sums[_key(axes)]).lines) < self.n_models:
            sum(self.predict(axes))
        return sums

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        return Lines.of(np.column_stack(self._all_sums(axes).lines), 1)

    def row_lines(self, axis: Axis) -> Lines:
        return Lines.of(self._all_sums([axis]).total, self.n_models)

    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        return self.model_lines(axes).values().mean(axis=1)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        every = self._answers([axis], self.models)
        ordered = (answers[: axis.n_ordered][:: 1 if rising else -1] for answers, _ in every)
        return np.array([(answers[1:] < answers[:-1]).any() for answers in ordered])


def _key(axes: Sequence[Axis]) -> Hashable:
    return tuple((axis.feature, axis.settings.tobytes()) for axis in axes)


def _responses(
    models: Sequence[Predictor],
    table: pd.DataFrame,
    donors: Mapping[str, IntArray],
    n_levels: int,
    target: Target,
    averaged: bool,
    weight: FloatArray | None,
) -> Iterator[Array]:
    """`donors` gives, for each column to set, the row whose value it takes at each level."""
    n_rows, at_once = len(table), min(n_levels, max(1, CELLS_A_CALL // table.size))
    repeated = table.iloc[np.tile(np.arange(n_rows), at_once)].reset_index(drop=True)

    @lru_cache(1)
    def altered(start: int, stop: int) -> Callable[[Any], Any]:
        changed = repeated.iloc[: (stop - start) * n_rows].copy(deep=False)
        for name, rows in donors.items():
            changed[name] = table[name].iloc[np.repeat(rows[start:stop], n_rows)].reset_index(drop=True)
        return copier(changed)

    for model in models:
        parts = []
        for levels in chunks(n_levels, at_once):
            given = altered(levels.start, levels.stop)(model.prepare)
            if target.proba and model.predict_proba is not None:
                response = target.response(model.predict_proba(given))
            else:
                response = model.classify(given) == target.label
            response = response.reshape(-1, n_rows)
            parts.append(
                np.average(response, axis=1, weights=weight, keepdims=True) if averaged else response
            )
        yield np.concatenate(parts)
