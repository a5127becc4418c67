"""Numbers that the rest of their own report speaks against."""

from __future__ import annotations

from collections.abc import Iterator

from metricaudit.checks.case import Case
from metricaudit.checks.findings import Finding, NotChecked, Related, about

_MOST_RELATED = 2


def wrong_average(case: Case) -> Iterator[Finding]:
    help = "Correct the average or the cell that is off. If it is no plain mean, say so."
    yield from slips_of(case, "average", help)
    _require_tables(case)


def wrong_highlight(case: Case) -> Iterator[Finding]:
    yield from slips_of(case, "highlight", "Move the bold, or say in the caption what it marks.")
    _require_tables(case)


def has_differences(case: Case) -> bool:
    """Whether the reports state any change that they themselves may bear out."""
    sheets, remarks = case.statements.sheets, case.statements.remarks
    lines = (line for sheet in sheets for line in (*sheet.rows, *sheet.columns))
    has_gains = any(remark.gains and (sheets or remark.values) for remark in remarks)
    return has_gains or any(line.is_change for line in lines)


def slips_of(case: Case, kind: str, help: str) -> Iterator[Finding]:
    for verdict in case.verdicts:
        slip = verdict.slip
        if slip is None or slip.kind != kind:
            continue
        # The cells of a long average are in its arithmetic, and all stand beside it.
        sources = slip.sources if len(slip.sources) <= _MOST_RELATED else ()
        yield about(
            verdict,
            slip.message,
            help,
            notes=(("because", slip.arithmetic), *((("habit", slip.habit),) if slip.habit else ())),
            related=tuple(Related(one.spot.location, f"here is {one.text}") for one in sources),
            cause=slip.cause,
            rests_on_words=True,
            is_misstatement=True,
            at_most=None if slip.is_certain else "warning",
        )


def _require_tables(case: Case) -> None:
    if not case.documents:
        raise NotChecked("there is no report")
    if not case.statements.sheets:
        raise NotChecked("no table of numbers was found")
