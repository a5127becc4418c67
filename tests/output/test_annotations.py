import json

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
