"""Random use of a widget, beside a model of what it should then show that needs only pandas."""

import json

import numpy as np
import pandas as pd
from matplotlib.path import Path

from tests.browser.tables import in_box, metrics, pareto
from tests.oracle import random_case
from var_widget import KERNELS, RashomonSet
from var_widget.widget.panels.effects import CHOICES
from var_widget.widget.state import TRAIT_NAMES

COMBINED = {"replace": lambda _, new: new, "add": set.union, "remove": set.difference}
REFUSED = [{"x": "no such"}, {"resolution": 5}, {"selected": [10**9]}, {"pinned": [{"y": "no such"}]}]


def small_set(seed):
    """Trees, some of a set's trees, or a table with gaps and text."""
    if seed % 3 == 2:
        table = metrics(120, seed)
        table.loc[::7, "f1"], table.loc[::11, "acc"] = np.nan, np.inf
        return RashomonSet(table)
    case = random_case(seed % 7)
    rows = {"train": (case.X_train, case.y_train), "test": (case.X_test, case.y_test)}
    return RashomonSet(case.rset, **rows, sample=40 if seed % 3 else None)


def tab_moves(rs, pick):
    """For each tab, params and actions that its controls could send."""
    model, other, column = int(pick(rs.index)), int(pick(rs.index)), pick(rs.columns)
    names = list(rs._table.family.features) if rs._table.family else ["none"]
    feature, two, flag, page = pick(names), names[:2], pick([True, False]), pick([0, 1, 99])
    card, shared = pick([None, str(model)]), {"select_model": {"index": str(model)}}
    subsets = rs._table.dataset().subsets if rs._table.splits else {}
    of_quantity = rs._table.family is not None and rs._table.family.is_quantity
    data, grouping = pick([None, "train"]), pick([None, *{each.grouping for each in subsets.values()}])
    return {
        "models": (
            {"sort": pick(["index", f"column:{column}"]), "descending": flag, "page": page}
            | {
                "columns": pick([None, [column]]),
                "model": model,
                "starred": flag,
                "alike": pick([None, model]),
            },
            {"star": {"model": model, "starred": flag}, "note": {"model": model, "text": "mine"}}
            | {"csv": {"every": flag}, "export": {"model": model, "format": "sql", "copy": flag}}
            | {"compare": {"a": model, "b": other}, "go_to": {"model": other}},
        ),
        "compare": (
            {"a": model, "b": other, "data": pick([None, "train"]), "subset": pick([None, *subsets])}
            | {
                "klass": pick([None] if of_quantity else [0, 1]),
                "bins": pick([5, 20]),
                "time": pick([None, feature]),
            }
            | {"payoff": {"tp": 5, "fp": -2, "fn": 0, "tn": 0}},
            {
                "add_payoff": {"name": "gain"},
                "apply_threshold": {"side": "a"},
                "export": {"model": model, "format": "py", "copy": flag},
            },
        ),
        "importance": (
            {"data": pick(["train", "test"]), "kind": pick(["ratio", "difference"]), "sets": [two]}
            | {"reference": card, "estimated": ["train", "test"], "model": card}
            | {"bound": pick(["lowest", "model", "absolute"]), "open": [feature], "resampled": False},
            shared
            | {"plot": {pick(["x", "color"]): [feature]}, "narrow": {"errors": pick([None, 0, 15, 25])}}
            | {"refer": {"index": card}, "figure": {"features": pick([[feature], two])}}
            | {"search_again": {"features": [feature]}, "resample": {}, "estimate": {}},
        ),
        "missing": (
            {"at_least": flag, "focus": pick([[], [feature]]), "page": page, "without": two, "model": card}
            | {"data": data, "find_best": flag},
            shared
            | {"plot": {"y": column}, "select_fate": {"fate": pick(["unchanged", "changed", "refusing"])}},
        ),
        "groups": (
            {"grouping": grouping, "model": card, "data": data, "label": None, "reference": None}
            | {"searching": flag, "gap": None, "tolerance": 0.02},
            shared
            | {"plot": {"x": column}, "add": {"column": feature}, "trade_off": {"column": column}}
            | {"set_terms": {"grouping": grouping or feature, "minSize": 5, "referenceGroup": None}}
            | {"show_best": {"column": pick([None, column])}},
        ),
        "disagreement": (
            {"page": page, "values": flag, "row": pick([None, 0, 3]), "profile": None, "model": card}
            | {"data": data},
            shared
            | {"plot": {"color": column}, "edit": {}, "color": {}, "select_class": {"label": pick([0, 1])}}
            | {"simplest": {"on": flag}, "reopen": {"number": 1}},
        ),
        "effects": (
            {name: pick(known) for name, known in CHOICES.items()}
            | {"label": None, "search": pick(["", feature]), "page": page}
            | {"detail": pick([[], [feature], two]), "pairs": [two], "data": data},
            {"predict": {}, "clear": {}, "cluster": {"feature": feature, "cluster": 0}}
            | {"brush": {"feature": feature, "x": [0, 0.6], "y": [0.1, 0.5]}}
            | {"require": {"feature": feature, "direction": "increasing", "on": pick(["rows", "average"])}},
        ),
        "structure": (
            {"zoom": {"path": pick([[], [0], [1]])}, "filters": pick([[], [[1, feature]]])}
            | {"depth": 1, "page": page, "cardPage": page},
            {"select_part": {"path": [], "first": 0, "last": 1}, "select_rule": {"leaf": pick([0, 1, 2])}}
            | {"select_filtered": {}, "undo": {}, "select_condition": {"cut": 0}}
            | {"select_feature": {"feature": 0, "used": flag}},
        ),
    }


