import random
from statistics import fmean

import pytest

from tests.support import confusion_table
from tests.verify.report.papers import audited, blamed, findings, table

WRONG = {
    "a row of averages": (
        """Task | A | B | C
        x | 70.0 | 71.5 | 80.0
        y | 60.0 | 64.5 | 50.0
        -
        Mean | 65.0 | 68.0 | 66.0""",
        ["66.0"],
    ),
    "one of two rows": (
        """Model | A | B | C | Avg
        Base | 61.2 | 48.7 | 70.4 | 60.1
        Ours | 63.9 | 54.1 | 71.0 | 64.0""",
        ["64.0"],
    ),
    "the average comes first, after a size": (
        """Model | Size | Avg | A | B | C
        a | 1.3 | 70.0 | 60.0 | 70.0 | 80.0
        b | 2.7 | 67.0 | 57.0 | 66.0 | 78.0
        c | 6.7 | 73.0 | 62.0 | 72.0 | 82.0""",
        ["73.0"],
    ),
    "one average for each metric": (
        """Model | X Acc | X F1 | Y Acc | Y F1 | Avg. Acc | Avg. F1
        a | 70.0 | 81.0 | 60.0 | 75.0 | 65.0 | 78.0
        b | 72.0 | 83.0 | 64.0 | 79.0 | 68.0 | 80.0
        c | 74.0 | 85.0 | 62.0 | 71.0 | 68.0 | 78.0""",
        ["80.0"],
    ),
    "one average for each group of rows": (
        """Set | A | B | C
        x | 0.70 | 0.80 | 0.55
        y | 0.50 | 0.60 | 0.35
        Average | 0.60 | 0.70 | 0.45
        -
        z | 0.20 | 0.90 | 0.75
        w | 0.40 | 0.60 | 0.45
        Average | 0.30 | 0.57 | 0.60""",
        ["0.57"],
    ),
    "with spreads": (
        """Model | A | B | Average
        a | 80.10 ± 0.3 | 60.30 ± 0.2 | 70.20
        b | 82.50 ± 0.1 | 61.50 ± 0.4 | 72.00
        c | 84.20 ± 0.2 | 66.40 ± 0.3 | 75.03""",
        ["75.03"],
    ),
    "the only row lies outside its cells": (
        "Model | A | B | C | Avg.\nOurs | 71.2 | 74.5 | 73.0 | 76.9",
        ["76.9"],
    ),
}
RIGHT = {
    "a count in the row of averages": """Class | N | P | R | A | B | C
        cat | 8 | 0.812 | 0.750 | 0.901 | 0.512 | 0.333
        dog | 3 | 0.758 | 0.896 | 0.925 | 0.664 | 0.471
        Average | 11 | 0.785 | 0.823 | 0.913 | 0.588 | 0.402""",
    "a task that sounds like a change": """M | A | B | Cell Diff. | C | Mean
        a | 0.280 | 0.457 | 0.122 | 0.405 | 0.316
        b | 0.170 | 0.090 | 0.127 | 0.120 | 0.127
        c | 0.056 | 0.336 | 0.256 | 0.375 | 0.256
        d | 0.029 | 0.138 | 0.068 | 0.038 | 0.068""",
    "a way of pooling": """Pooling | A | B | C
        masked mean | 0.580 | 0.597 | 0.868
        gating | 0.573 | 0.583 | 0.871
        masked mean | 0.627 | 0.633 | 0.657
        attention | 0.609 | 0.622 | 0.649
        masked mean | 0.600 | 0.608 | 0.856""",
    "weighted": """M | A | B | Avg
        a | 70.0 | 40.0 | 67.0
        b | 80.0 | 60.0 | 78.0
        c | 75.0 | 74.0 | 74.9""",
    "weighted, and near the plain mean in some rows": """M | A | B | Avg
        a | 70.0 | 70.4 | 70.2
        b | 80.2 | 80.0 | 80.1
        c | 60.0 | 60.6 | 60.2
        d | 90.0 | 70.0 | 82.0""",
    "geometric": """M | A | B | Mean
        a | 90.0 | 40.0 | 60.0
        b | 80.0 | 20.0 | 40.0
        c | 50.0 | 50.0 | 50.0""",
    "of some columns": """M | A | B | C | Time | Avg
        a | 70.0 | 60.0 | 50.0 | 12.5 | 60.0
        b | 72.0 | 63.0 | 51.0 | 48.1 | 62.0""",
    "a gap": """M | A | B | C | Avg
        a | 70.0 | 60.0 | 50.0 | 60.0
        b | 72.0 | 63.0 | 51.0 | 62.0
        c | 75.0 | -- | 55.0 | 43.3""",
    "rounded": """M | A | B | Avg
        a | 70.1 | 60.1 | 65.2
        b | 71.3 | 62.2 | 66.7
        c | 50.0 | 40.0 | 45.0""",
    "a mean of something else": "Set | Min | Max | Depth | Avg. length\na | 4.0 | 9.0 | 5.5 | 31.2",
}


