import pytest

from tests.verify.report.papers import audited, blamed, findings, table

WRONG = {
    "a column": (
        """T | Base | Ours | Gain
        a | 61.2 | 63.9 | 2.7
        b | 48.7 | 54.1 | 4.5
        c | 70.3 | 71.0 | 0.7""",
        "4.5",
    ),
    "a row, against the best rival": (
        """Model | A | B | C
        One | 50.0 | 44.0 | 20.0
        Two | 52.0 | 40.0 | 25.0
        Ours | 57.2 | 46.2 | 30.0
        Improv. | 10.0% | 5.0% | 25.0%""",
        "25.0%",
    ),
    "brackets": (
        """Model | A | B | C
        Base | 70.1 | 60.2 | 50.3
        Ours | 72.4 (+2.3) | 63.0 (+3.8) | 51.5 (+1.2)""",
        "+3.8",
    ),
    "one of two brackets": (
        "Model | A | B\nBase | 27.24 | 33.21\nOurs | 27.84 (+0.60) | 33.44 (+0.32)",
        "+0.32",
    ),
    "arrows": (
        "Model | Acc\nFull | 80.0\nw/o a | 78.5 (↓1.5)\nw/o b | 76.2 (↓2.8)\nw/o c | 73.9 (↓6.1)",
        "2.8",
    ),
    "steps": (
        """Change | Top-1 | Δ
        Start | 74.2 | --
        + a | 74.9 | +0.7
        + b | 76.5 | +1.6
        + c | 78.0 | +2.5""",
        "+2.5",
    ),
    "a speed-up": (
        """Model | Time (s) | Speed-up
        Base | 120.0 | --
        a | 60.0 | 2.00×
        b | 48.0 | 2.50×
        c | 40.0 | 3.60×""",
        "3.60",
    ),
    "divided by the new value": (
        "Model | Score | Change\nDense | 80.0 | --\na | 76.0 | -5.0%\nb | 64.0 | -25.0%",
        "-25.0%",
    ),
    "the sign": (
        """T | Base | Ours | Δ
        a | 61.2 | 63.9 | +2.7
        b | 54.1 | 48.7 | +5.4
        c | 70.3 | 71.0 | +0.7
        d | 55.0 | 57.4 | +2.4""",
        "+5.4",
    ),
}
RIGHT = {
    "unrounded": """T | Base | Ours | Δ
        a | 61.2 | 63.9 | +2.8
        b | 48.7 | 54.1 | +5.3
        c | 70.3 | 71.0 | +0.7""",
    "points and ratios": """M | Before | After | Change
        Success (%) | 80.0 | 92.0 | 12.0%
        Recall (%) | 60.0 | 65.5 | 5.5%
        Time (s) | 300.0 | 240.0 | -20.0%""",
    "a gain in an error is a fall": """M | Base | Ours | Gain
        Accuracy | 80.0 | 82.5 | +2.5
        Recall | 60.0 | 65.5 | +5.5
        F1 | 70.0 | 73.1 | +3.1
        WER | 12.0 | 10.2 | +1.8""",
    "a baseline for each group": """Model | Acc | Δ
        Small | 70.0 | --
        + a | 71.5 | +1.5
        + b | 73.2 | +3.2
        -
        Large | 80.0 | --
        + a | 80.9 | +0.9""",
    "the best rival, which is mostly the row above": """M | A | B | C | D | E
        a | 26.46 | 31.33 | 8.56 | 83.17 | 25.95
        b | 27.87 | 33.14 | 9.96 | 83.50 | 23.41
        Ours | 28.38 | 33.81 | 12.73 | 85.96 | 26.94
        Δ | +0.51 | +0.67 | +2.77 | +2.46 | +0.99""",
    "each rival's gap to the last": """M | Near | Far | Local | Planner
        Length | 360.9 | 349.8 | 343.9 | 306.4
        Gap | 15.1% | 12.4% | 10.9% | 0%""",
    "a baseline that is not shown": """Model | Acc | Δ
        a | 71.5 | +1.5
        b | 73.2 | +3.2
        c | 74.0 | +4.0""",
    "a mean of relative changes": """T | Base | Ours | Gain
        a | 10.0 | 15.0 | 50.0%
        b | 80.0 | 88.0 | 10.0%
        c | 30.0 | 39.0 | 30.0%
        Average | 40.0 | 47.3 | 30.0%""",
}
SCORES = table(
    """Model | SQuAD | TriviaQA
    BERT | 80.5 | 61.0
    RoBERTa | 84.1 | 66.3
    Ours | 86.4 | 70.2""",
    "Exact match.",
)


