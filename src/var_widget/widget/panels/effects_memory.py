"""What the Effects tab remembers: the effects of recent selections, and which lines are highlighted."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from var_widget.analysis.effects.study import Kind, Study, effects_of
from var_widget.arrays import IntArray
from var_widget.core.effects.backend import Target
from var_widget.data.rows import Rows
from var_widget.widget.panel import Context
from var_widget.widget.panels.effects_plots import Highlighted


@dataclass(frozen=True)
class ModelBrush:
    """Brushing model lines changes the selection, yet the lines around them must stay in view."""

    among: IntArray  # the scope before the brush
    before: IntArray  # the selection before it
    after: IntArray
    shown: tuple[Any, ...]  # what decided the models shown
    marked: Highlighted


def _shown(context: Context) -> tuple[Any, ...]:
    return dict(context.view.filters), context.view.max_models


def study_of(context: Context, rows: Rows, target: Target, scope: IntArray) -> Study:
    """The last two are kept, so that undoing a selection is quick."""
    recent: list[tuple[Rows, Target, IntArray, Study]] = context.cache.get("studies", list)
    for of_rows, of_target, of_scope, study in recent:
        if of_rows is rows and of_target == target and np.array_equal(of_scope, scope):
            return study
    study = Study(effects_of(context.table.require_family("Effects"), rows, scope, target), target.units)
    recent[:] = [(rows, target, scope, study), *recent[:1]]
    return study


@dataclass
class Memory:
    models: ModelBrush | None = None
    rows: Highlighted | None = None
    among: Rows | None = None  # the rows that the tab last described

    @classmethod
    def of(cls, context: Context, rows: Rows) -> "Memory":
        memory: Memory = context.memory.setdefault("effects", cls())
        brush = memory.models
        if brush and not (brush.shown == _shown(context) and np.array_equal(brush.after, context.selected)):
            memory.models = None
        if memory.among is not rows:
            memory.among, memory.rows = rows, None
        return memory

    def marked(self, kind: Kind) -> Highlighted | None:
        return self.rows if kind == "rows" else self.models.marked if self.models else None

    def highlight(self, context: Context, kind: Kind, members: IntArray) -> None:
        """Highlight these lines, or with none go back to how things were before any."""
        marked = Highlighted(members, {})
        if kind == "rows":
            self.rows = marked if len(members) else None
        elif len(members):
            brush = self.models or ModelBrush(
                context.scope, context.selected, members, _shown(context), marked
            )
            self.models = replace(brush, after=brush.among[members], marked=marked)
            context.select(self.models.after)
        elif self.models:
            context.select(self.models.before)
            self.models = None
