"""The names that a report may use: the vocabulary in `rules/`, and the manifest's own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from metricaudit.claims.lexing.tokens import tokenize
from metricaudit.core.reading import MEAN_SCORE, Reading
from metricaudit.core.resources import vocabulary

Names = Mapping[str, Sequence[str]]

JOINERS = ("-", "–", "'")

_NAME_TAGS = {
    "bare": "bare",
    "before_at": "before_at",
    "beside": "beside_value",
    "labels": "label_only",
    "micro": "micro",
    "exact": "exact",
}


class Term(NamedTuple):
    """One meaning of a phrase. A term with no kind only lends its tag."""

    kind: str | None
    value: Any = None
    tag: str | None = None
    capitals: str | None = None  # the letter case that the phrase must have
    is_hint: bool = False  # it lends its tag, and leaves the word unknown


@dataclass(eq=False)
class Phrases:
    """Phrases by their letters and digits alone, with the places where a space may stand."""

    terms: dict[str, list[Term]] = field(default_factory=dict)
    breaks: dict[str, frozenset[int]] = field(default_factory=dict)
    prefixes: set[str] = field(default_factory=set)

    def add(self, phrases: Iterable[str], term: Term, as_typed: bool = False) -> None:
        for phrase in phrases:
            keys = phrase_keys(phrase)
            if key := "".join(keys):
                added = term._replace(capitals=phrase) if as_typed else term
                self.terms[key] = [added, *self.terms.get(key, [])]
                self.breaks[key] = self.breaks.get(key, frozenset()).union(
                    accumulate(map(len, keys))
                )
                self.prefixes.update(key[:end] for end in range(1, len(key) + 1))

    def copy(self) -> Phrases:
        return Phrases(dict(self.terms), dict(self.breaks), set(self.prefixes))


@dataclass(frozen=True)
class Lexicon:
    metric_aliases: Names = field(default_factory=dict)
    models: Names = field(default_factory=dict)
    classes: Names = field(default_factory=dict)
    slices: Names = field(default_factory=dict)
    evaluations: Names = field(default_factory=dict)
    primaries: Mapping[str | None, Reading] = field(default_factory=dict)
    is_detection: bool = False
    known_words: Sequence[str] = ()  # which qualify nothing, such as the name of a slice column
    scores: Mapping[str, Reading] = field(default_factory=dict)  # under `columns.scores`
    task: str | None = None  # if every evaluation has the same

    @cached_property
    def phrases(self) -> Phrases:
        """Later entries win, so the user's own names come last."""
        phrases = _vocabulary().copy()
        _add_metrics(phrases, vocabulary("task_metrics").get(self.task or "", {}))
        phrases.add(self.known_words, Term(None, tag="data"))
        for kind, names in (("slice", self.slices), ("label", self.classes)):
            for name, spellings in names.items():
                tag = "weak" if kind == "slice" and self.scores else None
                phrases.add(filter(_is_wordy, spellings), Term(kind, name, tag))
        for model, relatives in self._relatives():
            _add_models(phrases, relatives, Term("model", model, "declared"))
        for name, aliases in self.evaluations.items():
            phrases.add((name, *aliases), Term("evaluation", name))
        for name, aliases in self.models.items():
            for alias in (name, *aliases):
                if alias.lower() not in ("model", "classifier"):
                    phrases.add([alias], Term("model", name, "declared"), as_typed=len(alias) < 2)
        for name, reading in self.scores.items():
            is_known = phrase_key(name) in phrases.terms or reading.param("k")
            if reading.label or reading.metric == MEAN_SCORE or not is_known:
                phrases.add([name], Term("metric", reading), as_typed=len(name) < 2)
        for metric, aliases in self.metric_aliases.items():
            phrases.add(aliases, Term("metric", Reading(metric)))
        return phrases

    def _relatives(self) -> Iterator[tuple[str, list[str]]]:
        """Each declared model that is the only one of its family, with the family's names."""
        for family in vocabulary("models")["families"]:
            keys = set(map(phrase_key, family))
            members = [
                model
                for model, aliases in self.models.items()
                if any(bare_model_key(name) in keys for name in (model, *aliases))
            ]
            if len(members) == 1:
                yield members[0], family


