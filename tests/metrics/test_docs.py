import re
import shlex

import pytest

from benchmarks.cases import CASES
from docs import make_lists
from metricaudit.metrics.registry import METRICS
from tests.metrics import simulation
from tests.support import REPOSITORY

PAGE = (REPOSITORY / "docs/metrics.md").read_text(encoding="utf-8")


def test_the_examples_print_what_the_page_shows(project):
    for name, text in re.findall(r'(?s)```\w+ title="(.+?)"\n(.*?)```', PAGE):
        project.write(name, text)
    examples = re.findall(r"(?s)```console\n\$ metricaudit (.*?)\n(.*?)```", PAGE)
    assert len(examples) == 2
    for command, shown in examples:
        assert project.run(*shlex.split(command)).stdout == shown


def test_every_metric_is_defined():
    first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", PAGE))
    assert set(METRICS) <= set(re.findall(r"`(\w+)`", first_cells))


@pytest.mark.parametrize("path", make_lists.REWRITERS, ids=lambda path: path.name)
def test_the_lists_are_those_of_the_registry(path):
    text = path.read_text(encoding="utf-8")
    assert text == make_lists.REWRITERS[path](text), "run `python docs/make_lists.py`"


def test_the_measured_cases_are_those_of_the_simulation():
    measured = re.findall(r"(?m)^\| (.+?) \| \**[\d.]+%\** \|$", PAGE)
    assert measured == [
        *simulation.SOUND_INTERVALS,
        *simulation.OTHER_INTERVALS,
        *simulation.SOUND_TESTS,
        *simulation.OTHER_TESTS,
    ]


def test_every_benchmark_is_described():
    page = (REPOSITORY / "docs/benchmarks.md").read_text(encoding="utf-8")
    assert set(CASES) <= set(re.findall(r"`([a-z][a-z-]*)`", page))
