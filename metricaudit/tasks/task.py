"""What a task says about itself.

Earlier stages are handed a `Task` and import it only to name its type.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from metricaudit.core.reading import Reading
from metricaudit.metrics.mistakes import Mistake
from metricaudit.metrics.registry import METRICS, Estimate, Needs
from metricaudit.metrics.results import Results
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.variants import Variant
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.load import OwnTables, RunFiles
from metricaudit.predictions.sets import PredictionSet


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    name: str

    # How its files become a set. A task gives `from_rows` for tables, or else `from_files`.
    from_rows: Callable[[Examples], PredictionSet] | None = None
    from_files: Callable[[RunFiles], PredictionSet] | None = None
    # The tables of the predictions and of the truth, where it reads a format of its own as one.
    own_tables: Callable[[RunFiles], OwnTables] | None = None
    answer_roles: tuple[str, ...] = ("truth", "prediction", "score")  # keys under `columns`

    # What its predictions are like.
    has_classes: bool = False  # the truth of an example is one class, or several
    is_single_label: bool = False  # it is exactly one, so there is a confusion matrix
    has_label_sets: bool = False  # it is any number of them
    has_positive_class: bool = False  # there are two classes, and one is the one to find
    has_threshold: bool = False  # a score at or above a threshold gives the label
    picks_top_class: bool = False  # the class with the highest score is the answer
    has_one_score: bool = False  # one score per row puts all the rows in one order
    has_queries: bool = False  # the truth is relevance, and the rows may form several lists
    has_unit: bool = False  # truth and prediction are amounts, such as minutes or euros
    has_boxes: bool = False  # the rows are objects in images
    has_texts: bool = False  # an answer is a text, and its truth is a tuple of references
    has_spans: bool = False  # a row is a sentence, and its truth is a tuple of tags
    has_stored_scores: bool = False  # the file holds each example's score, in any metric

    # Its metrics are those whose `needs` it gives, and those that it computes in its own way.
    gives: tuple[Needs, ...] = ()
    estimators: Mapping[str, Estimate] = field(default_factory=dict)
    variants: Mapping[str, tuple[Variant[Any], ...]] = field(default_factory=dict)  # by metric
    # Where the file decides which metrics it has, and which of their variants are usual and rare.
    held_readings: Callable[[PredictionSet], Iterable[Reading]] | None = None
    variant_names: Callable[[PredictionSet, Reading], tuple[list[str], list[str]]] | None = None
    # Names that also mean other things here, with why. They are checked, and never listed.
    loose_metrics: Mapping[str, str] = field(default_factory=dict)
    averages: tuple[str, ...] = ("macro", "weighted", "micro")  # over classes, the usual one first
    counts: Callable[[Scored, Reading], list[float]] | None = None  # where not of rows
    usual_primary: Reading  # leads where the manifest declares no primary metric
    why_primary: str
    key_metrics: tuple[str, ...]  # of summary tables: `metric`, or `metric:average`
    # Its key metrics, if they depend on the rows or on the declared primary. The first one leads.
    fitting_metrics: Callable[[Results], tuple[str, ...]] | None = None
    class_metrics: tuple[str, ...] = ()  # of the table by class

    # The models that ignore their input, with the usual one first, and how one answers.
    baselines: tuple[str, ...] = ()
    baseline_metrics: tuple[str, ...] = ()  # the plainest in which to compare with one
    baseline_title: str | None = None  # where its name in the manifest would mislead
    baseline_set: Callable[[str, Scored, Results], PredictionSet] | None = None

    # What the review and the write-up show.
    plots: tuple[str, ...] = ()  # the names of functions in `output/plots`
    plain_words: Callable[[Results], Iterable[str]] = lambda results: ()
    worst_mistakes: Callable[[Results, Scored, int], list[Mistake]] = lambda *_: []
    # Each kind of non-answer: the words after "3 of the 9 answers", and those two counts.
    unanswered: Callable[[PredictionSet, Reading], Iterable[tuple[str, int, int]]] | None = None

    @property
    def has_many_classes(self) -> bool:
        """Whether a metric of one class needs an average to stand for them all."""
        return self.has_classes and not self.has_positive_class

    @property
    def metrics(self) -> tuple[str, ...]:
        """The keys of the metrics that can be recomputed for this task."""
        return tuple(filter(self.computes, METRICS))

    def has_metric(self, key: str) -> bool:
        return self.computes(key) or (self.has_stored_scores and key in METRICS)

    def computes(self, key: str) -> bool:
        return key in self.estimators or (key in METRICS and METRICS[key].needs in self.gives)
