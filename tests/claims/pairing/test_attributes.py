import pytest

from tests.claims.reading import values


@pytest.mark.parametrize(
    "text",
    [
        "Best threshold (max F1): 0.21",
        "Optimal cut-off by F1 score: 0.42",
        "The threshold that maximises recall is 0.35.",
        "Best alpha (by RMSE): 0.01",
        "Best epoch (val accuracy): 23",
        "The learning rate with the best accuracy was 0.01.",
        "Standard deviation of recall: 0.012",
        "Accuracy std: 0.012",
        "The variance of the AUC was 0.002.",
        "The p-value for the AUC comparison was 0.03.",
        "We set the weight of the MSE term to 0.5.",
        "The 95% confidence interval for the recall is 0.81 to 0.86.",
    ],
)
def test_a_metric_that_only_describes_another_quantity_takes_no_value(text):
    assert values(text) == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The threshold maximizing F1 was 0.41, giving an F1 of 0.77.", "f1 0.77"),
        ("Best threshold (F1 = 0.77): 0.41", "f1 0.77"),
        ("Best k with accuracy: 0.93", "accuracy 0.93"),
        ("At the best threshold the F1 is 0.77.", "f1 0.77"),
        ("With the best threshold for F1, recall is 0.6.", "recall 0.6"),
        ("Default threshold (F1): 0.70", "f1 0.70"),
        ("Mean and standard deviation of F1: 0.81 ± 0.02", "f1 0.81"),
        ("The recall of the model with this K value was 63%.", "recall 63%"),
        ("The F1 of the network with the lower learning rate is 0.83.", "f1 0.83"),
    ],
)
def test_a_setting_nearby_leaves_the_metric_its_value(text, expected):
    assert values(text) == expected
