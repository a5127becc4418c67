"""Rewrite the schema's lists of tasks and metrics, and the table in docs/metrics.md."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

from metricaudit.core.grouping import grouped
from metricaudit.metrics.registry import METRICS, Metric
from metricaudit.tasks import TASKS

ROOT = Path(__file__).parent.parent
START = "<!-- The table is written by docs/make_lists.py. -->\n"
END = "<!-- End of the table. -->\n"


def with_enums(schema: str) -> str:
    """Each list is found by its first name, so that the rest of the file keeps its layout."""

    def rewritten(found: re.Match[str]) -> str:
        indent, names = found[1], json.loads(found[2])
        if names[0] == next(iter(TASKS)):
            return _enum(TASKS, indent)
        if names[0] == next(iter(METRICS)):
            return _enum([*METRICS, "other"] if "other" in names else METRICS, indent)
        return found[0]

    return re.sub(r'(?m)^( +)"enum": (\[[^]]*\])', rewritten, schema)


def _enum(names: Iterable[str], indent: str) -> str:
    items = textwrap.fill(", ".join(map(json.dumps, names)), 80)
    return f'{indent}"enum": [\n{textwrap.indent(items, indent + "  ")}\n{indent}]'


def with_table(page: str) -> str:
    before, rest = page.split(START)
    return "".join([before, START, "\n", *_table(), "\n", END, rest.split(END)[1]])


def _table() -> Iterator[str]:
    by_tasks = grouped(METRICS, lambda key: tuple(n for n in TASKS if key in TASKS[n].metrics))
    yield "| Metric | Definition | Range |\n|---|---|---|\n"
    for tasks in sorted(by_tasks, key=lambda tasks: not tasks):
        yield f"| | **{', '.join(tasks) or 'read, and not recomputed'}** | |\n"
        for key in by_tasks[tasks]:
            params = ", ".join(METRICS[key].params)
            name = f"`{key}` ({params})" if params else f"`{key}`"
            yield f"| {name} | {METRICS[key].definition} | {_range(METRICS[key])} |\n"


def _range(metric: Metric) -> str:
    ends = f"{metric.low:g}…{metric.high:g}".replace("inf", "∞").replace("-", "−")
    return ends if metric.higher_is_better else f"{ends} ↓"


REWRITERS = {
    ROOT / "metricaudit/manifest/schema.json": with_enums,
    ROOT / "docs/metrics.md": with_table,
}

if __name__ == "__main__":
    for path, rewrite in REWRITERS.items():
        path.write_text(rewrite(path.read_text(encoding="utf-8")), encoding="utf-8")
