"""Results whose metric we know only by the name that the report gives it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.lexing.ambiguous_names import is_letter
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import Token, has
from metricaudit.claims.statements import Claim, Spot
from metricaudit.core.reading import OTHER, Reading
from metricaudit.documents.text import Text

QUANTITY = "quantity"  # the cue of an everyday one, such as a time or a cost

_NO_RESULTS = ("no_result", "tunable", "count", "deviation", "standard_error", "interval", "target")


def names_no_result(label: Sequence[Token]) -> bool:
    """As `Epochs`, `Year`, `Params (M)` and `Learning rate` do."""
    # The last letter of `gsm8k` is no word.
    words = [token for token in label if len(token.key) > 1 or token.gap or token is label[0]]
    if len(words) > 1 and words[-1].is_("suffix"):
        words.pop()  # a coefficient is no result, but the Gini coefficient is
    is_setting = any(token.kind == "setting" and token.value != "label" for token in words)
    return is_setting or has(words, *_NO_RESULTS) or _is_sign(label)


def _is_sign(label: Sequence[Token]) -> bool:
    """Alone, `p` is a p-value or a probability, `%` a share, and a Greek letter a parameter."""
    is_share = [token.key for token in label[:2]] == ["%", "of"]
    return is_share or (len(label) == 1 and (label[0].text in ("p", "%") or is_letter(label[0])))


def other_claims(
    text: Text, figure: Figure, name: Sentence, scopes: Sequence[Scope], around: Surroundings
) -> Iterator[Claim]:
    scopes = [_without_name(scope, name) for scope in scopes]
    claim = claim_of("metric", text, figure.number, Reading(OTHER), scopes, around)
    spot = Spot(name.text, name.tokens[0].start, name.tokens[-1].end)
    cues = claim.cues | {QUANTITY} if name.has("quantity", "duration") else claim.cues
    return with_belongings(replace(claim, name=spot, cues=cues), figure)


def _without_name(scope: Scope, name: Sentence) -> Scope:
    """The unknown words of a metric's own name do not qualify it."""
    is_of_name = scope.doubt.id == doubts.QUALIFIER.id and scope.doubt.detail in name.words
    return replace(
        scope,
        context=scope.context - {token.text.lower() for token in name.tokens},
        doubt=doubts.SURE if is_of_name else scope.doubt,
    )
