"""How the field was narrowed: the requirements and their cost, and the models that were passed over."""

import numpy as np

from var_widget import estimates
from var_widget.arrays import BoolArray
from var_widget.names import counted
from var_widget.report.choice import NO_VALUE, Choice, amount, capital, number
from var_widget.report.markup import Section, aside, element, grid, heading, paragraph
from var_widget.report.model import kind_of
from var_widget.report.scores import standing

RUNNERS_UP = 3


def _best(choice: Choice, among: BoolArray) -> int | None:
    return None if choice.main is None else estimates.best(choice.table, choice.main, np.flatnonzero(among))


def requirements(choice: Choice) -> Section:
    if not choice.requirements:
        return Section.saying("The author set no requirements, so every model was a candidate.")
    main, left = choice.main, np.ones(len(choice.table), bool)
    metric = choice.metric(main) if main else ""

    def top() -> float:
        return np.nan if (best := _best(choice, left)) is None else choice.expected(best)

    def cost(before: float, after: float) -> str:
        return "nothing" if before == after else amount(metric, before - after)

    tops, unmet = [top()], []
    lines = [["Before any", "", f"{len(left):,}", number(metric, tops[0]), ""]]
    for each in choice.requirements:
        left &= each.passing
        tops.append(top())
        met = each.passing[choice.position[0]]
        unmet += [] if met else [f"The chosen model does not meet the requirement “{each.text}”."]
        scored = number(metric, tops[-1]), cost(*tops[-2:])
        lines.append([each.text, "Yes" if met else "No", f"{np.count_nonzero(left):,}", *scored])
    head = ["Requirement", "Met by the choice", "Models left"]
    found = f"The author's {counted(len(choice.requirements), 'requirement')} left "
    found += counted(int(np.count_nonzero(left)), "model")
    if main is None:
        how = "Without enough test rows, what they cost cannot be measured."
    else:
        head += [f"Best expected {choice.noun(main)}", "Cost"]
        how = "The cost is how much worse the best model left is than on the line above."
        found += f", at a cost of {cost(tops[0], tops[-1])} in expected {choice.noun(main)}" * bool(
            left.any()
        )
    blocks = [
        grid(head, [line[: len(head)] for line in lines], 2),
        aside("Each line adds to those above.", how),
    ]
    return Section(blocks, [f"{found}."], unmet)


def runners_up(choice: Choice) -> Section:
    table, main = choice.table, choice.main
    reasons = dict.fromkeys(choice.stars, "Starred")
    reasons |= {index: "Has a note" for index in choice.notes if index not in reasons}
    left = choice.eligible.copy()
    left[choice.position] = False
    for _ in range(RUNNERS_UP):
        if (best := _best(choice, left)) is not None:
            reasons.setdefault(best, "Next best")
            left[table.positions(best)] = False
    if (best := _best(choice, np.ones(len(table), bool))) is not None:
        reasons[best] = "Best of all" + ", starred" * (best in choice.stars)
    reasons.pop(choice.index, None)
    if not reasons:
        return Section.saying("No other model was starred, and none can be ranked next to the choice.")

    def line(index: int, why: str) -> list[str]:
        kind = "" if table.family is None else f": {kind_of(table.describe(index))}"
        cells = [
            choice.name(index) + kind,
            why,
            "Yes" if choice.eligible[table.positions(index)[0]] else "No",
        ]
        if main is None:
            return cells
        against = NO_VALUE if index == choice.index else capital(standing(choice, main, index, choice.index))
        return [*cells, against, number(choice.metric(main), choice.expected(index))]

    head = ["Model", "Why it is listed", "Meets the requirements"]
    head += ["Against the choice", f"Expected {choice.noun(main)}"] if main else []
    lines = [line(*each) for each in {choice.index: "The choice", **reasons}.items()]
    if not choice.requirements:
        head, *lines = ([*each[:2], *each[3:]] for each in (head, *lines))
    blocks = [grid(head, lines, len(head) - bool(main))]
    for index, note in choice.notes.items():
        if index != choice.index:
            blocks += [heading(f"The author's note on {choice.name(index)}"), element("blockquote", note)]
    ranked = (
        "The next best are those of best expected score that meet the requirements."
        if main
        else "The rows do not allow a ranking."
    )
    return Section([paragraph("These models were passed over.", ranked), *blocks])
