"""Jupyter notebooks: Markdown cells, and what the code cells printed or displayed."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.documents.html import read_html
from metricaudit.documents.markdown import read_markdown
from metricaudit.documents.merged_cells import Layout
from metricaudit.documents.model import Block, Picture
from metricaudit.documents.postprocess import printout
from metricaudit.documents.sizes import enforce_on_text
from metricaudit.documents.text import Origin


def read_notebook(source: Source) -> Iterator[Block]:
    notebook = json.loads(source.read_text(limits.REPORT_BYTES))
    if not isinstance(notebook, dict) or not notebook.keys() & {"cells", "worksheets"}:
        raise ValueError("it has no cells")
    cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
    parts = [
        (index, *part) for index, cell in enumerate(cells) for part in _joined_streams(_parts(cell))
    ]
    enforce_on_text("".join(content for *_, content in parts), source.name)
    layout = Layout(source.name)
    for index, kind, content in parts:
        origin = Origin(source, content, cell=index)
        if kind == "markdown":
            yield from read_markdown(origin, layout)
        elif kind == "html":
            yield from read_html(origin.text(), layout)
        elif kind == "image":
            yield Picture(origin.text().strip())
        else:
            yield printout(origin.text())


def _parts(cell: dict[str, Any]) -> list[tuple[str, Any]]:
    if cell["cell_type"] == "markdown":
        return [("markdown", cell["source"])]
    outputs = cell.get("outputs", [])
    return [_output(output) for output in outputs if output.get("output_type") != "error"]


def _output(output: dict[str, Any]) -> tuple[str, Any]:
    data = output.get("data", {})
    if "<table" in "".join(data.get("text/html", "")):
        return "html", data["text/html"]
    if "text/markdown" in data:
        return "markdown", data["text/markdown"]
    if any(kind.startswith("image/") for kind in data):
        return "image", ""
    return "text", output.get("text") or data.get("text/plain", "")


def _joined_streams(parts: list[tuple[str, Any]]) -> Iterator[tuple[str, str]]:
    """One `print` can be stored as several outputs."""
    for kind, group in groupby(parts, lambda part: part[0]):
        texts = ["".join(content) for _, content in group]
        yield kind, "".join(text if text.endswith(("\n", " ")) else text + "\n" for text in texts)
