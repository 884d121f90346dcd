"""A tree in words: its nodes for drawing, and its rules."""

import json
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from typing import Any, TypedDict

import numpy as np

from var_widget.arrays import Array
from var_widget.data.cuts import OPERATORS, PRESENT, Comparison, Cut
from var_widget.data.tables import as_text
from var_widget.names import listing
from var_widget.trees.cut_model import CutModel
from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes

Step = tuple[Cut, bool]  # a test on the way to a leaf, and whether the row passes it

MOST_DRAWN = 64  # leaves

_SIGNS = {"<=": "≤", "<": "<", ">=": "≥", ">": ">", "==": "=", "!=": "≠"}
_OPPOSITE = {"<=": ">", "<": ">=", ">=": "<", ">": "<=", "==": "!=", "!=": "=="}


class SplitData(TypedDict):
    name: str  # of the column tested
    test: str  # such as "age ≤ 22.5", with numbers cut to six digits
    exact: str  # the same with every digit
    yes: int
    no: int
    rows: float | None


class LeafData(TypedDict):
    label: str
    klass: int
    rows: float | None  # None where the training rows are unknown
    right: float | None  # the share of those rows that have the label
    spread: str | None  # for a quantity, in place of that: their standard deviation


class FoldedData(TypedDict):
    """A subtree that is too large to draw."""

    leaves: int
    rows: float | None


class TreeData(TypedDict):
    """What js/tree/TreeDiagram.tsx draws."""

    nodes: dict[int, SplitData | LeafData | FoldedData]  # by the tree's own node numbers
    missing: str  # which way missing values go, as a sentence


def tree_data(tree: TreeNodes, most_leaves: int = MOST_DRAWN) -> TreeData:
    """The tree from the top down, with any subtrees beyond `most_leaves` folded."""
    totals, leaves = _summed(tree, tree.counts), _summed(tree, np.ones(len(tree.cut), np.int64))
    nodes: dict[int, SplitData | LeafData | FoldedData] = {}
    order, counted, label_of = [0], totals[0].any(), _leaf_labels(tree)
    for node in order:
        yes, no, rows = (
            int(tree.yes[node]),
            int(tree.no[node]),
            totals[node].sum().item() if counted else None,
        )
        if tree.cut[node] == LEAF:
            right = totals[node, yes].item() / rows if rows and not tree.is_quantity else None
            label, spread = label_of(node), _spread(tree, node)
            nodes[node] = LeafData(label=label, klass=yes, rows=rows, right=right, spread=spread)
        elif len(order) + 2 > 2 * most_leaves:
            nodes[node] = FoldedData(leaves=int(leaves[node]), rows=rows)
        else:
            cut = tree.schema.cuts[tree.cut[node]]
            test, exact = (cut_text(cut, tree.complete, rounded=each) for each in (True, False))
            nodes[node] = SplitData(
                name=printable(cut.column), test=test, exact=exact, yes=yes, no=no, rows=rows
            )
            order += [yes, no]
    return {"nodes": nodes, "missing": _missing_caption(tree)}


def cut_text(cut: Cut, complete: Container[str] = (), *, rounded: bool = False) -> str:
    """What the rows that pass have in common. The keywords are as in `conditions`."""
    phrase = _phrase(cut.column, cut.comparisons, six_digits if rounded else as_text)
    return phrase + " or missing" * (cut.missing_passes and cut.column not in complete)


def _missing_caption(tree: TreeNodes) -> str:
    cuts = tree.schema.cuts
    passed = [cut for cut in cuts if cut.missing_passes]
    places = [
        _phrase(cut.column, cut.comparisons, six_digits) for cut in passed if cut.column in tree.complete
    ]
    places[:0] = ["each test that says “or missing”"] * (len(places) < len(passed))
    side = "“yes”" if passed else "“no”"
    if 0 < len(passed) < len(cuts):
        side = f"“yes” at {listing(places, 8, str)}, and “no” elsewhere"
    if not tree.schema.codes_fail and any(tree.schema.missing.of(cut.column) for cut in cuts):
        return f"Blanks take {side}. This tree reads missing codes as ordinary numbers."
    return f"Missing values{f' ({codes})' if (codes := codes_note(tree)) else ''} take {side}."


