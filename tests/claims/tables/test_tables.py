"""Tables of results, and tables that only look like them."""

import pytest

from tests.claims.reading import DECLARED, claims, is_firm, parts, values


def table(*rows):
    """A Markdown table from rows whose cells are parted by `|`."""
    header, *body = rows
    lines = [header, "|".join("-" for _ in header.split("|")), *body]
    return "".join(f"|{line}|\n" for line in lines)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Model|Recall|F1", "SVM|0.8|0.7"], "recall 0.8; f1 0.7"),
        (
            ["Model|Support|Cost|Margin|F1|Improvement", "SVM|50|0.4|0.2|0.7|0.1"],
            "other 0.4; other 0.2; f1 0.7",
        ),
        (
            ["Model|Rent (MSE)|CV RMSE|Topic Acc.", "A|9.0|3.0|0.8"],
            "mse 9.0; rmse 3.0; accuracy 0.8",
        ),
        (
            ["Metric|Value|Comment", "Recall|0.8|misses 20% of 50", "Loss|0.3|"],
            "recall 0.8; loss 0.3",
        ),
        (["Model|F1", "Linear|", "A|0.7", "…|…", "B|—", "C|n/a"], "f1 0.7"),
        (["Model|Recall", "SVM|0.64 (64%)"], "recall 0.64; recall 64%"),
        (
            ["Model|Accuracy", "SVM|83.10", "KNN|100%", "RF|95"],
            "accuracy 83.10; accuracy 100%; accuracy 95",
        ),
        (["Model|Acc / F1", "SVM|0.9 / 0.8"], "accuracy 0.9; f1 0.8"),
        (["Model|Result", "SVM|91% accuracy", "KNN|F1: 0.8"], "accuracy 91%; f1 0.8"),
        (
            ["Model|F1", "A|**0.91** ✅", "B|0.88 on test", "C|91.2 (+1.3)"],
            "f1 0.91; f1 0.88; f1 91.2",
        ),
        (["Model|P|R|F", "SVM|0.9|0.8|0.85"], "precision 0.9; recall 0.8; f1 0.85"),
        (["Model|AP|AP50", "A|51.4|69.7"], "map 51.4; map 69.7"),
        (["|Baseline|SVM", "MAE (test, n=500)|S$173,880|S$39,942"], "mae 173,880; mae 39,942"),
        (["Metric|Target|Achieved", "Recall|> 0.8|0.85"], "recall 0.85"),
        (
            ["Model|Epochs|F1", *(f"M{n}|{n}0|0.{n}" for n in range(1, 5))],
            "f1 0.1; f1 0.2; f1 0.3; f1 0.4",
        ),
        (
            ["Epoch|Loss|Val acc", *(f"{n}|0.9|0.{n}" for n in range(1, 6))],
            "loss 0.9; accuracy 0.5",
        ),
        (["Feature|Coefficient|p", "age|0.31|0.04"], ""),
        (["|age|income", "count|500|500", "mean|0.41|0.62", "std|0.1|0.2"], ""),
        (["Kernel|Time (ms)|Speed-up", "naive|3.2|1.0"], ""),
    ],
)
def test_values(rows, expected):
    assert values(table(*rows)) == expected


def test_a_percent_sign_in_the_header_is_each_values():
    [claim] = claims(table("Model|Recall (%)", "SVM|83.1"))
    assert claim.number.percent


def test_a_wrong_header_is_read_as_written():
    assert values(table("Model|MAE|MAE", "SVM|3.0|4.1")) == "mae 3.0; mae 4.1"


def test_rows_and_columns_each_give_a_part_of_the_reading():
    text = table("Model|Train F1|Test F1", "SVM|0.9|0.7", "GBM|0.95|0.8")
    assert parts(text, "model") == ["SVM", "SVM", "Gradient Boosting", "Gradient Boosting"]
    assert parts(text, "split") == ["train", "test"] * 2
    assert all(map(is_firm, claims(text, DECLARED)))


