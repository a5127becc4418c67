import json

import pytest

from tests.discover.drafts import comments, drafted
from tests.documents.files import lines, pdf

CLAIM = "The test accuracy is 0.75.\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": CLAIM}]})


def test_reports_are_the_authors_files_that_state_results(project):
    for name in ("README.md", "docs/findings.md", "CHANGELOG.md", "venv/lib/README.md"):
        project.write(name, CLAIM)
    project.write("TUNING_GUIDE.md", CLAIM)
    project.write("docs/install.md", "Run the script.\n")
    project.write("requirements.txt", "accuracy==0.75\n")
    project.write("results/metrics.txt", CLAIM)
    project.write("explore.ipynb", NOTEBOOK)
    project.write("review/index.html", '<meta name="generator" content="metricaudit 1">')
    project.write("review/report.md", CLAIM)
    assert drafted(project)["reports"] == ["README.md", "docs/findings.md"]
    assert "TUNING_GUIDE.md: it may not be your report" in comments(project)
    assert "explore.ipynb: notebooks often show earlier runs" in comments(project)


def test_a_paper_is_listed_once(project):
    project.write("main.tex", "\\begin{document}\\input{results}\\end{document}")
    project.write("results.tex", CLAIM)
    project.write("main.pdf", "%PDF-1.4")
    assert drafted(project)["reports"] == ["main.tex"]


@pytest.mark.parametrize(
    ("name", "content"), [("work.ipynb", NOTEBOOK), ("results/metrics.txt", CLAIM)]
)
def test_with_no_results_in_writing_the_saved_output_is_the_report(project, name, content):
    project.write("README.md", "Run the script.\n")
    project.write(name, content)
    assert drafted(project)["reports"] == [name]


def test_saved_output_is_not_held_against_other_saved_output(project):
    project.write("results/hours_results.csv", "Model,MAE\nRidge,0.122\n")
    project.write("results/metrics.json", '{"mae": 4.008}')
    manifest = drafted(project)
    assert manifest["reports"] == ["results/hours_results.csv"]
    assert "logs" not in manifest


def test_a_report_with_no_results_yet_is_still_listed(project):
    project.write("report.md", "# Results\n\nTo come.\n")
    assert drafted(project)["reports"] == ["report.md"]


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("The RMSE is 3.2 and the MAE is 2.1.", "regression"),
        ("The ROC-AUC is 0.91.", "binary"),
        ("The mAP@0.5 is 0.61.", "detection"),
    ],
)
def test_with_no_predictions_the_task_comes_from_the_report(project, text, task):
    project.write("report.md", text)
    assert drafted(project)["task"] == task


def test_a_reading_list_is_left_out_unopened(project):
    project.write("README.md", CLAIM)
    for year in range(2020, 2026):
        project.write(f"pdfs/lee{year}.pdf", pdf(lines(CLAIM.strip())))
    assert drafted(project)["reports"] == ["README.md"]
    assert "and 4 more: it may not be your report" in comments(project)
