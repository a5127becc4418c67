"""Right numbers are verified and wrong ones caught, for every task."""

import contextlib
import io
import json

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from tests.support import table
from tests.verify.support import (
    animals,
    assert_checked,
    claims_in,
    noisy_scores,
    prices,
    two_models,
    verdicts_in,
)


def test_binary(project):
    made = two_models(project)
    y, flagged = made.y, made.forest >= 0.5
    report = """
        ## Results

        On the test set, the random forest reaches an accuracy of {} and a macro-F1 of {}.
        Its precision for fraud is {}, with a recall of {} and a specificity of {}.

        | Model | ROC-AUC | PR-AUC | MCC |
        |---|---|---|---|
        | Random Forest | {} | {} | {} |
        | SVM | {} | {} | {} |

        - Balanced accuracy: {}
        - Cohen's kappa: {}
        - F2: {}
    """
    values = [
        sk.accuracy_score(y, flagged),
        sk.f1_score(y, flagged, average="macro"),
        sk.precision_score(y, flagged),
        sk.recall_score(y, flagged),
        sk.recall_score(y, flagged, pos_label=0),
    ]
    for scores in (made.forest, made.svm):
        values += [sk.roc_auc_score(y, scores), sk.average_precision_score(y, scores)]
        values.append(sk.matthews_corrcoef(y, scores >= 0.5))
    values += [sk.balanced_accuracy_score(y, flagged), sk.cohen_kappa_score(y, flagged)]
    assert_checked(project, made.manifest, report, [*values, sk.fbeta_score(y, flagged, beta=2)])


def test_calibration(project):
    made = two_models(project)
    bins = np.minimum((made.forest * 10).astype(int), 9)
    ece = np.abs(np.bincount(bins, made.y - made.forest)).sum() / len(made.y)
    values = [sk.brier_score_loss(made.y, made.forest), sk.log_loss(made.y, made.forest), ece]
    report = "The Brier score is {}, the log loss is {} and the ECE is {}."
    assert_checked(project, made.manifest, report, values)


def test_named_thresholds(project):
    made = two_models(project)
    report = """
        At a threshold of 0.3, precision is {} and recall is {}.

        | Threshold | Precision | Recall |
        |---|---|---|
        | 0.2 | {} | {} |
        | 0.4 | {} | {} |
    """
    values = [
        score(made.y, made.forest >= cut)
        for cut in (0.3, 0.2, 0.4)
        for score in (sk.precision_score, sk.recall_score)
    ]
    assert_checked(project, made.manifest, report, values)


def test_slices(project):
    made = two_models(project, "slices: [region]")
    report = """
        The ROC-AUC is {} in the north and {} in the south.

        | Region | Accuracy |
        |---|---|
        | north | {} |
        | south | {} |
    """
    rows = [made.region == name for name in ("north", "south")]
    values = [sk.roc_auc_score(made.y[part], made.forest[part]) for part in rows]
    values += [sk.accuracy_score(made.y[part], made.forest[part] >= 0.5) for part in rows]
    assert_checked(project, made.manifest, report, values)


def test_multiclass_with_scores(project):
    made = animals(project)
    report = """
        Top-1 accuracy is {} and top-2 accuracy is {}. The macro ROC-AUC is {}, the macro F1
        is {} and the log loss is {}. Recall for owl is {}. The ROC-AUC for fox is {}.
    """
    values = [
        sk.accuracy_score(made.y, made.predicted),
        sk.top_k_accuracy_score(made.y, made.scores, k=2),
        sk.roc_auc_score(made.y, made.scores, multi_class="ovr"),
        sk.f1_score(made.y, made.predicted, average="macro"),
        sk.log_loss(made.y, made.scores),
        sk.recall_score(made.y == "owl", made.predicted == "owl"),
        sk.roc_auc_score(made.y == "fox", made.scores[:, 2]),
    ]
    assert_checked(project, made.manifest, report, values)


def test_a_pasted_classification_report(project):
    made = animals(project)
    printout = sk.classification_report(made.y, made.predicted, digits=3)
    project.write("report.md", f"```\n{printout}```\n".encode())
    project.manifest(made.manifest + "reports: [report.md]\n")
    claims = project.check()["claims"]
    assert {claim["verdict"] for claim in claims} == {"verified"}
    assert sum(claim["kind"] == "metric" for claim in claims) == 19