def test_a_column_of_thresholds_or_folds_is_no_value():
    assert parts(table("Threshold|Recall", "0.3|0.9", "0.5|0.7"), "threshold") == [0.3, 0.5]
    assert parts(table("Fold|Recall", "1|0.9", "2|0.7", "Mean|0.8"), "fold") == ["1", "2", None]


@pytest.mark.parametrize(
    "label",
    [
        "F1 (threshold = 0.3)",
        "F1 (threshold: 0.3)",
        "F1 [at threshold=0.3]",
        "F1 at threshold = 0.3",
        "F1, threshold=0.3",
        "F1 @ threshold=0.3",
    ],
)
def test_a_label_may_give_its_metrics_threshold(label):
    for text in table("Metric|Test", f"{label}|0.54"), table(f"Model|{label}", "SVM|0.54"):
        assert (values(text), parts(text, "threshold")) == ("f1 0.54", [0.3])


def test_a_column_of_deviations_holds_spreads():
    text = table("Model|Mean F1|F1 std", "SVM|0.71|0.02")
    assert (values(text), values(text, kind="spread")) == ("f1 0.71", "f1 0.02")


@pytest.mark.parametrize(
    "lead",
    [
        "Accuracy by model:",
        "### Accuracy",
        "The table compares the accuracy of both.",
        "Table 2 gives the accuracy. The rest is in the appendix.",
    ],
)
def test_a_metric_may_be_named_above_the_table(lead):
    text = f"{lead}\n\n" + table("Model|Overall|Red round", "SVM|99.5%|98.0%")
    assert values(text) == "accuracy 99.5%; accuracy 98.0%"


@pytest.mark.parametrize(
    ("lead", "rows"),
    [
        ("We rely on accuracy.", ["Feature|Pull", "age|0.31"]),
        ("F1 matters most.", ["Example|Truth|Model's output", "id 4|fraud|0.067"]),
    ],
)
def test_a_table_of_something_else_takes_no_metric_from_above(lead, rows):
    assert values(f"{lead}\n\n{table(*rows)}") == ""


def test_html_with_spanning_headers():
    text = """
        <table>
        <tr><th rowspan="2">Model</th><th colspan="2">Validation</th><th colspan="2">Test</th></tr>
        <tr><th>F1</th><th>AUC</th><th>F1</th><th>AUC</th></tr>
        <tr>
        <td>SVM</td>
        <td>0.1</td>
        <td>0.2</td><td>0.3</td><td>0.4</td></tr>
        </table>
    """
    assert values(text) == "f1 0.1; roc_auc 0.2; f1 0.3; roc_auc 0.4"
    assert parts(text, "split") == ["validation", "validation", "test", "test"]
    assert [claim.location.line for claim in claims(text)] == [6, 7, 7, 7]


def test_latex_with_a_title_row_and_a_row_over_several_lines():
    text = r"""
        \begin{tabular}{llcc}
        \multicolumn{4}{c}{Results on the test set} \\
        Model & Class & Precision
          & Recall \\
        \multirow{2}{*}{SVM} & fraud & 0.57 &
          0.80 \\
         & legitimate & 0.99 & 0.97 \\
        \end{tabular}
    """
    found = [claim.reading for claim in claims(text, DECLARED, name="report.tex")]
    assert [(claim.metric, claim.label) for claim in found] == [
        ("precision", "1"),
        ("recall", "1"),
        ("precision", "0"),
        ("recall", "0"),
    ]
    assert {(claim.model, claim.split) for claim in found} == {("SVM", "test")}


def cells(text):
    found = claims(text, DECLARED, "count")
    return {
        (claim.reading.param("true"), claim.reading.param("predicted")): int(claim.number.value)
        for claim in found
    }, any("either_way" in claim.cues for claim in found)


WORKED = {("1", "1"): 40, ("1", "0"): 10, ("0", "1"): 30, ("0", "0"): 920}


