"""An uploaded file, while the user says what it is: a table of metrics, or data to fit models to."""

from typing import Any

import pandas as pd

from var_widget.data.tables import as_text
from var_widget.names import listing, one_of, shortened
from var_widget.rashomon import RashomonSet
from var_widget.sources.labelled import features_and_labels, label_spelt_as, missing_codes, raw_data, spelt_as
from var_widget.sources.sheet import RawData
from var_widget.widget.background_fit import BackgroundFit
from var_widget.widget.encode import next_key
from var_widget.widget.messages import Params, UploadChoices, UploadColumn, UploadData
from var_widget.widget.tabs import check_size, explain
from var_widget.widget.wording import reworded

LONGEST_VALUE = 24
CONTROLS = {
    "sheet": "“Sheet”",
    "positive": "“Positive label”",
    "missing_values": "“Missing codes”",
    "exclude": "“Leave out”",
    "groups": "“Group by”",
}


class UploadForm:
    """A file that is no table at all is refused at once."""

    def __init__(self, name: str, content: bytes, sheet: str | None = None) -> None:
        from var_widget.sources.files import sheet_sizes  # needs pyarrow, which not every platform has

        self.name, self._content, self._key = name, content, next_key()
        self._sheets = sheet_sizes(content, name)
        largest = max(self._sheets, key=self._sheets.__getitem__, default=None)
        sheet = spelt_as("sheet", sheet, self._sheets) if sheet else largest
        self.choices = UploadChoices(
            kind=None, sheet=sheet, target=None, positive=None, exclude=[], groups=[], missing=""
        )
        self.fit: BackgroundFit | None = None
        self._error: str | None = None
        self._look()
        if self._error and len(self._sheets) < 2:
            raise ValueError(self._error)

    @property
    def data(self) -> UploadData:
        return UploadData(
            key=self._key,
            name=self.name,
            sheets=list(self._sheets),
            rows=self._rows,
            columns=self._columns,
            choices=self.choices,
            fitting=self.fit is not None,
            error=self._error,
        )

    def choose(self, given: Params) -> None:
        """Take the form as it stands. Another sheet has other columns, so those chosen are forgotten."""
        before, self.choices = self.choices, self._checked(given)
        if self.choices["sheet"] != before["sheet"]:
            self.choices.update({"target": None, "positive": None, "exclude": [], "groups": []})
            self._key = next_key()
            self._look()

    def as_metrics(self) -> RashomonSet:
        return RashomonSet(self._read(None, self.choices))

    def submit(self) -> RashomonSet | None:
        """The table of metrics, or None if a fit has begun or the form has an error to show."""
        choices, self._error = self.choices, None
        if choices["kind"] == "metrics":
            try:
                return self.as_metrics()
            except ValueError as error:
                self._fail(error)
        elif choices["kind"] is None or (target := choices["target"]) is None:
            self._error = "Say what the rows are, and for data, choose the column to predict."
        elif self.fit is None:
            self.fit = BackgroundFit(lambda: self._fit_keywords(target, choices))
        return None

    def fitted(self) -> RashomonSet | None:
        """The set, if the fit has ended well. After a failure the form stays, with the reason."""
        if self.fit is None or not self.fit.outcome.done():
            return None
        outcome, self.fit = self.fit.outcome, None
        if error := outcome.exception():
            self._fail(error)
            return None
        return outcome.result()

    def stop(self) -> None:
        if self.fit is not None:
            self.fit.stop()
        self.fit = None

    def _read(self, raw: RawData | None, choices: UploadChoices) -> pd.DataFrame:
        from var_widget.sources.files import read_table

        return read_table(self._content, self.name, raw, choices["sheet"])

    def _look(self) -> None:
        self._rows, self._columns, self._error = 0, list[UploadColumn](), None
        try:
            table = self._read(RawData(None), self.choices)
        except ValueError as error:
            self._fail(error)
        else:
            self._rows = len(table)
            self._columns = [_column(str(name), values) for name, values in table.items()]

    def _fail(self, error: BaseException) -> None:
        expected = isinstance(error, TimeoutError | MemoryError | RuntimeError) and str(error)
        self._error = reworded(expected or explain(error), CONTROLS)

    def _checked(self, given: Params) -> UploadChoices:
        check_size(given)
        if given.keys() != self.choices.keys() or not (
            all(isinstance(given[key], list) for key in ("exclude", "groups"))
            and isinstance(given["missing"], str)
            and isinstance(given["positive"], str | None)
        ):
            raise ValueError("The browser sent a form that is not that of an upload.")
        columns = {column["name"] for column in self._columns}
        for name in (*given["exclude"], *given["groups"]):
            one_of("column", name, columns)
        for key, known in (("kind", ("data", "metrics")), ("sheet", self._sheets), ("target", columns)):
            if given[key] is not None:
                one_of(key, given[key], known)
        return UploadChoices(**given)  # type: ignore[typeddict-item]

    def _fit_keywords(self, target: str, choices: UploadChoices) -> dict[str, Any]:
        codes, positive = missing_codes([choices["missing"]]), choices["positive"]
        exclude = [name for name in choices["exclude"] if name != target]
        read = self._read(raw_data(target, codes, exclude), choices)
        X, y = features_and_labels(read, self.name, target, codes)
        return {
            "X": X,
            "y": y,
            "missing_values": codes or None,
            "exclude": exclude or None,
            "groups": [name for name in choices["groups"] if name != target] or None,
            "positive": None if positive is None else label_spelt_as(positive, y),
        }


def _column(name: str, values: pd.Series) -> UploadColumn:
    """A range shows a code such as -9, which the first few values might not."""
    distinct = values.dropna().drop_duplicates()
    if distinct.dtype.kind in "iuf" and len(distinct) > 4:
        summary = f"{distinct.min():.10g} to {distinct.max():.10g}"
    else:
        summary = listing(distinct[:4].map(as_text), spell=lambda text: shortened(text, LONGEST_VALUE))
        summary += f" and {len(distinct) - 4:,} more" * (len(distinct) > 4)
    labels = sorted(map(as_text, distinct.tolist())) if len(distinct) == 2 else []
    return UploadColumn(name=name, values=summary, empty=int(values.isna().sum()), labels=labels)
