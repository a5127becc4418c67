"""`metrics`, `compare`, `rule` and `schema`, as a user runs them."""

import csv
import io
import json
import re
import subprocess

import jsonschema
import numpy as np
import pytest
from markdown_it import MarkdownIt
from scipy import stats
from sklearn import metrics as sk

from metricaudit.core.resources import rule_names
from metricaudit.output.tables.grid import Grid
from tests.metrics.examples import random_set
from tests.support import table, tool

READING = {"metric", "variant", "class", "params", "evaluation", "model", "split", "threshold"}
READING |= {"slice", "fold"}
MODELS = "predictions: [{model: Forest, aliases: [RF], file: a.csv}, {model: Linear, file: b.csv}]"
ROWS = 120
_STEP = np.arange(ROWS)
PROJECTS = {
    "binary": (
        "task: binary\nthreshold: 0.5\nclasses: {0: legitimate, 1: fraud}\n"
        "primary: {metric: f1, variant: macro}\ncolumns: {slices: [region]}",
        {"region": np.array(["north", "south"])[_STEP % 2]},
    ),
    "binary in folds": (
        "task: binary\nthreshold: 0.5\nsplit: cv\nprimary: roc_auc\ncolumns: {fold: fold}",
        {"fold": _STEP % 3 + 1},
    ),
    "binary in runs": ("task: binary\nthreshold: 0.5\ncolumns: {run: seed}", {"seed": _STEP % 3}),
    "binary in groups": (
        "task: binary\nthreshold: 0.5\nprimary: accuracy\ncolumns: {group: patient}",
        {"patient": _STEP // 4},
    ),
    "multiclass": (
        "task: multiclass\nclasses: {0: ant, 1: bee, 2: cat}\n"
        "columns: {score: {0: p0, 1: p1, 2: p2}}",
        {},
    ),
    "multilabel": (
        "task: multilabel\nthreshold: {value: {oak: 0.4, elm: 0.5, ash: 0.6}}\n"
        "columns: {truth: [oak, elm, ash], score: {oak: p0, elm: p1, ash: p2}}",
        {},
    ),
    "regression": ("task: regression\nprimary: mae", {}),
    "ranking": ("task: ranking\ncolumns: {query: q}", {"q": _STEP % 10}),
}


def build(project, name):
    """Two models on the same truth, of which the first is the better."""
    keys, extra = PROJECTS[name]
    data = random_set(name.split()[0], 4, ROWS, decimals=6)
    answers = data.prediction if data.task == "regression" else data.score
    worse = answers.copy()
    worse[::2] = np.roll(answers, 1, axis=0)[::2]
    for file, given in (("a.csv", answers), ("b.csv", worse)):
        columns = {"y_true": data.truth if data.task == "regression" else data.truth.astype(int)}
        if data.task == "multilabel":
            columns = dict(zip(("oak", "elm", "ash"), data.truth.T * 1, strict=True))
        if given.ndim > 1:
            columns |= {f"p{index}": column for index, column in enumerate(given.T)}
        else:
            columns["y_pred" if data.task == "regression" else "y_score"] = given
        project.write(file, table(**columns, **extra))
    project.manifest(f"{keys}\n{MODELS}")
    return data.truth, answers, worse


def assert_verifies(project, name, text, least):
    """What we print, pasted into a report, is never called wrong."""
    project.write(name, text)
    claims = project.check(name)["claims"]
    assert [claim for claim in claims if claim["verdict"] in ("mismatch", "impossible")] == []
    assert sum(claim["verdict"] == "verified" for claim in claims) >= least


def with_report(project, name):
    manifest = project.folder / "metricaudit.yaml"
    project.write(manifest.name, f"{manifest.read_text()}\nreports: [{name}]")


@pytest.mark.parametrize("name", PROJECTS)
def test_what_both_commands_print_can_be_pasted_into_a_report(project, name):
    build(project, name)
    tables = project.run("metrics", "--format", "markdown", "--intervals").stdout
    sentences = project.run("compare", "Forest", "Linear").stdout
    with_report(project, "report.md")
    assert_verifies(project, "report.md", tables, least=14)
    assert_verifies(project, "report.md", sentences.replace("\n", "\n\n"), least=2)


def test_json_has_a_reading_and_a_value_in_each_row(project):
    truth, score, _ = build(project, "binary")
    found = project.json("metrics")
    assert found["schema_version"] == 1
    assert all(set(row) == READING | {"value", "reason"} for row in found["metrics"])
    assert all((row["value"] is None) == bool(row["reason"]) for row in found["metrics"])
    assert found["metrics"][0] == dict.fromkeys(READING | {"reason"}) | {
        "metric": "f1",
        "variant": "macro",
        "params": {},
        "threshold": 0.5,
        "model": "Forest",
        "split": "test",
        "value": pytest.approx(sk.f1_score(truth, score >= 0.5, average="macro")),
    }
    south = next(r for r in found["metrics"] if (r["metric"], r["slice"]) == ("roc_auc", "south"))
    assert south["value"] == pytest.approx(sk.roc_auc_score(truth[1::2], score[1::2]))


def test_every_row_but_ece_gets_an_interval_and_csv_holds_the_same(project):
    build(project, "multiclass")
    rows = project.json("metrics", "--intervals")["metrics"]
    assert {r["metric"] for r in rows if r["low"] is None and r["value"] is not None} == {"ece"}
    assert all(r["low"] - 1e-9 <= r["value"] <= r["high"] + 1e-9 for r in rows if r["method"])
    text = project.run("metrics", "--intervals", "--format", "csv").stdout
    for written, row in zip(csv.DictReader(io.StringIO(text)), rows, strict=True):
        params = " ".join(f"{name}={value}" for name, value in row.pop("params").items())
        cells = {name: "" if value is None else str(value) for name, value in row.items()}
        assert written == cells | {"params": params}


def cells_of(text, start):
    return next(
        re.split(r"\s{2,}", printed.strip())[1:]
        for printed in text.splitlines()
        if printed.strip().startswith(start)
    )


def test_the_text_puts_the_primary_metric_first_and_says_why_a_cell_is_empty(project):
    build(project, "binary")
    text = project.run("metrics").stdout
    assert text.splitlines()[0] == "Results on the test set, at threshold 0.5"
    assert cells_of(text, "Metric") == ["Forest", "Linear", "Majority baseline"]
    assert text.splitlines()[2].split()[0] == "macro-F1"
    assert cells_of(text, "ECE")[-1] == "0.000"
    assert cells_of(text, "examples") == ["60", "60"]
    assert "Undefined for Majority baseline: MCC (the truth or the predictions hold only" in text


@pytest.mark.parametrize(
    ("name", "words"), [("binary in runs", "over 3 runs"), ("binary in folds", "SD")]
)
def test_runs_and_folds_show_their_mean_and_deviation(project, name, words):
    truth, score, _ = build(project, name)
    areas = [sk.roc_auc_score(truth[start::3], score[start::3]) for start in range(3)]
    text = project.run("metrics").stdout
    assert f"{np.mean(areas):.3f} ± {np.std(areas, ddof=1):.3f}" in text
    assert words in text


def test_each_models_threshold_is_shown_where_they_differ(project):
    build(project, "binary")
    project.manifest("""
        task: binary
        predictions: [{file: a.csv, threshold: 0.3}, {file: b.csv, threshold: 0.6}]
    """)
    assert cells_of(project.run("metrics").stdout, "threshold") == ["0.3", "0.6"]


def test_the_baseline_has_no_row_to_itself(project):
    project.write("a.csv", table(y_true=[0, 1, 1], y_pred=[0, 1, 0]))
    project.manifest("task: binary\npredictions: [{file: a.csv}]")
    assert "ROC-AUC" not in project.run("metrics").stdout


AWKWARD = ["=1+1", "a|b_c", "<b>&amp;</b>", r"\input{x} 5% #$", "*[x](y)*", "α ≤ 5", "\x1b[31mred"]


def with_awkward_names(project):
    text = io.StringIO()
    csv.writer(text).writerows(
        [("y_true", "y_pred"), *zip(AWKWARD * 2, AWKWARD + AWKWARD[::-1], strict=True)]
    )
    project.write("a.csv", text.getvalue())
    project.manifest("task: multiclass\npredictions: [{model: '@x_1 & {y}', file: a.csv}]")


def test_a_users_text_stays_text(project):
    with_awkward_names(project)
    assert "\x1b" not in project.run("metrics").stdout
    rows = list(csv.DictReader(io.StringIO(project.run("metrics", "--format", "csv").stdout)))
    assert (rows[0]["model"], "'=1+1" in {row["class"] for row in rows}) == ("'@x_1 & {y}", True)
    tokens = (
        MarkdownIt().enable("table").parse(project.run("metrics", "--format", "markdown").stdout)
    )
    pieces = [piece for token in tokens for piece in token.children or ()]
    assert {piece.type for piece in pieces} == {"text"}
    assert set(AWKWARD[:-1]) <= {piece.content for piece in pieces}


def test_latex_compiles_with_no_package_and_fits_the_page(project):
    with_awkward_names(project)
    tables = project.run("metrics", "--format", "latex").stdout
    build(project, "binary")
    tables += project.run("metrics", "--format", "latex", "--intervals").stdout
    entries = ", ".join(f"{{model: Network {index}, file: a.csv}}" for index in range(20))
    project.manifest(f"task: binary\nthreshold: 0.5\npredictions: [{entries}]")
    tables += project.run("metrics", "--format", "latex").stdout
    tables += "\n".join(Grid("Long", ["Class", "F1"], [["cat", "0.5"]] * 200).lines("latex"))
    project.write(
        "a.tex", f"\\documentclass{{article}}\\begin{{document}}\n{tables}\\end{{document}}"
    )
    command = [tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    log = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert log.returncode == 0, log.stdout
    assert not re.search("Overfull|too large", log.stdout), log.stdout


def test_a_wide_table_is_continued():
    names = [f"model {index:02}" for index in range(30)]
    lines = list(Grid("Results", ["Metric", *names], [["F1", *map(str, range(30))]]).lines("text"))
    assert max(map(len, lines)) <= 120
    assert lines.count("Results (continued)") == 2
    assert [cell for line in lines if "F1" in line for cell in line.split()[1:]] == [
        *map(str, range(30))
    ]


def test_wide_characters_keep_the_columns_straight():
    lines = list(Grid("", ["Class", "F1"], [["猫猫", "0.5"]]).lines("text"))
    assert lines[1:] == ["  Class   F1", "  猫猫   0.5"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("binary", [("f1", "bootstrap"), ("accuracy", "mcnemar")]),
        ("binary in folds", [("roc_auc", "corrected_t"), ("accuracy", "mcnemar")]),
        ("binary in runs", [("f1", "welch_t"), ("accuracy", "welch_t")]),
        ("binary in groups", [("accuracy", "bootstrap"), ("accuracy", "mcnemar")]),
        ("multiclass", [("f1", "bootstrap"), ("accuracy", "mcnemar")]),
        ("multilabel", [("f1", "bootstrap"), ("accuracy", "mcnemar")]),
        ("regression", [("mae", "bootstrap")]),
        ("ranking", [("ndcg", "bootstrap")]),
    ],
)
def test_compare_takes_the_test_that_fits(project, name, expected):
    build(project, name)
    found = project.json("compare", "rf", "LINEAR")
    assert found["schema_version"] == 1
    assert [(row["metric"], row["test"]) for row in found["tests"]] == expected
    for row in found["tests"]:
        assert set(row) >= READING | {"against", "test", "difference", "low", "high", "p_value"}
        assert (row["model"], row["against"]) == ("Forest", "Linear")
        assert row["low"] <= row["difference"] <= row["high"]
    trivial = "mean" if name == "regression" else "majority"
    there, back = (
        project.json("compare", *two)["tests"][0] for two in (("RF", trivial), (trivial, "RF"))
    )
    assert (back["difference"], back["p_value"]) == pytest.approx(
        (-there["difference"], there["p_value"]), abs=0.05
    )


def with_labels(project, primary, **labels):
    project.write("a.csv", table(y_true=[1] * 50 + [0] * 50, **labels))
    entries = ", ".join(
        f"{{model: {m}, file: a.csv, columns: {{prediction: {m}}}}}" for m in labels
    )
    project.manifest(f"task: binary\nprimary: {primary}\npredictions: [{entries}]")


def test_compare_words_a_sentence_for_the_report(project):
    with_labels(project, "accuracy", A=[1] * 48 + [0] * 52, B=[0] * 10 + [1] * 40 + [0] * 50)
    low, high = stats.norm.interval(0.95, 8 / 102, (14 - 8**2 / 102) ** 0.5 / 102)
    assert project.run("compare", "A", "B").stdout == (
        "On the test set, the accuracy is 0.980 for A and 0.900 for B, a difference of 0.080 "
        f"(95% CI {low:.3f} to {high:.3f}) that is significant "
        f"(McNemar's exact test, p = {stats.binomtest(2, 12).pvalue:.3f}).\n"
    )


def test_a_narrow_interval_gets_more_digits(project):
    project.write(
        "a.csv", table(y_true=[1, 1, 0], y_pred=[1, 0, 0], n=[3_000_000, 10**6, 6_000_000])
    )
    project.manifest("""
        task: binary
        primary: accuracy
        predictions: [{file: a.csv, columns: {count: n}}]
    """)
    half = stats.norm.ppf(0.975) * (0.3 * 0.7 / 10**7) ** 0.5
    expected = f"0.30000 (95% CI {0.3 - half:.5f} to {0.3 + half:.5f})"
    assert expected in project.run("compare", "model", "majority").stdout


def test_leave_one_out_shows_only_the_mean_of_its_folds(project):
    project.write("a.csv", table(y_true=range(40), y_pred=range(2, 42), fold=range(40)))
    project.manifest("task: regression\npredictions: [{file: a.csv, columns: {fold: fold}}]")
    by_fold = project.run("metrics").stdout.split("by fold")[1]
    assert (cells_of(by_fold, "Metric"), cells_of(by_fold, "MAE")) == (
        ["mean ± SD"],
        ["2.000 ± 0.000"],
    )


def test_a_bootstrap_only_bounds_a_small_p_value(project):
    with_labels(project, "f1", A=[1] * 50 + [0] * 50, B=[1, 0] * 50)
    assert "(paired bootstrap, p < 0.01).\n" in project.run("compare", "A", "B").stdout


def test_a_primary_metric_that_cannot_be_tested_leaves_mcnemar(project):
    with_labels(project, "mcc", A=[1] * 50 + [0] * 50)
    result = project.run("compare", "A", "majority")
    assert "there is no MCC for the majority baseline to test" in result.stderr
    assert (result.exit_code, result.stdout.count("McNemar")) == (0, 1)


def test_compare_gives_each_evaluation_that_has_both_models(project):
    build(project, "regression")
    project.manifest(f"""
        task: regression
        evaluations:
          - {{name: Rent, {MODELS}}}
          - {{name: Wages, predictions: [{{model: Forest, file: a.csv}}]}}
          - {{name: Yield, {MODELS}}}
    """)
    lines = project.run("compare", "Forest", "Linear").stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == [
        "On the Rent test set",
        "On the Yield test set",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("compare", "Forrest", "Linear"), "Did you mean `Forest`?"),
        (("compare", "Forest", "RF"), "cannot be compared with itself"),
        (("compare", "Forest", "majority"), "`majority` is not a declared model"),
        (("compare", "Forest", "Linear"), "Forest was scored on 120 examples and Linear on 2"),
        (("compare", "Forest", "Linear", "--manifest", "absent.yaml"), "absent.yaml"),
        (("compare", "model", "mean", "--manifest", "train.yaml"), "write `split: train`"),
        (("metrics", "empty.yaml"), "the manifest names no predictions"),
        (("metrics", "a.csv"), "a.csv"),
        (("rule", "wrong-numbr"), "Did you mean `wrong-number`?"),
    ],
)
def test_a_mistake_gets_a_clear_error(project, arguments, message):
    build(project, "regression")
    project.write("b.csv", table(y_true=[1, 2], y_pred=[1, 2]))
    project.write(
        "train.yaml", "version: 1\ntask: regression\npredictions: [{file: a.csv, split: train}]"
    )
    project.write("empty.yaml", "version: 1\ntask: binary")
    result = project.run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_rule_lists_every_rule_and_explains_each(project):
    listed = re.findall(r"(?m)^  ([a-z-]+) +(?:error|warning|note) ", project.run("rule").stdout)
    assert sorted(listed) == sorted(rule_names())
    assert all("An examiner would ask" in project.run("rule", name).stdout for name in listed)
    assert "min_examples" in project.run("rule", "missing-spread").stdout


def test_schema_prints_a_json_schema_of_the_manifest(project):
    schema = json.loads(project.run("schema").stdout)
    validator = jsonschema.validators.validator_for(schema)
    validator.check_schema(schema)
    assert validator(schema).is_valid({"version": 1, "task": "binary"})
    assert not validator(schema).is_valid({"version": 1, "task": "binary", "treshold": 0.5})
