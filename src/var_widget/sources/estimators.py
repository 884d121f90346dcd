"""Read one fitted classifier or regressor, or a list or dict of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array
from var_widget.core.family import Family
from var_widget.data.cuts import Cut
from var_widget.data.quantity import QUANTITY, is_quantity, looks_like_quantity
from var_widget.data.rows import Rows, classes_of, labelled_rows, read_split, read_weight
from var_widget.data.schema import Schema
from var_widget.data.tables import has_names
from var_widget.estimators.anatomy import (
    final_step,
    is_pipeline,
    is_randomized,
    is_regressor,
    kind_of,
    own_labels,
)
from var_widget.estimators.copies import copies_of
from var_widget.estimators.inputs import Inputs, settled, spaceless
from var_widget.estimators.model import Estimator, Feed, Regressor
from var_widget.estimators.native import Native, Unusable, adapted, library_of
from var_widget.families.estimators import EstimatorFamily, Pool
from var_widget.families.listed_trees import FittedTrees
from var_widget.names import check_columns, listing
from var_widget.sources.source import MODEL_TYPE, Options, Source, is_collection, named_entries


def accepts(source: Any) -> bool:
    if not is_collection(source):
        return _is_model(source)
    return not len(source) or any(
        hasattr(each, "fit") or hasattr(each, "predict") for each in named_entries(source)[1]
    )


def read(source: Any, options: Options) -> Source:
    names, originals = ([], [source]) if _is_model(source) else named_entries(source)
    options.check_size(len(originals))
    titles = [f"model {name!r}" for name in names or range(len(originals))]
    found = read_models(originals, titles, options)
    if not names:
        return found
    return replace(found, names=np.array(names, object), columns={"name": pd.Series(names), **found.columns})


def read_models(
    originals: Sequence[Any], titles: Sequence[str], options: Options, owners: Mapping[str, str] | None = None
) -> Source:
    """Messages call the models by `titles`. `owners` gives columns their features, as `features=` would."""
    estimators, notes = _own_copies(originals, titles)
    kinds = [kind_of(each) for each in estimators]
    labels = [f"{title} ({kind})" for title, kind in zip(titles, kinds, strict=True)]
    for estimator, label in zip(estimators, labels, strict=True):
        _check_usable(estimator, label)
    _check_distinct(originals, titles)
    notes += _note_randomized(estimators, labels, options.seed)

    given = {"training data": options.train, "test data": options.test}
    given = {what: split for what, split in given.items() if split is not None}
    if not given:
        raise ValueError("Models need rows to be scored on. Pass test=(X_test, y_test), train=, or both.")
    inputs = [Inputs.of(each) for each in estimators]
    splits = _read_splits(given, [None if own.is_made_up else own.names for own in inputs])
    table, X = next(iter(splits.values()))[0], next(iter(given.values()))[0]
    classes = _classes(estimators, labels, pd.concat([y for _, y in splits.values()]))
    rows = {
        what: labelled_rows(t, y, what, classes, read_weight(given[what], t, what))
        for what, (t, y) in splits.items()
    }
    train, test = rows.get("training data"), rows.get("test data")

    wrapper = Regressor if is_quantity(classes) else Estimator
    columns, feeds, models = tuple(table.columns), dict[Inputs, Feed](), []
    for estimator, label, own in zip(estimators, labels, inputs, strict=True):
        if own not in feeds:
            feeds[own] = own.feed(columns, X, label)
            for each in rows.values():
                feeds[own].check(each.table, each.what, label)
        model = wrapper(estimator, label, feeds[own], (columns, feeds[own].columns), classes, options.seed)
        models.append(settled(model, table) if own.names is None and has_names(X) else model)

    fed = {name for feed in {model.feed for model in models} for name in feed.columns}
    feature_of = (
        _feature_of(columns, options)
        if owners is None
        else {name: owners.get(name, name) for name in columns}
    )
    feature_of = {name: feature for name, feature in feature_of.items() if name in fed}
    pool = Pool(tuple(models), feature_of, options.missing, train, max(map(len, rows.values())), options.seed)
    family: Family
    if pool.loads.sum() <= 1:
        family = FittedTrees(models, feature_of, options.missing, train)
        for each in rows.values():
            family.missing(each)  # puts the rows through every cut, so that bad values are named now
    else:
        family = EstimatorFamily(pool)
        notes += _predict(family, list(rows.values()))
    return Source(len(models), family, train, test, columns={MODEL_TYPE: pd.Series(kinds)}, notes=notes)


def _is_model(source: object) -> bool:
    return callable(getattr(source, "predict", None))


def _own_copies(originals: Sequence[Any], titles: Sequence[str]) -> tuple[list[Any], tuple[str, ...]]:
    """The models as classifiers that the user's later changes cannot reach, and a note on any exception."""
    # The adapter of statsmodels results makes its own copy.
    copies = copies_of([None if library_of(each) == "statsmodels" else each for each in originals])
    estimators, shared = [], []
    for original, own, title in zip(originals, copies, titles, strict=True):
        try:
            estimators.append(adapted(original if own is None else own))
        except Unusable as error:
            raise TypeError(f"Cannot use {title} ({kind_of(original)}): {error}") from None
        if own is original:
            shared.append(title)
    note = f"Could not copy {listing(shared, 3, str)}, so a refit would change this set's later results."
    return estimators, (note,) * bool(shared)


