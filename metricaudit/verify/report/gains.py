"""A gain in a sentence, held against the two values that the sentence gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, permutations, takewhile

from metricaudit.claims.sheets.cues import cue
from metricaudit.claims.sheets.model import Number, Remark
from metricaudit.verify.report.changes import Change, divides_by_new, follows, nearest_change
from metricaudit.verify.report.slips import Slip

_LONGEST_JOINT = 45  # characters between the two ends of a change
_LONGEST_LINK = 12  # tokens between a change and its gain
_MOST_VALUES = 16


def gain_slips(remark: Remark, earlier: Sequence[Number]) -> Iterator[Slip]:
    """`earlier` are the values of the sentence before."""
    gains = [gain for gain in remark.gains if gain not in remark.bounds]
    for new, old, is_joined in _pairs(remark) if gains else ():
        shares = [one for one in remark.values if one.printed.percent and one not in (new, old)]
        if any(follows(stated, new, old) for stated in (*gains, *shares)):
            continue
        for gain in gains:
            change = nearest_change(gain, new, old)
            # Whole numbers may be sizes or settings, and a far gain may be in another metric.
            is_tied = is_joined and _is_linked(gain, new, old, remark)
            is_whole = min(new.step, old.step) >= 1
            is_plausible = change.is_near(gain) or (is_tied and new.printed.digits > 2)
            is_plausible &= bool(remark.metrics) or not is_whole
            is_plausible &= gain.step < 1 or gain.unit in (None, "×", new.unit)  # `by 50 hours`
            if not is_plausible or is_tied != is_joined:
                continue
            others = [one for one in (*remark.values, *remark.gains, *earlier) if one is not gain]
            pairs = permutations(others[:_MOST_VALUES], 2)
            if not any(follows(gain, *pair) for pair in pairs if not is_tied or pair != (old, new)):
                yield _slip(gain, change, is_tied)


def _pairs(remark: Remark) -> Iterator[tuple[Number, Number, bool]]:
    """The new and the old value, and whether the words join them as the ends of one change."""
    values = [value for value in remark.values if value not in remark.bounds]
    joined = False
    for first, second in pairwise(values):
        joint = remark.sentence.text.value[first.spot.end : second.spot.start]
        is_alike = first.unit == second.unit or not first.unit
        if len(joint) > _LONGEST_JOINT or not is_alike or _breaks(remark, first, second):
            continue
        if cue("then").search(joint[-8:]):
            joined = True
            yield second, first, True
        elif cue("versus").search(joint):
            joined = True
            yield first, second, True
    decimals = [value for value in values if value.step < 1]
    if not joined and len(decimals) == 2 and len(remark.gains) == 1 and len(remark.metrics) < 2:
        first, second = decimals
        if (first.step, first.unit) == (second.step, second.unit) and not _breaks(
            remark, first, second
        ):
            yield first, second, False


def _is_linked(gain: Number, new: Number, old: Number, remark: Remark) -> bool:
    """Whether the gain stands next to the pair, in the same clause."""
    first, last = sorted((new, old), key=lambda number: number.spot.start)
    ends = (gain, first) if gain.spot.start < first.spot.start else (last, gain)
    between = remark.between(*ends)
    is_next = not any(token.kind == "figure" for token in between)
    if not is_next or len(between) > _LONGEST_LINK or _breaks(remark, *ends):
        return False
    # In `going from 6 to 12 layers lifts it by 2.1`, the pair is the cause of the change.
    lead = takewhile(lambda token: not token.is_("separator") and not token.opens, between)
    if any(token.is_("moves", "reports") for token in lead):
        return False
    if ends[0] is gain:
        return not any(token.key in ("when", "if", "as") for token in between)
    # After the pair, a rival, a metric or an `on …` of its own makes it another change.
    beaten = dropwhile(lambda token: not token.is_("beats", "trails"), between)
    if any(token.is_unknown or token.is_("model") for token in beaten):
        return False
    after = takewhile(lambda token: not token.is_("separator"), remark.between(gain, None))
    has_own_scope = any(token.is_("restricts") or token.key == "to" for token in after)
    return not has_own_scope and not any(token.is_("metric") for token in between[:-3])


def _breaks(remark: Remark, first: Number, second: Number) -> bool:
    between = remark.between(first, second)
    return any(token.is_("new_clause") or token.key in ("and", "or") for token in between)


def _slip(gain: Number, change: Change, is_joined: bool) -> Slip:
    new, old = change.new, change.old
    cause = ", which divides by the new value" if divides_by_new(gain, new, old) else ""
    is_plain = change.is_near(gain) and change.is_well_beyond_rounding(gain)
    return Slip(
        "difference",
        gain,
        f"the change from {old.text} to {new.text} is {change.shown(gain)}, not {gain.text}{cause}",
        change.arithmetic(gain),
        (new, old),
        is_certain=is_joined and not cause and is_plain and new.step < 1,
    )
