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

from var_widget.analysis.columns import Column, ColumnInfo
from var_widget.analysis.groups import subset_columns
from var_widget.analysis.metrics import Scorer
from var_widget.analysis.spread import spread
from var_widget.arrays import IntArray
from var_widget.data.family import Family
from var_widget.data.rows import Rows
from var_widget.names import unknown

EXACTLY, AT_LEAST, WITHOUT = "missing=", "missing>=", "without="
NOTHING = "none"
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


def patterns(family: Family, rows: Rows) -> list[Pattern]:
    """Commonest first."""
    missing = family.missing(rows)
    if not missing.any():
        return [Pattern((), len(rows))]
    packed = np.ascontiguousarray(np.packbits(missing, axis=0).T)
    _, first, counts = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
    names = np.array(family.features, object)
    order = np.argsort(-counts, kind="stable")
    return [Pattern(tuple(names[missing[:, first[i]]]), int(counts[i])) for i in order]


def blocks(family: Family, rows: Rows) -> list[Pattern]:
    """The features that some row misses, those always missed together as one. Commonest first."""
    alike: dict[bytes, list[str]] = {}
    for name, lacks in zip(family.features, family.missing(rows), strict=True):
        if lacks.any():
            alike.setdefault(lacks.tobytes(), []).append(name)
    found = [Pattern(tuple(names), int(np.frombuffer(lacks, bool).sum())) for lacks, names in alike.items()]
    return sorted(found, key=lambda block: -block.rows)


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
    if kind == WITHOUT:
        return replace(whole, rows=whole.rows.hiding(features))
    missing, wanted = family.missing(whole.rows), np.array([name in features for name in family.features])
    mask = np.asarray(missing[wanted].all(axis=0))
    if kind == EXACTLY:
        mask &= ~missing[~wanted].any(axis=0)
    return replace(whole, mask=mask)


def pattern_table(family: Family, whole: Scorer, positions: IntArray | None, at_least: bool) -> pd.DataFrame:
    """One row a pattern. `best_model` is a position."""
    kind, table = AT_LEAST if at_least else EXACTLY, dict[str, dict[str, Any]]()
    for pattern in patterns(family, whole.rows):
        scorer = scorer_for(family, whole, kind, pattern.features)
        coverage, acc = (
            spread(count(family), len(scorer), positions) for count in (scorer.covered, scorer.right)
        )
        row = table[pattern.subset(kind)] = {"features": pattern.features, "rows": len(scorer)}
        for name, found in (("coverage", coverage), ("acc", acc)):
            row |= {f"{name}_min": found.min, f"{name}_mean": found.mean, f"{name}_max": found.max}
        row["best_model"] = acc.best
    return pd.DataFrame.from_dict(table, orient="index").rename_axis("pattern")


def pattern_columns(family: Family, whole: Scorer, split: str) -> Iterator[Column]:
    for pattern in [each for each in patterns(family, whole.rows) if each.features][:LISTED_PATTERNS]:
        scorer = scorer_for(family, whole, EXACTLY, pattern.features)
        yield from subset_columns(scorer, split, pattern.subset(), "Missing patterns")


def columns_like(name: str, family: Family, whole: Scorer, split: str) -> list[Column]:
    """The columns of the subset in a name such as "test_acc[missing=A+B]", or none for another name."""
    found = re.fullmatch(rf"{split}_\w+\[({EXACTLY}|{AT_LEAST}|{WITHOUT})(.+)\]", name, re.S)
    if not found:
        return []
    kind, subset = found[1], found[1] + found[2]
    scorer = scorer_for(family, whole, kind, _split_features(found[2], family.features))
    if not len(scorer):
        raise ValueError(
            f"No row of the {whole.rows.what} has the pattern {subset!r}. See missing_patterns()."
        )
    meaning = f"Share predicted right of the rows of {subset} that the model covers"
    info = ColumnInfo(f"{split}_acc_covered[{subset}]", "Missing patterns", meaning, "higher")
    return [*subset_columns(scorer, split, subset, info.group), Column(info, scorer.accuracy_covered)]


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
