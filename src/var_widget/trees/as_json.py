"""A tree as JSON, and back. docs/export.md describes the format."""

import json
import math
from typing import Any

import numpy as np
import pandas as pd

from var_widget.arrays import FloatArray
from var_widget.data.cuts import OPERATORS, Comparison, Cut
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.trees.checks import literal
from var_widget.trees.graph import LEAF
from var_widget.trees.nodes import TreeNodes

FORMAT, VERSION = "var-widget tree", 2
_SCALAR = (bool, int, float, str)


def to_json(tree: TreeNodes) -> str:
    schema = tree.schema
    tested = {name for cut in schema.cuts for name in (cut.column, cut.name)}
    document = {
        "format": FORMAT,
        # A reader of version 1 would send every missing value to "no", so it has to refuse such a tree.
        "version": 2 if any(cut.missing_passes for cut in schema.cuts) else 1,
        "classes": [literal(label) for label in tree.classes_],
        "inputs": list(schema.inputs),
        "layouts": [list(names) for names in tree.layouts],
        "missing": {
            "everywhere": [literal(code) for code in schema.missing.everywhere],
            "by_column": {
                name: [literal(code) for code in codes]
                for name, codes in schema.missing.by_column.items()
                if name in tested
            },
            "codes_fail": schema.codes_fail,
        }
        | ({"complete": sorted(tree.complete)} if tree.complete else {}),
        "tests": [_test(cut) for cut in schema.cuts],
        "nodes": [_node(tree, node) for node in range(len(tree.cut))],
    }

    def entry(key: str, value: Any) -> str:
        """One test or node a line, so that two exports diff well."""
        if key in ("tests", "nodes") and value:
            return f'  "{key}": [\n' + ",\n".join(f"    {json.dumps(each)}" for each in value) + "\n  ]"
        return f'  "{key}": {json.dumps(value)}'

    return "{\n" + ",\n".join(entry(*item) for item in document.items()) + "\n}\n"


def _node(tree: TreeNodes, node: int) -> dict[str, Any]:
    if tree.cut[node] != LEAF:
        return {"test": int(tree.cut[node]), "yes": int(tree.yes[node]), "no": int(tree.no[node])}
    leaf = {"class": int(tree.yes[node]), "counts": tree.counts[node].tolist()}
    return leaf if tree.probabilities is None else leaf | {"probabilities": tree.probabilities[node].tolist()}


def _test(cut: Cut) -> dict[str, Any]:
    return {
        "column": cut.column,
        "all": [
            {"op": sign, "text" if isinstance(value, str) else "number": literal(value)}
            for sign, value in cut.comparisons
        ],
        **({"missing_passes": True} if cut.missing_passes else {}),
        "name": cut.name,
        "feature": cut.feature,
        "levels": [None if level is None else literal(level) for level in cut.levels],
        **({"spellings": list(cut.spellings)} if cut.spellings else {}),
        **({} if cut.share is None else {"share": cut.share}),
        **({"unlisted": cut.unlisted} if cut.unlisted else {}),
    }


def from_json(text: str | bytes) -> dict[str, Any]:
    """The fields of the `Tree` that the text describes."""
    if not isinstance(text, str | bytes):
        raise TypeError(
            f"from_json takes JSON text, not {type(text).__name__}. For a file, pass path.read_text()."
        )
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(
            f"This is not JSON ({error}). Pass the text that to_json() gave, not a path."
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f'This JSON is not a tree from to_json(): it lacks "format": "{FORMAT}".')
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"This tree has format version {version}, and this var-widget reads up to version {VERSION}. "
            "Upgrade var-widget."
        )
    try:
        _need(type(version) is int and version >= 1, f"there is no format version {version!r}")
        return _fields(document)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"This tree's JSON is damaged: {error}. Export it again with to_json().") from None


