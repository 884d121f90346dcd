"""How good the chosen model is: expected scores beside the references, calibration, and the holdout."""

import numpy as np

from var_widget import estimates
from var_widget.analysis.catalog import Score
from var_widget.analysis.means import mean_with_interval
from var_widget.arrays import FloatArray, IntArray
from var_widget.contenders import contender
from var_widget.data.tables import as_text
from var_widget.fairness.one_model import share_interval
from var_widget.names import counted, listing
from var_widget.references import References
from var_widget.references.baselines import RECIPES
from var_widget.report.choice import FEWEST_ROWS, Choice, capital, number, span
from var_widget.report.markup import Section, aside, grid, paragraph
from var_widget.titles import outcome

MEANINGS = {
    "auc": "AUC is the chance that a case with the label is scored above one without: 0.5 is a coin toss.",
    "acc": "Accuracy is the share of cases predicted rightly.",
    "recall": "Recall is the share of the cases with the label that the model finds.",
    "fpr": "The false positive rate is the share of the other cases that it flags wrongly.",
    "r2": "R² is the share of the target's variance that the model explains.",
    "rmse": "RMSE is the root of the mean squared error, in the target's own unit.",
    "mae": "MAE is the mean size of an error.",
}
REFERENCES = {
    "constant": "“constant” gives every case the same answer",
    "linear": "“linear” is a linear or logistic regression",
    "boosting": "“boosting” is a black box of many trees",
}
STANDINGS = {
    "better": "better than that of",
    "worse": "worse than that of",
    "not clearly different": "not clearly different from that of",
    "not comparable": "not comparable with that of",
}
MOST_BANDS, ROWS_A_BAND = 5, 30


def standing(choice: Choice, column: str, one: int, other: int | str) -> str:
    """How a model's score stands against that of another, or of a reference."""
    table = choice.table
    rival = contender(table, other).model if isinstance(other, str) else other
    found = estimates.difference(table, column, one, rival)
    if np.isnan(found.low):
        return "not comparable"
    if found.low <= 0 <= found.high:
        return "not clearly different"
    return "better" if (found.low > 0) == (table.info(column).better == "higher") else "worse"


