"""A submission's report cannot bring in a file from outside the submission's folder."""

import pytest

from metricaudit import AuditError
from metricaudit.core.source import Source
from metricaudit.documents.read import read_document
from tests.documents.files import members, paragraph, prose, read, word, zipped


@pytest.fixture
def root(project):
    project.write("other/scores.tex", "Recall is 0.55.")
    (project.folder / "own").mkdir()
    return project.folder / "own"


@pytest.mark.parametrize(
    "command",
    [
        r"\input{../other/scores}",
        r"\input ../other/scores ",
        r"\input{FOLDER/other/scores.tex}",
        r"\include{parts/../../other/scores}",
        r"\subimport{../other}{scores}",
        r"\input{file-link}",
        r"\input{folder-link/scores}",
    ],
)
def test_an_input_stays_inside(project, root, command):
    (root / "file-link.tex").symlink_to(project.folder / "other/scores.tex")
    (root / "folder-link").symlink_to(project.folder / "other")
    text = "F1 is 0.91." + command.replace("FOLDER", project.folder.as_posix())
    document = read(project, "own/a.tex", text, root)
    assert (prose(document), document.included) == (["F1 is 0.91."], [])
    assert "outside" in document.gaps[0].reason


def test_without_a_root_an_input_may_be_anywhere(project, root):
    assert prose(read(project, "own/a.tex", r"\input{../other/scores}")) == ["Recall is 0.55."]


def test_the_report_itself_cannot_be_a_link_to_the_outside(project, root):
    (root / "a.tex").symlink_to(project.folder / "other/scores.tex")
    with pytest.raises(AuditError, match="outside"):
        read_document(Source.at(root / "a.tex", root))


def test_an_xml_entity_is_not_followed(project, root):
    parts = members(word(paragraph("F1 is 0.91.&other;")))
    entity = f'<!DOCTYPE d [<!ENTITY other SYSTEM "{project.folder.as_uri()}/other/scores.tex">]>'
    parts["word/document.xml"] = entity.encode() + parts["word/document.xml"]
    assert prose(read(project, "own/a.docx", zipped(parts), root)) == ["F1 is 0.91."]
