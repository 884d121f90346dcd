"""`RashomonSet.fit` turns raw columns into yes/no tests, and then searches for models made of them.

What becomes of each column
---------------------------
Numbers, text that is all numbers, and ordered categories of numbers
    They get tests such as `age <= 22.5`, midway between two training values, and `age is present`.
    Infinities count as the most extreme numbers.
Booleans, and columns of 0 and 1
    The column is its own test. Any other value in new rows is an error.
Text and other categories
    The 30 commonest values can get a test such as `race == "Other"`.
Many numbers with up to three words, such as `"?"`
    This is an error. List the words in `missing_values`, or convert the column to `category`.
Identifiers
    Text that hardly repeats, serial numbers under any name, and mostly distinct integers with a name such as
    `customer_id` are left out with a warning, unless `thresholds` names them.
Dates, times, durations, lists, and constant or empty columns
    They are left out.

Categories in new rows
----------------------
These rules hold for test rows, `predict` and `votes`.

- A category matches its own text, or the number or boolean that a CSV reader makes of it: `1` for `"01"`.
- A new category equals no tested category. In a few rows, an unrelated word for a known category cannot be
  told from a new one.
- Another spelling of a tested category, such as `"female"`, `"Female "` or `"F"` for `"Female"`, is an error.
- Unknown values together with far fewer rows of a tested category than in training are an error, or a warning
  if all the rows have one value.
- Gaps in place of a category such as `"NA"`, and a number that could be two categories, are errors.

To overrule such an error, add a column of 0 and 1 that is named after the test, such as `sex == "Female"`.

How tests are guessed
---------------------
By default the tests are the splits of a greedy tree, of features that matter only in pairs, and of boosted
stumps, and then the best test of each feature that still has none. On a very wide or long table, the trees
choose among the most useful tests only, and `rs.notes` says so.

With `n_estimators`, `max_depth`, `prune` or any of treefarms' settings, the VAR paper's recipe is used.
Gradient boosting fits small trees, and their splits are the candidates. Pruning then drops the least
important one for as long as boosting on the rest is no less accurate. Unlike the paper's, it stops at 12
tests, since on easy or lopsided data it would leave one or two. With many classes, it first cuts the
candidates to as many as two classes could give. Above 50,000 training rows, guessing reads a sample of that
size, but the trees are always fitted to every row.

A feature that got no test has no columns in `rs.columns`. They appear when you first name one, such as
`ash_importance`.

The price of a leaf and the bound
---------------------------------
Squared loss is a share of the labels' variance, so a single leaf has a loss of 1. A leaf then costs 0.001 by
default, and at least two rows. Under the error rate it costs 0.005, less where one class dominates, and at
least one row.

With no bound given, the adder grows until the set has 10,000 trees or so, and as a rule stays under 100,000.
Under squared loss it stops at 1/√rows, kept between 0.02 and 0.1. Under the error rate it stops at 0.05, or
at a fifth of the error of always predicting the commonest class if that is less.

Under weights or squared loss, objectives seldom tie, so each tree takes memory of its own and a bound may
hold 30 million trees. Past that, `best=k` still gives exactly the best k, and `rs.notes` says which trees the
total covers.

Monotone models
---------------
`monotone` holds for any input, even where other values are missing. A missing value of the column itself has
no place in the order. The trees are exactly the monotone ones within the bound, which counts from the best
tree with no constraint. A guessed test that alone goes against its direction is kept from the trees.

Engines
-------
The built-in search needs no other package, and its time and memory grow in step with the rows. It takes at
most this many tests:

================ ====== ===== ===== === == == == == ==========
`depth_budget`   2      3     4     5   6  7  8  9  more, or 0
================ ====== ===== ===== === == == == == ==========
Tests            10,000 3,000 1,000 150 50 22 15 12 10
================ ====== ===== ===== === == == == == ==========

The engine runs in a process of its own. A crash is a `RuntimeError` that names the cause, Ctrl-C or the stop
button ends the search, and a script needs no `__main__` guard.

All engines give the same trees with the same indices. A leaf predicts its commonest class, or the greatest of
any that tie. No tree splits into two leaves of one class or, under squared loss, of the same risks. A plain
`TREEFARMS` with the same settings can give another count: it can overshoot a relative bound, loses some trees
that lie exactly on the bound, and drops some sound trees where objectives tie.

How scorecards are found
------------------------
1. A beam search proposes sets of 3 to `max_tests` conditions. Nearly equal thresholds of a feature count as
   one, and a new choice of features goes before another variant of an old one.
2. Each set gets a logistic regression, which is rounded to points from −10 to 10.
3. A second regression, on the total, gives the risks. A small ridge penalty keeps them from 0 and 1.

A card is kept if its training log loss is near that of the best card of its size: within 2% of a constant's
loss, or within 1/√n of it on n rows if that is more. The best card comes first. A card has one or two
conditions only if no larger one beats it.

For a quantity, the amounts come from a ridge regression, which shrinks them where rows are few and noisy.
They are rounded to a power of ten that is at most a tenth of the best card's error.
"""

# Import nothing here, since the fitting process loads this package too.
