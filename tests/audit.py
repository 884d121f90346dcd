"""Check every column and analysis of a set against slow answers from its models' predictions."""

import json
import operator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

SIGNS = {"<=": operator.le, "<": operator.lt, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


def gaps(X, codes):
    return X.isna() | X.isin(codes)


def walk_json(tree, X, codes):
    """Each row's label, and whether it met no missing value, by the documented format alone."""
    form, lacks = json.loads(tree.to_json()), gaps(X, codes)
    labels, covered = np.empty(len(X), object), np.ones(len(X), bool)
    waiting = [(0, np.ones(len(X), bool))]
    for at, rows in waiting:
        node = form["nodes"][at]
        if "class" in node:
            labels[rows] = form["classes"][node["class"]]
            continue
        test = form["tests"][node["test"]]
        values, passes = X[test["column"]], ~lacks[test["column"]].to_numpy()
        covered &= passes | ~rows
        for each in test["all"]:
            bound = each["text"] if "text" in each else float(each["number"])
            passes[passes] = SIGNS[each["op"]](values[passes].to_numpy(object), bound)
        passes |= lacks[test["column"]].to_numpy() & test.get("missing_passes", False)
        waiting += [(node["yes"], rows & passes), (node["no"], rows & ~passes)]
    return labels, covered


def rates(y, said, label):
    """Precision, recall, F1, FPR and the share predicted, of one class against the rest."""
    is_it, says_it = y == label, said == label
    tp, fp = (is_it & says_it).sum(), (~is_it & says_it).sum()
    pairs = {
        "precision": (tp, tp + fp),
        "recall": (tp, is_it.sum()),
        "f1": (2 * tp, says_it.sum() + is_it.sum()),
        "fpr": (fp, (~is_it).sum()),
        "positive_rate": (tp + fp, len(y)),
    }
    return {name: top / bottom if bottom else 0 for name, (top, bottom) in pairs.items()}


def scores(y, said, covered, classes):
    if not len(y):
        return {"acc": np.nan, "f1": np.nan}
    labels = classes[-1:] if len(classes) == 2 else [c for c in classes if c in {*y, *said}]
    found = pd.DataFrame([rates(y, said, label) for label in labels]).mean().to_dict()
    return found | {
        "acc": np.mean(y == said),
        "loss": np.mean(y != said),
        "balanced_acc": np.mean([rates(y, said, label)["recall"] for label in set(y)]),
        "coverage": covered.mean(),
    }


@dataclass
class Audit:
    """`answer(i, X)` gives model i's labels and covered rows. Splits are raw (X, y), or None."""

    rs: object
    answer: object
    train: object
    test: object
    codes: tuple = ()
    exact: bool = True

    def __post_init__(self):
        self.splits = {name: s for name, s in (("train", self.train), ("test", self.test)) if s is not None}
        self.splits = {name: (X, np.asarray(y, object)) for name, (X, y) in self.splits.items()}
        self.split = list(self.splits)[-1]
        self.X, self.y = self.splits[self.split]
        self.classes = self.rs[self.rs.index[0]].classes_.tolist()
        self.features = [name[:-5] for name in self.rs.columns if name.endswith("_used")]
        self.said = {name: self.labels(X) for name, (X, _) in self.splits.items()}
        self.covered = np.array([self.answer(i, self.X)[1] for i in self.rs.index])

    def labels(self, X):
        return np.array([self.answer(i, X)[0] for i in self.rs.index], object)

    def run(self):
        self.columns()
        self.votes()
        if self.exact:
            self.reliance()
        if self.train is not None:
            self.effects()

    def same(self, name, expected):
        assert_allclose(self.rs.column(name), np.array(expected, float), atol=1e-12, err_msg=name)

    def on(self, rows, pattern, which):
        every = zip(self.said[self.split], self.covered, strict=True)
        found = [scores(self.y[rows], said[rows], covered[rows], self.classes) for said, covered in every]
        for name in which:
            self.same(pattern.replace("{}", name, 1), [each[name] for each in found])
        return found

    def columns(self):
        rs, right = self.rs, self.said[self.split] == self.y
        for split, (_, y) in self.splits.items():
            found = [scores(y, said, np.ones(1), self.classes) for said in self.said[split]]
            for name in ("acc", "loss", "f1", "precision", "recall", "fpr", "balanced_acc"):
                self.same(f"{split}_{name}" + "_all" * (split == "test"), [each[name] for each in found])
        lacks = gaps(self.X[self.features], self.codes)
        if self.test is not None:
            self.on(~lacks.any(axis=1).to_numpy(), "test_{}_complete", ["acc", "f1"])
            self.same("test_coverage", self.covered.mean(axis=1))
            self.same("test_acc_strict", (right & self.covered).mean(axis=1))
            valid = zip(right, self.covered, strict=True)
            self.same("test_acc_covered", [r[c].mean() if c.any() else np.nan for r, c in valid])
        patterns = rs.missing_patterns()
        assert patterns["rows"].sum() == len(self.y)
        for name, pattern in patterns.head(4).iterrows():
            rows = (lacks == [each in pattern.features for each in self.features]).all(axis=1).to_numpy()
            self.on(rows, f"{self.split}_{{}}[{name}]", ["acc", "f1", "coverage"])
            assert_allclose(pattern.acc_mean, right[:, rows].mean())
            if self.test is None and rows.sum() >= 20:
                assert pattern.best_model == rs.index[right[:, rows].mean(axis=1).argmax()]
            else:
                assert_best_is_the_recommended(rs, pattern.best_model, f"test_acc[{name}]", rows.sum())
        group = np.arange(len(self.y)) % 3
        rs.add_groups("third", group, min_group_size=1)
        parts = [self.on(group == g, f"{self.split}_{{}}[third={g}]", ["acc", "recall"]) for g in set(group)]
        self.same("third_worst_acc", np.min([[each["acc"] for each in part] for part in parts], axis=0))
        if len(self.classes) == 2:
            for gap, rate in (("parity", "positive_rate"), ("tpr", "recall"), ("fpr", "fpr")):
                label = self.classes[-1]
                base = {"parity": True, "tpr": self.y == label, "fpr": self.y != label}[gap]
                rates = [[each[rate] for each in parts[g]] for g in set(group) if (base & (group == g)).any()]
                self.same(f"third_{gap}_gap", np.ptp(rates, axis=0) if len(rates) > 1 else np.nan)

    def votes(self):
        rs, said = self.rs, self.said[self.split]
        votes = rs.votes()
        assert votes.columns.tolist() == self.classes
        assert_allclose(votes, np.array([(said == label).mean(axis=0) for label in self.classes]).T)
        assert_array_equal(rs.votes(self.X), votes)
        every = np.hstack(list(self.said.values()))
        self.same("n_equivalent", [(every == each).all(axis=1).sum() for each in every])
        first = next(iter(self.splits))
        loss = (self.said[first] != self.splits[first][1]).mean(axis=1)
        if len(rs) == rs.total or rs.summary.split()[1] == "best":
            best = said[np.argmin(rs.column("objective") if "objective" in rs.columns else loss)]
            self.same("disagreement", (said != best).mean(axis=1))
            assert_allclose(rs.multiplicity()["ambiguity"], (said != best).any(axis=0).mean())
        both = rs.compare(rs.index[0], rs.index[-1])
        assert_allclose(
            both.gap.difference, np.mean(said[-1] == self.y) - np.mean(said[0] == self.y), atol=1e-12
        )
        assert len(both.disagreeing_rows()) == (said[0] != said[-1]).sum()

    def reliance(self):
        X, y = self.X[:], self.y
        donor, receiver = np.nonzero(~np.eye(len(X), dtype=bool))
        loss = (self.said[self.split] != y).mean(axis=1)
        table = self.rs.mcr(data=self.split, kind="difference", models=self.rs.index)
        for feature in self.features:
            pairs = X.iloc[receiver].reset_index(drop=True)
            pairs[feature] = X[feature].iloc[donor].reset_index(drop=True)
            rise = (self.labels(pairs) != y[receiver]).mean(axis=1) - loss
            assert_allclose(self.rs.reliance(feature, data=self.split, kind="difference"), rise, atol=1e-12)
            assert_allclose(table.loc[feature, ["lower", "upper"]], [rise.min(), rise.max()], atol=1e-12)

    def effects(self):
        X, label = self.splits["train"][0], self.classes[-1]
        for feature in self.features:
            table = self.rs.partial_dependence(feature, label=label)
            for at in sorted({0, len(table) // 2, len(table) - 1}):
                value = np.nan if table.index[at] == "missing" else table.index[at]
                shares = (self.labels(X.assign(**{feature: value})) == label).mean(axis=1)
                expected = [shares.mean(), shares.min(), shares.max()]
                assert_allclose(table.iloc[at], expected, atol=1e-9, err_msg=f"{feature} at {value!r}")


def assert_best_is_the_recommended(rs, best, column, n_rows, models=None):
    """A missing pattern's best model goes by expected values, and a handful of rows names none."""
    assert best is pd.NA if n_rows < 20 else best == rs.recommend(column, models=models)
