"""Run every check of a report against itself, and blame each mistake once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metricaudit.claims.sheets.model import Number, Remark, Sheet
from metricaudit.claims.statements import Claim, Statements
from metricaudit.core.grouping import grouped
from metricaudit.core.reading import OTHER, Reading
from metricaudit.verify.report.averages import average_slips
from metricaudit.verify.report.differences import difference_slips
from metricaudit.verify.report.gains import gain_slips
from metricaudit.verify.report.highlights import highlight_slips
from metricaudit.verify.report.index import Index
from metricaudit.verify.report.misplaced import misplaced_slips
from metricaudit.verify.report.repeated import repeated_slips
from metricaudit.verify.report.restated import restated_slips
from metricaudit.verify.report.slips import Slip
from metricaudit.verify.report.table_gains import table_gain_slips
from metricaudit.verify.verdicts import Verdict


def with_slips(statements: Statements, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """A number that is blamed and that was no claim so far becomes one, at the end of the list."""
    given = {verdict.claim.spot[:2]: verdict for verdict in verdicts if verdict.claim.spot}
    blamed: dict[Number, Verdict] = {}

    def is_blamed(number: Number) -> bool:
        verdict = given.get(number.spot[:2])
        is_questioned = verdict and (verdict.is_accused or verdict.is_doubtful)
        return number in blamed or bool(is_questioned)

    sheets = grouped(statements.sheets, lambda sheet: sheet.position.document)
    remarks = grouped(statements.remarks, lambda remark: remark.position.document)
    for document in sheets | remarks:
        for slip in slips_in(sheets.get(document, []), remarks.get(document, [])):
            verdict = given.get(slip.number.spot[:2]) or _new_verdict(slip)
            # Evidence that bears a number out outweighs its neighbours, but says nothing of bold.
            is_borne_out = verdict.is_accepted and slip.kind != "highlight"
            if not is_borne_out and not any(map(is_blamed, (slip.number, *slip.sources))):
                blamed[slip.number] = replace(verdict, slip=slip)
    by_claim = {verdict.claim: verdict for verdict in (*verdicts, *blamed.values())}
    return list(by_claim.values())


def slips_in(sheets: Sequence[Sheet], remarks: Sequence[Remark]) -> Iterator[Slip]:
    """The plainest arithmetic comes first, since what follows from a wrong number is not blamed."""
    for check in (average_slips, difference_slips):
        for sheet in sheets:
            yield from check(sheet)
    yield from repeated_slips(sheets)
    yield from highlight_slips(sheets)
    index = Index(sheets, remarks)
    for before, remark in zip([None, *remarks], remarks, strict=False):
        is_same_passage = before and before.position == remark.position
        if sheets:
            yield from restated_slips(remark, index)
            yield from misplaced_slips(remark, index)
        yield from gain_slips(remark, before.values if before and is_same_passage else ())
        yield from table_gain_slips(remark, index)


def _new_verdict(slip: Slip) -> Verdict:
    number, reading = slip.number, Reading(OTHER)
    kind = "difference" if slip.kind == "difference" else "metric"
    claim = Claim(kind, number.printed, reading, number.spot.location, number.position, number.spot)
    return Verdict(claim, reading, reason="it was held against the report alone")