def phrase_keys(phrase: str) -> list[str]:
    if phrase.isascii() and phrase.islower() and phrase.replace(" ", "").isalpha():
        return phrase.split()
    keys = [token.key for token in tokenize(phrase)]
    return [key for key in keys if key not in JOINERS] or keys


def phrase_key(phrase: str) -> str:
    return "".join(phrase_keys(phrase))


def bare_model_key(name: str) -> str:
    key = phrase_key(name)
    for ending in ("model", "classifier", "regressor"):
        key = key.removesuffix(ending)
    return key


def family_of(name: str) -> str | None:
    """The kind of model that a name holds, such as a random forest."""
    key = phrase_key(name)
    return next((family for known, family in _families() if known in key), None)


@cache
def _families() -> list[tuple[str, str]]:
    """Each known name with its family, the longest first."""
    kinds = vocabulary("models")
    families = [*kinds["families"], *([name] for name in kinds["others"])]
    names = [(phrase_key(name), family[0]) for family in families for name in family if name[2:]]
    return sorted(names, key=lambda pair: -len(pair[0]))


def _is_wordy(name: str) -> bool:
    """A class called `1` or `a` is named only by `class 1`, or by a whole cell."""
    return sum(map(str.isalpha, name)) > 1


def _add_models(phrases: Phrases, names: Iterable[str], term: Term) -> None:
    for name in names:
        phrases.add([name], term, as_typed=name.isupper())


@cache
def _vocabulary() -> Phrases:
    phrases = Phrases()
    for add in (_add_words, _add_qualifiers, _add_known_models):
        add(phrases)
    _add_metrics(phrases, vocabulary("metrics"))
    return phrases


def _add_words(phrases: Phrases) -> None:
    for tag, words in vocabulary("words").items():
        phrases.add(words, Term(None, tag=tag))
    for tag, verbs in vocabulary("verbs").items():
        phrases.add((form for verb in verbs for form in _inflected(verb)), Term(None, tag=tag))
    for tag, words in vocabulary("hints").items():
        phrases.add(words, Term(None, tag=tag, is_hint=True))


def _add_qualifiers(phrases: Phrases) -> None:
    qualifiers = vocabulary("qualifiers")
    for tag in ("example", "unit", "currency"):
        phrases.add(qualifiers[tag], Term(None, tag=tag))
    phrases.add(qualifiers["quantity"], Term("quantity"))
    for kind in ("setting", "count", "variant", "split", "label", "iou_type", "area"):
        for value, words in qualifiers[kind].items():
            phrases.add(words, Term(kind, value))
        for value, words in qualifiers.get(f"{kind}_beside_metric", {}).items():
            phrases.add(words, Term(kind, value, "weak"))


def _add_known_models(phrases: Phrases) -> None:
    models = vocabulary("models")
    for family in (*models["families"], models["others"]):
        _add_models(phrases, family, Term("model"))
    for name, words in models["trivial"].items():
        phrases.add(words, Term("model", name, "trivial"))
    for tag in ("baseline", "rival", "ours"):
        phrases.add(models[tag], Term("model", tag, tag))


def _add_metrics(phrases: Phrases, metrics: Mapping[str, Any]) -> None:
    for key, names in metrics.items():
        reading = _reading(key)
        phrases.add(names.get("names", []), Term("metric", reading))
        for kind, tag in _NAME_TAGS.items():
            phrases.add(names.get(kind, []), Term("metric", reading, tag))
        if names.get("agreement"):
            phrases.add([*names["names"], *names.get("capitals", [])], Term(None, tag="agreement"))
        phrases.add(names.get("capitals", []), Term("metric", reading), as_typed=True)


def _inflected(verb: str) -> list[str]:
    if " " in verb or verb.endswith(("ed", "ing")):
        return [verb]
    stem = verb.removesuffix("e")
    if verb.endswith("y"):
        return [verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"]
    ending = "es" if verb.endswith(("s", "ch")) else "s"
    return [verb, verb + ending, f"{stem}ed", f"{stem}ing"]


def _reading(key: str) -> Reading:
    metric, _, parameter = key.partition(" ")
    name, _, value = parameter.partition("=")
    params = {name: float(value) if value[0].isdigit() else value} if parameter else {}
    return Reading(metric).with_params(**params)
