"""Per-example scores, against the formulas of the harnesses that write them."""

import json
import math
import struct
import zipfile
import zlib
from statistics import fmean, median, stdev

import numpy as np
import pyarrow
import pytest
from scipy import stats

from tests.support import table

DATE = "2025-01-02T03-04-05.678901"


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def declare(project, file, more=""):
    project.write("report.md", "# Results")
    entry = f"predictions: [{{model: Ours, file: {file}}}]"
    project.manifest(f"task: scores\n{entry}\nreports: report.md\n{more}")


def rows_of(project, *flags):
    rows = project.json("metrics", *flags)["metrics"]
    return {
        " ".join(
            map(
                str,
                filter(None, (row["metric"], row["class"], row["slice"], *row["params"].values())),
            )
        ): row
        for row in rows
    }


def values_of(project):
    return {name: row["value"] for name, row in rows_of(project).items()}


def verdicts(project, report):
    project.write("report.md", report)
    claims = project.check()["claims"]
    return [(claim["verdict"], claim["params"].get("scoring")) for claim in claims]


def samples(correct, tries):
    return lines(
        {"task_id": f"HumanEval/{problem}", "completion": "pass", "passed": turn < right}
        for turn in range(tries)
        for problem, right in enumerate(correct)
    )


@pytest.mark.parametrize("seed", range(3))
def test_pass_at_k_is_the_unbiased_estimate(project, seed):
    correct = np.random.default_rng(seed).integers(0, 13, 30).tolist()
    project.write("s.jsonl", samples(correct, 12))
    declare(project, "s.jsonl")
    assert values_of(project) == pytest.approx(
        {
            f"pass_at_k {k}": fmean(1 - math.comb(12 - c, k) / math.comb(12, k) for c in correct)
            for k in (1, 5, 10)
        }
    )


def test_other_estimates_of_pass_at_k_are_named(project):
    project.write("s.jsonl", samples([1, 2, 0, 4, 0, 1, 3], 4))
    declare(project, "s.jsonl")
    # (3 + 5 + 6 + 3 + 6) / 6 / 7, then 5 / 7, then (7 + 12 + 16 + 7 + 15) / 16 / 7.
    assert verdicts(project, "pass@2 is 54.76%.") == [("verified", None)]
    assert verdicts(project, "pass@2 is 71.43%.") == [("verified", "first k tries")]
    assert verdicts(project, "pass@2 is 50.89%.") == [("verified", "1 − (1 − p)^k")]
    assert verdicts(project, "pass@2 is 58.11%.") == [("mismatch", None)]
    assert verdicts(project, "pass@5 is 58.11%.") == [("unchecked", None)]


def test_the_best_of_the_tries_is_never_pass_at_1(project):
    rows = samples([1, 2, 0, 4, 0, 1, 3], 4).splitlines()
    project.write("s.jsonl", "\n".join(reversed(rows)))
    declare(project, "s.jsonl")
    assert verdicts(project, "pass@1 is 71.43%.") == [("mismatch", None)]
    assert "solved by any of the 4 tries" in project.run("check").stdout


def test_repeats_of_a_question_are_resampled_together(project):
    project.write("s.jsonl", samples([10, 0] * 100, 10))
    declare(project, "s.jsonl")
    row = rows_of(project, "--intervals")["pass_at_k 1"]
    by_problem = stats.binomtest(100, 200).proportion_ci(method="wilson")
    assert (row["low"], row["high"]) == pytest.approx(tuple(by_problem), abs=0.012)


def test_answers_that_are_right_or_wrong_take_mcnemar(project):
    project.write("a.csv", table(id=range(40), correct=[1] * 25 + [0] * 15))
    project.write("b.csv", table(id=range(39, -1, -1), correct=[1] * 3 + [0] * 24 + [1] * 13))
    project.manifest(
        "task: scores\npredictions: [{model: A, file: a.csv}, {model: B, file: b.csv}]"
    )
    p_value = stats.binomtest(3, 15).pvalue
    printed = json.dumps(project.json("compare", "A", "B"))
    assert "mcnemar" in printed and f"{p_value:.6f}"[:-1] in printed


def test_instructions_are_pooled_and_prompts_are_a_variant(project):
    followed = [[True], [True, False, True], [False, True], [True], [False], [True, True], [True]]
    project.write("e.jsonl", lines({"follow_instruction_list": one} for one in followed))
    declare(project, "e.jsonl", "columns: {scores: {strict score: follow_instruction_list}}")
    assert values_of(project) == pytest.approx({"mean_score strict score": 8 / 11})
    assert verdicts(project, "The strict score is 72.7.") == [("verified", None)]
    assert verdicts(project, "The strict score is 57.1.") == [("verified", "prompt level")]
    assert verdicts(project, "The strict score is 65.0.") == [("unchecked", None)]
    assert verdicts(project, "The strict score is 85.0.") == [("mismatch", None)]


