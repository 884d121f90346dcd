"""Effects of any classifiers, from their predictions on altered copies of the rows."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, BoolArray, FloatArray, IntArray, chunks
from var_widget.core.batches import for_each
from var_widget.core.effects.axes import Axis
from var_widget.core.effects.backend import EffectsBackend, Target
from var_widget.core.effects.lines import Lines
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes

CELLS_A_CALL = 1 << 21


@dataclass(frozen=True)
class Predictor:
    """One model, as effects call it. Both functions take a table, and may write into it."""

    key: Hashable  # under which rows keep its answers, so that another selection needs no new ones
    label: str  # what messages call it
    classify: Callable[[pd.DataFrame], IntArray]
    predict_proba: Callable[[pd.DataFrame], FloatArray] | None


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
        self._found: dict[Hashable, tuple[FloatArray, Array]] = {}
        for model in models:
            if target.proba and not target.or_label and model.predict_proba is None:
                raise ValueError(
                    f"Scores need predict_proba, which {model.label} lacks. Use its predicted class."
                )

    def pending(self, wanted: Iterable[Sequence[Axis]]) -> int:
        return sum(
            prod(map(len, axes)) * len(self.rows) * ((model.key, self.target, key) not in self.rows.cache)
            for axes in wanted
            if (key := _key(axes)) not in self._found
            for model in self.models
        )

    def _answers(self, axes: Sequence[Axis]) -> Iterator[Array]:
        """[level, row] for each model in turn. For a pair, the rows are averaged into one."""
        cache, key = self.rows.cache, _key(axes)
        known = [cache.peek((model.key, self.target, key)) for model in self.models]
        wanted = [model for model, answers in zip(self.models, known, strict=True) if answers is None]
        donors = np.meshgrid(*(axis.settings for axis in axes), indexing="ij")
        given = {
            name: rows.ravel()
            for axis, rows in zip(axes, donors, strict=True)
            for name in self.columns(axis.feature)
        }
        table = self.rows.table[list(self.feature_of)]
        what = f"Setting {' and '.join(axis.feature for axis in axes)}"
        fresh = for_each(_responses, wanted, what, table, given, donors[0].size, self.target, len(axes) > 1)
        for model, answers in zip(self.models, known, strict=True):
            yield cache.put((model.key, self.target, key), next(fresh)) if answers is None else answers

    def _sums(self, axes: Sequence[Axis]) -> tuple[FloatArray, Array]:
        """[level, model] the mean over the rows, and [level, row] the sum over the models."""
        if (key := _key(axes)) not in self._found:
            lines, total = [], np.zeros(1)
            for answers in self._answers(axes):
                lines.append(answers.mean(axis=1))
                total = total + answers
            self._found[key] = np.column_stack(lines), total
        return self._found[key]

    def model_lines(self, axes: Sequence[Axis]) -> Lines:
        return Lines.of(self._sums(axes)[0], 1)

    def row_lines(self, axis: Axis) -> Lines:
        return Lines.of(self._sums([axis])[1], self.n_models)

    def mean(self, axes: Sequence[Axis]) -> FloatArray:
        return self._sums(axes)[0].mean(axis=1)

    def ever_falls(self, axis: Axis, rising: bool) -> BoolArray:
        ordered = (answers[: axis.n_ordered][:: 1 if rising else -1] for answers in self._answers([axis]))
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
) -> list[Any]:
    """`donors` gives, for each column to set, the row whose value it takes at each level."""
    n_rows = len(table)
    found: list[list[Array]] = [[] for _ in models]
    for levels in chunks(n_levels, max(1, CELLS_A_CALL // table.size)):
        altered = table.iloc[np.tile(np.arange(n_rows), levels.stop - levels.start)].reset_index(drop=True)
        for name, rows in donors.items():
            altered[name] = table[name].iloc[np.repeat(rows[levels], n_rows)].reset_index(drop=True)
        for parts, model in zip(found, models, strict=True):
            # A copy, since a step such as StandardScaler(copy=False) writes into what it is given.
            if target.proba and model.predict_proba is not None:
                response = target.response(model.predict_proba(altered.copy()))
            else:
                response = model.classify(altered.copy()) == target.label
            response = response.reshape(-1, n_rows)
            parts.append(response.mean(axis=1, keepdims=True) if averaged else response.copy())
    return [np.concatenate(parts) for parts in found]
