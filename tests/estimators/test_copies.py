import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from var_widget import RashomonSet

LATER = ["age_reliance", "debt_importance", "n_features", "test_acc[without=noise]"]


def test_one_object_several_times_is_refused_with_the_way_out(splits):
    tree = DecisionTreeClassifier()
    with pytest.raises(ValueError, match=r"Model '1' and model '2' are the same object.*clone"):
        RashomonSet({d: tree.set_params(max_depth=d).fit(*splits[0]) for d in (1, 2, 8)}, test=splits[1])
    scalers = StandardScaler(), MinMaxScaler()
    with pytest.raises(ValueError, match="Model 0 and model 1 end in the same object"):
        RashomonSet([make_pipeline(each, tree).fit(*splits[0]) for each in scalers], test=splits[1])
    clones = [clone(tree).set_params(max_depth=d).fit(*splits[0]) for d in (1, 2)]
    assert RashomonSet(clones, test=splits[1]).column("depth").tolist() == [1, 2]


def test_models_may_share_a_transformer_or_put_thresholds_on_one_model(splits):
    scaler, base = StandardScaler(), LogisticRegression().fit(*splits[0])
    models = [make_pipeline(scaler, LogisticRegression(C=C)).fit(*splits[0]) for C in (0.01, 1)]
    models += [FixedThresholdClassifier(base, threshold=each) for each in (0.2, 0.7)]
    rs = RashomonSet(models, test=splits[1])
    assert rs.column("test_acc_all").tolist() == [model.score(*splits[1]) for model in models]
    assert rs[0].estimator[0] is rs[1].estimator[0]


def locked():
    class Locked(LogisticRegression):
        pass

    model = Locked()
    model.lock = threading.Lock()
    return model


@pytest.mark.parametrize(
    "make",
    [
        lambda: DecisionTreeClassifier(max_depth=3, random_state=0),
        lambda: RandomForestClassifier(3, random_state=0),
        lambda: SGDClassifier(random_state=0, warm_start=True),
        lambda: make_pipeline(FunctionTransformer(lambda X: X * 2), StandardScaler(), LogisticRegression()),
        lambda: pytest.importorskip("xgboost").XGBClassifier(n_estimators=3, n_jobs=1),
        locked,
    ],
)
def test_refitting_or_changing_a_model_leaves_its_set_as_it_was(splits, make):
    (X, y), test = splits
    model, untouched = make().fit(X, y), make().fit(X, y)
    rs, expected = (RashomonSet([each], train=(X, y), test=test) for each in (model, untouched))
    if hasattr(model, "coef_"):
        model.coef_ *= -1
    model.fit(X, (X["noise"] > 0).astype(int))
    pd.testing.assert_frame_equal(rs.metrics(LATER), expected.metrics(LATER))
    np.testing.assert_array_equal(rs[0].predict(X), untouched.predict(X))
    assert not rs.notes


def test_changing_statsmodels_results_leaves_their_set_as_it_was(splits):
    X, y = splits[0]
    results = pytest.importorskip("statsmodels.api").Logit(y.to_numpy(), X.to_numpy()).fit(disp=0)
    rs, before = RashomonSet(results, train=(X, y)), results.predict(X.to_numpy())
    results.params[:] = 0
    np.testing.assert_allclose(rs[0].predict_proba(X)[:, 1], before)


class Forwards:
    """Python cannot rebuild it, since looking for `__setstate__` on an empty one never ends."""

    def __init__(self, model):
        self.model = model

    def __getattr__(self, name):
        return getattr(self.model, name)


def test_a_wrapper_that_forwards_every_attribute_is_copied_too(splits):
    X, y = splits[0]
    model = LogisticRegression().fit(X, y)
    rs, before = RashomonSet([Forwards(model)], train=(X, y)), model.predict(X)
    model.fit(X, 1 - y)
    np.testing.assert_array_equal(rs[0].predict(X), before)


def test_a_model_that_cannot_be_copied_is_named(splits):
    class Stubborn(LogisticRegression):
        def __setstate__(self, state):
            raise RuntimeError("no")

    rs = RashomonSet([LogisticRegression().fit(*splits[0]), Stubborn().fit(*splits[0])], test=splits[1])
    assert rs.notes[0].startswith("Could not copy model 1,")
