"""When the app stops, stars and notes go to a file."""

from itertools import count
from pathlib import Path

from var_widget.app.widget import AppWidget
from var_widget.atomic_write import replacing
from var_widget.names import counted
from var_widget.widget.panels.models import Shortlist
from var_widget.widget.panels.models_table import as_csv, with_notes


def keep_work(widget: AppWidget, file: Path | None) -> None:
    """Each set with a star or a note gets a new file in the working folder, or failing that is printed."""
    # All are saved before any is printed, since printing fails once the terminal has closed.
    outcomes = [
        _keep(widget, kept, Path(name or file or "models").stem) for name, kept in widget.each_shortlist()
    ]
    for outcome in filter(None, outcomes):
        print(f"\n{outcome}")


def _keep(widget: AppWidget, kept: Shortlist, stem: str) -> str | None:
    """Save the set on show, and say where."""
    notes = {model: text for model, text in kept.notes.items() if text}
    if not (kept.stars or notes):
        return None
    work = f"{counted(len(kept.stars), 'star')} and {counted(len(notes), 'note')}"
    try:
        _write(widget, kept, path := _free_path(stem))
    except Exception as error:
        lines = [
            f"Model {model}{', starred' * (model in kept.stars)}: {notes.get(model, '')}"
            for model in sorted({*kept.stars, *notes})
        ]
        return "\n".join([f"Could not save your {work} ({error}). Here they are:", *lines])
    return f"Saved your {work} in {path}"


def _write(widget: AppWidget, kept: Shortlist, path: Path) -> None:
    table = widget.models.metrics(models=sorted({*kept.stars, *kept.notes}))
    with replacing(path) as file:
        file.write(as_csv(with_notes(table, kept.notes)).encode())


def _free_path(stem: str) -> Path:
    paths = (Path(f"{stem}-starred{f'-{n}' * (n > 1)}.csv").absolute() for n in count(1))
    return next(path for path in paths if not path.exists())
