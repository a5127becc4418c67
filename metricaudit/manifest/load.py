"""Build the typed manifest from a YAML tree that the schema has passed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from metricaudit.core import limits
from metricaudit.core.errors import AuditError, Problem
from metricaudit.core.location import Location
from metricaudit.core.printed import Printed
from metricaudit.core.reading import Param, Reading
from metricaudit.core.resources import RULES, vocabulary
from metricaudit.core.source import Source
from metricaudit.manifest import model
from metricaudit.manifest.coherence import coherence_problems, scopes, score_names
from metricaudit.manifest.nodes import KeyPath, Tree, parse
from metricaudit.manifest.schema import metric_keys, schema_problems
from metricaudit.manifest.score_names import score_reading
from metricaudit.manifest.syntax import tidied

Data = dict[str, Any]

_MOST_PROBLEMS = 100
_NOT_INHERITED = ("claims", "evaluations")


def load_manifest(source: Source, text: str | None = None) -> model.Manifest:
    text = _read(source) if text is None else text
    tree = _checked_tree(source, "manifest", text)
    data = tree.text
    # Each evaluation gets its own copy of the defaults.
    copies = len(data.get("evaluations", ())) * sum(
        key[:1] != ("evaluations",) for key in tree.places
    )
    limits.enforce(
        copies, limits.YAML_NODES, "values, counting each evaluation's defaults", tree.path
    )
    extends_file = source.parent.child(data["extends"]) if "extends" in data else None
    built_in = built_in_policy(data["extends"], extends_file) if extends_file else None
    if extends_file and not built_in and not extends_file.is_file():
        raise extends_file.not_found(tree.where("extends"))
    return model.Manifest(
        source=source,
        text=text,
        evaluations=tuple(_evaluations(tree)),
        metric_aliases=_metric_aliases(data),
        pins=tuple(_pins(tree)),
        waivers=tuple(_waivers(tree)),
        rules=_rule_settings(tree),
        extends=load_policy(built_in or extends_file) if extends_file else model.Policy(),
        extends_file=None if built_in else extends_file,
    )


def built_in_policy(name: str, own_file: Source) -> Source | None:
    """The policy that ships under this name, unless the user has a file so named."""
    shipped = {path.stem: path for path in (RULES / "policies").glob("*.yaml")}
    return Source.at(shipped[name]) if name in shipped and not own_file.is_file() else None


def load_policy(source: Source) -> model.Policy:
    tree = _checked_tree(source, "policy", _read(source))
    return model.Policy(_rule_settings(tree), tree.typed.get("allow_waivers", True))


def reading_from(data: Data) -> Reading:
    parts = ("variant", "evaluation", "model", "split", "slice", "fold")
    return Reading(
        metric=data.get("metric", ""),
        label=data.get("class"),
        threshold=float(data["threshold"]) if "threshold" in data else None,
        **{part: data[part] for part in parts if part in data},
    ).with_params(**{name: _param(name, text) for name, text in data.get("params", {}).items()})


def _read(source: Source) -> str:
    return tidied(source.read_text(limits.YAML_BYTES))


def _checked_tree(source: Source, kind: str, text: str) -> Tree:
    tree = parse(text, source.name)
    found = chain(tree.problems, schema_problems(tree, kind), coherence_problems(tree))
    if problems := list(islice(found, _MOST_PROBLEMS)):
        raise AuditError.listing(sorted(problems, key=_line))
    return tree


def _line(problem: Problem) -> int:
    return (problem.location and problem.location.line) or 0


def _metric_aliases(top: Data) -> dict[str, tuple[str, ...]]:
    aliases: dict[str, tuple[str, ...]] = {}
    for _, scope in scopes(top):
        for metric, names in scope.get("metric_aliases", {}).items():
            aliases[metric] = aliases.get(metric, ()) + _names(names)
    return aliases


def _pins(tree: Tree) -> Iterator[model.Pin]:
    for prefix, scope in scopes(tree.text):
        defaults = {"evaluation": scope["name"]} if prefix else {}
        for index, pin in enumerate(scope.get("pins", [])):
            yield model.Pin(
                pin["text"], reading_from(defaults | pin), tree.where(*prefix, "pins", index)
            )


def _waivers(tree: Tree) -> Iterator[model.Waiver]:
    for index, waiver in enumerate(tree.text.get("waivers", [])):
        place = tree.where("waivers", index)
        yield model.Waiver(waiver["rule"], waiver["reason"], place, waiver.get("text"))


def _rule_settings(tree: Tree) -> dict[str, model.RuleSetting]:
    settings = {}
    for name, value in tree.typed.get("rules", {}).items():
        options = dict(value) if isinstance(value, dict) else {"severity": value}
        severity = options.pop("severity", None)
        place = tree.where("rules", name)
        settings[name] = model.RuleSetting(place, "off" if severity is False else severity, options)
    return settings


def _evaluations(tree: Tree) -> Iterator[model.Evaluation]:
    top: Data = tree.text
    defaults = {key: value for key, value in top.items() if key not in _NOT_INHERITED}
    evaluations: list[Data] = top.get("evaluations") or [{}]
    for index, stated in enumerate(evaluations):
        prefix: KeyPath = ("evaluations", index) if stated else ()
        data = defaults | stated | {key: _merged(key, top, stated) for key in ("columns", "where")}
        paths = {key: (*prefix, key) if key in stated else (key,) for key in data}
        claims = list(_claims(tree, stated, prefix))
        for claim in _claims(tree, top, ()):
            named = claim.reading.evaluation
            # A claim that names no evaluation is the first one's.
            if (named and named == stated.get("name")) or (not named and index == 0):
                claims.append(claim)
        places = {key: tree.where(*path) for key, path in paths.items()}
        places[""] = tree.where(*prefix or ("task",))
        evaluation = _evaluation(data, places, tuple(claims), tree, paths.get("predictions", ()))
        own_name = stated["name"] if "logs" in stated else None
        yield replace(evaluation, logs=tuple(_logs(tree, data, paths.get("logs", ()), own_name)))


def _evaluation(
    data: Data,
    places: dict[str, Location],
    claims: tuple[model.DeclaredClaim, ...],
    tree: Tree,
    entries_at: KeyPath,
) -> model.Evaluation:
    split = _split(_long_form(data.get("split"), "name"), data["columns"], places.get("split"))
    classes = data.get("classes", {})
    if isinstance(classes, list):
        classes = {label: [] for label in classes}
    primary = _primary(_long_form(data.get("primary"), "metric"), score_names(data))
    return model.Evaluation(
        task=data.get("task"),
        places=places,
        name=data.get("name"),
        aliases=_names(data.get("aliases")),
        positive=data.get("positive"),
        classes={label: _names(names) for label, names in classes.items()},
        primary=primary and replace(primary, reading=_in_task(primary.reading, data)),
        threshold=_threshold(data.get("threshold")),
        split=split,
        baseline=_baseline(data.get("baseline")),
        costly_error=data.get("costly_error"),
        review_capacity=_optional_int(data.get("review_capacity")),
        entries=tuple(
            _entry(entry, data, split, tree.where(*entries_at, index, "file", ""))
            for index, entry in enumerate(data.get("predictions", []))
        ),
        reports=_names(data.get("reports")),
        claims=tuple(replace(claim, reading=_in_task(claim.reading, data)) for claim in claims),
        doubt=data.get("unsure") or None,
        **data.get("detection", {}),
    )


def _in_task(reading: Reading, evaluation: Data) -> Reading:
    """A key may mean another metric in one task, as `map` does."""
    own = vocabulary("task_metrics").get(evaluation.get("task", ""), {})
    keys = {names.get("replaces"): key for key, names in own.items()}
    return reading.but(metric=keys.get(reading.metric, reading.metric))


def _entry(data: Data, evaluation: Data, split: model.Split, place: Location) -> model.Entry:
    return model.Entry(
        files=_names(data["file"]),
        location=place,
        model=data.get("model"),
        aliases=_names(data.get("aliases")),
        split=data.get("split", split.name),
        columns=evaluation["columns"] | data.get("columns", {}),
        truth_files=_names(data.get("truth_file")),
        threshold=_threshold(data.get("threshold", evaluation.get("threshold"))),
        missing=data.get("missing"),
        sheet=data.get("sheet"),
        where={column: _names(kept) for column, kept in _merged("where", evaluation, data).items()},
        values={text: float(value) for text, value in _merged("values", evaluation, data).items()},
    )


def _merged(key: str, outer: Data, inner: Data) -> Data:
    return {**outer.get(key, {}), **inner.get(key, {})}


def _logs(tree: Tree, data: Data, at: KeyPath, evaluation: str | None) -> Iterator[model.LogEntry]:
    given = data.get("logs", [])
    for index, item in enumerate(given if isinstance(given, list) else [given]):
        log = _long_form(item, "file")
        place = tree.where(*at, index, "file", "")
        about = log.get("model"), log.get("split"), log.get("evaluation", evaluation)
        yield model.LogEntry(_names(log["file"]), place, *about)


def _claims(tree: Tree, data: Data, prefix: KeyPath) -> Iterator[model.DeclaredClaim]:
    for index, claim in enumerate(data.get("claims", [])):
        if number := Printed.parse(claim["value"]):
            place = tree.where(*prefix, "claims", index, "value", "")
            yield model.DeclaredClaim(reading_from(claim), number, place)


def _primary(data: Data, scores: list[str]) -> model.Primary | None:
    if not data:
        return None
    reading = reading_from(data)
    if reading.metric in scores or reading.metric not in metric_keys():
        name = next((name for name in scores if name.lower() == reading.metric.lower()), None)
        reading = reading.but(metric="").over(score_reading(name or reading.metric))
    return model.Primary(reading, *map(data.get, ("name", "reason", "decided")))


def _threshold(value: Data | str | None) -> model.Threshold:
    data = _long_form(value, "value")
    cut = data.get("value")
    how: Data = {"chosen_on": data.get("chosen_on"), "reason": data.get("reason")}
    if isinstance(cut, dict):
        return model.Threshold({label: float(text) for label, text in cut.items()}, None, **how)
    if cut is None or cut.lower() == "none":
        return model.Threshold(None, None, cut is not None, **how)
    return model.Threshold(float(cut), Printed.parse(cut), False, **how)


def _split(data: Data, columns: Data, place: Location | None) -> model.Split:
    train = None
    if (rows := data.get("train")) and place:
        train = model.Entry(
            _names(rows["file"]),
            place,
            split="train",
            columns=columns | rows.get("columns", {}),
            sheet=rows.get("sheet"),
        )
    return model.Split(
        name=data.get("name", "test"),
        method=data.get("method"),
        uses=_optional_int(data.get("uses")),
        seed=data.get("seed"),
        prevalence=float(data["prevalence"]) if "prevalence" in data else None,
        train=train,
    )


def _baseline(value: Data | str | None) -> model.Baseline | None:
    if isinstance(value, dict):
        return model.Baseline(value["name"], True, value.get("source"))
    return model.Baseline(value) if value else None


def _long_form(value: Data | str | None, key: str) -> Data:
    return {key: value} if isinstance(value, str) else value or {}


def _names(value: list[str] | str | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value or ())


def _optional_int(text: str | None) -> int | None:
    return None if text is None else int(float(text))


def _param(name: str, text: str) -> Param:
    number = Printed.parse(text)
    if name in ("run", "name") or number is None or number.percent:
        return text
    return float(number.value) if name in ("iou", "beta") else int(number.value)
