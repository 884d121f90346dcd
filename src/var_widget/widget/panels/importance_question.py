"""What the Importance tab is asked: its rows, its features and its bound."""

from functools import cached_property
from typing import Any

from var_widget.analysis.catalog import Score
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.reliance import Reliance, read_features, read_kind, row_losses
from var_widget.analysis.verdicts import are_too_few
from var_widget.data.rows import Rows
from var_widget.widget.panel import Context, Params
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import family_of

BINS = 40

Features = tuple[str, ...]


class Question:
    """The tab's params, checked."""

    def __init__(self, context: Context, params: Params | None = None) -> None:
        self.context, self.family = context, family_of(context)
        self.params = params = params or context.params
        self.dataset = choosing.training_by_default(context, params["data"] or _unless_overfitted(context))
        self.data, self.whole = self.dataset.name, self.dataset.whole
        self.rows: Rows = self.whole.rows
        self.kind, self.loss = read_kind(params["kind"]), loss_column(self.whole)
        self.sets = list(dict.fromkeys(map(self.features, [*params["sets"], *self.family.features])))

    def features(self, given: Any) -> Features:
        return tuple(sorted(read_features(given, self.family), key=self.names.index))

    @cached_property
    def unavailable(self) -> list[str]:
        """The columns that no model could use."""
        family, schema = self.family, self.family.schema
        read = {*family.features, *family.feature_of(self.rows)}
        read |= {name for cut in (schema.cuts if schema else ()) for name in (cut.name, cut.column)}
        return [
            name
            for name in dict.fromkeys([*self.rows.table.columns, *sorted(family.idle)])
            if name not in read
        ]

    @cached_property
    def names(self) -> list[str]:
        return [*self.family.features, *self.unavailable]

    def column(self, features: Features) -> Reliance:
        return Reliance.of(self.family, self.whole, features, self.kind)

    def defined(self, given: Any) -> str:
        column, table = self.column(self.features(given)), self.context.table
        if column.info.name not in table.columns:
            table.define([column])
        return column.info.name

    @property
    def errors_are_whole(self) -> bool:
        """Whether a loss is a count of rows."""
        return self.rows.weight is None and self.rows.target is None

    def error_range(self) -> tuple[float, float]:
        return _error_range(self.context, self.data)

    def reference_errors(self) -> float:
        if (reference := self.params["reference"]) is None:
            return self.error_range()[0]
        losses = row_losses(self.family, self.rows, choosing.read_index(self.context, reference))
        return float(losses @ self.rows.weights())

    @property
    def bound(self) -> float | None:
        """The bound is the widget's own filter on the loss, so the plot and every tab keep to it."""
        return self.context.outcome.view.range_of(self.loss)[1]


def _error_range(context: Context, data: str) -> tuple[float, float]:
    """The least and greatest total loss of a held model."""

    def ends() -> tuple[float, float]:
        errors = context.table.dataset(data).whole.wrong(family_of(context))
        return errors.min().item(), errors.max().item()

    return context.cache.get(("errors", data), ends)


def _unless_overfitted(context: Context) -> str | None:
    """The test rows, where a model has so little training loss that a ratio to it would say nothing."""
    table = context.table
    if table.train is None or table.test is None:
        return None
    train, test = (_error_range(context, data)[0] / table.rows_of(data).total for data in ("train", "test"))
    return "test" if train < test / 2 and not are_too_few(table.test) else None


def loss_column(whole: Scorer) -> str:
    return Score("loss", whole).info.name
