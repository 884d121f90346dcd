"""What the Groups tab shows of one grouping."""

from functools import partial
from math import isnan
from typing import Any, cast

from var_widget.analysis import gaps
from var_widget.analysis.catalog import Score
from var_widget.analysis.gaps import ERRORS, MEASURES, Cause, Rate, group_of
from var_widget.analysis.group_survey import Survey, survey
from var_widget.analysis.groups import Gap
from var_widget.analysis.metrics import Scorer
from var_widget.contenders import contender, gap_column
from var_widget.core.family import Family
from var_widget.data.quantity import weighted_mean
from var_widget.data.tables import as_text
from var_widget.estimates import CONFIDENCE
from var_widget.fairness.alternatives import SCORES, default_score, less_discriminatory
from var_widget.fairness.one_model import OneGap, measure_one, rate_with_interval
from var_widget.names import one_of
from var_widget.references import References
from var_widget.widget.panel import Context
from var_widget.widget.panels import choosing
from var_widget.widget.panels.groups_messages import (
    Behind,
    Choices,
    Comparing,
    Found,
    GapRow,
    Group,
    Measured,
    RateCell,
    ReferenceRow,
)


def comparing(context: Context, params: Choices, groups: tuple[Scorer, ...]) -> Comparing:
    table, terms, key = context.table, group_of(groups[0]), _focus(context, params)
    classes = [as_text(each) for each in choosing.family_of(context).classes]
    columns = {
        name: gap_column(table, name, groups)
        for name in gaps.measures_for(groups[0])
        if terms.grouping is not None
    }
    own: dict[str, OneGap] = {}
    if key is None:
        found, model = (
            choosing.for_scope(context, groups, lambda: survey(groups, choosing.scope(context))),
            None,
        )
    else:
        model = contender(table, key).model
        for name, column in columns.items():
            measure = partial(measure_one, table, key, column, CONFIDENCE)
            own |= (
                {name: gap} if (gap := context.cache.get((_identity(context, key), column), measure)) else {}
            )
        found = Survey({}, {}, {name: gap.cause for name, gap in own.items()})
    improved = params["gap"] or gaps.main_gap(groups[0])
    label = (
        None
        if groups[0].rows.target is not None
        else _label(table.positive, params["label"], classes, found, improved)
    )
    return {
        "minSize": terms.min_size,
        "referenceGroup": terms.reference,
        "classes": classes if table.positive is None and label is not None else [],
        "label": None if label is None else classes[label],
        "focus": None if key is None else References(table).entrant(key).name,
        "groups": [_group(group, label, found, model) for group in groups],
        "gaps": [_gap(column, found, own.get(name), classes) for name, column in columns.items()],
        "references": _references(context, list(columns.values())) if columns else [],
        "score": SCORES[default_score(context.dataset.whole)],
        "gap": improved,
        "found": _alternative(context, params, key, columns[one_of("gap", improved, columns)])
        if key is not None and columns and params["searching"] and context.dataset.name != "train"
        else None,
    }


def main_score(context: Context) -> Score:
    """What the gaps are traded against."""
    return Score("acc" if context.dataset.rows.target is None else "r2", context.dataset.whole)


def _focus(context: Context, params: Choices) -> int | str | None:
    """The model or the reference that was clicked, or else the only model in scope."""
    if (
        params["model"] is not None
        and (index := choosing.read_index(context, params["model"])) in context.table
    ):
        return index
    if params["reference"] in References(context.table).names:
        return params["reference"]
    return choosing.scope(context).index_at(0) if choosing.about(context)["count"] == 1 else None


def _identity(context: Context, key: int | str) -> Any:
    """A reference can be replaced under its name."""
    return context.table.registry.references[key][0] if isinstance(key, str) else key


def _label(positive: int | None, chosen: str | None, classes: list[str], found: Survey, gap: str) -> int:
    """Above two classes, the one chosen, or else the one that decides a gap."""
    if positive is not None:
        return positive
    if chosen is not None and chosen in classes:
        return classes.index(chosen)
    causes = (found.causes[name] for name in (gap, *MEASURES) if name in found.causes)
    return next((cause.rate.label for cause in causes if cause.rate.label is not None), 0)


def _group(group: Scorer, label: int | None, found: Survey, model: Family | None) -> Group:
    if (target := group.rows.target) is None:
        rates = [Rate("acc"), *(Rate(name, label) for name in ("positive_rate", "recall", "fpr"))]
        base = Rate("recall", label).total(group) / group.total
    else:
        rates = [Rate(name) for name in ERRORS]
        base = weighted_mean(target[group.included], group.rows.weights()[group.included])
    return {
        "label": group_of(group).value,
        "rows": len(group),
        "baseRate": base,
        "rates": {rate.name: _rate(rate, group, found, model) for rate in rates},
    }


def _rate(rate: Rate, group: Scorer, found: Survey, model: Family | None) -> RateCell:
    own = None
    if model is not None and rate.size(group):
        value, low, high = rate_with_interval(rate, group, model, CONFIDENCE)
        own = None if isnan(value) else Measured(value=value, low=low, high=high)
    has_column = rate.label is None or group.positive is not None
    return {
        "rows": rate.size(group),
        "counted": group.grouping is None or gaps.is_counted(rate, group),
        "column": Score(rate.name, group).info.name if has_column else None,
        "spread": found.rates.get(rate, {}).get(group),
        "own": own,
    }


def _gap(column: Gap, found: Survey, own: OneGap | None, classes: list[str]) -> GapRow:
    cause = found.causes.get(column.gap)
    return {
        "name": column.gap,
        "column": column.info.name,
        "spread": found.measures.get(column.gap),
        "own": None if own is None else Measured(value=own.value, low=own.low, high=own.high),
        "expected": None if own is None else own.expected,
        "behind": None if cause is None else _behind(cause, classes),
    }


def _behind(cause: Cause, classes: list[str]) -> Behind:
    label = cause.rate.label
    return {
        "rate": cause.rate.name,
        "label": None if label is None or cause.lower.positive is not None else classes[label],
        "higher": None if cause.higher is None else group_of(cause.higher).value,
        "lower": group_of(cause.lower).value,
    }


def _references(context: Context, columns: list[Gap]) -> list[ReferenceRow]:
    references = References(context.table)
    score, *values = (references.values(spec.info.name).tolist() for spec in (main_score(context), *columns))
    return [
        {"name": name, "score": score[at], "gaps": [each[at] for each in values]}
        for at, name in enumerate(references.names)
    ]


def _alternative(context: Context, params: Choices, key: int | str, column: Gap) -> Found:
    """Among the models that meet the filters, whichever are selected."""
    among, tolerance = None if context.scene.shown is None else context.shown, params["tolerance"]
    search = partial(
        less_discriminatory, context.table, key, column.info.name, tolerance, None, among, CONFIDENCE
    )
    found = choosing.for_shown(context, (_identity(context, key), column, tolerance), search)
    return {
        "answer": found.answer,
        "verdict": found.verdict,
        "model": None if found.model is None else str(found.model),
        "differences": cast(Any, found.differences.drop(columns="winner").to_dict("records")),
    }
