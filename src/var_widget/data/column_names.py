"""What the name of a column in a table of runs says about it."""

import re
from typing import Literal

End = Literal["higher", "lower"]

# As `bare` spells them, in the order in which they are trusted. The empty name is an index that pandas saved.
_EITHER = ("modelindex", "modelid", "model")
INDEX_COLUMNS = (*_EITHER, "treeindex", "treeid", "trialnumber", "number", "id", "index", "")
NAME_COLUMNS = ("modelname", "name", "runname", "tagsmlflowrunname", *_EITHER[::-1], "id", "index", "")

_HIGHER = {"acc", "accuracy", "f1", "precision", "recall", "auc", "auroc", "auprc", "tpr", "tnr", "mcc", "r2"}
_HIGHER |= {"kappa", "sensitivity", "specificity", "coverage"}
_LOSSES = {"loss", "logloss", "error", "err", "fpr", "fnr", "mse", "rmse", "mae", "mape", "brier"}
_COSTS = {"time", "seconds", "latency", "runtime", "duration"}
_EVERYDAY = {"coverage", "loss", "error", "err"}
_SPREADS = {"std", "sd", "se", "var", "diff", "delta", "drop", "change", "rank", "threshold"}


def bare(name: object) -> str:
    """A column's name without case, spaces or punctuation. One that pandas made up is empty."""
    return re.sub(r"[\W_]+|^unnamed: \d+$", "", str(name).lower())


def words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def is_parameter(name: str) -> bool:
    """As scikit-learn, Optuna and MLflow name them."""
    return re.match(r"(?i)params?[_. ].", name) is not None


def is_about_models(name: str) -> bool:
    """A name that records of people are unlikely to have. A "loss" or a "coverage" may be an insurer's."""
    telling = (_HIGHER | _LOSSES | {"objective", "importance", "reliance", "leaves"}) - _EVERYDAY
    found = set(words(name))
    return bool(found & telling or (found & {"train", "val", "valid"} and found & {"loss", "error", "score"}))


def is_cost(name: str) -> bool:
    return not _COSTS.isdisjoint(words(name))


def is_study_value(name: str) -> bool:
    """As Optuna names what it optimised."""
    return re.fullmatch(r"(?i)value|values?_.+", name) is not None


def is_never_negative(name: str) -> bool:
    """A plain "loss" can be: it may be minus an accuracy, and is minimised all the same."""
    found = set(words(name))
    return direction(name) == "lower" and bool(found & (_LOSSES - {"loss"}) or found & {"log", "pinball"})


def direction(name: str) -> End | None:
    """The better end, if the name leaves no doubt: a wrong direction would call the worst models best."""
    found = set(words(name))
    higher, lower = bool(found & _HIGHER), bool(found & (_LOSSES | _COSTS | {"gap"}))
    if (
        found & (_SPREADS | {"start", "end", "importance", "reliance"})
        or is_parameter(name)
        or higher == lower
    ):
        return None
    return "higher" if higher or "neg" in found else "lower"
