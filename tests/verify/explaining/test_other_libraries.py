"""The conventions and slips of other libraries, each worked out here in the plainest way."""

from itertools import groupby
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn import metrics as sk

from tests.support import table
from tests.tasks.test_ranking_runs import MANIFEST, collection, trec_eval, write_trec
from tests.verify.explaining.test_causes import explained
from tests.verify.support import accused_in, animals, claims_in, prices, two_models


def grades(project, names=(0, 1, 2, 3, 4)):
    random = np.random.default_rng(4)
    y = random.choice(5, 413, p=[0.4, 0.2, 0.2, 0.1, 0.1])
    y, predicted = (
        np.array(names)[at] for at in (y, (y + random.normal(0.5, 1, 413)).clip(0, 4).astype(int))
    )
    project.write("test.csv", table(y_true=y, y_pred=predicted))
    manifest = "task: multiclass\npredictions: [{file: test.csv}]\n"
    return SimpleNamespace(manifest=manifest, y=y, predicted=predicted)


def emotions(project):
    return grades(project, ("joy", "neutral", "fear", "anger", "awe"))


def tags(project):
    random = np.random.default_rng(5)
    y = random.random((200, 4)) < 0.4
    predicted = y ^ (random.random(y.shape) < 0.2)
    cells = [[" ".join(map(str, row * 1)) for row in side] for side in (y, predicted)]
    project.write("test.csv", table(y_true=cells[0], y_pred=cells[1]))
    manifest = "task: multilabel\npredictions: [{file: test.csv}]\n"
    return SimpleNamespace(manifest=manifest, y=y, predicted=predicted)


def run(project):
    qrels, scores = collection()
    write_trec(project, qrels, scores)
    manifest = MANIFEST.replace("reports: [report.md]\n", "") % ("run.txt", "qrels.txt") + "\n"
    # Each judged query's grades in the order of trec_eval, and those of its relevant documents.
    lists = [
        (
            [qrels[query].get(doc, 0) for doc in sorted(docs, key=lambda d: (docs[d], d))[::-1]],
            [grade for grade in qrels[query].values() if grade],
        )
        for query, docs in scores.items()
        if query in qrels
    ]
    return SimpleNamespace(manifest=manifest, qrels=qrels, scores=scores, lists=lists)


def _over_queries(value):
    return lambda o: fmean(value(*pair) if pair[1] else 0 for pair in o.lists)


def _precisions(found):
    return [np.count_nonzero(found[: at + 1]) / (at + 1) for at in np.flatnonzero(found)]


def _dcg(gains):
    return sum(gain / np.log2(at + 2) for at, gain in enumerate(gains))


def _keras_counts(made):
    cuts = np.array([-1e-7, *np.arange(1, 199) / 199, 1 + 1e-7])
    said = made.forest > cuts[:, None]
    return (said & (made.y == 1)).sum(1), (said & (made.y == 0)).sum(1)


def _keras_roc(made):
    tp, fp = _keras_counts(made)
    return sk.auc(fp / fp[0], tp / tp[0])


def _keras_pr(made):
    """By small steps along each straight piece of the counts."""
    tp, fp = (np.interp(np.arange(199_001) / 1000, range(200), n) for n in _keras_counts(made))
    tp_mid, fp_mid = (tp[1:] + tp[:-1]) / 2, (fp[1:] + fp[:-1]) / 2
    return (-np.diff(tp) * tp_mid / np.maximum(tp_mid + fp_mid, 1e-12)).sum() / tp[0]


def _eleven_points(made):
    precision, recall, _ = sk.precision_recall_curve(made.y, made.forest)
    return fmean(precision[:-1][recall[:-1] >= tenth / 10].max() for tenth in range(11))


def _best_mcc(made):
    return max(np.corrcoef(made.y, made.forest >= cut)[0, 1] for cut in made.forest[made.y == 1])


def _point_adjusted_f1(made):
    stretches = groupby(zip(made.y, made.forest, strict=True), lambda row: row[0])
    scores = [[score for _, score in rows] for label, rows in stretches if label]
    hits = sum(len(stretch) for stretch in scores if max(stretch) >= 0.5)
    return 2 * hits / (hits + made.y.sum() + (made.forest[made.y == 0] >= 0.5).sum())


