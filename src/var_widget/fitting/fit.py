"""The steps of `RashomonSet.fit`: choose the tests, find each family of models, and report what was done."""

import math
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray, ratio
from var_widget.core.family import Family
from var_widget.data.quantity import MOST_LABELS
from var_widget.families.ranked import RankedFamilies
from var_widget.fitting.binarise import Tests, choose_tests
from var_widget.fitting.choices import choose_models, choose_threshold
from var_widget.fitting.monotone import cut_signs
from var_widget.fitting.outclassed import outclassed
from var_widget.fitting.process import Run
from var_widget.fitting.report import Report, settings_table
from var_widget.fitting.scorecards import NOT_EXHAUSTIVE, USUAL_TESTS, find_scorecards
from var_widget.fitting.settings import GIVEN, Chosen, Settings
from var_widget.fitting.split import Split
from var_widget.fitting.thresholds import MOST_ROWS
from var_widget.fitting.trees import Trees, TreeSearch, check_engine
from var_widget.fitting.weights import search_weights
from var_widget.progress import progress_line
from var_widget.sources.recipe import SearchRecipe
from var_widget.sources.source import MODEL_TYPE, Options, Source
from var_widget.trees.bitsets import row_bits

NO_SCORECARDS = "There are no scorecards, since no test on its own helps to predict y."
_KEEP_SCORECARDS = "To keep them, fit with models=['trees', 'scorecards']."
_NO_CARDS_TO_LIMIT = "max_tests= has no effect: it limits scorecards, and this fit finds only trees."
_AS_QUANTITY = f"Chosen: y holds fractions, or over {MOST_LABELS} different whole numbers."
_MISSING = {
    "learn": "Each test sends missing values the way that fits the training rows best.",
    "pass": "A missing value passes every test.",
    "fail": "A missing value fails every test.",
}


def fit_source(split: Split, positive: int | None, settings: Settings, options: Options) -> Source:
    """Every tree within the bound and then the scorecards, over tests of the raw columns.

    The report's `threshold`, if it has one, is left for the caller to apply.
    """
    train, test = split.train, split.test
    chosen: Chosen = {}
    if train.target is not None:
        chosen["task"] = "regression", _AS_QUANTITY if settings.task == "auto" else GIVEN
        settings = settings.for_quantity()
    elif settings.min_leaf_rows is not None:
        raise ValueError("min_leaf_rows= is for a quantity. For labels, filter on the column min_leaf_rows.")
    weight = search_weights(train, split.classes, settings.class_weight)
    check_engine(settings, weight)
    models, why = choose_models(settings, len(split.classes))
    chosen["models"] = models, why
    if train.target is None:
        chosen["threshold"] = choose_threshold(settings, train, weight, positive)
    trees, cards = None, None
    with progress_line(settings.progress) as show:
        run = Run(settings.time_limit or math.inf, settings.gigabytes, show)
        run.begin("guessing thresholds")
        tests = choose_tests(split, weight, positive, settings, options, run)
        if test is not None:
            row_bits(tests.schema, test)  # a fault in the test rows shows before the long work
        if "trees" in models:
            trees = TreeSearch(tests, split, weight, settings, run).trees()
        if "scorecards" in models:
            cards = _scorecards(tests, split, weight, positive, settings, run)
    behind = None if trees is None or cards is None else outclassed(cards, trees.family, train)
    card_notes = [NO_SCORECARDS if cards is None else NOT_EXHAUSTIVE] * ("scorecards" in models)
    if "scorecards" not in models and settings.max_tests != USUAL_TESTS:
        card_notes.append(_NO_CARDS_TO_LIMIT)
    if behind and settings.models == "auto":
        assert cards is not None
        card_notes = [f"The {len(cards):,} scorecards found are left out: {behind} {_KEEP_SCORECARDS}"]
        cards, models = None, ["trees"]
        chosen["models"] = models, "Chosen: the scorecards were far behind the trees."
    elif behind:
        card_notes.append(f"The scorecards are far behind the trees: {behind}")
    members = [each for each in (trees.family if trees else None, cards) if each is not None]
    if not members:
        raise ValueError(f"{NO_SCORECARDS} Pass models='trees', which can also combine tests.")
    options.check_size(sum(map(len, members)))

    doubts = [*tests.doubts, *(trees.doubts if trees else ())]
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=3)
    notes = (*doubts, *split.notes, *(trees.notes if trees else ()), *card_notes)
    if "scorecards" in models:
        chosen["max_tests"] = settings.max_tests, "The most conditions in a scorecard."
    chosen |= (trees.chosen if trees else {}) | _others(split, settings)
    report = Report(_summary(trees, cards, tests, split), settings_table(chosen), tests.account, notes)
    family = members[0] if cards is None else RankedFamilies.of(members)
    columns = {MODEL_TYPE: _model_types(members)} if "scorecards" in models else {}
    factors = None if settings.class_weight is None else np.bincount(train.y, weight)
    recipe = SearchRecipe(
        trees.recipe if trees else None,
        0 if cards is None else settings.max_tests,
        () if factors is None else tuple(ratio(factors, np.bincount(train.y, train.weight), 0.0).tolist()),
        dict(tests.directions),
        tests.guessed,
        settings.missing,
        settings.seed,
    )
    return Source(
        family.total, family, train, test, columns=columns, notes=notes, report=report, recipe=recipe
    )


