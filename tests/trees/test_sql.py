"""The SQL export in real databases, and in sqlglot's parser for those that cannot be run here."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import sqlglot
from sklearn.tree import DecisionTreeClassifier
from sqlglot import exp

from tests.scorecards.cases import random_card
from tests.trees import databases
from tests.trees.cases import LABELS, ODD, random_tree, schema_of, stump, table
from var_widget import RashomonSet
from var_widget.data.cuts import Cut, parse_cut
from var_widget.data.quantity import QUANTITY
from var_widget.data.schema import Schema
from var_widget.data.tables import MissingCodes

X = table(np.random.default_rng(0), 80)
FINITE = X.replace([np.inf, -np.inf], [1e300, -1e300])


@pytest.fixture(scope="module", params=databases.ALL)
def db(request):
    with databases.ALL[request.param]() as database:
        database.rows = FINITE if database.dialect == "mysql" else X  # MariaDB holds no infinity
        database.load("t", database.rows)
        yield database


def assert_right(db, tree, name, expected, portable=True):
    """Right in the database's own dialect. With none it is right too, or, where that cannot be, an error."""
    assert db.select(tree.to_sql(dialect=db.dialect), name) == list(expected), tree.rules()
    if portable and db.dialect != "mysql":
        assert db.select(tree.to_sql(), name) == list(expected), tree.rules()
    else:
        with pytest.raises(db.error):
            db.select(tree.to_sql(), name)


def is_portable(db, tree, numbers=("age", "count", "single", "nullable", "smoker", ODD)):
    """With no dialect, PostgreSQL takes a threshold only on a column of a numeric type."""
    ordered = {cut.column for cut in tree.schema.cuts if cut.comparisons[0][0][0] in "<>"}
    return db.dialect != "postgres" or ordered <= set(numbers)


def one(name, missing=(), **more):
    cut = parse_cut(name, **more) if isinstance(name, str) else name
    return stump(Schema((cut,), MissingCodes.read(list(missing))), 0)


@pytest.mark.parametrize("codes_fail", [True, False])
def test_every_kind_of_test_means_what_it_does_to_predict(db, codes_fail):
    schema = schema_of(codes_fail)
    for tree in (stump(schema, at) for at in range(len(schema.cuts))):
        assert_right(db, tree, "t", tree.predict(db.rows), is_portable(db, tree))


@pytest.mark.parametrize(
    ("labels", "leaves", "chain"),
    [
        *((labels, leaves, False) for labels in LABELS for leaves in (1, 9)),
        ([0, 1], 80, False),
        ([0, 1], 80, True),
    ],
)
def test_random_trees_predict_the_same(db, labels, leaves, chain):
    tree = random_tree(np.random.default_rng(leaves + len(labels)), schema_of(), labels, leaves, chain)
    assert_right(db, tree, "t", tree.predict(db.rows), is_portable(db, tree))


@pytest.mark.parametrize("seed", range(5))
def test_random_scorecards_give_the_same_labels_points_and_risks(db, seed):
    card = random_card(np.random.default_rng(seed), schema_of(), LABELS[seed][:2], 1 + 3 * seed)
    assert_right(db, card, "t", card.predict(db.rows), is_portable(db, card))
    points, risks = (
        db.select(card.to_sql(dialect=db.dialect, output=each), "t") for each in ("points", "risk")
    )
    assert points == card.total_points(db.rows).tolist()
    assert risks == pytest.approx(card.predict_proba(db.rows)[:, card.positive])


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e12, 0), (1e-12, 0), (1, 1e12)])
def test_a_tree_of_a_quantity_gives_its_values(db, scale, offset):
    rng = np.random.default_rng(0)
    labelled = random_tree(rng, schema_of(), [0, 1], 9, False)
    values = offset + scale * rng.normal(size=(len(labelled.cut), 1))
    tree = replace(labelled, classes_=QUANTITY, counts=labelled.counts[:, :1], probabilities=values)
    found = np.array(db.select(tree.to_sql(dialect=db.dialect), "t"), float)
    np.testing.assert_allclose(found, tree.predict(db.rows), rtol=1e-15)


@pytest.mark.parametrize(("scale", "offset"), [(0.1, 0.0), (1e12, 0.0), (1e-12, 0.0), (1.0, 1e12)])
def test_a_scorecard_of_a_quantity_gives_its_values(db, scale, offset):
    labelled = random_card(np.random.default_rng(0), schema_of(), [0, 1], 6)
    card = replace(labelled, classes_=QUANTITY, positive=0, intercept=offset - scale / 3, slope=scale)
    found = np.array(db.select(card.to_sql(dialect=db.dialect), "t"), float)
    np.testing.assert_allclose(found, card.predict(db.rows), rtol=1e-13)