@pytest.mark.parametrize(
    "rows",
    [
        ["|Predicted fraud|Predicted legitimate", "Actual fraud|40|10", "Actual legitimate|30|920"],
        ["|Actual fraud|Actual legitimate", "Predicted fraud|40|30", "Predicted legitimate|10|920"],
        [
            "|Predicted fraud|Predicted legitimate|Total",
            "True fraud|40 (TP)|10 (FN)|50",
            "True legitimate|30 (FP)|920 (TN)|950",
        ],
    ],
)
def test_confusion_matrix(rows):
    found, is_either_way = cells(table(*rows))
    assert {cell: found[cell] for cell in WORKED} == WORKED
    assert not is_either_way


def test_a_matrix_that_names_no_axis_may_be_either_way():
    text = "Confusion matrix:\n\n" + table("|fraud|legitimate", "fraud|40|10", "legitimate|30|920")
    assert cells(text) == (WORKED, True)


def test_counts_beside_metrics():
    text = table("Model|TP|FN|Recall", "SVM|40|10|0.80")
    assert (values(text), values(text, kind="count")) == ("recall 0.80", "tp 40; fn 10")


def test_a_table_of_sizes_counts_examples_and_not_features():
    text = table("|Train|Test", "Rows|800|200", "Features|12|12")
    assert values(text, kind="count") == "examples 800; examples 200"


def test_a_column_of_changes_holds_differences():
    text = table("Metric|SVM|Forest|Change", "Recall|0.70|0.75|+0.05")
    [change] = claims(text, DECLARED, "difference")
    assert (change.reading.metric, change.reading.model, change.against) == (
        "recall",
        "Forest",
        "SVM",
    )


@pytest.mark.parametrize(
    ("lead", "filler", "is_partial"),
    [("Results:", [], False), ("Results:", ["...|..."], True), ("The top 5 classes:", [], True)],
)
def test_a_table_may_show_only_some_classes(lead, filler, is_partial):
    text = f"{lead}\n\n" + table("Class|Recall", "cat|0.9", *filler, "macro avg|0.6")
    found = [(claim.reading.metric, "partial" in claim.cues) for claim in claims(text)]
    assert found == [("recall", is_partial)] * 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("| a | 0.81 |\n| b | 0.90 |\n| Total | 1.71 |", "accuracy 0.81; accuracy 0.90"),
        (
            "| a | 0.81 |\n| b | 0.90 |\n| Total | 0.85 |",
            "accuracy 0.81; accuracy 0.90; accuracy 0.85",
        ),
    ],
)
def test_a_total_is_a_value_unless_it_is_a_sum(rows, expected):
    assert values(f"| Site | Accuracy |\n|---|---|\n{rows}") == expected


def test_a_negated_percentage_error_is_a_claim():
    assert values("| | Ridge |\n|---|---|\n| test_MAPE | -0.078 |") == "mape -0.078"


def test_a_unit_that_we_do_not_know_leaves_a_value():
    assert values("| Model | MAE |\n|---|---|\n| Ridge | 3.25 jours |") == "mae 3.25"


@pytest.mark.parametrize(
    ("text", "part", "expected"),
    [
        (
            "| Model | F1 (macro / micro) |\n|-|-|\n| SVM | 0.7 / 0.8 |",
            "variant",
            ["macro", "micro"],
        ),
        ("| Model | Score |\n|-|-|\n| F1 | |\n| SVM | 0.8 |", "metric", ["f1"]),
        ("| Model | F1 (CV test) |\n|-|-|\n| SVM | 0.8 |", "split", ["cv"]),
        ("| IoU | mAP |\n|-|-|\n| 0.5-0.95 | 0.42 |", "params", [(("iou", "0.5:0.95"),)]),
        (
            "| | Test | | Train | |\n|-|-|-|-|-|\n| Model | F1 | AUC | F1 | AUC |\n"
            "| SVM | 0.7 | 0.8 | 0.9 | 0.95 |",
            "split",
            ["test", "test", "train", "train"],
        ),
    ],
)
def test_a_label_that_stands_over_several_values(text, part, expected):
    assert [getattr(claim.reading, part) for claim in claims(text, DECLARED)] == expected
