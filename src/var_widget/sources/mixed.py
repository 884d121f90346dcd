"""Read a list or dict that holds whole sets or our own trees and scorecards, alone or beside others."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import Array, IntArray
from var_widget.core.family import Family
from var_widget.data.quantity import is_quantity
from var_widget.data.rows import Rows, read_rows
from var_widget.data.schema import Schema, read_grouping
from var_widget.families.listed_scorecards import ListedScorecards
from var_widget.families.listed_trees import ListedTrees
from var_widget.families.mixed import MixedFamily, Run
from var_widget.names import check_columns, listing
from var_widget.scorecards.scorecard import Scorecard
from var_widget.sources import estimators, praxis, treefarms
from var_widget.sources.source import MAX_MODELS, MODEL_TYPE, Options, Source, named_entries
from var_widget.trees.readable import ReadableModel

ENUMERATORS = [treefarms, praxis]
TEXT: Any = "string"  # with pyarrow, millions of texts then need no object each


@dataclass(frozen=True)
class Member:
    """One family of the mix, and the entries of the user's list that it holds."""

    family: Family
    entries: Sequence[int]
    source: Source
    is_set: bool = False  # it is one entry of many models


def accepts(source: object) -> bool:
    entries = named_entries(source)[1]
    return any(isinstance(each, ReadableModel) or _is_set(each) for each in entries)


def _is_set(entry: object) -> bool:
    return isinstance(entry, Source) or any(reader.accepts(entry) for reader in ENUMERATORS)


def read(source: Any, options: Options) -> Source:
    names, entries = named_entries(source)
    titles = [f"model {name!r}" for name in names or range(len(entries))]
    sets = [_read_set(entry, i, titles[i], options) for i, entry in enumerate(entries) if _is_set(entry)]
    if (total := sum(len(member.family) for member in sets)) > MAX_MODELS:
        raise ValueError(
            f"The sets hold {total:,} models, and at most {MAX_MODELS:,} can be mixed. Put "
            "RashomonSet(rset, best=1_000_000) in the list in place of the largest."
        )

    def joined(train: Any) -> Source:
        test = _borrowed(sets, "test") if options.test is None else options.test
        return _joined(entries, names, titles, sets, replace(options, train=train, test=test))

    if options.train is not None or (borrowed := _borrowed(sets, "train")) is None:
        return joined(options.train)
    try:
        return joined(borrowed)
    except ValueError:
        # An enumerator holds only binary columns, which the other models may not be able to read.
        if options.test is None and _borrowed(sets, "test") is None:
            raise
    found = joined(None)
    note = "Not every model can read the training rows of the set in the list. Pass others as train=."
    return replace(found, notes=(*found.notes, note))


def _read_set(entry: Any, position: int, title: str, options: Options) -> Member:
    if isinstance(entry, Source):
        source = entry
    else:
        read = next(reader.read for reader in ENUMERATORS if reader.accepts(entry))
        source = read(entry, replace(options, features=None))
        if features := _known(options.features, [source.family.schema]):
            source = read(entry, replace(options, features=features))
    if source.family is None:
        raise ValueError(f"Cannot mix in {title}: it is only a table of metrics, and has no models to score.")
    return Member(source.family, [position], source, is_set=True)


def _borrowed(sets: Sequence[Member], data: str) -> tuple[Any, ...] | None:
    """The "train" or "test" rows of the first set that has them."""
    for member in sets:
        if (rows := getattr(member.source, data)) is not None:
            return (
                rows.table,
                member.family.classes[rows.y] if rows.target is None else rows.target,
                rows.weight,
            )
    return None


