"""The same regressors and rows, with the target in other units."""

from sklearn.compose import TransformedTargetRegressor

from tests.quantities import quantity_case
from var_widget import RashomonSet


def rescaled(scale, offset, **keywords):
    case = quantity_case("regressors")
    train, test = ((X, y * scale + offset) for X, y, _ in (case.train, case.test))
    units = {"func": lambda y: (y - offset) / scale, "inverse_func": lambda y: y * scale + offset}
    models = [
        TransformedTargetRegressor(model, **units, check_inverse=False).fit(
            train[0].drop(columns="g"), train[1]
        )
        for model in case.regressors()
    ]
    return RashomonSet(models, train=train, test=test, **keywords)
