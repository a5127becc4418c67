from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from metricaudit.auditing import run_audit
from metricaudit.checks.audit import Audit
from metricaudit.checks.pages import page
from metricaudit.checks.settings import Choices
from metricaudit.cli.console import COULD_NOT_AUDIT, FINDINGS, say, say_json, with_clear_errors
from metricaudit.cli.fixing import apply_fixes, show_fixes
from metricaudit.cli.inputs import PolicyFile, read_policy
from metricaudit.core.errors import AuditError, Problem
from metricaudit.core.source import Source
from metricaudit.discover.targets.changed_files import affected_manifests
from metricaudit.discover.targets.paths import Target, find_target
from metricaudit.output.annotations import github_lines, sarif
from metricaudit.output.result import result_of, summary_of
from metricaudit.output.terminal import audit_lines, claims_sentence, problem_lines

Format = Literal["text", "json", "sarif", "github"]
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
    """Check a report's numbers against its predictions, and its method against the rules."""
    choices = Choices(
        _rules(select),
        _rules(ignore),
        draft,
        read_policy(policy),
        allow_missing_predictions,
        cross_check,
    )
    sources = [Source.at(path) for path in paths or ()]
    if changed:
        sources = affected_manifests(sources)
    elif not sources:
        sources = [Source.at(".")]
    finders = [partial(find_target, source) for source in sources]
    if predictions:
        finders = [partial(_guess, sources, predictions)]
    audits, problems = _audit_each(finders, choices)
    if diff:
        show_fixes(audits, unsafe_fixes)
    elif fix and apply_fixes(audits, unsafe_fixes):
        audits, problems = _audit_each(finders, choices)
    elif unsafe_fixes and not fix:
        say(["--unsafe-fixes does nothing without --fix or --diff."], is_error=True)
    if not diff and (audits or not problems):
        _report(audits, format, verbose)
    if problems:
        say(problem_lines(problems), is_error=True)
        raise typer.Exit(COULD_NOT_AUDIT)
    counts = summary_of(audits).findings
    if any(counts[severity] for severity in _FAILING[fail_on]):
        raise typer.Exit(FINDINGS)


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
    finders: Sequence[Callable[[], Target]], choices: Choices
) -> tuple[list[Audit], list[Problem]]:
    """One path that cannot be audited does not stop the others."""
    audits: dict[tuple[Source, ...], Audit] = {}
    problems: list[Problem] = []
    for find in finders:
        try:
            target = find()
            if target.sources not in audits:
                audits[target.sources] = run_audit(target, choices)
        except AuditError as error:
            problems += error.problems
    return list(audits.values()), list(dict.fromkeys(problems))


def _report(audits: list[Audit], format: Format, verbose: bool) -> None:
    if format == "json":
        say_json(result_of(audits).to_dict())
    elif format == "sarif":
        say_json(sarif(audits))
    elif audits and format == "github":
        say([*github_lines(audits), claims_sentence(audits)])
    elif audits:
        say(audit_lines(audits, verbose))
