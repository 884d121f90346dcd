"""The Models tab: a table of the models in scope, one of them in full, and the shortlist."""

from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np
import pandas as pd

from var_widget.arrays import IntArray
from var_widget.estimates import ranking_column
from var_widget.model_table import ModelTable
from var_widget.names import whole_number
from var_widget.references import References
from var_widget.widget.panel import Context, Download, Panel, page_of
from var_widget.widget.panels.models_details import details, export
from var_widget.widget.panels.models_listing import Ranking, alike_in_scope, ranking
from var_widget.widget.panels.models_messages import (
    Choices,
    CsvArgs,
    Data,
    Details,
    ModelArgs,
    NoteArgs,
    Offline,
    PairArgs,
    Row,
    StarArgs,
)
from var_widget.widget.panels.models_table import (
    PAGE_ROWS,
    download_csv,
    ordered,
    page_holding,
    sort_of,
    table_columns,
    table_rows,
    with_notes,
)
from var_widget.widget.panels.outlook import outlooks

OFFLINE_MODELS = 200
LONGEST_NOTE = 2_000


@dataclass
class Shortlist:
    """By model index. A note outlives its star, so that a stray click loses nothing."""

    stars: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)


def _shortlist(memory: dict[str, Any]) -> Shortlist:
    return memory.setdefault("shortlist", Shortlist())


def shortlist_table(table: ModelTable, memory: dict[str, Any]) -> pd.DataFrame:
    """The starred models' notes and metrics, from the tab's memory."""
    kept = _shortlist(memory)
    return with_notes(table.metrics(models=sorted(kept.stars)), kept.notes)


def starred(memory: dict[str, Any]) -> set[int]:
    return _shortlist(memory).stars


def compute(context: Context, params: Choices) -> Data:
    _follow_scope(context, params)
    table, among = context.table, _listed(context)
    total, ranked = len(table) if among is None else len(among), _ranking(context, among)
    lines = total if ranked is None else len(ranked.positions)
    page = params["page"] = page_of(range(lines), params["page"], PAGE_ROWS)[1]["page"]
    rows = _rows(context, among, ranked, page * PAGE_ROWS, (page + 1) * PAGE_ROWS)
    model = (
        _model(context, params["model"])
        if params["model"] is not None
        else rows[0]["model"]
        if rows
        else None
    )
    (sort, descending), kept = sort_of(context), _shortlist(context.memory)
    return {
        "listing": "starred" if params["starred"] else "selected" if len(context.selected) else "shown",
        "total": total,
        "lines": lines,
        "alike": None if params["starred"] else params["alike"],
        "recommended": None if ranked is None or params["alike"] is not None else ranked.best(table),
        "page": page,
        "pageRows": PAGE_ROWS,
        "sort": sort,
        "descending": descending,
        "columns": table_columns(context),
        "rows": rows,
        "details": None if model is None else _details(table, [model])[model],
        "listed": model is None or among is None or table.positions(model)[0] in among,
        "stars": sorted(kept.stars),
        "notes": kept.notes,
        "offline": None,
    }


def offline_data(context: Context, most: int = OFFLINE_MODELS) -> Data:
    """The tab's data for a page with no Python, which holds the first `most` models and every starred one."""

    def first_rows(shortlist: bool, count: int) -> list[Row]:
        context.params["starred"] = shortlist
        among = _listed(context)
        return _rows(context, among, _ranking(context, among), 0, count)

    _follow_scope(context, params := cast(Choices, context.params))
    stars = first_rows(True, count) if (count := len(starred(context.memory))) else []
    rows = first_rows(False, most)
    data = compute(context, params)
    held = _details(context.table, list({row["model"]: None for row in rows + stars}))
    return data | {"offline": Offline(rows=rows, starred=stars, details=held)}


def _details(table: ModelTable, models: list[int]) -> dict[int, Details]:
    expected = outlooks(table, table.positions(models))
    return {model: details(table, model, expected.get(model)) for model in models}


