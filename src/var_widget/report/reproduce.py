"""Code that gives the chosen model again, and the versions that it ran under."""

from hashlib import sha256

from var_widget.fitting.call import versions
from var_widget.names import listing
from var_widget.report.choice import Choice
from var_widget.report.markup import Section, aside, element, paragraph

SAVED = "choice.varset"
DIGITS = 16


def reproduce(choice: Choice) -> Section:
    table, report = choice.table, choice.table.report
    model = None if table.family is None else table.describe(choice.index).readable
    imports = ["from hashlib import sha256"] * (model is not None)
    if report is None or report.call is None:
        lead = (
            "The search cannot be run again from this report. The code below needs the author's saved work, "
            f"in a file named {SAVED}."
        )
        lines, used = (
            [f"rs = RashomonSet.load({SAVED!r})"],
            f"This report was written with {_listed(versions())}.",
        )
    else:
        own = [name for name, code in report.call.items() if code is None]
        lead = "This Python code runs the search again and takes the chosen model from it. "
        lines = []
        if choice.file and choice.file.lower().endswith(".csv") and table.target:
            imports.append("import pandas as pd")
            lines += [f"X = pd.read_csv({choice.file!r})", f"y = X.pop({table.target!r})"]
        else:
            own = ["X", "y", *own]
            lead += "X is the table of features and y is the target, with all their rows in the same order. "
        lead += f"Set {listing(own, 20, str)} to what the author passed." * bool(own)
        keywords = [f"{name}={code or name}" for name, code in report.call.items()]
        lines.append(f"rs = RashomonSet.fit({', '.join(['X', 'y', *keywords])})")
        used = f"The search ran with {_listed(report.versions)}."
    if table.family is None:
        lines.append(f"model = rs.metrics(models={choice.index})")
    else:
        at = f".with_threshold({table.threshold!r})" * table.takes_threshold
        lines.append(f"model = rs{at}[{choice.index}]")
    if model is not None:
        digest = sha256(model.to_sql().encode()).hexdigest()[:DIGITS]
        lines.append(f"assert sha256(model.to_sql().encode()).hexdigest().startswith({digest!r})")
        lead += " The last line fails unless the model has exactly the SQL above."
    code = "\n".join([*imports, "from var_widget import RashomonSet", "", *lines])
    return Section([paragraph(lead), element("pre", code, "python"), aside(used)])


def _listed(found: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in found.items())