def _check_distinct(originals: Sequence[Any], titles: Sequence[str]) -> None:
    """`fit` returns its own object, and a pipeline fits its steps in place, so a loop can repeat a model."""
    first = dict[int, int]()
    for place, model in enumerate(originals):
        last = model
        while is_pipeline(last):
            last = last.steps[-1][1]
        if (earlier := first.setdefault(id(last), place)) != place:
            how = "are the same object" if model is originals[earlier] else "end in the same object"
            raise ValueError(
                f"{titles[earlier].replace('m', 'M', 1)} and {titles[place]} {how}, so each fit replaced the "
                "one before, and only the last is left. Fit a new object each time, as in "
                "sklearn.base.clone(model).set_params(...).fit(X, y)."
            )


def _note_randomized(estimators: Sequence[Any], labels: Sequence[str], seed: int) -> tuple[str, ...]:
    drawn = [label for each, label in zip(estimators, labels, strict=True) if is_randomized(final_step(each))]
    note = (
        f"The predictions of {listing(drawn, 3, str)} are random. This set shows one draw, with seed={seed}."
    )
    return (note,) * bool(drawn)


def _check_usable(estimator: Any, label: str) -> None:
    from sklearn.base import BaseEstimator, is_classifier

    if hasattr(estimator, "cv_results_") and not hasattr(estimator, "best_estimator_"):
        raise ValueError(
            f"Cannot use {label}: with refit=False a search keeps no model. Fit it with refit=True, or pass "
            "it alone, without train= or test=, to see its table of results."
        )
    if isinstance(estimator, type) or not hasattr(estimator, "predict"):
        raise TypeError(f"Cannot use {label}: it is not a fitted model with a predict method.")
    classes = own_labels(estimator)
    if classes is None and isinstance(estimator, BaseEstimator):
        if is_regressor(estimator) and _is_fitted(estimator):
            return
        if is_classifier(estimator) or is_regressor(estimator) or _is_unfitted_reduction(estimator):
            raise ValueError(f"Cannot use {label}: it is not fitted. Call its fit(X, y) first.")
        raise TypeError(
            f"Cannot use {label}: it is neither a classifier nor a regressor. "
            "For other models, pass a table of their metrics."
        )
    if classes is not None and np.ndim(classes[0]):
        raise ValueError(f"Cannot use {label}: it predicts several labels for each row, not one.")


def _is_fitted(estimator: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(estimator)
    except NotFittedError:
        return False
    return True


def _is_unfitted_reduction(estimator: Any) -> bool:
    is_reduction = library_of(estimator) == "fairlearn" and ".reductions." in type(estimator).__module__
    return is_reduction and not hasattr(estimator, "predictors_")


def _read_splits(
    given: Mapping[str, Any], own_names: Sequence[tuple[str, ...] | None]
) -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    """An array's columns are those of the other split, or else those that the models know."""
    pairs = {what: split for what, split in given.items() if isinstance(split, tuple | list) and split}
    splits = {what: read_split(split, what) for what, split in pairs.items() if has_names(split[0])}
    layouts = [tuple(table.columns) for table, _ in splits.values()]
    if not splits:
        layouts = sorted({names for names in own_names if names})
        if len({tuple(map(spaceless, names)) for names in layouts}) > 1:
            raise ValueError(
                "The models were fitted on different columns, or orders of columns, so an array cannot serve "
                "them all. Pass X as a DataFrame."
            )
    return {what: splits.get(what) or read_split(split, what, layouts) for what, split in given.items()}


def _classes(estimators: Sequence[Any], labels: Sequence[str], y: pd.Series) -> Array:
    tasks = {is_regressor(each): label for each, label in zip(estimators, labels, strict=True)}
    if True in tasks and False in tasks:
        raise ValueError(
            f"The models must predict the same thing, but {tasks[False]} predicts labels and {tasks[True]} "
            "a quantity. Open them as two sets."
        )
    if True in tasks or (False not in tasks and looks_like_quantity(y)):
        return QUANTITY
    seen, known = classes_of(y).tolist(), list[Any]()
    for estimator, label in zip(estimators, labels, strict=True):
        if isinstance(estimator, Native):
            estimator.match_labels(seen)
        fitted_on = own_labels(estimator)
        own = seen if fitted_on is None else np.asarray(fitted_on).tolist()
        if not (set(own) <= set(seen) or set(seen) <= set(own)):
            raise ValueError(
                f"The data has the labels {listing(seen)}, but {label} predicts {listing(own)}. "
                "Fit every model on the same labels, and pass those as y."
            )
        known += [each for each in own if each not in known]
    return classes_of(pd.Series(known, dtype=object))


def _feature_of(columns: Sequence[str], options: Options) -> dict[str, str]:
    """The feature of each column: the column itself, unless features= groups it."""
    check_columns(options.missing.by_column, columns, "missing_values=")
    whole_columns = Schema(tuple(Cut(name, name, name, ()) for name in columns)).grouped(options.features)
    return {cut.column: cut.feature for cut in whole_columns.cuts}


def _predict(family: EstimatorFamily, splits: Sequence[Rows]) -> tuple[str, ...]:
    """Call every model now, so that one that fails is named at once. Notes those that refuse rows."""
    refuses = np.zeros(len(family), bool)
    for rows in splits:
        refuses |= family.tally(rows, np.ones((len(family.classes), len(rows)), bool)) < rows.total
    if not refuses.any():
        return ()
    first, others = family.pool.models[refuses.argmax()].label, int(refuses.sum()) - 1
    return (
        f"Rows with missing values get no prediction from {first}{f' and {others:,} more' * bool(others)}. "
        + (
            "Its errors are known only on rows without them."
            if family.is_quantity
            else "There they count as wrong, and as not covered."
        ),
    )
