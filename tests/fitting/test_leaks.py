"""Identifiers, columns that give the label away, and copies of rows do not flatter a fit in silence."""

import numpy as np
import pandas as pd
import pytest

from var_widget.fitting.identifiers import find_identifiers
from var_widget.fitting.leaks import originals
from var_widget.fitting.split import split_rows

N = 300


def noise(seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.normal(size=(N, 3)), columns=["a", "b", "c"]), rng


def said(rs, words):
    """Whether the notes that head the widget, the set's repr and both forms of its report have the words."""
    places = " ".join(rs.notes), repr(rs), " ".join(repr(rs.report).split()), rs.report._repr_html_()
    return all(words in place for place in places)


@pytest.mark.parametrize("repeated", [0, 1, N])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("X", np.arange(1, N + 1)),
        ("ref", np.random.default_rng(0).permutation(2 * N)[:N] + 50_000.0),
        ("code", [f"{row:05}" for row in range(N)]),
        ("email", [f"user{row}@example.com" for row in range(N)]),
        ("CUSTOMERID", np.arange(N) * 9973),
        ("RowNumber", np.arange(N) * 9973),
        ("customer_id", np.arange(N) // 2 * 9973),
    ],
)
def test_an_identifier_is_known_by_name_or_content_despite_repeated_rows(name, values, repeated):
    X = noise()[0].assign(**{name: values})
    assert list(find_identifiers(pd.concat([X, X[:repeated]]))) == [name]


@pytest.mark.parametrize("seed", range(30))
def test_measurements_are_not_identifiers(seed):
    X, rng = noise(seed)
    X = X.assign(
        AMOUNTPAID=rng.integers(0, 10**6, N),
        salary=np.sort(rng.integers(20_000, 90_000, N)),
        days=rng.integers(0, 3 * N, N),
        age=rng.integers(18, 90, N),
        store_id=rng.integers(0, 12, N),
        year=np.arange(N) + 1800,
    )
    assert find_identifiers(X[: 25 + 9 * seed]) == {}


def test_a_row_number_in_a_sorted_file_is_left_out_and_said(quick):
    X, y = noise()[0].assign(X=np.arange(N)), np.arange(N) >= N / 2
    with pytest.warns(UserWarning, match="'X' is left out as an identifier"):
        rs = quick(pd.concat([X, X[:1]], ignore_index=True), np.append(y, y[0]))
    assert rs.column("test_acc_all")[0] < 0.7
    assert said(rs, "left out as an identifier")
    with pytest.warns(UserWarning, match="'X' gives the label away"):
        assert quick(X, y, thresholds={"X": [149.5]}).column("test_acc_all")[0] == 1


@pytest.mark.parametrize("kind", ["text", "amount", "gaps"])
def test_a_column_that_gives_the_label_away_is_said(quick, kind):
    X, rng = noise()
    y = rng.random(N) < 0.2
    leak = {"text": np.where(y, "<closed>", "open"), "amount": y * rng.uniform(1, 9, N)}
    X["<refund>"] = leak.get(kind, np.where(y, X["a"], np.nan))
    with pytest.warns(UserWarning, match=r"gives the label away.*exclude=\['<refund>'\]"):
        rs = quick(X, y)
    assert said(rs, "gives the label away")
    assert "<refund>" not in rs.report._repr_html_()


@pytest.mark.filterwarnings("error::UserWarning")
def test_an_ordinary_table_with_a_rare_class_has_no_note(quick):
    X, rng = noise()
    y = X["a"] + rng.normal(0, 1, N) > 2.6
    assert quick(X.assign(id=range(N), leak=y), y, exclude=["id", "leak"]).notes == ()


@pytest.mark.parametrize("own_ids", [False, True])
def test_copies_of_a_row_stay_on_one_side_of_the_split(own_ids):
    X, rng = noise()
    y = rng.random(N) < 0.2
    drawn = np.append(np.arange(N), rng.choice(np.flatnonzero(y), 200))
    table = X.iloc[drawn].assign(id=np.arange(len(drawn)) if own_ids else drawn)
    split = split_rows(table, y[drawn], None, None, 0.2, None, 0)
    assert set(split.train.table.index).isdisjoint(split.test.table.index)
    assert split.test.table.index.nunique() == 0.2 * N
    assert split.notes == ("200 rows repeat others. Copies stay on one side of the test split.",)


def test_rows_that_are_equal_by_chance_are_not_copies():
    rng = np.random.default_rng(0)
    age = rng.integers(18, 70, 2000)
    few = pd.DataFrame({"age": age, "sex": rng.integers(0, 2, 2000)})
    dependent = pd.DataFrame({str(limit): age <= limit for limit in range(20, 70, 2)})
    assert (originals(few, age > 40) == np.arange(2000)).all()
    assert (originals(dependent, rng.random(2000) < age / 100) == np.arange(2000)).all()


def test_given_test_rows_that_repeat_training_rows_are_said():
    X, rng = noise()
    y = rng.random(N) < 0.5
    (note,) = split_rows(X[:200], y[:200], None, (X[170:], y[170:]), 0, None, 0).notes
    assert "30 of the 130 test rows repeat training rows" in note
    assert split_rows(X[:200], y[:200], None, (X[200:], y[200:]), 0, None, 0).notes == ()


def test_a_stray_spelling_is_said_whichever_side_the_split_would_put_it(people, quick):
    X, y = people
    held = split_rows(X, y, None, None, 0.2, None, 0).test.table.index[0]
    X.loc[held, "race"] = "other"
    with pytest.warns(UserWarning, match="holds 'Other', 'other', which count as different"):
        assert said(quick(X, y), "different categories")


def test_a_label_in_two_spellings_is_said(people, quick):
    X, y = people
    labels = np.where(y == y.iloc[0], "Democrat", np.where(np.arange(len(y)) % 9, "Republican", "democrat"))
    with pytest.warns(UserWarning, match="y holds 'Democrat', 'democrat', which count as different labels"):
        assert said(quick(X, labels), "different labels")


def test_scores_that_lack_the_training_rows_weights_are_said(people, quick):
    X, y = people
    weight = 1 + np.arange(len(y)) % 3
    rs = quick(X, y, sample_weight=weight, test=(X, y), holdout=(X, y))
    assert said(rs, "test=(X, y, weights)") and said(rs, "holdout=(X, y, weights)")
    assert not said(quick(X, y, sample_weight=weight, test=(X, y, weight), holdout=0.2), "weights")


def test_a_grouping_without_values_is_said(people, quick):
    X, y = people
    with pytest.warns(UserWarning, match="'z' is missing in every row of the test data"):
        quick(X.assign(z=np.nan), y, groups="z")


def test_a_columns_name_in_place_of_its_values_is_told_what_to_pass(people, quick):
    X, y = people
    with pytest.raises(ValueError, match=r'pass X\["party"\]'):
        quick(X, "party")
    with pytest.raises(ValueError, match=r'pass X\["w"\]'):
        quick(X, y, sample_weight="w")
