"""A copy of a Word report, with the findings as comments on the numbers."""

from __future__ import annotations

import io
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.documents.model import Document
from metricaudit.documents.office.word import W, open_word, pieces
from metricaudit.output.escaping import for_terminal

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class _Remark(NamedTuple):
    paragraph: int | None  # None for the report as a whole
    span: tuple[int, int] | None
    text: str


def commented_copy(audit: Audit, report: Document) -> bytes:
    from docx.text.run import Run

    document = open_word(report.source)
    paragraphs = list(document.element.body.iter(W + "p"))
    first = next((paragraph for paragraph in paragraphs if _runs(paragraph, None)), None)
    for remark in _remarks(audit, report):
        paragraph = paragraphs[remark.paragraph - 1] if remark.paragraph else first
        if runs := _runs(paragraph, remark.span) or _runs(paragraph, None) or _runs(first, None):
            ends = [Run(runs[0], document), Run(runs[-1], document)]
            document.add_comment(ends, remark.text, author="metricaudit", initials="ma")
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _remarks(audit: Audit, report: Document) -> Iterator[_Remark]:
    others = {document.source.name for document in audit.documents if document is not report}
    for finding in audit.findings:
        if finding.waived:
            continue
        messages = dict(finding.related)
        spots = [
            (verdict.claim.location, verdict.claim.spot)
            for verdict in finding.verdicts
            if verdict.claim.position.document is report and verdict.claim.spot
        ]
        for index, (place, spot) in enumerate(spots):
            origin, start = spot.text.spot(spot.start)
            is_first = index == 0 and place == finding.location
            message = finding.message if is_first else messages.get(place, finding.message)
            span = (start, start + spot.end - spot.start) if start >= 0 else None
            yield _Remark(origin.paragraph, span, _text(finding, message, with_notes=is_first))
        if not spots and finding.location.path not in others:
            is_here = finding.location.path == report.source.name
            paragraph = finding.location.paragraph if is_here else None
            yield _Remark(paragraph, None, _text(finding, finding.message, with_notes=True))


def _text(finding: Finding, message: str, with_notes: bool) -> str:
    lines = [f"{finding.severity} [{finding.rule}]: {message}"]
    if with_notes:
        lines += [*(f"{name}: {text}" for name, text in finding.notes), finding.help or ""]
    return "\n".join(for_terminal(line) for line in lines if line)


def _runs(paragraph: Any, span: tuple[int, int] | None) -> list[Any]:
    """The runs that show those characters, after cutting them from their neighbours."""
    if paragraph is None:
        return []
    for edge in span or ():
        for element, start, end in list(_placed(paragraph)):
            if start <= edge < end:
                _cut(element, edge - start)
    found = (
        element.getparent()
        for element, start, end in _placed(paragraph)
        if span is None or (span[0] < end and start < span[1])
    )
    return [run for run in found if run.tag == W + "r"]


def _placed(paragraph: Any) -> Iterator[tuple[Any, int, int]]:
    start = 0
    for element, shown in pieces(paragraph):
        yield element, start, start + len(shown)
        start += len(shown)


def _cut(element: Any, offset: int) -> None:
    """Make two runs of one, so that the second starts at this character of one of its pieces."""
    run = element.getparent()
    if run.tag != W + "r":  # part of an equation
        return
    rest = [element, *element.itersiblings()]
    if offset:
        rest[0] = deepcopy(element)
        element.text, rest[0].text = element.text[:offset], element.text[offset:]
        for half in (element, rest[0]):
            half.set(_XML_SPACE, "preserve")
    elif element.getprevious() is None or element.getprevious().tag == W + "rPr":
        return
    second = run.makeelement(run.tag)
    second.extend([*map(deepcopy, run.findall(W + "rPr")), *rest])
    run.addnext(second)
