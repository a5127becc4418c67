"""Plain text, the tables that programs print, and result tables in CSV."""

import pytest

from tests.documents.files import cells, headings, prose, read, spans, tables


def test_headings_wrapped_sentences_and_lists(project):
    text = """
        Results
        =======

        2.1 Night shift

        On the night shift the recall of the forest was
        0.91 in all.

        - first
          - second
    """
    document = read(project, "a.txt", text)
    assert headings(document) == [(1, "Results"), (3, "2.1 Night shift")]
    assert [(b.role, b.depth) for b in document.blocks[2:]] == [
        ("prose", 0),
        ("item", 1),
        ("item", 2),
    ]
    assert spans(document, "0.91") == [(7, 1, 5)]


def test_spaces_after_a_numbered_heading(project):
    assert headings(read(project, "a.txt", "3 Results  \n")) == [(2, "3 Results")]


def test_a_value_on_its_own_line_joins_its_label(project):
    assert prose(read(project, "a.txt", "Accuracy:\n\n0.91\n")) == ["Accuracy: 0.91"]


def test_colour_codes_are_dropped_and_columns_still_count_them(project):
    assert spans(read(project, "a.log", "\x1b[1mF1\x1b[0m: 0.91"), "F1: 0.91") == [(1, 5, 17)]


REPORT = [
    ["", "precision", "recall", "f1-score", "support"],
    ["Class 1", "0.90", "0.95", "0.92", "100"],
    ["accuracy", "", "", "0.88", "130"],
    ["macro avg", "0.85", "0.80", "0.82", "130"],
]
MODELS = [["Model", "Test F1"], ["Random forest", "0.91 ± 0.02"], ["SVM", "0.80 ± 0.03"]]
PRINTOUTS = {
    "scikit-learn": (
        "              precision    recall  f1-score   support\n\n"
        "     Class 1       0.90      0.95      0.92       100\n\n"
        "    accuracy                           0.88       130\n"
        "   macro avg       0.85      0.80      0.82       130\n",
        REPORT,
    ),
    "tabs": ("\n".join("\t".join(row) for row in MODELS), MODELS),
    "bars": (
        "+---------------+-------------+\n| Model         | Test F1     |\n"
        "+===============+=============+\n| Random forest | 0.91 ± 0.02 |\n"
        "| SVM           | 0.80 ± 0.03 |\n",
        MODELS,
    ),
    "knitr": ("\n".join(f"## {name:15}{value}" for name, value in MODELS), MODELS),
    "pandas, with a header of two words": (
        "      measure  baseline  other model\n"
        "0    accuracy     0.670        0.700\n"
        "1      recall     0.665        0.625\n",
        [
            ["", "measure", "baseline", "other model"],
            ["0", "accuracy", "0.670", "0.700"],
            ["1", "recall", "0.665", "0.625"],
        ],
    ),
    "columns one space apart": (
        "====== ======== ======\nModel  Accuracy Recall\n====== ======== ======\n"
        "Forest 0.96     0.57\nRidge  0.90     0.30\n",
        [["Model", "Accuracy", "Recall"], ["Forest", "0.96", "0.57"], ["Ridge", "0.90", "0.30"]],
    ),
    "a progress bar in the header": (
        "  Class      P mAP@.5 mAP@.5:.95: 100% 50/50 [07:41<00:00, 10.83it/s]\n"
        "    all   0.75   0.72       0.54\n",
        [["Class", "P", "mAP@.5", "mAP@.5:.95"], ["all", "0.75", "0.72", "0.54"]],
    ),
    "settings and remarks": (
        "Model          MAE    RMSE   Remark\n"
        "GLM (p=1.1)    1.5    2.5    linear\n"
        "Two-part       1.6    2.6    models E[y|y>0]\n",
        [
            ["Model", "MAE", "RMSE", "Remark"],
            ["GLM (p=1.1)", "1.5", "2.5", "linear"],
            ["Two-part", "1.6", "2.6", "models E[y|y>0]"],
        ],
    ),
}


@pytest.mark.parametrize("name", PRINTOUTS)
def test_aligned_lines_are_a_table(project, name):
    printed, expected = PRINTOUTS[name]
    document = read(project, "a.txt", printed.encode())
    assert cells(document) == expected
    assert tables(document)[0].header_rows == 1


@pytest.mark.parametrize(
    "text",
    [
        "Accuracy :   0.91\nKappa    :   0.55\n",
        "Epoch 1  loss: 0.31  acc: 0.90\nEpoch 2  loss: 0.21  acc: 0.92\n",
        "Scores\nForest accuracy - 90.8%\nSVM accuracy - 91.8%\n",
    ],
)
def test_names_with_their_values_are_no_table(project, text):
    document = read(project, "a.txt", text)
    assert (tables(document), prose(document)) == ([], [text.strip()])


@pytest.mark.parametrize("mark", [",", ";", "\t"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_result_table_as_spreadsheets_save_it(project, mark, encoding):
    text = 'Final scores||\r\n||\r\nModel|P|R\r\n"Naïve ""A""\r\nB"|0.9|0.9\r\nSVM||0.9\r\n'
    document = read(project, "a.csv", text.replace("|", mark).encode(encoding))
    assert prose(document) == ["Final scores"]
    assert cells(document) == [
        ["Model", "P", "R"],
        ['Naïve "A"\r\nB', "0.9", "0.9"],
        ["SVM", "", "0.9"],
    ]
    assert spans(document, "0.9") == [(5, 4, 7), (5, 8, 11), (6, 6, 9)]


def test_decimal_commas_do_not_part_cells(project):
    document = read(project, "a.csv", "Model;F1\nSVM;0,91\n")
    assert cells(document) == [["Model", "F1"], ["SVM", "0,91"]]


@pytest.mark.parametrize(
    "text",
    [
        "===== ========\nModel Macro F1\n===== ========\nk NN  0.91\n===== ========\n",
        "Intro\n\n  Model   Macro F1\n  ------- ----------\n  k NN    0.91\n",
    ],
)
def test_rules_mark_the_columns_of_even_one_value(project, text):
    assert cells(read(project, "a.rst", text)) == [["Model", "Macro F1"], ["k NN", "0.91"]]
