"""Tables laid out as MLflow's search_runs, AutoGluon's leaderboard and Optuna's trials_dataframe are."""

import numpy as np
import pandas as pd
import pytest

from var_widget import RashomonSet, VARWidget
from var_widget.analysis.column_inference import first_order
from var_widget.rashomon import table_of
from var_widget.sources.files import read_table

RNG = np.random.default_rng(0)
MLFLOW = pd.DataFrame(
    {
        "run_id": [f"{i:x}e5f" for i in range(8)],
        "experiment_id": "941854977071107016",
        "status": "FINISHED",
        "start_time": pd.date_range("2024-01-01", periods=8, tz="UTC"),
        "metrics.test_loss": np.nan,
        "metrics.best_auc": [0.9, *[np.nan] * 7],
        "metrics.train_acc": 1.0,
        "metrics.val_loss": RNG.random(8),
        "metrics.val_auc": RNG.random(8),
        "params.seed": "0",
        "params.lr": ["1e-05", "0.001", "10", "9"] * 2,
        "params.max_depth": ["3", "None", None, "12"] * 2,
        "params.version": ["1.1", "1.10"] * 4,
        "params.zip": ["02139", "10001"] * 4,
        "tags.mlflow.runName": list("abcdefgh"),
    }
)
LOSSES = -np.array([0.2, 0.3, 0.4, 0.5])
AUTOGLUON = pd.DataFrame(
    {
        "model": list("abcd"),
        "score_test": LOSSES,
        "log_loss": LOSSES,
        "score_val": LOSSES - RNG.random(4) / 20,
        "eval_metric": "log_loss",
        **{name: RNG.random(4) for name in ("pred_time_test", "pred_time_val", "fit_time")},
        "stack_level": [2, 1, 1, 1],
        "can_infer": True,
    }
)


def every_form(table):
    files = (table.to_csv(index=False).encode(), table.to_parquet())
    return [table, *(read_table(content, "runs") for content in files)]


@pytest.mark.parametrize("source", every_form(MLFLOW))
def test_mlflows_text_parameters_are_numbers_and_its_labels_are_not(source):
    rs = RashomonSet(source)
    assert rs.column("params.lr").tolist() == [1e-5, 0.001, 10, 9] * 2
    np.testing.assert_array_equal(rs.column("params.max_depth"), [3, np.nan, np.nan, 12] * 2)
    for name in ("params.version", "params.zip", "experiment_id"):
        assert rs.column(name).tolist() == MLFLOW[name].tolist()
    assert rs._table.names.tolist() == list("abcdefgh")
    w = VARWidget(rs, filters={"params.lr": (0, 1)})
    w.select_box()
    assert w.selected.tolist() == [0, 1, 4, 5]


def test_an_unclear_text_column_of_a_dataframe_stays_text():
    rs = RashomonSet(pd.DataFrame({"acc": [0.5, 0.6], "size": ["1,234", "5"]}))
    assert rs.column("size").tolist() == ["1,234", "5"]
    assert "'1,234'" in rs.notes[0]


@pytest.mark.parametrize("values", [[True, False], ["1", "0"], ["TRUE", "false"]])
def test_a_categorical_keeps_its_values(values):
    table = pd.DataFrame({"acc": [0.5, 0.6, 0.7], "on": pd.Categorical([*values, None])})
    np.testing.assert_array_equal(RashomonSet(table).column("on"), [1, 0, np.nan])


def test_a_study_gives_its_direction_and_marks_its_pruned_trials():
    optuna = pytest.importorskip("optuna")

    def objective(trial):
        value = trial.suggest_float("x", 0, 1) + trial.suggest_int("n", 1, 9)
        if trial.number in (1, 4):
            trial.report(100 if trial.number == 1 else -100, 0)
            raise optuna.TrialPruned
        return value

    for direction in ("minimize", "maximize"):
        study = optuna.create_study(direction=direction, sampler=optuna.samplers.RandomSampler(0))
        study.optimize(objective, n_trials=6)
        trials = study.trials_dataframe()
        assert RashomonSet(study, best=1).index.tolist() == [study.best_trial.number]
        assert RashomonSet(trials, best=1, direction=direction).index.tolist() == [study.best_trial.number]
        rs = RashomonSet(study)
        assert first_order(*map(rs.info, rs._table.default_view())) == ("value", direction == "maximize")
    rs = RashomonSet(trials)
    assert rs._table.names[:3].tolist() == ["Trial 0", "Trial 1 (pruned)", "Trial 2"]
    assert first_order(*map(rs.info, rs._table.default_view())) == ("value", False)
    assert "does not say which end of 'value'" in " ".join(rs.notes)
    study = optuna.create_study(directions=["maximize", "minimize"])
    study.optimize(lambda trial: (trial.suggest_float("x", 0, 1), trial.number), n_trials=3)
    assert [RashomonSet(study).info(f"values_{i}").better for i in (0, 1)] == ["higher", "lower"]


