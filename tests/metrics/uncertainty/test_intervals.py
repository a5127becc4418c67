import numpy as np
import pytest
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty import resampling
from metricaudit.metrics.uncertainty.intervals import interval, intervals, wilson
from tests.metrics.examples import from_counts, predictions, random_set, reading_of, results_of
from tests.metrics.oracles import delong_covariance


def interval_of(data, *reading, level=0.95, **parts):
    results = results_of(data)
    return interval(results, reading_of(results, *reading, **parts), level)


def assert_near(found, expected, share=0.1):
    """Two bootstraps agree to within a share of the interval's width."""
    low, high = expected
    assert (found.low, found.high) == pytest.approx((low, high), abs=share * (high - low))


def by_scipy(statistic, *columns):
    return stats.bootstrap(
        columns, statistic, paired=True, method="percentile", n_resamples=4000, random_state=0
    ).confidence_interval


@pytest.mark.parametrize("level", [0.9, 0.95, 0.99])
@pytest.mark.parametrize(("hits", "total"), [(0, 10), (10, 10), (40, 50), (1, 10**9)])
def test_wilson_is_statsmodels(hits, total, level):
    found = wilson(hits, total, level)
    expected = proportion_confint(hits, total, 1 - level, "wilson")
    assert (found.low, found.high) == pytest.approx(expected, 1e-9, 1e-15)


@pytest.mark.parametrize(
    ("reading", "hits", "total"),
    [
        (("accuracy",), 960, 1000),
        (("error_rate",), 40, 1000),
        (("f1", "micro"), 960, 1000),
        (("precision",), 40, 70),
        (("recall",), 40, 50),
        (("recall", None, "0"), 920, 950),
        (("specificity",), 920, 950),
        (("npv",), 920, 930),
        (("fpr",), 30, 950),
        (("fnr",), 10, 50),
    ],
)
def test_a_proportion_takes_wilson_on_its_own_counts(reading, hits, total):
    found = interval_of(from_counts(40, 10, 30, 920), *reading)
    assert found.method == "Wilson"
    assert (found.low, found.high) == pytest.approx(
        proportion_confint(hits, total, method="wilson")
    )


@pytest.mark.parametrize("decimals", [1, 9])
def test_roc_auc_takes_delong_on_the_logit_scale(decimals):
    data = random_set("binary", 0, rows=80, decimals=decimals)
    [area], variance = delong_covariance(data.truth == 1, [data.score])
    expected = stats.norm.interval(0.95, special.logit(area), variance**0.5 / (area * (1 - area)))
    found = interval_of(data, "roc_auc")
    assert found.method == "DeLong"
    assert (found.low, found.high) == pytest.approx(special.expit(expected), 1e-9)


def f1(truth, labels, axis):
    return 2 * (truth * labels).sum(axis) / (truth + labels).sum(axis)


def test_the_bootstrap_is_scipys():
    data = random_set("binary", 0, rows=400)
    found = interval_of(data, "f1")
    assert found.method == "bootstrap"
    assert_near(found, by_scipy(f1, data.truth * 1.0, (data.score >= 0.5) * 1.0))
    data = random_set("regression", 0, rows=200)
    assert_near(interval_of(data, "mae"), by_scipy(np.mean, abs(data.truth - data.prediction)))


def test_the_bootstrap_of_a_curve_is_near_delong():
    results = results_of(random_set("binary", 0, rows=1000, decimals=2))
    reading = reading_of(results, "roc_auc")
    exact = interval(results, reading)
    assert_near(intervals(results, [reading], bootstrap=True)[0], (exact.low, exact.high))


def test_the_bootstrap_is_seeded_and_does_not_depend_on_what_else_is_asked():
    data = random_set("regression", 0)
    results = results_of(data)
    together = intervals(results, [reading_of(results, metric) for metric in ("r2", "mae")])
    assert together[1] == interval_of(data, "mae")


def test_a_count_is_resampled_as_that_many_rows():
    data = random_set("regression", 0)
    count = np.arange(data.rows) + 1
    errors = np.repeat(abs(data.truth - data.prediction), count)
    assert_near(interval_of(data.but(count=count * 1.0), "mae"), by_scipy(np.mean, errors))


def test_copies_within_a_group_add_no_certainty():
    random = np.random.default_rng(0)
    truth, labels = random.integers(2, size=(2, 200))
    copies = np.repeat(np.arange(200), 10)
    data = predictions("binary", truth[copies], prediction=labels[copies], group=copies)
    found = interval_of(data, "accuracy")
    assert found.method == "bootstrap by group"
    assert_near(found, by_scipy(np.mean, (truth == labels) * 1.0))


def test_few_groups_give_an_interval_as_wide_as_students():
    errors, group = 5 + stats.norm.ppf(np.linspace(0.05, 0.95, 10)), np.arange(100) % 10
    data = predictions("regression", 0 * group, prediction=errors[group], group=group)
    expected = stats.t.interval(0.95, 9, errors.mean(), stats.sem(errors))
    assert_near(interval_of(data, "mae"), expected, share=0.05)


def test_queries_are_drawn_whole():
    is_first = np.arange(100) % 4 == 0
    truth = np.column_stack([is_first, ~is_first]).ravel()
    data = predictions("ranking", truth, score=[2, 1] * 100, query=np.arange(200) // 2)
    found = interval_of(data, "mrr")
    assert found.method == "bootstrap by query"
    assert_near(found, by_scipy(np.mean, np.where(is_first, 1, 0.5)))


@pytest.mark.parametrize("size", [1, 4])
def test_a_large_file_is_bootstrapped_on_a_sample_and_scaled(monkeypatch, size):
    monkeypatch.setattr(resampling, "MOST_CELLS", 2000)
    monkeypatch.setattr(resampling, "SAMPLE_ROWS", 1000)
    errors = np.random.default_rng(0).random(5000)
    rows = np.repeat(np.arange(5000), size)
    groups = {"group": rows} if size > 1 else {}
    data = predictions("regression", 0 * rows, prediction=errors[rows], **groups)
    expected = stats.norm.interval(0.95, errors.mean(), stats.sem(errors))
    assert_near(interval_of(data, "mae"), expected)


@pytest.mark.parametrize(
    ("data", "metric", "reason"),
    [
        (random_set("binary", 0), "ece", "resampling biases ECE"),
        (random_set("ranking", 0), "ndcg", "a single list"),
        (predictions("binary", [0, 0, 1], score=[0.1, 0.6, 0.5]), "roc_auc", "two examples"),
        (predictions("binary", [0, 1] * 4, prediction=[1] * 8, group="aabbccdd"), "f1", "fewer"),
        (predictions("binary", [0, 1], prediction=[0, 0]), "precision", "never predicted"),
    ],
)
def test_where_there_is_no_interval_it_says_why(data, metric, reason):
    with pytest.raises(NoValue, match=reason):
        interval_of(data, metric)


def test_each_run_has_its_own_interval():
    results = results_of(*(from_counts(n, 10, 30, 920).but(run=str(n)) for n in (40, 45)))
    whole, of_class = intervals(
        results, [reading_of(results, "recall", run=run) for run in (None, "45")]
    )
    assert "never pooled" in str(whole)
    assert (of_class.low, of_class.high) == pytest.approx(
        proportion_confint(45, 55, method="wilson")
    )
