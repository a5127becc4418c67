"""After retraining, `--fix --unsafe-fixes` mends what was worked out from the results too."""

from dataclasses import replace
from statistics import fmean, pstdev, stdev

import pytest

from metricaudit.auditing import run_audit
from metricaudit.checks.settings import Choices
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_target
from metricaudit.evidence.interface import Evidence
from metricaudit.metrics.tallies import NoValue
from metricaudit.output.fixes.edits import rewrites
from metricaudit.output.fixes.proposals import fixes
from tests.support import table


def predictions(right, rows=1000):
    truth = [row % 3 for row in range(rows)]
    return table(y_true=truth, y_pred=[(y + (row >= right)) % 3 for row, y in enumerate(truth)])


def mended(project, name="report.md"):
    assert project.run("check", "--fix", "--unsafe-fixes").exit_code < 2
    return (project.folder / name).read_text(encoding="utf-8")


@pytest.fixture
def rivals(project):
    """Zeta's accuracy is now 0.880, and Eta's 0.800."""
    project.write("Zeta.csv", predictions(880))
    project.write("Eta.csv", predictions(800))
    project.manifest("""
        task: multiclass
        predictions: [{model: Zeta, file: Zeta.csv}, {model: Eta, file: Eta.csv}]
        reports: [report.md]
        """)
    return project


IGNORE = "<!-- metricaudit: ignore[wrong-difference] of an earlier run -->\n"
RESULTS = "Zeta has an accuracy of {}%. Eta has an accuracy of {}%.\n\n"


@pytest.mark.parametrize(
    ("sentence", "old", "new"),
    [
        ("Zeta beats Eta by {} points in accuracy.", "5.0", "8.0"),
        ("Zeta beats Eta by {} in accuracy.", "0.050", "0.080"),
        ("Zeta beats Eta by {}% in accuracy.", "5.0", "8.0"),
        ("Zeta beats Eta by {}% in accuracy.", "6.7", "10.0"),  # 5 / 75, then 8 / 80
        ("Zeta beats Eta by {}% in accuracy.", "20", "40"),  # 5 / 25, then 8 / 20
        ("Eta trails Zeta by {} points in accuracy.", "5", "8"),
        ("Zeta beats Eta by {}% in accuracy.", "13.3", "13.3"),  # no form gave it
        (IGNORE + "Zeta beats Eta by {} points in accuracy.", "5.0", "5.0"),
    ],
)
def test_a_gain_keeps_the_form_that_the_old_results_show(rivals, sentence, old, new):
    rivals.write("report.md", RESULTS.format("80.0", "75.0") + sentence.format(old))
    assert mended(rivals) == RESULTS.format("88.0", "80.0") + sentence.format(new)


@pytest.mark.parametrize(
    ("sentence", "new"),
    [
        ("Zeta beats Eta by {} points in accuracy.", "8.0"),
        ("Zeta beats Eta in accuracy by {}% absolute.", "8.0"),
        ("Zeta beats Eta in accuracy by {}% relative.", "10.0"),
        ("Zeta improves accuracy by {}% relative to Eta.", "3.1"),
        ("Eta beats Zeta by {} points in accuracy.", "3.1"),
    ],
)
def test_a_gain_by_itself_keeps_the_form_that_its_words_name(rivals, sentence, new):
    rivals.write("report.md", sentence.format("3.1"))
    assert mended(rivals) == sentence.format(new)


def test_a_gain_that_became_a_loss_changes_only_where_a_sign_can_show_it(rivals):
    text = (
        "| Model | Accuracy |\n|---|---|\n| Zeta | {} |\n| Eta | {} ({}) |\n\n"
        "Eta beats Zeta by 3.0 points in accuracy.\n"
    )
    rivals.write("report.md", text.format("81.0", "84.0", "+3.0"))
    assert mended(rivals) == text.format("88.0", "80.0", "-8.0")


class NoRows(Evidence):
    kind = "lock"

    def splits(self):
        return ["test"]

    def value(self, reading):
        raise NoValue("there are no rows")


