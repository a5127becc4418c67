"""The cells of a paper's tables as LaTeX macros, so that its prose follows the predictions."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from metricaudit.core.errors import AuditError
from metricaudit.output.tables.paper import Column

# A macro's name holds only letters.
_SPELLED = {"+": "Plus", "@": "At", "%": "Percent"}


def macros_text(tables: Sequence[Sequence[Column]]) -> str:
    macros = [macro for columns in tables for column in columns for macro in _macros(column)]
    uses = Counter(name for name, _, _ in macros)
    if clashing := [about for name, _, about in macros if uses[name] > 1]:
        message = f"`{clashing[0]}` and another result would have the same macro"
        raise AuditError(message, help="Give them names that differ in a letter or digit.")
    lines = (rf"\newcommand{{\{name}}}{{{number}}}" for name, number, _ in macros)
    return "\n".join(lines).replace("−", r"\ensuremath{-}")


def _macros(column: Column) -> Iterator[tuple[str, str, str]]:
    for model, score in column.scores.items():
        parts = list(filter(None, (model, column.data_set, column.metric)))
        name, about = "".join(map(_letters, parts)), ", ".join(parts)
        yield name, column.written(score.mean), about
        if score.spread is not None:
            yield f"{name}Std", column.written(score.spread), about


def _letters(name: str) -> str:
    """`ResNet-18` is `ResNetOneEight`, and `α` is `Alpha`."""

    def spelled(character: str) -> str:
        if character.isalnum() and not (character.isascii() and character.isalpha()):
            return f" {unicodedata.name(character, '?').split()[-1].lower()} "
        return f" {_SPELLED[character]} " if character in _SPELLED else character

    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    plain = "".join(map(spelled, unaccented))
    return "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z]+", plain))
