import re
import socket
import sys
from pathlib import Path

import pandas as pd
import pytest

from var_widget import RashomonSet, cli
from var_widget.app.options import (
    flag,
    in_own_words,
    parse,
)
from var_widget.app.reading import read_set
from var_widget.datasets import make_loans

SMALL = {"engine": "praxis", "depth_budget": 3, "rashomon_bound_adder": 0.04}
QUICK = [str(part) for name, value in SMALL.items() for part in (flag(name), value)]


@pytest.fixture(autouse=True)
def loans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = make_loans(400)
    table = X.assign(default=y.map({0: "repaid", 1: "lost"}))
    table.to_csv("loans.csv", index=False)
    Path("metrics.csv").write_text("acc,f1,size\n0.7,0.6,2\n0.8,0.5,3\n0.9,0.7,4\n")
    return table


def fitted(*arguments):
    return read_set(parse([*arguments, *QUICK]))


def assert_same_set(rs, table, **keywords):
    expected = RashomonSet.fit(table.drop(columns="default"), table["default"], **SMALL, **keywords)
    assert len(expected) > 5
    pd.testing.assert_frame_equal(rs.metrics(), expected.metrics())


@pytest.mark.parametrize(
    "write",
    [
        lambda table: table.to_csv("data", sep=";", decimal=",", index=False),
        lambda table: table.to_parquet("data"),
        lambda table: table.to_excel(Path("data"), index=False, engine="openpyxl"),
    ],
    ids=["semicolons", "parquet", "excel"],
)
def test_a_data_file_gives_the_set_that_python_fits_and_its_first_column_is_a_feature(loans, write):
    table = loans.fillna({"credit_score": 700})
    write(table)
    rs = fitted("data", "--target", "DEFAULT")
    assert "credit_score_used" in rs.columns
    assert_same_set(rs, table)


def test_a_target_of_fractions_is_fitted_as_a_quantity(loans):
    rs = read_set(parse(["loans.csv", "--target", "debt_ratio", "--depth-budget", "2"]))
    assert rs[0].is_quantity
    assert "test_r2_all" in rs.columns


def test_codes_and_words_for_missing_values_are_read_as_missing(loans):
    coded = loans.astype({"income": object}).fillna({"credit_score": -9, "income": "Unknown"})
    coded.to_csv("coded.csv", index=False)
    for typed in (["--missing-values", "-9", "unknown"], ["--missing-values=-8,-9,unknown"]):
        assert_same_set(fitted("coded.csv", "--target", "default", *typed), loans)


def test_test_rows_groups_and_the_positive_label_reach_the_fit(loans):
    loans[:300].to_csv("train.csv", index=False)
    loans[300:].iloc[:, ::-1].to_csv("test.csv", index=False)
    rs = fitted(
        *["train.csv", "--target", "default", "--test", "test.csv"],
        *["--groups", "Region", "--exclude", "REGION", "income", "--positive", "Lost"],
    )
    test = loans[300:].drop(columns="default"), loans["default"][300:]
    assert_same_set(
        rs, loans[:300], test=test, groups="region", exclude=["region", "income"], positive="lost"
    )


@pytest.mark.parametrize("header", ["grade,size,y", "1,2,y"])
def test_a_table_of_words_keeps_every_row_even_a_last_one_that_says_average(header):
    rows = ["good,big,yes", "poor,small,no", "good,small,yes", "average,big,no"] * 10
    Path("words.csv").write_text("\n".join(["A survey", header, *rows, "Total,,"]))
    rs = fitted("words.csv", "--target", "y", "--test-size", "0")
    assert list(rs.train.table.columns) == header.split(",")[:2]
    assert rs.train.table.to_numpy().tolist() == [row.split(",")[:2] for row in rows]


@pytest.mark.parametrize("more", [[], ["--exclude", "age"]])
def test_ages_in_bands_are_text_and_codes_and_dates_are_not_changed(loans, more):
    age, code = (["21", "26", "31", "36", "41", "46", "50plus", "21"] * 50, ["02139", "10001"] * 200)
    days = pd.date_range("2024-01-01", periods=8).repeat(50)
    loans.assign(age=age, zip=code, day=days).to_csv("bands.csv", index=False)
    rows = fitted("bands.csv", "--target", "default", "--test-size", "0", *more).train.table
    assert (rows["age"].tolist(), rows["zip"].tolist(), rows["day"].tolist()) == (age, code, days.tolist())


