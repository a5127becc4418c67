"""Per-example scores with no manifest."""

import json
from statistics import fmean

import numpy as np

from tests.support import table
from tests.tasks.test_scores import ABOUT, DATE, SAMPLES, harness_run, lines


def verdicts(project, report):
    project.write("README.md", report)
    return [claim["verdict"] for claim in project.check()["claims"]]


def test_a_group_of_subtasks_is_one_benchmark(project):
    art, law = harness_run(project)
    path = project.folder / f"out/results_{DATE}.json"
    more = {"results": {"quiz": {"acc,none": 0}}, "model_name": "lab/Tiny"}
    path.write_text(json.dumps(json.loads(path.read_text()) | more))
    value = 100 * np.concatenate([art, law])[:, 0].mean()
    report = "| Model | Quiz |\n|---|---|\n| Tiny | {:.1f} |\n| Other | 31.4 |\n"
    assert verdicts(project, report.format(value)) == ["verified", "unchecked"]
    assert verdicts(project, report.format(value - 20)) == ["mismatch", "unchecked"]
    assert verdicts(project, f"Tiny scores {value:.1f} on Quiz.") == ["verified"]
    assert verdicts(project, "We tune on 20% of Quiz for 2.5 epochs.") == []


def test_a_leaderboard_names_the_models_and_the_benchmark(project):
    for model, right in (("acme-large-2024", 17), ("acme-small-2024", 12), ("zed-1", 7)):
        rows = ({"prompt": f"p{n}", "follow_instruction_list": [n < right]} for n in range(23))
        project.write(f"runs/{model}/results.jsonl", lines(rows))
    report = "| Model | Spanish |\n|---|---|\n| Large | {} |\n| Small | {} |\n| Zed | 30.4 |\n"
    assert verdicts(project, report.format(73.9, 52.2)) == ["verified"] * 3
    assert "verified" not in verdicts(project, report.format(52.2, 73.9))[:2]


def test_a_log_of_inspect_is_found(project):
    project.write("logs/a.json", json.dumps(ABOUT | {"samples": SAMPLES}))
    assert verdicts(project, "The accuracy is 0.5625.") == ["verified"]


def test_a_table_of_cases_is_divided_by_model(project):
    dice = np.random.default_rng(0).uniform(0.5, 1, 20).round(3).tolist()
    cases, nets = [f"case{n}" for n in range(10)] * 2, ["UNet"] * 10 + ["VNet"] * 10
    project.write("out.csv", table(config=nets, patient=cases, dice=dice))
    report = "| Model | Dice |\n|---|---|\n| UNet | {:.4f} |\n| VNet | {:.4f} |\n"
    report = report.format(fmean(dice[:10]), fmean(dice[10:]))
    assert verdicts(project, report) == ["verified"] * 2


def test_a_table_of_epochs_or_of_runs_is_no_table_of_cases(project):
    dice = [0.5, 0.6, 0.7, 0.8, 0.85]
    project.write("per_epoch.csv", table(id=range(5), epoch=range(5), dice=dice))
    project.write("runs.csv", table(id=list("abcde"), dice=dice))
    project.write("README.md", "The Dice is 0.912.")
    project.run("init", "--no-input")
    assert "task: scores" not in (project.folder / "metricaudit.yaml").read_text()
