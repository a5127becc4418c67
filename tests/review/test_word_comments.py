import subprocess
from pathlib import Path
from xml.etree import ElementTree

import docx

from tests.support import tool

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def reviewed_word_report(project, submit):
    submission = submit("s01")
    manifest = submission.folder / "metricaudit.yaml"
    manifest.write_text(manifest.read_text().replace("report.md", "report.docx"))
    document = docx.Document()
    document.add_heading("Results")
    paragraph = document.add_paragraph("Recall is 0.80.\tThe macro-F1 is 0.")
    paragraph.add_run("72, and the precision is 0.65 overall.").bold = True
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ("Metric", "Value", "Accuracy", "91%"), strict=True):
        cell.text = text
    document.save(submission.folder / "report.docx")
    before = (submission.folder / "report.docx").read_bytes()
    project.run("review", "s01", "--output", "out")
    assert (submission.folder / "report.docx").read_bytes() == before
    return document, Path("out/s01.commented.docx")


def test_the_copy_keeps_its_text_and_formatting(project, submit):
    original, path = reviewed_word_report(project, submit)

    def characters(document):
        runs = (run for paragraph in document.paragraphs for run in paragraph.runs)
        return [(character, run.bold) for run in runs for character in run.text]

    assert characters(docx.Document(path)) == characters(original)
    assert f'href="{path.name}"' in Path("out/index.html").read_text("utf-8")


def test_libreoffice_shows_each_comment_on_its_number(project, submit):
    _, path = reviewed_word_report(project, submit)
    profile = f"-env:UserInstallation={(project.folder / 'profile').as_uri()}"
    command = [tool("soffice"), profile, "--headless", "--convert-to", "fodt", path]
    subprocess.run(command, check=True, capture_output=True)
    body = ElementTree.parse("s01.commented.fodt").find(f".//{OFFICE}text")
    comments, covered, still_open = {}, {}, set()

    def read(text):
        for name in still_open:
            covered[name] = covered.get(name, "") + (text or "")

    def walk(element):
        name = element.get(OFFICE + "name")
        if element.tag == OFFICE + "annotation":
            comments[name] = " ".join(element.itertext())
            still_open.add(name)
        elif element.tag == OFFICE + "annotation-end":
            still_open.remove(name)
        else:
            read(element.text)
            for child in element:
                walk(child)
        read(element.tail)

    walk(body)
    on = {}
    for name, text in covered.items():
        on[text] = on.get(text, "") + comments[name]
    assert "macro-F1 is 0.82, not 0.72" in on["0.72"]
    assert "is 0.57, not 0.65" in on["0.65"]
    assert "accuracy is 96%, not 91%" in on["91%"]
    assert "missing-baseline" in on["Results"]
