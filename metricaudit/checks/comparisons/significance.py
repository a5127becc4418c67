"""Whether what a report says of two models is what a paired test finds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from metricaudit.checks.case import Case
from metricaudit.checks.comparisons.claimed_wins import ClaimedWin, claimed_wins, why_unbound
from metricaudit.checks.comparisons.gaps import Gap, advantage, both_scores, gap_between
from metricaudit.checks.findings import Finding, NotChecked
from metricaudit.core.phrasing import p_value
from metricaudit.metrics.tallies import NoValue
from metricaudit.metrics.uncertainty.paired import TEST_TITLES, holm, paired_test
from metricaudit.verify.comparing.differences import named_test

# A bootstrap with another seed may land this many times above or below our p.
_BOOTSTRAP_MARGIN = 2


def false_significance(case: Case) -> Iterator[Finding]:
    results, reason = case.predictions(), why_unbound(case)
    for win in claimed_wins(case):
        if "negation" not in win.cues and _is_behind(case, win):
            scores = both_scores(results, win.readings[0], win.loser)
            yield win.finding(
                f"{win.winner} is said to beat {win.loser}, but has {scores}",
                "Correct the sentence, or name the metric and data on which it holds.",
            )
        elif test := _cited_test(win):
            try:
                yield from _disagreement(case, win, test)
            except NoValue as why:
                reason = str(why)
    if reason:
        raise NotChecked(reason)


def _cited_test(win: ClaimedWin) -> str | None:
    """The test that a claim of significance rests on, if it can be run as the author ran it."""
    is_plain = "significant" in win.cues and "adjusted" not in win.cues
    return named_test(win.cues) if is_plain else None


def _disagreement(case: Case, win: ClaimedWin, name: str) -> Iterator[Finding]:
    results, alpha = case.predictions(), case.options["alpha"]
    tests = [paired_test(results, reading, win.loser, name) for reading in win.readings]
    p_values = [p for test in tests for p in (test.p_value, *test.other_p_values)]
    margin = _BOOTSTRAP_MARGIN if name == "bootstrap" else 1
    is_denied = "negation" in win.cues
    is_contradicted = (
        max(p_values) < alpha / margin if is_denied else min(p_values) >= alpha * margin
    )
    if is_contradicted:
        yield win.finding(
            f"the difference between {win.winner} and {win.loser} is called "
            f"{'not significant' if is_denied else 'significant'}, but {TEST_TITLES[name]} gives "
            f"{p_value(tests[0].p_value)}",
            "Report what the test finds.",
        )


def _is_behind(case: Case, win: ClaimedWin) -> bool:
    """Whether the other model is ahead on every reading that may be meant."""
    results, readings = case.predictions(), list(win.readings)
    if not win.comparison.reading.metric:
        if win.comparison.loser is None:
            return False
        accepted = (verdict.reading for verdict in case.reported if verdict.is_accepted)
        readings += [reading for reading in accepted if reading.model == win.winner]
    # The pooled value and the mean over folds can favour different models.
    pooled = [[reading] for reading in readings]
    for parts in filter(None, chain(pooled, map(results.folds, win.readings))):
        leads = [advantage(results, reading, win.loser) for reading in parts]
        if None in leads or sum(filter(None, leads)) >= 0:
            return False
    return True


def unsupported_comparison(case: Case) -> Iterator[Finding]:
    results, reason = case.predictions(), why_unbound(case)
    named = {finding.location for finding in case.findings if finding.rule == "false-significance"}
    gap_of = cache(partial(gap_between, results))
    tested: list[tuple[ClaimedWin, Gap]] = []
    for win in claimed_wins(case):
        is_settled = win.comparison.location in named or _cited_test(win)
        if not is_settled and win.cues.isdisjoint({"hedge", "negation"}):
            try:
                gaps = (gap_of(reading, win.loser) for reading in win.readings)
                tested.append((win, min(gaps, key=_p_of_win)))
            except NoValue as why:
                reason = str(why)
    distinct = list(dict.fromkeys(gap for _, gap in tested))
    adjusted = dict(zip(distinct, holm(list(map(_p_of_win, distinct))), strict=True))
    for win, gap in tested:
        if adjusted[gap] >= case.options["alpha"]:
            yield _unsupported(case, win, gap, adjusted[gap])
    if reason:
        raise NotChecked(reason)


def _p_of_win(gap: Gap) -> float:
    """The p-value, where a gap in the wrong direction is no evidence however sure it is."""
    return gap.p_value if gap.test.advantage > 0 else 1


def _unsupported(case: Case, win: ClaimedWin, gap: Gap, adjusted: float) -> Finding:
    test = gap.test
    message = (
        f"the data do not show that {win.winner} beats {win.loser}: "
        f"{both_scores(case.predictions(), test.reading, win.loser, *test.fold_means)}"
    )
    if test.advantage < 0:
        return win.finding(message, "Name the metric on which it is ahead, if there is one.")
    evidence = f"{gap.test_title}, {p_value(test.p_value)}"
    if gap.p_value < case.options["alpha"]:
        evidence += f", {adjusted:.3f} after Holm's adjustment"
    help = "Say that they are comparable, or give the difference with its interval"
    help += " from `metricaudit compare`." if case.evaluation else "."
    return win.finding(f"{message} ({evidence})", help)
