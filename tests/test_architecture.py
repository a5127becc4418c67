"""Data flows one way: no stage imports a later one."""

import ast

import pytest

import metricaudit
from tests.support import REPOSITORY

PACKAGE = REPOSITORY / "metricaudit"
NUMBERS = ["core", "manifest", "predictions", "metrics", "tasks", "history"]
WORDS = ["core", "manifest", "documents", "claims"]
BOTH = [*NUMBERS, "documents", "claims", "verify", "checks", "output"]
MAY_IMPORT = {
    **{stage: BOTH[:index] for index, stage in enumerate(BOTH)},
    "documents": ["core"],
    "claims": [*WORDS, "metrics", "tasks"],  # for their traits
    "discover": [*NUMBERS, *WORDS],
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
    assert {own for path in files for own in imported_stages(path)} <= {stage, *MAY_IMPORT[stage]}


def test_every_stage_is_listed():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(MAY_IMPORT)


def test_the_package_exports_little():
    assert metricaudit.__all__ == ["AuditError", "__version__", "audit"]