@pytest.mark.parametrize("name", WRONG)
def test_the_exception_is_flagged(project, name):
    rows, wrong = WRONG[name]
    assert blamed(project, table(rows)) == [wrong]


@pytest.mark.parametrize("name", RIGHT)
def test_another_reading_is_left_alone(project, name):
    assert blamed(project, table(RIGHT[name])) == []


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("Pruning lowers BLEU by 1.8 points (27.3 to 26.1).", ["1.8"]),
        (
            "Our model scores 63.9 against 61.2 for the baseline, an improvement of 3.7 points.",
            ["3.7"],
        ),
        ("Our model reaches 63.9% accuracy, 4.7 points higher than the baseline (61.2%).", ["4.7"]),
        ("Latency falls from 80.0 ms to 50.0 ms, a reduction of 60.0%.", ["60.0%"]),
        ("F1 rises from 0.712 to 0.745 (+0.043).", ["+0.043"]),
        ("F1 rises from 0.712 to 0.745, a gain of 3.3 points.", []),
        ("Accuracy rises from 80.0% to 85.0%, a 25% reduction in error.", []),
        ("Accuracy rises from 61.2% to 63.9%, and latency drops by 4.7%.", []),
        ("Accuracy rises from 61.2% to 63.9%, with a gain of 4.7 points on hard cases.", []),
        ("Accuracy rises from 47.39% to 55.27%, outperforming Adapters by 2.55%.", []),
        ("Accuracy falls from 45.16% to 33.84%, which lags behind Probing by 0.96%.", []),
        ("It beats pruning by +3.02% in accuracy, with less noise (±1.5 vs. ±3.6).", []),
        ("It drives 31% faster (16.4 km/h vs 12.5 km/h), with 4.5 times lower MAE.", []),
        ("Sales rise from 4.86 billion in 2024 to 23.93 billion by 2032, for MAE.", []),
        ("WER drops from 28.02% to 7.89% by 50 hours.", []),
        ("Going from 6 to 12 layers improves accuracy by 4.7 points.", []),
        ("Raising dropout from 0.1 to 0.3 improves accuracy by 1.5 points.", []),
    ],
)
def test_a_gain_follows_from_its_sentence(project, sentence, wrong):
    assert blamed(project, sentence) == wrong


@pytest.mark.parametrize(("gain", "severity"), [("2.4", "warning"), ("3.7", "error")])
def test_a_gain_just_beyond_rounding_is_no_error(project, gain, severity):
    result = audited(project, f"Accuracy rises from 61.2 to 63.9, a gain of {gain} points.")
    assert [finding["severity"] for finding in findings(result)] == [severity]


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("On SQuAD, our model outperforms RoBERTa by 3.3 points.", ["3.3"]),
        ("Our model outperforms BERT by 5.9 and 8.2 points on SQuAD and TriviaQA.", ["8.2"]),
        ("Our model beats the strongest baseline by 4.9 points on TriviaQA.", ["4.9"]),
        ("On SQuAD, our model outperforms RoBERTa by 2.3 points.", []),
        ("On SQuAD, our model outperforms RoBERTa by 2.7%.", []),
        ("Our model outperforms RoBERTa by 3.1 points on average.", []),
        ("On SQuAD, our model outperforms RoBERTa by 3.3 ± 0.4 points.", []),
        ("On long questions of SQuAD, our model outperforms RoBERTa by 3.3 points.", []),
        ("Our model is trained for 2.5 days, which improves recall by 3.3 points.", []),
    ],
)
def test_a_gain_follows_from_a_table(project, sentence, wrong):
    assert blamed(project, sentence, SCORES) == wrong
