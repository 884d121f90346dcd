"""Two models side by side, on the same rows."""

from var_widget.analysis.compare.comparison import Comparison
from var_widget.analysis.compare.pair import Entrant, pair_up

__all__ = ["Comparison", "Entrant", "pair_up"]
