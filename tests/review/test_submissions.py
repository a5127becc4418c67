import csv
import os
import shutil
import zipfile
from pathlib import Path

import docx
import pytest

from metricaudit.core.atomic import OutputFolder
from metricaudit.discover.targets.submissions import Submission, submissions
from tests.support import REPOSITORY, confusion_table

SECRET = "On the test set the hidden accuracy is 0.4321."


def review(project, *arguments):
    result = project.run("review", *arguments, "--output", "out")
    with open("out/summary.csv", encoding="utf-8-sig", newline="") as file:
        return result, {row["submission"]: row for row in csv.DictReader(file)}


def word_report(path, text):
    document = docx.Document()
    document.add_paragraph(text)
    Path(path).parent.mkdir(exist_ok=True)
    document.save(path)


def test_folders_zips_and_reports_each_get_a_row_and_a_page(project, submit):
    submit("folder")
    shutil.make_archive("zipped", "zip", base_dir=submit("wrapped").folder.name)
    project.write("bare.md", "On the test set, MSE is 90 and MAE is 70.")
    project.write("corrupt.pdf", b"%PDF-1.4 and no more")
    project.write("half.zip", Path("zipped.zip").read_bytes()[:200])
    paths = ["folder", "zipped.zip", "bare.md", "corrupt.pdf", "half.zip", "absent"]
    result, rows = review(project, *paths)

    assert result.exit_code == 1
    assert list(rows) == ["folder", "zipped", "bare", "corrupt", "half", "absent"]
    for name in ("folder", "zipped"):
        assert (rows[name]["verified"], rows[name]["mismatch"]) == ("1", "1")
        assert float(rows[name]["value"]) == pytest.approx(2 / 3)
    assert (rows["bare"]["impossible"], rows["bare"]["basis"]) == ("1", "text alone")
    for name, why in (("corrupt", "PDF"), ("half", "corrupt"), ("absent", "no such file")):
        assert (rows[name]["outcome"], why in rows[name]["remark"]) == ("broken", True)
    assert "without its git history" in Path("out/zipped.html").read_text("utf-8")
    index = Path("out/index.html").read_text("utf-8")
    for row in rows.values():
        assert f'href="{row["page"]}"' in index
        assert row["submission"] in Path("out", row["page"]).read_text("utf-8")


@pytest.mark.parametrize("container", ["s01", "s01.zip"])
def test_a_report_pairs_with_the_folder_or_zip_of_its_name(project, submit, container):
    (submit("s01").folder / "report.md").unlink()
    with zipfile.ZipFile("s01.zip", "w") as archive:
        for path in Path("s01").iterdir():
            archive.write(path, f"s01\\{path.name}")
    word_report("S01.docx", "On the test set, recall is 0.75.")
    _, rows = review(project, container, "S01.docx")
    assert list(rows) == ["s01"]
    assert rows["s01"]["remark"].startswith("recall is 0.80, not 0.75")


def test_a_folder_of_submissions_is_not_one_project(project):
    for name, value in (("s01", 0.91), ("s02", 0.85)):
        word_report(f"class/{name}.docx", f"On the test set, the accuracy is {value}.")
    _, rows = review(project, "class")
    assert list(rows) == ["s01", "s02"]


@pytest.mark.parametrize(
    "strays", [["marks.csv"], ["README.md", "results.xlsx"], ["rubric.pdf", "data/test.csv"]]
)
def test_stray_files_do_not_merge_a_class(project, submit, strays):
    submit("class/ann", "On the test set, recall is 0.80.")
    submit("class/bob", "On the test set, recall is 0.75.")
    for name in strays:
        project.write(f"class/{name}", "name,mark\n")
    result, rows = review(project, "class")
    assert {name: row["mismatch"] for name, row in rows.items()} == {"ann": "0", "bob": "1"}
    for name in strays:
        assert Path(name).parts[0] in result.stderr
        assert Path(name).parts[0] in Path("out/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("ann.pdf bob.pdf marks.csv notes.txt", ["ann", "bob"]),
        ("ann/work/a.pdf bob/b.docx cy/test.csv dee.pdf list.xlsx", ["ann", "bob", "cy", "dee"]),
        ("ann.pdf bob.pdf old/.metricaudit-review old/ann.commented.docx", ["ann", "bob"]),
        ("thesis.pdf poster.pdf", ["top"]),
        ("final.pdf talk.pptx y_pred.npy", ["top"]),
        ("main.tex chapters/one.tex appendix/two.tex", ["top"]),
        ("README.md train.py svm/README.md cnn/README.md", ["top"]),
        ("report.pdf images.zip weights.zip", ["top"]),
    ],
)
def test_a_class_is_told_from_a_project(project, files, names):
    for name in files.split():
        project.write(f"top/{name}", "")
    found, _ = submissions([Path("top")], OutputFolder(Path("out"), "review"))
    assert [submission.name for submission in found] == names


