"""Words that make a number another's: a citation, a supposition, an earlier run, a search."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.lexing.tokens import Token, at, has, has_key, places_of, preceding

_WEAKER = {
    doubts.CITED.id: doubts.MAYBE_CITED,
    doubts.SUPPOSED.id: doubts.MAYBE_SUPPOSED,
    doubts.EARLIER.id: doubts.MAYBE_EARLIER,
}


def weakened(doubt: Doubt) -> Doubt:
    """What is left of a cue that is only near a declared model's number."""
    return _WEAKER.get(doubt.id, doubt)


def clause_ownership(words: list[Token], number: Token) -> Doubt:
    """`words` are those of the number's own clause."""
    before = [token for token in words if token.start < number.start]
    after = [token for token in words if token.start > number.start]
    return gravest(
        _citation(before, after), _supposition(before), _earlier(words), _tuning(before + after)
    )


def label_ownership(tokens: list[Token]) -> Doubt:
    """In a heading or a cell, a cue is about all that stands under it."""
    if has(tokens, "cited", "others_section"):
        return doubts.CITED
    if has(tokens, "target"):
        return doubts.MAYBE_SUPPOSED
    return gravest(weakened(_earlier(tokens)), _tuning(tokens))


def _citation(before: list[Token], after: list[Token]) -> Doubt:
    is_ours = has(before, "author", "ours", "declared")
    if has(after, "citation") or cites(after, is_ours):
        return doubts.MAYBE_CITED if is_ours else doubts.CITED
    # In `Following Lee et al., we train`, the number is the author's again.
    speakers = places_of(before, "author", "ours")
    if speakers and at(before, speakers[-1] + 1).is_("cited"):
        return doubts.EARLIER  # `our previous work`
    reached = before[speakers[-1] :] if speakers else before
    if cites(reached, is_ours):
        # `Unlike prior work, the SVM reaches` only opens the sentence with others' work.
        source = next(index for index, token in enumerate(reached) if token.is_("cited"))
        is_opening = is_ours and has_key(reached[source:], ",")
        return doubts.MAYBE_CITED if is_opening else doubts.CITED
    if has(reached, "citation"):
        return doubts.MAYBE_CITED if is_ours else doubts.CITED
    return SURE


def cites(words: list[Token], is_ours: bool) -> bool:
    """The author's model may reach, or beat, `the state of the art`."""
    for index, token in enumerate(words):
        if token.is_("cited") and not at(words, index + 1).is_("here"):
            leading = preceding(words, index, 3)
            is_boast = has(leading, "reports", "beats", "above")
            is_boast = is_boast or at(words, index + 1).is_("metric", "results", "separator")
            is_adjective = token.key == "stateoftheart" and (
                at(words, index - 1).is_("indefinite")
                or at(words, index + 2).key == ":"
                or has(leading[-1:], "reports")
            )
            if not (is_adjective or (is_ours and is_boast)):
                return True
    return False


def _supposition(before: list[Token]) -> Doubt:
    for index in reversed(range(len(before))):
        token = before[index]
        if token.is_("supposed"):
            # `As we could see, recall is 0.8` supposes nothing of the recall.
            is_closed = has(before[index:], "separator", "contrast")
            return doubts.MAYBE_SUPPOSED if is_closed else doubts.SUPPOSED
        if token.is_("illustrates"):
            return doubts.MAYBE_SUPPOSED
    return SURE


def _earlier(words: list[Token]) -> Doubt:
    """`an earlier model` is one, and `the original images` are not."""
    found = SURE
    for index, token in enumerate(words):
        if not token.is_("earlier") or at(words, index - 1).is_("contrast", "beats"):
            continue
        noun = words[index : index + 3]
        if has(noun, "declared"):
            found = doubts.MAYBE_EARLIER
        elif (
            (index == 0 and at(words, 1).is_("separator", "author", "determiner"))
            or has(noun, "version", "subject", "model")
            or " " in token.text
        ):
            return doubts.EARLIER
        elif (
            at(words, index - 1).is_("author")
            or token.key.endswith("ly")
            or at(words, index + 1).is_("edge", "mark", "results", "metric", "tuning")
        ):
            found = doubts.MAYBE_EARLIER
    return found


def _tuning(words: list[Token]) -> Doubt:
    """What comes `after tuning` is the final result."""
    for index, token in enumerate(words):
        is_over = has_key(words[max(index - 3, 0) : index], "after")
        if token.is_("tuning") and not is_over:
            return doubts.TUNING
    return SURE
