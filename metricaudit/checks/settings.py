"""A rule's severity and options: its page, then `extends`, the manifest, `--policy` and flags."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from metricaudit.checks.findings import SEVERITIES
from metricaudit.checks.pages import page
from metricaudit.core.errors import AuditError, Problem, suggest
from metricaudit.core.resources import metric_key
from metricaudit.manifest.model import Manifest, Policy, RuleSetting
from metricaudit.metrics.registry import METRICS

OFF = "off"

_ADVICE_FAMILIES = ("checklist", "choice")
_GRAVEST_FIRST = (*SEVERITIES, OFF)


@dataclass(frozen=True)
class Choices:
    """What the person who runs the audit has asked for."""

    select: Collection[str] = ()
    ignore: Collection[str] = ()
    draft: bool = False
    policy: Policy = field(default_factory=Policy)
    allow_missing_predictions: bool = False
    cross_check: bool = False
    is_locking: bool = False  # the lock is to be replaced, so it cannot stand for predictions
    is_undeclared: bool = False  # a folder with no manifest, whose author has promised nothing


@dataclass(frozen=True)
class Setting:
    severity: str
    options: Mapping[str, Any]
    off_because: str | None = None
    is_overruled: bool = False  # the policy has set aside what the manifest says
    is_advice: bool = False  # it is an error only where the report says something untrue

    def under(self, layer: RuleSetting | None, name: str) -> Setting:
        if layer is None:
            return self
        changed = replace(self, options={**self.options, **layer.options})
        if layer.severity is None:
            return changed
        why = f"turned off in {name}" if layer.severity == OFF else None
        return replace(changed, severity=layer.severity, off_because=why)


def setting_of(rule: str, manifest: Manifest | None, choices: Choices) -> Setting:
    rule_page, demanded = page(rule), choices.policy.rules.get(rule)
    default = setting = Setting(rule_page.severity, rule_page.options)
    if rule_page.is_optional:
        setting = replace(default, severity=OFF, off_because="off unless it is asked for")
    if manifest:
        setting = setting.under(manifest.extends.rules.get(rule), "the policy under `extends`")
        setting = setting.under(manifest.rules.get(rule), "the manifest")
    if not choices.policy.allow_waivers and not rule_page.is_optional:
        setting = _no_milder(setting, default)
    if demanded:
        setting = _turned_on(setting, default).under(demanded, "the policy")
    if rule in choices.select:
        setting = _turned_on(setting, default)
    if rule in choices.ignore or (choices.select and rule not in choices.select):
        return replace(setting, severity=OFF, off_because="left out on the command line")
    if setting.severity != "error" or rule_page.family not in _ADVICE_FAMILIES:
        return setting
    if choices.draft:
        return replace(setting, severity="warning")
    return replace(setting, is_advice=choices.is_undeclared and demanded is None)


def allows_waivers(manifest: Manifest | None, choices: Choices) -> bool:
    return choices.policy.allow_waivers and (manifest is None or manifest.extends.allow_waivers)


def is_milder(severity: str, than: str) -> bool:
    return _GRAVEST_FIRST.index(severity) > _GRAVEST_FIRST.index(than)


def check_options(*layers: Mapping[str, RuleSetting]) -> None:
    problems = [
        problem
        for layer in layers
        for rule, setting in layer.items()
        for problem in _option_problems(rule, setting)
    ]
    if problems:
        raise AuditError.listing(problems)


def _turned_on(setting: Setting, default: Setting) -> Setting:
    is_off = setting.severity == OFF
    return replace(setting, severity=default.severity, off_because=None) if is_off else setting


def _no_milder(setting: Setting, default: Setting) -> Setting:
    """Turning a rule down, or moving its limits, is a waiver by another name."""
    severity = min(setting.severity, default.severity, key=_GRAVEST_FIRST.index)
    required = {name: value for name, value in setting.options.items() if isinstance(value, list)}
    options = {**default.options, **required}
    is_changed = (severity, options) != (setting.severity, setting.options)
    return Setting(severity, options, is_overruled=is_changed)


def _option_problems(rule: str, setting: RuleSetting) -> Iterator[Problem]:
    defaults, place = page(rule).options, setting.location
    for name, value in setting.options.items():
        if name not in defaults:
            help = suggest(name, ["severity", *defaults])
            yield Problem(f"`{rule}` has no option `{name}`", place, help)
        elif wanted := _wanted_instead(value, defaults[name]):
            yield Problem(f"`{rule}.{name}` cannot be `{value}`", place, f"Give {wanted}.")
        elif isinstance(value, list):
            for metric in map(str, value):
                if metric not in METRICS:
                    message = f"unknown metric `{metric}` in `{rule}.{name}`"
                    yield Problem(message, place, _suggested_metric(metric))


def _wanted_instead(value: Any, default: Any) -> str | None:
    """The kind of value that an option takes, if this is not of that kind."""
    if isinstance(default, list):
        return None if isinstance(value, list) else "a list, such as [recall, specificity]"
    # An option whose default is a fraction is a share, a score or a level.
    most, span = (1, " from 0 to 1") if default < 1 else (math.inf, "")
    is_valid = type(value) in (int, float) and 0 <= value <= most
    return None if is_valid else f"a number{span}, such as {default}"


def _suggested_metric(name: str) -> str | None:
    key = metric_key(name)
    return f"Write `{key}`." if key in METRICS else suggest(name, METRICS)