def test_a_deep_tree_gives_scikit_learns_own_predictions_on_both_sides_of_each_threshold(db):
    rng = np.random.default_rng(0)
    train = pd.DataFrame({"wide": rng.normal(size=60) * 10.0 ** rng.integers(-5, 9, 60), "b": rng.random(60)})
    y = rng.integers(3, size=60)
    theirs = DecisionTreeClassifier(random_state=0).fit(train, y)
    ours = RashomonSet([theirs], train=(train, y))[0]
    edges = [
        train.sample(3, random_state=rng).assign(
            **{cut.column: np.nextafter(bound, [-np.inf, bound, np.inf])}
        )
        for cut in ours.schema.cuts
        for _, bound in cut.comparisons
    ]
    for dtype in (np.float64, np.float32):
        db.load("edges", rows := pd.concat([train, *edges]).astype(dtype))
        assert_right(db, ours, "edges", theirs.predict(rows))


def test_a_csv_file_stored_as_text_predicts_as_its_table_does(db):
    rows = FINITE.drop(columns=["single", "city"])
    text = pd.read_csv(io.StringIO(rows.to_csv(index=False)), dtype=str, keep_default_na=False)
    assert (text["age"] == "").any()
    db.load("imported", text)
    schema = schema_of()
    for at, cut in enumerate(schema.cuts):
        # A threshold on the words True and False is refused, as `predict` refuses it.
        if cut.column in rows and cut.name not in ("flag<=0.5", "maybe>0.5"):
            tree = stump(schema, at)
            assert_right(db, tree, "imported", tree.predict(rows), is_portable(db, tree, ()))


@pytest.mark.parametrize("name", ["city=Oslo", "city!=Oslo", "city=Tromsø", "city=a\\b"])
def test_a_collation_does_not_merge_categories(db, name):
    rows = pd.DataFrame(
        {"city": ["Oslo", "oslo", "Oslo ", "Óslo", "OsloOslo", "Tromsø", "a\\b", "a\b", None]}
    )
    db.load("loose", rows, {"city": "LOOSE"})
    assert db.select("city = 'Oslo'", "loose")[1]
    wanted = (rows["city"] == name.partition("=")[2]) != ("!" in name)
    assert_right(db, one(name), "loose", wanted & rows["city"].notna(), db.dialect != "postgres")


def test_true_matches_a_boolean_or_its_word_but_not_the_text_1(db):
    db.load("truth", pd.DataFrame({"word": ["True", "1", "False", "0"], "flag": [True, True, False, False]}))
    assert_right(db, one("word=True"), "truth", [1, 0, 0, 0])
    assert_right(db, one("word=False"), "truth", [0, 0, 1, 0])
    assert_right(db, one("flag=true"), "truth", [1, 1, 0, 0])


def test_a_category_of_digits_matches_its_number_but_not_another_known_category(db):
    rows = pd.DataFrame({"whole": [1, 2, 10], "exact": [1.0, 1.5, 10.0], "code": ["01", "1", "18-25"]})
    db.load("digits", rows, {"exact": "DECIMAL(6, 2)"})
    assert_right(db, one("whole='01'"), "digits", [1, 0, 0])
    assert_right(db, one("exact=1"), "digits", [1, 0, 0])
    assert_right(db, one("exact='1.50'"), "digits", [0, 1, 0])
    for text, other, expected in (("01", "1", [1, 0, 0]), ("1", "01", [0, 1, 0])):
        cut = Cut("test", "code", "code", (("==", text),), spellings=(other,))
        assert_right(db, one(cut), "digits", expected)


def test_a_name_may_hold_any_quote(db):
    db.load("quotes", pd.DataFrame({(name := "a`]\"'\\"): [1, 3]}))
    assert_right(db, one(Cut("test", name, name, (("<=", 2.0),))), "quotes", [1, 0])


def test_a_column_may_hold_its_own_name(db):
    db.load("own", pd.DataFrame({"smoker": ["smoker", "never"]}))
    assert_right(db, one("smoker=smoker"), "own", [1, 0])


@pytest.mark.parametrize(
    "name", ["gone<=3", "gone>3", "gone=x", "gone!=x", "gone=gone", "gone=1", "gone", "7<=9"]
)
def test_an_absent_column_is_an_error(db, name):
    for dialect in (None, db.dialect):
        with pytest.raises(db.error):
            db.select(one(name).to_sql(dialect=dialect), "t")


@pytest.mark.parametrize(
    ("name", "value"), [("age<=30", "old"), ("age<=30", "18-25"), ("age", "2"), ("age", "yes")]
)
def test_a_value_that_predict_refuses_is_an_error(db, name, value):
    tree, rows = one(name), pd.DataFrame({"age": ["1", value]})
    with pytest.raises(ValueError, match="holds"):
        tree.predict(rows)
    db.load("bad", rows)
    for dialect in (None, db.dialect):
        with pytest.raises(db.error):
            db.select(tree.to_sql(dialect=dialect), "bad")
    assert_right(db, one(name, missing=[value]), "bad", [1, 0], is_portable(db, tree, ()) or name == "age")


