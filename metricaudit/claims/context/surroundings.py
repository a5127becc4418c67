"""A figure and its scopes to claims: the number, and its spread, interval and restatement."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from metricaudit.claims.context.scope import Scope, resolve
from metricaudit.claims.doubts import Doubt
from metricaudit.claims.lexing.figures import Figure
from metricaudit.claims.lexing.lexicon import Lexicon
from metricaudit.claims.lexing.tokens import Token
from metricaudit.claims.statements import Claim, Position, Spot
from metricaudit.core.reading import CELLS, Reading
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
    def metric_is_pinned(self) -> bool:
        return self.metric is not None and not self.metric[0]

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
        outer = list(map(_without_topic, outer))
    resolved = resolve(metric, [*scopes, *outer])
    readings = resolved.readings
    if around.shows_folds and readings[0].split == "test":
        readings = tuple(reading.but(split="cv") for reading in readings)
    spot = number_spot(text, number)
    return Claim(
        kind,
        number.value,
        readings[0],
        spot.location,
        around.position,
        spot,
        alternatives=readings[1:],
        doubt=resolved.doubt,
        cues=resolved.cues,
        group=around.group,
        context=resolved.context,
        words=[scope.words for scope in scopes if scope.words],
        titles=[scope.words for scope in outer if scope.words],
    )


def _without_topic(scope: Scope) -> Scope:
    if "label" not in scope.soft and not scope.context:
        return scope
    return replace(
        scope, parts={part: names for part, names in scope.parts.items() if part != "label"}
    )


def with_belongings(claim: Claim, figure: Figure, is_percent: bool = False) -> Iterator[Claim]:
    """The claim as its figure qualifies it, then those that the figure's other numbers make."""
    is_percent = is_percent or figure.printed.percent
    main = replace(
        claim,
        number=replace(figure.number.value, percent=is_percent),
        relation=">" if figure.upper else figure.relation,
        unit=figure.unit or claim.unit,
        level=figure.level,
        cues=claim.cues | figure.cues | ({"range"} if figure.upper else set()),
    )
    yield main
    if figure.upper:
        yield replace(_part(main, claim.kind, figure.upper), relation="<", of=None)
    if figure.restated:
        restated = _part(main, claim.kind, figure.restated, "restated")
        yield replace(restated, number=figure.restated.value, of=None)
    if figure.spread:
        yield _part(
            main, "spread", figure.spread, *(["plus_minus"] if figure.is_plus_minus else [])
        )
    for end, token in zip(("low", "high"), figure.interval or (), strict=False):
        yield _part(main, "interval", token, end)


def _part(main: Claim, kind: str, token: Token, *cues: str) -> Claim:
    """It shares the main number's percent sign, unless it is a bound given as a fraction."""
    assert main.spot is not None
    number, spot = token.value, number_spot(main.spot.text, token)
    is_fraction = kind != "spread" and number.value <= 1 < main.number.value
    if main.number.percent and not is_fraction:
        number = replace(number, percent=True)
    claim = replace(main, kind=kind, number=number, spot=spot, location=spot.location)
    return replace(claim, relation="=", of=main, cues=main.cues.union(cues))