def test_multilabel_with_a_threshold_per_label(project):
    random = np.random.default_rng(4)
    y = (random.random((300, 3)) < [0.4, 0.3, 0.2]).astype(int)
    scores = noisy_scores(random, y, 1.0)
    names = ["sport", "music", "travel"]
    columns = {name: y[:, i] for i, name in enumerate(names)}
    project.write("test.csv", table(**columns, a=scores[:, 0], b=scores[:, 1], c=scores[:, 2]))
    manifest = (
        "task: multilabel\nthreshold: {value: {sport: 0.3, music: 0.4, travel: 0.6}}\n"
        "columns: {truth: [sport, music, travel], score: {sport: a, music: b, travel: c}}\n"
        "predictions: [{file: test.csv}]\n"
    )
    tagged = scores >= [0.3, 0.4, 0.6]
    values = [
        sk.f1_score(y, tagged, average=average, zero_division=0)
        for average in ("micro", "macro", "samples")
    ]
    values += [sk.roc_auc_score(y, scores), *sk.recall_score(y, tagged, average=None)]
    report = """
        Micro-F1 is {}, macro-F1 is {} and the samples-averaged F1 is {}. The macro ROC-AUC is {}.

        | Label | Recall |
        |---|---|
        | sport | {} |
        | music | {} |
        | travel | {} |
    """
    assert_checked(project, manifest, report, values)


def test_regression(project):
    made = prices(project)
    scores = (
        sk.mean_absolute_error,
        sk.root_mean_squared_error,
        sk.mean_squared_error,
        sk.r2_score,
        lambda y, p: 100 * sk.mean_absolute_percentage_error(y, p),
        lambda y, p: stats.pearsonr(y, p)[0],
        lambda y, p: stats.spearmanr(y, p)[0],
    )
    report = """
        The test MAE is {} and the RMSE is {} (MSE {}).

        R² = {}, MAPE = {}, Pearson's r = {}, Spearman's rho = {}
    """
    assert_checked(
        project, made.manifest, report, [score(made.y, made.predicted) for score in scores]
    )


def test_ranking_on_one_list(project):
    made = two_models(project)
    hits = np.cumsum(made.y[np.argsort(-made.forest)])
    report = "Precision@150 is {} and recall@100 is {}. The lift at 40% is {}."
    values = [hits[149] / 150, hits[99] / hits[-1], hits[241] / 242 / made.y.mean()]
    assert_checked(project, made.manifest, report, values)


def test_a_top_share_may_be_rounded_up_to_whole_rows(project):
    # 10% of 52 rows is 5.2 rows. The first five hold three positives, and the first six hold four.
    truth = [1, 1, 0, 1, 0, 1] + [0] * 46
    project.write("test.csv", table(y_true=truth, y_score=np.linspace(1, 0, 52)))
    manifest = "task: binary\npredictions: [{file: test.csv}]\n"
    claim = claims_in(project, "Precision@10% is 0.667.", manifest)["0.667"]
    assert (claim["verdict"], claim["causes"]) == ("close", ["rounded-k"])


@pytest.fixture
def queries(project):
    random = np.random.default_rng(5)
    relevance = random.choice(3, (30, 12), p=[0.7, 0.2, 0.1])
    relevance[:, 0], relevance[:3] = 1, 0
    scores = relevance + 2 * random.normal(size=relevance.shape)
    columns = {"q": np.arange(30).repeat(12), "y": relevance.ravel(), "s": scores.ravel()}
    project.write("test.csv", table(**columns))
    manifest = (
        "task: ranking\npredictions: [{file: test.csv, columns: {query: q, truth: y, score: s}}]\n"
    )
    return manifest, relevance, scores


def test_ranking_per_query(project, queries):
    manifest, relevance, scores = queries
    ranked = np.take_along_axis(relevance, np.argsort(-scores), axis=1) > 0
    mrr = np.mean(ranked.any(axis=1) / (ranked.argmax(axis=1) + 1))
    values = [sk.ndcg_score(relevance, scores, k=5), mrr, ranked[:, :3].mean()]
    assert_checked(project, manifest, "NDCG@5 is {}, MRR is {} and precision@3 is {}.", values)


@pytest.mark.parametrize("cause", ["query-set", "gain-form"])
def test_other_conventions_of_ranking(project, queries, cause):
    manifest, relevance, scores = queries
    rows = (relevance[3:], scores[3:]) if cause == "query-set" else (2**relevance - 1, scores)
    text = f"{sk.ndcg_score(*rows, k=5):.4f}"
    claim = claims_in(project, f"NDCG@5 is {text}.", manifest)[text]
    assert (claim["verdict"], claim["causes"]) == ("close", [cause])


