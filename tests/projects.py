"""A small complete project for each task, with seeded predictions."""

import json

import numpy as np

from tests.support import table

_SPLIT = "split: {name: test, method: random, uses: 1}\n"


def _primary(reading):
    return f"primary: {{{reading}, reason: It follows what the users need.}}\n"


def _noisy_share(rng, signal):
    return (1 / (1 + np.exp(-signal - rng.normal(size=signal.shape)))).round(4)


def binary(project, rng):
    truth = (rng.random(600) < 0.2).astype(int)
    strong, weak = (_noisy_share(rng, (2 * truth - 1) * size - 1) for size in (1.3, 0.7))
    regions = rng.choice(["north", "south"], 600)
    project.write(
        "test.csv", table(txn=range(1000, 1600), y=truth, gbm=strong, svm=weak, region=regions)
    )
    return (
        "task: binary\npositive: 1\nclasses: {0: legitimate, 1: fraud}\nbaseline: majority\n"
        "threshold: {value: 0.4, chosen_on: validation, reason: Misses cost more.}\n"
        "review_capacity: 50\ncolumns: {truth: y, id: txn, slices: [region]}\n"
        "predictions:\n"
        "  - {model: Gradient Boosting, file: test.csv, columns: {score: gbm}}\n"
        "  - {model: SVM, file: test.csv, columns: {score: svm}}\n"
        + _primary("metric: f1, variant: macro")
        + _SPLIT
    )


def multiclass(project, rng):
    names = np.array(["cat", "dog", "fox", "owl"])
    truth = rng.choice(4, 500, p=[0.4, 0.3, 0.2, 0.1])
    odds = np.exp(2 * np.eye(4)[truth] + rng.normal(size=(500, 4)))
    scores = (odds / odds.sum(axis=1, keepdims=True)).round(8)
    project.write("test.csv", table(y=names[truth], **dict(zip(names, scores.T, strict=True))))
    return (
        "task: multiclass\nbaseline: majority\n"
        "predictions:\n  - model: ResNet\n    file: test.csv\n"
        "    columns: {truth: y, score: {cat: cat, dog: dog, fox: fox, owl: owl}}\n"
        + _primary("metric: f1, variant: macro")
        + _SPLIT
    )


def multilabel(project, rng):
    names = ["sport", "politics", "science"]
    truth = (rng.random((400, 3)) < [0.5, 0.3, 0.15]).astype(int)
    scores = _noisy_share(rng, 2.0 * truth - 1.2)
    columns = {f"p_{name}": scores[:, index] for index, name in enumerate(names)}
    project.write("test.csv", table(**dict(zip(names, truth.T, strict=True)), **columns))
    return (
        "task: multilabel\nbaseline: majority\nthreshold: {value: 0.5, chosen_on: default}\n"
        "predictions:\n  - model: BERT\n    file: test.csv\n    columns:\n"
        "      truth: [sport, politics, science]\n"
        "      score: {sport: p_sport, politics: p_politics, science: p_science}\n"
        + _primary("metric: f1, variant: macro")
        + _SPLIT
    )


def regression(project, rng):
    truth = rng.normal(250, 60, 300).round(1)
    close, far = ((truth + rng.normal(0, size, 300)).round(1) for size in (18, 30))
    project.write("test.csv", table(price=truth, forest=close, linear=far))
    return (
        "task: regression\nbaseline: mean\ncolumns: {truth: price}\npredictions:\n"
        "  - {model: Random Forest, file: test.csv, columns: {prediction: forest}}\n"
        "  - {model: Ridge, file: test.csv, columns: {prediction: linear}}\n"
        + _primary("metric: mae")
        + _SPLIT
    )


def ranking(project, rng):
    grades = rng.choice(3, 1200, p=[0.75, 0.15, 0.1])
    scores = (grades + rng.normal(size=1200)).round(4)
    project.write("test.csv", table(q=np.arange(1200) // 30, grade=grades, score=scores))
    return (
        "task: ranking\nbaseline: majority\npredictions:\n"
        "  - {model: LambdaMART, file: test.csv, columns: {truth: grade, score: score, query: q}}\n"
        + _primary("metric: ndcg, params: {k: 10}")
        + _SPLIT
    )


def detection(project, rng):
    objects = [
        {
            "id": index + 1,
            "image_id": index // 3,
            "category_id": int(rng.integers(1, 4)),
            "bbox": [150 * (index % 3), 20, 80, 80],
            "area": 6400,
            "iscrowd": 0,
        }
        for index in range(120)
    ]
    categories = [{"id": n, "name": name} for n, name in enumerate(["car", "bus", "bike"], 1)]
    images = [{"id": index, "width": 640, "height": 480} for index in range(40)]
    truth = {"images": images, "annotations": objects, "categories": categories}
    project.write("truth.json", json.dumps(truth))
    for name, blur in (("yolo", 4), ("ssd", 8)):
        found = [
            {
                "image_id": own["image_id"],
                "category_id": own["category_id"] if own["id"] % 10 else 1,
                "bbox": (own["bbox"] + rng.normal(0, blur, 4)).round(1).tolist(),
                "score": round(rng.random(), 3),
            }
            for own in objects
            if rng.random() < 0.9
        ]
        project.write(f"{name}.json", json.dumps(found))
    return (
        "task: detection\nbaseline: SSD\npredictions:\n"
        "  - {model: YOLO, file: yolo.json, truth_file: truth.json}\n"
        "  - {model: SSD, file: ssd.json, truth_file: truth.json}\n"
        + _primary("metric: map, params: {iou: '0.5:0.95'}")
        + _SPLIT
    )


def folds(project, rng):
    truth = rng.integers(2, size=400)
    labels = np.where(rng.random(400) < 0.85, truth, 1 - truth)
    project.write("oof.csv", table(y_true=truth, y_pred=labels, part=np.arange(400) % 5))
    return (
        "task: binary\npositive: 1\nbaseline: majority\nthreshold: none\nsplit: cv\n"
        "predictions: [{file: oof.csv, columns: {fold: part}}]\n" + _primary("metric: accuracy")
    )


def grid_of_runs(project, rng):
    for data in ("reviews", "tweets"):
        truth = rng.integers(3, size=240)
        for model, skill in (("BERT", 0.8), ("LSTM", 0.65)):
            for seed in range(3):
                labels = np.where(rng.random(240) < skill, truth, rng.integers(3, size=240))
                project.write(f"{data}/{model}/seed{seed}.csv", table(y_true=truth, y_pred=labels))
    return (
        "task: multiclass\nbaseline: majority\nevaluations: [{name: reviews}, {name: tweets}]\n"
        "predictions: [{file: '{evaluation}/{model}/seed{run}.csv'}]\n"
        + _primary("metric: f1, variant: macro")
        + _SPLIT
    )


TASKS = [binary, multiclass, multilabel, regression, ranking, detection]
DESIGNS = [*TASKS, folds, grid_of_runs]


def build(project, design, report="report.md"):
    """Write the predictions and the manifest, and the write-up as the report."""
    project.manifest(design(project, np.random.default_rng(0)) + f"reports: [{report}]\n")
    drafted = project.run("writeup", "--format", "latex" if report.endswith(".tex") else "markdown")
    assert drafted.exit_code == 0, drafted.stderr
    return project.write(report, drafted.stdout)
