import pytest

from metricaudit.documents.model import Comment
from tests.documents.files import (
    cell,
    cells,
    headings,
    members,
    paragraph,
    places,
    prose,
    read,
    run,
    word,
    word_table,
    zipped,
)

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
FIELD = "<w:r><w:instrText>DOCPROPERTY 0.5</w:instrText></w:r>"
SQUARE = "<m:sSup><m:e><m:r><m:t>R</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
FRACTION = "<m:f><m:num><m:r><m:t>8</m:t></m:r></m:num><m:den><m:r><m:t>9</m:t></m:r></m:den></m:f>"


@pytest.mark.parametrize(
    ("parts", "shown"),
    [
        (["0.", run("9", "<w:b/>"), "1"], "0.91"),
        (
            ["<w:del><w:r><w:delText>0.5</w:delText></w:r></w:del>", f"<w:ins>{run(0.9)}</w:ins>"],
            "0.9",
        ),
        (
            [run(0.5, "<w:strike/>"), run(0.6, "<w:vanish/>"), run(0.9, '<w:strike w:val="0"/>')],
            "0.9",
        ),
        ([FIELD, f"<w:fldSimple>{run(0.9)}</w:fldSimple>"], "0.9"),
        ([f"<w:hyperlink>{run('F1')}</w:hyperlink><w:r><w:tab/></w:r>", "0.9"], "F1\t0.9"),
        (["0.91", run(2, RAISED)], "0.91²"),
        (["F", run(1, LOWERED), " 0.91", run(0.02, LOWERED)], "F1 0.91 0.02"),
        ([f"<m:oMath>{SQUARE}<m:r><m:t>=</m:t></m:r>{FRACTION}</m:oMath>"], "R²=8/9"),
        (["0.9", '<w:r><w:sym w:char="F0B1"/></w:r>', "0.1"], "0.9±0.1"),
    ],
)
def test_a_paragraph_is_what_word_shows(project, parts, shown):
    assert prose(read(project, "a.docx", word(paragraph(*parts)))) == [shown]


def test_paragraphs_are_numbered_with_empty_ones_and_those_in_tables(project):
    body = paragraph("0.91") + "<w:p/>" + word_table(["a", "b"], ["c", "0.91"]) + paragraph("0.91")
    document = read(project, "a.docx", word(body))
    assert [at.paragraph for at in places(document, "0.91")] == [1, 6, 7]


def test_styles_are_known_by_name_or_outline_level(project):
    styles = (
        '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Own"><w:name w:val="Own"/>'
        '<w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>'
        '<w:style w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>'
    )
    item = f'<w:p><w:pPr><w:numPr><w:ilvl w:val="1"/></w:numPr></w:pPr>{run("inner")}</w:p>'
    body = "".join(paragraph(name, style=name) for name in ("TOC1", "berschrift1", "Own")) + item
    document = read(project, "a.docx", word(body, styles=styles))
    assert headings(document) == [(2, "berschrift1"), (3, "Own")]
    assert [(b.text.value, b.role, b.depth) for b in document.blocks[2:]] == [("inner", "item", 2)]


def test_merged_cells_are_one_object(project):
    table = word_table(
        [cell("Model", '<w:vMerge w:val="restart"/>'), cell("Test", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), "P", "R"],
        ["SVM", cell("0.91", '<w:gridSpan w:val="2"/>')],
    )
    document = read(project, "a.docx", word(table))
    assert cells(document) == [
        ["Model", "Test", "Test"],
        ["Model", "P", "R"],
        ["SVM", "0.91", "0.91"],
    ]
    assert len(places(document, "0.91")) == 1


def test_tab_aligned_paragraphs_are_a_table(project):
    rows = [["Model", "F1"], ["Random forest", "0.91"], ["SVM", "0.80"]]
    body = "".join(paragraph(name, "<w:r><w:tab/></w:r>", value) for name, value in rows)
    document = read(project, "a.docx", word(body))
    assert cells(document) == rows
    assert places(document, "0.80")[0].paragraph == 3


def test_a_table_used_for_layout_is_read_as_its_contents(project):
    inner = word_table(["Model", "F1"], ["SVM", "0.91"])
    body = word_table([cell(inner), "Beside it."], ["Below", "it."])
    document = read(project, "a.docx", word(body))
    assert cells(document) == [["Model", "F1"], ["SVM", "0.91"]]
    assert prose(document) == ["Beside it.", "Below", "it."]


def test_a_text_box_is_read_once(project):
    box = f"<w:txbxContent>{paragraph('F1 0.91')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph("Anchor.", f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>")
    assert prose(read(project, "a.docx", word(body))) == ["Anchor.", "F1 0.91"]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_notes_follow_their_paragraph_and_are_distinct_claims(project, kind):
    marks = [f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>' for number in (1, 2)]
    notes = "".join(
        f'<w:{kind} w:id="{n}">{paragraph(f"Recall is 0.9{n}.")}</w:{kind}>' for n in (1, 2)
    )
    body = paragraph("First.", *marks) + paragraph("Second.")
    document = read(project, "a.docx", word(body, **{f"{kind}s": notes}))
    assert prose(document) == ["First.", "Recall is 0.91.", "Recall is 0.92.", "Second."]
    assert [(c["text"], c["location"]["paragraph"]) for c in project.check("a.docx")["claims"]] == [
        ("0.91", 1),
        ("0.92", 1),
    ]


def test_comments_and_charts_inside_a_table_are_seen(project):
    commented = paragraph("0.91", '<w:r><w:commentReference w:id="0"/></w:r>')
    body = word_table(["F1", cell(commented)], ["Plot", cell(paragraph("<w:r><c:chart/></w:r>"))])
    comments = f'<w:comment w:id="0" w:author="A">{paragraph("aside")}</w:comment>'
    document = read(project, "a.docx", word(body, comments=comments))
    assert [b.text.value for b in document.blocks if isinstance(b, Comment)] == ["aside"]
    assert [gap.location.paragraph for gap in document.gaps] == [4]


def test_strict_ooxml_is_read(project):
    def strict(xml):
        for part in (b"wordprocessingml", b"officeDocument"):
            usual = b"http://schemas.openxmlformats.org/%s/2006/" % part
            xml = xml.replace(usual, b"http://purl.oclc.org/ooxml/%s/" % part)
        return xml

    parts = {name: strict(xml) for name, xml in members(word(paragraph("F1 0.91"))).items()}
    assert prose(read(project, "a.docx", zipped(parts))) == ["F1 0.91"]
