"""FasterRisk's scorecards of 10 conditions, as JSON. It needs NumPy 1, so another Python runs this file."""

import json
import sys
import time

import numpy as np
from fasterrisk.fasterrisk import RiskScoreOptimizer

if __name__ == "__main__":
    given = np.load(sys.argv[1])
    X, y = given["passes"].astype(float), np.where(given["y"], 1.0, -1.0)
    started = time.process_time()
    search = RiskScoreOptimizer(X, y, k=10)
    search.optimize()
    multipliers, intercepts, points = search.get_models()
    seconds = time.process_time() - started
    losses = np.logaddexp(0, -y[:, None] * (X @ points.T + intercepts) / multipliers).mean(axis=0)
    print(json.dumps({"seconds": seconds, "models": len(points), "log_loss": losses.min()}))