def _ranking(context: Context, among: IntArray | None) -> Ranking | None:
    """If the table is sorted by the expected score. Models that were picked out or named keep their rows."""
    column, params = ranking_column(context.table), context.params
    if column is None or sort_of(context)[0] != f"column:{column}":
        return None
    folded = not params["starred"] and params["alike"] is None and context.table.names is None
    return ranking(context, column, among, folded and context.table.test is not None)


def _rows(
    context: Context, among: IntArray | None, ranked: Ranking | None, start: int, stop: int
) -> list[Row]:
    if ranked is not None:
        return table_rows(context, *ranked.page(start, stop, sort_of(context)[1]))
    positions = ordered(context, among, start, stop)
    return table_rows(context, positions, np.zeros_like(positions))


def _follow_scope(context: Context, params: Choices) -> None:
    """Another selection or filter starts at its own first page and first model."""
    scope = context.selected, context.scene.shown
    before, model = context.memory.get("seen", (scope, None))
    if any(old is not new for old, new in zip(before, scope, strict=True)):
        opened = None if params["model"] == model else params["model"]
        params.update({"page": 0, "starred": False, "alike": None, "model": opened})
    context.memory["seen"] = scope, params["model"]


def _listed(context: Context) -> IntArray | None:
    """The ascending positions in the table, or None for every model."""
    if context.params["starred"]:
        return context.table.positions(sorted(_shortlist(context.memory).stars))
    if (model := context.params["alike"]) is not None:
        return alike_in_scope(context, int(context.table.positions(_model(context, model))[0]))
    return None if context.scene.shown is None and not len(context.selected) else context.scope


def _model(context: Context, value: Any) -> int:
    """The index of a model that is held."""
    index = whole_number("A model's index", value, 0)
    context.table.positions(index)
    return index


def star(context: Context, args: StarArgs) -> None:
    stars = _shortlist(context.memory).stars
    (stars.add if args.get("starred") else stars.discard)(_model(context, args.get("model")))


def note(context: Context, args: NoteArgs) -> None:
    """Writing a note stars the model."""
    kept, model, text = _shortlist(context.memory), _model(context, args.get("model")), args.get("text")
    if not isinstance(text, str) or len(text) > LONGEST_NOTE:
        raise ValueError(f"A note is text of at most {LONGEST_NOTE:,} characters.")
    kept.notes[model] = text
    if text:
        kept.stars.add(model)


def save_csv(context: Context, args: CsvArgs) -> Download:
    """The table's models or, for the header's menu, those in scope even while the shortlist is listed."""
    among = None if args.get("scope") else _listed(context)
    positions, notes = context.scope if among is None else among, _shortlist(context.memory).notes
    noted = context.table.positions([model for model, text in notes.items() if text])
    starred = context.params["starred"] and not args.get("scope")
    wanted = starred or np.isin(positions, noted).any()
    return download_csv(context, positions, bool(args.get("every")), notes if wanted else None)


def go_to(context: Context, args: ModelArgs) -> None:
    """Open a model, and turn to its page if the table lists it."""
    model = _model(context, args.get("model"))
    position, among = int(context.table.positions(model)[0]), _listed(context)
    if (ranked := _ranking(context, among)) is None:
        page = page_holding(context, among, position)
    else:
        rank = ranked.rank(alike_in_scope(context, position), position, sort_of(context)[1])
        page = None if rank is None else rank // PAGE_ROWS
    context.open("models", model=model, page=context.params["page"] if page is None else page)


def compare(context: Context, args: PairArgs) -> None:
    other = args.get("b")
    other = (
        References(context.table).entrant(other).name if isinstance(other, str) else _model(context, other)
    )
    context.open("compare", a=_model(context, args.get("a")), b=other)


PANEL = Panel(
    name="models",
    title="Models",
    compute=compute,
    shared=offline_data,
    defaults=Choices(sort=None, descending=True, page=0, columns=None, model=None, starred=False, alike=None),
    actions={
        "star": star,
        "note": note,
        "export": export,
        "csv": save_csv,
        "compare": compare,
        "go_to": go_to,
    },
)
