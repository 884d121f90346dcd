"""What the browser is told of a state besides its picture: the source, the zoomed part and the counts."""

import numpy as np

from var_widget.arrays import Positions, count_codes
from var_widget.fitting.report import is_routine
from var_widget.references import lacking_references
from var_widget.surface import KERNELS, SMOOTHING_RANGE
from var_widget.titles import title
from var_widget.widget import encode
from var_widget.widget.headline import headline
from var_widget.widget.messages import (
    ColumnData,
    CountsData,
    DetailData,
    HistogramData,
    KernelData,
    SourceData,
    TabTitle,
)
from var_widget.widget.requirements import requirement
from var_widget.widget.scene import Scene, only_shown
from var_widget.widget.settings import MOST_PINS
from var_widget.widget.state import State

MOST_LISTED_VALUES = 1000  # of a text column: those in its filter, and then the commonest


def source_data(state: State, tabs: list[TabTitle]) -> SourceData | None:
    if state.scene is None:
        return None
    table = state.scene.table
    columns = [
        ColumnData(
            name=c.name,
            title=title(table.registry[c.name]),
            group=c.group,
            description=c.description,
            better=c.better,
            text=c.categories is not None,
        )
        for c in map(table.info, table.columns)
    ]
    return SourceData(
        key=id(table.registry),
        size=len(table),
        summary=table.summary,
        headline=headline(table),
        lacksReferences=bool(lacking_references(table)),
        hasRows=bool(table.splits),
        takesThreshold=table.takes_threshold,
        notes=[note for note in table.notes if not is_routine(note)],
        routineNotes=list(filter(is_routine, table.notes)),
        columns=columns,
        kernels=[
            KernelData(name=name, label=each.label, formula=each.formula) for name, each in KERNELS.items()
        ],
        smoothingRange=list(SMOOTHING_RANGE),
        mostPins=MOST_PINS,
        tabs=tabs,
        upload=state.upload,
        canRestore=state.original is not None,
    )


def detail_data(state: State) -> DetailData | None:
    detail = state.detail
    if detail is None:
        return None
    marks = None if detail.marks is state.loaded.picture.marks else detail.marks_data
    return DetailData(extent=list(detail.extent), marks=marks, surface=detail.surface_data)


def counts_data(state: State) -> CountsData | None:
    scene, selected = state.scene, state.selection.positions
    if scene is None:
        return None
    per_mark = {
        str(each.marks_data["key"]): each.marks.count(scene.layout, scene.only_shown(selected))
        for each in (scene.picture, state.detail)
        if each is not None
    }
    for pin in state.pins:
        per_mark[str(pin.data["marks"]["key"])] = pin.marks.count(pin.layout, only_shown(pin.shown, selected))
    whole = scene.picture.marks.tally
    return CountsData(
        shown=scene.shown_count,
        positions=int(np.count_nonzero(scene.tally.count)),
        undrawn=scene.shown_count - int(whole.count.sum()),
        uncolored=int(whole.count.sum() - whole.colored.sum()),
        selected=len(selected),
        selectedHidden=state.selection.chosen.count - len(selected),
        selectedUnseen=len(selected) - int(per_mark[str(scene.picture.marks_data["key"])].sum()),
        perMark={key: encode.pack_whole(counts) for key, counts in per_mark.items()},
        histograms=[_histogram_data(scene, name, selected) for name in scene.histograms],
    )


def _histogram_data(scene: Scene, name: str, selected: Positions) -> HistogramData:
    bins, known = scene.histograms[name], scene.table.info(name).categories
    chosen = count_codes(bins.bin, len(bins.lows) + 1, selected)
    places, values, unlisted = np.arange(len(bins.lows)), None, 0
    if known is not None:
        every, wanted = [*known, None], set(scene.view.filters[name])
        in_filter = np.array([each in wanted for each in every])
        used = np.flatnonzero(bins.counts)
        places = np.sort(used[np.lexsort((-bins.counts[used], ~in_filter[used]))][:MOST_LISTED_VALUES])
        values, unlisted = [every[place] for place in places], len(used) - len(places)
    return HistogramData(
        name=name,
        requirement=requirement(scene.table.registry[name], scene.view.filters[name]),
        left=scene.left.get(name),
        lows=bins.lows[places].tolist(),
        highs=bins.highs[places].tolist(),
        counts=bins.counts[places].tolist(),
        selected=chosen[places].tolist(),
        values=values,
        unlisted=unlisted,
    )
