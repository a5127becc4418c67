import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.alignment import Unpaired
from metricaudit.metrics.uncertainty.paired import holm, paired_test
from tests.metrics.examples import predictions, random_set, reading_of, results_of
from tests.metrics.oracles import delong_covariance
from tests.metrics.simulation import classifier, regressor


def compare(sets, *reading, against="B", test=None, **parts):
    results = results_of(*sets)
    return paired_test(results, reading_of(results, *reading, **parts), against, test)


def two_classifiers(size=200, **fields):
    return classifier(np.random.default_rng(1), size, models="AB", **fields)


def disagreeing(wins, losses):
    """A alone is right on `wins` examples, and B alone on `losses`."""
    count = [50, wins, losses, 10]
    return [
        predictions("binary", [1] * 4, model, prediction=labels, count=count)
        for model, labels in (("A", [1, 1, 0, 0]), ("B", [1, 0, 1, 0]))
    ]


@pytest.mark.parametrize(
    ("wins", "losses"), [(12, 4), (4, 12), (5, 0), (7, 7), (1, 0), (900, 20), (500_000, 498_000)]
)
def test_mcnemar_in_its_three_forms(wins, losses):
    found, cells = compare(disagreeing(wins, losses), "accuracy"), [[50, wins], [losses, 10]]
    forms = ({"exact": True}, {"exact": False}, {"exact": False, "correction": False})
    assert found.test == "mcnemar"
    assert [found.p_value, *found.other_p_values] == pytest.approx(
        [mcnemar(cells, **form).pvalue for form in forms], rel=1e-7, abs=0
    )
    assert found.difference == pytest.approx((wins - losses) / (60 + wins + losses))
    assert (found.low > 0 or found.high < 0) == (found.p_value < 0.05)


def test_mcnemars_interval_is_bonett_and_prices():
    wins, losses = 13 / 78, 5 / 78
    error = ((wins + losses - (wins - losses) ** 2) / 78) ** 0.5
    found = compare(disagreeing(12, 4), "accuracy")
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, wins - losses, error))
    errors = compare(disagreeing(12, 4), "error_rate")
    assert (errors.low, errors.advantage) == pytest.approx((-found.high, found.advantage))


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc", "f1", "log_loss"])
def test_a_model_does_not_differ_from_its_copy(metric):
    first, _ = two_classifiers()
    found = compare([first, first.but(model="B")], metric)
    assert (found.difference, found.p_value) == (0, 1)


@pytest.mark.parametrize("decimals", [1, 9])
def test_delong(decimals):
    sets = [data.but(score=data.score.round(decimals)) for data in two_classifiers()]
    areas, covariance = delong_covariance(sets[0].truth == 1, [data.score for data in sets])
    gap, error = areas[0] - areas[1], np.sqrt([1, -1] @ covariance @ [1, -1])
    found = compare(sets, "roc_auc")
    assert found.test == "delong"
    assert found.p_value == pytest.approx(2 * stats.norm.sf(abs(gap) / error), 1e-9)
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, gap, error), 1e-9)


def test_delong_against_the_baseline_is_a_test_against_one_half():
    first, _ = two_classifiers(30)
    [area], variance = delong_covariance(first.truth == 1, [first.score])
    expected = 2 * stats.norm.sf((area - 0.5) / variance**0.5)
    assert compare([first], "roc_auc", against="majority").p_value == pytest.approx(expected, 1e-6)


def test_the_paired_bootstrap_is_scipys():
    sets = regressor(np.random.default_rng(3), 200, models="AB")
    ours, theirs = (abs(data.truth - data.prediction) for data in sets)
    expected = stats.bootstrap([ours - theirs], np.mean, method="percentile", random_state=0)
    low, high = expected.confidence_interval
    drawn = expected.bootstrap_distribution
    found = compare(sets, "mae")
    assert found.test == "bootstrap"
    assert (found.low, found.high) == pytest.approx((low, high), abs=(high - low) / 10)
    assert found.p_value == pytest.approx(2 * min(np.mean(drawn < 0), np.mean(drawn > 0)), abs=0.08)


