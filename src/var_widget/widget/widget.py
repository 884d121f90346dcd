"""VARWidget: its traits and its public methods."""

import base64
import inspect
from pathlib import Path
from typing import Any

import pandas as pd
import traitlets
from numpy.typing import ArrayLike

from var_widget.atomic_write import replacing
from var_widget.names import check_name, unknown, whole_number
from var_widget.rashomon import RashomonSet
from var_widget.saving import files as saved
from var_widget.saving.archive import File
from var_widget.widget import brush, requests
from var_widget.widget.encode import next_key
from var_widget.widget.in_place import Link, guarded
from var_widget.widget.opening import Opening
from var_widget.widget.page import STATIC
from var_widget.widget.panels.models import OFFLINE_MODELS, shortlist_table
from var_widget.widget.settings import Range, Style, View
from var_widget.widget.starring import assigned
from var_widget.widget.state import TRAIT_NAMES, State, changed, opened, with_positions

MOST_LISTED = 5_000
AXES = ("x", "y", "color")  # as keywords, None leaves their choice to the set


class StateTrait(traitlets.TraitType):  # type: ignore[type-arg]  # not generic in Colab's traitlets
    """A trait that lives in the widget's state, so that it never disagrees with the picture."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        name = str(self.name)
        if name == "selected":
            obj._threads.catch_up()
            return guarded(obj._state.trait(name))
        value = obj._state.trait(name)
        if not isinstance(value, dict | list):
            return value
        return Link(name, lambda: obj._state.trait(name), lambda new: self.set(obj, new)).value

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


def _synced() -> Any:
    return StateTrait().tag(sync=True)


class VARWidget(Opening):
    """Every model of a Rashomon set on one plot, to brush, filter and choose from.

    Parameters
    ----------
    source : RashomonSet, or anything that RashomonSet takes, optional
        Without one, the widget asks for a file of data or metrics.
    **keywords
        Any of the traits below, and, with a source that is not yet a RashomonSet, its keywords.

    Attributes
    ----------
    x, y, color : str
        Column names. A default `fit` opens on accuracy (balanced, where a class is rare), AUC and `n_tests`,
        and other sets of models on accuracy, F1 and `n_leaves`.
    threshold : float or None
        The score from which every model predicts the positive label, or None for each one's own rule.
        `models` follows it. It needs two classes, and models with probabilities.
    mode : {"heatmap", "dots"}
        Whether to draw the surface under the dots, which is the default, or the dots alone.
    kernel : str
        The surface's kernel, by its name in `KERNELS`. The default is "paper".
    smoothing : float or "auto"
        From 0, at which the surface passes through every position, to 1000. The default is "auto".
    resolution : int
        Pixels along each side of the surface, from 50 to 1000. The default is 260.
    marker_size : float
        The size of a dot, from 1 to 40. The default is 6.
    max_models : int or None
        Show only this many: the best by objective, or the first of a table without one. It is independent of
        the filters, so 100 with a filter shows those of the best 100 that pass it.
    show_labels : bool
        Names or indices beside the dots. A set of up to 30 named models opens with them on.
    colormap : str or list of str
        "blue_red", "spectral", "viridis", "plasma", "inferno", "magma", "cividis" or "turbo", or from 2 to
        256 colours. A default `fit` opens in "viridis", and any other set in the first.
    color_range : (low, high) or None
        The ends of the colour bar, with None for the data's own end. Changing `color` resets it, unless both
        are set in one `update`.
    filters : dict
        `{column: (low, high)}`, ends included, with None for an open end. For a column of text,
        `{column: [value, ...]}`, with None for a missing value. A model with no number in a column fails any
        range on it.
    selected : ndarray of int64
        The indices of the selected models, sorted. Read it, assign it or observe it. A model that a
        filter hides leaves it, and comes back when the filter is loosened, unless you have cleared or
        replaced the selection. Hidden models that you assign stay selected until the filters next change.
    height : int
        Of the plot, in pixels, from 200 to 4000. The default is 630.
    guides : list of dict
        `{"column", "low", "high", "label"}`: up to 50 shaded bands, each drawn whenever its column is an
        axis.
    show_pareto : bool
        Draw the Pareto front of the shown models on the two axes. The line passes through at most 1,000 of
        its positions, while its count and `select_pareto` use all of them.
    better : dict
        `{column: "higher" or "lower"}`, for the front, where a column has no direction or you overrule it.
    pinned : list of dict
        Up to 6 small plots, each with any of x, y, color, kernel, smoothing, max_models and filters. The rest
        come from the current view. They follow the main plot's mode, colour scale and dot size, have a
        surface of 96 × 96, and do not zoom.
    pinned_difference : (int, int) or None
        Two places in `pinned`, with the same axes, to draw the first surface less the second where both have
        models nearby. Its dots are the models that both show. If the views differ only in `color`, a dot has
        its models' own difference. Otherwise it has the surface's value, and the bar says "fitted".
    share_color_range : bool
        Whether the pinned views have one colour range.

    Examples
    --------
    >>> w = VARWidget(rs, x="n_leaves", y="test_auc_all")
    >>> w.select_box(x=(None, 4))  # or drag on the plot
    >>> predictions = w.models[w.selected[0]].predict(X)
    """

    _esm = STATIC / "widget.js"
    _css = STATIC / "widget.css"

    x = _synced()
    y = _synced()
    color = _synced()
    threshold = _synced()
    mode = _synced()
    kernel = _synced()
    smoothing = _synced()
    resolution = _synced()
    marker_size = _synced()
    max_models = _synced()
    show_labels = _synced()
    colormap = _synced()
    color_range = _synced()
    filters = _synced()
    height = _synced()
    guides = _synced()
    show_pareto = _synced()
    better = _synced()
    pinned = _synced()
    pinned_difference = _synced()
    share_color_range = _synced()
    selected = StateTrait()

    def __init__(self, source: Any = None, **keywords: Any) -> None:
        super().__init__(_first_state(source, keywords))

    @property
    def selection(self) -> pd.DataFrame:
        """The metrics of the selected models.

        Returns
        -------
        DataFrame
            One row for each selected model, with every column.

        Examples
        --------
        >>> w.selected = [0, 2]
        >>> w.selection.index.tolist()
        [0, 2]
        """
        return self.models.metrics(models=self.selected)

    @property
    def shortlist(self) -> pd.DataFrame:
        """The models starred in the Models tab: each one's note, then its metrics.

        Assign indices, `{index: note}` or a DataFrame like this one to star those models and no others.
        A model for which no note is given keeps the one that it has.

        Returns
        -------
        DataFrame
            One row for each starred model.

        Examples
        --------
        >>> w.shortlist = {2: "Short enough to explain"}
        >>> w.shortlist["note"].to_dict()
        {2: 'Short enough to explain'}
        """
        self._threads.catch_up()
        return shortlist_table(self._state.loaded.table, self._own_tabs.memory["models"])

    @shortlist.setter
    def shortlist(self, models: Any) -> None:
        with self._threads.exclusive(), self.hold_sync():
            self._own_tabs.memory["models"]["shortlist"] = assigned(
                self._shortlist, self._state.loaded.table, models
            )
            self._revision = next_key()
            self._change(lambda state: changed(state, {}))

    def select_box(self, x: Range | None = None, y: Range | None = None, *, combine: str = "replace") -> None:
        """Select the shown models in a box, edges included.

        Parameters
        ----------
        x, y : (low, high), optional
            In data coordinates. None leaves an end, or the whole axis, open.
        combine : {"replace", "add", "remove"}
            What to do to the present selection.

        Examples
        --------
        >>> w.select_box(x=(0, None))
        >>> len(w.selected) == len(rs)
        True
        """
        self._brush(brush.box(x, y), combine)

    def select_lasso(self, points: ArrayLike, *, combine: str = "replace") -> None:
        """Select the shown models in a polygon, edges included.

        Parameters
        ----------
        points : list of (x, y)
            The polygon's corners, in data coordinates.
        combine : {"replace", "add", "remove"}
            What to do to the present selection.

        Examples
        --------
        >>> w.select_lasso([(0, 0), (2, 0), (0, 2)])
        >>> len(w.selected) == len(rs)
        True
        """
        self._brush(brush.lasso(points), combine)

    def select_pareto(self, *, combine: str = "replace") -> None:
        """Select the shown models that no other beats on one axis and at least matches on the other.

        Parameters
        ----------
        combine : {"replace", "add", "remove"}
            What to do to the present selection.

        Examples
        --------
        >>> w.update(x="n_leaves", y="test_acc_all")
        >>> w.select_pareto()
        >>> 0 < len(w.selected) < len(rs)
        True
        """
        self._change(lambda state: requests.select_front(state, combine))

    def save(self, path: File, *, rows: bool = True) -> None:
        """Write the set to one file, with the view, filters, pins, selection, stars, notes and settings.

        Parameters
        ----------
        path : str, Path or binary file
            By custom, its name ends in ".varset". An earlier file is replaced whole or not at all.
        rows : bool
            With False, the file holds no rows of data, and only the columns that have been computed.

        Examples
        --------
        >>> w.save("loans.varset")
        """
        self._threads.catch_up()
        self._save(path, rows)

    @classmethod
    def load(cls, path: File, *, models: Any = None) -> "VARWidget":
        """The widget as `save` left it. It runs no code.

        Parameters
        ----------
        path : str, Path or binary file
            A file from `VARWidget.save` or `RashomonSet.save`.
        models : dict or list, optional
            As in `RashomonSet.load`.

        Returns
        -------
        VARWidget

        Examples
        --------
        >>> w.selected = [2, 3]
        >>> w.save("loans.varset")
        >>> VARWidget.load("loans.varset").selected.tolist()
        [2, 3]
        """
        widget = cls()
        widget._resume(*saved.load(path, models))
        return widget

    def to_html(
        self,
        path: str | Path,
        *,
        rows: bool = False,
        max_listed: int = OFFLINE_MODELS,
        name: str | None = None,
    ) -> None:
        """Write the widget as one file, which needs neither Python nor a network.

        Every tab is computed for the selection as it stands.

        Parameters
        ----------
        path : str or Path
        rows : bool
            Keep the views of your data's rows that are open in the tabs. By default the file has no rows.
        max_listed : int
            How many models the Models tab lists and draws besides the starred ones, from 1 to 5,000.
        name : str, optional
            What the page calls the data. By default, the name of its file, if the widget opened one.

        Examples
        --------
        >>> w.to_html("models.html", max_listed=10)
        """
        if not isinstance(rows, bool):
            raise TypeError(f"rows must be True or False, not {rows!r}.")
        if name is not None:
            check_name("dataset", name)
        most = whole_number("max_listed", max_listed, 1, MOST_LISTED)
        self._threads.catch_up()
        with replacing(path) as file:
            file.write(self._page(rows, most, name))

    def to_report(self, path: str | Path, model: int | None = None) -> None:
        """Write a few printable pages that justify the choice of one model to a reviewer.

        The filters are its requirements, and the other starred models its runners-up. It holds no rows of
        data, and takes no look at the holdout: call `confirm` first.

        Parameters
        ----------
        path : str or Path
            Of the HTML file.
        model : int, optional
            The chosen model's index. By default, the first model in `shortlist`.

        Examples
        --------
        >>> w.to_report("report.html", model=0)
        """
        self._threads.catch_up()
        with replacing(path) as file:
            file.write(self._report(model))

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        """With a picture, for hosts that cannot run widgets."""
        self._lifetime.displayed()
        bundle, state = super()._repr_mimebundle_(**keywords), self._state
        if bundle and state.scene:
            from var_widget.widget.still import still

            bundle[0]["image/png"] = base64.b64encode(still(state, self._stars)).decode()
        return bundle

    def __repr__(self) -> str:
        scene = self._state.scene
        if scene is None:
            return "VARWidget()"
        return f"<VARWidget of {scene.rs.summary}, {len(self._state.selection.positions):,} selected>"

    def _brush(self, shape: brush.Shape, combine: str) -> None:
        self._change(lambda state: with_positions(state, state.loaded.brushed(shape), combine))


SET_KEYWORDS = list(inspect.signature(RashomonSet).parameters.values())[1:]


def _signature() -> inspect.Signature:
    """What a notebook's tooltip shows in place of `**keywords`."""
    defaults = {each.name: each.default for each in SET_KEYWORDS} | vars(View()) | vars(Style())
    defaults |= dict.fromkeys([*AXES, "selected"])
    kind = inspect.Parameter
    keywords = [kind(name, kind.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
    return inspect.Signature([kind("source", kind.POSITIONAL_OR_KEYWORD, default=None), *keywords])


VARWidget.__signature__ = _signature()


def _first_state(source: Any, keywords: dict[str, Any]) -> State:
    set_names = [each.name for each in SET_KEYWORDS]
    for name in keywords:
        if name not in (*TRAIT_NAMES, *set_names):
            raise TypeError(unknown("keyword", name, (*TRAIT_NAMES, *set_names)))
    for_set = {name: value for name, value in keywords.items() if name in set_names}
    traits = {name: value for name, value in keywords.items() if name not in set_names}
    traits = {name: value for name, value in traits.items() if value is not None or name not in AXES}
    if for_set and (source is None or isinstance(source, RashomonSet)):
        raise TypeError(
            f"{next(iter(for_set))}= describes a source. Give it to RashomonSet, with the source."
        )
    if source is None:
        return changed(State(), traits)
    return opened(
        State(), source if isinstance(source, RashomonSet) else RashomonSet(source, **for_set), traits
    )
