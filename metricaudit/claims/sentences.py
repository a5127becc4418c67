"""Run the token stages over a text, and cut it into sentences."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from metricaudit.claims.figures import gather_figures
from metricaudit.claims.lexicon import Lexicon
from metricaudit.claims.mentions import find_mentions
from metricaudit.claims.settings import take_settings
from metricaudit.claims.tokens import Token, at, tokenize
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text

# No sentence is this long. Cutting keeps the work on a huge line linear.
_LONGEST = 250


@dataclass(frozen=True, eq=False)
class Sentence:
    text: Text
    tokens: list[Token]

    def of_kind(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def has(self, *roles: str) -> bool:
        return any(token.is_(*roles) for token in self.tokens)

    @property
    def words(self) -> str:
        first, last = (self.tokens[0].start, self.tokens[-1].end) if self.tokens else (0, 0)
        return " ".join(self.text.value[first:last].split())


def read_label(text: Text, lexicon: Lexicon) -> Sentence:
    """A cell or a heading, which is one sentence whatever its punctuation."""
    tokens = find_mentions(tokenize(text.value)[:_LONGEST], text.value, lexicon.phrases, True)
    if sum(token.kind != "mark" for token in tokens) > 4:
        tokens = find_mentions(tokenize(text.value)[:_LONGEST], text.value, lexicon.phrases, False)
    return _finish(text, tokens, lexicon)


def read_sentences(text: Text, lexicon: Lexicon, by_line: bool = False) -> list[Sentence]:
    tokens = find_mentions(tokenize(text.value), text.value, lexicon.phrases, False)
    return [_finish(text, own, lexicon) for own in _cut(tokens, by_line) if own]


def _cut(tokens: list[Token], by_line: bool) -> Iterator[list[Token]]:
    start = 0
    for index in range(1, len(tokens)):
        if index - start >= _LONGEST or _starts_sentence(tokens, index, by_line):
            yield tokens[start:index]
            start = index
    yield tokens[start:]


def _starts_sentence(tokens: list[Token], index: int, by_line: bool) -> bool:
    token, before, earlier = tokens[index], tokens[index - 1], at(tokens, index - 2)
    if token.gap == "\n":
        is_wrapped_value = token.kind == "number" and (
            before.key in (":", "=") or before.kind == "metric"
        )
        if by_line:
            return not (
                is_wrapped_value
                and at(tokens, index + 1).gap in ("\n", " " * (index + 1 == len(tokens)))
            )
        is_label = any(later.key in (":", "=") for later in tokens[index + 1 : index + 6])
        if is_label and token.text[0].isupper() and before.kind == "number":
            return True
    if before.key not in (".", "!", "?") or not token.gap:
        return False
    is_abbreviated = earlier.is_("abbreviation") or (
        earlier.kind == "word" and len(earlier.key) == 1 and earlier.key != "s"
    )
    return (
        not is_abbreviated
        and token.key not in (":", "=", "(")
        and not (token.text[0].islower() and earlier.kind != "number")
    )


def _finish(text: Text, tokens: list[Token], lexicon: Lexicon) -> Sentence:
    tokens = [
        t for i, t in enumerate(tokens) if t.key != "." or not at(tokens, i - 1).is_("abbreviation")
    ]
    tokens = gather_figures(take_settings(tokens, text.value))
    return Sentence(text, _settled(_without_glosses(tokens), lexicon))


def _without_glosses(tokens: list[Token]) -> list[Token]:
    """`mean absolute error (MAE)` and `recall / sensitivity` each name one metric."""
    kept: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        sign, other = at(tokens, index + 1), at(tokens, index + 2)
        if token.key == "average" and sign.key == "recall" and at(tokens, index + 3).text == "AR":
            token, index = (
                token.through(
                    tokens[index + 3],
                    kind="metric",
                    tags=frozenset(),
                    value=sign.value.but(metric="mar"),
                ),
                index + 4,
            )
        elif token.kind == other.kind == "metric" and sign.key in ("(", "/", "or"):
            is_gloss = sign.key == "(" and "bare" in token.tags | other.tags
            is_closed = sign.key == "(" and at(tokens, index + 3).key == ")"
            if token.value.metric == other.value.metric or (is_gloss and is_closed):
                named = other if "bare" in token.tags or other.value.params else token
                index += 2 + is_closed
                token = token.through(tokens[index], value=named.value, tags=named.tags)
        elif token.kind == "metric" and sign.is_("suffix") and sign.kind == "quantity":
            token, index = token.through(sign), index + 1
        kept.append(token)
        index += 1
    return kept


def _settled(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """Decide the words whose meaning depends on their neighbours."""
    is_detection = lexicon.is_detection or any(
        t.kind == "set" and t.value[0] == "iou" for t in tokens
    )
    metrics = {token.value.metric for token in tokens if token.kind == "metric"}
    settled = list(tokens)
    for index, token in enumerate(tokens):
        before, after = at(tokens, index - 1), at(tokens, index + 1)
        if token.key in ("error", "err") and before.kind == "set" and before.key == "top":
            settled[index] = token._replace(kind="metric", value=Reading("error_rate"))
        if token.kind != "metric":
            continue
        name = token.value.metric
        if name == "pr_auc" and token.key in ("ap", "averageprecision") and is_detection:
            settled[index] = token._replace(value=token.value.but(metric="map"))
        elif token.key in ("averageprecision", "avgprecision") and _means_averaged(tokens, index):
            settled[index] = token._replace(value=token.value.but(metric="precision"))
        elif _is_another_sense(token, before, after, metrics):
            settled[index] = token._replace(kind="word", value=None, tags=frozenset())
    return settled


def _means_averaged(tokens: list[Token], index: int) -> bool:
    """`average precision, recall and F1` are averages of three metrics."""
    near = tokens[index + 1 : index + 8]
    has_recall = any(t.kind == "metric" and t.value.metric == "recall" for t in near)
    return at(tokens, index - 1).kind == "variant" or (
        has_recall and at(tokens, index + 1).kind != "figure"
    )


def _is_another_sense(token: Token, before: Token, after: Token, metrics: set[str]) -> bool:
    if token.key == "recall":
        return after.key in ("that", "from", "the") and before.key in (
            "",
            "we",
            "to",
            "please",
            ",",
        )
    if token.key == "lift":
        return (
            after.key in ("the", "its", "our")
            or after.kind == "metric"
            or before.key in ("to", "can")
        )
    is_lone_letter = len(token.key) == 1 and after.key in (":", "=")
    return is_lone_letter and not (metrics >= {"precision", "recall"})
