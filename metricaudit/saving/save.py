"""The public function."""

from __future__ import annotations

import csv
import io
import os
import unicodedata
import warnings
from collections.abc import Mapping
from numbers import Real
from pathlib import Path

from metricaudit.core.atomic import replace_file, set_aside
from metricaudit.core.errors import MissingFileError, suggest
from metricaudit.core.source import Source
from metricaudit.predictions.columns import Array
from metricaudit.predictions.roles import header_words, split_named
from metricaudit.saving.answers import answers_of
from metricaudit.saving.arrays import SaveError, as_array, label_text, label_texts
from metricaudit.saving.declaration import MARK, Declaration

FOLDER = "predictions"


def save(
    model: str,
    y_true: object,
    y_pred: object = None,
    y_score: object = None,
    *,
    split: str = "test",
    run: str | int | None = None,
    evaluation: str | None = None,
    ids: object = None,
    classes: object = None,
    folder: str | os.PathLike[str] = FOLDER,
) -> Path:
    """Write one model's predictions where `check` finds them, and return the file's path.

    `model` and `evaluation` are the report's names for the model and the data set, and `run` is
    a seed or a fold. The values are lists, arrays, pandas objects or tensors, paired by position.
    `classes` lists the classes in the order of their numbers or columns.

    Raises an AuditError, which is also a ValueError, and writes nothing if they cannot be scored.
    """
    known_split = split_named(str(split))
    if known_split is None:
        help = f"{suggest(str(split), header_words()['splits'])} A data set is an `evaluation`."
        raise SaveError(f"`{split}` is not the name of a split", help=help)
    arrays = _aligned(y_true, {"y_pred": y_pred, "y_score": y_score, "ids": ids})
    id_values = arrays.pop("ids", None)
    answers = answers_of(arrays, classes, _headers(y_true) or _headers(y_score))
    declaration = Declaration(
        _name("model", model),
        known_split,
        None if run is None else _name("run", run),
        None if evaluation is None else _name("evaluation", evaluation),
        answers.task.name,
        answers.positive,
        answers.classes,
    )
    # A float is written with every digit that it needs, and a row of them as a list in one cell.
    columns = {name: array.tolist() for name, array in answers.columns.items()}
    if id_values is not None:
        columns = {"id": _id_texts(id_values), **columns}
    if declaration.run is not None:
        columns["run"] = [declaration.run] * len(columns["y_true"])
    text = io.StringIO()
    print(declaration.line(), file=text)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    path = Path(folder).expanduser() / declaration.file_name()
    path.parent.mkdir(parents=True, exist_ok=True)
    if _is_from_elsewhere(path):  # a refusal would lose the new predictions instead
        kept = set_aside(path).name
        warnings.warn(f"`save` did not write {path}, so it is kept as {kept}", stacklevel=2)
    replace_file(path, text.getvalue().encode())
    return path


def _is_from_elsewhere(path: Path) -> bool:
    try:
        return MARK.encode() not in Source.at(path).head(100)
    except MissingFileError:  # which a Git LFS pointer counts as
        return False


def _aligned(y_true: object, others: Mapping[str, object]) -> dict[str, Array]:
    truth = as_array("y_true", y_true)
    arrays = {name: as_array(name, given) for name, given in others.items() if given is not None}
    if not arrays.keys() - {"ids"}:
        raise SaveError("there are no predictions to save", help="Give y_pred, y_score or both.")
    for name, array in arrays.items():
        if len(array) != len(truth):
            message = f"y_true has {len(truth):,} examples, but {name} has {len(array):,}"
            raise SaveError(message, help="Give one value or row per example, in the same order.")
    return {"y_true": truth, **arrays}


def _headers(values: object) -> list[str]:
    headers = list(map(label_text, getattr(values, "columns", ())))
    return headers if len(headers) > 1 else []


def _name(what: str, name: object) -> str:
    if not isinstance(name, str | Real):
        help = f"Give the name that the report uses for the {what}."
        raise SaveError(f"`{what}` must be a name, and is a {type(name).__name__}", help=help)
    text = unicodedata.normalize("NFC", " ".join(str(name).split()))
    if not text or not text.isprintable():
        raise SaveError(f"`{what}` must be a name, and is {name!r}")
    return text


def _id_texts(ids: Array) -> list[str]:
    """An id of several parts, as in a MultiIndex, becomes one."""
    return label_texts(ids) if ids.ndim == 1 else [str(label_texts(parts)) for parts in ids]