def test_pairing_finds_a_small_steady_gain():
    errors = np.random.default_rng(0).uniform(1, 100, 50)
    sets = [
        predictions("regression", 0 * errors, model, prediction=errors + extra)
        for model, extra in (("A", 0), ("B", 0.01))
    ]
    found = compare(sets, "mae")
    assert found.p_value == 2 / 1001
    assert (found.advantage, found.low, found.high) == pytest.approx((0.01, -0.01, -0.01))


def test_groups_take_the_bootstrap_whatever_the_metric():
    sets = two_classifiers(groups=20)
    assert {compare(sets, metric).test for metric in ("accuracy", "roc_auc")} == {"bootstrap"}


def test_folds_take_the_corrected_resampled_t_test():
    fold = np.arange(200) % 5
    sets = two_classifiers(fold=fold)
    ours, theirs = (
        np.array([f1_score(data.truth[fold == k], data.score[fold == k] >= 0.5) for k in range(5)])
        for data in sets
    )
    gaps = ours - theirs
    error = np.sqrt(gaps.var(ddof=1) * (1 / 5 + 40 / 160))
    found = compare(sets, "f1")
    assert found.test == "corrected_t"
    assert found.fold_means == pytest.approx((ours.mean(), theirs.mean()))
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(gaps.mean()) / error, 4), 1e-9)
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, 4, gaps.mean(), error))


def runs_with_errors(**errors):
    return [
        predictions("regression", [0, 2], model, prediction=[error, 2 + error], run=str(run))
        for model, of_model in errors.items()
        for run, error in enumerate(of_model)
    ]


def test_runs_take_welchs_t_test():
    ours, theirs = [1.0, 1.4, 1.1], [2.0, 1.2, 3.1, 2.2]
    found = compare(runs_with_errors(A=ours, B=theirs), "mae")
    expected = stats.ttest_ind(ours, theirs, equal_var=False)
    assert found.test == "welch_t"
    assert found.p_value == pytest.approx(expected.pvalue, 1e-9)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), 1e-9)
    alone = compare(runs_with_errors(A=ours), "mae", against="mean")
    assert alone.p_value == pytest.approx(stats.ttest_1samp(ours, 1).pvalue, 1e-9)


def test_holm_is_statsmodels():
    p_values = [0.04, 0.001, 0.03, 0.5, 0.03]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_each_model_keeps_its_own_threshold():
    first, second = two_classifiers()
    expected = f1_score(first.truth, first.score >= 0.5) - f1_score(
        first.truth, second.score >= 0.2
    )
    assert compare([first, second.but(threshold=0.2)], "f1").difference == pytest.approx(expected)


def test_rows_are_paired_by_id():
    first, second = two_classifiers(ids=range(200))
    shuffled = second.subset(np.random.default_rng(0).permutation(200))
    assert compare([first, shuffled], "roc_auc") == compare([first, second], "roc_auc")
    with pytest.raises(NoValue, match="different orders") as raised:
        compare([first.but(ids=None), shuffled.but(ids=None)], "roc_auc")
    assert not isinstance(raised.value, Unpaired)


@pytest.mark.parametrize(
    ("truth", "ids", "reason"),
    [
        ([0, 1], "ab", "on 3 examples and B on 2"),
        ([0, 1, 1], "abd", "different ids"),
        ([0, 1, 0], "abc", "different truth in 1 of 3 rows"),
    ],
)
def test_models_on_other_examples_are_unpaired(truth, ids, reason):
    first = predictions("binary", [0, 1, 1], prediction=[0, 1, 1], ids="abc")
    with pytest.raises(Unpaired, match=reason):
        compare([first, predictions("binary", truth, "B", prediction=truth, ids=ids)], "accuracy")


@pytest.mark.parametrize(
    ("task", "metric", "test", "reason"),
    [
        ("binary", "ece", None, "resampling biases ECE"),
        ("ranking", "ndcg", None, "a single list"),
        ("binary", "f1", "delong", "is for ROC-AUC"),
        ("multiclass", "roc_auc", "delong", "of one class"),
        ("regression", "mae", "mcnemar", "is for classifiers"),
        ("regression", "mae", "corrected_t", "no `fold` column"),
        ("regression", "mae", "welch_t", "only one run"),
    ],
)
def test_a_test_that_does_not_fit_is_refused(task, metric, test, reason):
    data = random_set(task, 0)
    with pytest.raises(NoValue, match=reason):
        compare([data, data.but(model="B")], metric, test=test)
