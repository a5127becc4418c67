"""COCO JSON and YOLO folders, against pycocotools."""

import json
from copy import deepcopy

import numpy as np
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from tests.predictions.samples import declare, lines, refusal, said

DETECTION = "task: detection\n"
SIDE = 200
_random = np.random.default_rng(3)
_corners = _random.integers(10, 100, (12, 2))
_boxes = np.c_[_corners, _random.integers(30, 80, (12, 2))]
OBJECTS = [
    {"image_id": n % 4 + 1, "category_id": n % 3 + 1, "bbox": box.tolist()}
    for n, box in enumerate(_boxes)
]
FOUND = [
    box | {"bbox": (box["bbox"] + _random.normal(0, 4, 4)).round(2).tolist(), "score": score}
    for box, score in zip(OBJECTS * 2, _random.random(24).round(3).tolist(), strict=True)
]
TRUTH = {
    "info": {},
    "images": [
        {"id": n, "file_name": f"val/{5 - n:06}.jpg", "width": SIDE, "height": SIDE}
        for n in range(1, 5)
    ],
    "categories": [{"id": n, "name": name} for n, name in enumerate(["car", "bus", "van"], 1)],
    "annotations": [
        box | {"id": n, "iscrowd": 0, "area": box["bbox"][2] * box["bbox"][3]}
        for n, box in enumerate(OBJECTS, 1)
    ],
}


def coco_map(truth=TRUTH, found=FOUND, kind="bbox", categories=None):
    annotations = COCO()
    annotations.dataset = deepcopy(truth)
    annotations.createIndex()
    evaluation = COCOeval(annotations, annotations.loadRes(deepcopy(found)), kind)
    evaluation.params.catIds = categories or evaluation.params.catIds
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return pytest.approx(evaluation.stats[0], abs=1e-6)


def recomputed(project, entry, claim="", head=DETECTION):
    reading = f"metric: map, params: {{iou: '0.5:0.95'}}, {claim}"
    declare(project, entry, f"{head}claims: [{{value: 0.5, {reading}}}]\n")
    return project.check()["claims"][0]["recomputed"]


def write_coco(project, truth=TRUTH, found=FOUND):
    project.write("truth.json", json.dumps(truth))
    project.write("found.json", json.dumps(found))
    return "file: found.json, truth_file: truth.json"


def corners(box):
    x, y, width, height = box
    return [x, y, x + width, y, x + width, y + height, x, y + height]


def write_yolo(project, folder, records, as_polygons=False):
    def line(record):
        x, y, width, height = record["bbox"]
        shape = (
            corners(record["bbox"])
            if as_polygons
            else [x + width / 2, y + height / 2, width, height]
        )
        score = [record["score"]] if "score" in record else []
        return " ".join(map(str, [record["category_id"] - 1, *(v / SIDE for v in shape), *score]))

    for image in range(1, 5):
        in_image = [record for record in records if record["image_id"] == image]
        project.write(f"{folder}/{image}.txt", lines(map(line, in_image)))


@pytest.mark.parametrize(
    "name",
    [int, float, str, lambda n: f"{5 - n:06}", lambda n: f"{5 - n:06}.jpg"],
    ids=["id", "id with a point", "id as text", "stem", "file name"],
)
def test_coco_results_name_their_image_in_several_ways(project, name):
    found = [box | {"image_id": name(box["image_id"])} for box in FOUND]
    assert recomputed(project, write_coco(project, found=found)) == coco_map()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("extra", [{"note": "café"}, {"area": float("nan")}, {"file_name": None}])
def test_detections_may_hold_more_in_any_encoding(project, encoding, extra):
    entry = write_coco(project)
    text = json.dumps([record | extra for record in FOUND], ensure_ascii=False)
    project.write("found.json", text.encode(encoding))
    assert recomputed(project, entry) == coco_map()


def test_coco_masks(project):
    from pycocotools import mask

    def encoded(box):
        runs = mask.frPyObjects([corners(box)], SIDE, SIDE)[0]
        return runs | {"counts": runs["counts"].decode()}

    objects = [box | {"segmentation": [corners(box["bbox"])]} for box in TRUTH["annotations"]]
    truth = TRUTH | {"annotations": objects}
    found = [box | {"segmentation": encoded(box["bbox"])} for box in FOUND]
    head = DETECTION + "detection: {iou_type: segm}\n"
    value = recomputed(project, write_coco(project, truth, found), head=head)
    assert value == coco_map(truth, found, "segm")


def test_a_model_that_found_nothing_scores_zero(project):
    assert recomputed(project, write_coco(project, found=[])) == 0


def test_each_model_of_a_pattern_is_scored_alone(project):
    write_coco(project)
    project.write("out/all.json", json.dumps(FOUND))
    project.write("out/few.json", json.dumps(FOUND[:5]))
    entry = "file: 'out/{model}.json', truth_file: truth.json"
    assert recomputed(project, entry, "model: few") == coco_map(found=FOUND[:5])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"image_id": 99}, "detection 2 is for image `99`"),
        ({"category_id": 0}, "detection 2 has category 0"),
        ({"score": float("nan")}, "detection 2 has a value that is not a number"),
        ({"bbox": [1, 2, 3]}, "detection 2 has no box"),
    ],
)
def test_a_bad_detection_is_named(project, change, words):
    declare(project, write_coco(project, found=[FOUND[0], FOUND[1] | change]), DETECTION)
    assert words in refusal(project)


def test_normalised_boxes_do_not_score_zero_against_pixels(project):
    found = [box | {"bbox": [v / SIDE for v in box["bbox"]]} for box in FOUND]
    declare(project, write_coco(project, found=found), DETECTION)
    assert "the boxes are normalised" in refusal(project)


