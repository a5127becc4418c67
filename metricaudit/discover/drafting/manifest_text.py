"""A draft as a commented manifest."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import replace

import yaml

from metricaudit.core.phrasing import listed
from metricaudit.discover.draft import ColumnNames, Draft, EntryDraft, EvaluationDraft, Threshold
from metricaudit.discover.drafting.log_patterns import log_patterns
from metricaudit.discover.drafting.primary_metric import suggestion
from metricaudit.discover.drafting.summary import omissions
from metricaudit.discover.project_files import relative_name
from metricaudit.manifest.load import load_manifest
from metricaudit.manifest.model import Manifest
from metricaudit.tasks import TASKS

DOUBT_MARK = "CHECK:"
_GUESSED_NAME = "(guessed manifest)"

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_./ -]*(?<! )|0|-?[1-9][0-9]{0,8}")
_RESERVED = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_WIDTH = 96
_MOST_SPARE = 3
_HEADER = "Drafted by `metricaudit init`. Correct what is wrong, then run `metricaudit check`."


def guessed_manifest(draft: Draft) -> Manifest:
    """The draft as a manifest that is in no file."""
    text = manifest_text(replace(draft, reports=[]))
    manifest = load_manifest(draft.folder.child(_GUESSED_NAME), text)
    is_saved = any(evaluation.is_saved for evaluation in draft.evaluations)
    evaluations = tuple(replace(one, guessed=not is_saved) for one in manifest.evaluations)
    return replace(manifest, evaluations=evaluations, guessed=True)


def manifest_text(draft: Draft) -> str:
    lines = [*_comment(_HEADER), "version: 1", *_evaluations(draft), "", *_reports(draft)]
    return "\n".join([*lines, *_logs(draft), *_left_out(draft)]) + "\n"


def _evaluations(draft: Draft) -> Iterator[str]:
    if not draft.evaluations:
        yield from _without_predictions(draft)
    elif len(draft.evaluations) == 1 and not _needs_name(draft.evaluations[0]):
        yield from _evaluation(draft.evaluations[0])
    else:
        yield ""
        yield "# Name each test set as the report does."
        yield "evaluations:"
        for evaluation in draft.evaluations:
            yield f"  - name: {_text(evaluation.name or '')}"
            if aliases := [alias for alias in evaluation.aliases if alias != evaluation.name]:
                yield f"    aliases: {_value(aliases)}"
            yield from (f"    {line}" for line in _evaluation(evaluation) if line)


def _needs_name(evaluation: EvaluationDraft) -> bool:
    """A benchmark's name often stands for its metric."""
    return evaluation.name is not None and (
        evaluation.traits.has_stored_scores or bool(evaluation.primary)
    )


def _reports(draft: Draft) -> Iterator[str]:
    yield "reports:" if draft.reports else "# reports: [report.md]"
    for report in draft.reports:
        yield f"  - {_text(relative_name(report, draft.folder))}"


def _logs(draft: Draft) -> Iterator[str]:
    if draft.logs:
        yield from ("", "logs:")
        yield from (f"  - {_text(pattern)}" for pattern in log_patterns(draft))


def _left_out(draft: Draft) -> Iterator[str]:
    if draft.left_out or draft.skipped_logs:
        yield from ("", "# Left out:")
        for omission in omissions(draft):
            yield from _comment(f"- {omission}.")
    if draft.spare:
        yield from ("#", "# To use one of those, add it under `predictions`:")
        for entry in list(draft.spare.values())[:_MOST_SPARE]:
            model = " ".join(entry.column_words) or ("baseline" if entry.is_baseline else None)
            yield from (f"# {line}" for line in _entry(replace(entry, model=model), {}, "test"))


def _without_predictions(draft: Draft) -> Iterator[str]:
    task = next((entry.task for entry in draft.spare.values()), draft.reported_task)
    line = f"task: {task}  # {listed(TASKS, 'or', most=len(TASKS))}"
    if draft.logs:
        yield f"# {line}"
    else:
        yield from _doubt(f"is the task {task}? There were no predictions to go by")
        yield line
    if not draft.spare:
        yield ""
        yield "# Save one row per test example, and declare the file like this:"
        yield "# predictions:"
        yield "#   - file: predictions.csv"
        yield "#     columns: {truth: y_true, prediction: y_pred}"


def _evaluation(draft: EvaluationDraft) -> Iterator[str]:
    if draft.doubt:
        yield "# Until you delete `unsure`, a number that differs is only a warning."
        yield f"unsure: {_text(draft.doubt)}"
    yield f"task: {draft.task}"
    if detection := draft.entries[0].detection:
        yield f"detection: {_value(detection)}"
    yield from _classes(draft)
    yield from _threshold(draft)
    yield from _doubt(draft.doubts.get("split"))
    split = {"name": draft.split, "method": "official"} if draft.is_official else draft.split
    yield f"split: {_value(split)}"
    yield ""
    yield from _choices(draft)
    yield ""
    yield from _predictions(draft)


