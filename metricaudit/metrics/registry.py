"""Every metric, with all that other code may ask about it.

The manifest's schema and the manual's table are written from here, by `docs/make_lists.py`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from metricaudit.core.reading import MEAN_SCORE, PART, SCORING, Param, Reading
from metricaudit.metrics.estimators import (
    calibration,
    detection,
    from_labels,
    from_scores,
    ranking,
    regression,
    stored,
)
from metricaudit.metrics.scored import Scored
from metricaudit.metrics.tallies import Estimator, NoValue

Estimate = Callable[[Scored, Reading], Estimator]

# The two kinds of error, as the manifest's `costly_error` names them.
MISSES, FALSE_ALARMS = "false_negative", "false_positive"


class Needs(Enum):
    """What a metric is computed from. A task has the metrics whose needs it gives."""

    LABELS = auto()  # true classes, one or several per example
    ONE_LABEL = auto()  # exactly one per example
    LABEL_SETS = auto()  # any number per example
    SCORES = auto()  # that should put a class, or what is relevant, above the rest
    RANKED_CLASSES = auto()  # an order of the classes for each example
    RANKED_LIST = auto()  # an order of the examples
    AMOUNTS = auto()
    BOXES = auto()


def _not_recomputed(scored: Scored, reading: Reading) -> Estimator:
    raise NoValue(f"{title(reading)} cannot be recomputed from predictions")


@dataclass(frozen=True, eq=False)
class Metric:
    title: str
    definition: str  # for the manual
    # Without these two, a metric is known by its range and direction, and never recomputed.
    estimator: Estimate = _not_recomputed
    needs: Needs | None = None
    undefined_when: str = "its denominator is 0"

    # Its values.
    low: float = 0
    high: float = 1
    higher_is_better: bool = True
    has_direction: bool = True  # without one, `higher_is_better` is only a guess
    is_share: bool = True  # may be printed as a percentage
    is_out_of_100: bool = False  # and usually is, with no percent sign
    unit_power: int = 0  # 1 if it is in the target's unit, and 2 if in the square of that

    # What a reading of it may state.
    params: tuple[str, ...] = ()
    usual_params: tuple[Mapping[str, Param], ...] = ({},)  # those that `metrics` lists
    has_variants: bool = False  # it is of one class, or an average over classes
    uses_threshold: bool = False

    # What kind of metric it is.
    is_accuracy: bool = False  # the share of answers that are right, or wrong
    is_area: bool = False  # under a curve over all thresholds
    has_parts: bool = False  # it is an F-score whose precision and recall go by its name too
    is_f_score: bool = False
    is_often_averaged: bool = False  # reports give its average even over two classes
    is_objective: bool = False  # whatever training minimises, so its name fits many quantities
    is_mean_loss: bool = False  # the mean of a loss that each row has by itself
    is_per_query: bool = False  # retrieval reports it as a mean over queries
    is_symmetric: bool = True  # swapping truth and prediction is no mistake to look for
    uses_probabilities: bool = False
    needs_queries: bool = False  # on a single list it says little, and has no interval
    sorts_rows: bool = False  # each reading takes a sort of its own, which is slow
    punishes: str | None = None  # MISSES or FALSE_ALARMS, if it sees only one of them

    # Related metrics, by key.
    complement: str | None = None  # this is 1 minus that
    mirror: str | None = None  # this is that, for the other class
    at_k: str | None = None  # what its name means with a k, as in precision@5

    # Uncertainty, and the call that reproduces it.
    paired_test: str | None = None  # the test made for it
    is_given_resampled: bool = False  # its usual library prints the middle of a bootstrap
    no_interval: str | None = None  # why it has none
    function: str | None = None  # in scikit-learn or SciPy

    @property
    def is_at_k(self) -> bool:
        """Whether it looks at the top of a ranked list of examples."""
        return self.needs is Needs.RANKED_LIST


_ABSENT = "the class has no example"
_ALONE = "every example is of this class"
_IRRELEVANT = "nothing is relevant"
_TOP_PLACES = ({"k": 5}, {"k": 10})
_BY_AREA = tuple({"area": area} for area in detection.AREAS[1:])

# Families of metrics, with the traits that their members share.
_overall = partial(Metric, estimator=from_labels.overall, uses_threshold=True)
_agreement = partial(_overall, needs=Needs.ONE_LABEL, low=-1)
_by_class = partial(
    Metric,
    estimator=from_labels.by_class,
    needs=Needs.LABELS,
    has_variants=True,
    uses_threshold=True,
    is_symmetric=False,
)
_f_score = partial(
    _by_class,
    undefined_when="the class is absent and never predicted",
    is_f_score=True,
    is_often_averaged=True,
)
_area = partial(
    Metric,
    estimator=from_scores.area_under_curve,
    needs=Needs.SCORES,
    has_variants=True,
    is_area=True,
)
_loss = partial(Metric, high=math.inf, higher_is_better=False, is_share=False)
_at_k = partial(Metric, estimator=ranking.at_k, needs=Needs.RANKED_LIST, params=("k",))
_by_place = partial(_at_k, is_per_query=True, needs_queries=True, sorts_rows=True)
_correlation = partial(
    Metric,
    estimator=regression.correlation,
    needs=Needs.AMOUNTS,
    undefined_when="the true values or the predictions are all the same",
    low=-1,
)
_coco = partial(
    Metric,
    estimator=detection.coco,
    needs=Needs.BOXES,
    undefined_when="the truth holds no such object",
    params=("iou", "area", "max_dets"),
    no_interval="detections are not resampled",
)
_points = partial(Metric, is_out_of_100=True)
_rouge = partial(_points, is_given_resampled=True, has_parts=True)
_error_share = partial(_points, high=math.inf, higher_is_better=False)
_relative_error = partial(_error_share, needs=Needs.AMOUNTS, usual_params=())
_log_error = partial(
    _loss, needs=Needs.AMOUNTS, undefined_when="a value is −1 or less", usual_params=()
)

METRICS: dict[str, Metric] = {
    "accuracy": _overall(
        "accuracy",
        "The share right. Multilabel: subset accuracy, where every label of a row must be right.",
        needs=Needs.LABELS,
        is_accuracy=True,
        at_k="top_k_accuracy",
        paired_test="mcnemar",
        function="accuracy_score",
    ),
    "balanced_accuracy": _overall(
        "balanced accuracy",
        "The mean recall of the classes in the truth.",
        needs=Needs.ONE_LABEL,
        is_symmetric=False,
        function="balanced_accuracy_score",
    ),
    "error_rate": _overall(
        "error rate",
        "1 − accuracy",
        needs=Needs.LABELS,
        higher_is_better=False,
        is_accuracy=True,
        complement="accuracy",
        paired_test="mcnemar",
        function="zero_one_loss",
    ),
    "hamming_loss": _overall(
        "Hamming loss",
        "The share of single labels that are wrong.",
        estimator=from_labels.hamming_loss,
        needs=Needs.LABEL_SETS,
        higher_is_better=False,
        function="hamming_loss",
    ),
    "precision": _by_class(
        "precision",
        "TP / (TP + FP)",
        undefined_when="the class is never predicted",
        is_often_averaged=True,
        punishes=FALSE_ALARMS,
        at_k="precision_at_k",
        function="precision_score",
    ),
    "recall": _by_class(
        "recall",
        "TP / (TP + FN)",
        undefined_when=_ABSENT,
        is_often_averaged=True,
        punishes=MISSES,
        at_k="recall_at_k",
        function="recall_score",
    ),
    "specificity": _by_class(
        "specificity",
        "TN / (TN + FP)",
        undefined_when=_ALONE,
        punishes=FALSE_ALARMS,
        mirror="recall",
    ),
    "npv": _by_class(
        "negative predictive value",
        "TN / (TN + FN)",
        undefined_when="the class is always predicted",
        punishes=MISSES,
        mirror="precision",
    ),
    "fpr": _by_class(
        "false-positive rate",
        "FP / (TN + FP)",
        undefined_when=_ALONE,
        higher_is_better=False,
        punishes=FALSE_ALARMS,
        complement="specificity",
    ),
    "fnr": _by_class(
        "false-negative rate",
        "FN / (TP + FN)",
        undefined_when=_ABSENT,
        higher_is_better=False,
        punishes=MISSES,
        complement="recall",
    ),
    "f1": _f_score("F1", "2 TP / (2 TP + FN + FP)", function="f1_score"),
    "fbeta": _f_score(
        "F-beta",
        "(1 + β²) TP / ((1 + β²) TP + β² FN + FP)",
        params=("beta",),
        usual_params=({"beta": 0.5}, {"beta": 2.0}),
        function="fbeta_score",
    ),
    "mcc": _agreement(
        "MCC",
        "Matthews' correlation.",
        undefined_when="the truth or the predictions hold only one class",
        function="matthews_corrcoef",
    ),
    "kappa": _agreement(
        "Cohen's kappa",
        "Cohen's. `weights` may be `linear` or `quadratic`.",
        params=("weights",),
        undefined_when="the truth and the predictions hold the same one class",
        function="cohen_kappa_score",
    ),
    "roc_auc": _area(
        "ROC-AUC",
        "A tie counts half. With several classes, one against the rest.",
        undefined_when="the truth holds only one class",
        paired_test="delong",
        function="roc_auc_score",
    ),
    "pr_auc": _area(
        "PR-AUC",
        "Average precision, not the trapezoid area. Constant scores give the share of positives.",
        undefined_when="the truth holds only one class, the negative",
        function="average_precision_score",
    ),
    "log_loss": _loss(
        "log loss",
        "Natural logarithm, with probabilities clipped at 2.2e-16. "
        "Multilabel: the mean over labels.",
        calibration.log_loss,
        Needs.LABELS,
        is_mean_loss=True,
        uses_probabilities=True,
        function="log_loss",
    ),
    "brier": _loss(
        "Brier score",
        "Binary: the positive class's squared error. Multiclass: summed over classes. "
        "Multilabel: the mean over labels.",
        calibration.brier,
        Needs.LABELS,
        high=2,
        is_mean_loss=True,
        uses_probabilities=True,
        function="brier_score_loss",
    ),
    "ece": Metric(
        "ECE",
        "10 equal bins by default, each closed at the top. "
        "Binary: the positive class's probability. Multiclass: the top label's.",
        calibration.ece,
        Needs.ONE_LABEL,
        higher_is_better=False,
        params=("bins",),
        uses_probabilities=True,
        no_interval="resampling biases ECE upward",
    ),
    "top_k_accuracy": Metric(
        "top-k accuracy",
        "The share whose true class is among the k highest scores. A tie favours the later class.",
        from_scores.top_k_accuracy,
        Needs.RANKED_CLASSES,
        undefined_when=_ABSENT,
        params=("k",),
        usual_params=({"k": 2}, {"k": 3}, {"k": 5}),
        function="top_k_accuracy_score",
    ),
    "precision_at_k": _at_k(
        "precision@k",
        "Relevant items in the top k, over k, even where the list is shorter.",
        usual_params=_TOP_PLACES,
        is_per_query=True,
        punishes=FALSE_ALARMS,
    ),
    "recall_at_k": _at_k(
        "recall@k",
        "Relevant items in the top k, over all relevant items.",
        undefined_when=_IRRELEVANT,
        usual_params=_TOP_PLACES,
        is_per_query=True,
        punishes=MISSES,
    ),
    "ndcg": _by_place(
        "NDCG@k",
        "Linear gains and a log₂ discount, over the whole list or the top k.",
        estimator=ranking.ndcg,
        usual_params=({}, *_TOP_PLACES),
        function="ndcg_score",
    ),
    "mrr": _by_place(
        "MRR@k",
        "1 over the place of the first relevant item, or 0 if that is past k.",
        estimator=ranking.first_hit,
    ),
    "map_at_k": _by_place(
        "MAP@k",
        "The precision at each relevant item, over the whole list or the top k, "
        "summed and divided by all relevant items. A ranking task also calls it `map`.",
        estimator=ranking.average_precision,
    ),
    "r_precision": _by_place(
        "R-precision",
        "Precision at as many places as there are relevant items.",
        estimator=ranking.r_precision,
        params=(),
        usual_params=(),
    ),
    "hits_at_k": _by_place(
        "hits@k",
        "The share of queries with a relevant item in the top k.",
        estimator=ranking.first_hit,
        is_out_of_100=True,
        usual_params=(),
    ),
    "lift": _at_k(
        "lift@k",
        "The share relevant in the top k, over the share relevant in the list.",
        undefined_when=_IRRELEVANT,
        high=math.inf,
        is_share=False,
        usual_params=({"k": "10%"},),
        punishes=FALSE_ALARMS,
    ),
    "gain": _at_k(
        "cumulative gain@k",
        "The same as `recall_at_k`.",
        undefined_when=_IRRELEVANT,
        usual_params=({"k": "10%"},),
        punishes=MISSES,
    ),
    "mae": _loss(
        "MAE",
        "The mean absolute error, in the target's unit.",
        regression.mae,
        Needs.AMOUNTS,
        unit_power=1,
        is_mean_loss=True,
        function="mean_absolute_error",
    ),
    "mse": _loss(
        "MSE",
        "The mean squared error, in the square of that unit.",
        regression.mse,
        Needs.AMOUNTS,
        unit_power=2,
        is_mean_loss=True,
        function="mean_squared_error",
    ),
    "rmse": _loss(
        "RMSE",
        "The square root of MSE.",
        regression.rmse,
        Needs.AMOUNTS,
        unit_power=1,
        function="root_mean_squared_error",
    ),
    "r2": Metric(
        "R²",
        "1 − MSE / variance of the truth.",
        regression.r2,
        Needs.AMOUNTS,
        undefined_when="the true values are all the same",
        low=-math.inf,
        is_symmetric=False,
        function="r2_score",
    ),
    "mape": Metric(
        "MAPE",
        "The mean of error over truth, as a fraction: 0.12 is 12%.",
        regression.mape,
        Needs.AMOUNTS,
        undefined_when="a true value is 0",
        high=math.inf,
        higher_is_better=False,
        is_mean_loss=True,
        is_symmetric=False,
        function="mean_absolute_percentage_error",
    ),
    "wape": _relative_error(
        "WAPE",
        "The sum of errors over the sum of true values. Also called WMAPE.",
        regression.wape,
        undefined_when="the true values are all 0",
    ),
    "smape": _relative_error(
        "sMAPE",
        "The mean of error over the mean size of truth and prediction.",
        regression.smape,
        high=2,
        is_mean_loss=True,
    ),
    "msle": _log_error(
        "MSLE",
        "The MSE of log(1 + value).",
        regression.msle,
        is_mean_loss=True,
        function="mean_squared_log_error",
    ),
    "rmsle": _log_error(
        "RMSLE",
        "The square root of MSLE.",
        regression.rmsle,
        function="root_mean_squared_log_error",
    ),
    "pearson": _correlation("Pearson's r", "The linear correlation.", function="pearsonr"),
    "spearman": _correlation(
        "Spearman's rho",
        "The same on ranks, where ties get their mean rank.",
        sorts_rows=True,
        function="spearmanr",
    ),
    "map": _coco(
        "mAP",
        "COCO's average precision on 101 levels of recall, averaged over the classes in the truth. "
        "With a `class`, that class's AP.",
        usual_params=({"iou": detection.ALL_IOUS}, {"iou": 0.5}, {"iou": 0.75}, *_BY_AREA),
        at_k="map_at_k",
    ),
    "mar": _coco(
        "mAR",
        "COCO's average recall.",
        usual_params=(*({"max_dets": most} for most in detection.MAX_DETS), *_BY_AREA),
        punishes=MISSES,
    ),
    MEAN_SCORE: Metric(
        "mean score",
        "The mean of the per-example score that `name` names under `columns.scores`.",
        low=-math.inf,
        high=math.inf,
        is_out_of_100=True,
        has_direction=False,
        params=("name",),
    ),
    "win_rate": Metric("win rate", "The share of comparisons won, where a tie counts half."),
    # These are known by their range and direction alone.
    "loss": _loss("loss", "Whatever training minimises.", low=-math.inf, is_objective=True),
    "perplexity": _loss("perplexity", "The exponential of the cross-entropy.", low=1),
    "dice": Metric("Dice", "Twice the overlap of two masks, over their sizes."),
    "iou": Metric("IoU", "Intersection over union, or Jaccard index."),
    "lc_win_rate": Metric(
        "length-controlled win rate", "As a regression puts it at equal lengths."
    ),
    "hd95": _loss("HD95", "The 95th percentile of the distances between two surfaces."),
    "hausdorff": _loss("Hausdorff distance", "The largest of those distances."),
    "assd": _loss("ASSD", "Their mean."),
    "bleu": _points("BLEU", "Shared n-grams of up to 4 words."),
    **{f"bleu_{n}": _points(f"BLEU-{n}", f"BLEU up to {n}-grams.") for n in (1, 2, 3)},
    "chrf": _points("chrF", "The F-score of character n-grams. `word_order: 2` is chrF++."),
    "meteor": _points("METEOR", "Aligned words, with stems and synonyms."),
    "rouge": _rouge("ROUGE", "A ROUGE score whose kind is not named."),
    "rouge_1": _rouge("ROUGE-1", "Shared words."),
    "rouge_2": _rouge("ROUGE-2", "Shared pairs of words."),
    "rouge_l": _rouge("ROUGE-L", "The longest common subsequence."),
    "rouge_lsum": _rouge("ROUGE-Lsum", "ROUGE-L, sentence by sentence."),
    "cider": _points("CIDEr", "Agreement with several captions.", high=10),
    "bertscore": _points(
        "BERTScore", "The similarity of embedded words.", low=-math.inf, has_parts=True
    ),
    "exact_match": _points("exact match", "The share of answers that equal the reference."),
    "pass_at_k": _points(
        "pass@k",
        "The mean over problems of 1 − C(n − c, k) / C(n, k), with c of n tries right.",
        params=("k",),
    ),
    "wer": _error_share("WER", "Edits per word of the reference.", is_symmetric=False),
    "cer": _error_share("CER", "Edits per character of the reference.", is_symmetric=False),
    "ser": _error_share("SER", "The share of sentences with any edit.", high=1),
    "ter": _error_share("TER", "Edits and shifts per word of the reference."),
    "eer": _error_share("EER", "The error rate where FPR equals FNR.", high=1),
    "psnr": _loss("PSNR", "Peak signal to noise, in dB.", low=-math.inf, higher_is_better=True),
    "ssim": Metric("SSIM", "The structural similarity of two images.", low=-1),
    "fid": _loss("FID", "The Fréchet distance between two sets of images."),
    "lpips": _loss("LPIPS", "The perceptual distance between two images."),
    "mase": _loss("MASE", "MAE over that of a naive forecast."),
    "gmap": Metric("GMAP", "The geometric mean of the queries' average precision."),
    "bpref": Metric("bpref", "How seldom irrelevant judged documents precede relevant ones."),
    "silhouette": Metric("silhouette", "How well clusters stand apart.", low=-1, is_share=False),
}

_UNKNOWN = Metric("", "", low=-math.inf, high=math.inf, is_share=False)


def metric_of(reading: Reading) -> Metric:
    """A reading's metric. A count, or a metric that we do not know, has no trait."""
    return METRICS.get(reading.metric, _UNKNOWN)


