"""Every reason why a number may not be the result that we would compare it with."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, IntEnum


class Grade(IntEnum):
    """How surely the words tie a number to predictions. It never depends on the number."""

    FIRM = 0  # a failure is an error
    LIKELY = 1  # a failure is a warning
    FOREIGN = 2  # it is another's result, and is not compared


class Remedy(Enum):
    """What the author can paste to settle a doubt."""

    ALIAS = "alias"
    PIN = "pin"
    IGNORE = "ignore"
    MANIFEST = "manifest"


@dataclass(frozen=True)
class Doubt:
    id: str
    grade: Grade
    message: str  # `{}` stands for the detail
    remedy: Remedy
    is_of_words: bool = False  # right numbers under the same words show that they change nothing
    detail: str = ""

    def about(self, detail: object) -> Doubt:
        return replace(self, detail=str(detail))

    @property
    def reason(self) -> str:
        return self.message.format(self.detail)


TABLE: dict[str, Doubt] = {}


def _row(id: str, grade: Grade, message: str, remedy: Remedy, is_of_words: bool = False) -> Doubt:
    TABLE[id] = Doubt(id, grade, message, remedy, is_of_words)
    return TABLE[id]


def _foreign(id: str, message: str) -> Doubt:
    return _row(id, Grade.FOREIGN, message, Remedy.PIN)


def _wording(id: str, message: str, remedy: Remedy = Remedy.PIN) -> Doubt:
    return _row(id, Grade.LIKELY, message, remedy, is_of_words=True)


def _likely(id: str, message: str, remedy: Remedy = Remedy.IGNORE) -> Doubt:
    return _row(id, Grade.LIKELY, message, remedy)


# The gravest comes first. Of a number's doubts, only that one is kept.

CITED = _foreign("cited", "it is cited from other work")
SUPPOSED = _foreign("supposed", "it is expected or supposed, not measured")
EARLIER = _foreign("earlier", "it is from an earlier run")
TRAINING_LOG = _foreign("training-log", "it is from a training log")
NOT_HELD = _foreign("not-held", "{}")
OTHER_ROW = _foreign("other-row", "{}, and a number beside it is the one that the predictions give")
UNPLACED_COUNT = _foreign("unplaced-count", "the words do not say that it counts the test set")
UNPAIRED = _foreign("unpaired", "the words do not make it a difference between declared models")
OPERATING_POINT = _foreign("operating-point", "it is at an operating point that we don't know")

DIFFERS_FROM_LOG = _likely("differs-from-log", "it differs from the log")
VALIDATION_FIGURE = _likely("validation-figure", "the log has it as a validation result")
GUESSED = _likely("guessed", "{}", Remedy.MANIFEST)
LOGGED_OTHERWISE = _likely(
    "logged-otherwise", "a log has it, so the file may hold other rows", Remedy.MANIFEST
)
UNACCOUNTED = _likely(
    "unaccounted", "no result in the report matches the predictions, though here {}", Remedy.PIN
)
CHANCE_MATCH = _likely("chance-match", "it matches {}, but the numbers beside it do not")
RIVALS_VALUE = _likely("rivals-value", "it matches only {}, which the words do not name")
OTHER_VERSION = _likely("other-version", "the report gives another value at {}", Remedy.PIN)
OTHER_SET_UP = _likely("other-set-up", "other results match, so `{}` may be another set-up")
REPEATED = _likely("repeated", "it seems to repeat the unchecked number at {}", Remedy.PIN)
OTHER_ROWS = _likely("other-rows", "it seems to be measured on other rows than the predictions")
OTHER_UNIT = _likely("other-unit", "it seems to be in another unit")
OTHER_DEFINITION = _likely("other-definition", "{}")
MISREAD = _likely("misread", "{}")
OPEN_VARIANT = _likely(
    "open-variant", "it is near what the variants {} give, and no neighbour shows which was used"
)
NO_VARIANT = _likely("no-variant", "no value in the report shows which variant of it was used")
ONE_RUN = _likely("one-run", "it may be a mean over folds or runs, which the file does not mark")
OTHER_DATA_SETS = _likely("other-data-sets", "it may be a mean over data sets that we don't hold")
NO_METHOD = _likely("no-method", "the report names no deterministic method for it")
NO_PAIR = _likely("no-pair", "the words do not say which two results it is between")
NO_METRIC = _likely("no-metric", "the words do not say which metric it is", Remedy.PIN)
PARTIAL_COUNT = _likely("partial-count", "it may count something other than the scored rows")
UNNAMED_MATRIX = _likely("unnamed-matrix", "it may not be a confusion matrix")
DENIED = _likely("denied", "the bound may be denied")
QUOTED = _likely("quoted", "it is in a quotation")
STARTING_VALUE = _likely("starting-value", "it is what a result is compared with", Remedy.PIN)

UNDECLARED_MODEL = _wording("undeclared-model", "`{}` is not a declared model", Remedy.ALIAS)
UNDECLARED_CLASS = _wording("undeclared-class", "class `{}` is not declared")
QUALIFIER = _wording("qualifier", "`{}` is a qualifier that we don't know", Remedy.IGNORE)
UNKNOWN_SUBJECT = _wording("unknown-subject", "it may be about `{}`, which we don't know")
MAYBE_CITED = _wording("maybe-cited", "it may be cited from other work")
MAYBE_SUPPOSED = _wording("maybe-supposed", "it may be a target, or supposed and not measured")
MAYBE_EARLIER = _wording("maybe-earlier", "it may be from an earlier run")
TUNING = _wording("tuning", "it may be from tuning, an ablation or a training log")
MAYBE_NOT_HELD = _wording("maybe-not-held", "the text around it allows a reading for which {}")
FOLLOWS_ON = _wording("follows-on", "it may be about what the sentence before describes")
AGREEMENT = _wording("agreement", "the words do not say that it compares predictions with truth")
FAR_METRIC = _wording("far-metric", "its metric is not named next to it")
MODEL_VARIANT = _wording("model-variant", "`{}` may be another version of the model")

SURE = Doubt("", Grade.FIRM, "", Remedy.PIN)

_RANKS = {id: rank for rank, id in enumerate([*TABLE, SURE.id])}


def gravest(*doubts: Doubt) -> Doubt:
    found = SURE
    for doubt in doubts:
        if _RANKS[doubt.id] < _RANKS[found.id]:
            found = doubt
    return found