def traits_of(w):
    return {name: getattr(w, name) for name in TRAIT_NAMES[:-1]} | {"selected": w.selected.tolist()}


def unpack(packed):
    return packed["offset"] + packed["scale"] * np.frombuffer(packed["data"], packed["dtype"]).astype(float)


class Walk:
    def __init__(self, w, wire, seed):
        self.w, self.wire, self.rng = w, wire, np.random.default_rng(seed)
        self.selected, self.before_upload, self.heard, self.log = set(), None, [], []
        self.hidden = set()  # chosen, and then hidden
        w.observe(lambda change: self.heard.append(change.new.tolist()), "selected")

    def pick(self, items):
        return list(items)[self.rng.integers(len(items))]

    def ask(self, kind, **fields):
        self.log.append((kind, fields | {"buffers": ...} if "buffers" in fields else fields))
        return self.wire.ask(kind, **fields)

    def table(self, view=None):
        """The models that a view shows, with text as its code."""
        view, rs = view or traits_of(self.w), self.w.models
        table = rs.metrics()
        for name in table.select_dtypes(exclude=["number", "bool"]):
            table[name] = pd.Categorical(table[name], rs.info(name).categories).codes
        table = table.astype(float)
        best = table.sort_values("objective", kind="stable") if "objective" in table else table
        table = best.iloc[: view["max_models"]].sort_index()
        for name, limit in view["filters"].items():
            if isinstance(limit, list):
                table = table[rs.metrics().loc[table.index, name].isin(limit)]
                continue
            low, high = limit
            table = table if low is None else table[table[name] >= low]
            table = table if high is None else table[table[name] <= high]
        return table

    def drawn(self, view=None):
        view = view or traits_of(self.w)
        table = self.table(view)
        return table[np.isfinite(table[view["x"]]) & np.isfinite(table[view["y"]])]

    def ends(self, name):
        """Two of a column's own values, so that models lie on the edges."""
        values = self.w.models._table.numbers(name).astype(float)
        return (
            sorted(self.rng.choice(values[np.isfinite(values)], 2).tolist())
            if np.isfinite(values).any()
            else [0, 1]
        )

    def step(self, move=None):
        """Make one move, and check that observers heard of the selection exactly if it changed."""
        before, self.heard[:] = set(self.selected), []
        moves = [self.restyle, self.limit, self.limit, self.assign, self.refuse, self.brush, self.brush]
        moves += [self.lasso, self.click, self.front, self.zoom, self.pin, self.swap, self.define, self.undo]
        (move or self.pick([*moves, *[self.use_tab] * 6]))()
        assert self.w.selected.tolist() == sorted(self.selected), self.log
        assert self.heard == [sorted(self.selected)] * (before != self.selected), self.log

    def set(self, **traits):
        if self.rng.random() < 0.5:
            self.log.append(traits)
            self.w.update(**traits)
        else:
            assert self.ask("set", traits=json.loads(json.dumps(traits)))["error"] is None, self.log

    def take(self, models, combine):
        self.selected = COMBINED[combine](self.selected, set(models))
        self.hidden = set() if combine == "replace" else self.hidden - set(models)

    def hide(self):
        chosen, shown = self.selected | self.hidden, set(self.table().index)
        self.selected, self.hidden = chosen & shown, chosen - shown

    def undo(self):
        """A change and its undo leave everything as it was, and so do a redo and another undo."""
        before = traits_of(self.w)
        if not self.selected <= set(self.table().index):
            return  # undo brings these back as hidden
        self.w.update(marker_size=before["marker_size"] % 30 + 1, max_models=3, selected=[], pinned=[])
        after = traits_of(self.w)
        for back in (True, False, True):
            assert self.ask("history", back=back)["error"] is None, self.log
            assert traits_of(self.w) == (before if back else after), self.log
        self.heard.clear()

    def restyle(self):
        columns = self.w.models.columns
        choices = dict.fromkeys(("x", "y", "color"), columns) | {
            "kernel": KERNELS,
            "mode": ["dots", "heatmap"],
        }
        choices |= {"smoothing": ["auto", 0, 0.1], "resolution": [50, 80], "show_pareto": [True, False]}
        traits = {name: self.pick(known) for name, known in choices.items() if self.rng.random() < 0.4}
        self.set(**traits)
        assert {name: getattr(self.w, name) for name in traits} == traits

    def limits(self):
        return self.w.max_models, {
            name: ends for name, ends in self.w.filters.items() if ends != (None, None)
        }

    def limit(self):
        name, before = self.pick(self.w.models.columns), self.limits()
        low, high = self.ends(name)
        one = {name: self.pick([(low, high), (low, None), (None, high), (None, None), (high + 1, None)])}
        if (known := self.w.models.info(name).categories) is not None:
            one = {name: [each for each in known if self.rng.random() < 0.6]}
        filters = [{"filters": each} for each in ({}, one, self.w.filters | one)]
        traits = self.pick([*filters, {"max_models": self.pick([None, None, 1, 25, 10**6])}])
        keep = self.rng.random() < 0.2
        self.set(**traits, **({"selected": sorted(self.selected)} if keep else {}))
        if keep:
            self.hidden = set()
        elif self.limits() != before:
            self.hide()

    def assign(self):
        models = self.rng.choice(self.w.models.index, self.pick([0, 1, 30])).tolist()
        self.set(selected=models)
        self.take(models, "replace")

    def refuse(self):
        before = traits_of(self.w)
        good = {"selected": [int(self.pick(self.w.models.index))], "max_models": 3, "marker_size": 20}
        assert self.ask("set", traits=good | self.pick(REFUSED))["error"]
        assert traits_of(self.w) == before

    def brush(self):
        w, combine, place = self.w, self.pick(COMBINED), self.rng.integers(-2, len(self.w.pinned))
        view = w.pinned[place] if place >= 0 else traits_of(w)
        x, y = self.ends(view["x"]), self.ends(view["y"])
        box = {"shape": "box", "points": [[x[1], y[0]], [x[0], y[1]]], "combine": combine}
        if place >= 0:
            self.ask("pin_brush", key=w._pins[place]["marks"]["key"], **box)
        elif place == -1:
            self.ask("brush", axes=[w.x, w.y], **box)
        else:
            w.select_box(x, y, combine=combine)
        self.take(in_box(self.drawn(view), box["points"], view["x"], view["y"]), combine)

    def lasso(self):
        w, combine, table = self.w, self.pick(COMBINED), self.drawn()
        x0, x1, y0, y1 = w._marks["extent"]
        points = self.rng.uniform((x0, y0), (x1, y1), (3, 2))
        self.ask("brush", shape="lasso", points=points.tolist(), axes=[w.x, w.y], combine=combine)
        self.take(table.index[Path(points).contains_points(table[[w.x, w.y]].to_numpy())], combine)

    def click(self):
        w, combine, marks = self.w, self.pick(COMBINED), self.w._marks
        if size := len(unpack(marks["x"])):
            mark = int(self.rng.integers(size))
            self.ask("pick", key=marks["key"], mark=mark, combine=combine)
            point = [unpack(marks[axis])[mark] for axis in "xy"]
            self.take(in_box(self.drawn(), [point], w.x, w.y), combine)

    def front(self):
        w, combine = self.w, self.pick(COMBINED)
        if all(w.models.info(name).categories is None for name in (w.x, w.y)):
            w.better = {name: self.pick(["higher", "lower"]) for name in (w.x, w.y)}
            w.select_pareto(combine=combine)
            self.take(pareto(self.drawn(), w.better), combine)

    def zoom(self):
        x0, x1, y0, y1 = self.w._marks["extent"]
        extent = [
            *sorted(self.rng.uniform(x0, x1, 2).tolist()),
            *sorted(self.rng.uniform(y0, y1, 2).tolist()),
        ]
        assert self.ask("zoom", extent=extent, axes=[self.w.x, self.w.y])["error"] is None

    def pin(self):
        self.set(pinned=[*self.w.pinned[-2:], {"color": self.pick(self.w.models.columns)}])
        if len(self.w.pinned) > 1:
            self.ask("set", traits={"pinned_difference": [0, 1]})  # refused where their axes differ

    def swap(self):
        if self.before_upload is None:
            self.before_upload = traits_of(self.w)
            content = metrics(30).drop(columns="loss").to_csv(index=False).encode()
            self.log.append("upload")
            assert not self.wire.upload(content)["error"]
            self.hidden_before_upload = self.hidden
            self.take([], "replace")
        else:
            self.ask("restore")
            self.ask("answer_upload", replace=True)
            assert traits_of(self.w) == self.before_upload, self.log
            self.selected, self.before_upload = set(self.before_upload["selected"]), None
            self.hidden = self.hidden_before_upload

    def define(self):
        rs, before = self.w.models, self.table().index
        self.log.append("define")
        if rs._table.family and self.rng.random() < 0.5:
            rs.add_groups("team", self.rng.integers(self.pick([2, 3]), size=len(rs._table.rows)))
        else:
            rs.add_column("mine", self.rng.choice([0, 1, 2.5, np.nan], len(rs)))
        if not self.table().index.equals(before):
            self.hide()

    def use_tab(self):
        w, name = self.w, self.pick(self.w._source["tabs"])["name"]
        params, actions = tab_moves(w.models, self.pick)[name]
        self.ask("tab", name=name, params={key: params[key] for key in params if self.rng.random() < 0.3})
        action, before = self.pick(actions), traits_of(w)
        if self.ask("act", tab=name, action=action, args=actions[action])["error"]:
            assert traits_of(w) == before, self.log
        self.follow()

    def follow(self):
        """What a tab selects is checked in its own tests. Here, it only must not be hidden."""
        now = set(self.w.selected.tolist())
        assert now <= self.selected | set(self.table().index), self.log
        chosen = self.w.models.index[self.w._state.selection.chosen.mask(len(self.w.models))]
        assert set(chosen) - now <= self.selected | self.hidden, self.log
        self.selected, self.hidden = now, set(chosen) - now

    def counts(self):
        w, table, drawn = self.w, self.table(), self.drawn()
        return {
            "shown": len(table),
            "positions": len(set(zip(drawn[w.x], drawn[w.y], strict=True))),
            "undrawn": len(table) - len(drawn),
            "uncolored": int((~np.isfinite(drawn[w.color])).sum()),
            "selected": len(self.selected),
            "selectedHidden": len(self.hidden),
            "selectedUnseen": len(self.selected - set(drawn.index)),
        }

    def check_plots(self):
        w, counts = self.w, self.counts()
        assert {name: w._counts[name] for name in counts} == counts, self.log
        pins = [(view, pin["marks"]) for view, pin in zip(w.pinned, w._pins, strict=False)]
        for view, marks in [(traits_of(w), w._marks), *pins]:
            table = self.drawn(view)
            color = table[view["color"]].where(np.isfinite)
            models = pd.DataFrame({"x": table[view["x"]], "y": table[view["y"]], "color": color})
            models = models.assign(model=table.index, selected=table.index.isin(self.selected))
            expected = models.groupby(["x", "y"], as_index=False).agg(
                count=("model", "size"),
                first=("model", "min"),
                mean=("color", "mean"),
                selected=("selected", "sum"),
            )
            sent = pd.DataFrame({name: unpack(marks[name]) for name in expected.columns[:-1]})
            sent["selected"] = unpack(w._counts["perMark"][str(marks["key"])])
            sent = sent.sort_values(["x", "y"]).where(np.isfinite)
            np.testing.assert_allclose(sent, expected.astype(float), atol=1e-12, err_msg=str(self.log))
        assert [each["name"] for each in w._counts["histograms"]] == list(w.filters)

    def check_tab(self):
        """The tab as it stands, which must have been computed for the present revision."""
        tab, shown = self.w._tab, len(self.table())
        assert tab["revision"] == self.w._revision, self.log
        data, scope = tab["data"], len(self.selected) or shown
        assert data is not None, (tab["error"], self.log)
        if tab["name"] == "importance":
            assert (data["about"]["count"], data["selected"]) == (shown, len(self.selected)), self.log
        elif "about" in data and not data.get("body", {}).get("highlighted"):
            assert data["about"]["count"] == scope, self.log
        elif tab["name"] == "structure":
            assert data["inScope"] == scope, self.log
        elif tab["name"] == "models" and data["listing"] != "starred":
            assert data["total"] == scope, self.log
            assert {row["model"] for row in data["rows"]} <= (self.selected or set(self.table().index))
