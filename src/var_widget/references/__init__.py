"""References: models to measure a set against, which are not among its own."""

from var_widget.references.adding import (
    add_fitted_references,
    add_references,
    add_standard_references,
    check_references,
    lacking_references,
)
from var_widget.references.baselines import STANDARD_NAMES
from var_widget.references.scoring import References

__all__ = [
    "STANDARD_NAMES",
    "References",
    "add_fitted_references",
    "add_references",
    "add_standard_references",
    "check_references",
    "lacking_references",
]
