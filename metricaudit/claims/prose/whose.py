"""Which model a figure belongs to, when its sentence names several or compares them."""

from __future__ import annotations

from metricaudit.claims import doubts
from metricaudit.claims.context.qualifiers import is_rival, model_name, named_in
from metricaudit.claims.context.scope import BASELINE, RIVAL, Scope
from metricaudit.claims.lexing.tokens import Token, at, has, has_key, places_of


def choose_model(scope: Scope, tokens: list[Token], start: int, index: int) -> None:
    """Of the models named from `start` up to a figure, keep those that it may belong to."""
    models = [place for place in range(start, index) if tokens[place].kind == "model"]
    rivals = [place for place in models if is_rival(tokens, place)]
    if rivals and rivals == models and has_key(tokens[models[-1] + 2 : index], ":"):
        del scope.parts["model"]
    elif rivals and rivals[0] == models[0] and rivals[-1] != models[-1]:
        scope.parts["model"] = [model_name(tokens[models[-1]])]  # `Compared with B, A has`
    elif rivals and _returns_to_subject(tokens, rivals[0], models[-1], index):
        scope.cues.discard("baseline")
        subjects = (model_name(tokens[place]) for place in models if place < rivals[0])
        scope.parts["model"] = list(dict.fromkeys(subjects))
        if not scope.parts["model"]:
            del scope.parts["model"]
            scope.suspect(doubts.STARTING_VALUE)
    elif len(scope.parts.get("model", [])) > 1:
        if not any(tokens[place].is_("baseline") for place in rivals):
            # `SVM, our baseline, has` names one model.
            scope.parts["model"] = [name for name in scope.parts["model"] if name != BASELINE]
        between = [token for token in tokens[models[-2] : models[-1]] if token.key != ","]
        is_listed = has(between, "contrast", "beats", "trails", "conjunction")
        if at(tokens, models[-1] + 1).key in ("(", ":", "s", "'") or not is_listed:
            scope.parts["model"] = scope.parts["model"][-1:]


def _returns_to_subject(tokens: list[Token], rival: int, last_model: int, index: int) -> bool:
    """As in `A beats B, reaching 0.9`, and in `A is lower than B (0.17 vs 0.21)`."""
    if has(tokens[rival:index], "new_clause"):
        return False
    if at(tokens, index + 1).is_("contrast") and at(tokens, index + 2).kind == "figure":
        return True
    return any(_resumes_subject(tokens, place) for place in range(last_model, index))


def rivals_in(tokens: list[Token]) -> list[int]:
    return [place for place in places_of(tokens, "model") if is_rival(tokens, place)]


def name_rival(scope: Scope, tokens: list[Token], is_others: bool) -> None:
    """The figure is what a result is compared with: a named rival's, or an unnamed one's."""
    rivals = rivals_in(tokens)
    if len(rivals) == 1:
        scope.name("model", model_name(tokens[rivals[0]]))
    elif is_others:
        scope.name("model", RIVAL)
    else:
        scope.suspect(doubts.STARTING_VALUE)


def subject_before(tokens: list[Token], index: int) -> str | None:
    """The last model before `index` that is no rival."""
    models = [place for place in places_of(tokens[:index], "model") if not is_rival(tokens, place)]
    return model_name(tokens[models[-1]]) if models else None


def named_after_figure(tokens: list[Token], first: int, last: int) -> Scope:
    """In `0.9, two points above the baseline`, the 0.9 is not the baseline's."""
    scope = named_in(tokens, first, last)
    models = [place for place in range(first, last) if tokens[place].kind == "model"]
    if models and all(is_rival(tokens, place) for place in models):
        scope.drop_models()
    return scope


def _resumes_subject(tokens: list[Token], index: int) -> bool:
    token = tokens[index]
    is_participle = token.is_("reports", "link") and token.key.endswith("ing")
    return token.key == "it" or (is_participle and at(tokens, index - 1).key == ",")
