"""The forms in which a sentence may name a row or a column."""

from __future__ import annotations

import re

from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.sheets.cues import cue, says

OWN, MEAN = "<own>", "<mean>"

_PIECE = re.compile(r"[^\W\d_]+|\d+|\+")
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]|\S+ et al\b.*")


def pieces(text: str) -> list[str]:
    return _PIECE.findall(text.lower())


def metrics_in(*sentences: Sentence) -> frozenset[str]:
    """As names that no word can spell."""
    tokens = (token for sentence in sentences for token in sentence.of_kind("metric"))
    return frozenset(f"<{token.value.metric}>" for token in tokens)


def names_of(label: str) -> set[str]:
    """Without spaces and marks, and without its citation or its `(ours)`."""
    forms = {"".join(pieces(form)) for form in (label, _ASIDE.sub(" ", label))}
    names = {form for form in forms if len(form) > 1 and not form.isdigit()}
    if says(label, "own"):
        names.add(OWN)
    if cue("mean").fullmatch(label.strip(" .↑↓(%)")):
        names.add(MEAN)
    return names
