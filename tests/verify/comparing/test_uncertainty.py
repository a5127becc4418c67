import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.proportion import proportion_confint

from tests.support import table
from tests.verify.support import (
    assert_checked,
    claims_in,
    fraud,
    noisy_scores,
    two_models,
    verdicts_in,
)


@pytest.fixture
def folds(project):
    made = two_models(project, "fold: part")
    made.manifest += "split: cv\n"
    parts = [made.fold == fold for fold in range(1, 6)]
    made.areas = np.array([sk.roc_auc_score(made.y[rows], made.forest[rows]) for rows in parts])
    return made


def test_a_table_of_folds(project, folds):
    rows = "".join(f"| {fold} | {{}} |\n" for fold in range(1, 6))
    report = f"| Fold | ROC-AUC |\n|---|---|\n{rows}| Mean | {{}} |\n"
    assert_checked(project, folds.manifest, report, [*folds.areas, folds.areas.mean()])


@pytest.mark.parametrize(
    ("label", "spread", "verdict"),
    [
        ("", lambda values: values.std(), "verified"),
        ("", lambda values: values.std(ddof=1), "verified"),
        ("", stats.sem, "verified"),
        ("", lambda values: 2 * values.std(), "verified"),
        ("", lambda values: 5 * values.std(), "mismatch"),
        (" (standard deviation)", lambda values: values.std(), "verified"),
        (" (standard deviation)", stats.sem, "mismatch"),
        (" (standard error)", stats.sem, "verified"),
        (" (95% CI)", lambda values: stats.t.ppf(0.975, 4) * stats.sem(values), "verified"),
        (" (95% CI)", lambda values: 5 * values.std(), "unchecked"),
    ],
)
def test_a_spread_over_folds(project, folds, label, spread, verdict):
    report = f"The ROC-AUC is {folds.areas.mean():.4f} ± {spread(folds.areas):.4f}{label}."
    assert list(verdicts_in(project, report, folds.manifest).values()) == ["verified", verdict]


def test_the_spread_of_a_wrong_number_is_no_second_fault(project, folds):
    verdicts = verdicts_in(project, "The ROC-AUC is 0.70 ± 0.09.", folds.manifest)
    assert verdicts == {"0.70": "mismatch", "0.09": "unchecked"}


@pytest.mark.parametrize("is_over_folds", [False, True])
def test_a_spread_over_runs_or_over_all_their_folds(project, is_over_folds):
    random = np.random.default_rng(9)
    y, fold, areas = random.integers(2, size=200), np.arange(200) % 4, []
    for seed in range(3):
        scores = noisy_scores(random, y, 0.6)
        project.write(f"seed{seed}.csv", table(y_true=y, y_score=scores, part=fold))
        parts = [fold == number for number in range(4)] if is_over_folds else [fold >= 0]
        areas += [sk.roc_auc_score(y[rows], scores[rows]) for rows in parts]
    manifest = (
        "task: binary\npositive: 1\nsplit: cv\n"
        "predictions: [{file: 'seed{run}.csv', columns: {fold: part}}]\n"
    )
    report = f"The ROC-AUC is {100 * np.mean(areas):.2f}% ± {100 * np.std(areas):.2f}%."
    assert list(verdicts_in(project, report, manifest).values()) == ["verified"] * 2


@pytest.mark.parametrize(("text", "verdict"), [("0.823", "verified"), ("0.815", "unchecked")])
def test_a_mean_over_folds_with_no_fold_column(project, text, verdict):
    report = f"The mean macro-F1 in 5-fold cross-validation is {text}."
    assert verdicts_in(project, report, fraud(project) + "split: cv\n") == {text: verdict}


@pytest.mark.parametrize(
    ("name", "method"), [("Wilson", "wilson"), ("Clopper-Pearson", "beta"), ("Wald", "normal")]
)
def test_an_interval_by_a_named_method(project, name, method):
    manifest, (low, high) = fraud(project), proportion_confint(40, 50, method=method)
    for shift, words, verdict in (
        (0, f"{name} ", "verified"),
        (0, "", "verified"),
        (0.05, f"{name} ", "mismatch"),
        (0.05, "", "unchecked"),
    ):
        report = f"Recall is 0.80 (95% {words}CI {low - shift:.3f} to {high:.3f})."
        verdicts = list(verdicts_in(project, report, manifest).values())
        assert verdicts == ["verified", verdict, "verified"]


def test_an_interval_at_another_level(project):
    low, high = proportion_confint(960, 1000, 0.01, "wilson")
    report = f"Accuracy is 96.0% (99% Wilson CI {low:.1%} to {high:.1%})."
    assert list(verdicts_in(project, report, fraud(project)).values()) == ["verified"] * 3


def test_a_delong_interval(project):
    made = two_models(project)
    wins = made.forest[made.y == 1, None] > made.forest[made.y == 0]
    error = np.hypot(stats.sem(wins.mean(axis=0)), stats.sem(wins.mean(axis=1)))
    low, high = stats.norm.interval(0.95, wins.mean(), error)
    report = f"The ROC-AUC is {wins.mean():.3f} (95% DeLong CI {low:.3f} to {high + 0.01:.3f})."
    verdicts = list(verdicts_in(project, report, made.manifest).values())
    assert verdicts == ["verified", "verified", "mismatch"]


def test_a_bootstrap_with_another_seed_is_accepted(project):
    made = two_models(project)
    rows = np.random.default_rng(10).integers(605, size=(2000, 605))
    y, flagged = made.y[rows], made.forest[rows] >= 0.5
    values = 2 * (y & flagged).sum(axis=1) / (y.sum(axis=1) + flagged.sum(axis=1))
    low, high = np.percentile(values, [2.5, 97.5])
    report = f"F1 is {values.mean():.4f} (95% bootstrap CI {low:.4f} to {high:.4f})."
    claims = claims_in(project, report, made.manifest).values()
    assert [claim["verdict"] in ("verified", "close") for claim in claims] == [True] * 3
