"""Whether a number that matches nothing differs from its log, or was never logged."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence, Set

from metricaudit.claims import doubts
from metricaudit.claims.context.scope import HELD_OUT, OURS
from metricaudit.claims.doubts import Doubt, Grade
from metricaudit.claims.lexing.sentences import Sentence
from metricaudit.claims.statements import Claim
from metricaudit.core.grouping import grouped
from metricaudit.documents.model import Heading, Paragraph
from metricaudit.evidence.logs.model import Log
from metricaudit.evidence.logs.words import is_one_of
from metricaudit.metrics.registry import metric_of
from metricaudit.verify.logs.agreement import gap, is_stored_form
from metricaudit.verify.logs.names import families_in, lexed, name_of, said, spellings
from metricaudit.verify.logs.options import Option
from metricaudit.verify.logs.series import Series
from metricaudit.verify.logs.trials import Pairing, Run, Trial
from metricaudit.verify.verdicts import Verdict

_NAMES_A_SUBJECT = (doubts.QUALIFIER.id, doubts.UNKNOWN_SUBJECT.id, doubts.MODEL_VARIANT.id)
_NAMES_A_MODEL_OR_CLASS = (
    doubts.UNDECLARED_MODEL.id,
    doubts.UNDECLARED_CLASS.id,
    doubts.MODEL_VARIANT.id,
    doubts.QUALIFIER.id,
)
_MILD = (doubts.FOLLOWS_ON.id, doubts.FAR_METRIC.id, doubts.STARTING_VALUE.id)
_REVALIDATION_NOISE = 0.025
_FAR = 0.25
_SLIP = 0.1  # a lone number that is farther than this from the log is likely another result


class Disagreements:
    """What the numbers that agree show about the others of one report."""

    def __init__(
        self,
        trials: Sequence[Trial],
        accepted: Mapping[Claim, Pairing],
        runs: Mapping[Hashable, Sequence[Run]],
    ) -> None:
        self._runs, self._accepted = runs, accepted
        self._groups = grouped(trials, lambda trial: trial.claim.group)
        # Words under which a log's numbers are given, though its keys do not hold them.
        self._learned: dict[Log, set[str]] = defaultdict(set)
        self._quoted: dict[Series, list[Claim]] = defaultdict(list)
        for trial in trials:
            if (pairing := accepted.get(trial.claim)) and trial.claim.relation in ("=", "~"):
                series = pairing.option.series
                self._quoted[series].append(trial.claim)
                if trial.is_telling or pairing.run in runs[trial.claim.group]:
                    self._learned[series.log] |= _unsaid(_subject(trial) | _topic(trial), series)
        models = {trial.claim.reading.model for trial in trials} - {None, OURS}
        self._only_model = _pieces(*models) if len(models) == 1 else frozenset()
        self._project = _title_pieces(trials[0].claim) if trials else frozenset()
        agreeing = (trial for trial in trials if trial.claim in accepted and trial.is_telling)
        self._beside = defaultdict(list, grouped(agreeing, lambda trial: trial.claim.position))
        self._failing = [trial for trial in trials if trial.claim not in accepted]

    def find(self) -> dict[Claim, Pairing]:
        rivals = {trial: rival for trial in self._failing if (rival := self._rival(trial))}
        found = {trial: rival for trial, rival in rivals.items() if self._is_tied(trial, rival)}
        if rivals and not found and not self._accepted:
            # The logs are there because the report is about them.
            nearest = min(rivals, key=lambda trial: gap(trial.claim, rivals[trial].entry))
            found = {t: rivals[t] for t in self._groups[nearest.claim.group] if t in rivals}
        return {trial.claim: rival for trial, rival in found.items()}

    def _rival(self, trial: Trial) -> Pairing | None:
        """The logged number that the claim would be, if it is in the log at all."""
        claim = trial.claim
        is_others = claim.doubt.grade == Grade.FOREIGN and claim.doubt != doubts.TRAINING_LOG
        if is_others or _is_progress(claim) or claim.relation not in ("=", "~") or not trial.meant:
            return None
        best = dict.fromkeys(pairing.option for pairing in trial.meant)
        runs = self._runs[claim.group]
        pairings = trial.meant if trial.wording.steps else trial.in_runs(runs)
        shared = [pairing for pairing in pairings if pairing.run in runs and pairing.option in best]
        if not shared and (trial.agrees_with_meant or _has_parts(trial, list(best))):
            return None
        starts = [Pairing(option, option.series.entries[0]) for option in best]
        candidates = shared or [*trial.meant, *([] if trial.wording.steps else starts)]
        rank = candidates[0].option.rank
        rival = min(
            (pairing for pairing in candidates if pairing.option.rank == rank),
            key=lambda pairing: gap(claim, pairing.entry),
        )
        if rival in trial.matches:
            return None
        log = rival.option.series.log
        is_final = log.is_revalidated and not trial.wording.steps
        if is_final and any(gap(claim, one.entry) < _REVALIDATION_NOISE for one in trial.meant):
            return None
        if log.is_summary and "best" in claim.cues:
            return None
        return rival if log.is_complete or shared or trial.wording.steps else None

    def _is_tied(self, trial: Trial, rival: Pairing) -> bool:
        """Whether the claim and the logged number are the same result."""
        claim, series = trial.claim, rival.option.series
        ours = families_in(trial.wording.own) or families_in(trial.wording.titles | self._project)
        theirs = families_in(series.pieces)
        if self._is_taken(claim, series) or (ours and theirs and ours.isdisjoint(theirs)):
            return False
        together = self._groups[claim.group]
        agreeing = [self._accepted[t.claim] for t in together if t.claim in self._accepted]
        has_witness = any(pairing.option.series.log is series.log for pairing in agreeing)
        is_slip = gap(claim, rival.entry) < _SLIP and len(together) - len(agreeing) < 3
        is_elsewhere = any(other.group != claim.group for other in self._quoted[series])
        known = self._learned[series.log] | self._only_model | self._project
        if "the_model" in claim.cues:
            known |= _pieces(claim.reading.model)
        if unknown := _unsaid(_subject(trial), series) - known:
            is_named = _names_subject(trial, rival, unknown) and not is_elsewhere
            # In a sentence, most words that we do not know narrow nothing.
            is_loose = isinstance(claim.group, Sentence) and not unknown & _stated(claim)
            is_loose = is_loose or (not is_elsewhere and self._is_nameless_run(trial, series))
            if not is_named and not (is_loose and is_slip):
                return False
        if has_witness:
            return True
        if trial.wording.measure and gap(claim, rival.entry) > _FAR:
            return False  # we know neither its unit nor its definition
        if claim.doubt.grade > Grade.FIRM and claim.doubt.id not in _NAMES_A_SUBJECT:
            is_dated = bool(trial.wording.steps) and not _is_printed(claim)
            return is_dated or (is_slip and claim.doubt.id in _MILD)
        return is_slip or not (is_elsewhere and _unsaid(_topic(trial), series) - known)

    def _is_nameless_run(self, trial: Trial, series: Series) -> bool:
        """Whether the other rows of its table are the sibling runs, which no key names either."""
        for other in self._beside[trial.claim.position]:
            pairing = self._accepted[other.claim]
            theirs = pairing.option.series
            if theirs.log is not series.log and theirs.entries[0].names == series.entries[0].names:
                return not pairing.option.named
        return False

    def _is_taken(self, claim: Claim, series: Series) -> bool:
        """Whether the report gives the logged number as something that this claim is not."""
        for other in () if series.is_history else self._quoted[series]:
            is_beside = other.group == claim.group or (
                other.position == claim.position and not isinstance(claim.group, Sentence)
            )
            splits = {other.reading.split or "test", claim.reading.split or other.reading.split}
            if is_beside or (not series.reading.split and len(splits - {HELD_OUT, None}) > 1):
                return True
        return False


def settles_doubt(trial: Trial, verdict: Verdict) -> bool:
    """Whether the log has the recomputed value under the claim's words, so that only it differs."""
    is_guess = verdict.doubt.id == doubts.GUESSED.id
    # A notebook shows earlier runs too.
    if trial.matches or _is_in_notebook(trial.claim) or verdict.recomputed is None:
        return False
    return any(
        is_stored_form(pairing.entry, verdict.recomputed)
        and (is_guess or names_doubted(pairing, verdict.doubt))
        for pairing in trial.meant
    )


