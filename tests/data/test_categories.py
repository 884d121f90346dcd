"""New rows' categories get the right answer, or an error that names the cause."""

import io
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from var_widget import RashomonSet, Tree
from var_widget.analysis.profiles import read_profile
from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.schema import Schema
from var_widget.fitting.features import read_feature

SMALL = {"depth_budget": 2, "regularization": 0.01, "rashomon_bound_adder": 0.01, "progress": False}


def stump(cut):
    return Tree.grown(Schema((cut,)), np.array([False, True]), [0, -1, -1], [1, 1, 0], [2, -1, -1])


def stored(*categories):
    """A tree that tests for the first of these equally common categories, after a trip through JSON."""
    column = pd.Series(categories * 50, name="c", dtype="category")
    cut = read_feature(column, Schema(()).missing, (), strict=True).cut(categories[0])
    return Tree.from_json(stump(cut).to_json())


def through_csv(values):
    return pd.read_csv(io.StringIO(pd.DataFrame({"c": values, "other": 0}).to_csv(index=False)))


@pytest.fixture(scope="module")
def people():
    X = pd.DataFrame({"sex": ["Female", "Male"] * 100, "age": np.arange(200) % 7})
    y = X["sex"] == "Female"
    return RashomonSet.fit(X, y, **SMALL), X, y


@pytest.mark.parametrize(
    "categories", [("01", "02", "03"), ("1.50", "2.0", "3"), ("true", "false"), ("1e3", "5"), ("+7", "-7")]
)
@pytest.mark.parametrize("gap", [[], [None]])
def test_categories_that_csv_turns_into_numbers_or_booleans_still_match(categories, gap):
    values = [*categories * 20, *gap]
    assert stored(*categories).predict(through_csv(values)).tolist() == [v == categories[0] for v in values]


def test_numeric_codes_match_though_the_tested_category_is_text():
    assert stored("A3", "01").predict(through_csv(["01"])).tolist() == [False]
    with pytest.raises(ValueError, match="needs text"):
        stored("Female", "Male").predict({"c": [0, 1]})


def test_a_fitted_set_scores_the_same_after_csv():
    X = pd.DataFrame({"c": pd.Categorical(["01", "02", "03"] * 40)})
    y = X["c"] == "01"
    assert RashomonSet.fit(X, y, test=(through_csv(X["c"]), y), **SMALL).column("test_acc_all")[0] == 1


@pytest.mark.parametrize(
    ("categories", "message"),
    [
        (("1.1", "1.10"), "could be '1.1', '1.10'"),
        (("NA", "EU"), "keep_default_na"),
        (("EU", "None"), "'None'"),
    ],
)
def test_categories_that_csv_destroys_are_refused(categories, message):
    tree = stored(*categories)
    assert tree.predict({"c": list(categories)}).tolist() == [True, False]
    with pytest.raises(ValueError, match=message):
        tree.predict(through_csv(categories))


def test_gaps_are_no_lost_category_where_training_had_both():
    assert stored("NA", "EU", None).predict({"c": [None, "EU"]}).tolist() == [False, False]


@pytest.mark.parametrize(
    ("category", "other"),
    [
        *(("Female", each) for each in ("female", "Female ", "FEMALE", "F", "f", "Fem.", "Woman")),
        ("F", "Female"),
        ("New York", "NY"),
        ("New York", "new_york"),
        ("Zürich", "Zurich"),
        ("01", "1"),
        ("Yes", True),
        ("True", "1"),
    ],
)
@pytest.mark.parametrize("mixed", [False, True])
def test_another_spelling_is_refused_alone_or_beside_the_right_one(category, other, mixed):
    with pytest.raises(ValueError, match=f"holds {other!r}, but .* spells it {category!r}"):
        stored(category, "Else").predict({"c": [category] * mixed + [other]})


@pytest.mark.parametrize(
    "values",
    [["Stadt", "Land", "Meer"], ["town", "country", "sea"] * 20, ["city", "town", "sea", "sea"] * 200],
)
def test_a_category_under_a_new_name_is_refused(values):
    tree = stored("city", "country", "sea") if len(values) < 100 else stored("city", "sea")
    with pytest.raises(ValueError, match=r"has 'city' in \d+ of \d+ rows, against \d+% in training"):
        tree.predict({"c": values})


def test_the_way_out_that_the_error_gives_works():
    rows = {"c": ["F", "Female"], 'c == "Female"': [0, 1]}
    assert stored("Female", "Male").predict(rows).tolist() == [False, True]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(20))
def test_new_rare_categories_predict_in_batches_of_any_size(seed):
    rng, tree = np.random.default_rng(seed), stored("Female", "Male")
    values = rng.choice(["Female", "Male", "Other", "X"], 2 ** (seed % 12), p=[0.45, 0.45, 0.05, 0.05])
    for batch in (values, values[values != "Female"], ["Other"]):
        assert tree.predict(pd.DataFrame({"c": batch})).tolist() == [each == "Female" for each in batch]


def test_many_rows_of_one_new_category_predict_with_a_warning():
    with pytest.warns(UserWarning, match="holds 'Frau' instead"):
        assert not stored("Female", "Male").predict({"c": ["Frau"] * 50}).any()


def test_spellings_that_training_told_apart_stay_apart():
    assert stored("a", "A", "b").predict({"c": ["A", "a"]}).tolist() == [False, True]
    assert stored("Asian", "A").predict({"c": ["A"]}).tolist() == [False]


def test_a_tree_that_knows_no_training_categories_refuses_only_clear_cases():
    tree = pickle.loads(pickle.dumps(stump(Cut("is it", "c", "c", (("==", "Female"),)))))
    assert tree.predict({"c": ["Female", "F", "Male"]}).tolist() == [True, False, False]
    for values in (["F", "M"], ["Female", "female"]):
        with pytest.raises(ValueError, match="spells it 'Female'"):
            tree.predict({"c": values})


def test_blank_text_is_missing():
    assert stump(parse_cut("c!=Oslo")).predict({"c": ["", " ", "Rome"]}).tolist() == [False, False, True]
    assert stump(parse_cut("c<=2")).predict({"c": ["", "1", "3"]}).tolist() == [False, True, False]
    asks = replace(parse_cut("c=x"), comparisons=(("==", ""),))
    assert stump(asks).predict({"c": ["", "x"]}).tolist() == [True, False]


def test_every_way_in_for_new_rows_refuses_another_spelling(people):
    rs, X, y = people
    short = X.assign(sex=X["sex"].str[0])
    for attempt in (
        lambda: RashomonSet.fit(X, y, test=(short, y), **SMALL),
        lambda: rs[0].predict_proba(short),
        lambda: rs.votes(short),
    ):
        with pytest.raises(ValueError, match="holds 'F', but"):
            attempt()
    with pytest.raises(ValueError, match=r"'Female', 'Male'.*'F'|'F'.*'Female'"):
        read_profile(rs._table.family, [rs._table.rows], {"sex": "F"})
    assert_array_equal(rs[0].predict(X), y)
