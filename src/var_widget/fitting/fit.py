"""The steps of `RashomonSet.fit`: guess tests, choose settings, run an engine, and check what it gives."""

import math
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray
from var_widget.data.schema import Schema
from var_widget.data.tables import one_or_many
from var_widget.families.trees import TreeFamily
from var_widget.fitting.choices import choose_engine, choose_regularization, widest_adder
from var_widget.fitting.engines import choose_adder, find_best_trees, find_trees
from var_widget.fitting.features import read_feature, spelling_notes
from var_widget.fitting.leaks import giveaway_notes, identifier_notes
from var_widget.fitting.problem import Bound, Problem
from var_widget.fitting.process import Run
from var_widget.fitting.report import Report, features_table, settings_table
from var_widget.fitting.settings import Settings
from var_widget.fitting.split import Split
from var_widget.fitting.thresholds import MOST_ROWS, given_cuts, guess_cuts, passes_of
from var_widget.fitting.weights import search_weights
from var_widget.names import check_columns
from var_widget.progress import progress_line
from var_widget.sources.buckets import score_buckets
from var_widget.sources.source import Options, Source
from var_widget.trees.bitsets import row_bits
from var_widget.trees.forest import Forest, open_graph
from var_widget.trees.graph import Graph

Chosen = dict[str, tuple[Any, str]]  # a keyword's value, and why
GIVEN = "Given."


def fit_source(split: Split, thresholds: Any, exclude: Any, settings: Settings, options: Options) -> Source:
    """Every tree within the bound, over tests of the raw columns."""
    train, test = split.train, split.test
    weight = search_weights(train, split.classes, settings.class_weight)
    _check_engine(settings, weight)
    with progress_line(settings.progress) as show:
        run = Run(settings.time_limit or math.inf, settings.gigabytes, show)
        run.begin("guessing thresholds")
        schema, features, doubts = _binarised(split, weight, thresholds, exclude, settings, options, run)
        if test is not None:
            row_bits(schema, test)  # a fault in the test rows shows before the long work
        problem, chosen = _problem(schema, split, weight, settings)
        engine, _ = chosen["engine"] = choose_engine(problem, settings.engine)
        bound = settings.bound
        if bound is None:
            run.begin("choosing the bound")
            widest = widest_adder(problem)
            adder, best = run.call(choose_adder, _quickest(problem, engine), problem, widest)
            why = (
                "as wide as still counts as equally good" if adder == widest else "for a set of a handy size"
            )
            chosen["rashomon_bound_adder"] = adder, f"Chosen: {why}."
            bound = Bound("rashomon_bound", best + adder)
        else:
            chosen[bound.name] = bound.value, GIVEN
        run.begin(f"finding the trees with {'the built-in search' if engine == 'builtin' else engine}")
        if settings.best and not problem.is_plain:
            graph, is_whole = run.call(find_best_trees, problem, bound, settings.best)
        else:
            graph, is_whole = run.call(find_trees, engine, problem, bound), True
    forest = _checked(graph, bound, problem, schema, split)
    options.check_size(forest.size)
    if not is_whole:
        doubts = [*doubts, _narrowed(forest, bound)]
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    notes = (*doubts, *split.notes)
    report = Report(
        _summary(forest, schema, split), settings_table(chosen | _others(split, settings)), features, notes
    )
    family = TreeFamily(forest, schema, split.classes, train)
    return Source(forest.size, family, train, test, notes=notes, report=report)


def _check_engine(settings: Settings, weight: FloatArray | None) -> None:
    if settings.engine not in (None, "builtin") and (weight is not None or settings.loss == "squared"):
        asked = "loss='squared'" if weight is None else "sample_weight= or class_weight="
        raise ValueError(
            f"engine={settings.engine!r} only counts errors on equal rows, and cannot take {asked}. "
            "Pass engine='builtin', or leave it out."
        )


def _quickest(problem: Problem, engine: str) -> str:
    """The engine for trying out bounds. treefarms would start from nothing for each one."""
    return choose_engine(problem, None)[0] if engine == "treefarms" else engine


