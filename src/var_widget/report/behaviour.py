"""What the chosen model leans on, how it copes with missing values, and where other models differ from it."""

import numpy as np

from var_widget.analysis import missing, reliance, votes
from var_widget.analysis.catalog import Score
from var_widget.names import counted, listing
from var_widget.report.choice import FEWEST_ROWS, NO_VALUE, Choice, capital, number, rows_name
from var_widget.report.markup import Bar, Section, aside, grid, paragraph

MOST_PATTERNS = 8
MOST_FEATURES = 12


def _used(choice: Choice) -> list[str]:
    return [feature for feature in choice.family.features if choice.model.uses(feature)[0]]


def _tenths(value: float) -> str:
    # Adding 0 turns -0 into 0.
    return NO_VALUE if np.isnan(value) else f"{round(value, 1) + 0.0:.1f}"


def missing_data(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    family, whole = choice.family, choice.table.dataset().whole
    metric = "rmse" if family.is_quantity else "acc"
    noun, overall = choice.measure(Score(metric, whole)), Score(metric, whole).compute(choice.model)[0]

    def score(kind: str, features: tuple[str, ...]) -> float:
        return float(
            Score(metric, missing.scorer_for(family, whole, kind, features)).compute(choice.model)[0]
        )

    patterns = missing.patterns(family, whole.rows)
    if any(each.features for each in patterns):
        common = [each for each in patterns[:MOST_PATTERNS] if each.rows >= FEWEST_ROWS]
        lines = [
            [
                listing(each.features, spell=str) or "Nothing",
                f"{each.rows:,}",
                number(metric, score(missing.EXACTLY, each.features)),
            ]
            for each in common
        ]
        if rare := patterns[len(common) :]:
            lines.append([counted(len(rare), "rarer pattern"), f"{sum(it.rows for it in rare):,}", NO_VALUE])
        lead = f"This is how the model does on the {choice.rows_name}, by what they are missing."
        blocks = [paragraph(lead), grid(["Missing", "Rows", capital(noun)], lines)]
    else:
        blocks = [paragraph(f"None of the {choice.rows_name} is missing a feature that the models read.")]
    try:
        without = {feature: score(missing.WITHOUT, (feature,)) for feature in _used(choice)}
    except ValueError as error:
        return Section([*blocks, paragraph(f"The loss of a whole feature could not be tried. {error}")])
    worst = sorted(
        without, key=lambda name: np.nan_to_num(without[name], nan=np.inf), reverse=family.is_quantity
    )
    lines = [
        [name, "no answer" if np.isnan(without[name]) else number(metric, without[name])]
        for name in worst[:MOST_FEATURES]
    ]
    if lines:
        may_refuse = not family.is_quantity and choice.table.describe(choice.index).readable is None
        blocks += [
            paragraph(
                f"Its {noun} is {number(metric, overall)} in all. If a feature went missing for every case,",
                "it would be as follows, worst first.",
                "A case that the model refuses counts as wrong." * may_refuse,
            ),
            grid(["Feature lost", capital(noun)], lines),
        ]
    return Section(blocks)


def relies_on(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    table = choice.table
    data = "train" if table.train else table.split
    rows, used = table.rows_of(data), _used(choice)
    if not used:
        return Section.saying("The model reads no feature: it gives every case the same answer.")
    # A rise is defined even for a model that makes no errors, where a ratio is not.
    own = {name: float(reliance.reliance(choice.model, rows, (name,), "difference")[0]) for name in used}
    ranked = sorted(used, key=lambda name: -np.nan_to_num(own[name]))
    is_quantity, top = choice.family.is_quantity, own[ranked[0]]
    scale = 100 / (rows.variance() or 1) if is_quantity else 100
    lines: list[list[str | Bar]] = []
    for name in ranked[:MOST_FEATURES]:
        every = choice.rs.reliance(name, data=data, kind="difference") * scale
        share = own[name] / top if own[name] > 0 else 0
        lines.append(
            [
                name,
                Bar(share, _tenths(own[name] * scale)),
                f"{_tenths(np.fmin.reduce(every))} to {_tenths(np.fmax.reduce(every))}",
                f"{np.mean(choice.family.uses(name)):.1%}",
            ]
        )
    unused = [name for name in choice.family.features if name not in own]
    error = (
        "squared error rises, in percent of the target's variance,"
        if is_quantity
        else "error rate rises, in points,"
    )
    blocks = [
        paragraph(
            f"A feature's reliance is how much the {error} when its values are shuffled among the",
            f"{rows_name(data)}. It describes the model, and not what causes the outcome.",
            "For this kind of model it is an estimate." * (not choice.model.exact),
        ),
        grid(
            ["Feature", "Reliance of the choice", "Range over all the models", "Models that read it"],
            lines,
            2,
        ),
        aside(
            f"It relies less on {listing(ranked[MOST_FEATURES:], 20, str)}." * (len(ranked) > MOST_FEATURES),
            f"It does not read {listing(unused, 20, str)}." * bool(unused),
        ),
    ]
    leading = [name for name in ranked[:3] if own[name] > 0]
    return Section(blocks, [f"It relies most on {listing(leading, spell=str)}."] * bool(leading))


def disagreement(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    family, rows = choice.family, choice.table.rows
    if len(family) == 1:
        return Section.saying("There is no other model to compare it with.")
    apart = votes.differences(family, rows, choice.index) / rows.total
    metric, lines = "mae" if family.is_quantity else "acc", []
    fields = {"All the others": np.ones(len(family), bool)}
    fields |= {"Those that meet the requirements": choice.eligible.copy()} if choice.requirements else {}
    for name, others in fields.items():
        others[choice.position] = False
        if len(positions := np.flatnonzero(others)):
            found = votes.multiplicity(
                family, rows, choice.index, None if others.sum() + 1 == len(family) else positions
            )
            values = apart[positions].mean(), found["discrepancy"], found["ambiguity"]
            lines.append([name, f"{len(positions):,}", *(number(metric, value) for value in values)])
    typical, farthest = lines[0][2], lines[0][4]
    if family.is_quantity:
        lead = f"This is the mean distance of other models' predictions, on the {choice.rows_name}."
        last = "The farthest for each case"
        finding = f"Another of the models would predict a value that is {typical} away, on average."
    else:
        lead = f"This is the share of the {choice.rows_name} that other models would decide otherwise."
        last = "At least one model"
        finding = (
            f"Another of the models would decide {typical} of cases otherwise, on average. "
            f"For {farthest} of cases, at least one would."
        )
    head = ["Models", "Count", "The average model", "The most different model", last]
    return Section(
        [paragraph(lead, "To that extent, a case's result depends on the choice."), grid(head, lines)],
        [finding],
    )
