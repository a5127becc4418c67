"""mAP and mAR, held to pycocotools."""

import json
from copy import deepcopy

import numpy as np
import pytest
from pycocotools import mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from metricaudit.cli.inputs import load_evaluations
from metricaudit.metrics.mistakes import worst_mistakes

SIDE = 400
NAMES = ("cat", "dog", "bird", "unseen")
ALL = "0.5:0.95"
# In the order of COCO's printout.
STATISTICS = [
    *(("map", {"iou": iou}) for iou in (ALL, 0.5, 0.75)),
    *(("map", {"iou": ALL, "area": area}) for area in ("small", "medium", "large")),
    *(("mar", {"iou": ALL, "max_dets": most}) for most in (1, 10, 100)),
    *(("mar", {"iou": ALL, "area": area}) for area in ("small", "medium", "large")),
]


def scene(seed, crowds=True):
    """Objects of every size, some missed and some found twice, with tied scores."""
    random, objects, found = np.random.default_rng(seed), [], []
    for index in range(1, 61):
        box = np.append(
            random.uniform(20, 200, 2), random.uniform(8, 150) * random.uniform(1, 1.2, 2)
        )
        where = {"image_id": int(random.integers(1, 9)), "category_id": int(random.integers(3))}
        is_crowd = int(crowds and index % 15 == 0)
        shape = {"bbox": box.tolist(), "area": box[2] * box[3]}
        objects.append({"id": index, "iscrowd": is_crowd, **where, **shape})
        for _ in range(random.integers(3)):
            moved = box + random.normal(0, 0.06, 4) * box[2]
            score = round(random.random(), 1 if crowds else 9)
            found.append({**where, "bbox": moved.tolist(), "score": score})
    truth = {
        "info": {},
        "images": [{"id": n, "width": SIDE, "height": SIDE} for n in range(1, 10)],
        "categories": [{"id": index, "name": name} for index, name in enumerate(NAMES)],
        "annotations": objects,
    }
    return truth, found


