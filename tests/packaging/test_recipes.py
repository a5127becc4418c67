"""The recipes in the manual's guide for researchers."""

import json
import re
import shlex

import yaml

from tests.support import REPOSITORY, confusion_table

PAGE = (REPOSITORY / "docs/researchers.md").read_text(encoding="utf-8")
LOCAL_HOOK, CLONED_HOOK, _, SCAN = map(yaml.safe_load, re.findall(r"(?s)```yaml\n(.*?)```", PAGE))


def run_step(project, steps):
    project.write("test.csv", confusion_table())
    project.write("report.md", "The test accuracy is 0.91.\n")
    project.manifest(
        "task: binary\nthreshold: 0.5\npredictions: [{file: test.csv}]\nreports: report.md"
    )
    (command,) = (s["run"] for s in steps if s.get("run", "").startswith("metricaudit"))
    return project.run(*shlex.split(command.split(">")[0])[1:])


def test_the_page_lists_the_real_hooks():
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))
    listed = dict(re.findall(r"\| `(metricaudit\S*)` \| `(.*?)` \|", PAGE))
    assert listed == {hook["id"]: hook["entry"].removeprefix("metricaudit ") for hook in hooks}
    assert CLONED_HOOK["repos"][0]["hooks"][0]["id"] in listed
    (local,) = LOCAL_HOOK["repos"][0]["hooks"]
    published = hooks[0] | {"language": "system"}
    del published["description"], published["minimum_pre_commit_version"]
    assert local == published


def test_the_page_lists_the_actions_inputs():
    inputs = yaml.safe_load((REPOSITORY / "action.yml").read_text(encoding="utf-8"))["inputs"]
    rows = re.findall(r"(?m)^\| `([\w-]+)` \|[ `]*([^|`]*)", PAGE.split("| Input |")[1])
    assert dict(rows) == {name: described["default"] for name, described in inputs.items()}


def test_sarif_lets_the_upload_run(project):
    result = run_step(project, SCAN)
    assert result.exit_code == 0
    assert "wrong-number" in [
        own["ruleId"] for own in json.loads(result.stdout)["runs"][0]["results"]
    ]