def rules(tree: TreeNodes, most: int | None = None, *, rounded: bool = False) -> str:
    lines, label_of = [], _leaf_labels(tree)
    for leaf, path in islice(paths(tree), most):
        label, rows = tree.yes[leaf], tree.counts[leaf].sum()
        line = (
            f"IF {' AND '.join(conditions(path, tree.complete, rounded=rounded))} THEN" if path else "ALWAYS"
        )
        line += f" predict {label_of(leaf)}"
        if rows:
            right = None if tree.is_quantity else f"{tree.counts[leaf, label] / rows:.0%} right"
            facts = f"{rows:,.0f} row{'s' * bool(rows != 1)}", right, _spread(tree, leaf)
            line += f"  [{', '.join(filter(None, facts))}]"
        lines.append(line)
    if len(lines) < tree.n_leaves:
        lines.append(f"… and {tree.n_leaves - len(lines):,} more rules. Copy or download them to see all.")
    if codes := codes_note(tree, without=tree.complete):
        lines.append(f"A missing value ({codes}) meets only the conditions that say so.")
        if tree.complete:
            lines[-1] += f" The rows had none in {', '.join(map(printable, sorted(tree.complete)))}."
    return "\n".join(lines)


def _leaf_labels(tree: TreeNodes) -> Callable[[int], str]:
    """Writes what a leaf predicts. A quantity is rounded, but keeps the digits that set it apart."""
    if not tree.is_quantity:
        return lambda leaf: printable(tree.classes_[tree.yes[leaf]])
    values = tree.outputs()
    every = np.sort(values[tree.cut == LEAF])
    padded = np.concatenate([[-np.inf], every, [np.inf]])

    def label(leaf: int) -> str:
        value = float(values[leaf])
        rounding = 1e-14 * abs(value)  # within which two leaves are the same
        below = padded[padded.searchsorted(value - rounding) - 1]
        above = padded[padded.searchsorted(value + rounding, "right")]
        nearest = min(value - below, above - value)
        # `value_text` shows a hundredth of the width, which here is at most half the way to the nearest leaf.
        return value_text(
            value, float(min(every[-1] - every[0], 50 * nearest)) if np.isfinite(nearest) else 0
        )

    return label


def _spread(tree: TreeNodes, leaf: int) -> str | None:
    if tree.spread is None or tree.counts[leaf].sum() < 2:
        return None
    return f"SD {value_text(float(tree.spread[leaf]), 0)}"


def value_text(value: float, width: float) -> str:
    """A quantity, with the digits that tell apart values within `width` of it, and at least three."""
    extra = np.log10(abs(value) / width) if 0 < width < abs(value) else 0
    digits = min(17, 3 + int(np.ceil(extra)))
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:,.{digits}g}"


def paths(tree: TreeNodes) -> Iterator[tuple[int, tuple[Step, ...]]]:
    """Each leaf and the way to it, yes sides first."""
    waiting: list[tuple[int, tuple[Step, ...]]] = [(0, ())]
    while waiting:
        node, path = waiting.pop()
        if tree.cut[node] == LEAF:
            yield node, path
        else:
            cut = tree.schema.cuts[tree.cut[node]]
            waiting.append((int(tree.no[node]), (*path, (cut, False))))
            waiting.append((int(tree.yes[node]), (*path, (cut, True))))


def conditions(path: Iterable[Step], complete: Container[str] = (), *, rounded: bool = False) -> list[str]:
    """What the rows on a path have in common: one phrase a column, such as "22.5 < age ≤ 32.5".

    The columns in `complete` have no missing values to mention.
    `rounded` cuts numbers to six digits, for the screen.
    """
    by_column: dict[str, list[Step]] = {}
    for step in path:
        by_column.setdefault(step[0].column, []).append(step)
    digits = six_digits if rounded else as_text
    return [_condition(column, steps, column in complete, digits) for column, steps in by_column.items()]