def _binarised(
    split: Split,
    weight: FloatArray | None,
    thresholds: Any,
    exclude: Any,
    settings: Settings,
    options: Options,
    run: Run,
) -> tuple[Schema, pd.DataFrame, list[str]]:
    """The tests that trees may make, the report's account of them, and doubts about the columns."""
    table = split.train.table
    excluded = [] if exclude is None else [str(name) for name in one_or_many(exclude)]
    check_columns(excluded, table.columns, "exclude=")
    check_columns(options.missing.by_column, table.columns, "missing_values=")
    tested = {} if split.test is None else {name: [column] for name, column in split.test.table.items()}
    features = {
        name: read_feature(table[name], options.missing, tested.get(name, ()), strict=name not in excluded)
        for name in table.columns
    }
    for name, sign in split.identifiers.items():
        features[name] = replace(features[name], left_out=f"It is an identifier: {sign}.")
    given = given_cuts(thresholds, features)
    if both := [name for name in excluded if given.get(name)]:
        raise ValueError(f"{both[0]!r} is in both thresholds= and exclude=. Take it out of one.")

    schema = Schema((), options.missing, tuple(table.columns))
    free = [
        each for name, each in features.items() if not (each.left_out or name in given or name in excluded)
    ]
    guessed, kept = guess_cuts(free, schema, replace(split.train, weight=weight), settings, run.tick)
    cuts = [
        cut for name in features for cut in given.get(name, [each for each in kept if each.column == name])
    ]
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
        *spelling_notes(features[name] for name in dict.fromkeys(cut.column for cut in cuts)),
    ]
    return schema, account, doubts


def _problem(
    schema: Schema, split: Split, weight: FloatArray | None, settings: Settings
) -> tuple[Problem, Chosen]:
    loss, depth, price = settings.loss, settings.depth_budget, settings.regularization
    chosen: Chosen = {"loss": (loss, GIVEN), "depth_budget": (depth, GIVEN), "regularization": (price, GIVEN)}
    if loss == "auto":
        chosen["loss"] = (loss := "error"), "The default: the share of training errors."
    if settings.class_weight is not None:
        chosen["class_weight"] = settings.class_weight, "Given. It changes the search, and not the scores."
    if depth is None:
        chosen["depth_budget"] = (depth := 4), "The default: three levels of splits."
    problem = Problem(passes_of(schema.cuts, schema, split.train), split.train.y, depth, 0.0, loss, weight)
    if price is None:
        price, _ = chosen["regularization"] = choose_regularization(problem)
    return replace(problem, regularization=price), chosen


def _checked(graph: Graph, bound: Bound, problem: Problem, schema: Schema, split: Split) -> Forest:
    if not len(graph.roots):
        raise ValueError(
            f"No tree has an objective within {bound.name}={bound.value:g}. Raise it, or pass "
            "rashomon_bound_adder=0.01, which counts from the best tree."
        )
    forest = open_graph(graph)
    if not problem.is_plain:
        return forest
    errors, n_leaves = score_buckets(forest, schema, split.classes, split.train)
    scored = errors.sum(axis=0) / len(split.train) + problem.regularization * n_leaves
    assert forest.objective is not None
    if not np.allclose(scored, forest.objective, rtol=0, atol=1e-4):
        raise RuntimeError("The engine's trees do not have the objectives it gave. Try another engine=.")
    return forest


def _narrowed(forest: Forest, bound: Bound) -> str:
    assert forest.objective is not None
    return (
        f"{bound.name}={bound.value:g} holds too many trees to list. These are exactly its best, but the "
        f"total and the ranges cover only the {forest.size:,} trees up to an objective of "
        f"{forest.objective[-1]:.4f}."
    )


def _others(split: Split, settings: Settings) -> Chosen:
    rows = f"{MOST_ROWS:,} of the training rows" if len(split.train) > MOST_ROWS else "the training rows"
    return {
        "n_estimators": (settings.n_estimators, f"Boosted trees that guess thresholds from {rows}."),
        "max_depth": (settings.max_depth, "Their depth."),
        "prune": (settings.prune, "Whether tests that boosting can do without are dropped."),
        "seed": (settings.seed, "For the test split and for boosting."),
    }


def _summary(forest: Forest, schema: Schema, split: Split) -> str:
    assert forest.objective is not None
    held_out = "no" if split.test is None else f"{len(split.test):,}"
    best, worst = forest.objective[[0, -1]]
    n_tested = len({cut.column for cut in schema.cuts})
    return (
        f"Trees: {forest.size:,}, with objectives from {best:.4f} to {worst:.4f}. "
        f"Tests: {len(schema.cuts)}, on {n_tested} of {len(schema.inputs):,} columns. "
        f"Rows: {len(split.train):,} training and {held_out} test rows."
    )
