"""`metricaudit lock`, and what `check` then does. Values follow from the confusion counts."""

import random
import shutil

import pytest
import yaml

from tests import projects
from tests.support import confusion_table

MANIFEST = """
    task: binary
    threshold: 0.5
    predictions: [{file: test.csv}]
    reports: [report.md]
"""
# TP 40, FN 10, FP 30, TN 920. The words of the last number alone leave it in doubt.
PARAGRAPHS = [
    "## Results",
    "On the test set, the accuracy is 0.960 and the recall is 0.800.",
    "| Class | Precision |\n|-|-|\n| 1 | 0.571 |\n| 0 | 0.989 |",
    "There are 30 false positives.",
    "The scaffold specificity comes to 0.968.",
]
REPORT = "\n\n".join(PARAGRAPHS)
RETRAINED = confusion_table(tp=45, fn=5, fp=20, tn=930)


@pytest.fixture
def locked(project):
    project.manifest(MANIFEST)
    project.write("test.csv", confusion_table())
    project.write("report.md", REPORT)
    assert project.run("lock").exit_code == 0
    return project


@pytest.fixture
def clone(locked):
    (locked.folder / "test.csv").unlink()
    return locked


def verdicts(project):
    return {claim["text"]: claim["verdict"] for claim in project.check()["claims"]}


def messages(project, rule):
    return [found["message"] for found in project.check()["findings"] if found["rule"] == rule]


def test_without_predictions_the_lock_is_used_and_named(clone):
    result = clone.check()
    assert [claim["verdict"] for claim in result["claims"]] == ["logged"] * 6
    assert {claim["evidence"]["kind"] for claim in result["claims"]} == {"lock"}
    assert result["notices"] == [
        "no such file: test.csv, so the numbers were held against metricaudit.lock"
    ]
    assert messages(clone, "outdated-lock") == []


@pytest.mark.parametrize("state", ["locked", "clone"])
@pytest.mark.parametrize(("right", "wrong"), [("0.968", "0.931"), ("30", "34"), ("0.571", "0.989")])
def test_a_slip_in_a_locked_number_is_an_error(request, state, right, wrong):
    project = request.getfixturevalue(state)
    project.write("report.md", REPORT.replace(right, wrong))
    assert [c["text"] for c in project.check()["claims"] if c["verdict"] == "mismatch"] == [wrong]


def test_without_the_lock_that_slip_is_only_a_warning(locked):
    (locked.folder / "metricaudit.lock").unlink()
    locked.write("report.md", REPORT.replace("0.968", "0.931"))
    assert verdicts(locked)["0.931"] == "unchecked"


def test_after_retraining_every_number_is_stale(locked):
    locked.write("test.csv", RETRAINED)
    claims = locked.check()["claims"]
    assert [(claim["verdict"], claim["causes"]) for claim in claims] == [
        ("mismatch", ["stale"])
    ] * 6
    assert messages(locked, "outdated-lock") == ["test.csv changed since the lock was written"]


def test_locking_approves_nothing(locked):
    locked.write("test.csv", RETRAINED)
    result = locked.run("lock")
    assert (result.exit_code, "correct the 6 wrong numbers" in result.stdout) == (1, True)
    (locked.folder / "test.csv").unlink()
    assert {claim["causes"][0] for claim in locked.check()["claims"]} == {"stale"}
    locked.write("report.md", REPORT.replace("0.800", "0.900"))
    assert list(verdicts(locked).values()).count("mismatch") == 5


def test_a_new_number_is_held_against_the_standard_values(clone):
    clone.write("report.md", f"{REPORT}\n\nThe macro-F1 is 0.823, and the MCC is 0.71.")
    found = verdicts(clone)
    assert (found["0.823"], found["0.71"]) == ("logged", "mismatch")


def test_a_number_that_was_in_doubt_stays_a_warning(project):
    project.manifest(MANIFEST)
    project.write("test.csv", confusion_table())
    project.write("report.md", "The accuracy is 0.960.\n\nThe recall is 0.85 ± 0.02.")
    assert project.run("lock").exit_code == 0
    (project.folder / "test.csv").unlink()
    assert len(messages(project, "doubtful-number")) == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_lock_survives_moves_reflowing_and_other_text(clone, seed):
    draw = random.Random(seed)
    paragraphs = [
        text if "|" in text else "".join(draw.choice(" \n") + word for word in text.split())
        for text in PARAGRAPHS[1:]
    ]
    paragraphs += ["We thank the reviewers.", "## Discussion"]
    draw.shuffle(paragraphs)
    clone.write("report.md", "\n\n".join(paragraphs).replace("0.968", "0.931"))
    found = verdicts(clone)
    assert (found.pop("0.931"), set(found.values())) == ("mismatch", {"logged"})
    assert messages(clone, "outdated-lock") == []


