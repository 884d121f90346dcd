"""The columns that every family of models has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any

from var_widget.analysis import metrics
from var_widget.analysis.columns import Better, Column, ColumnInfo
from var_widget.analysis.metrics import Scorer, Tallying
from var_widget.analysis.reliance import reliance
from var_widget.arrays import Array
from var_widget.data.family import Family
from var_widget.data.rows import Rows

TRAITS: dict[str, tuple[str, str, Better]] = {
    "n_leaves": ("Size", "Number of leaves", "lower"),
    "depth": ("Size", "Most splits on the way to a leaf", "lower"),
    "n_features": ("Size", "Number of features that the model reads", "lower"),
    "min_leaf_rows": ("Size", "Fewest training rows in a leaf", "higher"),
    "objective": ("Training", "What training minimised: loss plus a penalty for each leaf", "lower"),
}


def scores(scorer: Scorer) -> dict[str, tuple[str, Better, Callable[[Tallying], Array]]]:
    """Each score's meaning, direction and computation, by the name that it has in columns."""
    about = ", averaged over the classes," if scorer.positive is None else f" for the label {scorer.label!r}"
    return {
        "acc": ("Share predicted right", "higher", scorer.accuracy),
        "f1": (f"F1 score{about}", "higher", partial(scorer.rate, metrics.f1)),
        "precision": (f"Precision{about}", "higher", partial(scorer.rate, metrics.precision)),
        "recall": (f"Recall (true positive rate){about}", "higher", partial(scorer.rate, metrics.recall)),
        "fpr": (f"False positive rate{about}", "lower", partial(scorer.rate, metrics.fpr)),
        "positive_rate": (
            f"Share predicted {scorer.label!r}",
            None,
            partial(scorer.rate, metrics.positive_rate),
        ),
        "balanced_acc": ("Mean recall of the classes", "higher", scorer.balanced_accuracy),
        "loss": ("Share predicted wrong", "lower", scorer.loss),
        "coverage": (
            "Share that the model decides without needing a missing value",
            "higher",
            scorer.coverage,
        ),
    }


ON_EVERY_SPLIT = ("acc", "f1", "precision", "recall", "fpr", "balanced_acc", "loss")


def score_columns(
    scorer: Scorer, which: tuple[str, ...], name: str, group: str, rows: str
) -> Iterator[Column]:
    """Some scores on some rows. The first "{}" of `name` stands for the score."""
    for score in which:
        meaning, better, compute = scores(scorer)[score]
        title, size = name.replace("{}", score, 1), len(scorer) if score == "acc" else None
        yield Column(ColumnInfo(title, group, f"{meaning} on {rows}", better, rows=size), compute)


def standard_columns(
    family: Family, train: Rows | None, test: Rows | None, positive: int | None, label: Any
) -> Iterator[Column]:
    for name in sorted(family.traits, key=list(TRAITS).index):
        yield Column(ColumnInfo(name, *TRAITS[name]), methodcaller("trait", name))
    if train is not None:
        yield from score_columns(
            Scorer(train, positive, label=label), ON_EVERY_SPLIT, "train_{}", "Training", "training rows"
        )
    if test is not None:
        yield from _test_columns(family, Scorer(test, positive, label=label))
    yield from feature_columns(family, family.features, train)


def feature_columns(family: Family, features: Sequence[str], train: Rows | None) -> Iterator[Column]:
    for feature in features:
        info = ColumnInfo(f"{feature}_used", "Features used", f"1 if the model reads {feature}")
        yield Column(info, methodcaller("uses", feature))
    if train is not None:
        for kind in ("difference", "ratio"):
            yield from (reliance_column(family, train, (feature,), kind) for feature in features)


def reliance_column(
    family: Family, rows: Rows, features: tuple[str, ...], kind: str, suffix: str = ""
) -> Column:
    name, switched = "+".join(features), " and ".join(features)
    if len(features) > 1 and name in family.features:
        name = f"({name})"
    what, effect = ("importance", "Rise in") if kind == "difference" else ("reliance", "Factor on")
    meaning = f"{effect} the loss on the {rows.what} when rows swap {switched}"
    estimate = "" if family.exact else " (an estimate, from seeded permutations)"
    info = ColumnInfo(f"{name}_{what}{suffix}", what.capitalize(), meaning + estimate)
    return Column(info, partial(reliance, rows=rows, features=features, kind=kind))


def _test_columns(family: Family, test: Scorer) -> Iterator[Column]:
    yield from score_columns(test, ON_EVERY_SPLIT, "test_{}_all", "Test", "all test rows")
    complete = replace(test, mask=family.missing(test.rows).sum(axis=0) == 0)
    rows = f"the {len(complete):,} test rows that miss no feature"
    yield from score_columns(complete, ("acc", "f1"), "test_{}_complete", "Missing data", rows)
    yield from score_columns(test, ("coverage",), "test_{}", "Missing data", "all test rows")
    for name, meaning, compute in (
        ("covered", "Share predicted right of the test rows that the model covers", test.accuracy_covered),
        ("strict", "Share of all test rows that the model covers and predicts right", test.accuracy_strict),
    ):
        size = len(test) if name == "strict" else None  # each model covers its own number of rows
        yield Column(ColumnInfo(f"test_acc_{name}", "Missing data", meaning, "higher", rows=size), compute)
