"""Tables of predictions to entries, with the truth beside them or in a second file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.phrasing import listed
from metricaudit.core.source import Source
from metricaudit.discover import naming
from metricaudit.discover.answers import Answer, answers_in
from metricaudit.discover.class_names import class_names
from metricaudit.discover.draft import Ask, ColumnNames, EntryDraft, Unsure
from metricaudit.discover.naming import folded, says, split_in
from metricaudit.discover.profile import Field, Sheet
from metricaudit.discover.survey import relative_name, stem_words
from metricaudit.discover.truths import Truth, truths_alone, truths_beside_answers
from metricaudit.predictions.table import header_key

_FEWEST_ROWS = 4


@dataclass
class TableGuesser:
    folder: Source
    sheets: Sequence[Sheet]
    ask: Ask

    def entries(self, sheet: Sheet) -> list[EntryDraft]:
        """Nothing for a table that holds no predictions. Raises Unsure for one that may."""
        if sheet.is_summary and not sheet.is_given:
            return []
        is_hinted = bool(sheet.hinting("prediction", "score"))
        if not (is_hinted or sheet.is_named_as_predictions or sheet.hinting("truth")):
            return self._with_truth_file(sheet) if self._is_sibling_of_truth(sheet) else []
        if found := self._with_own_truth(sheet, truths_beside_answers(sheet)):
            return found
        if sheet.is_named_as_truth and not is_hinted:
            return []
        if not (is_hinted or sheet.is_named_as_predictions):
            return []
        if found := self._with_truth_file(sheet):
            return found
        if not (sheet.is_given or sheet.hinting("prediction") or says(sheet.words, "prediction")):
            return []
        return self._as_told(sheet)

    def _as_told(self, sheet: Sheet) -> list[EntryDraft]:
        names = [own.name for own in sheet.fields if own.hint not in ("prediction", "score")]
        name = relative_name(sheet.source, self.folder)
        if names and sheet.fields[1:]:
            answer = self.ask(f"Which column of {name} holds the true values?", names)
            if truth := answer and sheet.field(answer):
                if found := self._with_own_truth(sheet, [Truth((truth,))]):
                    return found
        what = "predictions" if sheet.hinting("truth") else "true values"
        columns = f"its columns ({listed(own.name for own in sheet.fields)})"
        where = "" if what == "predictions" else ", and no other file clearly does"
        raise Unsure(f"none of {columns} clearly holds the {what}{where}")

    def _with_own_truth(self, sheet: Sheet, truths: list[Truth]) -> list[EntryDraft]:
        if not truths or (len(truths[0].first) < _FEWEST_ROWS and not sheet.is_given):
            return []
        claims: dict[Field, list[tuple[Truth, Answer]]] = {}
        for truth in truths:
            for answer in answers_in(sheet, truth, truths):
                if all(map(truth.fits, answer.predictions)) or not truths[1:]:
                    claims.setdefault(answer.fields[0], []).append((truth, answer))
        return [self._entry(sheet, *self._likeliest(own)) for own in claims.values()]

    def _likeliest(self, pairs: list[tuple[Truth, Answer]]) -> tuple[Truth, Answer]:
        """Of several truths in one table, the one that an answer is named like."""

        def likeness(pair: tuple[Truth, Answer]) -> tuple[int, ...]:
            truth, answer = pair[0].first, pair[1].fields[0]
            shared = folded(truth.telling) & folded(answer.telling)
            return (
                split_in(truth.words) == split_in(answer.words),
                len(shared),
                len(shared) - len(truth.telling),
                len(folded(truth.words) & folded(answer.words)),
            )

        best = [pair for pair in pairs if likeness(pair) == max(map(likeness, pairs))]
        if all(_are_alike(truth.first, best[0][0].first) for truth, _ in best):
            return best[0]
        names = [truth.first.name for truth, _ in best]
        answer = self.ask(f"Which column is the truth for `{best[0][1].fields[0].name}`?", names)
        if answer is None:
            raise Unsure(f"the truth could be {listed(names, 'or')}")
        return best[names.index(answer)]

    def _is_sibling_of_truth(self, sheet: Sheet) -> bool:
        """Whether it lies beside a file of truth and has the same columns, as `dnn.csv` may."""
        header = [own.name for own in sheet.fields]
        if sheet.is_named_as_truth or split_in(stem_words(sheet.source)) or sheet.table.is_bare:
            return False
        return any(
            other.source.parent == sheet.source.parent
            and says(stem_words(other.source), "truth")
            and [own.name for own in other.fields] == header
            for other in self.sheets
        )

    def _with_truth_file(self, sheet: Sheet) -> list[EntryDraft]:
        found: dict[Sheet, tuple[Truth, list[Answer]]] = {}
        for other in self._truth_sheets(sheet):
            with suppress(AuditError):
                for truth in truths_alone(other, sheet):
                    answers = answers_in(sheet, truth)
                    answers = [own for own in answers if all(map(truth.fits, own.predictions))]
                    if answers and _can_join(answers[0].fields[0], truth.first):
                        found[other] = truth, answers
        if not found:
            return []
        nearness = {other: _nearness(sheet, other) for other in found}
        best = [other for other in found if nearness[other] == max(nearness.values())]
        chosen = best[0]
        if not all(_are_alike(found[own][0].first, found[chosen][0].first) for own in best):
            names = [relative_name(own.source, self.folder) for own in best]
            name = relative_name(sheet.source, self.folder)
            answer = self.ask(f"Which file holds the true values for {name}?", names)
            if answer is None:
                raise Unsure(f"its truth could be in {listed(names, 'or')}")
            chosen = best[names.index(answer)]
        truth, answers = found[chosen]
        return [self._entry(sheet, truth, answer) for answer in answers]

    def _truth_sheets(self, sheet: Sheet) -> Iterator[Sheet]:
        split = split_in(sheet.words)
        for other in self.sheets:
            own_split = split_in(other.words)
            is_held_out = own_split is not None and (own_split == split or own_split != "train")
            is_answers = other.hinting("prediction", "score") or (
                says(stem_words(other.source), "prediction", "score")
                or says(stem_words(other.source), "predictions", "partial", section="files")
            )
            is_other_split = own_split not in (None, split or own_split) or (
                own_split == "train" and split is None
            )
            is_candidate = other.is_named_as_truth or is_held_out or other.is_given
            if other.source != sheet.source and is_candidate:
                if not (is_answers or is_other_split or other.name or other.is_summary):
                    yield other

    def _entry(self, sheet: Sheet, truth: Truth, answer: Answer) -> EntryDraft:
        home, first = truth.first.sheet, answer.fields[0]
        is_ranked = "query" in sheet.roles and not answer.predictions
        task, is_sure = truth.task(first if answer.predictions else None, is_ranked)
        doubts = [*answer.doubts, *filter(None, [truth.doubt])]
        if not is_sure:
            question = f"Is `{truth.first.name}` a class (multiclass) or an amount (regression)?"
            told = self.ask(question, ["multiclass", "regression"], task)
            task = told or task
            doubts += [f"are the whole numbers classes, or amounts? Taken as {task}"] * (not told)
        columns = _column_names(truth, answer)
        columns |= {r: own.name for r, own in sheet.roles.items() if r != "query" or is_ranked}
        if key := _shared_id(sheet, home):
            columns["id"] = key.name
        if home is not sheet and not key:
            doubts += _doubts_of_order(truth, answer)
        scored_class = answer.score_classes[0] if len(answer.score_classes) == 1 else None
        return EntryDraft(
            task,
            relative_name(sheet.source, self.folder),
            columns,
            naming.telling(sheet.words),
            answer.words,
            truth.words,
            None if home is sheet else relative_name(home.source, self.folder),
            sheet.name,
            split_in(first.words) or split_in(sheet.words) or split_in(home.words),
            is_given=sheet.is_given,
            is_baseline="baseline" in folded((*first.words, *stem_words(sheet.source))),
            scored_class=scored_class,
            class_names=class_names(truth, answer),
            doubts=doubts,
        )


def _column_names(truth: Truth, answer: Answer) -> ColumnNames:
    labels = [" ".join(own.telling) if own.hint else own.name for own in truth.fields]
    columns: ColumnNames = {}
    for role, fields in (
        ("truth", truth.fields),
        ("prediction", answer.predictions),
        ("score", answer.scores),
    ):
        names = [own.name for own in fields]
        if role == "score" and answer.score_classes[1:]:
            spelled = [truth.first.spellings.get(own, own) for own in answer.score_classes]
            columns[role] = dict(zip(spelled, names, strict=True))
        elif names[1:]:
            is_renamed = len(names) == len(labels) and names != labels
            columns[role] = dict(zip(labels, names, strict=True)) if is_renamed else names
        elif names:
            columns[role] = names[0]
    return columns


def _shared_id(sheet: Sheet, home: Sheet) -> Field | None:
    """The column that joins two files. Within one file, only a plain `id` is taken for one."""
    if home is sheet:
        plain = [own for own in sheet.ids if header_key(own.name) == "id"]
        is_unique = bool(plain) and len(plain[0].classes) == len(plain[0]) == len(sheet.fields[0])
        return plain[0] if is_unique else None
    for own in (*home.ids, *home.hinting(None)[:1]):
        if sheet.table.has(own.name) and not home.table.is_bare and home.table.header[1:]:
            if len(own.classes) == len(own):
                return own
    return None


def _can_join(answer: Field, truth: Field) -> bool:
    if key := _shared_id(answer.sheet, truth.sheet):
        return Field(answer.sheet, key.name).classes == key.classes or answer.sheet.is_given
    is_divided = not {"model", "run", "split"}.isdisjoint(answer.sheet.roles | truth.sheet.roles)
    is_pair = answer.sheet.is_given and truth.sheet.is_given
    return len(answer) == len(truth) or is_pair or (is_divided and not len(answer) % len(truth))


def _nearness(sheet: Sheet, other: Sheet) -> tuple[int, ...]:
    shared = os.path.commonprefix([sheet.source.path.parts[:-1], other.source.path.parts[:-1]])
    return (
        other.is_given,
        len(folded(naming.telling(sheet.words)) & folded(naming.telling(other.words))),
        (split_in(sheet.words) or "test") == (split_in(other.words) or "test"),
        len(shared),
        other.is_named_as_truth,
    )


def _are_alike(one: Field, other: Field) -> bool:
    """Whether two columns tell the same rows apart, whatever they call them."""
    if one is other:
        return True
    if len(one) != len(other) or not (one.classes and other.classes):
        own, theirs = one.numbers, other.numbers
        return own is not None and theirs is not None and np.array_equal(own, theirs)
    pairs = one.labels.codes.astype(np.int64) * len(other.labels.names) + other.labels.codes
    return len(np.unique(pairs)) == len(one.classes) == len(other.classes)


def _doubts_of_order(truth: Truth, answer: Answer) -> list[str]:
    """Rows that were shuffled between two files agree no more often than chance."""
    own, true = answer.fields[0], truth.first
    if (
        len(own) != len(true)
        or len(own) < 50
        or own.width > 1
        or answer.fields[1:]
        or true.width > 1
    ):
        return []
    if own.numbers is not None and true.numbers is not None and len(true.classes) in (0, 2):
        with np.errstate(all="ignore"):
            strength = abs(np.corrcoef(own.numbers, true.numbers)[0, 1]) * len(own) ** 0.5
    elif len(own.classes) > 1 and true.classes:
        shares = {name: true.labels.is_(name).mean() for name in list(own.classes)[:1000]}
        chance = sum(share * own.labels.is_(name).mean() for name, share in shares.items())
        codes = [true.labels.names.index(n) if n in true.classes else -1 for n in own.labels.names]
        agreement = (own.labels.lookup(codes, int) == true.labels.codes).mean()
        strength = (agreement - chance) / max(chance * (1 - chance) / len(own), 1e-12) ** 0.5
    else:
        return []
    if not strength < 2:
        return []
    why = f"it agrees with {true.sheet.source.path.name} no better than chance"
    if not own.sheet.is_given:
        raise Unsure(f"{why}, so their rows may be in different orders")
    return [f"are the rows of both files in the same order? {why.capitalize()}"]
