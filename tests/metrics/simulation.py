"""How often intervals cover the true value, and paired tests reject a true null.

`python -m tests.metrics.simulation` prints the tables of docs/metrics.md.
"""

import math
from functools import partial

import numpy as np
from scipy import integrate, special, stats

from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.intervals import interval
from metricaudit.metrics.uncertainty.paired import paired_test
from tests.metrics.examples import predictions, reading_of, results_of

GAP = 1.5  # between the classes' means, in standard deviations. The threshold is halfway.
HIT = stats.norm.cdf(GAP / 2)


def classifier(random, size, share=0.5, groups=None, models="A", **fields):
    """Equally good models, whose noise is half shared. With groups, half of it is the group's."""
    truth = (random.random(size) < share).astype(np.int8)
    shared = random.normal(size=size)
    if groups:
        fields["group"] = np.arange(size) % groups
        truth = (random.random(groups) < share).astype(np.int8)[fields["group"]]
    found = []
    for model in models:
        noise = random.normal(size=groups)[fields["group"]] if groups else random.normal(size=size)
        score = special.expit((shared + noise) / math.sqrt(2) + GAP * (truth - 0.5))
        found.append(predictions("binary", truth, model, score=score, **fields))
    return found


def regressor(random, size, heavy=False, models="A"):
    truth = random.normal(size=size)
    errors = partial(random.lognormal, 0, 1.5) if heavy else partial(random.normal, 0, 1)
    return [
        predictions("regression", truth, model, prediction=truth + errors(size)) for model in models
    ]


def runs(random, count):
    return [
        classifier(random, 200, models=model, run=str(run))[0]
        for model in "AB"
        for run in range(count)
    ]


def true_f1(share):
    return 2 * HIT * share / (2 * HIT * share + 1 - HIT)


def true_pr_auc(share):
    def precision_by_density(cut):
        hits, alarms = share * stats.norm.sf(cut - GAP), (1 - share) * stats.norm.sf(cut)
        return hits / (hits + alarms) * stats.norm.pdf(cut - GAP)

    return integrate.quad(precision_by_density, -8, 10)[0]


ROC_AUC = stats.norm.cdf(GAP / math.sqrt(2))
_BALANCED = partial(classifier, size=200)
_RARE = partial(classifier, size=1000, share=0.01)

# Name: the data, the metric, and its value in the population.
SOUND_INTERVALS = {
    "accuracy, 100 per class": (_BALANCED, ("accuracy",), HIT),
    "macro-F1, 100 per class": (_BALANCED, ("f1", "macro"), HIT),
    "macro-F1, 100 positives in 1,000": (
        partial(classifier, size=1000, share=0.1),
        ("f1", "macro"),
        (true_f1(0.1) + true_f1(0.9)) / 2,
    ),
    "ROC-AUC, 100 per class": (_BALANCED, ("roc_auc",), ROC_AUC),
    "MAE, 100 normal errors": (partial(regressor, size=100), ("mae",), math.sqrt(2 / math.pi)),
    "accuracy, 100 groups of 5": (partial(classifier, size=500, groups=100), ("accuracy",), HIT),
}
OTHER_INTERVALS = {
    "PR-AUC, 100 per class": (_BALANCED, ("pr_auc",), true_pr_auc(0.5)),
    "F1, 10 positives in 1,000": (_RARE, ("f1",), true_f1(0.01)),
    "ROC-AUC, 10 positives in 1,000": (_RARE, ("roc_auc",), ROC_AUC),
    "PR-AUC, 10 positives in 1,000": (_RARE, ("pr_auc",), true_pr_auc(0.01)),
    "PR-AUC, 5 positives in 1,000": (
        partial(classifier, size=1000, share=0.005),
        ("pr_auc",),
        true_pr_auc(0.005),
    ),
    "MAE, 100 heavy-tailed errors": (
        partial(regressor, size=100, heavy=True),
        ("mae",),
        math.exp(1.5**2 / 2),
    ),
    "RMSE, 100 heavy-tailed errors": (
        partial(regressor, size=100, heavy=True),
        ("rmse",),
        math.exp(1.5**2),
    ),
    "accuracy, 10 groups of 50": (partial(classifier, size=500, groups=10), ("accuracy",), HIT),
    "accuracy, 5 groups of 100": (partial(classifier, size=500, groups=5), ("accuracy",), HIT),
}

_PAIR = partial(classifier, size=200, models="AB")
SOUND_TESTS = {
    "McNemar, 100 per class": (_PAIR, ("accuracy",)),
    "DeLong, 100 per class": (_PAIR, ("roc_auc",)),
    "bootstrap of macro-F1, 100 per class": (_PAIR, ("f1", "macro")),
    "bootstrap of MAE, 100 errors": (partial(regressor, size=100, models="AB"), ("mae",)),
    "bootstrap of accuracy, 100 groups of 5": (partial(_PAIR, size=500, groups=100), ("accuracy",)),
    "corrected t, 5 folds": (partial(_PAIR, fold=np.arange(200) % 5), ("accuracy",)),
    "Welch, 5 runs": (partial(runs, count=5), ("accuracy",)),
}
OTHER_TESTS = {
    "bootstrap of accuracy, 10 groups of 50": (partial(_PAIR, size=500, groups=10), ("accuracy",)),
}


def coverage(make, metric, true_value, trials):
    def covers(results):
        found = interval(results, reading_of(results, *metric))
        return found.low <= true_value <= found.high

    return _share(make, covers, trials)


def false_alarms(make, metric, trials):
    def rejects(results):
        return paired_test(results, reading_of(results, *metric), "B").p_value < 0.05

    return _share(make, rejects, trials)


def _share(make, happens, trials):
    """Among the test sets on which we give an answer."""
    random, outcomes = np.random.default_rng(0), []
    while len(outcomes) < trials:
        try:
            outcomes.append(happens(results_of(*make(random))))
        except NoValue:
            continue
    return np.mean(outcomes)


if __name__ == "__main__":
    for name, case in (SOUND_INTERVALS | OTHER_INTERVALS).items():
        print(f"| {name} | {coverage(*case, 2000):.1%} |", flush=True)
    for name, case in (SOUND_TESTS | OTHER_TESTS).items():
        print(f"| {name} | {false_alarms(*case, 2000):.1%} |", flush=True)
