from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from metricaudit.auditing import run_audit
from metricaudit.checks.audit import Audit
from metricaudit.checks.pages import page
from metricaudit.checks.settings import Choices
from metricaudit.cli import COULD_NOT_AUDIT, FINDINGS
from metricaudit.cli.console import collecting, say, with_clear_errors
from metricaudit.cli.inputs import PolicyFile, read_policy
from metricaudit.cli.reporting import Format, report
from metricaudit.core.errors import AuditError
from metricaudit.core.source import Source
from metricaudit.discover.targets.paths import Target, find_target
from metricaudit.output.outcome import Outcome
from metricaudit.output.result import summary_of
from metricaudit.output.terminal import problem_lines

FailOn = Literal["error", "warning", "never"]

_FAILING = {"error": ["error"], "warning": ["error", "warning"], "never": []}


@with_clear_errors
def check(
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...",
            help="Manifests, folders or reports. Default: this project.",
        ),
    ] = None,
    predictions: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Check the reports against this file, with no manifest."),
    ] = None,
    format: Annotated[Format, Option(help="How to print the result.")] = "text",
    select: Annotated[
        list[str] | None, Option(metavar="RULES", help="Run only these rules.")
    ] = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="RULES", help="Leave out these rules.")
    ] = None,
    fail_on: Annotated[
        FailOn, Option(help="The mildest finding that gives exit status 1.")
    ] = "error",
    draft: Annotated[
        bool, Option("--draft", help="Make checklist and choice-of-metric errors warnings.")
    ] = False,
    allow_missing_predictions: Annotated[
        bool,
        Option(
            "--allow-missing-predictions", help="Audit the text alone if predictions are absent."
        ),
    ] = False,
    cross_check: Annotated[
        bool,
        Option(
            "--cross-check", help="Recompute with scikit-learn too, and fail on any difference."
        ),
    ] = False,
    changed: Annotated[
        bool, Option("--changed", help="For hooks: audit the manifests that govern these files.")
    ] = False,
    watch: Annotated[
        bool, Option("--watch", help="Audit again whenever a file changes, until Ctrl-C.")
    ] = False,
    policy: PolicyFile = None,
    fix: Annotated[
        bool, Option("--fix", help="Name variants in Markdown, LaTeX and text reports.")
    ] = False,
    unsafe_fixes: Annotated[
        bool, Option("--unsafe-fixes", help="With --fix or --diff: replace wrong numbers too.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Show the fixes, and change nothing.")] = False,
    verbose: Annotated[
        bool, Option("--verbose", "-v", help="List notes, every claim, and the rules not checked.")
    ] = False,
) -> None:
    """Check a report's numbers and its method."""
    sources = [Source.at(path) for path in paths or ()]

    def audit() -> Outcome:
        outcome = Outcome()
        with collecting(outcome.problems):
            choices = Choices(
                _rules(select),
                _rules(ignore),
                draft,
                read_policy(policy),
                allow_missing_predictions,
                cross_check,
            )
            targets = sources or [Source.at(".")]
            if changed:
                from metricaudit.discover.targets.changed_files import affected_manifests

                policy_file = Source.at(policy) if policy else None
                targets = affected_manifests(sources, outcome.own_notices, policy_file)
            finders = [partial(find_target, source) for source in targets]
            if predictions:
                finders = [partial(_guess, targets, predictions)]
            _audit_each(finders, choices, outcome)
        return outcome

    def run(after_fixing: Callable[[], None] = lambda: None) -> int:
        outcome = audit()
        if diff or fix:
            from metricaudit.cli.fixing import apply_fixes, show_fixes
        if diff:
            show_fixes(outcome.audits, unsafe_fixes)
        elif fix:
            with collecting(outcome.problems):
                if apply_fixes(list(filter(_is_on_disk, outcome.audits)), unsafe_fixes):
                    after_fixing()
                    outcome = audit()
        elif unsafe_fixes and not fix:
            say(["--unsafe-fixes does nothing without --fix or --diff."], is_error=True)
        counts = summary_of(outcome.audits).findings
        has_failed = any(counts[severity] for severity in _FAILING[fail_on])
        if not diff:
            report(outcome, format, verbose, has_failed)
        if outcome.problems:
            say(problem_lines(outcome.problems), is_error=True)
            return COULD_NOT_AUDIT
        return FINDINGS if has_failed else 0

    if not watch:
        raise typer.Exit(run())
    if changed:
        raise AuditError("--watch does not go with --changed", help="Leave out one of them.")
    _rules([*(select or ()), *(ignore or ())])  # no change to a file would mend an unknown rule
    named = [Source.at(path) for path in (*(predictions or ()), policy) if path]
    from metricaudit.cli.watching import keep_auditing

    keep_auditing(run, sources or [Source.at(".")], named)


def _rules(lists: list[str] | None) -> list[str]:
    names = (name.strip() for name in ",".join(lists or ()).split(","))
    return [page(name).name for name in names if name]


def _guess(paths: Sequence[Source], predictions: Sequence[str]) -> Target:
    from metricaudit.discover.targets.guessed import guessed_target

    if not paths or any(path.is_folder() or path.suffix in (".yaml", ".yml") for path in paths):
        help = "Run `metricaudit check REPORT --predictions FILE`."
        raise AuditError("--predictions goes with a report, not a manifest or a folder", help=help)
    return guessed_target(Source.at("."), paths, [Source.at(path) for path in predictions])


def _audit_each(
    finders: Sequence[Callable[[], Target]], choices: Choices, outcome: Outcome
) -> None:
    """One path that cannot be audited does not stop the others."""
    audited: set[tuple[Source, ...]] = set()
    for find in finders:
        with collecting(outcome.problems):
            target = find()
            if target.sources not in audited:
                audited.add(target.sources)
                outcome.audits.append(run_audit(target, choices))
    outcome.problems[:] = dict.fromkeys(outcome.problems)


def _is_on_disk(audit: Audit) -> bool:
    """A fix to a report as git holds it would overwrite the author's later work."""
    files = (file for report in audit.documents for file in (report.source, *report.included))
    return not any(file.is_stored for file in files)
