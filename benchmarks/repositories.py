"""Seeded projects that are large in other ways than rows."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

import numpy as np

from benchmarks.measure import python
from benchmarks.projects import csv_rows

_FILES_PER_FOLDER = 100
_DATA_SETS = ("Books", "Films", "Music", "Games", "News", "Sport", "Travel", "Food", "Health")
_ROWS_PER_TABLE = 10


def locked_clone(folder: Path, rows: int) -> None:
    csv_rows(folder, rows)
    python("-m", "metricaudit", "lock", folder)
    (folder / "predictions.csv").unlink()


def submissions(folder: Path, students: int) -> None:
    first = folder / "students" / "student0"
    first.mkdir(parents=True)
    csv_rows(first, 1000)
    for name in ("wrong.md", "wrong.yaml", "pr-auc.yaml"):
        (first / name).unlink()
    for number in range(1, students):
        shutil.copytree(first, first.with_name(f"student{number}"))


def repository(folder: Path, files: int) -> None:
    """No manifest, and a data set of images, notes and annotations around the results."""
    csv_rows(folder, 1000)
    for path in (*folder.glob("*.yaml"), folder / "wrong.md"):
        path.unlink()
    for number in range(files):
        part = folder / "data" / f"part{number // _FILES_PER_FOLDER}"
        part.mkdir(parents=True, exist_ok=True)
        suffix = ("jpg", "jpg", "txt", "json")[number % 4]
        (part / f"item{number}.{suffix}").write_text(json.dumps({"width": number}))


def long_paper(folder: Path, cells: int) -> None:
    """Tables of ten models on nine data sets and their mean, with the best in bold."""
    random, lines = np.random.default_rng(0), ["# A comparison"]
    for table in range(cells // (_ROWS_PER_TABLE * (len(_DATA_SETS) + 1))):
        scores = random.uniform(60, 90, (_ROWS_PER_TABLE, len(_DATA_SETS))).round(1)
        scores = np.column_stack([scores, scores.mean(1).round(1)])
        lines += [f"\n## Experiment {table + 1}\n\nTable {table + 1}: Test accuracy (%).\n"]
        lines += [f"| Model | {' | '.join(_DATA_SETS)} | Avg. |", "|---" * 11 + "|"]
        for row, values in enumerate(scores):
            marks = np.where(values == scores.max(0), "**", "")
            texts = (f"{mark}{value:.1f}{mark}" for value, mark in zip(values, marks, strict=True))
            lines.append(f"| Net{table}x{row} | {' | '.join(texts)} |")
        lines.append(f"\nNet{table}x0 reaches an accuracy of {scores[0, 0]:.1f}% on Books.")
    (folder / "paper.md").write_text("\n".join(lines))


def scored_answers(folder: Path, answers: int) -> None:
    """Per-question scores, as an evaluation harness writes them."""
    scores = (np.random.default_rng(0).random(answers) < 0.7).astype(int).tolist()
    with (folder / "answers.jsonl").open("w") as file:
        for number, score in enumerate(scores):
            record = {"doc_id": number, "response": f"The answer is {number}.", "acc": score}
            print(json.dumps(record), file=file)
    (folder / "report.md").write_text(f"The test accuracy is {np.mean(scores):.2%}.")
    (folder / "metricaudit.yaml").write_text(
        "version: 1\ntask: scores\nreports: [report.md]\npredictions: [{file: answers.jsonl}]\n"
        "columns: {id: doc_id, scores: {accuracy: acc}}\n"
    )


MAKERS = (locked_clone, submissions, repository, long_paper, scored_answers)