@pytest.mark.parametrize("as_polygons", [False, True])
def test_yolo_folders(project, as_polygons):
    write_yolo(project, "labels", OBJECTS, as_polygons)
    write_yolo(project, "found", FOUND)
    assert recomputed(project, "file: found, truth_file: labels") == coco_map()


@pytest.mark.parametrize("classes", ["", "classes: [car, bus, van]\n", "classes: {1: bus}\n"])
def test_yolo_classes_take_their_names(project, classes):
    write_yolo(project, "labels", OBJECTS)
    write_yolo(project, "found", FOUND)
    if not classes:
        project.write("labels/classes.txt", "car\nbus\nvan\n")
    entry = "file: found, truth_file: labels"
    assert recomputed(project, entry, "class: bus", DETECTION + classes) == coco_map(categories=[2])


def test_yolo_images_may_lack_either_file(project):
    write_yolo(project, "labels", OBJECTS)
    write_yolo(project, "found", FOUND)
    (project.folder / "labels/1.txt").unlink()
    (project.folder / "found/2.txt").unlink()
    truth = TRUTH | {"annotations": [a for a in TRUTH["annotations"] if a["image_id"] != 1]}
    expected = coco_map(truth, [box for box in FOUND if box["image_id"] != 2])
    assert recomputed(project, "file: found, truth_file: labels") == expected
    assert "1 image with no label file" in said(project)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("0 0.5 0.5 0.1 0.1", "save_conf=True"),
        ("car 0.5 0.5 0.1 0.1 0.9", "not a YOLO box"),
        ("0.9 0.5 0.5 0.1 0.1 0", "not a YOLO box"),
        ("0 50 50 10 10 0.9", "not normalised"),
    ],
)
def test_a_bad_yolo_line_is_named(project, line, words):
    write_yolo(project, "labels", OBJECTS)
    project.write("found/1.txt", f"0 0.5 0.5 0.1 0.1 0.9\n{line}\n")
    declare(project, "file: found, truth_file: labels", DETECTION)
    message = refusal(project)
    assert words in message
    assert "found/1.txt:2" in message


LAYOUTS = {
    "x1, y1, x2, y2": lambda x, y, w, h: [x, y, x + w, y + h],
    "y1, x1, y2, x2": lambda x, y, w, h: [y, x, y + h, x + w],
    "centre, width and height": lambda x, y, w, h: [x + w / 2, y + h / 2, w, h],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_box_layout_is_read_and_named(project, layout):
    found = [box | {"bbox": LAYOUTS[layout](*box["bbox"])} for box in FOUND]
    assert recomputed(project, write_coco(project, found=found)) == coco_map()
    assert f"read the boxes as {layout}" in said(project)


@pytest.mark.parametrize("shift", [-1, 1])
def test_shifted_categories_are_read_and_named(project, shift):
    found = [box | {"category_id": box["category_id"] + shift} for box in FOUND]
    assert recomputed(project, write_coco(project, found=found)) == coco_map()
    assert "read each category as its number" in said(project)


def test_categories_may_be_places_in_the_truths_list(project):
    truth = deepcopy(TRUTH)
    for item in (*truth["categories"], *truth["annotations"]):
        item["category_id" if "bbox" in item else "id"] *= 7
    assert recomputed(project, write_coco(project, truth)) == coco_map()


@pytest.mark.parametrize("has_file_name", [False, True])
def test_a_stem_that_is_also_another_images_id(project, has_file_name):
    found = [box | {"image_id": 5 - box["image_id"]} for box in FOUND]
    if has_file_name:
        found = [box | {"file_name": f"{box['image_id']:06}.jpg"} for box in found]
    assert recomputed(project, write_coco(project, found=found)) == coco_map()


def rewrite_lines(project, folder, change):
    for file in (project.folder / folder).iterdir():
        rows = [list(map(float, line.split())) for line in file.read_text().splitlines()]
        file.write_text("".join(" ".join(map(str, change(*row))) + "\n" for row in rows))


@pytest.mark.parametrize(("flag", "confidence"), [([2], [0.9]), ([], [])])
def test_the_points_of_a_pose_are_no_polygon(project, flag, confidence):
    def with_points(third):
        def change(label, x, y, w, h, *score):
            points = [[x + w * step, y - h * step, *third] for step in (-0.4, 0.1, 0.3, 0.4)]
            return [label, x, y, w, h, *np.ravel(points), *score]

        return change

    write_yolo(project, "labels", OBJECTS)
    write_yolo(project, "found", FOUND)
    rewrite_lines(project, "labels", with_points(flag))
    rewrite_lines(project, "found", with_points(confidence))
    assert recomputed(project, "file: found, truth_file: labels") == coco_map()


@pytest.mark.parametrize(
    "change",
    [
        lambda label, x, y, w, h, score: [label, score, x, y, w, h],
        lambda label, x, y, w, h, score: [label, x - w / 2, y - h / 2, x + w / 2, y + h / 2, score],
        lambda label, *others: [label + 1, *others],
    ],
)
def test_yolo_lines_in_another_order(project, change):
    write_yolo(project, "labels", OBJECTS)
    write_yolo(project, "found", FOUND)
    rewrite_lines(project, "found", change)
    assert recomputed(project, "file: found, truth_file: labels") == coco_map()


def test_detections_that_meet_nothing_accuse_no_number(project):
    found = [box | {"bbox": [1, 2, 3, 4]} for box in FOUND]
    assert recomputed(project, write_coco(project, found=found)) == 0
    [claim] = project.check()["claims"]
    assert claim["verdict"] == "unchecked"
    assert "hardly any detection" in claim["reason"]
