"""What a rule may look at: one evaluation, with its reports and their verdicts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked
from metricaudit.claims.statements import Grade, Statements
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.documents.model import Document
from metricaudit.history.versions import History
from metricaudit.manifest.model import CLASSIFICATION, TRIVIAL_BASELINES, Evaluation
from metricaudit.metrics.listing import leading_reading, primary_reading
from metricaudit.metrics.registry import METRICS, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.verify.verdicts import Verdict


@dataclass
class Case:
    documents: list[Document]
    statements: Statements
    verdicts: list[Verdict]  # of the claims that are bound to this evaluation
    shared: list[Verdict]  # those, and the claims in its reports that name no evaluation
    results: Results | None = None
    history: History | None = None
    is_declared: bool = False  # the author wrote its manifest
    has_siblings: bool = False  # its reports cover other evaluations too
    options: Mapping[str, Any] = field(default_factory=dict)  # of the rule that is running
    findings: list[Finding] = field(default_factory=list)  # of the rules that have run

    @property
    def evaluation(self) -> Evaluation | None:
        return self.results.evaluation if self.results and self.is_declared else None

    @property
    def held(self) -> Results | None:
        """The results, if there are predictions behind them."""
        results = self.results
        is_held = results and results.headline.split in results.splits(results.headline.model)
        return results if is_held else None

    def declared(self) -> Evaluation:
        if self.evaluation is None:
            raise NotChecked("there is no manifest")
        return self.evaluation

    def predictions(self) -> Results:
        if self.held is None:
            split = (
                f" for the {self.results.headline.split} split"
                if self.results and self.results.sets
                else ""
            )
            raise NotChecked(f"there are no predictions{split}")
        return self.held

    def headline(self) -> Scored:
        results = self.predictions()
        return results.scored(results.headline)

    def report(self) -> Location:
        """Where to say that a report lacks something."""
        if not self.documents:
            raise NotChecked("there is no report")
        if not self.results and not self.reported:
            raise NotChecked("no results were found in the report")
        return self.documents[0].source.location

    def place_of_results(self) -> Location:
        """As `report`, but claims in the manifest will do."""
        return (
            self.reported[0].claim.location
            if self.reported and not self.documents
            else self.report()
        )

    def where(self, key: str) -> Location:
        if self.evaluation:
            return self.evaluation.where(key)
        return Location(self.headline().data.path) if self.held else self.report()

    def require_task(self, *tasks: str) -> None:
        if self.task is None:
            raise NotChecked("the task cannot be told from the report")
        if self.task not in tasks and not (
            self.task == "classification" and set(tasks) >= set(CLASSIFICATION[:2])
        ):
            if self.task == "classification" and set(tasks) & set(CLASSIFICATION):
                raise NotChecked("the report does not show whether the task is binary")
            raise DoesNotApply(f"this is a {self.task} task")

    def states(self, fact: str) -> bool:
        return bool(self.statements.stating(fact))

    def has_fired(self, rule: str) -> bool:
        return any(finding.rule == rule for finding in self.findings)

    @cached_property
    def reported(self) -> list[Verdict]:
        """The metric values that the report gives as its own results."""
        return [
            verdict
            for verdict in self.shared
            if verdict.claim.kind == "metric"
            and verdict.claim.doubt.grade < Grade.FOREIGN
            and (verdict.is_accepted or "log" not in verdict.claim.cues)
        ]

    def giving(self, *metrics: str) -> list[Verdict]:
        return [verdict for verdict in self.reported if verdict.reading.metric in metrics]

    def counts(self, *metrics: str) -> list[Verdict]:
        return [
            v for v in self.shared if v.claim.kind == "count" and v.claim.reading.metric in metrics
        ]

    @cached_property
    def with_spread(self) -> list[Verdict]:
        owners = {verdict.claim.of for verdict in self.shared if verdict.claim.of}
        return [verdict for verdict in self.reported if verdict.claim in owners]

    @cached_property
    def task(self) -> str | None:
        """With no manifest this is read off the report, and may be just `classification`."""
        if self.results:
            return self.results.task
        for task in ("detection", "regression"):
            own = [v for v in self.reported if METRICS[v.reading.metric].tasks == (task,)]
            if own and (task == "detection" or len(own) * 2 > len(self.reported)):
                return task
        if not any("binary" in METRICS[verdict.reading.metric].tasks for verdict in self.reported):
            return None
        labels = {verdict.claim.reading.label for verdict in self.shared} - {None}
        if len(labels) > 2:
            return "multiclass"
        is_binary = len(self.stated_supports) == 2 or self.states("binary") or self.counts("tn")
        return "binary" if is_binary else "classification"

    @cached_property
    def stated_supports(self) -> dict[str, float]:
        """The test classes' sizes, if the report gives one size for each."""
        claims = [
            v.claim
            for v in self.counts("support")
            if v.claim.reading.label and v.claim.doubt.grade == Grade.FIRM
        ]
        pairs = {
            (str(c.reading.label), float(c.number.value))
            for c in claims
            if c.reading.split in (None, "test", "held-out")
        }
        return dict(sorted(pairs)) if len(dict(pairs)) == len(pairs) > 1 else {}

    @cached_property
    def supports(self) -> dict[str, float]:
        """The size of each test class that has examples, by the name that the report uses."""
        if self.held is None:
            if not self.stated_supports:
                raise NotChecked("there are no predictions, and the report gives no class counts")
            return self.stated_supports
        scored = self.headline()
        names = map(self.held.class_name, scored.data.classes)
        return {
            name: size for name, size in zip(names, scored.support.tolist(), strict=True) if size
        }

    def is_imbalanced(self) -> bool:
        sizes = list(self.supports.values())
        if len(sizes) == 2 and self.task != "multilabel":
            return bool(max(sizes) / sum(sizes) >= self.options["majority_share"])
        return bool(sizes and max(sizes) >= self.options["class_ratio"] * min(sizes))

    @cached_property
    def primary(self) -> Reading | None:
        return primary_reading(self.results) if self.results and self.is_declared else None

    @property
    def leading(self) -> Reading:
        return leading_reading(self.predictions())

    def title(self, reading: Reading) -> str:
        return self.results.title(reading) if self.results else title(reading)

    def value(self, reading: Reading) -> float | None:
        return self.held.value_or_none(self.held.complete(reading)) if self.held else None

    def scores(self, *readings: Reading) -> list[str]:
        """`macro-F1 0.823`, for each reading that has a value."""
        values = ((reading, self.value(reading)) for reading in readings)
        return [
            f"{self.title(reading)} {figure(value)}"
            for reading, value in values
            if value is not None
        ]

    def model_title(self, model: str | None) -> str:
        if model not in TRIVIAL_BASELINES or (self.results and model in self.results.models):
            return "your model" if model in (None, "model") else str(model)
        if model == "majority" and self.task in CLASSIFICATION[:2] and self.held:
            return f"always answering '{max(self.supports, key=self.supports.__getitem__)}'"
        return f"the {model} baseline" if model == "majority" else f"always predicting the {model}"
