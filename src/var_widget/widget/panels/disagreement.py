"""The Disagreement tab: how far models differ, on which rows, and what they predict for one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from var_widget.analysis import profiles, votes
from var_widget.analysis.metrics import row_noun
from var_widget.arrays import FloatArray, IntArray, ratio
from var_widget.core.family import MOST_ASKED
from var_widget.core.value_range import ValueRange
from var_widget.data.rows import Rows
from var_widget.data.tables import as_text
from var_widget.trees.describe import value_text
from var_widget.widget.panel import Context, Panel, Params, page_of
from var_widget.widget.panels import choosing
from var_widget.widget.panels.choosing import family_of, for_scope
from var_widget.widget.panels.common_messages import NoArgs
from var_widget.widget.panels.disagreement_messages import (
    Case,
    CaseData,
    Choices,
    ClassArgs,
    Colored,
    Contested,
    Data,
    NumberArgs,
    Opened,
    Range,
    Scores,
    Summary,
    SwitchArgs,
    Together,
)

PAGE = 8
SCORE_BINS = 25
MOST_COLUMNS = 30  # of the rows, in the list; the profile has them all
SIMPLEST = "simplest"


@dataclass(frozen=True)
class Survey:
    summary: Summary
    votes: IntArray  # [class, row]; for a quantity, the models that answer each row
    values: ValueRange | None  # for a quantity
    contested: IntArray  # a row of each contested kind, most contested first
    alike: IntArray  # the sizes of those kinds


def compute(context: Context, params: Choices) -> Data:
    family, about = family_of(context), choosing.about(context)
    data: Data = {
        "about": about,
        "classes": [] if family.is_quantity else [as_text(label) for label in family.classes],
        "simplest": context.view.range_of(SIMPLEST)[0] == 1,
        "card": choosing.card(context, params["model"]),
        "modelNames": {},
        "found": None,
    }
    if not about["count"]:
        return data
    survey = for_scope(context, "votes", partial(_survey, context))
    summary, contested = survey.summary, survey.contested
    page, paging = page_of(range(len(contested)), params["page"], PAGE)
    listed = [
        Contested(
            row=row, alike=alike, votes=survey.votes[:, row], range=_range(survey.values, row), opened=None
        )
        for row, alike in ((contested[i], survey.alike[i]) for i in page)
    ]
    # A saved notebook keeps this data, so rows' values come only when the user asks to see them.
    for each in listed if params["values"] else []:
        each["opened"] = _opened(context, int(each["row"]))
    typing = params["profile"] is not None
    data["found"] = {
        "summary": summary,
        "paging": paging,
        "rows": listed,
        "fields": profiles.fields(family, _splits(context)) if typing else None,
        "colored": _colored(context),
        "case": _case(context) if typing or params["row"] is not None else None,
    }
    return data | {"modelNames": choosing.model_names(context.table, [summary["reference"]])}


def _range(values: ValueRange | None, row: int) -> Range | None:
    if values is None or not values.models[row]:
        return None
    return Range(min=values.low[row], mean=values.mean[row], max=values.high[row])


def _survey(context: Context) -> Survey:
    some, family, whole = choosing.scope(context), family_of(context), context.dataset.whole
    rows, cache = whole.rows, context.cache
    # The reference is the same model whichever rows are described.
    reference = cache.get(
        "reference", lambda: votes.reference_index(family, context.table.train or context.table.rows)
    )
    _, first, sizes = cache.get(
        ("kinds", whole.data),
        lambda: np.unique(profiles.kinds(family, rows), return_index=True, return_counts=True),
    )
    counts, values = some.family.votes(rows, some.positions), None
    if family.is_quantity:
        values = some.family.value_range(rows, some.positions)
        figures, widths = votes.about_values(some, values, rows, reference), values.high - values.low
        dissent = np.where(widths > votes.same_value(rows), widths, 0)[first]
        together = _together(figures["ensemble_rmse"], some.pick(whole.rmse(some.family)), np.min)
    else:
        figures = votes.about_votes(some, counts, rows, reference)
        dissent = (counts.sum(axis=0) - counts.max(axis=0))[first]
        together = _together(figures["majority_acc"], some.pick(whole.accuracy(some.family)), np.max)
    order = np.lexsort([first, -dissent])[: np.count_nonzero(dissent)]
    summary: Summary = {
        "ambiguity": figures["ambiguity"],
        "discrepancy": figures["discrepancy"],
        "together": together,
        "reference": str(reference),
        "referenceBy": votes.reference_rule(family),
        "referenceAmong": reference in context.table
        and context.table.positions(reference)[0] in context.scope,
        "contested": sizes[order].sum(),
    }
    return Survey(summary, counts, values, first[order], sizes[order])


def _together(score: float, own: FloatArray, best: Callable[[FloatArray], float]) -> Together:
    return Together(score=score, mean=own.mean(), best=best(own))


def _opened(context: Context, position: int) -> Opened:
    family, rows = family_of(context), context.dataset.rows
    row = profiles.one_row(rows, position)
    values = list(profiles.values(family, row, context.table.missing_codes).items())[:MOST_COLUMNS]
    return {
        "label": as_text(family.classes[row.y[0]])
        if rows.target is None
        else value_text(rows.target[position], rows.variance() ** 0.5),
        "values": [(name, text) for name, (text, _) in values],
    }


def _splits(context: Context) -> list[Rows]:
    chosen = context.dataset
    return [chosen.rows, *(rows for name, rows in context.table.splits.items() if name != chosen.name)]


def _row(context: Context) -> Rows:
    """The profile if one is open, or else the picked row."""
    if (typed := context.params["profile"]) is not None:
        return profiles.read_profile(family_of(context), _splits(context), typed)
    return profiles.one_row(context.dataset.rows, context.params["row"])


def _take_case(context: Context, args: Case) -> None:
    """An action is for the case on the screen. If that was refused, the params still hold the one before."""
    context.params.update({name: value for name, value in args.items() if name in Case.__annotations__})


def _numbered(context: Context) -> dict[int, Params]:
    """The profiles that have coloured the plot. Each has a number, so that no column changes its meaning."""
    return context.memory.setdefault("profiles", {})


def _number(context: Context) -> int | None:
    return next((n for n, typed in _numbered(context).items() if typed == context.params["profile"]), None)


def _name(context: Context) -> str:
    params = context.params
    if params["profile"] is not None:
        return f"profile {_number(context)}"
    data = context.dataset.name
    return f"{'row' if data == context.table.split else row_noun(data)} {params['row']}"


def _column(name: str) -> str:
    return f"prediction[{name}]"


def _colored(context: Context) -> Colored | None:
    """The profile that colours the plot, unless it is the open one, and where it differs from that."""
    opened = context.params["profile"]
    for number, typed in _numbered(context).items():
        if context.view.color == _column(f"profile {number}") and typed != opened:
            # With no profile open, as on a shared page, none of its values is sent.
            differs = [pair for pair in typed.items() if opened and opened.get(pair[0], "") != pair[1]]
            return {"number": number, "differs": differs}
    return None


def _case(context: Context) -> CaseData:
    some, row = choosing.scope(context), _row(context)
    counts = some.family.votes(row, some.positions)[:, 0]
    label = int(counts.argmax()) if context.table.positive is None else context.table.positive
    scores: Scores | None = None
    spread = some.family.value_range(row, some.positions) if some.family.is_quantity else None
    if (found := some.family.row_scores(row, label, some.positions)) is not None and len(found[0]):
        values, models = found
        places = values if spread is None else ratio(values - values.min(), np.ptp(values), undefined=0.5)
        histogram = np.histogram(places, SCORE_BINS, (0, 1), weights=models)[0]
        scores = {
            "label": label,
            "min": values.min(),
            "max": values.max(),
            "models": models.sum(),
            "counts": histogram,
        }
    return {
        "asked": Case(row=context.params["row"], profile=context.params["profile"]),
        "number": _number(context),
        "column": _column(_name(context)),
        "votes": counts,
        "range": _range(spread, 0),
        "scores": scores,
        "scoresUpTo": MOST_ASKED if found is None else None,
    }


def edit(context: Context, _: NoArgs) -> None:
    """Start a profile from the picked row, or else from the most contested one."""
    position = context.params["row"]
    if position is None:
        contested = for_scope(context, "votes", partial(_survey, context)).contested
        position = int(contested[0]) if len(contested) else 0
    values = profiles.values(
        family_of(context), profiles.one_row(context.dataset.rows, position), context.table.missing_codes
    )
    context.open("disagreement", profile={name: typed for name, (_, typed) in values.items()})


def color(context: Context, args: Case) -> None:
    _take_case(context, args)
    row = _row(context)
    if (typed := context.params["profile"]) is not None and _number(context) is None:
        free = next(n for n in count(1) if _column(f"profile {n}") not in context.table.columns)
        _numbered(context)[free] = typed
    (name,) = context.table.define([profiles.prediction_column(family_of(context), row, _name(context))])
    context.set(color=name)


def reopen(context: Context, args: NumberArgs) -> None:
    """Go back to a profile that the plot was coloured by."""
    if (typed := _numbered(context).get(args["number"])) is None:
        raise ValueError(f"There is no profile {args['number']!r}.")
    context.open("disagreement", profile=typed)


def select_class(context: Context, args: ClassArgs) -> None:
    if family_of(context).is_quantity:
        raise ValueError("These models predict a quantity. Colour by the prediction, and filter on it.")
    _take_case(context, args)
    some = choosing.scope(context)
    context.select(context.scope[some.pick(profiles.predicted(_row(context), some.family)) == args["label"]])


def keep_simplest(context: Context, args: SwitchArgs) -> None:
    context.set(filters=choosing.with_filter(context, SIMPLEST, (1, 1) if args["on"] else None))


PANEL = Panel(
    "disagreement",
    "Disagreement",
    compute,
    available=choosing.has_rows,
    defaults=Choices(data=None, page=0, values=False, row=None, profile=None, model=None),
    actions=choosing.ACTIONS
    | {
        "edit": edit,
        "color": color,
        "reopen": reopen,
        "select_class": select_class,
        "simplest": keep_simplest,
    },
    follows=("color",),
    row_params=("values", "profile"),
)
