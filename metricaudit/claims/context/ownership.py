"""Words that make a number another's: a citation, a supposition, an earlier run, a search."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.doubts import SURE, Doubt, gravest
from metricaudit.claims.lexing.tokens import Token, at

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
        _citation(before, after), _supposition(before), _earlier(words), _tuning(before, after)
    )


def label_ownership(tokens: list[Token]) -> Doubt:
    """In a heading or a cell, a cue is about all that stands under it."""
    cues = (
        (("cited", "others_section"), doubts.CITED),
        (("target",), doubts.MAYBE_SUPPOSED),
    )
    found = [doubt for roles, doubt in cues if any(token.is_(*roles) for token in tokens)]
    return gravest(*found, weakened(_earlier(tokens)), _tuning(tokens, []))


def _citation(before: list[Token], after: list[Token]) -> Doubt:
    is_own = any(token.is_("author", "ours", "declared") for token in before)
    if any(token.is_("citation") for token in after) or cites(after, is_own):
        return doubts.MAYBE_CITED if is_own else doubts.CITED
    # In `Following Lee et al., we train`, the number is the author's again.
    speakers = [index for index, token in enumerate(before) if token.is_("author", "ours")]
    if speakers and at(before, speakers[-1] + 1).is_("cited"):
        return doubts.EARLIER  # `our previous work`
    reached = before[speakers[-1] :] if speakers else before
    if cites(reached, is_own):
        # `Unlike prior work, the SVM reaches` only opens the sentence with others' work.
        source = next(index for index, token in enumerate(reached) if token.is_("cited"))
        is_opening = is_own and any(token.key == "," for token in reached[source:])
        return doubts.MAYBE_CITED if is_opening else doubts.CITED
    if any(token.is_("citation") for token in reached):
        return doubts.MAYBE_CITED if is_own else doubts.CITED
    return SURE


def cites(words: list[Token], is_own: bool) -> bool:
    """An own model may reach, or beat, `the state of the art`."""
    for index, token in enumerate(words):
        if token.is_("cited") and not at(words, index + 1).is_("here"):
            leading = words[max(index - 3, 0) : index]
            is_boast = any(word.is_("reports", "beats", "above") for word in leading)
            is_boast = is_boast or at(words, index + 1).is_("metric", "results", "separator")
            is_adjective = at(words, index - 1).key in ("a", "an") and token.key == "stateoftheart"
            if not (is_adjective or (is_own and is_boast)):
                return True
    return False


def _supposition(before: list[Token]) -> Doubt:
    for index in reversed(range(len(before))):
        token = before[index]
        if token.is_("supposed"):
            # `As we could see, recall is 0.8` supposes nothing of the recall.
            is_closed = any(word.is_("separator", "contrast") for word in before[index:])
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
        if any(word.is_("declared") for word in noun):
            found = doubts.MAYBE_EARLIER
        elif (
            (index == 0 and at(words, 1).is_("separator", "author", "determiner"))
            or any(word.is_("version", "subject", "model") for word in noun)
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


def _tuning(before: list[Token], after: list[Token]) -> Doubt:
    """What comes `after tuning` is the final result."""
    words = [*before, *after]
    for index, token in enumerate(words):
        is_over = any(word.key == "after" for word in words[max(index - 3, 0) : index])
        if token.is_("tuning") and not is_over:
            return doubts.TUNING
    return SURE
