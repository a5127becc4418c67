import pytest

from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import find_target


@pytest.fixture
def study(project):
    project.manifest("task: binary\nreports: [docs/*.md]")
    project.write("docs/report.md", "")
    project.write("notes.md", "")


@pytest.mark.parametrize("path", [".", "docs", "metricaudit.yaml", "docs/report.md"])
def test_paths_that_stand_for_the_manifest(study, path):
    target = find_target(Source.at(path))
    assert [source.name for source in target.sources] == ["metricaudit.yaml"]


def test_a_report_that_no_manifest_lists_stands_alone(study):
    target = find_target(Source.at("notes.md"))
    assert (target.manifest, [source.name for source in target.reports]) == (None, ["notes.md"])


def test_an_empty_folder_has_nothing_to_audit(project):
    with pytest.raises(AuditError, match="found no report"):
        find_target(Source(project.folder, project.folder))


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("reprot.md", "Did you mean `report.md`?"), ("docs/*.md", "no file matches")],
)
def test_a_listed_report_that_is_not_there(project, pattern, message):
    project.write("report.md", "")
    project.manifest(f"task: binary\nreports: [{pattern}]")
    result = project.run("check")
    assert result.exit_code == 2
    assert message in result.stderr
    assert "metricaudit.yaml:3" in result.stderr
