"""What every task and every registered metric must hold to, whichever they are."""

import pytest

from metricaudit.core.reading import Reading
from metricaudit.core.resources import vocabulary
from metricaudit.manifest.model import TRIVIAL_BASELINES
from metricaudit.metrics.listing import all_readings
from metricaudit.metrics.registry import METRICS, metric_of, metrics_with
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.plots import curves, outcomes
from metricaudit.tasks import TASKS, task_with, tasks_with
from tests.metrics.examples import random_set, results_of


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_task_names_only_what_exists(task):
    assert (task.from_rows is None) != (task.from_files is None)
    named = (task.usual_primary.metric, *task.class_metrics, *task.baseline_metrics)
    assert {*named, *(key.split(":")[0] for key in task.key_metrics)} <= set(task.metrics)
    assert set(task.baselines) <= set(TRIVIAL_BASELINES)
    assert bool(task.baselines) == (task.baseline_set is not None)
    assert all(hasattr(curves, name) or hasattr(outcomes, name) for name in task.plots)


@pytest.mark.parametrize("key", METRICS)
def test_a_metric_has_names_and_its_relatives_exist(key):
    metric = METRICS[key]
    assert key in {entry.split()[0] for entry in vocabulary("metrics")} or key in {
        other.at_k for other in METRICS.values()
    }
    assert {metric.complement, metric.mirror, metric.at_k} <= {None, *METRICS}
    assert all(set(params) <= set(metric.params) for params in metric.usual_params)


def test_tasks_and_metrics_are_found_by_their_traits():
    assert [task.name for task in tasks_with(has_threshold=True)] == ["binary", "multilabel"]
    assert task_with(has_classes=True, has_threshold=False).name == "multiclass"
    assert metrics_with(is_area=True) == ("roc_auc", "pr_auc")
    assert not metric_of(Reading("support")).is_share


def test_a_metric_with_no_estimator_is_never_recomputed():
    results = results_of(random_set("multiclass", 1))
    assert "perplexity" not in {reading.metric for reading in all_readings(results)}
    with pytest.raises(NoValue, match="perplexity cannot be recomputed"):
        results.value(results.complete(Reading("perplexity")))
