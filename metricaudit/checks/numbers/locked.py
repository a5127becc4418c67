"""Whether the lock is up to date, and whether each number is guarded."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import DoesNotApply, Finding, Related, about
from metricaudit.checks.numbers.remedies import ignoring
from metricaudit.claims import doubts
from metricaudit.core.phrasing import listed, plural
from metricaudit.verify.describe import describe
from metricaudit.verify.locking.changes import where_it_stood

_RELOCK = "Run `metricaudit lock`, and commit the lock."
_NOT_OWN = (doubts.CITED, doubts.SUPPOSED, doubts.EARLIER, doubts.TRAINING_LOG)


def outdated_lock(case: Case) -> Iterator[Finding]:
    if (changes := case.lock_changes) is None:
        case.declared()
        raise DoesNotApply("there is no lock")
    place = changes.lock.source.location
    if changes.files:
        message = f"{listed(changes.files, most=3)} changed since the lock was written"
        yield Finding(message, place, _RELOCK, rests_on_words=True)
    for change in changes.settings:
        yield Finding(change, place, _RELOCK, rests_on_words=True)
    if gone := changes.gone:
        yield Finding(
            f"{plural(len(gone), 'locked number')} can no longer be found in the reports",
            place,
            f"If you removed or reworded {'them' if gone[1:] else 'it'}, run `metricaudit lock`.",
            related=tuple(Related(place, where_it_stood(number)) for number in gone),
            rests_on_words=True,
        )


def unchecked_number(case: Case) -> Iterator[Finding]:
    case.place_of_results()
    for verdict in case.verdicts:
        claim = verdict.claim
        is_own = claim.kind in ("metric", "difference") and claim.doubt not in _NOT_OWN
        if is_own and verdict.status == "unchecked":
            yield about(
                verdict,
                f"nothing guards {claim.number.text}, {describe(verdict)}: {verdict.reason}",
                f"Declare its predictions or its log. {ignoring('unchecked-number', verdict)}",
                cause=(claim.position.document, claim.position.section),
                rests_on_words=True,
            )
