import pytest

from tests.claims.reading import claims, values
from tests.claims.tables.test_tables import table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Training loss fell from 0.379 to 0.199.", "loss 0.379; loss 0.199"),
        ("box_loss: 0.81, cls_loss: 0.52", "loss 0.81; loss 0.52"),
        ("The cross-entropy is 0.31 and the log loss 0.29.", "loss 0.31; log_loss 0.29"),
        ("Accuracy is 91% with a loss of 0.25.", "accuracy 91%; loss 0.25"),
        ("Dice loss: 0.12", "loss 0.12"),
        ("The MSE loss is 0.12.", "mse 0.12"),
        ("The accuracy with focal loss is 0.91.", "accuracy 0.91"),
        ("With the focal loss, accuracy is 0.91.", "accuracy 0.91"),
        ("Each miss is a loss of $500.", ""),
        ("Each miss is a loss of €12.50.", ""),
        ("Patients had a weight loss of 5.2.", ""),
        ("We accept a loss of 5%.", ""),
        ("We use focal loss (gamma=2.0).", ""),
        ("The loss weight is 0.25.", ""),
        ("Loss: focal, 0.25", ""),
        ("IoU is 0.779 and mIoU 0.50.", "iou 0.779; iou 0.50"),
        ("Dice is 0.81 and IoU is 0.70.", "dice 0.81; iou 0.70"),
        ("mAP at IoU 0.5 is 0.61.", "map 0.61"),
        ("NMS IoU: 0.45", ""),
        ("A box counts if its IoU is above 0.5.", ""),
        ("BLEU-4 is 7.3 and chrF++ is 41.", "bleu 7.3; chrf 41"),
        ("eval_rougeL: 29.4, eval_rouge1: 41.5", "rouge_l 29.4; rouge_1 41.5"),
        ("pass@1 is 48.2%, in one pass: 0.5", "pass_at_k 48.2%"),
    ],
)
def test_a_name_gives_a_result_only_in_that_sense(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Loss|Accuracy", "Focal loss|0.91"], "accuracy 0.91"),
        (["Metric|Focal loss|Hinge loss", "Recall|0.91|0.85"], "recall 0.91; recall 0.85"),
        (["Model|IoU|Dice", "A|0.70|0.82"], "iou 0.70; dice 0.82"),
        (["IoU|mAP", "0.5|0.61", "0.75|0.42"], "map 0.61; map 0.42"),
    ],
)
def test_a_label_that_crosses_another_metric_is_the_set_up(rows, expected):
    assert values(table(*rows)) == expected


def test_a_column_of_thresholds_sets_the_iou():
    found = claims(table("IoU|mAP", "0.5|0.61", "0.75|0.42"))
    assert [claim.reading.param("iou") for claim in found] == [0.5, 0.75]


def test_a_function_is_no_metric():
    assert values("We set g(x) = 0.25 f1(x) and h(x) = 0.5 f2(x).") == ""
