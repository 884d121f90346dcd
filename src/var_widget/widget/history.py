"""The steps that undo and redo move through."""

from dataclasses import dataclass

from var_widget.widget.selection import Chosen
from var_widget.widget.settings import Style, View

MOST_STEPS = 100
MOST_BYTES = 32_000_000  # 42 different large selections of six million models


@dataclass(frozen=True)
class Step:
    """All that is needed to compute a state again. It holds no picture, so it is small."""

    view: View
    style: Style
    chosen: Chosen


@dataclass(frozen=True, eq=False)
class History:
    past: tuple[Step, ...] = ()  # both end with the step nearest to the present
    future: tuple[Step, ...] = ()
    gesture: str | None = None  # that led to the present

    def after(self, left: Step, gesture: str | None) -> "History":
        """The history once a change has left this step. All the changes of one gesture are one step."""
        if gesture is not None and gesture == self.gesture:
            return self
        past = (*self.past, left)[-MOST_STEPS:]
        while len(past) > 1 and sum(each.stored.nbytes for each in {s.chosen for s in past}) > MOST_BYTES:
            past = past[1:]
        return History(past, (), gesture)

    def moved(self, present: Step, back: bool) -> "tuple[History, Step] | None":
        """The history one step back or forward, and that step, if there is one."""
        if back and self.past:
            return History(self.past[:-1], (*self.future, present)), self.past[-1]
        if not back and self.future:
            return History((*self.past, present), self.future[:-1]), self.future[-1]
        return None