@pytest.mark.parametrize("name", WRONG)
def test_the_exception_is_flagged(project, name):
    rows, wrong = WRONG[name]
    assert blamed(project, table(rows)) == wrong


@pytest.mark.parametrize("name", RIGHT)
def test_another_kind_of_mean_is_left_alone(project, name):
    assert blamed(project, table(RIGHT[name])) == []


@pytest.mark.parametrize("seed", range(8))
def test_rounding_never_draws_a_finding_and_a_slip_always_does(project, seed):
    draw = random.Random(seed)
    values = [[draw.uniform(20, 90) for _ in range(3 + seed)] for _ in range(5)]
    header = " | ".join(["Model", *(f"T{index}" for index in range(3 + seed)), "Avg."])

    def paper(slip):
        rows = [[*row, fmean(row) + slip * (index == 2)] for index, row in enumerate(values)]
        lines = (" | ".join(["m", *(f"{value:.1f}" for value in row)]) for row in rows)
        return table("\n".join([header, *lines]))

    assert blamed(project, paper(0)) == []
    assert blamed(project, paper(0.5)) == [f"{fmean(values[2]) + 0.5:.1f}"]


def test_a_wrong_average_is_one_finding_though_it_is_bold_and_quoted(project):
    rows = """Model | A | B | Avg.
        One | *70.0 | 60.0 | *65.0
        Two | 62.0 | *66.0 | 64.0
        Three | 50.0 | 40.0 | 45.0
        Ours | 68.0 | 58.0 | 66.0"""
    result = audited(project, table(rows, "Best in bold."))
    (finding,) = findings(result)
    claim = next(claim for claim in result["claims"] if claim["id"] in finding["claims"])
    assert (finding["rule"], claim["text"], claim["verdict"]) == (
        "wrong-average",
        "66.0",
        "unchecked",
    )
    assert claim["evidence"] == {"kind": "report", "path": "paper.tex", "key": None}


def test_a_cell_that_the_predictions_call_wrong_is_not_blamed_again(project):
    project.write("predictions.csv", confusion_table(tp=40, fn=10, fp=30, tn=920))
    project.manifest("""
        task: binary
        positive: 1
        threshold: 0.5
        predictions: [{file: predictions.csv, model: Forest}]
        reports: [paper.tex]
    """)
    rows = """Model | Accuracy | Recall | Avg.
        Cited A | 0.900 | 0.700 | 0.800
        Cited B | 0.920 | 0.600 | 0.760
        Forest | 0.960 | 0.850 | 0.880"""
    project.write("paper.tex", table(rows))
    result = project.check(".")
    assert findings(result) == []
    assert [claim["text"] for claim in result["claims"] if claim["verdict"] == "mismatch"] == [
        "0.850"
    ]


def test_a_row_with_a_gap_is_never_blamed(project):
    rows = """M | A | B | C | Avg
        a | 70.0 | 60.0 | 50.0 | 60.0
        b | 72.0 | 63.0 | 51.0 | 62.0
        c | 75.0 | -- | 55.0 | 65.0
        d | 76.0 | -- | 58.0 | 65.3"""
    assert blamed(project, table(rows)) == []
