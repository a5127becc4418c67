"""Each rule's severity and options: its page, under `extends`, the manifest, `--policy` and flags."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from metricaudit.checks.pages import page
from metricaudit.core.errors import AuditError, Problem, suggest
from metricaudit.manifest.model import Manifest, Policy, RuleSetting
from metricaudit.metrics.registry import METRICS

_DRAFT_FAMILIES = ("checklist", "choice")


@dataclass(frozen=True)
class Choices:
    """What the person who runs the audit has asked for."""

    select: Collection[str] = ()
    ignore: Collection[str] = ()
    draft: bool = False
    policy: Policy = field(default_factory=Policy)
    allow_missing_predictions: bool = False
    cross_check: bool = False
    distrust_guesses: bool = False  # what rests on a guessed manifest is at most a warning


@dataclass(frozen=True)
class Setting:
    severity: str
    options: Mapping[str, Any]
    off_because: str | None = None


def setting_of(rule: str, manifest: Manifest | None, choices: Choices) -> Setting:
    own = page(rule)
    severity, options, off_because = own.severity, dict(own.options), None
    layers = (
        {
            "the policy that the manifest extends": manifest.extends.rules,
            "the manifest": manifest.rules,
        }
        if manifest
        else {}
    )
    for name, rules in {**layers, "the policy": choices.policy.rules}.items():
        layer = rules.get(rule)
        if layer is None:
            continue
        # Turning a rule down is a waiver by another name.
        if (
            name == "the manifest"
            and not allows_waivers(manifest, choices)
            and _is_milder(layer.severity, severity)
        ):
            layer = RuleSetting(layer.location, None, layer.options)
        if name == "the policy" and severity == "off":
            severity = own.severity
        severity, options = layer.severity or severity, options | dict(layer.options)
        off_because = f"turned off in {name}" if layer.severity == "off" else off_because
    if (
        choices.select
        and rule in choices.select
        and severity == "off"
        and "the policy" not in str(off_because)
    ):
        severity = own.severity
    if rule in choices.ignore or (choices.select and rule not in choices.select):
        severity, off_because = "off", "left out on the command line"
    if choices.draft and severity == "error" and own.family in _DRAFT_FAMILIES:
        severity = "warning"
    return Setting(severity, options, off_because if severity == "off" else None)


def allows_waivers(manifest: Manifest | None, choices: Choices) -> bool:
    return choices.policy.allow_waivers and (manifest is None or manifest.extends.allow_waivers)


def check_options(*layers: Mapping[str, RuleSetting]) -> None:
    if problems := [
        p for layer in layers for rule, own in layer.items() for p in _option_problems(rule, own)
    ]:
        raise AuditError.listing(problems)


def _is_milder(severity: str | None, than: str) -> bool:
    order = ("off", "note", "warning", "error")
    return severity is not None and order.index(severity) < order.index(than)


def _option_problems(rule: str, setting: RuleSetting) -> Iterator[Problem]:
    defaults = page(rule).options
    for name, value in setting.options.items():
        if name not in defaults:
            yield Problem(
                f"`{rule}` has no option `{name}`",
                setting.location,
                suggest(name, ["severity", *defaults]),
            )
        elif not isinstance(defaults[name], list):
            if isinstance(value, bool) or not isinstance(value, int | float) or not value >= 0:
                yield Problem(
                    f"`{rule}.{name}` cannot be `{value}`",
                    setting.location,
                    f"Give a number, such as {defaults[name]}.",
                )
        elif not isinstance(value, list):
            yield Problem(
                f"`{rule}.{name}` cannot be `{value}`",
                setting.location,
                "Give a list, such as [recall, specificity].",
            )
        else:
            for metric in (str(own) for own in value if str(own) not in METRICS):
                yield Problem(
                    f"unknown metric `{metric}` in `{rule}.{name}`",
                    setting.location,
                    suggest(metric, METRICS),
                )
