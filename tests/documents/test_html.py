import pytest

from tests.documents.files import cells, headings, prose, read, spans, tables


def test_structure_and_positions(project):
    page = """
        <html><head><title>Recall 0.11</title><style>p { opacity: 0.22 }</style>
        <h2>Results</h2>
        <p>R&amp;D&nbsp;got <b>0.91</b>,
        then 0.91<sup>2</sup>.<ul><li>one<ul><li>two</ul></ul>
    """
    document = read(project, "a.html", page)
    assert headings(document) == [(2, "Results")]
    assert prose(document) == ["R&D\xa0got 0.91, then 0.91².", "one", "two"]
    assert [block.depth for block in document.blocks[1:]] == [0, 1, 2]
    assert spans(document, "0.91") == [(3, 24, 28), (4, 6, 10)]


def test_merged_cells_are_one_object_and_end_tags_are_optional(project):
    page = """
        <table><caption>Scores</caption>
        <thead><tr><th rowspan=2>Model<th colspan=2>Test<tr><th>P<th>R
        <tbody><tr><td>Forest<td>0.9<td>0.8</table>
    """
    document = read(project, "a.html", page)
    (table,) = tables(document)
    assert cells(document) == [
        ["Model", "Test", "Test"],
        ["Model", "P", "R"],
        ["Forest", "0.9", "0.8"],
    ]
    assert table.rows[0][1] is table.rows[0][2]
    assert (table.header_rows, table.caption.value) == (2, "Scores")


@pytest.mark.parametrize(
    "unseen",
    [
        "<script>if (a < 0.5) { x = '<p>0.5' }</script>",
        "<svg><svg></svg><text>0.5</text></svg>",
        '<div class="sourceCode"><pre>recall = 0.5</pre></div>',
        '<pre class="r"><code>recall = 0.5</code></pre>',
        '<div class="input_area"><div><pre>a</pre></div><pre>recall = 0.5</pre></div>',
        "<![if !supportLists]><![endif]><![ <>",
        f'<img src="data:image/png;base64,{"A" * 5000}">',
    ],
)
def test_code_and_drawings_are_not_text(project, unseen):
    document = read(project, "a.html", f"{unseen}<p>0.91</p>")
    assert prose(document) == ["0.91"]
    assert spans(document, "0.91") == [(1, len(unseen) + 4, len(unseen) + 8)]


def test_a_stray_ampersand_does_not_end_the_page(project):
    document = read(project, "a.html", "<p>a &# b &#; c &#12ab</p><p>Q&A 0.91</p><p>R&D")
    assert prose(document) == ["a &# b &#; c &#12ab", "Q&A 0.91", "R&D"]


def test_a_stray_strike_ends_with_its_paragraph(project):
    assert prose(read(project, "a.html", "<p>Token <s> here</p><p>0.91")) == ["Token", "0.91"]


@pytest.mark.parametrize("opening", ["<!--", "<script>", "<svg>", "<a href='"])
def test_what_is_never_closed_is_reported(project, opening):
    document = read(project, "a.html", f"<table><td>F1<td>0.91\n  {opening} 0.5")
    (gap,) = document.gaps
    assert (cells(document), gap.location.line, gap.location.column) == ([["F1", "0.91"]], 2, 3)
