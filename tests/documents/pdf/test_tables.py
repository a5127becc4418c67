"""No table here has rules, and each is drawn in the order in which Word and LaTeX draw."""

import pytest

from tests.documents.files import At, cells, lines, pdf, places, prose, read, row, tables

PLAIN = [["Model", "Recall", "F1"], ["Random forest", "0.91", "0.81"], ["SVM", "0.72", "0.62"]]


def drawn(rows, y=100, **place):
    return [at for index, texts in enumerate(rows) for at in row(y + 14 * index, *texts, **place)]


def wrapped(rows, lift):
    """Cells break at `/`. `lift` is 0 for cells at the top of their row, and 1 at the bottom."""
    page, y = [], 100
    for texts in rows:
        tallest = max(text.count("/") for text in texts)
        for column, text in enumerate(texts):
            top = y + 12 * lift * (tallest - text.count("/"))
            page += lines(*text.split("/"), x=72 + 110 * column, y=top)
        y += 12 * tallest + 18
    return page


def test_a_table_between_paragraphs_takes_its_caption(project):
    page = [
        At(72, 60, "These are the scores."),
        At(150, 80, "TABLE II", 8),
        At(108, 89, "SCORES ON THE NIGHT SHIFT", 8),
        *drawn(PLAIN, 106),
        At(72, 160, "They are good."),
    ]
    document = read(project, "a.pdf", pdf(page))
    assert cells(document) == PLAIN
    assert tables(document)[0].caption.value == "TABLE II SCORES ON THE NIGHT SHIFT"
    assert prose(document) == ["These are the scores.", "They are good."]


@pytest.mark.parametrize("lift", [0, 0.5, 1])
def test_wrapped_cells_and_headers(project, lift):
    rows = [
        ["Model", "Balanced/accuracy", "Settings", "Macro/F1"],
        ["Logistic/regression", "0.83", "C = 10", "0.73"],
        ["Forest", "0.84/(0.03)", "depth = 8/trees = 50/gini", "0.74"],
        ["Boosted/decision/trees", "0.85", "defaults", "0.75/(0.02)"],
    ]
    document = read(project, "a.pdf", pdf(wrapped(rows, lift)))
    assert cells(document) == [[text.replace("/", " ") for text in texts] for texts in rows]


def test_words_and_numbers_that_a_narrow_cell_cuts(project):
    rows = [["Model", "Accurac/y", "Recall"], ["A", "0.83/61", "0.71/25"], ["B", "0.85", "0.7"]]
    page = [At(72, 60, "Accuracy is below."), *wrapped(rows, 0)]
    assert cells(read(project, "a.pdf", pdf(page))) == [
        [text.replace("/", "") for text in texts] for texts in rows
    ]


def test_groups_of_columns_and_of_rows(project):
    page = [
        *row(86, "Validation", "Test", left=205, step=180),
        *drawn(
            [
                ["Model", "P", "R", "P", "R"],
                ["Baselines"],
                ["SVM", "0.1", "0.2", "0.3", "0.5"],
                ["Ours"],
                ["Forest", "0.6", "", "0.8", "0.9"],
            ]
        ),
    ]
    document = read(project, "a.pdf", pdf(page))
    assert tables(document)[0].header_rows == 2
    assert cells(document) == [
        ["", "Validation", "Validation", "Test", "Test"],
        ["Model", "P", "R", "P", "R"],
        ["Baselines", "", "", "", ""],
        ["SVM", "0.1", "0.2", "0.3", "0.5"],
        ["Ours", "", "", "", ""],
        ["Forest", "0.6", "", "0.8", "0.9"],
    ]


def test_a_label_centred_on_its_rows_holds_for_each(project):
    page = row(100, "Data", "Model", "MAE")
    for y, name in ((114, "North"), (156, "South")):
        body = [["", model, f"{y}.{index}"] for index, model in enumerate("ABC")]
        page += [At(72, y + 14, name), *drawn(body, y)]
    labels = [texts[:2] for texts in cells(read(project, "a.pdf", pdf(page)))[1:]]
    assert labels == [[name, model] for name in ("North", "South") for model in "ABC"]


