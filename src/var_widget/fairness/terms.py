"""Changing how a grouping's groups are compared, without reading them again."""

from var_widget.analysis.datasets import Dataset
from var_widget.analysis.gaps import group_of
from var_widget.analysis.groups import Terms, group_columns
from var_widget.fairness.one_model import read_grouping
from var_widget.model_table import ModelTable


def set_terms(table: ModelTable, grouping: str, shown: Dataset, terms: Terms) -> None:
    """In every dataset that has the grouping. The reference group must be one of those in `shown`."""
    terms.check(grouping, read_grouping(table, grouping, shown.name))
    registry, listed, datasets = table.registry, set(table.columns), []
    for dataset in registry.datasets.values():
        if groups := dataset.groupings.get(grouping):
            masks = {group_of(group).name: group.included for group in groups}
            datasets.append(dataset.with_grouping(grouping, masks, terms))
    columns = [spec for each in datasets for spec in group_columns(each.groupings[grouping], table.split)]
    if grouping in registry.grouping_columns:
        registry.grouping_columns[grouping] = registry.grouping_columns[grouping][0], terms
    registry.change([spec for spec in columns if spec.info.name in listed], datasets)
