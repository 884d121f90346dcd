"""Patterns of missing features, and how the models fare on each.

Three kinds of subset are known by name alone: `missing=A+B` (rows that miss exactly these features),
`missing>=A+B` (at least these) and `without=A+B` (all rows, as if none had these).
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from var_widget.analysis.catalog import ON_SUBSETS, Score, scores
from var_widget.analysis.columns import ColumnSpec
from var_widget.analysis.metrics import Scorer, Subset
from var_widget.arrays import BoolArray, IntArray, ratio
from var_widget.core.family import Family
from var_widget.core.subset import ModelSubset
from var_widget.data.rows import Rows
from var_widget.data.tables import MissingCodes
from var_widget.names import unknown

EXACTLY, AT_LEAST, WITHOUT = "missing=", "missing>=", "without="
NOTHING = "none"
ERRORS = ("rmse", "mean_residual")
LISTED_PATTERNS = 8  # the commonest have their columns listed; the others' appear when asked for


@dataclass(frozen=True)
class Pattern:
    features: tuple[str, ...]
    rows: int

    def subset(self, kind: str = EXACTLY) -> str:
        return subset_name(kind, self.features)


def subset_name(kind: str, features: Sequence[str]) -> str:
    return kind + ("+".join(map(_spelt, features)) or NOTHING)


def _spelt(feature: str) -> str:
    """In quotes where it could be taken for no feature, or for several."""
    is_plain = feature not in ("", NOTHING) and "+" not in feature and not feature.startswith('"')
    return feature if is_plain else json.dumps(feature, ensure_ascii=False)


def patterns(family: Family, rows: Rows, most: int | None = None) -> list[Pattern]:
    """Commonest first."""
    missing, names = family.missing(rows), np.array(family.features, object)
    return [Pattern(tuple(names[missing[:, each[0]]]), len(each)) for each in _rows_by_pattern(missing, most)]


def _rows_by_pattern(missing: BoolArray, most: int | None = None) -> list[IntArray]:
    """The positions of each pattern's rows, commonest pattern first."""
    if not missing.any():
        return [np.arange(missing.shape[1])]
    packed = np.ascontiguousarray(np.packbits(missing, axis=0).T).view(f"V{-(-len(missing) // 8)}").ravel()
    order = np.argsort(packed, kind="stable")
    ranked = packed[order]
    edges = np.concatenate([[0], np.flatnonzero(ranked[1:] != ranked[:-1]) + 1, [len(order)]])
    return [order[edges[i] : edges[i + 1]] for i in np.argsort(-np.diff(edges), kind="stable")[:most]]


def _rows_missing_at_least(missing: BoolArray, exactly: Sequence[IntArray]) -> list[IntArray]:
    """For the rows of each pattern, those that miss its features and perhaps more."""
    # Patterns that start with the same features share the search for them.
    found: dict[tuple[int, ...], IntArray] = {(): np.arange(missing.shape[1])}
    subsets = []
    for own in exactly:
        start: tuple[int, ...] = ()
        rows = found[start]
        for feature in np.flatnonzero(missing[:, own[0]]).tolist():
            if len(rows) == len(own):
                break
            start += (feature,)
            if start not in found:
                found[start] = rows[missing[feature, rows]]
            rows = found[start]
        subsets.append(rows)
    return subsets


def blocks(family: Family, rows: Rows) -> list[Pattern]:
    """The features that some row misses, those always missed together as one. Commonest first."""
    alike: dict[bytes, list[str]] = {}
    for name, lacks in zip(family.features, family.missing(rows), strict=True):
        if lacks.any():
            alike.setdefault(lacks.tobytes(), []).append(name)
    found = [Pattern(tuple(names), int(np.frombuffer(lacks, bool).sum())) for lacks, names in alike.items()]
    return sorted(found, key=lambda block: -block.rows)


def unread_gaps(family: Family, rows: Rows, codes: MissingCodes) -> tuple[list[str], int]:
    """The columns with gaps that no model reads, and the number of rows with no gap in any column."""
    read, names, gappy = family.feature_of(rows), [], family.missing(rows).any(axis=0)
    for name, values in rows.table.items():
        if name not in read and (lacks := codes.mask(values)).any():
            names.append(str(name))
            gappy = gappy | lacks
    return names, len(rows) - int(np.count_nonzero(gappy))