def test_a_row_of_words_does_not_end_the_table(project):
    rows = [*PLAIN[:2], ["Majority", "not run", "not run"], PLAIN[2]]
    assert cells(read(project, "a.pdf", pdf(drawn(rows)))) == rows


@pytest.mark.parametrize("split", [1, 2])
def test_a_table_goes_on_over_a_page_break(project, split):
    pages = [[*drawn(PLAIN[:split], 700), At(300, 760, "1")], drawn(PLAIN[split:], 60)]
    document = read(project, "a.pdf", pdf(*pages))
    assert cells(document) == PLAIN
    assert places(document, "0.72")[0].page == 2


@pytest.mark.parametrize("place", [{"left": 350}, {"y": 170}])
@pytest.mark.parametrize("size", [2, 3])
def test_neighbouring_tables_stay_apart(project, place, size):
    other = [["Model", "MAE", "RMSE"], ["Ridge", "1.5", "2.5"], ["Lasso", "1.6", "2.6"]][:size]
    document = read(project, "a.pdf", pdf(drawn(PLAIN[:size]) + drawn(other, **place)))
    found = [[[cell.value for cell in texts] for texts in table.rows] for table in tables(document)]
    assert found == [PLAIN[:size], other]


def test_a_long_title_of_rows_does_not_end_the_table(project):
    title = ["Zero-shot transfer, with no training on the target:", "", ""]
    rows = [*PLAIN, title, ["Boosting", "0.88", "0.79"]]
    assert cells(read(project, "a.pdf", pdf(drawn(rows)))) == rows


def test_a_thin_space_parts_only_thousands(project):
    page = [
        *drawn([PLAIN[0], ["SVM", "0.72", "31"], PLAIN[1]]),
        At(252 + 11.2 + 2.2, 114, "166.13"),
    ]
    page.sort(key=lambda at: (at.y, at.x))
    *row, last = cells(read(project, "a.pdf", pdf(page)))[1]
    assert (row, last.replace("\u2009", "")) == (["SVM", "0.72"], "31166.13")


def test_a_space_in_a_cell_parts_only_thousands(project):
    rows = [["Metric", "Value"], ["RMSE", "27 202 612"], ["MAE", "16 352 092"]]
    found = cells(read(project, "a.pdf", pdf(drawn(rows))))
    assert [[cell.replace("\u2009", " ") for cell in row] for row in found] == rows


def test_a_table_that_is_drawn_column_by_column(project):
    page = sorted(drawn(PLAIN), key=lambda at: at.x)
    assert cells(read(project, "a.pdf", pdf(page))) == PLAIN


def test_a_sideways_table(project):
    assert cells(read(project, "a.pdf", pdf(["0 1 -1 0 792 0 cm", *drawn(PLAIN)]))) == PLAIN


@pytest.mark.parametrize("font", ["typewriter", "plain"])
def test_a_pasted_classification_report(project, font):
    printed = [
        "              precision    recall  f1-score   support",
        "     Class 1       0.90      0.95      0.92       100",
        "    accuracy                           0.88       130",
        "   macro avg       0.85      0.80      0.82       130",
    ]
    assert cells(read(project, "a.pdf", pdf(lines(*printed, font=font)))) == [
        ["", "precision", "recall", "f1-score", "support"],
        ["Class 1", "0.90", "0.95", "0.92", "100"],
        ["accuracy", "", "", "0.88", "130"],
        ["macro avg", "0.85", "0.80", "0.82", "130"],
    ]


@pytest.mark.parametrize("value", ["3.1 x 10^-5", "+3.8% / +6.9%", ".848 (.846, .851)"])
def test_a_value_of_several_words_is_one_cell(project, value):
    rows = [["Model", "First", "Second"], ["A", value, value], ["B", value, value]]
    assert cells(read(project, "a.pdf", pdf(drawn(rows, step=120)))) == rows


def test_a_wide_space_does_not_part_a_value_from_its_interval(project):
    page = [*drawn(PLAIN), At(72 + 180 + 19.5 + 8, 114, "(0.79, 0.83)")]
    page.sort(key=lambda at: (at.y, at.x))
    assert cells(read(project, "a.pdf", pdf(page)))[1] == [*PLAIN[1][:2], "0.81 (0.79, 0.83)"]
