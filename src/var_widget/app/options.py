"""The command line. Each option has the name of the keyword that it sets."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from var_widget.fitting.engines import ENGINES
from var_widget.fitting.settings import FAMILIES
from var_widget.fitting.task import TASKS
from var_widget.widget.wording import reworded

EXAMPLES = """examples:
  var-widget                                   ask for a file in the browser
  var-widget metrics.csv                       open that table, one row a model
  var-widget data.csv --target y               fit trees and scorecards first
  var-widget work.varset                       carry on with saved work
  var-widget data.csv --target y --html a.html write one file to share, and start no server

--depth-budget, --regularization, --rashomon-bound-adder and --engine are treefarms' settings. With any of
them, the defaults are treefarms' too: trees alone, by error rate."""

Table = dict[str, dict[str, Any]]


def _option(kind: type, metavar: str, text: str, **more: Any) -> dict[str, Any]:
    return {"type": kind, "metavar": metavar, "help": text, **more}


_MANY = {"nargs": "+", "action": "extend"}

DATA: Table = {
    "target": _option(str, "COLUMN", "the column of labels or of a quantity; the others are the features"),
    "test": _option(Path, "FILE", "test rows, with the same columns"),
    "test_sheet": _option(str, "NAME", "the sheet of --test, if it is a workbook"),
    "missing_values": _option(str, "CODE", "values that mean missing, such as -9 or unknown", **_MANY),
    "exclude": _option(str, "COLUMN", "columns that no model may test", **_MANY),
    "groups": _option(str, "COLUMN", "columns to measure fairness by", **_MANY),
    "positive": _option(str, "LABEL", "the positive one of two labels (default: 1, yes, true or the rarer)"),
    "increasing": _option(str, "COLUMN", "columns with which no model's score may ever fall", **_MANY),
    "decreasing": _option(str, "COLUMN", "columns with which no model's score may ever rise", **_MANY),
}
FIT: Table = {
    "test_size": _option(float, "SHARE", "the share of rows to hold out (default: 0.2)"),
    "task": {"choices": TASKS[1:], "help": "predict labels or a quantity (default: by the target's values)"},
    "models": {"choices": FAMILIES, "help": "the families to find (default: both)", **_MANY},
    "loss": {"choices": ["error", "squared"], "help": "what trees minimise (default: squared)"},
    "threshold": _option(float, "SCORE", "predict the positive label from this score (default: chosen)"),
    "missing": {"choices": ["learn", "pass", "fail"], "help": "a missing value's side (default: learn)"},
    "max_tests": _option(int, "N", "the most conditions in a scorecard (default: 12)"),
    "min_leaf_rows": _option(int, "N", "for a quantity, the fewest rows in a leaf (default: up to 20)"),
    "depth_budget": _option(int, "N", "levels of splits plus one (default: 4)"),
    "regularization": _option(float, "PRICE", "the price of a leaf (default: chosen)"),
    "rashomon_bound_adder": _option(float, "GAP", "keep trees this near the best (default: chosen)"),
    "engine": {"choices": list(ENGINES), "help": "all give the same trees"},
    "time_limit": _option(float, "SECONDS", "give up after this long (default: 600)"),
    "memory_limit": _option(float, "GB", "give up above this much memory (default: most of what is free)"),
}
HOLD: Table = {
    "best": _option(int, "K", "hold only the K models of best objective"),
    "sample": _option(int, "K", "hold only a uniform sample of K models"),
    "seed": _option(int, "N", "for the split and the sample (default: 0)"),
}
FILE: Table = {
    "sheet": _option(str, "NAME", "the sheet to read, if the file is a workbook"),
    "direction": {"choices": ["minimize", "maximize"], "help": "which way a table's objective is better"},
}
VIEW: Table = {
    "x": _option(str, "COLUMN", "the metric across"),
    "y": _option(str, "COLUMN", "the metric up"),
    "color": _option(str, "COLUMN", "the metric in colour"),
    "mode": {"choices": ["heatmap", "dots"], "help": "with or without the surface"},
}
SERVER: Table = {
    "port": _option(int, "N", "the port on 127.0.0.1 (default: any free one)"),
    "theme": {"choices": ["light", "dark"], "help": "the page's colours (default: the system's)"},
    "no_browser": {"action": "store_true", "default": None, "help": "only print the address"},
}
KIND: Table = {
    "metrics": {"action": "store_true", "default": None, "help": "each row is a model, and not data"},
}
OUTPUT: Table = {"html": _option(Path, "FILE", "write a page that needs no Python, instead of serving")}


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def given(options: Namespace, *tables: Iterable[str]) -> dict[str, Any]:
    """Those options that the user typed, as keywords."""
    return {name: value for table in tables for name in table if (value := vars(options)[name]) is not None}


def in_own_words(message: str) -> str:
    """A message of the library, with options in place of keywords."""
    return reworded(message, {name: flag(name) for name in DATA | FIT | HOLD | FILE})


def make_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "var-widget",
        usage="var-widget [FILE] [--target COLUMN] [--html FILE] [options]",
        description="See every model of a Rashomon set at once, in a browser.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="CSV, TSV, .xlsx, Parquet or .varset"
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('var-widget')}")
    sections = {
        "the file": KIND | FILE,
        "raw data": DATA,
        "fitting": FIT,
        "large sets": HOLD,
        "first view": VIEW,
    }
    for title, table in (sections | {"output": OUTPUT | SERVER}).items():
        section = parser.add_argument_group(title)
        for name, details in table.items():
            section.add_argument(flag(name), **details)
    return parser


def parse(arguments: Sequence[str] | None) -> Namespace:
    parser = make_parser()
    options = parser.parse_args(arguments)
    for wrong, tables, reason in (
        (options.file is None, (KIND, FILE, DATA, FIT, HOLD, VIEW, OUTPUT), "needs a file. Name it first"),
        (
            options.target is None,
            (DATA, FIT),
            "is for fitting a set. Name the column of labels with --target",
        ),
        (options.html is not None, (SERVER,), "is for the server, and --html starts none"),
        (
            options.target is not None,
            (KIND, ["direction"]),
            "is for a table of metrics, and --target fits a set",
        ),
        (options.test is None, (["test_sheet"],), "needs the workbook. Name it with --test"),
        (options.test is not None, (["test_size"],), "holds out rows, and --test gives them. Drop one"),
    ):
        if wrong and (names := list(given(options, *tables))):
            parser.error(f"{flag(names[0])} {reason}.")
    if not 0 <= (options.port or 0) <= 65535:
        parser.error(f"--port must be from 0 to 65535, not {options.port}.")
    return options