@pytest.fixture
def detections(project):
    """The manifest, and pycocotools' statistics."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    random = np.random.default_rng(6)
    boxes = np.hstack([random.uniform(0, 400, (60, 2)), random.uniform(40, 120, (60, 2))])
    objects = [{"image_id": i % 20 + 1, "category_id": i % 2 + 1} for i in range(60)]
    truth = {
        "info": {},
        "images": [{"id": i + 1, "width": 640, "height": 640} for i in range(20)],
        "categories": [{"id": 1, "name": "car"}, {"id": 2, "name": "bus"}],
        "annotations": [
            {**labels, "id": i + 1, "bbox": box.tolist(), "area": box[2] * box[3], "iscrowd": 0}
            for i, (labels, box) in enumerate(zip(objects, boxes, strict=True))
        ],
    }
    found = [
        {**labels, "bbox": (box + random.normal(0, 8, 4)).tolist(), "score": random.random()}
        for labels, box in zip(objects, boxes, strict=True)
    ]
    project.write("truth.json", json.dumps(truth))
    project.write("found.json", json.dumps(found))
    with contextlib.redirect_stdout(io.StringIO()):
        coco = COCO("truth.json")
        oracle = COCOeval(coco, coco.loadRes("found.json"), "bbox")
        for step in (oracle.evaluate, oracle.accumulate, oracle.summarize):
            step()
    return "task: detection\npredictions: [{file: found.json, truth_file: truth.json}]\n", oracle


def test_detection(project, detections):
    manifest, oracle = detections
    bus = oracle.eval["precision"][0, :, 1, 0, 2].mean()
    report = "The model reaches an mAP@0.5:0.95 of {} and an mAP@0.5 of {}. AP@0.5 for bus is {}."
    assert_checked(project, manifest, report, [*oracle.stats[:2], bus])
    assert verdicts_in(project, "The test set has 20 images.", manifest) == {"20": "verified"}


def test_a_figure_from_ultralytics_is_never_a_mismatch(project, detections):
    manifest, oracle = detections
    coco, other = f"{oracle.stats[1]:.3f}", f"{oracle.stats[1] + 0.03:.3f}"
    printout = f"""
        ```
        Class  Images  Instances  Box(P      R  mAP50  mAP50-95)
          all      20         60  0.911  0.812  {other}     0.111
        ```
    """
    declared = manifest + "detection: {protocol: ultralytics}\n"
    for report, settings in ((printout, manifest), (f"mAP@0.5 is {other}.", declared)):
        claim = claims_in(project, report, settings)[other]
        assert claim["verdict"] == "unchecked"
        assert (claim["doubt"], f"{claim['recomputed']:.3f}") == ("other-definition", coco)
    assert verdicts_in(project, f"mAP@0.5 is {coco}.", declared) == {coco: "verified"}


def test_a_count_column(project):
    project.write("test.csv", table(y=[1, 1, 0, 0], p=[1, 0, 1, 0], n=[40, 10, 30, 920]))
    manifest = (
        "task: binary\npositive: 1\n"
        "predictions: [{file: test.csv, columns: {truth: y, prediction: p, count: n}}]\n"
    )
    report = "The test set has 1,000 examples. Precision is {} and macro-F1 is {}."
    assert_checked(project, manifest, report, [40 / 70, (80 / 120 + 1840 / 1880) / 2])
    assert verdicts_in(project, report.format(0.57, 0.82), manifest)["1,000"] == "verified"


def test_evaluations_with_file_patterns(project):
    random, means = np.random.default_rng(7), []
    for name in ("adult", "bank"):
        y = random.integers(2, size=211)
        for model, strength in (("XGBoost", 0.9), ("MLP", 0.5)):
            runs = [noisy_scores(random, y, strength) for _ in range(3)]
            means.append(np.mean([sk.roc_auc_score(y, scores) for scores in runs]))
            for seed, scores in enumerate(runs):
                project.write(f"{name}/{model}/seed{seed}.csv", table(y_true=y, y_score=scores))
    manifest = (
        "task: binary\npositive: 1\nprimary: {metric: roc_auc}\n"
        "predictions: [{file: '{evaluation}/{model}/seed{run}.csv'}]\n"
        "evaluations: [{name: adult}, {name: bank}]\n"
    )
    report = """
        | Model | Adult | Bank |
        |---|---|---|
        | XGBoost | {0} | {2} |
        | MLP | {1} | {3} |
    """
    assert_checked(project, manifest, report, means)
    average = f"{(means[0] + means[2]) / 2:.4f}"
    report = f"XGBoost has a mean ROC-AUC of {average}."
    assert verdicts_in(project, report, manifest) == {average: "verified"}
