"""What rules do in place of reading or resampling every row. The limits are lowered to suit."""

import re

import numpy as np
import pytest
from scipy.stats import ttest_rel

from metricaudit.checks import sampling
from metricaudit.checks.comparisons import gaps
from tests.checks.scenes import build, findings_of, status_of
from tests.support import table

TWO_MODELS = [
    {"model": "Forest", "file": "test.csv", "columns": {"score": "a"}},
    {"model": "SVM", "file": "test.csv", "columns": {"score": "b"}},
]


@pytest.fixture
def rows_tested(monkeypatch):
    """The size of each set that is put to a paired test."""
    sizes, paired_test = [], gaps.paired_test

    def counted(results, reading, against):
        sizes.append(results.scored(reading).data.rows)
        return paired_test(results, reading, against)

    monkeypatch.setattr(gaps, "paired_test", counted)
    monkeypatch.setattr(gaps, "SAMPLE_SIZES", (500,))
    return sizes


def two_models(project, first, second, **manifest):
    random = np.random.default_rng(1)
    truth = (random.random(3000) < 0.3).astype(int)
    noise = random.normal(size=3000)
    a, b = (
        (1 / (1 + np.exp(-skill * (truth - 0.5) - noise))).round(5) for skill in (first, second)
    )
    files = {"test.csv": table(y_true=truth, a=a, b=b, who=np.arange(3000) // 3)}
    manifest = {"predictions": TWO_MODELS, **manifest}
    build(project, manifest=manifest, files=files, report="Forest outperforms SVM.")


def test_a_decisive_gap_is_tested_on_a_sample_only(project, rows_tested):
    two_models(project, 3, 1)
    result = project.check()
    assert status_of(result, "no-better-than-baseline") == ("passed", None)
    assert status_of(result, "unsupported-comparison") == ("passed", None)
    assert rows_tested == [500, 500]


def test_a_sample_keeps_groups_whole(project, rows_tested):
    two_models(project, 3, 1, columns={"group": "who"})
    assert status_of(project.check(), "unsupported-comparison") == ("passed", None)
    assert rows_tested == [200 * 3] * 2


def test_a_decisive_loss_gives_the_scores_of_all_rows_and_no_interval(project, rows_tested):
    two_models(project, 1, 3, baseline="SVM")
    (finding,) = findings_of(project.check(), "no-better-than-baseline")
    assert re.fullmatch(r"Forest is worse than SVM: macro-F1 \S+ against \S+", finding["message"])
    assert rows_tested == [500]


def test_a_small_gap_is_tested_on_all_rows(project, rows_tested):
    two_models(project, 2.05, 2, baseline="SVM")
    project.check("--select", "no-better-than-baseline")
    assert rows_tested == [500, 3000]


def test_a_small_gap_in_scores_is_not_checked_above_the_limit(project, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_RESAMPLED_ROWS", 2000)
    two_models(project, 2, 2, primary="pr_auc")
    reason = "the gap is small, and over 2,000 rows are not resampled"
    assert status_of(project.check(), "unsupported-comparison") == ("not-checked", reason)


def test_a_mean_error_takes_a_z_test_that_agrees_with_the_paired_t_test(project):
    random = np.random.default_rng(2)
    truth, a, b = random.normal(size=(3, gaps.FEWEST_NORMAL_ROWS)).round(3) * 10
    models = [
        {**entry, "columns": {"prediction": entry["columns"]["score"]}} for entry in TWO_MODELS
    ]
    files = {"test.csv": table(y_true=truth, a=a, b=b)}
    build(project, "prices", manifest={"predictions": models, "baseline": "SVM"}, files=files)
    (finding,) = findings_of(project.check(), "no-better-than-baseline")
    ends = re.search(r"difference (\S+) to (\S+)\)", finding["message"]).groups()
    low, high = ttest_rel(abs(truth - a), abs(truth - b)).confidence_interval()
    assert list(map(float, ends)) == pytest.approx([low, high], abs=0.07 * (high - low))


def test_many_clear_wins_survive_holms_adjustment(project):
    """A bootstrap's smallest p, 0.002, would not survive being multiplied by 30."""
    names = [f"Rival{letter}{other}" for letter in "abcde" for other in "uvwxyz"]
    models = [{"model": name, "file": "test.csv", "columns": {"prediction": "c"}} for name in names]
    forest = {"model": "Forest", "file": "test.csv", "columns": {"prediction": "a"}}
    report = "\n\n".join(f"Forest outperforms {name} on macro-F1." for name in [*names, "SVM"])
    svm = {"model": "SVM", "file": "test.csv", "columns": {"prediction": "b"}}
    build(project, "rivals", manifest={"predictions": [forest, svm, *models]}, report=report)
    (finding,) = findings_of(project.check(), "unsupported-comparison")
    assert "Forest beats SVM" in finding["message"]


def test_calibration_is_judged_on_a_sample_that_the_message_names(project, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 1000)
    build(project, files={"test.csv": "y_true,y_score\n300 x 1,0.85\n2700 x 0,0.85"})
    (finding,) = findings_of(project.check(), "miscalibrated")
    (error,) = re.findall(r"ECE (\S+) on a sample of 1,000", finding["message"])
    assert float(error) == pytest.approx(0.75, abs=0.03)


def test_a_perfect_sample_is_confirmed_on_all_rows(project, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_ROWS", 100)
    build(project, files={"test.csv": "y_true,y_score\n1499 x 1,0.9\n1 x 1,0.1\n1500 x 0,0.1"})
    (finding,) = findings_of(project.check(), "too-good")
    assert "accuracy 0.9997 on 3,000 examples" in finding["message"]
