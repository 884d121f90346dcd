"""The Models tab's ranking by expected score, in which models that predict alike share a row."""

from dataclasses import dataclass

import numpy as np

from var_widget import estimates
from var_widget.analysis import votes
from var_widget.analysis.paging import rank_of, sorted_page
from var_widget.arrays import Array, IntArray
from var_widget.model_table import ModelTable
from var_widget.widget.panel import Context
from var_widget.widget.panels.choosing import family_of, for_scope


@dataclass(frozen=True)
class Ranking:
    """Some models in the order of `recommend`: best expected first and, of equals, fewest tests."""

    positions: IntArray  # in the order that breaks ties
    values: Array
    alike: IntArray  # for each, how many other models its row stands for
    higher_is_better: bool

    def page(self, start: int, stop: int, descending: bool) -> tuple[IntArray, IntArray]:
        places = sorted_page(self.values, start, stop, descending=descending)
        return self.positions[places], self.alike[places]

    def best(self, table: ModelTable) -> int | None:
        """The index of the model that `recommend` gives among these."""
        if not len(self.positions) or table.test is None:
            return None
        if table.dataset().whole.effective_rows < estimates.HANDFUL:
            return None
        return int(table.indices(self.page(0, 1, self.higher_is_better)[0])[0])

    def rank(self, alike: IntArray, position: int, descending: bool) -> int | None:
        """Of the model's own row, or else of that of a model that is alike."""
        places = np.flatnonzero(self.positions == position)
        places = places if len(places) else np.flatnonzero(np.isin(self.positions, alike))
        return rank_of(self.values, int(places[0]), descending=descending) if len(places) else None


def behaviours(context: Context) -> IntArray:
    """For each model, a number that it shares with those that predict as it does on every row."""
    splits = tuple(rows for rows in (context.table.train, context.table.test) if rows)
    return context.cache.get("behaviours", lambda: votes.behaviours(splits, family_of(context)))


def alike_in_scope(context: Context, position: int) -> IntArray:
    """The ascending positions of the models in scope that predict as this one does."""
    same = np.flatnonzero(behaviours(context) == behaviours(context)[position])
    return (
        np.intersect1d(same, context.selected, True)
        if len(context.selected)
        else context.scene.only_shown(same)
    )


def ranking(context: Context, column: str, among: IntArray | None, folded: bool) -> Ranking:
    """Of the models at these ascending positions, or of all. Only the models in scope can be folded."""
    if folded:
        return for_scope(context, ("ranking", column), lambda: _ranking(context, column, among, True))
    return _ranking(context, column, among, False)


def _ranking(context: Context, column: str, among: IntArray | None, folded: bool) -> Ranking:
    table, own = context.table, slice(None) if among is None else among
    values = table.numbers(column)[own] if table.test is None else estimates.expected_at(table, column, among)
    sizes = table.numbers("n_tests")[own] if "n_tests" in table.columns else np.zeros(len(values))
    higher = table.info(column).better == "higher"
    if folded:
        behaviour = behaviours(context)[own]
        places = votes.leaders(behaviour, [-values if higher else values, sizes])
        alike = np.bincount(behaviour)[behaviour[places]] - 1
    else:
        places, alike = np.arange(len(values)), np.zeros(len(values), np.intp)
    order = np.argsort(sizes[places], kind="stable")
    places = places[order]
    return Ranking(places if among is None else among[places], values[places], alike[order], higher)
