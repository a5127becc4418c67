"""Small test sets with scikit-learn's numbers for them, and ways to ask the command line."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from tests.support import table

_random = np.random.default_rng(5)
ROWS = 60

TRUTH = (_random.random(ROWS) < 0.4).astype(int)
SCORE = np.clip(0.35 + 0.3 * TRUTH + _random.normal(0, 0.2, ROWS), 0.01, 0.99).round(2)
PREDICTION = (SCORE >= 0.5).astype(int)
IDS = [f"case{number}" for number in range(ROWS)]
FRAME = pd.DataFrame({"y_true": TRUTH, "y_pred": PREDICTION, "y_score": SCORE})
CLEAN = table(y_true=TRUTH, y_pred=PREDICTION, y_score=SCORE)
LABEL_NUMBERS = {
    "accuracy": sk.accuracy_score(TRUTH, PREDICTION),
    "f1": sk.f1_score(TRUTH, PREDICTION),
}
BINARY_NUMBERS = LABEL_NUMBERS | {
    "roc_auc": sk.roc_auc_score(TRUTH, SCORE),
    "brier": sk.brier_score_loss(TRUTH, SCORE),
}

ANIMALS = np.array(["cat", "dog", "red fox"])
KIND = np.arange(ROWS) % 3
LOGITS = (_random.normal(0, 1, (ROWS, 3)) + 2 * np.eye(3)[KIND]).round(3)
SHARES = np.exp(LOGITS) / np.exp(LOGITS).sum(axis=1, keepdims=True)
GUESS = LOGITS.argmax(axis=1)
GUESS_NUMBERS = {
    "accuracy": sk.accuracy_score(KIND, GUESS),
    "f1 macro": sk.f1_score(KIND, GUESS, average="macro"),
}
MULTICLASS_NUMBERS = GUESS_NUMBERS | {
    "log_loss": sk.log_loss(KIND, SHARES),
    "roc_auc macro": sk.roc_auc_score(KIND, SHARES, multi_class="ovr"),
}

BINARY = "task: binary\nthreshold: 0.5\n"
MULTICLASS = "task: multiclass\n"
REGRESSION = "task: regression\n"


def declare(project, entry, head=BINARY):
    """A manifest with one entry, given as the inside of a YAML map."""
    project.manifest(f"{head}predictions:\n  - {{{entry}}}\n")


def numbers(project, **where):
    """What `metrics` gives for the first model that fits, as `f1`, `f1 macro` or `f1 of cat`."""
    rows = project.json("metrics")["metrics"]
    rows = [row for row in rows if all(row[key] == value for key, value in where.items())]
    whole = {part: rows[0][part] for part in ("evaluation", "model", "split", "slice", "fold")}
    found = {}
    for row in rows:
        if whole.items() <= row.items():
            variant = row["variant"] if row["variant"] != "binary" else None
            found.setdefault(" ".join(filter(None, [row["metric"], variant])), row["value"])
            found[f"{row['metric']} of {row['class']}"] = row["value"]
    return found


def assert_gives(project, expected, **where):
    found = numbers(project, **where)
    assert {name: found.get(name) for name in expected} == pytest.approx(expected, abs=1e-6)


def said(project):
    """All that `check` prints about a project that it can audit."""
    result = project.run("check")
    assert result.exit_code < 2, result.output
    return " ".join(result.output.split())


def refusal(project):
    result = project.run("check")
    assert result.exit_code == 2, result.output
    assert "help:" in result.stderr
    return " ".join(result.stderr.split())


def saved(save, *arguments, **options):
    """The bytes that a function such as `numpy.save` or `frame.to_parquet` writes."""
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def lines(values):
    return "".join(f"{value}\n" for value in values)


def csv(**columns):
    """CSV as pandas writes it, with quotes where they are needed."""
    return pd.DataFrame({name: list(values) for name, values in columns.items()}).to_csv(
        index=False
    )


def workbook(**sheets):
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)
