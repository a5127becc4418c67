import pytest

from tests.claims.reading import claims, is_firm, values
from tests.claims.tables.test_tables import table


def others(text):
    found = (claim for claim in claims(text) if claim.reading.metric == "other")
    return "; ".join(f"{claim.name.words} {claim.number.text}" for claim in found)


@pytest.mark.parametrize(
    ("title", "rows", "expected"),
    [
        ("Runs", ["Model|F1|Coverage", "A|0.7|0.93"], "Coverage 0.93"),
        ("Runs", ["Model|ARC|gsm8k", "A|62.8|61.2"], "ARC 62.8; gsm8k 61.2"),
        ("Runs", ["Metric|Value", "Recall|0.8", "Faithfulness|0.95"], "Faithfulness 0.95"),
        ("Runs", ["|SVM|KNN", "Stability|0.8|0.7"], "Stability 0.8; Stability 0.7"),
        ("Results", ["Prompt|Map|Text", "Plain|17.9|33.0"], "Map 17.9; Text 33.0"),
        ("Accuracy", ["Method|TRE [mm]|ASD", "A|1.9|0.4"], "TRE [mm] 1.9; ASD 0.4"),
        ("Runs", ["Model|Year|Rank|Params (M)|lr|Trees|F1", "A|2020|1|2.5|0.1|50|0.7"], ""),
        ("Runs", ["Model|F1|F1-Thresh|Std", "A|0.7|0.45|0.02"], ""),
        ("Runs", ["Model|F1|F1−", "A|0.47|0.77"], "F1− 0.77"),
        ("Runs", ["Model|P@5|R@5", "A|0.20|0.24"], ""),
        ("Hyperparameters", ["Model|Shrinkage|Mix", "A|0.1|0.8"], ""),
        ("Dataset statistics", ["Corpus|Density", "A|0.12"], ""),
        ("Prices", ["Model|Input|Output", "A|0.50|1.50"], ""),
        ("Runs", ["Town|Rainfall", "A|3.2"], ""),
    ],
)
def test_a_result_in_another_metric_is_named_by_its_label(title, rows, expected):
    assert others(f"## {title}\n\n{table(*rows)}") == expected


@pytest.mark.parametrize("header", ["Run|SVM|Tinynet", "Run|Overall|Birds", "Run|Train|Shifted"])
def test_a_known_column_shows_that_the_title_names_the_metric(header):
    assert values("## Accuracy\n\n" + table(header, "a|0.9|0.8")) == "accuracy 0.9; accuracy 0.8"


@pytest.mark.parametrize(
    "rows", [["in|p|s+p|z+r", "a|0.4|0.5|0.6"], ["Factor|F(2,31)", "a|7.4"], ["η|κ", "0.1|0.2"]]
)
def test_a_letter_alone_is_no_metric(rows):
    assert claims(table(*rows)) == []


def test_the_words_of_its_own_name_cast_no_doubt():
    [claim] = claims(table("Model|Test faithfulness", "SVM|0.95"))
    assert is_firm(claim)
    assert (claim.reading.model, claim.reading.split) == ("SVM", "test")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Accuracy: 0.91", "Average confidence: 0.952"], "Average confidence 0.952"),
        (["Coverage: 71%", "Samples: 200", "Recall: 0.8"], "Coverage 71%"),
        (["Accuracy: 0.91", "Learning rate: 0.01", "Dropout: 0.3"], ""),
        (["Shrinkage: 0.1", "Mix: 0.8"], ""),
        (["Shrinkage: 0.1", "Then we tested it", "Recall: 0.8"], ""),
    ],
)
def test_a_named_value_is_a_result_only_among_results(lines, expected):
    assert others("".join(f"- {line}\n" for line in lines)) == expected


def test_the_weights_of_losses_are_no_results():
    assert values("## Loss weights\n\n- box loss: 7.5\n- cls loss: 0.5") == ""


def test_a_bar_after_an_epochs_value_is_passed_over():
    text = "```\nRecall progression:\nEpoch 5:  91.52% ▓▓▓▓▓▓▓▓▓░\n```"
    assert values(text) == "recall 91.52%"


@pytest.mark.parametrize(
    ("caption", "expected"),
    [("Returns per game.", "Ant 5.1; AS 2.0; Ant 4.3; AS 1.2"), ("Dataset statistics.", "")],
)
def test_a_captioned_block_of_decimals_is_results_whatever_the_heading(caption, expected):
    rows = table("Budget|Ant|AS", "small|5.1|2.0", "large|4.3|1.2")
    assert others(f"## Setup\n\nTable 1: {caption}\n\n{rows}") == expected


def test_a_header_may_name_a_result_with_its_spread():
    assert others(table("Model|MRE (SD)", "A|7.69 (5.24)")) == "MRE (SD) 7.69"


@pytest.mark.parametrize(
    "rows",
    [
        ["Method|A→P|A→R|P→R", "a|71.2|75.0|77.3"],
        ["Method|EMDmax|SpMax", "a|0.4|0.5"],
        ["Method|Birds", "swinMAE|0.4"],
        ["Method|Birds", "MAE (He et al., 2022)|0.4", "DINO (Caron et al., 2021)|0.5"],
    ],
)
def test_initials_inside_another_name_are_no_metric(rows):
    assert {claim.reading.metric for claim in claims(table(*rows))} == {"other"}


def test_a_metric_in_the_corner_stands_over_every_column():
    found = claims(table("Accuracy (%)|Birds|Cars", "ResNet|91.2|95.1"))
    assert [claim.reading.metric for claim in found] == ["accuracy"] * 2
    found = claims(table("Recall|Coverage", "0.91|0.4"))
    assert [claim.reading.metric for claim in found] == ["recall", "other"]


def test_a_whole_number_with_a_spread_is_a_result():
    assert others(table("Model|Control|Trees", "A|855 ± 50|200")) == "Control 855"
