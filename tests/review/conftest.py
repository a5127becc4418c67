import pytest

from tests.support import Project, confusion_table

REPORT = "# Results\n\nOn the test set, recall is 0.80. The macro-F1 is 0.72.\n"


@pytest.fixture
def submit(project):
    """Writes the worked case into a folder of its own, and gives that folder as a Project."""

    def write(name, report=REPORT, more="", classes="{0: legitimate, 1: fraud}"):
        submission = Project(project.folder / name)
        submission.write("test.csv", confusion_table())
        submission.write("report.md", report)
        submission.manifest(
            f"task: binary\npositive: 1\nthreshold: 0.5\nclasses: {classes}\n"
            f"predictions: [{{file: test.csv}}]\nreports: [report.md]\n{more}"
        )
        return submission

    return write
