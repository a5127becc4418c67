"""Seeded projects to audit: predictions, a manifest and a report."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import matplotlib
import numpy as np
import pyarrow as pa
import yaml
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pyarrow import csv, parquet

from benchmarks import reports

_PART_ROWS = 1_000_000
_LEVELS = 1_000_000
_REASON = "Misses and false alarms both cost money."
_MACRO_F1 = {"metric": "f1", "variant": "macro", "reason": _REASON}
_BINARY = {
    "task": "binary",
    "positive": 1,
    "classes": {0: "legitimate", 1: "fraud"},
    "primary": _MACRO_F1,
    "threshold": {"value": 0.5, "chosen_on": "default"},
    "split": {"name": "test", "method": "stratified"},
    "baseline": "majority",
}


def scored_rows(rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """10% positives, with calibrated probabilities at full precision. ROC-AUC is about 0.92."""
    random = np.random.default_rng(seed)
    truth = (random.random(rows) < 0.1).astype(np.int64)
    evidence = random.normal(2.0 * truth)
    return truth, 1 / (1 + 9 * np.exp(2 - 2 * evidence))


def csv_rows(folder: Path, rows: int, with_ids: bool = False, decimals: int | None = None) -> None:
    counts = np.zeros(2 * _LEVELS)
    with (folder / "predictions.csv").open("wb") as file:
        file.write(b"id,y_true,y_score\n" if with_ids else b"y_true,y_score\n")
        for part in _parts(rows, counts, with_ids, decimals):
            csv.write_csv(part, file, csv.WriteOptions(include_header=False, quoting_style="none"))
    _describe_binary(folder, "predictions.csv", counts, {"id": "id"} if with_ids else {})


def csv_rows_with_ids(folder: Path, rows: int) -> None:
    csv_rows(folder, rows, with_ids=True)


def csv_rows_rounded(folder: Path, rows: int) -> None:
    csv_rows(folder, rows, decimals=7)


def parquet_parts(folder: Path, rows: int) -> None:
    counts = np.zeros(2 * _LEVELS)
    for index, part in enumerate(_parts(rows, counts, with_ids=False)):
        parquet.write_table(part, folder / f"part-{index:04}.parquet")
    _describe_binary(folder, "part-*.parquet", counts, {})


def _parts(
    rows: int, counts: np.ndarray, with_ids: bool, decimals: int | None = None
) -> Iterator[pa.Table]:
    """The rows in parts. Each is added to `counts`, by class and by score to six decimals."""
    for start in range(0, rows, _PART_ROWS):
        truth, score = scored_rows(min(_PART_ROWS, rows - start), start)
        if decimals is not None:
            score = score.round(decimals)
        counts += np.bincount(truth * _LEVELS + (score * _LEVELS).astype(int), None, len(counts))
        ids = {"id": [f"tx{start + row:09}" for row in range(len(truth))]} if with_ids else {}
        yield pa.table({**ids, "y_true": truth, "y_score": score})


def _describe_binary(folder: Path, file: str, counts: np.ndarray, columns: dict[str, str]) -> None:
    truth, level = np.divmod(np.flatnonzero(counts), _LEVELS)
    for name, wrong in (("report.md", False), ("wrong.md", True)):
        text = reports.binary_report(truth, (level + 0.5) / _LEVELS, counts[counts > 0], wrong)
        (folder / name).write_text(text)
    columns = {"truth": "y_true", "score": "y_score", **columns}
    sound = {**_BINARY, "predictions": [{"model": "Detector", "file": file, "columns": columns}]}
    _manifest(folder, sound)
    _manifest(folder, sound | {"primary": {"metric": "pr_auc", "reason": _REASON}}, "pr-auc.yaml")
    _manifest(folder, sound | {"reports": ["wrong.md"]}, "wrong.yaml")


def _manifest(folder: Path, keys: dict[str, object], name: str = "metricaudit.yaml") -> None:
    (folder / name).write_text(yaml.safe_dump({"version": 1, "reports": ["report.md"], **keys}))


def many_classes(folder: Path, classes: int) -> None:
    """200 examples of each class, and a report with a row for each."""
    random = np.random.default_rng(0)
    truth = random.permutation(np.repeat(np.arange(classes), 200))
    guesses = random.integers(classes, size=len(truth))
    labels = np.where(random.random(len(truth)) < 0.75, truth, guesses)
    names = np.array([f"species{label}" for label in range(classes)])
    table = pa.table({"y_true": names[truth], "y_pred": names[labels]})
    csv.write_csv(table, folder / "predictions.csv")
    (folder / "report.md").write_text(reports.class_report(truth, labels))
    entries = [{"file": "predictions.csv"}]
    _manifest(
        folder,
        {
            "task": "multiclass",
            "primary": _MACRO_F1,
            "baseline": "majority",
            "predictions": entries,
        },
    )


def many_models(folder: Path, models: int) -> None:
    """A file of 100,000 rows for each model, and a report with a row for each."""
    truth, best = scored_rows(100_000)
    random, scores = np.random.default_rng(1), {}
    for index in range(models):
        noise = random.normal(0, 0.05 * index, len(truth))
        scores[f"net{index:02}"] = score = 1 / (1 + (1 / best - 1) * np.exp(noise))
        csv.write_csv(pa.table({"y_true": truth, "y_score": score}), folder / f"net{index:02}.csv")
    (folder / "report.md").write_text(reports.model_report(truth, scores))
    _manifest(folder, {**_BINARY, "predictions": [{"file": "{model}.csv"}]})


def long_pdf(folder: Path, pages: int) -> None:
    csv_rows(folder, 1000)
    truth, score = scored_rows(1000)
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(folder / "report.pdf") as pdf:
        for page in range(pages):
            figure = Figure(figsize=(8.27, 11.69))
            for index, line in enumerate(reports.page_lines(truth, score, page)):
                figure.text(0.08, 0.92 - 0.015 * index, line, size=9)
            pdf.savefig(figure)
    entries = [{"model": "Detector", "file": "predictions.csv"}]
    _manifest(folder, {**_BINARY, "predictions": entries, "reports": ["report.pdf"]})


def detections(folder: Path, images: int) -> None:
    """80 categories. An image has 7 objects, most found twice, and 30 false detections."""
    random = np.random.default_rng(0)

    def objects(each: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        size = images * each
        boxes = np.hstack([random.uniform(0, 400, (size, 2)), random.uniform(8, 240, (size, 2))])
        return np.repeat(np.arange(1, images + 1), each), random.integers(1, 81, size), boxes

    def records(image: np.ndarray, category: np.ndarray, boxes: np.ndarray) -> list[dict]:
        columns = image.tolist(), category.tolist(), boxes.round(2).tolist()
        return [
            {"image_id": number, "category_id": kind, "bbox": box}
            for number, kind, box in zip(*columns, strict=True)
        ]

    image, category, boxes = objects(7)
    found = [
        record | {"score": round(0.6 * random.random(), 5)} for record in records(*objects(30))
    ]
    for least in (0.3, 0.0):
        moved = boxes + random.normal(0, 0.06, boxes.shape) * np.tile(boxes[:, 2:], 2)
        seen = random.random(len(boxes)) < 0.85
        found += [
            record | {"score": round(least + 0.7 * random.random(), 5)}
            for record in records(image[seen], category[seen], moved[seen])
        ]
    truth = {
        "info": {},
        "images": [{"id": n, "width": 640, "height": 640} for n in range(1, images + 1)],
        "categories": [{"id": n, "name": f"object{n}"} for n in range(1, 81)],
        "annotations": [
            record | {"id": index, "iscrowd": 0, "area": record["bbox"][2] * record["bbox"][3]}
            for index, record in enumerate(records(image, category, boxes), 1)
        ],
    }
    (folder / "truth.json").write_text(json.dumps(truth))
    (folder / "found.json").write_text(
        json.dumps(sorted(found, key=lambda record: record["image_id"]))
    )
    entries = [{"file": "found.json", "truth_file": "truth.json"}]
    _manifest(folder, {"task": "detection", "predictions": entries, "reports": ["printout.txt"]})


MAKERS = (
    csv_rows,
    csv_rows_with_ids,
    csv_rows_rounded,
    parquet_parts,
    many_classes,
    many_models,
    long_pdf,
    detections,
)
