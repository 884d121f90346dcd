"""Whether a fit's scorecards are so far behind its trees that they are no good models of the table."""

import numpy as np

from var_widget.analysis.metrics import Scorer, brier
from var_widget.analysis.ranking import auc
from var_widget.core.family import Family
from var_widget.data.rows import Rows
from var_widget.fitting.scorecards import slack_for

LEAST_SHORTFALL = 0.25  # of what the best tree explains; scorecards that are nearer are worth weighing
LEAST_AUC_GAP = 0.05  # since a scorecard's many scores can rank the rows better than a closer-fitting tree


def outclassed(cards: Family, trees: Family, train: Rows) -> str | None:
    """Why the scorecards are not about as good as the trees, if they clearly are not. Each is best first."""
    card, tree, scorer = cards.take(np.array([0])), trees.take(np.array([0])), Scorer(train, 1)
    by_card, by_tree = _explained(card, scorer), _explained(tree, scorer)
    # Each leaf fits about two rows' worth of noise. Past that, the gap must be twice what counts as equal.
    n_rows = int(np.count_nonzero(train.weights()))
    chance = 2 * tree.trait("n_leaves").item() / n_rows + 2 * slack_for(n_rows)
    if by_tree - by_card <= max(chance, LEAST_SHORTFALL * by_tree):
        return None
    if not tree.is_quantity and scorer.ranking(tree, auc) - scorer.ranking(card, auc) <= LEAST_AUC_GAP:
        return None
    return (
        f"the best explains {max(by_card, 0):.0%} of the target's variance in the training rows, and the "
        f"best tree {by_tree:.0%}. A sum of points cannot use columns that matter only together."
    )


def _explained(model: Family, scorer: Scorer) -> float:
    rows = scorer.rows
    if model.is_quantity:
        return 1 - scorer.mean_residual(model, "squared").item() / rows.variance()
    share = rows.share(rows.y == 1)
    return 1 - scorer.mean_loss(model, brier).item() / (share * (1 - share))
