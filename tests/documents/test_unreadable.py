"""A part that cannot be read is reported while the rest is audited; a broken file is refused."""

import pytest

from tests.documents.files import At, paragraph, pdf, picture, read, word, zipped

RESULT = "Recall is 0.91."
CAPTION = "Table 2: Scores"
PICTURE = "<w:r><pic:pic/></w:r>"


@pytest.mark.parametrize(
    ("name", "content", "reason", "place"),
    [
        ("a.pdf", pdf([At(72, 99, RESULT)], [], [picture(0, 700)]), "no text layer", {"page": 3}),
        (
            "a.pdf",
            pdf([At(72, 99, RESULT), At(72, 140, CAPTION), picture(150)]),
            "Table 2 is a picture",
            {"page": 1},
        ),
        (
            "a.docx",
            word(paragraph(RESULT) + paragraph(PICTURE) + paragraph(CAPTION)),
            "Table 2 is a picture",
            {"paragraph": 3},
        ),
        ("a.md", f"{RESULT}\n\n{CAPTION}\n\n![](t.png)", "Table 2 is a picture", {"line": 3}),
        ("a.html", f"<p>{RESULT}<p>{CAPTION}</p><img src=t.png>", "is a picture", {"line": 1}),
        (
            "a.tex",
            RESULT + "\n\\begin{table}\\includegraphics{t}\\caption{Scores}\\end{table}",
            "Table is a picture",
            {"line": 2},
        ),
        ("a.tex", f"{RESULT}\n \\input{{scores}}", "`scores` is missing", {"line": 2, "column": 2}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_the_rest_is_audited(project, name, content, reason, place):
    project.write(name, content)
    result = project.check(name)
    (finding,) = [found for found in result["findings"] if reason in found["message"]]
    assert finding["location"].items() >= place.items()
    assert [claim["text"] for claim in result["claims"]] == ["0.91"]


def test_a_figure_is_not_reported(project):
    assert not read(project, "a.md", "![](a.png)\n\nFigure 2: Scores").gaps


def test_a_report_of_pictures_alone_is_reported(project):
    assert "only pictures" in read(project, "a.docx", word(paragraph(PICTURE))).gaps[0].reason


LOCK = (
    f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 "
    f"/O <{'11' * 32}> /U <{'22' * 32}> >>"
)
OLE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([At(72, 99, RESULT)], trailer=LOCK), "this PDF is encrypted"),
        ("a.pdf", b"<html>Not found</html>", "not a readable PDF"),
        ("a.pdf", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.docx", OLE_CONTAINER, "encrypted"),
        ("a.pptx", OLE_CONTAINER, "encrypted"),
        ("a.docx", word(paragraph(RESULT))[:500], "corrupt"),
        ("a.docx", word("<w:p>"), "not a readable Word document"),
        ("a.pptx", zipped({"a.txt": RESULT}), "not a readable PowerPoint file"),
        ("a.ipynb", b'{"cells": [\n<<<<<<< HEAD', "not a readable notebook"),
        ("a.ipynb", b"[]", "it has no cells"),
        ("a.doc", OLE_CONTAINER, "Save it as PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_a_clear_error(project, name, content, message):
    project.write(name, content)
    result = project.run("check", name)
    assert result.exit_code == 2
    assert name in result.stderr
    assert message in " ".join(result.stderr.split())
