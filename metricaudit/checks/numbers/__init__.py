"""Rules that turn verdicts into findings."""

from metricaudit.checks.numbers import in_the_text, locked, logged, recomputed, within_report

RULES = (
    recomputed.wrong_number,
    in_the_text.impossible_number,
    in_the_text.contradictory_numbers,
    recomputed.wrong_count,
    recomputed.wrong_difference,
    within_report.wrong_average,
    within_report.wrong_highlight,
    recomputed.doubtful_number,
    logged.differs_from_log,
    locked.outdated_lock,
    locked.unchecked_number,
    in_the_text.nothing_checked,
    recomputed.loose_rounding,
    recomputed.other_convention,
    in_the_text.unlabelled_spread,
)
