"""Huge and hostile files, each read in a process with a cap on its memory and processor time."""

import io
import json
import subprocess
import sys
import zipfile

import pytest
from pptx import Presentation

from metricaudit.core import limits
from tests.documents.files import (
    At,
    cell,
    members,
    paragraph,
    pdf,
    saved,
    word,
    word_table,
    zipped,
)

pytest.importorskip("resource")

READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.read import read_document
for name in sys.argv[1:]:
    try:
        read_document(Source.at(name))
        print("read")
    except AuditError as error:
        print(error)
"""


def outcomes(*paths):
    command = [sys.executable, "-c", READ, *map(str, paths)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


def zip_bomb():
    file = io.BytesIO(word(""))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/footnotes.xml", "w") as part,
    ):
        for _ in range(limits.UNZIPPED_XML_BYTES // limits.MB + 1):
            part.write(bytes(limits.MB))
    return file.getvalue()


def many_slides():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    parts = members(saved(deck))
    before, entry = parts["ppt/presentation.xml"].split(b"<p:sldIdLst>")
    entry, after = entry.split(b"</p:sldIdLst>")
    entries = b"<p:sldIdLst>%s</p:sldIdLst>" % (entry * (limits.PAGES + 1))
    return zipped({**parts, "ppt/presentation.xml": before + entries + after})


def doubling(times):
    names = ["\\" + "x" * (level + 1) for level in range(times + 1)]
    return "".join(rf"\def{names[n]}{{{names[n + 1] * 2}}}" for n in range(times)) + names[0]


LONG = limits.REPORT_CHARACTERS + 1
ROWS = limits.TABLE_CELLS // 100 + 1
PIPES = "".join(f"|{text}" * 100 + "|\n" for text in "a-" + "1" * ROWS)
SHORT_ROWS = "1\n" * 250
WIDE_CELL = cell("1", '<w:gridSpan w:val="999999999"/>')
REFUSED = {
    "size.md": (lambda: "a" * LONG, "bytes"),
    "size.docx": (lambda: word(paragraph("a" * LONG)), "characters"),
    "size.html": (lambda: "a" * LONG, "characters"),
    "tags.html": (lambda: "<b>" * LONG, "tags"),
    "size.ipynb": (
        lambda: json.dumps({"cells": [{"cell_type": "markdown", "source": "a" * LONG}]}),
        "characters",
    ),
    "nesting.tex": (lambda: "\\footnote{" * 5000, "levels of nesting"),
    "nesting.html": (lambda: "<table><td>" * 5000, "levels of nesting"),
    "nesting.ipynb": (lambda: "[" * 100_000, "not a readable notebook"),
    "nesting.docx": (lambda: word("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "not a readable Word"),
    "loop.tex": (lambda: r"\def\a{\a}\a", "macro expansions"),
    "doubling.tex": (lambda: doubling(60), "macro expansions|characters"),
    "growth.tex": (lambda: r"\def\a#1{\a{#1#1#1#1}}\a{abcdefghijklmnop}", "characters"),
    "arguments.tex": (lambda: rf"\def\a#1{{{'#1' * 20_000}}}\a{{{'~' * 20_000}}}", "characters"),
    "unzipped.docx": (zip_bomb, "unzipped bytes"),
    "pages.pdf": (lambda: pdf(*[[]] * (limits.PAGES + 1)), "pages"),
    "pages.pptx": (many_slides, "slides"),
    "spans.html": (lambda: "<table>" + "<tr><td colspan=999 rowspan=999>1" * 3000, "table cells"),
    "spans.md": (lambda: "<table><td colspan=999>1</table>\n\n" * 6000, "table cells"),
    "spans.tex": (
        lambda: r"\begin{tabular}{l}" + r"\multicolumn{999}{c}{1}\\" * 6000,
        "table cells",
    ),
    "spans.docx": (lambda: word(word_table(*[[WIDE_CELL] * 100] * 60)), "table cells"),
    "cells.md": (lambda: PIPES, "table cells"),
    "cells.txt": (lambda: ("1  " * 100 + "\n") * ROWS, "table cells"),
    "cells.csv": (lambda: ("1," * 99 + "1\n") * ROWS, "table cells"),
    "cells.tex": (lambda: r"\begin{tabular}{l}" + ("1&" * 99 + "1\\\\\n") * ROWS, "table cells"),
    "cells.docx": (lambda: word(f"<w:tbl><w:tr>{'<w:tc/>' * 100 * ROWS}</w:tr></w:tbl>"), "cells"),
    "cells.ipynb": (
        lambda: json.dumps({"cells": [{"cell_type": "markdown", "source": PIPES}]}),
        "table cells",
    ),
    "ragged.md": (lambda: f"{'|a' * 250}|\n{'|-' * 250}|\n{SHORT_ROWS}\n" * 20, "table cells"),
    "ragged.csv": (lambda: "1," * 5000 + "\n1,1" * 5000, "table cells"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_past_a_limit_is_refused(project, name):
    make, reasons = REFUSED[name]
    (outcome,) = outcomes(project.write(name, make()))
    assert any(reason in outcome for reason in reasons.split("|")), outcome


REPEATED = {
    "md": ["1", " ", "<", "<a ", "<!--", "&#", "{#", "~~", "| 1 ", "(1  ", "<table>\n\n"],
    "html": ["<a ", "</", '<a b="', "<!--", "<![", "<?", "base64,"],
    "tex": ["1", " ", "{", "\\verb|", "\\url{", "\\begin{verbatim}", "\\iffalse", "\\def\\a"],
    "txt": ["1", "1.", "a", " ", "-", "1  ", "\x1b[", ":  1%"],
    "csv": ["1", '""', " ", "1;"],
}


@pytest.mark.parametrize("suffix", REPEATED)
def test_a_long_line_takes_linear_time(project, suffix):
    """At this length quadratic time would pass the cap, which ends the process."""
    paths = [
        project.write(f"{index}.{suffix}", (unit * (60_000 // len(unit))).encode())
        for index, unit in enumerate(REPEATED[suffix])
    ]
    assert outcomes(*paths) == ["read"] * len(paths)


def test_a_long_line_in_a_pdf_takes_linear_time(project):
    pages = [[At(0, 99, unit * (30_000 // len(unit)), 0.02)] for unit in ("1", "a-", ". ", "1 ")]
    assert outcomes(project.write("a.pdf", pdf(*pages))) == ["read"]
