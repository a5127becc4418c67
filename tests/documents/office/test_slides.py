import pytest
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.util import Inches

from metricaudit.documents.model import Comment
from tests.documents.files import (
    NAMESPACES,
    OFFICE,
    RELATIONS,
    cells,
    headings,
    places,
    prose,
    read,
    saved,
    tables,
)


@pytest.fixture
def deck():
    return Presentation()


@pytest.fixture
def slide(deck):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Results"
    return slide


@pytest.fixture
def reread(project, deck):
    return lambda: read(project, "a.pptx", saved(deck))


def box(shapes, left, top, text, width=2, height=0.5):
    shape = shapes.add_textbox(*map(Inches, (left, top, width, height)))
    shape.text_frame.text = text
    return shape


def test_boxes_are_read_from_the_top_and_pages_are_slides(deck, slide, reread):
    box(slide.shapes, 1, 4, "Lower")
    group = slide.shapes.add_group_shape().shapes.add_group_shape()
    box(group.shapes, 1, 2, "Upper")
    slide.notes_slide.notes_text_frame.text = "Say 0.55"
    box(deck.slides.add_slide(deck.slide_layouts[6]).shapes, 1, 1, "F1 0.91")
    document = reread()
    assert headings(document) == [(2, "Results"), (2, "Slide 2")]
    assert prose(document) == ["Upper", "Lower", "F1 0.91"]
    assert [b.text.value for b in document.blocks if isinstance(b, Comment)] == ["Say 0.55"]
    assert [at.page for at in places(document, "0.91")] == [2]


def test_two_results_with_one_reading_are_both_claims(project, slide, reread):
    box(slide.shapes, 1, 2, "Recall: 0.91\nRecall: 0.72")
    reread()
    assert [claim["text"] for claim in project.check("a.pptx")["claims"]] == ["0.91", "0.72"]


def test_a_superscript_does_not_fuse(slide, reread):
    mark = box(slide.shapes, 1, 2, "F1 0.91").text_frame.paragraphs[0].add_run()
    mark.text = "2"
    mark.font._element.set("baseline", "30000")
    assert prose(reread()) == ["F1 0.91²"]


def test_merged_cells(slide, reread):
    table = slide.shapes.add_table(3, 3, *map(Inches, (1, 2, 6, 2))).table
    table.cell(0, 0).merge(table.cell(1, 0))
    table.cell(0, 1).merge(table.cell(0, 2))
    for index, text in enumerate(["Model", "Test", "", "", "P", "R", "SVM", "0.9", "0.8"]):
        table.cell(*divmod(index, 3)).text = text
    assert cells(reread()) == [
        ["Model", "Test", "Test"],
        ["Model", "P", "R"],
        ["SVM", "0.9", "0.8"],
    ]


def test_a_grid_of_text_boxes_is_a_table(slide, reread):
    rows = [["Model", "Recall", "F1"], ["Random forest", "0.91", "0.81"], ["SVM", "0.72", "0.62"]]
    for column in range(3):
        for number, row in enumerate(rows):
            box(slide.shapes, 1 + 2 * column, 2 + number / 2, row[column])
    assert cells(reread()) == rows


@pytest.mark.parametrize("label_offset", [0.5, -0.5])
def test_rows_of_cards_pair_each_number_with_its_own_label(slide, reread, label_offset):
    cards = {"Accuracy": "91%", "Recall": "72%", "Precision": "63%", "F1": "67%"}
    for index, (name, value) in enumerate(cards.items()):
        left, top = 1 + 3 * (index % 2), 2.5 + 1.2 * (index // 2)
        box(slide.shapes, left, top, value)
        box(slide.shapes, left, top + label_offset, name)
    document = reread()
    assert prose(document) == [f"{name}: {value}" for name, value in cards.items()]
    assert not tables(document)


def test_a_card_in_one_box_and_a_label_beside_its_number(slide, reread):
    box(slide.shapes, 1, 2, "0.91\nROC AUC\non the test set")
    box(slide.shapes, 1, 5, "Recall")
    box(slide.shapes, 3, 5, "0.72")
    assert prose(reread()) == ["ROC AUC: 0.91", "on the test set", "Recall: 0.72"]


def test_a_box_with_an_equation_is_read(slide, reread):
    shape = box(slide.shapes, 1, 2, "𝑅² = 0.91").element
    wrapper = parse_xml(
        f"<mc:AlternateContent {NAMESPACES}><mc:Choice/><mc:Fallback/></mc:AlternateContent>"
    )
    shape.addprevious(wrapper)
    wrapper[0].append(shape)
    wrapper[1].append(box(slide.shapes, 1, 2, "A picture of it").element)
    assert prose(reread()) == ["R² = 0.91"]


def test_smartart_is_read(slide, reread):
    data = f"<model {NAMESPACES}><a:p><a:r><a:t>Recall 0.91</a:t></a:r></a:p></model>"
    part = Part(PackURI("/ppt/diagrams/data1.xml"), "text/xml", slide.part.package, data.encode())
    link = slide.part.relate_to(part, f"{RELATIONS}/diagramData")
    table = slide.shapes.add_table(1, 1, *map(Inches, (1, 2, 6, 2))).element.find(".//{*}tbl")
    diagram = (
        f'<relIds xmlns="{OFFICE}/drawingml/2006/diagram" xmlns:r="{RELATIONS}" r:dm="{link}"/>'
    )
    table.getparent().replace(table, parse_xml(diagram))
    assert prose(reread()) == ["Recall 0.91"]


def test_a_chart_is_reported(slide, reread):
    data = CategoryChartData()
    data.categories = ["SVM"]
    data.add_series("F1", [0.9])
    slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *map(Inches, (1, 2, 4, 3)), data)
    assert [(gap.location.page, "chart" in gap.reason) for gap in reread().gaps] == [(1, True)]
