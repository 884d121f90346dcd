"""What the exports to SQL and Python share: a tree's tests, its labels, and the order of its branches."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from var_widget.data.cuts import Comparison, parse_cut
from var_widget.data.tables import as_text, plain, with_float32
from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes

Label = bool | int | float | str
EASY_NESTING = 3


@dataclass(frozen=True)
class Check:
    """A cut, as exported code must carry it out."""

    column: str
    comparisons: tuple[Comparison, ...]
    number_codes: tuple[float, ...]  # missing codes, which fail it
    text_codes: tuple[str, ...]
    only_numbers: bool  # any other text in the column is an error, not a category


@dataclass(frozen=True)
class Line:
    """A "test" opens a block for the rows that pass (or, `negated`, fail); a "leaf" ends its block."""

    kind: Literal["test", "leaf"]
    depth: int
    value: int  # a position in the checks, or a class
    negated: bool = False


def checks(tree: TreeNodes, columns: Iterable[Any] | None) -> list[Check]:
    """One for each cut. A cut reads its raw column, or its binary one if that is among `columns`."""
    binary = set() if columns is None else set(map(str, columns)) - set(tree.schema.inputs)
    found = []
    for cut in tree.schema.cuts:
        if cut.name == cut.column or cut.name in binary:
            is_yes = parse_cut("", cut.levels).comparisons
            found.append(Check(cut.name, is_yes, (), (), not any(isinstance(x, str) for x in cut.levels)))
            continue
        codes = [as_text(code) for code in tree.failing_codes(cut)]
        numbers = with_float32(number for code in codes if (number := as_number(code)) is not None)
        texts = tuple(code for code in codes if as_number(code) is None)
        ordered = any(sign[0] in "<>" for sign, _ in cut.comparisons)
        found.append(Check(cut.column, cut.comparisons, numbers, texts, ordered))
    return found


def as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return None if math.isnan(number) or "_" in text else number


def literal(value: Any) -> Label:
    """A value as one that every format can spell. Anything else, such as a date, becomes its text."""
    simple: Any = None if isinstance(value, np.datetime64 | np.timedelta64) else plain(value)
    if type(simple) in (bool, int, str) or (type(simple) is float and math.isfinite(simple)):
        return simple
    return str(value)


def outline(tree: TreeNodes) -> Iterator[Line]:
    """The tree as early returns. Parsers limit nesting, so the deep side of a split is not the nested one."""
    nesting, negated = [0] * len(tree.cut), [False] * len(tree.cut)
    for node in reversed(range(len(tree.cut))):
        if tree.cut[node] != LEAF:
            yes, no = nesting[tree.yes[node]], nesting[tree.no[node]]
            negated[node] = yes > max(no, EASY_NESTING)
            nesting[node] = yes if negated[node] else max(yes + 1, no)
    waiting = [(0, 0)]
    while waiting:
        node, depth = waiting.pop()
        if tree.cut[node] == LEAF:
            yield Line("leaf", depth, int(tree.yes[node]))
            continue
        yield Line("test", depth, int(tree.cut[node]), negated[node])
        inner, outer = (tree.no[node], tree.yes[node]) if negated[node] else (tree.yes[node], tree.no[node])
        waiting += [(outer, depth), (inner, depth + 1)]
