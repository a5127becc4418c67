import pytest

from tests.verify.report.papers import audited, blamed, findings, table

BEST = "The best is in bold."
WRONG = {
    "no caption": (
        "M | A | B | C\na | *71.2 | 60.1 | 55.0\nb | 70.0 | *62.3 | 58.1\nc | 65.0 | 61.0 | *57.9",
        "Results.",
        "57.9",
    ),
    "one column": ("M | Accuracy\na | 71.2\nb | 74.0\nOurs | *73.1", BEST, "73.1"),
    "lower is better": (
        "M | Acc | WER\na | 71.2 | 9.1\nb | 70.0 | 7.4\nc | *75.0 | *7.9",
        BEST,
        "7.9",
    ),
    "two rows": (
        "M | A ↑ | B ↑ | C ↑\na | 71.2 | 60.1 | 58.1\nb | *73.0 | *62.3 | *57.9",
        BEST,
        "57.9",
    ),
    "two rows of one metric": (
        "M | A | B | C | D\na | 71.2 | 60.1 | 40.0 | 58.1\nb | *73.0 | *62.3 | *44.4 | *57.9",
        f"Accuracy. {BEST}",
        "57.9",
    ),
    "in each group": (
        """M | A | B
        a | 51.0 | 40.0
        b | *53.0 | 42.5
        c | 50.0 | *43.0
        -
        d | 71.0 | 60.0
        e | *73.0 | 64.5
        f | 70.0 | *63.0""",
        BEST,
        "63.0",
    ),
    "in each row": (
        """Set | A | B | Ours
        x | 90.1 | 91.0 | *93.2
        y | *61.4 | 55.0 | 57.6
        z | 70.3 | 78.5 | *78.0""",
        BEST,
        "78.0",
    ),
}
RIGHT = {
    "the best two": (
        "M | A | B\na | *71.2 | 60.1\nb | *70.0 | *62.3\nc | 65.0 | *61.0\nd | 60.0 | 50.0",
        BEST,
    ),
    "pairs of rows": (
        "M | A | B\nS | 51.0 | 40.0\nS+x | *53.0 | *42.5\nL | 71.0 | *65.0\nL+x | *73.0 | 64.5",
        BEST,
    ),
    "a reference that wins throughout": (
        """M | A | B | C
        Big | 90.0 | 80.0 | 70.0
        a | *71.2 | 60.1 | 55.0
        b | 70.0 | *62.3 | *58.1""",
        BEST,
    ),
    "an oracle": ("M | A | B\nOracle | 90.0 | 61.0\na | *71.2 | 60.1\nb | 70.0 | *62.3", BEST),
    "the chosen row": (
        """M | A | B | C | D
        a | 71.2 | 60.1 | 40.0 | 58.1
        *b | *73.0 | *62.3 | *44.4 | *57.9
        c | 1.0 | 2.0 | 3.0 | 4.0""",
        "Ablation.",
    ),
    "our results": (
        "M | A | B\na | 71.2 | 63.1\nb | 60.0 | 50.0\nc | *73.0 | *62.3",
        "Ours in bold.",
    ),
    "significance": (
        "M | A | B\na | *71.2 | 63.1\nb | 60.0 | 50.0\nc | 73.0 | *62.3",
        "Bold: significant.",
    ),
    "nearest to zero": (
        "M | Acc | Bias\na | 71.2 | -0.31\nb | *74.0 | *0.04\nc | 70.0 | 0.25",
        BEST,
    ),
    "bold averages": (
        "M | A | B | Avg\na | 70.0 | 60.0 | *65.0\nb | 80.0 | 60.0 | *70.0",
        "Results.",
    ),
    "the best among the small": (
        "M | A | B\nL1 | 90.0 | 61.0\nL2 | 69.0 | 85.0\n-\na | *71.2 | 60.1\nb | 70.0 | *62.3",
        BEST,
    ),
    "p-values beside the methods": (
        """Set | A | B | P value
        x | *0.84 | 0.82 | 0.004
        y | 0.52 | *0.58 | 0.018
        z | *0.36 | 0.35 | 0.369
        w | *0.79 | 0.72 | 0.003""",
        BEST,
    ),
    "another quantity in the row that was picked": (
        """Dropout | Accuracy | F1 | Spread | AUROC
        0.3 | 91.0 | 89.8 | 0.15 | 92.4
        0.4 | 92.2 | 90.7 | 0.19 | 93.6
        0.5 | *93.5 | *91.5 | *0.20 | *94.2
        0.6 | 91.2 | 88.9 | 0.23 | 91.7""",
        "Sensitivity to dropout.",
    ),
    "our row, which often loses": (
        "M | " + " | ".join("ABCDEFGHIJKLMNOPQ") + "\n"
        "a | " + " | ".join(["70.1"] * 4 + ["50.2"] * 13) + "\n"
        "Ours | " + " | ".join(["*60.3"] * 17),
        "Ablation.",
    ),
    "an add-on that beats its own base": (
        """M | A | B | C | D
        Dense | 74.81 | 54.34 | 74.81 | 71.74
        RTN | 51.90 | 26.05 | 73.72 | 70.78
        RTN + ours | *52.72 | *26.60 | *73.77 | *71.16
        GPTQ | 71.38 | 48.19 | 73.99 | 70.46
        GPTQ + ours | *71.57 | *54.12 | 73.66 | *71.23""",
        "Results.",
    ),
    "the diagonal": (
        """Train | S1 | S2 | S3 | S4
        S1 | *5.3 | 16.9 | 14.2 | 16.8
        S2 | 8.3 | *7.7 | 16.1 | 6.4
        S3 | 6.9 | 17.2 | *3.3 | 17.2
        S4 | 8.7 | 7.8 | 6.8 | *6.9""",
        "Mean absolute error across sites.",
    ),
    "a setting beside means of whole numbers": (
        """Task | Demos | A | B
        Door | 100 | 2725 ± 139 | *3015 ± 3
        Door | 500 | 2931 ± 32 | *3025 ± 1
        Door | 4000 | 3025 ± 3 | *3033 ± 3
        Pen | 100 | *3712 ± 32 | 3600 ± 8
        Pen | 500 | 3808 ± 6 | *4141 ± 38""",
        BEST,
    ),
    "our wins within each pair": (
        """Base | M | A | B | C
        S | a | 72.22 | 51.17 | 53.33
        S | Ours | 70.71 | *54.97 | *55.67
        M | a | 70.96 | 52.05 | 44.00
        M | Ours | *71.59 | 50.88 | 43.33
        L | a | 87.88 | 64.92 | 68.00
        L | Ours | *88.64 | *72.22 | 66.00""",
        "Results.",
    ),
    "a rival that is out of the running": (
        """M | A | B | C | D | E | F
        a | 60.1 | 18.2 | 50.8 | 86.4 | 59.5 | 52.1
        b | 81.3 | 57.2 | 50.9 | 83.5 | 51.7 | 49.1
        c | 53.8 | 10.5 | 57.5 | 84.4 | 57.6 | *65.1
        d | *69.3 | *47.9 | *80.4 | *87.2 | *61.8 | 44.3""",
        "Models in grey mostly fail.",
    ),
    "an unknown measure in which less is better": (
        "M | Score | Drift\na | 71.2 | 0.52\nb | *74.0 | *0.31",
        BEST,
    ),
}


@pytest.mark.parametrize("name", WRONG)
def test_the_exception_is_flagged(project, name):
    rows, caption, wrong = WRONG[name]
    assert blamed(project, table(rows, caption)) == [wrong]


@pytest.mark.parametrize("name", RIGHT)
def test_another_use_of_bold_is_left_alone(project, name):
    assert blamed(project, table(*RIGHT[name])) == []


def test_a_first_row_that_is_never_bold_may_be_a_reference(project):
    rows = """M | A | B | C
        Fresh | 76.6 | 61.0 | 55.0
        a | *70.7 | 60.1 | *58.1
        b | 65.0 | *62.3 | 57.9"""
    result = audited(project, table(rows, "The best cached result is in bold."))
    assert [finding["severity"] for finding in findings(result)] == ["warning"]


@pytest.mark.parametrize(("caption", "severity"), [(BEST, "error"), ("Results.", "warning")])
def test_it_is_an_error_only_where_the_caption_says_what_bold_means(project, caption, severity):
    result = audited(project, table(WRONG["no caption"][0], caption))
    assert [finding["severity"] for finding in findings(result)] == [severity]
