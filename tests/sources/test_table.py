import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet
from var_widget.analysis.column_inference import describe
from var_widget.sources.files import read_table

TABLE = pd.DataFrame({"acc": [0.7, 0.9, 0.8], "size": [3, 9, 5], "solver": ["a", None, "b"]})


def saved(table):
    return read_table(table.to_csv().encode(), "saved.csv")


def test_the_authors_table_opens_as_it_is(data_dir):
    path = data_dir / "var_authors_metrics.csv"
    rs, expected = RashomonSet(path), pd.read_csv(path, index_col=0)
    pd.testing.assert_frame_equal(rs.metrics(), expected, check_dtype=False, check_names=False, rtol=1e-12)
    assert rs._table.default_view() == ("test_acc_all", "test_f1_all", "n_leaves")


def test_every_kind_of_table_gives_the_same_set(tmp_path):
    TABLE.to_csv(tmp_path / "m.tsv", sep="\t")
    TABLE.to_excel(tmp_path / "m.xlsx")
    TABLE.to_parquet(tmp_path / "m.parquet")
    polars = pl.from_pandas(TABLE)
    tables = [TABLE, polars, polars.lazy(), TABLE.to_dict("list"), TABLE.to_dict("records")]
    for source in [*tables, *tmp_path.iterdir(), str(tmp_path / "m.tsv")]:
        rs = pickle.loads(pickle.dumps(RashomonSet(source)))
        assert rs.columns == ["acc", "size", "solver"]
        assert [rs.column(name).tolist() for name in rs.columns] == [
            [0.7, 0.9, 0.8],
            [3, 9, 5],
            ["a", None, "b"],
        ]


@pytest.mark.parametrize(
    "table",
    [TABLE.assign(id=[30, 10, 20]), TABLE.set_axis([30, 10, 20]), saved(TABLE.set_axis([30, 10, 20]))],
)
def test_whole_number_ids_are_the_indices(table):
    rs = RashomonSet(table)
    assert rs.metrics()["acc"].to_dict() == {10: 0.9, 20: 0.8, 30: 0.7}
    assert RashomonSet(saved(rs.metrics())).metrics().equals(rs.metrics())
    assert set(RashomonSet(table, sample=2).metrics()["acc"].items()) < {(10, 0.9), (20, 0.8), (30, 0.7)}


@pytest.mark.parametrize("table", [TABLE.assign(name=list("zyx")), TABLE.set_axis(list("zyx"))])
def test_text_ids_are_the_names(table):
    for rs in (
        RashomonSet(table),
        RashomonSet(saved(table)),
        RashomonSet(read_table(table.to_parquet(), "m")),
    ):
        assert rs._table.names.tolist() == rs.column("name").tolist() == ["z", "y", "x"]
        assert rs.index.tolist() == [0, 1, 2]


def test_repeated_ids_lose_no_model():
    rs = RashomonSet(TABLE.assign(id=[1, 1, 2]))
    assert rs.column("id").tolist() == [1, 1, 2]
    assert "repeats" in rs.notes[0]
    assert RashomonSet(pd.concat([TABLE, TABLE])).columns == list(TABLE)


def test_an_index_of_settings_stays_a_column():
    assert RashomonSet(TABLE.set_index("size")).metrics()["size"].tolist() == [3, 9, 5]


def test_best_ranks_a_table_by_its_objective():
    assert RashomonSet(TABLE.assign(objective=[3, 1, 2]), best=2).index.tolist() == [1, 2]


def test_the_set_keeps_its_own_copy():
    table = TABLE.copy()
    rs = RashomonSet(table)
    table.loc[0, "acc"] = 0
    assert rs.column("acc")[0] == 0.7


def test_cv_results_keep_numeric_parameters_numeric():
    grid = [{"max_depth": [1, 2, None], "class_weight": [None, "balanced"]}, {"max_features": ["sqrt", 0.5]}]
    results = GridSearchCV(DecisionTreeClassifier(), grid, cv=2).fit(*load_iris(return_X_y=True)).cv_results_
    for source in (results, pd.DataFrame(results), saved(pd.DataFrame(results))):
        rs = RashomonSet(source)
        np.testing.assert_array_equal(rs.column("param_max_depth"), [1, 2, np.nan] * 2 + [np.nan] * 2)
        np.testing.assert_array_equal(rs.column("mean_test_score"), results["mean_test_score"])
        assert rs.column("param_max_features").tolist() == [None] * 6 + ["sqrt", "0.5"]
        assert rs._table.default_view() == ("mean_test_score", "std_test_score", "param_max_depth")
        assert [rs.info(f"{each}_test_score").better for each in ("mean", "rank")] == ["higher", "lower"]
        assert rs.column("param_class_weight").tolist()[2:7] == ["None", *["balanced"] * 3, None]
        assert "param_max_depth has no value for the 2 models" in rs.notes[0]


def test_an_optuna_study_shows_its_value_over_two_parameters():
    optuna = pytest.importorskip("optuna")
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    study.optimize(lambda trial: trial.suggest_float("x", 0, 1) + trial.suggest_int("n", 1, 9), n_trials=6)
    trials = study.trials_dataframe()
    trials.to_excel(excel := io.BytesIO())
    nested, backwards = study.trials_dataframe(multi_index=True), trials[::-1].reset_index(drop=True)
    for source in (trials, nested, saved(backwards), read_table(excel.getvalue(), "trials.xlsx")):
        rs = RashomonSet(source)
        assert rs._table.default_view() == ("params_n", "params_x", "value")
        np.testing.assert_allclose(rs.column("value"), [trial.value for trial in study.trials])
        assert set(rs.column("state")) == {"COMPLETE"}
        assert not [name for name in rs.columns if "Unnamed" in name]
    for source in (trials, saved(trials)):
        seconds = [trial.duration.total_seconds() for trial in study.trials]
        np.testing.assert_allclose(RashomonSet(source).column("duration"), seconds)


def test_a_direction_is_given_only_where_the_name_leaves_no_doubt():
    higher, lower = ["Test AUC", "valAccuracy", "neg_log_loss"], ["mean_test_loss", "fit_time", "n_leaves"]
    unknown = ["acc_std", "value", "error_recall", "accel", "loss_importance", "param_loss"]
    assert [describe(name)[2] for name in higher + lower + unknown] == ["higher"] * 3 + ["lower"] * 3 + [
        None
    ] * 6


@pytest.mark.parametrize("keyword", ["train", "test", "features", "missing_values", "groups", "positive"])
def test_keywords_for_models_are_refused(keyword):
    with pytest.raises(ValueError, match=f"{keyword}="):
        RashomonSet(TABLE, **{keyword: [1, 2, 3]})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (TABLE[:0], "no models"),
        (TABLE[["solver"]], "no column of numbers"),
        (TABLE[["acc", "acc"]], "more than one column named 'acc'"),
        ({"a": [1], "b": [1, 2]}, "not a table"),
        ("no such file.csv", "No such file"),
    ],
)
def test_a_bad_table_names_its_cause(source, message):
    with pytest.raises(ValueError, match=message):
        RashomonSet(source)
