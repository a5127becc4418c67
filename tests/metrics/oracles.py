"""Each metric by scikit-learn or SciPy or else by its definition. NaN means undefined."""

from functools import partial
from itertools import combinations
from math import comb, floor, nan

import numpy as np
from scipy import stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve


def _labels(data, reading):
    if data.task == "multiclass":
        return data.score.argmax(axis=1)
    return (data.score >= reading.threshold).astype(int)


def _against_rest(data, reading, values):
    if reading.label is None:
        return values
    position = int(reading.label)
    return values[:, position] if values.ndim > 1 else (values == position).astype(int)


def _sides(data, reading):
    return [_against_rest(data, reading, side) for side in (data.truth, _labels(data, reading))]


def _overall(function):
    return lambda data, reading: function(*_sides(data, reading))


def _agreement(function):
    def oracle(data, reading):
        truth, labels = _sides(data, reading)
        is_flat = len(set(truth)) == 1 or len(set(labels)) == 1
        return nan if function is sk.matthews_corrcoef and is_flat else function(truth, labels)

    return oracle


def _by_class(function):
    def oracle(data, reading):
        is_one_value = reading.variant in ("binary", "micro")
        return function(
            *_sides(data, reading),
            average=reading.variant,
            zero_division=nan if is_one_value else 0,
        )

    return oracle


def _of_cells(formula):
    def oracle(data, reading):
        truth, labels = _sides(data, reading)
        cells = sk.multilabel_confusion_matrix(
            truth,
            labels,
            labels=[1] if reading.variant == "binary" else None,
            samplewise=reading.variant == "samples",
        )
        tn, fp, fn, tp = cells.reshape(-1, 4).T.astype(float)
        if reading.variant in ("binary", "micro"):
            return formula(tn.sum(), fp.sum(), fn.sum(), tp.sum())
        weights = tp + fn if reading.variant == "weighted" else None
        return np.average(np.nan_to_num(formula(tn, fp, fn, tp)), weights=weights)

    return oracle


def _forecast(data, reading):
    """What came about and its score: a matrix of each, or one column."""
    truth, score = data.truth, data.score
    if score.ndim == 1:
        return (truth == 0, -score) if reading.label == "0" else (truth > 0, score)
    truth = np.eye(score.shape[1], dtype=bool)[truth] if truth.ndim == 1 else truth
    if reading.label is None:
        return truth, score
    return truth[:, int(reading.label)], score[:, int(reading.label)]


def _area(function):
    def oracle(data, reading):
        truth, score = _forecast(data, reading)
        if not truth.any():
            return nan
        return function(truth, score, average=reading.variant if truth.ndim > 1 else "macro")

    return oracle


def _loss(function):
    def oracle(data, reading):
        if data.task == "multiclass" and reading.label is None:
            return function(data.truth, data.score, labels=range(len(data.classes)))
        return function(*(side.ravel() for side in _forecast(data, reading)), labels=[False, True])

    return oracle


def _ece(data, reading):
    truth, score = _forecast(data, reading)
    if score.ndim > 1:
        truth, score = score.argmax(axis=1) == data.truth, score.max(axis=1)
    bins = reading.param("bins") or 10
    observed, expected = calibration_curve(truth, score, n_bins=bins, pos_label=True)
    edges = np.linspace(0, 1, bins + 1)
    sizes = np.unique(np.digitize(score, edges[1:-1], right=True), return_counts=True)[1]
    return np.average(np.abs(observed - expected), weights=sizes)


def _top_k(data, reading):
    rows = np.full(data.rows, True) if reading.label is None else data.truth == int(reading.label)
    labels, k = range(len(data.classes)), reading.param("k")
    if not rows.any():
        return nan
    return sk.top_k_accuracy_score(data.truth[rows], data.score[rows], k=k, labels=labels)


def _over_lists(per_list):
    def oracle(data, reading):
        codes = np.zeros(data.rows) if data.query is None else data.query.codes
        values = []
        for rows in (codes == code for code in set(codes)):
            k = reading.param("k") or rows.sum()
            k = max(floor(rows.sum() * float(k[:-1]) / 100), 1) if isinstance(k, str) else k
            values.append(per_list(data.truth[rows], data.score[rows], k))
        return values[0] if data.query is None else np.nan_to_num(values).mean()

    return oracle


def _hits(truth, score, k):
    """Each item counts by its chance of a place in the top k when ties are broken at random."""
    first, last = stats.rankdata(-score, "min"), stats.rankdata(-score, "max")
    return (np.clip((k - first + 1) / (last - first + 1), 0, 1) * (truth > 0)).sum()


def _reciprocal_rank(truth, score, k):
    """The mean over every way of placing the relevant items within the first tie that has one."""
    if not truth.any():
        return 0
    best = score[truth > 0].max()
    above, tied = (score > best).sum(), (score == best).sum()
    relevant = (truth[score == best] > 0).sum()
    ranks = [above + 1 + places[0] for places in combinations(range(tied), relevant)]
    return sum(1 / rank for rank in ranks if rank <= k) / comb(tied, relevant)


def _hit_rate(truth, score, k):
    if not truth.any():
        return 0
    best = score[truth > 0].max()
    above, tied = (score > best).sum(), (score == best).sum()
    places, relevant = min(max(k - above, 0), tied), (truth[score == best] > 0).sum()
    return 1 - comb(tied - relevant, places) / comb(tied, places)


