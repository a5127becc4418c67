import pytest

from tests.verify.support import fraud


def contradictions(project, *arguments):
    findings = project.check(*arguments)["findings"]
    return [finding for finding in findings if finding["rule"] == "contradictory-numbers"]


def write(project, first, second):
    project.write("report.md", f"## Abstract\n\n{first}\n\n## Results\n\n{second}\n")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The test macro-F1 is 0.85.", "The test macro-F1 is 0.82."),
        ("Our model has an accuracy of 85%.", "Accuracy: 0.823"),
        ("The SVM has an RMSE of 4.1.", "| Model | RMSE |\n|---|---|\n| SVM | 4.4 |\n| MLP | 5 |"),
    ],
)
def test_one_reading_with_two_values(project, first, second):
    write(project, first, second)
    [finding] = contradictions(project, "report.md")
    assert finding["related"][0]["line"] == 3
    assert {claim["verdict"] for claim in project.check("report.md")["claims"]} == {"unchecked"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The macro-F1 is 0.82.", "The macro-F1 is 82.27%."),
        ("The macro-F1 is 0.82.", "The macro-F1 is 0.829."),
        ("The macro-F1 is about 0.85.", "The macro-F1 is 0.82."),
        ("The F1 is 0.67.", "The macro-F1 is 0.82."),
        ("The validation accuracy is 0.85.", "The test accuracy is 0.82."),
        ("The accuracy is 0.85.", "Validation accuracy is 0.85, and test accuracy is 0.82."),
        ("The SVM has an accuracy of 0.85.", "XGBoost has an accuracy of 0.82."),
        ("The accuracy is 0.85.", "With augmentation, the accuracy is 0.82."),
        ("The accuracy is 0.85.", "The accuracy is 0.82.\n\nThe accuracy is 0.79."),
        ("The MAE is 4.1 kg.", "The MAE is 4100 g."),
    ],
)
def test_numbers_that_do_not_contradict(project, first, second):
    write(project, first, second)
    assert contradictions(project, "report.md") == []


def test_across_reports(project):
    project.write("report.md", "The test macro-F1 is 0.82.")
    project.write("slides.md", "- Test macro-F1: 0.85")
    project.manifest("task: binary\nreports: [report.md, slides.md]\n")
    [finding] = contradictions(project)
    assert (finding["location"]["path"], finding["related"][0]["path"]) == (
        "slides.md",
        "report.md",
    )


def test_a_wrong_number_is_not_also_a_contradiction(project):
    write(project, "The test macro-F1 is 0.87.", "The test macro-F1 is 0.82.")
    project.manifest(fraud(project) + "reports: [report.md]\n")
    assert contradictions(project) == []
    assert [claim["verdict"] for claim in project.check()["claims"]] == ["mismatch", "verified"]


def test_saved_tables_of_two_targets_do_not_contradict_each_other(project):
    project.write("hours.csv", "Model,MAE,RMSE\nRidge,0.122,0.155\n")
    project.write("energy.csv", "Model,MAE,RMSE\nRidge,4.008,5.332\n")
    assert contradictions(project, "hours.csv", "energy.csv") == []