def _joined(
    entries: Sequence[Any],
    names: Sequence[str],
    titles: Sequence[str],
    sets: Sequence[Member],
    options: Options,
) -> Source:
    members = list(sets)
    ours = [i for i, entry in enumerate(entries) if isinstance(entry, ReadableModel)]
    others = [
        i for i, entry in enumerate(entries) if not (isinstance(entry, ReadableModel) or _is_set(entry))
    ]
    schemas = [each.family.schema for each in sets] + [entries[i].schema for i in ours]
    labelled = [(each.family.classes, each.entries[0]) for each in sets] + [
        (entries[i].classes_, i) for i in ours
    ]
    if others:
        features = _features(schemas, options)
        shared = estimators.read_models(
            [entries[i] for i in others], [titles[i] for i in others], options, features
        )
        assert shared.family is not None
        members.append(Member(shared.family, others, shared))
        labelled.append((shared.family.classes, others[0]))
    classes = _same_classes(labelled, titles)
    if not others:
        layouts = [*(each.family.layouts for each in sets), *(entries[i].layouts for i in ours)][0]
        train, test = (
            None if split is None else read_rows(split, what, classes, layouts)
            for split, what in ((options.train, "training data"), (options.test, "test data"))
        )
        shared = Source(0, None, train, test)
    members += _listed(entries, ours, shared.train, options)

    runs = list(_runs(members))
    family = members[0].family
    if len(members) > 1 or family.indices is not None or family.threshold:
        family = MixedFamily([member.family for member in members], runs)
    splits = [rows for rows in (shared.train, shared.test) if rows is not None]
    known = [*family.features, *(name for rows in splits for name in rows.table.columns)]
    known += [name for each in schemas if each for cut in each.cuts for name in (cut.name, cut.column)]
    check_columns(
        [name for own in read_grouping(options.features).values() for name in own], known, "features="
    )
    for rows in splits:
        family.check(rows)

    def by_run(values: Callable[[Member], Any]) -> pd.Series:
        found = [pd.Series(values(member)) for member in members]
        return pd.concat(
            [found[run.member].iloc[run.first : run.first + run.length] for run in runs], ignore_index=True
        )

    columns = {"name": by_run(lambda member: _names(member, names))} if names else {}
    columns[MODEL_TYPE] = by_run(_model_types)
    notes = tuple(dict.fromkeys(note for member in members for note in member.source.notes))
    named: Any = columns["name"].array if names else None
    return Source(family.total, family, shared.train, shared.test, names=named, columns=columns, notes=notes)


def _listed(
    entries: Sequence[Any], ours: Sequence[int], train: Rows | None, options: Options
) -> Iterator[Member]:
    """Our own trees and scorecards. Those of one kind that read a table in the same way are one family."""
    alike: dict[Any, list[int]] = {}
    for position in ours:
        model, schema = entries[position], entries[position].schema
        kind = model.positive if isinstance(model, Scorecard) else None
        alike.setdefault((kind, repr(schema.missing), schema.codes_fail, schema.inputs), []).append(position)
    for positions in alike.values():
        own = [entries[position] for position in positions]
        features = _known(options.features, [model.schema for model in own])
        is_card = isinstance(own[0], Scorecard)
        family = ListedScorecards(own, features) if is_card else ListedTrees(own, features, train)
        yield Member(family, positions, Source(len(own), family))


def _known(features: Any, schemas: Iterable[Schema]) -> dict[str, list[str]]:
    """The part of `features=` that is about these models' columns."""
    names = {name for schema in schemas for cut in schema.cuts for name in (cut.name, cut.column)}
    given = read_grouping(features)
    return {feature: own for feature, columns in given.items() if (own := [c for c in columns if c in names])}


def _features(schemas: Iterable[Schema | None], options: Options) -> dict[str, str]:
    """The feature of each column, so that a classifier fitted on `age<=22.5` reads the trees' `age`."""
    owners = {
        name: cut.feature for each in schemas if each for cut in each.cuts for name in (cut.name, cut.column)
    }
    given = read_grouping(options.features)
    return owners | {name: feature for feature, columns in given.items() for name in columns}


def _same_classes(labelled: Sequence[tuple[Array, int]], titles: Sequence[str]) -> Array:
    (classes, first), *rest = labelled
    for own, entry in rest:
        if is_quantity(own) != is_quantity(classes):
            raise ValueError(
                f"The models must predict the same thing, but of {titles[first]} and {titles[entry]}, one "
                "predicts labels and the other a quantity. Open them as two sets."
            )
        if own.tolist() != classes.tolist() and not is_quantity(classes):
            raise ValueError(
                f"The models must share their labels, but {titles[first]} has {listing(classes.tolist())} "
                f"and {titles[entry]} has {listing(own.tolist())}. Fit them on the same y."
            )
    return classes


def _runs(members: Sequence[Member]) -> Iterator[Run]:
    """In the order of the user's list."""
    listed = sorted(
        (entry, number, position)
        for number, member in enumerate(members)
        for position, entry in enumerate(member.entries)
    )
    for number, together in groupby(listed, key=lambda each: each[1]):
        positions = [position for *_, position in together]
        yield Run(
            number, positions[0], len(members[number].family) if members[number].is_set else len(positions)
        )


def _model_types(member: Member) -> Any:
    if MODEL_TYPE in member.source.columns:
        return pd.Series(member.source.columns[MODEL_TYPE], dtype=TEXT)
    kind = member.family.describe(int(member.family.indices_at(np.zeros(1, np.intp))[0])).kind
    return pd.Series([kind], dtype=TEXT).take(np.zeros(len(member.family), np.intp))


def _names(member: Member, names: Sequence[str]) -> Any:
    """The models of a set are called after it, with their index in it: `trees[17]`."""
    if not member.is_set:
        return pd.Series([names[entry] for entry in member.entries], dtype=TEXT)
    indices: IntArray = member.family.indices_at(None)
    return f"{names[member.entries[0]]}[" + pd.Series(indices).astype(TEXT) + "]"
