"""Percentages in the labels of a list that add up to 100 are weights: `R² (60%): ...`."""

from __future__ import annotations

from collections.abc import Mapping

from metricaudit.claims.context.surroundings import number_spot
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import at
from metricaudit.claims.statements import Claim, Spot


def bracketed_shares(sentence: Sentence) -> list[Spot]:
    tokens = sentence.tokens
    return [
        number_spot(sentence.text, token.value.number)
        for index, token in enumerate(tokens)
        if token.kind == "figure" and at(tokens, index - 1).key == "("
        if token.value.printed.percent and token.value.printed.text.strip(" %").isdecimal()
    ]


def without_weights(claims: list[Claim], shares: Mapping[object, list[Spot]]) -> list[Claim]:
    """`shares` are the bracketed percentages of each list or sentence."""
    weights = {
        spot[:2]
        for spots in shares.values()
        if spots[1:] and sum(int(spot.words.strip(" %")) for spot in spots) == 100
        for spot in spots
    }
    return [claim for claim in claims if not (claim.spot and claim.spot[:2] in weights)]
