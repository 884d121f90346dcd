"""Every public name has a numpydoc docstring, whose example runs.

Examples may use `X` and `y` (loans), `rs` (a set fitted to them), `tree` (its first model), `w` (a widget
of it), `card` (a scorecard) and `both` (a comparison of two of its models),
with the package's public names.
"""

import doctest
import inspect
import pickle
import re
from functools import cache
from pathlib import Path

import pytest

import var_widget
from tests.scorecards.cases import scorecard_of
from var_widget import RashomonSet, VARWidget, datasets
from var_widget.analysis.compare import Comparison

API_PAGES = sorted(Path(__file__).parent.parent.glob("docs/api/*.rst"))
REFERENCE = "".join(page.read_text(encoding="utf-8") for page in API_PAGES)


def own_names(kind):
    return [name for name in vars(kind) if not name.startswith("_")]


def public_objects():
    """All of RashomonSet, and whatever else the package exports or its reference names."""
    found = {name: getattr(var_widget, name) for name in var_widget.__all__}
    found |= {name: getattr(datasets, name) for name in ("make_loans", "fetch_compas", "fetch_fico")}
    found |= {f"RashomonSet.{name}": getattr(RashomonSet, name) for name in own_names(RashomonSet)}
    shown = [name for name in own_names(Comparison) if inspect.isfunction(getattr(Comparison, name))]
    found |= {f"Comparison.{name}": getattr(Comparison, name) for name in shown}
    for owner in ("VARWidget", "Tree", "Scorecard"):
        listed = re.search(rf"autoclass:: var_widget\.{owner}\b.*\n +:members: (.*)", REFERENCE)[1]
        found |= {f"{owner}.{name}": getattr(found[owner], name) for name in listed.split(", ")}
    return {name: each for name, each in found.items() if callable(each) or isinstance(each, property)}


PUBLIC = public_objects()


@cache
def fitted():
    X, y = datasets.make_loans(1500)
    settings = {"depth_budget": 3, "regularization": 0.005, "rashomon_bound_adder": 0.03}
    return X, y, pickle.dumps(RashomonSet.fit(X, y, **settings))


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_documented_and_its_example_runs(name, tmp_path, monkeypatch):
    documented, text = PUBLIC[name], inspect.getdoc(PUBLIC[name])
    function = documented.fget if isinstance(documented, property) else documented
    if not inspect.isclass(function):
        heads = " ".join(re.findall(r"(?m)^(\S.*)$", text.partition("Parameters\n")[2].partition("\n\n")[0]))
        signature = inspect.signature(function)
        assert [
            each for each in signature.parameters if each != "self" and each not in re.findall(r"\w+", heads)
        ] == []
        assert signature.return_annotation is None or "\nReturns\n" in text

    X, y, saved = fitted()
    rs = pickle.loads(saved)
    names = {each: PUBLIC[each] for each in PUBLIC if "." not in each} | {
        "X": X,
        "y": y,
        "rs": rs,
        "tree": rs[0],
    }
    names |= {"w": VARWidget(rs, resolution=50)} if re.search(r"\bw\b", text) else {}
    names |= {"card": scorecard_of(X, y)} if re.search(r"\bcard\.", text) else {}
    names |= {"both": rs.compare(0, len(rs) - 1)} if "both." in text else {}
    monkeypatch.chdir(tmp_path)
    example, output = doctest.DocTestParser().get_doctest(text, names, name, None, 0), []
    assert example.examples
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, out=output.append).failed, (
        "".join(output)
    )


def test_a_set_shows_only_the_names_that_the_reference_lists():
    shown = {name for name in dir(pickle.loads(fitted()[2])) if not name.startswith("_")}
    assert shown == set(own_names(RashomonSet))  # all of which its page takes


def test_the_reference_has_all_that_the_package_exports():
    assert [name for name in var_widget.__all__ if not re.search(rf"\b{name}\b", REFERENCE)] == []