def _predictions(draft: EvaluationDraft) -> Iterator[str]:
    first, *others = draft.entries
    shared = {
        role: names
        for role, names in first.columns.items()
        if others and all(entry.columns.get(role) == names for entry in others)
    }
    if shared:
        yield f"columns: {_value(shared)}"
    yield from _doubt(draft.doubts.get("predictions"))
    yield "predictions:"
    written: set[str] = set()
    for entry in draft.entries:
        for doubt in entry.doubts:
            if doubt not in written:
                yield from (f"  {line}" for line in _doubt(doubt))
        written.update(entry.doubts)
        yield from _entry(entry, shared, draft.split)


def _classes(draft: EvaluationDraft) -> Iterator[str]:
    yield from _doubt(draft.doubts.get("positive"))
    if draft.positive is not None:
        yield f"positive: {_text(draft.positive)}"
    elif draft.likely_positive is not None:
        yield f"# positive: {_text(draft.likely_positive)}"
    labels = draft.sets[0].classes if draft.sets else ()
    note = "  # each label, with the report's name for it"
    if draft.class_names:
        yield f"classes: {_value(draft.class_names)}{note}"
    elif labels and all(label.lstrip("-").isdigit() for label in labels):
        yield f"# classes: {_value(dict.fromkeys(labels[:3], 'name'))}{note}"


def _threshold(draft: EvaluationDraft) -> Iterator[str]:
    yield from _doubt(draft.doubts.get("threshold"))
    if draft.threshold is not None:
        reason = draft.threshold_reason
        yield f"threshold: {_threshold_value(draft.threshold)}" + (
            f"  # {reason}" if reason else ""
        )
    elif draft.traits.has_threshold and not any(entry.threshold for entry in draft.entries):
        yield "# threshold: 0.5  # or `none`, for a model that gives no scores"


def _choices(draft: EvaluationDraft) -> Iterator[str]:
    if draft.primary:
        yield f"primary: {_value(draft.primary)}"
    else:
        reading, why = suggestion(draft)
        name = _text(next(iter(draft.score_names), reading.metric))
        yield from _comment(f"Your choice. Consider {name}: {why}.")
        variant = f"variant: {reading.variant}, " if reading.variant else ""
        yield f'# primary: {{metric: {name}, {variant}reason: ""}}  # and say why'
    if draft.baseline:
        yield f"baseline: {_text(draft.baseline)}"
    elif draft.traits.baselines and not draft.traits.has_queries:
        yield f"# baseline: {draft.traits.baselines[0]}  # or the name of a model below"


def _entry(entry: EntryDraft, shared: ColumnNames, split: str) -> Iterator[str]:
    entry_split = entry.split or "test"
    keys = {
        "model": entry.model,
        "aliases": [entry.alias] if entry.alias else None,
        "split": entry_split if entry_split != split and "split" not in entry.columns else None,
        "file": list(entry.files) or entry.file,
        "sheet": entry.sheet,
        "truth_file": entry.truth_file,
        "missing": entry.missing,
        "columns": {role: names for role, names in entry.columns.items() if role not in shared},
    }
    lines = [f"{key}: {_value(value)}" for key, value in keys.items() if value]
    if entry.threshold is not None:
        lines.append(f"threshold: {_threshold_value(entry.threshold)}")
    yield f"  - {lines[0]}"
    yield from (f"    {line}" for line in lines[1:])


def _threshold_value(threshold: Threshold) -> str:
    if isinstance(threshold, str):
        return threshold
    cuts = ", ".join(f"{_text(label)}: {cut}" for label, cut in threshold.items())
    return f"{{value: {{{cuts}}}}}"


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_text(key)}: {_value(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(_text, value))}]" if isinstance(value, list) else _text(str(value))


def _text(text: str) -> str:
    """A name as YAML that reads back as the same text."""
    if _PLAIN.fullmatch(text) and text.casefold() not in _RESERVED:
        return text
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).strip()


def _doubt(doubt: str | None) -> list[str]:
    if doubt is None:
        return []
    full_stop = "" if doubt.endswith("?") else "."
    return _comment(f"{DOUBT_MARK} {doubt[0].upper()}{doubt[1:]}{full_stop}")


def _comment(text: str) -> list[str]:
    printable = "".join(char if char.isprintable() else " " for char in text)
    first, *rest = textwrap.wrap(printable, _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [f"# {first}", *(f"#   {line}" for line in rest)]