def _batches(function, size, rows):
    parts = [slice(start, start + size) for start in range(0, rows, size)]
    return lambda o: fmean(function(o, part) for part in parts)


def _labelled(function, **options):
    return lambda o, rows=slice(None): function(o.y[rows], o.predicted[rows], **options)


_FELT = ["joy", "fear", "anger", "awe"]
CONVENTIONS = [
    ("weighted-kappa", grades, "kappa", _labelled(sk.cohen_kappa_score, weights="quadratic")),
    (
        "chance-adjusted",
        grades,
        "balanced accuracy",
        _labelled(sk.balanced_accuracy_score, adjusted=True),
    ),
    (
        "one-vs-rest",
        grades,
        "balanced accuracy",
        lambda o: fmean(sk.balanced_accuracy_score(o.y == c, o.predicted == c) for c in range(5)),
    ),
    ("class-left-out", emotions, "micro-F1", _labelled(sk.f1_score, labels=_FELT, average="micro")),
    ("class-left-out", grades, "accuracy", lambda o: (o.y == o.predicted)[o.y != 0].mean()),
    ("label-wise", tags, "accuracy", lambda o: (o.y == o.predicted).mean()),
    (
        "label-wise",
        tags,
        "accuracy",
        _labelled(sk.jaccard_score, average="samples", zero_division=1),
    ),
    ("binned-auc", two_models, "ROC-AUC", _keras_roc),
    ("binned-auc", two_models, "PR-AUC", _keras_pr),
    ("interpolated-pr-auc", two_models, "PR-AUC", _eleven_points),
    (
        "confident-only",
        animals,
        "precision",
        lambda o: (o.y == o.predicted)[o.scores.max(1) > 0.5].mean(),
    ),
    (
        "class-set",
        animals,
        "weighted ROC-AUC",
        lambda o: sk.roc_auc_score(o.y, o.scores, multi_class="ovo", average="weighted"),
    ),
    ("r2-form", prices, "R²", _labelled(sk.explained_variance_score)),
    ("error-form", prices, "RMSE", lambda o: (((o.y - o.predicted) ** 2).sum() / 58) ** 0.5),
    ("query-set", run, "MAP", lambda o: sum(trec_eval(o.qrels, o.scores, "map")) / len(o.qrels)),
    (
        "judgements",
        run,
        "MAP",
        lambda o: fmean(trec_eval(o.qrels, o.scores, "map", relevance_level=2)),
    ),
    ("unstated-k", run, "MAP", lambda o: fmean(trec_eval(o.qrels, o.scores, "map_cut_10"))),
    (
        "list-divisor",
        run,
        "MAP@5",
        _over_queries(lambda found, ideal: sum(_precisions(found[:5])) / min(5, len(ideal))),
    ),
    ("list-divisor", run, "MAP", _over_queries(lambda found, _: fmean(_precisions(found) or [0]))),
    (
        "list-divisor",
        run,
        "recall@5",
        _over_queries(lambda found, ideal: np.count_nonzero(found[:5]) / min(5, len(ideal))),
    ),
    (
        "gain-form",
        run,
        "NDCG",
        _over_queries(
            lambda found, ideal: (
                _dcg(2**g - 1 for g in found) / _dcg(2**g - 1 for g in sorted(ideal)[::-1])
            )
        ),
    ),
]
MISTAKES = [
    ("all-pairs", grades, "accuracy", lambda o: (o.y[:, None] == o.predicted).mean()),
    ("shifted-rows", prices, "MAE", lambda o: np.abs(o.y[1:] - o.predicted[:-1]).mean()),
    ("best-threshold", two_models, "MCC", _best_mcc),
    ("point-adjusted", two_models, "F1", _point_adjusted_f1),
    (
        "group-mean",
        lambda project: two_models(project, "group: region"),
        "ROC-AUC",
        lambda o: fmean(
            sk.roc_auc_score(o.y[at], o.forest[at])
            for at in (o.region == "north", o.region == "south")
        ),
    ),
    ("all-pairs", prices, "MAE", lambda o: np.abs(o.y[:, None] - o.predicted).mean()),
    ("all-pairs", prices, "RMSE", lambda o: np.sqrt(((o.y[:, None] - o.predicted) ** 2).mean())),
    ("other-scale", prices, "R²", lambda o: sk.r2_score(np.log1p(o.y), np.log1p(o.predicted))),
    ("wrong-divisor", prices, "MSE", lambda o: ((o.y - o.predicted) ** 2).sum()),
    ("batch-mean", prices, "R²", _batches(_labelled(sk.r2_score), 16, 60)),
    ("batch-mean", grades, "accuracy", _batches(_labelled(sk.accuracy_score), 128, 413)),
    ("batch-mean", grades, "macro-F1", _batches(_labelled(sk.f1_score, average="macro"), 8, 413)),
    (
        "batch-mean",
        two_models,
        "ROC-AUC",
        _batches(lambda o, rows: sk.roc_auc_score(o.y[rows], o.forest[rows]), 64, 605),
    ),
    ("batch-divisor", grades, "accuracy", lambda o: (o.y == o.predicted).sum() / 448),
    ("last-batch", prices, "MAE", lambda o: np.abs(o.y - o.predicted)[32:].mean()),
    ("padded-batch", prices, "MAE", lambda o: np.resize(np.abs(o.y - o.predicted), 64).mean()),
    (
        "class-left-out",
        grades,
        "macro-F1",
        _labelled(sk.f1_score, labels=[0, 1, 2, 4], average="macro"),
    ),
    (
        "one-hot-accuracy",
        grades,
        "accuracy",
        lambda o: (np.eye(5)[o.y] == np.eye(5)[o.predicted]).mean(),
    ),
    (
        "squashed-twice",
        two_models,
        "log loss",
        lambda o: sk.log_loss(o.y, 1 / (1 + np.exp(-o.forest))),
    ),
]


