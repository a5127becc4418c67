"""`metrics --paper` and `--format macros`: right, and fully verified once in a report."""

import subprocess

import numpy as np
import pytest

from metricaudit import save
from tests.discover.test_saved import save_right
from tests.support import table, tool

pytestmark = pytest.mark.usefixtures("project")


def printed(project, *arguments):
    result = project.run("metrics", *arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def cells(markdown):
    rows = [line.split("|")[1:-1] for line in markdown.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in row] for row in (rows[0], *rows[2:])]


def runs_on_two_data_sets(project):
    for run, more in enumerate((-10, 0, 10)):
        for name, ours, theirs in (("Birds", 900, 800), ("Pets", 700, 750)):
            save_right("Eta-2", ours + more, evaluation=name, run=run)
            save_right("R&D_net", theirs + 2 * more, evaluation=name, run=run)
    save_right("Zeta", 900, evaluation="Birds")


def amounts(project):
    random = np.random.default_rng(0)
    for name, unit in (("Rents", 5000), ("Doses", 0.001)):
        truth = random.normal(size=80) * unit
        for model, noise in (("Eta", 0.3), ("Zeta", 2)):
            for run in range(2):
                guess = truth + random.normal(size=80) * unit * noise
                save(model, truth, guess, evaluation=name, run=run)


def mixed_tasks(project):
    amounts(project)
    runs_on_two_data_sets(project)


def scores(project):
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.3
    for model, noise in (("Eta", 0.5), ("Zeta", 1)):
        score = 1 / (1 + np.exp(1 - 2 * truth + random.normal(0, noise, 300)))
        save(model, truth, score > 0.5, score)


def folds(project):
    truth, guess = np.random.default_rng(0).integers(0, 3, (2, 200))
    guess[:120] = truth[:120]
    project.write("cv.csv", table(y_true=truth, y_pred=guess, fold=np.arange(200) % 7))
    project.manifest("task: multiclass\nsplit: cv\npredictions: [{file: cv.csv}]")


def many_data_sets(project):
    for number, name in enumerate(["Birds", "Pets", "Cars", "Food", "Planes", "Leaves", "Shoes"]):
        for run in range(2):
            save_right("Eta", 700 + 31 * number + 13 * run, evaluation=name, run=run)
            save_right("Zeta", 650 + 43 * number + 17 * run, evaluation=name, run=run)


def test_means_spreads_averages_and_ties(project):
    runs_on_two_data_sets(project)
    assert cells(printed(project, "--metric", "accuracy", "--format", "markdown")) == [
        ["Model", "Birds", "Pets", "Avg."],
        [r"R\&D_net", "80.0 ± 2.0", "**75.0** ± 2.0", "77.5"],
        ["Zeta", "**90.0**", "–", "–"],
        ["Eta-2", "**90.0** ± 1.0", "70.0 ± 1.0", "**80.0**"],
    ]


def test_the_lowest_error_is_best_and_units_are_not_averaged(project):
    for name, unit in (("Doses", 0.001), ("Rents", 1000)):
        truth = np.arange(30) * unit + unit / 7
        save("Eta", truth, truth + unit / 4, evaluation=name)
        save("Zeta", truth, truth - unit / 2, evaluation=name)
    assert cells(printed(project, "--metric", "MAE", "--format", "markdown")) == [
        ["Model", "Doses", "Rents"],
        ["Zeta", "0.00050", "500.0"],
        ["Eta", "**0.00025**", "**250.0**"],
    ]


CASES = [
    (runs_on_two_data_sets, []),
    (runs_on_two_data_sets, ["--metric", "accuracy", "--metric", "mcc", "--digits", "2"]),
    (amounts, ["--metric", "rmse", "--metric", "r2"]),
    (mixed_tasks, []),
    (scores, []),
    (folds, []),
    (many_data_sets, []),
]


@pytest.mark.parametrize(("format", "name"), [("markdown", "report.md"), ("latex", "report.tex")])
@pytest.mark.parametrize(("make", "options"), CASES)
def test_every_number_is_verified_in_a_report(project, make, options, format, name):
    make(project)
    project.write(name, printed(project, "--paper", "--format", format, *options))
    rows = cells(printed(project, "--paper", "--format", "markdown", *options))
    numbers = [part for row in rows for cell in row[1:] for part in cell.split(" ± ")]
    count = sum(number.strip("*")[-1].isdigit() and "F1" not in number for number in numbers)
    audit = audit_of(project, name)
    assert [claim["verdict"] for claim in audit["claims"]] == ["verified"] * count
    assert not [found for found in audit["findings"] if found["rule"].startswith("wrong-")]


def audit_of(project, name):
    if (manifest := project.folder / "metricaudit.yaml").exists():
        manifest.write_text(f"{manifest.read_text()}\nreports: [{name}]")
    return project.check()


PAPER = r"""
\documentclass{article}\usepackage{booktabs,graphicx}\input{numbers}\begin{document}
On Pets, Eta-2 has an accuracy of \EtaTwoPetsAccuracy{} $\pm$ \EtaTwoPetsAccuracyStd\%.
Eta-2 has an average accuracy of \EtaTwoAvgAccuracy\%.
On Rents, Zeta has an $R^2$ of \ZetaRentsRTwo.
\input{results}\end{document}
"""


def write_paper(project):
    mixed_tasks(project)
    options = ("--metric", "accuracy", "--metric", "r2")
    project.write("numbers.tex", printed(project, "--format", "macros", *options))
    project.write("results.tex", printed(project, "--format", "latex", *options))
    project.write("paper.tex", PAPER)


def test_macros_are_verified_where_they_are_used(project):
    write_paper(project)
    claims = project.check()["claims"]
    assert [claim["text"] for claim in claims[:3]] == ["70.0", "1.0%", "80.0%"]
    assert claims[3]["recomputed"] < 0
    assert {claim["verdict"] for claim in claims} == {"verified"}


@pytest.mark.parametrize("make", [write_paper, many_data_sets])
def test_the_latex_compiles_and_fits_the_page(project, make):
    make(project)
    if make is many_data_sets:
        lines = PAPER.strip().splitlines()
        project.write("paper.tex", lines[0] + lines[-1])
        project.write("numbers.tex", printed(project, "--format", "macros"))
        project.write("results.tex", printed(project, "--paper", "--format", "latex"))
    command = [tool("pdflatex"), "-interaction=nonstopmode", "paper.tex"]
    assert "Overfull" not in subprocess.check_output(command, text=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--metric", "acuracy"], "Did you mean `accuracy`"),
        (["--paper", "--format", "json"], "cannot have --format json"),
        (["--format", "macros"], "the same macro"),
    ],
)
def test_what_cannot_be_written_is_refused(project, arguments, message):
    save_right("Eta net", 900)
    save_right("EtaNet.", 800)
    result = project.run("metrics", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
