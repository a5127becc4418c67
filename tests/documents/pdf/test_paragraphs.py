import pytest

from tests.documents.files import At, headings, lines, pdf, places, prose, read, row, tables

FULL = "The forest was trained on all the day shift and"


def test_headings_paragraphs_and_lists(project):
    page = [
        At(72, 60, "Casting defects", 20),
        At(72, 85, "2.1 Results"),
        *lines(FULL, "its recall is 0.91.", "Another paragraph.", y=110),
        *lines("• one", "• two", y=160),
    ]
    document = read(project, "a.pdf", pdf([At(72, 99, "Preface.")], page))
    assert headings(document) == [(1, "Casting defects"), (3, "2.1 Results")]
    assert prose(document)[1:] == [
        f"{FULL} its recall is 0.91.",
        "Another paragraph.",
        "one",
        "two",
    ]
    assert [(at.page, at.line) for at in places(document, "0.91")] == [(2, None)]


def test_indents_nest_the_items_of_a_list(project):
    page = [At(x, 100 + 12 * n, f"- Item {n}") for n, x in enumerate([72, 90, 108, 90, 72, 90])]
    assert [item.depth for item in read(project, "a.pdf", pdf(page)).blocks] == [1, 2, 3, 2, 1, 2]


def test_two_columns_are_read_one_after_the_other(project):
    left, right = lines(*[FULL] * 20), lines("reached a recall of 0.91.", x=320)
    assert prose(read(project, "a.pdf", pdf(left + right))) == [
        " ".join([*[FULL] * 20, "reached a recall of 0.91."])
    ]


def test_a_sentence_runs_on_past_a_footnote_a_footer_and_a_header(project):
    def page(number, *drawn):
        return [At(72, 40, "Final report"), At(300, 760, f"Page {number} of 3"), *drawn]

    start = "On the night shift the forest has a recall of"
    pages = [
        page(1, *lines(FULL, start, y=680), At(72, 720, "A footnote.", 8)),
        page(2, At(72, 100, "0.91 in all.")),
        page(3, At(72, 100, "The end.")),
    ]
    document = read(project, "a.pdf", pdf(*pages))
    assert prose(document) == [f"{FULL} {start} 0.91 in all.", "A footnote.", "The end."]
    assert places(document, "0.91")[0].page == 2


def test_a_result_in_the_same_place_on_every_page_is_no_header(project):
    pages = [[At(72, 60, f"Recall: 0.9{n}"), At(72, 300, f"Shift {'ABC'[n]}.")] for n in range(3)]
    assert len(places(read(project, "a.pdf", pdf(*pages)), "Recall")) == 3


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("accu-", "racy", "accuracy"),
        ("F1-", "score", "F1-score"),
        ("ROC-", "AUC", "ROC-AUC"),
        ("cross-", "validation", "cross-validation"),
        ("day-", "shift", "day-shift"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(project, first, second, joined):
    document = read(project, "a.pdf", pdf(lines(f"{FULL} {first}", f"{second} is 0.91.")))
    assert prose(document) == [f"{FULL} {joined} is 0.91."]


@pytest.mark.parametrize("last", ["85. That is good.", "Table 3. It is long."])
def test_a_wrapped_sentence_starts_no_list_and_no_caption(project, last):
    assert prose(read(project, "a.pdf", pdf(lines(FULL, last)))) == [f"{FULL} {last}"]


@pytest.mark.parametrize("after", ["", ",", " and more"])
def test_a_footnote_mark_is_not_a_digit(project, after):
    mark = "/plain 7 Tf 4 Ts (2) Tj /plain 10 Tf 0 Ts"
    drawn = f"BT /plain 10 Tf 72 700 Td (F1 is 0.91) Tj {mark} ({after}) Tj ET"
    assert prose(read(project, "a.pdf", pdf([drawn]))) == [f"F1 is 0.91²{after}"]


def test_a_title_that_is_drawn_last_comes_first(project):
    document = read(project, "a.pdf", pdf([*lines(FULL, y=200), At(72, 100, "Validation", 20)]))
    assert [block.text.value for block in document.blocks] == ["Validation", FULL]


def test_typewritten_lines_are_a_printout(project):
    log = ["epoch 1 of 2 has an accuracy of 0.71 and", "epoch 2 of 2 has an accuracy of 0.81"]
    page = lines(FULL) + lines(*log, y=130, font="typewriter")
    printed = read(project, "a.pdf", pdf(page)).blocks[-1]
    assert (printed.role, printed.text.value) == ("printed", "\n".join(log))


def test_the_labels_of_an_included_plot_are_not_text(project):
    plot = [f"{80 + 9 * n} 500 m {89 + 9 * n} 600 l S" for n in range(12)]
    plot += [At(90, 200, "AUC = 0.55"), *row(300, "0.1", "0.3", "0.7", step=40)]
    document = read(project, "a.pdf", pdf([At(72, 100, "Recall is 0.91."), "/Form Do"], form=plot))
    assert prose(document) == ["Recall is 0.91."]


def test_axis_ticks_and_contents_are_no_table(project):
    page = [
        *row(100, "0.2", "0.4", "0.6", "0.8"),
        *row(112, "0.2", "0.4", "0.6", "0.8"),
        *lines("5.1 Accuracy . . . . . . . . . . . 12", "5.2 Recall ............ 14", y=300),
    ]
    document = read(project, "a.pdf", pdf(page))
    assert (tables(document), places(document, "Recall")) == ([], [])


def test_the_ticks_of_a_plot_are_no_text(project):
    page = lines("Accuracy", "0.9", "0.8", "0.7", "Epoch", "Recall", "0.91")
    words = " ".join(prose(read(project, "a.pdf", pdf(page)))).split()
    assert words == ["Accuracy", "Epoch", "Recall", "0.91"]
