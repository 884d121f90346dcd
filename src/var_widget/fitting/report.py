"""What a fit chose, and what it did to each feature."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from textwrap import fill
from typing import Any

import pandas as pd

from var_widget.data.cuts import Cut
from var_widget.fitting.features import Feature
from var_widget.fitting.scorecards import NOT_EXHAUSTIVE
from var_widget.fitting.split import COPIES_TOGETHER
from var_widget.names import counted

_STYLE = "<style>.var-report :is(td, th) {text-align: left !important; vertical-align: top}</style>"


def is_routine(note: str) -> bool:
    """Whether one of a set's notes only says how it was made, and warns of nothing."""
    return note.endswith((NOT_EXHAUSTIVE, COPIES_TOGETHER))


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """How `RashomonSet.fit` made a set.

    Attributes
    ----------
    summary : str
        The number of models, the trees' objectives and the rows used.
    settings : DataFrame
        Indexed by keyword of `fit`: its `value`, and `why` it has that value.
    features : DataFrame
        Indexed by raw column: its `kind`, how many training rows are `missing` it, its `tests`, and what
        was `done` to it.
    notes : tuple of str
        What in the table could mislead: identifiers, a column that gives the label away, repeated rows.
    call : dict
        The keywords that `fit` was given, each as Python code, or as None if it held rows of data.
    versions : dict
        Of Python and of the packages that the fit ran with.
    """

    summary: str
    settings: pd.DataFrame
    features: pd.DataFrame
    notes: tuple[str, ...] = ()
    call: dict[str, str | None] | None = None
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def tests(self) -> list[str]:
        """Every test that the models could make, in a form that `thresholds=` takes."""
        return [test for tests in self.features["tests"] for test in tests]

    def __repr__(self) -> str:
        lines = [
            fill(self.summary, 100),
            *(fill(f"Note: {note}", 100) for note in self.notes),
            "",
            "Settings",
        ]
        lines += [f"  {name}={value!r}: {why}" for name, value, why in self.settings.itertuples()]
        lines += ["", "Features"]
        for name, kind, missing, tests, done in self.features.itertuples():
            lacking = f", {missing:,} missing" if missing else ""
            lines.append(
                fill(f"{name} ({kind}{lacking}): {done}", 100, initial_indent="  ", subsequent_indent="    ")
            )
            lines += [f"      {test}" for test in tests]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        short = [
            ", ".join(
                test.removeprefix(str(name)).strip().replace("<= ", "≤\N{NBSP}") or "yes" for test in tests
            )
            for name, tests in self.features["tests"].items()
        ]
        features = self.features.assign(tests=short)
        with pd.option_context("display.max_colwidth", None):
            tables = "".join(each.rename_axis(None).to_html(border=0) for each in (self.settings, features))
        notes = "".join(f"<p><strong>Note:</strong> {escape(note)}</p>" for note in self.notes)
        # The classes keep MathJax off names that hold dollar signs.
        classes = "var-report tex2jax_ignore mathjax_ignore"
        return f'<div class="{classes}">{_STYLE}<p>{self.summary}</p>{notes}{tables}</div>'


def settings_table(chosen: Mapping[str, tuple[Any, str]]) -> pd.DataFrame:
    index = pd.Index(list(chosen), name="setting")
    return pd.DataFrame(list(chosen.values()), index=index, columns=["value", "why"], dtype=object)


def features_table(
    features: Iterable[Feature],
    cuts: Sequence[Cut],
    guessed: Sequence[Cut] | None,
    given: Mapping[str, Sequence[Cut]],
    excluded: Collection[str],
    grouping: Collection[str],
) -> pd.DataFrame:
    """`guessed` holds the tests before pruning, if they were guessed by the paper's recipe."""
    rows = {}
    for feature in features:
        name = feature.name
        tests = [cut.name for cut in cuts if cut.column == name]
        n_missing = int(feature.lacks.sum())
        if name in excluded:
            done = ["Left out by exclude=."]
        elif name in given:
            done = ["As given in thresholds=." if given[name] else "Left out by thresholds=."]
            if idle := [cut.name for cut in given[name] if cut.name not in tests]:
                done.append(f"Dropped, since all training rows go one way: {'; '.join(idle)}.")
        elif feature.left_out:
            done = [f"Left out. {feature.left_out}"]
        elif guessed is None:
            done = [f"Guessed {counted(len(tests), 'test')}." if tests else _NO_SPLIT, feature.remark]
        else:
            done = [_guessing(sum(cut.column == name for cut in guessed), len(tests)), feature.remark]
        if tests and n_missing:
            done.append(_missing_sides([cut for cut in cuts if cut.column == name]))
        if name in grouping:
            done.append(f"It defines groups, and {_ROLE[bool(tests)]}")
        rows[name] = (feature.kind, n_missing, tests, " ".join(filter(None, done)))
    table = pd.DataFrame(list(rows.values()), columns=["kind", "missing", "tests", "done"])
    return table.set_axis(pd.Index(list(rows), name="feature"))


_ROLE = ("no model tests it.", "models may also test it; exclude= would stop that.")
_NO_SPLIT = "Not used: no test of it splits the rows that guessing read."


def _missing_sides(cuts: Sequence[Cut]) -> str:
    passed = [cut.name for cut in cuts if cut.missing_passes]
    if 0 < len(passed) < len(cuts):
        return f"A missing value passes {'; '.join(passed)}, and fails the rest."
    return f"A missing value {'passes' if passed else 'fails'} every test."


def _guessing(n_guessed: int, n_kept: int) -> str:
    if not n_guessed:
        return "Not used: boosting never split on it."
    if not n_kept:
        return f"Not used: pruning dropped its {counted(n_guessed, 'guessed test')}."
    return f"Kept {n_kept} of {counted(n_guessed, 'guessed test')}."
