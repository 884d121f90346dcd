"""From the command's files to a Rashomon set."""

import sys
import warnings
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from var_widget.app.options import DATA, FILE, FIT, HOLD, KIND, OUTPUT, VIEW, flag, given, in_own_words
from var_widget.data.column_names import is_about_models, is_parameter
from var_widget.data.tables import as_text
from var_widget.fitting.report import Report
from var_widget.rashomon import RashomonSet
from var_widget.sources.labelled import features_and_labels, label_spelt_as, missing_codes, raw_data, spelt_as
from var_widget.sources.sheet import RawData


def read_set(options: Namespace) -> RashomonSet | None:
    """Read or fit the set, and print what was made of the file. None if the browser is to ask what it is."""
    if options.target is not None:
        return _fit(options)
    rs = RashomonSet(options.file, **given(options, HOLD, FILE))
    if not (given(options, KIND, ["direction", "best", "x", "y", "color"]) or _is_plainly_metrics(rs)):
        if not given(options, OUTPUT, HOLD, VIEW):
            return None
        raise ValueError(
            f"The columns of {options.file.name} do not show what its rows are. If they are data to fit "
            "models to, add --target COLUMN. If each is a model, add --metrics: a page then holds the rows."
        )
    _note(rs.notes)
    print(f"Read {rs.summary}, one a row. If the rows are data to fit trees to, add --target COLUMN.")
    return rs


def _is_plainly_metrics(rs: RashomonSet) -> bool:
    """People's records must not pass for models, since every export would then hold them."""
    names = list(rs.columns)
    return any(map(is_parameter, names)) or 4 * sum(map(is_about_models, names)) >= len(names)


def _fit(options: Namespace) -> RashomonSet:
    codes = missing_codes(options.missing_values or ())
    raw = raw_data(options.target, codes, options.exclude or ())
    X, y = _rows(options.file, options.sheet, raw, codes)
    keywords: dict[str, Any] = given(options, FIT, HOLD) | {"missing_values": codes or None}
    if options.test is not None:
        # Labels such as 1.10 must be read alike in both files, even if only one shows them to be labels.
        text = tuple(str(name) for name, values in (*X.items(), (y.name, y)) if values.dtype.kind == "O")
        keywords["test"] = _rows(options.test, options.test_sheet, replace(raw, text=text), codes)
    for keyword, names in given(options, ["exclude", "groups"]).items():
        keywords[keyword] = [spelt_as("feature", name, X.columns) for name in names]
    rising, falling = (
        {spelt_as("feature", name, X.columns) for name in names or ()}
        for names in (options.increasing, options.decreasing)
    )
    if both := rising & falling:
        raise ValueError(f"{min(both)!r} is in both --increasing and --decreasing. Take it out of one.")
    keywords["monotone"] = dict.fromkeys(rising, 1) | dict.fromkeys(falling, -1)
    if options.positive is not None:
        keywords["positive"] = label_spelt_as(options.positive, y)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # the report has each of them as a note
        rs = RashomonSet.fit(X, y, **keywords)
    counts = sorted((as_text(label), count) for label, count in y.value_counts().items())
    print(f"Labels in {y.name!r}:", ", ".join(f"{label} ({count:,} rows)" for label, count in counts))
    print(_as_options(rs.report), end="\n\n")
    return rs


def _as_options(report: Any) -> Report:
    """The fit's report, with only the settings that the command has."""
    settings = report.settings[report.settings.index.isin(DATA | FIT | HOLD)].rename(index=flag)
    return replace(
        report,
        settings=settings.assign(why=settings["why"].map(in_own_words)),
        features=report.features.assign(done=report.features["done"].map(in_own_words)),
        notes=tuple(map(in_own_words, report.notes)),
    )


def _rows(path: Path, sheet: str | None, raw: RawData, codes: list[Any]) -> tuple[pd.DataFrame, pd.Series]:
    from var_widget.sources.files import read_path  # needs pyarrow, which not every platform has

    read = read_path(path.expanduser(), raw, sheet)
    _note(read.attrs["reading_notes"])
    return features_and_labels(read, path.name, str(raw.target), codes)


def _note(notes: Iterable[str]) -> None:
    for note in notes:
        print("Note:", in_own_words(note), file=sys.stderr)
