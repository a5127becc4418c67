"""The forms that a claim takes in a sentence, and the sentences that only look like one."""

from decimal import Decimal

import pytest

from tests.claims.reading import claims, values

FORMS = {
    "linking words": [
        ("Recall on the weekend orders rose to 0.58.", "recall 0.58"),
        ("The F1 that we measured once all of the labels had been corrected is 0.77.", "f1 0.77"),
        ("The recall is low, at 0.31, but precision is high.", "recall 0.31"),
        ("The accuracy of a forest with a depth of 10 is 0.87.", "accuracy 0.87"),
        ("Validation accuracy after the last epoch improved to 95.3%.", "accuracy 95.3%"),
        ("The final accuracy for 10 epochs was 89.4%.", "accuracy 89.4%"),
        ("It achieved a clinically acceptable sensitivity (69%).", "recall 69%"),
        ("By that criterion the forest wins (F1 0.42).", "f1 0.42"),
    ],
    "label and value": [
        ("Recall 0.52, Precision 0.64", "recall 0.52; precision 0.64"),
        ("MSE:7.31", "mse 7.31"),
        ("auc == 0.91, f1 ≈ 0.5, mcc = −0.02", "roc_auc 0.91; f1 0.5; mcc −0.02"),
        ("- **holdout rmse** = 38.2", "rmse 38.2"),
        ("`accuracy`: **0.93**", "accuracy 0.93"),
        ("Model accuracy is 97", "accuracy 97"),
        ("Average loss: 0.03, Accuracy: 9897/10000 (99%)", "loss 0.03; accuracy 99%"),
        ("P=0.91, R=0.88", "precision 0.91; recall 0.88"),
        ("{'precision': 0.92, 'recall': 0.875}", "precision 0.92; recall 0.875"),
    ],
    "synonyms": [
        ("Sens. 0.81, SPE: 0.72, rec=0.5", "recall 0.81; specificity 0.72; recall 0.5"),
        ("AUROC 0.9 and AUPRC 0.4", "roc_auc 0.9; pr_auc 0.4"),
        ("Pos Pred Value : 0.41", "precision 0.41"),
        ("The miss rate is 12%.", "fnr 12%"),
        ("Matthews Correlation of 0.33", "mcc 0.33"),
        ("testAccuracy: 0.8, val_f1_macro: 0.7", "accuracy 0.8; f1 0.7"),
        ("Accurracy: 0.97", "accuracy 0.97"),
        ("The filter is 93% accurate.", "accuracy 93%"),
        ("Test error: 5.2%", "error_rate 5.2%"),
        ("The mean absolute error (MAE) is 3.1.", "mae 3.1"),
        ("RMSEtest = 4.4", "rmse 4.4"),
    ],
    "one name, several values": [
        ("F1 was 0.66 by day and 0.41 by night.", "f1 0.66; f1 0.41"),
        ("AUC: 0.7 vs 0.6", "roc_auc 0.7; roc_auc 0.6"),
        ("Precision/recall: 0.52/0.66", "precision 0.52; recall 0.66"),
        ("MAE fell from 5.2 to 4.4.", "mae 5.2; mae 4.4"),
        ("It went from 65% to 71% accuracy.", "accuracy 65%; accuracy 71%"),
        ("It has 98% training and 91% test accuracy.", "accuracy 98%; accuracy 91%"),
        ("Recall and F1 were 0.8 and 0.7, respectively.", "recall 0.8; f1 0.7"),
        ("RMSE is 0.45 for alpha = 0.01 and 0.52 for alpha = 0.1.", "rmse 0.45; rmse 0.52"),
        ("RMSE is 12,345.6, against 15,000 for the baseline.", "rmse 12,345.6; rmse 15,000"),
        (
            "SVM had an accuracy of 0.91 and an F1 of 0.85, while KNN had 0.88 and 0.80.",
            "accuracy 0.91; f1 0.85; accuracy 0.88; f1 0.80",
        ),
    ],
    "value before metric": [
        ("64% recall, 12 alerts an hour, 47% precision", "recall 64%; precision 47%"),
        ("We got 0.91 for accuracy and 0.85 for recall.", "accuracy 0.91; recall 0.85"),
        ("It scored 0.82 on the test set in terms of AUC.", "roc_auc 0.82"),
        ("The forecast is off by little, 89.9 MW (RMSE).", "rmse 89.9"),
    ],
    "brackets and line ends": [
        ("It has a poor specificity (0.29).", "specificity 0.29"),
        ("On the held-out orders the recall\nis 0.63.", "recall 0.63"),
        ("The test accuracy was\n0.63 in the end.", "accuracy 0.63"),
    ],
    "spellings of R²": [
        (f"{name} = 0.81", "r2 0.81") for name in ("R2", "R²", "$R^2$", "R^2", "r-squared")
    ],
    "numbers": [
        ("R² is 81%.", "r2 81%"),
        ("R² = -0.12", "r2 -0.12"),
        ("AUC .74", "roc_auc .74"),
        ("RMSE = 17,35", "rmse 17,35"),
        ("RMSE: 1.2e-3", "rmse 1.2e-3"),
        ("MAE is $18,240.", "mae 18,240"),
        ("MAE is S$18,240.", "mae 18,240"),
        ("MAE: Rs. 450", "mae 450"),
        ("An RMSE of 9100 rupees and an MAE of 4.2 years.", "rmse 9100; mae 4.2"),
        ("Accuracy-90.6%", "accuracy 90.6%"),
    ],
    "worked out": [
        ("Recall = TP / (TP + FN) = 40 / 50 = 0.80", "recall 0.80"),
        ("F1 = 2 * 0.57 * 0.8 / (0.57 + 0.8) = 0.67", "f1 0.67"),
        ("Accuracy = (40 + 920) / 1000 = 96%", "accuracy 96%"),
        ("Error rate = 1 - accuracy = 0.04", "error_rate 0.04"),
    ],
    "across sentences": [
        ("The forest's F1 is 0.71. The SVM gets 0.64.", "f1 0.71; f1 0.64"),
        ("We ranked by ROC-AUC. The validation score is 0.867.", "roc_auc 0.867"),
        ("The mean accuracy was:\n\n- SVM: 98.1%\n- KNN: 100%", "accuracy 98.1%; accuracy 100%"),
        (
            "With all features (pitch, RMSE, tempo and energy), the accuracy was:\n\n- SVM: 98.1%",
            "accuracy 98.1%",
        ),
    ],
    "other languages": [
        ("Das Modell erreicht eine Accuracy von 0,91.", "accuracy 0,91"),
        ("Nous obtenons 80% d’accuracy et un rappel de 0.3.", "accuracy 80%; recall 0.3"),
        ("模型的准确率为92.3%。", "accuracy 92.3%"),
    ],
}

