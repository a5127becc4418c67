import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import mcnemar

from tests.support import confusion_table, table
from tests.verify.support import claims_in, fraud, noisy_scores, two_models, verdicts_in


@pytest.fixture
def rivals(project):
    """Recall is 40 / 50 for the random forest and 30 / 50 for the SVM."""
    project.write("svm.csv", confusion_table(tp=30, fn=20))
    return fraud(project).replace("}]", "}, {model: SVM, file: svm.csv}]")


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("20 points", "verified"),
        ("0.20", "verified"),
        ("20%", "verified"),
        ("33.3%", "verified"),
        ("27 points", "mismatch"),
        ("33.3 points", "mismatch"),
        ("0.12", "mismatch"),
        ("41%", "mismatch"),
    ],
)
def test_a_difference_is_absolute_or_relative(project, rivals, words, verdict):
    report = f"The random forest's recall is {words} higher than the SVM's."
    [claim] = claims_in(project, report, rivals).values()
    assert (claim["kind"], claim["against"], claim["verdict"]) == ("difference", "SVM", verdict)


def test_points_are_never_whole_units(project, rivals):
    report = "Recall for fraud is 1 point higher than the baseline."
    assert verdicts_in(project, report, rivals) == {"1": "mismatch"}


def test_a_difference_from_the_baseline(project, rivals):
    report = "Accuracy is {} points higher than the baseline."
    assert verdicts_in(project, report.format("1.0"), rivals) == {"1.0": "verified"}
    assert verdicts_in(project, report.format("4.0"), rivals) == {"4.0": "mismatch"}


def test_a_difference_of_rounded_values_is_close(project, rivals):
    report = """
        Precision is 0.57 for the random forest and 0.50 for the SVM.
        The random forest's precision is 14.0% higher than the SVM's.
    """
    assert verdicts_in(project, report, rivals)["14.0%"] == "close"


@pytest.mark.parametrize(
    "report",
    [
        "Recall improved by 7 points.",
        "The random forest's recall is 7 points higher than logistic regression's.",
        "The random forest is 7 points better than the SVM.",
    ],
)
def test_a_difference_of_unknown_things_is_unchecked(project, rivals, report):
    assert verdicts_in(project, report, rivals) == {"7": "unchecked"}


def discordance(made):
    right = [(scores >= 0.5) == made.y for scores in (made.forest, made.svm)]
    return sk.confusion_matrix(*right)


@pytest.mark.parametrize(
    "form", [{"exact": True}, {"exact": False}, {"exact": False, "correction": False}]
)
def test_mcnemar_in_each_form(project, form):
    made = two_models(project, rows=150)
    text = f"{mcnemar(discordance(made), **form).pvalue:.4f}"
    report = f"The random forest differs from the SVM (McNemar's test, p = {text})."
    assert verdicts_in(project, report, made.manifest) == {text: "verified"}


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("McNemar's test, p = 0.620", "mismatch"),
        ("McNemar's test, p > 0.05", "mismatch"),
        ("McNemar's test, p < 0.05", "verified"),
        ("DeLong's test, p = 0.620", "mismatch"),
        ("DeLong's test, p < 0.05", "verified"),
        ("p = 0.620", "unchecked"),
        ("paired bootstrap, p = 0.620", "unchecked"),
        ("Wilcoxon test, p = 0.620", "unchecked"),
        ("McNemar's test with Bonferroni correction, p = 0.620", "unchecked"),
    ],
)
def test_only_a_deterministic_test_can_be_wrong(project, words, verdict):
    made = two_models(project)
    assert mcnemar(discordance(made)).pvalue < 0.01
    report = f"The random forest differs from the SVM ({words})."
    assert list(verdicts_in(project, report, made.manifest).values()) == [verdict]


def test_welch_over_runs(project):
    random = np.random.default_rng(8)
    y, areas = random.integers(2, size=200), []
    for model, strength in (("XGBoost", 0.6), ("MLP", 0.55)):
        runs = [noisy_scores(random, y, strength) for _ in range(4)]
        areas.append([sk.roc_auc_score(y, scores) for scores in runs])
        for seed, scores in enumerate(runs):
            project.write(f"{model}/{seed}.csv", table(y_true=y, y_score=scores))
    manifest = "task: binary\npositive: 1\npredictions: [{file: '{model}/{run}.csv'}]\n"
    p = stats.ttest_ind(*areas, equal_var=False).pvalue
    for text, verdict in ((f"{p:.3f}", "verified"), (f"{p / 3:.3f}", "mismatch")):
        report = f"XGBoost and the MLP differ in ROC-AUC (Welch's t-test, p = {text})."
        assert verdicts_in(project, report, manifest) == {text: verdict}


def test_the_interval_of_a_difference(project):
    made = two_models(project)
    gaps = np.subtract(*(1.0 * ((scores >= 0.5) == made.y) for scores in (made.forest, made.svm)))
    half = stats.norm.ppf(0.975) * gaps.std() / len(gaps) ** 0.5
    report = (
        f"The random forest's accuracy is {gaps.mean():.3f} (95% CI {gaps.mean() - half:.3f} to "
        f"{gaps.mean() + half:.3f}) higher than the SVM's."
    )
    verdicts = verdicts_in(project, report, made.manifest).values()
    assert [verdict in ("verified", "close") for verdict in verdicts] == [True] * 3
