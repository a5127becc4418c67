"""What a whole report says in words that bears on how each of its numbers is bound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import BASELINE, OURS, RIVAL
from metricaudit.claims.doubts import SURE, Doubt, Grade
from metricaudit.claims.statements import Claim, Statements
from metricaudit.documents.model import Document
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.verify.comparing.matching import scales

_ROLES = (None, OURS, BASELINE, RIVAL, *TRIVIAL_BASELINES)


@dataclass(frozen=True)
class Overview:
    versions: dict[str, set[str]] = field(default_factory=dict)  # per model, as in `tuned`
    runs: frozenset[object] = frozenset()
    thresholds: dict[Hashable, set[float]] = field(default_factory=dict)  # per group of claims
    decimals: dict[str, set[int]] = field(default_factory=dict)  # per metric, as a fraction
    gives_means: bool = False  # over folds or runs
    has_finer_units: bool = False  # it speaks of windows, tokens or pixels, which rows may be
    has_other_data_sets: bool = False
    # For each table of variants, those that its right values follow. None is the default.
    variants: dict[Hashable, list[str | None]] = field(default_factory=dict)

    def doubt_of(self, claim: Claim) -> Doubt:
        """If the report has one version of a model, the predictions are of that version."""
        is_only_version = len(self.versions.get(claim.reading.model or "", ())) == 1
        return (
            SURE if claim.doubt.id == doubts.MODEL_VARIANT.id and is_only_version else claim.doubt
        )


def overview_of(document: Document | None, claims: Sequence[Claim], found: Statements) -> Overview:
    results = [c for c in claims if c.kind == "metric" and c.doubt.grade < Grade.FOREIGN]
    versions: dict[str, set[str]] = defaultdict(set)
    thresholds: dict[Hashable, set[float]] = defaultdict(set)
    decimals: dict[str, set[int]] = defaultdict(set)
    for claim in results:
        is_percent = scales(claim.number, claim.reading.metric)[0] == 100
        decimals[claim.reading.metric].add(claim.number.decimals + (2 if is_percent else 0))
        if claim.reading.model not in _ROLES:
            is_version = claim.doubt.id == doubts.MODEL_VARIANT.id
            versions[str(claim.reading.model)].add(claim.doubt.detail.lower() if is_version else "")
        if claim.reading.threshold is not None:
            thresholds[claim.group].add(claim.reading.threshold)
    return Overview(
        dict(versions),
        frozenset(claim.reading.param("run") for claim in results) - {None},
        dict(thresholds),
        dict(decimals),
        document in found.averaging(),
        any(fact.position.document is document for fact in found.stating("finer_units")),
        any("over_unknown_columns" in claim.cues for claim in results),
    )