NEAR_MISSES = {
    "shares of the data": [
        "23% of subscribers cancelled, so recall matters.",
        "Accuracy was measured with 15% held out.",
        "We compared the ECE and Brier score on a 75/25 split.",
        "We measured accuracy on an 80:20 split.",
    ],
    "differences": [
        "+1.4 pp recall",
        "A 9% RMSE reduction.",
        "There is a gap of 0.05 MAE.",
        "Accuracy falls 12% for older users.",
        "It increased R² by up to 1.8%.",
        "The F1 differences were small, ranging from 0.003 to 0.015.",
        "There is a minor reduction in RMSE (0.002).",
        "The miss rate is about 2% higher than before.",
    ],
    "settings": [
        "We give recall at cutoff 0.31.",
        "F1 held up under noise with σ=0.10.",
        "Search(scoring='f1', subsample=1.0)",
        "{'metric': 'rmse', 'eta': '0.05'}",
        "Local binary patterns use R=1, P=8.",
        "The Fbeta(0.5) is what we report.",
        "Le rappel dans les 20 % des patients.",
    ],
    "targets": [
        "The filter must reach 85% precision.",
        "Our goal is a recall of 0.9 and a precision of 0.8.",
        "The forest was tuned for 75% recall.",
        "We look up the threshold for a precision of 25%.",
        "An accuracy of 0.95 would be enough.",
    ],
    "explanations": [
        "An AUC of 0.5 means random guessing, and 1.0 is perfect.",
        "R² ranges from 0 to 1.",
        "R² = 1 − MSE/Var(y)",
        r"$$LogLoss = - \frac{1}{n}\sum_{i=1}^{n} y_i \log p_i$$",
    ],
    "other senses": [
        "We train with mixed precision 16.",
        "A product recall costs 2.5 times as much.",
        "Recall that 0.3 of the rows are blank.",
        "The id is +DW0lnNoglViYD6N8cXkup7OM9VAW9Jn0vgF1IrAZ3A= 13.0",
        "See results/f1.csv for all 0.5 million rows.",
    ],
    "numbering": [
        "# 5.2 Accuracy",
        "5.3 Precision and recall",
        "Table 4.1 accuracy by model",
        "We use: 1. MAE 2. MSE 3. RMSE",
        "RMSE matters most from 5:00 pm to 11:00 pm.",
        "ROC-AUC curves ……… 5.2 Limits ……… 5.3 Ethics",
    ],
}


