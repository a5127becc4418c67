"""Whatever a file holds, a reader gives a Document or an AuditError."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation

from metricaudit import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.model import Picture, texts_of
from metricaudit.documents.read import SUFFIXES, read_document
from tests.documents.files import At, members, paragraph, pdf, saved, word, word_table, zipped

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

WORDS = ["0.91", "12", "%", " ", "   ", "\t", "\n", "\n\n", "\r\n", "F1", "Table 1:", "(", "±", "-"]
TAGS = "<table> </table> <tr> <td> <th> <caption> <pre> <sup> <sub> <li> </p> <!-- --> & &# < >"
MARKDOWN = r"| |-|-| \| # * ` ``` ~~ [ ]( ) ![ > \ ::: {#a} --- ==="
LATEX = r"""
    { } [ ] $ & \\ ^ _ # #1 \ \a \def \newcommand \verb| | \' \input \iffalse \begin \end
    {tabular} {table} {verbatim} {document} \begin{tabular}{l} \item \multicolumn \multirow
    {-2} {2} \caption \footnote \SI \frac \midrule \url
"""
SYNTAX = {
    ".md": [*TAGS.split(), *MARKDOWN.split()],
    ".html": [*TAGS.split(), "<td colspan=3 rowspan=2>", "<![", "<script>", "<img>", "&amp;", '"'],
    ".tex": LATEX.split(),
    ".txt": ["|", "##", "====", ":", "[", "]", "- ", "\x1b[1m", "\x0c", "1. ", "n/a"],
    ".csv": [",", ";", '"', '""'],
}


def read_bytes(suffix, content):
    """The document, with every position in it looked up."""
    path = Path(f"report{suffix}").absolute()
    document = read_document(Source(path, snapshot={path: lambda: content}))
    for text in (text for block in document.blocks for text in texts_of(block) if text):
        assert text.locate().path == path.name
    return document


@pytest.mark.parametrize("suffix", SYNTAX)
@seeded
@given(data=st.data())
def test_any_text_is_read_and_its_numbers_stand_where_they_are_said_to(suffix, data):
    pieces = st.sampled_from([*WORDS, *SYNTAX[suffix], " 7654321 "])
    content = "".join(data.draw(st.lists(pieces, min_size=8, max_size=40)))
    try:
        document = read_bytes(suffix, content.encode())
    except AuditError as error:
        assert re.search("macro expansions|characters", str(error))  # a macro that calls itself
        return
    for block in document.blocks:
        for text in () if isinstance(block, Picture) else texts_of(block):
            for found in re.finditer("654321", text.value):
                origin, offset = text.spot(found.start())
                assert origin.content[offset : offset + 6] == "654321"


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(seeded, max_examples=10)
@given(content=st.binary(max_size=60))
def test_any_bytes(suffix, content):
    with suppress(AuditError):
        assert read_bytes(suffix, content).source.suffix == suffix


@seeded
@given(
    st.lists(
        st.builds(
            At,
            st.sampled_from([72, 80, 150, 160, 240, 330]),
            st.integers(0, 12).map(lambda step: 100 + 6 * step),
            st.sampled_from(
                ["0.91", "12", "-", "(0.1)", "accu-", "F1  0.5", "Table 1:", "•", "a b"]
            ),
            st.sampled_from([10, 10, 10, 7, 20, 0]),
            st.sampled_from(["plain", "typewriter"]),
        ),
        min_size=4,
        max_size=25,
    )
)
def test_a_pdf_page_is_read_whatever_its_layout(page):
    assert all(gap.location.page for gap in read_bytes(".pdf", pdf(page, page[::-1])).gaps)


@cache
def sample(suffix):
    if suffix == ".pdf":
        return pdf([At(72, 99, "Recall is 0.91.")])
    if suffix == ".docx":
        return word(paragraph("Recall is 0.91.") + word_table(["a", "b"], ["c", "0.9"]))
    if suffix == ".ipynb":
        outputs = [{"text": ["F1: 0.9"]}, {"data": {"text/html": ["<table>"]}}]
        return json.dumps({"cells": [{"cell_type": "code", "outputs": outputs}]}).encode()
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.add_table(2, 2, 0, 0, 99, 99)
    return saved(deck)


def damaged(data, content):
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.sampled_from([0, 1, 9, len(content)]))
    return content[:start] + data.draw(st.binary(max_size=3)) + content[end:]


@pytest.mark.parametrize("suffix", [".pdf", ".docx", ".pptx", ".ipynb"])
@settings(seeded, max_examples=40)
@given(data=st.data())
def test_a_damaged_file(suffix, data):
    with suppress(AuditError):
        assert read_bytes(suffix, damaged(data, sample(suffix))).source.suffix == suffix


@pytest.mark.parametrize(
    ("suffix", "part"), [(".docx", "word/document.xml"), (".pptx", "ppt/slides/slide1.xml")]
)
@settings(seeded, max_examples=30)
@given(data=st.data())
def test_an_office_file_that_lacks_an_element(suffix, part, data):
    parts = members(sample(suffix))
    tag = data.draw(st.sampled_from(sorted(set(re.findall(rb"<(\w+:\w+)", parts[part])))))
    parts[part] = re.sub(rb"</?%s\b[^>]*>" % tag, b"", parts[part])
    with suppress(AuditError):
        assert read_bytes(suffix, zipped(parts)).source.suffix == suffix
