"""The manual's examples run, and its links lead somewhere."""

import ast
import re
import shlex
import shutil

import pytest

from metricaudit.auditing import run_audit
from metricaudit.checks.settings import Choices
from metricaudit.core import limits
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_target
from metricaudit.documents.text import Origin
from metricaudit.manifest.load import load_manifest
from metricaudit.metrics.registry import METRICS
from tests.support import REPOSITORY, table

DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.glob("*.md"))]
MANIFEST = 'yaml title="metricaudit.yaml"'


def pages_with(pattern):
    found = [page for page in PAGES if re.search(pattern, page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"(?ms)^```([^\n]*)\n(.*?)^```", page.read_text("utf-8"))


def run_session(project, text):
    """Each line under a command must be in its output, in order. `...` stands for others."""
    for command, shown in re.findall(r"(?ms)^\$ metricaudit ([^\n]*)\n(.*?)(?=^\$ |\Z)", text):
        result = project.run(*shlex.split(command))
        assert result.exit_code < 2, result.output
        printed = (line.rstrip() for line in result.output.replace("\\", "/").splitlines())
        for line in shown.splitlines():
            assert line == "..." or line in printed, f"{line}\n\n{result.output}"


@pages_with("examples on this page run in")
def test_sessions_print_what_the_page_shows(project, page, capsys):
    folder, rest = re.search(r"on this page run in `(.*?)`(.*)", page.read_text("utf-8")).groups()
    shutil.copytree(REPOSITORY / folder, project.folder, dirs_exist_ok=True)
    if "deleted" in rest:
        (project.folder / "metricaudit.yaml").unlink()
    for kind, text in blocks(page):
        if kind == MANIFEST:
            project.write("metricaudit.yaml", text)
        elif kind == "console":
            run_session(project, text)
        elif kind == "python":
            exec(text, {})
            assert "macro-F1 is 0.845, not 0.950" in capsys.readouterr().out


def test_the_readme_shows_what_the_flawed_example_prints(project):
    shutil.copytree(REPOSITORY / "fixtures/flawed", project.folder / "fixtures/flawed")
    _, (_, command), (_, shown), *_ = blocks(PAGES[0])
    run_session(project, f"$ {command.split('.venv/bin/')[-1]}{shown}")


def test_ci_runs_the_readmes_test_command():
    (command,) = (text for _, text in blocks(PAGES[0]) if "pytest" in text)
    assert command in (REPOSITORY / ".ci/run").read_text()


@pages_with(MANIFEST)
def test_whole_manifests_load(project, page):
    project.write("policy.yaml", "version: 1")
    for text in (text for kind, text in blocks(page) if kind == MANIFEST):
        for name in re.findall(r"(?m)^extends: (\S+)", text):
            project.write(f"project/{name}", "version: 1")
        assert load_manifest(Source.at(project.write("project/metricaudit.yaml", text))).evaluations


@pages_with(r"\]\(")
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in headings}


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text("utf-8")))
    assert listed == {page.name for page in PAGES[1:]}


def test_no_refusal_has_a_limit_of_its_own():
    """So the next test holds the manual to every one."""
    sources = (path.read_text("utf-8") for path in (DOCS.parent / "metricaudit").rglob("*.py"))
    calls = (
        node
        for source in sources
        if "limits.enforce" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "limits.enforce"
    )
    bounds = {ast.unparse(call.args[1]) for call in calls}
    passed_on = {"limit", "min(allowed, limits.UNZIPPED_BYTES)"}
    assert {bound for bound in bounds if not re.fullmatch(r"limits\.\w+", bound)} == passed_on


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)` \|", (DOCS / "limits.md").read_text("utf-8"))
    stated = {name: int(n.replace(",", "")) * (2**20 if mb else 1) for n, mb, name in rows}
    assert stated | {"MB": 2**20} == {n: v for n, v in vars(limits).items() if n.isupper()}


def test_the_examples_of_extending_work(project, monkeypatch):
    defined = {}
    for _, text in blocks(DOCS / "extending.md"):
        exec(text, defined)

    shutil.copytree(REPOSITORY / "fixtures/flawed", "flawed")
    (case,) = run_audit(find_target(Source.at("flawed")), Choices()).cases
    case.options = {"min_examples": 100}
    assert [found.message for found in defined["tiny_class"](case)] == [
        "'eight' has only 70 test examples"
    ]

    monkeypatch.setitem(METRICS, "bias", defined["BIAS"])
    project.write("test.csv", table(y_true=[1, 2, 3], y_pred=[2, 2, 5]))
    project.manifest("task: regression\npredictions: [{file: test.csv}]")
    assert [
        row["value"] for row in project.json("metrics")["metrics"] if row["metric"] == "bias"
    ] == [1, 0]

    heading, paragraph = defined["read_outline"](
        Origin(Source.at("a.org"), "** Results\n\nAll good.")
    )
    assert (heading.level, str(heading.text.locate()), paragraph.text.value) == (
        2,
        "a.org:1:4",
        "All good.",
    )
