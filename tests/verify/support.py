"""Seeded predictions for the tests of verdicts, and a short way to read the verdicts."""

from types import SimpleNamespace

import numpy as np

from tests.support import confusion_table, table


def claims_in(project, report, manifest=None):
    """The claims of a report by their text. Of two with one text, the later is kept."""
    project.write("report.md", report)
    if manifest is not None:
        project.manifest(manifest + "reports: [report.md]\n")
    return {claim["text"]: claim for claim in project.check("report.md")["claims"]}


def verdicts_in(project, report, manifest=None):
    return {text: claim["verdict"] for text, claim in claims_in(project, report, manifest).items()}


def accused_in(project, report, manifest=None):
    verdicts = verdicts_in(project, report, manifest)
    assert verdicts, "no claim was read"
    return [text for text, verdict in verdicts.items() if verdict in ("mismatch", "impossible")]


def fraud(project):
    """TP 40, FN 10, FP 30, TN 920: precision 0.5714, recall 0.8, macro-F1 0.8227."""
    project.write("test.csv", confusion_table())
    return (
        "task: binary\npositive: 1\nclasses: {0: legitimate, 1: fraud}\nthreshold: 0.5\n"
        "baseline: majority\npredictions: [{model: Random Forest, file: test.csv}]\n"
    )


def noisy_scores(random, truth, strength):
    return 1 / (1 + np.exp(1 - strength * (2 * truth - 1) - random.normal(size=truth.shape)))


def two_models(project, columns="", rows=605):
    random = np.random.default_rng(1)
    y = (random.random(rows) < 0.3).astype(int)
    forest, svm = noisy_scores(random, y, 1.1), noisy_scores(random, y, 0.7)
    region, fold = random.choice(["north", "south"], rows), np.arange(rows) % 5 + 1
    project.write("test.csv", table(y=y, forest=forest, svm=svm, region=region, part=fold))
    manifest = (
        f"task: binary\npositive: 1\nclasses: {{0: legitimate, 1: fraud}}\nthreshold: 0.5\n"
        f"columns: {{truth: y, {columns}}}\npredictions:\n"
        "  - {model: Random Forest, file: test.csv, columns: {score: forest}}\n"
        "  - {model: SVM, file: test.csv, columns: {score: svm}}\n"
    )
    return SimpleNamespace(manifest=manifest, y=y, forest=forest, svm=svm, region=region, fold=fold)


def animals(project):
    random = np.random.default_rng(2)
    names = np.array(["cat", "dog", "fox", "owl"])
    truth = random.choice(4, 500, p=[0.5, 0.3, 0.15, 0.05])
    odds = np.exp(1.6 * np.eye(4)[truth] + random.normal(size=(500, 4)))
    scores = odds / odds.sum(axis=1, keepdims=True)
    project.write("test.csv", table(y=names[truth], **dict(zip(names, scores.T, strict=True))))
    manifest = (
        "task: multiclass\npredictions:\n  - file: test.csv\n"
        "    columns: {truth: y, score: {cat: cat, dog: dog, fox: fox, owl: owl}}\n"
    )
    predicted = names[scores.argmax(axis=1)]
    return SimpleNamespace(manifest=manifest, y=names[truth], predicted=predicted, scores=scores)


def prices(project, decimals=12):
    random = np.random.default_rng(3)
    y = random.normal(200, 40, 60)
    predicted = 0.8 * y + 48 + random.normal(0, 15, 60)
    project.write("test.csv", table(y_true=y, y_pred=predicted.round(decimals)))
    manifest = "task: regression\npredictions: [{file: test.csv}]\n"
    return SimpleNamespace(manifest=manifest, y=y, predicted=predicted)


def assert_checked(project, manifest, template, values):
    """Each `{}` is verified with its value, and a mismatch once every other value is moved."""
    texts = [f"{value:.4f}" for value in values]
    assert len(set(texts)) == len(texts)
    right = verdicts_in(project, template.format(*texts), manifest)
    assert {text: right.get(text) for text in texts} == dict.fromkeys(texts, "verified")
    for moved in (0, 1):
        shown = [f"{v * 0.96:.4f}" if i % 2 == moved else texts[i] for i, v in enumerate(values)]
        expected = {
            text: "mismatch" if i % 2 == moved else "verified" for i, text in enumerate(shown)
        }
        found = verdicts_in(project, template.format(*shown), manifest)
        assert {text: found.get(text) for text in shown} == expected
