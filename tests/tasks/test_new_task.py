"""The task in docs/extending.md, added to a copy of the project by that page's steps alone."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import REPOSITORY, Project, table

CAPITALS = ["Paris", "Rome", "Lima", "Oslo"] * 10


def python(copy, folder, *arguments):
    environment = os.environ | {"PYTHONPATH": str(copy), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode < 2, "Traceback" in done.stderr) == (True, False), done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("copy")
    for folder in ("metricaudit", "rules", "docs"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    page = (root / "docs/extending.md").read_text(encoding="utf-8")
    path, code = re.search(r'(?s)```python title="(.+?)"\n(.*?)```', page).groups()
    (root / path).write_text(code, encoding="utf-8")
    listing = root / "metricaudit/tasks/__init__.py"
    listing.write_text(listing.read_text().replace("binary,", "binary, quiz,"))
    python(root, root, "docs/make_lists.py")
    return root


@pytest.fixture(scope="module")
def run(copy, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("quiz"))
    large = [name.lower() for name in CAPITALS[:30]] + ["Bern"] * 10
    small = CAPITALS[:10] + [""] * 30
    project.write("answers.csv", table(truth=CAPITALS, Large=large, Small=small))
    project.write("report.md", "Large has an accuracy of 75%. Small has an accuracy of 40%.")
    project.manifest("""
        task: quiz
        reports: [report.md]
        predictions:
          - {model: Large, file: answers.csv}
          - {model: Small, file: answers.csv}
    """)
    return lambda *arguments: python(copy, project.folder, "-m", "metricaudit", *arguments)


def test_its_numbers_are_checked(run):
    claims = json.loads(run("check", "--format", "json"))["claims"]
    assert [claim["verdict"] for claim in claims] == ["verified", "mismatch"]


def test_its_metrics_have_intervals(run):
    rows = json.loads(run("metrics", "--intervals", "--format", "json"))["metrics"]
    assert [(row["model"], row["value"]) for row in rows] == [("Large", 0.75), ("Small", 0.25)]
    assert all(row["low"] < row["value"] < row["high"] for row in rows)


def test_its_models_can_be_compared(run):
    (test,) = json.loads(run("compare", "Large", "Small", "--format", "json"))["tests"]
    assert (test["difference"], test["p_value"] < 0.05) == (0.5, True)


def test_it_has_a_write_up_and_a_review(run, tmp_path):
    draft = run("writeup")
    assert "0.750" in draft
    assert "majority" not in draft
    run("review", ".", "--output", tmp_path)
    assert any("Large" in page.read_text(encoding="utf-8") for page in tmp_path.rglob("*.html"))
