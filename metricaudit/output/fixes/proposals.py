"""What `check --fix` changes: it names a variant and, if told to, replaces a wrong number."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from metricaudit.checks.audit import Audit
from metricaudit.claims.statements import Claim, Spot
from metricaudit.core.reading import AVERAGES, Reading
from metricaudit.core.source import Source
from metricaudit.metrics.registry import metric_of
from metricaudit.output.fixes.edits import Edit
from metricaudit.output.fixes.numbers import flagged, right_numbers
from metricaudit.output.fixes.places import Places, is_editable
from metricaudit.verify.verdicts import Verdict


@dataclass(frozen=True)
class Fix:
    edits: tuple[Edit, ...]
    is_safe: bool


def fixes(audits: Sequence[Audit], unsafe: bool) -> list[Fix]:
    verdicts = [verdict for audit in audits for verdict in audit.verdicts]
    unnamed = flagged(audits, "unnamed-variant")
    numbers = dict(pair for audit in audits if unsafe for pair in right_numbers(audit).items())
    places = Places(filter(None, {verdict.claim.position.document for verdict in verdicts}))
    replaced, found = set[Verdict](), list[Fix]()
    for spot, digits, sharing in _agreed(verdicts, lambda claim: claim.spot, numbers.get):
        if edits := _replacing(spot, digits, places.is_aligned(spot)):
            replaced.update(verdict for verdict in sharing if verdict.status == "mismatch")
            found.append(Fix(edits, is_safe=False))

    def variant(verdict: Verdict) -> str | None:
        if verdict not in unnamed or verdict.claim.relation != "=":
            return None
        return _only_variant([verdict.reading] if verdict in replaced else verdict.fits, verdict)

    for spot, name, _ in _agreed(verdicts, lambda claim: claim.name, variant):
        if places.is_plain_word(spot) and (edits := _naming(spot, name)):
            found.append(Fix(edits, is_safe=True))
    return found


def _agreed(
    verdicts: Sequence[Verdict],
    spot_of: Callable[[Claim], Spot | None],
    wish: Callable[[Verdict], str | None],
) -> Iterator[tuple[Spot, str, list[Verdict]]]:
    """A column's header or a LaTeX macro serves several claims, and all must want the change."""
    sharing: dict[tuple[Source, int], tuple[Spot, list[Verdict]]] = {}
    for verdict in verdicts:
        spot = spot_of(verdict.claim)
        if spot and is_editable(spot):
            origin, offset = spot.text.spot(spot.start)
            sharing.setdefault((origin.source, offset), (spot, []))[1].append(verdict)
    for spot, group in sharing.values():
        wishes = {wish(verdict) for verdict in group if verdict.claim.kind == group[0].claim.kind}
        if len(wishes) == 1 and (wanted := wishes.pop()):
            yield spot, wanted, group


def _only_variant(readings: Sequence[Reading], verdict: Verdict) -> str | None:
    """The variant as a template for the metric's name, such as `macro {}`."""

    def template(reading: Reading) -> str | None:
        metric = metric_of(reading)
        if metric.is_area:
            return metric.title.replace("AUC", "{}")
        if "iou" in metric.params:
            return f"{{}}@{reading.param('iou')}"
        if reading.variant in AVERAGES:
            return f"{reading.variant} {{}}"
        is_positive = verdict.evidence and reading.label == verdict.evidence.positive
        return "positive-class {}" if is_positive else None

    names = {template(reading) for reading in readings}
    return names.pop() if len(names) == 1 else None


def _naming(spot: Spot, template: str) -> tuple[Edit, ...]:
    name = spot.text.value[spot.start : spot.end]
    prefix, suffix = template.split("{}")
    is_area = prefix.endswith("-")  # `ROC-` or `PR-`, which fit only before `AUC`
    if is_area and not name.lower().startswith("auc"):
        return ()
    before = spot.text.value[max(spot.start - 40, 0) : spot.start]
    if prefix and re.search(r"(?:^|[.!?]\s)\s*$", before) and name[0].isupper():
        prefix = prefix[0].upper() + prefix[1:]
    index = spot.start if prefix else spot.end - 1
    edits = [_rewording(spot, index, prefix + spot.text.value[index] + suffix)]
    # The article must fit the new first word: `a macro F1`, `an ROC-AUC`.
    if prefix and prefix != "ROC-" and re.search(r"\b[Aa]n $", before):
        edits.append(_rewording(spot, spot.start - 2, ""))
    elif prefix == "ROC-" and re.search(r"\b[Aa] $", before):
        edits.append(_rewording(spot, spot.start - 2, before[-2] + "n"))
    return _all(edits)


def _rewording(spot: Spot, index: int, replacement: str) -> Edit | None:
    return _edit(spot, index, index + 1, replacement) if spot.text.is_plain_at(index) else None


def _replacing(spot: Spot, number: str, keeps_width: bool) -> tuple[Edit, ...]:
    """Only the characters that differ, so that `\\%`, `{,}` and markup between them stay."""
    old = spot.text.value[spot.start : spot.end]
    old, new = (re.sub(r"[^\d]+$", "", text) for text in (old, number))
    if old[0] in "−–" and new[0] == "-":
        new = old[0] + new[1:]
    new = new.rjust(len(old)) if keeps_width else new
    if new == old or (keeps_width and len(new) > len(old)):
        return ()
    if whole := _edit(spot, spot.start, spot.start + len(old), new):
        return (whole,)
    return _all(
        [
            _edit(spot, spot.start + start, spot.start + end, new[first:last])
            for change, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
            if change != "equal"
        ]
    )


def _edit(spot: Spot, start: int, end: int, replacement: str) -> Edit | None:
    """None unless the characters stand in the file just as they were read."""
    origin, offset = spot.text.spot(start)
    stop = offset + end - start
    is_literal = (origin.content or "")[offset:stop] == spot.text.value[start:end]
    return Edit(origin, offset, stop, replacement) if is_literal else None


def _all(edits: Sequence[Edit | None]) -> tuple[Edit, ...]:
    return tuple(filter(None, edits)) if all(edits) else ()
