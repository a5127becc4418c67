"""Lines such as `Average confidence: 0.952`, which are results if they stand among results."""

from __future__ import annotations

from collections.abc import Sequence

from metricaudit.claims.context.labels import label_scope
from metricaudit.claims.context.other_metrics import names_no_result, other_claims
from metricaudit.claims.context.surroundings import Surroundings
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import has, places_of
from metricaudit.claims.statements import Claim

_LONGEST_NAME = 8  # tokens


class NamedValues:
    """A run of lines that each give a name and a value."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Sentence, Surroundings]] = []
        self._has_results = False

    def end(self) -> None:
        self._waiting, self._has_results = [], False

    def read(self, line: Sentence, claims: Sequence[Claim], around: Surroundings) -> list[Claim]:
        """The claims of this line and of those before it, once the run is known to hold results."""
        if not _value_place(line):
            if not has(line.tokens, "set", "duration"):
                self.end()
            return []
        if claims:
            self._has_results |= any(claim.kind == "metric" for claim in claims)
        else:
            self._waiting.append((line, around))
        if not self._has_results:
            return []
        waiting, self._waiting = self._waiting, []
        return [claim for line, around in waiting for claim in _claims(line, around)]


def _value_place(line: Sentence) -> int | None:
    first = next(iter(places_of(line.tokens[: _LONGEST_NAME + 2], "figure")), 0)
    return first if first > 1 and line.tokens[first - 1].key in (":", "=") else None


def _claims(line: Sentence, around: Surroundings) -> list[Claim]:
    place = _value_place(line) or 0
    name, figure = line.tokens[: place - 1], line.tokens[place].value
    while name and name[0].kind == "mark":  # a bullet or an emoji
        name = name[1:]
    is_name = any(token.is_unknown or token.kind == "quantity" for token in name)
    is_name = is_name and not has(name, "model", "metric", "label", "change")
    if not is_name or names_no_result(name) or figure.printed.is_whole:
        return []
    scopes = [label_scope(name)]
    return list(other_claims(line.text, figure, Sentence(line.text, name), scopes, around))
