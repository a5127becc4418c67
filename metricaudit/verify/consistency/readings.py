"""Which numbers of a set come from a confusion matrix, and which class or average each is over."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.claims.statements import Claim
from metricaudit.core.reading import AVERAGES
from metricaudit.metrics.estimators.from_labels import OVERALL
from metricaudit.metrics.registry import METRICS, metric_of
from metricaudit.predictions.labels.spelling import label_key, polarity
from metricaudit.verify.consistency.bounds import centre
from metricaudit.verify.consistency.search import SEARCHABLE, Over
from metricaudit.verify.consistency.sets import Together

_DERIVED_FIRST = (
    *("mcc", "kappa", "f1", "balanced_accuracy", "accuracy", "error_rate", "precision", "npv"),
    *SEARCHABLE,
)


def matrix_metrics(together: Together) -> list[Claim]:
    """The most derived first."""
    # An undefined value is printed as 0 or, for a class that is never predicted, as 1.
    is_unpredicted = any(centre(claim) == 0 for claim in together.of("recall"))

    def is_usable(claim: Claim) -> bool:
        reading, value = claim.reading, centre(claim)
        return (
            reading.metric in SEARCHABLE
            and reading.variant != "samples"
            and value != 0
            and METRICS[reading.metric].low <= value <= 1
            and not (reading.metric in OVERALL and (reading.label or reading.variant))
            and not ("precision" in (reading.metric, metric_of(reading).mirror) and is_unpredicted)
        )

    return sorted(
        filter(is_usable, together.values),
        key=lambda claim: (
            claim.reading.variant not in AVERAGES,
            _DERIVED_FIRST.index(claim.reading.metric),
        ),
    )


def open_overs(names: Sequence[str]) -> list[Over]:
    """What an unqualified precision or recall may be of, the likeliest first."""
    classes = sorted(range(len(names)), key=lambda place: not polarity(label_key(names[place])))
    return [*(classes if len(names) == 2 else []), "macro", "weighted", "micro"]


def overs_of(claim: Claim, names: Sequence[str]) -> list[Over]:
    """One, if the words settle it. None at all for a class that is not among `names`."""
    reading = claim.reading
    if reading.metric in OVERALL:
        return [None]
    if reading.variant in AVERAGES:
        return [reading.variant]
    label = reading.label or ("positive" if reading.variant else None)
    if label is None:
        return open_overs(names)
    keys = [label_key(name) for name in names]
    if label_key(label) in keys:
        return [keys.index(label_key(label))]
    meanings = [polarity(key) for key in keys]
    return [meanings.index(True)] if label == "positive" and True in meanings else []
