"""What the groups say of one model or reference: its rates, its gaps, and any fairer model like it."""

from var_widget.fairness.alternatives import Alternative, less_discriminatory
from var_widget.fairness.one_model import group_gaps, group_rates

__all__ = ["Alternative", "group_gaps", "group_rates", "less_discriminatory"]
