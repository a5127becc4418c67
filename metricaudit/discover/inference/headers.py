"""The header under which a report gives a test set's numbers, where it names no metric."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from decimal import Decimal

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import OTHER
from metricaudit.discover.inference.reproduced_numbers import TELLING_DIGITS


def header_of(claim: Claim) -> str:
    return claim.name.words if claim.name and claim.reading.metric == OTHER else ""


def fitting_headers(given: Iterable[Claim], own: Collection[Claim] = ()) -> dict[str, int]:
    """How many digits the files give under each header, the most first, if beyond chance.

    A repeated number counts once. One that is in the row of its file's `own` model counts more.
    """
    weights = Counter[tuple[str, Decimal]]()
    for claim in given:
        key = header_of(claim), claim.number.value
        weights[key] = max(weights[key], claim.number.digits + (claim in own))
    digits = Counter[str]()
    for (header, _), weight in weights.items():
        digits[header] += weight
    return {header: count for header, count in digits.most_common() if count > TELLING_DIGITS}
