"""The Structure tab's account of scorecards: the features and conditions that those in scope share."""

from dataclasses import replace

import numpy as np
import pandas as pd

from var_widget.arrays import IntArray
from var_widget.names import whole_number
from var_widget.scorecards.held import HeldCards
from var_widget.trees.describe import cut_text, printable
from var_widget.trees.gaps import complete_columns
from var_widget.widget.panel import Context, page_of
from var_widget.widget.panels.structure_messages import (
    ConditionArgs,
    FeatureArgs,
    SharedCondition,
    SharedFeature,
    SharedLines,
)
from var_widget.widget.panels.structure_selection import in_scope, select

PAGE_FEATURES = 10


def shared_lines(context: Context, page: int) -> SharedLines | None:
    """None if no scorecard is in scope."""
    family = context.table.require_family("Structure")
    if not family.has_scorecards:
        return None
    held = _held(context)
    lines = pd.DataFrame({"card": held.position, "cut": held.cut, "points": held.points})
    lines = lines.assign(feature=held.schema.feature_of_cut[held.cut])[in_scope(context)[held.position]]
    if lines.empty:
        return None
    users = lines.groupby("feature")["card"].nunique().sort_values(ascending=False, kind="stable")
    listed, paging = page_of(users.index.tolist(), whole_number("The page", page, 0), PAGE_FEATURES)
    features = [
        SharedFeature(
            feature=feature,
            name=printable(held.schema.features[feature]),
            models=int(users[feature]),
            conditions=_conditions(context, held, lines[lines["feature"] == feature]),
        )
        for feature in listed
    ]
    label = None if family.is_quantity else printable(family.classes[held.positive])
    return SharedLines(models=lines["card"].nunique(), label=label, features=features, paging=paging)


def select_condition(context: Context, args: ConditionArgs) -> None:
    held = _held(context)
    cut = whole_number("The condition", args.get("cut"), 0, len(held.schema.cuts) - 1)
    _select(context, held.position[held.cut == cut])


def select_feature(context: Context, args: FeatureArgs) -> None:
    held = _held(context)
    feature = whole_number("The feature", args.get("feature"), 0, len(held.schema.features) - 1)
    users = held.position[held.schema.feature_of_cut[held.cut] == feature]
    _select(context, users if args.get("used") else np.setdiff1d(held.position, users))


def _select(context: Context, positions: IntArray) -> None:
    mask = np.zeros(len(context.table), bool)
    mask[positions] = True
    select(context, mask & in_scope(context))


def _conditions(context: Context, held: HeldCards, lines: pd.DataFrame) -> list[SharedCondition]:
    """One feature's conditions, with thresholds in their order."""
    cuts = {number: held.schema.cuts[number] for number in lines["cut"].unique().tolist()}
    complete = complete_columns(
        replace(held.schema, cuts=tuple(cuts.values())), context.table.splits.values()
    )

    def place(number: int) -> tuple[str, bool, float | str]:
        _, value = cuts[number].comparisons[0]
        return cuts[number].column, isinstance(value, str), value

    found = []
    for number in sorted(cuts, key=place):
        cut, own = cuts[number], lines[lines["cut"] == number]
        text = cut_text(cut, complete, rounded=True)
        found.append(
            SharedCondition(
                cut=number,
                text=text.removeprefix(f"{printable(cut.feature)} ") if cut.column == cut.feature else text,
                exact=cut_text(cut, complete),
                models=own["card"].nunique(),
                low=own["points"].min().item(),
                high=own["points"].max().item(),
            )
        )
    return found


def _held(context: Context) -> HeldCards:
    family = context.table.require_family("Structure")
    if not family.has_scorecards:
        raise ValueError("None of these models is a scorecard.")
    return context.cache.get("scorecards", family.scorecards)