@pytest.mark.parametrize(("text", "expected"), [case for cases in FORMS.values() for case in cases])
def test_form(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize("text", [text for cases in NEAR_MISSES.values() for text in cases])
def test_near_miss(text):
    assert values(text) == ""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"The \textbf{accuracy} is \textbf{91.2\%}.", [Decimal("91.2")]),
        (r"The \gls{rmse} is \num{3.25}.", [Decimal("3.25")]),
        (r"Accuracy is \SI{92.8}{\percent}.", [Decimal("92.8")]),
        (r"\newcommand{\score}{0.83} Our F1 is \score. Again, F1 is \score.", [Decimal("0.83")]),
        ("Recall is 0.7. % recall was 0.9 yesterday", [Decimal("0.7")]),
        (r"Recall \\[0.4ex] \includegraphics[width=0.6\textwidth]{a}", []),
    ],
)
def test_latex(source, expected):
    assert [claim.number.value for claim in claims(source, name="report.tex")] == expected


@pytest.mark.parametrize(
    ("text", "metric", "params"),
    [
        ("mAP50 0.6", "map", {"iou": 0.5}),
        ("mAP50-95 0.4", "map", {"iou": "0.5:0.95"}),
        ("mAP0.5:0.95 = 0.41", "map", {"iou": "0.5:0.95"}),
        ("metrics/mAP50(B): 0.62", "map", {"iou": 0.5}),
        ("Top 3 Accuracy: 0.9", "top_k_accuracy", {"k": 3}),
        ("Top-1 accuracy is 70.1%.", "accuracy", {}),
        ("Precision@10 is 0.4.", "precision_at_k", {"k": 10}),
        ("Recall at k=5 was 0.3.", "recall_at_k", {"k": 5}),
        ("In the top 10% of scores, precision is 0.6.", "precision_at_k", {"k": "10%"}),
        ("F2 = 0.7", "fbeta", {"beta": 2}),
        ("Fbeta(0.5): 0.7", "fbeta", {"beta": 0.5}),
        ("k-NN (k=3) has an accuracy of 0.92.", "accuracy", {}),
        ("With the top 5 features, accuracy is 0.72.", "accuracy", {}),
    ],
)
def test_digits_in_a_name_are_its_parameters(text, metric, params):
    [claim] = claims(text)
    assert (claim.reading.metric, dict(claim.reading.params)) == (metric, params)


def test_line_and_column_are_those_of_the_number_itself():
    text = "# Results\n\nIn 0.71 s we get **recall**\nof 0.71 and an F1 of `64.5%`.\n"
    places = [claim.location for claim in claims(text)]
    assert [(pair.line, pair.column, pair.end_line, pair.end_column) for pair in places] == [
        (4, 4, 4, 8),
        (4, 23, 4, 28),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The AUC is 0.7, so there is a 70% chance that we rank a pair well.", "roc_auc 0.7"),
        ("Recall is 91%. An increment of 1.5% was seen.", "recall 91%"),
        ("Recall was 79%, more than expected (70%).", "recall 79%"),
        ("The AUC is 0.715, though the margin over the SVM is narrow (0.006).", "roc_auc 0.715"),
        ("The AUC is 0.707. Age adds nothing (CI: [-0.012, 0.002]).", "roc_auc 0.707"),
        ("An AUC above 0.8 is considered good.", ""),
        ("- R² > 0.9: excellent\n- R² 0.7-0.9: good\n- AUC = 0.5: random guessing", ""),
        ("price_roc: 0.021", ""),
        ("Accuracy:\n\n```\n100%|████| 17/17 [00:01]\n```", ""),
        ("hold-out accuracy 17/20 = 85%", "accuracy 85%"),
        ("P/R/F1: 0.81/0.72/0.76", "precision 0.81; recall 0.72; f1 0.76"),
        ("The model is accurate 87% of the time.", "accuracy 87%"),
        ("It correctly classified 93.4% of the test images.", "accuracy 93.4%"),
    ],
)
def test_values_among_numbers_that_resemble_them(text, expected):
    assert values(text) == expected