@pytest.mark.parametrize(("sign", "better"), [(1, "higher"), (-1, "lower")])
def test_best_follows_the_way_that_the_objective_was_optimised(sign, better):
    table = pd.DataFrame({"objective": sign * np.array([2, 9, 1, 5]), "val_auc": [0.7, 0.9, 0.6, 0.8]})
    assert RashomonSet(table, best=1).index.tolist() == [1]
    assert RashomonSet(table).info("objective").better == better
    w = VARWidget(table, max_models=1)
    w.select_box()
    assert w.selected.tolist() == [1]


def test_best_asks_for_a_direction_that_the_table_does_not_show():
    table = pd.DataFrame({"objective": [2, 9, np.nan, 1], "width": [1, 2, 3, 4]})
    with pytest.raises(ValueError, match='Pass direction="minimize" or'):
        RashomonSet(table, best=1)
    assert RashomonSet(table, best=1, direction="maximize").index.tolist() == [1]
    assert RashomonSet(table, best=1, direction="minimize").index.tolist() == [3]
    assert RashomonSet(table.rename(columns={"width": "n_leaves"}), best=1).index.tolist() == [3]
    with pytest.raises(ValueError, match="Did you mean 'maximize'"):
        RashomonSet(table, direction="maximise")


@pytest.mark.parametrize("source", every_form(AUTOGLUON))
def test_a_negated_loss_is_better_higher(source):
    rs = RashomonSet(source)
    assert [rs.info(name).better for name in ("log_loss", "score_val", "fit_time")] == [
        *["higher"] * 2,
        "lower",
    ]
    assert RashomonSet(source.assign(log_loss=-LOSSES)).info("log_loss").better == "lower"
    # Hyperopt minimises minus the accuracy, and calls it the loss.
    assert RashomonSet(source.assign(loss=LOSSES)).info("loss").better == "lower"


@pytest.mark.parametrize(
    ("table", "view"),
    [
        (MLFLOW, ("metrics.val_loss", "metrics.val_auc", "params.lr")),
        (AUTOGLUON.drop(columns="log_loss"), ("score_test", "score_val", "pred_time_test")),
        (AUTOGLUON, ("score_test", "score_val", "log_loss")),
        (AUTOGLUON.drop(columns=["score_test", "log_loss"]), ("score_val", "pred_time_test", "stack_level")),
        (
            pd.DataFrame({"fit_time": [1.5, 2], "bleu": [0.1, 0.2], "rouge": [0.4, 0.3]}),
            ("bleu", "rouge", "fit_time"),
        ),
        (pd.DataFrame({"A": [1, 2], "TEST F1": [1, 2], "Test Acc": [3, 4]}), ("Test Acc", "TEST F1", "A")),
    ],
)
def test_the_first_view_shows_scores_that_vary(table, view):
    for source in every_form(table):
        assert table_of(RashomonSet(source)).default_view() == view


def test_the_first_view_avoids_columns_that_no_model_has_both_of():
    table = pd.DataFrame({"auc": [1, 2, None, None], "rmse": [None, None, 3, 4], "f1": [6, 5, None, None]})
    assert table_of(RashomonSet(table)).default_view()[:2] == ("auc", "f1")


def test_a_sheet_is_chosen_from_python(tmp_path):
    with pd.ExcelWriter(tmp_path / "runs.xlsx") as book:
        pd.DataFrame({"version": [3]}).to_excel(book, sheet_name="Cover")
        AUTOGLUON.to_excel(book, sheet_name="Runs")
    assert VARWidget(tmp_path / "runs.xlsx", sheet="Runs").models._table.names.tolist() == list("abcd")
