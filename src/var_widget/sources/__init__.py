"""`RashomonSet` and `VARWidget` have one reader for each kind of source. These are the rules of each.

Sets of trees
-------------
A `TREEFARMS` is refused if it misread its own table. That happens with a column of three or more values;
gaps in a column of text, of booleans, or of two numbers whose midpoint is 0 or less; commas in a column's
values; MultiIndex columns; and missing labels, which include the text `NA`.

For a `PRAXIS`, or an `ArborEnum` after `fit_binarized`, the columns of `train` name the features, and their
order is checked against the trees' objectives. Text labels stand for 0, 1, ... in sorted order. Sets whose
leaves defer to another model are refused.

The name of a binary column says which feature it belongs to, and how to cut a raw one:

`age<=22.5`, `age <= 22.5`, `age:<21`
    A row passes if the comparison holds.
`20<age<=30`, `priors:2-3`
    A row passes if it is in the interval. `2-3` includes both ends.
`sex:Female`, `sex=Female`, `sex == "Female"`
    A row passes if its text is the same, letter case included.
Any other name
    The column is a feature of its own, unless `features` groups it. A row passes if it holds the column's
    "yes" value.

Models of other libraries
-------------------------
Anything whose `predict` gives labels or numbers is read as it is. Each model predicts once for each split,
when the set is made, and one that fails is named. These kinds need a rule:

A native booster
    It predicts its most probable class. For XGBoost and LightGBM, `y` must be 0, 1, ...
statsmodels results
    A `Logit`, `Probit`, binomial `GLM`, `MNLogit` or `OrderedModel` with no offset predicts its most probable
    class. `X` needs no `const` column.
A scikit-learn search
    It stands for its best model. On its own and without rows, it stands for its table of results.
fairlearn's `GridSearch`
    In a list, it stands for the model that it chose. On its own, it stands for all the models of its grid.
fairlearn's `ExponentiatedGradient`
    It gives one draw of its random predictions, as `predict(X, random_state=seed)` does, and has no
    probabilities.
A scikit-learn decision tree
    It is read node by node, so its numbers are exact and `rs[i]` is a `Tree`. Its leaves count rows, not
    weights, so after a fit with `sample_weight` the counts need `train`.

The rest holds for all of them:

Columns
    A model that was fitted on a DataFrame gets its own columns by name, also inside a wrapper. If your own
    wrapper hides the names and their order matters, it is refused until you list them in its
    `feature_names_in_`. A model that was fitted on an array gets all columns, in the order of the training
    rows (else the test rows). `X` must be a table, so put raw text in a column.
`rs[i]`
    It has `predict` and `score`, and `predict_proba` or `decision_function` where the model does, and takes
    columns in any order. `rs[i].estimator` is the set's copy of the model. For a native booster or
    statsmodels results, that is `rs[i].estimator.model`.
Size
    `n_leaves` and `depth` are NaN for a model that is not one tree, and `min_leaf_rows` for any but a bare
    tree.
Features used
    These are the ones that a model is given, less those that scikit-learn's trees, forests, zero
    coefficients or a `ColumnTransformer` provably ignore.
Reliance
    It is estimated on demand, from the same permutations for each model, fixed by `seed`: at least 3, and
    more for a small table, up to 10,000 switched rows. A feature that a model ignores changes its loss by
    exactly 0. A tree whose splits times rows pass 2³⁰, or with over 500,000 splits, gets the estimate too.
Missing values
    Models get them, and the codes in `missing_values`, as they are. A model that raises an error on them is
    asked again without those rows. There it predicts no class: it counts as wrong in every score, casts no
    vote and has NaN probabilities, and `rs.notes` says so.

A mix of models
---------------
Indices run through the list in order, so a set that comes first keeps its own. In a dict, a set's models get
names such as `trees[17]`. Without `train` or `test`, the rows are those of the first set, if every model can
read them. A `RashomonSet` brings the models that it holds, at its threshold, but not the columns that you
added to it. A mix has no common objective, so in place of `best`, put `RashomonSet(rset, best=1000)` in the
list.

Tables of metrics
-----------------
Indices
    They come from a column of distinct whole numbers named `model`, `model_id`, `id`, `index`, `number` or
    the like, or from the table's index. Otherwise the rows are numbered from 0.
Names
    They come from a text column named `name`, `model` or `id`, MLflow's run name, or a text index. An
    unfinished trial is named as in "Trial 7 (pruned)", and `best` takes it last.
Numbers held as text
    They are read as a file's cells are. Durations become seconds. A numeric parameter stays numeric, with NaN
    where it is `None`.
Which end is better
    This is known for names such as `val_auc`, `log_loss` and `mean_test_score`. A `log_loss`, `rmse` or the
    like that is negative is a negated loss, and is better higher.
The direction of `objective` or `value`
    It is that of `direction`, else the study's, else that of a score whose rank correlation with it is at
    least 0.9 in size. An `objective` beside `n_leaves` is otherwise minimised. Where none of these tells,
    `best` asks for `direction`.
The first view
    It shows scores that vary. For a search, that is the mean score against the training score, or else
    against its spread. For a study, it is the value over two parameters.

Files
-----
The content decides the format: CSV or TSV, either of them in gzip, `.xlsx` or Parquet.

Separators
    Commas, semicolons, tabs or bars are found from the first 200 rows, or from Excel's `sep=` line.
Encodings
    UTF-8, Windows-1252, and UTF-16 or UTF-32 with a byte-order mark are read as they are. In another encoding
    letters can come out wrong, so save the file as UTF-8.
Rows that are not models
    A title, comments, empty rows and a repeated header are skipped. A row of units, a total or a footer is
    skipped with a note. So is a last row such as `Mean` or `Std`, if it stands under the models' numbers or
    holds that statistic of the rows above.
Headers and merged cells
    Two rows of names, such as Train and Test above `acc`, give `Train_acc` and `Test_acc`. Cells that are
    merged down a column give each row the value.
Numbers
    `0,5`, `1.234,5`, `69.1%`, `$3`, `(2)` and `−2` are 0.5, 1234.5, 0.691, 3, -2 and -2. `12 500` is a number
    beside a cell such as `3 000`, or in a file with decimal commas. Otherwise it is text, like the layer
    sizes `128 256`.
Text that looks like numbers
    A column with `02139`, or with `1.1` beside `1.10`, is text unless it is named as a score. So is one with
    words among a few distinct numbers, as in `sqrt` and `0.5`.
Missing values
    Among numbers, an empty cell, `NA`, `n/a`, `None`, `-` and `#DIV/0!` are missing.
Sheets
    The one that `sheet` names is read, or else the first visible one with numbers. `sheet` is needed if a
    later sheet is larger than the first, which may be a cover.

A file is refused, with the place and the fix, if it has no header, a row of the wrong length, a stray word
among many numbers, both decimal marks in one column, or a number such as `1,234` whose mark no other cell
explains.
"""

from var_widget.sources import estimators, mixed, praxis, search, table, treefarms
from var_widget.sources.source import Options, Source, named_entries

# Each is a module with `accepts(source)` and `read(source, options)`.
READERS = [treefarms, praxis, search, mixed, estimators, table]


def read_source(source: object, options: Options) -> Source:
    if options.missing_passes:
        entries = named_entries(source)[1]
        if not any(reader.accepts(entry) for reader in mixed.ENUMERATORS for entry in entries):
            raise ValueError(
                "missing='pass' is for a TREEFARMS, PRAXIS or ArborEnum. Other models have their own rule "
                "for missing values, so leave it out."
            )
    if isinstance(source, Source):
        return source
    for reader in READERS:
        if reader.accepts(source):
            return reader.read(source, options)
    raise TypeError(
        f"Cannot read models from {type(source).__name__}. Pass a fitted TREEFARMS, PRAXIS or ArborEnum, "
        "a fitted classifier or a list or dict of them, or a table of metrics or its path. "
        "For raw data, use RashomonSet.fit(X, y)."
    )
