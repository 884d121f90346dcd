"""What the browser needs to draw each effect. Positions across a plot run from 0 to 1.

Heights are shares, scores or values in the quantity's own units.
"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from var_widget.analysis.effects.ruler import Span
from var_widget.analysis.effects.separating import Mark, separating
from var_widget.analysis.effects.study import Kind, Study
from var_widget.arrays import FloatArray, IntArray, ratio
from var_widget.core.effects.lines import Band, Lines, Summary, sample, summarise, trend
from var_widget.core.effects.units import Units
from var_widget.names import shortened

STEPS = 30_000  # to a share of 1, so that a value from -1 to 1 fits two bytes
MOST_CLASSES = 6


def packed(values: FloatArray, unit: float) -> bytes:
    return np.rint(values * (STEPS / unit)).astype("<i2").tobytes()


@dataclass(frozen=True)
class Scale:
    feature: str
    nominal: bool
    labels: list[str]
    starts: FloatArray
    ends: FloatArray
    joined: int  # the levels after this many, such as "missing", stand apart
    width: float
    domain: Span | None
    ticks: list[tuple[float, str]]
    bars: Annotated[FloatArray, tuple[list[float], list[float]]]
    counts: FloatArray  # of the rows in each bar, by weight
    note: str


def scale(study: Study, feature: str) -> Scale:
    axis, on = study.axis(feature), study.ruler(feature)
    labels = [shortened(label) for label in axis.labels]
    ticks = [(at, shortened(text)) for at, text in on.ticks]
    starts, ends, bars = (each.round(6) for each in (on.starts, on.ends, on.bars))
    return Scale(
        feature,
        not axis.n_ordered,
        labels,
        starts,
        ends,
        on.joined,
        on.width,
        on.domain,
        ticks,
        bars,
        on.histogram(),
        axis.note,
    )


@dataclass(frozen=True)
class Bundle:
    """Some lines: a sample of them as [line, level], and the exact band of them all.

    The sample is measured from `origin`, in units of `unit`.
    """

    count: int
    drawn: bytes
    origin: float
    unit: float
    band: Band


def units_of(study: Study, relative: bool) -> Units:
    """Centred lines and interactions are relative: they are differences between values."""
    return replace(study.units, origin=0.0) if relative else study.units


def bundle(study: Study, lines: Lines, summary: Summary, centred: bool, most: int) -> Bundle:
    drawn = lines.values(sample(lines.count, most))
    band = summary.centred if centred else summary.standard
    units, reach = units_of(study, centred), float(max(1, -band.low.min(), band.high.max()))
    short = Band(*(units.value(each.round(6)) for each in (band.mean, band.low, band.high)))
    sent = packed((drawn - drawn[0] if centred else drawn).T, reach)
    return Bundle(lines.count, sent, units.origin, units.size * reach, short)


@dataclass(frozen=True)
class Grouping:
    ofDrawn: IntArray
    sizes: IntArray
    means: Annotated[FloatArray, list[list[float]]]


@dataclass(frozen=True)
class Plot:
    scale: Scale
    shape: str | None
    score: float | None
    all: Bundle
    clusters: Grouping | None
    highlighted: Bundle | None
    highlightedCounts: FloatArray | None


@dataclass(frozen=True)
class Highlighted:
    members: IntArray  # lines, by their place among all
    summaries: dict[tuple[Study, str], Summary]

    def summary(self, study: Study, kind: Kind, feature: str) -> Summary:
        if (study, feature) not in self.summaries:
            # Those of an earlier selection would keep all its lines alive.
            for stale in [key for key in self.summaries if key[0] is not study]:
                del self.summaries[stale]
            lines = study.lines(kind, feature).some(self.members)
            self.summaries[study, feature] = summarise(lines, study.axis(feature))
        return self.summaries[study, feature]


def plot(
    study: Study,
    kind: Kind,
    feature: str,
    style: str,
    most: int,
    marked: Highlighted | None,
    score: float | None,
) -> Plot:
    lines, summary, centred = study.lines(kind, feature), study.summary(kind, feature), style != "standard"
    grouping = highlighted = counts = None
    if style == "clustered":
        found = study.clusters(kind, feature)
        means = study.units.size * found.means.round(6)
        grouping = Grouping(found.of_line[sample(lines.count, most)], found.sizes, means)
    if marked:
        highlighted = bundle(
            study, lines.some(marked.members), marked.summary(study, kind, feature), centred, most
        )
        counts = study.ruler(feature).histogram(marked.members) if kind == "rows" else None
    shape = trend(summary.standard.mean, study.axis(feature))
    return Plot(
        scale(study, feature),
        shape,
        score,
        bundle(study, lines, summary, centred, most),
        grouping,
        highlighted,
        counts,
    )


@dataclass(frozen=True)
class Cluster:
    lines: Bundle
    share: float  # of all the lines, by weight
    marks: list[Mark]


@dataclass(frozen=True)
class LabelCounts:
    label: str
    counts: FloatArray  # for each bar


def clusters(study: Study, kind: Kind, feature: str, most: int) -> list[Cluster]:
    def describe() -> list[Cluster]:
        lines, found = study.lines(kind, feature), study.clusters(kind, feature)
        parts = (lines.some(np.flatnonzero(found.of_line == each)) for each in range(len(found.sizes)))
        return [
            Cluster(bundle(study, part, summarise(part, study.axis(feature)), True, most), share, marks)
            for part, share, marks in zip(
                parts, found.shares.tolist(), separating(study, kind, feature), strict=True
            )
        ]

    return study.once(("described", kind, feature), describe)


def actual_means(study: Study, feature: str) -> FloatArray | None:
    """For a quantity, the weighted mean of the rows in each bar of the histogram."""
    target, on = study.answers.rows.target, study.ruler(feature)
    if target is None:
        return None
    sums = np.bincount(
        on.bar_of_row, study.units.height(target) * study.answers.rows.weights(), on.bars.shape[1]
    )
    return study.units.value(ratio(sums, on.histogram()))


def label_counts(study: Study, feature: str, classes: list[str], label: int) -> list[LabelCounts]:
    """The histogram by true label, that of the lines first. Among many labels, the others are one."""
    y, on = study.answers.rows.y, study.ruler(feature)
    if len(classes) > MOST_CLASSES:
        return [
            LabelCounts(classes[label], on.histogram(y == label)),
            LabelCounts("others", on.histogram(y != label)),
        ]
    order = sorted(range(len(classes)), key=lambda each: each != label)
    return [LabelCounts(classes[each], on.histogram(y == each)) for each in order]


@dataclass(frozen=True)
class Heatmap:
    """`values` is [level across, level up], measured from `origin` in units of `unit`."""

    across: Scale
    up: Scale
    values: bytes
    origin: float
    unit: float
    occupied: bytes
    h: float
    deviation: float


def heatmap(study: Study, features: tuple[str, str], color: str) -> Heatmap:
    found = study.pair(*features)
    values = found.interaction if color == "interaction" else found.prediction
    unit = float(np.abs(values).max()) or 1.0
    across, up = (scale(study, feature) for feature in features)
    units, occupied = units_of(study, color == "interaction"), (found.counts > 0).tobytes()
    sent, deviation = packed(values, unit), units.size * found.deviation
    return Heatmap(across, up, sent, units.origin, units.size * unit, occupied, found.h, deviation)
