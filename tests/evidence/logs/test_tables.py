import pandas as pd
import pytest
from sklearn.metrics import classification_report


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Model,Test R²\nRidge,0.80\nLasso,NA\n", ["Ridge|Test R²=0.80"]),
        (",Model,f1\n3,SVM,0.5\n", ["SVM|f1=0.5"]),
        ("Model;f1\nSVM;0,5\n", ["SVM|f1=0.5"]),
        ("Model\tf1\nSVM\t50%\n", ["SVM|f1=50"]),
        ("Results\n\nModel,f1\nSVM,0.5\n", ["SVM|f1=0.5"]),
        ("Model,f1\nSVM,0.5\nModel,f1\nkNN,0.4\n", ["SVM|f1=0.5", "kNN|f1=0.4"]),
        ('"f1"\t"auc"\n"SVM"\t0.5\t0.6\n', ["SVM|f1=0.5", "SVM|auc=0.6"]),
        ("Metric,Value\nf1,0.5\n", ["f1=0.5"]),
        (",0\nf1,0.5\nauc,0.6\n", ["f1=0.5", "auc=0.6"]),
        ("f1,0.5\nauc,0.6\n", ["f1=0.5", "auc=0.6"]),
        ("Model,SVM\nf1,0.5\nauc,0.6\n", ["f1|SVM=0.5", "auc|SVM=0.6"]),
        (",SVM,kNN\nf1,0.5,0.4\n", ["f1|SVM=0.5", "f1|kNN=0.4"]),
        ("f1,auc\n0.5,0.6\n", ["f1=0.5", "auc=0.6"]),
        ("fold,f1\n1,0.5\nmean,0.5\n", ["fold 1|f1=0.5", "mean|f1=0.5"]),
        ("threshold,f1\n0.3,0.5\n", ["threshold 0.3|f1=0.5"]),
        ("Epoch,Val Acc\n1/9,0.5\n", ["Val Acc=0.5@1"]),
        (",loss\n0,0.9\n1,0.8\n2,0.7\n", ["loss=0.9@1", "loss=0.8@2", "loss=0.7@3"]),
        (",f1,f1\n,mean,std\nmodel,,\nSVM,0.5,0.1\n", ["SVM|f1 mean=0.5", "SVM|f1 std=0.1"]),
        ("image,dice\n" + "a.png,0.5\n" * 9, []),
        ("", []),
        ("metric,value\nscoring,auc\nf1,0.5\n", ["f1=0.5"]),
        ("model,metric,value\nA,auc,\nA,f1,0.5\n", ["A|f1=0.5"]),
        ("Model,f1,auc\nSVM,#DIV/0!,０．５\n", ["SVM|auc=0.5"]),
        ("val_loss,loss\nNA,0.9\n0.7,0.8\n", ["loss=0.9", "val_loss=0.7", "loss=0.8"]),
        ("Exported,today\nBy,me\n\nmetric,value\nf1,0.5\n", ["f1=0.5"]),
        ("model,f1\nA,0.5\nmodel,mae\nB,2\n", ["A|f1=0.5", "B|mae=2"]),
    ],
)
def test_layouts(numbers, content, expected):
    assert numbers("m.csv", content) == expected


def test_a_key_names_the_row_and_the_column(read):
    assert read("m.csv", "model,f1\nXGBoost,0.5\n").entries[0].key == "row XGBoost, column f1"
    assert read("h.csv", "epoch,val_loss\n3,0.5\n").entries[0].key == "epoch 3, val_loss"


@pytest.mark.parametrize("is_transposed", [True, False])
def test_a_reports_accuracy_is_no_precision_or_support(read, is_transposed):
    frame = pd.DataFrame(classification_report([0, 0, 1, 1], [0, 0, 0, 1], output_dict=True))
    log = read("r.csv", (frame.T if is_transposed else frame).to_csv(lineterminator="\n"))
    values = {frozenset(entry.names): entry.value for entry in log.entries}
    assert values[frozenset({"1", "recall"})] == 0.5
    assert {names: value for names, value in values.items() if "accuracy" in names} == {
        frozenset({"accuracy"}): 0.75
    }
