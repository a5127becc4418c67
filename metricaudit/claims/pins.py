"""Pins, in comments and in the manifest, fix how a number is read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from metricaudit.claims import doubts
from metricaudit.claims.context.surroundings import Surroundings, claim_of, with_belongings
from metricaudit.claims.directives import CommentPin, line_of, quotes
from metricaudit.claims.doubts import SURE
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.sentences import read_sentences
from metricaudit.claims.statements import Claim, Position, Statements
from metricaudit.core.phrasing import shortened
from metricaudit.core.reading import Reading
from metricaudit.documents.model import Comment, Document, Heading, texts_of
from metricaudit.manifest.model import Pin


class Pins:
    def __init__(self, comments: Sequence[CommentPin], declared: Sequence[Pin]) -> None:
        self._all: list[CommentPin | Pin] = [*comments, *declared]
        self._quoting = list(enumerate(declared, len(comments)))
        self._by_place: dict[object, list[int]] = defaultdict(list)
        for number, comment in enumerate(comments):
            blocks: list[object] = [position.block for position in comment.blocks]
            for place in blocks or [line_of(comment.location)]:
                self._by_place[place].append(number)

    def apply(self, claims: list[Claim], document: Document, lexicon: Lexicon) -> list[Claim]:
        changed: dict[Claim | None, Claim] = {}
        for claim in self._with_made(claims, document, lexicon):
            readings = [self._all[number].reading for number in self._covering(claim.of or claim)]
            relinked = replace(claim, of=changed[claim.of]) if claim.of in changed else claim
            changed[claim] = reduce(_read_as, readings, relinked)
        return list(changed.values())

    def _with_made(self, claims: list[Claim], document: Document, lexicon: Lexicon) -> list[Claim]:
        """A pin that names a metric and covers no claim makes claims of the numbers it covers."""
        idle = {number for number, pin in enumerate(self._all) if pin.reading.metric}
        idle.difference_update(*map(self._covering, claims if idle else ()))
        if not idle:
            return claims
        numbers = _numbers(document, lexicon)
        made = [claim for claim in numbers if idle.intersection(self._covering(claim.of or claim))]
        return sorted([*claims, *made], key=lambda claim: claim.position.block)

    def metric_over(self, block: int) -> Reading | None:
        """The metric that a comment gives for a whole block."""
        readings = (self._all[number].reading for number in self._by_place.get(block, ()))
        return next((Reading(reading.metric) for reading in readings if reading.metric), None)

    def used_by(self, claims: Sequence[Claim]) -> list[Pin]:
        return [pin for _, pin in self._quoting if any(quotes(pin.text, claim) for claim in claims)]

    def _covering(self, claim: Claim) -> list[int]:
        places = claim.position.block, line_of(claim.location)
        comments = [number for place in places for number in self._by_place.get(place, ())]
        return comments + [number for number, pin in self._quoting if quotes(pin.text, claim)]


def idle_pin_notices(pins: Sequence[Pin], statements: Statements) -> list[str]:
    """What to tell the user of the manifest's pins that cover no number in any report."""
    return [
        f"the pin `{shortened(pin.text)}` on line {pin.location.line} of the manifest matches no "
        "result, so it has no effect: quote the report's own words, and give `metric` if they "
        "name none"
        for pin in pins
        if pin not in statements.used_pins
    ]


def _numbers(document: Document, lexicon: Lexicon) -> Iterator[Claim]:
    """Every decimal, percentage and number with a unit, as a claim that has no reading yet."""
    section = 0
    for index, block in enumerate(document.blocks):
        section += isinstance(block, Heading)
        around = Surroundings(lexicon, Position(document, index, section))
        for text in [] if isinstance(block, Comment) else texts_of(block):
            sentences = read_sentences(text, lexicon)
            for figure in (
                token.value for sentence in sentences for token in sentence.of_kind("figure")
            ):
                if figure.unit or not figure.printed.is_whole:
                    claim = claim_of("metric", text, figure.number, Reading(), [], around)
                    yield from with_belongings(claim, figure)


def _read_as(claim: Claim, pin: Reading) -> Claim:
    if claim.kind == "count":
        pin = pin.but(metric="", variant=None)
    is_averaged_anew = pin.variant or pin.label
    base = claim.reading.but(variant=None, label=None) if is_averaged_anew else claim.reading
    is_rivals = claim.doubt == doubts.STARTING_VALUE and not pin.model
    cues = claim.cues - {"log", "baseline"} - ({"bare"} if pin.metric else set())
    return replace(
        claim,
        reading=pin.over(base),
        alternatives=(),
        doubt=claim.doubt if is_rivals else SURE,
        context=frozenset(),
        cues=cues | {"pinned"},
    )
