"""How a reading is built from the words around a number, and what is left in doubt."""

import pytest

from metricaudit.claims.doubts import Grade
from tests.claims.reading import DECLARED, claims, is_firm, parts, statements


@pytest.mark.parametrize(
    ("text", "part", "expected"),
    [
        ("GBM has a recall of 0.8.", "model", ["Gradient Boosting"]),
        ("The support vector machine has a recall of 0.8.", "model", ["SVM"]),
        ("Recall is 0.8 for SVM and 0.7 for Forest.", "model", ["SVM", "Forest"]),
        ("SVM and Forest reach an F1 of 0.8 and 0.7.", "model", ["SVM", "Forest"]),
        ("SVM beats Forest and GBM, reaching an F1 of 0.8.", "model", ["SVM"]),
        ("SVM beats Forest, which has an F1 of 0.8.", "model", ["Forest"]),
        ("Always answering legitimate gives 95% accuracy.", "model", ["majority"]),
        ("Macro-F1 is 0.8 and weighted F1 is 0.9.", "variant", ["macro", "weighted"]),
        ("F1 (macro) is 0.8.", "variant", ["macro"]),
        ("For micro-textures, F1 is 0.8.", "variant", [None]),
        ("Recall for fraud is 0.8.", "label", ["1"]),
        ("F1 for class 0 is 0.98.", "label", ["0"]),
        ("Recall (4): 0.98", "label", ["4"]),
        ("The fraud detector has a recall of 0.8.", "label", [None]),
        ("Recall in the north is 0.8 and in the south 0.6.", "slice", ["north", "south"]),
        ("On Loans, AUC is 0.8.", "evaluation", ["Loans"]),
        ("F1 (cutoff=0.35): 0.58", "threshold", [0.35]),
        ("At a 30% threshold, recall is 0.9.", "threshold", [0.3]),
        ("## 4.8 Threshold choice\n\nRecall is 0.9.", "threshold", [None]),
        ("In fold 2, recall is 0.9.", "fold", ["2"]),
        ("The training and test accuracies are 98% and 91%.", "split", ["train", "test"]),
        ("Recall is 0.8 and F1 is 0.7 on the validation set.", "split", ["validation"] * 2),
        ("5-fold accuracy is 0.8.", "split", ["cv"]),
        ("On a validation holdout, F1 is 0.8.", "split", ["validation"]),
        ("Trained on the training set, it reaches an F1 of 0.8.", "split", [None]),
        ("Accuracy is 95% with 80% of the data used for training.", "split", [None]),
        ("We use rows never seen during training:\n\n- F1: 0.8", "split", [None]),
        ("Operating point (threshold ≈ 0.16):\n\n- Recall: 0.8", "threshold", [0.16]),
        ("The task is binary. F1 is 0.8.", "variant", [None]),
        ("Top-2 accuracy is 0.9. Recall is 0.7.", "metric", ["top_k_accuracy", "recall"]),
        ("Classical CV has a recall of 0.2.", "split", [None]),
    ],
)
def test_part(text, part, expected):
    assert parts(text, part) == expected


def test_the_nearest_scope_wins():
    text = """
        ## Validation set

        Recall is 0.1.

        On the training set:

        - Recall: 0.2
        - Cross-validation:
          - Recall: 0.3
          - Test recall: 0.4

        ## Discussion

        Recall is 0.5.
    """
    assert parts(text, "split") == ["validation", "train", "cv", "test", None]


def test_a_header_wins_over_a_caption_and_a_caption_over_a_heading():
    text = r"""
        \section{Training set}
        \begin{table}\caption{SVM on the validation set}
        \begin{tabular}{cc} Recall & Test recall \\ 0.1 & 0.2 \end{tabular}
        \end{table}
    """
    assert parts(text, "split", name="report.tex") == ["validation", "test"]
    assert parts(text, "model", name="report.tex") == ["SVM", "SVM"]


def test_a_section_ends_at_the_next_heading_of_its_level():
    text = "## SVM\n\n### Scores\n\nF1 is 0.7.\n\n## Forest\n\nF1 is 0.8.\n"
    assert parts(text, "model") == ["SVM", "Forest"]


@pytest.mark.parametrize(
    ("text", "part", "readings"),
    [
        ("We turn to the validation set. Recall is 0.8.", "split", ["validation", None]),
        ("We look at the training set. Recall is 0.8.", "split", [None, "train"]),
        ("We trained on the training set. Recall is 0.8.", "split", [None]),
        (
            "All models are scored by cross-validation.\n\n# End\n\nF1 is 0.8.",
            "split",
            ["cv", None],
        ),
        ("We report macro F1.\n\n# Results\n\nF1 is 0.8.", "variant", ["macro", None]),
        ("We report F1 and macro F1.\n\n# Results\n\nF1 is 0.8.", "variant", [None]),
        (
            "We use recall. We compute it per class and take the mean.\n\n# End\n\nRecall: 0.8",
            "variant",
            ["macro", None],
        ),
    ],
)
def test_words_farther_off_give_one_reading_among_others(text, part, readings):
    [claim] = claims(text, DECLARED)
    assert [getattr(reading, part) for reading in claim.readings] == readings


def test_a_convention_ends_where_the_report_turns_to_the_test_set():
    text = (
        "All models are scored by cross-validation.\n\n# A\n\nTest F1 is 0.7.\n\n# B\n\nF1 is 0.7."
    )
    assert parts(text, "split") == ["test", None]


