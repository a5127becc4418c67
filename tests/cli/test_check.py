"""What programs rely on: exit status, streams, JSON and `audit()`."""

import json
import os
import subprocess
import sys

import pytest

import metricaudit
from tests.support import confusion_table

LOCATION = {"path", "line", "column", "end_line", "end_column", "page", "paragraph", "cell"}


@pytest.fixture
def worked(project):
    project.write("test.csv", confusion_table())
    project.write("report.md", "# Results\n\nRecall is 0.80, and macro-F1 is 96%.\n")
    project.manifest(
        """
        task: binary
        positive: 1
        threshold: 0.5
        predictions: [{model: Gradient Boosting, file: test.csv}]
        reports: [report.md]
        """
    )
    return project


def test_json_has_the_promised_fields(worked):
    result = worked.check()
    assert result["schema_version"] == 1
    precision, recall, negative_f1 = 40 / 70, 40 / 50, 2 * 920 / (2 * 920 + 40)
    macro_f1 = (2 * precision * recall / (precision + recall) + negative_f1) / 2
    claim = result["claims"][1]
    assert claim.pop("causes")[0] == "other-variant"
    assert claim == {
        **dict.fromkeys(["of", "against", "class", "evaluation", "slice", "fold", "reason"]),
        **dict.fromkeys(["basis", "doubt"]),
        "id": 2,
        "kind": "metric",
        "text": "96%",
        "relation": "=",
        "metric": "f1",
        "name": "F1",
        "variant": "macro",
        "params": {},
        "model": "Gradient Boosting",
        "split": "test",
        "threshold": 0.5,
        "verdict": "mismatch",
        "evidence": {"kind": "predictions", "path": "test.csv", "key": None},
        "recomputed": pytest.approx(macro_f1),
        "location": dict.fromkeys(LOCATION)
        | {"path": "report.md", "line": 3, "column": 33, "end_line": 3, "end_column": 36},
    }
    finding = result["findings"][0]
    assert set(finding) >= {"rule", "severity", "message", "help", "location", "related", "waived"}
    assert (finding["rule"], finding["location"]) == ("wrong-number", claim["location"])
    rule = result["rules"][0]
    assert set(rule) == {"rule", "status", "reason", "applies", "manifest", "evaluation"}
    assert result["summary"]["claims"] == {
        **dict.fromkeys(["close", "logged", "impossible", "unchecked"], 0),
        "verified": 1,
        "mismatch": 1,
    }
    assert set(result["summary"]["findings"]) == {"error", "warning", "note"}


@pytest.mark.parametrize("path", [".", "metricaudit.yaml", "report.md"])
def test_audit_returns_the_same_as_typed_objects(worked, path):
    result = metricaudit.audit(path)
    assert [claim.verdict for claim in result.claims] == ["verified", "mismatch"]
    assert result.to_dict() == worked.check()


def test_audit_raises_on_bad_input(project):
    with pytest.raises(metricaudit.AuditError, match="no such file"):
        metricaudit.audit("absent.md")


def test_one_bad_path_stops_no_other(worked):
    worked.write("other.md", "Accuracy is 0.9.")
    result = worked.run("check", ".", "report.md", "absent.md", "other.md", "--format", "json")
    assert result.exit_code == 2
    assert len(json.loads(result.stdout)["claims"]) == 3
    assert "no such file: absent.md" in result.stderr


def test_predictions_flag_prints_its_guesses(worked):
    (worked.folder / "metricaudit.yaml").unlink()
    worked.write("report.md", "The ROC-AUC is 0.97.")
    result = worked.run("check", "report.md", "--predictions", "test.csv")
    assert result.exit_code == 1
    assert "guessed" in result.output and "y_score" in result.output
    assert "ROC-AUC is 0.88, not 0.97" in result.stdout  # (1 + 40/50 - 30/950) / 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check"], "found no report"),
        (["check", "--predictions", "p.csv"], "goes with a report"),
        (["check", "--select", "wrong-numbr"], "Did you mean `wrong-number`?"),
        (["check", "--policy", "absent.yaml"], "no such file"),
        (["writeup"], "metricaudit init"),
        (["review", "--output", "out"], "found no report"),
    ],
)
def test_a_mistake_gets_a_message_on_standard_error(project, arguments, message):
    result = project.run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def run_program(*arguments, **environment):
    command = [sys.executable, "-m", "metricaudit", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


def test_a_cp1252_console_can_show_any_report(worked):
    worked.write("report.md", "猫 ≥ α: the R² is 0.5, and recall is 0.75 → fine.")
    result = run_program("check", "--verbose", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (1, b"")
    assert "R² is 0.5" in result.stdout.decode("cp1252")


def test_version():
    assert run_program("--version").stdout.split() == [
        b"metricaudit",
        metricaudit.__version__.encode(),
    ]


def test_a_small_check_imports_nothing_heavy(worked):
    imports = run_program("check", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "pandas", "matplotlib", "jinja2", "docx", "pypdfium2"}


@pytest.mark.parametrize(
    ("name", "content", "arguments", "advice"),
    [
        ("s01.zip", "", ["check", "s01.zip"], "metricaudit review s01.zip"),
        ("out", "", ["review", "--output", "out"], "--output names a file"),
        (
            "metricaudit.yaml",
            "{version: 1, task: binary, predictions: [{file: ignored.csv}]}",
            ["check"],
            "--allow-missing-predictions",
        ),
        (
            "metricaudit.yaml",
            "{version: 1, task: binary, primary: {metric: sensitivity}}",
            ["check"],
            "Did you mean `recall`?",
        ),
    ],
)
def test_an_error_says_what_to_do(project, name, content, arguments, advice):
    project.write(name, content)
    result = project.run(*arguments)
    assert (result.exit_code, advice in result.stderr) == (2, True)


def test_a_fault_of_our_own_is_not_the_status_of_a_finding(project):
    program = "from metricaudit import auditing, cli; auditing.verify_claims = None; cli.main()"
    project.write("report.md", "The accuracy is 0.9.")
    command = [sys.executable, "-c", program, "check"]
    run = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert run.returncode == 2
    assert run.stderr.endswith("this is a fault in metricaudit, so nothing was audited\n")
