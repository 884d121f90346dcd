"""What a set has been given or told to compute: its datasets and its columns."""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from var_widget.analysis.catalog import Uses
from var_widget.analysis.columns import ColumnSpec, ColumnValues, Retired, UnknownColumn
from var_widget.analysis.datasets import Dataset, Holdout
from var_widget.analysis.expected import changes
from var_widget.analysis.expected.columns import LISTED, Expected, measured_names
from var_widget.analysis.expected.panel import Kinds
from var_widget.analysis.expected.quantities import scorers_of
from var_widget.analysis.groups import Terms
from var_widget.cache import Cache
from var_widget.core.family import Family
from var_widget.names import unknown
from var_widget.sources.source import MODEL_TYPE

Datasets = Mapping[str, Dataset]
Watcher = Callable[[list[str]], None]


class Registry:
    """The part of a set that can change. The set shares it with its views at other thresholds.

    Some columns need only their name to define them, as `test_acc[missing=age]` does. Reading such an
    implied column changes nothing here; `keep` adds it to the list.
    """

    def __init__(
        self, family: Family | None, size: int, datasets: Mapping[str, Dataset], columns: Iterable[ColumnSpec]
    ) -> None:
        self._family, self.values = family, ColumnValues(size)
        self.datasets = dict(datasets)
        self.grouping_columns: dict[str, tuple[str, Terms]] = {}  # of the groupings that a column defines
        self.references: dict[str, tuple[Family, ColumnValues]] = {}  # one model each, by its own rule
        self._columns = {spec.info.name: spec for spec in columns}
        self.holdout: Holdout | None = None
        self.confirmations: list[tuple[Any, ...]] = []  # each look at the holdout
        types = self._columns.get(MODEL_TYPE)
        self.kinds = Kinds(None if types is None or family is None else types.compute(family))
        listed = (self.expected(self._columns[name], datasets) for name in LISTED if name in self._columns)
        self._columns |= {spec.info.name: spec for spec in listed if spec is not None}
        self._kept: set[str] = set()  # the implied columns among those
        self._implied = Cache()
        self._watchers: list[weakref.WeakMethod[Watcher]] = []

    # A notebook can run widget messages and cells on different threads. Readers need no lock, since every
    # change replaces a whole dict.
    _lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_watchers": []}

    @property
    def main_data(self) -> str:
        """The test rows, else the training rows, else the first that were added."""
        return next((name for name in ("test", "train", *self.datasets) if name in self.datasets), "train")

    @property
    def names(self) -> list[str]:
        return [name for name, spec in self._columns.items() if not isinstance(spec, Retired)]

    def __getitem__(self, name: str) -> ColumnSpec:
        spec = self._find(name) if isinstance(name, str) else None
        if spec is None:
            # A bare score means the one on all the test rows, though "train_acc" is spelt more like "acc".
            score = f"test_{str(name).lower().replace('accuracy', 'acc')}_all"
            raise UnknownColumn(unknown("column", name, self.names, score))
        return spec

    def _find(self, name: str) -> ColumnSpec | None:
        columns, datasets = self._columns, self.datasets
        return columns.get(name) or self._implied.get(name, lambda: self._imply(name, datasets, columns))

    def _imply(self, name: str, datasets: Datasets, columns: Mapping[str, ColumnSpec]) -> ColumnSpec | None:
        found = self._candidates(name, datasets, columns)
        return next((spec for spec in found if spec.info.name == name), None)

    def _candidates(
        self, name: str, datasets: Datasets, columns: Mapping[str, ColumnSpec]
    ) -> Iterator[ColumnSpec]:
        if self._family is None:
            return
        if (feature := name.rpartition("_")[0]) in self._family.idle:
            yield Uses(feature)
        for dataset in datasets.values():
            yield from dataset.columns_like(name, self._family, self.main_data)
        for own in measured_names(name):
            measured = self._imply(own, datasets, columns) or columns.get(own)
            if measured is not None and (expected := self.expected(measured, datasets)) is not None:
                yield expected
        if (parts := changes.read_name(name)) and parts[2] in datasets:
            own, part, since = parts
            measured = self._imply(own, datasets, columns) or columns.get(own)
            if (
                measured is not None
                and measured.data != since
                and (after := self.expected(measured, datasets))
            ):
                before = self.expected_on(measured, datasets[since], datasets)
                yield from [] if before is None else [changes.Change(part, after, before)]

    def expected_on(self, measured: ColumnSpec, dataset: Dataset, datasets: Datasets) -> Expected | None:
        """For the same score or gap on other rows, if they have its subset or its grouping."""
        assert self._family is not None
        moved = dataset.column_like(measured, self._family)
        return None if moved is None else self.expected(moved, datasets)

    def expected(self, measured: ColumnSpec, datasets: Datasets) -> Expected | None:
        """For a score or a gap on rows that the models were not fitted to."""
        scorers, train = scorers_of(measured), datasets.get("train")
        if self._family is None or not scorers or measured.data == "train":
            return None
        return Expected(
            measured, () if train is None else train.counterparts(scorers, self._family), self.kinds
        )

    def keep(self, name: str) -> None:
        """List a column, if it is only implied so far."""
        if (spec := self[name]) is not self._columns.get(name):
            self._kept.add(name)
            self.change([spec])

    def change(
        self,
        columns: Iterable[ColumnSpec],
        datasets: Iterable[Dataset] = (),
        outdated: Callable[[ColumnSpec], bool] = lambda _: False,
    ) -> list[str]:
        """Add or replace columns and datasets, all or none, and retire the `outdated` columns.

        Gives the names of the columns added.
        """
        added = {spec.info.name: spec for spec in columns}
        with self._lock:
            for spec in added.values():
                self._check_free(spec)
            changed = {dataset.name: dataset for dataset in datasets}
            datasets_now = self.datasets | changed
            gone = {name: Retired(spec.info) for name, spec in self._columns.items() if outdated(spec)}
            replaced: dict[str, ColumnSpec] = {**gone}
            redefined = bool(changed) or not self._columns.keys().isdisjoint(added)
            for name in self._kept.intersection(self._columns) if redefined else ():
                now = None
                with suppress(ValueError):  # its pattern no longer has any rows
                    now = self._imply(name, datasets_now, self._columns | gone | added)
                if changed or now != self._columns[name]:
                    replaced[name] = now or Retired(self._columns[name].info)
            self.datasets, self._columns = datasets_now, self._columns | replaced | added
            self._implied = Cache() if redefined else self._implied
            self._watchers = [watcher for watcher in self._watchers if watcher() is not None]
        self._notify(list(replaced | added))
        return list(added)

    def is_implied(self, name: str) -> bool:
        """Whether a listed column follows from its name, and so changes with the rows that the name means."""
        return name in self._kept

    def restore(
        self, columns: Mapping[str, ColumnSpec | None], datasets: Datasets, keep_others: bool = False
    ) -> None:
        """Take a saved set's columns, in their order. None stands for the column that the name implies."""
        known = {name: spec for name, spec in columns.items() if spec is not None}
        self.datasets, self._implied = dict(datasets), Cache()
        self._kept |= columns.keys() - known.keys()
        found = {name: spec or self._imply(name, datasets, known) for name, spec in columns.items()}
        self._columns = (self._columns if keep_others else {}) | {
            name: spec for name, spec in found.items() if spec
        }

    def add_references(self, named: Mapping[str, Family]) -> None:
        with self._lock:
            self.references = self.references | {name: (own, ColumnValues(1)) for name, own in named.items()}
        self._notify(self.names)

    def _notify(self, names: list[str]) -> None:
        for watcher in self._watchers:
            if (notify := watcher()) is not None:
                notify(names)

    def _check_free(self, new: ColumnSpec) -> None:
        name = new.info.name
        try:
            old = self._find(name)
        except ValueError:  # it looks like a pattern's, but there is no such pattern
            return
        if old is not None and not isinstance(old, Retired) and old.origin != new.origin:
            raise ValueError(
                f"{name!r} is already one of the set's own columns, under {old.info.group!r}. "
                "Choose another name."
            )

    def watch(self, method: Watcher) -> None:
        """Call a bound method with the names of added or replaced columns, while its object lives."""
        self._watchers = [*self._watchers, weakref.WeakMethod(method)]
