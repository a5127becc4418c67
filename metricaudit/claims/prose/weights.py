"""Weights that look like results: `R² (60%): ...`, or `box loss: 7.5` under `Loss weights`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from metricaudit.claims.context.surroundings import number_spot
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import at
from metricaudit.claims.statements import Claim, Spot
from metricaudit.metrics.registry import metric_of


def bracketed_shares(sentence: Sentence) -> list[Spot]:
    tokens = sentence.tokens
    return [
        number_spot(sentence.text, token.value.number)
        for index, token in enumerate(tokens)
        if token.kind == "figure" and at(tokens, index - 1).key == "("
        if token.value.printed.percent and token.value.printed.text.strip(" %").isdecimal()
    ]


def without_weights(claims: list[Claim], shares: Mapping[object, list[Spot]]) -> list[Claim]:
    """`shares` are the bracketed percentages of each list or sentence, which may add up to 100."""
    weights = {
        spot[:2]
        for spots in shares.values()
        if spots[1:] and sum(int(spot.words.strip(" %")) for spot in spots) == 100
        for spot in spots
    }
    kept = (claim for claim in claims if not (claim.spot and claim.spot[:2] in weights))
    return [claim for claim in kept if not _weighs_loss(claim)]


def _weighs_loss(claim: Claim) -> bool:
    return metric_of(claim.reading).is_objective and any(
        first.key == "loss" and second.is_("loss_factors")
        for title in claim.titles[:1]
        for first, second in pairwise(title)
    )
