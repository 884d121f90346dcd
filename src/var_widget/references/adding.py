"""Give a set references: the user's own models, and the standard ones."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from var_widget.core.family import Family
from var_widget.data.quantity import is_quantity
from var_widget.data.tables import one_or_many
from var_widget.fitting.identifiers import find_identifiers
from var_widget.model_table import ModelTable
from var_widget.names import check_name, listing
from var_widget.references.baselines import STANDARD_NAMES, fit_baselines
from var_widget.references.encoding import CutColumns, Encoding, RawColumns
from var_widget.references.leaks import without_leak
from var_widget.sources import read_source
from var_widget.sources.source import Options

OWN_NAME = "reference"  # of a model that is given without a name


def check_references(given: Any) -> dict[str, Any]:
    """The models of a `reference=` argument, by name."""
    named = {} if given is None else dict(given) if isinstance(given, Mapping) else {OWN_NAME: given}
    for name, model in named.items():
        check_name("reference", name)
        if not hasattr(model, "predict"):
            raise TypeError(
                f"A reference must be a fitted model, not {type(model).__name__}. "
                "To give several, use a dict of them by name."
            )
    return named


def add_references(table: ModelTable, given: Any) -> None:
    """Add or replace the user's own models, all or none."""
    found = {}
    for name, model in check_references(given).items():
        read = partial(read_alone, table, name)
        found[name] = without_leak(table, name, read(model), read)
    table.registry.add_references({name: family for name, (family, _) in found.items()})
    for note in (note for _, note in found.values() if note):
        warnings.warn(note, stacklevel=3)
        table.notes = tuple(dict.fromkeys([note, *table.notes]))


def read_alone(table: ModelTable, name: str, model: Any) -> Family:
    """A family of this one model, with the set's classes."""
    classes = table.require_family("A reference").classes
    train, test = (
        None
        if rows is None
        else (rows.table, classes[rows.y] if rows.target is None else rows.target, rows.weight)
        for rows in (table.train, table.rows)
    )
    family = read_source({name: model}, Options(train, test, missing=table.missing_codes)).family
    assert family is not None
    if family.is_quantity != is_quantity(classes):
        tasks = ("labels", "a quantity")
        raise ValueError(
            f"The set predicts {tasks[is_quantity(classes)]}, but the reference {name!r} predicts "
            f"{tasks[family.is_quantity]}. Fit it on the same y."
        )
    if not family.is_quantity and family.classes.tolist() != classes.tolist():
        raise ValueError(
            f"The set has the labels {listing(classes.tolist())}, but the reference {name!r} has "
            f"{listing(family.classes.tolist())}. Fit it on the same y."
        )
    return family


def lacking_references(table: ModelTable) -> list[str]:
    """The standard references that the set could have, but has not."""
    able = table.family is not None and table.train is not None
    return [name for name in STANDARD_NAMES if able and name not in table.registry.references]


def add_standard_references(table: ModelTable, columns: Iterable[str] | None = None, seed: int = 0) -> None:
    """Fit those that it lacks to these columns of the training rows; by default, to what its models see."""
    family, train = table.require_family("A reference"), table.rows_of("train")
    schema = family.schema
    encoding: Encoding
    if columns is None and schema and any(cut.name in train.table.columns for cut in schema.cuts):
        encoding = CutColumns(schema)
    else:
        read = family.feature_of(train) if columns is None else columns
        encoding = RawColumns.of(train, read, table.missing_codes)
    table.registry.add_references(fit_baselines(lacking_references(table), train, encoding, family, seed))


def add_fitted_references(table: ModelTable, given: Any, *, exclude: Any, seed: int) -> None:
    """For `fit`. The standard references read every column but those to `exclude`, and identifiers."""
    train = table.rows_of("train")
    left_out = {*map(str, [] if exclude is None else one_or_many(exclude)), *find_identifiers(train.table)}
    add_standard_references(table, [name for name in train.table.columns if name not in left_out], seed)
    add_references(table, given)