def _fields(document: dict[str, Any]) -> dict[str, Any]:
    labels, missing = _list(document, "classes", *_SCALAR), _get(document, "missing", dict)
    _need(0 < len(labels) == len(set(labels)), '"classes" is empty or repeats a label')
    by_column = _get(missing, "by_column", dict)
    codes = MissingCodes(
        tuple(_list(missing, "everywhere", *_SCALAR)),
        {name: tuple(_list(by_column, name, *_SCALAR)) for name in by_column},
    )
    cuts = tuple(_cut(test) for test in _list(document, "tests", dict))
    schema = Schema(cuts, codes, tuple(_list(document, "inputs", str)), _get(missing, "codes_fail", bool))
    layouts = [tuple(_list({"layouts": names}, "layouts", str)) for names in _list(document, "layouts", list)]

    nodes = _list(document, "nodes", dict)
    links, counts = [], []
    for place, node in enumerate(nodes):
        if "test" in node:
            cut, yes, no = (_get(node, key, int) for key in ("test", "yes", "no"))
            _need(0 <= cut < len(cuts), f"node {place} names a test that is not there")
            _need(place < min(yes, no), f"node {place} comes after one of its children")
            rows = [0] * len(labels)
        else:
            cut, yes, no, rows = LEAF, _get(node, "class", int), LEAF, _list(node, "counts", int, float)
            _need(0 <= yes < len(labels), f"node {place} names a class that is not there")
            sound = len(rows) == len(labels) and all(0 <= count < 2**63 for count in rows)
            _need(sound, f"node {place} does not have one count for each class")
        links.append((cut, yes, no))
        counts.append(rows)
    children = sorted(child for cut, *both in links if cut != LEAF for child in both)
    _need(bool(nodes) and children == list(range(1, len(nodes))), "its nodes do not form one tree")
    cut, yes, no = np.array(links).T
    classes = pd.Series(labels).to_numpy()
    return {
        "schema": schema,
        "layouts": layouts,
        "classes_": classes,
        "cut": cut,
        "yes": yes,
        "no": no,
        "counts": np.array(counts),
        "probabilities": _probabilities(nodes, len(labels)),
        "complete": frozenset(_list(missing, "complete", str) if "complete" in missing else ()),
    }


def _probabilities(nodes: list[dict[str, Any]], n_classes: int) -> FloatArray | None:
    if not any("probabilities" in node for node in nodes):
        return None
    found = np.zeros((len(nodes), n_classes))
    for place, node in enumerate(nodes):
        if "test" not in node:
            own = _list(node, "probabilities", int, float)
            sound = len(own) == n_classes and min(own) >= 0 and math.isclose(sum(own), 1, rel_tol=1e-6)
            _need(sound, f"node {place} does not have one probability for each class")
            found[place] = own
    return found


def _cut(test: dict[str, Any]) -> Cut:
    comparisons = tuple(_comparison(each) for each in _list(test, "all", dict))
    levels = _list(test, "levels", *_SCALAR, type(None))
    _need(bool(comparisons) and len(levels) == 2, 'a test needs "all" and two "levels"')
    name, feature, column = (_get(test, key, str) for key in ("name", "feature", "column"))
    spellings = _list(test, "spellings", str) if "spellings" in test else []
    shares = {key: _get(test, key, int, float) for key in ("share", "unlisted") if key in test}
    _need(all(0 <= share <= 1 for share in shares.values()), "a test has a share that is not from 0 to 1")
    cut = Cut(name, feature, column, comparisons, (levels[0], levels[1]), tuple(spellings), **shares)
    return cut.sending_missing("missing_passes" in test and _get(test, "missing_passes", bool))


def _comparison(entry: dict[str, Any]) -> Comparison:
    sign = _get(entry, "op", str)
    _need(sign in OPERATORS, f"there is no operator {sign!r}")
    if "text" in entry and sign in ("==", "!="):
        return sign, _get(entry, "text", str)
    number = float(_get(entry, "number", int, float, str))
    _need(not math.isnan(number), "a threshold is NaN")
    return sign, number


def _get(entry: dict[str, Any], key: str, *kinds: type) -> Any:
    _need(key in entry, f'"{key}" is missing')
    _need(type(entry[key]) in kinds, f'"{key}" has the wrong type')
    return entry[key]


def _list(entry: dict[str, Any], key: str, *kinds: type) -> list[Any]:
    items = _get(entry, key, list)
    _need(all(type(item) in kinds for item in items), f'"{key}" holds a value of the wrong type')
    return items


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
