"""The columns that every family of models has."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from var_widget.analysis import metrics, ranking
from var_widget.analysis.columns import Better, ColumnInfo, ColumnSpec
from var_widget.analysis.metrics import Scorer, Subset
from var_widget.analysis.reliance import KINDS, Reliance
from var_widget.arrays import Array
from var_widget.core.family import Family

TRAITS: dict[str, tuple[str, str, Better]] = {
    "n_leaves": ("Size", "Number of leaves", "lower"),
    "n_tests": ("Size", "Number of yes/no tests, such as a tree's splits", "lower"),
    "depth": ("Size", "Most splits on the way to a leaf", "lower"),
    "n_features": ("Size", "Number of features that the model reads", "lower"),
    "min_leaf_rows": ("Size", "Fewest training rows in a leaf", "higher"),
    "objective": ("Training", "What training minimised: loss plus a penalty for each leaf", "lower"),
}


@dataclass(frozen=True)
class Metric:
    """In `meaning`, {rows} stands for the rows scored, and {label} for the class that it is about."""

    meaning: str
    better: Better
    compute: Callable[..., Array]  # takes a scorer and some models
    of_scores: bool = False  # it reads the models' probabilities, so no threshold changes it
    is_share: bool = False  # of all the rows scored, so it has a binomial standard error
    about_gaps: bool = False  # it says how models cope with missing values
    limits: tuple[float, float] = (0.0, 1.0)  # of the values that it can take
    size: Callable[[Scorer], int] = Scorer.rows_counted  # how many rows it rests on
    for_quantity: bool | None = False  # True where it is only for a quantity, and None where it is for both

    def suits(self, scorer: Scorer) -> bool:
        return self.for_quantity in (None, scorer.rows.target is not None)


def _rate(
    meaning: str, better: Better, formula: metrics.Formula, size: Callable[[Scorer], int] = Scorer.positives
) -> Metric:
    return Metric(meaning + "{label} on {rows}", better, partial(Scorer.rate, formula=formula), size=size)


def _ranking(meaning: str, formula: ranking.Ranking) -> Metric:
    compute = partial(Scorer.ranking, formula=formula)
    return Metric(meaning + "{label} on {rows}", "higher", compute, of_scores=True, size=Scorer.rarest)


def _mean_loss(meaning: str, loss: metrics.Loss, most: float = 1.0) -> Metric:
    compute = partial(Scorer.mean_loss, loss=loss)
    return Metric(meaning + " on {rows}", "lower", compute, of_scores=True, limits=(0.0, most))


def _error(
    meaning: str, better: Better, compute: Callable[..., Array], low: float = 0.0, high: float = math.inf
) -> Metric:
    return Metric(meaning + " on {rows}", better, compute, limits=(low, high), for_quantity=True)


# By the name that each has in columns.
METRICS = {
    "acc": Metric("Share predicted right on {rows}", "higher", Scorer.accuracy, is_share=True),
    "f1": _rate("F1 score", "higher", metrics.f1),
    "precision": _rate("Precision", "higher", metrics.precision),
    "recall": _rate("Recall (true positive rate)", "higher", metrics.recall),
    "fpr": _rate("False positive rate", "lower", metrics.fpr, Scorer.negatives),
    "positive_rate": _rate("Share predicted positive", None, metrics.positive_rate, Scorer.rows_counted),
    "balanced_acc": Metric(
        "Mean recall of the classes on {rows}", "higher", Scorer.balanced_accuracy, size=Scorer.rarest
    ),
    "loss": Metric("Share predicted wrong on {rows}", "lower", Scorer.loss),
    "auc": _ranking("Area under the ROC curve", ranking.auc),
    "average_precision": _ranking("Average precision", ranking.average_precision),
    "brier": _mean_loss("Brier score (mean squared error of the probabilities)", metrics.brier, most=2.0),
    "log_loss": _mean_loss("Log loss of the probabilities", metrics.log_loss, most=math.inf),
    "r2": _error("Share of the variance explained (R²)", "higher", Scorer.r2, -math.inf, 1.0),
    "mae": _error("Mean absolute error", "lower", partial(Scorer.mean_residual, of="absolute")),
    "rmse": _error("Root mean squared error", "lower", Scorer.rmse),
    "mse": _error("Mean squared error", "lower", Scorer.loss),
    "mean_residual": _error(
        "Mean of the actual less the predicted value",
        None,
        partial(Scorer.mean_residual, of="signed"),
        -math.inf,
    ),
    "coverage": Metric(
        "Share of {rows} that the model covers, which means that it needs no missing value to decide them",
        "higher",
        Scorer.coverage,
        for_quantity=None,
        about_gaps=True,
    ),
    "acc_covered": Metric(
        "Share predicted right on those of {rows} that the model covers",
        "higher",
        Scorer.accuracy_covered,
        about_gaps=True,
    ),
    "acc_strict": Metric(
        "Share of {rows} that the model covers and predicts right",
        "higher",
        Scorer.accuracy_strict,
        is_share=True,
        about_gaps=True,
    ),
}
ON_ALL_ROWS = [name for name, metric in METRICS.items() if name != "positive_rate" and not metric.about_gaps]
ON_SUBSETS = ["acc", "f1", "rmse", "mae", "mean_residual", "coverage"]

DATA_HEADINGS = {"train": "Training", "test": "Test"}
SUBSET_HEADINGS = {"subset": "Subsets", "pattern": "Missing patterns", "complete": "Missing data"}


@dataclass(frozen=True)
class Score(ColumnSpec):
    """A metric on some rows."""

    metric: str
    scorer: Scorer

    @cached_property
    def info(self) -> ColumnInfo:
        metric, scorer, subset = METRICS[self.metric], self.scorer, self.scorer.subset
        name = f"{scorer.data}_{self.metric}"
        if subset is None:
            name += "_all" * (scorer.data == "test" and not metric.about_gaps)
            heading = "Missing data" if metric.about_gaps else DATA_HEADINGS.get(scorer.data, scorer.data)
        else:
            name += "_complete" if subset.kind == "complete" else f"[{subset.name}]"
            heading = f"Groups by {subset.grouping}" if subset.grouping else SUBSET_HEADINGS[subset.kind]
        label = (
            ", averaged over the classes," if scorer.positive is None else f" for the label {scorer.label!r}"
        )
        meaning = metric.meaning.format(label=label, rows=scorer.description)
        return ColumnInfo(
            name, heading, meaning, metric.better, rows=scorer.effective_rows if metric.is_share else None
        )

    @property
    def origin(self) -> Hashable:
        subset = self.scorer.subset
        return Score, self.scorer.data, subset and (subset.kind, subset.grouping)

    @property
    def data(self) -> str:
        return self.scorer.data

    @property
    def grouping(self) -> str | None:
        return self.scorer.grouping

    @property
    def follows_threshold(self) -> bool:
        return not METRICS[self.metric].of_scores

    def compute(self, family: Family) -> Array:
        return METRICS[self.metric].compute(self.scorer, family)


@dataclass(frozen=True)
class Trait(ColumnSpec):
    name: str

    follows_threshold = False

    @property
    def info(self) -> ColumnInfo:
        return ColumnInfo(self.name, *TRAITS[self.name])

    def compute(self, family: Family) -> Array:
        return family.trait(self.name)


@dataclass(frozen=True)
class Uses(ColumnSpec):
    feature: str

    follows_threshold = False

    @property
    def info(self) -> ColumnInfo:
        return ColumnInfo(f"{self.feature}_used", "Features used", f"1 if the model reads {self.feature}")

    def compute(self, family: Family) -> Array:
        return family.uses(self.feature)


def standard_columns(family: Family, datasets: Mapping[str, Scorer]) -> Iterator[ColumnSpec]:
    yield from map(Trait, sorted(family.traits, key=list(TRAITS).index))
    for scorer in datasets.values():
        yield from dataset_columns(family, scorer)
    yield from feature_columns(family, family.features, datasets.get("train"))


def scores(scorer: Scorer, which: Iterable[str]) -> list[ColumnSpec]:
    """Those of the metrics that suit the rows' target."""
    return [Score(metric, scorer) for metric in which if METRICS[metric].suits(scorer)]


def complete_rows(family: Family, whole: Scorer) -> Scorer:
    return replace(whole, mask=family.missing(whole.rows).sum(axis=0) == 0, subset=Subset("complete"))


def dataset_columns(family: Family, whole: Scorer) -> list[ColumnSpec]:
    """The scores on all of a dataset's rows and, unless they are the training rows, on its gaps."""
    columns = scores(whole, ON_ALL_ROWS)
    if whole.data != "train":
        columns += scores(complete_rows(family, whole), ["acc", "f1", "rmse", "mae"])
        columns += scores(whole, [name for name, metric in METRICS.items() if metric.about_gaps])
    return columns


def feature_columns(family: Family, features: Iterable[str], train: Scorer | None) -> Iterator[ColumnSpec]:
    yield from map(Uses, features)
    if train is not None:
        for kind in reversed(KINDS):
            yield from (Reliance.of(family, train, (feature,), kind) for feature in features)