def expected_scores(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    table = choice.table
    if table.test is None:
        metric = "r2" if choice.family.is_quantity else "acc"
        spec = Score(metric, table.dataset().whole)
        value = number(metric, spec.compute(choice.model)[0])
        score = f"{choice.measure(spec)} on the {choice.rows_name} is {value}"
        caution = "There are no test rows, so nothing here says how the model will do on new cases."
        return Section([paragraph(caution, f"Its {score}.")], cautions=[caution])
    extra = ["mae"] if choice.family.is_quantity else ["recall", "fpr"] * (table.positive is not None)
    columns = [name for name in estimates.main_columns(table) if isinstance(table.registry[name], Score)]
    columns += [name for each in extra if (name := f"test_{each}_all") in table.columns]
    found, references = choice.rs.estimate(choice.index, columns).dropna(subset="test"), References(table)
    lines = []
    for column, test, expected, low, high in found.itertuples():
        metric = choice.metric(column)
        others = [number(metric, value) for value in references.values(column)]
        own = number(metric, expected), span(metric, low, high), number(metric, test)
        lines.append([capital(choice.noun(column)), *own, *others])
    if not lines:
        return Section.saying("The test rows are too few to say how the model will do on new cases.")
    head = ["Score", "Expected", "95% interval", "On the test rows"]
    section = Section(
        [
            paragraph(
                "A model that is picked for its test score owes part of that score to luck. The expected",
                "score corrects for this, and the interval allows for a pick from among all the models.",
                "Both assume that new cases resemble the test rows.",
            ),
            grid([*head, *(f"Reference: {name}" for name in references.names)], lines),
            aside(
                *(MEANINGS.get(choice.metric(column), "") for column in found.index), _references(references)
            ),
        ]
    )
    quoted = list(found.index[:2])
    said = [
        f"{choice.noun(column)} is {line[1]} (95% interval {line[2]})"
        for column, line in zip(quoted, lines, strict=False)
    ]
    section.findings.append(f"On new cases, the choice's expected {', and its '.join(said)}.")
    if choice.main and references.names:
        _add_standings(section, choice, quoted, references)
    return section


def _add_standings(section: Section, choice: Choice, columns: list[str], references: References) -> None:
    """A sentence for each score. Scores with the same standings share one."""
    nouns: dict[tuple[str, ...], list[str]] = {}
    for column in columns:
        found = tuple(standing(choice, column, choice.index, name) for name in references.names)
        nouns.setdefault(found, []).append(choice.noun(column))
    for found, own in nouns.items():
        verdicts = dict(zip(references.names, found, strict=True))
        clauses = [
            f"{words} {' and '.join(f'“{name}”' for name in names)}"
            for verdict, words in STANDINGS.items()
            if (names := [name for name in verdicts if verdicts[name] == verdict])
        ]
        subject = f"{' and '.join(own)} {'is' if len(own) == 1 else 'are each'}"
        sentence = f"Among the references, and allowing for chance, its {subject} {', and '.join(clauses)}."
        section.blocks.append(paragraph(sentence))
        weak = "worse" in found or verdicts.get("constant", "better") != "better"
        (section.cautions if weak else section.findings).append(sentence)


def _references(references: References) -> str:
    if not references.names:
        return "No reference models were given to compare it with."
    # A user's own model may have taken one of these names.
    known = [
        REFERENCES[name]
        for name, (own, _) in references.table.registry.references.items()
        if name in REFERENCES and own.describe(0).kind in RECIPES[name][0]
    ]
    return "References are yardsticks, scored on the test rows" + f": {', '.join(known)}" * bool(known) + "."


def calibration(choice: Choice) -> Section:
    if choice.lacking:
        return Section.saying(choice.lacking)
    table, rows, is_quantity = choice.table, choice.table.rows, choice.family.is_quantity
    if (scores := next(choice.model.scores(rows))) is None:
        return Section.saying("The model gives no probabilities, so it has no calibration.")
    if rows.target is not None:
        predicted, actual, what = scores[:, 0], rows.target, "the value that it predicts"
    elif table.positive is not None:
        predicted, actual = scores[:, table.positive], rows.y == table.positive
        what = f"the probability that it gives to {outcome(choice.table)}"
    else:
        predicted, actual = scores.max(axis=1), scores.argmax(axis=1) == rows.y
        what = "the probability that it gives to its likeliest label"
    kept = np.flatnonzero(~np.isnan(predicted) & (rows.weights() > 0))
    if len(kept) < FEWEST_ROWS:
        return Section.saying("The rows are too few to check the model's calibration.")
    metric, lines, off = "mae" if is_quantity else "acc", [], 0
    for place, band in enumerate(_bands(predicted[kept]), 1):
        own = kept[band]
        weight = rows.weights()[own]
        mean, seen = (float(np.average(each[own], weights=weight)) for each in (predicted, actual))
        if is_quantity:
            reach = mean_with_interval(actual[own], weight, estimates.CONFIDENCE).reach
            low, high = seen - reach, seen + reach
        else:
            low, high = share_interval(
                seen, round(weight.sum() ** 2 / (weight**2).sum()), estimates.CONFIDENCE
            )
        off += not low <= mean <= high
        values = number(metric, mean), number(metric, seen), span(metric, low, high)
        lines.append([as_text(place), f"{len(own):,}", *values])
    verdict = (
        f"In {off} of {counted(len(lines), 'band')}, the prediction is outside the interval of what was seen."
        if off
        else "In every band, the prediction lies within the interval of what was seen."
    )
    lead = f"The {choice.rows_name} are put in bands by {what}, from lowest to highest."
    head = ["Band", "Rows", "Predicted, on average", "Seen", "95% interval of what was seen"]
    blocks = [
        paragraph(lead, "In a well calibrated model, what is predicted matches what is seen."),
        grid(head, lines),
        paragraph(
            verdict, "The model was fitted to these rows, which flatters it." * (table.split == "train")
        ),
    ]
    return Section(blocks, [f"Calibration: {verdict[0].lower()}{verdict[1:]}"])


def _bands(predicted: FloatArray) -> list[IntArray]:
    """The places of each band's rows. Equal predictions share a band, and no band is tiny."""
    order, size = np.argsort(predicted), max(ROWS_A_BAND, len(predicted) // MOST_BANDS)
    starts = [0]
    for start in np.flatnonzero(np.diff(predicted[order])) + 1:
        if start - starts[-1] >= size and len(order) - start >= max(FEWEST_ROWS, size // 3):
            starts.append(int(start))
    return np.split(order, starts[1:])


def holdout(choice: Choice) -> Section:
    """Only what `confirm` has recorded, since a report must not spend a look."""
    record, table = choice.table.registry.confirmations, choice.table
    if not record:
        if table.registry.holdout is None:
            return Section.saying("No rows were sealed away for a final check of the choice.")
        sentence = "The holdout has had 0 looks, so the choice is not yet confirmed on it."
        return Section([paragraph(sentence)], cautions=[sentence])
    looks = list(dict.fromkeys(each[:2] for each in record))
    spelt = [choice.name(index) + (f" at threshold {at:g}" if at is not None else "") for index, at in looks]
    count = counted(len(looks), "look")
    lead = paragraph(
        "The holdout rows took no part in fitting or comparing the models. A look is one model, at one",
        f"threshold, scored on them. They have had {count}: {listing(spelt, 20, str)}.",
    )
    own = {
        name: values for index, at, name, *values in record if (index, at) == (choice.index, table.threshold)
    }
    if not own:
        sentence = f"The holdout has had {count}, but none at the chosen model as it stands."
        return Section([lead, paragraph(sentence)], cautions=[sentence])
    references, lines = References(table), []
    for column, (value, low, high) in own.items():
        # A column may have gone since the look, with its groups or its rows.
        known = column in table.columns
        metric, noun = (choice.metric(column), choice.noun(column)) if known else ("", column)
        others = references.values(column) if known else [np.nan] * len(references.names)
        lines.append(
            [noun, number(metric, value), span(metric, low, high), *(number(metric, v) for v in others)]
        )
    head = [
        "Score",
        "On the holdout",
        "Interval",
        *(f"“{name}”, on the test rows" for name in references.names),
    ]
    blocks = [lead, grid(head, [[capital(noun), *rest] for noun, *rest in lines])]
    blocks += [aside("The references were not scored on the holdout, so they are only a guide.")] * bool(
        references.names
    )
    noun, value, ends = lines[0][:3]
    caution = f"The holdout has had {count}. If the best of them was kept, its result is flattering."
    finding = f"On the sealed holdout, its {noun} was {value} ({ends}), with {count} in all."
    return Section(blocks, [finding], [caution] * (len(looks) > 1))