def test_a_reworded_sentence_and_a_renamed_report_keep_their_numbers(clone):
    clone.write(
        "report.md", REPORT.replace("There are 30 false positives", "It raises 30 false alarms")
    )
    assert (verdicts(clone)["30"], messages(clone, "outdated-lock")) == ("logged", [])
    clone.write("paper.md", REPORT)
    clone.manifest(MANIFEST.replace("report.md", "paper.md"))
    assert (set(verdicts(clone).values()), messages(clone, "outdated-lock")) == ({"logged"}, [])


def test_a_number_that_is_gone_is_named(locked):
    locked.write("report.md", "\n\n".join(PARAGRAPHS[:-1]))
    assert messages(locked, "outdated-lock") == [
        "1 locked number can no longer be found in the reports"
    ]
    said = locked.run("lock").stdout
    assert "No longer guarded:\n  - “the scaffold specificity comes to 0.968” in report.md" in said
    assert messages(locked, "outdated-lock") == []


def test_another_threshold_outdates_the_lock(clone):
    clone.manifest(MANIFEST.replace("0.5", "0.7"))
    (message,) = messages(clone, "outdated-lock")
    assert "threshold 0.5" in message and "threshold 0.7" in message


def test_line_ends_and_an_lfs_pointer_change_nothing(locked):
    locked.write("test.csv", confusion_table().replace("\n", "\r\n").encode())
    assert messages(locked, "outdated-lock") == []
    locked.write("test.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    assert (set(verdicts(locked).values()), messages(locked, "outdated-lock")) == ({"logged"}, [])


def test_with_only_some_runs_at_hand_the_lock_is_used(project):
    project.manifest(MANIFEST.replace("test.csv", "'seed{run}.csv'"))
    project.write("seed1.csv", confusion_table())
    project.write("seed2.csv", RETRAINED)
    project.write("report.md", "The mean recall over 2 seeds is 0.850.")
    assert project.run("lock").exit_code == 0
    (project.folder / "seed2.csv").unlink()
    assert verdicts(project) == {"0.850": "logged"}
    assert "no such file: seed2.csv" in project.check()["notices"][0]
    project.write("seed1.csv", RETRAINED)
    assert verdicts(project) == {"0.850": "mismatch"}


def test_locking_needs_the_predictions_and_keeps_the_old_lock(clone):
    before = (clone.folder / "metricaudit.lock").read_bytes()
    result = clone.run("lock")
    assert (result.exit_code, "no such file: test.csv" in result.stderr) == (2, True)
    assert (clone.folder / "metricaudit.lock").read_bytes() == before


def test_with_no_manifest_one_is_written(project):
    project.write("predictions.csv", "y_true,y_pred\n" + "1,1\n0,0\n0,0\n1,0\n" * 10)
    project.write("report.md", "The accuracy is 0.75.")
    assert project.run("lock").exit_code == 0
    (project.folder / "predictions.csv").unlink()
    assert verdicts(project) == {"0.75": "logged"}


def test_a_lock_is_stable_yaml_with_no_id(project):
    project.manifest(MANIFEST + "    columns: {id: patient}")
    rows = [f"patient-{row},{row % 2},{row / 40}" for row in range(40)]
    project.write("test.csv", "\n".join(["patient,y_true,y_score", *rows]))
    project.write("report.md", "The accuracy is 0.50.")
    texts = []
    for _ in range(2):
        project.run("lock")
        texts.append((project.folder / "metricaudit.lock").read_text(encoding="utf-8"))
    assert texts[0] == texts[1] and "patient" not in texts[0]
    assert yaml.safe_load(texts[0])["version"] == 1


@pytest.mark.parametrize("attributes", ["", "metricaudit.lock merge=union"])
def test_two_authors_locks_merge(locked, attributes):
    locked.write(".gitattributes", attributes)
    start = locked.commit("Start")
    # Without the attribute, the two numbers must not sort to one place.
    first = "After that, 10 false negatives remain." if attributes else "A macro-F1 of 0.823 it is."
    tips = []
    for report in (f"{first}\n\n{REPORT}", f"{REPORT}\n\nWe saw 920 true negatives."):
        locked.git("checkout", "--quiet", start)
        locked.write("report.md", report)
        locked.run("lock")
        tips.append(locked.commit("Add a number"))
    locked.git("merge", "--quiet", "--no-edit", tips[0])
    (locked.folder / "test.csv").unlink()
    assert list(verdicts(locked).values()) == ["logged"] * 8


@pytest.mark.parametrize("design", projects.DESIGNS)
def test_every_task_keeps_its_write_up_without_predictions(project, design):
    projects.build(project, design)
    project.write("report.md", project.run("writeup").stdout)
    accepted = [claim["verdict"] in ("verified", "close") for claim in project.check()["claims"]]
    assert project.run("lock").exit_code == 0
    for path in project.folder.iterdir():
        if path.name not in ("metricaudit.yaml", "metricaudit.lock", "report.md"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    result = project.check()
    assert [claim["verdict"] == "logged" for claim in result["claims"]] == accepted
    assert any(accepted) and result["summary"]["findings"]["error"] == 0
