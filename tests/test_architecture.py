"""Data flows one way, and only `tasks/` names a task."""

import ast
import re

import pytest

import metricaudit
from metricaudit.core.reading import VARIANTS
from metricaudit.tasks import TASKS
from tests.support import REPOSITORY

PACKAGE = REPOSITORY / "metricaudit"
NUMBERS = ["core", "manifest", "predictions", "metrics", "tasks", "history", "evidence"]
WORDS = ["core", "manifest", "documents", "claims"]
BOTH = [*NUMBERS, "documents", "claims", "verify", "checks", "output"]
MAY_IMPORT = {
    **{stage: BOTH[:index] for index, stage in enumerate(BOTH)},
    "documents": ["core"],
    "claims": [*WORDS, "metrics", "tasks"],  # for their traits
    "saving": NUMBERS,
    "discover": [*NUMBERS, *WORDS, "saving"],
    "auditing": [*BOTH, "discover"],
    "review": [*BOTH, "discover", "auditing"],
    "cli": [*BOTH, "discover", "auditing", "review"],
}
# Earlier stages are handed a task, and may name its type.
TASK_TYPE = "if TYPE_CHECKING:\n    from metricaudit.tasks.task import Task\n"


def imported_stages(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8").replace(TASK_TYPE, ""))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("metricaudit."))


@pytest.mark.parametrize("stage", MAY_IMPORT)
def test_a_stage_imports_only_earlier_ones(stage):
    files = [*PACKAGE.glob(f"{stage}/**/*.py"), *PACKAGE.glob(f"{stage}.py")]
    assert files
    assert {name for path in files for name in imported_stages(path)} <= {stage, *MAY_IMPORT[stage]}


# Words that are spelled like a task and mean something else: a key, an extra.
NOT_A_TASK = {("manifest/load.py", "detection"), ("metrics/estimators/detection.py", "detection")}
TASK_ITSELF = re.compile(r"(?:task|TASKS)\b(?!\.)|(?:task|traits)\.name")  # not one of its traits


def named_tasks(source):
    """Each task that the code names, by a string or by importing its module."""
    tree = ast.parse(source)
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            if "metricaudit.tasks" in ast.unparse(node):
                yield from set(re.findall(r"\w+", ast.unparse(node))) & set(TASKS)
        elif isinstance(node, ast.Constant) and node.value in TASKS:
            # `binary`, `text` and `scores` are also plain words, so they count only beside a task.
            around = parents[node]
            around = (
                parents[around] if isinstance(around, ast.Tuple | ast.List | ast.Set) else around
            )
            if node.value not in (*VARIANTS, "text", "scores") or TASK_ITSELF.search(
                ast.unparse(around)
            ):
                yield node.value


def test_only_tasks_names_a_task():
    found = {
        (path.relative_to(PACKAGE).as_posix(), task)
        for path in PACKAGE.rglob("*.py")
        for task in named_tasks(path.read_text(encoding="utf-8"))
    }
    assert {use for use in found if not use[0].startswith("tasks/")} - NOT_A_TASK == set()


@pytest.mark.parametrize(
    ("source", "tasks"),
    [
        ('results.task == "binary"', ["binary"]),
        ('data.traits.name in ("binary", other)', ["binary"]),
        ('TASKS["binary"]', ["binary"]),
        ('["binary"] if task.has_positive_class else []', []),
        ('PLOTS = {"ranking": ()}', ["ranking"]),
        ("from metricaudit.tasks import TASKS, regression", ["regression"]),
        ("from metricaudit.tasks.detection import TASK", ["detection"]),
        ('task.has_threshold and reading.variant in (None, "binary")', []),
        ('f"a multiclass task needs {scores}"', []),
    ],
)
def test_a_named_task_is_noticed(source, tasks):
    assert list(named_tasks(source)) == tasks


def test_verify_sees_only_the_evidence_interface():
    rows = re.compile(r"import .*\b(?:Results|Scored|PredictionSet|History)\b|evidence\.recomputed")
    files = PACKAGE.glob("verify/**/*.py")
    assert [path.name for path in files if rows.search(path.read_text(encoding="utf-8"))] == []


def test_every_stage_is_listed():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(MAY_IMPORT)


def test_the_package_exports_little():
    assert metricaudit.__all__ == ["AuditError", "__version__", "audit", "save"]
