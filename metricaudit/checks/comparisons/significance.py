"""Whether what a report says of two models is what a paired test finds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from metricaudit.checks.case import Case
from metricaudit.checks.comparisons.claimed_wins import Contest, contests, unplaced
from metricaudit.checks.comparisons.gaps import Gap, advantage, both_scores, gap_between
from metricaudit.checks.findings import Finding, NotChecked
from metricaudit.core.phrasing import p_value
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.paired import TEST_TITLES, holm, paired_test
from metricaudit.verify.comparing.differences import named_test

# A bootstrap with another seed may land this many times above or below our p.
_BOOTSTRAP_MARGIN = 2


def false_significance(case: Case) -> Iterator[Finding]:
    results, reason = case.predictions(), unplaced(case)
    for contest in contests(case):
        if "negation" not in contest.cues and _is_behind(case, contest):
            scores = both_scores(results, contest.readings[0], contest.loser)
            yield contest.finding(
                f"{contest.winner} is said to beat {contest.loser}, but has {scores}",
                "Correct the sentence, or name the metric and data on which it holds.",
            )
        elif test := _cited_test(contest):
            try:
                yield from _disagreement(case, contest, test)
            except NoValue as why:
                reason = str(why)
    if reason:
        raise NotChecked(reason)


def _cited_test(contest: Contest) -> str | None:
    """The test that a claim of significance rests on, if it can be run as the author ran it."""
    is_plain = "significant" in contest.cues and "adjusted" not in contest.cues
    return named_test(contest.cues) if is_plain else None


def _disagreement(case: Case, contest: Contest, name: str) -> Iterator[Finding]:
    results, alpha = case.predictions(), case.options["alpha"]
    tests = [paired_test(results, own, contest.loser, name) for own in contest.readings]
    forms = [p for test in tests for p in (test.p_value, *test.other_p_values)]
    margin = _BOOTSTRAP_MARGIN if name == "bootstrap" else 1
    is_denied = "negation" in contest.cues
    if max(forms) < alpha / margin if is_denied else min(forms) >= alpha * margin:
        yield contest.finding(
            f"the difference between {contest.winner} and {contest.loser} is called "
            f"{'not significant' if is_denied else 'significant'}, but {TEST_TITLES[name]} gives "
            f"{p_value(tests[0].p_value)}",
            "Report what the test finds.",
        )


def _is_behind(case: Case, contest: Contest) -> bool:
    """Whether the other model is ahead on every reading that may be meant."""
    results, readings = case.predictions(), list(contest.readings)
    if not contest.comparison.reading.metric:
        if contest.comparison.loser is None:
            return False
        own = (verdict.reading for verdict in case.reported if verdict.is_accepted)
        readings += [reading for reading in own if reading.model == contest.winner]
    # The pooled value and the mean over folds can favour different models.
    for parts in ([reading] for reading in readings), map(results.folds, contest.readings):
        for part in filter(None, parts):
            leads = [advantage(results, reading, contest.loser) for reading in part]
            if None in leads or sum(filter(None, leads)) >= 0:
                return False
    return True


def unsupported_comparison(case: Case) -> Iterator[Finding]:
    results, reason = case.predictions(), unplaced(case)
    named = {own.location for own in case.findings if own.rule == "false-significance"}
    gap_of = cache(partial(gap_between, results))
    tested: list[tuple[Contest, Gap]] = []
    for contest in contests(case):
        is_settled = contest.comparison.location in named or _cited_test(contest)
        if not is_settled and contest.cues.isdisjoint({"hedge", "negation"}):
            try:
                gaps = (gap_of(own, contest.loser) for own in contest.readings)
                tested.append((contest, min(gaps, key=_doubt)))
            except NoValue as why:
                reason = str(why)
    distinct = list(dict.fromkeys(gap for _, gap in tested))
    adjusted = dict(zip(distinct, holm(list(map(_doubt, distinct))), strict=True))
    for contest, gap in tested:
        if adjusted[gap] >= case.options["alpha"]:
            yield _unsupported(case, contest, gap, adjusted[gap])
    if reason:
        raise NotChecked(reason)


def _doubt(gap: Gap) -> float:
    """The p-value, where a gap in the wrong direction is no evidence however sure it is."""
    return gap.p_value if gap.test.advantage > 0 else 1


def _unsupported(case: Case, contest: Contest, gap: Gap, adjusted: float) -> Finding:
    test = gap.test
    message = (
        f"the data do not show that {contest.winner} beats {contest.loser}: "
        f"{both_scores(case.predictions(), test.reading, contest.loser, *test.fold_means)}"
    )
    if test.advantage < 0:
        return contest.finding(message, "Name the metric on which it is ahead, if there is one.")
    evidence = f"{gap.test_title}, {p_value(test.p_value)}"
    if gap.p_value < case.options["alpha"]:
        evidence += f", {adjusted:.3f} after Holm's adjustment"
    help = "Say that they are comparable, or give the difference with its interval"
    help += " from `metricaudit compare`." if case.evaluation else "."
    return contest.finding(f"{message} ({evidence})", help)