@pytest.mark.parametrize(
    "text",
    [
        "SVM has a macro-F1 of 0.82 on the test set.",
        "Our model achieves an accuracy of 96%.",
        "The F1 of 0.94 reflects a good balance.",
        "As Table 3 shows, recall is 0.80.",
        "## Tuning and evaluation\n\nRecall is 0.80.",
        "- Test accuracy: 0.96",
    ],
)
def test_plain_words_leave_no_doubt(text):
    [claim] = claims(text, DECLARED)
    assert is_firm(claim)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Okoro et al. report an F1 of 0.91.", "cited"),
        ("An F1 of 0.91 is known [12].", "cited"),
        ("## Related work\n\nAn F1 of 0.91 is usual.", "cited"),
        ("Our first attempt had an F1 of 0.61.", "earlier run"),
        ("With more data the F1 could reach 0.91.", "supposed"),
        ("## Ablation\n\nF1 is 0.61.", "tuning"),
        ("At epoch 5 the F1 is 0.61.", "log"),
        ("The scaffold AUC is 0.71.", "`scaffold`"),
        ("Accuracy within 5 cycles is 0.71.", "`within"),
        ("F1 on the night shift is 0.61.", "`night shift`"),
        ("F1 was 0.61 in 2019.", "`2019`"),
        ("The tuned SVM has an F1 of 0.61.", "`tuned`"),
        ("SVM without scaling has an F1 of 0.61.", "`without"),
        ("Recall at 90% precision is 0.61.", "operating point"),
        ("It has an accuracy of 78% (sensitivity).", "`sensitivity`"),
        ("We never got an accuracy below 0.7.", "denied"),
        ("Precision (example operating point): 0.75", "operating point`"),
        ('"The model is 80% accurate so we trust it" is a fallacy.', "quotation"),
        ("AUC is 0.99 for the high class.", "`class`"),
        ("For SVM, the PCA-transformed model has an F1 of 0.61.", "`PCA transformed`"),
        ("At a recall of 0.8, precision is high.", "operating point"),
        ("Okoro[8] has an F1 of 0.91.", "cited"),
        ("It correctly classified 93.4% of the patients with cancer.", "`cancer`"),
        ("BoostNet has an F1 of 0.61.", "don't know"),
    ],
)
def test_a_number_that_may_be_about_something_else_cannot_be_accused(text, reason):
    [claim] = claims(text, DECLARED)
    assert claim.doubt.grade >= Grade.LIKELY
    assert reason in claim.doubt.reason


@pytest.mark.parametrize("text", ["MAE fell from 3.1 to 2.4.", "MAE: 3.1 → 2.4"])
def test_only_the_value_after_a_change_is_the_present_one(text):
    assert parts(text, "model") == ["rival", None]


def test_the_first_of_two_figures_is_not_the_rivals():
    claim, _ = claims("SVM has a higher RMSE than Forest (0.17 vs 0.16).", DECLARED)
    assert [reading.model for reading in claim.readings] == ["SVM"]


def test_a_figure_after_a_bracket_of_several_metrics_is_left_open():
    *_, last = claims("SVM wins (F1 0.42, AUC 0.77), ahead of Forest (0.40).", DECLARED)
    assert (last.reading.metric, last.reading.model, last.doubt.grade) == (
        "f1",
        "Forest",
        Grade.LIKELY,
    )


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        ("We report the macro-averaged F1.", "macro"),
        ("F1 is averaged over classes.", "macro"),
        ("We report F1 for fraud.", "binary"),
        ("FB1: 89.7", "micro"),
    ],
)
def test_definition(text, variant):
    found = statements(text, DECLARED).definitions
    assert [(claim.reading.metric, claim.reading.variant) for claim in found] == [("f1", variant)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We get 97% accuracy in training but only 81% in testing.", ["train", "test"]),
        (
            "accuracy: 0.99 - val_accuracy: 0.93 - val_loss: 0.17",
            [None, "validation", "validation"],
        ),
        ("## Model training\n\nAccuracy: 0.9", [None]),
        ("## Training the SVM\n\nAccuracy: 0.9", [None]),
        ("## SVM (training)\n\nAccuracy: 0.9", ["train"]),
        ("Training:\n\n- Accuracy: 0.9", ["train"]),
        ("The test set was not touched. Accuracy is 0.9.", [None]),
        ("| Model (train) | F1 |\n|---|---|\n| SVM | 0.9 |", ["train"]),
    ],
)
def test_a_split_is_read_only_where_it_is_about_the_number(text, expected):
    assert parts(text, "split") == expected


@pytest.mark.parametrize("heading", ["# Fraud", "# Fraud detection", "## Fraud detection"])
def test_the_name_of_the_task_names_no_class(heading):
    assert parts(f"{heading}\n\n### Results\n\nThe F1 is 0.963.", "label") == [None]


def test_a_model_after_a_comparative_is_the_rival():
    assert parts("Its accuracy of 97.5% is 1 point above the baseline.", "model") == [None]


def test_samples_are_no_variant_away_from_a_metric():
    assert parts("```\nSVM, 500 samples\nRecall: 0.9\n```", "variant") == [None]


@pytest.mark.parametrize(
    ("headings", "is_summary"),
    [("## Abstract", True), ("## Results", False), ("## Night shift\n\n### Summary", False)],
)
def test_headline_numbers_are_marked(headings, is_summary):
    (claim,) = claims(f"{headings}\n\nThe F1 is 0.9.")
    assert ("summary" in claim.cues) == is_summary