def metrics_with(**traits: object) -> tuple[str, ...]:
    """The keys of the metrics that have all of these traits, as in `metrics_with(is_area=True)`."""
    return tuple(
        key
        for key, metric in METRICS.items()
        if all(getattr(metric, trait) == value for trait, value in traits.items())
    )


def estimator(scored: Scored, reading: Reading) -> Estimator:
    """How a reading is computed on these rows: in their task's own way, if it has one."""
    task, metric = scored.data.traits, metric_of(reading)
    if metric.needs is not None and not task.has_metric(reading.metric):
        raise NoValue(f"{title(Reading(reading.metric))} is not a metric of a {task.name} task")
    usual = stored.mean if task.has_stored_scores else metric.estimator
    return task.estimators.get(reading.metric, usual)(scored, reading)


def title(reading: Reading, class_name: str | None = None) -> str:
    """A reading's metric as a report would name it, such as `macro-F1` or `recall for fraud`."""
    if reading.metric not in METRICS:
        return reading.metric.replace("_", " ")
    name = _title_with_params(reading)
    if reading.variant not in (None, "binary"):
        is_joined = metric_of(reading).is_f_score and reading.variant in ("macro", "micro")
        name = f"{reading.variant}{'-' if is_joined else ' '}{name}"
    if part := reading.param(PART):
        name += f" {part}"
    if scoring := reading.param(SCORING):
        name += f" ({scoring})"
    label = class_name or reading.label
    if label is None:
        return name
    return f"{name} for {'class ' if label.lstrip('-').isdigit() else ''}{label}"


def plain_title(reading: Reading) -> str:
    """Without its variant, class or k."""
    return str(reading.param("name") or metric_of(reading).title)


def _title_with_params(reading: Reading) -> str:
    metric, k = metric_of(reading), reading.param("k")
    name = metric.title.replace("top-k", f"top-{k or 'k'}").replace("@k", f"@{k}" if k else "")
    name += "+" * int(reading.param("word_order") or 0)
    name = str(reading.param("name") or name)
    if beta := reading.param("beta"):
        name = f"F{beta:g}"
    if weights := reading.param("weights"):
        name = f"{weights} weighted kappa"
    if "bins" in metric.params and reading.param("bins") not in (None, calibration.BINS):
        name += f" on {reading.param('bins')} bins"
    if metric.needs is not Needs.BOXES:
        return name
    if reading.label:  # one class's is not a mean
        name = name.removeprefix("m")
    if reading.param("iou"):
        name += f"@{reading.param('iou')}"
    if reading.param("area") not in (None, "all"):
        name += f", {reading.param('area')} objects"
    if reading.param("max_dets") not in (None, detection.MAX_DETS[-1]):
        name += f", maxDets={reading.param('max_dets')}"
    return name
