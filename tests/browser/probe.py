"""A small tab that uses every part of the framework. Its component is in probe.tsx."""

from dataclasses import replace

import numpy as np

from var_widget.widget.panel import Copy, Download, NeedsArgument, Panel


def compute(context, params):
    context.memory["runs"] = context.memory.get("runs", 0) + 1
    values = context.table.numbers(params["column"])[context.scope]
    first = [context.table.numbers(name)[context.scope[:1]] for name in (context.view.x, context.view.y)]
    return {
        "models": len(values),
        "greatest": values.max(),
        "first": np.concatenate(first),
        "nothing": np.nan,
    }


def select_best(context, args):
    values = context.table.numbers(context.params["column"])
    context.select(values == values[context.shown].max())


def plot_double(context, args):
    context.rs.add_column("double", 2 * context.table.numbers(context.params["column"]))
    context.set(x="double")


def fail(context, args):
    context.set(color=context.view.x)
    raise ValueError("That did not work.")


def needy(context, params):
    raise NeedsArgument("This tab needs test rows.", "VARWidget(rset, test=(X_test, y_test))")


PROBE = Panel(
    name="probe",
    title="Probe",
    compute=compute,
    defaults={"column": "acc"},
    actions={
        "select_best": select_best,
        "plot_double": plot_double,
        "fail": fail,
        "copy": lambda context, args: Copy(f"{len(context.scope)} models"),
        "download": lambda context, args: Download("scope.txt", f"{len(context.scope)} modèles"),
        "open": lambda context, args: context.open("second", column="f1"),
        "runs": lambda context, args: context.memory["runs"],
    },
)
PANELS = [
    PROBE,
    replace(PROBE, name="second", title="Second", follows=()),
    Panel(name="needy", title="Needy", compute=needy),
    Panel(name="absent", title="Absent", compute=compute, available=lambda table: table.family is not None),
]