def related(found: Sequence[Pattern], parts: Sequence[Pattern], features: tuple[str, ...]) -> list[Pattern]:
    """Each of some features alone, their combinations, and the patterns that go on to miss more.

    `found` are the rows' patterns and `parts` their blocks. A pattern here may have no rows.
    """
    wanted, rows = set(features), {each.features: each.rows for each in found}
    alone = [block.features for block in parts if wanted.issuperset(block.features)]
    within = [each for each in rows if each and wanted.issuperset(each)]
    beyond = [each for each in rows if wanted < set(each)]
    listed = dict.fromkeys([*alone, *sorted(within, key=len), features, *beyond])
    return [Pattern(each, rows.get(each, 0)) for each in listed]


def scorer_for(family: Family, whole: Scorer, kind: str, features: Sequence[str]) -> Scorer:
    """The rows of one of the named subsets."""
    subset = Subset("pattern", subset_name(kind, features))
    if kind == WITHOUT:
        return replace(whole, rows=whole.rows.hiding(features), subset=subset)
    missing, wanted = family.missing(whole.rows), np.array([name in features for name in family.features])
    mask = np.asarray(missing[wanted].all(axis=0))
    if kind == EXACTLY:
        mask &= ~missing[~wanted].any(axis=0)
    return replace(whole, mask=mask, subset=subset)


def pattern_table(family: Family, whole: Scorer, positions: IntArray | None, at_least: bool) -> pd.DataFrame:
    """One row a pattern, with the spread of some models' scores on it."""
    rows, some, found = whole.rows, ModelSubset.of(family, positions), patterns(family, whole.rows)
    subsets = _rows_by_pattern(family.missing(rows))
    if at_least:
        subsets = _rows_missing_at_least(family.missing(rows), subsets)
    sizes = np.array([len(subset) for subset in subsets])
    table: dict[str, Any] = {"features": [pattern.features for pattern in found], "rows": sizes}
    totals = sizes if rows.weight is None else np.array([rows.weight[subset].sum() for subset in subsets])
    questions = [("coverage", np.ones((len(family.classes), len(rows)), bool), True)]
    questions += [] if family.is_quantity else [("acc", whole.is_class(family), False)]
    for name, hits, covered in questions:
        tallies = map(some.pick, some.family.tally_subsets(rows, hits, subsets, covered=covered))
        low, total, high = np.array([(each.min(), each.sum(), each.max()) for each in tallies], float).T
        for end, weight in (("min", low), ("mean", total / len(some)), ("max", high)):
            table[f"{name}_{end}"] = ratio(weight, totals)
    if family.is_quantity:
        errors = [_errors(some, whole, subset) for subset in subsets]
        table |= {name: np.array([each[name] for each in errors]) for name in errors[0]}
    names = [pattern.subset(AT_LEAST if at_least else EXACTLY) for pattern in found]
    return pd.DataFrame(table, index=pd.Index(names, name="pattern"))


def _errors(some: ModelSubset, whole: Scorer, subset: IntArray) -> dict[str, float]:
    """For a quantity: the errors on some rows of those models that answer them."""
    scorer = replace(whole, mask=np.bincount(subset, minlength=len(whole.rows)) > 0)
    found = {name: pd.Series(some.pick(Score(name, scorer).compute(some.family))) for name in ERRORS}
    return {f"{name}_{end}": found[name].agg(end) for name in ERRORS for end in ("min", "mean", "max")}


def pattern_columns(family: Family, whole: Scorer) -> Iterator[ColumnSpec]:
    commonest = patterns(family, whole.rows, LISTED_PATTERNS + 1)
    for pattern in [each for each in commonest if each.features][:LISTED_PATTERNS]:
        yield from scores(scorer_for(family, whole, EXACTLY, pattern.features), ON_SUBSETS)


def named_pattern(family: Family, whole: Scorer, name: str) -> Scorer | None:
    """The rows of a subset such as "missing=A+B", or None for a name of another form."""
    found = re.fullmatch(rf"({EXACTLY}|{AT_LEAST}|{WITHOUT})(.+)", name, re.S)
    if not found:
        return None
    scorer = scorer_for(family, whole, found[1], _split_features(found[2], family.features))
    if not len(scorer):
        raise ValueError(f"No row of the {whole.rows.what} has the pattern {name!r}. See missing_patterns().")
    return replace(scorer, subset=Subset("pattern", name))


def _split_features(text: str, features: Sequence[str]) -> list[str]:
    """Undo `subset_name`. Quotes may be left out where no other feature is then meant."""
    if text == NOTHING:
        return []
    spellings = [*((_spelt(each), each) for each in features), *((each, each) for each in features)]
    found, rest = [], text + "+"
    while rest:
        first = next((each for each in spellings if rest.startswith(each[0] + "+")), None)
        if first is None:
            raise ValueError(unknown("feature", rest.partition("+")[0], features))
        found.append(first[1])
        rest = rest[len(first[0]) + 1 :]
    return found
