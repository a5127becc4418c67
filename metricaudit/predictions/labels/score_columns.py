"""Which class each column of scores is for, and what kind of number the scores are."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from metricaudit.core.errors import AuditError
from metricaudit.core.file_names import natural_order
from metricaudit.core.phrasing import listed
from metricaudit.predictions.columns import Array, Labels
from metricaudit.predictions.examples import Examples
from metricaudit.predictions.labels.matrix import Matrix
from metricaudit.predictions.labels.spelling import Spellings, are_positions, as_integer, label_key
from metricaudit.predictions.rows import Rows

_WORD_BREAK = re.compile(r"(?<=[_ .\-(\[=:])|(?=[_ .\-)\]])|(?<=[a-z])(?=[0-9A-Z])")
_MAP_HELP = "Map each class to its column under `columns.score`."
_SAMPLE = slice(20_000)
# Sums of float32 probabilities stray a little outside [0, 1].
_STRAY = 1e-6


def without_common_affix(names: Sequence[str]) -> list[list[str]]:
    """The names, then with ever more of what they share taken off: `p_cat` ends as `cat`."""
    parts = [[word for word in _WORD_BREAK.split(name, 20) if word] for name in names]
    forms = [list(names)]
    for end in (-1, 0):
        while len(names) > 1 and all(words[1:] and words[end] == parts[0][end] for words in parts):
            for words in parts:
                words.pop(end)
            forms.append(["".join(words) for words in parts])
    return forms


def named_classes(names: Sequence[str], known: int, spellings: Spellings) -> list[str] | None:
    """The class of each column, if the names give those that are known."""

    def spelled(name: str) -> str:
        others = (name, name.replace("_", " "), name.replace("_", "-"), name.replace(".", " "))
        return next(filter(spellings.find, others), name)

    for form in without_common_affix(names) if names else ():
        found = {spellings.find(spelled(name)) for name in form} - {None}
        if found and len(found) >= min(len(names), known):
            return [spellings.add(spelled(name)) for name in form]
    return None


def score_classes(
    score: Matrix, known: list[str], evidence: Labels, spellings: Spellings, rows: Rows
) -> list[str]:
    """`known` is in scikit-learn's order. `evidence` is the stored predictions, or the truth."""
    width = score.values.shape[1]
    if named := named_classes(score.names or [], len(known), spellings):
        # Columns that are numbered from 0 may only count the places of scikit-learn's order.
        are_places = named == list(map(str, range(width))) and named != sorted(named)
        return (
            _best_order(score, [named, sorted(named)], evidence, spellings) if are_places else named
        )
    numbers = [as_integer(label_key(label)) for label in known]
    if width != len(known) and are_positions(known, width) and 0 in numbers:
        known = [spellings.add(str(number)) for number in range(width)]
    if width == len(known):
        return _unnamed_order(score, known, evidence, spellings, rows)
    raise rows.error(
        0,
        f"there are {width} scores per row, for {len(known)} classes: {listed(known)}",
        "List every class under `classes`, or map each class to its column under `columns.score`.",
    )


def _unnamed_order(
    score: Matrix, known: list[str], evidence: Labels, spellings: Spellings, rows: Rows
) -> list[str]:
    """Sorted or as declared. A wrong order makes every number wrong, so the rows must agree."""
    orders = [known, sorted(known), sorted(known, key=natural_order)]
    orders += [list(spellings.declared)] if len(spellings.declared) == len(known) else []
    best = _best_order(score, orders, evidence, spellings)
    position = {label: index for index, label in enumerate(known)}
    given = evidence[_SAMPLE].lookup([position.get(name, -1) for name in evidence.names], np.int64)
    top, given = score.values[_SAMPLE].argmax(axis=1)[given >= 0], given[given >= 0]
    # The class that each column most often wins for.
    pairs, counts = np.unique(top * len(known) + given, return_counts=True)
    usual = dict(divmod(pair, len(known)) for pair in pairs[np.argsort(counts)].tolist())
    if len(set(usual.values())) == len(known) and len(given) >= 30:
        shown = [known[usual[column]] for column in range(len(known))]
        gain = _agreement(score, shown, evidence) - _agreement(score, best, evidence)
        if gain > max(0.2 * len(given), 3 * len(given) ** 0.5):
            raise AuditError(
                f"the score columns seem to be for {listed(shown)}, and not for {listed(best)}",
                rows.header_place(),
                f"{_MAP_HELP} Or list the classes in the columns' order under `classes`.",
            )
    if score.names is not None and len(known) > 2:
        spellings.notify(f"took the score columns to be for {listed(best)}, in that order")
    return best


def _best_order(
    score: Matrix, orders: list[list[str]], evidence: Labels, spellings: Spellings
) -> list[str]:
    """The first, unless the rows agree with another. As text, 10 is sorted before 2."""
    usual = orders[0]
    agreements = [_agreement(score, order, evidence) for order in orders]
    best, most = orders[int(np.argmax(agreements))], max(agreements)
    if best == usual or best == list(spellings.declared):
        return best
    if most - agreements[0] <= 2 * (most + agreements[0]) ** 0.5 and most < len(evidence[_SAMPLE]):
        return usual  # the gain is within chance
    spellings.notify(f"took the score columns to be for {listed(best)}, in that order")
    return best


def _agreement(score: Matrix, order: list[str], evidence: Labels) -> int:
    """In how many rows the highest score is that of the row's label."""
    position = {label: index for index, label in enumerate(order)}
    given = evidence[_SAMPLE].lookup([position.get(name, -1) for name in evidence.names], np.int64)
    return int((score.values[_SAMPLE].argmax(axis=1) == given).sum())


def in_order(
    values: Array, columns: list[str], classes: list[str], positive: int | None, rows: Rows
) -> Array:
    if positive is not None and len(columns) == 1:
        score = values[:, 0]
        if columns == [classes[positive]]:
            return score
        return 1 - score if _are_shares(score) else -score
    index = {label: position for position, label in enumerate(columns)}
    if absent := [label for label in classes if label not in index]:
        place = rows.header_place()
        raise AuditError(f"class `{absent[0]}` has no score", place, _MAP_HELP)
    return values if columns == classes else values[:, [index[label] for label in classes]]


def score_form(score: Array, examples: Examples) -> tuple[Array, str]:
    """The `score` and `score_kind` of a PredictionSet."""
    if examples.task.is_single_label and score.ndim > 1 and _are_percentages(score):
        score = score / 100
    # A column named `logit` that stays within [0, 1] comes from a logistic regression.
    if _are_shares(score):
        return score, "probability"
    says_logit = any("logit" in name.lower() for name in examples.score_names)
    is_logit = says_logit or (score.ndim > 1 and np.nanmin(score) < -_STRAY)
    return score, "logit" if is_logit else "raw"


def _are_shares(score: Array) -> bool:
    return bool(np.nanmin(score) >= -_STRAY and np.nanmax(score) <= 1 + _STRAY)


def _are_percentages(score: Array) -> bool:
    sums = score[_SAMPLE].sum(axis=1)
    sums = sums[~np.isnan(sums)]
    return bool(len(sums) and (abs(sums - 100) < 2).all() and np.nanmin(score) >= 0)
