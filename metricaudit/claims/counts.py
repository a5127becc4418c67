"""Counts stated in prose: test sizes, class counts and shares, and cells of a confusion matrix."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from metricaudit.claims.building import Surroundings, claim_of
from metricaudit.claims.scope import Scope, named_in, others_doubt
from metricaudit.claims.sentences import Sentence
from metricaudit.claims.statements import Claim, Doubt, Grade, Spot
from metricaudit.claims.tokens import Token, at
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

EITHER_WAY = "either_way"  # the cue of a matrix that does not say which axis is the truth
NO_SPLIT = Doubt(Grade.OPEN, "the words do not say that it counts the test set")

_PARTIAL = Doubt(Grade.OPEN, "it may count only a part of the set")
_HOLDS = (
    "has",
    "have",
    "had",
    "holds",
    "contains",
    "contained",
    "consists",
    "consisted",
    "comprises",
    "comprised",
)
_SIZE_WORDS = ("size", "n", "count", "number", "total", "instances", "images")
_FILLERS = (
    ":",
    "=",
    "(",
    ",",
    "of",
    "is",
    "was",
    "with",
    "a",
    "the",
    "in",
    "set",
    *_HOLDS,
    *_SIZE_WORDS,
)
_MATRIX = re.compile(r"\[\s{0,3}(?:\[[\d\s,]{3,2000}\][\s,]{0,30}){2,100}\]")


def sentence_counts(
    sentence: Sentence, used: Collection[int], around: Surroundings
) -> Iterator[Claim]:
    tokens = sentence.tokens
    found: list[Claim] = []
    for index, token in enumerate(tokens):
        if token.kind != "figure" or index in used or token.value.upper or token.value.unit:
            continue
        number: Printed = token.value.number.value
        if at(tokens, index - 1).is_("catches"):
            yield from _caught(sentence, index, around)
            continue
        meaning = (
            _share(tokens, index) if number.percent else number.is_whole and _count(tokens, index)
        )
        if meaning and number.value >= 0:
            metric, scope = meaning
            whole = named_in(tokens)
            scope.suspect(others_doubt(tokens))
            if metric in ("examples", "support", "share") and "split" not in scope.parts:
                is_one_split = len(whole.parts.get("split", [])) == 1
                is_plain = not any(
                    t.is_("count", "catches", "predicted", "model", "metric")
                    or t.key in ("each", "per")
                    for t in tokens
                )
                is_support = any(t.kind == "count" and t.value == "support" for t in tokens)
                scope.suspect(
                    Doubt()
                    if is_support
                    else NO_SPLIT
                    if not is_one_split
                    else Doubt()
                    if is_plain and _states_content(tokens, index)
                    else _PARTIAL
                )
            whole.parts = {
                part: values
                for part, values in whole.parts.items()
                if part != "label" or metric == "support"
            }
            claim = claim_of(
                "count", sentence.text, token.value.number, Reading(metric), [scope, whole], around
            )
            found.append(replace(claim, relation=token.value.relation))
    yield from found
    yield from _unnamed_classes(sentence, found, around)


def printed_matrix(text: Text, around: Surroundings) -> Iterator[Claim]:
    """A confusion matrix as NumPy prints it. Its classes are known only by position."""
    for found in _MATRIX.finditer(text.value):
        rows = [
            list(re.compile(r"\d{1,12}").finditer(text.value, *row.span()))
            for row in re.compile(r"\[[^\[\]]*\]").finditer(text.value, *found.span())
        ]
        is_named = around.names_matrix or re.search(
            "(?i)confusion", text.value[max(found.start() - 80, 0) : found.start()]
        )
        if any(len(row) != len(rows) for row in rows):
            continue
        for true, row in enumerate(rows):
            for predicted, cell in enumerate(row):
                number = Token(
                    "number", *cell.span(), cell[0], cell[0], value=Printed.parse(cell[0])
                )
                scope = Scope(
                    cues={EITHER_WAY},
                    doubt=Doubt()
                    if is_named
                    else Doubt(Grade.OPEN, "it may not be a confusion matrix"),
                )
                reading = Reading("confusion").with_params(
                    true=f"#{true}", predicted=f"#{predicted}"
                )
                yield claim_of(
                    "count",
                    text,
                    number,
                    reading,
                    [scope],
                    replace(around, group=(text, found.start())),
                )


def _count(tokens: list[Token], index: int) -> tuple[str, Scope] | None:
    before = [
        token
        for token in tokens[max(index - 3, 0) : index]
        if token.key not in (":", "=", "(", ")", "of", "is", "was", "-")
    ]
    noun = at(tokens, index + 1)
    is_linked = at(tokens, index - 1).key in (":", "=")
    if (
        before
        and before[-1].kind == "count"
        and (is_linked or noun.kind != "count" or at(tokens, index + 2).kind == "figure")
    ):
        return before[-1].value, Scope()
    if noun.kind == "count" and noun.value != "support":
        is_plain = not any(
            t.is_("comparative", "change", "example") or t.key in ("per", "every", "each", "fewer")
            for t in tokens
        )
        return noun.value, Scope(doubt=Doubt() if is_plain else _PARTIAL)
    phrase: list[Token] = []
    for token in tokens[index + 1 : index + 5]:
        if not token.is_("example", "split", "label") and not (
            token.key in ("are", "were") and not phrase
        ):
            break
        phrase.append(token)
    scope = named_in(phrase, is_label=True)
    if "label" in scope.parts:
        return "support", scope
    if before and before[-1].kind == "label" and is_linked:
        return "support", named_in(before[-1:], is_label=True)
    is_examples = any(
        t.is_("example") or t.key.endswith(("samples", "images", "examples", "cases"))
        for t in phrase
    )
    if "split" in scope.parts:
        return ("examples", scope) if is_examples else None
    split = _split_before(tokens, index, is_examples) or (
        _split_after(tokens, index + 1 + len(phrase)) if is_examples else None
    )
    if split is None:
        is_size = (
            is_examples
            and at(tokens, index - 1).key == "on"
            and any(t.kind == "metric" for t in tokens)
        )
        return (
            ("examples", Scope())
            if is_size or (before and before[-1].key == "n" and is_linked)
            else None
        )
    is_part = at(tokens, index + 1 + len(phrase)).key in (
        "per",
        "each",
        "that",
        "which",
        "were",
        "are",
        "with",
    )
    return "examples", Scope({"split": [split.value]}, doubt=_PARTIAL if is_part else Doubt())


def _split_before(tokens: list[Token], index: int, is_examples: bool) -> Token | None:
    """As in `the test set has 1,000 rows` or `Test samples: 1,000`."""
    for cursor in range(index - 1, max(index - 7, -1), -1):
        token = tokens[cursor]
        if token.kind == "split" and token.value != "cv":
            between = tokens[cursor:index]
            is_size = any(
                t.key in _SIZE_WORDS
                or t.is_("example")
                or t.key.endswith(("samples", "images", "examples", "cases"))
                for t in between
            )
            is_ended = (
                at(tokens, index + 1).kind in ("mark", "edge") or at(tokens, index + 1).gap == "\n"
            )
            is_direct = all(t.key != "," for t in between) and not at(tokens, cursor - 1).is_(
                "preposition"
            )
            is_direct = is_direct or any(t.key in ("of", "(", "with") for t in between)
            return token if is_direct and (is_examples or (is_size and is_ended)) else None
        if token.key not in _FILLERS and not token.is_("example"):
            break
    return None


def _split_after(tokens: list[Token], index: int) -> Token | None:
    """As in `1,000 rows for testing`. `12 images in the test set` may be any 12 of them."""
    split = at(tokens, index + 1)
    return split if at(tokens, index).key == "for" and split.kind == "split" else None


def _share(tokens: list[Token], index: int) -> tuple[str, Scope] | None:
    before = at(tokens, index - 1)
    if before.key == "(" and at(tokens, index - 2).is_("label", "example"):
        labels = [token for token in tokens[max(index - 3, 0) : index] if token.kind == "label"]
        return ("share", named_in(labels, is_label=True)) if labels else None
    for token in tokens[index + 1 : index + 8]:
        if token.kind == "label":
            is_of = at(tokens, index + 1).key == "of"
            is_copula = any(
                t.key in ("are", "were", "is", "was") and t.start < token.start
                for t in tokens[index : index + 8]
            )
            return ("share", named_in([token], is_label=True)) if is_copula or not is_of else None
        if not token.is_("example", "split") and token.key not in (
            "of",
            "the",
            "are",
            "were",
            "is",
            "was",
            "them",
        ):
            break
    return None


def _states_content(tokens: list[Token], index: int) -> bool:
    """Whether the sentence says what a set holds, and not what a model did with it."""
    has_verb = any(t.key in (*_HOLDS, ":", "(", "of", "with", "are", "were") for t in tokens)
    is_told = not any(
        t.is_unknown and t.key.endswith(("ed", "ing")) and t.key not in _HOLDS for t in tokens
    )
    return (
        has_verb
        and is_told
        and not any(t.is_("subject") and t.key not in ("our", "it", "its") for t in tokens[:index])
    )


def _unnamed_classes(
    sentence: Sentence, found: list[Claim], around: Surroundings
) -> Iterator[Claim]:
    """`1,000 test rows: 50 frauds and 950 others` gives classes that no manifest names."""
    sizes = [claim for claim in found if claim.reading.metric == "examples"]
    if len(sizes) != 1 or len(found) > 1:
        return
    tokens = sentence.tokens
    parts = [
        (token.value.number, at(tokens, index + 1))
        for index, token in enumerate(tokens)
        if token.kind == "figure"
        and token.value.number.value.is_whole
        and at(tokens, index + 1).is_unknown
    ]
    if len(parts) > 1 and sum(number.value.value for number, _ in parts) == sizes[0].number.value:
        for number, noun in parts:
            scope = Scope({"label": [noun.text], "split": [sizes[0].reading.split]})
            yield claim_of("count", sentence.text, number, Reading("support"), [scope], around)


def _caught(sentence: Sentence, index: int, around: Surroundings) -> Iterator[Claim]:
    """`catches 8 of 10 frauds` is a recall, and `40 of the 50` is two counts."""
    tokens = sentence.tokens
    last = index + 1
    while at(tokens, last).key in ("of", "out", "the", "every", "in", "all") and last < index + 4:
        last += 1
    total, label = at(tokens, last), at(tokens, last + 1)
    if last == index + 1 or total.kind != "figure" or label.kind != "label":
        return
    hits, among = tokens[index].value.number, total.value.number
    if not (
        hits.value.is_whole and among.value.is_whole and 0 < among.value.value >= hits.value.value
    ):
        return
    scopes = [Scope({"label": [label.value]}, doubt=others_doubt(tokens)), named_in(tokens)]
    if among.value.value in (10, 100, 1000) and tokens[last - 1].key != "the":
        spot = Spot(sentence.text, hits.start, among.end)
        share = Printed(
            spot.words, hits.value.value * Decimal(1).scaleb(1 - len(str(among.value.value)))
        )
        claim = claim_of("metric", sentence.text, hits, Reading("recall"), scopes, around)
        yield replace(
            claim,
            number=share,
            spot=spot,
            location=spot.location,
            relation="~",
            cues=claim.cues | {"in_words"},
        )
    else:
        yield claim_of("count", sentence.text, hits, Reading("tp"), scopes, around)
        scopes[0].suspect(_PARTIAL)
        yield claim_of("count", sentence.text, among, Reading("support"), scopes, around)