def test_verdicts_need_no_rows(rivals):
    text = RESULTS + "Zeta beats Eta by {}% in accuracy."
    rivals.write("report.md", text.format("80.0", "75.0", "6.7"))
    audit = run_audit(find_target(Source.at(".")), Choices())
    lock = NoRows(audit.manifest.evaluations[0], ["Zeta", "Eta"], [])
    locked = {verdict: replace(verdict, evidence=lock) for verdict in audit.verdicts}
    audit.verdicts = list(locked.values())
    audit.findings = [
        replace(finding, verdicts=tuple(map(locked.get, finding.verdicts)))
        for finding in audit.findings
    ]
    (file,) = rewrites(edit for fix in fixes([audit], unsafe=True) for edit in fix.edits)
    assert file.after == text.format("88.0", "80.0", "10.0")


def paper(right, spread):
    """`right` holds the right answers of each run, out of 1,000, by model and data set."""
    mean = {model: [fmean(runs) / 10 for runs in sets] for model, sets in right.items()}
    mean = {model: [*values, fmean(values)] for model, values in mean.items()}
    ours, *others = mean.values()
    gains = [ours[column] - max(other[column] for other in others) for column in range(3)]
    rows = []
    for model, sets in reversed(right.items()):
        cells = [rf"{fmean(runs) / 10:.1f} $\pm$ {spread(runs) / 10:.1f}" for runs in sets]
        rows.append([model, *cells, f"{mean[model][2]:.1f}"])
    rows.append([r"$\Delta$ vs.\ best baseline", *(f"{gain:+.1f}" for gain in gains)])
    body = "".join(" & ".join(row) + " \\\\\n" for row in rows)
    before = mean["Eta"][0]
    return (
        f"Zeta reaches an average accuracy of {ours[2]:.1f}\\% and outperforms the strongest "
        f"baseline by {gains[2]:.1f} points.\n"
        f"On Pets, it improves accuracy from {before:.1f}\\% to {ours[0]:.1f}\\%, a "
        f"{(ours[0] - before) / (100 - before) * 100:.0f}\\% relative reduction in error.\n\n"
        f"Theta has an accuracy of {mean['Theta'][2]:.1f}\\%.\n\n"
        "\\begin{table}\\caption{Test accuracy (\\%), mean $\\pm$ std over 3 seeds.}\n"
        f"\\begin{{tabular}}{{lccc}}\nMethod & Pets & Birds & Avg. \\\\\n{body}"
        "\\end{tabular}\\end{table}\n"
    )


@pytest.mark.parametrize("spread", [stdev, pstdev])
def test_a_paper_is_as_if_written_for_the_new_predictions(project, spread):
    old = {
        "Zeta": [(831, 852, 846), (901, 917, 893)],
        "Eta": [(781, 799, 764), (871, 842, 856)],
        "Theta": [(702, 731, 716), (801, 822, 845)],
    }
    # Theta becomes the best baseline on Birds.
    new = old | {
        "Zeta": [(861, 897, 875), (951, 922, 939)],
        "Theta": [old["Theta"][0], (881, 899, 913)],
    }
    for model, sets in new.items():
        for name, runs in zip(("Pets", "Birds"), sets, strict=True):
            for run, right in enumerate(runs):
                project.write(f"{name}/{model}/{run}.csv", predictions(right))
    project.manifest("""
        task: multiclass
        primary: accuracy
        predictions:
          - {model: Zeta, file: &runs "{evaluation}/{model}/{run}.csv"}
          - {model: Eta, file: *runs}
          - {model: Theta, file: *runs}
        evaluations: [{name: Pets}, {name: Birds}]
        reports: [paper.tex]
        """)
    project.write("paper.tex", paper(old, spread))
    assert mended(project, "paper.tex") == paper(new, spread)


def test_under_a_lock_a_gain_follows_the_best_baseline(project):
    text = "Zeta beats the strongest baseline by {} points in accuracy."
    for model, right in {"Zeta": 880, "Eta": 800, "Theta": 700}.items():
        project.write(f"{model}.csv", predictions(right))
    project.manifest("""
        task: multiclass
        predictions:
          - {model: Zeta, file: Zeta.csv}
          - {model: Eta, file: Eta.csv}
          - {model: Theta, file: Theta.csv}
        reports: [report.md]
        """)
    project.write("report.md", text.format("8.0"))
    project.run("lock")
    project.write("report.md", text.format("18.0"))
    assert project.check()["claims"][0]["verdict"] == "mismatch"
    project.write("Theta.csv", predictions(850))
    project.write("report.md", text.format("3.0"))
    assert project.check()["claims"][0]["verdict"] == "verified"
