"""Comments that speak to us: `metricaudit: ignore[rule] why` and `metricaudit: read model=SVM`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.statements import Claim, Position, ReportWaiver
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.location import Location
from metricaudit.core.reading import VARIANTS, Reading
from metricaudit.core.resources import rule_names
from metricaudit.documents.model import Block, Comment, Document, Paragraph, texts_of
from metricaudit.manifest.load import reading_from

_DIRECTIVE = re.compile(
    r"metricaudit:\s{0,9}(?P<verb>\w{1,20})(?:\[(?P<rules>[^\]]{0,500})\])?(?P<rest>.*)", re.DOTALL
)
_KEY = re.compile(r"(?:^|\s)(\w{1,20})\s?=")
_PARTS = (
    "metric",
    "variant",
    "class",
    "evaluation",
    "model",
    "split",
    "threshold",
    "slice",
    "fold",
)
_PARAMS = ("k", "beta", "iou", "area", "max_dets", "bins", "run")
_SPLITS = ("test", "validation", "train", "cv")


@dataclass(frozen=True)
class CommentPin:
    reading: Reading
    location: Location
    blocks: tuple[Position, ...]


def read_directives(document: Document, lexicon: Lexicon) -> Iterator[ReportWaiver | CommentPin]:
    comments = [
        (index, block, found)
        for index, block in enumerate(document.blocks)
        if isinstance(block, Comment) and (found := _DIRECTIVE.search(block.text.value))
    ]
    lines = _lines_with_text(document) if comments else set()
    for index, block, found in comments:
        place = block.text.locate(found.start(), found.end("verb"))
        # A comment that shares its line with text speaks of that line alone.
        covered = [] if line_of(place) in lines else _following(document.blocks, index)
        blocks = tuple(Position(document, own) for own in covered)
        rest = " ".join(found["rest"].split()).removesuffix("-->").strip()
        if found["verb"] == "read":
            yield CommentPin(_reading(rest, place, lexicon), place, blocks)
        elif found["verb"] == "ignore":
            rules = [rule.strip() for rule in (found["rules"] or "").split(",")]
            if not rest.strip(" :-") or rules == [""]:
                help = "Write `metricaudit: ignore[rule-name] why the finding does not apply`."
                raise AuditError("a waiver needs a rule and a reason", place, help)
            for rule in rules:
                if rule not in rule_names():
                    raise AuditError(f"unknown rule `{rule}`", place, suggest(rule, rule_names()))
                yield ReportWaiver(rule, rest.lstrip(":- "), place, None, blocks)
        elif found["rules"] is not None or _KEY.match(found["rest"]):
            verb = found["verb"]
            raise AuditError(
                f"unknown instruction `{verb}`", place, suggest(verb, ("ignore", "read"))
            )


def covers(
    place: Location, blocks: Sequence[Position], location: Location, position: Position | None
) -> bool:
    """Whether a comment at `place` speaks of a location."""
    if not blocks:
        return line_of(place) == line_of(location)
    return position is not None and any(own[:2] == position[:2] for own in blocks)


def quotes(text: str, claim: Claim) -> bool:
    """Whether `text` is the claim's number, or a passage that holds it."""
    if text.strip().rstrip("%") == claim.number.text.rstrip("% "):
        return True
    if claim.spot is None or not text.split():
        return False
    pattern = re.compile(r"\s+".join(map(re.escape, text.split())))
    value, start, end = claim.spot.text.value, claim.spot.start, claim.spot.end
    passages = pattern.finditer(value, max(start - 2 * len(text), 0), end + 2 * len(text))
    return any(found.start() <= start < found.end() for found in passages)


def line_of(place: Location) -> tuple[object, ...]:
    return place.path, place.line, place.cell, place.page, place.paragraph


def _lines_with_text(document: Document) -> set[tuple[object, ...]]:
    blocks = (block for block in document.blocks if not isinstance(block, Comment))
    lines = (
        line for block in blocks for text in texts_of(block) if text.runs for line in text.lines()
    )
    return {line_of(line.locate(at)) for line in lines if line for at in (0, len(line.value) - 1)}


def _following(blocks: list[Block], index: int) -> list[int]:
    """The next block, or all the items of a list."""
    covered: list[int] = []
    for own in range(index + 1, len(blocks)):
        block = blocks[own]
        is_item = isinstance(block, Paragraph) and block.role == "item"
        if covered and not (
            is_item and isinstance(last := blocks[covered[-1]], Paragraph) and last.role == "item"
        ):
            break
        covered += [own] * (not isinstance(block, Comment))
    return covered


def _reading(text: str, place: Location, lexicon: Lexicon) -> Reading:
    _, *pieces = _KEY.split(text)
    given = {
        key: value.strip(" ,\"'") for key, value in zip(pieces[::2], pieces[1::2], strict=True)
    }
    if not given:
        raise AuditError(
            "this comment says nothing to read",
            place,
            "Write `metricaudit: read model=SVM split=validation`.",
        )
    choices = {"metric": tuple(lexicon.metrics), "variant": VARIANTS, "split": _SPLITS}
    for key, value in given.items():
        if key not in (*_PARTS, *_PARAMS):
            raise AuditError(f"unknown key `{key}`", place, suggest(key, (*_PARTS, *_PARAMS)))
        if value not in choices.get(key, [value]):
            raise AuditError(f"`{key}` cannot be `{value}`", place, suggest(value, choices[key]))
    try:
        return reading_from(
            {**given, "params": {key: given[key] for key in _PARAMS if key in given}}
        )
    except ValueError:
        raise AuditError("`threshold` must be a number", place, "Write `threshold=0.5`.") from None
