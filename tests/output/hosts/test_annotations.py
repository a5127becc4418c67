import json
import re

import docx
import pytest
from sarif_pydantic import Sarif

from tests.support import confusion_table

REPORT = "# Results\n\nRecall is 75% and macro-F1 is 0.72.\n"


@pytest.fixture
def checked(project):
    def run(format, name="my report, v2.md", more=""):
        project.write("test.csv", confusion_table())
        project.manifest(
            "task: binary\nthreshold: 0.5\npredictions: [{file: test.csv}]\n"
            f"reports: ['{name}']\n{more}"
        )
        if name.endswith(".md"):
            project.write(name, REPORT)
        return project.run("check", "--format", format, "--select", "wrong-number")

    return run


def test_sarif_has_what_code_hosts_need(checked):
    waiver = "waivers: [{rule: wrong-number, text: '0.72', reason: From the first run.}]"
    result = checked("sarif", more=waiver)
    (run,) = Sarif.model_validate_json(result.stdout).runs
    rule = next(rule for rule in run.tool.driver.rules if rule.id == "wrong-number")
    assert rule.short_description.text and rule.full_description.text and rule.help.text

    wrong, waived = json.loads(result.stdout)["runs"][0]["results"]
    assert wrong["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20report%2C%20v2.md"},
        "region": {"startLine": 3, "startColumn": 11, "endLine": 3, "endColumn": 14},
    }
    assert (wrong["level"], wrong["suppressions"], result.exit_code) == ("error", [], 1)
    assert waived["suppressions"][0]["justification"] == "From the first run."


def test_github_commands_are_escaped_and_take_one_line_each(checked):
    first, second, summary = checked("github").stdout.splitlines()
    assert first.startswith(
        "::error file=my report%2C v2.md,line=3,endLine=3,title=wrong-number,col=11,endColumn=14"
        "::recall is 80%25, not 75%25%0A"
    )
    assert second.startswith("::error ")
    assert summary == "2 claims: 2 wrong."


def test_a_finding_in_a_word_file_is_anchored_at_the_manifest(checked):
    document = docx.Document()
    document.add_paragraph("Recall is 0.75.")
    document.save("report.docx")
    first = checked("github", "report.docx").stdout.splitlines()[0]
    assert first.startswith("::error file=metricaudit.yaml,line=5,")
    assert "::report.docx, paragraph 1: recall is 0.80, not 0.75" in first


def sarif_run(result):
    Sarif.model_validate_json(result.stdout)
    log = json.loads(result.stdout)
    assert log["$schema"].endswith("sarif-2.1.0.json")
    (run,) = log["runs"]
    return run


def test_sarif_keeps_a_waived_error_from_failing_a_pull_request(checked):
    run = sarif_run(checked("sarif", more="waivers: [{rule: wrong-number, reason: Old run.}]"))
    assert [result["level"] for result in run["results"]] == ["note", "note"]
    assert run["invocations"] == [{"executionSuccessful": True, "toolExecutionNotifications": []}]


def test_sarif_text_makes_no_placeholder_and_no_link(project):
    project.manifest("task: binary\npredictions: [{file: '[a](1){0}.csv'}]")
    run = sarif_run(project.run("check", "--format", "sarif"))
    (failure,) = run["invocations"][0]["toolExecutionNotifications"]
    assert r"\[a\](1){{0}}.csv" in failure["message"]["text"]
    for rule in run["tool"]["driver"]["rules"]:
        texts = [*rule["help"].values(), rule["fullDescription"]["text"]]
        assert not re.search("[{}]", re.sub("{{|}}", "", "".join(texts)))
        assert len(rule["fullDescription"]["text"]) <= 1024
        assert rule["defaultConfiguration"].get("level", "note") in ("error", "warning", "note")


def test_sarif_doubles_the_braces_of_a_finding(project):
    project.write("test.csv", confusion_table())
    project.write("report.md", "On the test set, the recall of net{0} is 0.75.")
    entry = "predictions: [{file: test.csv, model: 'net{0}'}, {file: other.csv, model: svm}]"
    project.write("other.csv", confusion_table(tp=20, fn=30))
    project.manifest(f"task: binary\nthreshold: 0.5\n{entry}\nreports: [report.md]")
    run = sarif_run(project.run("check", "--format", "sarif", "--select", "wrong-number"))
    assert "net{{0}}" in run["results"][0]["message"]["text"]


@pytest.fixture
def unreadable(project):
    project.write("test.csv", "y_true,y_pred\n1,1\n0,\n")
    project.manifest("task: binary\npredictions: [{file: test.csv}]")
    return project


def test_github_annotates_what_stops_the_audit(unreadable):
    result = unreadable.run("check", "--format", "github")
    assert result.exit_code == 2
    assert re.fullmatch(r"::error file=test.csv,line=3,.*\n", result.stdout)


def test_sarif_carries_what_stops_the_audit(unreadable):
    result = unreadable.run("check", "--format", "sarif")
    run = sarif_run(result)
    (invocation,) = run["invocations"]
    (failure,) = invocation["toolExecutionNotifications"]
    place = failure["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("test.csv", 3)
    assert (failure["level"], invocation["executionSuccessful"]) == ("error", False)
    assert (run["results"], result.exit_code) == ([], 2)


@pytest.mark.parametrize("options", ["absent", "--select unknown", "--policy absent.yaml"])
def test_a_faulty_command_is_carried_too(project, options):
    assert project.run("check", "--format", "github", *options.split()).stdout.startswith("::error")
    run = sarif_run(project.run("check", "--format", "sarif", *options.split()))
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize("content", [None, "version https://git-lfs.github.com/spec/v1\n"])
def test_both_say_which_predictions_are_absent(project, content):
    if content:
        project.write("test.csv", content)
    project.write("report.md", REPORT)
    project.manifest("task: binary\npredictions: [{file: test.csv}]\nreports: [report.md]")
    command = ("check", "--allow-missing-predictions", "--draft", "--format")
    result = project.run(*command, "github")
    assert result.exit_code == 0
    assert re.match(r"::notice title=metricaudit::.*test\.csv.*audited alone", result.stdout)
    (invocation,) = sarif_run(project.run(*command, "sarif"))["invocations"]
    (notice,) = invocation["toolExecutionNotifications"]
    assert (notice["level"], "test.csv" in notice["message"]["text"]) == ("note", True)


@pytest.mark.parametrize("count", [10, 11])
def test_github_says_when_it_will_drop_annotations(checked, project, count):
    checked("github", "report.md")
    project.write("report.md", "On the test set, recall is 0.75.\n\n" * count)
    lines = project.run("check", "--format", "github", "--select", "wrong-number").stdout
    assert lines.count("::error ") == count
    assert bool(re.match("::notice .*will not be shown.*11 errors", lines)) == (count == 11)
