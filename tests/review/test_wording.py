"""Every line of a page is true of the work in hand."""

import csv
import html
import re
from pathlib import Path

import docx
import numpy as np
import pytest
from matplotlib.figure import Figure

from tests import projects
from tests.support import REPOSITORY, table


def sections(project, *paths):
    """The text of each section of the page, with a line for each item or paragraph."""
    project.run("review", *paths, "--output", "out")
    page = Path("out/index.html").read_text("utf-8")
    found = {}
    for _, name, markup in re.findall(r'(?s)<(header|section) id="(.*?)">(.*?)</\1>', page):
        lines = re.split("</li>|</p>", markup)
        texts = (html.unescape(re.sub("<[^>]*>", "", line)).split() for line in lines)
        found[name] = "\n".join(map(" ".join, texts))
    return found


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("waivers: [{rule: wrong-number, reason: I know.}]", "wrong-number is waived"),
        ("rules: {wrong-number: 'off'}", "wrong-number is turned off in the manifest"),
        ("rules: {wrong-number: note}", "wrong-number is only a note"),
    ],
)
def test_a_wrong_number_that_is_let_through_is_not_a_pass(project, more, said):
    sound = REPOSITORY / "fixtures/sound"
    for path in filter(Path.is_file, sound.rglob("*")):
        project.write(path.relative_to(sound), path.read_bytes())
    for name, text in (
        ("report.md", "On the test set, the MCC is 0.512."),
        ("metricaudit.yaml", more),
    ):
        Path(name).write_text(f"{Path(name).read_text('utf-8')}\n{text}\n", "utf-8")
    head = sections(project)["verdict"]
    assert (f"1 wrong number let through: {said}" in head, "Passed" in head) == (True, False)
    with open("out/summary.csv", encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["outcome"], said in row["remark"].replace("`", "")) == ("waived", True)


@pytest.mark.parametrize("name", ["report.docx", "report.pdf"])
def test_pictures_are_counted_as_not_read(project, name):
    figure = Figure()
    figure.text(0.1, 0.9, "On the test set, the accuracy is 0.91.")
    for place in (1, 2):
        figure.add_subplot(1, 2, place).imshow(np.eye(9)).axes.set_axis_off()
    for made in ("report.pdf", "table.png"):
        figure.savefig(made)
    document = docx.Document()
    document.add_paragraph("On the test set, the accuracy is 0.91.")
    document.add_picture("table.png")
    document.add_picture("table.png")
    document.save("report.docx")
    assert f"2 pictures in {name} were not read" in sections(project, name)["not-checked"]


def test_nothing_is_called_complete_beside_a_picture(project, submit):
    submit("s01", "On the test set, recall is 0.80.\n\n![Results](table.png)\n")
    assert "went unchecked" not in sections(project, "s01")["not-checked"]


def test_only_a_point_that_was_met_is_ticked(project, submit):
    report = "The forest has a test accuracy of 0.96. The SVM has a test accuracy of 0.85."
    submit("s01", report, "waivers: [{rule: missing-class-distribution, reason: It is secret.}]")
    checklist = sections(project, "s01")["checklist"]
    for line in (
        "not checked A baseline is scored",
        "does not apply The decision threshold is stated",
        "does not apply Each F1, AUC and mAP",
        "waived The class distribution",
    ):
        assert line in checklist


def test_a_lock_is_not_called_a_recomputation(project, submit):
    submit("s01", "On the test set, recall is 0.80.")
    project.run("lock", "s01")
    Path("s01/test.csv").unlink()
    page = sections(project, "s01")
    assert "The lock records what they gave" in page["verdict"]
    assert ("In the lock" in page["report"], "Recomputed" in page["report"]) == (True, False)


def test_the_viva_counts_images_and_not_boxes(project):
    projects.build(project, projects.detection)
    assert "The test set has 40 images." in sections(project)["viva"]


def test_the_viva_names_the_row_of_the_file(project):
    splits = ["train"] * 5 + ["test"] * 4
    project.write("all.csv", table(split=splits, y_true="aabbaabab", y_pred="aabbaabbb"))
    project.write("report.md", "On the test set, the accuracy is 0.75.")
    project.manifest(
        "task: multiclass\npredictions: [{file: all.csv, columns: {split: split}}]\n"
        "reports: [report.md]"
    )
    assert "row 8 (truth: a; answer: b)" in sections(project)["viva"]


def test_the_viva_gives_every_wrong_number_and_no_advice(project, submit):
    report = "Recall is 0.11. Precision is 0.22. Accuracy is 0.33. ROC-AUC is 0.44. F1 is 0.67."
    submit("s01", report)
    viva = sections(project, "s01")["viva"]
    for text in ("0.80, not 0.11", "0.57, not 0.22", "0.96, not 0.33", "0.88, not 0.44"):
        assert text in viva
    assert "F1 for fraud 0.667, macro-F1 0.823" in viva
    helps = [finding["help"] for finding in project.check("s01")["findings"] if finding["help"]]
    assert [text for text in helps if text in viva] == []


def test_the_viva_answers_from_the_evaluation_that_is_asked_about(project):
    project.write("small.csv", table(y_true=[0, 1, 1], y_pred=[0, 1, 0]))
    project.write("large.csv", table(y_true=[0, 0, 1] * 9, y_pred=[0, 1, 1] * 9))
    project.write("report.md", "On the small test set, the accuracy is 0.67.")
    entries = (
        f"- {{name: {name}, task: binary, predictions: [{{file: {name}.csv}}]}}\n"
        for name in ("small", "large")
    )
    project.manifest(f"reports: [report.md]\nevaluations:\n{''.join(entries)}")
    viva = sections(project)["viva"]
    assert "On small, there are 2 of class 1 and 1 of class 0." in viva
    assert "On large, there are 18 of class 0 and 9 of class 1." in viva


def test_a_tagger_s_page_counts_entities_and_sentences(project):
    project.write("test.txt", "Ann B-PER B-PER\nmet O O\nBob B-PER O\n\n" * 3)
    project.write("report.md", "On the test set, the F1 is 0.67.")
    project.manifest("task: tagging\npredictions: [{file: test.txt}]\nreports: [report.md]")
    page = sections(project)
    assert re.search(r"PER ?1.000 ?0.500 ?0.667 ?6", page["plots"])
    assert "The test set has 3 sentences." in page["viva"]
    assert "sentence 1 (missed: PER “Bob”" in page["viva"]