def _condition(column: str, steps: list[Step], complete: bool, digits: Callable[[Any], str]) -> str:
    holds, outside = list[Comparison](), list[str]()
    for cut, passed in steps:
        if passed:
            holds += cut.comparisons
        elif cut.tests_presence:
            return f"{printable(column)} is missing"
        elif len(cut.comparisons) == 1:
            sign, value = cut.comparisons[0]
            holds.append((_OPPOSITE[sign], value))
        else:
            outside.append(f"NOT ({_phrase(column, cut.comparisons, digits)})")
    admits_missing = all(passed == cut.missing_passes for cut, passed in steps)
    if (
        admits_missing
        and not complete
        and any(_implies(a, (_OPPOSITE[sign], value)) for a in holds for sign, value in holds)
    ):
        return f"{printable(column)} is missing"  # no value meets them all
    parts = _phrases(column, _tightest(holds), digits) + outside
    phrase = " AND ".join(parts)
    if complete or not admits_missing:
        return phrase
    return f"({phrase} or missing)" if len(parts) == 1 else f"(({phrase}) or missing)"


def _tightest(comparisons: list[Comparison]) -> list[Comparison]:
    """Without those that another one implies."""
    distinct = list(dict.fromkeys(comparisons))
    return [
        each for each in distinct if not any(other != each and _implies(other, each) for other in distinct)
    ]


def _implies(first: Comparison, second: Comparison) -> bool:
    (sign, value), (other_sign, other) = first, second
    if isinstance(value, str) != isinstance(other, str):
        return False
    if sign == "==":
        return OPERATORS[other_sign](value, other)
    if sign[0] not in "<>" or sign[0] != other_sign[0]:
        return False
    return OPERATORS[other_sign](value, other) or (value == other and len(sign) == 1)


def _phrase(column: str, comparisons: Iterable[Comparison], digits: Callable[[Any], str]) -> str:
    return " AND ".join(_phrases(column, comparisons, digits))


def _phrases(column: str, comparisons: Iterable[Comparison], digits: Callable[[Any], str]) -> list[str]:
    def shown(value: float | str) -> str:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else digits(value)

    name, left = printable(column), sorted(comparisons, key=lambda each: "><=!".index(each[0][0]))
    if left == [PRESENT]:
        return [f"{name} is present"]
    phrases, left = [], [each for each in left if each != PRESENT]
    if [sign[0] for sign, _ in left[:2]] == [">", "<"]:
        (above, low), (below, high), *left = left
        phrases.append(f"{shown(low)} {_SIGNS[above.replace('>', '<')]} {name} {_SIGNS[below]} {shown(high)}")
    return phrases + [f"{name} {_SIGNS[sign]} {shown(value)}" for sign, value in left]


def six_digits(number: float) -> str:
    return as_text(float(f"{number:.6g}") if abs(number) < 1e5 else round(number, 1))


def printable(value: object) -> str:
    """Quoted only where it would otherwise break the line or vanish."""
    text = str(value)
    return (
        text if text and text.isprintable() and text == text.strip() else json.dumps(text, ensure_ascii=False)
    )


def _summed(tree: TreeNodes, at_leaves: Array) -> Array:
    """For each node, the sum over the leaves below it."""
    totals = at_leaves.copy()
    for node in np.flatnonzero(tree.cut != LEAF)[::-1]:
        totals[node] = totals[tree.yes[node]] + totals[tree.no[node]]
    return totals


def codes_note(model: CutModel, without: Container[str] = ()) -> str:
    """The codes that count as missing in the model's columns, such as "blank, -7, -8"."""
    by_codes: dict[tuple[Any, ...], dict[str, None]] = {}
    for cut in model.schema.cuts:
        if cut.column not in without:
            by_codes.setdefault(model.failing_codes(cut), {})[printable(cut.column)] = None
    listed = {codes: ", ".join(printable(as_text(code)) for code in codes) for codes in by_codes if codes}
    if len(by_codes) == len(listed) == 1:
        return f"blank, {next(iter(listed.values()))}"
    parts = [f"{text} in {', '.join(by_codes[codes])}" for codes, text in listed.items()]
    return "; ".join(["blank", *parts]) if parts else ""
