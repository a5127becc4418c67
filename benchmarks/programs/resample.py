"""Bootstrap intervals of F1, ROC-AUC and PR-AUC, by one of three libraries.

No command does only this, so each is timed from loaded rows to intervals, imports left out.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

RESAMPLES = 1000
Job = Callable[[], list[list[float]]]


def by_metricaudit(folder: Path) -> Job:
    from metricaudit.cli.inputs import load_evaluations
    from metricaudit.core.reading import Reading
    from metricaudit.metrics.uncertainty import resampling
    from metricaudit.metrics.uncertainty.intervals import intervals

    assert resampling.RESAMPLES == RESAMPLES
    [results] = load_evaluations(str(folder))
    readings = [results.complete(Reading(name)) for name in ("f1", "roc_auc", "pr_auc")]
    return lambda: [[ends.low, ends.high] for ends in intervals(results, readings, bootstrap=True)]


def by_scikit_learn(folder: Path) -> Job:
    from sklearn.metrics import average_precision_score, f1_score, roc_auc_score

    y_true, y_score = _columns(folder)

    def loop() -> list[list[float]]:
        random, values = np.random.default_rng(0), []
        for _ in range(RESAMPLES):
            rows = random.integers(len(y_true), size=len(y_true))
            truth, score = y_true[rows], y_score[rows]
            areas = roc_auc_score(truth, score), average_precision_score(truth, score)
            values.append([f1_score(truth, score >= 0.5), *areas])
        return np.quantile(values, [0.025, 0.975], axis=0).T.tolist()

    return loop


def by_rapidstats(folder: Path) -> Job:
    from rapidstats import Bootstrap
    from rapidstats.metrics import average_precision

    y_true, y_score = _columns(folder)

    def calls() -> list[list[float]]:
        bootstrap = Bootstrap(iterations=RESAMPLES, method="percentile", seed=0)
        found = (
            bootstrap.confusion_matrix(y_true, y_score >= 0.5).fbeta,
            bootstrap.roc_auc(y_true, y_score),
        )
        # Its own bootstrap of average precision is slower than this, and holds every resample.
        random = np.random.default_rng(0)
        draws = (random.integers(len(y_true), size=len(y_true)) for _ in range(RESAMPLES))
        areas = [average_precision(y_true[rows], y_score[rows]) for rows in draws]
        ends = np.quantile(areas, [0.025, 0.975]).tolist()
        return [*([low, high] for low, _, high in found), ends]

    return calls


def _columns(folder: Path) -> tuple[np.ndarray, np.ndarray]:
    rows = pd.read_csv(folder / "predictions.csv")
    return rows["y_true"].to_numpy(), rows["y_score"].to_numpy()


LIBRARIES = {
    "metricaudit": by_metricaudit,
    "scikit-learn": by_scikit_learn,
    "rapidstats": by_rapidstats,
}

if __name__ == "__main__":
    job = LIBRARIES[sys.argv[1]](Path(sys.argv[2]))
    wall, cpu = time.perf_counter(), time.process_time()
    found = job()
    spent = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    print(json.dumps({**spent, "intervals": found}))
