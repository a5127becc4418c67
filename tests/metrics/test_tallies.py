"""The curve of a huge column, whose scores are sorted a band at a time."""

import numpy as np
import pytest
from sklearn import metrics as sk

from metricaudit.metrics import tallies
from metricaudit.metrics.estimators.from_scores import average_precision_of, roc_auc_of


@pytest.mark.parametrize("decimals", [0, 1, 2, 15])
@pytest.mark.parametrize("separation", [-9, 0, 1, 9])
@pytest.mark.parametrize("most_sorted_whole", [0, 1000])
def test_a_curve_is_scikit_learns(monkeypatch, most_sorted_whole, separation, decimals):
    monkeypatch.setattr(tallies, "_MOST_SORTED_WHOLE", most_sorted_whole)
    monkeypatch.setattr(tallies, "_BLOCK", 16)
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.3
    score = random.normal(separation * truth).round(decimals)

    tally = tallies.tally_curve(truth.__getitem__, score, None)

    assert roc_auc_of(tally.observed) == pytest.approx(sk.roc_auc_score(truth, score), abs=1e-12)
    expected = sk.average_precision_score(truth, score)
    assert average_precision_of(tally.observed) == pytest.approx(expected, abs=1e-12)
    assert tally.weights.tolist() == np.bincount(tally.cells, None, len(tally.weights)).tolist()
