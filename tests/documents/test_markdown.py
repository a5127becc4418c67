import pytest

from metricaudit.documents.model import Comment, Picture
from tests.documents.files import cells, headings, prose, read, spans, tables


def test_blocks_keep_their_roles_and_depths(project):
    text = "Title\n=====\n\n## Part {#sec-part}\n\nWords.\n\n- outer\n  - inner\n\n<!-- aside -->\n"
    document = read(project, "a.md", text + "\n![loss curve](loss.png)\n")
    *_, words, outer, inner, comment, picture = document.blocks
    assert headings(document) == [(1, "Title"), (2, "Part")]
    assert [(b.role, b.depth) for b in (words, outer, inner)] == [
        ("prose", 0),
        ("item", 1),
        ("item", 2),
    ]
    assert (type(comment), comment.text.value) == (Comment, " aside ")
    assert (type(picture), picture.text.value) == (Picture, "loss curve loss.png")


@pytest.mark.parametrize(
    "line",
    [
        "Recall 0.91, precision 0.91 and F1 0.91.",
        "**Recall** _0.91_ and `0.91`, or `` 0.91 ``",
        "> - R&amp;D \\* &#177; 0.91 <b>0.91</b>",
        "Wrapped `recall\n0.91` code",
        "### Recall 0.91 (was 0.91) ###",
        "1. Naïve 😀\t0.91",
        "It costs $5 and scores 0.91, not $6 for 0.91.",
        "| a \\| b | c |\n|--|--|\n| 0.91 \\| 0.91 | **0.91** |",
        "<table><tr><td>&lt; 0.91</td><td>0.91</td></tr></table>",
        "- one\n\n  ```\n  recall: 0.91\n  ```",
        "The recall is\n   0.91 and then  \n0.91",
        "---\ntitle: Study\nabstract: |\n  Recall is\n  0.91.\nformat: html\n---\n\nAgain 0.91",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_of_several_equal_numbers_has_its_own_column(project, line, ending):
    expected = [
        (number, column, column + 4)
        for number, typed in enumerate(line.split("\n"), 1)
        for column in range(1, len(typed))
        if typed.startswith("0.91", column - 1)
    ]
    document = read(project, "a.md", (line + "\n").replace("\n", ending).encode())
    assert spans(document, "0.91") == expected


def test_a_link_target_is_not_text(project):
    document = read(project, "a.md", "[0.91](runs/0.91/a.html) and 0.91")
    assert spans(document, "0.91") == [(1, 2, 6), (1, 30, 34)]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("is ~~0.80~~0.91", "is 0.91"),
        ("is <del>0.80</del>0.91", "is 0.91"),
        ("is 0.91<sup>2</sup>", "is 0.91²"),
        ("F<sub>1</sub> 0.91<sub>0.02</sub>", "F1 0.91 0.02"),
    ],
)
def test_marked_up_digits_do_not_fuse(project, typed, shown):
    assert prose(read(project, "a.md", typed)) == [shown]


def test_an_html_table_may_hold_blank_lines(project):
    text = """
        <table>
        <tr><th>Model</th><th>F1</th></tr>

        <tr>
        <td>Forest</td>

            <td>0.91</td>
        </tr>
        </table>

        After.
    """
    document = read(project, "a.md", text)
    assert cells(document) == [["Model", "F1"], ["Forest", "0.91"]]
    assert spans(document, "0.91") == [(7, 9, 13)]
    assert prose(document) == ["After."]


@pytest.mark.parametrize("name", ["a.qmd", "a.Rmd"])
def test_chunks_are_code_and_other_fences_are_output(project, name):
    text = """
        ---
        title: Study
        threshold: 0.35
        ---

        ```{r}
        accuracy <- 0.55
        ```

        ::: {.callout-note}
        ```python
        model.fit(alpha=0.66)
        # accuracy: 0.77
        ```
        :::

        ```
        recall=0.88
        ```
    """
    assert [passage.strip() for passage in prose(read(project, name, text))] == [
        "# accuracy: 0.77",
        "recall=0.88",
    ]


def test_a_pandoc_caption_belongs_to_its_table(project):
    document = read(project, "a.qmd", "| a | b |\n|-|-|\n| 1 | 2 |\n\n: Validation {#tbl-a}\n")
    assert tables(document)[0].caption.value == ": Validation"
