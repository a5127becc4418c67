"""What a user would write to get the numbers of a report."""

import sys

import pandas as pd
from sklearn import metrics

rows = pd.read_csv(sys.argv[1])
y_true, y_score = rows["y_true"], rows["y_score"]
y_pred = (y_score >= 0.5).astype(int)
print(metrics.confusion_matrix(y_true, y_pred))
print(metrics.classification_report(y_true, y_pred, digits=3))
print("ROC-AUC", metrics.roc_auc_score(y_true, y_score))
print("average precision", metrics.average_precision_score(y_true, y_score))
print("Brier score", metrics.brier_score_loss(y_true, y_score))
print("log loss", metrics.log_loss(y_true, y_score))
