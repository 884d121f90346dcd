"""`Tree.to_json` writes this format, and `Tree.from_json` reads it.

.. code-block:: json

    {
      "format": "var-widget tree",
      "version": 1,
      "classes": ["high", "low"],
      "inputs": ["age"],
      "layouts": [["age"], ["age<=22.5"]],
      "missing": {"everywhere": [-9], "by_column": {}, "codes_fail": true},
      "tests": [
        {"column": "age", "all": [{"op": "<=", "number": 22.5}],
         "name": "age<=22.5", "feature": "age", "levels": [0, 1]}
      ],
      "nodes": [
        {"test": 0, "yes": 1, "no": 2},
        {"class": 0, "counts": [30, 10]},
        {"class": 1, "counts": [17, 43]}
      ]
    }

`version`
    3 for a tree of a quantity, 2 if a test has `missing_passes`, and otherwise 1. `from_json` refuses a
    version that is newer than it knows.
`classes`
    The labels, in the order of `predict_proba`, or `null` for a quantity.
`inputs`
    The raw table's columns, where they are known.
`layouts`
    The names that an array's columns can have. An array takes the first list of its width.
`missing`
    The codes for missing values. A column in `by_column` ignores `everywhere`. With `codes_fail` false, codes
    are ordinary values. `complete`, if it is there, lists the columns that had no gaps, and changes only the
    wording of rules.
`tests`
    A row passes if its value in `column` is present and meets `all` the comparisons, or if it is missing and
    the test has `"missing_passes": true`. An `op` is `<=`, `<`, `>=`, `>`, `==` or `!=` with a `number`
    (infinities are `"inf"` and `"-inf"`), or `==` or `!=` with a `text`.

    `name` is the binary column that can stand in for the test, `levels` its values for no and yes, and
    `feature` the feature that it belongs to.

    Three optional keys let `predict` check the categories of new rows. `spellings` has the column's common
    training categories (`""` if it had gaps), `share` is the share of training rows in the test's own, and
    `unlisted` the share in none of those listed.
`nodes`
    The root comes first, and each node before its children. A split has positions in `tests` and `nodes`. A
    leaf has a position in `classes`, and its training rows by class. The leaves of a weighted tree also have
    their own `probabilities`. In version 3, a leaf has the `value` that it predicts, its training `rows` and,
    if it is known, their standard deviation, `spread`.
"""

import math
from typing import Any

import numpy as np

from var_widget.arrays import FloatArray
from var_widget.trees.graph import LEAF
from var_widget.trees.model_json import field, list_field, need, read_model, write_model
from var_widget.trees.nodes import TreeNodes

VERSION = 3


def to_json(tree: TreeNodes) -> str:
    # A reader of version 1 would send every missing value to "no", so it has to refuse such a tree.
    version = 3 if tree.is_quantity else 2 if any(cut.missing_passes for cut in tree.schema.cuts) else 1
    return write_model("tree", version, tree, {"nodes": [_node(tree, node) for node in range(len(tree.cut))]})


def _node(tree: TreeNodes, node: int) -> dict[str, Any]:
    if tree.cut[node] != LEAF:
        return {"test": int(tree.cut[node]), "yes": int(tree.yes[node]), "no": int(tree.no[node])}
    if tree.is_quantity:
        spread = {} if tree.spread is None else {"spread": float(tree.spread[node])}
        return {
            "value": float(tree.leaf_probabilities()[node, 0]),
            "rows": tree.counts[node, 0].item(),
        } | spread
    leaf = {"class": int(tree.yes[node]), "counts": tree.counts[node].tolist()}
    return leaf if tree.probabilities is None else leaf | {"probabilities": tree.probabilities[node].tolist()}


def from_json(text: str | bytes) -> dict[str, Any]:
    """The fields of the `Tree` that the text describes."""
    return read_model("tree", VERSION, text, _fields)


def _fields(document: dict[str, Any], n_tests: int, n_classes: int) -> dict[str, Any]:
    nodes = list_field(document, "nodes", dict)
    links, counts, of_quantity = [], [], document["classes"] is None
    for place, node in enumerate(nodes):
        if "test" in node:
            cut, yes, no = (field(node, key, int) for key in ("test", "yes", "no"))
            need(0 <= cut < n_tests, f"node {place} names a test that is not there")
            need(place < min(yes, no), f"node {place} comes after one of its children")
            rows = [0] * n_classes
        elif of_quantity:
            cut, yes, no, rows = LEAF, 0, LEAF, [field(node, "rows", int)]
            need(0 <= rows[0] < 2**63, f"node {place} does not have a count of rows")
        else:
            cut, yes, no, rows = LEAF, field(node, "class", int), LEAF, list_field(node, "counts", int, float)
            need(0 <= yes < n_classes, f"node {place} names a class that is not there")
            sound = len(rows) == n_classes and all(0 <= count < 2**63 for count in rows)
            need(sound, f"node {place} does not have one count for each class")
        links.append((cut, yes, no))
        counts.append(rows)
    children = sorted(child for cut, *both in links if cut != LEAF for child in both)
    need(bool(nodes) and children == list(range(1, len(nodes))), "its nodes do not form one tree")
    cut, yes, no = np.array(links).T
    fields = {"cut": cut, "yes": yes, "no": no, "counts": np.array(counts)}
    if not of_quantity:
        return fields | {"probabilities": _probabilities(nodes, n_classes)}
    spread = _numbers(nodes, "spread") if any("spread" in node for node in nodes) else None
    return fields | {"probabilities": _numbers(nodes, "value")[:, None], "spread": spread}


def _numbers(nodes: list[dict[str, Any]], key: str) -> FloatArray:
    found = np.array([0 if "test" in node else field(node, key, int, float) for node in nodes], float)
    need(bool(np.isfinite(found).all()), f'a leaf\'s "{key}" is not a finite number')
    return found


def _probabilities(nodes: list[dict[str, Any]], n_classes: int) -> FloatArray | None:
    if not any("probabilities" in node for node in nodes):
        return None
    found = np.zeros((len(nodes), n_classes))
    for place, node in enumerate(nodes):
        if "test" not in node:
            own = list_field(node, "probabilities", int, float)
            sound = len(own) == n_classes and min(own) >= 0 and math.isclose(sum(own), 1, rel_tol=1e-6)
            need(sound, f"node {place} does not have one probability for each class")
            found[place] = own
    return found
