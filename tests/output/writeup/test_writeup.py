import subprocess
from xml.etree import ElementTree

import pytest

from tests import projects
from tests.support import confusion_table, table, tool

BARE = "task: binary\npositive: 1\npredictions: [{file: test.csv}]\n"


@pytest.mark.parametrize("report", ["report.md", "report.tex"])
@pytest.mark.parametrize("design", projects.DESIGNS)
def test_a_writeup_passes_check_with_every_metric_verified(project, design, report):
    projects.build(project, design, report)
    result = project.check()
    verdicts = [claim["verdict"] for claim in result["claims"] if claim["kind"] == "metric"]
    assert len(verdicts) >= 10
    assert set(verdicts) == {"verified"}
    assert [found["message"] for found in result["findings"] if found["severity"] == "error"] == []


def test_the_worked_case_is_told_in_full(project):
    project.write("test.csv", confusion_table())
    project.manifest(
        BARE + "threshold: 0.5\nclasses: {0: legitimate, 1: fraud}\nprimary: {metric: recall}\n"
    )
    text = " ".join(project.run("writeup").stdout.split())
    for expected in (
        "catches 8 of 10 “fraud” cases; about 6 of 10 alarms are real",
        "always answering “legitimate” gets 95 of 100",
        "| fraud | 50 | 5.0% |",
        "| Actual fraud | 10 | 40 |",
        "| fraud | 0.571 | 0.800 | 0.667 | 50 |",
        "0.800 (95% CI 0.670 to 0.888, Wilson)",  # statsmodels' proportion_confint(40, 50)
        "The weakest class is “fraud”",
        "| row 41 | fraud | legitimate | 0.010 |",
    ):
        assert expected in text


def test_what_the_manifest_leaves_out_is_a_marked_gap(project):
    project.write("test.csv", confusion_table())
    project.manifest(BARE + "threshold: 0.3\nreports: [not-yet-written.md]\n")
    result = project.run("writeup")
    for gap in ("Name the primary metric", "Say how the data were split", "Say why this threshold"):
        assert f"[TODO: {gap}" in result.stdout
    assert f"{result.stdout.count('[TODO')} gaps" in result.stderr
    assert "primary metric is" not in result.stdout


def test_metrics_that_house_rules_demand_are_included(project):
    project.write("test.csv", confusion_table())
    project.manifest(BARE + "threshold: 0.5\nrules: {required-metrics: {metrics: [mcc]}}\n")
    assert "| MCC " in project.run("writeup").stdout


def test_figures_are_saved_and_linked(project):
    projects.build(project, projects.regression)
    text = project.run("writeup", "--figures", "my plots").stdout
    saved = sorted((project.folder / "my plots").iterdir())
    assert [path.stem for path in saved] == ["models", "predicted-against-actual", "residuals"]
    for path in saved:
        assert f"(my%20plots/{path.name})" in text
        assert ElementTree.parse(path).getroot().tag.endswith("svg")


def awkward_classes(project):
    names = [r"\input{x} 5% & $_#", "*α → β* <b>[x](y)"]
    project.write("test.csv", table(y_true=names * 30, y_pred=(names * 20 + names[:1] * 20)))
    project.manifest("task: multiclass\npredictions: [{model: '# 1', file: test.csv}]\n")
    return names


def test_users_text_stays_text_in_markdown(project):
    from markdown_it import MarkdownIt

    awkward_classes(project)
    html = MarkdownIt().enable("table").render(project.run("writeup").stdout)
    assert "*α → β* &lt;b&gt;[x](y)" in html
    assert html.count("<h1>") == 1


def test_the_latex_compiles_and_users_text_stays_text(project):
    import pypdfium2

    awkward_classes(project)
    project.write("results.tex", project.run("writeup", "--format=latex", "--figures=f").stdout)
    project.write(
        "main.tex",
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,graphicx}"
        r"\begin{document}\input{results}\end{document}",
    )
    command = [tool("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "main.tex"]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-800:]
    pages = pypdfium2.PdfDocument("main.pdf")
    assert r"\input{x} 5% & $_#" in " ".join(page.get_textpage().get_text_range() for page in pages)