def names_doubted(pairing: Pairing, doubt: Doubt) -> bool:
    """Whether a logged number stands under the very words that the predictions don't know."""
    words = _pieces(doubt.detail) if doubt.id in _NAMES_A_MODEL_OR_CLASS else frozenset()
    return bool(words) and not _unsaid(words, pairing.option.series)


def _has_parts(trial: Trial, best: Sequence[Option]) -> bool:
    """Whether its measure names a group, as `bigbench` does, of which the log has the parts."""
    logs = {option.series.log for option in best}
    return bool(trial.wording.measure) and len(best) > 2 * len(logs)


def _subject(trial: Trial) -> frozenset[str]:
    """The words that narrow, or may narrow, what a claim is about."""
    claim = trial.claim
    detail = claim.doubt.detail if claim.doubt.id in _NAMES_A_SUBJECT else None
    unknown = _pieces(detail) | (_pieces(*claim.context) & trial.wording.own)
    return (_stated(claim) | unknown) - set(trial.wording.measure)


def _stated(claim: Claim) -> frozenset[str]:
    reading = claim.reading
    cut = None if reading.threshold is None else f"{reading.threshold:g}"
    parts = reading.model, reading.label, reading.slice, reading.fold, reading.param("run")
    variant = None if metric_of(reading).has_variants else reading.variant
    return _pieces(*parts, cut) | {variant} if variant else _pieces(*parts, cut)


