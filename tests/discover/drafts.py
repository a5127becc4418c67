"""Small test sets whose scores are known by counting, and ways to look at a drafted manifest."""

import io
import json

import numpy as np
import yaml

# TP 6, FN 2, FP 3, TN 9: accuracy 15/20, recall 6/8. The threshold lies in (0.28, 0.31].
TRUTH = [1] * 8 + [0] * 12
LABELS = [1] * 6 + [0] * 2 + [1] * 3 + [0] * 9
SCORES = [0.9, 0.8, 0.7, 0.6, 0.45, 0.31, 0.28, 0.1, 0.55, 0.4, 0.35] + [0.2] * 4 + [0.05] * 5
# Of the 96 pairs of a positive and a negative, the positive is ahead in 48 + 11 + 9 + 9 + 5.
AUC = 82 / 96
# A second model, with accuracy 18/20.
BETTER = [1] * 7 + [0] + [1] + [0] * 11
BETTER_SCORES = [0.9] * 7 + [0.1] + [0.8] + [0.2] * 11

# Accuracy 9/12.
PETS = ["bird", "cat", "dog"] * 4
PET_LABELS = [*PETS[:9], "cat", "dog", "bird"]
PET_NUMBERS = [0, 1, 2] * 4
PET_SCORES = np.array([[0.8 if name == pet else 0.1 for name in PETS[:3]] for pet in PET_LABELS])

# Errors of 1.5 and 0.5 by turns: MAE 1.
AMOUNTS = [10, 20, 30, 40, 50, 60]
ESTIMATES = [11.5, 19.5, 31.5, 39.5, 51.5, 59.5]


def drafted(project):
    """Run `init`, and read the manifest with every value as text."""
    result = project.run("init")
    assert result.exit_code == 0, result.stderr
    return yaml.load(manifest_text(project), yaml.BaseLoader)


def manifest_text(project):
    return (project.folder / "metricaudit.yaml").read_text(encoding="utf-8")


def comments(project):
    lines = [line.strip() for line in manifest_text(project).splitlines()]
    return " ".join(line.lstrip("# ") for line in lines if line.startswith("#"))


def recomputed(project, metric, by="model", **reading):
    """The metric's value for each model, leaving the trivial baselines out."""
    values = {}
    for row in project.json("metrics")["metrics"]:
        is_whole = row["slice"] is None and row["fold"] is None and not row["params"]
        is_trivial = row["model"] in ("majority", "mean", "median") or "always" in row["model"]
        if (
            row["metric"] == metric
            and is_whole
            and not is_trivial
            and reading.items() <= row.items()
        ):
            values.setdefault(row[by], row["value"])
    return values


def array_file(values):
    file = io.BytesIO()
    np.save(file, np.asarray(values))
    return file.getvalue()


def records(**columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def json_lines(**columns):
    return "".join(json.dumps(record) + "\n" for record in records(**columns))


def lines(values):
    return "".join(f"{value}\n" for value in values)
