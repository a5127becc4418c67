"""The four laws of verdicts, on seeded random reports. Right values come from scikit-learn."""

import random
from dataclasses import FrozenInstanceError

import pytest
from sklearn import metrics as sk

from metricaudit.claims.doubts import TABLE
from metricaudit.verify.verdicts import Verdict
from tests.verify.support import two_models

SEEDS = range(4)
METRICS = {"accuracy": sk.accuracy_score, "recall": sk.recall_score, "MCC": sk.matthews_corrcoef}
OPENINGS = [
    *("", "After tuning, ", "In this thesis, ", "At night, ", "For the elderly, ", "Initially, "),
    *("With 200 trees, ", "According to Lee et al., ", "We shuffled the labels. ", "On average, "),
]
SUBJECTS = [
    *("the SVM", "the random forest", "our model", "it", "BoostNet", "the pruned SVM"),
    *("a simple rule", "an earlier version", "the baseline"),
]
VERBS = ["has", "reached", "would reach", "posts"]
ADJECTIVES = ["", "test ", "encouraging ", "validation ", "cross-validated ", "scaffold "]
ENDINGS = ["", " on the test set", " [3]", " among smokers", " with seed 42", ", which may improve"]
HEADINGS = ["Results", "Related work", "Ablation", "Results on PaySim", "Cross-validation"]
SETTING_ASIDE = [
    "Lee et al. report an accuracy of {}.",
    "On the validation set, accuracy is {}.",
    "An earlier version had an accuracy of {}.",
    "With more data, accuracy would be {}.",
    "| Model | Accuracy |\n|---|---|\n| Naive Bayes | {} |",
    "## Related work\n\nThe accuracy is {}.",
    "In fold 2, accuracy is {}.",
]
DISTANT_CUES = [
    "We chose the depth by 5-fold cross-validation.",
    "Lee et al. [4] studied the same task.",
    "An earlier version was slower.",
    "More data would help.",
    "Our goal was a useful detector.",
]


@pytest.fixture
def models(project):
    made = two_models(project)
    project.manifest(made.manifest + "reports: [report.md]\n")
    made.value = lambda metric, model="forest": METRICS[metric](made.y, vars(made)[model] >= 0.5)
    return made


def outcomes(project, report):
    """For each printed result: `accepted`, `error`, `warning` or `silent`."""
    project.write("report.md", report)
    result = project.check("--select", "wrong-number,doubtful-number,impossible-number")
    said = {id: finding["severity"] for finding in result["findings"] for id in finding["claims"]}
    return {
        claim["text"]: "accepted"
        if claim["verdict"] in ("verified", "close")
        else said.get(claim["id"], "silent")
        for claim in result["claims"]
        if claim["kind"] == "metric"
    }


def moved(value, draw):
    return value - draw.uniform(0.011, 0.019)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_number_is_accepted_when_right_exactly_if_it_is_questioned_when_wrong(
    project, models, seed
):
    draw, seen = random.Random(seed), set()
    anchor = f"The random forest has a ROC-AUC of {sk.roc_auc_score(models.y, models.forest):.4f}."
    for _ in range(15):
        metric, subject = draw.choice(list(METRICS)), draw.choice(SUBJECTS)
        sentence = (
            f"{draw.choice(OPENINGS)}{subject} {draw.choice(VERBS)} a {draw.choice(ADJECTIVES)}"
            f"{metric} of {{}}{draw.choice(ENDINGS)}."
        )
        report = f"## Summary\n\n{anchor}\n\n## {draw.choice(HEADINGS)}\n\n{sentence}\n"
        value = models.value(metric, "svm" if "SVM" in subject or "base" in subject else "forest")
        right, wrong = f"{value:.4f}", f"{moved(value, draw):.4f}"
        when_right = outcomes(project, report.format(right)).get(right, "silent")
        when_wrong = outcomes(project, report.format(wrong)).get(wrong, "silent")
        assert (when_right, when_wrong) in [
            ("accepted", "error"),
            ("accepted", "warning"),
            ("silent", "silent"),
        ], report
        seen.add(when_wrong)
    assert {"warning", "silent"} <= seen


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cue_reaches_only_what_it_modifies(project, models, seed):
    draw = random.Random(seed)
    for _ in range(6):
        metric = draw.choice(list(METRICS))
        wrong, cited = f"{moved(models.value(metric, 'svm'), draw):.4f}", f"{draw.random():.3f}"
        passage = draw.choice(
            [
                f"The SVM has a test {metric} of {wrong}.",
                f"Lee et al. report an F1 of {cited}, but the SVM has a {metric} of {wrong}.",
                f"The SVM has a state-of-the-art {metric} of {wrong}, which may improve.",
                f"Table 1: Results. †: taken from Lee et al.\n\n| Model | {metric} |\n|---|---|\n"
                f"| Random Forest† | {cited} |\n| SVM | {wrong} |",
            ]
        )
        before, after = draw.sample(DISTANT_CUES, 2)
        found = outcomes(project, f"## Results\n\n{before}\n\n{passage}\n\n{after}\n")
        assert (found[wrong], found.get(cited, "silent")) == ("error", "silent"), (before, passage)


@pytest.mark.parametrize("seed", SEEDS)
def test_predictions_that_no_result_matches_draw_a_warning(project, models, seed):
    draw = random.Random(seed)
    for _ in range(6):
        passages = draw.sample(SETTING_ASIDE, draw.randint(1, 3))
        report = "\n\n".join(text.format(f"{draw.uniform(0.5, 0.7):.4f}") for text in passages)
        assert set(outcomes(project, report).values()) - {"silent"} == {"warning"}, report
        accounted = f"The accuracy is {models.value('accuracy'):.4f}.\n\n# Notes\n\n{report}"
        assert set(outcomes(project, accounted).values()) == {"accepted", "silent"}, accounted


@pytest.mark.parametrize("seed", SEEDS)
def test_neighbours_share_a_reading(project, models, seed):
    draw = random.Random(seed)
    for _ in range(6):
        *shared, lone = draw.sample(list(METRICS), 3)
        model, other = draw.sample(["forest", "svm"], 2)
        layout = draw.choice(["- {}: {}\n", "{} is {}, "])

        def report(values, layout=layout):
            return "".join(layout.format(name, text) for name, text in values.items())

        together = {metric: f"{models.value(metric, model):.3f}" for metric in shared}
        stray = f"{models.value(lone, other):.3f}"
        found = outcomes(project, report(together | {lone: stray}))
        assert list(found.values()) == ["accepted", "accepted", "warning"]

        failing = {metric: f"{moved(models.value(metric), draw):.3f}" for metric in shared}
        by_chance = f"{models.value(lone, 'svm'):.2f}"
        found = outcomes(project, report(failing | {lone: by_chance}))
        assert list(found.values()) == ["error", "error", "warning"]


def test_our_model_is_never_a_rival(project, models):
    rivals = f"{models.value('accuracy', 'svm'):.4f}"
    assert outcomes(project, f"Our model has an accuracy of {rivals}.") == {rivals: "warning"}


def test_a_verdict_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Verdict(None, None).status = "verified"


def test_every_doubt_has_a_message_and_a_remedy():
    assert all(doubt.about("x").reason and doubt.remedy for doubt in TABLE.values())