@pytest.mark.parametrize("values", ["", "values: {2: 1, 1: 0, 0: 0.5}"])
def test_a_tie_counts_half_and_a_failed_call_not_at_all(project, values):
    project.write("a.json", json.dumps([{"preference": p} for p in (2, 2.0, 1, 0, None, 2, 2)]))
    declare(project, "a.json", values)
    assert values_of(project) == pytest.approx({"win_rate": 4.5 / 6})
    assert verdicts(project, "The win rate is 64.29%.") == [("verified", "blanks as 0")]


@pytest.mark.parametrize(
    ("cells", "more", "message"),
    [
        ("2\n1\n1.5", "values: {2: 1, 1: 0}", "holds `1.5`, which `values` leaves out"),
        ("A\nB", "", "holds `A`, which is not a number"),
        ("nan\nnan", "", "no row has a score"),
        ("1\n250", "", "`win rate` cannot be 250"),
        ("1\n0", "primary: winning", "`primary` is `winning`"),
    ],
)
def test_a_score_that_cannot_be_read_is_named(project, cells, more, message):
    project.write("a.csv", f"judge\n{cells}\n")
    declare(project, "a.csv", f"columns: {{scores: {{win rate: judge}}}}\n{more}")
    result = project.run("metrics")
    assert result.exit_code == 2 and message in " ".join(result.stderr.split())


def test_cases_have_a_mean_a_deviation_and_a_median(project):
    random = np.random.default_rng(0)
    liver, spleen = (random.uniform(low, 98, 25).round(2).tolist() for low in (70, 40))
    distances = random.uniform(1, 30, 24).round(2).tolist()
    project.write("c.csv", table(dice_liver=liver, dice_spleen=spleen, hd95=[*distances, "inf"]))
    declare(project, "c.csv")
    report = f"""
        | Organ | Dice |
        |---|---|
        | Liver | {fmean(liver):.2f} ± {stdev(liver):.2f} |
        | Spleen | {fmean(spleen):.2f} ± {stdev(spleen):.2f} |
        | Mean | {fmean(liver + spleen):.2f} |

        The median HD95 is {median(distances):.2f} mm. The mean HD95 is {fmean(distances):.2f} mm.
        """
    assert verdicts(project, report) == [("verified", None)] * 7
    swapped = report.replace("Liver", "x").replace("Spleen", "Liver").replace("x |", "Spleen |")
    assert "verified" not in {verdict for verdict, _ in verdicts(project, swapped)[:4]}


def harness_run(project, held=30):
    """A group of two subtasks, whose documents are each counted from 0."""
    random, scores = np.random.default_rng(1), {}
    for task, size, chance in (("quiz_art", 30, 0.8), ("quiz_law", 70, 0.4)):
        scores[task] = (random.random((size, 2)) < chance) * 1.0
        records = (
            {"doc_id": n, "filter": "none", "metrics": ["acc", "acc_norm"], "acc": a, "acc_norm": b}
            for n, (a, b) in enumerate(scores[task][: held if size == 30 else None].tolist())
        )
        project.write(f"out/samples_{task}_{DATE}.jsonl", lines(records))
    log = {
        "group_subtasks": {"quiz": list(scores)},
        "n-samples": {
            task: dict.fromkeys(("original", "effective"), len(of)) for task, of in scores.items()
        },
    }
    project.write(f"out/results_{DATE}.json", json.dumps(log))
    return scores["quiz_art"], scores["quiz_law"]


def test_subtasks_are_pooled_and_each_is_a_slice(project):
    art, law = harness_run(project)
    declare(project, "out/samples_*.jsonl")
    values, both = values_of(project), np.concatenate([art, law])
    assert [values["accuracy"], values["accuracy norm"]] == pytest.approx(both.mean(0))
    assert values["accuracy art"] == pytest.approx(art[:, 0].mean())
    by_subtask = (art[:, 0].mean() + law[:, 0].mean()) / 2
    assert verdicts(project, f"Accuracy is {by_subtask:.4f}.") == [
        ("verified", "mean over subtasks")
    ]
    assert verdicts(project, f"Accuracy is {both[:, 1].mean():.4f}.") == [("verified", "norm")]
    with_error = f"Accuracy is {both[:, 0].mean():.4f} ± {stats.sem(both[:, 0]):.4f}."
    assert verdicts(project, with_error) == [("verified", None)] * 2


def test_a_file_that_was_cut_short_is_one_finding(project):
    art, law = harness_run(project, held=12)
    declare(project, "out/samples_*.jsonl")
    accuracy, normed = np.concatenate([art, law]).mean(0)
    project.write(
        "report.md",
        f"The test set has 100 examples. acc is {accuracy:.3f}, and acc_norm {normed:.3f}.",
    )
    about_numbers = [
        found
        for found in project.check()["findings"]
        if found["claims"] and found["rule"] != "missing-spread"
    ]
    assert [found["rule"] for found in about_numbers if found["severity"] != "note"] == [
        "missing-rows"
    ]