def _is_printed(claim: Claim) -> bool:
    """A README often shows what a run would print."""
    document = claim.position.document
    block = document.blocks[claim.position.block] if document else None
    return isinstance(block, Paragraph) and block.role == "printed"


def _is_progress(claim: Claim) -> bool:
    """What a trainer printed in a notebook is a log itself, and nobody's statement."""
    return "log" in claim.cues and _is_in_notebook(claim)


def _is_in_notebook(claim: Claim) -> bool:
    document = claim.position.document
    return document is not None and document.source.suffix == ".ipynb"


def _title_pieces(claim: Claim) -> frozenset[str]:
    """A document's title names the whole project, so its words narrow nothing."""
    blocks = claim.position.document.blocks if claim.position.document else ()
    first = next((block for block in blocks if isinstance(block, Heading)), None)
    return _pieces(first.text.value) if first and first.level == 1 else frozenset()


def _topic(trial: Trial) -> frozenset[str]:
    """The words of the titles above it that tell it from other passages."""
    return _pieces(*trial.claim.context)


def _pieces(*texts: object) -> frozenset[str]:
    names = (name_of(lexed(str(text))) for text in texts if text not in (None, OURS))
    pieces = (piece for name in names for piece in name)
    return frozenset(piece for piece in pieces if not is_one_of(piece, "first", "last"))


def _unsaid(pieces: frozenset[str], series: Series) -> set[str]:
    known = spellings((*series.names, *series.run_names))
    return {piece for piece in pieces if not said((piece,), known)}


def _names_subject(trial: Trial, rival: Pairing, unknown: Set[str]) -> bool:
    """Words that all its options share name none of them, and only its label names a model."""
    same = [option.series.pieces for option in trial.options if option.is_same]
    named = rival.option.named - frozenset.intersection(*same)
    model = _pieces(trial.claim.reading.model) & unknown
    labels = [name for name in trial.wording.own_names if not model.isdisjoint(name)]
    return any(not named.isdisjoint(label) for label in labels) if labels else bool(named)
