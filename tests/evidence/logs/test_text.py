import pandas as pd
import pytest
from sklearn.metrics import classification_report


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Accuracy: 0.90\nF1 = 85.1%\n", ["Accuracy=0.90", "F1=85.1"]),
        ("Test accuracy 0.88\nThe accuracy was not as high as 0.9\n", ["Test accuracy=0.88"]),
        ("AUC: 0.91 (+/- 0.02)\n", ["AUC=0.91", "AUC|std=0.02"]),
        ("RMSE: $12,345.6\nF1: 0,85\n", ["RMSE=12345.6", "F1=0.85"]),
        ("=== SVM ===\nKernel: rbf\nF1: 0.5\n-- kNN --\nF1: 0.4", ["SVM|F1=0.5", "kNN|F1=0.4"]),
        ("Model: SVM\nTest set\nF1: 0.5\n", ["SVM|Test set|F1=0.5"]),
        ("kNN: acc=0.5,f1=0.25\n", ["kNN|acc=0.5", "kNN|f1=0.25"]),
        ("2024-03-01 06:53:19,284 - main - INFO - Recall : 0.34\n", ["Recall=0.34"]),
        ("Date: 2024-03-01\nTime: 12:30\nCorrect: 3/4\nVersion: 1.2.3\n", []),
        ("Epoch [2/9], Loss: 0.4\nTest loss: 0.5\n", ["Loss=0.4@2", "Test loss=0.5"]),
        ("Epoch 3/9\n50/50 - 3s - loss: 0.6\n", ["loss=0.6@3"]),
        ("Epoch 9/9\nloss: 0.6\nTest loss: 0.5\n", ["loss=0.6@9", "Test loss=0.5"]),
        ("Best Model: SVM\n| Model | F1 |\n|---|---|\n| kNN | 0.4 |\n", ["kNN|F1=0.4"]),
        ('{"epoch": 1, "loss": 0.5}\n{"epoch": 2, "loss": 0.4}', ["loss=0.5@1", "loss=0.4@2"]),
    ],
)
def test_lines(numbers, content, expected):
    assert numbers("m.txt", content) == expected


def test_each_report_stands_under_its_title(numbers):
    truth, names = [0, 0, 1, 1], ["not spam", "spam"]
    first = classification_report(truth, [0, 0, 0, 1], target_names=names)
    second = classification_report(truth, truth, target_names=names, digits=3)
    found = numbers("r.txt", f"SVM\nClassification Report:\n{first}\n## Forest\n{second}")
    assert len(found) == 2 * (4 * 4 + 2)
    assert {
        "SVM|not spam|precision=0.67",
        "SVM|accuracy=0.75",
        "SVM|macro avg|recall=0.75",
        "Forest|spam|f1-score=1.000",
    } <= set(found)


@pytest.mark.parametrize("index", ["numbers", "none", "names"])
def test_a_printed_frame(numbers, index):
    frame = pd.DataFrame({"Model": ["Random Forest"], "Test Accuracy": [0.9], "Test F1": [0.7]})
    frame = frame.set_index("Model") if index == "names" else frame
    assert numbers("m.txt", frame.to_string(index=index != "none")) == [
        "Random Forest|Test Accuracy=0.9",
        "Random Forest|Test F1=0.7",
    ]
