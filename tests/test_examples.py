"""The example projects in `fixtures/`."""

import runpy
import shutil

import pandas as pd
import pytest

from tests.support import REPOSITORY

FIXTURES = REPOSITORY / "fixtures"


def checked(project, name):
    shutil.copytree(FIXTURES / name, project.folder, dirs_exist_ok=True)
    return project.check("--cross-check")


def test_the_sound_project_has_no_finding(project):
    result = checked(project, "sound")
    assert result["findings"] == []
    assert {claim["verdict"] for claim in result["claims"]} == {"verified"}


def test_the_flawed_project_has_the_faults_that_were_put_in(project):
    result = checked(project, "flawed")
    assert {own["rule"] for own in result["findings"] if own["severity"] != "note"} == {
        "wrong-number",
        "missing-baseline",
        "accuracy-on-imbalanced",
        "unnamed-variant",
        "roc-auc-on-imbalanced",
    }
    (wrong,) = (claim for claim in result["claims"] if claim["verdict"] != "verified")
    assert (wrong["text"], wrong["causes"][0]) == ("0.950", "other-variant")


@pytest.mark.parametrize(("name", "function"), [("sound", "tumours"), ("flawed", "eights")])
def test_the_training_script_gives_the_committed_predictions(tmp_path, name, function):
    runpy.run_path(str(FIXTURES / "train.py"))[function](tmp_path)
    made, committed = (pd.read_csv(own / "results/test.csv") for own in (tmp_path, FIXTURES / name))
    pd.testing.assert_frame_equal(made, committed, atol=0.01)
