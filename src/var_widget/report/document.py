"""The report's sections in order, under a summary of what they found."""

from collections.abc import Callable
from datetime import date
from importlib.resources import files

from var_widget.report import behaviour, groups, model, origin, scores, selection
from var_widget.report.choice import Choice
from var_widget.report.markup import Section, aside, bullets, element
from var_widget.report.reproduce import reproduce

SECTIONS: dict[str, Callable[[Choice], Section]] = {
    "The data": origin.data,
    "The search": origin.search,
    "The requirements": selection.requirements,
    "The chosen model": model.chosen_model,
    "How well it should do": scores.expected_scores,
    "Calibration": scores.calibration,
    "The holdout": scores.holdout,
    "Results by group": groups.by_group,
    "Missing data": behaviour.missing_data,
    "What it relies on": behaviour.relies_on,
    "Would other models decide otherwise?": behaviour.disagreement,
    "The runners-up": selection.runners_up,
    "The model as SQL": model.sql,
    "How to reproduce it": reproduce,
}
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def report_page(choice: Choice) -> str:
    """One HTML document, with no script and nothing to fetch."""
    sections = {title: _written(write, choice) for title, write in SECTIONS.items()}
    title = f"Model report: {origin.subject(choice)}"
    source = f" from {choice.file}" if choice.file else ""
    cautions = [each for section in sections.values() for each in section.cautions]
    body = [
        element("h1", title),
        aside(f"{choice.name(choice.index)}. Written by var-widget{source} on {date.today().isoformat()}."),
        element("h2", "Summary"),
        element("p", model.headline(choice), "lead"),
        bullets(each for section in sections.values() for each in section.findings),
        *([element("h3", "Points to weigh"), bullets(cautions, "cautions")] if cautions else []),
    ]
    for number, (name, section) in enumerate(sections.items(), 1):
        body += [element("h2", f"{number}. {name}"), *section.blocks]
    style = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            element("title", title),
            f"<style>\n{style}</style>\n</head>\n<body>",
            *body,
            "</body>\n</html>\n",
        ]
    )


def _written(write: Callable[[Choice], Section], choice: Choice) -> Section:
    try:
        return write(choice)
    except ValueError as error:
        # Such as a classifier that was saved as its predictions, and so cannot answer for altered rows.
        return Section.saying(f"This could not be worked out. {error}")
