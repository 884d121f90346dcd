"""What every reader takes, and what it gives."""

from collections.abc import Mapping, ValuesView
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.core.family import Family
from var_widget.data.column_names import End
from var_widget.data.rows import Rows, read_rows
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.families.trees import TreeFamily
from var_widget.names import check_columns
from var_widget.sources.recipe import SearchRecipe
from var_widget.trees.bitsets import row_bits
from var_widget.trees.forest import Forest

MAX_MODELS = 100_000_000
MODEL_TYPE = "model_type"  # the column that tells the kinds of model apart


@dataclass(frozen=True)
class Options:
    """The keywords of `RashomonSet` that readers need."""

    train: Any = None
    test: Any = None
    features: Any = None
    missing: MissingCodes = field(default_factory=MissingCodes)
    keep: int | None = None  # best= or sample=
    seed: int = 0
    sheet: str | None = None
    direction: str | None = None
    missing_passes: bool = False  # in the trees of an enumerator, which does not record it

    def check_size(self, total: int) -> None:
        """Readers call this as soon as they know the number of models."""
        if total == 0:
            raise ValueError("The set holds no models.")
        if min(total, self.keep or total) > MAX_MODELS:
            raise ValueError(
                f"The set has {total:,} models, and at most {MAX_MODELS:,} can be held at once. Pass "
                "best=1_000_000 for those of lowest objective, or sample=1_000_000 for a uniform sample."
            )


@dataclass(frozen=True)
class Source:
    """All of a source's models. Arrays have one value for each, in order."""

    total: int
    family: Family | None = None  # None where the models are known only by their metrics
    train: Rows | None = None
    test: Rows | None = None
    index: IntArray | None = None  # the models' own indices, ascending, where they are not 0, 1, 2 and so on
    names: Array | None = None
    columns: Mapping[str, pd.Series] = field(default_factory=dict)  # numbers or text that come with it
    notes: tuple[str, ...] = ()  # what the user must know to read the set rightly
    report: Any = None  # how `RashomonSet.fit` made it
    recipe: SearchRecipe | None = None  # where its search can be run again
    better: Mapping[str, End | None] = field(default_factory=dict)  # where a column's name does not tell


def is_collection(source: object) -> bool:
    return isinstance(source, list | tuple | Mapping | ValuesView | pd.Series | np.ndarray)


def named_entries(source: Any) -> tuple[list[str], list[Any]]:
    """The names, if there are any, and the models. What is no collection is one model."""
    if not is_collection(source):
        return [], [source]
    is_named = isinstance(source, Mapping) or (
        isinstance(source, pd.Series) and source.index.dtype.kind == "O"
    )
    pairs = list(source.items() if is_named else source)
    if all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        return [str(name) for name, _ in pairs], [model for _, model in pairs]
    return [], pairs


def needs_models(what: str) -> str:
    return f"{what} needs the models themselves, and this set is only a table of their metrics."


def tree_source(
    forest: Forest, schema: Schema, classes: Array, options: Options, own: Rows | None = None
) -> Source:
    """A source of trees, with the user's rows checked against it. `own` is the training rows it holds."""
    options.check_size(forest.size)
    schema = (schema.passing_missing() if options.missing_passes else schema).grouped(options.features)
    train = (
        own if options.train is None else read_rows(options.train, "training data", classes, schema.layouts)
    )
    test = None if options.test is None else read_rows(options.test, "test data", classes, schema.layouts)
    schema = schema.with_categories(own or train)
    if train is not None:
        schema = replace(schema, missing=schema.missing.held_in(train.table))
    splits = [rows for rows in (train, test) if rows is not None]
    known = [name for rows in splits for name in rows.table.columns] + [cut.column for cut in schema.cuts]
    check_columns(options.missing.by_column, known, "missing_values=")
    for rows in splits:
        row_bits(schema, rows)
    family = TreeFamily(forest, schema, classes, train)
    return Source(forest.size, family, train, test)
