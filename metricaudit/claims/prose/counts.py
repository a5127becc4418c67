"""Counts stated in prose: test sizes, class counts and shares, and cells of a confusion matrix."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from metricaudit.claims import doubts
from metricaudit.claims.context.narrowing import objects, qualifier_doubt
from metricaudit.claims.context.ownership import clause_ownership
from metricaudit.claims.context.qualifiers import named_in
from metricaudit.claims.context.scope import Scope
from metricaudit.claims.context.surroundings import Surroundings, claim_of
from metricaudit.claims.doubts import SURE, Doubt
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.lexing.tokens import EDGE, Token, at, clause_at, has, has_key, preceding
from metricaudit.claims.prose.answers import answer_claims, answers_at
from metricaudit.claims.statements import Claim
from metricaudit.core.printed import Printed
from metricaudit.core.reading import CELLS, Reading

EITHER_WAY = "either_way"  # the cue of a matrix that does not say which axis is the truth

_LINKS = (":", "=", "(", ")", "of", "is", "was", "-")
_FILLERS = ("of", "are", "were")
_COPULAS = ("are", "were", "is", "was")
_EXAMPLE_ENDINGS = ("samples", "images", "examples", "cases")


def sentence_counts(
    sentence: Sentence, used: Collection[int], around: Surroundings
) -> Iterator[Claim]:
    """`used` are the figures that are already the values of metrics."""
    tokens = sentence.tokens
    found: list[Claim] = []
    cells = _listed_cells(tokens)
    for index, token in enumerate(tokens):
        if token.kind != "figure" or index in used or token.value.upper or token.value.unit:
            continue
        number: Printed = token.value.printed
        if _is_money(sentence, token):
            continue
        if index in cells:
            found.append(_claim(sentence, index, cells[index], Scope(), around))
            continue
        if answers := answers_at(sentence, index):
            used = {*used, answers.last}
            yield from answer_claims(sentence, index, answers, around)
            continue
        if at(tokens, index - 1).is_("catches"):
            continue
        find = _share if number.percent else _count
        is_countable = number.value >= 0 and (number.percent or number.is_whole)
        if is_countable and (meaning := find(tokens, index)):
            found.append(_claim(sentence, index, *meaning, around))
    yield from found
    yield from _unnamed_classes(sentence, found, around)


def _listed_cells(tokens: list[Token]) -> dict[int, str]:
    """By place, what each figure counts in `TN/FP/FN/TP: 187/13/10/90`."""
    names = [index for index, token in enumerate(tokens) if token.kind == "count"]
    if len(names) < 2 or has(tokens[names[0] : names[-1]], "figure"):
        return {}
    figures = [index for index in range(names[-1], len(tokens)) if tokens[index].kind == "figure"]
    if len(figures) != len(names) or not all(tokens[index].is_whole for index in figures):
        return {}
    return {figure: tokens[name].value for figure, name in zip(figures, names, strict=True)}


def _is_money(sentence: Sentence, figure: Token) -> bool:
    """A `$` that no other closes is no mathematics."""
    text, start = sentence.text.value, figure.value.number.start
    is_dollars = text[start - 1 : start] == "$" and text[figure.end : figure.end + 1] != "$"
    return is_dollars or (figure.start < start and not figure.value.relation.strip("="))


def _claim(
    sentence: Sentence, index: int, metric: str, scope: Scope, around: Surroundings
) -> Claim:
    tokens, figure = sentence.tokens, sentence.tokens[index].value
    whole = named_in(tokens)
    scope.suspect(clause_ownership(clause_at(tokens, index), tokens[index]))
    if metric in ("examples", "support", "share"):
        scope.suspect(doubts.PARTIAL_COUNT if _is_part(tokens, index) else SURE)
        if "split" not in scope.parts:
            scope.suspect(_whose_examples(tokens, index, whole, metric))
    if metric in CELLS:
        scope.suspect(_cell_doubt(tokens, index))
    if metric != "support":
        whole.parts.pop("label", None)
    claim = claim_of("count", sentence.text, figure.number, Reading(metric), [scope, whole], around)
    return replace(claim, relation=figure.relation)


def _cell_doubt(tokens: list[Token], index: int) -> Doubt:
    """`FN = 100` may be the price of a false negative, or their number in a subgroup."""
    quantities = [token for token in tokens[:index] if token.kind == "quantity"]
    if not all(token.is_("overall", "size", "suffix", "wrong") for token in quantities):
        return doubts.UNPLACED_COUNT
    return qualifier_doubt(objects(tokens))


def _is_part(tokens: list[Token], index: int) -> bool:
    """As in `it misread 12 test images`, `2 out of 9 test images` or `each class has 100`."""
    before = at(tokens, index - 1)
    if before.key == "of" and has(tokens[max(index - 3, 0) : index], "figure"):
        return True
    is_object = before.is_unknown and before.key.endswith(("ed", "es", "s"))
    return has(tokens, "each", "each_class") or before.is_("only_some") or is_object


def _whose_examples(tokens: list[Token], index: int, whole: Scope, metric: str) -> Doubt:
    """The doubt about a count that has no split next to it."""
    if any(token.kind == "count" and token.value == "support" for token in tokens):
        return SURE
    if metric == "examples" and has(tokens, "metric") and not whole.parts.get("split", [])[1:]:
        # `0.86 accuracy (n = 66)` counts what was scored.
        return qualifier_doubt(objects(tokens))
    if len(whole.parts.get("split", [])) != 1:
        return doubts.UNPLACED_COUNT
    is_plain = not has(tokens, "count", "catches", "predicted", "model", "metric")
    return SURE if is_plain and _states_content(tokens, index) else doubts.PARTIAL_COUNT


def _count(tokens: list[Token], index: int) -> tuple[str, Scope] | None:
    before = [token for token in preceding(tokens, index, 3) if token.key not in _LINKS]
    label, noun = at(before, len(before) - 1), at(tokens, index + 1)
    is_linked = at(tokens, index - 1).key in (":", "=")
    is_named_before = is_linked or noun.kind != "count" or at(tokens, index + 2).kind == "figure"
    if is_linked and at(tokens, index - 2).key == ")" and at(tokens, 1).key == "(":
        label = tokens[0] if tokens[0].kind == "count" else label  # `False positives (...): 6`
    if label.kind == "count" and is_named_before:
        return label.value, Scope()
    if noun.kind == "count" and noun.value != "support":
        is_rate = has(tokens, "comparative", "change", "example", "each") or has_key(
            tokens, "fewer"
        )
        return noun.value, Scope(doubt=doubts.PARTIAL_COUNT if is_rate else SURE)
    if noun.key == "of" and at(tokens, index + 2).key == "class":
        # As in `70 of class eight`.
        name = at(tokens, index + 3)
        return ("support", named_in([name], is_label=True)) if name.kind == "label" else None
    if noun.key == "-" and at(tokens, index + 3).kind == "split":
        return "examples", named_in([tokens[index + 3]], is_label=True)  # `a 500-row test set`
    return _examples(tokens, index, label if is_linked else EDGE)


def _examples(tokens: list[Token], index: int, label: Token) -> tuple[str, Scope] | None:
    """The examples of a class or of a set. `label` is the word before a `:` or a `=`."""
    phrase: list[Token] = []
    is_of_them = at(tokens, index + 1).key == "of" and at(tokens, index + 2).is_("of_them")
    for token in tokens[index + (3 if is_of_them else 1) : index + 5]:
        is_verb = token.key in ("are", "were") and not phrase
        if not token.is_("example", "split", "label") and not is_verb:
            break
        phrase.append(token)
    scope = named_in(phrase, is_label=True)
    if "label" in scope.parts:
        return "support", scope
    if label.kind == "label":
        return "support", named_in([label], is_label=True)
    return _size(tokens, index, phrase, is_n=label.key == "n")


def _size(
    tokens: list[Token], index: int, phrase: list[Token], is_n: bool
) -> tuple[str, Scope] | None:
    """The size of a set. `phrase` is what the number counts, such as `test images`."""
    end = index + 1 + len(phrase)
    # In `500 parts (40 faulty, 460 sound)`, what is broken down is examples.
    is_broken_down = at(tokens, end + 1).key in ("(", ":") and at(tokens, end + 2).kind == "figure"
    is_examples = any(map(names_examples, phrase)) or (
        is_broken_down and at(tokens, end).is_unknown
    )
    doubt = doubts.PARTIAL_COUNT if at(tokens, end).is_("partial") else SURE
    if splits := named_in(phrase, is_label=True).parts.get("split"):
        return ("examples", Scope({"split": splits}, doubt=doubt)) if is_examples else None
    split = _split_before(tokens, index, is_examples)
    if split := split or (_split_after(tokens, end) if is_examples else None):
        return "examples", Scope({"split": [split.value]}, doubt=doubt)
    is_scored = at(tokens, index - 1).key == "on" and has(tokens, "metric")
    return ("examples", Scope()) if is_n or (is_examples and is_scored) else None


def names_examples(token: Token) -> bool:
    return token.is_("example") or token.key.endswith(_EXAMPLE_ENDINGS)


def _split_before(tokens: list[Token], index: int, is_examples: bool) -> Token | None:
    """As in `the test set has 1,000 rows` or `Test samples: 1,000`."""
    for cursor in range(index - 1, max(index - 7, -1), -1):
        token = tokens[cursor]
        if token.kind == "split" and token.value != "cv":
            return token if _gives_size(tokens, cursor, index, is_examples) else None
        if not (token.is_percent or token.is_("example", "holds", "size", "before_size")):
            break
    return None


def _gives_size(tokens: list[Token], split: int, index: int, is_examples: bool) -> bool:
    before, between, after = at(tokens, split - 1), tokens[split:index], at(tokens, index + 1)
    if before.key == "and" and at(tokens, split - 2).kind == "split":
        return False  # `the training and test sets have 800 and 200 rows`
    is_size = has(between, "size", "holds") or any(map(names_examples, between))
    is_ended = after.is_("mark", "edge", "separator") or after.gap == "\n"
    is_subject = not before.is_("preposition") and not has_key(between, ",")
    is_direct = is_subject or before.key == "(" or has_key(between, "of", "(", "with")
    return is_direct and (is_examples or (is_size and is_ended))


def _split_after(tokens: list[Token], index: int) -> Token | None:
    """As in `1,000 rows for testing`. `12 images in the test set` may be any 12 of them."""
    split = at(tokens, index + 1)
    return split if at(tokens, index).key == "for" and split.kind == "split" else None


def _share(tokens: list[Token], index: int) -> tuple[str, Scope] | None:
    before = at(tokens, index - 1)
    if before.key == "(" and at(tokens, index - 2).is_("label", "example"):
        labels = [token for token in preceding(tokens, index, 3) if token.kind == "label"]
        return ("share", named_in(labels, is_label=True)) if labels else None
    for place, token in enumerate(tokens[index + 1 : index + 8], index + 1):
        if token.kind == "label":
            is_said = has_key(tokens[index:place], *_COPULAS) or tokens[index + 1].key != "of"
            return ("share", named_in([token], is_label=True)) if is_said else None
        if not token.is_("example", "split", "before_class"):
            break
    return None


def _states_content(tokens: list[Token], index: int) -> bool:
    """Whether the sentence says what a set holds, and not what a model did with it."""
    has_verb = any(
        token.is_("holds") or token.key in (":", "(", "of", "with", "are", "were")
        for token in tokens
    )
    has_other_verb = any(token.is_unknown and token.key.endswith(("ed", "ing")) for token in tokens)
    has_agent = any(
        token.is_("subject") and token.key not in ("our", "it", "its") for token in tokens[:index]
    )
    return has_verb and not has_other_verb and not has_agent


def _unnamed_classes(
    sentence: Sentence, found: list[Claim], around: Surroundings
) -> Iterator[Claim]:
    """`1,000 test rows: 50 frauds and 950 others` gives classes that no manifest names."""
    sizes = [claim for claim in found if claim.reading.metric == "examples"]
    if len(sizes) != 1 or len(found) > 1:
        return
    tokens = sentence.tokens
    parts = []
    for index, token in enumerate(tokens):
        words = tokens[index + 1 : index + 5]
        noun = next(
            (word for word in words if not word.is_("of_them") and word.key not in _FILLERS), EDGE
        )
        if token.is_whole and noun.is_unknown and token.value.number.value != sizes[0].number:
            parts.append((token.value.number, noun))
    if len(parts) > 1 and sum(number.value.value for number, _ in parts) == sizes[0].number.value:
        for number, noun in parts:
            scope = Scope({"label": [noun.text], "split": [sizes[0].reading.split]})
            yield claim_of("count", sentence.text, number, Reading("support"), [scope], around)
