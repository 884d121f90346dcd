"""The order in which exported code visits a tree's branches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes

EASY_NESTING = 3


@dataclass(frozen=True)
class Line:
    """A "test" opens a block for the rows that pass (or, `negated`, fail); a "leaf" ends its block."""

    kind: Literal["test", "leaf"]
    depth: int
    value: int  # a position in the schema's cuts, or the leaf's node
    negated: bool = False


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
            yield Line("leaf", depth, int(node))
            continue
        yield Line("test", depth, int(tree.cut[node]), negated[node])
        inner, outer = (tree.no[node], tree.yes[node]) if negated[node] else (tree.yes[node], tree.no[node])
        waiting += [(outer, depth), (inner, depth + 1)]