def _average_precision(truth, score, k):
    """Place by place: the chance of a relevant item there, times the hits to expect up to it."""
    total, above, hits = 0, 0, 0
    for level in sorted(set(score), reverse=True):
        tied, relevant = (score == level).sum(), (truth[score == level] > 0).sum()
        for before in range(min(tied, k - above) if relevant else 0):
            earlier = before * (relevant - 1) / (tied - 1) if before else 0
            total += relevant / tied * (hits + earlier + 1) / (above + before + 1)
        above, hits = above + tied, hits + relevant
    return total / hits if hits else 0


def _recall_at_k(truth, score, k):
    return _hits(truth, score, k) / (truth > 0).sum()


def _error(function):
    return lambda data, _: function(data.truth, data.prediction)


def _log_error(function):
    return _error(lambda y, guess: function(y, guess) if min(*y, *guess) > -1 else nan)


def _smape(truth, guess):
    pairs = zip(truth, guess, strict=True)
    return np.mean([abs(a - b) / ((abs(a) + abs(b)) / 2) if a or b else 0 for a, b in pairs])


def _kappa(data, reading):
    return sk.cohen_kappa_score(*_sides(data, reading), weights=reading.param("weights"))


ORACLES = {
    "accuracy": _overall(sk.accuracy_score),
    "error_rate": _overall(sk.zero_one_loss),
    "balanced_accuracy": _overall(sk.balanced_accuracy_score),
    "mcc": _agreement(sk.matthews_corrcoef),
    "kappa": _kappa,
    "precision": _by_class(sk.precision_score),
    "recall": _by_class(sk.recall_score),
    "f1": _by_class(sk.f1_score),
    "fbeta": _by_class(partial(sk.fbeta_score, beta=2)),
    "specificity": _of_cells(lambda tn, fp, fn, tp: tn / (tn + fp)),
    "npv": _of_cells(lambda tn, fp, fn, tp: tn / (tn + fn)),
    "fpr": _of_cells(lambda tn, fp, fn, tp: fp / (tn + fp)),
    "fnr": _of_cells(lambda tn, fp, fn, tp: fn / (tp + fn)),
    "roc_auc": _area(sk.roc_auc_score),
    "pr_auc": _area(sk.average_precision_score),
    "log_loss": _loss(sk.log_loss),
    "brier": _loss(sk.brier_score_loss),
    "ece": _ece,
    "top_k_accuracy": _top_k,
    "precision_at_k": _over_lists(lambda truth, score, k: _hits(truth, score, k) / k),
    "recall_at_k": _over_lists(_recall_at_k),
    "gain": _over_lists(_recall_at_k),
    "lift": _over_lists(lambda t, s, k: _hits(t, s, k) / min(k, len(t)) / (t > 0).mean()),
    "ndcg": _over_lists(lambda truth, score, k: sk.ndcg_score([truth], [score], k=k)),
    "mrr": _over_lists(_reciprocal_rank),
    "hits_at_k": _over_lists(_hit_rate),
    "map_at_k": _over_lists(_average_precision),
    "r_precision": _over_lists(lambda t, s, _: _recall_at_k(t, s, (t > 0).sum()) if t.any() else 0),
    "mae": _error(sk.mean_absolute_error),
    "mse": _error(sk.mean_squared_error),
    "rmse": _error(sk.root_mean_squared_error),
    "r2": _error(sk.r2_score),
    "mape": lambda data, _: (
        sk.mean_absolute_percentage_error(data.truth, data.prediction) if data.truth.all() else nan
    ),
    "wape": _error(lambda truth, guess: abs(truth - guess).sum() / abs(truth).sum()),
    "smape": _error(_smape),
    "msle": _log_error(sk.mean_squared_log_error),
    "rmsle": _log_error(sk.root_mean_squared_log_error),
    "hamming_loss": _overall(sk.hamming_loss),
    "pearson": _error(lambda truth, guess: stats.pearsonr(truth, guess).statistic),
    "spearman": _error(lambda truth, guess: stats.spearmanr(truth, guess).statistic),
}


def delong_covariance(is_positive, scores):
    """Each model's ROC-AUC and their covariance, from every pair of a positive and a negative."""
    wins = np.array(
        [np.sign(score[is_positive, None] - score[~is_positive]) / 2 + 0.5 for score in scores]
    )
    parts = (np.cov(wins.mean(axis=axis)) / wins.shape[3 - axis] for axis in (1, 2))
    return wins.mean(axis=(1, 2)), sum(parts)


def _passes_among_any_three(tries):
    """By trying every choice, where the product has a closed form."""
    return np.mean([[any(chosen) for chosen in combinations(own, 3)] for own in tries])


def _wins_and_half_the_ties(tries):
    verdicts = [verdict for own in tries for verdict in own]
    return (verdicts.count(1) + verdicts.count(0.5) / 2) / len(verdicts)


# A metric's name in a manifest, the scores that a try can get, and its value from all the tries.
SCORE_ORACLES = {
    "mean_score": ("score", [0.1, 0.25, 0.9], lambda tries: np.mean(np.mean(tries, axis=1))),
    "pass_at_k": ("pass@3", [0, 0, 0, 1], _passes_among_any_three),
    "win_rate": ("win rate", [0, 0.5, 1], _wins_and_half_the_ties),
}
