"""What `check` prints, in each format."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Literal

from metricaudit.cli.console import inform, say, say_json
from metricaudit.output.outcome import Outcome
from metricaudit.output.result import result_of
from metricaudit.output.terminal import audit_lines

Format = Literal["text", "json", "sarif", "github"]


def report(outcome: Outcome, format: Format, verbose: bool, has_failed: bool) -> None:
    if format == "sarif":
        from metricaudit.output.hosts.sarif import sarif

        say_json(sarif(outcome))
    elif format == "github":
        from metricaudit.output.hosts.github import github_lines
        from metricaudit.output.hosts.job_summary import job_summary

        say(github_lines(outcome))
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(path, "a", encoding="utf-8") as file:
                file.write(job_summary(outcome, has_failed))
    elif format == "json" and (outcome.audits or not outcome.problems):
        say_json(replace(result_of(outcome.audits), notices=outcome.notices).to_dict())
    else:
        inform(outcome.own_notices)
        if outcome.audits:
            say(audit_lines(outcome.audits, verbose))
