"""Earlier predictions: the cause `stale`, and what counts as another look at the test set."""

from tests.checks.scenes import build, findings_of, status_of


def scores(hits):
    """Predictions with a recall of `hits` in 50."""
    return f"y_true,y_score\n{hits} x 1,0.6\n{50 - hits} x 1,0.01\n30 x 0,0.6\n920 x 0,0.01"


def version(hits, **more):
    return {"files": {"test.csv": scores(hits)}, **more}


def test_a_stale_number_names_the_commit_whose_predictions_gave_it(project):
    commits = [version(20), version(33), version(33, report="Reworded."), {}]
    shas = build(project, commits=commits, report="Recall is 0.66.")
    result = project.check()
    assert result["claims"][0]["causes"][0] == "stale"
    (finding,) = findings_of(result, "wrong-number")
    assert f'commit {shas[1][:7]} ("Step 2"' in finding["notes"]["likely cause"]
    assert shas[1][:7] in project.run("check").stdout


def test_predictions_that_are_regenerated_and_not_yet_committed(project):
    (sha,) = build(project, commits=[version(33)], report="Recall is 0.66.")
    (finding,) = findings_of(project.check(), "wrong-number")
    assert sha[:7] in finding["notes"]["likely cause"]


def test_a_number_that_no_commit_gave_is_not_stale(project):
    build(project, commits=[version(33), {}], report="Recall is 0.62.")
    assert "stale" not in project.check()["claims"][0]["causes"]


def test_a_whole_stale_report_is_one_finding(project):
    # 33 / 50, 33 / 63 and 953 / 1000.
    report = "Recall is 0.660, precision is 0.524 and accuracy is 0.953."
    build(project, commits=[version(33), {}], report=report)
    (finding,) = findings_of(project.check(), "wrong-number")
    assert len(finding["related"]) == 2


def test_predictions_that_were_committed_before_there_was_a_manifest(project):
    build(project, **version(33))
    (project.folder / "metricaudit.yaml").unlink()
    sha = project.commit("Score")
    # With two scores, ROC-AUC is the mean of 33 / 50 and 920 / 950.
    build(project, report="ROC-AUC is 0.814.")
    for arguments in ([], ["report.md", "--predictions", "test.csv"]):
        result = project.check(*arguments)
        assert sha[:7] in findings_of(result, "wrong-number")[0]["notes"]["likely cause"]
        assert status_of(result, "test-set-reused")[0] == "failed"
        (project.folder / "metricaudit.yaml").unlink(missing_ok=True)


def test_an_old_manifest_that_is_broken_hides_nothing(project):
    build(project, commits=[version(33, manifest={"task": "unknown"}), {}])
    assert status_of(project.check(), "test-set-reused")[0] == "failed"


def test_each_look_is_listed_once_under_its_first_commit(project):
    manifest = {"primary": "recall"}
    shas = build(project, manifest=manifest, commits=[version(20), version(33), version(20), {}])
    (finding,) = findings_of(project.check(), "test-set-reused")
    first, second, _, last = (sha[:7] for sha in shas)
    assert finding["message"].endswith(f"{first} (0.400), {second} (0.660) and {last} (0.800)")


def test_another_seed_is_no_second_look_but_a_seed_that_is_run_again_is(project):
    manifest = {"predictions": [{"file": "runs/seed{run}.csv"}]}
    build(project, manifest=manifest, files={"runs/seed2.csv": scores(20)}, commits=[{}])
    files = {"runs/seed1.csv": scores(33), "runs/seed2.csv": scores(20)}
    build(project, manifest=manifest, files=files)
    assert status_of(project.check(), "test-set-reused") == ("passed", None)
    build(project, manifest=manifest, files=files | {"runs/seed2.csv": scores(25)})
    assert status_of(project.check(), "test-set-reused") == ("failed", None)


def test_a_changed_primary_metric_names_both_commits(project):
    shas = build(project, commits=[{"manifest": {"primary": "recall"}}, {}, {"report": "New."}])
    (finding,) = findings_of(project.check(), "primary-metric-changed")
    assert [sha[:7] in finding["message"] for sha in shas] == [True, True, False]
