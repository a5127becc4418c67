"""Choose the reader for a report."""

from __future__ import annotations

from collections.abc import Iterable

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source
from metricaudit.documents.html import read_html
from metricaudit.documents.latex import read_latex
from metricaudit.documents.latex_macros import Expander
from metricaudit.documents.markdown import read_markdown
from metricaudit.documents.model import Block, Document
from metricaudit.documents.pdf import read_pdf
from metricaudit.documents.plain import read_notebook, read_plain, read_result_table
from metricaudit.documents.slides import read_slides
from metricaudit.documents.text import Origin
from metricaudit.documents.tidy import tidy
from metricaudit.documents.word import read_word

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
LATEX = (".tex", ".ltx")
PLAIN = (".txt", ".text", ".log", ".out", ".rst", "")
HTML = (".html", ".htm")
TABLES = (".csv", ".tsv")
_WHOLE_FILE = {".pdf": read_pdf, ".docx": read_word, ".pptx": read_slides, ".ipynb": read_notebook}
SUFFIXES = (*MARKDOWN, *LATEX, *PLAIN, *HTML, *TABLES, *_WHOLE_FILE)


def read_document(source: Source) -> Document:
    suffix = source.suffix
    if suffix not in SUFFIXES:
        raise AuditError(
            f"`{suffix}` is not a report format that can be read",
            source.location,
            "Save it as PDF, .docx, .pptx, Markdown, LaTeX, HTML, a notebook, CSV or plain text.",
        )
    if suffix in _WHOLE_FILE:
        return Document(source, tidy(list(_WHOLE_FILE[suffix](source)), suffix != ".pdf"))

    # A page that was saved with its images inside is mostly those images.
    limit = limits.REPORT_BYTES if suffix in HTML else limits.REPORT_CHARACTERS
    origin = Origin(source, source.read_text(limit))
    included: list[Source] = []
    blocks: Iterable[Block]
    if suffix in LATEX:
        expander = Expander(origin)
        blocks, included = read_latex(list(expander.tokens())), expander.included
    elif suffix in TABLES:
        blocks = read_result_table(origin)
    elif suffix in PLAIN:
        blocks = read_plain(origin)
    else:
        with reading_as("report", source.name):
            blocks = read_markdown(origin) if suffix in MARKDOWN else read_html(origin.text())
    return Document(source, tidy(list(blocks)), included)