def _scorecards(
    tests: Tests, split: Split, weight: FloatArray | None, positive: int | None, settings: Settings, run: Run
) -> Family | None:
    run.begin("finding the scorecards")
    signs = cut_signs(tests.schema.cuts, tests.directions) * (-1 if positive == 0 else 1)
    return find_scorecards(
        tests.schema,
        split.train,
        split.classes,
        positive or 0,
        settings.max_tests,
        signs,
        lambda _: run.tick(),
        None if settings.class_weight is None else weight,
    )


def _model_types(members: Sequence[Family]) -> pd.Series:
    kinds = pd.Series([member.describe(0).kind for member in members], dtype="string")
    return kinds.take(np.repeat(np.arange(len(members)), list(map(len, members)))).reset_index(drop=True)


def _others(split: Split, settings: Settings) -> Chosen:
    chosen: Chosen = {"missing": (settings.missing, _MISSING[settings.missing])}
    if settings.class_weight is not None:
        chosen["class_weight"] = settings.class_weight, "Given. It changes the search, and not the scores."
    if settings.monotone:
        chosen["monotone"] = (
            dict(settings.monotone),
            f"{GIVEN} It holds for every model's score, for any input.",
        )
    if settings.guesses_as_the_paper:
        rows = f"{MOST_ROWS:,} of the training rows" if len(split.train) > MOST_ROWS else "the training rows"
        recipe = settings.recipe
        chosen["n_estimators"] = recipe.n_estimators, f"Boosted trees that guess thresholds from {rows}."
        chosen["max_depth"] = recipe.max_depth, "Their depth."
        chosen["prune"] = recipe.prune, "Whether tests that boosting can do without are dropped."
    return chosen | {"seed": (settings.seed, "For the test split and for guessing thresholds.")}


def _summary(trees: Trees | None, cards: Family | None, tests: Tests, split: Split) -> str:
    schema, found = tests.schema, ""
    if trees is not None:
        assert trees.family.forest.objective is not None
        best, worst = trees.family.forest.objective[[0, -1]]
        found += f"Trees: {len(trees.family):,}, with objectives from {best:.4f} to {worst:.4f}. "
    if cards is not None:
        sizes = cards.trait("n_tests")
        found += f"Scorecards: {len(cards):,}, of {sizes.min()} to {sizes.max()} conditions. "
    held_out = "no" if split.test is None else f"{len(split.test):,}"
    n_tested = len({cut.column for cut in schema.cuts})
    return (
        f"{found}Tests: {len(schema.cuts)}, on {n_tested} of {len(schema.inputs):,} columns. "
        f"Rows: {len(split.train):,} training and {held_out} test rows."
    )