def test_a_project_without_its_manifest_is_found(project):
    shutil.copytree(REPOSITORY / "fixtures/sound", "sound", ignore=lambda *_: ["metricaudit.yaml"])
    row = review(project, "sound")[1]["sound"]
    assert (row["outcome"], row["basis"], row["unchecked"]) == ("passed", "guessed set-up", "0")


def test_alike_names_keep_their_own_pages(project):
    for path in ("a/report.md", "b/report.md", "index.md"):
        project.write(path, "On the test set, the accuracy is 0.91.")
    _, rows = review(project, "a/report.md", "b/report.md", "index.md")
    assert len({"index.html", *(row["page"] for row in rows.values())}) == 4


def test_a_sure_guess_is_as_good_as_a_declaration(project):
    project.write("s01/predictions.csv", confusion_table())
    project.write("s01/report.md", "On the test set the ROC-AUC is 0.97.")
    result, rows = review(project, "s01")
    assert rows["s01"]["basis"] == "guessed set-up"
    assert "ROC-AUC is 0.88, not 0.97" in rows["s01"]["remark"]
    assert result.exit_code == 1


def test_absent_predictions_are_named_and_the_text_is_still_audited(project, submit):
    (submit("s01").folder / "test.csv").unlink()
    _, rows = review(project, "s01")
    assert "no such file: test.csv" in rows["s01"]["remark"]
    assert (rows["s01"]["basis"], rows["s01"]["unchecked"]) == ("text alone", "2")


def test_the_policy_overrides_the_author(project, submit):
    submit("s01", more="rules: {wrong-number: 'off'}")
    project.write("policy.yaml", "version: 1\nrules: {wrong-number: error}\n")
    assert "macro-F1 is" not in review(project, "s01")[1]["s01"]["remark"]
    assert "turned off in the manifest" in Path("out/index.html").read_text("utf-8")
    _, rows = review(project, "s01", "--policy", "policy.yaml")
    assert "macro-F1 is 0.82, not 0.72" in rows["s01"]["remark"]


@pytest.mark.parametrize("is_zipped", [False, True])
@pytest.mark.parametrize(
    "listed", ["../secret.md", "..\\secret.md", "../*.md", "{top}/secret.md", "link.md", "in.tex"]
)
def test_nothing_leads_outside_a_submission(project, submit, listed, is_zipped):
    project.write("secret.md", SECRET)
    project.write("secret.tex", SECRET)
    submission = submit("s01")
    submission.write("in.tex", r"Recall is 0.80. \input{../secret}")
    if not is_zipped:
        (submission.folder / "link.md").symlink_to(project.folder / "secret.md")
    path = listed.replace("{top}", str(project.folder))
    submission.manifest(f"task: binary\nreports: ['{path}']\n")
    shutil.make_archive("s01", "zip", "s01")
    _, rows = review(project, "s01.zip" if is_zipped else "s01")
    assert rows["s01"]["outcome"] == "broken" or listed == "in.tex"
    assert "4321" not in "".join(path.read_text("utf-8") for path in Path("out").iterdir())


def test_a_name_stays_text_in_the_csv_and_the_terminal(project):
    project.write("=SUM(A1)\x1b[2J.pdf", b"")
    result, rows = review(project, "=SUM(A1)\x1b[2J.pdf")
    assert list(rows) == ["'=SUM(A1)?[2J"]
    assert (result.exit_code, "\x1b" in result.output) == (2, False)


def test_only_an_earlier_review_is_overwritten(project, submit):
    submit("s01")
    review(project, "s01")
    assert review(project, "s01")[0].exit_code == 1
    project.write("site/index.html", "My own page")
    result = project.run("review", "s01", "--output", "site")
    assert (result.exit_code, Path("site/index.html").read_text()) == (2, "My own page")


class _Fatal:
    def __reduce__(self):
        return os._exit, (1,)


def test_a_process_that_dies_stops_no_other(project, submit):
    from metricaudit.manifest.model import Policy
    from metricaudit.review import review_all

    given = [Submission("dies", _Fatal()), Submission("lives", submit("s01").folder)]
    first, second = review_all(given, OutputFolder(project.folder / "out", "review"), Policy())
    assert (first.outcome, "crashed" in first.remark) == ("broken", True)
    assert second.claims["verified"] == 1
