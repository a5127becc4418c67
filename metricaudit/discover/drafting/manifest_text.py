"""A draft as a commented manifest."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import yaml

from metricaudit.discover.draft import ColumnNames, Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.primary_metric import suggestion
from metricaudit.discover.drafting.summary import omissions
from metricaudit.discover.project_files import relative_name
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import Manifest

DOUBT_MARK = "CHECK:"
GUESSED_NAME = "(guessed manifest)"

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./ -]*(?<! )|0|-?[1-9][0-9]{0,8}")
_RESERVED = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_WIDTH = 96
_MOST_SPARE = 3
_HEADER = "Drafted by `metricaudit init`. Correct what is wrong, then run `metricaudit check`."
_EXAMPLE = EntryDraft("binary", "predictions.csv", {"truth": "y_true", "prediction": "y_pred"}, ())


def guessed_manifest(draft: Draft) -> Manifest:
    """The draft as a manifest that is in no file."""
    text = manifest_text(replace(draft, reports=[]))
    return replace(load_manifest(draft.folder.child(GUESSED_NAME), text), guessed=True)


def manifest_text(draft: Draft) -> str:
    lines = [*_comment(_HEADER), "version: 1"]
    if not draft.evaluations:
        lines += _without_predictions(draft)
    elif draft.evaluations[1:]:
        lines += [
            "",
            *_comment("The files hold different test sets. Name each as the report does."),
        ]
        lines.append("evaluations:")
        for evaluation in draft.evaluations:
            lines.append(f"  - name: {_text(evaluation.name or '')}")
            lines += [f"    {line}" for line in _evaluation(evaluation) if line]
    else:
        lines += _evaluation(draft.evaluations[0])
    reports = [f"  - {_text(relative_name(own, draft.folder))}" for own in draft.reports]
    lines += ["", "reports:", *reports] if reports else ["", "# reports: [report.md]"]
    if draft.left_out:
        lines += ["", "# Left out:"]
        lines += [line for omission in omissions(draft) for line in _comment(f"- {omission}.")]
    if draft.spare:
        lines += ["#", *_comment("To use one of those, add it under `predictions`:")]
        for entry in list(draft.spare.values())[:_MOST_SPARE]:
            named = replace(
                entry, model=" ".join(entry.column_words) or "baseline" * entry.is_baseline
            )
            lines += [f"# {line}" for line in _entry(named, {}, "test")]
    return "\n".join(lines) + "\n"


def _without_predictions(draft: Draft) -> Iterator[str]:
    task = next((entry.task for entry in draft.spare.values()), draft.reported_task)
    yield from _doubt(f"is the task {task}? There were no predictions to go by")
    yield f"task: {task}  # binary, multiclass, multilabel, regression, ranking or detection"
    if draft.spare:
        return
    yield ""
    yield from _comment("Save one row per test example, and declare the file like this:")
    yield "# predictions:"
    yield from (f"# {line}" for line in _entry(_EXAMPLE, {}, "test"))


def _evaluation(draft: EvaluationDraft) -> Iterator[str]:
    yield f"task: {draft.task}"
    if detection := draft.entries[0].detection:
        yield f"detection: {_value(detection)}"
    yield from _classes(draft)
    yield from _threshold(draft)
    yield from _doubt(draft.doubts.get("split"))
    if draft.is_official:
        yield f"split: {{name: {draft.split}, method: official}}"
    else:
        yield f"split: {draft.split}"
    yield ""
    yield from _choices(draft)
    yield ""
    first = draft.entries[0].columns
    shared = {
        role: names
        for role, names in first.items()
        if draft.entries[1:] and all(own.columns.get(role) == names for own in draft.entries)
    }
    if shared:
        yield f"columns: {_value(shared)}"
    yield from _doubt(draft.doubts.get("predictions"))
    yield "predictions:"
    marked: set[str] = set()
    for entry in draft.entries:
        for doubt in (own for own in entry.doubts if own not in marked):
            yield from (f"  {line}" for line in _doubt(doubt))
        marked.update(entry.doubts)
        yield from _entry(entry, shared, draft.split)


def _classes(draft: EvaluationDraft) -> Iterator[str]:
    yield from _doubt(draft.doubts.get("positive"))
    if draft.positive is not None:
        yield f"positive: {_text(draft.positive)}"
    elif "positive" in draft.reasons:
        yield f"# positive: {_text(draft.reasons['positive'])}"
    labels = draft.sets[0].classes if draft.sets else ()
    note = "  # each label, with the report's name for it"
    if draft.class_names:
        yield f"classes: {_value(draft.class_names)}{note}"
    elif labels and all(label.lstrip("-").isdigit() for label in labels):
        yield f"# classes: {_value(dict.fromkeys(labels[:3], 'name'))}{note}"


def _threshold(draft: EvaluationDraft) -> Iterator[str]:
    yield from _doubt(draft.doubts.get("threshold"))
    if draft.threshold is not None:
        reason = draft.reasons.get("threshold")
        yield f"threshold: {_cut(draft.threshold)}" + (f"  # {reason}" if reason else "")
    elif draft.task in ("binary", "multilabel") and not any(e.threshold for e in draft.entries):
        yield "# threshold: 0.5  # or `none`, for a model that gives no scores"


def _choices(draft: EvaluationDraft) -> Iterator[str]:
    if draft.primary:
        yield f"primary: {_value(draft.primary)}"
    else:
        reading, why = suggestion(draft)
        yield from _comment(f"Your choice. Consider {reading['metric']}: {why}.")
        yield f"# primary: {_value(reading | {'reason': ''})}  # and say why"
    if draft.baseline:
        yield f"baseline: {_text(draft.baseline)}"
    elif draft.task not in ("detection", "ranking"):
        trivial = "mean" if draft.task == "regression" else "majority"
        yield f"# baseline: {trivial}  # or the name of a model below"


def _entry(entry: EntryDraft, shared: ColumnNames, split: str) -> Iterator[str]:
    own_split = entry.split or "test"
    keys = {
        "model": entry.model,
        "split": own_split if own_split != split and "split" not in entry.columns else None,
        "file": entry.file,
        "sheet": entry.sheet,
        "truth_file": entry.truth_file,
        "columns": {role: names for role, names in entry.columns.items() if role not in shared},
    }
    lines = [f"{key}: {_value(value)}" for key, value in keys.items() if value]
    if entry.threshold is not None:
        lines.append(f"threshold: {_cut(entry.threshold)}")
    yield from (f"  {' ' if index else '-'} {line}" for index, line in enumerate(lines))


def _cut(threshold: str | dict[str, str]) -> str:
    if isinstance(threshold, str):
        return threshold
    cuts = ", ".join(f"{_text(label)}: {cut}" for label, cut in threshold.items())
    return f"{{value: {{{cuts}}}}}"


def _value(value: str | Sequence[str] | Mapping[str, object] | object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_text(k)}: {_value(own)}" for k, own in value.items()) + "}"
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else _text(str(value))


def _text(text: str) -> str:
    """A name as YAML that reads back as the same text."""
    if _PLAIN.fullmatch(text) and text.casefold() not in _RESERVED:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).strip()


def _doubt(doubt: str | None) -> list[str]:
    if doubt is None:
        return []
    return _comment(
        f"{DOUBT_MARK} {doubt[0].upper()}{doubt[1:]}{'' if doubt.endswith('?') else '.'}"
    )


def _comment(text: str) -> list[str]:
    printable = "".join(own if own.isprintable() else " " for own in text)
    lines = textwrap.wrap(printable, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [f"# {'  ' if index else ''}{line}" for index, line in enumerate(lines)]
