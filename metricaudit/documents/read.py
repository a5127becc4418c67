"""Choose the reader for a report. A reader and its library are imported only when needed."""

from __future__ import annotations

from collections.abc import Iterable

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, reading_as
from metricaudit.core.source import Source
from metricaudit.documents.model import Block, Document, Gap, Picture, Table, texts_of
from metricaudit.documents.postprocess import postprocess
from metricaudit.documents.sizes import enforce_cells, enforce_characters, enforce_on_text
from metricaudit.documents.text import Origin

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
LATEX = (".tex", ".ltx")
PLAIN = (".txt", ".text", ".log", ".out", ".rst", "")
HTML = (".html", ".htm")
TABLES = (".csv", ".tsv")
_KINDS = {
    **dict.fromkeys(MARKDOWN, "Markdown file"),
    **dict.fromkeys(LATEX, "LaTeX file"),
    **dict.fromkeys(PLAIN, "text file"),
    **dict.fromkeys(HTML, "web page"),
    **dict.fromkeys(TABLES, "table"),
    ".pdf": "PDF",
    ".docx": "Word document",
    ".pptx": "PowerPoint file",
    ".ipynb": "notebook",
}
SUFFIXES = tuple(_KINDS)


def read_document(source: Source) -> Document:
    if source.suffix not in SUFFIXES:
        raise AuditError(
            f"`{source.suffix}` is not a report format that can be read",
            source.location,
            "Save it as PDF, .docx, .pptx, Markdown, LaTeX, HTML, a notebook, CSV or plain text.",
        )
    included: list[Source] = []
    with reading_as(_KINDS[source.suffix], source.name):
        blocks = list(_blocks(source, included))
    _enforce_size(blocks, source.name)
    blocks = postprocess(blocks, find_aligned=source.suffix != ".pdf")
    if blocks and all(isinstance(block, Picture) for block in blocks):
        blocks.append(Gap("this report is only pictures, so it cannot be checked", source.location))
    return Document(source, blocks, included)


def _blocks(source: Source, included: list[Source]) -> Iterable[Block]:
    suffix = source.suffix
    if suffix == ".pdf":
        from metricaudit.documents.pdf.reader import read_pdf

        return read_pdf(source)
    if suffix == ".docx":
        from metricaudit.documents.office.word import read_word

        return read_word(source)
    if suffix == ".pptx":
        from metricaudit.documents.office.slides import read_slides

        return read_slides(source)
    if suffix == ".ipynb":
        from metricaudit.documents.notebook import read_notebook

        return read_notebook(source)
    if suffix in HTML:
        from metricaudit.documents.html import read_page

        return read_page(source)

    content = source.read_text(limits.REPORT_CHARACTERS)
    enforce_on_text(content, source.name, ",;|" if suffix in TABLES else "|&")
    origin = Origin(source, content)
    if suffix in MARKDOWN:
        from metricaudit.documents.markdown import read_markdown

        return read_markdown(origin)
    if suffix in LATEX:
        from metricaudit.documents.latex.reader import read_latex

        return read_latex(origin, included)
    from metricaudit.documents.plain import read_plain, read_result_table

    return read_result_table(origin) if suffix in TABLES else read_plain(origin)


def _enforce_size(blocks: list[Block], path: str) -> None:
    tables = [block.rows for block in blocks if isinstance(block, Table) and block.rows]
    enforce_cells(sum(len(rows) * max(map(len, rows)) for rows in tables), path)
    characters = sum(len(text.value) for block in blocks for text in texts_of(block))
    enforce_characters(characters, path)