def by_pycocotools(truth, found, kind="bbox"):
    coco = COCO()
    coco.dataset = deepcopy(truth)
    coco.createIndex()
    evaluation = COCOeval(coco, coco.loadRes(deepcopy(found)), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation


def from_json(project, truth, found, kind="bbox"):
    project.write("truth.json", json.dumps(truth))
    project.write("found.json", json.dumps(found))
    project.manifest(f"""
        task: detection
        detection: {{iou_type: {kind}}}
        predictions: [{{file: found.json, truth_file: truth.json}}]
    """)
    return project.json("metrics")["metrics"]


def row_of(rows, metric, params, label=None):
    wanted = metric, params, label
    return next((r for r in rows if (r["metric"], r["params"], r["class"]) == wanted), None)


def twelve(rows):
    return [row_of(rows, *statistic)["value"] for statistic in STATISTICS]


@pytest.mark.parametrize("seed", range(3))
def test_coco_json(project, seed):
    rows, expected = from_json(project, *scene(seed)), by_pycocotools(*scene(seed))
    assert twelve(rows) == pytest.approx(list(expected.stats), 1e-9)
    for index, name in enumerate(NAMES[:3]):
        precision = expected.eval["precision"][:, :, index, 0, -1]
        found = [row_of(rows, "map", {"iou": iou}, name)["value"] for iou in (ALL, 0.5)]
        assert found == pytest.approx([precision.mean(), precision[0].mean()], 1e-9)
    unseen = row_of(rows, "map", {"iou": ALL}, "unseen")
    assert (unseen["value"], unseen["reason"]) == (None, "the truth holds no such object")


def test_images_may_be_named(project):
    truth, found = scene(0)
    expected = list(by_pycocotools(truth, found).stats)
    for records, key in ((truth["images"], "id"), (truth["annotations"] + found, "image_id")):
        for record in records:
            record[key] = f"photo{record[key]}"
    assert twelve(from_json(project, truth, found)) == pytest.approx(expected, 1e-9)


def test_masks(project):
    truth, found = scene(0, crowds=False)
    for record in (*truth["annotations"], *found):
        x, y, width, height = record["bbox"]
        record["segmentation"] = [[x, y, x + width, y, x, y + height]]
    for record in found:
        [encoded] = mask.frPyObjects(record["segmentation"], SIDE, SIDE)
        record["segmentation"] = {**encoded, "counts": encoded["counts"].decode()}
        del record["bbox"]
    expected = list(by_pycocotools(truth, found, "segm").stats)
    assert twelve(from_json(project, truth, found, "segm")) == pytest.approx(expected, 1e-9)


def test_yolo_folders(project):
    truth, found = scene(0, crowds=False)
    for folder, records in (("labels", truth["annotations"]), ("found", found)):
        for image in {record["image_id"] for record in records}:
            lines = [_yolo_line(record) for record in records if record["image_id"] == image]
            project.write(f"{folder}/photo{image}.txt", "\n".join(lines))
    project.manifest("task: detection\npredictions: [{file: found, truth_file: labels}]")
    rows = project.json("metrics")["metrics"]
    for statistic, expected in zip(STATISTICS, by_pycocotools(truth, found).stats, strict=True):
        if "area" in statistic[1]:  # normalised boxes have no size in pixels
            assert row_of(rows, *statistic) is None
        else:
            assert row_of(rows, *statistic)["value"] == pytest.approx(expected, 1e-9)


def _yolo_line(record):
    x, y, width, height = (value / SIDE for value in record["bbox"])
    cells = record["category_id"], x + width / 2, y + height / 2, width, height
    return " ".join(map(str, (*cells, record.get("score", ""))))


def test_one_of_two_objects_found(project):
    truth, _ = scene(0)
    truth["annotations"] = [box | {"category_id": 0} for box in truth["annotations"][:2]]
    rows = from_json(project, truth, [truth["annotations"][0] | {"score": 0.9}])
    # Precision is 1 at 51 of the 101 levels of recall.
    assert row_of(rows, "map", {"iou": 0.5})["value"] == pytest.approx(51 / 101)


def test_no_detection_scores_zero(project):
    assert twelve(from_json(project, scene(0)[0], [])) == [0] * 12


def test_the_tables_name_the_protocol_and_give_no_interval(project):
    from_json(project, *scene(0))
    text = project.run("metrics", "--intervals").stdout
    assert text.startswith("Results on the test set, by COCO's protocol\n")
    assert "(detections are not resampled)" in text


def test_the_worst_mistakes_are_confident_boxes_on_no_object_of_their_class(project):
    cat = {"image_id": 2, "category_id": 0, "bbox": [0, 0, 10, 10]}
    crowd = cat | {"bbox": [100, 100, 90, 90], "iscrowd": 1}
    found = [
        cat | {"score": 0.9, "bbox": [0, 0, 10, 5]},
        cat | {"score": 0.6, "bbox": [0, 0, 10, 4]},
        cat | {"score": 0.7, "category_id": 1},
        cat | {"score": 0.8, "bbox": [110, 110, 10, 10]},
    ]
    from_json(project, scene(0)[0] | {"annotations": [cat, crowd]}, found)
    [results] = load_evaluations(".")
    assert [mistake[1:] for mistake in worst_mistakes(results, results.headline, 5)] == [
        ("image 2", "cat", "dog", 0.7),
        ("image 2", "nothing", "cat", 0.6),
    ]


@pytest.mark.parametrize(
    ("protocol", "verdict"), [("coco", "mismatch"), ("ultralytics", "unchecked")]
)
def test_only_cocos_protocol_can_make_a_figure_wrong(project, protocol, verdict):
    from_json(project, *scene(0))
    right = by_pycocotools(*scene(0)).stats[1]
    project.manifest(f"""
        task: detection
        detection: {{protocol: {protocol}}}
        predictions: [{{file: found.json, truth_file: truth.json}}]
        claims:
          - {{metric: map, params: {{iou: 0.5}}, value: {right:.3f}}}
          - {{metric: map, params: {{iou: 0.75}}, value: 0.999}}
    """)
    claims = project.check("--cross-check")["claims"]
    assert [claim["verdict"] for claim in claims] == ["verified", verdict]
