from pathlib import Path

from metricaudit.core.source import Source
from metricaudit.documents.model import Gap, Paragraph, Picture, Table
from metricaudit.documents.postprocess import postprocess
from metricaudit.documents.text import Origin, Text


def on_page(words, page=1):
    return Text.at(words, Origin(Source(Path("/paper.pdf")), page=page))


CAPTION = Paragraph(on_page("Table 1: Results."))


def test_a_figure_at_the_side_does_not_part_a_table_from_its_caption():
    table = Table([[on_page("SVM"), on_page("0.9")]])
    picture, table = postprocess([CAPTION, Picture(on_page("")), table], find_aligned=False)
    assert isinstance(picture, Picture)
    assert table.caption.value == "Table 1: Results."


def test_only_a_picture_on_the_captions_page_is_taken_for_the_table():
    for page, has_gap in ((1, True), (2, False)):
        blocks = postprocess([CAPTION, Picture(on_page("", page))], find_aligned=False)
        assert any(isinstance(block, Gap) for block in blocks) == has_gap


def test_a_table_of_words_beside_a_figure_is_no_picture():
    blocks = [Paragraph(on_page("Radiology")), CAPTION, Picture(on_page(""))]
    assert not any(isinstance(block, Gap) for block in postprocess(blocks, find_aligned=False))


def test_a_sentence_about_a_table_is_no_caption():
    [block] = postprocess([Paragraph(on_page("Table 12 shows the results."))], find_aligned=False)
    assert block.role == "prose"
