"""A few printable pages that justify the choice of one model to a reviewer."""

from var_widget.report.choice import Choice, Requirement
from var_widget.report.document import report_page

__all__ = ["Choice", "Requirement", "report_page"]
