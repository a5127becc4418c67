"""GitHub's workflow commands."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed, plural
from metricaudit.output.escaping import for_terminal
from metricaudit.output.hosts.annotations import anchor, finding_text, problem_text
from metricaudit.output.outcome import Outcome
from metricaudit.output.terminal import claims_sentence

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_MOST_SHOWN = 10  # of each level in one step; GitHub drops the rest without a word


class _Annotation(NamedTuple):
    level: str
    text: str
    place: Location | None = None
    title: str = "metricaudit"


def github_lines(outcome: Outcome) -> list[str]:
    annotations = list(_annotations(outcome))
    counts = Counter(annotation.level for annotation in annotations)
    if excess := [plural(count, level) for level, count in counts.items() if count > _MOST_SHOWN]:
        text = (
            f"Some findings will not be shown on their lines: there are {listed(excess)}, and "
            f"GitHub's limit is {_MOST_SHOWN} of each level in a step. See the job's summary."
        )
        annotations.insert(0, _Annotation("notice", text))
    lines = [_command(annotation) for annotation in annotations]
    return [*lines, claims_sentence(outcome.audits)] if outcome.audits else lines


def _annotations(outcome: Outcome) -> Iterator[_Annotation]:
    """What was not audited comes first, so that it is not among those that are dropped."""
    for problem in outcome.problems:
        place = problem.location and anchor(problem.location)
        yield _Annotation("error", problem_text(problem), place)
    if outcome.notices:
        yield _Annotation("notice", "\n".join(map(for_terminal, outcome.notices)))
    for finding, audit in outcome.findings:
        if not finding.waived:
            place = anchor(finding.location, audit)
            yield _Annotation(_LEVELS[finding.severity], finding_text(finding), place, finding.rule)


def _command(annotation: _Annotation) -> str:
    place = annotation.place or Location("")
    fields = {"file": place.path, "line": place.line, "endLine": place.end_line}
    fields["title"] = annotation.title
    if place.end_line == place.line:  # GitHub takes columns only within one line
        fields |= {"col": place.column, "endColumn": place.end_column}
    properties = [f"{key}={_escaped(str(value), ':,')}" for key, value in fields.items() if value]
    return f"::{annotation.level} {','.join(properties)}::{_escaped(annotation.text)}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda found: quote(found[0]), text)
