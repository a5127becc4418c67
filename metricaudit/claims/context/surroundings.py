"""A figure and its scopes to claims: the number, and its spread, interval and restatement."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from metricaudit.claims.context.scope import Scope, resolve
from metricaudit.claims.doubts import Doubt
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.tokens import Token
from metricaudit.claims.statements import CELLS, Claim, Position, Spot
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Reading
from metricaudit.documents.text import Text


@dataclass(frozen=True)
class Surroundings:
    """Where a block stands, and what the text around it says."""

    lexicon: Lexicon
    position: Position
    scopes: Sequence[Scope] = ()
    group: Hashable = None
    metric: tuple[Text, Token] | None = None  # the only one that the lead-in or heading names
    metric_is_near: bool = False
    names_matrix: bool = False
    shows_folds: bool = False  # scikit-learn's cross-validation is printed here
    footnotes: Mapping[str, Doubt] = field(default_factory=dict)  # by their mark
    earlier: Sequence[Callable[[], Scope]] = ()  # of the sentences before, which few numbers need

    @property
    def outer_scopes(self) -> list[Scope]:
        return [*(scope() for scope in self.earlier), *self.scopes]


def number_spot(text: Text, number: Token) -> Spot:
    return Spot(text, number.start, number.start + len(number.value.text))


def claim_of(
    kind: str,
    text: Text,
    number: Token,
    metric: Reading,
    scopes: Sequence[Scope],
    around: Surroundings,
) -> Claim:
    outer = around.outer_scopes
    if metric.metric in CELLS:
        # False positives are those of the positive class, unless their own label names another.
        outer = [replace(scope, parts=_without_label(scope)) for scope in outer]
    resolved = resolve(metric, [*scopes, *outer])
    if around.shows_folds and resolved.readings[0].split == "test":
        resolved = replace(
            resolved, readings=tuple(reading.but(split="cv") for reading in resolved.readings)
        )
    spot = number_spot(text, number)
    return Claim(
        kind,
        number.value,
        resolved.readings[0],
        spot.location,
        around.position,
        spot,
        alternatives=resolved.readings[1:],
        doubt=resolved.doubt,
        cues=resolved.cues,
        group=around.group,
        context=resolved.context,
    )


def _without_label(scope: Scope) -> dict[str, list[object]]:
    is_topic = "label" in scope.soft or bool(scope.context)
    return {part: values for part, values in scope.parts.items() if part != "label" or not is_topic}


def with_belongings(claim: Claim, figure: Figure, is_percent: bool = False) -> Iterator[Claim]:
    """The claim as its figure qualifies it, then those that the figure's other numbers make."""
    assert claim.spot is not None
    text = claim.spot.text
    is_percent = is_percent or figure.printed.percent

    def printed(token: Token) -> Printed:
        is_end = token in (figure.upper, *(figure.interval or ()))
        is_fraction = is_end and token.value.value <= 1 < claim.number.value
        number: Printed = token.value
        return replace(number, percent=number.percent or (is_percent and not is_fraction))

    def part(kind: str, token: Token, *cues: str) -> Claim:
        spot = number_spot(text, token)
        return replace(
            main,
            kind=kind,
            number=printed(token),
            spot=spot,
            location=spot.location,
            relation="=",
            of=main,
            cues=main.cues | set(cues),
        )

    main = replace(
        claim,
        number=printed(figure.number),
        relation=">" if figure.upper else figure.relation,
        unit=figure.unit or claim.unit,
        level=figure.level,
        cues=claim.cues | figure.cues | ({"range"} if figure.upper else set()),
    )
    yield main
    if figure.upper:
        yield replace(part(claim.kind, figure.upper), relation="<", of=None)
    if figure.restated:
        restated = part(claim.kind, figure.restated, "restated")
        yield replace(restated, number=figure.restated.value, of=None)
    if figure.spread:
        yield part("spread", figure.spread, *(["plus_minus"] if figure.is_plus_minus else []))
    for end, token in zip(("low", "high"), figure.interval or (), strict=False):
        yield part("interval", token, end)
