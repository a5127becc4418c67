"""Comments that speak to us: `metricaudit: ignore[rule] why` and `metricaudit: read model=SVM`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from metricaudit.claims.lexicon import Lexicon
from metricaudit.claims.statements import Claim, Doubt, Position, ReportWaiver
from metricaudit.core.errors import AuditError, suggest
from metricaudit.core.location import Location
from metricaudit.core.reading import VARIANTS, Reading
from metricaudit.core.resources import rule_names
from metricaudit.documents.model import Block, Comment, Document, Gap, Paragraph, texts_of
from metricaudit.manifest.load import reading_from
from metricaudit.manifest.model import Pin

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
    for index, block in enumerate(document.blocks):
        if not isinstance(block, Comment) or not (found := _DIRECTIVE.search(block.text.value)):
            continue
        place = block.text.locate(found.start(), found.end("verb"))
        blocks = tuple(Position(document, own) for own in _covered(document.blocks, index, place))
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


def covers(
    place: Location, blocks: Sequence[Position], location: Location, position: Position | None
) -> bool:
    """Whether a comment at `place` speaks of a location."""
    if not blocks:
        return _same_line(place, location)
    return position is not None and any(own[:2] == position[:2] for own in blocks)


def pinned(claims: list[Claim], comments: Sequence[CommentPin], pins: Sequence[Pin]) -> list[Claim]:
    changed: dict[Claim, Claim] = {}
    for claim in claims:
        readings = [
            pin.reading
            for pin in comments
            if covers(pin.location, pin.blocks, claim.location, claim.position)
        ]
        readings += [pin.reading for pin in pins if quotes(pin.text, claim)]
        own = replace(claim, of=changed[claim.of]) if claim.of in changed and claim.of else claim
        for reading in readings:
            base = (
                own.reading.but(variant=None, label=None)
                if reading.variant or reading.label
                else own.reading
            )
            cues = own.cues - {"log", "baseline"} | {"pinned"}
            own = replace(
                own,
                reading=reading.over(base),
                alternatives=(),
                doubt=Doubt(),
                context=frozenset(),
                cues=cues - ({"bare"} if reading.metric else set()),
            )
        changed[claim] = own
    return list(changed.values())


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


def _same_line(place: Location, other: Location) -> bool:
    parts = ("path", "line", "cell", "page", "paragraph")
    return all(getattr(place, part) == getattr(other, part) for part in parts)


def _covered(blocks: list[Block], index: int, place: Location) -> list[int]:
    """Nothing for a comment that shares its line with text; else the next block, or list."""
    others = [
        i
        for i in range(max(index - 3, 0), min(index + 4, len(blocks)))
        if not isinstance(blocks[i], Comment | Gap)
    ]
    for text in (text for i in others for text in texts_of(blocks[i]) if text.runs):
        for line in text.lines():
            if line and any(_same_line(place, line.locate(at)) for at in (0, len(line.value) - 1)):
                return []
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
