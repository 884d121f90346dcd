"""One widget's tabs on one set: which is open, and what each remembers."""

import json
from collections import defaultdict
from collections.abc import Generator, Mapping
from typing import Any

from var_widget.cache import Cache
from var_widget.model_table import ModelTable
from var_widget.names import one_of, shortened
from var_widget.widget import panels
from var_widget.widget.encode import plain
from var_widget.widget.long_work import LongWork
from var_widget.widget.messages import Needs, TabData, TabTitle
from var_widget.widget.panel import MOST_DOWNLOAD_BYTES, Context, Copy, Download, NeedsArgument, Panel, Params
from var_widget.widget.state import State

LONGEST_ERROR = 900
MOST_PARAM_CHARACTERS = 200_000


def explain(error: BaseException) -> str:
    """An exception as the widget shows it."""
    if isinstance(error, KeyboardInterrupt):
        return "Interrupted. Nothing was changed."
    message = str(error.args[0]) if len(error.args) == 1 else ""
    if isinstance(error, ValueError | TypeError | LookupError) and " " in message:
        return shortened(message, LONGEST_ERROR)
    return shortened(f"{type(error).__name__}: {error}", LONGEST_ERROR)


def check_size(given: Params) -> None:
    """A tab keeps what it is given, and sends it back with every answer."""
    if len(json.dumps(plain(given))) > MOST_PARAM_CHARACTERS:
        raise ValueError(f"A tab takes at most {MOST_PARAM_CHARACTERS:,} characters at once.")


def check_params(params: Params, defaults: Mapping[str, Any]) -> None:
    """The controls are drawn from the params, even from those that `compute` has no need of yet."""
    check_size(params)
    for name, value in params.items():
        one_of("param", name, defaults)
        if defaults[name] is not None and type(value) is not type(defaults[name]):
            raise ValueError(f"The param {name!r} must be a {type(defaults[name]).__name__}, not {value!r}.")


class Tabs:
    def __init__(self, table: ModelTable, in_app: bool = False) -> None:
        self.table, self.in_app = table, in_app
        self.open: Panel | None = None
        self.params: dict[str, Params] = defaultdict(dict)
        self.memory: dict[str, dict[str, Any]] = defaultdict(dict)
        self._caches: dict[str, Cache] = defaultdict(Cache)
        self._cached_for: object = None
        self._paused: LongWork | None = None

    def available(self) -> dict[str, Panel]:
        return {panel.name: panel for panel in panels.registered() if panel.available(self.table)}

    def titles(self) -> list[TabTitle]:
        return [TabTitle(name=name, title=panel.title) for name, panel in self.available().items()]

    def find(self, name: str) -> Panel:
        known = self.available()
        return known[one_of("tab", name, known)]

    def context(self, panel: Panel, state: State, params: Params | None = None) -> Context:
        merged = {**panel.defaults, **self.params[panel.name], **(params or {})}
        return Context(state, merged, self.memory[panel.name], self._cache(panel, state), self.in_app)

    def _cache(self, panel: Panel, state: State) -> Cache:
        """Every tab's cache is emptied when the models' predictions or the rows change."""
        table = state.loaded.table
        if (basis := (table.threshold, table.registry.datasets)) != self._cached_for:
            self._caches.clear()
            self._cached_for = basis
        return self._caches[panel.name]

    def followed(self, old: State, new: State) -> State:
        """The new state, once the tabs that have been used have answered a new filter or threshold."""
        if (old.view.filters, old.view.threshold) != (new.view.filters, new.view.threshold):
            for name, panel in self.available().items():
                if panel.on_filters and name in self.memory:
                    panel.on_filters(context := self.context(panel, new))
                    new = context.outcome
        return new

    def outdated(self, old: State, new: State) -> bool:
        """Whether the open tab reads anything that differs between the two."""
        names = ("filters", "max_models", *(self.open.follows if self.open else ()))
        return old.selection is not new.selection or any(old.trait(name) != new.trait(name) for name in names)

    def show(self, name: str, params: Params, state: State, revision: int) -> TabData:
        """Compute a tab. Params that make it fail are not kept."""
        self.open = panel = self.find(name)
        context = self.context(panel, state, params)
        try:
            check_params(params, panel.defaults)
            tab = _computed(panel, context, revision)
        except (ValueError, RecursionError, KeyboardInterrupt) as stop:
            tab = TabData(
                name=name,
                revision=revision,
                params={},
                data=None,
                error=explain(stop),
                needs=None,
                reset=None,
            )
        if tab["error"] and not params:
            # What was kept may no longer hold, and a tab that fails may have no controls to undo it with.
            tab["reset"] = self._changed_defaults(panel) or None
        if not tab["error"] and not tab["needs"]:
            self.params[name] = context.params
        tab["params"] = plain(self.context(panel, state).params)
        return tab

    def act(self, name: str, action: str, args: Params, state: State) -> tuple[Any, Context | None]:
        """What an action returns, and its context. Long work that is not done gives its share and None."""
        panel = self.find(name)
        one_of("action", action, panel.actions)
        check_size(args)
        context = self.context(panel, state)
        # Paused work holds its scene and selection, so no others can have their ids.
        basis = id(state.scene), id(state.selection), state.loaded.table.registry.datasets
        asked = name, action, args, dict(context.params), basis
        work, self._paused = self._paused, None
        if work is None or work.asked != asked:
            if not isinstance(result := panel.actions[action](context, args), Generator):
                return result, context
            work = LongWork(asked, context, result)
        if (share := work.advance()) is None:
            context.opens = work.context.opens
            return None, context
        self._paused = work
        return share, None

    def _changed_defaults(self, panel: Panel) -> Params:
        """The default of each param that the user has changed."""
        kept = self.params[panel.name]
        return {name: first for name, first in panel.defaults.items() if kept.get(name, first) != first}

    def shared(self, state: State, revision: int, rows: bool, most: int) -> dict[str, TabData]:
        """Every tab, for a page with no Python. The widget's own tabs stay as they are."""
        found = {}
        for name, panel in self.available().items():
            closed = {} if rows else {each: panel.defaults[each] for each in panel.row_params}
            context = self.context(panel, state, closed)
            context.memory = dict(context.memory)
            found[name] = _computed(panel, context, revision, most)
        return found


def _computed(panel: Panel, context: Context, revision: int, most: int | None = None) -> TabData:
    data = error = needs = None
    try:
        if most is not None and panel.shared:
            data = plain(panel.shared(context, most))
        else:
            data = plain(panel.compute(context, context.params))
    except NeedsArgument as lack:
        needs = Needs(message=str(lack), code=lack.code)
    except Exception as failure:
        error = explain(failure)
    params = plain(context.params)
    return TabData(
        name=panel.name, revision=revision, params=params, data=data, error=error, needs=needs, reset=None
    )


def action_reply(result: Any) -> tuple[Any, list[bytes]]:
    """What an action returned, as a reply and its buffers."""
    if isinstance(result, Copy):
        return {"copy": result.text}, []
    if isinstance(result, Download):
        content = result.content.encode() if isinstance(result.content, str) else result.content
        if len(content) > MOST_DOWNLOAD_BYTES:
            raise ValueError(f"{result.name} is over {MOST_DOWNLOAD_BYTES // 10**6} MB. Save it from Python.")
        return {"download": result.name, "mime": result.mime}, [content]
    return {"value": plain(result)}, []