@pytest.mark.parametrize(("cause", "build", "name", "value"), CONVENTIONS)
def test_a_convention(project, cause, build, name, value):
    made = build(project)
    assert explained(project, made.manifest, name, f"{value(made):.5f}") == ("close", [cause])


@pytest.mark.parametrize(("cause", "build", "name", "value"), MISTAKES)
def test_a_mistake(project, cause, build, name, value):
    made = build(project)
    verdict, causes = explained(project, made.manifest, name, f"{value(made):.5f}")
    assert verdict in ("mismatch", "unchecked")  # a number many times off may be in another unit
    assert causes[:1] == [cause]


@pytest.mark.parametrize(
    ("name", "weights"),
    [("QWK", "quadratic"), ("weighted kappa", "linear"), ("weighted kappa", "quadratic")],
)
def test_a_weighted_kappa_is_verified(project, name, weights):
    made = grades(project)
    value = sk.cohen_kappa_score(made.y, made.predicted, weights=weights)
    assert explained(project, made.manifest, name, f"{value:.4f}") == ("verified", [])
    assert accused_in(project, f"Our model has a {name} of 0.4321.") == ["0.4321"]


def test_words_have_no_known_order_to_weigh_by(project):
    assert explained(project, emotions(project).manifest, "QWK", "0.8123")[0] == "unchecked"


def test_subset_accuracy_has_one_meaning(project):
    made = tags(project)
    text = f"{(made.y == made.predicted).mean():.4f}"
    assert explained(project, made.manifest, "subset accuracy", text)[0] == "mismatch"


def test_two_digits_that_fit_a_rare_convention_stay_in_doubt(project):
    made = grades(project)
    text = f"{sk.balanced_accuracy_score(made.y, made.predicted, adjusted=True):.2f}"
    claim = claims_in(project, f"The balanced accuracy is {text}.", made.manifest)[text]
    assert claim["verdict"] == "unchecked"
    assert "chance is 0" in claim["reason"]


def test_rows_out_of_order_are_named_and_no_number_is_accused(project):
    made = grades(project)
    shuffled = np.random.default_rng(0).permutation(made.predicted)
    project.write("test.csv", table(y_true=made.y, y_pred=shuffled))
    text = f"{sk.accuracy_score(made.y, made.predicted):.4f}"
    claim = claims_in(project, f"The accuracy is {text}.", made.manifest)[text]
    assert claim["verdict"] == "unchecked"
    assert "no better than chance" in claim["reason"]
    assert "shuffled order" in project.run("check").stdout
