"""Columns and the target, in plain words."""

from var_widget.analysis.catalog import Score, Trait, Uses
from var_widget.analysis.columns import ColumnSpec, Given
from var_widget.analysis.effects.reports import Monotonicity
from var_widget.analysis.expected.columns import Expected
from var_widget.analysis.groups import Gap
from var_widget.analysis.kept import Kept
from var_widget.analysis.reliance import Reliance
from var_widget.analysis.votes import Disagreement, Equivalents, Simplest
from var_widget.data.tables import as_text
from var_widget.model_table import ModelTable
from var_widget.sources.source import MODEL_TYPE

# Any other metric or gap is called by the words of its name.
NOUNS = {
    "acc": "accuracy",
    "balanced_acc": "balanced accuracy",
    "f1": "F1",
    "fpr": "false positive rate",
    "loss": "error rate",
    "auc": "AUC",
    "brier": "Brier score",
    "acc_covered": "accuracy where covered",
    "acc_strict": "strict accuracy",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "tpr_gap": "true positive rate gap",
    "fpr_gap": "false positive rate gap",
    "worst_acc": "worst accuracy",
    "mae_gap": "MAE gap",
    "worst_mae": "worst MAE",
}
# What each of these traits counts, in the singular and the plural.
COUNTED = {
    "n_leaves": ("leaf", "leaves"),
    "n_tests": ("test", "tests"),
    "n_features": ("feature", "features"),
    "depth": ("level", "levels"),
}
TITLES: dict[type, str] = {
    Disagreement: "Disagreement",
    Equivalents: "Models that predict alike",
    Simplest: "Simplest of its alikes",
}
DATA_TITLES = {"train": "Training", "test": "Test", "expected": "Expected"}
TRAIT_TITLES = {"depth": "Depth", "min_leaf_rows": "Rows in the smallest leaf", "objective": "Objective"}


def title(spec: ColumnSpec) -> str:
    """Such as "Test accuracy". A column that the user named keeps that name."""
    name = spec.info.name
    match spec:
        case Score() | Gap():
            return f"{_data(spec)} {measure(spec)}"
        case Expected(measured=measured):
            return f"Expected {measure(measured)}" + f" ({spec.data})" * (spec.data != "test")
        case Kept():
            return spec.title or name
        case Trait() if name in TRAIT_TITLES or name in COUNTED:
            return TRAIT_TITLES.get(name) or f"Number of {COUNTED[name][1]}"
        case Reliance(features=features, kind=kind):
            what = "Importance of" if kind == "difference" else "Reliance on"
            return f"{what} {' and '.join(features)}" + f" ({spec.data})" * (spec.data != "train")
        case Given(by_user=False) if name == MODEL_TYPE:
            return "Kind"
    return flag[1] if (flag := flag_titles(spec)) else TITLES.get(type(spec), name)


def measure(spec: ColumnSpec) -> str:
    """What a score or a gap measures, on whichever rows: "AUC", or "odds gap by sex"."""
    match spec:
        case Gap(gap=gap):
            return f"{_noun(gap)} by {spec.grouping}"
        case Score(metric=metric, scorer=scorer) if scorer.subset is not None:
            return f"{_noun(metric)} on {scorer.subset.name or 'complete rows'}"
        case Score(metric=metric):
            return _noun(metric)
    return spec.info.name


def _noun(name: str) -> str:
    return NOUNS.get(name, name.replace("_", " "))


def _data(spec: ColumnSpec) -> str:
    return DATA_TITLES.get(str(spec.data), str(spec.data))


def flag_titles(spec: ColumnSpec) -> tuple[str, str] | None:
    """For a column of 0 and 1, what each says of a model."""
    match spec:
        case Uses(feature=feature):
            return f"Never uses {feature}", f"Uses {feature}"
        case Monotonicity(feature=feature, rising=rising):
            whose = f"Risk of {spec.classes[spec.label]}"
            way, how = "rise" if rising else "fall", "" if spec.each_row else " on average"
            return (
                f"{whose} does not only {way} with {feature}{how}",
                f"{whose} only {way}s with {feature}{how}",
            )
    return None


def outcome(table: ModelTable) -> str:
    """What the models predict, such as "default = 1" or "price"."""
    if table.require_family("This").is_quantity:
        return table.target or "a quantity"
    if table.positive is None:
        return table.target or "the label"
    label = as_text(table.positive_label)
    return f"{table.target} = {label}" if table.target else f"the label {label}"
