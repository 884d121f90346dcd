"""The tests that a fit's models choose from: given or guessed, each with a side for missing values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray, IntArray
from var_widget.data.schema import Schema
from var_widget.data.tables import one_or_many
from var_widget.fitting.features import read_feature, spelling_notes
from var_widget.fitting.guessing import default_cuts
from var_widget.fitting.leaks import giveaway_notes, identifier_notes
from var_widget.fitting.monotone import read_directions
from var_widget.fitting.process import Run
from var_widget.fitting.report import features_table
from var_widget.fitting.settings import Settings
from var_widget.fitting.sides import with_sides
from var_widget.fitting.split import Split
from var_widget.fitting.thresholds import given_cuts, guess_cuts, passes_of
from var_widget.names import check_columns
from var_widget.sources.source import Options


@dataclass(frozen=True)
class Tests:
    schema: Schema
    spare: IntArray  # the cuts that a tree search may do without, the most useful first
    directions: Mapping[str, int]  # as `read_directions` gives them
    account: pd.DataFrame  # the report's table of features
    doubts: list[str]  # about the columns
    guessed: tuple[str, ...]  # the columns that were left to guessing


def choose_tests(
    split: Split,
    weight: FloatArray | None,
    positive: int | None,
    settings: Settings,
    options: Options,
    run: Run,
) -> Tests:
    table, exclude = split.train.table, settings.exclude
    excluded = [] if exclude is None else [str(name) for name in one_or_many(exclude)]
    check_columns(excluded, table.columns, "exclude=")
    check_columns(options.missing.by_column, table.columns, "missing_values=")
    tested: dict[Any, Any] = (
        {} if split.test is None else {name: [own] for name, own in split.test.table.items()}
    )
    features = {
        name: read_feature(table[name], options.missing, tested.get(name, ()), strict=name not in excluded)
        for name in table.columns
    }
    for name, sign in split.identifiers.items():
        features[name] = replace(features[name], left_out=f"It is an identifier: {sign}.")
    given = given_cuts(settings.thresholds, features)
    if both := [name for name in excluded if given.get(name)]:
        raise ValueError(f"{both[0]!r} is in both thresholds= and exclude=. Take it out of one.")
    directions = read_directions(settings.monotone, features, positive if split.train.target is None else 1)

    schema = Schema((), options.missing.held_in(table), tuple(table.columns))
    weighted = replace(split.train, weight=weight)
    free = [
        each for name, each in features.items() if not (each.left_out or name in given or name in excluded)
    ]
    if settings.guesses_as_the_paper:
        (guessed, kept), ranked = guess_cuts(free, schema, weighted, settings, run.tick), []
    else:
        ranked = default_cuts(free, weighted, settings.missing, directions, settings.seed, run.tick)
        guessed, kept = None, sorted(ranked, key=lambda cut: (cut.column, cut.comparisons))
    cuts = [
        cut for name in features for cut in given.get(name, [each for each in kept if each.column == name])
    ]
    cuts = with_sides(cuts, schema, weighted, settings.missing)
    passes = passes_of(cuts, schema, split.train)
    cuts = [cut for cut, passed in zip(cuts, passes.T, strict=True) if passed.any() and not passed.all()]
    grouping = [values if isinstance(values, str) else name for name, values in split.groups.items()]
    account = features_table(features.values(), cuts, guessed, given, excluded, grouping)
    if not cuts:
        reasons = "".join(f"\n  {name}: {done}" for name, done in account["done"].head(10).items())
        raise ValueError(f"No column of X gives a test that splits the training rows.{reasons}")
    schema = replace(schema, cuts=tuple(cuts)).grouped(options.features)
    unasked = {name: sign for name, sign in split.identifiers.items() if name not in (*given, *excluded)}
    doubts = [
        *giveaway_notes(schema, split.train),
        *identifier_notes(unasked),
        *spelling_notes(
            (features[name] for name in dict.fromkeys(cut.column for cut in cuts)), split.classes
        ),
    ]
    position = {cut.sending_missing(False): at for at, cut in enumerate(cuts)}
    spare = np.array([position[cut] for cut in ranked if cut in position], np.intp)
    return Tests(schema, spare, directions, account, doubts, tuple(each.name for each in free))