GRADES = {"a": "CC", "b": "CI", "c": "PN", "d": "IC"}
ABOUT = {
    "version": 2,
    "status": "success",
    "eval": {"task": "quiz", "task_version": 0, "model": "mock/one", "dataset": {"samples": 4}},
}
SAMPLES = [
    {
        "id": id,
        "epoch": epoch,
        "input": f"Why {id}?",
        "target": "x",
        "output": {"completion": "y"},
        "scores": {"match": {"value": grade}},
    }
    for id, grades in GRADES.items()
    for epoch, grade in enumerate(grades, 1)
]


def zipped_log(path, method):
    """zipfile cannot write Zstandard, so its members are stored packed and then relabelled."""
    members = {"header.json": ABOUT} | {
        f"samples/{one['id']}_epoch_{one['epoch']}.json": one for one in SAMPLES
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, value in members.items():
            data = json.dumps(value).encode()
            if method == "deflate":
                archive.writestr(name, data, zipfile.ZIP_DEFLATED)
                continue
            archive.writestr(name, pyarrow.compress(data, "zstd", asbytes=True))
            member = archive.getinfo(name)
            member.compress_type, member.file_size, member.CRC = 93, len(data), zlib.crc32(data)


@pytest.mark.parametrize("form", ["json", "deflate", "zstd"])
@pytest.mark.parametrize("column", ["", "match", "scores.match.value"])
def test_epochs_of_inspect_are_averaged(project, form, column):
    name = "log.json" if form == "json" else "log.eval"
    path = project.write(name, json.dumps(ABOUT | {"samples": SAMPLES}))
    if form != "json":
        zipped_log(path, form)
    declare(project, name, column and f"columns: {{scores: {{accuracy: {column}}}}}")
    assert values_of(project) == pytest.approx({"accuracy": fmean([1, 0.5, 0.25, 0.5])})


def test_a_damaged_log_is_named(project):
    path = project.write("log.eval", "")
    zipped_log(path, "zstd")
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 0xFD2FB528), b"junk"))
    declare(project, "log.eval")
    result = project.run("metrics")
    assert result.exit_code == 2 and "log.eval" in result.stderr


def test_the_write_up_passes_its_own_check_and_shows_the_worst(project):
    project.write("log.json", json.dumps(ABOUT | {"samples": SAMPLES}))
    declare(project, "log.json")
    text = project.run("writeup").stdout
    assert "id c: Why c?" in text and "Why a?" not in text
    assert {verdict for verdict, _ in verdicts(project, text)} <= {"verified", "unchecked"}


def test_a_lock_stands_in_for_the_samples(project):
    art, law = harness_run(project)
    declare(project, "out/samples_*.jsonl")
    normed = np.concatenate([art, law])[:, 1].mean()
    project.write("report.md", f"Accuracy is {normed:.3f}.")
    assert project.run("lock").exit_code == 0
    for path in project.folder.glob("out/*"):
        path.unlink()
    assert verdicts(project, f"Accuracy is {normed:.3f}.") == [("logged", "norm")]
    assert verdicts(project, f"Accuracy is {normed + 0.1:.3f}.")[0][0] == "mismatch"


@pytest.mark.parametrize(
    ("header", "columns"),
    [("case,dice\n", ""), (",dice\n", ""), ("", "columns: {id: 0, scores: {Dice: 1, DSC: 1}}")],
)
def test_rows_that_sum_up_the_cases_are_left_out(project, header, columns):
    project.write("c.csv", f"{header}a,0.5\nb,0.7\nc,0.9\nMean,0.7\nstd,0.2\n")
    declare(project, "c.csv", columns)
    assert values_of(project) == pytest.approx({"dice": 0.7})


def test_a_subtask_may_be_named_like_a_plain_word(project):
    art, law = harness_run(project)
    declare(project, "out/samples_*.jsonl")
    whole, of_law = np.concatenate([art, law])[:, 0].mean(), law[:, 0].mean()
    for report in (
        f"Like any law of scale, it has an accuracy of {whole:.3f}.",
        f"On law, it has an accuracy of {of_law:.3f}.",
    ):
        assert verdicts(project, report) == [("verified", None)]
    in_table = f"| Task | acc |\n|---|---|\n| law | {whole:.3f} |\n"
    assert verdicts(project, in_table) == [("mismatch", None)]


def test_a_declared_name_is_read_as_it_is_spelled(project):
    project.write("c.csv", table(d=[1.5, 2.0, 4.0]))
    declare(project, "c.csv", "columns: {scores: {msd_mm: d}}")
    assert verdicts(project, "| Model | msd_mm |\n|---|---|\n| Ours | 2.50 |") == [
        ("verified", None)
    ]
