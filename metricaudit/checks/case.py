"""What a rule may look at: one evaluation, with its reports and their verdicts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from metricaudit.checks import from_report
from metricaudit.checks.findings import DoesNotApply, Finding, NotChecked, with_value
from metricaudit.claims.doubts import Grade
from metricaudit.claims.statements import Statements
from metricaudit.core.location import Location
from metricaudit.core.phrasing import figure
from metricaudit.core.reading import Reading
from metricaudit.documents.model import Document
from metricaudit.history.versions import History
from metricaudit.manifest.model import TRIVIAL_BASELINES, Baseline, Evaluation
from metricaudit.metrics.listing import leading_reading, primary_reading
from metricaudit.metrics.registry import metric_of, title
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.predictions.sets import UNNAMED_MODEL
from metricaudit.tasks import tasks_with
from metricaudit.tasks.task import Task
from metricaudit.verify.locking.changes import LockChanges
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
    lock_changes: LockChanges | None = None  # None where there is no lock
    options: Mapping[str, Any] = field(default_factory=dict)  # of the rule that is running
    severity: str = "error"  # of the rule that is running
    findings: list[Finding] = field(default_factory=list)  # of the rules that have run

    @property
    def evaluation(self) -> Evaluation | None:
        """What the author declared. A guess is no declaration."""
        return self.results.evaluation if self.results and self.is_declared else None

    @property
    def baseline(self) -> Baseline | None:
        return self.evaluation.baseline if self.evaluation else None

    @property
    def held(self) -> Results | None:
        """The results, if there are predictions behind them."""
        results = self.results
        is_held = results and results.headline.split in results.splits(results.headline.model)
        return results if is_held else None

    # Each of the next eight raises an Outcome when the rule's input is not there.

    def declared(self) -> Evaluation:
        if self.evaluation is None:
            raise NotChecked("there is no manifest")
        return self.evaluation

    def predictions(self) -> Results:
        if self.held:
            return self.held
        if self.results and self.results.sets:
            model, split = self.results.headline.model, self.results.headline.split
            raise NotChecked(f"there are no {split} predictions for {self.model_title(model)}")
        raise NotChecked("there are no predictions")

    def headline(self) -> Scored:
        results = self.predictions()
        return results.scored(results.headline)

    def report(self) -> Location:
        """Where to say that a report lacks something."""
        if not self.documents:
            raise NotChecked("there is no report")
        if not self.results and not self.reported:
            known = " in a metric that this rule knows" if self.values else ""
            raise NotChecked(f"no results{known} were found in the report")
        with_results = {verdict.claim.position.document for verdict in self.reported}
        return max(self.documents, key=lambda document: document in with_results).source.location

    def place_of_results(self) -> Location:
        """As `report`, but claims in the manifest will do."""
        if self.reported and not self.documents:
            return self.reported[0].claim.location
        return self.report()

    def require_understood(self, *values: Verdict) -> None:
        """With no manifest, a few familiar numbers do not show what the whole report lacks."""
        reported = [verdict.claim for verdict in self.reported]
        if self.results:
            return
        basis = [verdict.claim for verdict in values] or reported
        if from_report.is_barely_read(basis, self.documents):
            raise NotChecked("too little of the report was read as results")
        if not from_report.is_understood(reported, self.statements):
            raise NotChecked("many of the results are in metrics that this rule does not know")

    def require_own_protocol(self) -> None:
        if self.follows_benchmark:
            raise DoesNotApply("the report follows a public benchmark, which settles that")

    def require_task(self, **traits: bool) -> None:
        """As in `require_task(has_threshold=True)`."""
        self.require_understood()
        if not self.possible_tasks:
            raise NotChecked("the task cannot be told from the report")
        fitting = set(tasks_with(**traits))
        if fitting.isdisjoint(self.possible_tasks):
            name = self.task.name if self.task else "classification"
            raise DoesNotApply(f"this is a {name} task")
        if not fitting.issuperset(self.possible_tasks):
            raise NotChecked("the report does not show whether the task is binary")

    def where(self, key: str) -> Location:
        """The place of a manifest's key or, with no manifest, of what the finding rests on."""
        if self.evaluation is None:
            return Location(self.headline().data.path) if self.held else self.report()
        place = self.evaluation.where(key)
        # An absent key has nothing to underline.
        return place if key in self.evaluation.places else Location(place.path, place.line)

    def states(self, fact: str) -> bool:
        return bool(self.statements.stating(fact))

    def has_fired(self, rule: str) -> bool:
        return any(finding.rule == rule for finding in self.findings)

    @property
    def follows_benchmark(self) -> bool:
        """As far as the words tell, where there is no manifest."""
        return not self.results and self.states("benchmark_study")

    @cached_property
    def values(self) -> list[Verdict]:
        """The results in any metric, and whoever's they are."""
        return [verdict for verdict in self.shared if verdict.claim.kind == "metric"]

    @cached_property
    def reported(self) -> list[Verdict]:
        """The metric values that the report gives as its own results."""
        return [
            verdict
            for verdict in self.values
            if self._is_recomputable(verdict.claim.reading)
            and verdict.claim.doubt.grade < Grade.FOREIGN
            and (verdict.is_accepted or "log" not in verdict.claim.cues)
        ]

    def _is_recomputable(self, reading: Reading) -> bool:
        is_of_task = self.results is not None and self.results.traits.has_metric(reading.metric)
        return is_of_task or metric_of(reading).needs is not None

    def giving(self, *metrics: str) -> list[Verdict]:
        """The reported values of these metrics, the one most like a headline first."""
        values = (verdict for verdict in self.reported if verdict.reading.metric in metrics)
        return sorted(values, key=self.distance_from_headline)

    def giving_for_models(self, metric: str) -> list[Verdict]:
        """As `giving`, without the baseline's values."""
        return [verdict for verdict in self.giving(metric) if not self.is_of_baseline(verdict)]

    def distance_from_headline(self, verdict: Verdict) -> tuple[bool, ...]:
        return (
            self.is_of_baseline(verdict),
            verdict.claim.reading.split in ("train", "validation"),
            bool(self.results and verdict.reading.model != self.results.headline.model),
            verdict.claim.doubt.grade > Grade.FIRM,
        )

    def is_of_baseline(self, verdict: Verdict) -> bool:
        model = verdict.reading.model
        if self.held and model == self.held.headline.model:
            return False
        return from_report.is_of_baseline(verdict.claim) or self._is_declared_baseline(model)

    def _is_declared_baseline(self, model: str | None) -> bool:
        return self.baseline is not None and self.baseline.name == model

    def lacks(self, *metrics: str) -> bool:
        """Whether no report gives any of these metrics. Raises NotChecked if one might."""
        if self.giving(*metrics):
            return False
        self.require_understood()
        if unread := from_report.unread_metrics(self.statements).intersection(metrics):
            name = title(Reading(min(unread)))
            raise NotChecked(f"the report names {name} beside a number that could not be read")
        return True

    def counts(self, *metrics: str) -> list[Verdict]:
        counts = (verdict for verdict in self.shared if verdict.claim.kind == "count")
        return [verdict for verdict in counts if verdict.claim.reading.metric in metrics]

    @cached_property
    def with_spread(self) -> list[Verdict]:
        owners = {verdict.claim.of for verdict in self.shared if verdict.claim.of}
        return [verdict for verdict in self.reported if verdict.claim in owners]

    @cached_property
    def possible_tasks(self) -> list[Task]:
        """With no manifest the task is read off the report, which may leave it open."""
        if self.results:
            return [self.results.traits]
        claims = [verdict.claim for verdict in self.reported]
        return from_report.possible_tasks(claims, self.statements)

    @property
    def task(self) -> Task | None:
        return self.possible_tasks[0] if len(self.possible_tasks) == 1 else None

    @cached_property
    def supports(self) -> dict[str, float]:
        """The size of each test class that has examples, by the name that the report uses."""
        if self.held is None:
            if stated := from_report.supports(count.claim for count in self.counts("support")):
                return stated
            raise NotChecked("there are no predictions, and no class counts could be read")
        scored = self.headline()
        if not scored.support.any():
            raise NotChecked("no example has a label")
        names = map(self.held.class_name, scored.data.classes)
        return {
            name: size for name, size in zip(names, scored.support.tolist(), strict=True) if size
        }

    @property
    def largest_class(self) -> str:
        return max(self.supports, key=lambda name: self.supports[name])

    def size(self) -> tuple[int, str]:
        """The size of the test set, and what it is a number of."""
        return self.headline().data.extent

    def is_imbalanced(self) -> bool:
        sizes = list(self.supports.values())
        if len(sizes) == 2 and not (self.task and self.task.has_label_sets):
            return bool(max(sizes) / sum(sizes) >= self.options["majority_share"])
        return bool(sizes and max(sizes) >= self.options["class_ratio"] * min(sizes))

    @cached_property
    def primary(self) -> Reading | None:
        return primary_reading(self.results) if self.results and self.is_declared else None

    @property
    def leading(self) -> Reading:
        """The primary metric or, with none declared, a sound one that these predictions allow."""
        results, data = self.predictions(), self.headline().data
        has_scores_alone = data.prediction is None and data.threshold is None
        if has_scores_alone and results.traits.has_positive_class and self.primary is None:
            return results.complete(Reading("roc_auc"))
        return leading_reading(results)

    @cached_property
    def candidates(self) -> list[Reading]:
        """Each model that is meant to be good, on the reported split. The headline comes first."""
        results = self.predictions()
        models = results.models[:1]
        for model in results.models[1:]:
            if not (from_report.is_trivial(model) or self._is_declared_baseline(model)):
                models.append(model)
        return [
            results.headline.but(model=model)
            for model in models
            if results.headline.split in results.splits(model)
        ]

    def title(self, reading: Reading) -> str:
        return self.results.title(reading) if self.results else title(reading)

    def value(self, reading: Reading) -> float | None:
        return self.held.value_or_none(self.held.complete(reading)) if self.held else None

    def scores(self, *readings: Reading) -> list[str]:
        """`macro-F1 0.823`, for each reading that has a value."""
        values = ((reading, self.value(reading)) for reading in readings)
        return [
            with_value(self.title(reading), figure(value))
            for reading, value in values
            if value is not None
        ]

    def model_title(self, model: str | None) -> str:
        if model not in TRIVIAL_BASELINES or (self.results and model in self.results.models):
            return "your model" if model in (None, UNNAMED_MODEL) else str(model)
        if model == "majority" and self.held and self.held.traits.is_single_label:
            return f"always answering '{self.largest_class}'"
        return f"the {model} baseline" if model == "majority" else f"always predicting the {model}"
