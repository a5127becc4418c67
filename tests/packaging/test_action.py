"""The action's scripts, run as GitHub runs a `bash` step."""

import os
import re
import shutil
import subprocess
import sysconfig

import pytest
import yaml

from tests.support import REPOSITORY, confusion_table, tool

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text(encoding="utf-8"))
_, INSTALL, AUDIT = ACTION["runs"]["steps"]
ODD_NAME = "my $(touch made) *study"


def run_step(step, values, **variables):
    defaults = {f"inputs.{name}": given["default"] for name, given in ACTION["inputs"].items()}
    for name, expression in step["env"].items():
        variables[name] = (defaults | values)[re.fullmatch(r"\$\{\{ (.*) \}\}", expression)[1]]
    assert "${{" not in step["run"]
    command = [tool("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.fixture
def audit(project):
    def run(**inputs):
        values = {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        command = shutil.which("metricaudit", path=sysconfig.get_path("scripts"))
        summary = project.write(".summary", "Before.\n")
        values["steps.install.outputs.command"] = command
        return run_step(AUDIT, values, GITHUB_STEP_SUMMARY=str(summary)), summary.read_text()

    for folder, recall in ((".", "0.75"), (ODD_NAME, "0.80")):
        project.write(f"{folder}/test.csv", confusion_table())
        project.write(f"{folder}/report.md", f"On the test set, recall is {recall}.\n")
        project.write(
            f"{folder}/metricaudit.yaml",
            "version: 1\ntask: binary\nthreshold: 0.5\n"
            "predictions: [{file: test.csv}]\nreports: report.md",
        )
    return run


def test_a_wrong_number_is_annotated_and_summed_up_and_fails_the_step(audit):
    done, summary = audit()
    assert done.returncode == 1
    assert re.search(r"(?m)^::error file=report.md,line=1,.*wrong-number", done.stdout)
    assert summary.startswith("Before.\n## metricaudit: failed\n\n1 claim: 1 wrong.")
    assert "| error | wrong-number | report.md:1:28 | recall is 0.80, not 0.75 |" in summary


def test_inputs_stay_text(audit, project):
    done, summary = audit(path=f"{ODD_NAME}\n\n.\n", fail_on="never", args="--draft\n -v")
    assert done.returncode == 0, done.stderr
    assert "passed\n\n2 claims: 1 verified, 1 wrong." in summary
    assert not (project.folder / "made").exists()


def test_what_cannot_be_audited_fails_the_step_whatever_fail_on_says(audit):
    done, summary = audit(path="--version", fail_on="never")
    assert done.returncode == 2
    assert "no such file: --version" in summary


def test_it_installs_from_its_own_folder(project):
    # A stand-in for Python, whose `venv` is a copy of itself.
    python = project.write(
        "python",
        """
        #!/bin/sh
        if [ "$3" = venv ]; then mkdir -p "$4/bin"; cp "$0" "$4/bin"; else echo "$PWD: $*"; fi
        """,
    )
    python.chmod(0o755)
    output, temporary = project.folder / "output", project.folder / "my temp"
    done = run_step(
        INSTALL,
        {"steps.python.outputs.python-path": str(python)},
        GITHUB_ACTION_PATH=str(REPOSITORY),
        GITHUB_OUTPUT=str(output),
        RUNNER_TEMP=str(temporary),
        RUNNER_OS="Linux",
    )
    assert re.fullmatch(rf"{re.escape(str(REPOSITORY))}: .*pip install .* \.\[all\]\n", done.stdout)
    assert output.read_text() == f"command={temporary}/metricaudit/bin/metricaudit\n"
