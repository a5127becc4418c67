"""Readers keep which numbers are bold, and the rules between rows."""

import re

import pytest
from pptx import Presentation

from tests.documents.files import (
    At,
    cell,
    paragraph,
    pdf,
    read,
    row,
    run,
    saved,
    tables,
    word,
    word_table,
)


def bold_numbers(document):
    (table,) = tables(document)
    return [
        found[0]
        for cells in table.rows
        for text in cells
        for found in re.finditer(r"\d\.\d+", text.value)
        if text.is_bold_at(found.start())
    ]


@pytest.mark.parametrize(
    "typed",
    [
        r"\textbf{0.91} $\pm$ 0.02",
        r"{\bf 0.91} $\pm$ 0.02",
        r"$\mathbf{0.91}_{\pm 0.02}$",
        r"$\bm{0.91} \pm 0.02$",
        r"\bfseries 0.91",
        r"\textcolor{red}{\textbf{0.91}}",
        r"\best{0.91}",
        r"\multirow{1}{*}{\textbf{\num{0.91}}}",
    ],
)
def test_latex(project, typed):
    rows = rf"A & B & C \\ \hline a & {typed} & 0.80 \\ b & 0.70 & 0.60 \\ \midrule c & 0.50 & 0.40"
    source = r"\newcommand{\best}[1]{\textbf{#1}}\begin{tabular}{lll}" + rows + r"\end{tabular}"
    document = read(project, "a.tex", source)
    assert (bold_numbers(document), tables(document)[0].ruled) == (["0.91"], {1, 3})


@pytest.mark.parametrize("typed", ["**0.91** ± 0.02", "__0.91__", "<b>0.91</b> (0.02)"])
def test_markdown(project, typed):
    document = read(project, "a.md", f"| A | B | C |\n|-|-|-|\n| a | {typed} | 0.80 |\n")
    assert bold_numbers(document) == ["0.91"]


@pytest.mark.parametrize(
    "typed",
    ["<td><strong>0.91</strong> ± 0.02", '<td style="font-weight: bold">0.91', "<td><b>0.91"],
)
def test_html(project, typed):
    rows = f"<tr><th>A<th>B<th>C<tr><td>a{typed}<td>0.80<tbody><tr><td>b<td>0.70<td>0.60"
    page = f"<table>{rows}</table>"
    document = read(project, "a.html", page)
    assert (bold_numbers(document), tables(document)[0].ruled) == (["0.91"], {2})


def test_word(project):
    border = '<w:tcBorders><w:top w:val="single"/></w:tcBorders>'
    rows = (
        ["A", "B"],
        ["a", paragraph(run("0.91", "<w:b/>"), run(" ± 0.02", '<w:b w:val="0"/>'))],
        ["b", cell("0.80", border)],
    )
    document = read(project, "a.docx", word(word_table(*rows)))
    assert (bold_numbers(document), tables(document)[0].ruled) == (["0.91"], {2})


def test_slides(project):
    slides = Presentation()
    table = (
        slides.slides.add_slide(slides.slide_layouts[6]).shapes.add_table(2, 2, 0, 0, 9, 9).table
    )
    for place, typed in zip(table.iter_cells(), ("A", "B", "0.91", "0.80"), strict=True):
        place.text = typed
    table.cell(1, 0).text_frame.paragraphs[0].runs[0].font.bold = True
    assert bold_numbers(read(project, "a.pptx", saved(slides))) == ["0.91"]


def test_pdf(project):
    page = [
        *row(100, "Model", "Accuracy", "Recall"),
        *row(114, "Forest", "0.70", "0.60"),
        *row(128, "Ridge", "0.75", "0.65"),
        "0.4 w 72 660 m 290 660 l S",
        At(72, 144, "Ours"),
        At(162, 144, "0.91", font="bold"),
        At(252, 144, "0.80"),
    ]
    document = read(project, "a.pdf", pdf(page))
    assert (bold_numbers(document), tables(document)[0].ruled) == (["0.91"], {3})


def test_a_figure_is_not_the_table_above_it(project):
    report = "Table 2: Sites\n\n![](map.png)\n\nFigure 1: Map of the sites\n"
    assert read(project, "a.md", report).gaps == []
