"""Where a code host can show a finding, and the text that it shows there."""

from __future__ import annotations

from metricaudit.checks.audit import Audit
from metricaudit.checks.findings import Finding
from metricaudit.core.errors import Problem
from metricaudit.core.location import Location
from metricaudit.output.escaping import for_terminal

_MOST_RELATED = 10


def anchor(place: Location, audit: Audit | None = None) -> Location:
    """A host can only show lines, so a finding in a file without them goes to the manifest."""
    if not _has_lines(place) and audit and audit.manifest and not audit.manifest.guessed:
        return audit.manifest.evaluations[0].where("reports")
    return place if place.line and _has_lines(place) else Location(place.path, 1, 1)


def finding_text(finding: Finding) -> str:
    notes = [f"{name}: {text}" for name, text in finding.notes]
    also = [f"also {place}: {text}" for place, text in finding.related[:_MOST_RELATED]]
    return _text(finding.location, finding.message, *notes, *also, finding.help)


def problem_text(problem: Problem) -> str:
    return _text(problem.location, problem.message, problem.help)


def _text(place: Location | None, message: str, *more: str | None) -> str:
    where = f"{place}: " if place and not _has_lines(place) else ""
    return "\n".join(for_terminal(line) for line in (where + message, *more) if line)


def _has_lines(place: Location) -> bool:
    return place.page is None and place.paragraph is None and place.cell is None
