"""The files that `metricaudit.save` wrote. What they say of themselves is declared, not guessed."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from io import TextIOWrapper
from typing import NamedTuple

from metricaudit.core import limits
from metricaudit.core.errors import AuditError
from metricaudit.core.grouping import grouped
from metricaudit.core.location import Location
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover.draft import ColumnNames, Draft, EntryDraft, EvaluationDraft
from metricaudit.discover.drafting.evaluations import headline_split
from metricaudit.discover.drafting.manifest_text import guessed_manifest
from metricaudit.discover.drafting.summary import main_guesses
from metricaudit.discover.project_files import relative_name
from metricaudit.saving.declaration import MARK, Declaration
from metricaudit.saving.save import FOLDER
from metricaudit.tasks import TASKS
from metricaudit.tasks.load import load_sets

_ROLES = {"y_true": "truth", "y_pred": "prediction", "y_score": "score", "id": "id", "run": "run"}


class _Saved(NamedTuple):
    name: str  # relative to the project
    says: Declaration
    header: list[str]

    @property
    def pattern(self) -> str:
        """With `{run}`, so that a manifest also takes the runs that are saved later."""
        folder = self.name.removesuffix(self.says.file_name())
        return self.name if folder == self.name else folder + self.says.file_name(any_run=True)

    @property
    def is_in_usual_place(self) -> bool:
        return self.name == f"{FOLDER}/{self.says.file_name()}"


def is_saved(file: Source) -> bool:
    with suppress(AuditError):
        return file.suffix == ".csv" and MARK.encode() in file.head(len(MARK) + len(BOM_UTF8))
    return False


def prefer_saved(files: Iterable[Source], draft: Draft) -> None:
    """These take the place of the guesses, any of which would put every number in doubt."""
    for evaluation in draft.evaluations:
        why = "`save` did not write it. Save it too, or add it to a manifest"
        draft.left_out |= {entry.file: why for entry in evaluation.entries}
    saved = [_read(file, draft.folder) for file in files]
    by_name = grouped(saved, lambda file: file.says.evaluation)
    draft.evaluations = [_evaluation(of_name, draft) for of_name in by_name.values()]
    for name, evaluation in zip(by_name, draft.evaluations, strict=True):
        evaluation.name = name or (evaluation.task if len(by_name) > 1 else None)


def saved_notice(draft: Draft) -> str:
    entries = [entry for evaluation in draft.evaluations for entry in evaluation.entries]
    models = listed((f"`{entry.model}`" for entry in entries), most=4)
    return f"read what `save` wrote for {models}: {next(main_guesses(draft))}"


def _read(file: Source, folder: Source) -> _Saved:
    with TextIOWrapper(file.open(), "utf-8-sig", "replace") as stream:
        first, second = (stream.readline(limits.LINE_BYTES) for _ in range(2))
    says = Declaration.parse(first, Location(file.name, 1))
    return _Saved(relative_name(file, folder), says, second.strip().split(","))


def _evaluation(files: Sequence[_Saved], draft: Draft) -> EvaluationDraft:
    kept, doubt = _one_per_run(files, draft)
    evaluation = EvaluationDraft(_task(kept), [], is_saved=True, doubt=doubt)
    if evaluation.traits.has_classes:
        evaluation.class_names = _classes(kept)
    if evaluation.traits.has_positive_class:
        evaluation.positive = next(filter(None, (file.says.positive for file in kept)), None)
    for runs in grouped(kept, lambda file: file.pattern).values():
        entry = _entry(runs, evaluation.task)
        trial = EvaluationDraft(evaluation.task, [entry], positive=evaluation.positive)
        trial.class_names = entry.class_names = evaluation.class_names
        (declared,) = guessed_manifest(Draft(draft.folder, [trial])).evaluations
        entry.sets = load_sets(draft.folder, declared)
        evaluation.entries.append(entry)
    evaluation.split = headline_split(evaluation.entries)
    return evaluation


def _one_per_run(files: Sequence[_Saved], draft: Draft) -> tuple[list[_Saved], str | None]:
    """Without copies, and with a doubt if the wrong one may have been kept."""
    kept, doubt = [], None
    for of_model in grouped(files, lambda file: (file.says.model, file.says.split)).values():
        by_run = grouped(of_model, lambda file: file.says.run)
        if len(by_run) > 1:
            why = "it names no run, and the model's other files do"
            draft.left_out |= {file.name: why for file in by_run.pop(None, ())}
        for copies in by_run.values():
            first, *others = sorted(copies, key=lambda file: not file.is_in_usual_place)
            kept.append(first)
            draft.left_out |= {file.name: f"{first.name} is of the same model" for file in others}
            if others and not first.is_in_usual_place:
                doubt = f"the report may be about {others[0].name}, which was left out"
    return kept, doubt


def _task(files: Sequence[_Saved]) -> str:
    """One file may lack a class, or hold amounts that happen to be whole numbers."""
    tasks = {TASKS[file.says.task]: file.name for file in files}
    narrow, *wider = sorted(tasks, key=lambda task: (task.has_unit, not task.has_positive_class))
    if not wider:
        return narrow.name
    has_label_sets = any(task.has_label_sets for task in tasks)
    if len(wider) == 1 and any(task.picks_top_class for task in tasks) and not has_label_sets:
        return wider[0].name
    raise AuditError(
        f"this is a {narrow.name} task, but {tasks[wider[-1]]} is {wider[-1].name}",
        Location(tasks[narrow]),
        "Name each data set with `evaluation=` in `save`, and delete the files that are old.",
    )


def _classes(files: Sequence[_Saved]) -> dict[str, str]:
    names: dict[str, str] = {}
    for file in files:
        for label, name in file.says.classes.items():
            if names.get(label, label) == label:
                names[label] = name
    # Where one model's labels are numbers and another's are their names, the numbers stand.
    aliases = _aliases(names)
    return {label: name for label, name in names.items() if label not in aliases}


def _aliases(names: Mapping[str, str]) -> set[str]:
    return {name for label, name in names.items() if name != label and names.get(name) == name}


def _entry(runs: Sequence[_Saved], task: str) -> EntryDraft:
    first = runs[0]
    columns: ColumnNames = {
        role: name for name, role in _ROLES.items() if all(name in file.header for file in runs)
    }
    return EntryDraft(
        task, first.pattern, columns, (), split=first.says.split, model=first.says.model
    )
