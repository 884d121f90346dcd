"""When the app stops, a set with stars or notes is saved, unless it is as its saved file left it."""

import re
import shlex
from itertools import count
from pathlib import Path

from var_widget.app.widget import AppWidget
from var_widget.names import counted
from var_widget.rashomon import table_of
from var_widget.saving.archive import SUFFIX
from var_widget.widget.panels.models import Shortlist


def keep_work(widget: AppWidget, file: Path | None) -> None:
    """Each set with a star or a note gets a new file in the working folder, or failing that is printed."""
    # All are saved before any is printed, since printing fails once the terminal has closed.
    unsaved = widget.each_unsaved_shortlist()
    outcomes = [_keep(widget, kept, Path(name or file or "models").stem) for name, kept in unsaved]
    for outcome in filter(None, outcomes):
        print(f"\n{outcome}")


def _keep(widget: AppWidget, kept: Shortlist, stem: str) -> str | None:
    """Save the set on show, and say where."""
    notes = {model: text for model, text in kept.notes.items() if text}
    if not (kept.stars or notes):
        return None
    work = f"{counted(len(kept.stars), 'star')} and {counted(len(notes), 'note')}"
    try:
        widget.save(path := _free_path(stem))
    except Exception as error:
        lines = [
            f"Model {model}{', starred' * (model in kept.stars)}: {notes.get(model, '')}"
            for model in sorted({*kept.stars, *notes})
        ]
        return "\n".join([f"Could not save your {work} ({error}). Here they are:", *lines])
    held = "the models and every row of your data" if table_of(widget.models).splits else "the models"
    return f"Saved your {work}, with {held}. To carry on, run:\n  var-widget {shlex.quote(str(path))}"


def _free_path(stem: str) -> Path:
    stem = re.sub(r"-saved(-\d+)?$", "", stem)  # or a name would grow each time that its file was reopened
    paths = (Path(f"{stem}-saved{f'-{n}' * (n > 1)}{SUFFIX}").absolute() for n in count(1))
    return next(path for path in paths if not path.exists())
