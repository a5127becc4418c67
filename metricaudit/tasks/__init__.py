"""One module per task. Code elsewhere asks a task for a trait, and never for its name."""

from metricaudit.manifest.model import Evaluation
from metricaudit.tasks import (
    binary,
    detection,
    multiclass,
    multilabel,
    ranking,
    regression,
    scores,
    tagging,
    text,
)
from metricaudit.tasks.task import Task

TASKS: dict[str, Task] = {
    module.TASK.name: module.TASK
    for module in (
        binary,
        multiclass,
        multilabel,
        regression,
        ranking,
        detection,
        scores,
        text,
        tagging,
    )
}


def task_of(evaluation: Evaluation) -> Task:
    assert evaluation.task, "an evaluation with logs alone has no rows to read"
    return TASKS[evaluation.task]


def tasks_with(**traits: object) -> list[Task]:
    """The tasks that have all of these traits, as in `tasks_with(has_threshold=True)`."""
    return [
        task
        for task in TASKS.values()
        if all(getattr(task, trait) == value for trait, value in traits.items())
    ]


def task_with(**traits: object) -> Task:
    """The first task that has these traits."""
    return tasks_with(**traits)[0]
