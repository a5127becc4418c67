"""Comments that speak to us: `metricaudit: ignore[rule] why` and `metricaudit: read model=SVM`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metricaudit.claims.context.scope import READING_PARTS
from metricaudit.claims.statements import Claim, Position, ReportWaiver
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.location import Location
from metricaudit.core.reading import VARIANTS, Reading
from metricaudit.core.resources import rule_names
from metricaudit.documents.model import Block, Comment, Document, Paragraph, texts_of
from metricaudit.manifest.load import reading_from
from metricaudit.metrics.registry import METRICS

_DIRECTIVE = re.compile(
    r"metricaudit:\s{0,9}(?P<verb>\w{1,20})(?:\[(?P<rules>[^\]]{0,500})\])?(?P<rest>.*)", re.DOTALL
)
_KEY = re.compile(r"(?:^|\s)(\w{1,20})\s?=")
_PARTS = ("metric", "variant", "class", *READING_PARTS)
_PARAMS = ("k", "beta", "iou", "area", "max_dets", "bins", "run")
_SPLITS = ("test", "validation", "train", "cv")


@dataclass(frozen=True)
class CommentPin:
    reading: Reading
    location: Location
    blocks: tuple[Position, ...]


def read_directives(document: Document) -> Iterator[ReportWaiver | CommentPin]:
    comments = [
        (index, block)
        for index, block in enumerate(document.blocks)
        if isinstance(block, Comment) and _DIRECTIVE.search(block.text.value)
    ]
    lines = _lines_with_text(document) if comments else set()
    for index, block in comments:
        for found in _DIRECTIVE.finditer(block.text.value):
            place, verb = block.text.locate(found.start(), found.end("verb")), found["verb"]
            # A comment that shares its line with text speaks of that line alone.
            covered = [] if line_of(place) in lines else _following(document.blocks, index)
            blocks = tuple(Position(document, number) for number in covered)
            rest = " ".join(found["rest"].split()).removesuffix("-->").strip()
            if verb == "read":
                yield CommentPin(_reading(rest, place), place, blocks)
            elif verb == "ignore":
                yield from _waivers(found["rules"] or "", rest, place, blocks)
            elif found["rules"] is not None or _KEY.match(found["rest"]):
                help = suggest(verb, ("ignore", "read"))
                raise AuditError(f"unknown instruction `{verb}`", place, help)


def _waivers(
    rules: str, reason: str, place: Location, blocks: tuple[Position, ...]
) -> Iterator[ReportWaiver]:
    if not reason.strip(" :-") or not rules.strip():
        help = "Write `metricaudit: ignore[rule-name] why the finding does not apply`."
        raise AuditError("a waiver needs a rule and a reason", place, help)
    for rule in map(str.strip, rules.split(",")):
        if rule not in rule_names():
            raise AuditError(f"unknown rule `{rule}`", place, suggest(rule, rule_names()))
        yield ReportWaiver(rule, reason.lstrip(":- "), place, None, blocks)


def covers(
    place: Location, blocks: Sequence[Position], location: Location, position: Position | None
) -> bool:
    """Whether a comment at `place` speaks of a location."""
    if not blocks:
        return line_of(place) == line_of(location)
    return position is not None and any(block[:2] == position[:2] for block in blocks)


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
    for number in range(index + 1, len(blocks)):
        if covered and not (_is_item(blocks[number]) and _is_item(blocks[covered[-1]])):
            break
        if not isinstance(blocks[number], Comment):
            covered.append(number)
    return covered


def _is_item(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.role == "item"


def _reading(text: str, place: Location) -> Reading:
    _, *pieces = _KEY.split(text)
    given = {
        key: value.strip(" ,\"'") for key, value in zip(pieces[::2], pieces[1::2], strict=True)
    }
    if not given:
        help = "Write `metricaudit: read model=SVM split=validation`."
        raise AuditError("this comment says nothing to read", place, help)
    choices = {"metric": tuple(METRICS), "variant": VARIANTS, "split": _SPLITS}
    for key, value in given.items():
        if key not in (*_PARTS, *_PARAMS):
            raise AuditError(f"unknown key `{key}`", place, suggest(key, (*_PARTS, *_PARAMS)))
        if value not in choices.get(key, [value]):
            raise AuditError(f"`{key}` cannot be `{value}`", place, suggest(value, choices[key]))
    params = {key: given[key] for key in _PARAMS if key in given}
    try:
        return reading_from({**given, "params": params})
    except ValueError:
        raise AuditError("`threshold` must be a number", place, "Write `threshold=0.5`.") from None