def test_sheets_are_chosen_and_labels_read_alike_in_both(loans):
    loans = loans.assign(version=["1.1", "1.10"] * 150 + ["1.10"] * 100)
    with pd.ExcelWriter("both.xlsx") as book:
        loans[300:].to_excel(book, sheet_name="new", index=False)
        loans[:300].to_excel(book, sheet_name="old", index=False)
    rs = fitted("both.xlsx", "--target", "default", "--sheet=old", "--test=both.xlsx", "--test-sheet=new")
    assert len(rs.train.table) == 300
    assert rs.test.table["version"].tolist() == ["1.10"] * 100


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.csv", "absent.csv: No such file"),
        ("loans.csv --target defualt", "In loans.csv: There is no column 'defualt'. Did you mean 'default'?"),
        ("fico.csv --target Risk", "Did you mean 'RiskPerformance'?"),
        ("loans.csv --target default --time-limit 1e-9", "The fit reached --time-limit 1e-09 seconds"),
        ("loans.csv --target income", "Column 'income' has no label in"),
        ("loans.csv --target debt_ratio --task classification", "too many to classify"),
        ("loans.csv --target default --depth-budget 1", "--depth-budget must be"),
        ("loans.csv --target default --groups regoin", "Did you mean 'region'?"),
        ("loans.csv --target default --positive 1", "There is no label '1'. Choose from"),
        ("loans.csv --target default --test metrics.csv", "In metrics.csv: There is no column 'default'"),
        ("header.csv --target y", "It has a header but no rows"),
        ("header.xlsx --target y", "It has a header but no rows"),
        ("cases.csv --target ab", "could be any of 'Ab', 'AB'"),
        ("cases.csv --target Ab", "has the labels 'Yes', 'yes'"),
        ("from_r.csv --target y", "has 'NA', first in row 2 of the data"),
        ("headless.csv --target yes", "Add a header"),
        ("loans.csv --target default --sheet a", "Leave out --sheet."),
        ("loans.csv --target default --test-sheet a", "Name it with --test"),
        ("loans.csv --html a.html", "add --target COLUMN. If each is a model, add --metrics"),
        ("claims.csv --html a.html", "do not show what its rows are"),
        ("loans.csv --target default --metrics", "is for a table of metrics"),
        ("metrics.csv --x accc", "Did you mean 'acc'?"),
        ("metrics.csv --missing-values -9", "Name the column of labels with --target"),
        ("metrics.csv --html loans.csv", "ends in .html"),
        ("metrics.csv --html absent/a.html", "its folder does not exist"),
        ("metrics.csv --html a.html --port 9000", "--html starts none"),
        ("metrics.csv --port 70000", "from 0 to 65535"),
        ("--target y", "--target needs a file"),
        ("--html a.html", "--html needs a file"),
    ],
)
def test_bad_input_is_named_before_a_server_starts(line, message, monkeypatch, capsys):
    monkeypatch.setattr("var_widget.app.server.serve", lambda *_: pytest.fail("A server started."))
    Path("cases.csv").write_text("Ab,AB\nYes,1\nyes,2\nno,3\n")
    Path("from_r.csv").write_text('"x","y"\n1,"yes"\n2,NA\n3,"no"\n')
    Path("headless.csv").write_text("1,a,yes\n2,b,no\n3,a,yes\n4,b,yes\n")
    Path("fico.csv").write_text("ExternalRiskEstimate,RiskPerformance\n55,Bad\n61,Good\n")
    Path("claims.csv").write_text("age,coverage,loss\n55,1000,20\n61,2000,0\n")
    Path("header.csv").write_text("x,y\n")
    pd.DataFrame(columns=["x", "y"]).to_excel("header.xlsx", index=False)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit) as stop:
        cli.main(line.split())
    assert stop.value.code
    assert message in f"{stop.value.code} {capsys.readouterr().err}"
    assert not re.search(r"\w=", str(stop.value.code))
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_file_that_could_be_data_is_asked_about_unless_an_option_says_what_it_is():
    asking = cli._widget(parse(["loans.csv"]))
    assert (asking._source, asking._upload_form["rows"]) == (None, 400)
    assert len(cli._widget(parse(["metrics.csv"])).models) == 3
    assert len(cli._widget(parse(["loans.csv", "--metrics"])).models) == 400


def test_a_busy_port_and_an_absent_tornado_are_named_before_the_file_is_read(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(SystemExit, match="is in use"):
        cli.main(["absent.csv", "--port", str(busy.getsockname()[1])])
    monkeypatch.setitem(sys.modules, "tornado", None)
    with pytest.raises(SystemExit, match=re.escape('pip install "var-widget[app]"')):
        cli.main(["absent.csv"])


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("'best=1' isn't in exclude=. Try best=9.", "'best=1' isn't in --exclude. Try --best 9."),
        ("It leaks; fit again with exclude=['a, b', 'c'].", "It leaks; fit again with --exclude 'a, b' 'c'."),
        (
            "Slow. Lower depth_budget, or use fewer tests (n_estimators=).",
            "Slow. Lower --depth-budget, or use fewer tests.",
        ),
        ("Weak. Try more tests: fit takes thresholds=.", "Weak. Try more tests."),
        ("Big. Keep fewer, or read it yourself and pass the DataFrame.", "Big. Keep fewer."),
        (
            "Odd. List it in missing_values=. To test it, use .astype('category').",
            "Odd. List it in --missing-values.",
        ),
        (
            "Left out. Name it in thresholds= to test it. See 'A. thresholds='.",
            "Left out. See 'A. thresholds='.",
        ),
        (
            "No row has region=North, or test_acc[missing=age].",
            "No row has region=North, or test_acc[missing=age].",
        ),
    ],
)
def test_messages_name_options_drop_advice_that_needs_python_and_leave_the_users_text(message, expected):
    assert in_own_words(message) == expected


def test_what_a_fit_prints_names_no_keyword(loans, capsys):
    loans.assign(number=range(400), outcome=loans["default"]).to_csv("leaky.csv", index=False)
    fitted("leaky.csv", "--target", "default", "--groups", "region", "--exclude", "income")
    printed = " ".join(" ".join(capsys.readouterr()).split())
    assert "fit again with --exclude 'outcome'" in printed
    assert re.findall(r"(?<![\w-])\w+=", printed) == []


def test_the_models_their_directions_and_the_threshold_reach_the_fit(loans):
    options = "--threshold 0.3 --missing pass --increasing debt_ratio --decreasing credit_score"
    rs = fitted("loans.csv", "--target", "default", "--models", "trees", *options.split())
    monotone = {"debt_ratio": 1, "credit_score": -1}
    assert rs.report.settings.at["monotone", "value"] == monotone
    assert_same_set(rs, loans, threshold=0.3, missing="pass", monotone=monotone)
    with pytest.raises(ValueError, match="in both --increasing and --decreasing"):
        fitted("loans.csv", "--target", "default", "--increasing", "debt_ratio", "--decreasing", "debt_ratio")
