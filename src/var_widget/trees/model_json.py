"""The parts of a tree's JSON and a scorecard's that are the same: format, classes, inputs and tests."""

import json
import math
from collections.abc import Callable
from typing import Any

import pandas as pd

from var_widget.arrays import Array
from var_widget.data.cuts import OPERATORS, Comparison, Cut
from var_widget.data.quantity import QUANTITY
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes
from var_widget.trees.checks import literal
from var_widget.trees.cut_model import CutModel

# From a document and its numbers of tests and classes, the fields that are particular to a kind of model.
Reader = Callable[[dict[str, Any], int, int], dict[str, Any]]

_SCALAR = (bool, int, float, str)


def write_model(kind: str, version: int, model: CutModel, own: dict[str, Any]) -> str:
    """`own` has the entries that are particular to this kind of model."""
    schema = model.schema
    tested = {name for cut in schema.cuts for name in (cut.column, cut.name)}
    document = {
        "format": f"var-widget {kind}",
        "version": version,
        "classes": None if model.is_quantity else [literal(label) for label in model.classes_],
        "inputs": list(schema.inputs),
        "layouts": [list(names) for names in model.layouts],
        "missing": {
            "everywhere": [literal(code) for code in schema.missing.everywhere],
            "by_column": {
                name: [literal(code) for code in codes]
                for name, codes in schema.missing.by_column.items()
                if name in tested
            },
            "codes_fail": schema.codes_fail,
        }
        | ({"complete": sorted(model.complete)} if model.complete else {}),
        "tests": [_test(cut) for cut in schema.cuts],
        **own,
    }

    def entry(key: str, value: Any) -> str:
        """One test or node a line, so that two exports diff well."""
        if key in ("tests", "nodes") and value:
            return f'  "{key}": [\n' + ",\n".join(f"    {json.dumps(each)}" for each in value) + "\n  ]"
        return f'  "{key}": {json.dumps(value)}'

    return "{\n" + ",\n".join(entry(*item) for item in document.items()) + "\n}\n"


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


def read_model(kind: str, newest: int, text: str | bytes, own: Reader) -> dict[str, Any]:
    """The fields of the model that the text describes."""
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
    if not isinstance(document, dict) or document.get("format") != f"var-widget {kind}":
        raise ValueError(f'This JSON is not a {kind} from to_json(): it lacks "format": "var-widget {kind}".')
    version = document.get("version")
    if type(version) is int and version > newest:
        raise ValueError(
            f"This {kind} has format version {version}, and this var-widget reads up to version {newest}. "
            "Upgrade var-widget."
        )
    try:
        need(type(version) is int and version >= 1, f"there is no format version {version!r}")
        shared = _shared(document)
        return shared | own(document, len(shared["schema"].cuts), len(shared["classes_"]))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"This {kind}'s JSON is damaged: {error}. Export it again with to_json().") from None


def _shared(document: dict[str, Any]) -> dict[str, Any]:
    classes, missing = _classes(document), field(document, "missing", dict)
    by_column = field(missing, "by_column", dict)
    codes = MissingCodes(
        tuple(list_field(missing, "everywhere", *_SCALAR)),
        {name: tuple(list_field(by_column, name, *_SCALAR)) for name in by_column},
    )
    cuts = tuple(_cut(test) for test in list_field(document, "tests", dict))
    schema = Schema(
        cuts, codes, tuple(list_field(document, "inputs", str)), field(missing, "codes_fail", bool)
    )
    layouts = [
        tuple(list_field({"layouts": names}, "layouts", str))
        for names in list_field(document, "layouts", list)
    ]
    return {
        "schema": schema,
        "layouts": layouts,
        "classes_": classes,
        "complete": frozenset(list_field(missing, "complete", str) if "complete" in missing else ()),
    }


def _classes(document: dict[str, Any]) -> Array:
    """A model of a quantity has none."""
    if field(document, "classes", list, type(None)) is None:
        return QUANTITY
    labels = list_field(document, "classes", *_SCALAR)
    need(0 < len(labels) == len(set(labels)), '"classes" is empty or repeats a label')
    return pd.Series(labels).to_numpy()


def _cut(test: dict[str, Any]) -> Cut:
    comparisons = tuple(_comparison(each) for each in list_field(test, "all", dict))
    levels = list_field(test, "levels", *_SCALAR, type(None))
    need(bool(comparisons) and len(levels) == 2, 'a test needs "all" and two "levels"')
    name, feature, column = (field(test, key, str) for key in ("name", "feature", "column"))
    spellings = list_field(test, "spellings", str) if "spellings" in test else []
    shares = {key: field(test, key, int, float) for key in ("share", "unlisted") if key in test}
    need(all(0 <= share <= 1 for share in shares.values()), "a test has a share that is not from 0 to 1")
    cut = Cut(name, feature, column, comparisons, (levels[0], levels[1]), tuple(spellings), **shares)
    return cut.sending_missing("missing_passes" in test and field(test, "missing_passes", bool))


def _comparison(entry: dict[str, Any]) -> Comparison:
    sign = field(entry, "op", str)
    need(sign in OPERATORS, f"there is no operator {sign!r}")
    if "text" in entry and sign in ("==", "!="):
        return sign, field(entry, "text", str)
    number = float(field(entry, "number", int, float, str))
    need(not math.isnan(number), "a threshold is NaN")
    return sign, number


def field(entry: dict[str, Any], key: str, *kinds: type) -> Any:
    need(key in entry, f'"{key}" is missing')
    need(type(entry[key]) in kinds, f'"{key}" has the wrong type')
    return entry[key]


def list_field(entry: dict[str, Any], key: str, *kinds: type) -> list[Any]:
    items = field(entry, key, list)
    need(all(type(item) in kinds for item in items), f'"{key}" holds a value of the wrong type')
    return items


def need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