def test_nan_that_is_not_null_is_missing(db):
    if db.dialect not in ("duckdb", "postgres"):
        pytest.skip("it has no NaN")
    db.load("nans", pd.DataFrame({"age": ["NaN", "40"]}), {"age": "FLOAT8"})
    for name in ("age>30", "age!=23", "age<=inf"):
        assert_right(db, one(name), "nans", [0, 1])


CODES = [99999999, -2147483647, 9999999999, 99999.999, -999.9, 9999999, -2147483648, 1e30]


@pytest.mark.parametrize("code", CODES)
def test_a_missing_code_that_a_float32_rounds_is_missing_there_and_a_real_value_elsewhere(db, code):
    rounded = float(np.float32(code))
    rows = pd.DataFrame({"single": np.float32([1, 0, code]), "double": [1, code, rounded]})
    db.load("codes", rows)
    is_lookalike = rounded != code and rounded.is_integer() and code < 1e30
    # SQLite stores a float32 as a double, so there the type must be known from the training rows.
    for column in ("double", "single")[: 2 - (is_lookalike and db.dialect == "sqlite")]:
        for name in (f"{column}{test}" for test in (">0.5", "<=0.5", "!=0")):
            for cut in (parse_cut(name), parse_cut(name).sending_missing(True)):
                tree = one(cut, missing=[code])
                assert_right(
                    db, tree, "codes", tree.predict(rows), not is_lookalike or db.dialect == "sqlite"
                )
    assert one("double!=0", [code]).predict(rows).tolist() == [1, 0, is_lookalike]
    assert one("single!=0", [code]).predict(rows).tolist() == [1, 0, 0]


@pytest.mark.filterwarnings("ignore:Column 'debt' gives the label away")
def test_a_model_fitted_to_a_float32_column_finds_its_rounded_code_in_any_type(db):
    train = pd.DataFrame({"debt": np.float32([1, 9, -99999999] * 10)})
    y, scope = train["debt"] == 1, {}
    settings = {"depth_budget": 2, "test_size": 0, "missing": "fail", "thresholds": ["debt <= 5"]}
    tree = RashomonSet.fit(train, y, missing_values=[-99999999], **settings)[0]
    exec(tree.to_python(), scope)
    for rows in (train, train.astype(float)):
        db.load("debts", rows)
        assert_right(db, tree, "debts", y)
        assert tree.predict(rows).tolist() == list(map(scope["predict"], rows.to_dict("records"))) == list(y)


def test_mysqls_own_types_and_modes_change_nothing(db):
    if db.dialect != "mysql":
        pytest.skip("it has none")
    rows = pd.DataFrame({"level": ["5", "1"], "bit": [1, 0], "path": ["a\\b'", "a"]})
    db.load("own", rows, {"level": "ENUM('5', '1')", "bit": "BIT(1)"})
    for mode in ("'ANSI,NO_BACKSLASH_ESCAPES'", "DEFAULT"):
        db.cursor.execute(f"SET sql_mode = {mode}")
        for name in ("level>3", "level=5", "bit", "bit>0.5", "bit!=0", "bit=True", "path=a\\b'"):
            assert_right(db, one(name), "own", [1, 0])


def test_the_expression_can_be_compared_and_summed(db):
    tree = one("city=Oslo")
    db.cursor.execute(f"SELECT SUM({(sql := tree.to_sql(dialect=db.dialect))}) FROM t WHERE {sql} = 1")
    assert db.cursor.fetchall()[0][0] == X["city"].tolist().count("Oslo")


@pytest.mark.parametrize("dialect", ["tsql", "bigquery", "snowflake", "spark", "trino", "redshift", "oracle"])
def test_other_dialects_parse_with_every_name_and_text_intact(dialect):
    tree = random_tree(np.random.default_rng(0), schema_of(), LABELS[-1], 60)
    for each in (tree, one("age>3", [99999999]), one(Cut("odd", "", ODD + "`]", (("==", "\\' OR 1=1 --"),)))):
        (query,) = sqlglot.parse(f"SELECT {each.to_sql(dialect=dialect)} FROM t", dialect)
        cuts = each.schema.cuts
        names = {column.name for column in query.find_all(exp.Column) if column.this.quoted}
        assert names == {cut.column for cut in cuts}
        texts = {literal.name for literal in query.find_all(exp.Literal, exp.National)}
        words = {value for cut in cuts for _, value in cut.comparisons if isinstance(value, str)}
        assert words & {ODD, "Oslo", "\\' OR 1=1 --"} <= texts


def test_a_dialect_is_named_as_in_sqlglot_or_sqlalchemy():
    tree = one("age<=3")
    assert tree.to_sql(dialect="PostgreSQL") == tree.to_sql(dialect="postgres") != tree.to_sql()
    assert tree.to_sql(dialect="mariadb") == tree.to_sql(dialect="mysql")
    with pytest.raises(ValueError, match="Did you mean 'snowflake'"):
        tree.to_sql(dialect="snowflak")
    with pytest.raises(TypeError, match="pass dialect='mysql'"):
        tree.to_sql("mysql")
