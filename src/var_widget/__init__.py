"""See every model of a Rashomon set at once, and choose among them."""

from importlib.metadata import version

from var_widget.analysis.compare import Comparison
from var_widget.analysis.linear_mcr import linear_mcr
from var_widget.rashomon import RashomonSet
from var_widget.scorecards.scorecard import Scorecard
from var_widget.scorecards.scorecard import _unpickle_scorecard as _unpickle_scorecard  # for saved pickles
from var_widget.surface import KERNELS, fit_surface
from var_widget.trees.tree import Tree
from var_widget.trees.tree import _unpickle_tree as _unpickle_tree  # saved pickles name it here
from var_widget.widget import VARWidget
from var_widget.widget.panels.compare_alone import ComparisonWidget

__version__ = version("var-widget")

Comparison.viewer = ComparisonWidget

__all__ = [
    "KERNELS",
    "Comparison",
    "RashomonSet",
    "Scorecard",
    "Tree",
    "VARWidget",
    "fit_surface",
    "linear_mcr",
]
